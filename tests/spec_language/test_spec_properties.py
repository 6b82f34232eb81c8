"""What holds for every random spec, with state or without."""

import random
import re

import pytest

from pctool.inputs.mutate.inputs import mutate_input
from pctool.inputs.shrink.shrinker import shrink
from pctool.spec.analysis.bounds import all_bounds, reached_bounds
from pctool.spec.parse.parser import parse_spec
from pctool.spec.validate.standalone import standalone_validator
from pctool.spec.validate.validator import read_document, validate
from pctool.spec.validate.writer import write_document
from support.random_specs import random_input, random_spec
from support.spec_examples import damaged

SEEDS = [range(6), pytest.param(range(6, 80), marks=pytest.mark.slow)]
both_kinds = pytest.mark.parametrize("state", [False, True])


def examples(seeds, state):
    for seed in seeds:
        rng = random.Random(seed)
        spec = random_spec(rng, state)
        if data := random_input(spec, rng):
            yield spec, data, rng


def exported(spec):
    """The exported file's verdict, worked out by its own code alone."""
    names = {"__name__": "validator"}
    exec(standalone_validator(spec), names)

    def verdict(data):
        try:
            names["Reader"](data).run(names["read"], names["SITES"])
        except names["InvalidInput"] as invalid:
            return tuple(invalid.violation)
        return None

    return verdict


@both_kinds
@pytest.mark.parametrize("seeds", SEEDS)
def test_the_exported_validator_agrees_with_ours(seeds, state):
    verdicts = set()
    for spec, data, rng in examples(seeds, state):
        theirs, lines = exported(spec), data.splitlines(keepends=True)
        cut = rng.randrange(len(lines))
        reordered = b"".join(lines[:cut] + lines[cut:][::-1])
        for each in (data, reordered, *(damaged(data, rng) for _ in range(15))):
            assert theirs(each) == validate(spec, each), spec.source
            verdicts.add(theirs(each) is None)

    assert verdicts == {False, True}


@both_kinds
@pytest.mark.parametrize("seeds", SEEDS)
def test_what_is_mutated_or_shrunk_is_valid(seeds, state):
    made = tries = 0
    for spec, data, _ in examples(seeds, state):
        seen = [mutate_input(spec, data, seed, others=[data]) for seed in range(8)]
        made, tries = made + sum(map(bool, seen)), tries + len(seen)

        def still_fails(inputs, seen=seen):
            seen.extend(inputs)
            return [len(each) % 3 > 0 for each in inputs]

        shrink(spec, data, still_fails, 20)

        assert [each for each in seen if each and validate(spec, each)] == [], spec.source
        assert write_document(spec, read_document(spec, data)) == data

    assert made > 0.9 * tries


@pytest.mark.parametrize("seeds", SEEDS)
def test_state_stays_within_its_type(seeds):
    for spec, data, _ in examples(seeds, True):
        indent = re.search(r"( *)for _ in range\(q\)", spec.source)[1] + "    "
        checks = []
        for state in spec.states:
            name, kind = state.name, state.type
            value = name if state.kind == "counter" else f"len({name})"
            checks.append(f"{kind.span.low} <= {value} <= {kind.span.high}")
            if state.kind != "union_find" and kind.items and kind.items[0].kind == "int":
                span = kind.items[0].span
                checks.append(f"all({span.low} <= m <= {span.high} for m in {name})")
        checked = parse_spec(f"{spec.source}{indent}assert {' and '.join(checks)}\n")

        assert validate(checked, data) is None, checked.source


HUGE = "1" + "0" * 5000


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("M = 10**5000\nn: int(-M, M); k: int(n, M)\nassert n + k <= 2 * M", f"-{HUGE} {HUGE}"),
        ("n: int(1, 10**5000)\na: array(n, int(10**4999, 10**5000))", f"1\n{HUGE}"),
        ("x: float(0, 10**5000); y: oneof(1, 10**5000)", f"{HUGE} {HUGE}"),
        ("s = set()\nx: int(1, 10**5000); s.add(x)\ny: member(s)", f"{HUGE}\n{HUGE}"),
        ("t = 0\nfor _ in cases(max=10**5000):\n  x: int(1, 10**5000 - t); t += x", HUGE),
    ],
    ids=range(5),
)
def test_a_huge_bound_breaks_nothing(source, text):
    spec, data = parse_spec(source), f"{text}\n".encode()

    mutated = [mutate_input(spec, data, seed) for seed in range(5)]
    shrunk = shrink(spec, data, lambda inputs: [True] * len(inputs), 20)

    assert {exported(spec)(each) for each in (data, shrunk, *filter(None, mutated))} == {None}
    assert len(shrunk) < len(data)
    assert set() < reached_bounds(spec, data) <= set(all_bounds(spec))
