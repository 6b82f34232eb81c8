"""The predicates on lists, strings and edges. Each takes linear time and no recursion."""

from __future__ import annotations

import operator
from array import array
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

_OPENER = {")": "(", "]": "[", "}": "{"}


def same_length(*lists: Sequence[Any]) -> None:
    if len({len(items) for items in lists}) > 1:
        raise ValueError("its lists differ in length")


def _hashable(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return tuple(map(_hashable, value))
    return frozenset(value) if isinstance(value, set) else value


def distinct(*lists: Sequence[Any]) -> bool:
    same_length(*lists)
    items = lists[0] if len(lists) == 1 else list(zip(*lists))
    try:
        return len(set(items)) == len(items)
    except TypeError:  # the items are lists themselves
        return len(set(map(_hashable, items))) == len(items)


def increasing(items: Sequence[Any]) -> bool:
    return all(map(operator.lt, items, items[1:]))


def nondecreasing(items: Sequence[Any]) -> bool:
    return all(map(operator.le, items, items[1:]))


def permutation(items: Sequence[int], start: int = 1) -> bool:
    if not items:
        return True
    return min(items) == start and max(items) == start + len(items) - 1 and distinct(items)


def count(items: Any, wanted: Any) -> int:
    """A character is counted inside the strings of a list; anything else, as a whole item."""
    if isinstance(items, str):
        return items.count(wanted)
    first = next(iter(items), None)
    if isinstance(first, (list, tuple)) and not isinstance(wanted, (list, tuple)):
        return sum(count(row, wanted) for row in items)
    if isinstance(wanted, str) and len(wanted) == 1:
        return "".join(items).count(wanted)
    return operator.countOf(items, wanted)


def balanced(text: Sequence[str]) -> bool:
    """Characters other than brackets are skipped."""
    still_open = []
    for char in "".join(text):
        if char in "([{":
            still_open.append(char)
        elif char in _OPENER and (not still_open or still_open.pop() != _OPENER[char]):
            return False
    return not still_open


def _on_vertices(n: int, u: Sequence[int], v: Sequence[int], start: int) -> bool:
    same_length(u, v)
    return not u or (start <= min(min(u), min(v)) and max(max(u), max(v)) < start + n)


def _neighbours(u: Sequence[int], v: Sequence[int], directed: bool) -> dict[int, list[int]]:
    # A dictionary, as n may be far larger than the number of edges.
    after = defaultdict(list)
    for a, b in zip(u, v):
        after[a].append(b)
        if not directed:
            after[b].append(a)
    return after


def connected(n: int, u: Sequence[int], v: Sequence[int], start: int = 1) -> bool:
    if not _on_vertices(n, u, v, start) or len(u) < n - 1:
        return False
    leader = list(range(n))
    parts = n
    for a, b in zip(u, v):
        a -= start
        b -= start
        while leader[a] != a:
            leader[a] = leader[leader[a]]
            a = leader[a]
        while leader[b] != b:
            leader[b] = leader[leader[b]]
            b = leader[b]
        if a != b:
            leader[b] = a
            parts -= 1
    return parts <= 1


def tree(
    n: int, u: Sequence[int], v: Sequence[int], root: int | None = None, start: int = 1
) -> bool:
    """With a root, every edge also leads away from it: `u` is the parent of `v`."""
    if not connected(n, u, v, start) or len(u) != n - 1:
        return False
    return root is None or (start <= root < start + n and root not in v and distinct(v))


def simple(u: Sequence[int], v: Sequence[int], directed: bool = False) -> bool:
    same_length(u, v)
    if any(map(operator.eq, u, v)):
        return False
    edges = set(zip(u, v))
    return len(edges) == len(u) and (directed or edges.isdisjoint(zip(v, u)))


def dag(n: int, u: Sequence[int], v: Sequence[int], start: int = 1) -> bool:
    if not _on_vertices(n, u, v, start):
        return False
    if start < 0 or start + n > 4 * len(u):
        numbers = {label: i for i, label in enumerate({*u, *v})}
        u, v, start, n = [numbers[a] for a in u], [numbers[b] for b in v], 0, len(numbers)
    # Packed arrays, as cache misses are most of the cost. Each vertex has a chain of its edges.
    heads, waiting = array("i", v), array("i", [0]) * (start + n)
    last, before = array("i", [-1]) * (start + n), array("i", [-1]) * len(u)
    for edge, (a, b) in enumerate(zip(u, heads)):
        before[edge], last[a] = last[a], edge
        waiting[b] += 1
    ready = [a for a, count in enumerate(waiting) if not count]
    for a in ready:
        edge = last[a]
        while edge >= 0:
            b, edge = heads[edge], before[edge]
            waiting[b] -= 1
            if not waiting[b]:
                ready.append(b)
    return len(ready) == len(waiting)


def _sides_from(source: int, after: dict[int, list[int]], side: dict[int, bool]) -> None:
    """Visit all that `source` reaches, noting the parity of each vertex's distance."""
    side[source] = False
    queue = [source]
    for a in queue:
        for b in after[a]:
            if b not in side:
                side[b] = not side[a]
                queue.append(b)


def bipartite(n: int, u: Sequence[int], v: Sequence[int], start: int = 1) -> bool:
    if not _on_vertices(n, u, v, start):
        return False
    after = _neighbours(u, v, directed=False)
    side: dict[int, bool] = {}
    for a in u:
        if a not in side:
            _sides_from(a, after, side)
    return all(side[a] != side[b] for a, b in zip(u, v))


def reachable(
    n: int,
    u: Sequence[int],
    v: Sequence[int],
    s: int,
    t: int,
    directed: bool = False,
    start: int = 1,
) -> bool:
    if not (_on_vertices(n, u, v, start) and _on_vertices(n, [s], [t], start)):
        return False
    seen: dict[int, bool] = {}
    _sides_from(s, _neighbours(u, v, directed), seen)
    return t in seen
