"""An import keeps each solution's score, or says that it cannot."""

import os
import re
import subprocess

import pytest

from support.folders import Folder
from support.import_packages import drafted, imported, messages, polygon_package, scores, settings
from support.real_judges import installed

# The inputs are 1 in the sample, and then 2, 3, ... in this order.
TESTS = ("sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2", "secret/b/3")
NEW = "problem_format_version: 2025-09"
FORGIVING = {
    "": "{grader_flags: ignore_sample, on_reject: continue}",
    "secret": "{grader_flags: always_accept}",
}
SCORING_CHECKER = """
    import sys
    right, whole = input() == open(sys.argv[2]).read().strip(), float(sys.argv[4])
    open(sys.argv[3] + "score.txt", "w").write(str(whole if right else whole / 2))
    sys.exit(42)
"""


def scored_package(folder, by_folder, config=""):
    package = Folder(folder.path / "echo")
    package.write("problem.yaml", f"name: Echo\ntype: scoring\n{config}")
    package.write(".timelimit", "1")
    for number, test in enumerate(TESTS, 1):
        package.write(f"data/{test}.in", f"{number}")
        package.write(f"data/{test}.ans", f"{number}")
    for name, values in by_folder.items():
        package.write(f"data/{name}/{'test_group' if NEW in config else 'testdata'}.yaml", values)
    package.write("submissions/accepted/right.py", "print(input())")
    return package


def failing(number):
    return f"n = int(input())\nprint(0 if n == {number} else n)"


def score_when_failing(problem, number):
    problem.write(f"fails{number}.py", failing(number))
    [score] = scores(problem, f"fails{number}.py")
    return score


@pytest.mark.parametrize(
    ("name", "points"),
    [
        ("legacy-default-scores", [2, 3]),
        ("legacy-sum-score", [0, 100]),
        ("icpc-plain-folders-score", [100]),
    ],
)
def test_the_formats_defaults_give_the_points(case, name, points):
    _, out = imported(case(name), "package")

    assert [group["points"] for group in settings(out)["groups"]] == points
    assert scores(out, "a") == [sum(points)]


def test_each_test_of_a_sum_is_worth_its_part(case):
    _, out = imported(case("legacy-sum-score"), "package")

    assert score_when_failing(out, int(out.read("tests/corner/2.in"))) == 75


LEGACY = {
    "subtasks": {
        **FORGIVING,
        "secret/a": "{grader_flags: min, accept_score: 30, on_reject: break}",
        "secret/b": "{grader_flags: min, accept_score: 70, on_reject: break}",
    },
    "sum and mean": {
        **FORGIVING,
        "secret/a": "{grader_flags: sum, accept_score: 5}",
        "secret/b": "{grader_flags: avg, accept_score: 90}",
    },
    "stops at a failure": {
        "": "{grader_flags: ignore_sample always_accept, accept_score: 4}",
        "secret": "{grader_flags: always_accept}",
        "secret/a": "{grader_flags: ''}",
        "secret/b": "{grader_flags: ''}",
    },
    "last verdict mode": {
        **FORGIVING,
        "secret": "{grader_flags: always_accept, on_reject: break}",
        "secret/a": "{grader_flags: min always_accept first_error, accept_score: 30}",
        "secret/b": "{grader_flags: min, accept_score: 70}",
    },
    "worst_error": {
        **FORGIVING,
        "secret/a": "{grader_flags: sum, accept_score: 5, on_reject: break}",
        "secret/b": "{grader_flags: sum, accept_score: 7, on_reject: break}",
    },
    "samples score": {
        "": "{grader_flags: always_accept, on_reject: continue, accept_score: 3}",
        "secret": "{grader_flags: avg always_accept}",
        "secret/b": "{grader_flags: min, accept_score: 10}",
    },
    "least sum": {
        **FORGIVING,
        "secret": "{grader_flags: min always_accept}",
        "secret/a": "{grader_flags: sum, accept_score: 6}",
        "secret/b": "{grader_flags: sum, accept_score: 5}",
    },
    "checker's scores": {
        **FORGIVING,
        "sample": "{output_validator_flags: '0'}",
        "secret/a": "{grader_flags: min, range: 0 40, output_validator_flags: '40'}",
        "secret/b": "{grader_flags: sum, range: 0 60, output_validator_flags: '20'}",
    },
}


@pytest.mark.slow
@pytest.mark.judges
@pytest.mark.parametrize("name", LEGACY)
def test_legacy_scores_are_those_of_verifyproblem(folder, name):
    is_custom = name == "checker's scores"
    config = "grading: {on_reject: worst_error}" * (name == "worst_error")
    package = scored_package(folder, LEGACY[name], config + "validation: custom score" * is_custom)
    if is_custom:
        package.write("output_validators/half/half.py", SCORING_CHECKER)
    for number in (1, 3, 5):
        package.write(f"submissions/partially_accepted/fails{number}.py", failing(number))
    python = "{compile: 'python3 -m py_compile {files}', run: 'python3 {mainfile}'}"
    folder.write("config/problemtools/languages.yaml", f"python3: {python}")
    package.write("problem_statement/problem.tex", r"\problemname{Echo}")
    done = subprocess.run(
        [installed("problemtools/bin/verifyproblem"), package.path, "-p", "submissions"],
        env={**os.environ, "XDG_CONFIG_HOME": str(folder.path / "config")},
        capture_output=True,
        text=True,
        timeout=120,
    )
    theirs = dict(re.findall(r"(\w+)\.py .*? [A-Z]+ \(([\d.]+)\)", done.stdout + done.stderr))
    assert len(theirs) == 4, done.stdout + done.stderr

    _, out = imported(folder, package)

    assert {name: scores(out, name) for name in theirs} == {
        name: [pytest.approx(float(score), abs=0.5)] for name, score in theirs.items()
    }


@pytest.mark.parametrize(
    ("by_folder", "expected"),
    [
        ({"secret": "score_aggregation: pass-fail"}, {4: 0}),
        ({"secret": "{max_score: 50, require_pass: sample}"}, {1: 0, 4: 40}),
        (
            {
                "secret": "score_aggregation: min",
                "secret/a": "max_score: 100",
                "secret/b": "{max_score: 90, score_aggregation: sum}",
            },
            {4: 60},
        ),
    ],
)
def test_each_aggregation_of_2025_09(folder, by_folder, expected):
    _, out = imported(folder, scored_package(folder, by_folder, NEW))

    assert {number: score_when_failing(out, number) for number in expected} == expected


@pytest.mark.slow
def test_score_txt_is_on_the_scale_of_each_group(folder):
    by_folder = {
        "sample": "output_validator_args: ['7']",
        "secret/a": "{max_score: 40, score_aggregation: min, output_validator_args: ['40']}",
        "secret/b": "{max_score: 60, score_aggregation: sum, output_validator_args: ['20']}",
    }
    package = scored_package(folder, by_folder, NEW)
    package.write("output_validator/half.py", SCORING_CHECKER)

    _, out = imported(folder, package)

    assert [score_when_failing(out, number) for number in (1, 2, 4)] == [100, 80, 90]


def test_a_test_that_a_sum_repeats_counts_twice(folder):
    package = scored_package(folder, {}, NEW)
    for suffix in ("in", "ans"):
        package.write(f"data/secret/b/3.{suffix}", "5")

    assert score_when_failing(imported(folder, package)[1], 5) == 60


@pytest.mark.parametrize(
    ("by_folder", "config", "cause"),
    [
        ({"secret": "grader_flags: max"}, "", "highest of its scores"),
        ({"secret/a": "reject_score: 1"}, "", "points for a failed test"),
        ({"secret": "grading: custom"}, "", "program of its own"),
        ({}, "grading: {objective: min}", "lowest score"),
        ({}, "validation: custom score", "no highest score"),
        ({"secret": "max_score: unbounded"}, NEW, "no highest score"),
        ({"secret/a": "max_score: 9"}, NEW, "tests beside its groups"),
        ({"secret/a": "max_score: 99", "secret/b": "max_score: 2"}, NEW, "exceed"),
    ],
)
def test_a_score_that_cannot_be_kept_is_an_error(folder, by_folder, config, cause):
    result, _ = drafted(folder, scored_package(folder, by_folder, config))

    assert cause in messages(result, "score-differs")


def test_a_custom_graders_draft_has_the_default_graders_groups(folder):
    by_folder = {**LEGACY["subtasks"], "secret": "{grading: custom, on_reject: continue}"}

    result, out = drafted(folder, scored_package(folder, by_folder))

    assert [group["points"] for group in settings(out)["groups"]] == [30, 70]
    assert messages(result, "score-differs").count("program of its own") == 1


def test_legacy_tests_stand_in_the_order_of_their_answers(folder):
    package = scored_package(folder, LEGACY["stops at a failure"])
    for suffix in ("in", "ans"):
        package.write(f"data/secret/a/1.b.{suffix}", "9")

    assert score_when_failing(imported(folder, package)[1], 9) == 4


def test_polygons_run_count_is_refused_by_name(folder):
    package = polygon_package(folder)
    xml = package.read("problem.xml").replace("<judging", '<judging run-count="2"')
    package.write("problem.xml", xml)

    assert "run-count" in messages(drafted(folder, package)[0], "setting-left-out")


def test_a_dependency_on_the_samples_is_kept(case):
    _, out = imported(case("sample-group-dependency"), "package")

    assert (scores(out, "bad_sample"), scores(out, "a")) == ([0], [100])


def polygon_groups(folder, tests, groups, **more):
    listed = "".join(f'<test group="{group}" points="{points}"/>' for group, points in tests)
    package = polygon_package(folder, listed, **more)
    xml = package.read("problem.xml").replace("</tests>", f"</tests><groups>{groups}</groups>")
    package.write("problem.xml", xml)
    for number in range(1, len(tests) + 1):
        package.write(f"tests/{number:02}", f"{number}")
        package.write(f"tests/{number:02}.a", f"{number}")
    return package


def test_polygons_points_policies(folder):
    groups = """
        <group name="all" points-policy="complete-group">
          <dependencies><dependency group="each"/></dependencies>
        </group>
        <group name="each" points-policy="each-test"/>
        <group name="more" points-policy="each-test"/>"""
    tests = [("all", 0), ("all", 50), ("each", 5), ("each", 5), ("each", 20), ("more", 20)]

    _, out = imported(folder, polygon_groups(folder, tests, groups))

    assert [score_when_failing(out, number) for number in (1, 3, 5)] == [50, 45, 30]


@pytest.mark.parametrize(("percent", "score"), [("true", 4), ("false", 20)])
def test_quitp_is_on_polygons_scale(folder, percent, score):
    checker = '<checker><source path="files/check.py" type="python.3"/></checker>'
    package = polygon_groups(folder, [("g", 10), ("g", 30)], "", assets=checker)
    flag = f'<judging treat-points-from-checker-as-percent="{percent}"'
    package.write("problem.xml", package.read("problem.xml").replace("<judging", flag))
    package.write("files/check.py", "import sys\nprint('points 10', file=sys.stderr)\nsys.exit(7)")

    assert score_when_failing(imported(folder, package)[1], 0) == score
