"""Whatever its knobs say, each structure is what it claims to be."""

from graphlib import TopologicalSorter
from itertools import combinations, pairwise, product
from math import isqrt

import pytest

import pcgen
from support.structures import component_sizes, cross, distances, floor_distances

RANGES = [(0, 0), (0, 1), (1, 6), (-3, 4), (-50, -7), (1, 10**9), (-(10**18), 10**18), (0, 10**400)]


def runs(count):
    """A generator with free knobs, and a stream to draw its sizes from."""
    for seed in range(count):
        g = pcgen.Generator(seed)
        yield g, g.stream("sizes")


def test_arrays_stay_in_range_and_distinct():
    for g, r in runs(1000):
        n, (low, high) = r.integer(0, 20), r.pick(RANGES)
        values = g.array("a", n, low, high)
        assert len(values) == n and all(low <= x <= high for x in values)
        n = min(n, high - low + 1)
        values = g.array("b", n, low, high, distinct=True)
        assert len(set(values)) == len(values) == n and all(low <= x <= high for x in values)


def test_permutations_hold_each_value_once():
    for g, r in runs(600):
        n, start = r.integer(0, 30), r.integer(0, 1)
        assert sorted(g.permutation("p", n, start=start)) == list(range(start, start + n))


def test_partitions_have_their_sum_and_bounds():
    for g, r in runs(1000):
        n, (low, high) = r.integer(0, 12), r.pick(RANGES)
        total = r.integer(n * low, n * high)
        parts = g.partition("p", total, n, low, high)
        assert (len(parts), sum(parts)) == (n, total) and all(low <= x <= high for x in parts)


def test_intervals_stay_in_range():
    for g, r in runs(1000):
        n, (low, high) = r.integer(0, 12), r.pick(RANGES)
        pairs = g.intervals("i", n, low, high)
        assert len(pairs) == n and all(low <= left <= right <= high for left, right in pairs)


@pytest.mark.parametrize(
    ("kind", "related"),
    [
        ("nested", lambda a, b: a[0] < b[0] and b[1] < a[1]),
        ("disjoint", lambda a, b: a[1] < b[0]),
        ("touching", lambda a, b: a[0] < a[1] == b[0]),
        ("sliding", lambda a, b: a[0] < b[0] <= a[1] < b[1]),
        ("equal", lambda a, b: a == b),
    ],
)
def test_intervals_are_of_their_kind(kind, related):
    for g, _ in runs(30):
        assert all(
            related(a, b) for a, b in pairwise(sorted(g.intervals("i", 9, 1, 99, kind=kind)))
        )


def test_strings_keep_to_their_alphabet():
    for g, r in runs(1000):
        n, alphabet = r.integer(0, 20), r.pick(["x", "01", "äöü", "abcdefgh"])
        text = g.string("s", n, alphabet)
        assert len(text) == n and set(text) <= set(alphabet)


def test_brackets_balance():
    for g, r in runs(300):
        n = 2 * r.integer(0, 15)
        text = g.brackets("b", n, "()[]")
        assert len(text) == n
        for _ in range(n):
            text = text.replace("()", "").replace("[]", "")
        assert text == ""


@pytest.mark.parametrize("structure", ["tree", "balanced_tree"])
def test_trees_are_trees(structure):
    for g, r in runs(1000):
        n = r.integer(1, r.pick([6, 60]))
        edges = getattr(g, structure)("t", n)
        assert len(edges) == n - 1 and len(distances(n, edges)) == n


def test_an_ordered_tree_is_a_list_of_parents():
    for g, r in runs(200):
        n = r.integer(1, 40)
        edges = g.tree("t", n, start=0, labels="ordered", listing="ordered", direction="forward")
        assert [child for _, child in edges] == list(range(1, n))
        assert all(0 <= parent < child for parent, child in edges)


@pytest.mark.parametrize("flags", list(product([False, True], repeat=5)))
def test_graphs_keep_their_rules_at_every_density(flags):
    connected, simple, directed, acyclic, bipartite = flags
    rules = dict(
        zip(["connected", "simple", "directed", "acyclic", "bipartite"], flags, strict=True)
    )
    for g, r in runs(150):
        n = r.integer(1, r.pick([5, 18]))
        most = n * n // 4 if bipartite else n * (n - 1) // 2
        most *= 2 if directed and not acyclic else 1
        if not simple and (n > 1 or not (acyclic or bipartite)):
            most += 5
        m = r.pick([most, r.integer((n - 1) * connected, most), min(n, most)])
        edges = g.graph("g", n, m, **rules)
        assert len(edges) == m and all(1 <= v <= n for edge in edges for v in edge)
        if connected:
            assert component_sizes(n, edges) == [n]
        if simple:
            assert all(u != v for u, v in edges)
            assert len({edge if directed else frozenset(edge) for edge in edges}) == m
        if acyclic:
            before = {v: [u for u, w in edges if w == v] for v in range(1, n + 1)}
            assert len(list(TopologicalSorter(before).static_order())) == n
        if bipartite:
            side = {}
            for v in range(1, n + 1):
                side = distances(n, edges, v) | side if v not in side else side
            assert all((side[u] + side[v]) % 2 for u, v in edges)


def test_grid_graphs_join_only_neighbours():
    for g, r in runs(200):
        rows, columns = r.integer(1, 6), r.integer(1, 6)
        edges = g.grid_graph("g", rows, columns, labels="ordered")
        assert len(distances(rows * columns, edges)) == rows * columns
        assert len(set(map(frozenset, edges))) == len(edges)
        for u, v in edges:
            (a, b), (c, d) = divmod(u - 1, columns), divmod(v - 1, columns)
            assert abs(a - c) + abs(b - d) == 1


def test_grids_have_their_size():
    for g, r in runs(500):
        rows, columns = r.integer(0, 9), r.integer(0, 9)
        grid = g.grid("g", rows, columns, "o█")
        assert list(map(len, grid)) == [columns] * rows and set("".join(grid)) <= set("o█")


@pytest.mark.parametrize("kind", ["maze", "snake", "spiral", "comb", "fractal"])
def test_corridors_are_connected_and_have_no_loops(kind):
    for rows, columns in product(range(1, 14), repeat=2):
        grid = pcgen.Generator(rows + columns).grid("g", rows, columns, kind=kind, defects=0)
        floor = floor_distances(grid)
        assert len(floor) == "".join(grid).count(".")
        steps = sum(((r + 1, c) in floor) + ((r, c + 1) in floor) for r, c in floor)
        assert steps == len(floor) - 1
        assert kind != "maze" or (rows - 1, columns - 1) in floor


def test_points_stay_in_range_and_distinct():
    for g, r in runs(1000):
        (low, high), distinct = r.pick(RANGES), r.pick([False, True])
        n = min(r.integer(0, 40), (high - low + 1) ** 2)
        points = g.points("p", n, low, high, distinct=distinct)
        assert len(points) == n and all(low <= c <= high for point in points for c in point)
        assert not distinct or len(set(points)) == n


def test_convex_polygons_are_strictly_convex():
    for g, r in runs(400):
        n, (low, high) = r.integer(3, 24), r.pick([(0, 17), (-99, 99), *RANGES[5:7]])
        polygon = g.convex_polygon("p", n, low, high)
        assert len(polygon) == n and all(low <= c <= high for point in polygon for c in point)
        for a, b in pairwise([*polygon, polygon[0]]):
            assert sum(cross(a, b, c) > 0 for c in polygon) == n - 2


def touch(a, b, c, d):
    boxes = all(
        min(a[k], b[k]) <= max(c[k], d[k]) and min(c[k], d[k]) <= max(a[k], b[k]) for k in (0, 1)
    )
    return boxes and cross(a, b, c) * cross(a, b, d) <= 0 and cross(c, d, a) * cross(c, d, b) <= 0


def test_simple_polygons_never_touch_themselves():
    for g, r in runs(1000):
        low, high = r.pick(RANGES[1:7])
        n = r.integer(3, min(12, (high - low + 1) ** 2))
        polygon = g.simple_polygon("p", n, low, high)
        assert len(set(polygon)) == n and all(low <= c <= high for p in polygon for c in p)
        sides = list(pairwise([*polygon, polygon[0]]))
        assert sum(cross((0, 0), a, b) for a, b in sides) > 0
        assert not any(touch(*s, *t) for s, t in combinations(sides, 2) if len({*s, *t}) == 4)


def factors(x):
    found = []
    for p in range(2, isqrt(x) + 1):
        while x % p == 0:
            found.append(p)
            x //= p
    return found + [x] * (x > 1)


def test_numbers_are_of_their_kind():
    divisors = [sum(x % d == 0 for d in range(1, x + 1)) for x in range(1001)]
    records = {x for x in range(1, 1001) if divisors[x] > max(divisors[:x])}
    powers = {base**exponent for base in range(1, 1001) for exponent in range(2, 21)}
    for g, _ in runs(40):
        assert all(len(factors(x)) == 1 for x in g.numbers("a", 9, 0, 10**6, kind="prime"))
        assert all(len(factors(x)) == 2 for x in g.numbers("b", 9, 0, 10**6, kind="semiprime"))
        assert set(g.numbers("c", 9, 0, 1000, kind="highly_composite")) <= records
        assert set(g.numbers("d", 9, 0, 10**6, kind="power")) <= powers
        near = g.numbers("e", 9, 5, 10**6, kind="near_power")
        assert all(5 <= x <= 10**6 and powers & {x - 1, x, x + 1} for x in near)


@pytest.mark.parametrize(
    ("kind", "high", "largest"),
    [
        ("prime", 10**9, 999_999_937),
        ("prime", 10**18, 10**18 - 11),
        ("highly_composite", 10**9, 735_134_400),
        ("highly_composite", 10**18, 897_612_484_786_617_600),
    ],
)
def test_the_top_level_gives_the_largest_number_of_a_kind(kind, high, largest):
    assert pcgen.Generator(1).numbers("x", 1, 1, high, kind=kind, level=1) == [largest]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda g: g.array("x", 3, 1, 2, distinct=True), "does not hold 3 distinct"),
        (lambda g: g.array("x", 3, 2, 1), "2..1 is empty"),
        (lambda g: g.array("x", -1, 1, 2), "negative"),
        (lambda g: g.array("x", 3, 1, 1e9), "bounds are integers"),
        (lambda g: g.partition("x", 2, 3), "cannot sum to 2"),
        (lambda g: g.tree("x", 0), "at least one vertex"),
        (lambda g: g.tree("x", 5, deepth=1), "no knob 'deepth'"),
        (lambda g: g.tree("x", 5, depth=3), "3 is not a number in 0..1"),
        (lambda g: g.tree("x", 5, labels="sorted"), "not one of shuffled"),
        (lambda g: g.graph("x", 4, 7), "4 vertices and 7 edges"),
        (lambda g: g.graph("x", 4, 2, connected=True), "4 vertices and 2 edges"),
        (lambda g: g.graph("x", 4, 5, bipartite=True), "4 vertices and 5 edges"),
        (lambda g: g.brackets("x", 3), "even length"),
        (lambda g: g.numbers("x", 1, 24, 28, kind="prime"), "no number of the kind prime"),
        (lambda g: g.convex_polygon("x", 1000, 0, 99), "needs a range"),
        (lambda g: g.points("x", 5, 0, 1, distinct=True), "5 distinct points"),
    ],
)
def test_an_impossible_request_is_refused_by_name(build, message):
    with pytest.raises(pcgen.Error, match=f"^x[:/].*{message}"):
        build(pcgen.Generator(1))
