"""No answer ships unjudged."""

import pytest

from pctool.contest.contest import find_contest
from pctool.contest.suite.samples import answer_refusal
from support import halving


def refusal_of_the_sample(folder):
    contest = find_contest(folder.path)
    problem = contest.load(contest.folders[0])
    refusal = answer_refusal(problem, problem.tests()[0])
    return refusal and refusal.code


def findings_of(result, code):
    return [finding for finding in result.json["findings"] if finding["code"] == code]


@pytest.mark.slow
def test_the_checker_judges_a_typed_answer(case):
    problem = case("typed-ans-never-checked")

    for command in ("check", "compare"):
        errors = problem.pctool(command, "--json").errors
        assert [(f["code"], f["test"]) for f in errors] == [("wrong-answer", "sample/1")]
        assert "3 * 5 is not 12" in errors[0]["message"]
    assert refusal_of_the_sample(problem) == "wrong-answer"

    problem.write("tests/sample/1.ans", "3 4")
    assert refusal_of_the_sample(problem) is None
    assert problem.pctool("check", "--json").codes == []


@pytest.mark.slow
def test_a_typed_answer_is_judged_with_no_writer_at_all(case):
    problem = case("typed-ans-never-checked")
    for name in ("alice.py", "bob.py"):
        (problem.path / "solutions" / name).unlink()

    assert problem.pctool("check", "--json").codes == ["wrong-answer"]


@pytest.mark.slow
def test_secret_answers_that_are_only_hints_can_be_waived_and_a_samples_cannot(case):
    problem = case("typed-ans-never-checked")
    for name in "ab":
        problem.write(f"tests/corner/{name}.ans", "composite")
    assert problem.pctool("check", "--json").codes == ["answer-not-output", "wrong-answer"]

    problem.write("problem.yaml", problem.read("problem.yaml") + "waive: [answer-not-output]")
    assert problem.pctool("check", "--json").codes == ["wrong-answer"]

    problem.write("tests/sample/1.ans", "3 4")
    assert [problem.pctool(command).exit_code for command in ("compare", "check")] == [0, 0]


def test_a_typed_answer_that_the_writers_beat_is_a_disagreement(case):
    problem = case("typed-ans-beaten")

    errors = problem.pctool("compare", "--json").errors

    assert [(f["code"], f["test"]) for f in errors] == [("disagreement", "corner/1")]


@pytest.mark.slow
def test_check_sees_a_beaten_answer_without_compare(case):
    assert case("typed-ans-beaten").pctool("check", "--json").codes == ["disagreement"]


def test_a_lone_writer_must_repeat_its_answer(case):
    problem = case("random-single-writer")

    finding = problem.pctool("compare", "--json").finding("disagreement")

    assert "second run" in finding["detail"]
    assert not list(problem.path.rglob("*.out"))
    result = problem.pctool("export", "-f", "usaco", "--json")
    assert (result.exit_code, result.json["files"]) == (1, [])

    problem.write("solutions/alice.py", "print(input())")
    assert problem.pctool("compare").exit_code == 0
    assert problem.read("tests/corner/b.out") == "9\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "source", ["print(*set('abcdefghijkl' + input()))", "import time\nprint(int(time.time()))"]
)
def test_a_lone_writer_may_not_lean_on_the_order_of_a_set_or_on_the_clock(case, source):
    problem = case("random-single-writer")
    problem.write("solutions/alice.py", source)

    assert problem.pctool("compare", "--json").codes == ["disagreement"]


@pytest.mark.slow
def test_a_lone_writer_may_vary_where_the_checker_allows_it(case):
    problem = case("random-single-writer")
    problem.write("check.py", "def check(input, output, answer):\n    output.int(input.int())")
    checker = "checker: {program: check.py, protocol: python}"
    problem.write("problem.yaml", problem.read("problem.yaml") + checker)

    assert problem.pctool("compare").exit_code == 0


def test_the_most_precise_output_is_recorded(case):
    problem = case("rounded-answer")

    problem.pctool("compare")

    assert problem.read("tests/corner/n3.out") == "0.333333333333\n"
    assert problem.pctool("test", "near.py").exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["'%.11f' % x", "'%.6f' % x"], "0.33333333333"),
        (["round(x, 6)", "'%.9e' % x"], "3.333333333e-01"),
        (["'%.15f' % (x + 4e-7)", "'%.9f' % x", "'%.10f' % x"], "0.3333333333"),
    ],
)
def test_precision_goes_by_neither_name_nor_noise(case, sources, expected):
    problem = case("rounded-answer")
    for name, source in zip(("alice", "bob", "carol"), sources, strict=False):
        problem.write(f"solutions/{name}.py", f"x = 1 / int(input())\nprint({source})")

    assert problem.pctool("compare").exit_code == 0
    assert problem.read("tests/corner/n3.out") == f"{expected}\n"


@pytest.mark.slow
def test_a_rounded_answer_is_reported_until_a_writer_prints_more(case):
    problem = case("rounded-answer")
    precise = problem.read("solutions/bob.py")
    problem.write("solutions/bob.py", "print(round(1 / int(input()), 6))")
    problem.write("tests/corner/n7.ans", "0.142857")

    def imprecise():
        problem.pctool("compare")
        return {
            f["test"] for f in findings_of(problem.pctool("check", "--json"), "imprecise-answer")
        }

    assert imprecise() == {"corner/n3", "corner/n7", "corner/n9"}
    problem.write("solutions/bob.py", precise)
    assert imprecise() == {"corner/n7"}
    problem.write("tests/corner/n7.ans", "0.14285714285714285")
    problem.write("tests/corner/n1.ans", "1.00000070000000001")
    assert imprecise() == {"corner/n1"}


@pytest.mark.slow
def test_precision_counts_under_a_checker_program_too(case):
    problem = case("rounded-answer")
    problem.write("problem.yaml", "name: T\nchecker: {program: c.py, protocol: python}")
    problem.write("c.py", "def check(_, out, ans): return abs(out.float() - ans.float()) < 1e-6")
    problem.write("tests/corner/n7.ans", "0.142857")
    problem.write("tests/corner/n9.ans", "0.1111111")

    problem.pctool("compare")

    assert problem.read("tests/corner/n3.out") == "0.333333333333\n"
    found = findings_of(problem.pctool("check", "--json"), "imprecise-answer")
    assert [finding["test"] for finding in found] == ["corner/n7"]


@pytest.mark.slow
def test_a_saved_disagreement_counts_though_the_lock_has_forgotten_it(case):
    problem = case("merge-forgets-disagreement")
    problem.write("problem.yaml", "name: Sum\ngenerate: []")
    problem.write("tests/corner/two.in", "2\n1 1")
    problem.pctool("compare")
    problem.write("disagreements/0a1b2c3d.in", "1\n5")

    [error] = problem.pctool("check", "--json").errors

    assert (error["code"], error["file"]) == ("disagreement", "disagreements/0a1b2c3d.in")

    problem.write("solutions/bob.py", "input()\nprint(eval(input().replace(' ', '+')))")
    problem.pctool("compare")
    assert problem.pctool("check", "--json").codes == []

    problem.write("solutions/slow/pairs.py", "input()\na, b, *c = map(int, input().split())")
    [error] = findings_of(problem.pctool("check", "--json"), "disagreement")
    assert "slow/pairs.py: RTE" in error["detail"]


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("tests/sample/1.in", "7", "stale-answer"),
        ("tests/sample/1.out", "7", "edited-output"),
        ("solutions/carol.py", halving.TRUNCATE, "stale-answer"),
        ("tests.lock", '{"format": 1}', "unknown-output"),
    ],
)
def test_a_samples_answer_is_printed_only_while_it_stands(problem, name, content, code):
    halving.set_up(problem)
    (problem.path / "tests/sample/1.ans").unlink()
    problem.pctool("compare")
    assert refusal_of_the_sample(problem) is None

    problem.write(name, content)

    assert refusal_of_the_sample(problem) == code


@pytest.mark.slow
@pytest.mark.parametrize("jobs", ["1", "4"])
def test_a_writer_who_keeps_timing_out_is_not_run_on_the_larger_tests(problem, jobs):
    halving.set_up(problem, "time_limit: 0.1", "generate: []")
    problem.write("solutions/bob.py", "while True: pass")
    for number in range(100, 120):
        problem.write(f"tests/corner/{number}.in", str(number))

    result = problem.pctool("compare", "--json", "--jobs", jobs)

    judged = {row["test"] for row in result.json["tests"]}
    assert judged == {"sample/1", "corner/negative", "corner/100", "corner/101"}
    assert "18 larger tests" in result.errors[0]["message"]
