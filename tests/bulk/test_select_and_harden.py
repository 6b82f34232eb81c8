import pytest

from support.candidates import (
    ALSO_RIGHT,
    CONSTANT,
    RIGHT,
    SPEC,
    UNSIGNED,
    WRONG,
    add_problem,
    line,
    write_candidates,
)

ANY_SPLIT = """
def check(input, output, answer):
    assert sum(output.ints(2)) == sum(input.ints(2))
"""


def select(contest, *args):
    return contest.pctool("select", "c.jsonl", "--inputs", "12", "--json", *args)


def test_the_largest_clusters_give_one_each(contest):
    contest.write("problems/01-sum/input.spec", SPEC)
    crashing = "assert input() == '1 2'\nprint(3)"
    write_candidates(
        contest,
        x=crashing,
        w=WRONG,
        k=CONSTANT,
        u=UNSIGNED,
        v=UNSIGNED,
        a=RIGHT,
        b=ALSO_RIGHT,
        c=ALSO_RIGHT,
    )
    result = select(contest, "-n", "2").json
    [problem] = result["problems"]
    assert problem["clusters"] == [["b", "c", "a"], ["u", "v"], ["k"], ["x"]]
    assert problem["selected"] == ["b", "u"]
    assert (result["n_at_k"], result["random_pick"]) == (1, pytest.approx(1 - 6 / 21))

    (contest.path / "problems/01-sum/tests/corner/negative.ans").unlink()
    blind = select(contest, "-n", "2")
    assert (blind.exit_code, blind.json["n_at_k"]) == (0, None)
    assert blind.json["problems"][0]["clusters"] == problem["clusters"]


def test_outputs_within_the_tolerance_share_a_cluster(contest):
    add_problem(contest, "01-sum", "checker: {float: 1e-6}")
    write_candidates(contest, u=UNSIGNED, a=RIGHT, b=RIGHT.replace("(sum", "(1e-9 + sum"))
    result = select(contest)
    assert result.json["problems"][0]["clusters"] == [["a", "b"], ["u"]]
    assert result.finding("no-new-inputs")


def test_different_right_outputs_share_a_cluster(contest):
    problem = add_problem(contest, "01-sum", "checker: {program: check.py, protocol: python}")
    problem.write("check.py", ANY_SPLIT)
    write_candidates(contest, k="print(1, 2)", a="print(input())", b=f"print(0)\n{RIGHT}")
    assert select(contest).json["problems"][0]["clusters"] == [["a", "b"], ["k"]]


@pytest.mark.slow
def test_harden_exposes_candidates_that_pass_todays_tests(contest):
    contest.write("problems/01-sum/input.spec", SPEC)
    contest.write("problems/01-sum/solutions/alice.py", RIGHT)
    contest.write("problems/01-sum/solutions/bob.py", ALSO_RIGHT)
    answer = contest.path / "problems/01-sum/tests/sample/1.ans"
    write_candidates(
        contest,
        line("labelled", RIGHT, correct=False),
        right=RIGHT,
        subtle="a, b = map(int, input().split())\nprint(a + abs(b))",
        wrong=WRONG,
        peeking=f"open({str(answer)!r})\n{RIGHT}",
    )
    result = contest.pctool("harden", "--candidates", "c.jsonl", "--seconds", "6", "--json")

    [problem] = result.json["problems"]
    assert problem["passing"] == {"before": 3, "after": 2}
    assert problem["false_positive_rate"] == {"before": pytest.approx(2 / 3), "after": 0.5}
    [exposed] = problem["exposed"]
    assert (exposed["id"], exposed["test"][:6]) == ("subtle", "found/")
    assert contest.pctool("judge", "c.jsonl", "--json").json["passed"] == 2
