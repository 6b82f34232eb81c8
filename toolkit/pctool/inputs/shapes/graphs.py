"""Rules that grow a graph and keep its structure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product

from pctool.inputs.mutate.layout import Axis, Column, Graph
from pctool.inputs.mutate.row_edits import first_label, relabel
from pctool.inputs.shapes.growth import Growth, Rule
from pctool.inputs.shapes.rows import SLOPES, copies, sloped

Vertex = tuple[int, int]  # an old one, and which of its copies
Edge = tuple[int, Vertex, Vertex]  # the old row whose other values it takes, and its ends


@dataclass(frozen=True)
class _Base:
    graph: Graph
    vertices: Axis
    rows: Axis
    order: int
    edges: Sequence[tuple[int, int]]  # between vertices that count from 0


def graph_rules(growth: Growth) -> tuple[Rule, ...]:
    """Empty if there is no graph."""
    if growth.graph is None:
        return ()
    graph, layout = growth.graph, growth.layout
    vertices, rows = layout.vertices_of(graph), layout.rows_of(graph.ends[0])
    if not (vertices and rows and vertices in growth.axes and rows in growth.axes):
        return (copies,)
    first, order = first_label(vertices), growth.length(vertices)
    edges = [(u - first, v - first) for u, v in zip(*map(growth.read, graph.ends), strict=False)]
    if not edges or not all(0 <= end < order for edge in edges for end in edge):
        return (copies,)
    base = _Base(graph, vertices, rows, order, edges)
    if rows == vertices or graph.is_tree:  # then there must be as many new edges as vertices
        return (copies, copies, partial(_subdivide, base))
    rules = (_subdivide, _subdivide, _around_hubs, _around_hubs, _around_hubs, _blow_up)
    return (copies, copies, *(partial(rule, base) for rule in rules))


def _subdivide(base: _Base, growth: Growth, count: int) -> None:
    """Edges become paths, or as many paths of two edges side by side. Loops stay."""
    dice, last = growth.dice, base.order - 1
    is_fan = base.rows != base.vertices and not base.graph.is_tree and dice.chance(0.25)
    proper = [row for row, (u, v) in enumerate(base.edges) if u != v] or [0]
    chosen = set(dice.pick((proper, proper, [dice.pick(proper)])))
    wanted = (count - 1) * len(base.edges) // (1 + is_fan)
    each = int(min(wanted, _most(base.vertices) - base.order) // len(chosen))
    vertices = [(v, 0) for v in range(last)]
    edges: list[Edge] = []
    for row, (u, v) in enumerate(base.edges):
        inner = [(u, 1 + row * each + step) for step in range(each * (row in chosen))]
        vertices += inner
        path = zip(((u, 0), *inner), (*inner, (v, 0)), strict=True)
        fan = [pair for middle in inner for pair in (((u, 0), middle), (middle, (v, 0)))]
        edges += [(row, *pair) for pair in (fan if is_fan and fan else path)]
    # The last vertex stays the last, as it is often the goal.
    _rebuild(base, growth, [*vertices, (last, 0)], edges, count)


def _around_hubs(base: _Base, growth: Growth, count: int) -> None:
    """Copies that share some vertices, or are linked in a row: fans, wheels, ladders.

    Each edge's weight rises or falls from copy to copy at a rate of its own.
    """
    dice, last = growth.dice, base.order - 1
    hubs = {v for v in range(base.order) if dice.chance(0.7 if v in (0, last) else 0.25)}
    hubs -= {dice.between(0, last)} if len(hubs) == base.order else set()
    own = [v for v in range(base.order) if v not in hubs]
    linked = [v for v in own if dice.chance(0.3 if hubs else 0.8)]

    def vertex(v: int, copy: int) -> Vertex:
        return v, 0 if v in hubs else copy

    kinds = [(row, u, v, 0) for row, (u, v) in enumerate(base.edges)]
    kinds += [(dice.between(0, len(base.edges) - 1), v, v, 1) for v in linked]
    count = int(min(count, _most(base.rows) // len(kinds)))
    made = [
        (kind, copy, (row, vertex(u, copy), vertex(v, copy + step)))
        for copy in range(count)
        for kind, (row, u, v, step) in enumerate(kinds)
        if copy + step < count and not (copy and u in hubs and v in hubs)
    ]
    vertices = [(v, 0) for v in range(last)] + [(v, c) for c in range(1, count) for v in own]
    weights = {column: growth.read(column) for column in _weights(base, growth)}
    vertices.insert(len(vertices) if last in hubs else last, (last, 0))
    _rebuild(base, growth, vertices, [edge for *_, edge in made], count)
    for column, old in weights.items():
        lines = [sloped(old[row], column, dice.pick(SLOPES[1:]), count) for row, *_ in kinds]
        growth.write(column, [lines[kind][copy] for kind, copy, _ in made])


def _blow_up(base: _Base, growth: Growth, count: int) -> None:
    """Each vertex becomes a set of twins, so cliques stay cliques, or two sides stay two."""
    dice, most = growth.dice, _most(base.rows)
    are_joined, is_redrawn = dice.chance(0.6), dice.chance(0.6)
    joined = sorted({end for edge in base.edges for end in edge}) * are_joined
    count = int(min(count, math.sqrt(most / (len(base.edges) + len(joined) / 2)) + 1))
    if len(base.edges) * count**2 + len(joined) * math.comb(count, 2) > most:
        count = max(count - 1, 1)
    twins = range(count)
    edges: list[Edge] = [
        (row, (u, a), (v, b))
        for row, (u, v) in enumerate(base.edges)
        for a, b in product(twins, twins)
    ]
    edges += [(0, (v, a), (v, b)) for v in joined for a, b in combinations(twins, 2)]
    _rebuild(base, growth, list(product(range(base.order), twins)), edges, count)
    for column in _weights(base, growth) if is_redrawn else ():
        low, high = column.bounds
        high = min(high, low + dice.pick((10, 1000, high - low, high - low)))
        growth.write(column, [dice.bulk.randint(low, high) for _ in edges])


def _most(axis: Axis) -> float:
    return axis.counter.value_type.span.high if axis.counter else 10**6


def _weights(base: _Base, growth: Growth) -> list[Column]:
    columns = (c for c in growth.numbers() if growth.layout.rows_of(c) == base.rows)
    return [c for c in columns if len(growth.read(c)) == len(growth.read(base.graph.ends[0]))]


def _rebuild(
    base: _Base, growth: Growth, vertices: Sequence[Vertex], edges: Sequence[Edge], count: int
) -> None:
    """Other labels, such as queries, go on naming the first copies, and their rows repeat."""
    first, last = first_label(base.vertices), base.order - 1
    places = {vertex: place for place, vertex in enumerate(vertices)}
    relabel(growth.document, base.vertices, growth.path, lambda v: places[min(v, last), 0])
    for axis in growth.axes:
        if axis not in (base.vertices, base.rows):
            growth.rows(axis, [*range(growth.length(axis))] * count)
    if base.rows != base.vertices:
        growth.rows(base.rows, [row for row, *_ in edges])
        growth.rows(base.vertices, [v for v, _ in vertices])
    else:  # a list of n - 1 rows has none for the first vertex
        growth.rows(base.vertices, [*range(last), *[last] * (len(vertices) - last)])
    growth.write(base.graph.ends[0], [places[u] + first for _, u, _ in edges])
    growth.write(base.graph.ends[1], [places[v] + first for *_, v in edges])
