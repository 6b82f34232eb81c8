"""What `gen` must leave alone: typed work, sole failures, and the tests of release 1."""

import shutil
import subprocess

import pytest

from support import halving
from support.folders import REPOSITORY, Folder

OUT_OF_DATE = {"stale-test", "missing-test"}


def plan(problem, *entries, more=()):
    halving.set_up(problem, *more, f"generate: [{', '.join(entries)}]")
    problem.write("tests/corner/negative.in", "-8")


@pytest.fixture
def old(tmp_path):
    """The problem of release 1 that has the default plan."""
    contest = shutil.copytree(REPOSITORY / "tests/fixtures/release-1/contest", tmp_path / "old")
    [lock] = (p for p in contest.rglob("tests.lock") if '"kind": "default"' in p.read_text())
    return Folder(lock.parent)


def test_an_unplanned_input_with_a_typed_answer_is_kept_and_reported(case):
    problem = case("gen-deletes-answered-input")
    before = problem.snapshot("tests")

    assert problem.pctool("gen", "--json").finding("edited-test")["test"] == "generated/big"

    assert before.items() < problem.snapshot("tests").items()


@pytest.mark.slow
@pytest.mark.parametrize("typed", ["a.ans", "a.out"])
@pytest.mark.parametrize(
    ("entry", "more"),
    [("", []), ("{name: a, params: {n: 7}}", []), ("{name: a, params: {n: 5}}", ["skip: a"])],
)
def test_no_change_of_plan_parts_an_input_from_a_typed_answer(problem, typed, entry, more):
    plan(problem, "{name: a, params: {n: 5}}")
    problem.pctool("gen")
    problem.write(f"tests/generated/{typed}", "2 ")
    plan(problem, entry, more=more)

    assert "edited-test" in problem.pctool("gen", "--json").codes

    assert problem.read("tests/generated/a.in") == "5\n"
    assert problem.read(f"tests/generated/{typed}").startswith("2 ")


@pytest.mark.slow
def test_a_default_test_with_a_typed_answer_outlives_a_validator_that_rejects_it(problem):
    plan(problem, "default")
    problem.pctool("gen")
    [top] = (p for p in problem.path.glob("tests/generated/*.in") if p.read_text() == "1000\n")
    top.with_suffix(".ans").write_text("500\n")
    problem.write("v.py", "import sys\nsys.exit(3 if int(input()) == 1000 else 0)")
    plan(problem, "default", more=["validator: {program: v.py, protocol: testlib}"])

    assert "edited-test" in problem.pctool("gen", "--json").codes
    assert top.exists()


@pytest.mark.slow
@pytest.mark.parametrize("solution", ["wrong/truncate.py", "carol.py"])
@pytest.mark.parametrize(
    ("entry", "more", "found"),
    [
        ("", [], [b"-5\n"]),
        ("{name: a, params: {n: 6}}", [], [b"-5\n"]),
        ("{name: b, params: {n: -3}}", [], []),
        ("{name: a, params: {n: -5}}", ["skip: a"], []),
    ],
)
def test_a_test_that_alone_fails_a_solution_is_rescued(problem, solution, entry, more, found):
    plan(problem, "{name: a, params: {n: -5}}")
    problem.write(f"solutions/{solution}", halving.TRUNCATE)
    problem.pctool("gen")
    plan(problem, entry, more=more)

    result = problem.pctool("gen", "--json")

    assert [path.read_bytes() for path in problem.path.glob("tests/found/*.in")] == found
    assert ("test-rescued" in result.stdout) == bool(found)


def test_a_disagreement_on_a_mutation_fails_until_it_is_mended(problem):
    plan(problem, "{name: v, mutate: corner, count: 8}")
    problem.write("solutions/carol.py", halving.TRUNCATE)

    for command in ("gen", "gen", "check"):
        assert "disagreement" in problem.pctool(command, "--json").codes

    problem.write("solutions/carol.py", halving.FLOOR)
    assert problem.pctool("gen").exit_code == 0
    assert (problem.path / "tests/found/v-mutation.out").exists()


@pytest.mark.slow
def test_with_no_spec_a_disagreement_on_a_mutation_is_remembered(problem):
    plan(problem, "{name: v, mutate: corner, count: 8}")
    (problem.path / "input.spec").unlink()
    problem.write("solutions/carol.py", "n = int(input())\nprint(n // 2 if n in (9, -8) else n)")

    for command in ("gen", "check"):
        assert (
            "on a mutation" in problem.pctool(command, "--json").finding("disagreement")["message"]
        )

    problem.write("solutions/carol.py", halving.FLOOR)
    assert "disagreement" not in problem.pctool("gen", "--json").stdout


@pytest.mark.slow
def test_a_comment_in_the_spec_changes_nothing(problem):
    plan(problem, "default", "{name: a, where: n > 5}")
    problem.pctool("gen")
    problem.write("input.spec", f"# To halve.\n{halving.SPEC}  # the number")
    before = problem.snapshot()

    assert not OUT_OF_DATE & set(problem.pctool("check", "--json").codes)
    problem.pctool("gen")
    assert problem.snapshot() == before


@pytest.mark.slow
def test_release_1s_default_tests_stay_beside_a_new_entry_and_a_skip(old):
    before = old.snapshot("tests/generated")
    gone = min(old.path.glob("tests/generated/*.in")).stem
    added = f"generate: [default, {{name: mine}}]\nskip: [{gone}]"
    old.write("problem.yaml", old.read("problem.yaml") + added)

    old.pctool("gen")
    old.pctool("gen")

    changed = before.items() ^ old.snapshot("tests/generated").items()
    assert {name.rpartition("/")[2].partition(".")[0] for name, _ in changed} == {gone, "mine"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "line", "commented"),
    [
        ("01-largest-gap", "MAX_N = 30", "MAX_N = 30  # beside an older comment"),
        ("03-halving", "n: int(-9, 9)", "# Before.\nn: int(-9, 9)  # beside\n# After."),
    ],
)
def test_release_1s_tests_outlive_added_comments(old, folder, line, commented):
    problem = Folder(old.path.parent / folder)
    text = problem.read("input.spec")
    assert line in text
    problem.write("input.spec", text.replace(line, commented))

    assert not OUT_OF_DATE & set(problem.pctool("check", "--json").codes)


@pytest.mark.slow
@pytest.mark.parametrize("earlier_text", ["under the comment", "in the cache", "in git"])
def test_release_1s_tests_outlive_a_new_wording_of_the_spec(old, earlier_text):
    before, text = old.snapshot("tests"), old.read("input.spec")
    if earlier_text == "in the cache":
        old.pctool("gen")
    if earlier_text == "in git":
        who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for words in (["init"], ["add", "input.spec"], [*who, "commit", "-m", "Add"]):
            subprocess.run(["git", *words], cwd=old.path, check=True, capture_output=True)
    respaced = text if earlier_text == "under the comment" else text.replace(", ", " , ")
    old.write("input.spec", f"# New words.\n\n{respaced}")

    assert not OUT_OF_DATE & set(old.pctool("check", "--json").codes)
    old.pctool("gen")
    assert old.snapshot("tests") == before
