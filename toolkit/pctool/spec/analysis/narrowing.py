"""A field's type made as narrow as a limit on it allows."""

import math
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pctool.spec.analysis.limits import Limit
from pctool.spec.syntax.expressions import Expr
from pctool.spec.syntax.functions import result_type
from pctool.spec.syntax.operators import binary_type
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
from pctool.spec.syntax.typecheck import combined, literal
from pctool.spec.validate.runtime.numerals import brief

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


def narrowed(field_type: FieldType, limit: Limit, levels: int) -> FieldType:
    """`levels` is how far below one round's value the limit applies. The result may be empty."""
    if not isinstance(field_type, Array):
        return _narrowed_scalar(field_type, limit, levels)
    if len(field_type.items) > 1 or levels < 1:
        return field_type
    return replace(field_type, items=(_narrowed_scalar(field_type.items[0], limit, levels - 1),))


def is_empty(field_type: FieldType) -> bool:
    """Whether plainly no value has this type. An array may still have no elements."""
    match field_type:
        case OneOf():
            return not field_type.values
        case Array():
            return any(map(is_empty, field_type.items))
        case Char() | Word() | Text() if not field_type.charset.chars:
            return True
        case Char():
            return False
    low, high = field_type.low, field_type.high
    both_known = low.is_literal and high.is_literal
    return bool(low.value > high.value) if both_known else low.span.low > high.span.high


def _narrowed_scalar(scalar: Scalar, limit: Limit, levels: int) -> Scalar:
    def passes(value: Any) -> bool:
        return not limit.bound.is_literal or _TESTS[limit.op](value, limit.bound.value)

    on_value = limit.aspect == "value"
    match scalar:
        case Int() | Float() if on_value and levels == 0:
            return _with_bounds(scalar, limit)
        case Word() | Text() if limit.aspect == "length" and levels == 0:
            return _with_bounds(scalar, limit)
        case OneOf() if on_value and levels == 0:
            values: Any = tuple(filter(passes, scalar.values))
            return OneOf(values)
        case Char() | Word() | Text() if on_value and levels == (not isinstance(scalar, Char)):
            chars = "".join(filter(passes, scalar.charset.chars))
            if chars != scalar.charset.chars:
                text = "".join("\\" * (char in "\\-^[") + char for char in chars)
                return replace(scalar, charset=CharSet(text, chars))
    return scalar


def _with_bounds(scalar: Int | Float | Word | Text, limit: Limit) -> Scalar:
    op, bound = limit.op, limit.bound
    whole = not isinstance(scalar, Float)
    low = high = bound
    if op == "in" and bound.is_literal and bound.value:
        low, high = _number(min(bound.value)), _number(max(bound.value))
    elif op in ("in", "not in", "!=") or (whole and bound.type.kind == "float" and bound.names):
        return scalar
    if whole:
        low, high = _whole(low, op == ">", 1), _whole(high, op == "<", -1)
    return replace(
        scalar,
        low=scalar.low if op[0] == "<" else _tighter("max", scalar.low, low),
        high=scalar.high if op[0] == ">" else _tighter("min", scalar.high, high),
    )


def _number(value: Any) -> Expr:
    return literal(value, brief(value))


def _whole(bound: Expr, strict: bool, direction: int) -> Expr:
    """The nearest whole number on the allowed side of a bound."""
    if bound.is_literal:
        nearest = math.ceil(bound.value * direction) * direction
        value = nearest + direction * (strict and nearest == bound.value)
        return literal(value, bound.text) if value == bound.value else _number(value)
    if not strict:
        return bound
    op, one = "+" if direction > 0 else "-", literal(1)
    kind = binary_type(op, bound.type, one.type, True)
    return combined(op, kind, f"{bound.text} {op} 1", (bound, one))


def _tighter(function: str, old: Expr, new: Expr) -> Expr:
    def at_most(a: Expr, b: Expr) -> bool:
        if a.is_literal and b.is_literal:
            return bool(a.value <= b.value)
        return a.span.bounded and a.span.high <= b.span.low

    for winner, loser in ((old, new), (new, old)):
        if at_most(winner, loser) if function == "min" else at_most(loser, winner):
            return winner
    kind = result_type(function, [old.type, new.type])
    return combined("call", kind, f"{function}({old.text}, {new.text})", (old, new), function)
