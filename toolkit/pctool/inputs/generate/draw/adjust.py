"""Moving a number until it meets conditions that are not bounds, such as `is_prime(p)`."""

from collections.abc import Iterator
from itertools import chain, islice
from math import gcd
from typing import Any

from pcgen import Stream
from pcgen.scales import geometric
from pctool.inputs.generate.draw.effort import Effort
from pctool.inputs.rows.interpreter import Test
from pctool.inputs.rows.steps import Number
from pctool.inputs.rows.values import Values, in_units, stored
from pctool.spec.analysis.algebra import called
from pctool.spec.syntax.expressions import (
    Arithmetic,
    Compare,
    Constant,
    Expr,
    Logic,
    Name,
    Unary,
    subexpressions,
)

_TRIES = 1500  # Wider than any gap between primes below 10**18.
_FEW_TRIES = 12
_CAREFUL = 20_000  # After so many tests in one column, a value need not be the nearest.
_IN_VAIN = 40_000  # After so many that found nothing, each further row gets only a few.


class Adjuster:
    """For one field in one run of a loop."""

    def __init__(self, step: Number, stream: Stream, effort: Effort) -> None:
        self.step, self.stream, self.effort = step, stream, effort
        self.tests = self.in_vain = 0
        self.passed: list[int] = []  # values that did in earlier rounds
        self.displaced: list[int] = []  # of a distinct column, those that no round has taken
        parts = [part for fact in step.checks for part in subexpressions(fact.expr)]
        constants = [part.data for part in parts if isinstance(part, Constant)]
        listed = [m for c in constants if isinstance(c, list | tuple | set) for m in c]
        self.constants = sorted({0, *(c for c in constants + listed if isinstance(c, int))})
        self.is_smooth = bool(parts) and all(_is_smooth(p) for p in parts if step.name in p.names)

    def adjusted(self, value: Any, low: int, high: int, test: Test, values: Values) -> Any:
        """None if no value was found."""
        step, units = self.step, in_units(self.step, value)
        if step.choices:
            others = iter(sorted(step.choices, key=lambda choice: abs(choice - units)))
        elif self.tests < _CAREFUL and self.in_vain < _IN_VAIN:
            others = self._nearest(units, low, high, values)
        else:
            others = self._quickest(units, low, high, values)
        tries = _TRIES if self.in_vain < _IN_VAIN and not self.effort.is_exhausted else _FEW_TRIES
        found, count, since = None, 0, self.effort.spent if self.tests < _CAREFUL else 0
        for other in islice(chain(self.displaced[:-4:-1], others), tries if low < high else 0):
            count += 1
            if low <= other <= high and test(stored(step, other)) is None:
                found = other
                break
            if since and count % 16 == 0 and self.effort.spent - since > _IN_VAIN:
                break
        self.effort.counted += count + 4
        self.tests += count
        if found is None:
            self.in_vain += count + (self.effort.spent - since if since else 0)
            return None
        self.passed.append(found)
        if step.distinct:
            self.displaced = [*(each for each in self.displaced[-3:] if each != found), units]
        return stored(step, found)

    def _nearest(self, value: int, low: int, high: int, values: Values) -> Iterator[int]:
        """Nearest first, so that the shape survives as well as it can.

        A smooth condition, like `x * x + y * y <= r * r`, holds on stretches: strides find one.
        """
        stream, reach, distance = self.stream, max(value - low, high - value), 0
        while distance < reach:
            distance += 1 + (distance // 4 if self.is_smooth else 0)
            batch = [value + distance, value - distance]
            if distance == min(3, reach):
                batch += [*self._landmarks(value, values), low, high]
            if distance > 3 and distance % 4 == 0:
                batch += [stream.integer(low, high), geometric(stream.real(), low, high)]
            yield from (other for other in batch if low <= other <= high)

    def _landmarks(self, value: int, values: Values) -> list[int]:
        """The numbers in the conditions, with their neighbours and multiples, nearest first."""
        marks = [*self.constants, *(each for each in values.values() if isinstance(each, int))]
        marks = [mark * self.step.scale for mark in marks]
        near = {each for m in marks for each in (m, m + 1, m - 1, *_multiples(value, m))}
        return sorted(near, key=lambda other: (abs(other - value), other))

    def _quickest(self, value: int, low: int, high: int, values: Values) -> Iterator[int]:
        real, passed = self.stream.real, self.passed
        if self.is_smooth:  # Towards zero, or towards what passed before.
            goal = max(low, min(0, high))
            for turn in range(8):
                goal = passed[-1] if turn == 5 and passed else goal
                value = goal + (value - goal) * int(real() * 2**30) // 2**30
                yield value
        else:
            yield from (value + 1, value - 1)
            for reach in (4, 16, 64):
                if self.step.unique or not passed:
                    yield value + self.stream.integer(-reach, reach)
                else:
                    yield passed[int(real() * len(passed))]
            yield from (each for each in self._landmarks(value, values) if low <= each <= high)
        while True:  # The caller takes only so many.
            yield self.stream.integer(low, high)


def _is_smooth(part: Expr) -> bool:
    if isinstance(part, Arithmetic | Compare):
        return part.op in ("+", "-", "*", "**", "<", "<=", ">", ">=")
    return isinstance(part, Name | Unary | Logic) or called(part, "abs", "min", "max")


def _multiples(value: int, mark: int) -> tuple[int, ...]:
    """The multiples of the mark around the value, and a divisor that the two share."""
    if not mark:
        return ()
    below = value - value % mark
    return below, below + mark, gcd(value, mark)
