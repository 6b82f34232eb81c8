"""tests/invalid/ and tests/outputs/: run by `check`, and carried by exports and imports."""

from xml.etree.ElementTree import parse

import pytest

from support import real_judges
from support.export_problems import adding, exported, python_checker, tolerance
from support.import_packages import icpc_package, imported, names, settings

# It rejects 13, and with an argument also what is greater than that.
VALIDATOR = """
    import sys
    a = int(sys.stdin.read().split()[0])
    sys.exit(43 if a == 13 or a > int([*sys.argv[1:], 1000][0]) else 42)
"""
NO_STARTERS = "starters: false\n"  # They are slow to compile.


def output_test(problem, name, output, given="1 2", answer="3"):
    for suffix, text in (("in", given), ("ans", answer), ("out", output)):
        problem.write(f"tests/outputs/{name}.{suffix}", text)


def found(result):
    """The findings about unit tests, as their codes by the files' names."""
    files = ((f.get("file", ""), f["code"]) for f in result.json["findings"])
    return {path.removeprefix("tests/"): code for path, code in files if path.startswith("tests/")}


def with_every_kind(problem):
    python_checker(problem)
    per_test = "per_test: [{tests: invalid/small, args: [5]}]"
    validator = f"validator: {{program: v.py, protocol: icpc, {per_test}}}"
    problem.write("problem.yaml", problem.read("problem.yaml") + NO_STARTERS + validator)
    problem.write("v.py", VALIDATOR)
    for name, text in {
        "big": "1001 0",
        "unlucky": "13 0",
        "small": "6 0",
        "bytes": b"\xff",
    }.items():
        problem.write(f"tests/invalid/{name}.in", text)
    output_test(problem, "accepted/other", "7 -4", answer="0 3")
    output_test(problem, "rejected/sum", "1 1", answer="0 3")
    return problem


def test_an_input_that_nothing_rejects_fails_the_check(problem):
    with_every_kind(problem)
    problem.write("tests/invalid/six.in", "6 0")

    result = problem.pctool("check", "--json")

    assert (result.exit_code, found(result)) == (1, {"invalid/six.in": "invalid-accepted"})


def test_outputs_are_held_to_their_folders(problem):
    adding(problem, NO_STARTERS)
    output_test(problem, "accepted/spaces", b" 3 \r\n\n")
    output_test(problem, "accepted/four", "4")
    output_test(problem, "rejected/three", "3")
    output_test(problem, "rejected/nothing", b"")
    output_test(problem, "rejected/no-input", "4", given="x")

    assert found(problem.pctool("check", "--json")) == {
        "outputs/accepted/four.out": "output-rejected",
        "outputs/rejected/three.out": "output-accepted",
        "outputs/rejected/no-input.out": "invalid-checker-input",
    }


@pytest.mark.parametrize(
    "data", [b"1 2\r\n", b"1 2", b"1 2 \n\n", b"\xef\xbb\xbf1 2\n", "1 2\n".encode("utf-16")]
)
def test_an_input_that_only_its_editor_made_invalid_is_told(problem, data):
    adding(problem, NO_STARTERS).write("tests/invalid/x.in", data)

    assert found(problem.pctool("check", "--json")) == {"invalid/x.in": "rejected-for-form"}
    adding(problem, NO_STARTERS + "waive: [rejected-for-form invalid/x]")
    assert found(problem.pctool("check", "--json")) == {}


@pytest.mark.parametrize(
    "name",
    [
        "invalid/1.txt",
        "invalid/1.ans",
        "invalid/more/1.in",
        "outputs/1.out",
        "outputs/wrong/1.out",
        "outputs/accepted/1.out",
    ],
)
def test_a_file_that_would_not_be_run_is_an_error(problem, name):
    adding(problem, NO_STARTERS).write(f"tests/{name}", "1 2")

    error = problem.pctool("check", "--json").finding("misnamed-file")

    assert error["file"] == f"tests/{name}"


@pytest.mark.slow
@pytest.mark.parametrize("format_name", ["kattis-2025-09", "polygon"])
def test_they_survive_an_export_and_an_import(problem, folder, format_name):
    exported(with_every_kind(problem), format_name, folder.path / "sum")

    _, back = imported(folder, folder.path / "sum")

    for below in ("tests/invalid", "tests/outputs/accepted", "tests/outputs/rejected"):
        assert sorted(back.snapshot(below).values()) == sorted(problem.snapshot(below).values())
    result = back.pctool("check", "--json")
    assert (result.exit_code, found(result)) == (0, {})


@pytest.mark.slow
def test_each_polygon_validator_gets_the_inputs_that_it_rejects(problem, tmp_path):
    with_every_kind(problem).write("tests/invalid/crlf.in", b"1 2\r\n")
    exported(problem, "polygon", tmp_path / "sum")

    root = parse(tmp_path / "sum/problem.xml")

    assert [each.findtext("testset/test-count") for each in root.iter("validator")] == ["2", "2"]
    verdicts = [each.get("verdict") for each in root.iterfind("assets/checker/testset/tests/test")]
    assert verdicts == ["ok", "wrong-answer"]


def test_the_older_folders_of_bapctools_are_imported(folder):
    package = icpc_package(folder)
    package.write("input_validators/v.py", VALIDATOR)
    package.write("data/bad/unlucky.in", b"13 0")
    package.write("data/bad/answer.in", "1 2")
    package.write("data/bad/answer.ans", "x")
    package.write("data/invalid_inputs/small/six.in", "6 0")
    package.write("data/invalid_inputs/small/testdata.yaml", "input_validator_flags: '5'")

    result, problem = imported(folder, package)

    assert names(problem, "tests/invalid") == ["small-six.in", "unlucky.in"]
    assert "data/bad/answer.in" in result.finding("file-left-out")["detail"]
    assert settings(problem)["waive"] == ["rejected-for-form"]
    assert found(problem.pctool("check", "--json")) == {}


@pytest.mark.judges
def test_bapctools_runs_the_exported_ones(problem, tmp_path):
    tolerance(problem)
    problem.write("editorial.md", "Add them.")
    problem.write("tests/invalid/big.in", "1001 0")
    problem.write("tests/invalid/bytes.in", b"\xff")
    output_test(problem, "accepted/near", "3.0005")
    output_test(problem, "rejected/far", "3.002")
    exported(problem, "kattis-2025-09", tmp_path / "sum")

    report = real_judges.bapctools(tmp_path / "sum", tmp_path)

    assert "Didn't find any test cases" not in report
    (tmp_path / "sum/data/invalid_output/4-far.out").write_text("3\n")
    with pytest.raises(AssertionError, match="not properly rejected"):
        real_judges.bapctools(tmp_path / "sum", tmp_path)
