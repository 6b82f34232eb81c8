from collections import Counter
from itertools import accumulate
from random import Random

import pytest

from pctool.inputs.generate import default_plan
from pctool.inputs.refit import refit
from pctool.spec.validate.validator import read_document, validate
from pctool.spec.validate.writer import write_document
from support.derived import drawn, made, spec_of
from support.random_specs import random_spec
from support.spec_examples import STATE_EXAMPLES

HELD = STATE_EXAMPLES["held"][0]
FORMATS = {
    "a stack that ends empty": """q: int(2, 2000)
s = stack()
for _ in range(q):
    match op:
        case "push": x: int(1, 99); s.push(x)
        case "pop": s.pop()
assert len(s) == 0""",
    "a running total": """q: int(1, 2000)
total = 0
for _ in range(q):
    x: int(1, 10**6)
    total += x
    assert total <= 10**6""",
    "a balance": """q: int(1, 2000)
cash = 0
for _ in range(q):
    match op:
        case "in": x: int(1, 1000); cash += x
        case "out": x: int(1, 1000); cash -= x
    assert 0 <= cash <= 5000""",
    "prefix sums of an array": """q: int(1, 2000)
a: array(q, int(-9, 9))
total = 0
for i in range(q):
    total += a[i]
    assert total >= 0
assert total == 0""",
    "times that rise": """q: int(1, 2000)
last = 0
for _ in range(q):
    t: int(last + 1, 10**9); last = t""",
    "a small queue": """q: int(1, 2000)
line = queue()
for _ in range(q):
    kind: oneof(1, 2)
    if kind == 1:
        name: word(1, 8, "a-z"); assert name not in line; line.push(name)
    else:
        line.pop()
    assert len(line) <= 10""",
    "a spanning tree": """n: int(2, 2001); q: int(n - 1, n - 1)
parts = union_find(n)
for _ in range(q):
    u: int(1, n); v: int(1, n); assert parts.find(u) != parts.find(v); parts.union(u, v)""",
    "small components": """n: int(1000, 10**4); q: int(1, 2000)
parts = union_find(n)
for _ in range(q):
    match op:
        case "join": u: int(1, n); v: int(1, n); parts.union(u, v); assert parts.size(u) <= 5
        case "ask": u: int(1, n); v: int(1, n); assert parts.same(u, v)""",
    "edges that come and go": STATE_EXAMPLES["edges"][0].replace("1000", "2000"),
    "two members at once": """q: int(1, 2000)
s = set()
for _ in range(q):
    match op:
        case "+": x: int(1, 10**9); assert x not in s; s.add(x)
        case "merge": a: member(s); b: member(s); assert a != b; s.remove(a); s.remove(b)""",
}


def sizes(document):
    return list(accumulate({"+": 1, "-": -1, "?": 0}[op] for op in document["op"]))


@pytest.mark.parametrize("name", FORMATS)
def test_everyday_state_is_built_at_full_size_in_linear_work(name):
    document, effort = drawn(FORMATS[name], {"q": 2000, "input/plain": 1})
    assert document["q"] == 2000
    assert effort < 40 * 2000


@pytest.mark.parametrize("name", STATE_EXAMPLES)
def test_draws_in_any_shape_are_valid(name):
    spec = spec_of(STATE_EXAMPLES[name][0])
    assert len({made(spec, {"input/size": 200}, seed) for seed in range(6)}) > 3


def test_a_total_is_spread_over_the_rounds():
    x = drawn(FORMATS["a running total"], {"q": 2000, "input/plain": 1})[0]["x"]
    assert sum(x[1000:]) > 400_000


@pytest.mark.parametrize(
    ("knobs", "holds"),
    [
        ({}, lambda held: max(held) > 400 and held[-1] > 300),
        ({"held/course": "waves", "held/peak": 1}, lambda held: 0 in held[held.index(400) :]),
        ({"held/course": "waves", "held/peak": 0.05}, lambda held: held.count(0) > 100),
        ({"held/course": "free"}, lambda held: max(held) < 150),
    ],
)
def test_knobs_say_how_large_the_state_grows(knobs, holds):
    assert holds(sizes(drawn(HELD, {"q": 2000, "input/plain": 1} | knobs)[0]))


def test_weights_set_the_mix_of_operations():
    knobs = {"q": 2000, "op/weight-+": 0.7, "op/weight--": 0.1, "input/plain": 1}
    mix = Counter(drawn(HELD, knobs)[0]["op"])
    assert [round(mix[op] / 200) for op in "+-?"] == [7, 1, 2]


@pytest.mark.parametrize(
    ("which", "pick"),
    [("oldest", lambda s: s[0]), ("newest", lambda s: s[-1]), ("least", min), ("greatest", max)],
)
def test_a_knob_says_which_member_is_picked(which, pick):
    knobs = {"q": 300, "held/pick": which, "input/plain": 1}
    document, held = drawn(HELD, knobs)[0], []
    for op, x in zip(document["op"], document["x"], strict=True):
        if op == "+":
            held.append(x)
        elif op == "-":
            assert x == pick(held)
            held.remove(x)
    assert document["op"].count("-") > 30


def test_joined_components_come_in_the_shapes_of_trees():
    star = drawn(FORMATS["a spanning tree"], {"n": 100, "u-v/depth": 0})[0]
    assert max(Counter(star["u"] + star["v"]).values()) == 99


def test_the_default_plan_has_tests_of_the_state():
    names = {test.name for test in default_plan(spec_of(HELD))}
    assert {"held-fill-then-drain", "held-oldest-first", "held-nearly-empty"} <= names


@pytest.mark.parametrize("seeds", [range(8), pytest.param(range(8, 200), marks=pytest.mark.slow)])
def test_whatever_is_drawn_or_refitted_for_a_random_spec_is_valid(seeds):
    for seed in seeds:
        rng = Random(seed)
        spec = random_spec(rng, state=seed % 2 == 1)
        documents = [read_document(spec, made(spec, {}, 2 * seed + turn)) for turn in (0, 1)]
        assert refit(spec, documents[0]) == documents[0]
        mixed = refit(spec, {name: rng.choice(documents)[name] for name in spec.types})
        if mixed is not None and "assert" not in spec.source and "until" not in spec.source:
            assert validate(spec, write_document(spec, mixed)) is None, spec.source
