"""A package gives each solution the verdict and the score that pctool gives, or is refused."""

import inspect
import runpy
import shutil
import subprocess
import sys
import textwrap
import zipfile
from dataclasses import replace
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import yaml

from pctool.formats.export.registry import FORMATS
from support import export_problems as kinds
from support.export_problems import SUM, adding, exported
from support.folders import Folder

slow = pytest.mark.slow
ADD_IN_C = 'int main() { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\\n", ADD); }'


def refused(problem, format_name):
    result = problem.pctool("export", "--format", format_name, "--out", "out", "--json")
    assert (result.exit_code, result.json["files"]) == (1, []), result.text
    assert not (problem.path / "out").exists()
    return result.errors


def package(problem, format_name):
    exported(problem, format_name, "out")
    return Folder(problem.path / "out")


def printed(command, given):
    return subprocess.run(command, input=given, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("name", "format_name", "solution", "change"),
    [
        ("usaco-reference-fails", "usaco", "alice.py", "gets WA, and here AC"),
        ("codecontests-case", "codecontests", "wrong/lower.py", "gets AC, and here WA"),
    ],
)
def test_a_comparison_that_changes_a_verdict_is_refused(case, name, format_name, solution, change):
    [error] = refused(case(name), format_name)

    assert (error["code"], error["solution"]) == ("not-representable", solution)
    assert change in error["message"]


@slow
def test_the_output_of_a_solution_that_is_not_shipped_is_judged_too(problem):
    adding(problem, "checker: exact", wrong="print(a + b, end=' ')")

    assert [e["solution"] for e in refused(problem, "usaco")] == ["wrong/unsigned.py"]


def test_samples_alone_are_no_package(case):
    assert [e["code"] for e in refused(case("export-without-tests"), "usaco")] == ["no-secret-test"]


@slow
def test_a_contest_lists_every_refusal_at_once(folder):
    folder.write("contest.yaml", "name: Cup")
    kinds.python_checker(Folder(folder.path / "problems/01-program"))
    kinds.words(Folder(folder.path / "problems/02-capitals"))
    adding(Folder(folder.path / "problems/03-fine"))
    adding(Folder(folder.path / "problems/04-broken"), right="print(3)")

    errors = refused(folder, "codecontests")

    assert {error["problem"] for error in errors} == {"program", "capitals", "broken"}


def spoiled(monkeypatch, format_name, spoil):
    target = FORMATS[format_name]

    def build(checked):
        made = target.build(checked)
        spoil(made.files)
        return made

    monkeypatch.setitem(FORMATS, format_name, replace(target, build=build))


@slow
@pytest.mark.parametrize(
    ("file", "content", "complaint"),
    [
        ("data/secret/2-small/testdata.yaml", b"accept_score: 7\ngrader_flags: min", "scores 87"),
        ("data/sample/1.ans", b"4\n", "alice.py gets WA"),
        ("input_validators/spec.py", b"exit(43)", "does not accept"),
        ("submissions/accepted/alice.py", b"print(", "alice.py gets CE"),
    ],
)
def test_the_proof_reads_the_package_and_not_the_problem(
    problem, monkeypatch, file, content, complaint
):
    kinds.subtasks(problem)
    spoiled(monkeypatch, "kattis-legacy", lambda files: files.update({file: content}))

    assert complaint in refused(problem, "kattis-legacy")[0]["message"]


@slow
def test_a_package_with_one_time_limit_gets_one_that_the_writers_meet(case):
    problem = case("time-factor-dropped")

    config = yaml.safe_load(package(problem, "kattis-2025-09").read("problem.yaml"))
    assert config["limits"]["time_limit"] == 0.9

    shutil.rmtree(problem.path / "out")
    spin = "#include <time.h>\nint main() { while (clock() < CLOCKS_PER_SEC / 2); int n, x, s = 0;"
    read = 'scanf("%d", &n); while (n-- && scanf("%d", &x)) s += x; printf("%d\\n", s); }'
    problem.write("solutions/slow/spins.c", f"#include <stdio.h>\n{spin}{read}")
    [error] = refused(problem, "kattis-2025-09")
    assert "spins.c gets AC, and here TLE" in error["message"]


@slow
def test_the_limit_that_kattis_would_infer_must_keep_the_verdicts(problem):
    adding(problem, "time_limit: 0.3")
    spin = "import time\nwhile a > 500 and time.process_time() < 0.7: pass\nprint(a + b)"
    problem.write("solutions/slow/spins.py", SUM + spin)

    [error] = refused(problem, "kattis-legacy")

    assert "spins.py gets AC" in error["message"] and "1 s" in error["remedy"]


@slow
def test_the_legacy_multiplier_is_fitted_where_a_solution_needs_the_real_limit(problem):
    spin = "import time\nwhile a < 0 and time.process_time() < {}: pass\n"
    adding(
        problem,
        "time_limit: 3",
        spin.format(0.2) + "print(a + b)",
        spin.format(1.3) + "print(abs(a + b))",
    )

    limits = yaml.safe_load(package(problem, "kattis-legacy").read("problem.yaml"))["limits"]

    assert 2 < 0.2 * limits["time_multiplier"] <= 3


@slow
def test_domjudge_gets_an_interactor_s_arguments_in_a_script_and_entries_for_folders(case):
    problem = case("domjudge-interactor-args")

    exported(problem, "domjudge", "out.zip")

    with zipfile.ZipFile(problem.path / "out.zip") as archive:
        assert b"strict" not in archive.read("problem.yaml")
        assert b"set -- strict" in archive.read("output_validators/interactor/run")
        assert archive.getinfo("submissions/accepted/Carol/").is_dir()


@slow
@pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
@pytest.mark.parametrize(
    ("format_name", "main"),
    [("kattis-legacy", "submissions/accepted/dan/main.rs"), ("dmoj", "solutions/dan.rs")],
)
def test_a_rust_folder_goes_whole(case, format_name, main):
    out = package(case("rust-folder-export"), format_name).path

    subprocess.run(["rustc", "-o", out / "dan", out / main], check=True)

    assert printed([out / "dan"], "2 3") == "5\n"


@slow
def test_a_module_from_elsewhere_is_bundled(case):
    problem = case("outside-library")
    assert problem.pctool("compare").exit_code == 0
    problem.write("lib/mylib.py", "def f(n): return n + 2")
    assert {error["code"] for error in refused(problem, "kattis-legacy")} >= {"stale-answer"}
    assert problem.pctool("compare").exit_code == 0
    out = package(problem, "kattis-legacy")

    shutil.rmtree(problem.path / "lib")

    assert out.read("data/sample/1.ans") == "3\n"
    for name in ("submissions/accepted/a.py", "submissions/accepted/b.py"):
        assert printed([sys.executable, out.path / name], "4") == "6\n"
        assert str(problem.path) not in out.read(name)


@slow
def test_a_header_on_the_include_path_is_bundled(case):
    problem = case("stale-include-path")
    assert "#define K 0" in package(problem, "dmoj").read("solutions/c.c")

    shutil.rmtree(problem.path / "out")
    problem.write("lib/k.h", "#define K 1")

    assert {error["solution"] for error in refused(problem, "dmoj")} == {"c.c"}


@slow
def test_a_writer_s_lucky_pass_is_not_taken_from_the_cache(case):
    problem = case("flaky-pass-cached")
    # The coin is a file's presence, which no key covers.
    coin = f"__import__('os').path.exists('{problem.path}/heads')"
    source = problem.read("solutions/alice.py").replace("random.random()<.5", coin)
    problem.write("solutions/alice.py", source)
    for number in (4, 5):
        problem.write(f"tests/corner/n{number}.in", f"1\n{number}")
        problem.write(f"tests/corner/n{number}.ans", str(number))
    assert problem.pctool("check").exit_code == 0
    problem.write("heads", "")
    assert problem.pctool("check").exit_code == 0

    errors = refused(problem, "kattis-legacy")

    assert {(error["code"], error["solution"]) for error in errors} == {
        ("wrong-answer", "alice.py")
    }


@slow
def test_a_grader_that_the_judge_would_not_add_is_refused(case):
    [error] = refused(case("grader-export"), "kattis-legacy")

    assert "merge.cpp gets CE" in error["message"] and "main" in error["detail"]


@slow
def test_a_file_that_a_solution_reads_from_this_machine_is_refused(problem):
    table = problem.write("table.txt", "0")
    adding(problem, right=f"print(a + b + int(open({str(table)!r}).read()))")

    [error] = refused(problem, "kattis-legacy")

    assert "table.txt" in error["detail"]


@slow
@pytest.mark.parametrize("format_name", ["kattis-legacy", "polygon", "dmoj"])
def test_a_file_that_only_a_checker_s_run_reveals_is_refused(problem, format_name):
    backwards = str(problem.write("table.txt", "0"))[::-1]
    adding(problem, "checker: {program: check.py, protocol: python}")
    slack = f"int(open({backwards!r}[::-1]).read())"
    problem.write("check.py", f"def check(_, out, ans): return out.int() == ans.int() + {slack}")

    assert "table.txt" in refused(problem, format_name)[0]["detail"]


@slow
def test_the_macros_of_the_contest_s_command_travel_and_the_judge_s_are_applied(problem):
    adding(problem, "languages: {c: {flags: [-D, ADD=a+b]}}")
    guarded = "#include <stdio.h>\n#ifdef ONLINE_JUDGE\n#error not there\n#endif\n"
    problem.write("solutions/carol.c", guarded + ADD_IN_C)

    assert "#define ADD a+b" in package(problem, "kattis-legacy").read(
        "submissions/accepted/carol.c"
    )
    shutil.rmtree(problem.path / "out")
    assert "not there" in refused(problem, "dmoj")[0]["detail"]


@slow
def test_dmoj_is_asked_for_newer_cpp_only_where_it_is_needed(problem):
    source = "#include <cstdio>\n#define ADD a + b\ntemplate <class T> concept Any = true;\n"
    adding(problem).write("solutions/carol.cpp", source + ADD_IN_C)

    assert "language: CPP20" in package(problem, "dmoj").read("init.yml")


@slow
def test_validators_and_checkers_get_each_test_s_own_arguments(problem):
    settings = """
        validator:
          program: small
          protocol: icpc
          args: ["1000"]
          per_test: [{tests: [corner/2], args: ["0"]}, {tests: [corner/2], args: ["9"]}]
        checker:
          program: check.py
          protocol: testlib
          per_test: [{tests: [corner/2], args: [loose]}]
        waive: [lenient-checker]
    """
    adding(problem, settings, right="print(abs(a + b))", wrong="print(a + b + (a > 500))")
    at_most = "#!/bin/sh\nread a b; [ $a -le $1 ] && exit 42; exit 43"
    problem.write("small/build", f"#!/bin/sh\necho '{at_most}' >run\nchmod +x run")
    problem.write(
        "check.py",
        """
        import sys
        ignored = b"\\n-" if sys.argv[4:] else b"\\n"
        got, wanted = (open(path, "rb").read().strip(ignored) for path in sys.argv[2:4])
        sys.exit(got != wanted)
        """,
    )

    script = package(problem, "kattis-legacy").read("input_validators/validator1/run")

    assert "validate 0; validate 9;" in script and "validate 1000" in script


@slow
@pytest.mark.parametrize("format_name", ["kattis-legacy", "kattis-2025-09", "dmoj"])
def test_shares_and_dependencies_are_carried(problem, format_name):
    kinds.shares(problem)
    [wrong] = problem.pctool("test", "wrong/unsigned.py", "--json").json["scores"]

    assert wrong["score"] == 62.5
    assert exported(problem, format_name, "out").json["problems"] == ["puzzle"]


@pytest.mark.parametrize(
    ("format_name", "settings", "what"),
    [
        ("polygon", "", "shares of a test's points, which count in group least"),
        ("domjudge", "", "shares of a test's points, which count in group least"),
        ("dmoj", "scoring: min", "`scoring: min`"),
        pytest.param("kattis-2025-09", "scoring: min", "`scoring: min`", marks=slow),
    ],
)
def test_scoring_that_a_format_lacks_is_refused_by_name(problem, format_name, settings, what):
    kinds.shares(problem)
    problem.write("problem.yaml", problem.read("problem.yaml") + settings)

    assert what in refused(problem, format_name)[0]["message"]


@slow
@pytest.mark.parametrize(
    ("format_name", "scoring"),
    [("polygon", "sum"), ("kattis-legacy", "min"), ("kattis-2025-09", "min"), ("dmoj", "sum")],
)
def test_points_for_each_test_and_the_least_group_are_carried(problem, format_name, scoring):
    groups = "[{name: a, points: 60, scoring: sum}, {name: b, points: 40, constraints: [a > 0]}]"
    adding(problem, f"scoring: {scoring}\ngroups: {groups}")

    assert exported(problem, format_name, "out").json["problems"] == ["puzzle"]


@slow
@pytest.mark.parametrize("format_name", ["kattis-legacy", "polygon", "dmoj"])
@pytest.mark.parametrize("name", ["interactor-then-tokens", "full-points-rejected"])
def test_what_the_judge_would_miss_by_itself_is_carried(case, name, format_name):
    assert exported(case(name), format_name, "out").json["problems"] == [name]


@slow
def test_silence_is_wrong_where_the_interactor_only_relays(case):
    problem = case("interactor-then-tokens")
    problem.write("solutions/wrong/silent.py", "input()")

    assert "wrong_answer/silent.py" in " ".join(package(problem, "kattis-legacy").snapshot())


@slow
def test_the_bridge_takes_the_call_of_dmoj_5_and_of_dmoj_4(case, monkeypatch):
    out = package(case("interactor-then-tokens"), "dmoj")
    dmoj = SimpleNamespace(
        RecursiveDir=0, BridgedInteractiveGrader=object, CheckerResult=0, mktemp=0
    )
    for name in ("cptbox.filesystem_policies", "graders.bridged", "result", "utils.helper_files"):
        monkeypatch.setitem(sys.modules, f"dmoj.{name}", dmoj)

    method = inspect.signature(
        runpy.run_path(out.path / "bridge.py")["Grader"]._interact_with_process
    )

    assert method.bind("self", "case", "result") and method.bind("self", "case", "result", b"input")


@slow
def test_a_control_character_in_a_name_leaves_the_xml_well_formed(case):
    root = ElementTree.fromstring(
        package(case("polygon-control-char"), "polygon").read("problem.xml")
    )

    assert root.find("names/name").get("value").split() in (["Two", "Lines"], ["TwoLines"])


@slow
@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
@pytest.mark.parametrize("format_name", ["kattis-legacy", "dmoj"])
def test_the_proof_of_an_untrusted_problem_runs_in_the_sandbox(problem, tmp_path, format_name):
    (tmp_path / "watched").mkdir()
    mark = "import os\n"
    mark += f"if os.path.isdir(w := {str(tmp_path)!r} + '/watched'): os.mkdir(w + '/x')\n"
    adding(
        problem,
        "sandbox: true\nchecker: {program: check.py, protocol: testlib}",
        mark + "print(a + b)",
    )
    problem.write("check.py", mark + textwrap.dedent(kinds.NEAR))

    exported(problem, format_name, "out")

    assert not list((tmp_path / "watched").iterdir())
