import random
import shutil
import subprocess
import sys
from decimal import Decimal
from itertools import product

import pytest

from pctool.base.errors import UserError
from pctool.spec.parse.parser import parse_spec
from pctool.spec.validate.cases import split_cases
from pctool.spec.validate.compiler import Mode
from pctool.spec.validate.runtime.reader import Reader
from pctool.spec.validate.standalone import standalone_validator
from pctool.spec.validate.validator import InvalidInput, read_document, run_reader, tidy, validate
from pctool.spec.validate.writer import write_document
from support.spec_examples import EXAMPLES, damaged

ARRAY = "MAX = 9\nn: int(0, MAX)\na: array(n, int(-5, MAX))"
PAIRS = "n: int(0, 9999)\nfor _ in range(n):\n  l: int(1, 9); r: int(l, 9)"
OPEN = "for _ in cases(max=2):\n  x: int(0, 9)"
UNTIL = "for _ in cases(max=2, until='0'):\n  x: int(0, 9)"


@pytest.mark.parametrize(
    ("source", "data", "place", "words"),
    [
        (ARRAY, b"10\n", (1, 1, "n"), "above the upper bound MAX = 9"),
        (ARRAY, b"3\n1 -6 2\n", (2, 3, "a"), "a[1]: -6 is below the lower bound -5"),
        (ARRAY, b"3\n1 2\n", (2, 4, "a"), "2 of its n = 3"),
        (ARRAY, b"1\n1 2\n", (2, 2, "a"), "found more"),
        (ARRAY, b"1\n1 \n", (2, 2, "a"), "trailing space"),
        (ARRAY, b"2\n1  2\n", (2, 3, "a"), "found a space"),
        (ARRAY, b"1\n01\n", (2, 1, "a"), "leading zero"),
        (ARRAY, b"1\n-0\n", (2, 1, "a"), "negative zero"),
        (ARRAY, b"1\n+1\n", (2, 1, "a"), "plus sign"),
        (ARRAY, "1\n\u0663\n".encode(), (2, 1, "a"), "expected an integer"),
        (ARRAY, b"1\n1", (2, 2, "a"), "no newline"),
        (ARRAY, b"1\r\n1\r\n", (1, 2, "n"), "CRLF"),
        (ARRAY, b"\xef\xbb\xbf0\n\n", (1, 1, "n"), "byte-order mark"),
        (ARRAY, b"0\n", (2, 1, "a"), "an empty line"),
        (ARRAY, b"0\n\n\n", (3, 1, None), "end of the file"),
        (ARRAY, b"", (1, 1, "n"), "end of the file"),
        (ARRAY, b"9" * 10**7, (1, 1, "n"), "above the upper bound"),
        (PAIRS, b"5000\n" + b"1 2\n" * 4321 + b"3 2\n" * 679, (4323, 3, "r"), "bound l = 3"),
        (OPEN, b"", (1, 1, None), "0 cases"),
        (OPEN, b"1\n2\n3\n", (3, 1, None), "the most allowed"),
        (UNTIL, b"1\n", (2, 1, None), "the line '0'"),
        (UNTIL, b"1\n0\n1\n", (3, 1, None), "end of the file"),
        ("s: word(1, 9, 'a-z')", b"ab\xffc\n", (1, 3, "s"), "0xFF"),
        ("s: text(1, 9, ' a', trim=True)", b"a a \n", (1, 4, "s"), "ends with a space"),
        ("n: int(0, 9); k: int(1, n)", b"0 1\n", (1, 3, "k"), "is empty"),
        (ARRAY + "\nassert sum(a) < 3, 'too much'", b"1\n4\n", (2, 1, "a"), "much: sum(a) = 4"),
        (ARRAY + "\nassert all(a > 4 for a in a)", b"1\n4\n", (2, 1, "a"), "fails"),
        (ARRAY + "\nassert a[2]", b"1\n4\n", (2, 1, "a"), "out of range (spec line 4)"),
        ("n: int(0, 9)\nk: int(0, 1 // n)", b"0\n0\n", (1, 1, "k"), "division by zero"),
        ("n: int(0, 9)\nfor _ in range(n - 1):\n  blank()", b"0\n", (1, 1, None), "negative"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_violation_gives_line_column_field_and_bound(source, data, place, words):
    violation = validate(parse_spec(source), data)

    assert violation[:3] == place
    assert words in violation.message


@pytest.mark.parametrize("loop", ["", "for _ in range(1): "])
def test_floats_are_strict_and_exact(loop):
    spec = parse_spec(loop + "x: float(-0.3, 0.1 * 51, digits=2)")
    valid = ["5", "5.10", "-0.3", "0.00", "-0.01"]
    invalid = [".5", "5.", "-0.0", "-0", "1e0", "05", "5.11", "-0.31", "1.000", "nan", "+1"]

    assert [t for t in valid + invalid if not validate(spec, f"{t}\n".encode())] == valid


def test_integers_may_be_longer_than_pythons_limit():
    spec = parse_spec("a: array(2, int(-10**9000, 10**9000))\nassert sum(a) == 1")
    data = b"1" + b"0" * 9000 + b" -" + b"9" * 9000 + b"\n"

    assert write_document(spec, read_document(spec, data)) == data
    assert "above the upper bound" in validate(spec, data.replace(b"0 ", b"1 ")).message


def test_a_document_has_parallel_lists_with_stand_ins_for_what_was_not_read():
    queries, cases = (
        read_document(parse_spec(source), data.encode())
        for source, data in (EXAMPLES["queries"], EXAMPLES["cases"])
    )

    assert queries["x"] == [3, 0, 0, 9, 1]
    assert queries["ys"] == [[], [], [], [], [4, 5]]
    assert cases["row"] == [[".#.", "é.."], [], ["##"]]
    assert cases["p"] == [[(1, Decimal("0.5")), (2, Decimal("1.0"))], [], []]


def test_a_name_set_among_a_lines_fields_serves_those_after_it():
    spec = parse_spec("n: int(1, 9); TOP = 2 * n; k: int(0, TOP)\nassert k != TOP")

    assert [bool(validate(spec, b"2 %d\n" % k)) for k in (3, 4, 5)] == [False, True, True]


def outcome(spec, data, quick):
    try:
        return run_reader(spec, Reader(data), Mode(document=True, quick=quick))
    except InvalidInput as invalid:
        return invalid.violation


@pytest.mark.parametrize("name", EXAMPLES)
def test_quick_and_careful_reading_agree_and_only_the_one_spelling_is_valid(name, monkeypatch):
    source, text = EXAMPLES[name]
    spec, rng = parse_spec(source), random.Random(name)
    assert validate(spec, text.encode()) is None
    for data in [text.encode(), *(damaged(text.encode(), rng) for _ in range(500))]:
        with monkeypatch.context() as patch:
            patch.setattr(Reader, "elements", lambda *_: None)  # arrays by token too
            careful = outcome(spec, data, quick=False)
        assert outcome(spec, data, quick=True) == careful
        if isinstance(careful, dict):
            assert write_document(spec, careful) == data
            assert validate(spec, data) is None
        else:
            assert validate(spec, data) == careful


@pytest.mark.parametrize("fields", ["x: int(-9, 9)", "x: int(-9, 9); y: int(-9, 9)"])
def test_lines_of_integers_in_bulk_have_the_one_spelling(fields):
    spec = parse_spec(f"for _ in range(9):\n  {fields}")
    line = b" ".join([b"-7"] * len(fields.split(";"))) + b"\n"
    odd = ["".join(each) for size in range(5) for each in product("-01 \n", repeat=size)]
    for text in (*odd, "1.0 1", "1e0 1", "1,1", "[1] 1", "1\t1", "\u0661 1", "9" * 5000 + " 1"):
        for data in (line * 8 + f"{text}\n".encode(), f"{text}\n".encode()):
            assert outcome(spec, data, quick=True) == outcome(spec, data, quick=False), data


def test_an_array_longer_than_a_chunk_is_read_whole():
    spec = parse_spec("a: array(30_000, (int(0, 1e6), word(1, 9, 'x'))); z: int(7, 7)")
    values = [(i, "x" * (i % 9 + 1)) for i in range(30_000)]
    data = write_document(spec, {"a": values, "z": 7})

    assert read_document(spec, data)["a"] == values
    assert "a[29999]" in validate(spec, data.replace(b"29999", b"-1")).message


@pytest.mark.parametrize(
    "rest",
    [
        "assert all(i >= 0 for i in range(n))",
        "assert 2 ** n > 0",
        "assert count([[[n] * 10**5] * 10**5] * 10**5, 1)",
        "assert len([0] * n) > 0",
        "for i in range(n):\n  assert i >= 0",
    ],
)
def test_work_that_an_input_makes_huge_is_refused_as_the_specs_fault(rest):
    with pytest.raises(UserError) as caught:
        validate(parse_spec(f"n: int(1, 10**30)\n{rest}"), b"%d\n" % 10**30)

    assert caught.value.location.line == 2


@pytest.mark.parametrize(
    ("source", "typed", "clean"),
    [
        (ARRAY, b"2 \n1 2\t \n\n \n", b"2\n1 2\n"),
        (ARRAY, b"0\n\n\n", b"0\n\n"),
        (ARRAY, b"2 \n1 77 \n", b"2\n1 77 \n"),
        (OPEN, b"1 \n2\n\n", b"1\n2\n"),
        (UNTIL, b"1\n0 \n\n", b"1\n0\n"),
        ("s: text(1, 9, ' a')", b"a \n\n", b"a \n"),
        ("s: text(1, 9, ' a', trim=True)", b"a a \n", b"a a\n"),
        ("n: int(0, 9); s: word(0, 9, 'a')", b"0  \n", b"0 \n"),
    ],
)
def test_tidying_drops_only_what_cannot_be_input(source, typed, clean):
    assert tidy(parse_spec(source), typed) == clean


@pytest.mark.parametrize(
    ("name", "second_alone"),
    [("cases", b"1 1\n\n0 1\n0\n"), ("until", b"1 2\n0 0\n"), ("phrases", b"' '''\n")],
)
def test_cases_come_apart_and_go_together(name, second_alone):
    source, text = EXAMPLES[name]
    file = split_cases(parse_spec(source), text.encode())

    assert file.join(file.cases) == text.encode()
    assert file.join(file.cases[1:2]) == second_alone
    assert split_cases(parse_spec(source), b"junk") is None


@pytest.mark.parametrize("python", [sys.executable, "pypy3"])
def test_the_standalone_validator_needs_nothing_and_refuses_junk(tmp_path, python):
    if not shutil.which(python):
        pytest.skip(f"{python} is not installed")
    source, text = EXAMPLES["cases"]
    spec = parse_spec(source + "assert all(matches(r, '(.+#?)*') for g in row for r in g)\n")
    script = tmp_path / "validate.py"
    script.write_text(standalone_validator(spec))
    good = text.encode()
    junk = [b"", random.Random(1).randbytes(999), good.replace(b"3", b"03"), good + b"x\n"]

    runs = [
        subprocess.run([python, "-I", "-S", script], input=data, capture_output=True)
        for data in (good, *junk)
    ]

    assert [run.returncode for run in runs] == [42, 43, 43, 43, 43]
    assert runs[3].stderr.decode().strip() == str(validate(spec, junk[2]))
