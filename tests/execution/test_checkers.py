import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pctool.execution.jobs import Check, Checker, Validate, Verdict
from pctool.execution.judging import comparisons
from support.running import python

AC, WA, JE = Verdict.AC, Verdict.WA, Verdict.JE
FLOAT = Checker("float", 1e-6, 1e-6)


def compare(checker, output, answer):
    return comparisons.compare(checker, io.BytesIO(output), io.BytesIO(answer))


@pytest.mark.parametrize(
    ("checker", "output", "answer", "verdict"),
    [
        (Checker(), b"5\r\n", b"5\n", AC),
        (Checker(), b"1  2\n\n3", b"1 2 3\n", AC),
        (Checker(), b"yes", b"YES", WA),
        (Checker(), b"1 2", b"1", WA),
        (Checker(), b"", b"1", WA),
        (Checker(), b"1 " * 4096, b"1 " * 4097, WA),
        (Checker("nocase"), b"yes", b"YES\n", AC),
        (Checker("exact"), b"5\r\n", b"5\n", WA),
        (Checker("trimmed"), b"\n 1 2 \n\n", b"1 2", AC),
        (Checker("trimmed"), b"1 \n2", b"1\n2", WA),
        (FLOAT, b"nan", b"1.0", WA),
        (FLOAT, b"0", b"inf", WA),
        (FLOAT, b"0", b"1e999", WA),
        (FLOAT, b"1_0", b"10", WA),
        (FLOAT, b"0x10", b"16", WA),
        (FLOAT, b"1e-7 -0.0 word", b"0 0 word", AC),
        (FLOAT, b"1000000001 0.5", b"1000000000 0.5", AC),
        (FLOAT, b"0.500002", b"0.5", WA),
        (FLOAT, b"0.5", b"0.5 0", WA),
        (Checker("float", absolute=1e-6), b"1000000001", b"1000000000", WA),
        (Checker("float", relative=1e-6), b"1e-9", b"0", WA),
    ],
)
def test_built_in_verdicts(checker, output, answer, verdict):
    assert compare(checker, output, answer).verdict is verdict


@pytest.mark.parametrize(
    ("kind", "output", "answer", "message"),
    [
        ("exact", b"4\n5", b"4\n5\n", r"line 2: expected '5\n', got '5'"),
        ("tokens", b"1\n\n\xff\x1b", b"1\n2", r"line 3: expected '2', got '\xff\x1b'"),
        ("tokens", b"1\n", b"1\n2\n", "line 2: expected '2', got the end of the output"),
        (
            "tokens",
            b"7\n" * 10**5 + b"8",
            b"7 " * 10**5 + b"9",
            "line 100001: expected '9', got '8'",
        ),
    ],
    ids=["no final newline", "junk", "cut short", "far in"],
)
def test_the_message_shows_the_first_difference(kind, output, answer, message):
    result = compare(Checker(kind), output, answer)
    assert result.message == message and f"line {result.line}:" in message


TEXTS = st.text("ab \n", max_size=12).map(str.encode)


@given(TEXTS, TEXTS, st.integers(1, 5))
def test_reading_in_pieces_changes_no_verdict(first, second, size):
    rules = {"tokens": bytes.split, "exact": bytes, "trimmed": bytes.strip}
    for other in (second, b" " + first + b"\n", first.replace(b" ", b"\n\n"), first + second):
        for kind, essence in rules.items():
            whole = compare(Checker(kind), first, other)
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(comparisons, "_CHUNK", size)
                pieces = compare(Checker(kind), first, other)
            assert (pieces.verdict is AC) == (essence(first) == essence(other))
            assert (pieces.line, pieces.answer_line) == (whole.line, whole.answer_line)


def checked(engine, source, protocol, output=b"out", answer=b"ans", given=b"in"):
    checker = Checker("program", program=python(source, "check.py"), protocol=protocol)
    return engine.one(Check(checker, *map(engine.store, (given, output, answer))))


def test_each_convention_gets_its_own_arguments(engine):
    testlib = "import sys; sys.exit(' '.join(open(name).read() for name in sys.argv[1:]))"
    icpc = """
        import sys
        words = open(sys.argv[1]).read(), input(), open(sys.argv[2]).read()
        print(*words, file=open(sys.argv[3] + "judgemessage.txt", "w"))
        sys.exit(43)"""
    for result in (checked(engine, testlib, "testlib"), checked(engine, icpc, "icpc")):
        assert (result.verdict, result.message) == (WA, "in out ans")


@pytest.mark.parametrize(
    ("protocol", "source", "verdict"),
    [
        ("testlib", "exit(0)", AC),
        ("testlib", "exit(2)", WA),
        ("testlib", "exit(3)", JE),
        ("testlib", "exit(42)", JE),
        ("testlib", "1 / 0", JE),
        ("icpc", "exit(42)", AC),
        ("icpc", "exit(0)", JE),
        ("icpc", "import os; os.abort()", JE),
        ("icpc", "def broken(:", JE),
    ],
)
def test_a_checker_that_fails_is_never_a_wrong_answer(engine, protocol, source, verdict):
    assert checked(engine, source, protocol).verdict is verdict


FACTORS = """
    def check(input, output, answer):
        n = input.int()
        answer.ints(2)
        a, b = output.ints(2, low=2)
        assert a * b == n, f"{a} * {b} is not {n}"
        if a > b:
            return "out of order"
"""


@pytest.mark.parametrize(
    ("output", "answer", "verdict", "words"),
    [
        (b"3 4\r\n", b"2 6", AC, ""),
        (b"3 5", b"2 6", WA, "3 * 5 is not 12"),
        (b"4 3", b"2 6", WA, "out of order"),
        (b"1 12", b"2 6", WA, "less than 2"),
        (b"3", b"2 6", WA, "end of the output"),
        (b"3\n\xff", b"2 6", WA, r"line 2: expected an integer, got '\xff'"),
        (b"3 4 5", b"2 6", WA, "expected the end"),
        (b"3 4", b"2 six", JE, "jury's answer"),
    ],
)
def test_a_python_checker_blames_the_right_side(engine, output, answer, verdict, words):
    result = checked(engine, FACTORS, "python", output, answer, given=b"12")
    assert result.verdict is verdict and words in result.message


@pytest.mark.parametrize(
    "source", ["def check(i, o, a): 1 / 0", "", "def check(i, o, a): return 2"]
)
def test_a_faulty_python_checker_is_a_judge_error(engine, source):
    assert checked(engine, source, "python").verdict is JE


@pytest.mark.parametrize(
    ("protocol", "source", "verdict"),
    [
        ("testlib", "assert input() == '5'", AC),
        ("testlib", "assert input() == '6'", WA),
        ("testlib", "exit(3)", WA),
        ("testlib", "exit(42)", JE),
        ("icpc", "exit(42)", AC),
        ("icpc", "exit(43)", WA),
        ("icpc", "exit(0)", JE),
        ("icpc", "def broken(:", JE),
    ],
)
def test_validators(engine, protocol, source, verdict):
    assert engine.one(Validate(python(source), protocol, engine.store(b"5\n"))).verdict is verdict
