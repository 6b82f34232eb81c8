import pytest

from support import halving
from support.folders import Folder

READ = "input(); a = [*map(int, input().split())]\n"


@pytest.fixture
def sums(problem):
    problem.write("input.spec", "n: int(1, 20000)\na: array(n, int(-999, 999))")
    problem.write("solutions/alice.py", READ + "print(sum(a))")
    problem.write("try.py", READ + "print(sum({*a}))")
    return problem


def stress(problem, *arguments):
    return problem.pctool("stress", *arguments, "--json")


def test_the_first_difference_is_shrunk_and_no_file_changes(problem):
    halving.set_up(problem).write("try.py", halving.TRUNCATE)
    before = problem.snapshot()

    result = stress(problem, "try.py")

    assert (result.exit_code, result.codes, result.json["input"]) == (1, ["disagreement"], "-1\n")
    assert problem.snapshot() == before


@pytest.mark.slow
def test_limits_hold_for_the_shrunk_input_too(sums):
    assert stress(sums, "try.py", "-P", "n=3..8", "-P", "a=5..9").json["input"] == "3\n5 5 5\n"


@pytest.mark.slow
def test_no_difference_is_found_outside_the_limits(sums):
    sums.write("tests/corner/twice.in", "2\n1 1")

    result = stress(sums, "try.py", "-P", "n=1", "--seconds", 5)

    assert (result.exit_code, result.json["input"]) == (0, None)
    assert result.json["inputs_tried"] > 0


@pytest.mark.slow
def test_a_crash_that_needs_a_large_input_is_found(sums):
    sums.write("try.py", READ + "assert len(a) < 5000\nprint(sum(a))")

    result = stress(sums, "try.py", "--seconds", 40)

    assert result.codes == ["solution-failed"]
    assert int(result.json["input"].split()[0]) >= 5000


@pytest.mark.slow
def test_a_brute_force_may_run_out_of_time(sums):
    halving.configure(sums, "time_limit: 0.2")
    sums.write("brute.py", READ + "while len(a) > 20: pass\nprint(sum(a))")

    assert stress(sums, "alice", "--against", "brute.py", "--seconds", 6).exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("option", "wrong", "code"),
    [("--checker", "neighbours", "disagreement"), ("--interactive", "never_last", "wrong-answer")],
)
def test_a_checker_or_an_interactor_decides(folder, option, wrong, code):
    folder.pctool("new", "mine", option)
    problem = Folder(folder.path / "mine")

    assert stress(problem, wrong).codes == [code]
    assert stress(problem, "bob", "--seconds", 5).exit_code == 0


@pytest.mark.slow
def test_a_generator_of_ones_own_needs_no_spec(sums):
    (sums.path / "input.spec").unlink()
    halving.configure(
        sums, "generate: [{name: a, generator: g.py, args: '{n}', params: {n: [1, 9]}}]"
    )
    sums.write("generators/g.py", "import sys; n = int(sys.argv[1]); print(n); print(*[1] * n)")

    assert stress(sums, "try.py", "-P", "n=4").json["input"] == "4\n1 1 1 1\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["try.py", "-P", "n"], "like -P n=5"),
        (["try.py", "-P", "m=1..8"], "no parameter 'm'"),
        (["try.py", "-P", "n=8..1"], "8..1 is empty"),
        (["try.py", "-P", "n=0"], "no valid input"),
        (["try.py", "-P", "n=1-8"], "is no number"),
        (["alice"], "--against"),
        (["alice", "--against", "solutions/alice.py"], "the solution itself"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(sums, arguments, words):
    result = sums.pctool("stress", *arguments)

    assert result.exit_code == 2
    assert words in result.text
