"""Interval arithmetic, and arithmetic nodes that carry its result."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from pctool.spec.syntax.expressions import Arithmetic, ArithmeticOp, Call, Expr
from pctool.spec.syntax.types import UNBOUNDED, Span, Type, enclosing, number_kind

# Stands in for a saturated end, so that no bounded operand can bring it back into range.
_INFINITE = UNBOUNDED**3


def arithmetic(op: ArithmeticOp, left: Expr, right: Expr, text: str | None = None) -> Expr:
    """`left op right` on numbers. A power is taken to be whole."""
    text = f"{left.text} {op} {right.text}" if text is None else text
    return Arithmetic(op, left, right, type=number_type(op, left.type, right.type), text=text)


def extreme(function: Literal["min", "max"], *args: Expr) -> Expr:
    """The least or the greatest of two or more numbers."""
    kind = extreme_type(function, [arg.type for arg in args])
    return Call(function, args, type=kind, text=f"{function}({', '.join(a.text for a in args)})")


def number_type(op: ArithmeticOp, left: Type, right: Type) -> Type:
    fractional = op == "/" or (op != "//" and "float" in (left.kind, right.kind))
    return Type("float" if fractional else "int", arithmetic_span(op, left, right))


def extreme_type(function: str, args: Sequence[Type]) -> Type:
    pick = min if function == "min" else max
    span = Span(pick(arg.span.low for arg in args), pick(arg.span.high for arg in args))
    return Type(number_kind(*args), span)


def _ends(span: Span) -> tuple[int, int]:
    return (
        -_INFINITE if span.low <= -UNBOUNDED else span.low,
        _INFINITE if span.high >= UNBOUNDED else span.high,
    )


def magnitude(span: Span) -> int:
    return max(abs(span.low), abs(span.high))


def negated(span: Span) -> Span:
    return Span(-span.high, -span.low)


def arithmetic_span(op: str, left: Type, right: Type) -> Span:
    (a, b), (c, d) = _ends(left.span), _ends(right.span)
    if op == "+":
        return enclosing(a + c, b + d)
    if op == "-":
        return enclosing(a - d, b - c)
    if op == "*":
        return enclosing(a * c, a * d, b * c, b * d)
    if op == "%":
        slack = right.kind != "float" and left.kind != "float"
        return enclosing(min(0, c + slack), max(0, d - slack))
    if op == "**":
        return _power_span(left, right.span)
    if right.kind == "float" and c <= 0 <= d:
        return Span()
    divisors = [x for x in (c, d, -1, 1) if x and c <= x <= d] or [1]
    quotients = [Fraction(x, y) for x in (a, b) for y in divisors]
    if not right.span.bounded:
        quotients += [Fraction(-1 if min(a, c) < 0 else 0), Fraction(1)]
    return enclosing(*(map(math.floor, quotients) if op == "//" else quotients))


def _power_span(base: Type, exponent: Span) -> Span:
    size = max(magnitude(base.span), 1)
    too_large = (size.bit_length() - 1) * exponent.high > UNBOUNDED.bit_length()
    if too_large or (base.kind == "float" and exponent.low < 0):
        top = UNBOUNDED
    else:
        top = size ** max(exponent.high, 0) if size > 1 else 1
    if base.span.low < 0:
        return enclosing(-top, top)
    if base.span.low == 0 or exponent.low < 0:
        return enclosing(0, top)
    return enclosing(base.span.low ** min(exponent.low, 64), top)
