from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pctool.base.errors import UserError
from pctool.base.parameters import Parameter
from pctool.execution.jobs import Generate, Limits
from pctool.execution.process.requests import BadRequest, parse_request
from support.running import python

ASKING = python("""
    def ask(request):
        print("TU_PARAM_REQ", request, flush=True)
        return input()
    print("start", end=" ")
    n = int(ask("n ((type int) (min 1) (max 1e+05) (log true))"))
    print("x" * n)
    print(ask("shape ((type choice) (choices (star 512)))"), end="")
""")


def highest(parameter):
    return parameter.choices[-1] if parameter.choices else parameter.high


def test_requests_are_answered_and_cut_from_the_output(engine):
    result = engine.one(Generate(ASKING, choose=highest))
    assert engine.read(result.output) == b"start " + b"x" * 10**5 + b"\n512"
    assert result.replies == ("100000", "512") and result.failure is None
    assert [(s.parameter, s.value) for s in result.settings] == [
        (Parameter("n", "int", 1, 10**5, log=True), 10**5),
        (Parameter("shape", "choice", choices=("star", 512)), 512),
    ]
    replayed = engine.one(Generate(ASKING, replies=result.replies))
    assert (replayed.output, replayed.settings) == (result.output, result.settings)


@pytest.mark.parametrize(("replies", "words"), [(("5",), "no value"), (("0", "star"), "not suit")])
def test_a_replay_that_no_longer_fits_fails(engine, replies, words):
    assert words in engine.one(Generate(ASKING, replies=replies)).failure


def test_a_request_may_come_a_byte_at_a_time(engine):
    slow = python("""
        import os, time
        for byte in b"1 TU_PARAM_REQ n ((type int) (min 2) (max 2))\\r\\n":
            os.write(1, bytes([byte])); time.sleep(0.001)
        print(input(), "TU_PARAM", end="")""")
    assert engine.read(engine.one(Generate(slow, choose=highest)).output) == b"1 2 TU_PARAM"


def test_a_plain_generator_gets_its_arguments_and_no_input(engine):
    plain = python("import sys; print(*sys.argv[1:], sys.stdin.read())")
    result = engine.one(Generate(plain, ("-Pp", "0.1", "-Pseed", "7", "--interactive")))
    assert engine.read(result.output) == b"-Pp 0.1 -Pseed 7 --interactive \n"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("print('TU_PARAM_REQ n ((type int) (min 9) (max 1))', flush=True); input()", "empty"),
        ("print('TU_PARAM_REQ n ((type int) (min 1)', flush=True); input()", "malformed"),
        ("print('TU_PARAM_REQ n ((type', end='')", "no line end"),
        ("import os; os.write(1, b'TU_PARAM_REQ n ((type'); input()", "no line end"),
        ("while True: print('TU_PARAM_REQ n ((type int) (min 1) (max 1e30))')", "does not read"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_damaged_dialogue_fails_clearly(engine, source, words):
    assert words in engine.one(Generate(python(source), (), highest, Limits(20))).failure


def test_the_choosers_error_reaches_the_caller_and_the_engine_goes_on(engine):
    def refuse(parameter):
        raise UserError(None, "outside the plan", "widen it")

    with pytest.raises(UserError, match="outside the plan"):
        engine.one(Generate(ASKING, choose=refuse))
    assert all(not result.failure for result in engine.run([Generate(ASKING, choose=highest)] * 3))


PIECES = [*"() \t\0é-.", "type", "int", "min", "choices", "nan", "1e999", "9" * 500, "1.5"]


@settings(max_examples=300)
@given(
    st.sampled_from(["int", "float"]),
    st.integers(0, 40),
    st.integers(0, 3),
    st.sampled_from(PIECES),
)
def test_a_damaged_request_is_refused_or_sound(kind, at, cut, piece):
    line = f" n ((type {kind}) (min -3) (max 70))"
    with suppress(BadRequest):
        parameter = parse_request((line[:at] + piece + line[at + cut :]).encode())
        assert parameter.low <= parameter.high < float("inf")
        assert type(parameter.low).__name__ == parameter.kind == kind


@pytest.mark.slow
def test_a_request_that_is_never_flushed_fails_long_before_the_wall_limit(engine):
    source = (
        "import sys; print('TU_PARAM_REQ n ((type int) (min 1) (max 2))'); sys.stdin.readline()"
    )
    result = engine.one(Generate(python(source), choose=highest))
    assert "must flush" in result.failure and result.run.wall < Limits().wall_seconds
