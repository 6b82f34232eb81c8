"""Closing in on one target along the line between a trial below it and a trial above it."""

import math
from collections.abc import Generator, Sequence
from fractions import Fraction
from itertools import pairwise
from statistics import median

from pctool.base.parameters import Value
from pctool.search.noise import Point, leaves_a_gap, likely_zeros
from pctool.search.proposal import Proposal
from pctool.search.record import Places, Record, Sample, Tactic

# Lengths on the knobs' scales. Within these, a bracket is too short for the metric's own shape
# to explain values that come out of order, or cuts that find nothing between its ends.
NOISE_WITHIN, JUMP_WITHIN = 0.2, 0.04


class Line:
    """Place 0 is `start` and place 1 is `end`. Residuals are signed so that they rise."""

    def __init__(self, record: Record, goal: int, start: Sample, end: Sample) -> None:
        self._record, self._goal, self._start, self._end = record, goal, start, end
        self._sign = 1 if start.residuals[goal] < 0 else -1
        self._spans = {
            name: end.places[name] - start.places[name]
            for name in record.ordered_knobs(start)
            if name in end.places and end.settings[name].value != start.settings[name].value
        }
        self._length = math.hypot(*self._spans.values())
        self._points = {start: self._point(0, start), end: self._point(1, end)}
        self._zero = 0.5
        self._redraws = self._blocked = False
        self._draws: list[float] = []

    @property
    def crossing(self) -> Places:
        return {**self._start.places, **self._moves(self._zero)}

    @property
    def scatter(self) -> float:
        """How near the target its new seeds typically land."""
        latest = sorted(map(abs, self._draws[-12:]))
        return latest[len(latest) // 3] if latest else 0.0

    @property
    def is_open(self) -> bool:
        """Whether new seeds may yet come nearer."""
        residuals = [residual for _, residual in self._points.values()]
        jumps = bool(self._draws) and leaves_a_gap(residuals, self._draws)
        return -0.5 < self._zero < 1.5 and not jumps and not self._blocked

    def narrow(self) -> Tactic:
        """Hold the seed and cut the bracket, until noise or a jump stops the gains."""
        stalls, trusted = 0, False
        while stalls < 2 and (ends := self._bracket()):
            low, high = (self._points[end] for end in ends)
            if high[0] - low[0] < 1e-9:  # places are running out of digits
                yield from Line(self._record, self._goal, *ends).narrow()
                return
            places = _cuts(low, high, trusted, self._record.width)
            found = yield from self._visit([(place, self._start.seed) for place in places])
            if not found or not (ends := self._bracket()):
                return
            new_low, new_high = (self._points[end] for end in ends)
            self._zero, gap = (new_low[0] + new_high[0]) / 2, new_high[1] - new_low[1]
            length = (new_high[0] - new_low[0]) * self._length
            disorder = max(a[1] - b[1] for a, b in pairwise(sorted([low, *found, high])))
            if disorder > gap / 6 and length < NOISE_WITHIN:
                self._redraws = True
                return
            trusted = min(abs(r) for _, r in found) < min(-low[1], high[1]) / 2
            if gap < 0.8 * (high[1] - low[1]):
                stalls = 0
            elif self._has_coarse_step(*ends, length):
                self._blocked = True
                return
            elif length < JUMP_WITHIN:
                stalls += 1

    def draw(self) -> Tactic:
        """New seeds where the noise model has the mean meet the target."""
        record = self._record
        # The trials of a held seed share its luck, unless every move redraws the input.
        held = 1 if self._redraws else 0.25
        points = [
            (*point, held if sample.seed == self._start.seed and point[0] not in (0, 1) else 1)
            for sample, point in self._points.items()
        ]
        zeros = likely_zeros(points, self._zero, record.width)
        self._zero = median(zeros)
        found = yield from self._visit([(zero, record.new_seed()) for zero in zeros])
        self._draws += [r for _, r in found] or [1.0]

    def _bracket(self) -> tuple[Sample, Sample] | None:
        """The most promising neighbours either side of the target."""
        points = self._points
        pairs = [
            (a, b)
            for a, b in pairwise(sorted(points, key=points.__getitem__))
            if points[a][1] < 0 < points[b][1] and points[a][0] < points[b][0]
        ]
        return min(pairs, key=lambda pair: points[pair[1]][1] - points[pair[0]][1], default=None)

    def _has_coarse_step(self, a: Sample, b: Sample, length: float) -> bool:
        """Whether a whole knob, as from 1 to 2, steps farther than the bracket is long."""
        steps = (
            abs(b.places.get(name, at) - at) for name, at in a.places.items() if name in self._spans
        )
        return max(steps, default=0) > max(1.5 * length, JUMP_WITHIN)

    def _visit(
        self, stops: Sequence[tuple[float, int]]
    ) -> Generator[list[Proposal], list[Sample], list[Point]]:
        """Run places with their seeds. Gives the points that worked, unless none is new."""
        samples = yield [self._proposal(place, seed) for place, seed in stops]
        anything_new = any(not s.failed and s not in self._points for s in samples)
        found = {
            sample: self._point(place, sample)
            for (place, _), sample in zip(stops, samples, strict=True)
            if not sample.failed
        }
        self._points.update(found)
        return list(found.values()) if anything_new else []

    def _proposal(self, place: float, seed: int) -> Proposal:
        if self._length > 1e-6:
            return self._record.moved(self._start, self._moves(place), seed)
        # Only the values themselves tell 10**18 from its neighbour.
        values = {
            name: _between(self._start.settings[name].value, self._end.settings[name].value, place)
            for name in self._spans
        }
        return self._record.with_values(self._start, values, seed)

    def _moves(self, place: float) -> Places:
        return {name: self._start.places[name] + span * place for name, span in self._spans.items()}

    def _point(self, place: float, sample: Sample) -> Point:
        return place, self._sign * sample.residuals[self._goal]


def _between(a: Value, b: Value, share: float) -> Value:
    if isinstance(a, str) or isinstance(b, str):
        return a
    value = Fraction(a) + (Fraction(b) - Fraction(a)) * Fraction(share)
    return round(value) if isinstance(a, int) else float(value)


def _cuts(low: Point, high: Point, trusted: bool, count: int) -> list[float]:
    """Where a straight line crosses zero, then places that fence it in."""
    # An end that is far from the target says little of how far away the crossing is.
    below, above = (math.asinh(2 * abs(point[1])) for point in (low, high))
    guess = below / (below + above)
    near = round(guess)
    fence = guess + ((guess - near) if trusted else (1 - near - guess)) / 3
    shares = [guess + (fence - guess) * k for k in (0, 1, -0.5, 0.5, 1.5, -0.25)[:count]]
    return [low[0] + share * (high[0] - low[0]) for share in shares]
