"""Closing in on one target along the line between a trial below it and a trial above it."""

from collections.abc import Generator, Sequence
from itertools import pairwise
from statistics import median

from pctool.search.proposal import Proposal
from pctool.search.record import Record, Sample, Tactic
from pctool.search.roots import Point, crossing, linear_crossing, trend


class Line:
    """Place 0 is `start` and place 1 is `end`. Residuals are signed so that they rise."""

    def __init__(self, record: Record, goal: int, start: Sample, end: Sample) -> None:
        self._record, self._goal, self._start = record, goal, start
        self._sign = 1 if start.residuals[goal] < 0 else -1
        self._spans = {
            name: (at, end.positions[name])
            for name, at in start.positions.items()
            if end.positions.get(name, at) != at and name not in record.unordered
        }
        self._points = [(self._point(0, start), start.seed), (self._point(1, end), end.seed)]
        self._seen = {start, end}
        self._zero = 0.5
        self._jumps = False  # whether the last cuts found nothing between the two sides
        self.roughness = 0  # cuts that came out of order, less those that met a plateau
        self._fresh: list[float] = []  # the residuals of new seeds
        self._refined: list[bool] = []  # whether a lucky seed could be steered closer

    @property
    def scatter(self) -> float | None:
        """How far from the target a new seed typically lands here."""
        return median(map(abs, self._fresh[-10:])) if self._fresh else None

    @property
    def blocked(self) -> bool:
        """Whether the metric jumps over the target here, by more than new seeds can make up."""
        sides = ([r for r in self._fresh if r < 0], [r for r in self._fresh if r > 0])
        spreads = [max(side) - min(side) for side in sides if len(side) > 1]
        nearest = min(abs(point[1]) for point, _ in self._points)
        return 2 * max(spreads, default=0.02 if self._jumps else 0.2) < nearest

    def bisect(self) -> Tactic:
        yield from self._squeeze([point for point, _ in self._points], self._start.seed)

    def reseed(self) -> Tactic:
        """New seeds where the trend crosses the target, then steer the luckiest, if that works."""
        zero, slope = trend(self._points, self._zero) or (self._zero, 0.0)
        if self._fresh:
            self._zero = zero
        seeds = [self._record.new_seed() for _ in range(self._record.width)]
        found = yield from self._visit([(self._zero, seed) for seed in seeds])
        self._fresh += [point[1] for point, _ in found]
        steerable = self._refined.count(False) <= 2 * sum(self._refined)
        if not (found and slope and steerable) or self.blocked:
            return
        lucky, seed = min(found, key=lambda pair: abs(pair[0][1]))
        step = -lucky[1] / slope
        found = yield from self._visit([(lucky[0] + step * k, seed) for k in (0.8, 1.6)])
        points = [lucky, *(point for point, _ in found)]
        rising = all(a[1] <= b[1] for a, b in pairwise(sorted(points)))
        if rising and len(points) > 2:
            yield from self._squeeze(points, seed)
        self._refined.append(min(abs(r) for _, r in points) < (self.scatter or 0) / 8)

    def _squeeze(self, points: list[Point], seed: int) -> Tactic:
        """Narrow a bracket at one seed, until noise or a jump in the metric stops the gains."""
        stalls, trusted, self._jumps = 0, True, False
        while stalls < 2 and (bracket := _bracket(points)):
            low, high, outer = bracket
            places = _cuts(low, high, outer, trusted, self._record.width)
            if self._jumps and not _at_a_cliff(low, high):
                places = _even_cuts(low[0], high[0], self._record.width)
            self._zero = places[0]
            found = yield from self._visit([(place, seed) for place in places])
            if not found:
                return
            error, new_error = min(-low[1], high[1]), min(abs(point[1]) for point, _ in found)
            points += [point for point, _ in found]
            trusted = new_error < error / 2
            orderly = all(low[1] <= point[1] <= high[1] for point, _ in found)
            self._jumps = all(point[1] in (low[1], high[1]) for point, _ in found)
            plateau = any(point[1] in (low[1], high[1]) for point, _ in found)
            self.roughness += (not orderly) - plateau
            if self._jumps and high[0] - low[0] < 0.15 and not _at_a_cliff(low, high):
                stalls += 1 if high[0] - low[0] > 0.03 else 2
            elif new_error < 0.9 * error and orderly:
                stalls = 0
            elif high[0] - low[0] < (0.04 if orderly else 0.2) and not _at_a_cliff(low, high):
                stalls += 1

    def _visit(
        self, stops: Sequence[tuple[float, int]]
    ) -> Generator[list[Proposal], list[Sample], list[tuple[Point, int]]]:
        """Run places with their seeds. Gives the points that worked, unless none is new."""
        samples = yield [self._proposal(place, seed) for place, seed in stops]
        found = [
            (self._point(place, sample), seed)
            for (place, seed), sample in zip(stops, samples, strict=True)
            if not sample.failed
        ]
        anything_new = not self._seen.issuperset(samples)
        self._seen.update(samples)
        self._points += found
        return found if anything_new else []

    def _proposal(self, place: float, seed: int) -> Proposal:
        moves = {name: a + (b - a) * place for name, (a, b) in self._spans.items()}
        return self._record.moved(self._start, moves, seed)

    def _point(self, place: float, sample: Sample) -> Point:
        return place, self._sign * sample.residuals[self._goal]


def _bracket(points: Sequence[Point]) -> tuple[Point, Point, Point | None] | None:
    """The most promising neighbours either side of zero, and the next point beyond them."""
    pairs = [(a, b) for a, b in pairwise(sorted(points)) if a[1] < 0 < b[1] and a[0] < b[0]]
    if not pairs:
        return None
    low, high = min(pairs, key=lambda pair: pair[1][1] - pair[0][1])
    outside = [point for point in points if not low[0] <= point[0] <= high[0]]
    outer = min(outside, key=lambda p: max(low[0] - p[0], p[0] - high[0]), default=None)
    return low, high, outer


def _at_a_cliff(low: Point, high: Point) -> bool:
    """Whether the change is squeezed against an end of the line, as 1..1000 is in 1..10**9."""
    near, far = sorted(min(point[0], 1 - point[0]) for point in (low, high))
    steep = min(-low[1], high[1]) > 0.1
    return steep and high[0] - low[0] < 0.2 and 5 * near < far and far > 1e-15


def _even_cuts(low: float, high: float, count: int) -> list[float]:
    return [low + (high - low) * (k + 1) / (count + 1) for k in range(count)]


def _cuts_by_magnitude(low: float, high: float, count: int) -> list[float]:
    if low > 0.5:
        return [1 - cut for cut in _cuts_by_magnitude(1 - high, 1 - low, count)]
    floor = max(low, high**2 / 30)
    return [high * (floor / high) ** ((k + 1) / (count + 1)) for k in range(count)]


def _cuts(low: Point, high: Point, outer: Point | None, trusted: bool, count: int) -> list[float]:
    """Where to look next: the best guess first, then places that fence it in."""
    width = high[0] - low[0]
    guess = crossing(low, high, outer)
    if (guess is None or not trusted) and _at_a_cliff(low, high):
        return _cuts_by_magnitude(low[0], high[0], count)
    if guess is None:
        return _even_cuts(low[0], high[0], count)
    near, far = sorted((low[0], high[0]), key=lambda end: abs(end - guess))
    straight = linear_crossing(low, high)
    if outer is None and abs(straight - guess) > width / 10:
        fence = straight
    elif trusted:
        fence = guess + (far - guess) / abs(far - guess) * abs(guess - near) / 4
    else:
        fence = (guess + far) / 2
    return [guess + (fence - guess) * k for k in (0, 1, -0.5, 0.5, 1.5, -0.25)[:count]]
