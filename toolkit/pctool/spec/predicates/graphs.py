"""The predicates on edges."""

# ruff: noqa: B905

import operator
from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence

from pctool.spec.predicates.record import Columns, Edges, Phrases, predicate, same_length

_GRAPH = "n:int u:ints v:ints"


def _forms(graph: str) -> Callable[[Phrases], str]:
    def wording(say: Phrases) -> str:
        text = f"The edges {say.elements()} form {graph} on {say.formula('n')} vertices"
        if "root" in say.claim.args:
            text += f", each leading away from the root {say.formula('root')}"
        return text

    return wording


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


@predicate(f"{_GRAPH} start:int", _forms("a connected graph"), Edges(spanning=True))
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


@predicate(f"{_GRAPH} root:int start:int", _forms("a tree"), Edges(spanning=True, fewest=True))
def tree(
    n: int, u: Sequence[int], v: Sequence[int], root: int | None = None, start: int = 1
) -> bool:
    """With a root, every edge also leads away from it: `u` is the parent of `v`."""
    if not connected(n, u, v, start) or len(u) != n - 1:
        return False
    return root is None or (start <= root < start + n and root not in v and len(set(v)) == len(v))


def _simple_wording(say: Phrases) -> str:
    repeat = "none is repeated" if say.claim.directed else "no two join the same pair"
    return f"No edge {say.elements()} joins a vertex to itself, and {repeat}"


def _without_loops_or_repeats(columns: Columns, directed: bool, start: int) -> Columns:
    edges: dict[tuple[int, int], tuple[int, int]] = {}
    for a, b in zip(*columns):
        if a != b:
            edges.setdefault((a, b) if directed or a < b else (b, a), (a, b))
    return [[edge[end] for edge in edges.values()] for end in (0, 1)]


@predicate(
    "u:ints v:ints directed:flag start:int",
    _simple_wording,
    Edges(plain=True),
    repair=_without_loops_or_repeats,
)
def simple(u: Sequence[int], v: Sequence[int], directed: bool = False, start: int = 1) -> bool:
    same_length(u, v)
    if any(map(operator.eq, u, v)):
        return False
    edges = set(zip(u, v))
    return len(edges) == len(u) and (directed or edges.isdisjoint(zip(v, u)))


@predicate(f"{_GRAPH} start:int", _forms("a directed graph without cycles"), Edges(acyclic=True))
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


@predicate(f"{_GRAPH} start:int", _forms("a bipartite graph"), Edges(two_sided=True))
def bipartite(n: int, u: Sequence[int], v: Sequence[int], start: int = 1) -> bool:
    if not _on_vertices(n, u, v, start):
        return False
    after = _neighbours(u, v, directed=False)
    side: dict[int, bool] = {}
    for a in u:
        if a not in side:
            _sides_from(a, after, side)
    return all(side[a] != side[b] for a, b in zip(u, v))


def _reachable_wording(say: Phrases) -> str:
    edges = f"{'directed ' * say.claim.directed}edges {say.elements()}"
    return f"The {edges} lead from {say.formula('s')} to {say.formula('t')}"


@predicate(f"{_GRAPH} s:int t:int directed:flag start:int", _reachable_wording, Edges(path=True))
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
