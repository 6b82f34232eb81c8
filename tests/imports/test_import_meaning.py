"""An import keeps samples, arguments, build flags and expected verdicts, or says that it cannot."""

import pytest

from pctool.formats.imports import limits
from pctool.rendering.statement.limits import CPU_SECONDS
from support.import_packages import (
    SUM,
    drafted,
    icpc_package,
    imported,
    messages,
    names,
    polygon_package,
    settings,
)

NEW = "name: Sum\nproblem_format_version: 2025-09"


def verdicts(problem, solution):
    results = problem.pctool("test", solution, "--json").json["results"]
    return {each["test"]: each["verdict"] for each in results}


@pytest.mark.slow
def test_a_polygon_validator_gets_the_tests_group(case):
    _, out = imported(case("polygon-group-validator"), "package")

    [error] = out.pctool("validate", "--json").errors

    assert error["test"] == "corner/02"
    assert "--testset tests --group small" in error["message"]


def test_a_test_that_two_groups_share_is_validated_for_both(folder):
    package = icpc_package(folder, config="type: scoring")
    for group, top in {"1-small": 9, "2-full": 99}.items():
        package.write(f"data/secret/{group}/testdata.yaml", f"input_validator_flags: '{top}'")
        package.write(f"data/secret/{group}/x.in", "10 0")
        package.write(f"data/secret/{group}/x.ans", "10")
    below = "int(input().split()[0]) <= int((sys.argv[1:] or [99])[0])"
    package.write("input_validators/top.py", f"import sys\nsys.exit(42 if {below} else 43)")

    _, out = imported(folder, package)

    assert [f["test"] for f in out.pctool("validate", "--json").errors] == ["corner/1-small-x"]


def test_each_test_is_compared_by_its_own_flags(folder):
    package = icpc_package(folder, config=NEW)
    package.write("data/secret/big.yaml", "output_validator_args: [float_tolerance, '0.01']")
    package.write("data/secret/neg.yaml", "output_validator_args: [space_change_sensitive]")
    package.write("submissions/accepted/near.py", f"print({SUM[6:-1]} + 0.1)")
    package.write("submissions/accepted/spaced.py", f"print('', {SUM[6:-1]})")

    _, out = imported(folder, package)

    assert verdicts(out, "near") == {"sample/1": "WA", "corner/big": "AC", "corner/neg": "WA"}
    assert verdicts(out, "spaced") == {"sample/1": "AC", "corner/big": "AC", "corner/neg": "WA"}


def test_polygons_custom_sample_is_shown(case):
    _, out = imported(case("polygon-custom-sample"), "src")

    assert out.read("tests/sample/01.ans") == "4 6\n"


def test_a_test_that_the_statement_hides_stays_secret(folder):
    package = icpc_package(folder, config=NEW)
    package.write("data/sample/1.in.statement", "2 2")
    package.write("data/sample/1.ans.statement", "4")

    _, out = imported(folder, package)

    assert out.snapshot("tests/sample") == {
        "tests/sample/1.in": b"2 2\n",
        "tests/sample/1.ans": b"4\n",
    }
    assert out.read("tests/corner/sample-1.in") == "1 2\n"


def test_an_interactive_example_becomes_a_transcript(folder):
    package = polygon_package(folder, assets='<interactor><source path="ask.py"/></interactor>')
    package.write("ask.py", "pass")
    package.write("statements/english/example.01", b"5\r\n\r\n\r\nyes\r\n")
    package.write("statements/english/example.01.a", b"\r\n? 1\r\n? 2\r\n\r\n! 2\r\n")

    result, out = imported(folder, package)

    assert out.read("tests/sample/01.interaction") == "<5\n>? 1\n>? 2\n<yes\n>! 2\n"
    assert not messages(result, "interaction-guessed")


def test_an_interaction_with_no_input_is_shown_in_the_statement(folder):
    package = icpc_package(folder, config="limits: {output: 24576}")
    package.write("problem_statement/problem.md", "Guess.")
    package.write("data/sample/2.interaction", "<5\n>7")

    assert imported(folder, package)[1].read("statement.md") == "Guess.\n\n```\n<5\n>7\n```\n"


def test_only_a_whole_word_makes_a_sample(case):
    work = case("counterexample-becomes-sample")
    for name in ("counter_example", "resample", "secret/sample-like", "Examples/2"):
        work.write(f"src/{name}.in", name)
        work.write(f"src/{name}.ans", name)

    result, _ = imported(work, "src")

    assert result.json["problems"][0]["samples"] == ["sample/Examples-2", "sample/sample1"]
    assert "sample1" in work.pctool("import", "src", "--out", "again").stdout


@pytest.mark.slow
def test_polygons_programs_are_built_with_online_judge(case):
    work = case("online-judge-macro")
    java = '<solution tag="accepted"><source path="solutions/Cy.java"/></solution></solutions>'
    work.write(
        "package/problem.xml", work.read("package/problem.xml").replace("</solutions>", java)
    )
    work.write(
        "package/solutions/Cy.java",
        """
        public class Cy { public static void main(String[] args) {
            java.util.Scanner in = new java.util.Scanner(System.in);
            if (Boolean.getBoolean("ONLINE_JUDGE")) System.out.println(in.nextInt() + in.nextInt());
        } }
        """,
    )

    _, out = imported(work, "package")

    assert {*verdicts(out, "ben").values(), *verdicts(out, "Cy").values()} == {"AC"}


def test_only_a_standard_and_macros_are_taken_from_a_contests_compile_command(folder):
    icpc_package(folder, "cup/a").write("submissions/accepted/b.cpp", "int main() {}")
    folder.write("cup/contest.yaml", "name: Cup\nsandbox: false")
    folder.write("cup/languages.yaml", "cpp: {compile: 'rm -std=c++17 -DEVAL -wrapper x {files}'}")

    _, out = imported(folder, "cup")

    languages = settings(out, "problems/01-a/problem.yaml")["languages"]
    assert languages == {"cpp": {"flags": "-std=c++17 -DEVAL"}}


@pytest.mark.slow
def test_a_legacy_slow_solution_may_be_wrong(case):
    _, out = imported(case("legacy-slow-and-wrong"), "package")

    assert set(verdicts(out, "both").values()) == {"AC", "TLE", "WA"}
    assert out.pctool("check", "--json").errors == []


def test_submissions_yaml_says_what_is_expected(folder):
    package = icpc_package(folder, config=NEW)
    for name in ("odd/fine", "odd/unsigned", "odd/loop", "wrong_answer/late"):
        package.write(f"submissions/{name}.py", f"print(abs({SUM[6:-1]}))  # {name}")
    package.write("submissions/odd/fine.py", f"{SUM}  # too")
    package.write(
        "submissions/submissions.yaml",
        """
        odd/fine.py: {permitted: [AC]}
        odd/{unsigned,other}.*:
          secret/b*: {required: [WA]}
          sample: {permitted: [AC]}
        "*/loop.py": {permitted: [AC, TLE, WA], required: [TLE]}
        """,
    )

    _, out = imported(folder, package)

    assert names(out, "solutions") == [
        *("alice.py", "fine.py", "slow/loop.py", "wrong/late.py", "wrong/unsigned.py")
    ]
    errors = out.pctool("check", "--json").errors
    assert sorted((each["code"], each["solution"]) for each in errors) == [
        ("unexpected-verdict", "slow/loop.py"),
        ("unexpected-verdict", "wrong/unsigned.py"),
    ]


def test_an_extra_tag_overrules_the_solutions_own(folder):
    solution = """<solutions><solution tag="accepted"><source path="a.py"/>
        <extra-tags><extra-tag group="big" tag="time-limit-exceeded"/></extra-tags>
        </solution></solutions>"""
    package = polygon_package(folder, '<test group="small"/><test group="big"/>', solution)
    package.write("a.py", SUM)
    package.write("tests/02", "5 5")

    assert settings(imported(folder, package)[1])["solutions"]["slow/a.py"]["per_test"] == [
        {"tests": ["corner/02"], "permitted": ["AC", "TLE"], "required": ["TLE"]},
        {"tests": ["corner/01"], "permitted": ["AC"]},
    ]


def test_domjudges_rules(folder):
    package = icpc_package(folder)
    package.write("domjudge-problem.ini", "timelimit = 1")
    package.write("output_validators/any/main.py", "raise SystemExit(42)")
    package.write("submissions/accepted/b.py", "# @EXPECTED_RESULTS@: CORRECT, TIMELIMIT")
    package.write("submissions/mixed/c.py", "# @EXPECTED_RESULTS@: WRONG-ANSWER, RUN-ERROR")

    _, out = imported(folder, package)

    assert settings(out)["checker"]["program"] == "checker.py"
    assert names(out, "solutions") == ["alice.py", "b.py", "wrong/c.py"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("include/cpp/library.h", "int f();", "compiled with each solution"),
        ("static_validator/check.py", "pass", "a solution's source"),
        ("data/secret/big.yaml", "args: [x]", "arguments or files"),
        ("data/secret/big.in", "version https://git-lfs.github.com/spec/v1", "LFS"),
        ("data/secret/big.in", b"\xff\x00\x80", "not UTF-8"),
    ],
)
def test_a_loss_that_changes_verdicts_is_an_error(folder, name, content, cause):
    package = icpc_package(folder, config=NEW)
    package.write(name, content)

    assert cause in drafted(folder, package)[0].errors[0]["message"]


def test_a_checkout_without_its_generated_tests_is_an_error(folder):
    package = icpc_package(folder, config=NEW)
    package.write("generators/generators.yaml", "data: {}")
    for path in (package.path / "data/secret").iterdir():
        path.unlink()

    assert "bt generate" in drafted(folder, package)[0].errors[0]["remedy"]


def test_named_files_for_input_are_an_error(folder):
    package = polygon_package(folder)
    xml = package.read("problem.xml").replace('input-file=""', 'input-file="sum.in"')
    package.write("problem.xml", xml)

    assert "sum.in" in drafted(folder, package)[0].errors[0]["message"]


def test_a_checker_beside_loose_tests_is_an_error(folder):
    for name in ("1.in", "1.ans", "checker.py"):
        folder.write(f"sum/{name}", "1")

    assert drafted(folder, "sum")[0].codes == ["checker-left-out"]


def test_no_package_can_switch_the_sandbox_off(folder):
    icpc_package(folder, "cup/a", config="sandbox: false\nlanguages: {python: {run: x}}")
    folder.write("cup/contest.yaml", "name: Cup\nsandbox: false")

    result = folder.pctool("import", "cup", "--out", "out")

    config = settings(folder, "out/problems/01-a/problem.yaml")
    assert (config["sandbox"], config.get("languages")) == (True, None)
    assert "sandbox: true" in result.stdout
    assert "sandbox" not in settings(imported(folder, "cup/a", "trusted")[1])


@pytest.mark.slow
def test_a_statement_without_end_is_left_out(case, folder, monkeypatch):
    monkeypatch.setitem(CPU_SECONDS, "pandoc", 1)

    result, out = imported(folder, case("import-tex-loop"))

    assert result.finding("statement-left-out")
    assert names(out, "tests") == ["corner/1.ans", "corner/1.in"]


@pytest.mark.parametrize(
    "latex", [r"\input{part}" * 2000, r"\ifplastex \else " * 9000], ids=["large", "slow"]
)
def test_a_statement_that_is_too_much_work_is_left_out(folder, monkeypatch, latex):
    monkeypatch.setattr(limits, "MAX_PARSING_SECONDS", 0.2)
    package = icpc_package(folder)
    package.write("problem_statement/problem.tex", latex)
    package.write("problem_statement/part.tex", "word " * 1000)

    assert imported(folder, package)[0].finding("statement-left-out")
