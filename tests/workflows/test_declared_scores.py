"""Shares from Python checkers, and the scores that solutions declare."""

import json

import pytest
import yaml

from pctool.formats.export.programs.python_shares import may_return_number
from support import real_judges
from support.export_problems import adding, exported
from support.folders import Folder

HALF = """
    def check(input, output, answer):
        off = abs(output.int() - answer.int())
        return 1 if off == 0 else {share} if off == 2 else 0
"""


def scored(problem, declared="50", share="0.5"):
    """The wrong solution is two off on corner/2: it earns 30, 20 and 0 points."""
    settings = f"""
        checker: {{program: check.py, protocol: python}}
        groups:
          - {{name: positive, points: 30, constraints: ["a > 0"]}}
          - {{name: least, points: 40, scoring: min}}
          - {{name: mean, points: 30, scoring: min, depends_on: [least]}}
        solutions:
          wrong/unsigned.py: {{score: {declared}}}
    """
    adding(problem, settings).write("check.py", HALF.format(share=share))
    return problem


def test_a_python_checker_gives_a_share(problem):
    result = scored(problem).pctool("test", "unsigned", "--json")

    assert result.json["scores"][0]["groups"] == {"positive": 30, "least": 20, "mean": 0}


@pytest.mark.parametrize("share", ["1.5", "-0.1", "float('nan')", "50", "[1]"])
def test_a_share_outside_its_scale_is_a_judge_error(problem, share):
    result = scored(problem, share=share).pctool("test", "unsigned", "corner/2", "--json")

    finding = result.finding("checker-failed")
    assert "the checker check.py" in finding["message"]
    assert "check() returned" in finding["detail"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("declared", "remedy"),
    [("50", None), ("[40, 60]", None), ("30", "harden"), ("[51, 60]", "the")],
)
def test_check_holds_a_solution_to_its_score(problem, declared, remedy):
    result = scored(problem, declared).pctool("check", "--json")

    assert result.codes == (["unexpected-score"] if remedy else [])
    assert [each["score"] for each in result.json["problems"][0]["scores"]] == [100, 50]
    if remedy:
        assert remedy in result.finding("unexpected-score")["remedy"]


@pytest.mark.parametrize("declared", ["[60, 40]", "[1, 2, 3]", "-1", ".nan", "half", "[]"])
def test_a_faulty_score_is_refused_at_its_line(problem, declared):
    result = scored(problem, declared).pctool("check")

    assert result.exit_code == 2
    assert "problem.yaml:10" in result.text


@pytest.mark.parametrize(
    ("body", "may"),
    [
        ("assert a", False),
        ("return a == b or f'no {a}'", False),
        ("why = 'no: ' + b\n    return why if a else None", False),
        ("return other(a)\ndef other(a):\n    return other(a) if a else 'no'", False),
        ("def size():\n        return 3\n    assert size()", False),
        ("return 0.5", True),
        ("x = None\n    for x in a: pass\n    return x", True),
        ("return other(a)\ndef other(a):\n    return a / 2", True),
        ("return min(1, a)", True),
        ("return a", True),
    ],
)
def test_shares_are_seen_in_a_checker_s_source(body, may):
    assert may_return_number(f"def check(a, b, c):\n    {body}") is may


@pytest.mark.slow
def test_judge_and_the_report_show_scores_by_subtask(problem):
    scored(problem)
    for name in ("alice", "wrong/unsigned"):
        problem.write(f"candidates/puzzle/{name[-5:]}.py", problem.read(f"solutions/{name}.py"))
    problem.write("candidates/puzzle/zero.py", "print(77)")

    result = problem.pctool("judge", "candidates", "--out", "out.jsonl", "--json")
    problem.pctool("report", "--out", "report.html")

    lines = map(json.loads, problem.read("out.jsonl").splitlines())
    assert [each["score"] for each in lines] == [100, 50, 0]
    assert result.json["problems"][0]["groups"]["least"] == {"points": 40, "mean": 20, "best": 40}
    assert "Scores by subtask" in problem.read("report.html")

    problem.write("problem.yaml", problem.read("problem.yaml").replace("40", "60"))
    result = problem.pctool("judge", "candidates", "--out", "out.jsonl", "--json")
    assert result.json["problems"][0]["score"] == {"points": 120, "mean": 60, "best": 120}


@pytest.mark.slow
def test_a_score_travels_in_submissions_yaml(problem, tmp_path):
    adding(problem, "").write("check.py", HALF.format(share=0.5))
    problem.write(
        "problem.yaml",
        """
        name: Sum
        quorum: 1
        checker: {program: check.py, protocol: python}
        groups: [{name: all, points: 100, scoring: min}]
        solutions: {wrong/unsigned.py: {score: [40, 60]}}
        """,
    )
    exported(problem, "kattis-2025-09", tmp_path / "sum")
    problem.pctool("import", tmp_path / "sum", "--out", tmp_path / "back", "--trust")

    listed = yaml.safe_load((tmp_path / "sum/submissions/submissions.yaml").read_text())
    assert listed == {"partially_accepted/unsigned.py": {"score": [40, 60]}}
    back = Folder(tmp_path / "back")
    assert yaml.safe_load(back.read("problem.yaml"))["solutions"]["wrong/unsigned.py"]["score"] == [
        40,
        60,
    ]
    assert back.pctool("check", "--json").codes == []


@pytest.mark.slow
def test_dmoj_takes_a_python_checker_s_shares_and_polygon_refuses_them(problem, tmp_path):
    exported(scored(problem), "dmoj", tmp_path / "sum")

    result = problem.pctool("export", "--format", "polygon", "--json")

    assert "shares of a test's points" in result.finding("not-representable")["message"]


@pytest.mark.judges
def test_verifyproblem_gives_a_python_checker_s_score(problem, tmp_path):
    exported(scored(problem), "kattis-legacy", tmp_path / "sum")

    report = real_judges.verifyproblem(tmp_path / "sum", tmp_path)

    assert "OK: AC (50)" in report


def partial(problem, declared, mistake):
    """The present tests fail it only in the last group."""
    settings = f"""
        checker: {{program: check.py, protocol: python}}
        generate: []
        groups:
          - {{name: small, points: 20, constraints: ["0 < a < 10"]}}
          - {{name: positive, points: 30, scoring: min, constraints: ["a >= 100"]}}
          - {{name: negative, points: 50, constraints: ["a <= 0"]}}
          - {{name: rest, constraints: ["10 <= a < 100"]}}
        solutions:
          wrong/unsigned.py: {{score: {declared}}}
    """
    adding(problem, settings, wrong=f"print(abs(a + b) if a <= 0 else a + b + {mistake})")
    problem.write("check.py", HALF.format(share=0.5))
    for a in (3, 50):
        problem.write(f"tests/corner/{a}.in", f"{a} 1")
        problem.write(f"tests/corner/{a}.ans", f"{a + 1}")
    return problem


@pytest.mark.slow
def test_harden_brings_a_solution_down_to_its_score(problem):
    partial(problem, 35, "2 * (a >= 100 and b % 2 and b < 400)")

    hardened = problem.pctool("harden", "--trials", "150", "--json")

    assert hardened.codes == []
    assert problem.pctool("test", "unsigned", "--json").json["scores"][0]["score"] == 35
    reasons = [each["reason"] for each in hardened.json["problems"][0]["added"]]
    assert "wrong/unsigned.py gets WA, and less in positive" in reasons


@pytest.mark.slow
def test_harden_tells_of_a_score_that_it_cannot_reach(problem):
    result = partial(problem, 20, "0").pctool("harden", "--trials", "20", "--json")

    assert "must score 20, but scores 50" in result.finding("unexpected-score")["message"]


TOLERANT = """
    import sys
    try:
        off = abs(int(sys.stdin.buffer.read()) - int(open(sys.argv[2]).read()))
    except ValueError:
        sys.exit(43)
    sys.exit(42 if off <= int(sys.argv[4]) else 43)
"""


def twins(problem):
    """corner/2 is there twice, and the wrong solution is near enough only for the loose copy."""
    settings = """
        checker:
          program: check.py
          protocol: icpc
          args: [0]
          per_test: [{tests: [corner/loose], args: [2]}]
        groups:
          - {name: strict, points: 70, tests: [corner/2, corner/10]}
          - {name: loose, points: 30, tests: [corner/loose]}
        solutions: {wrong/unsigned.py: {score: 30}}
        waive: [duplicate-test]
    """
    adding(problem, settings).write("check.py", TOLERANT)
    problem.write("tests/corner/loose.in", "-5 4")
    problem.write("tests/corner/loose.ans", "-1")
    return problem


def test_one_input_is_judged_by_each_test_s_own_arguments(problem):
    result = twins(problem).pctool("test", "unsigned", "--json")

    assert result.json["scores"][0]["groups"] == {"strict": 0, "loose": 30}
    assert "corner/loose" in problem.pctool("export", "--format", "dmoj").text


@pytest.mark.slow
@pytest.mark.parametrize("name", ["kattis-legacy", "kattis-2025-09"])
def test_one_input_with_two_sets_of_arguments_is_exported_and_imported(problem, tmp_path, name):
    exported(twins(problem), name, tmp_path / "sum")

    imported = problem.pctool("import", tmp_path / "sum", "--out", tmp_path / "back", "--trust")

    assert imported.exit_code == 0
    result = Folder(tmp_path / "back").pctool("test", "unsigned", "--json")
    assert result.json["scores"][0]["score"] == 30


@pytest.mark.slow
def test_a_candidate_with_a_judge_error_has_no_score(problem):
    scored(problem, share="50")
    for name in ("alice", "wrong/unsigned"):
        problem.write(f"candidates/puzzle/{name[-5:]}.py", problem.read(f"solutions/{name}.py"))

    result = problem.pctool("judge", "candidates", "--out", "out.jsonl", "--json")

    lines = map(json.loads, problem.read("out.jsonl").splitlines())
    assert [(each["verdict"], each.get("score")) for each in lines] == [("AC", 100), ("JE", None)]
    assert result.json["problems"][0]["score"]["mean"] == 100


@pytest.mark.slow
def test_harden_counts_both_tests_that_have_one_input(problem):
    twins(problem)

    result = problem.pctool("harden", "--trials", "1", "--json")

    assert "unexpected-score" not in result.codes, result.text


@pytest.mark.slow
def test_harden_counts_a_copy_in_a_sum(problem):
    settings = """
        groups: [{name: all, points: 90, scoring: sum, tests: [corner/2, corner/10, corner/copy]}]
        solutions: {wrong/unsigned.py: {score: 30}}
    """
    adding(problem, settings).write("tests/corner/copy.in", "-5 4")
    problem.write("tests/corner/copy.ans", "-1")

    result = problem.pctool("harden", "--trials", "1", "--json")

    assert "unexpected-score" not in result.codes, result.text
