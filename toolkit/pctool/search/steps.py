"""Plain steps from the best trial: new seeds, range ends, and one knob at a time."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import islice
from statistics import fmean

from pctool.search.proposal import Proposal
from pctool.search.record import Record, Sample, Tactic
from pctool.search.space import position_of, size, value_at


def new_seeds(record: Record) -> Tactic:
    yield [record.moved(record.best, {}, record.new_seed()) for _ in range(record.width)]


def to_ends(record: Record) -> Tactic:
    """Push knobs to the end of their range that the better trials lean toward."""
    best = record.best
    leanings = _leanings(record)
    strongest = sorted(leanings, key=lambda name: -abs(leanings[name]))
    counts = [len(strongest), *(record.rng.randint(1, len(strongest) or 1) for _ in range(15))]
    yield [
        record.moved(best, {name: float(leanings[name] > 0) for name in strongest[:count]})
        for count in counts[: record.width]
    ]


def _leanings(record: Record) -> dict[str, float]:
    ranked = sorted(record.working, key=lambda sample: sample.rank)
    leanings = {}
    for name in record.best.positions:
        if name not in record.unordered:
            seen = [sample.positions[name] for sample in ranked if name in sample.positions]
            middle, mean = (len(seen) - 1) / 2, fmean(seen)
            leaning = fmean((middle - k) * (at - mean) for k, at in enumerate(seen)) / len(seen)
            leanings[name] = leaning * record.relevance.get(name, 1.0)
    return leanings


def to_the_brink(record: Record) -> Tactic:
    """Go part of the way to the nearest failed trial: a maximum often lies against a limit."""
    best = record.best
    names = record.ordered_knobs(best)
    here = [best.positions[name] for name in names]
    failures = [
        [sample.positions.get(name, best.positions[name]) for name in names]
        for sample in record.own
        if sample.failed
    ]
    there = min((f for f in failures if f != here), key=partial(math.dist, here), default=here)
    yield [
        record.moved(
            best, {n: a + (b - a) * share for n, a, b in zip(names, here, there, strict=True)}
        )
        for share in ((k + 1) / (record.width + 1) for k in range(record.width))
    ]


class Compass:
    """One knob at a time: other choices, each end, then steps that shrink down to one unit."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._reach: dict[str, float] = {}
        self._turns: dict[str, float] = {}

    def keenness(self) -> float:
        """A branch not yet tried from the best trial may hold far better ones."""
        forks = filter(self._record.is_fork, self._record.best.axes)
        return 6 if any(name not in self._turns for name in forks) else 1

    def step(self) -> Tactic:
        record, best = self._record, self._record.best
        if not best.axes:
            return
        name = max(best.axes, key=self._urgency)
        turn = self._turns[name] = self._turns.get(name, 0) + 1
        if name in record.unordered:
            yield list(islice(self._other_choices(best, name), max(4, record.width)))
        elif turn == 1 and self._is_unknown(name):
            yield [record.moved(best, {name: end}) for end in (0.0, 1.0)]
        else:
            yield from self._both_ways(best, name)
        if record.best is not best and turn > 1:
            self._turns[name] -= 0.5

    def _is_unknown(self, name: str) -> bool:
        """Trials on both sides of the best rule out a knob's ends, unless it seemed idle."""
        record, at = self._record, self._record.best.positions[name]
        sides = {s.positions[name] > at for s in record.working if s.positions.get(name, at) != at}
        return len(sides) < 2 or record.relevance.get(name, 0) < 0.3

    def _urgency(self, name: str) -> float:
        # A model can say nothing of a choice that was never tried.
        untried = name in self._record.unordered and name not in self._turns
        bonus = (2 if self._record.is_fork(name) else 0.6) if untried else 0.15
        matters = self._record.relevance.get(name, 1.0) + bonus
        return matters / (1 + self._turns.get(name, 0))

    def _other_choices(self, best: Sample, name: str) -> Iterator[Proposal]:
        axis = best.axes[name]
        for choice in self._record.rng.sample(axis.choices, len(axis.choices)):
            if choice != best.settings[name].value:
                yield self._record.moved(best, {name: position_of(axis, choice)})

    def _both_ways(self, best: Sample, name: str) -> Tactic:
        """A step each way, then the bottom of the parabola through the three."""
        reach = self._reach.get(name, 0.1)
        if reach < max(1e-7, 0.3 / min(size(best.axes[name]), 1e9)):
            reach = self._record.rng.uniform(0.05, 0.5)
        down, up = yield [nudged(self._record, best, name, way * reach) for way in (-1, 1)]
        bend = down.loss + up.loss - 2 * best.loss
        improved = min(down.rank, up.rank) < best.rank
        self._reach[name] = min(reach * (1.5 if improved else 0.3), 0.5)
        if bend > 0 and not (down.failed or up.failed):
            step = reach * max(-4, min(4, (down.loss - up.loss) / (2 * bend)))
            if abs(step) > reach / 20:
                yield [nudged(self._record, best, name, step)]


def nudged(record: Record, base: Sample, name: str, step: float) -> Proposal:
    """The base with one knob moved along its range; a whole one moves by at least a unit."""
    axis, value = base.axes[name], base.settings[name].value
    position = base.positions[name] + step
    if axis.kind == "choice" and value_at(axis, position) == value:
        position = base.positions[name] + (1 if step > 0 else -1) / len(axis.choices)
    if isinstance(value, int) and axis.kind == "int" and value_at(axis, position) == value:
        neighbour = value + (1 if step > 0 else -1)
        return record.with_value(base, name, int(min(max(neighbour, axis.low), axis.high)))
    return record.moved(base, {name: position})
