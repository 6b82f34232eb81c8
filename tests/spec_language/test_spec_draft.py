import random
import re

import pytest

from pctool.spec.infer.draft import draft_spec
from pctool.spec.parse.parser import parse_spec
from pctool.spec.validate.validator import validate
from support.spec_examples import damaged

rng = random.Random()


def numbers(count, top=1000):
    return " ".join(str(rng.randint(1, top)) for _ in range(count))


def letters(count, alphabet="abcdefghij"):
    return "".join(rng.choices(alphabet, k=count))


def array(n, _):
    return [n, numbers(n)]


def grid(n, m):
    return [f"{n} {m}", *(letters(m, "01") for _ in range(n))]


def queries(n, m):
    rows = (rng.choice([f"add {numbers(2)}", f"ask {numbers(1)}", "undo"]) for _ in range(m))
    return [f"{n} {m}", numbers(n), *rows]


def several(case, m):
    return [line for _ in range(m) for line in case(rng.randint(1, 9), rng.randint(1, 9))]


FORMATS = {
    "x: int; y: float": lambda n, m: [f"{n} {m}.25"],
    "n: int / a: array(n, int)": array,
    "n: int; m: int / for _ in range(n): / x: word": grid,
    "n: int / for _ in range(n): / a: array(n, int)": lambda n, _: [n, *map(numbers, [n] * n)],
    "n: int / for _ in range(n - 1): / u: int; v: int / assert tree(n, u, v)": lambda n, _: [
        n,
        *(f"{rng.randint(1, i)} {i + 1}" for i in range(1, n)),
    ],
    "n: int; m: int; q: int / for _ in range(m): / u: int; v: int; w: int / "
    "for _ in range(q): / x: int": lambda n, m: [
        f"{numbers(1)} {n} {m}",
        *map(numbers, [3] * n + [1] * m),
    ],
    "n: int / for _ in range(n): / k: int; a: array(k, int)": lambda n, _: [
        n,
        *(f"{k} {numbers(k)}" for k in rng.choices([1, 2, 5], k=n)),
    ],
    "n: int; m: int / a: array(n, int) / for _ in range(m): / match kind: / "
    'case "add": x: int; y: int / case "ask": z: int / case "undo": pass': queries,
    "t: int / for _ in cases(t): / n: int / a: array(n, int)": lambda _, m: [m, *several(array, m)],
    'for _ in cases(max=#, until="0"): / n: int / a: array(n, int)': lambda _, m: [
        *several(array, m),
        0,
    ],
    "for _ in cases(max=#): / x: int; y: int": lambda n, _: map(numbers, [2] * n),
    "for _ in range(9): / x: word": lambda *_: map(letters, [9] * 9),
    "n: int / for _ in range(n): / s: text": lambda n, _: [
        n,
        *(letters(12, 'ab"\\- ') for _ in range(n)),
    ],
}


def inputs_of(make):
    rng.seed(1)
    sizes = [(rng.randint(2, 30), rng.randint(1, 30)) for _ in range(12)]
    return ["".join(f"{line}\n" for line in make(n, m)).encode() for n, m in sizes]


def outline(source):
    lines = [line.strip() for line in source.splitlines()[1:]]
    text = re.sub(r"(word|text)\(.*", r"\1", "\n".join(lines))
    text = re.sub(r"(int|float)\([^()]*\)", r"\1", text)
    return re.sub(r"max=\d+", "max=#", text).replace("\n", " / ")


@pytest.mark.parametrize("expected", FORMATS)
def test_the_draft_finds_the_format(expected):
    assert outline(draft_spec(inputs_of(FORMATS[expected]))) == expected


def test_bounds_are_those_observed():
    inputs = [b"3 2\n1 3\n2 1\n", b"5 1\n2 5\n", b"100000 3\n7 8\n1 2\n-4 1\n"]

    assert draft_spec(inputs).splitlines()[1:] == [
        "n: int(3, 10**5); m: int(1, 3)",
        "for _ in range(m):",
        "    u: int(-4, 7); v: int(1, n)",
    ]


@pytest.mark.parametrize("inputs", [[], [b""], [b"\xff\n"], [b"1 2\n3\n4 5 6\n", b"9 9 9 9\n"]])
def test_there_is_no_draft_for_tests_with_no_pattern(inputs):
    assert draft_spec(inputs) is None


@pytest.mark.parametrize("expected", FORMATS)
def test_any_draft_accepts_all_its_inputs(expected):
    inputs = inputs_of(FORMATS[expected])[:4]
    for _ in range(8):
        changed = [damaged(inputs[0], rng), *inputs[1:]]
        if source := draft_spec(changed):
            assert not any(validate(parse_spec(source), data) for data in changed)


def test_a_permutation_is_noticed_and_counted_from_where_it_starts():
    def last_line(*inputs):
        return draft_spec(inputs).splitlines()[-1]

    assert last_line(b"3\n2 3 1\n", b"5\n5 1 4 2 3\n") == "assert permutation(a)"
    assert last_line(b"3\n1 2 0\n", b"5\n4 0 3 1 2\n") == "assert permutation(a, start=0)"
    assert "assert" not in last_line(b"3\n2 3 2\n", b"5\n5 1 4 2 3\n")
