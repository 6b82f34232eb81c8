"""Interval arithmetic, and how the types of two values combine."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import Any

from pctool.spec.syntax.expressions import BOOL, UNBOUNDED, Kind, Span, Type

ANY_LENGTH = Span(0, UNBOUNDED)
_NUMBER_KINDS: tuple[Kind, ...] = ("bool", "int", "float")
# Stands in for a saturated end, so that no bounded operand can bring it back into range.
_INFINITE = UNBOUNDED**3


def enclosing(*values: int | Fraction) -> Span:
    low, high = math.floor(min(values)), math.ceil(max(values))
    return Span(max(-UNBOUNDED, min(low, UNBOUNDED - 1)), min(UNBOUNDED, max(high, 1 - UNBOUNDED)))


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


def joined(a: Type, b: Type) -> Type | None:
    """The type that holds the values of both, if there is one."""
    if a.is_number and b.is_number:
        return Type(max(a.kind, b.kind, key=_NUMBER_KINDS.index), a.span | b.span)
    if a.kind != b.kind:
        return None
    if not a.items or not b.items:  # strings, or an empty literal
        return Type(a.kind, a.span | b.span, a.items or b.items)
    if len(a.items) != len(b.items):
        return None
    items = [joined(x, y) for x, y in zip(a.items, b.items, strict=True)]
    if None in items:
        return None
    return Type(a.kind, a.span | b.span, tuple(item for item in items if item))


def all_joined(types: Iterable[Type]) -> Type | None:
    first, *rest = types
    start: Type | None = first
    return reduce(lambda so_far, one: so_far and joined(so_far, one), rest, start)


def element_of(container: Type) -> Type | None:
    """What iterating gives, or None if it can't be iterated or its members differ in type."""
    if container.kind == "str":
        return Type("str", Span(1, 1))
    if container.is_number:
        return None
    return all_joined(container.items) if container.items else Type("int", Span(0, 0))


def list_of(element: Type, length: Span) -> Type:
    return Type("list", Span(max(length.low, 0), max(length.high, 0)), (element,))


def or_unread(kind: Type) -> Type:
    """The type with 0, "" or [] added to its values."""
    return Type(kind.kind, kind.span | Span(0, 0), kind.items)


def scalar_type(value: Any) -> Type:
    if isinstance(value, bool):
        return BOOL
    if isinstance(value, str):
        return Type("str", Span(len(value), len(value)))
    return Type("int" if isinstance(value, int) else "float", enclosing(value))
