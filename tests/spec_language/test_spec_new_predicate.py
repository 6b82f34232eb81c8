"""This file adds a predicate, and no other file knows of it."""

import math
import subprocess
import sys

import pytest

from pctool.inputs.mutate.inputs import mutate_input
from pctool.inputs.shrink.shrinker import shrink
from pctool.rendering.report.figures import Graph, figure_in
from pctool.rendering.statement.derived.constraints import describe_constraints
from pctool.spec.parse.parser import parse_spec
from pctool.spec.predicates.record import PREDICATES, Edges, predicate
from pctool.spec.validate.standalone import standalone_validator
from pctool.spec.validate.validator import read_document, validate
from support.derived import made

NO_REMAINDER = 0


def _divides(step, number):
    return math.gcd(step, number) - step == NO_REMAINDER


def multiples(a, step=7):
    return all(_divides(step, number) for number in a)


def one_piece(n, u, v, start=1):
    reached = {start}
    for _ in u:
        reached |= {end for edge in zip(u, v, strict=True) if reached & set(edge) for end in edge}
    return reached == set(range(start, start + n))


def _drawn(rng, size, ranges, step):
    [(low, high)] = ranges
    return [[step * rng.randint(-(-low // step), high // step) for _ in range(size)]]


@pytest.fixture(autouse=True, scope="module")
def _registered():
    predicate(
        "a:ints step:int",
        lambda say: f"Each {say.elements()} is a multiple of {say.formula('step')}",
        draw=_drawn,
        repair=lambda columns, step: [[number - number % step for number in columns[0]]],
    )(multiples)
    predicate(
        "n:int u:ints v:ints start:int",
        lambda say: f"The edges {say.elements()} hang together",
        Edges(spanning=True),
    )(one_piece)
    yield
    del PREDICATES["multiples"], PREDICATES["one_piece"]


@pytest.fixture
def spec():
    return parse_spec("n: int(1, 500)\na: array(n, int(0, 10**9))\nassert multiples(a, step=1009)")


def test_it_is_validated_here_and_in_the_exported_file(spec, tmp_path):
    script = tmp_path / "validate.py"
    script.write_text(standalone_validator(spec))
    inputs = (b"2\n0 2018\n", b"2\n0 2019\n")

    runs = [subprocess.run([sys.executable, "-I", "-S", script], input=data) for data in inputs]

    assert [validate(spec, data) is None for data in inputs] == [True, False]
    assert [run.returncode for run in runs] == [42, 43]


def test_it_is_worded(spec):
    assert describe_constraints(spec)[-1] == "Each $a_{i}$ is a multiple of $1009$"


def test_it_is_drawn_where_luck_would_not_do(spec):
    assert len(set(read_document(spec, made(spec, {"n": 500}))["a"])) > 1


def test_it_is_mutated_and_shrunk(spec):
    data = b"4\n1009 20180 3027 100900\n"

    mutated = {mutate_input(spec, data, seed) for seed in range(40)}
    smallest = shrink(spec, data, lambda inputs: [each[-3:] != b"\n0\n" for each in inputs], 200)

    assert not any(validate(spec, each) for each in mutated)
    assert len({token for each in mutated for token in each.split()} - set(data.split())) > 5
    assert smallest == b"1\n1009\n"


def test_a_known_shape_is_built_and_pictured_with_no_code_of_its_own():
    spec = parse_spec(
        "n: int(2, 30); m: int(1, 29)\nfor _ in range(m):\n  a: int(1, n); b: int(1, n)\n"
        "assert one_piece(n, a, b)"
    )

    figure = figure_in(spec, read_document(spec, made(spec, {"n": 30})))

    assert isinstance(figure, Graph) and len(figure.edges) == 29
