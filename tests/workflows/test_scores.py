"""Shares of a test from checkers and interactors, and the scores that they add up to."""

import pytest

from pctool.contest.config.keys import ProblemConfig
from pctool.contest.scoring import full_score, score
from pctool.execution.judging import shares
from support.real_judges import installed

MEMBERS = {"a1": ["a"], "a2": ["a"], "b1": ["b"], "b2": ["b"], "c1": ["c"]}


def scored(groups, earned, **more):
    config = ProblemConfig(name="x", groups=groups, **more)
    return score(config, dict.fromkeys(MEMBERS, 1.0) | earned, MEMBERS)


@pytest.mark.parametrize(("scoring", "points"), [("all", 0), ("min", 15), ("sum", 22.5)])
def test_a_group_combines_the_shares_of_its_tests(scoring, points):
    groups = [{"name": "a", "points": 30, "scoring": scoring}, {"name": "b", "points": 70}]

    assert scored(groups, {"a1": 0.5}).groups == {"a": points, "b": 70}
    assert scored(groups, {}).total == 100


def test_a_group_scores_nothing_unless_all_that_it_depends_on_is_passed():
    groups = [
        {"name": "a", "points": 10, "scoring": "sum"},
        {"name": "b", "points": 0, "depends_on": ["a"]},
        {"name": "c", "points": 90, "depends_on": ["b"]},
    ]

    assert scored(groups, {"a1": 0.5}).total == 7.5


def test_the_least_group_is_among_those_with_points():
    groups = [
        {"name": "a"},
        {"name": "b", "points": 50, "scoring": "sum"},
        {"name": "c", "points": 40},
    ]

    assert scored(groups, {"b1": 0}, scoring="min").total == 25
    assert full_score(ProblemConfig(name="x", groups=groups, scoring="min")) == 40


def test_a_problem_without_groups_scores_all_or_nothing():
    assert (scored([], {}).total, scored([], {"c1": 0.99}).total) == (100, 0)


@pytest.mark.parametrize(
    ("status", "stderr", "share"),
    [
        (0, "partially correct (0) no", 0),
        (3, "debug\npartially correct (3) no", 0.03),
        (7, "partially correct (7) points 1", 0.07),
        (100, "partially correct (100) ", 1),
        (100, "partially correct (50) ", 0.5),
        (7, "points 5 of 20", 0.25),
        (7, "points 19.9999999999", 1),
        (0, "ok points 5", None),
        (1, "wrong answer found:\npartially correct (100)", None),
    ],
)
def test_how_a_testlib_program_ends(status, stderr, share):
    assert shares.testlib_share(status, stderr, 20) == share


@pytest.mark.parametrize(
    ("status", "stderr"),
    [
        (101, "partially correct (101)"),
        (7, "points 1.5"),
        (7, "points -1"),
        (7, "points nan"),
        (7, ""),
    ],
)
def test_a_testlib_score_off_its_scale_is_refused(status, stderr):
    with pytest.raises(shares.BadScore):
        shares.testlib_share(status, stderr, 1)


def results(outcome):
    return [(each["verdict"], each["share"]) for each in outcome.json["results"]]


@pytest.mark.slow
@pytest.mark.judges
def test_pc_gives_a_percentage(case):
    problem = case("testlib-pc-zero")
    problem.write("testlib.h", installed("testlib.h").read_bytes())

    assert set(results(problem.pctool("test", "zero.py", "--json"))) == {("WA", 0)}
    assert set(results(problem.pctool("test", "half.py", "--json"))) == {("WA", 0.5)}
    assert set(results(problem.pctool("test", "a", "--json"))) == {("AC", 1)}


def test_full_points_are_accepted(case):
    assert set(results(case("full-points-rejected").pctool("test", "ann", "--json"))) == {("AC", 1)}


@pytest.mark.slow
def test_fewer_points_are_a_share_of_each_group(case):
    problem = case("partial-points")
    config = problem.read("problem.yaml").replace("points: 20", "points: 20, scoring: min")
    problem.write("problem.yaml", config.replace("points: 30", "points: 30, scoring: sum"))
    assert problem.pctool("gen").exit_code == problem.pctool("compare").exit_code == 0

    [half] = problem.pctool("test", "half", "--json").json["scores"]

    groups = {"tiny": 10, "equal": 15, "full": 0}
    assert half == {
        "problem": "partial-points",
        "solution": "wrong/half.py",
        "score": 25,
        "groups": groups,
    }
    assert "alice.py scores 100 of 100" in problem.pctool("test", "alice").text


def echo(problem, settings, inputs):
    problem.write("problem.yaml", f"name: Echo\ngenerate: []\n{settings}")
    problem.write("solutions/echo.py", "print(input())")
    for number, line in enumerate(inputs):
        problem.write(f"tests/corner/{number}.in", line)
        problem.write(f"tests/corner/{number}.ans", line)


def test_an_icpc_checker_writes_its_score_to_a_file(problem):
    endings = {
        "42 score.txt=5": ("WA", 0.25),
        "42 score.txt=20.0": ("AC", 1),
        "42 score.txt=40": ("WA", 0.5),
        "42 score_multiplier.txt=0.5": ("WA", 0.5),
        "42": ("AC", 1),
        "42 score.txt=21": ("JE", 0),
        "42 score.txt=nan": ("JE", 0),
        "42 score_multiplier.txt=2": ("JE", 0),
        "42 score.txt=1 score_multiplier.txt=1": ("JE", 0),
        "43 score.txt=0": ("JE", 0),
    }
    scales = "max_score: 20, per_test: [{tests: corner/2, max_score: 80}]"
    echo(problem, f"checker: {{program: score.py, protocol: icpc, {scales}}}", endings)
    problem.write(
        "score.py",
        """
        import sys
        status, *files = input().split()
        for name, text in (file.split("=") for file in files):
            open(sys.argv[3] + name, "w").write(text)
        sys.exit(int(status))
        """,
    )

    outcome = problem.pctool("test", "echo", "--json")

    assert results(outcome) == list(endings.values())
    assert "the checker score.py gave the score 21 in score.txt, outside 0 to 20" in outcome.text


def test_an_interactor_gives_points_only_to_a_solution_that_ends_well(problem):
    echo(problem, "interactor: {program: ask.py, protocol: testlib}", ["1", "0.25", "0.5"])
    problem.write(
        "solutions/echo.py",
        "import sys\nn = input()\nprint(n, flush=True)\nsys.stdin.read()\nassert n != '0.5'",
    )
    problem.write(
        "ask.py",
        """
        import sys
        print(open(sys.argv[1]).read().strip(), flush=True)
        print("points", input(), file=sys.stderr)
        sys.exit(7)
        """,
    )

    assert results(problem.pctool("test", "echo", "--json")) == [
        ("AC", 1),
        ("WA", 0.25),
        ("RTE", 0),
    ]


def test_one_input_is_judged_by_each_tests_own_settings(problem):
    echo(
        problem,
        "checker: {program: c.py, protocol: icpc, per_test: [{tests: '*1', args: x}]}",
        "77",
    )
    problem.write("c.py", "import sys\nsys.exit(43 if 'x' in sys.argv else 42)")

    results = problem.pctool("test", "echo", "--json").json["results"]

    assert [each["verdict"] for each in results] == ["AC", "WA"]
