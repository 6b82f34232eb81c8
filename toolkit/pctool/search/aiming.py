"""Choosing the lines along which to close in on a target, and the line to draw new seeds on."""

import math
from collections.abc import Sequence
from itertools import product

from pctool.search.line import Line
from pctool.search.proposal import Proposal
from pctool.search.record import Places, Record, Sample, Tactic

MOST_ENDS = 20
# Where a third of the draws miss by more than this, other tactics are given more of the trials.
WIDE_SCATTER = 0.2


class Aiming:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._lines: list[Line] = []
        self._tried: list[Places] = []  # where each chosen pair was expected to cross the target

    @property
    def open_lines(self) -> list[Line]:
        """Those on which new seeds may yet come nearer. A line serves one goal alone."""
        record = self._record
        if len(record.goals) > 1 or not record.vary_seed or not record.contender.rank[0]:
            return []
        return [line for line in self._lines if line.is_open]

    def line(self) -> Tactic:
        """Join two trials either side of the target: near it, and far from the earlier lines."""
        record = self._record
        goal = record.straddled_goal(record.contender)
        if goal is None:
            return
        earlier = [*self._tried[-10:], *(line.crossing for line in self._lines[-10:])]

        def promise(pair: tuple[Sample, Sample]) -> float:
            a, b = pair
            crossing, misses = _crossing(a, b, goal), (abs(s.residuals[goal]) for s in pair)
            novelty = min((_distance(crossing, other) for other in earlier), default=1)
            near, far = sorted(misses)
            cost = 0.5 + _distance(a.places, b.places) + near + far / 10
            return novelty / cost / (1 + 3 * self._choices_apart(a, b))

        below, above = ([s for s in record.working if s.residuals[goal] * k > 0] for k in (-1, 1))
        pair = max(product(_varied(below), _varied(above)), key=promise)
        start, end = sorted(pair, key=lambda sample: sample.loss)
        self._tried.append(_crossing(start, end, goal))
        if self._choices_apart(start, end):
            # No line joins two choices, so try each end's choices with the other's numbers.
            ours, theirs = yield [self._blend(start, end), self._blend(end, start)]
            start, end = (start, ours) if start.straddles(ours, goal) else (end, theirs)
        yield from self.line_from(start, [end])

    def line_from(self, start: Sample, ends: Sequence[Sample], for_draws: bool = True) -> Tactic:
        """Close in between `start` and the best of `ends` that lies across a target from it."""
        goal = self._record.straddled_goal(start)
        across = [end for end in ends if goal is not None and start.straddles(end, goal)]
        if goal is not None and across:
            line = Line(self._record, goal, start, min(across, key=lambda s: s.loss))
            if for_draws:
                self._lines.append(line)
            yield from line.narrow()

    def draw(self) -> Tactic:
        """New seeds on the line with the least scatter, or with no line, at the best trial."""
        record = self._record
        if lines := self.open_lines:
            yield from min(lines, key=lambda line: line.scatter).draw()
        else:
            yield [record.moved(record.best, {}, record.new_seed()) for _ in range(record.width)]

    def worth_of_seeds(self) -> float:
        record = self._record
        if not record.vary_seed or not record.seed_matters:
            return 0.1 * record.vary_seed
        if lines := self.open_lines:
            return WIDE_SCATTER / max(min(line.scatter for line in lines), WIDE_SCATTER)
        return 4 if record.is_down_to_luck else 1

    def _blend(self, base: Sample, other: Sample) -> Proposal:
        """A knob that the other's branch lacks goes to its farther end."""
        moves = {
            name: other.places.get(name, float(base.places[name] < 0.5))
            for name in self._record.ordered_knobs(base)
        }
        return self._record.moved(base, moves)

    def _choices_apart(self, a: Sample, b: Sample) -> int:
        shared = self._record.unordered & a.places.keys() & b.places.keys()
        return sum(a.places[name] != b.places[name] for name in shared)


def _varied(samples: list[Sample]) -> list[Sample]:
    """The best few, of which no two lie together."""
    chosen: list[Sample] = []
    for sample in sorted(samples, key=lambda s: s.loss):
        if len(chosen) < MOST_ENDS and all(
            _distance(sample.places, s.places) > 0.05 for s in chosen
        ):
            chosen.append(sample)
    return chosen


def _crossing(a: Sample, b: Sample, goal: int) -> Places:
    share = a.residuals[goal] / (a.residuals[goal] - b.residuals[goal])
    return {name: at + share * (b.places.get(name, at) - at) for name, at in a.places.items()}


def _distance(a: Places, b: Places) -> float:
    return math.hypot(*(b.get(name, at) - at for name, at in a.items()))
