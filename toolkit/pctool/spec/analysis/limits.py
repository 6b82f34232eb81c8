"""The plain limits that a condition puts on single fields, such as `n <= 1000`."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from pctool.spec.analysis.spans import arithmetic, extreme
from pctool.spec.syntax.expressions import (
    Call,
    Clause,
    Compare,
    CompareOp,
    Comprehension,
    Constant,
    Contains,
    Expr,
    Name,
    conjuncts,
    literal,
    number,
)
from pctool.spec.syntax.tree import (
    Array,
    Char,
    CharSet,
    FieldType,
    Float,
    Int,
    OneOf,
    Scalar,
    Text,
    Word,
)
from pctool.spec.validate.runtime.numerals import brief

_MIRRORED: dict[str, CompareOp] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "in": lambda item, container: item in container,
    "not in": lambda item, container: item not in container,
}
LimitOp = CompareOp | Literal["in", "not in"]
Aspect = Literal["value", "length", "count"]


@dataclass(frozen=True)
class Limit:
    """`op bound` holds for each of a field's tokens, characters or string lengths.

    With the aspect "count", it holds for the number of items `levels` lists down.
    """

    name: str
    aspect: Aspect
    levels: int  # how many lists or strings lie between the name and what is limited
    op: LimitOp
    bound: Expr


def limits_in(condition: Expr, items: dict[str, tuple[str, int]] | None = None) -> Iterator[Limit]:
    """`items` maps the variables of enclosing `all(...)`s to a field and a number of levels."""
    items = items or {}
    for part in conjuncts(condition):
        match part:
            case Call("all", (Comprehension() as each,)):
                yield from _limits_on_items(each, items)
            case Contains(item, container, negated):
                yield from _limit(item, "not in" if negated else "in", container, items)
            case Compare(op, left, right):
                yield from _limit(left, op, right, items)
                yield from _limit(right, _MIRRORED.get(op, op), left, items)


def _limits_on_items(each: Comprehension, outer: dict[str, tuple[str, int]]) -> Iterator[Limit]:
    items = dict(outer)
    for clause in each.clauses:
        match clause:
            case Clause(str() as target, Name(source), ()) if clause.items.type.kind != "tuple":
                name, levels = items.get(source, (source, 0))
                items[target] = (name, levels + 1)
            case _:
                return
    # What doesn't mention the items holds only if there are any.
    roots = {name for name, _ in items.values()}
    deepest = max(levels for _, levels in items.values())
    if len(roots) == 1:
        yield from (
            limit
            for limit in limits_in(each.element, items)
            if limit.name in roots and limit.levels >= deepest
        )


def _limit(
    subject: Expr, op: LimitOp, bound: Expr, items: dict[str, tuple[str, int]]
) -> Iterator[Limit]:
    if bound.names & items.keys():
        return
    aspect: Aspect = "value"
    extra = 0
    match subject:
        case Call("len", (subject,)):
            aspect = "length" if subject.type.kind == "str" else "count"
        case Call(function, (subject,)) if (function, op[0]) in (("max", "<"), ("min", ">")):
            extra = 1
        case Call("abs", (subject,)) if op[0] == "<" and (value := number(bound)) is not None:
            yield from _limit(subject, _MIRRORED[op], literal(-value, f"-({bound.text})"), items)
        case Call():
            return
    if isinstance(subject, Name):
        name, levels = items.get(subject.name, (subject.name, 0))
        yield Limit(name, aspect, levels + extra, op, bound)


def narrowed(field_type: FieldType, limit: Limit, levels: int) -> FieldType | None:
    """The type as narrow as a limit allows, or None if plainly no value is left.

    `levels` is how far below one round's value the limit applies.
    """
    if not isinstance(field_type, Array):
        return _narrowed_scalar(field_type, limit, levels)
    if len(field_type.items) > 1 or levels < 1:
        return field_type
    item = _narrowed_scalar(field_type.items[0], limit, levels - 1)
    return item and replace(field_type, items=(item,))


def _narrowed_scalar(scalar: Scalar, limit: Limit, levels: int) -> Scalar | None:
    def passes(value: object) -> bool:
        return not isinstance(limit.bound, Constant) or _TESTS[limit.op](value, limit.bound.data)

    on_value = limit.aspect == "value"
    match scalar:
        case Int() | Float() if on_value and levels == 0:
            return _with_bounds(scalar, limit.op, limit.bound)
        case Word() | Text() if limit.aspect == "length" and levels == 0:
            return _with_bounds(scalar, limit.op, limit.bound)
        case OneOf() if on_value and levels == 0:
            values: Any = tuple(filter(passes, scalar.values))
            return OneOf(values) if values else None
        case Char() | Word() | Text() if on_value and levels == (not isinstance(scalar, Char)):
            charset = CharSet.of(filter(passes, scalar.charset.chars))
            if charset.chars != scalar.charset.chars:
                return replace(scalar, charset=charset) if charset.chars else None
    return scalar


def _with_bounds(scalar: Int | Float | Word | Text, op: LimitOp, bound: Expr) -> Scalar | None:
    whole = not isinstance(scalar, Float)
    low = high = bound
    if op == "in" and isinstance(bound, Constant) and bound.data:
        listed: Any = bound.data
        low, high = (literal(end, brief(end)) for end in (min(listed), max(listed)))
    elif op in ("in", "not in", "!=") or (whole and bound.type.kind == "float" and bound.names):
        return scalar
    if whole:
        low, high = _whole(low, op == ">", 1), _whole(high, op == "<", -1)
    scalar = replace(
        scalar,
        low=scalar.low if op[0] == "<" else _tighter("max", scalar.low, low),
        high=scalar.high if op[0] == ">" else _tighter("min", scalar.high, high),
    )
    return None if scalar.is_empty else scalar


def _whole(bound: Expr, strict: bool, direction: int) -> Expr:
    """The nearest whole number on the allowed side of a bound."""
    if (exact := number(bound)) is not None:
        nearest = math.ceil(exact * direction) * direction
        value = nearest + direction * (strict and nearest == exact)
        return literal(value, bound.text if value == exact else brief(value))
    return arithmetic("+" if direction > 0 else "-", bound, literal(1)) if strict else bound


def _tighter(function: Literal["min", "max"], old: Expr, new: Expr) -> Expr:
    def at_most(a: Expr, b: Expr) -> bool:
        x, y = number(a), number(b)
        return a.span.bounded and a.span.high <= b.span.low if x is None or y is None else x <= y

    for winner, loser in ((old, new), (new, old)):
        if at_most(winner, loser) if function == "min" else at_most(loser, winner):
            return winner
    return extreme(function, old, new)
