"""The noise model: where along a line a noisy metric's mean meets the target."""

from collections.abc import Sequence

import numpy as np

Point = tuple[float, float]  # a place on the line, and the residual there
WeightedPoint = tuple[float, float, float]  # and how much it counts, up to 1
MOST_POINTS = 40
# The curve is straight only near its zero, so it may be off by this share of its own height.
MISFIT = 0.5


def likely_zeros(points: Sequence[WeightedPoint], around: float, count: int) -> list[float]:
    """Places spread over where the zero probably is; they close up as the points grow in number.

    A grid of rising curves, each with a zero near `around`, a slope and a level of noise, is
    weighed by how well each explains the points.
    """
    nearest = sorted(points, key=lambda point: abs(point[0] - around))[:MOST_POINTS]
    places, residuals, weights = np.array(nearest).T
    gaps = np.maximum(np.abs(places - around), 1e-12)
    gentle, steep = np.quantile(np.abs(residuals) / gaps, [0.1, 0.8]) + 1e-30
    least, usual = np.quantile(np.abs(residuals), [0, 0.7]) + 1e-30
    grid = np.meshgrid(
        np.geomspace(gentle / 3, steep * 2, 8),
        np.geomspace(max(least / 2, usual / 100), usual * 2, 7),
        np.linspace(-3, 3, 19),
    )
    slope, noise, shift = (axis.reshape(-1, 1) for axis in grid)
    zero = around + shift * noise / slope
    mean = np.arcsinh(slope * (places - zero))
    variance = noise**2 + (MISFIT * mean) ** 2
    # Student's t with four degrees of freedom, so that one wild draw moves little.
    surprises = np.log(variance) / 2 + 2.5 * np.log1p((residuals - mean) ** 2 / (4 * variance))
    surprise, order = (surprises * weights).sum(1), np.argsort(zero[:, 0], kind="stable")
    chance = np.cumsum(np.exp(surprise.min() - surprise)[order])
    quantiles = np.searchsorted(chance, chance[-1] * np.arange(1, count + 1) / (count + 1))
    return [float(place) for place in zero[order[quantiles], 0]]


def leaves_a_gap(residuals: Sequence[float], draws: Sequence[float]) -> bool:
    """Whether the metric jumps over the target: trials crowd beside it, and none comes nearer.

    `draws` are the residuals of new seeds. One seed's trials crowd even where other seeds don't.
    """
    below, above = _sides(residuals)
    spreads = _spreads(draws) or _spreads(residuals)
    if not spreads:
        return False
    return (
        below[0] + above[0] > (3 + 100 / len(draws) ** 2) * max(spreads)
        and min(below[0], above[0]) > max(spreads) / 2
    )


def _sides(residuals: Sequence[float]) -> list[list[float]]:
    return [sorted(way * r for r in residuals if way * r > 0) for way in (-1, 1)]


def _spreads(residuals: Sequence[float]) -> list[float]:
    """On each side that has several, how far apart the three nearest are."""
    return [side[:3][-1] - side[0] for side in _sides(residuals) if len(side) > 1]
