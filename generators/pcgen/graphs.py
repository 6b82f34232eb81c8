"""Graphs with an exact number of components, largest component and depth.

Each component is a first vertex followed by layers of nearly equal width. A vertex has a parent in
the layer before it, and other edges stay within a layer or join neighbouring ones. A ring adds
one edge between the first layer and the last.
"""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from math import floor

from pcgen.edges import presented
from pcgen.knobs import Knobs
from pcgen.scales import last_true, scale
from pcgen.stream import Stream

Sizes = list[tuple[int, int]]  # A size, and how many components have it.

_KINDS = {"layers": "depth spread", "ring": "", "random": ""}


class Rules:
    """What the caller demands of a graph."""

    def __init__(
        self, connected: bool, simple: bool, directed: bool, acyclic: bool, bipartite: bool
    ) -> None:
        self.connected = connected
        self.simple = simple
        self.directed = directed or acyclic
        self.bipartite = bipartite
        self.both_ways = directed and not acyclic
        self.loops = not (simple or acyclic or bipartite)
        self.roomiest_depth = 2 if bipartite else 1

    def fits(self, sizes: Sizes, depth: int, m: int) -> bool:
        pairs = sum(count * self._pairs(size, depth) for size, count in sizes)
        if self.simple:
            return m <= pairs * (2 if self.both_ways else 1)
        return m == 0 or pairs > 0 or self.loops

    def _pairs(self, size: int, depth: int) -> int:
        """How many pairs of a component's vertices may be joined."""
        depth = min(depth, size - 1)
        if depth <= 0:
            return 0
        width, wide = divmod(size - 1, depth)
        narrow = depth - wide
        pairs = width + (narrow - 1) * width * width
        if wide:
            pairs += 1 + (wide - 1) * (width + 1) ** 2 + (width + 1) * width
        if not self.bipartite:
            pairs += (wide * (width + 1) + narrow * (width - 1)) * width // 2
        return pairs


def graph(knobs: Knobs, n: int, m: int, rules: Rules, start: int) -> list[tuple[int, int]]:
    knobs.require(n >= 1, "a graph needs at least one vertex")
    if m < (n - 1 if rules.connected else 0) or not rules.fits([(n, 1)], rules.roomiest_depth, m):
        raise knobs.error(f"no such graph has {n} vertices and {m} edges")
    sizes = [(n, 1)] if rules.connected else _component_sizes(knobs, n, m, rules)
    kind = knobs.branch("kind", _KINDS)

    def closes(depth: int) -> bool:
        return kind == "ring" and depth > 1 and (depth % 2 == 1 or not rules.bipartite)

    def fits(depth: int) -> bool:
        return rules.fits(sizes, depth, m - closes(depth))

    if kind == "random" and not rules.bipartite:
        depth = 0
        above, own = _without_layers(sizes), list(range(n))
        parents = _random_parents(knobs.stream, above, own, n)
    else:
        shallowest = 1 if fits(1) else 2
        deepest = last_true(shallowest, sizes[0][0] - 1, fits)
        depth = scale(knobs.level("depth"), shallowest, deepest)
        above, own = _layers(sizes, depth)
        parents = _parents(knobs.stream, above, own, knobs.level("spread"))
    heads = [v for v in range(n) if above[v] < own[v]]
    tails = [parents[v] for v in heads]
    if closes(depth) and m > len(heads):
        last = sizes[0][0] - 1
        tails.append(last if rules.both_ways else 0)
        heads.append(0 if rules.both_ways else last)
    if m > len(heads):
        ends = own if rules.bipartite else list(range(rules.loops, n + rules.loops))
        reach = [end - first for first, end in zip(above, ends, strict=True)]
        stream = knobs.step("extra").stream
        if rules.simple:
            _add_new_edges(stream, tails, heads, m, above, reach, parents, rules.both_ways)
        else:
            _add_any_edges(stream, tails, heads, m, above, reach, rules.both_ways)
    return presented(knobs, n, tails, heads, start, rules.directed)


def _component_sizes(knobs: Knobs, n: int, m: int, rules: Rules) -> Sizes:
    def split(count: int, giant: int) -> Sizes:
        if count == 1:
            return [(n, 1)]
        size, larger = divmod(n - giant, count - 1)
        return [(giant, 1), (size + 1, larger), (size, count - 1 - larger)]

    def fits(count: int, giant: int) -> bool:
        return rules.fits(split(count, giant), rules.roomiest_depth, m)

    fewest = max(1, n - m)
    most = last_true(fewest, n, lambda count: fits(count, n - count + 1))
    level = knobs.level("components")
    count = scale(level * level, fewest, most)
    largest = n - count + 1
    slack = last_true(0, largest + (-n // count), lambda less: fits(count, largest - less))
    giant = scale(knobs.level("giant"), largest - slack, largest)
    # Parity can make one bipartite split roomier than the next.
    return split(count, giant if fits(count, giant) else largest)


def _without_layers(sizes: Sizes) -> list[int]:
    """Where each vertex's component starts: it may join any vertex from there to itself."""
    firsts: list[int] = []
    for size, count in sizes:
        start = len(firsts)
        firsts += [start + v - v % size for v in range(size * count)]
    return firsts


def _layers(sizes: Sizes, depth: int) -> tuple[list[int], list[int]]:
    """For each vertex, where the layer above it starts and where its own does."""
    above: list[int] = []
    own: list[int] = []
    for size, count in sizes:
        ups, owns = _component_layers(size, min(depth, size - 1))
        firsts = range(len(own), len(own) + size * count, size)
        above += [first + v for first in firsts for v in ups]
        own += [first + v for first in firsts for v in owns]
    return above, own


def _component_layers(size: int, depth: int) -> tuple[list[int], list[int]]:
    if depth == 0:
        return [0], [0]
    width, wide = divmod(size - 1, depth)
    turn = 1 + wide * (width + 1)
    own = [0]
    own += [v - (v - 1) % (width + 1) for v in range(1, turn)]
    own += [v - (v - turn) % width for v in range(turn, size)]
    return [0] + [own[first - 1] for first in own[1:]], own


def _parents(stream: Stream, above: list[int], own: list[int], spread: float) -> list[int]:
    """One parent for a whole layer at spread 0; at 1, disjoint paths."""
    if spread >= 1:
        return [
            up + (v - first) % (first - up or 1)
            for v, (up, first) in enumerate(zip(above, own, strict=True))
        ]
    widest = max(map(int.__sub__, own, above))
    return _random_parents(stream, above, own, scale(spread, 1, max(1, widest)))


def _random_parents(stream: Stream, above: list[int], own: list[int], limit: int) -> list[int]:
    real = stream.real
    return [
        up + floor(real() * (first - up if first - up < limit else limit))
        for up, first in zip(above, own, strict=True)
    ]


def _add_new_edges(
    stream: Stream,
    tails: list[int],
    heads: list[int],
    m: int,
    above: list[int],
    reach: list[int],
    parents: list[int],
    both_ways: bool,
) -> None:
    """Number the free pairs vertex by vertex and sample the numbers: no retries, however dense."""
    ways = 2 if both_ways else 1
    firsts = [0, *accumulate([count and ways * count - 1 for count in reach])]
    v = 0
    for slot in stream.sample(m - len(heads), 0, firsts[-1] - 1):
        while firsts[v + 1] <= slot:
            v += 1
        u = above[v] + slot - firsts[v]
        if u >= parents[v]:
            u += 1
        if u - above[v] < reach[v]:
            tails.append(u)
            heads.append(v)
        else:
            tails.append(v)
            heads.append(u - reach[v])


def _add_any_edges(
    stream: Stream,
    tails: list[int],
    heads: list[int],
    m: int,
    above: list[int],
    reach: list[int],
    both_ways: bool,
) -> None:
    firsts = [0, *accumulate(reach)]
    for slot in sorted(stream.integers(m - len(heads), 0, firsts[-1] - 1)):
        v = bisect_right(firsts, slot) - 1
        u = above[v] + slot - firsts[v]
        if both_ways and stream.real() < 0.5:
            u, v = v, u
        tails.append(u)
        heads.append(v)
