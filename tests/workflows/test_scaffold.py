import json
import os

import jsonschema
import pytest
import yaml

from pctool.contest.config.yaml_file import load_yaml
from support import halving
from support.folders import EXAMPLE, Folder


@pytest.fixture
def contest(folder):
    assert folder.pctool("init", "cup").exit_code == 0
    return Folder(folder.path / "cup")


def only_python(folder):
    (folder.path / "empty").mkdir()
    return os.environ | {"PATH": str(folder.path / "empty")}


def test_the_scaffold_builds_with_only_python_installed(folder, contest):
    assert contest.pctool("new", "two-sums").exit_code == 0

    result = contest.pctool_process("build", "-p", "2", "--json", env=only_python(folder))

    assert result.exit_code == 0
    assert {finding["code"] for finding in result.json["findings"]} == {"template-unchecked"}
    assert (contest.path / "build/templates/Problem2.java").exists()


def test_doctor_names_each_missing_toolchain(folder):
    result = folder.pctool_process("doctor", "--json", env=only_python(folder))

    works = {tool["name"]: tool["works"] for tool in result.json["tools"]}
    assert (result.exit_code, works["python"], works["cpp"], works["java"]) == (
        3,
        True,
        False,
        False,
    )
    assert any("install g++" in finding["remedy"] for finding in result.errors)


def test_doctor_proves_the_toolchains(folder):
    result = folder.pctool("doctor", "--json")

    assert result.exit_code == 0
    assert all(tool["works"] for tool in result.json["tools"] if tool["name"] != "bubblewrap")


def test_init_writes_a_workflow_that_runs_check(contest):
    workflow = yaml.safe_load(contest.read(".github/workflows/check.yml"))

    assert workflow["jobs"]["check"]["steps"][-1] == {"run": "pctool check"}
    assert ".pctool/" in contest.read(".gitignore")


def test_editors_schemas_accept_real_files_and_refuse_a_typo(contest):
    for root in (contest.path, EXAMPLE):
        for name in ("contest", "problem"):
            schema = json.loads(contest.read(f".schemas/{name}.json"))
            for path in root.rglob(f"{name}.yaml"):
                jsonschema.validate(load_yaml(path).values, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"name": "A", "time_limt": 1}, schema)


@pytest.mark.parametrize("arguments", [["init", "."], ["new", "rising-days"], ["new", "../up"]])
def test_nothing_is_overwritten(contest, arguments):
    before = contest.snapshot()

    assert contest.pctool(*arguments).exit_code == 2
    assert contest.snapshot() == before


def test_a_writer_gets_a_starter_and_keeps_their_work(contest):
    path = "problems/01-rising-days/solutions/dave/Problem1.java"
    contest.pctool("templates", "--writer", "dave", "--language", "java")
    assert "static long risingDays(int n, int[] a)" in contest.read(path)

    contest.write(path, "class Problem1 { /* mine */ }")
    contest.pctool("templates", "--writer", "dave", "--language", "java")

    assert contest.read(path) == "class Problem1 { /* mine */ }\n"
    assert contest.pctool("templates", "--writer", "../dave").exit_code == 2


def test_starters_in_a_named_folder_are_renewed_until_someone_writes_in_them(contest):
    contest.pctool("templates", "--out", "handout")
    worked = contest.read("handout/rising-days.py").replace("return 0", "return n")
    contest.write("handout/rising-days.py", worked)
    contest.write("problems/01-rising-days/input.spec", "m: int(1, 9)")

    contest.pctool("templates", "--out", "handout")

    assert contest.read("handout/rising-days.py") == worked
    assert "int m" in contest.read("handout/rising-days.cpp")


def test_refresh_renews_only_the_parsing(contest):
    problem = Folder(contest.path / "problems/01-rising-days")
    above = problem.read("solutions/alice.py").partition("DO NOT EDIT")[0]
    problem.write("input.spec", "n: int(1, 9)\nfor _ in range(n):\n    a: float(0, 9)")
    problem.write("tests/sample/1.in", "3\n1.5\n2.5\n3.5")

    (problem.path / "solutions/alice.py").chmod(0o750)

    assert problem.pctool("templates", "--refresh").exit_code == 0

    assert (problem.path / "solutions/alice.py").stat().st_mode & 0o777 == 0o750
    assert problem.read("solutions/alice.py").startswith(above)
    assert problem.pctool("test", "alice").exit_code == 0


def test_the_pool_shows_who_solved_what_and_what_to_revoke(folder):
    folder.write("contest.yaml", "name: Cup\ntarget: {problems: 4, mix: {easy: 1, medium: 3}}")
    problems = [Folder(folder.path / f"problems/0{n}-p{n}") for n in range(1, 6)]
    for problem in problems:
        problem.write("tests/corner/odd.in", "-21")
        halving.set_up(problem, "difficulty: medium", "generate: []").write(
            "statement.md", "Halve."
        )
    problems[0].pctool("compare")
    problems[1].write("solutions/carol.py", halving.TRUNCATE)
    problems[2].write("solutions/bob.py", "raise SystemExit(1)")
    halving.configure(problems[3], "status: revoked")
    problems[4].write("problem.yaml", "name: [")

    result = folder.pctool("pool", "--json")

    rows = result.json["problems"]
    assert [row["ready"] for row in rows] == [True, False, False, False, False]
    assert [bool(row["revoke"]) for row in rows] == [False, True, True, False, False]
    assert (rows[2]["solved"], rows[2]["attempted"]) == (["alice"], ["bob"])
    assert rows[4]["next"] == "correct problem.yaml"
    assert result.json["mix"][-1] == {"difficulty": "all", "accepted": 3, "target": 4}
    assert "1 too few" in folder.pctool("pool").stdout


@pytest.mark.parametrize("returns", ["none", "float", "str", "bool", "list[list[str]]"])
def test_starters_under_build_are_renewed_unless_they_hold_work(problem, returns):
    halving.set_up(problem, f"returns: '{returns}'")
    problem.pctool("templates")
    halving.configure(problem, "returns: int")
    assert problem.pctool("templates", "--json").json["findings"] == []

    worked = problem.read("build/templates/puzzle.py").replace("return 0", "return n // 2")
    problem.write("build/templates/puzzle.py", worked)

    assert problem.pctool("templates", "--json").finding("file-exists")
    assert problem.read("build/templates/puzzle.py") == worked


@pytest.mark.slow
@pytest.mark.parametrize("option", ["--checker", "--interactive"])
def test_each_kind_of_problem_builds_and_exports_with_no_finding(contest, option):
    assert contest.pctool("new", "mine", option).exit_code == 0
    problem = Folder(contest.path / "problems/02-mine")

    for command in (["build"], ["export", "--format", "kattis-legacy", "--out", "../../mine"]):
        assert problem.pctool(*command, "--json").json["findings"] == []


def test_an_empty_problem_is_a_draft_with_no_solution_or_test(contest):
    assert contest.pctool("new", "blank", "--empty", "--checker").exit_code == 2
    assert contest.pctool("new", "blank", "--empty").exit_code == 0

    problem = Folder(contest.path / "problems/02-blank")
    assert sorted(problem.snapshot()) == ["input.spec", "problem.yaml", "statement.md"]
    assert load_yaml(problem.path / "problem.yaml").values["status"] == "draft"
