"""What a search wants, and how far a trial's metrics are from it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

Number = int | float
Metrics = Mapping[str, Number]
Target = Number | Literal["max", "min"] | tuple[Number, Number]


@dataclass(frozen=True)
class Goal:
    metric: str
    target: Target
    tolerance: Number = 0
    weight: float = 1.0
    output: str | None = None  # a wanted output; the metric is then 1 where it comes, else 0

    @property
    def band(self) -> tuple[Number, Number] | None:
        """The values that meet the goal. `max` and `min` have none, and are never missed."""
        if isinstance(self.target, str):
            return None
        low, high = self.target if isinstance(self.target, tuple) else (self.target, self.target)
        return (low - self.tolerance, high + self.tolerance) if self.tolerance else (low, high)

    @property
    def wanted(self) -> str:
        if isinstance(self.target, tuple):
            text = "..".join(shown(end) for end in self.target)
        else:
            text = self.target if isinstance(self.target, str) else shown(self.target)
        return f"{text} ± {shown(self.tolerance)}" if self.tolerance and self.band else text


@dataclass(frozen=True)
class Closeness:
    """How near one trial came to one goal."""

    goal: Goal
    value: Number | None  # None: the metric was not reported
    gap: Number  # signed, from the nearest value that meets the goal; 0 when it is met

    @property
    def met(self) -> bool:
        return self.gap == 0

    def __str__(self) -> str:
        if self.value is None:
            return f"{self.goal.metric} was not reported"
        if self.goal.output is not None:
            return self.goal.metric if self.met else f"the answer is not {self.goal.output}"
        text = f"{self.goal.metric} = {shown(self.value)}"
        if self.met:
            return text
        side = "over" if self.gap > 0 else "under"
        return f"{text} (wanted {self.goal.wanted}: {shown(abs(self.gap))} {side})"


def shown(number: Number) -> str:
    return str(number) if isinstance(number, int) else f"{number:.10g}"


def reported(goal: Goal, metrics: Metrics) -> bool:
    value = metrics.get(goal.metric)
    return value is not None and (isinstance(value, int) or math.isfinite(value))


def closeness(goal: Goal, metrics: Metrics) -> Closeness:
    if not reported(goal, metrics):
        return Closeness(goal, None, math.inf)
    value = metrics[goal.metric]
    nearest = _nearest(goal.band, value)
    if max(abs(value), abs(nearest)) > 2**53:  # floats would round the gap away, or overflow
        return Closeness(goal, value, int(value) - int(nearest))
    return Closeness(goal, value, value - nearest)


def missed(goals: Sequence[Goal], metrics: Metrics) -> tuple[Goal, ...]:
    return tuple(goal for goal in goals if not closeness(goal, metrics).met)


def loss(goals: Sequence[Goal], metrics: Metrics) -> float:
    """The weighted sum of log-scale distances. It falls below 0 only through `max` and `min`."""
    if not all(reported(goal, metrics) for goal in goals):
        return math.inf
    return sum(goal.weight * distance(goal, metrics[goal.metric]) for goal in goals)


def rank(goals: Sequence[Goal], metrics: Metrics) -> tuple[bool, float]:
    """Smaller is better: meeting every target comes first, and then the loss."""
    return bool(missed(goals, metrics)), loss(goals, metrics)


def distance(goal: Goal, value: Number) -> float:
    if goal.band is None:
        return residual(goal, value)
    return abs(_log_ratio(value, _nearest(goal.band, value), _unit(goal)))


def aim(goal: Goal) -> Number:
    """The value to steer for: the middle of the band, where noise is least likely to miss it."""
    low, high = goal.band or (0, 0)
    if abs(low) == math.inf or abs(high) == math.inf:
        return min(low, high, key=abs)
    return (low + high) // 2 if isinstance(low + high, int) else (low + high) / 2


def residual(goal: Goal, value: Number) -> float:
    """The signed log-scale distance from the aim; for `max` and `min`, what to make small."""
    ratio = _log_ratio(value, aim(goal), _unit(goal))
    return -ratio if goal.target == "max" else ratio


def _nearest(band: tuple[Number, Number] | None, value: Number) -> Number:
    return value if band is None else min(max(value, band[0]), band[1])


def _unit(goal: Goal) -> Number:
    """Below this size the scale turns linear, so that zero and negative values have a place."""
    size = abs(aim(goal))
    return size / 10 if 0 < size < 10 else 1


def _log_ratio(value: Number, base: Number, unit: Number) -> float:
    """Exact fractions keep 10**18 apart from 10**18 + 1, and let 10**400 through."""
    step = Fraction(unit)
    top, bottom = abs(Fraction(value)) / step + 1, abs(Fraction(base)) / step + 1
    ratio = top * bottom if (value < 0) != (base < 0) else top / bottom
    return -log_of(ratio) if value < 0 else log_of(ratio)


def log_of(ratio: Fraction) -> float:
    """Precise near 1, and beyond the range of floats."""
    if 0.5 < ratio < 2:
        return math.log1p(ratio - 1)
    return math.log(ratio.numerator) - math.log(ratio.denominator)
