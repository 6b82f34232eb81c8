"""The range that is left for a number in each row, in units of its last digit."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from pcgen.scales import last_true
from pctool.inputs.generate.steps import Fact, Number
from pctool.inputs.generate.table import Failures, Table
from pctool.spec.syntax.expressions import UNBOUNDED, Expr


@dataclass(frozen=True)
class Ranges:
    lows: list[int]
    highs: list[int]

    @property
    def envelope(self) -> tuple[int, int]:
        return min(self.lows), max(self.highs)

    @property
    def is_even(self) -> bool:
        size = len(self.lows)
        return self.lows.count(self.lows[0]) == size == self.highs.count(self.highs[0])

    def clamped(self, values: list[int]) -> list[int]:
        if max(self.lows) <= min(values) and max(values) <= min(self.highs):
            return values
        rows = zip(values, self.lows, self.highs, strict=True)
        return [
            low if value < low else high if value > high else value for value, low, high in rows
        ]

    def fitted(self, values: list[int], keep: bool = False) -> list[int]:
        """Values from the envelope at the same place in each row's range; `keep` those that fit."""
        if self.is_even:
            return values
        first, last = self.envelope
        width = last - first + 1
        return [
            value
            if keep and low <= value <= high
            else low + (value - first) * (high - low + 1) // width
            for value, low, high in zip(values, self.lows, self.highs, strict=True)
        ]

    def near_zero(self, span: int) -> "Ranges":
        """In each row, the `span` values of the smallest magnitude."""
        rows = zip(self.lows, self.highs, strict=True)
        lows = [max(low, min(-(span // 2), high - span + 1)) for low, high in rows]
        return Ranges(
            lows, [min(high, low + span - 1) for low, high in zip(lows, self.highs, strict=True)]
        )


def stored(step: Number, value: int) -> int | Decimal:
    """The value as a document holds it."""
    if step.digits is None:
        return value
    fewest, digits = step.digits
    while digits > fewest and value % 10 == 0:
        value, digits = value // 10, digits - 1
    return Decimal(f"{value}E-{digits}")


def rounded(value: Any, up: bool, scale: int = 1) -> int:
    """A lower bound rounds up, an upper one down. One with no value leaves no room."""
    if value is None:
        return UNBOUNDED if up else -UNBOUNDED
    if isinstance(value, int):
        return value * scale
    return math.ceil(Fraction(value) * scale) if up else math.floor(Fraction(value) * scale)


def tightest(exprs: tuple[Expr, ...], table: Table, up: bool, scale: int = 1) -> int:
    """The largest of lower bounds (`up`), or the smallest of upper ones, around a table."""
    return (max if up else min)(rounded(table.constant(expr), up, scale) for expr in exprs)


def _bound(facts: list[Fact], table: Table, up: bool, scale: int) -> list[int]:
    pick = max if up else min
    constants, columns = [], []
    for fact in facts:
        if not table.varies(fact.expr):
            constants.append(rounded(table.constant(fact.expr), up, scale))
            continue
        column = table.column(fact.expr)
        if scale > 1 or fact.expr.type.kind == "float" or None in column:
            column = [rounded(value, up, scale) for value in column]
        columns.append(column)
    if constants:
        columns.append([pick(constants)] * table.size)
    return columns[0] if len(columns) == 1 else list(map(pick, *columns))


def ranges_of(step: Number, table: Table, balance: bool) -> tuple[Ranges, Failures]:
    """Rows with no value at all fail, and get a range of one value so that the rest can go on."""
    scale = step.scale
    if not step.curves and not step.is_size and step.reads.isdisjoint(table.columns):
        low = tightest(tuple(fact.expr for fact in step.lows), table, True, scale)
        high = tightest(tuple(fact.expr for fact in step.highs), table, False, scale)
        if low <= high:
            return Ranges([low] * table.size, [high] * table.size), {}
    lows = _bound(list(step.lows), table, True, scale)
    highs = _bound([fact for fact in step.highs if fact.strength == "hard"], table, False, scale)
    ranges = Ranges(lows, highs)
    for curve in step.curves:
        if curve.strength == "hard":
            ranges = _under_curve(step, curve, table, ranges)
    failed: Failures = {}
    if max(ranges.lows) > min(ranges.highs):
        rows = list(zip(ranges.lows, ranges.highs, strict=True))
        empty = [row for row, (low, high) in enumerate(rows) if low > high]
        if empty:
            failed = dict.fromkeys(empty, _culprit(step, table, empty[0]).origin)
            spare = next((pair for pair in rows if pair[0] <= pair[1]), (0, 0))
            rows = [pair if pair[0] <= pair[1] else spare for pair in rows]
            ranges = Ranges([pair[0] for pair in rows], [pair[1] for pair in rows])
    return _softened(step, table, ranges, ("soft", "balancing") if balance else ("soft",)), failed


def _softened(step: Number, table: Table, ranges: Ranges, kinds: tuple[str, ...]) -> Ranges:
    wishes = [fact for fact in step.highs if fact.strength in kinds]
    if wishes:
        ranges = Ranges(ranges.lows, ranges.clamped(_bound(wishes, table, False, step.scale)))
    for curve in step.curves:
        if curve.strength in kinds:
            ranges = _under_curve(step, curve, table, ranges)
    return ranges


def _culprit(step: Number, table: Table, row: int) -> Fact:
    """Of the two bounds that cross, the one that is not the field's own."""
    values = table.row(row)
    low = max(step.lows, key=lambda f: rounded(table.evaluate(f.expr, values), True, step.scale))
    hard = [fact for fact in step.highs if fact.strength == "hard"]
    high = min(hard, key=lambda f: rounded(table.evaluate(f.expr, values), False, step.scale))
    return high if low.origin == step.origin or high.origin.line is None else low


def _under_curve(step: Number, curve: Fact, table: Table, ranges: Ranges) -> Ranges:
    names = [name for name in curve.expr.names if name in table.columns]
    values = dict(table.around)
    solved: dict[tuple[Any, ...], tuple[int, int]] = {}

    def holds(value: int) -> bool:
        values[step.name] = stored(step, value)
        slack = table.evaluate(curve.expr, values)
        return slack is not None and slack >= 0

    results = []
    columns = [table.columns[name] for name in names]
    for low, high, *row in zip(ranges.lows, ranges.highs, *columns, strict=True):
        situation = (low, high, *(id(value) if isinstance(value, list) else value for value in row))
        if situation not in solved:
            values.update(zip(names, row, strict=True))
            solved[situation] = _solved(holds, low, high, curve.strength == "hard")
        results.append(solved[situation])
    return Ranges([pair[0] for pair in results], [pair[1] for pair in results])


def _solved(holds: Callable[[int], bool], low: int, high: int, hard: bool) -> tuple[int, int]:
    if low >= high:
        return low, high
    at_low, at_high = holds(low), holds(high)
    if at_low and not at_high:
        return low, last_true(low, high, holds)
    if not hard:
        return low, high if at_low else low
    if at_high and not at_low:
        return last_true(low, high, lambda value: not holds(value)) + 1, high
    return low, high
