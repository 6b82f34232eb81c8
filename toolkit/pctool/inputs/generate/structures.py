"""Drawing edges, ranges and points with pcgen. Each column then keeps to its own bounds."""

from collections.abc import Sequence
from itertools import accumulate, cycle, islice

from pcgen import Error, arrays, attacks, geometry, graphs, trees
from pcgen.knobs import Knobs
from pctool.inputs.generate.ranges import Ranges, tightest
from pctool.inputs.generate.settings import Settings
from pctool.inputs.generate.shapes import is_on_vertices, joint_shapes
from pctool.inputs.generate.steps import Joint, wish
from pctool.inputs.generate.table import Table

Rows = Sequence[tuple[int, ...]]

_MOST_VERTICES = 10**6  # A sparse graph with more is laid out on some of them.


def propose(joint: Joint, table: Table, settings: Settings) -> None:
    """Add the joint's columns to the table as wishes, unless no such structure fits."""
    low, high = (
        tightest(joint.lows, table, True, joint.scale),
        tightest(joint.highs, table, False, joint.scale),
    )
    shapes = joint_shapes(joint)
    # A plan that turns one column's own knobs wants the columns drawn apart.
    if (
        "columns" in shapes
        and joint.label not in settings.tuned
        and settings.tuned & {*joint.members}
    ):
        return
    shape = settings.shape(joint.label, shapes)
    if shape == "columns" or low > high:
        return
    if settings.span and shape in ("ranges", "points") and not is_on_vertices(joint):
        near = Ranges([low], [high]).near_zero(
            settings.span + table.size * ("distinct" in joint.rules)
        )
        low, high = near.envelope
    try:
        rows = _rows(joint, shape, table, low, high, settings)
    except Error:
        return
    if len(rows) != table.size:
        return
    names = [*joint.names, joint.weight.name] if joint.weight else joint.names
    columns = [[row[i] for row in rows] for i in range(len(rows[0]))]
    if len(joint.names) > 1 and joint.rules & {"ascending", "descending"}:
        ends = [list(map(pick, columns[0], columns[1])) for pick in (min, max)]
        columns[:2] = ends if "ascending" in joint.rules else ends[::-1]
    table.columns.update(zip(map(wish, names), columns, strict=False))


def _rows(joint: Joint, shape: str, table: Table, low: int, high: int, settings: Settings) -> Rows:
    knobs, size = settings.knobs(joint.label), table.size
    if shape == "ranges":
        return arrays.intervals(knobs, size, low, high)
    if shape == "points":
        return geometry.points(knobs, size, low, high, "distinct" in joint.rules)
    if shape == "polygon":
        polygon = geometry.convex_polygon if joint.kind == "convex" else geometry.simple_polygon
        corners = polygon(knobs, size, low, high)
        return corners if knobs.stream.real() < 0.5 else corners[::-1]
    if shape == "chain":
        return _chain(joint, size, low, high, knobs)
    if shape in ("tree", "balanced"):
        return _tree(joint, shape, table, low, settings)
    most = max(_MOST_VERTICES, 2 * size) if joint.kind == "graph" else 4 * size + 100
    n = min(high - low + 1, most)
    if shape == "trap" and joint.weight and n - 1 <= size <= n * (n - 1) // 2:
        lightest = tightest(tuple(fact.expr for fact in joint.weight.lows), table, True)
        heaviest = tightest(tuple(fact.expr for fact in joint.weight.highs), table, False)
        rows: Rows = attacks.shortest_path_trap(knobs, n, size, lightest, heaviest, low)
    else:
        rows = graphs.graph(knobs, n, size, _rules(joint, n, size), low)
    if len(joint.ends) == 2:
        source, target = map(table.constant, joint.ends)
        rows = _joining(rows, source, target, "one_way" in joint.rules)
    return rows


def _chain(joint: Joint, size: int, low: int, high: int, knobs: Knobs) -> Rows:
    """Ranges that each start after the last one ends."""
    steps = [0, *accumulate(islice(cycle(joint.gaps), 2 * size - 1))]
    knobs.require(steps[-1] <= high - low, "the ranges do not fit")
    first, last = arrays.band(knobs, low, high - steps[-1], 1)
    ends = sorted(arrays.skewed(knobs.stream, 2 * size, first, last, knobs.level("skew")))
    ends = [end + step for end, step in zip(ends, steps, strict=True)]
    return list(zip(ends[::2], ends[1::2], strict=True))


def _tree(joint: Joint, shape: str, table: Table, start: int, settings: Settings) -> Rows:
    pins: dict[str, float | str] = {}
    is_rooted = "one_way" in joint.rules or joint.kind == "parents"
    if is_rooted:
        pins["direction"] = "forward"
        if joint.rules & {"ascending", "descending"}:
            pins["labels"] = "ordered" if "ascending" in joint.rules else "reversed"
    knobs = Knobs(settings, joint.label, " ".join(pins), pins)
    edges: Rows = (trees.tree if shape == "tree" else trees.balanced_tree)(
        knobs, table.size + 1, start
    )
    if is_rooted:
        labels = range(start, start + table.size + 1)
        root = sum(labels) - sum(edge[1] for edge in edges)  # the one vertex that is no child
        edges = _swapped(edges, root, table.constant(joint.ends[0]) if joint.ends else start)
    if joint.kind == "parents":
        return [edge[:1] for edge in sorted(edges, key=lambda edge: edge[1])]
    return edges


def _swapped(rows: Rows, a: int, b: int) -> Rows:
    if a == b:
        return rows
    other = {a: b, b: a}
    return [(other.get(u, u), other.get(v, v), *rest) for u, v, *rest in rows]


def _rules(joint: Joint, n: int, m: int) -> graphs.Rules:
    rules = joint.rules
    # Ends that come later in the input can be anywhere if the graph is connected.
    ends_unknown = "reachable" in rules and not joint.ends and m >= n - 1
    directed = "directed" in rules or ("one_way" in rules and "simple" not in rules)
    return graphs.Rules(
        connected="connected" in rules or ends_unknown,
        simple="simple" in rules,
        directed=directed and not rules & {"ascending", "descending"},
        acyclic="dag" in rules,
        bipartite="bipartite" in rules,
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
