"""Point sets and polygons with integer coordinates, in the square low..high."""

from __future__ import annotations

from math import gcd, isqrt

from pcgen.arrays import band
from pcgen.knobs import Knobs
from pcgen.orders import listed
from pcgen.scales import scale
from pcgen.stream import Stream

Point = tuple[int, int]

_KINDS = {
    "random": "",
    "clusters": "clusters",
    "lattice": "",
    "border": "",
    "circle": "",
    "line": "",
    "near_line": "",
}


def points(knobs: Knobs, n: int, low: int, high: int, distinct: bool) -> list[Point]:
    return listed(knobs, _sorted_points(knobs, n, low, high, distinct))


def _sorted_points(knobs: Knobs, n: int, low: int, high: int, distinct: bool) -> list[Point]:
    knobs.require_range(n, low, high)
    if distinct and n > (high - low + 1) ** 2:
        raise knobs.error(f"the square {low}..{high} does not hold {n} distinct points")
    if n == 0:
        return []
    kind = knobs.branch("kind", _KINDS)
    side = isqrt(n - 1) + 1
    least = 1 if not distinct else side if kind in ("random", "clusters", "lattice") else n
    low, high = band(knobs, low, high, least)
    span = high - low
    found = _offsets(knobs, kind, n, span)
    if distinct:
        found = _topped_up(knobs.stream, set(found), n, min(span + 1, 1 << 31))
    return sorted([(low + x, low + y) for x, y in found])


def _offsets(knobs: Knobs, kind: str, n: int, span: int) -> list[Point]:
    """Points in the square 0..span."""
    stream = knobs.stream
    if kind == "lattice":
        side = min(isqrt(n - 1), span) + 1
        step = span // max(1, side - 1)
        return [(i // side % side * step, i % side * step) for i in range(n)]
    if kind == "clusters":
        count = scale(knobs.level("clusters"), 1, n)
        size = min(span, 2 * isqrt(n // count))
        corners = _uniform(stream, count, span - size)
        nearby = enumerate(_uniform(stream, n, size))
        return [(corners[i % count][0] + x, corners[i % count][1] + y) for i, (x, y) in nearby]
    if kind == "line":
        return _on_line(stream, n, span)
    if kind == "near_line":
        return [_near_diagonal(stream, i, span) for i in range(n)]
    if kind == "random":
        return _uniform(stream, n, span)
    return [_on_rim(stream, span, kind == "circle") for _ in range(n)]


def _uniform(stream: Stream, n: int, span: int) -> list[Point]:
    return list(zip(stream.integers(n, 0, span), stream.integers(n, 0, span), strict=True))


def _on_line(stream: Stream, n: int, span: int) -> list[Point]:
    direction, fixed = stream.integer(0, 3), stream.integer(0, span)
    places = stream.sample(n, 0, span) if n <= span + 1 else stream.integers(n, 0, span)
    return [((t, fixed), (fixed, t), (t, t), (t, span - t))[direction] for t in places]


def _near_diagonal(stream: Stream, i: int, span: int) -> Point:
    """At both ends of the diagonal or just under it: huge products that differ by very little."""
    t = i // 3 if i % 3 == 0 else span - (i - i // 3 - 1)
    t %= span + 1
    under = min(i, 1) if i < 3 else stream.integer(0, 1)
    return t, max(0, t - under)


def _on_rim(stream: Stream, span: int, circle: bool) -> Point:
    if circle:
        radius = span // 2
        along = stream.integer(0, 2 * radius)
        across = radius + isqrt(along * (2 * radius - along))
        far = 2 * radius
    else:
        along, across, far = stream.integer(0, span), span, span
    side = stream.integer(0, 3)
    if side % 2:
        across = far - across
    return (along, across) if side < 2 else (across, along)


def _topped_up(stream: Stream, found: set[Point], n: int, side: int) -> list[Point]:
    if len(found) < n:
        cells = stream.sample(n, 0, side * side - 1)
        stream.shuffle(cells)
        while len(found) < n:
            found.add(divmod(cells.pop(), side))
    return list(found)


def simple_polygon(knobs: Knobs, n: int, low: int, high: int) -> list[Point]:
    """Two chains from the first point to the last, one on each side of the line between them."""
    knobs.require(n >= 3, "a polygon needs at least three vertices")
    found = _sorted_points(knobs, n, low, high, True)
    if not any(_cross(found[0], found[-1], point) for point in found):
        x, y = found[-1]
        if x == found[0][0]:
            found[-1] = (x - 1 if x > low else x + 1, y)
        else:
            found[-1] = (x, y - 1 if y > low else y + 1)
        found.sort()
    first, *inner, last = found
    sides = [_cross(first, last, point) for point in inner]
    # Points on the line join a side only if the other side is not empty.
    limit = 0 if max(sides) > 0 else -1
    lower = [point for point, side in zip(inner, sides, strict=True) if side <= limit]
    upper = [point for point, side in zip(inner, sides, strict=True) if side > limit]
    return _from_any_vertex(knobs.stream, [first, *lower, last, *upper[::-1]])


def _cross(a: Point, b: Point, c: Point) -> int:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _from_any_vertex(stream: Stream, polygon: list[Point]) -> list[Point]:
    first = stream.integer(0, len(polygon) - 1)
    return polygon[first:] + polygon[:first]


def convex_polygon(knobs: Knobs, n: int, low: int, high: int) -> list[Point]:
    """Build a quarter from steps in different directions, turn it four times, and drop some."""
    knobs.require_range(n, low, high)
    knobs.require(n >= 3, "a polygon needs at least three vertices")
    stream, quarter = knobs.stream, (n + 3) // 4
    directions = _shortest_directions(4 * quarter + 8)
    least = _extent(directions[:quarter])
    if least > high - low:
        raise knobs.error(f"a convex polygon of {n} vertices needs a range of {least + 1} values")
    low, high = band(knobs, low, high, least + 1)
    span = high - low
    steps = [directions[i] for i in stream.sample(2 * quarter, 0, len(directions) - 1)]
    if _extent(steps) > span:
        steps = directions[:quarter]
    steps.sort(key=lambda step: step[1] / (step[0] + step[1]))
    flatness = knobs.level("flatness")
    height = scale(1 - flatness, _extent(steps), span)
    steps = _stretched(stream, steps, height)
    ring = _turned_four_times(steps, span // _extent(steps))
    kept = [ring[i] for i in stream.sample(n, 0, len(ring) - 1)]
    return _from_any_vertex(stream, [(low + x, low + y) for x, y in kept])


def _shortest_directions(count: int) -> list[Point]:
    directions = [(1, 0)]
    length = 1
    while len(directions) < count:
        length += 1
        directions += [(length - y, y) for y in range(1, length) if gcd(length, y) == 1]
    return directions[:count]


def _extent(steps: list[Point]) -> int:
    """The width and height of the polygon that this quarter makes."""
    return sum(x + y for x, y in steps)


def _stretched(stream: Stream, steps: list[Point], extent: int) -> list[Point]:
    """Lengthen each step by a random part of what is left of the extent."""
    spare = extent - _extent(steps)
    result = []
    for i, (x, y) in enumerate(steps):
        after = len(steps) - 1 - i
        share = stream.integer(0, 2 * spare // (after + 1)) if after else spare
        extra = share // (x + y)
        spare -= extra * (x + y)
        result.append((x * (extra + 1), y * (extra + 1)))
    return result


def _turned_four_times(steps: list[Point], widening: int) -> list[Point]:
    x, y = sum(dy for _, dy in steps), 0
    ring = []
    for _ in range(4):
        for dx, dy in steps:
            x, y = x + dx, y + dy
            ring.append((x * widening, y))
        steps = [(-dy, dx) for dx, dy in steps]
    return ring
