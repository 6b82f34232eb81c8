"""Arrays, partitions of a sum and intervals."""

from __future__ import annotations

from itertools import pairwise
from math import floor

from pcgen.knobs import Knobs
from pcgen.orders import arranged, listed
from pcgen.scales import few, linear, scale
from pcgen.stream import WORD, Stream

_INTERVALS = {
    "random": "length",
    "nested": "",
    "disjoint": "",
    "touching": "",
    "sliding": "overlap",
    "equal": "",
}


def band(knobs: Knobs, low: int, high: int, least: int) -> tuple[int, int]:
    """The part of the range that width and level select: `least` values or more, if it can."""
    size = high - low + 1
    width = scale(knobs.level("width"), max(1, min(least, size)), size)
    level = knobs.level("level")
    if not low < 0 < high:
        first = scale(level, low, high - width + 1)
    else:
        # Zero is a third extreme, and has the middle eighth of the knob.
        middle = min(max(-(width // 2), low), high - width + 1)
        away = max(0.0, abs(level - 0.5) - 1 / 16) / (7 / 16)
        if level < 0.5:
            first = middle - scale(away, 0, middle - low)
        else:
            first = scale(away, middle, high - width + 1)
    return first, first + width - 1


def skewed(stream: Stream, n: int, low: int, high: int, skew: float) -> list[int]:
    """Independent values: all `low` at skew 0, uniform at 0.5, all `high` at 1."""
    if skew in (0, 1):
        return [high if skew else low] * n
    count, real = high - low + 1, stream.real
    steps = min(count, WORD)
    odds = (1 - skew) / max(skew, 1e-100)
    odds *= odds
    draws = [1 - real() for _ in range(n)]
    places = [floor(steps / (1 + (1 - u) / u * odds)) for u in draws]
    places = [place if place < steps else steps - 1 for place in places]
    if count == steps:
        return [low + place for place in places]
    return [low + ((place * count + stream.integer(0, count - 1)) >> 32) for place in places]


def array(knobs: Knobs, n: int, low: int, high: int, distinct: bool) -> list[int]:
    knobs.require_range(n, low, high)
    if distinct and n > high - low + 1:
        raise knobs.error(f"{low}..{high} does not hold {n} distinct integers")
    low, high = band(knobs, low, high, n if distinct else 1)
    extremes = 0 if distinct else few(knobs.level("extremes"), n)
    rest = n - extremes
    most = min(rest, high - low + 1)
    variety = n if distinct else scale(knobs.level("variety"), min(1, most), most)
    values = skewed(knobs.stream, variety, low, high - variety + 1, knobs.level("skew"))
    values.sort()
    values = [value + i for i, value in enumerate(values)]
    repeats = knobs.step("repeats").stream
    values += [values[i] for i in repeats.integers(rest - variety, 0, variety - 1)]
    values += [high if side else low for side in repeats.integers(extremes, 0, 1)]
    values.sort()
    return arranged(knobs.step("layout"), values)


def partition(knobs: Knobs, total: int, n: int, low: int, high: int | None) -> list[int]:
    spare = total - n * low
    cap = spare if high is None else min(spare, high - low)
    if n < 0 or spare < 0 or spare > n * cap or (n > 0 and cap < 0):
        raise knobs.error(f"{n} parts within the bounds cannot sum to {total}")
    if n == 0:
        return []
    largest = scale(knobs.level("largest"), -(-spare // n), cap)
    parts = _scattered(knobs.stream, spare - largest, n - 1, largest, knobs.level("scatter"))
    return listed(knobs, sorted(low + part for part in [largest, *parts]))


def _scattered(stream: Stream, left: int, n: int, cap: int, scatter: float) -> list[int]:
    """Parts in 0..cap: equal at scatter 0, and all but one at a bound at 1."""
    reach = linear(scatter, 0, 2048)
    parts = []
    for after in range(n - 1, -1, -1):
        mean = left // (after + 1)
        pull = stream.integer(max(0, reach - 1024), min(1024, reach))
        if stream.integer(1, max(1, cap)) <= mean:
            part = mean + (cap - mean) * pull // 1024
        else:
            part = mean - mean * pull // 1024
        part = max(min(part, left), left - after * cap)
        left -= part
        parts.append(part)
    return parts


def intervals(knobs: Knobs, n: int, low: int, high: int) -> list[tuple[int, int]]:
    knobs.require_range(n, low, high)
    kind = knobs.branch("kind", _INTERVALS)
    low, high = band(knobs, low, high, 1 if kind in ("random", "equal") else 2 * n)
    stream = knobs.stream
    if kind == "random":
        pairs = _random_intervals(stream, n, low, high, knobs.level("length"))
    elif kind == "equal":
        pairs = [(low, high)] * n
    elif kind == "nested":
        ends = _ends(stream, 2 * n, low, high)
        pairs = [(ends[i], ends[-1 - i]) for i in range(n)]
    elif kind == "touching":
        pairs = list(pairwise(_ends(stream, n + 1, low, high)))
    elif kind == "sliding":
        overlap = scale(knobs.level("overlap"), 1, max(1, n))
        ends = _ends(stream, n + overlap, low, high)
        pairs = [(ends[i], ends[i + overlap]) for i in range(n)]
    elif n <= high - low + 1:
        ends = sorted(stream.integers(2 * n, low, high - n + 1))
        pairs = [(ends[2 * i] + i, ends[2 * i + 1] + i) for i in range(n)]
    else:  # They cannot be disjoint, so overlap as little as possible.
        pairs = [(end, end) for end in _ends(stream, n, low, high)]
    return listed(knobs, pairs)


def _random_intervals(
    stream: Stream, n: int, low: int, high: int, length: float
) -> list[tuple[int, int]]:
    span = high - low
    longest = scale(min(1.0, length * 1.5), 0, span)
    shortest = linear(max(0.0, length - 0.75) * 4, 0, span)
    pairs = []
    for size in stream.integers(n, shortest, longest):
        left = stream.integer(low, high - size)
        pairs.append((left, left + size))
    return sorted(pairs)


def _ends(stream: Stream, n: int, low: int, high: int) -> list[int]:
    """Sorted values, distinct if there is room."""
    count = high - low + 1
    if n <= count:
        return stream.sample(n, low, high)
    return [low + i * count // n for i in range(n)]
