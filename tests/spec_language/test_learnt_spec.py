import re

import pytest

from pctool.spec.infer.learn.learner import learnt_spec
from pctool.spec.infer.learn.probing import OutOfTime, furthest
from pctool.spec.parse.parser import parse_spec
from pctool.spec.validate.validator import validate
from support.derived import made
from support.hidden_specs import HIDDEN, SpecOracle, samples_of

QUICK = ("cases with a sum", "weighted tree", "maze", "queries of one width", "reals", "names")


def learnt(source, *samples, oracle=SpecOracle, **options):
    judge = oracle(source, **options)
    return learnt_spec([sample.encode() for sample in samples], judge, judge.hints)


def body(source):
    return [line.strip() for line in source.splitlines() if not line.startswith("#")]


def large_numbers(source):
    """Those that only a true bound could have put there."""
    written = re.findall(r"(?:\d \* )?10\*\*\d+|[1-9]\d*", re.sub(r'".*?"', "", source))
    return {number for number in map(eval, written) if number > 12}


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[] if n in QUICK else pytest.mark.slow) for n in HIDDEN]
)
def test_from_samples_alone_it_finds_the_validators_spec(name):
    oracle = SpecOracle(HIDDEN[name][0])

    source = learnt_spec(samples_of(name), oracle, oracle.hints)

    # The greatest prime below a bound is as good as the bound.
    assert large_numbers(source.replace("999983", "10**6")) == large_numbers(HIDDEN[name][0])
    assert oracle.runs < 1200
    spec = parse_spec(source)
    for seed in range(4):
        assert validate(oracle.spec, made(spec, {"input/size": 60}, seed)) is None
        assert validate(spec, made(oracle.spec, {"input/size": 60}, seed)) is None


def test_a_validator_that_says_nothing_is_given_whole_inputs():
    hidden = "n: int(1, 3000)\na: array(n, int(1, n))\nassert distinct(a)"

    source = learnt(hidden, "3\n2 3 1\n", is_silent=True)

    assert body(source) == ["n: int(1, 3000)", "a: array(n, int(1, n))", "assert permutation(a)"]


def test_a_bound_that_the_source_does_not_spell_is_found():
    assert body(learnt("n: int(-(7 * 11), 3**13)", "5\n")) == ["x: int(-77, 1594323)"]


def test_a_count_beyond_any_input_keeps_its_stated_bound():
    source = learnt("n: int(2, 100000001)\na: array(n, int(0, 9))", "3\n1 2 3\n")
    assert body(source)[0] == "n: int(2, 100000001)"


def test_where_the_validator_sets_no_bound_the_tests_do():
    spec = parse_spec(learnt("n: int(1, 10**2000)", "5\n", "40\n", oracle=Lenient))
    assert [not validate(spec, b"%d\n" % n) for n in (-1, 5, 40, 1000)] == [0, 1, 1, 0]


class Lenient(SpecOracle):
    def accepts(self, inputs):
        return [bool(re.fullmatch(rb"-?\d+\n", data)) for data in inputs]


def test_a_rule_that_it_cannot_find_does_not_pass_for_a_bound():
    hidden = """n: int(1, 500)
for _ in range(n):
    x: int(-5000, 5000); r: int(1, 700)
assert all(abs(x[i] - x[j]) > r[i] + r[j] for i in range(n) for j in range(i))"""

    lines = body(learnt(hidden, "3\n0 2\n10 3\n20 1\n"))

    assert lines[0] == "n: int(1, 500)"
    assert lines[2] == "u: int(-5000, 5000); v: int(1, 700)"


def test_every_test_is_accepted_even_one_that_breaks_a_rule_of_the_small_ones():
    hidden = "n: int(1, 9000)\na: array(n, int(1, 9000))\nassert n > 5000 or distinct(a)"
    large = "9000\n" + " ".join(["7000"] * 9000) + "\n"
    small = ["3\n2 3 1\n", "2\n5 9\n", "1\n4\n"]

    assert "distinct" in learnt(hidden, *small)
    assert validate(parse_spec(learnt(hidden, *small, large)), large.encode()) is None


@pytest.mark.parametrize("runs", [0, 30, 60, 120, 250])
def test_when_the_time_runs_out_the_spec_still_accepts_the_tests(runs):
    class Hurried(SpecOracle):
        def accepts(self, inputs):
            if self.runs >= runs:
                raise OutOfTime
            return super().accepts(inputs)

    [sample] = samples_of("weighted tree")

    source = learnt(HIDDEN["weighted tree"][0], sample.decode(), oracle=Hurried)

    assert validate(parse_spec(source), sample) is None
    assert "A draft" in source or ("The time ran out" in source and "10**5" in source)


@pytest.mark.parametrize("width", [1, 4])
@pytest.mark.parametrize("most", [3, 4, 999, 1000, 1001, 2**31 - 1, 10**18, 10**30])
def test_the_search_finds_the_greatest_number_that_passes(most, width):
    def passes(numbers):
        return [number <= most for number in numbers]

    assert furthest(passes, 3, 10**30, {10, 1000, 10**9}, width) == most


def test_a_vertex_that_a_rule_of_the_whole_graph_holds_back_is_no_kind_of_query():
    hidden = (
        "n: int(1, 200); m: int(0, 250)\n"
        "for _ in range(m):\n    u: int(1, n); v: int(1, n); w: int(0, 10**6)\n"
        "assert simple(u, v)\n"
        "E = set(zip(u + v, v + u))\n"
        "assert all((x, z) in E for x, y in E for k, z in E if k == y and x != z)"
    )
    triangles = "6 6\n5 6 60\n2 5 20\n6 2 21\n1 3 40\n3 4 50\n4 1 30\n"

    assert "match" not in learnt(hidden, "5 4\n3 1 37\n2 5 28\n1 4 71\n3 4 98\n", triangles)


def test_vertices_stay_below_n_though_only_some_columns_reach_it():
    lax = "n: int(1, 10**5); m: int(0, 10**6)\nfor _ in range(m):\n"
    lax += "    u: int(1, 10**5); v: int(1, 10**5)"

    source = learnt(lax, "4 3\n1 3\n2 3\n3 4\n", "6 2\n1 2\n5 6\n")

    assert "u: int(1, n); v: int(1, n)" in body(source)


def test_points_with_negative_coordinates_are_no_edges():
    hidden = "n: int(1, 99)\nfor _ in range(n):\n    x: int(-500, 500); y: int(-500, 500)\n"

    source = learnt(hidden + "assert distinct(x, y)", "3\n1 7\n4 2\n9 5\n")

    assert body(source)[-1].startswith("assert distinct(")
