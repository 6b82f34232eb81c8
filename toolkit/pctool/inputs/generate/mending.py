"""Moving single numbers until they meet conditions that are not bounds, such as `is_prime(p)`."""

from collections.abc import Iterator
from itertools import islice
from math import gcd
from typing import Any

from pcgen import Stream
from pcgen.scales import geometric
from pctool.inputs.generate.ranges import Ranges, stored
from pctool.inputs.generate.settings import Settings
from pctool.inputs.generate.steps import Fact, Number, Origin, previous
from pctool.inputs.generate.table import Failures, Table
from pctool.spec.syntax.expressions import subexpressions

_TRIES = 1500  # Wider than any gap between primes below 10**18.
_FEW_TRIES = 12
_SMOOTH = {"name", "literal", "+", "-", "*", "**", "neg", "<", "<=", ">", ">=", "and", "or"}
_SMOOTH_CALLS = {"abs", "min", "max"}
_SETUP = 100  # effort
_WASTE = 60_000  # After this much in vain, each further row gets only a few tries.


class _Mender:
    def __init__(
        self, step: Number, values: list[int], ranges: Ranges, table: Table, settings: Settings
    ) -> None:
        self.step, self.values, self.ranges, self.table = step, values, ranges, table
        self.settings = settings
        self.wasted = 0
        parts = [part for fact in (*step.checks, *step.links) for part in subexpressions(fact.expr)]
        self.names = sorted({part.value for part in parts if part.op == "name"} - {step.name})
        self.literals = [p.value for p in parts if p.is_literal and isinstance(p.value, int)]
        self.literals += [
            member
            for part in parts
            if part.is_literal and isinstance(part.value, list | tuple | set)
            for member in sorted(part.value)
            if isinstance(member, int)
        ]
        self.is_smooth = all(
            part.value in _SMOOTH_CALLS if part.op == "call" else part.op in _SMOOTH
            for part in parts
        )
        self.befores = [(previous(name), column) for name, column in table.columns.items()]

    def around(self, row: int) -> dict[str, Any]:
        values = self.table.row(row)
        if self.step.links and row:
            values.update((name, column[row - 1]) for name, column in self.befores)
        return values

    def broken(self, row: int, value: int, around: dict[str, Any]) -> Origin | None:
        step = self.step
        if not self.ranges.lows[row] <= value <= self.ranges.highs[row]:
            return step.origin
        if step.choices and value not in step.choices:
            return step.origin
        around[step.name] = stored(step, value)
        facts: tuple[Fact, ...] = step.checks + step.links if row else step.checks
        return next((f.origin for f in facts if not self.table.evaluate(f.expr, around)), None)

    def put(self, row: int, value: int) -> None:
        self.values[row] = value
        self.table.columns[self.step.name][row] = stored(self.step, value)

    def mend(self, row: int, used: dict[int, int]) -> Origin | None:
        """Move the row's value, or swap it if values are distinct. Returns what is still broken."""
        around, value = self.around(row), self.values[row]
        origin = self.broken(row, value, around)
        if origin is None:
            return None
        marks = [around.get(name) for name in self.names]
        cost = 1 + sum(len(mark) for mark in marks if isinstance(mark, list | str)) // 8
        tries = max(_FEW_TRIES, min(_TRIES, (_WASTE - self.wasted) // cost))
        landmarks = [0, *self.literals, *(mark for mark in marks if isinstance(mark, int))]
        low, high = self.ranges.lows[row], self.ranges.highs[row]
        nearby = _candidates(value, low, high, landmarks, self.settings.random, self.is_smooth)
        for other in islice(self.step.choices or nearby, tries):
            self.settings.effort += cost
            if self.broken(row, other, around) is None and self._take(row, other, used):
                return None
        self.wasted += tries * cost
        return origin

    def _take(self, row: int, value: int, used: dict[int, int]) -> bool:
        old, holder = self.values[row], used.get(value)
        if holder is not None:
            if holder < row and (self.step.links or self.broken(holder, old, self.around(holder))):
                return False
            self.put(holder, old)
            used[old] = holder
        else:
            used.pop(old, None)
        if self.step.distinct:
            used[value] = row
        self.put(row, value)
        return True


def mend(
    step: Number, values: list[int], ranges: Ranges, table: Table, settings: Settings
) -> Failures:
    """Mend the rows of the step's column that need it, and return those that could not be."""
    whole = step.links or (step.distinct and not ranges.is_even)
    rows = range(table.size) if whole else sorted(table.failures(step.checks))
    if not rows:
        return {}
    settings.effort += _SETUP
    mender = _Mender(step, values, ranges, table, settings)
    used = {value: row for row, value in enumerate(values)} if step.distinct else {}
    if step.distinct and not step.links:  # A swap may break a later row that was fine.
        rows = range(table.size)
    failed = {row: origin for row in rows if (origin := mender.mend(row, used))}
    if step.order and not whole and not failed:
        table.columns[step.name].sort(reverse=step.order < 0)
        return table.failures(step.checks)
    return failed


def _candidates(
    value: int, low: int, high: int, marks: list[int], stream: Stream, is_smooth: bool
) -> Iterator[int]:
    """Values in the range, nearest first, so that the shape survives as well as it can.

    A smooth condition, like `x * x + y * y <= r * r`, holds on whole stretches: strides find one.
    """
    special = [
        candidate
        for mark in marks
        for candidate in (mark, mark + 1, mark - 1, *_multiples(value, mark))
    ]
    reach = max(value - low, high - value)
    distance = 0
    while distance < reach:
        distance += 1 + (distance // 4 if is_smooth else 0)
        batch = [value + distance, value - distance]
        if distance == min(3, reach):
            batch += [*sorted(special, key=lambda other: abs(other - value)), low, high]
        if distance > 3 and distance % 4 == 0:
            batch += [stream.integer(low, high), geometric(stream.real(), low, high)]
        yield from (other for other in batch if low <= other <= high)


def _multiples(value: int, mark: int) -> tuple[int, ...]:
    """The multiples of the mark around the value, and a divisor that the two share."""
    if not mark:
        return ()
    below = value - value % mark
    return below, below + mark, gcd(value, mark)
