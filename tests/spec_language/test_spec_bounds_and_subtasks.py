import random
from pathlib import Path

import pytest

from pctool.base.errors import Location, UserError
from pctool.spec.analysis.bounds import all_bounds, reached_bounds
from pctool.spec.parse.parser import parse_spec, with_constraints
from pctool.spec.validate.validator import validate
from support.spec_examples import EXAMPLES, damaged

HERE = Location(Path("problem.yaml"), 7)
EDGES = "for _ in range(m):\n  u: int(1, n); v: int(1, n)\n"


@pytest.mark.parametrize(
    ("source", "labels"),
    [
        ("N = 9\nl: int(1, N); r: int(l, N)", "l = 1, l = 9, r = l, r = 9"),
        ("l: int(1, 9); r: int(l + 1, 9)", "l = 1, r = l + 1, r = 9"),
        ("n: int(1, 8)\nassert n % 2 == 0", "n = 8"),
        ("x: float(0, 1 / 3); o: oneof('L', 'R')", "x = 0, o = 'L', o = 'R'"),
        ("a: array(3, int(1, 99))\nassert permutation(a)", "a = 1"),
        ("a: array(3, int(1, 99))\nassert max(a) < 50", "a = 1"),
        ("n: int(1, 99)\na: array(n, int(1, 9))\nassert distinct(a)", "n = 1, a = 1, a = 9"),
        ("p: array(2, (int(1, 2), word(1, 1, 'a')))", "p[i][0] = 1, p[i][0] = 2"),
        (
            f"n: int(2, 5); m: int(0, 99)\n{EDGES}  assert u < v\n"
            "assert connected(n, u, v) and simple(u, v)",
            "n = 2, n = 5, u = 1, v = n",
        ),
        ("n: int(9, 9); m: int(1, min(50, n))", "m = 1, m = n"),
        (
            "q: int(1, 9)\nfor _ in cases(q):\n  s: word(1, 9, 'a'); t: word(1, 8, 'a')\n"
            "assert sum(len(x) for x in s) + sum(len(x) for x in t) <= 9",
            "q = 1, len(s) = 1, len(t) = 1, len(t) = 8, "
            "sum(len(x) for x in s) + sum(len(x) for x in t) = 9",
        ),
        ("a: array(2, int(0, 1))\nassert sum(a) <= 3", "a = 0, a = 1"),
        (
            "for _ in cases(max=5):\n  match k:\n    case 1 | 2: x: int(0, 1)\n    case 3: pass",
            "k = 1 | 2, x = 0, x = 1, k = 3, cases = 1, cases = 5",
        ),
    ],
)
def test_only_bounds_that_may_be_reached_are_listed(source, labels):
    assert ", ".join(bound.label for bound in all_bounds(parse_spec(source))) == labels


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("tree", "a = -5, u = 1, v = n"),
        ("dependent", "l = 0, o = 'L', o = 'LR', r = n, x = 1.5"),
        ("updates", "kind = 1 | 19, kind = 10, kind = 9, r = 9, x = 0"),
        ("phrases", "len(phrase) = 0"),
        ("cases", "h = 0, mode = 1, p[i][1] = 1, w = 1"),
    ],
)
def test_an_input_reaches_its_bounds(name, labels):
    source, text = EXAMPLES[name]
    spec = parse_spec(source)

    assert ", ".join(sorted(map(str, reached_bounds(spec, text.encode())))) == labels
    assert not reached_bounds(spec, text.encode() + b"\n")


SUBTASKS = parse_spec(
    "t: int(1, 9)\n"
    "for _ in cases(t):\n"
    "    n: int(1, 99); s: word(1, 9, 'a-z')\n"
    "    a: array(n, int(-9, 9))\n"
    "    for _ in range(2):\n"
    "        match kind:\n"
    "            case 1: w: int(1, 9)\n"
    "            case 2: pass\n"
)
TWO_CASES = b"2\n1 ab\n5\n1 3\n1 1\n2 c\n-7 0\n2\n1 2\n"


@pytest.mark.parametrize(
    ("holds", "fails"),
    [
        ("n <= 2", "n < 2"),
        ("sum(n) <= 3", "sum(n) <= 2"),
        ("t == 2 and n <= t", "t == 2 and n < t"),
        ("len(s) <= 2", "len(s) >= 2"),
        ("all(abs(x) <= 7 for x in a)", "all(abs(x) < 7 for x in a)"),
        ("max(a) <= 5", "min(a) >= 0"),
        ("w >= 1", "w >= 2"),
        ("all(x <= 3 for x in w)", "all(x >= 1 for x in w)"),
        ("kind in (1, 2)", "kind == 1"),
        ("all(c in 'abc' for c in s)", "all(c != 'c' for c in s)"),
        ("kind == 2 or w < 4", "kind == 1 and w < 4"),
    ],
)
def test_a_constraint_holds_in_every_round(holds, fails):
    assert validate(with_constraints(SUBTASKS, [holds], HERE), TWO_CASES) is None
    assert validate(with_constraints(SUBTASKS, [fails], HERE), TWO_CASES)


def test_plain_limits_narrow_the_fields():
    limits = ["2 <= n < 10", "len(s) <= n", "all(abs(x) <= 1 for x in a)", "kind != 2"]
    spec = with_constraints(SUBTASKS, [*limits, "all(c in 'ab' for c in s)"], HERE)

    _, n, s, a, kind, _ = (field.type for field in spec.fields)
    assert (n.low.data, n.high.data, s.charset.chars) == (2, 9, "ab")
    assert (s.high.names, a.items[0].low.data, kind.values) == ({"n"}, -1, (1,))
    assert spec.digest != SUBTASKS.digest


@pytest.mark.parametrize(
    "constraint",
    [
        "n <= 2",
        "w > n",
        "len(s) == n",
        "max(w) <= t",
        "all(x < len(a) + 5 for x in a)",
        "w in [1, 3]",
    ],
)
def test_narrowing_changes_no_verdict(constraint):
    narrowed = with_constraints(SUBTASKS, [constraint], HERE)
    plain = with_constraints(SUBTASKS, [f"not not ({constraint})"], HERE)
    rng = random.Random(constraint)
    for _ in range(300):
        data = damaged(b"1\n1 a\n2\n1 3\n2\n", rng, [b"1", b"2", b"7", b"a"])
        assert bool(validate(narrowed, data)) == bool(validate(plain, data))


@pytest.mark.parametrize(
    ("constraint", "words"),
    [("nn <= 2", "'n'"), ("n = 2", "k == 1"), ("n <= 10^2", "**"), ("s < 3", "str"), ("", "one")],
)
def test_a_bad_constraint_is_reported_where_it_was_typed(constraint, words):
    with pytest.raises(UserError) as caught:
        with_constraints(SUBTASKS, [constraint], HERE)

    assert caught.value.location == HERE
    assert words in caught.value.message + caught.value.remedy


@pytest.mark.slow
@pytest.mark.parametrize("gap", [0, 1])
def test_a_long_chain_of_fields_has_its_bounds_listed(gap):
    fields = "".join(f"a{i + 1}: int(a{i} + {gap}, 1000)\n" for i in range(399))

    labels = set(map(str, all_bounds(parse_spec(f"a0: int(1, 1000)\n{fields}"))))

    assert {"a0 = 1", "a399 = 1000"} <= labels
    assert ("a0 = 1000" in labels) == (gap == 0)
