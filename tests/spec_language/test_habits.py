"""The rules that all tests keep are found, and their bounds are not among them."""

from random import Random

import pytest

from pctool.spec.infer.habits import habits_spec
from pctool.spec.parse.parser import parse_spec
from pctool.spec.validate.validator import validate


def graph(seed):
    rng = Random(seed)
    n = 4 + seed
    edges = [(rng.randrange(1, v), v) for v in range(2, n + 1)] + [(1, n), (2, n)][: seed % 3]
    rows = [f"{' '.join(map(str, rng.sample(edge, 2)))} {rng.randint(1, 3)}" for edge in edges]
    return "\n".join([f"{n} {len(rows)}", *rows, ""]).encode()


def prices(seed):
    rng = Random(seed)
    names = rng.sample(["ash", "birch", "cedar", "elm", "fir", "larch", "oak", "yew"], 2 + seed % 6)
    rows = [f"{name}{'s' * seed} {rng.randint(8, 10)}" for name in names]
    return "\n".join([str(len(rows)), *rows, ""]).encode()


def breach(make, text):
    violation = validate(parse_spec(habits_spec([make(seed) for seed in range(12)])), text.encode())
    return violation and violation.message


@pytest.mark.parametrize(
    ("make", "text", "rule"),
    [
        (graph, "2 1\n1 3 1\n", "v <= n"),
        (graph, "2 2\n1 2 1\n2 2 1\n", "u != v"),
        (graph, "4 3\n1 2 1\n2 3 1\n3 1 2\n", "connected(n, u, v)"),
        (prices, "2\noak 8\noak 9\n", "distinct(u)"),
        (prices, "1\n#1 8\n", "u: "),
    ],
)
def test_a_broken_habit_is_named(make, text, rule):
    assert rule in breach(make, text)


@pytest.mark.parametrize(
    ("make", "text"), [(prices, "0\n"), (prices, f"1\n{'z' * 500} -1000000000000\n")]
)
def test_a_size_that_no_test_has_is_no_breach(make, text):
    assert breach(make, text) is None


def test_a_few_tests_show_no_habit():
    assert habits_spec([graph(seed) for seed in range(9)]) is None
