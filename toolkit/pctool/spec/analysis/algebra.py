"""Just enough algebra on a spec's expressions to turn constraints into bounds.

A *slack* is an expression that must not be negative: `a + b <= n` has the slack `n - a - b`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import reduce

from pctool.spec.analysis.spans import arithmetic, extreme
from pctool.spec.syntax import expressions
from pctool.spec.syntax.expressions import (
    Arithmetic,
    Call,
    Collection,
    Compare,
    Comprehension,
    Conditional,
    Constant,
    Expr,
    Index,
    Logic,
    Name,
    Rational,
    Unary,
    children,
    literal,
    named,
    number,
    structure,
    subexpressions,
    with_children,
)
from pctool.spec.syntax.types import UNBOUNDED, Span, Type, enclosing

Terms = list[tuple[Rational, Expr]]

# Smaller than the last digit of any float, so that it makes a comparison strict.
_EPSILON = Fraction(1, 10**60)


def rational(value: Rational) -> Expr:
    """A constant, of type int if it is whole."""
    return literal(int(value) if value.denominator == 1 else value)


def whole(name: str, low: int = -UNBOUNDED, high: int = UNBOUNDED) -> Name:
    return named(name, Type("int", Span(low, high)))


def either(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    kind = Type("float" if _fractional(then, otherwise) else "int", then.span | otherwise.span)
    return Conditional(condition, then, otherwise, type=kind)


def smaller(a: Expr, b: Expr) -> Expr:
    return extreme("min", a, b)


def called(expr: Expr, *functions: str) -> bool:
    return isinstance(expr, Call) and expr.function in functions


def _fractional(*exprs: Expr) -> bool:
    return any(expr.type.kind == "float" for expr in exprs)


def linear(expr: Expr) -> tuple[Terms, Rational]:
    """The expression as a sum of multiples of other expressions, and a constant."""
    terms: dict[Hashable, tuple[Rational, Expr]] = {}
    constant: Rational = 0
    for factor, part in summands(expr):
        if (value := number(part)) is not None:
            constant += factor * value
        else:
            key = structure(part)
            terms[key] = (factor + terms.get(key, (0,))[0], part)
    return [term for term in terms.values() if term[0]], constant


def summands(expr: Expr, factor: Rational = 1) -> Iterator[tuple[Rational, Expr]]:
    """The terms of `factor * expr`, constants among them, before like terms are merged."""
    match expr:
        case Arithmetic("+" | "-" as op, left, right) if expr.type.is_number:
            yield from summands(left, factor)
            yield from summands(right, factor if op == "+" else -factor)
        case Unary("neg", operand):
            yield from summands(operand, -factor)
        case Arithmetic("*", Constant(int() | Fraction() as by), other) | Arithmetic(
            "*", other, Constant(int() | Fraction() as by)
        ):
            yield from summands(other, factor * by)
        case Arithmetic("/", other, Constant(int() | Fraction() as by)) if by:
            yield from summands(other, Fraction(factor) / by)
        case _:
            yield factor, expr


def combine(terms: Iterable[tuple[Rational, Expr]], constant: Rational = 0) -> Expr:
    """The sum of the terms, with whatever cancels taken out."""
    return _summed(*linear(_summed(terms, constant)))


def _summed(terms: Iterable[tuple[Rational, Expr]], constant: Rational) -> Expr:
    parts = [part if by == 1 else arithmetic("*", rational(by), part, "") for by, part in terms]
    if constant or not parts:
        parts.append(rational(constant))
    return reduce(lambda left, right: arithmetic("+", left, right, ""), parts)


def plus(a: Expr, b: Expr | int) -> Expr:
    return combine([(1, a)], b) if isinstance(b, int) else combine([(1, a), (1, b)])


def minus(a: Expr, b: Expr) -> Expr:
    return combine([(1, a), (-1, b)])


def times(a: Expr, b: Expr) -> Expr:
    return combine([(1, arithmetic("*", a, b, ""))])


def divided(a: Expr, b: Expr, exactly: bool = False) -> Expr:
    """a / b for a positive b: exact if either is a float, else rounded down."""
    top, bottom = number(a), number(b)
    fractional = exactly or _fractional(a, b)
    if bottom == 1:
        return a
    if top is not None and bottom is not None:
        return rational(Fraction(top) / bottom if fractional else top // bottom)
    if fractional or not a.span.bounded:
        ends = [min(0, a.span.low * UNBOUNDED), max(0, a.span.high * UNBOUNDED)]
    else:
        ends = [
            p // max(1, q) for p in (a.span.low, a.span.high) for q in (b.span.low, b.span.high)
        ]
    kind = Type("float" if fractional else "int", enclosing(*ends))
    return Arithmetic("/" if fractional else "//", a, b, type=kind)


def rewrite(expr: Expr, change: Callable[[Expr], Expr | None]) -> Expr:
    """Replace the outermost parts for which `change` returns something, and simplify."""
    changed = change(expr)
    if changed is not None:
        return changed
    parts = [rewrite(child, change) for child in children(expr)]
    if all(new is old for new, old in zip(parts, children(expr), strict=True)):
        return expr
    match result := with_children(expr, parts):
        case Index(Collection("tuple", members), Constant(int() as place)):
            return members[place]
        case Arithmetic("+" | "*" as op, left, right) if expr.type.is_number:
            return combine([(1, arithmetic(op, left, right, ""))])
    return result


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """With names replaced, and the sums and products above them worked out anew."""

    def change(part: Expr) -> Expr | None:
        is_whole = isinstance(part, Name | Comprehension) or part.names.isdisjoint(values)
        return expressions.substitute(part, values) if is_whole else None

    return rewrite(expr, change)


def slacks(condition: Expr) -> list[Expr]:
    """Slacks that follow from a condition. For a comparison of numbers they say the same."""
    match condition:
        case Logic("and", parts):
            return [slack for part in parts for slack in slacks(part)]
        case Logic("or", (first, second)):
            return [either(first, literal(0), slack) for slack in slacks(second)]
        case Compare(op, left, right) if op != "!=" and left.type.is_number:
            low, high = (left, right) if op[0] == "<" else (right, left)
            if op == "==":
                return opened(minus(high, low)) + opened(minus(low, high))
            gap = 0 if "=" in op else _EPSILON if _fractional(low, high) else 1
            return opened(combine([(1, high), (-1, low)], -gap))
    return []


def opened(slack: Expr) -> list[Expr]:
    """`k - max(a, b)` as `k - a` and `k - b`; likewise `min` and `abs`. `//` is multiplied out."""
    terms, constant = linear(slack)
    for place, (factor, part) in enumerate(terms):
        rest = terms[:place] + terms[place + 1 :]
        match part:
            case Arithmetic("//", top, Constant(int() as by)) if (
                by > 0 and factor in (1, -1) and not _fractional(slack, top)
            ):
                scaled = [(factor, top), *((each * by, term) for each, term in rest)]
                return opened(combine(scaled, constant * by + (by - 1) * (factor < 0)))
            case Call(function, args) if args[1:] and function == ("max" if factor < 0 else "min"):
                cases = [(factor, arg) for arg in args]
            case Call("abs", (arg,)) if factor < 0:
                cases = [(factor, arg), (-factor, arg)]
            case _:
                continue
        return [each for case in cases for each in opened(combine([*rest, case], constant))]
    return [slack]


def isolate(slack: Expr, unknown: Name) -> tuple[int, Expr] | None:
    """(1, b) if the slack says `unknown >= b`, and (-1, b) if it says `unknown <= b`."""
    match slack:
        case Conditional(test, Constant(), otherwise) if unknown.name not in test.names:
            if (found := isolate(otherwise, unknown)) is None:
                return None
            free = literal(unknown.span.low if found[0] > 0 else unknown.span.high)
            return found[0], either(test, free, found[1])
    if (parts := _split(slack, unknown.name)) is None:
        return None
    factor, rest = parts
    if (number(factor) or factor.span.low) > 0:
        return 1, minus(literal(0), divided(rest, factor, _fractional(unknown)))
    if (number(factor) or factor.span.high) < 0:
        return -1, divided(rest, minus(literal(0), factor), _fractional(unknown))
    return None


def _split(expr: Expr, name: str) -> tuple[Expr, Expr] | None:
    """(a, b) such that the expression is a * name + b."""
    terms, constant = linear(expr)
    factors: Terms = []
    rest: Terms = []
    for factor, part in terms:
        if name not in part.names:
            rest.append((factor, part))
        elif isinstance(part, Name):
            factors.append((factor, literal(1)))
        elif isinstance(part, Arithmetic) and part.op == "*":
            other, holder = sorted(children(part), key=lambda side: name in side.names)
            inner = None if name in other.names else _split(holder, name)
            if inner is None:
                return None
            factors.append((factor, times(other, inner[0])))
            rest.append((factor, times(other, inner[1])))
        else:
            return None
    return combine(factors), combine(rest, constant)


def trend(expr: Expr, name: str) -> int | None:
    """1 if the expression rises with the name, -1 if it falls, 0 if neither, None if unclear."""
    if name not in expr.names or isinstance(expr, Name):
        return int(name in expr.names)
    signs: list[int | None]
    match expr:
        case Arithmetic("+") | Unary("floor" | "ceil") | Call("min" | "max", (_, _, *_)):
            signs = [1] * len(children(expr))
        case Arithmetic("-"):
            signs = [1, -1]
        case Unary("neg"):
            signs = [-1]
        case Arithmetic("*", left, right):
            signs = [_sign(right), _sign(left)]
        case Arithmetic("//" | "/" | "**" as op, left, right) if _sign(left) == _sign(right) == 1:
            signs = [1, 1 if op == "**" else -1]
        case _:
            return None
    found = {
        sign and (inner := trend(child, name)) and sign * inner
        for sign, child in zip(signs, children(expr), strict=True)
        if name in child.names
    }
    return found.pop() if len(found) == 1 else None


def _sign(expr: Expr) -> int | None:
    if (value := number(expr)) is not None:
        return 1 if value >= 0 else -1
    # The `n - 1` of n * (n - 1) counts as positive: where it isn't, the product is zero.
    return 1 if expr.span.low >= -1 else -1 if expr.span.high <= 0 else None


def is_smooth(expr: Expr, name: str) -> bool:
    """Whether bisection can find where the expression changes sign: no remainders or lookups."""
    return all(
        isinstance(part, Name | Unary)
        or (isinstance(part, Arithmetic) and part.op != "%")
        or called(part, "min", "max")
        for part in subexpressions(expr)
        if name in part.names
    )
