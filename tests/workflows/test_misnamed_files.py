"""A file that looks like a test, an answer or a solution is used or is an error."""

import pytest

from pctool.base.errors import UserError
from pctool.contest.solutions import load_solutions
from pctool.contest.suite.tests import list_tests
from pctool.execution.languages.definitions import LANGUAGES
from support import halving


@pytest.fixture
def problem(problem):
    return halving.set_up(problem)


def everything_read(problem):
    solutions = load_solutions(problem.path / "solutions", LANGUAGES)
    return [each.name for each in (*list_tests(problem.path), *solutions)]


def test_a_misnamed_answer_is_not_overruled(case):
    problem = case("misnamed-ans-overruled")

    result = problem.pctool("compare", "--json")

    assert result.finding("misnamed-file")["file"] == "tests/corner/neg.ans.txt"
    assert not list(problem.path.rglob("*.out"))
    assert problem.pctool("export", "-f", "kattis-legacy", "--json").codes == ["misnamed-file"]

    (problem.path / "tests/corner/neg.ans.txt").rename(problem.path / "tests/corner/neg.ANS")
    assert problem.pctool("compare", "--json").finding("wrong-answer")["test"] == "corner/neg"
    assert problem.read("tests/corner/#2.out") == "9\n"


def test_an_input_with_its_suffix_in_capitals_keeps_its_answer(problem):
    problem.write("tests/corner/big.IN", "100")

    problem.pctool("compare")

    assert problem.read("tests/corner/big.out") == "50\n"
    assert problem.pctool("check", "--json").codes == []


def test_a_writer_without_a_suffix_is_an_error(case):
    result = case("suffixless-writer").pctool("compare", "--json")

    assert (result.exit_code, result.finding("misnamed-file")["file"]) == (2, "solutions/carol")


@pytest.mark.parametrize(
    "name",
    [
        *("tests/corner/negative.answer", "tests/corner/negative.a", "tests/corner/negative.txt"),
        *("tests/corner/negative.ans ", "tests/corner/Negative.ans", "tests/corner/negative"),
        *("tests/corner/lost.ans", "tests/corner/lost.out", "tests/sample/2.interaction"),
        *("tests/corner/2.in.txt", "tests/corner/input2.txt", "tests/corner/02", "tests/2.in"),
        *("tests/corner/.2.in", "tests/corner/more/2.in", "tests/secret/2.in", "Tests/2.in"),
        *("tests/Sample/2.in", "tests/sample/1.ANS", "samples/2.in", "negative.ans"),
        "solutions/negative.ans",
    ],
)
def test_a_near_miss_of_a_test_is_an_error(problem, name):
    path = problem.write(name, "3")

    with pytest.raises(UserError) as raised:
        everything_read(problem)

    assert (raised.value.code, raised.value.location.path) == ("misnamed-file", path)


@pytest.mark.parametrize(
    "name",
    [
        *("solutions/carol.txt", "solutions/wrong/carol", "solutions/Wrong/carol.py"),
        *("solutions/wrong/slow/carol.py", "solution/carol.py", "wrong/carol.py"),
        *("solutions/dan/other.py", "solutions/dan/other.rs", "solutions/dan/old/other.py"),
    ],
)
def test_a_near_miss_of_a_solution_is_an_error(problem, name):
    problem.write("solutions/dan/main.py", halving.FLOOR)
    path = problem.write(name, halving.TRUNCATE)

    with pytest.raises(UserError) as raised:
        everything_read(problem)

    assert raised.value.code == "misnamed-file"
    assert path.is_relative_to(raised.value.location.path)


def test_notes_litter_and_shared_code_are_harmless(problem):
    problem.write("solutions/dan/main.py", "import reading\nprint(reading.number() // 2)")
    problem.write("solutions/dan/reading.py", "def number(): return int(input())")
    problem.write("solutions/eve.c", "int main() {}")
    before = everything_read(problem)
    for name in (
        *("README", "README.md", "notes.txt", ".gitkeep", ".DS_Store", "Makefile", "#a.in#"),
        *("negative.in~", ".negative.in.swp", "._negative.in", "negative.ans.bak", "_old/1.in"),
    ):
        for folder in ("tests", "tests/corner", "solutions", "solutions/dan"):
            problem.write(f"{folder}/{name}", "3")
    for name in ("negative.png", "negative.desc", "make.py", "ideas.txt"):
        problem.write(f"tests/corner/{name}", "We should try the least number too.")
    problem.write("solutions/eve", b"\x7fELF")
    problem.write("solutions/IDEAS", "A table of all halves would do too.")
    problem.write("big.in", "3")

    assert everything_read(problem) == before


def test_the_answer_of_a_deleted_test_is_cleared_away(problem):
    problem.pctool("compare")
    (problem.path / "tests/corner/negative.in").unlink()

    assert problem.pctool("compare").exit_code == 0
    assert not list(problem.path.rglob("*.out"))
