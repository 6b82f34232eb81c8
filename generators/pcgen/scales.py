"""From a knob's position in 0..1 to a count. Each scale is monotone and exact at its ends."""

from __future__ import annotations

from functools import lru_cache
from math import sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_ONE = 1 << 53
_FLOAT_BITS = 1000


@lru_cache(maxsize=4096)
def power(base: float, exponent: float) -> float:
    """base ** exponent for an exponent in 0..1. IEEE 754 fixes sqrt's result, but not pow's."""
    if exponent >= 1:
        return base
    result = 1.0
    for _ in range(48):
        base = sqrt(base)
        exponent *= 2
        if exponent >= 1:
            exponent -= 1
            result *= base
    return result


def linear(t: float, low: int, high: int) -> int:
    """Every value gets an equal share of the knob."""
    return min(high, low + (int(t * _ONE) * (high - low + 1) >> 53))


def geometric(t: float, low: int, high: int) -> int:
    """Every order of magnitude above `low` gets an equal share of the knob."""
    if t >= 1:
        return high
    span = high - low + 2
    if span.bit_length() > _FLOAT_BITS:
        return min(high, low - 1 + (1 << linear(t, 0, span.bit_length() - 1)))
    return min(high, low - 1 + int(power(float(span), t)))


def scale(t: float, low: int, high: int) -> int:
    """Geometric, but slowing towards `high`, so that large values are common as well."""
    return geometric(t * (2 - t), low, high)


def few(t: float, high: int) -> int:
    """A count of blemishes: none over the first half of the knob, then geometric."""
    return geometric(max(0.0, t - 0.5) * 2, 0, high)


def two_sided(t: float, high: int) -> int:
    """0..high, with half of it in the middle, and fine steps near both ends."""
    if t <= 0.5:
        return scale(2 * t, 0, high // 2)
    return high - scale(2 * (1 - t), 0, high // 2)


def last_true(low: int, high: int, holds: Callable[[int], bool]) -> int:
    """The last value for which `holds`, which is taken to be true at `low` and to change once."""
    while low < high:
        middle = (low + high + 1) // 2
        if holds(middle):
            low = middle
        else:
            high = middle - 1
    return low
