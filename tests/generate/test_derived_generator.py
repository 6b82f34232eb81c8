from collections import Counter

import pytest

from pctool.base.errors import UserError
from pctool.base.parameters import Restriction
from pctool.inputs.generate import generate, parameter_names, size_parameters
from pctool.search.proposal import Proposal
from pctool.spec.validate.validator import read_document
from support.contest_specs import SPECS
from support.derived import made, spec_of


def document(name, params, seed=0):
    spec = spec_of(name)
    return read_document(spec, made(spec, params, seed))


@pytest.mark.parametrize("name", SPECS)
def test_random_draws_are_valid_varied_and_ask_only_for_listed_names(name):
    spec, asked, inputs = spec_of(name), set(), set()
    for seed in range(12):
        size = (12, 40, 300)[seed % 3]
        data = made(spec, {"input/size": size}, seed)
        restrictions = {"input/size": Restriction(choices=(size,))}

        proposal = Proposal(seed, restrictions, draw_seed=seed)

        def choose(parameter, proposal=proposal):
            asked.add(parameter.name)
            return proposal.choose(parameter)

        assert generate(spec, restrictions, choose, seed) == data
        inputs.add(data)
    assert len(inputs) >= 6
    assert asked <= set(parameter_names(spec))


@pytest.mark.parametrize(
    ("name", "params", "holds"),
    [
        ("connected-simple", {"n": 300, "m/at": 1}, lambda d: d["m"] == 300 * 299 // 2),
        ("connected-simple", {"n": 300, "m/at": 0}, lambda d: d["m"] == 299),
        ("connected-simple", {"m": 4950, "n/at": 0}, lambda d: d["n"] == 100),
        ("bipartite", {"n": 41, "m/at": 1}, lambda d: d["m"] == 20 * 21),
        ("increasing", {"n": 500, "top/at": 0}, lambda d: d["a"] == list(range(1, 501))),
        ("distinct-points", {"n": 10**4}, lambda d: len(d["x"]) == 10**4),
        ("matching", {"a": 30, "b": 20, "m/at": 1}, lambda d: d["m"] == 600),
        ("no-dead-ends", {"n": 500, "m/at": 1}, lambda d: d["m"] == 2000),
        ("no-dead-ends", {"n": 500, "m/at": 0}, lambda d: d["m"] == 500),
        ("so-many-colours", {"n": 900, "k": 7}, lambda d: len(d["a"]) == 900),
        ("so-many-colours", {"k": 900, "n/at": 0, "a/variety": 0}, lambda d: d["n"] == 900),
        ("partition", {"n": 1000, "total": 12345}, lambda d: sum(d["a"]) == 12345),
        ("walled-grid", {"h": 100, "w": 100}, lambda d: d["g"][-1] == "#" * 100),
        ("symmetric-matrix", {"n": 60, "d/shape": "uniform"}, lambda d: len({*d["d"][0]}) > 9),
        ("array", {"n": [5, 8], "a": [-1, 1]}, lambda d: 5 <= d["n"] <= 8 and max(d["a"]) <= 1),
        ("array", {"n": 99, "a/order": 0}, lambda d: d["a"] == sorted(d["a"])),
        ("array", {"n": 99, "a/order": 1}, lambda d: d["a"] == sorted(d["a"], reverse=True)),
        ("array", {"n": 99, "a": Restriction(choices=(3, 7))}, lambda d: {*d["a"]} <= {3, 7}),
        ("triplets", {"cases": 3, "len(phrase)": 9}, lambda d: [*map(len, d["phrase"])] == [9] * 3),
        ("arrays-in-cases", {"cases": 7, "n": 4}, lambda d: d["n"] == [4] * 7),
        ("arrays-in-cases", {"n": 50_000, "t/at": 1}, lambda d: d["t"] == 4),
        ("queries", {"n": 9, "q": 50, "kind": "sum"}, lambda d: {*d["kind"]} == {"sum"}),
        ("intervals", {"n": 9, "l/skew": 0, "l/width": 1}, lambda d: min(d["l"]) == 1),
    ],
)
def test_restrictions_hold_up_to_the_implied_bounds(name, params, holds):
    assert holds(document(name, params))


def test_cases_share_the_whole_bound_on_their_sum():
    full = {"t": 50, "n/at": 1, "n/spread": 0, "input/plain": 1}
    sizes = document("arrays-in-cases", full | {"cases/largest": 1, "cases/listing": "reversed"})
    assert sizes["n"] == [200_000 - 49] + [1] * 49


def test_maxima_that_multiply_out_keep_to_the_size_budget():
    data = made(spec_of("absurd-product"), {"t": 1000, "n/at": 1, "n/spread": 0, "input/plain": 1})
    assert 3 * 10**6 < len(data) <= 4 * 10**6


def test_a_knob_moves_a_count_of_triplets_one_way_to_its_extremes():
    counts = []
    for step in range(21):
        params = {"cases": 1, "len(phrase)": 200, "phrase/share": step / 20, "input/plain": 1}
        values = document("triplets", params)
        (ch,), (phrase,) = values["ch"], values["phrase"]
        counts.append(sum(phrase.startswith(ch * 3, i) for i in range(200)))
    assert counts == sorted(set(counts), reverse=True)
    assert (counts[0], counts[-1]) == (198, 0)


@pytest.mark.parametrize(("depth", "degree"), [(0, 99), (1, 2)])
def test_a_tree_goes_from_star_to_path(depth, degree):
    edges = document("tree", {"n": 100, "u-v/depth": depth})
    assert max(Counter(edges["u"] + edges["v"]).values()) == degree


def test_the_parameters_do_not_grow_with_the_input():
    spec, asked = spec_of("graphs-in-cases"), []
    restrictions = {"t": Restriction(choices=(200,)), "input/size": Restriction(choices=(5000,))}

    def choose(parameter):
        asked.append(parameter.name)
        return Proposal(0, restrictions, draw_seed=0).choose(parameter)

    generate(spec, restrictions, choose, 0)
    assert len(asked) == len(set(asked)) < 20
    assert {"t", "n", "m", "cases"} <= size_parameters(spec)


@pytest.mark.parametrize(
    ("name", "params", "message", "remedy"),
    [
        ("array", {"a/ordr": 0}, "no parameter 'a/ordr'", "did you mean 'a/order'"),
        ("array", {"cases": 2}, "no parameter 'cases'", "a"),
        ("array", {"n": 300_000}, "does not allow 300000", "1..200_000"),
        ("array", {"n": 2.5}, "does not allow 2.5", "integers"),
        ("array", {"n": "many"}, "'many' is not a number", "give a number"),
        ("array", {"a/order": 2}, "a/order cannot be 2", "0..1"),
        ("tree", {"u-v/labels": "sorted"}, "cannot be sorted", "shuffled"),
        ("connected-simple", {"n": 4, "m": 7}, "m: 7", "loosen"),
        ("arrays-in-cases", {"cases": 3, "n": 10**5}, "assert sum(n)", "of cases, n"),
        ("absurd-product", {"cases": 1000, "n": 10**5}, "200 MB", "loosen"),
        ("backspace", {"s": 5}, "a string cannot be 5", "len(s)"),
    ],
)
def test_a_bad_restriction_is_named_with_a_remedy(name, params, message, remedy):
    with pytest.raises(UserError) as caught:
        made(spec_of(name), params)
    assert message in caught.value.message
    assert remedy in caught.value.remedy


@pytest.mark.slow
def test_an_assert_that_chance_cannot_meet_is_named():
    condition = "sum(x * x for x in a) % 10**12 == 123456789012"
    spec = spec_of(f"n: int(1, 1000)\na: array(n, int(1, 10**9))\nassert {condition}")
    with pytest.raises(UserError, match=r"input.spec:3: .* meets assert sum\(x") as caught:
        made(spec, {})
    assert "generator of your own" in caught.value.remedy


def test_a_few_edges_are_spread_over_all_of_a_vast_range_of_vertices():
    spec = spec_of(
        "m: int(30, 30)\nfor _ in range(m):\n    u: int(1, 10**9); v: int(1, 10**9)\n"
        "assert simple(u, v)"
    )

    inputs = [made(spec, {}, seed) for seed in range(20)]

    assert all(max(map(int, data.split())) > 10**7 for data in inputs)
