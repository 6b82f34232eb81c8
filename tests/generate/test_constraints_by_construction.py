"""Constraints are met at full size with little work, and cost a structure none of its shapes."""

from collections import Counter
from pathlib import Path

import pytest

from pctool.base.errors import Location, UserError
from pctool.inputs.generate import default_plan
from pctool.inputs.generate.draw.effort import Effort
from pctool.spec.parse.parser import with_constraints
from support.derived import drawn, made, spec_of

ARRAY = "n: int(1, 3000)\nd: array(n, int(1, 10**6))"
GRAPH = """n: int(2, 1000); m: int(1, 3000)
for _ in range(m):
    u: int(1, n); v: int(1, n)
"""
DISC = """n: int(1, 200_000); R: int(1, 10**6)
for _ in range(n):
    x: int(-R, R); y: int(-R, R)
    assert x * x + y * y <= R * R
assert distinct(x, y)"""


def planned(source, name):
    (test,) = (test for test in default_plan(spec_of(source)) if test.name == name)
    return drawn(source, test.restrictions)[0]


@pytest.mark.parametrize(
    ("source", "where", "size"),
    [
        (ARRAY, "sum(d) == 2 * n - 2", 3000),
        (ARRAY, "n % 2 == 1", 2999),
        (ARRAY, "all(d[i] == d[0] for i in range(n))", 3000),
        (ARRAY, "all(x >= d[0] for x in d)", 3000),
        (ARRAY, "all(d[i] == d[i - 2] for i in range(2, n))", 3000),
        (ARRAY, "d == sorted(d, reverse=True) and d[-1] == 1", 3000),
        (ARRAY, "sum(x % 2 == 0 for x in d) == 7", 3000),
        (GRAPH, "m == n - 1 and connected(n, u, v)", 1000),
        (GRAPH, "len(set(u + v)) == n", 1000),
    ],
)
def test_an_entrys_constraints_are_met_by_construction(source, where, size):
    spec = with_constraints(spec_of(source), [where], Location(Path("problem.yaml")))
    document, effort = drawn(spec, {"n/at": 1, "input/plain": 1})
    assert document["n"] == size
    assert effort < 100_000


@pytest.mark.parametrize(
    ("source", "params", "expected"),
    [
        (GRAPH + "assert simple(u, v)", {"m": "max"}, {"m": 3000}),
        (GRAPH + "assert simple(u, v)", {"n": 10, "m": "max"}, {"m": 45}),
        (GRAPH + "assert connected(n, u, v)", {"n": "max", "m": "min"}, {"n": 1000, "m": 999}),
        (GRAPH + "assert n + m <= 50", {"m": "max"}, {"n": 2, "m": 48}),
        (ARRAY + "\nassert n % 7 == 0", {"n": "max"}, {"n": 2996}),
        (ARRAY, {"n": 2, "d": "max"}, {"d": [10**6] * 2}),
        ("parents", {"n": 4, "p": "max"}, {"p": [1, 2, 3]}),
        ("arrays-in-cases", {"n": "max", "cases": "min"}, {"n": [200_000]}),
        ('s: word(3, 40, "ab")', {"len(s)": "max", "s": "a"}, {"s": "a" * 40}),
    ],
)
def test_max_and_min_are_the_ends_that_are_possible(source, params, expected):
    document = drawn(source, params)[0]
    assert {name: document[name] for name in expected} == expected


@pytest.mark.parametrize("knobs", [{}, {"x/width": 0, "y/width": 0}, {"R": 100}])
def test_distinct_points_in_a_disc_take_linear_work(knobs):
    assert drawn(DISC, {"n": 20_000, "input/plain": 1} | knobs)[1] < 40 * 20_000


def test_a_disc_with_too_few_points_gets_about_as_many_as_fit():
    assert 500 < drawn(DISC, {"n/at": 1, "R": 20, "input/plain": 1})[0]["n"] <= 1257


def test_a_size_at_its_peak_gets_the_room_that_it_needs():
    assert planned(DISC.replace("200_000", "500"), "largest-n-only")["n"] == 500


@pytest.mark.slow
def test_a_tree_with_ordered_ends_and_queries_takes_linear_work():
    source = """n: int(2, 10**5); q: int(1, 10**5)
for _ in range(n - 1):
    a: int(1, n); b: int(1, n)
    assert a < b
assert tree(n, a, b)
for _ in range(q):
    u: int(1, n); v: int(1, n)"""
    for test in default_plan(spec_of(source.replace("10**5", "300"))):
        assert drawn(source.replace("10**5", "300"), test.restrictions)[1] < 10_000, test.name


@pytest.mark.parametrize(
    ("rounds", "condition"),
    [
        ("m", "len(set(u)) == n"),
        ("m", "len(set(v)) == n"),
        ("n", "len(set(u)) == n"),
        ("n", "len(set(u)) == n and connected(n, u, v)"),
    ],
)
def test_a_graph_in_which_every_vertex_starts_an_edge_keeps_its_shapes(rounds, condition):
    source = GRAPH.replace("3000", "200").replace("1000", "200").replace("(m)", f"({rounds})")
    source += f"assert {condition}"

    def neighbours(name):
        document = planned(source, name)
        edges = {frozenset(edge) for edge in zip(document["u"], document["v"], strict=True)}
        return Counter(end for edge in edges if len(edge) == 2 for end in edge)

    assert max(neighbours("hub").values()) == 199
    assert max(neighbours("long-graph").values()) == 2
    assert Counter(neighbours("ring").values()) == {2: 200}


def test_a_case_that_begins_with_an_array_is_never_the_terminator():
    spec = spec_of('for _ in cases(max=3, until="0 0"):\n    a: array(2, int(0, 1))')
    assert len({made(spec, {}, seed) for seed in range(20)}) > 5


def test_multiples_are_found_in_every_round_of_a_long_loop():
    source = "for _ in range(8000):\n    b: int(10**4, 10**5); a: int(1, 10**9); assert a % b == 0"
    document, effort = drawn(source, {"input/plain": 1})
    assert len(set(document["b"])) > 7000
    assert effort < 30 * 8000


def test_things_that_must_not_overlap_are_placed_one_by_one():
    source = """n: int(1, 150)
for _ in range(n):
    x: int(0, 10**6); y: int(0, 10**6); r: int(1, 10**6)
assert all(
    (x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2 > (r[i] + r[j]) ** 2 for i in range(n) for j in range(i)
)"""
    assert drawn(source, {"n/at": 1, "input/plain": 1})[0]["n"] == 150


@pytest.mark.slow
def test_a_chain_of_400_fields_is_planned_with_few_drafts(case):
    source = (case("chained-fields").path / "input.spec").read_text()
    plan = default_plan(spec_of(source))
    assert len(plan) > 5
    assert drawn(source, plan[-1].restrictions)[1] < 2000


@pytest.mark.parametrize(
    ("source", "size"),
    [
        ("n: int(1, 10**9)\na: array(n, int(-100, 100))", "n = 1000000000 takes about 4 GB"),
        ('s: word(1, 10**9, "ab")', "len(s) = 1000000000 takes about 1 GB"),
        ("k: int(0, 40)\na: array(2**k, int(0, 1))", "k = 40 takes about 2 TB"),
        ('n: int(1, 10**5)\nfor _ in range(n):\n    s: word(n, n, "ab")', "about 10 GB"),
        ("a: array(10**9, int(0, 1))", "smallest input that the spec allows takes about 2 GB"),
        ('s: word(10**10, 10**10, "a")', "about 10 GB"),
        ("n: int(10**9, 10**9)\nfor i in range(n):\n    x = n + i", "about 1 GB"),
        ("a: array(2, int(10**9, 10**9))\nb: array(sum(a), int(0, 1))", "about 4 GB"),
    ],
)
def test_a_huge_input_is_refused_with_its_size(source, size):
    with pytest.raises(UserError) as caught:
        default_plan(spec_of(source))
    assert caught.value.code == "too-large"
    assert size in caught.value.message


@pytest.mark.parametrize(
    ("head", "sides", "params"),
    [
        ("d: int(1, 3000); h: int(1, 3000); w: int(1, 3000)", "d h w", dict.fromkeys("dhw", 3000)),
        ("d: int(1, 3000); h: int(1, 3000); w: int(1, 3000)", "d h w", dict.fromkeys("dhw", "max")),
        ("d: int(1, 3000); h: int(d, 3000); w: int(h, 3000)", "d h w", {"d": 3000}),
        ("a: array(3, int(1, 3000))", "a[0] a[1] a[2]", {"a": 3000}),
    ],
)
@pytest.mark.parametrize("row", ['word({w}, {w}, ".#")', "array({w}, int(0, 1))"])
def test_modest_sizes_whose_product_is_huge_are_refused_unmade(head, sides, params, row):
    (d, h, w), effort = sides.split(), Effort()
    loops = f"for _ in range({d}):\n    for _ in range({h}):\n        row: {row.format(w=w)}"
    with pytest.raises(UserError, match=r"takes about (27|54) GB") as caught:
        made(spec_of(f"{head}\n{loops}"), params, 0, effort)
    assert caught.value.code == "too-large"
    assert effort.spent < 20_000


@pytest.mark.parametrize("width", ["n", "m"])
def test_a_matrix_of_100_megabytes_gets_one_test_at_full_size(width):
    head = "n: int(1, 3000)" + ("; m: int(1, 3000)" if width == "m" else "")
    plan = default_plan(
        spec_of(f"{head}\nfor _ in range(n):\n    a: array({width}, int(0, 10**9))")
    )
    (full,) = (test for test in plan if width in test.restrictions)
    assert (full.name, full.restrictions[width].fixed) == ("full-size", 3000)
    assert 30 < len(plan) <= 60


def test_pairs_of_names_that_differ_in_either_order_can_be_all_pairs():
    source = """n: int(1, 12); k: int(0, n * (n - 1) // 2)
names: array(n, word(1, 10, "a-z"))
assert distinct(names)
for _ in range(k):
    a: member(names); b: member(names); assert a != b
assert distinct([(min(x, y), max(x, y)) for x, y in zip(a, b)])"""
    assert drawn(source, {"n/at": 1, "k/at": 1, "input/plain": 1})[0]["k"] == 66


def test_a_huge_bound_is_no_fault_where_the_plan_or_other_fields_keep_inputs_small():
    huge = spec_of("n: int(1, 10**9)\na: array(n, int(-100, 100))")
    assert made(huge, {"n": 5}).startswith(b"5\n")
    with pytest.raises(UserError, match="about 4 GB"):
        made(huge, {"n": "max"})
    assert default_plan(spec_of(GRAPH.replace("3000", "n * n").replace("1000", "10**4")))
