"""The predicates on points, in exact arithmetic."""

# ruff: noqa: B905

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from pctool.spec.predicates.record import Polygon, predicate, same_length


def _points(x: Sequence[Any], y: Sequence[Any]) -> list[tuple[int, int]]:
    """The points with each axis stretched until it is whole, which changes no turn."""
    same_length(x, y)
    return list(zip(_stretched(x), _stretched(y)))


def _stretched(axis: Sequence[Any]) -> Sequence[int]:
    if all(isinstance(value, int) for value in axis):
        return axis
    exact = list(map(Fraction, axis))
    scale = 1
    for denominator in {value.denominator for value in exact}:
        scale *= denominator // math.gcd(scale, denominator)
    return [value.numerator * (scale // value.denominator) for value in exact]


def _turn(a: tuple[int, int], b: tuple[int, int], c: tuple[int, int]) -> int:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


@predicate(
    "x:numbers y:numbers",
    lambda say: f"The points {say.elements()}, in this order, form a strictly convex polygon",
    Polygon(bulging=True),
    cost=5,
)
def convex(x: Sequence[Any], y: Sequence[Any]) -> bool:
    points = _points(x, y)
    if len(points) < 3:
        return False
    corners = [(points[i - 2], points[i - 1], points[i]) for i in range(len(points))]
    turns = [_turn(*corner) for corner in corners]
    # A star also turns one way throughout, but has several leftmost corners.
    return (min(turns) > 0 or max(turns) < 0) and sum(a > b < c for a, b, c in corners) == 1


@predicate(
    "x:numbers y:numbers",
    lambda say: f"The points {say.elements()}, in this order, form a simple polygon",
    Polygon(),
    cost=30,
)
def simple_polygon(x: Sequence[Any], y: Sequence[Any]) -> bool:
    """Shamos and Hoey's sweep: the first two edges to cross are neighbours just before."""
    points = _points(x, y)
    n = len(points)
    if n < 3 or len(set(points)) < n:
        return False
    crossed: list[Any] = []  # the edges (left end, right end) on the sweep line, lowest first
    for i in sorted(range(n), key=points.__getitem__):
        here = points[i]
        onward = [end for end in (points[i - 1], points[i + 1 - n]) if end > here]
        first = last = _edges_below(crossed, here)
        while last < len(crossed) and _turn(crossed[last][0], crossed[last][1], here) == 0:
            last += 1
        if last - first != 2 - len(onward):  # the vertex lies on an edge that is not its own
            return False
        if len(onward) == 2:
            turn = _turn(here, onward[0], onward[1])
            if turn == 0:
                return False
            if turn < 0:
                onward.reverse()
        crossed[first:last] = [(here, end) for end in onward]
        for upper in {first, first + len(onward)}:
            if 0 < upper < len(crossed) and _cross(*crossed[upper - 1], *crossed[upper]):
                return False
    return True


def _edges_below(crossed: list[Any], point: tuple[int, int]) -> int:
    low, high = 0, len(crossed)
    while low < high:
        middle = (low + high) // 2
        if _turn(crossed[middle][0], crossed[middle][1], point) > 0:
            low = middle + 1
        else:
            high = middle
    return low


def _cross(a: Any, b: Any, c: Any, d: Any) -> bool:
    return _turn(a, b, c) * _turn(a, b, d) < 0 and _turn(c, d, a) * _turn(c, d, b) < 0
