"""The scale that the search moves on: half of it is a knob's range, and half its magnitudes.

A metric changes fastest where a count is small, or a probability is near 0 or 1. That stretch may
be a thousandth of the range, and on an even scale a search would never land in it.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from pctool.base.parameters import Parameter
from pctool.search.space import is_log

FLOAT_GRAIN = 0.003  # of the range; floats nearer than this to 0 or 1 are spread no further
WIDE = 1000


@dataclass(frozen=True)
class Scale:
    """A table from positions along a range to places on the scale. Both run from 0 to 1."""

    positions: Sequence[float] = (0.0, 1.0)
    places: Sequence[float] = (0.0, 1.0)

    def place(self, position: float) -> float:
        return _interpolate(position, self.positions, self.places)

    def position(self, place: float) -> float:
        return _interpolate(place, self.places, self.positions)


EVEN = Scale()


def scale_of(axis: Parameter, has_target: bool) -> Scale:
    """A peak is easier to fit on an even scale, so without a target few ranges are stretched."""
    if axis.kind == "choice" or is_log(axis):
        return EVEN
    low, span = Fraction(axis.low), Fraction(axis.high) - Fraction(axis.low)
    if axis.kind == "int" and (has_target or span + 1 >= WIDE):
        marks, grain = [0], max(float(1 / span), 1e-18)
    elif axis.kind == "float" and has_target and low >= 0:
        marks, grain = [0, 1] if axis.high == 1 else [0], FLOAT_GRAIN
    else:
        return EVEN
    centres = [float(at) for mark in marks if -1 < (at := (mark - low) / span) < 2]
    if not centres:
        return EVEN
    offsets = [grain * math.sinh(k / 5) for k in range(math.ceil(5 * math.asinh(2 / grain)))]
    around = {centre + way * offset for centre in centres for offset in offsets for way in (-1, 1)}
    positions = [0.0, *sorted(at for at in around if 0 < at < 1), 1.0]
    logs = [sum(math.asinh((at - centre) / grain) for centre in centres) for at in positions]
    shares = [(log - logs[0]) / (logs[-1] - logs[0]) for log in logs]
    return Scale(positions, [(at + share) / 2 for at, share in zip(positions, shares, strict=True)])


def _interpolate(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    if not 0 < x < 1:
        return float(x >= 1)
    k = bisect_right(xs, x)
    return ys[k - 1] + (ys[k] - ys[k - 1]) * (x - xs[k - 1]) / (xs[k] - xs[k - 1])
