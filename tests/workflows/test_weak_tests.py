"""`check` asks whether the tests test anything, and `waive:` accepts what it finds."""

import pytest

from support import halving

CHECKER = "checker: {program: check.py, protocol: icpc}"


def add_to_config(problem, line):
    problem.write("problem.yaml", problem.read("problem.yaml") + line)


def set_up(problem, answers, *lines):
    """A problem with only typed answers, each by its input. The first is the sample."""
    problem.write("problem.yaml", "\n".join(["name: Typed", *lines]))
    for index, (given, answer) in enumerate(answers.items()):
        stem = f"tests/corner/{index}" if index else "tests/sample/1"
        problem.write(f"{stem}.in", str(given))
        problem.write(f"{stem}.ans", answer.encode())
    return problem


def write_checker(problem, accepts):
    """`accepts` is an expression in the tokens of the input, the output and the answer."""
    problem.write(
        "check.py",
        f"""
        import sys
        given, ans = (open(path, "rb").read().split() for path in sys.argv[1:3])
        out, n = sys.stdin.buffer.read().split(), int(given[0])
        try:
            right = {accepts}
        except (ValueError, IndexError):
            right = False
        sys.exit(42 if right else 43)
        """,
    )


@pytest.mark.slow
def test_a_group_that_one_output_passes_fails_until_it_is_waived(case):
    problem = case("constant-subtask")

    [error] = problem.pctool("check", "--json").errors
    assert (error["code"], error["detail"]) == ("constant-answer", "NO")
    assert "group small" in error["message"]

    add_to_config(problem, "waive: [constant-answer small]")
    result = problem.pctool("check", "--json")
    assert result.exit_code == 0
    assert [each["code"] for each in result.json["problems"][0]["waived"]] == ["constant-answer"]
    assert "waived constant-answer" in problem.pctool("check").stdout


@pytest.mark.slow
def test_a_plan_that_leaves_only_empty_answers_is_not_ready(case):
    problem = case("ready-with-empty-answers")
    assert problem.pctool("gen").exit_code == 0

    result = problem.pctool("check", "--json")

    assert result.codes == ["constant-answer", "plan-dropped"]
    assert result.finding("fails-only-samples")["solution"] == "wrong/erase_all.cpp"


@pytest.mark.slow
def test_the_report_lists_what_was_waived(case):
    problem = case("constant-subtask")
    add_to_config(problem, "waive: [constant-answer]")

    problem.pctool("report", "--out", "r.html")

    assert "<code>constant-answer</code>: one fixed output passes" in problem.read("r.html")


@pytest.mark.slow
def test_a_waiver_for_one_group_or_bound_covers_no_other(case):
    problem = case("constant-subtask")
    problem.write("input.spec", "a: int(0, 10); b: int(0, 10)")
    add_to_config(problem, "waive: [constant-answer full, bound-not-reached a=10]")

    result = problem.pctool("check", "--json")

    assert result.codes == ["constant-answer"]
    assert result.finding("bound-not-reached")["message"] == "no test reaches b = 10"
    assert "'full'" in result.finding("unused-waiver")["message"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("constant-anser", "did you mean 'constant-answer'"),
        ("disagreement", "cannot be waived"),
        ("invalid-input", "cannot be waived"),
        ("wrong-answer", "cannot be waived"),
    ],
)
def test_only_a_matter_of_judgement_can_be_waived(problem, code, words):
    halving.set_up(problem, f"waive: [{code}]")

    result = problem.pctool("check")

    assert (result.exit_code, words in result.text, "problem.yaml:2" in result.text) == (2, 1, 1)


@pytest.mark.parametrize(
    ("checker", "secret", "is_constant"),
    [
        ("tokens", ["", "\n"], True),
        ("tokens", ["1 2", "1\n2"], True),
        ("tokens", ["7"], True),
        ("tokens", ["yes", "YES"], False),
        ("nocase", ["yes", "YES"], True),
        ("{abs: 0.1}", ["x 1.00000", "x 1.18000", "x 1.01000"], True),
        ("{abs: 0.1}", ["x 1.00000", "x 1.21000"], False),
        ("{rel: 0.1}", ["100", "121"], True),
    ],
)
def test_a_fixed_output_is_judged_by_the_real_checker(problem, checker, secret, is_constant):
    set_up(problem, dict(enumerate(["5", *secret])), f"checker: {checker}")

    assert problem.pctool("check", "--json").codes == ["constant-answer"] * is_constant


@pytest.mark.slow
@pytest.mark.parametrize(("last", "codes"), [(22, ["constant-answer"]), (21, [])])
def test_one_tests_answer_may_suit_all_under_a_checker_program(problem, last, codes):
    set_up(problem, {9: "3", 4: "2", 10: "5", last: str(last)}, CHECKER)
    write_checker(problem, "len(out) == 1 and int(out[0]) > 1 and n % int(out[0]) == 0")

    assert problem.pctool("check", "--json").codes == codes


def test_a_solution_that_only_a_sample_fails_is_a_warning(problem):
    set_up(problem, {-7: "-4", 4: "2", 9: "4"})
    problem.write("solutions/wrong/cut.py", halving.TRUNCATE)

    result = problem.pctool("check", "--json")

    assert (result.exit_code, result.finding("fails-only-samples")["solution"]) == (
        0,
        "wrong/cut.py",
    )


SPLITS = {5: "YES\n2 3", 1: "NO", 8: "YES\n1 7", 9: "YES\n4 5"}
IS_SPLIT = "out[0] == b'YES' and min(map(int, out[1:3])) > 0 and int(out[1]) + int(out[2]) == n"
LISTS = {2: "2\n1 2", 3: "3\n1 2 3", 4: "4\n1 2 3 4"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answers", "accepts", "words"),
    [
        (SPLITS, f"out[:1] == ans == [b'NO'] or {IS_SPLIT}", "junk after the answer"),
        (SPLITS, f"out == [b'NO'] or len(out) == 3 and {IS_SPLIT}", "NO where the answer is YES"),
        (SPLITS, "out[0] == ans[0] and len(out) == len(ans)", "junk for the middle token"),
        (LISTS, "0 < len(out) and out == ans[:len(out)]", "shorter than its count"),
        (LISTS, "int(out[0]) is not None and out[1:] == ans[1:]", "any number for the first"),
        (LISTS, "list(map(int, out))[:n + 1] == list(map(int, ans))", "any number after"),
        (
            {2: "0.5", 4: "0.25", 5: "0.2"},
            "not abs(float(*out or 'x') - 1 / n) > 1e-6 if len(out) < 2 else 0",
            "nan",
        ),
    ],
)
def test_a_checker_that_accepts_a_near_miss_is_caught(problem, answers, accepts, words):
    set_up(problem, answers, CHECKER)
    write_checker(problem, accepts)

    errors = problem.pctool("check", "--json").errors

    assert any(f["code"] == "lenient-checker" and words in f["message"] for f in errors), errors


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answers", "accepts"),
    [
        (SPLITS, f"out == ans == [b'NO'] or len(out) == 3 and {IS_SPLIT}"),
        # Any integer but the given one.
        ({1: "2", 2: "1", 0: "1"}, "len(out) == 1 and int(out[0]) != n"),
        # Any multiples of the given number.
        ({7: "14 7", 5: "10 5", 3: "6 3"}, "out and all(int(x) > 0 == int(x) % n for x in out)"),
    ],
)
def test_a_right_checker_with_many_answers_is_not_blamed(problem, answers, accepts):
    set_up(problem, answers, CHECKER, "waive: [constant-answer]")
    write_checker(problem, accepts)

    assert problem.pctool("check", "--json").codes == []


def test_a_transcript_is_replayed_against_the_interactor(case):
    problem = case("swapped-interaction")
    problem.write("tests/sample/1.interaction", "> 1\n< no\n> 2\n< no")
    problem.pctool("compare")

    [error] = problem.pctool("check", "--json").errors

    assert (error["code"], error["line"]) == ("wrong-interaction", 4)
    assert "the interactor says yes" in error["message"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("transcript", "words"),
    [
        (None, "1.interaction:1: the interactor would not have produced this transcript"),
        ("> 1\n< no\n> 2", "says yes"),
        ("> 1\n< no", "its solution gets WA"),
        ("> 3\n< no\n>2\n<yes", "  ready: 5 tests"),
    ],
)
def test_only_a_whole_and_true_transcript_passes(case, transcript, words):
    problem = case("swapped-interaction")
    if transcript:
        problem.write("tests/sample/1.interaction", transcript)
    problem.pctool("compare")

    result = problem.pctool("check")

    assert (words in result.text, result.exit_code) == (True, int("ready" not in words))


@pytest.mark.slow
def test_one_fixed_guess_may_pass_an_interactive_problem(case):
    problem = case("swapped-interaction")
    problem.write("tests/sample/1.interaction", "> 1\n< no\n> 2\n< yes")
    for path in problem.path.glob("tests/corner/*.in"):
        path.write_text("2 fixed\n")
    problem.pctool("compare")

    assert problem.pctool("check", "--json").codes == ["constant-answer"]
