"""Working out expressions between rounds, and numbers in units of their last digit."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from pctool.base.parameters import Value
from pctool.inputs.rows.steps import Bounds, Choice, Number
from pctool.spec.syntax.expressions import Constant, Expr, Name
from pctool.spec.syntax.types import UNBOUNDED
from pctool.spec.validate.evaluate import compile_expression
from pctool.spec.validate.runtime.meter import NO_VALUE, TooCostly

Values = Mapping[str, Any]

FAILURES = (*NO_VALUE, TooCostly)  # what an expression raises when it has no value
_MOST_COMPILED = 20_000

# By id, since hashing an expression takes longer than evaluating it. Holding on to the expression
# keeps its id from being reused.
_compiled: dict[int, tuple[Expr, Callable[[Values], Any]]] = {}


def evaluate(expr: Expr, values: Values) -> Any:
    """None where the expression has no value."""
    if isinstance(expr, Constant):
        return expr.data
    if isinstance(expr, Name):
        return values[expr.name]
    entry = _compiled.get(id(expr))
    if entry is None:
        if len(_compiled) >= _MOST_COMPILED:
            _compiled.clear()
        entry = _compiled[id(expr)] = expr, compile_expression(expr)
    try:
        return entry[1](values)
    except FAILURES:
        return None


def branch_taken(choice: Choice, values: Values) -> int | None:
    holding = (test is None or evaluate(test, values) for test in choice.conditions)
    return next((index for index, holds in enumerate(holding) if holds), None)


def rounded(value: Any, up: bool, scale: int = 1) -> int:
    """A lower bound rounds up, an upper one down. One with no value leaves no room."""
    if value is None:
        return UNBOUNDED if up else -UNBOUNDED
    if isinstance(value, int):
        return value * scale
    top, bottom = value.as_integer_ratio()
    return int(-(-top * scale // bottom) if up else top * scale // bottom)


def range_of(bounds: Bounds, values: Values, scale: int = 1) -> tuple[int, int]:
    lows = [rounded(evaluate(low, values), True, scale) for low in bounds.lows]
    highs = [rounded(evaluate(high, values), False, scale) for high in bounds.highs]
    return max(lows, default=-UNBOUNDED), min(highs, default=UNBOUNDED)


def near_zero(low: int, high: int, count: int) -> tuple[int, int]:
    """The `count` values of a range that have the smallest magnitude."""
    low = max(low, min(-(count // 2), high - count + 1))
    return low, min(high, low + count - 1)


def stored(step: Number, units: int) -> int | Decimal:
    """The value as a document holds it."""
    if step.digits is None:
        return units
    fewest, digits = step.digits
    while digits > fewest and units % 10 == 0:
        units, digits = units // 10, digits - 1
    return Decimal(f"{units}E-{digits}")


def in_units(step: Number, value: int | Decimal | Fraction) -> int:
    return rounded(value, False, step.scale)


def as_number(value: Value) -> int | Fraction | None:
    """Exactly the number that was written: 0.1 is a tenth."""
    if isinstance(value, int):
        return value
    try:
        number = Fraction(str(value))
    except (ValueError, ZeroDivisionError):
        return None
    return int(number) if number.denominator == 1 else number
