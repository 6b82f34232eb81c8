import pytest

pytestmark = pytest.mark.slow


def harden(problem, *flags):
    return problem.pctool("harden", "--json", *flags).json["problems"][0]


def fill(problem):
    for number in range(100):
        problem.write(f"tests/corner/{number}.in", f"2\n0 {number}")
        problem.write(f"tests/corner/{number}.ans", f"{number}")


def test_the_only_test_that_fails_a_candidate_stays_in_a_full_suite(case):
    problem = case("harden-drops-only-killer")
    assert harden(problem, "--candidates", "cands.jsonl", "--trials", 200)["exposed"]
    fill(problem)

    assert harden(problem, "--trials", 30)["dropped"]
    assert problem.pctool("judge", "cands.jsonl", "--json").json["pass_at"] == {"1": 0}


@pytest.mark.parametrize("place", ["wrong/late.py", "late.py"])
def test_a_test_found_for_another_reason_stays_once_it_alone_fails_a_solution(case, place):
    problem = case("harden-drops-only-killer")
    name = harden(problem, "--trials", 100)["added"][-1]["test"]
    trap = problem.read(f"tests/{name}.in").split()
    problem.write(
        f"solutions/{place}",
        f"a = open(0).read().split()\nprint(sum(map(int, a[1:])) + (a == {trap}))",
    )
    fill(problem)

    harden(problem, "--trials", 30)

    assert problem.pctool("test", place, "--json").finding("wrong-answer")["test"] == name


def test_a_solution_that_only_a_sample_fails_is_a_survivor(case):
    problem = case("harden-drops-only-killer")
    problem.write("tests/sample/1.in", "5\n31 41 59 26 53")
    problem.write("tests/sample/1.ans", "210")
    problem.write(
        "solutions/wrong/shy.py",
        "input()\nline = input()\nprint(sum(map(int, line.split())) + (line == '31 41 59 26 53'))",
    )

    result = problem.pctool("harden", "--trials", 30, "--json")

    assert result.finding("survivor")["solution"] == "wrong/shy.py"
