import pytest

from pctool.formats.imports.programs import is_python2
from support.import_packages import (
    SUM,
    drafted,
    icpc_package,
    imported,
    messages,
    names,
    refused,
    settings,
    zipped,
)


def test_a_package_becomes_a_lone_problem_that_passes_check(folder):
    config = "name: Sum\nauthor: The jury\nlicense: cc0\nlimits: {memory: 512, output: 4}"
    package = icpc_package(folder, config=config)
    package.write("submissions/wrong_answer/unsigned.py", f"print(abs({SUM[6:-1]}))")
    package.write("submissions/run_time_error/crash.py3", "raise ValueError")
    before = package.snapshot()

    result, out = imported(folder, package)

    assert result.json["layout"] == "icpc"
    assert result.json["findings"] == []
    assert settings(out) == {
        "name": "Sum",
        "author": "The jury",
        "license": "cc0",
        "time_limit": 2.5,
        "memory_limit": 512,
        "output_limit": 4,
        "checker": "nocase",
    }
    assert names(out, "solutions") == ["alice.py", "wrong/crash.py", "wrong/unsigned.py"]
    assert out.read("tests/corner/neg.ans") == "-1\n"
    assert out.pctool("check", "--json").codes == []
    assert package.snapshot() == before


def test_the_draft_spec_accepts_every_test(folder):
    _, out = imported(folder, icpc_package(folder))

    assert "int(-5, 70)" in out.read("input.spec.draft")
    (out.path / "input.spec.draft").rename(out.path / "input.spec")
    assert out.pctool("validate").exit_code == 0


def test_all_that_is_left_out_is_listed(folder):
    package = icpc_package(folder, config="name: Sum\nuuid: 7")
    (package.path / ".timelimit").unlink()
    package.write("submissions/accepted/old.py", "print sum(map(int, raw_input().split()))")
    package.write("submissions/accepted/lazy.hs", "main = return ()")
    package.write("submissions/mixed/either.py", "# @EXPECTED_RESULTS@: CORRECT, TIMELIMIT")
    package.write("submissions/unsure/maybe.py", SUM)
    package.write("input_validators/format.viva", "<a b>;")
    package.write("data/secret/orphan.ans", "1")
    package.write("data/secret/open.in", b"1 1\r\n")
    package.write("attachments/tool.py", "pass")
    package.write("notes/ideas.txt", "none")

    result, out = imported(folder, package)

    left_out = messages(result, "solution-left-out")
    assert "old.py: this solution was not carried over: it is in Python 2" in left_out
    assert all(name in left_out for name in ("lazy.hs", "either.py", "maybe.py"))
    assert names(out, "solutions") == ["alice.py"]
    assert "format.viva" in messages(result, "validator-left-out")
    assert "orphan.ans" in messages(result, "test-left-out")
    assert "corner/open" in messages(result, "no-answer")
    assert "corner/open" in messages(result, "test-cleaned")
    assert (out.path / "tests/corner/open.in").read_bytes() == b"1 1\r\n"
    assert "uuid" in messages(result, "setting-left-out")
    assert result.finding("file-left-out")["detail"] == "notes/"
    assert out.read("attachments/tool.py") == "pass\n"
    assert result.finding("no-time-limit")
    assert all(f["remedy"] in out.read("import-notes.txt") for f in result.json["findings"])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("print 'a'", True),
        ("print(raw_input())", True),
        ("#!/usr/bin/env python2\nprint(1)", True),
        ("try: 1\nexcept ValueError, e: pass", True),
        ("xrange = range\nprint(list(xrange(3)))", False),
        ("try: input = raw_input\nexcept NameError: pass", False),
        ("print('print 1')", False),
        ("def broken(:", False),
    ],
)
def test_python_2_is_told_from_python_3(source, expected):
    assert is_python2(source.encode()) == expected


@pytest.mark.parametrize(
    ("flags", "checker"),
    [
        ("case_sensitive", "tokens"),
        ("case_sensitive space_change_sensitive", "exact"),
        ("float_tolerance 1e-6", {"float": 1e-6}),
        ("float_relative_tolerance 0.5", {"rel": 0.5}),
        ("float_absolute_tolerance 1 float_relative_tolerance 0.5", {"abs": 1, "rel": 0.5}),
    ],
)
def test_flags_choose_the_built_in_checker(folder, flags, checker):
    result, out = imported(folder, icpc_package(folder, config=f"validator_flags: {flags}"))

    assert settings(out)["checker"] == checker
    assert result.json["findings"] == []


def test_a_tolerance_ignores_the_case_of_words(folder):
    package = icpc_package(folder, config="validator_flags: float_tolerance 1e-6")
    package.write("data/secret/neg.ans", "IMPOSSIBLE")

    package.write(
        "submissions/accepted/alice.py",
        "n = eval(input().replace(' ', '+'))\nprint(n + 1e-7 if n > 0 else 'Impossible')",
    )

    assert imported(folder, package)[1].pctool("test", "alice").exit_code == 0


@pytest.mark.parametrize(("validation", "is_used"), [("default", False), ("custom", True)])
def test_a_legacy_output_validator_is_used_only_if_asked_for(folder, validation, is_used):
    package = icpc_package(folder, config=f"validation: {validation}")
    package.write("output_validators/any/main.py", "raise SystemExit(42)")
    package.write("data/testdata.yaml", "output_validator_flags: float_tolerance 1e-3")

    checker = settings(imported(folder, package)[1])["checker"]

    program = {"program": "checker.py", "protocol": "icpc", "args": ["float_tolerance", "1e-3"]}
    assert checker == (program if is_used else {"float": 1e-3})


def test_a_problem_that_lost_its_checker_is_a_draft(folder):
    package = icpc_package(folder, config="validation: custom")
    package.write("output_validators/check.py", "print 'old'")

    assert "Python 2" in messages(drafted(folder, package)[0], "checker-left-out")


def test_checktestdata_becomes_a_validator_that_rejects(folder):
    package = icpc_package(folder)
    package.write("input_validators/pair.ctd", "INT(-9, 70) SPACE INT(0, 9) NEWLINE EOF")
    package.write("input_validators/broken.ctd", "INT(1,")

    result, out = imported(folder, package)
    out.write("tests/corner/over.in", "71 0")

    assert "broken.ctd" in messages(result, "validator-left-out")
    assert [f["test"] for f in out.pctool("validate", "--json").errors] == ["corner/over"]


def test_groups_keep_their_points_dependencies_and_shared_tests(folder):
    config = "problem_format_version: 2025-09\ntype: scoring\nconstants: {top: 100}"
    package = icpc_package(folder, config=config)
    for path in (package.path / "data/secret").iterdir():
        path.unlink()
    for name, value in {"a/1": 1, "a-b/1": 1, "a-b/2": 2, "c/1": 3}.items():
        package.write(f"data/secret/{name}.in", f"{value} 0")
        package.write(f"data/secret/{name}.ans", f"{value}")
    package.write("data/secret/a/test_group.yaml", "max_score: 20")
    package.write("data/secret/a-b/test_group.yaml", "max_score: 30")
    package.write(
        "data/secret/c/test_group.yaml", "max_score: 50\nrequire_pass: [sample, secret/a]"
    )
    package.write("input_validators/top.py", "TOP = {{top}}")

    _, out = imported(folder, package)

    assert settings(out)["groups"] == [
        {"name": "sample", "points": 0, "tests": ["sample/*"]},
        {"name": "a", "points": 20, "tests": ["corner/a-1"]},
        {"name": "a-b", "points": 30, "tests": ["corner/a-*"]},
        {"name": "c", "points": 50, "depends_on": ["sample", "a"], "tests": ["corner/c-*"]},
    ]
    assert out.read("validators/top.py") == "TOP = 100\n"


def test_a_latex_statement_becomes_markdown(folder):
    package = icpc_package(folder, config="source: Spring cup")
    package.write("problem_statement/scales.png", b"picture")
    package.write(
        "problem_statement/problem.en.tex",
        r"""
        \problemname{Caf\'e Sum}
        \newcommand{\maxn}{10^9}
        \illustration{0.3}{scales}{Two pans.}
        \input{story} % \input{unused}
        \input{gone}
        \begin{tikzpicture}\draw (0,0) -- (1,1);\end{tikzpicture}
        \begin{Input}Two integers up to $\maxn$.\end{Input}
        """,
    )
    package.write("problem_statement/story.tex", r"Add \emph{two} numbers.")
    package.write("problem_statement/problem.sv.pdf", b"%PDF")

    result, out = imported(folder, package)

    assert settings(out)["name"] == "Café Sum"
    statement = out.read("statement.md")
    assert "(images/scales.png){width=30%}" in statement
    assert "Add *two* numbers." in statement
    assert statement.endswith("## Input\n\nTwo integers up to $10^9$.\n")
    assert {"images/scales.png", "statement.sv.pdf"} <= out.snapshot().keys()
    assert messages(result, "statement-incomplete").endswith("gone, \\begin{tikzpicture}")


def test_a_contest_of_zips_and_folders_follows_its_list(folder):
    package = icpc_package(folder, "cup/apples")
    flat = {"domjudge-problem.ini": "name = 'Pears'\ntimelimit=3", "1.in": "1\n", "1.out": "1\n"}
    zipped(folder.path / "cup/pears.zip", flat)
    zipped(folder.path / "cup/slides.zip", {"slides.pdf": "%PDF"})
    folder.write("cup/contest.yaml", "name: Cup\nduration: 5:00:00")
    folder.write("cup/problems.yaml", "---\n- {id: apples, label: B}\n- {id: pears, label: A}")

    result, out = imported(folder, package.path.parent)

    assert names(out, "problems/01-pears/tests") == ["corner/1.ans", "corner/1.in"]
    assert settings(out, "problems/01-pears/problem.yaml")["time_limit"] == 3
    assert settings(out, "problems/02-apples/problem.yaml")["name"] == "Sum"
    assert settings(out, "contest.yaml") == {"name": "Cup", "duration": "5:00:00"}
    assert "slides.zip" in messages(result, "file-left-out")


def test_one_broken_problem_stops_no_other(folder):
    icpc_package(folder, "cup/a", config="limits: {memory: lots}")
    icpc_package(folder, "cup/b")

    result = folder.pctool("import", "cup", "--out", "out", "--json")

    assert result.exit_code == 2
    assert "cup/a/problem.yaml" in result.errors[0]["message"]
    assert [problem["folder"] for problem in result.json["problems"]] == ["problems/01-b"]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("type: multi-pass", "another pass"),
        ("problem_format_version: 2031-01", "2031-01"),
        ("limits: {time_limit: -1}", "time_limit"),
        ("validator_flags: float_tolerance", "not a number"),
        ("name: [", "not valid YAML"),
    ],
)
def test_settings_that_cannot_be_honoured_are_refused(folder, config, cause):
    assert cause in refused(folder, icpc_package(folder, config=config))["message"]
