"""Where a measured curve crosses zero. Points are (place, residual) pairs."""

import math
from collections.abc import Sequence
from statistics import fmean, median

Point = tuple[float, float]


def crossing(low: Point, high: Point, outer: Point | None) -> float | None:
    """The zero between two points of opposite sign, bent through a third that lies outside them.

    Residuals are logarithms, so a metric that is linear or a power of a knob has the form
    a + b log(place + c). Three points fix that curve. None: they don't lie on one.
    """
    (t0, r0), (t1, r1) = low, high
    share = r0 / (r0 - r1)
    if outer is None:
        return t0 + share * (t1 - t0)
    place, rise = (outer[0] - t0) / (t1 - t0), (outer[1] - r0) / (r1 - r0)
    if place < 0:
        return crossing(high, low, outer)
    if place <= 1 or rise - 1 <= 0.02 * math.log(place):  # a plateau, or noise
        return None
    if rise < place:  # it flattens, so the pole lies before `low`
        gap = _solve_pole(place, rise, before=True)
        return t0 + gap * math.expm1(share * math.log1p(1 / gap)) * (t1 - t0)
    gap = _solve_pole(place, rise, before=False) + place
    return t0 - gap * math.expm1(share * math.log1p(-1 / gap)) * (t1 - t0)


def _solve_pole(place: float, rise: float, before: bool) -> float:
    near, far = -18.0, 18.0
    for _ in range(30):
        middle = (near + far) / 2
        gap = math.exp(middle)
        if before:
            too_bent = math.log1p(place / gap) / math.log1p(1 / gap) < rise
        else:
            too_bent = math.log1p(place / gap) / math.log1p(1 / (gap + place - 1)) > rise
        near, far = (middle, far) if too_bent else (near, middle)
    return math.exp(far)


def linear_crossing(low: Point, high: Point) -> float:
    """The zero if the metric itself, not its logarithm, is straight between the two."""
    v0, v1 = (math.expm1(min(point[1], 500)) for point in (low, high))
    return low[0] + v0 / (v0 - v1) * (high[0] - low[0])


def trend(points: Sequence[tuple[Point, int]], around: float) -> tuple[float, float] | None:
    """The zero and the slope of a noisy rising curve, from the points nearest to `around`.

    Each point comes with its seed. One seed's points share their luck, so few of them vote.
    """
    ordered = sorted(points, key=lambda pair: abs(pair[0][0] - around))
    nearest = [point for point, _ in ordered]
    for count in range(min(4, len(nearest)), len(nearest) + 1):
        window = nearest[:count]
        slope = _clear_slope(window)
        if slope:
            votes: dict[int, list[float]] = {}
            for (place, residual), seed in ordered[: max(3, count - 2)]:
                votes.setdefault(seed, []).append(place - residual / slope)
            zero = median(vote for group in votes.values() for vote in group[:2])
            low, high = min(window)[0], max(window)[0]
            return min(max(zero, 2 * low - high), 2 * high - low), slope
    return None


def _clear_slope(points: Sequence[Point]) -> float | None:
    """The least-squares slope, if it is positive beyond doubt."""
    mean_t, mean_r = fmean(t for t, _ in points), fmean(r for _, r in points)
    spread = sum((t - mean_t) ** 2 for t, _ in points)
    if spread == 0:
        return None
    slope = sum((t - mean_t) * (r - mean_r) for t, r in points) / spread
    noise = sum((r - mean_r - slope * (t - mean_t)) ** 2 for t, r in points)
    return slope if slope > 3 * math.sqrt(noise / max(1, len(points) - 2) / spread) else None
