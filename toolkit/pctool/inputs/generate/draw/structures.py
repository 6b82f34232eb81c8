"""Drawing edges, ranges and points with pcgen. Each column then keeps to its own bounds."""

from collections.abc import Sequence
from itertools import accumulate, cycle, islice
from random import Random

from pcgen import Error, arrays, attacks, geometry, graphs, trees
from pcgen.knobs import Knobs
from pctool.inputs.generate.draw.settings import Settings
from pctool.inputs.generate.draw.shapes import is_on_vertices, structure_shapes
from pctool.inputs.rows.steps import Structure
from pctool.inputs.rows.values import Values, evaluate, near_zero, range_of
from pctool.spec.predicates.record import Claim

Rows = Sequence[tuple[int, ...]]
Ranges = dict[str, tuple[int, int]]  # of the numbers of a round

# With more vertices for each edge, a graph is laid out on some of them, as each one takes time.
_MOST_VERTICES_PER_EDGE = 20


def structure_columns(
    found: Structure, size: int, ranges: Ranges, values: Values, settings: Settings
) -> dict[str, list[int]]:
    """Nothing if its columns are to be drawn apart, or no such structure fits."""
    if found.claim:
        own = [ranges[name] for name in found.names]
        rng = Random(settings.stream(found.label).real())
        return dict(zip(found.names, _custom(found.claim, size, own, values, rng), strict=False))
    low, high = range_of(found.bounds, values, found.scale)
    shapes = structure_shapes(found)
    # A plan that turns one column's own knobs wants the columns drawn apart.
    is_split = found.label not in settings.tuned and settings.tuned & {*found.members}
    if ("columns" in shapes and is_split) or low > high:
        return {}
    shape = settings.shape(found.label, shapes)
    if settings.span and shape in ("ranges", "points", "polygon") and not is_on_vertices(found):
        room = size if "unique" in found.rules or shape == "polygon" else 0
        low, high = near_zero(low, high, (settings.span + room) * found.scale)
    try:
        rows = (
            ()
            if shape == "columns"
            else _rows(found, shape, size, (low, high), ranges, values, settings)
        )
    except Error:
        return {}
    if not rows or (len(rows) != size and "partial" not in found.rules):
        return {}
    columns = [[row[i] for row in rows] for i in range(len(rows[0]))]
    if len(found.names) > 1 and found.rules & {"ascending", "descending"}:
        ends = [list(map(pick, columns[0], columns[1])) for pick in (min, max)]
        columns[:2] = ends if "ascending" in found.rules else ends[::-1]
    if len(rows) != size:
        columns = [list(islice(cycle(column), size)) for column in columns]
    return dict(zip((*found.names, found.weight or ""), columns, strict=False))


def _custom(
    claim: Claim, size: int, ranges: list[tuple[int, int]], values: Values, rng: Random
) -> list[list[int]]:
    """By the predicate's own record."""
    record = claim.predicate
    scalars = {name: evaluate(arg, values) for name, arg in claim.scalars.items()}
    if record.draw:
        columns = record.draw(rng, size, ranges, **scalars)
    else:
        assert record.repair is not None
        free = [[rng.randint(low, high) for _ in range(size)] for low, high in ranges]
        columns = record.repair(free, **scalars)
    return columns if all(len(column) == size for column in columns) else []


def _rows(
    found: Structure,
    shape: str,
    size: int,
    ends: tuple[int, int],
    ranges: Ranges,
    values: Values,
    settings: Settings,
) -> Rows:
    knobs, (low, high) = settings.knobs(found.label), ends
    if shape == "ranges":
        return arrays.intervals(knobs, size, low, high)
    if shape == "points":
        return geometry.points(knobs, size, low, high, "unique" in found.rules)
    if shape == "polygon":
        polygon = geometry.convex_polygon if "bulging" in found.rules else geometry.simple_polygon
        corners = polygon(knobs, size, low, high)
        if knobs.stream.real() < 0.5:  # pcgen's are monotone in x, which a solution might rely on.
            corners = [(y, x) for x, y in corners]
        return corners if knobs.stream.real() < 0.5 else corners[::-1]
    if shape == "chain":
        return _chain(found, size, low, high, knobs)
    if shape in ("tree", "balanced"):
        n = min(size, high - low) + 1 if "partial" in found.rules else size + 1
        edges = _tree(found, shape, n, low, values, settings)
        if n <= high - low and "partial" in found.rules:  # The tree joins some of the vertices.
            labels = knobs.stream.sample(n, low, high)
            edges = [(labels[u - low], labels[v - low]) for u, v in edges]
        return edges
    is_sparse = found.kind == "graph" and high - low > _MOST_VERTICES_PER_EDGE * (size + 100)
    n = high - low + 1
    if is_sparse or found.kind != "graph":
        n = min(n, 4 * size + 100)
    if shape == "trap" and found.weight and n - 1 <= size <= n * (n - 1) // 2:
        # Should the edges lead one way after all, the trap for SPFA catches Dijkstra too.
        two_way = "one_way" not in found.rules
        rows: Rows = attacks.shortest_path_trap(knobs, n, size, *ranges[found.weight], low, two_way)
    else:
        rows = graphs.graph(knobs, n, size, _rules(found, n, size), low)
    if is_sparse:
        labels = [low, *knobs.stream.sample(n - 2, low + 1, high - 1), high]
        rows = [(labels[u - low], labels[v - low], *rest) for u, v, *rest in rows]
    if len(found.ends) == 2:
        source, target = (evaluate(end, values) for end in found.ends)
        rows = _joining(rows, source, target, "one_way" in found.rules)
    return rows


def _chain(found: Structure, size: int, low: int, high: int, knobs: Knobs) -> Rows:
    """Ranges that each start after the last one ends."""
    steps = [0, *accumulate(islice(cycle(found.gaps), 2 * size - 1))]
    knobs.require(steps[-1] <= high - low, "the ranges do not fit")
    first, last = arrays.band(knobs, low, high - steps[-1], 1)
    ends = sorted(arrays.skewed(knobs.stream, 2 * size, first, last, knobs.level("skew")))
    ends = [end + step for end, step in zip(ends, steps, strict=True)]
    return list(zip(ends[::2], ends[1::2], strict=True))


def _tree(
    found: Structure, shape: str, n: int, start: int, values: Values, settings: Settings
) -> Rows:
    pins: dict[str, float | str] = {}
    is_rooted = "one_way" in found.rules or found.kind == "parents"
    if is_rooted:
        pins["direction"] = "forward"
        if found.rules & {"ascending", "descending"}:
            pins["labels"] = "ordered" if "ascending" in found.rules else "reversed"
    knobs = Knobs(settings, found.label, " ".join(pins), pins)
    edges: Rows = (trees.tree if shape == "tree" else trees.balanced_tree)(knobs, n, start)
    if is_rooted:
        labels = range(start, start + n)
        root = sum(labels) - sum(edge[1] for edge in edges)  # the one vertex that is no child
        edges = _swapped(edges, root, evaluate(found.ends[0], values) if found.ends else start)
    if found.kind == "parents":
        return [edge[:1] for edge in sorted(edges, key=lambda edge: edge[1])]
    return edges


def _swapped(rows: Rows, a: int, b: int) -> Rows:
    if a == b:
        return rows
    other = {a: b, b: a}
    return [(other.get(u, u), other.get(v, v), *rest) for u, v, *rest in rows]


def _rules(found: Structure, n: int, m: int) -> graphs.Rules:
    rules = found.rules
    # Ends that come later in the input can be anywhere if the graph is connected.
    ends_unknown = "path" in rules and not found.ends and m >= n - 1
    directed = "directed" in rules or ("one_way" in rules and "plain" not in rules)
    return graphs.Rules(
        connected="spanning" in rules or ends_unknown,
        simple="plain" in rules,
        directed=directed and not rules & {"ascending", "descending"},
        acyclic="acyclic" in rules,
        bipartite="two_sided" in rules,
    )


def _joining(rows: Rows, source: int, target: int, one_way: bool) -> Rows:
    """The graph relabelled so that `source` reaches `target`, by a long way if it did not."""
    found = _reached(rows, source, one_way)
    if target in found:
        return rows
    if len(found) == 1:
        tail = next((u for u, v, *_ in rows if u != v), source)
        rows = _swapped(rows, tail, source)
        found = _reached(rows, source, one_way)
    return rows if target in found else _swapped(rows, list(found)[-1], target)


def _reached(rows: Rows, source: int, one_way: bool) -> dict[int, None]:
    """In order of distance."""
    after: dict[int, list[int]] = {}
    for u, v, *_ in rows:
        after.setdefault(u, []).append(v)
        if not one_way:
            after.setdefault(v, []).append(u)
    found, queue = {source: None}, [source]
    for u in queue:
        for v in after.get(u, ()):
            if v not in found:
                found[v] = None
                queue.append(v)
    return found
