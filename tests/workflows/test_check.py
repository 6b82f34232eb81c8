import pytest

from support import halving

SPINS_ON_NEGATIVES = "n = int(input())\nwhile n < 0: pass\nprint(n // 2)"


@pytest.fixture
def problem(problem):
    problem.write("tests/corner/odd.in", "-21")
    return halving.set_up(problem)


def checked(problem):
    problem.pctool("compare")
    return problem.pctool("check", "--json")


def test_a_thin_suite_passes_with_warnings_and_check_writes_nothing(problem):
    problem.write("tests/corner/again.in", "9")
    problem.write("tests/corner/notes.txt", "-1")
    problem.pctool("compare")
    before = problem.snapshot()

    result = problem.pctool("check", "--json")

    assert result.exit_code == 0
    codes = {finding["code"] for finding in result.json["findings"]}
    assert codes == {"few-tests", "duplicate-test", "bound-not-reached", "stray-file"}
    assert problem.snapshot() == before


def test_an_input_with_no_answer_fails(problem):
    assert problem.pctool("check", "--json").codes == ["no-answer"]


def test_an_edited_writer_must_agree_again(problem):
    problem.pctool("compare")
    problem.write("solutions/bob.py", halving.SHIFT + "  # edited")

    assert problem.pctool("check", "--json").codes == ["stale-answer"]


def test_a_writer_with_two_programs_has_one_vote(problem):
    (problem.path / "solutions/bob.py").unlink()
    source = '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", n >> 1); }'
    problem.write("solutions/alice.c", source)

    assert checked(problem).codes == ["no-quorum"]


@pytest.mark.parametrize(
    ("name", "source", "codes"),
    [
        ("wrong/a.py", halving.TRUNCATE, []),
        ("wrong/a.py", halving.FLOOR, ["survivor"]),
        ("wrong/a.py", "print(", ["compile-error"]),
        ("slow/a.py", SPINS_ON_NEGATIVES, []),
        ("slow/a.py", halving.TRUNCATE, ["slow-solution-wrong"]),
    ],
)
def test_faulty_solutions_must_fail_in_the_right_way(problem, name, source, codes):
    halving.configure(problem, "time_limit: 0.2", "generate: []")
    problem.write(f"solutions/{name}", source)

    assert checked(problem).codes == codes


def spin_for(seconds):
    return f"import time\nwhile time.process_time() < {seconds}: pass\n{halving.FLOOR}"


def test_a_limit_is_suggested_from_the_slowest_writer(problem):
    halving.configure(problem, "time_limit: 0.5", "generate: []")
    problem.write("solutions/bob.py", spin_for(0.3))

    result = checked(problem)

    assert result.json["problems"][0]["suggested_time_limit"] == 1
    assert "time_limit: 1" in result.finding("thin-margin")["remedy"]


def test_it_says_when_no_limit_separates_a_slow_solution(problem):
    problem.write("solutions/bob.py", spin_for(0.2))
    problem.write("solutions/slow/not_really.py", halving.FLOOR)

    assert checked(problem).finding("no-time-limit")


@pytest.mark.parametrize(
    ("checker", "code", "status"),
    [
        ("raise SystemExit(42)", "lenient-checker", 1),
        ("int(input())\nraise SystemExit(42)", "checker-failed", 3),
    ],
)
def test_a_careless_checker_is_caught(problem, checker, code, status):
    halving.configure(problem, "checker: {program: check.py, protocol: icpc}", "generate: []")
    problem.write("check.py", checker)

    result = checked(problem)

    assert (code in result.codes, result.exit_code) == (True, status)


GROUPS = (
    "groups:",
    "  - {name: natural, points: 30, constraints: [n >= 0]}",
    "  - {name: all, points: 70, depends_on: [natural]}",
    "generate: [{name: easy, group: natural, count: 3}]",
)


def test_tests_fall_into_the_groups_whose_constraints_they_meet(problem):
    halving.configure(problem, *GROUPS, "solutions: {wrong/cut.py: {groups: [natural]}}")
    problem.write("solutions/wrong/cut.py", halving.TRUNCATE)
    problem.pctool("gen")

    result = problem.pctool("check", "--json")

    assert result.codes == []
    groups = {t["test"]: t["groups"] for t in result.json["problems"][0]["tests"]}
    assert groups["corner/negative"] == ["all"]
    assert groups["generated/easy-002"] == ["natural", "all"]


@pytest.mark.parametrize(("declared", "code"), [("[all]", "group-failed"), ("[]", "survivor")])
def test_a_solution_is_held_to_the_groups_that_it_declares(problem, declared, code):
    halving.configure(problem, *GROUPS, f"solutions: {{wrong/cut.py: {{groups: {declared}}}}}")
    problem.write("solutions/wrong/cut.py", halving.TRUNCATE)
    problem.pctool("gen")

    assert problem.pctool("check", "--json").codes == [code]


def test_a_group_needs_a_secret_test(problem):
    halving.configure(problem, *GROUPS[:3], "generate: []")

    assert checked(problem).codes == ["empty-group"]


def test_interactive_writers_agree_by_being_accepted(problem):
    halving.configure(problem, "interactor: {program: ask.py, protocol: icpc}", "generate: []")
    problem.write(
        "ask.py",
        """
        import sys
        n = int(open(sys.argv[1]).read())
        print(n, flush=True)
        sys.exit(42 if sys.stdin.readline().strip() == str(n // 2) else 43)
        """,
    )
    assert checked(problem).codes == []
    assert not list(problem.path.rglob("*.out"))

    problem.write("solutions/bob.py", halving.TRUNCATE)
    finding = problem.pctool("compare", "--json").finding("wrong-answer")
    assert "-7" in finding["detail"]
    assert "-3" in finding["detail"]


def test_a_writer_who_is_a_copy_of_another_is_named(problem):
    problem.write("solutions/bob.py", halving.FLOOR)

    result = checked(problem)

    assert result.exit_code == 0
    assert result.finding("copied-solution")["message"].startswith("bob.py is a copy of alice.py")


def test_an_input_beyond_the_limit_is_refused_unread(problem):
    with problem.write("tests/corner/huge.in", b"").open("wb") as sparse:
        sparse.truncate(1 << 40)

    result = problem.pctool("check", "--json")

    assert (result.exit_code, result.finding("too-large")["file"]) == (2, "tests/corner/huge.in")
