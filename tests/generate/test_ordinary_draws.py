from collections import Counter
from itertools import pairwise

import pytest

from pctool.inputs.generate import generate
from pctool.search.proposal import draw
from support.derived import made, restriction, spec_of

ARRAY = "n: int(1, 200_000)\na: array(n, int(1, 10**9))"


def drawn(source, params, count):
    spec, restrictions = spec_of(source), {k: restriction(v) for k, v in params.items()}
    inputs = (generate(spec, restrictions, draw(s, restrictions).choose, s) for s in range(count))
    return [[int(token) for token in data.split()] for data in inputs]


def looks_random(values):
    rises = sum(a < b for a, b in pairwise(values))
    is_wide = min(values) < 10**8 and max(values) > 9 * 10**8
    return is_wide and len(set(values)) == len(values) and 35 < rises < 65


def test_most_draws_are_ordinary_and_some_are_patterned():
    ordinary = sum(looks_random(tokens[1:]) for tokens in drawn(ARRAY, {"n": 100}, 80))
    assert 52 <= ordinary <= 72


def test_small_draws_do_not_repeat():
    assert len({tuple(tokens) for tokens in drawn(ARRAY, {"n": [2, 8]}, 20)}) == 20


def test_a_lone_number_uses_its_whole_range():
    assert sum(k > 10**17 for (k,) in drawn("k: int(0, 10**18)", {}, 40)) >= 24


def test_a_named_knob_holds_in_an_ordinary_draw():
    assert all(len(set(t[1:])) <= 2 for t in drawn(ARRAY, {"n": 20, "a/width": 0}, 12))


@pytest.mark.parametrize("bound", [1, 3, 1000])
def test_an_exact_sum_with_a_banned_value_is_met_at_full_size(bound):
    spec = spec_of(
        f"n: int(1, 3000)\na: array(n, int(-{bound}, {bound}))\n"
        "assert sum(a) == 0 and all(x != 0 for x in a)"
    )
    for seed in range(3):
        assert made(spec, {"n": 3000}, seed).startswith(b"3000\n")


def test_an_ordinary_tree_is_neither_a_star_nor_a_path():
    tokens = made(spec_of("tree"), {"n": 2000, "input/plain": 1}).split()[1:]
    degrees = Counter(Counter(tokens).values())
    assert max(degrees) < 20
    assert 300 < degrees[1] < 1500
