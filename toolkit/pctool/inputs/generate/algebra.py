"""Just enough algebra on a spec's expressions to turn constraints into bounds.

A *slack* is an expression that must not be negative: `a + b <= n` has the slack `n - a - b`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from pctool.spec.syntax.expressions import BOOL, UNBOUNDED, Expr, Span, Type, subexpressions

Rational = int | Fraction
Terms = list[tuple[Rational, Expr]]

# Smaller than the last digit of any float, so that it makes a comparison strict.
_EPSILON = Fraction(1, 10**60)


def literal(value: Rational) -> Expr:
    if value.denominator == 1:
        value = int(value)
    kind = _number_type(isinstance(value, Fraction), value // 1, -(-value // 1))
    text = str(value) if -UNBOUNDED < value < UNBOUNDED else "..."
    return Expr("literal", kind, text, value=value)


def variable(name: str, kind: Type) -> Expr:
    return Expr("name", kind, name, value=name, names=frozenset([name]))


def whole(name: str, low: int = -UNBOUNDED, high: int = UNBOUNDED) -> Expr:
    return variable(name, Type("int", Span(low, high)))


def node(op: str, kind: Type, *args: Expr, value: Any = None) -> Expr:
    names = frozenset[str]().union(*(arg.names for arg in args))
    return Expr(op, kind, op, args, value, names)


def test(op: str, *args: Expr) -> Expr:
    return node(op, BOOL, *args)


def either(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    span = then.span | otherwise.span
    kind = _number_type(_fractional(then, otherwise), span.low, span.high)
    return node("if", kind, condition, then, otherwise)


def smaller(a: Expr, b: Expr) -> Expr:
    kind = _number_type(False, min(a.span.low, b.span.low), min(a.span.high, b.span.high))
    return node("call", kind, a, b, value="min")


def called(expr: Expr, *functions: str) -> bool:
    return expr.op == "call" and expr.value in functions


def key(expr: Expr) -> Hashable:
    """Equal for expressions of the same structure, however they were written."""
    value = expr.value
    return expr.op, value if isinstance(value, int) else repr(value), *map(key, expr.args)


def _number_type(fractional: bool, low: int, high: int) -> Type:
    ends = (max(-UNBOUNDED, min(UNBOUNDED, end)) for end in (low, high))
    return Type("float" if fractional else "int", Span(*ends))


def _fractional(*exprs: Expr) -> bool:
    return any(expr.type.kind == "float" for expr in exprs)


def _binary(op: str, a: Expr, b: Expr) -> Expr:
    x, y = a.span, b.span
    if op == "+":
        ends = [x.low + y.low, x.high + y.high] if x.bounded and y.bounded else _open_sum(x, y)
    else:
        ends = [p * q for p in (x.low, x.high) for q in (y.low, y.high)]
    return node(op, _number_type(_fractional(a, b), min(ends), max(ends)), a, b)


def _open_sum(x: Span, y: Span) -> list[int]:
    low = -UNBOUNDED if min(x.low, y.low) <= -UNBOUNDED else x.low + y.low
    return [low, UNBOUNDED if max(x.high, y.high) >= UNBOUNDED else x.high + y.high]


def linear(expr: Expr) -> tuple[Terms, Rational]:
    """The expression as a sum of multiples of other expressions, and a constant."""
    terms: dict[Hashable, tuple[Rational, Expr]] = {}
    constant: Rational = 0
    for factor, part in _parts(expr, 1):
        if part.is_literal:
            constant += factor * part.value
        else:
            name = key(part)
            terms[name] = (factor + terms.get(name, (0,))[0], part)
    return [term for term in terms.values() if term[0]], constant


def _parts(expr: Expr, factor: Rational) -> Iterator[tuple[Rational, Expr]]:
    op, args = expr.op, expr.args
    if op in ("+", "-") and expr.type.is_number:
        yield from _parts(args[0], factor)
        yield from _parts(args[1], factor if op == "+" else -factor)
    elif op == "neg":
        yield from _parts(args[0], -factor)
    elif op == "*" and args[0].is_literal:
        yield from _parts(args[1], factor * args[0].value)
    elif op == "*" and args[1].is_literal:
        yield from _parts(args[0], factor * args[1].value)
    elif op == "/" and args[1].is_literal and args[1].value:
        yield from _parts(args[0], Fraction(factor) / args[1].value)
    else:
        yield factor, expr


def combine(terms: Iterable[tuple[Rational, Expr]], constant: Rational = 0) -> Expr:
    """The sum of the terms, with whatever cancels taken out."""
    merged, rest = linear(_summed(terms, constant))
    return _summed(merged, rest)


def _summed(terms: Iterable[tuple[Rational, Expr]], constant: Rational) -> Expr:
    parts = [part if factor == 1 else _binary("*", literal(factor), part) for factor, part in terms]
    if constant or not parts:
        parts.append(literal(constant))
    result = parts[0]
    for part in parts[1:]:
        result = _binary("+", result, part)
    return result


def plus(a: Expr, b: Expr | int) -> Expr:
    return combine([(1, a)], b) if isinstance(b, int) else combine([(1, a), (1, b)])


def minus(a: Expr, b: Expr) -> Expr:
    return combine([(1, a), (-1, b)])


def times(a: Expr, b: Expr) -> Expr:
    return combine([(1, _binary("*", a, b))])


def divided(a: Expr, b: Expr, exactly: bool = False) -> Expr:
    """a / b for a positive b: exact if either is a float, else rounded down."""
    if b.is_literal and b.value == 1:
        return a
    fractional = exactly or _fractional(a, b)
    if a.is_literal and b.is_literal:
        return literal(Fraction(a.value) / b.value if fractional else a.value // b.value)
    if fractional or not a.span.bounded:
        ends = [min(0, a.span.low * UNBOUNDED), max(0, a.span.high * UNBOUNDED)]
    else:
        ends = [
            p // max(1, q) for p in (a.span.low, a.span.high) for q in (b.span.low, b.span.high)
        ]
    return node("/" if fractional else "//", _number_type(fractional, min(ends), max(ends)), a, b)


def targets(target: Any) -> list[str]:
    """The names that a comprehension's `for` binds."""
    return [target] if isinstance(target, str) else [n for part in target for n in targets(part)]


def rewrite(expr: Expr, change: Callable[[Expr], Expr | None]) -> Expr:
    """Replace the outermost parts for which `change` returns something."""
    changed = change(expr)
    if changed is not None:
        return changed
    args = tuple(rewrite(arg, change) for arg in expr.args)
    if all(new is old for new, old in zip(args, expr.args, strict=True)):
        return expr
    if expr.op == "index" and args[0].op == "tuple" and args[1].is_literal:
        return args[0].args[int(args[1].value)]
    if expr.op in ("+", "*") and expr.type.is_number:
        return combine([(1, _binary(expr.op, *args))])
    return with_args(expr, args)


def with_args(expr: Expr, args: tuple[Expr, ...]) -> Expr:
    names = frozenset[str]().union(*(arg.names for arg in args))
    if expr.op == "each":
        names -= {name for clause in args[1:] for name in targets(clause.value)}
    return replace(expr, args=args, names=names)


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    def change(part: Expr) -> Expr | None:
        if part.op == "name":
            return values.get(part.value)
        if part.op == "each":
            bound = {name for clause in part.args[1:] for name in targets(clause.value)}
            free = {name: value for name, value in values.items() if name not in bound}
            return with_args(part, tuple(substitute(arg, free) for arg in part.args))
        return None

    return rewrite(expr, change) if values else expr


def slacks(condition: Expr) -> list[Expr]:
    """Slacks that follow from a condition. For a comparison of numbers they say the same."""
    op, args = condition.op, condition.args
    if op == "and":
        return [slack for part in args for slack in slacks(part)]
    if op == "or" and len(args) == 2:
        return [either(args[0], literal(0), slack) for slack in slacks(args[1])]
    if op not in ("<", "<=", ">", ">=", "==") or not all(arg.type.is_number for arg in args):
        return []
    low, high = args if op[0] == "<" else args[::-1]
    if op == "==":
        return opened(minus(high, low)) + opened(minus(low, high))
    gap = 0 if "=" in op else _EPSILON if _fractional(low, high) else 1
    return opened(combine([(1, high), (-1, low)], -gap))


def opened(slack: Expr) -> list[Expr]:
    """`k - max(a, b)` as `k - a` and `k - b`; likewise `min` and `abs`. `//` is multiplied out."""
    terms, constant = linear(slack)
    for place, (factor, part) in enumerate(terms):
        rest = terms[:place] + terms[place + 1 :]
        if factor in (1, -1) and _is_whole_part(part) and not _fractional(slack):
            numerator, divisor = part.args[0], part.args[1].value
            scaled = [(factor, numerator), *((each * divisor, term) for each, term in rest)]
            return opened(combine(scaled, constant * divisor + (divisor - 1) * (factor < 0)))
        if called(part, "max" if factor < 0 else "min") and len(part.args) > 1:
            cases = [(factor, arg) for arg in part.args]
        elif called(part, "abs") and factor < 0:
            cases = [(factor, part.args[0]), (-factor, part.args[0])]
        else:
            continue
        return [each for case in cases for each in opened(combine([*rest, case], constant))]
    return [slack]


def _is_whole_part(expr: Expr) -> bool:
    if expr.op != "//" or _fractional(*expr.args):
        return False
    return expr.args[1].is_literal and expr.args[1].value > 0


def isolate(slack: Expr, unknown: Expr) -> tuple[int, Expr] | None:
    """(1, b) if the slack says `unknown >= b`, and (-1, b) if it says `unknown <= b`."""
    name = unknown.value
    if slack.op == "if" and slack.args[1].is_literal and name not in slack.args[0].names:
        found = isolate(slack.args[2], unknown)
        if found is None:
            return None
        free = literal(unknown.span.low if found[0] > 0 else unknown.span.high)
        return found[0], either(slack.args[0], free, found[1])
    parts = _split(slack, name)
    if parts is None:
        return None
    factor, rest = parts
    if factor.span.low > 0 or (factor.is_literal and factor.value > 0):
        return 1, minus(literal(0), divided(rest, factor, _fractional(unknown)))
    if factor.span.high < 0 or (factor.is_literal and factor.value < 0):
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
        elif part.op == "name":
            factors.append((factor, literal(1)))
        elif part.op == "*":
            other, holder = sorted(part.args, key=lambda arg: name in arg.names)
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
    if name not in expr.names:
        return 0
    op, args = expr.op, expr.args
    if op == "name":
        return 1
    signs: list[int | None]
    if op in ("+", "floor", "ceil") or (called(expr, "min", "max") and len(args) > 1):
        signs = [1] * len(args)
    elif op in ("-", "neg"):
        signs = [1, -1] if op == "-" else [-1]
    elif op == "*":
        signs = [_sign(args[1]), _sign(args[0])]
    elif op in ("//", "/", "**") and _sign(args[0]) == _sign(args[1]) == 1:
        signs = [1, 1 if op == "**" else -1]
    else:
        return None
    found = {
        sign and (inner := trend(arg, name)) and sign * inner
        for sign, arg in zip(signs, args, strict=True)
        if name in arg.names
    }
    return found.pop() if len(found) == 1 else None


def _sign(expr: Expr) -> int | None:
    if expr.is_literal:
        return 1 if expr.value >= 0 else -1
    # The `n - 1` of n * (n - 1) counts as positive: where it isn't, the product is zero.
    return 1 if expr.span.low >= -1 else -1 if expr.span.high <= 0 else None


def is_smooth(expr: Expr, name: str) -> bool:
    """Whether bisection can find where the expression changes sign: no remainders or lookups."""
    smooth = ("name", "+", "-", "*", "/", "//", "**", "neg", "floor", "ceil")
    return all(
        part.op in smooth or called(part, "min", "max")
        for part in subexpressions(expr)
        if name in part.names
    )
