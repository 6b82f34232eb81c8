"""`run`, and `test` on chosen tests."""

import json
import subprocess

import pytest

from support import halving
from support.folders import PCTOOL, Folder

GROUPS = (
    "generate: []",
    "groups:",
    "- {name: plus, points: 30, constraints: ['n >= 0']}",
    "- {name: full, points: 70}",
)


@pytest.fixture
def halves(problem):
    halving.set_up(problem, *GROUPS).write("tests/corner/negative.ans", "-4")
    problem.write("tests/corner/zero.in", "0")
    problem.write("tests/corner/zero.ans", "0")
    problem.write("solutions/wrong/trunc.py", halving.TRUNCATE)
    return problem


@pytest.fixture
def guessing(folder):
    assert folder.pctool("new", "guess", "--interactive").exit_code == 0
    return Folder(folder.path / "guess")


def test_run_keeps_the_output_apart_from_all_else(halves):
    halves.write(
        "loud.py", "import sys\nprint('x' * 50000, file=sys.stderr)\nprint(input(), end='')"
    )
    before = halves.snapshot()

    result = halves.pctool_process("run", "loud.py", input="12")

    assert (result.exit_code, result.stdout) == (0, "12")
    assert result.stderr.startswith("x" * 50000 + "\nfinished, with no answer to check: ")
    assert halves.snapshot() == before


@pytest.mark.parametrize(
    ("given", "status", "verdict"),
    [
        ("sample/1", 0, "AC"),
        ("negative", 1, "WA"),
        ("tests/corner/negative.in", 1, "WA"),
        ("trial/judged.in", 1, "WA"),
        ("open.txt", 0, None),
        ("corner/unanswered", 0, None),
        ("junk.txt", 1, "RTE"),
    ],
)
def test_run_judges_where_there_is_an_answer(halves, given, status, verdict):
    for name in ("trial/judged.in", "open.txt", "tests/corner/unanswered.in"):
        halves.write(name, "-3")
    halves.write("trial/judged.ans", "-2")
    halves.write("tests/corner/unanswered.out", "-1")  # which nobody agreed on
    halves.write("junk.txt", "x")

    result = halves.pctool("run", "trunc", given, "--json")

    assert (result.exit_code, result.json["verdict"]) == (status, verdict)
    assert ("not a valid input" in result.text) == (given == "junk.txt")


def test_run_can_write_a_samples_answer(halves):
    with (halves.path / "tests/sample/1.ans").open("w") as answer:
        done = subprocess.run([*PCTOOL, "run", "alice", "sample/1"], cwd=halves.path, stdout=answer)

    assert (done.returncode, halves.read("tests/sample/1.ans")) == (0, "4\n")


def test_run_is_never_answered_from_the_cache(halves):
    halves.write("luck.py", "import os; print(os.urandom(8).hex())")

    outputs = {halves.pctool("run", "luck.py", "1", "--json").json["output"] for _ in range(2)}

    assert len(outputs) == 2


@pytest.mark.parametrize(("command", "name"), [("run", "corner"), ("run", "x"), ("test", "x*")])
def test_an_unclear_test_is_refused(halves, command, name):
    result = halves.pctool(command, "alice", name, "--json")

    assert (result.exit_code, result.codes) == (2, ["unknown-test"])


def test_a_transcript_is_what_a_sample_holds(guessing):
    result = guessing.pctool("run", "alice", "sample/1", "--json")

    assert result.json["verdict"] == "AC"
    assert result.json["transcript"] == guessing.read("tests/sample/1.interaction")


def test_a_transcript_comes_as_it_happens(guessing):
    """The solution goes on only once we have read the start of the talk."""
    signal = guessing.path / "seen"
    guessing.write("problem.yaml", guessing.read("problem.yaml").replace("1.0", "20"))
    guessing.write(
        "waits.py",
        f"""
        import os, time
        input(); print(1, flush=True); input()
        while not os.path.exists(bytes.fromhex({bytes(signal).hex()!r})): time.sleep(0.01)
        print(7, flush=True); input()
        """,
    )
    command = [*PCTOOL, "run", "waits.py", "sample/1"]
    with subprocess.Popen(command, cwd=guessing.path, stdout=subprocess.PIPE, text=True) as run:
        assert [run.stdout.readline() for _ in range(3)] == ["< 10\n", "> 1\n", "< higher\n"]
        signal.touch()
        assert (run.stdout.read(), run.wait()) == ("> 7\n< correct\n", 0)


@pytest.mark.parametrize(
    ("arguments", "tests"),
    [
        (["zero", "sample"], ["sample/1", "corner/zero"]),
        (["corner/*"], ["corner/negative", "corner/zero"]),
        (["--fail-fast"], ["sample/1", "corner/negative"]),
    ],
)
def test_some_of_the_tests_give_no_score(halves, arguments, tests):
    document = halves.pctool("test", "trunc", *arguments, "--json").json

    assert ([row["test"] for row in document["results"]], document["scores"]) == (tests, [])


def test_an_expected_failure_is_no_error_but_keeps_its_finding(halves):
    shown, result = halves.pctool("test", "trunc"), halves.pctool("test", "trunc", "--json")

    assert "error" not in shown.text
    assert "fails as expected: WA on 1 test" in shown.text
    rows = [line.split() for line in shown.stdout.splitlines()]
    subtasks = [row[:4] + row[-3:] for row in rows if row[:1] in (["plus"], ["full"])]
    assert list(map(" ".join, subtasks)) == ["plus 2 of 2 30 of 30", "full 2 of 3 0 of 70"]
    assert (shown.exit_code, result.exit_code, result.codes) == (1, 1, ["wrong-answer"])
    assert [row["expected_failure"] for row in result.json["results"]] == [False, True, False]


@pytest.mark.parametrize(
    "declared",
    [
        {"groups": ["full"]},
        {"permitted": ["AC", "TLE"]},
        {"per_test": [{"tests": ["corner/*"], "permitted": ["AC"]}]},
    ],
)
def test_a_failure_against_what_is_declared_is_an_error(halves, declared):
    halving.configure(halves, *GROUPS, f"solutions: {json.dumps({'wrong/trunc.py': declared})}")

    assert "1 error" in halves.pctool("test", "trunc").text


def test_the_difference_points_at_the_token_that_the_checker_rejects(problem):
    halving.configure(problem, "checker: {float: 1e-3}")
    problem.write("tests/sample/1.in", "1")
    problem.write("tests/sample/1.ans", "head\n" + "1.0 " * 500 + "2.0 1.0")
    problem.write("try.py", "print('head'); print('1.0001 ' * 500 + '2.5 1')")

    lines = problem.pctool("test", "try.py", "--json").finding("wrong-answer")["detail"].split("\n")

    assert lines[-1].endswith("^ token 501")
    assert lines[-2][lines[-1].index("^") :] == "2.5 1"
    assert max(map(len, lines)) < 100


@pytest.mark.slow
def test_sanitize_finds_what_an_ordinary_run_hides(halves):
    halves.write(
        "lucky.c",
        """
        #include <stdio.h>
        int main() { int n; scanf("%d", &n); volatile int unused = n + 2147483647;
                     printf("%d\\n", n >> 1); }
        """,
    )
    assert halves.pctool("test", "lucky.c").exit_code == 0

    result = halves.pctool("test", "lucky.c", "--sanitize", "--json")

    assert [(f["code"], f["test"]) for f in result.errors] == [("undefined-behaviour", "sample/1")]
    assert halves.pctool("test", "alice", "--sanitize", "--json").finding("not-sanitized")
