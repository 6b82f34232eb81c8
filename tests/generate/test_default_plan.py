import re
from itertools import product

import pytest

from pctool.base.parameters import Restriction
from pctool.inputs.generate import default_plan
from pctool.spec.analysis.bounds import all_bounds, reached_bounds
from pctool.spec.validate.validator import read_document
from support.contest_specs import SPECS
from support.derived import made, spec_of

QUICK = ("array", "tree", "connected-simple", "maze", "stack", "intervals", "backspace", "floats")


def scaled_down(name):
    """The same spec with limits that make a whole plan cheap."""
    source = re.sub(r"10\*\*[45]\b|200_000|\b[25]0000?\b", "120", SPECS[name])
    return spec_of(re.sub(r"\b(1000|500|300)\b", "60", source).replace("0, 16", "0, 7"))


def inputs_of(spec):
    plan = default_plan(spec)
    assert 5 <= len(plan) <= 60
    inputs = {test.name: made(spec, test.restrictions, seed) for seed, test in enumerate(plan)}
    assert len(inputs) == len(plan)
    return inputs


@pytest.mark.parametrize("name", QUICK)
def test_the_plan_reaches_every_bound(name):
    spec = scaled_down(name)
    reached = {bound for data in inputs_of(spec).values() for bound in reached_bounds(spec, data)}
    assert [bound.label for bound in all_bounds(spec) if bound not in reached] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in SPECS if name not in QUICK])
def test_every_test_of_a_plan_can_be_made(name):
    assert "smallest" in inputs_of(scaled_down(name))


def named(spec, name):
    (test,) = (test for test in default_plan(spec) if test.name == name)
    return read_document(spec, made(spec, test.restrictions))


def test_names_say_what_the_tests_are():
    array, tree = scaled_down("array"), scaled_down("weighted-ordered-tree")
    assert named(array, "largest-high-values") == {"n": 120, "a": [10**9] * 120}
    assert named(array, "smallest") == {"n": 1, "a": [-(10**9)]}
    path = named(tree, "path")
    assert (path["u"], path["v"]) == (list(range(1, 120)), list(range(2, 121)))
    assert set(path["w"]) == {10**6}
    assert named(scaled_down("maze"), "largest-w-only")["h"] == 1


def test_small_cases_are_all_there():
    spec = spec_of('t: int(1, 14)\nfor _ in cases(t):\n    s: word(1, 99, "ab")')
    words = ["".join(word) for length in (1, 2, 3) for word in product("ab", repeat=length)]
    assert named(spec, "exhaustive")["s"] == words


def test_a_spec_with_few_inputs_gets_no_test_twice():
    spec = spec_of("n: int(1, 2)")
    assert sorted(made(spec, test.restrictions) for test in default_plan(spec)) == [b"1\n", b"2\n"]


def test_under_a_joint_bound_each_size_gets_its_top_with_the_rest_filling_the_room():
    grid = 'h: int(1, 200); w: int(1, 200)\n{}for _ in range(h):\n    row: word(w, w, "ab")'
    spec = spec_of(grid.format("assert h * w <= 1000\n"))
    plan = {test.name: test.restrictions for test in default_plan(spec)}

    for name, sizes in (("largest-h-first", b"200 5\n"), ("largest-w-first", b"5 200\n")):
        assert made(spec, plan[name]).startswith(sizes)
    assert not any(test.name.endswith("-first") for test in default_plan(spec_of(grid.format(""))))


@pytest.mark.parametrize("condition", ["simple(u, v)", "simple(u, v) and connected(n, u, v)"])
def test_many_small_graphs_have_cycles(condition):
    source = f"""n: int(2, 999); m: int(1, 999)
for _ in range(m):
    u: int(1, n); v: int(1, n); w: int(1, 10**9)
assert {condition}
"""
    inputs = inputs_of(spec_of(source))

    small = [data for name, data in inputs.items() if name.startswith(("small-", "tiny-"))]
    sizes = [tuple(map(int, data.split()[:2])) for data in small]
    assert 2 * sum(m >= n for n, m in sizes) > len(sizes), sizes


@pytest.mark.parametrize("field", ['word(n, n, "ab")', "array(n, int(1, 9))"])
def test_a_string_gets_as_much_of_a_small_test_as_an_array(field):
    spec = spec_of(f"t: int(1, 9)\nfor _ in cases(t):\n    n: int(1, 40)\n    s: {field}")
    assert named(spec, "tiny-3")["n"][0] >= 25


@pytest.mark.parametrize(
    ("selector", "condition", "one", "other"),
    [("int(1, 9)", "kind < 5", 4, 9), ('oneof("L", "T")', 'kind == "L"', "l", "t")],
)
def test_each_branch_of_a_format_gets_its_shapes(selector, condition, one, other):
    spec = spec_of(f"""kind: {selector}; n: int(2, 50)
if {condition}:
    a: array(n, int(1, 999))
else:
    for _ in range(n - 1):
        u: int(1, n); v: int(1, n)
    assert tree(n, u, v)
""")
    rising, star = named(spec, f"kind-{one}-ascending")["a"], named(spec, f"kind-{other}-star")

    assert len(rising) == 50 and rising == sorted(rising)
    assert [1 in edge for edge in zip(star["u"], star["v"], strict=True)] == [True] * 49


def test_an_empty_string_may_follow_another():
    spec = spec_of('for _ in cases(max=20):\n    a: word(0, 9, "a-z")\n    b: word(0, 9, "a-z")')
    documents = [read_document(spec, data) for data in inputs_of(spec).values()]
    assert any(a and not b for each in documents for a, b in zip(each["a"], each["b"], strict=True))


def test_small_balanced_strings_are_mostly_nested():
    spec = spec_of('s: word(2, 40, "()[]")\nassert balanced(s)')
    small = [data for name, data in inputs_of(spec).items() if name.startswith("small-")]
    assert 2 * sum(bool(re.search(rb"[(\[]{2}", data)) for data in small) > len(small) > 5


def test_points_in_a_tiny_circle_are_found_without_changing_its_radius():
    spec = spec_of("""n: int(1, 6); r: float(0.01, 5, digits=2)
for _ in range(n):
    x: float(-5, 5, digits=3); y: float(-5, 5, digits=3)
    assert x * x + y * y <= r * r
""")
    wishes = {"n/at": 1.0, "r/at": 0.0, "input/plain": 1}
    restrictions = {name: Restriction(choices=(value,)) for name, value in wishes.items()}
    assert made(spec, restrictions).startswith(b"6 0.01\n")


def test_the_trap_for_dijkstra_improves_a_hub_from_every_other_vertex():
    edges = "for _ in range(m):\n    u: int(1, n); v: int(1, n); w: int(1, 10**6)"
    spec = spec_of(
        f"n: int(3, 100); m: int(2, min(200, n * (n - 1) // 2))\n{edges}\nassert simple(u, v)"
    )
    trap, one_way = named(spec, "dijkstra-killer"), named(spec, "spfa-killer")
    assert trap["v"].count(99) == 98
    assert one_way["v"].count(51) == 50 and one_way["u"].count(51) == 49
