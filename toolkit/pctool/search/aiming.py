"""Choosing the lines along which to close in on a target."""

import math
from collections.abc import Generator, Sequence

from pctool.search.goals import closeness
from pctool.search.line import Line
from pctool.search.proposal import Proposal
from pctool.search.record import Record, Sample, Tactic

Pair = tuple[Sample, Sample]


class Aiming:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._lines: list[Line] = []
        self._used: set[tuple[float, ...]] = set()  # residuals, so that a plateau counts once
        self._fine_turns = 0

    @property
    def promise(self) -> float:
        """Of new seeds on a line. One that looks blocked may only have been unlucky."""
        return max((0.15 if line.blocked else 1 for line in self._lines), default=0)

    @property
    def is_rough(self) -> bool:
        """Whether small moves seem to redraw the input, so that one seed cannot be steered."""
        return sum(line.roughness for line in self._lines) > 0

    def straddled_goal(self, sample: Sample) -> int | None:
        """Of the targets that the sample misses and another trial overshoots, the farthest."""
        working = self._record.working
        straddled = [
            index
            for index, goal in enumerate(self._record.goals)
            if not closeness(goal, sample.metrics).met
            and any(_straddle(sample, other, index) for other in working)
        ]
        return max(straddled, key=lambda index: abs(sample.residuals[index]), default=None)

    def new_line(self) -> Tactic:
        """From the best trial that no line has used, to the nearest one across the target."""
        record = self._record
        starts = record.working
        if not self._lines and len(record.goals) == 1:
            starts = [s for s in starts if self._has_partner(s)] or starts
        start = min(starts, key=lambda s: (s.residuals in self._used, s.loss))
        self._used.add(start.residuals)
        goal = self.straddled_goal(start)
        if goal is None:
            return
        across = [sample for sample in record.working if _straddle(start, sample, goal)]
        end = min(across, key=lambda s: (s.residuals in self._used, self._gap(start, s)))
        count = len(record.own)
        pair = yield from self._with_same_choices(start, end, goal)
        if pair:
            self._lines.append(Line(record, goal, *pair))
            yield from self._lines[-1].bisect()
        self._used.update(sample.residuals for sample in (end, *record.own[count:]))

    def line_from(self, start: Sample, ends: Sequence[Sample]) -> Tactic:
        """Close in between `start` and the nearest of `ends` that lies across a target from it."""
        goal = self.straddled_goal(start)
        across = [end for end in ends if goal is not None and _straddle(start, end, goal)]
        if goal is not None and across:
            count = len(self._record.own)
            self._lines.append(Line(self._record, goal, start, min(across, key=lambda s: s.loss)))
            yield from self._lines[-1].bisect()
            self._used.update(sample.residuals for sample in self._record.own[count:])

    def fine_line(self) -> Tactic:
        """Hold the knobs that matter most, and trim the last of the error with the others."""
        record, start = self._record, self._record.contender
        goal = self.straddled_goal(start)
        names = record.ordered_knobs(start)
        if goal is None or len(names) < 2:
            return
        names.sort(key=lambda name: -record.relevance.get(name, 0))
        most_held = min(len(names) - 1, 3)
        turn, far_off = self._fine_turns % most_held, abs(start.residuals[goal]) > 0.02
        free = names[1 + turn if far_off else most_held - turn :]
        self._fine_turns += 1
        reach = 1 if self._fine_turns % 2 else 0.2
        steps = {name: record.rng.choice((-reach, reach)) for name in free}
        samples = yield [
            record.moved(start, {n: start.positions[n] + way * step for n, step in steps.items()})
            for way in (-1, 1)
        ]
        across = [s for s in samples if not s.failed and _straddle(start, s, goal)]
        if across:
            yield from Line(record, goal, start, min(across, key=lambda s: s.loss)).bisect()

    def reseed_line(self) -> Tactic:
        """New seeds on the line with the least scatter; a new line gets its turn first."""
        count = len(self._record.own)
        yield from min(self._lines, key=lambda line: (line.blocked, line.scatter or 0)).reseed()
        self._used.update(sample.residuals for sample in self._record.own[count:])

    def _with_same_choices(
        self, start: Sample, end: Sample, goal: int
    ) -> Generator[list[Proposal], list[Sample], Pair | None]:
        """No line joins two choices, so try each end's choices with the other's numbers."""
        unordered = self._record.unordered
        if not any(self._differs(start, end, name) for name in unordered):
            return start, end
        blends = yield [self._blend(start, end), self._blend(end, start)]
        for sample, blend in zip((start, end), blends, strict=True):
            if not blend.failed and _straddle(sample, blend, goal):
                return sample, blend
        return None

    def _has_partner(self, sample: Sample) -> bool:
        """Whether a trial with the same choices lies across the only target."""
        return any(
            _straddle(sample, other, 0) and self._gap(sample, other)[0] == 0
            for other in self._record.working
        )

    def _blend(self, base: Sample, other: Sample) -> Proposal:
        """A knob that the other's branch lacks goes to its farther end."""
        moves = {
            name: other.positions.get(name, float(at < 0.5))
            for name, at in base.positions.items()
            if name not in self._record.unordered
        }
        return self._record.moved(base, moves)

    def _gap(self, a: Sample, b: Sample) -> tuple[int, float]:
        choices = sum(self._differs(a, b, name) for name in self._record.unordered)
        others = [b.positions.get(name, at) for name, at in a.positions.items()]
        return choices, math.dist(list(a.positions.values()), others)

    @staticmethod
    def _differs(a: Sample, b: Sample, name: str) -> bool:
        return name in a.axes and name in b.axes and a.positions[name] != b.positions[name]


def _straddle(a: Sample, b: Sample, goal: int) -> bool:
    return a.residuals[goal] * b.residuals[goal] < 0
