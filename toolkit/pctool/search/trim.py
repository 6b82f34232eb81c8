"""Steering the best trial to the target with its seed held, by one knob at a time."""

import math
from collections import Counter, defaultdict

from pctool.search.aiming import Aiming
from pctool.search.record import Record, Sample, Tactic


class Trim:
    """Knobs take turns, and those that move the metric by about the gap get the most."""

    def __init__(self, record: Record, aiming: Aiming) -> None:
        self._record, self._aiming = record, aiming
        self._slopes: dict[tuple[int, str], float] = {}  # by goal and knob, as last measured
        self._last_moves: dict[str, float] = {}
        self._costs: dict[str, float] = defaultdict(float)
        self._failures: Counter[object] = Counter()  # turns without a gain, by kind of trial

    def step(self) -> Tactic:
        record, best = self._record, self._record.contender
        goal = record.straddled_goal(best)
        if goal is None:
            return
        base = self._base(goal) if len(record.goals) == 1 else best
        names = record.ordered_knobs(base)
        names.sort(key=lambda name: self._costs[name] - record.relevance.get(name, 1) / 2)
        names = names[: record.width]
        if not names:
            return
        probes = yield [record.nudged(base, name, self._move(base, name, goal)) for name in names]
        for name, probe in zip(names, probes, strict=True):
            self._costs[name] += self._learn(base, probe, name, goal)
        gap = abs(base.residuals[goal])
        near = [p for p in probes if base.straddles(p, goal) and abs(p.residuals[goal]) < 7 * gap]
        yield from self._aiming.line_from(base, near, for_draws=gap > 0.1)
        self._failures[self._kind(base, goal)] += record.contender is best

    def _base(self, goal: int) -> Sample:
        """The nearest trial that misses, until its kind has failed often enough to try another."""

        def remoteness(sample: Sample) -> float:
            failures = self._failures[self._kind(sample, goal)]
            return math.log(abs(sample.residuals[goal])) + 0.4 * failures

        return min((s for s in self._record.working if s.residuals[goal]), key=remoteness)

    def _kind(self, sample: Sample, goal: int) -> object:
        """Trials with the same seed and choices, on one side of the target, steer alike."""
        choices = tuple(at for name, at in sample.places.items() if name in self._record.unordered)
        return sample.seed, choices, sample.residuals[goal] > 0

    def _move(self, base: Sample, name: str, goal: int) -> float:
        """A little past the target if the slope is known, else a probe that grows each turn."""
        at, error = base.places[name], base.residuals[goal]
        if slope := self._slopes.get((goal, name)):
            move = -1.2 * error / slope
            if 0.001 < at + math.copysign(0.01, move) < 0.999:
                return min(max(move, -0.4), 0.4)
        # Should a small move redraw the input, it is at least a draw in the right place.
        reach = 8 * self._last_moves.get(name, (abs(error) + 0.02) / 40)
        reach = min(max(reach, 0 if self._aiming.open_lines else 0.15), 0.5)
        return reach if self._record.rng.random() > at else -reach

    def _learn(self, base: Sample, probe: Sample, name: str, goal: int) -> float:
        """Note the knob's slope. Gives the turn's cost: high if it did nothing, or far too much."""
        move = probe.places.get(name, base.places[name]) - base.places[name]
        if probe.failed or not move:
            return 3
        change = probe.residuals[goal] - base.residuals[goal]
        self._slopes[goal, name], self._last_moves[name] = change / move, abs(move)
        if not change:
            self._record.relevance[name] = 0
            return 1 + 10 * abs(move)
        return 0.5 + 2 * math.log10(max(abs(change / base.residuals[goal]), 1))
