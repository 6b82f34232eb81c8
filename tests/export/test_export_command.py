"""What `export` writes, and what it refuses."""

import io
import re
import shutil
import zipfile
from xml.etree import ElementTree

import pytest
import yaml

from pctool.contest.contest import find_contest
from pctool.formats.export.programs.icpc_convention import default_flags
from pctool.formats.export.registry import FORMATS
from support import export_problems as kinds
from support.export_problems import SUM, adding, exported
from support.folders import Folder


@pytest.fixture
def contest(folder):
    folder.write("contest.yaml", "name: Spring Cup")
    adding(Folder(folder.path / "problems/01-sum"))
    adding(Folder(folder.path / "problems/02-not-ready"), "status: draft")
    adding(Folder(folder.path / "problems/03-süm"))
    return folder


def test_a_draft_that_is_asked_for_alone_comes_with_a_warning(contest):
    result = contest.pctool("export", "-p", "2", "--format", "hackerrank-flat", "--json")

    assert result.exit_code == 0
    assert "draft" in result.finding("not-accepted")["message"]


def unzip(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(problem, format_name, *more):
    exported(problem, format_name, "out.zip", *more)
    return unzip((problem.path / "out.zip").read_bytes())


@pytest.mark.slow
@pytest.mark.parametrize("format_name", FORMATS)
def test_the_same_contest_gives_the_same_bytes(contest, tmp_path_factory, format_name):
    copy = Folder(shutil.copytree(contest.path, tmp_path_factory.mktemp("other") / "name"))

    for folder in (contest, copy):
        result = folder.pctool_process("export", "--format", format_name, "--out", "out.zip")
        assert result.exit_code == 0, result.text

    assert (contest.path / "out.zip").read_bytes() == (copy.path / "out.zip").read_bytes()


@pytest.mark.slow
def test_a_failed_check_exports_nothing(contest):
    contest.write("problems/03-süm/solutions/alice.py", "print(3)")

    result = contest.pctool("export", "--format", "hackerrank", "--out", "out", "--json")

    assert (result.exit_code, result.json["files"]) == (1, [])
    assert not (contest.path / "out").exists()


def test_an_unknown_format_suggests_the_nearest(problem):
    result = problem.pctool("export", "--format", "kattis_legacy")

    assert result.exit_code == 2 and "kattis-legacy" in result.text


@pytest.mark.parametrize(
    ("kind", "format_name", "what"),
    [
        (kinds.tolerance, "hackerrank", "tolerance"),
        (kinds.python_checker, "hackerrank-flat", "check.py"),
        (kinds.icpc_interactor, "hackerrank", "interactor"),
        (kinds.subtasks, "hackerrank", "subtasks"),
        (lambda p: adding(p, "status: draft"), "contestants", "draft"),
        (lambda p: adding(p, "license: MIT"), "kattis-legacy", "MIT"),
        (lambda p: adding(p, "groups: [{name: a, points: 0.5}]"), "kattis-2025-09", "0.5 points"),
    ],
)
def test_what_a_format_cannot_represent_is_refused_by_name(problem, kind, format_name, what):
    kind(problem)

    result = problem.pctool("export", "--format", format_name, "--json")

    assert result.exit_code == 1
    assert what in result.finding("not-representable")["message"]
    assert not (problem.path / "build").exists()


@pytest.mark.slow
@pytest.mark.parametrize("format_name", ["kattis-legacy", "kattis-2025-09"])
def test_12_tests_in_11_groups_sort_in_our_order_with_samples_first(problem, format_name):
    groups = "".join(f"\n  - {{name: g{n}, points: 1, tests: [corner/{n}]}}" for n in range(1, 12))
    adding(problem, f"groups:{groups}")
    for number in (1, *range(3, 10), 11):
        problem.write(f"tests/corner/{number}.in", f"{number} 0")
        problem.write(f"tests/corner/{number}.ans", str(number))

    files = zipped(problem, format_name)

    names = ["sample/1", *(f"corner/{number}" for number in range(1, 12))]
    ours = [problem.read(f"tests/{name}.in").encode() for name in names]
    assert [files[name] for name in sorted(files) if name.endswith(".in")] == ours


def test_packages_get_the_clean_bytes_of_a_test_saved_on_windows(problem):
    adding(problem).write("tests/sample/1.in", b"\xef\xbb\xbf1 2 \r\n\r\n")
    problem.write("tests/sample/1.ans", b"3")

    files = zipped(problem, "hackerrank")

    assert list(files) == [f"{s}/{s}0{n}.txt" for s in ("input", "output") for n in range(3)]
    assert (files["input/input00.txt"], files["output/output00.txt"]) == (b"1 2\n", b"3\n")
    assert "Their sum." in problem.read("out-extras/statement/output-format.md")
    assert r"\le a, b" in problem.read("out-extras/statement/constraints.md")
    assert (problem.path / "out-extras/starters/puzzle.py").is_file()


def test_hackerrank_flat_has_no_folders_and_a_default_place(problem):
    assert adding(problem).pctool("export", "--format", "hackerrank-flat").exit_code == 0

    files = unzip((problem.path / "build/hackerrank-flat/puzzle/tests.zip").read_bytes())

    assert list(files) == [f"{side}00{n}.txt" for side in ("input", "output") for n in range(3)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("format_name", "folder"), [("kattis-legacy", "run_time_error"), ("kattis-2025-09", "rejected")]
)
def test_a_wrong_solution_is_filed_by_the_verdicts_that_it_got(problem, format_name, folder):
    adding(problem, wrong="assert a > 0\nprint(min(a + b, 5))")

    files = zipped(problem, format_name)

    assert f"out/submissions/{folder}/unsigned.py" in files


@pytest.mark.parametrize(
    ("checker", "flags"),
    [
        ("tokens", "case_sensitive"),
        ("nocase", ""),
        ("exact", "case_sensitive space_change_sensitive"),
        ("{float: 1e-6}", "case_sensitive float_tolerance 1e-06"),
        ("{float: 0.5, compare: nocase}", "float_tolerance 0.5"),
        ("{rel: 0.5}", "case_sensitive float_relative_tolerance 0.5"),
    ],
)
def test_a_built_in_checker_becomes_the_default_validator_s_flags(problem, checker, flags):
    contest = find_contest(adding(problem, f"checker: {checker}").path)

    assert default_flags(contest.load(contest.folders[0]).checker) == flags.split()


@pytest.mark.slow
def test_a_zip_keeps_the_execute_bits_of_a_checker_s_scripts(problem):
    adding(problem, "checker: {program: check.py, protocol: testlib}")
    problem.write(
        "check.py", "import sys\nsys.exit(len({open(f, 'rb').read() for f in sys.argv[2:4]}) - 1)"
    )

    exported(problem, "domjudge", "out.zip")

    entries = zipfile.ZipFile(problem.path / "out.zip").infolist()
    executable = [entry.filename for entry in entries if entry.external_attr >> 16 & 0o111]
    assert executable == ["output_validators/checker/build", "output_validators/checker/run"]


@pytest.mark.slow
def test_a_domjudge_contest_keeps_the_rules_of_its_importer(contest):
    kinds.python_checker(Folder(contest.path / "problems/01-sum"))
    kinds.subtasks(Folder(contest.path / "problems/03-süm"))

    whole = zipped(contest, "domjudge")

    assert {"id", "name", "start_time", "duration"} <= set(yaml.safe_load(whole["contest.yaml"]))
    listed = yaml.safe_load(whole["problems.yaml"])
    assert [(entry["id"], entry["label"]) for entry in listed] == [("sum", "1"), ("sum3", "3")]
    for entry in listed:
        files = unzip(whole[f"{entry['id']}.zip"])
        assert "problem.yaml" in files and files["problem.pdf"].startswith(b"%PDF")
        limit = re.search(rb'timelimit = "(.*)"', files["domjudge-problem.ini"])[1]
        assert float(limit) == float(files[".timelimit"]) == 1
        assert yaml.safe_load(files["problem.yaml"])["limits"]["output"] == 64
        assert all(name[:-2] + "ans" in files for name in files if name.endswith(".in"))
        assert all(yaml.safe_load(files[name]) for name in files if name.endswith(".yaml"))
        folders = {name.rpartition("/")[0] for name in files if name.startswith("output_val")}
        assert len(folders) == (entry["id"] == "sum")


@pytest.mark.slow
def test_polygon_names_only_files_that_it_has_and_gives_a_test_one_group(problem):
    kinds.subtasks(problem)

    files = zipped(problem, "polygon")

    root = ElementTree.fromstring(files["problem.xml"])
    assert all(element.get("path") in files for element in root.iterfind(".//*[@path]"))
    tests = root.findall("judging/testset/tests/test")
    assert int(root.findtext(".//test-count")) == len(tests) == sum(n.endswith(".a") for n in files)
    assert [test.get("sample") for test in tests] == ["true", *[None] * (len(tests) - 1)]
    assert sum(float(test.get("points")) for test in tests) == 100
    needed = root.findall(".//group[@name='3-all']//dependency")
    assert [each.get("group") for each in needed] == ["1-positive", "2-small"]
    assert [each.get("tag") for each in root.iter("solution")] == ["main", "wrong-answer"]


@pytest.mark.slow
def test_contestants_get_no_secret_test_no_solution_and_no_draft(contest):
    files = zipped(contest, "contestants")

    assert {name.split("/")[0] for name in files} == {"01-sum", "03-süm", "contest-booklet.pdf"}
    assert {name[7:] for name in files if name.startswith("01-sum/")} == {
        *("statement.html", "statement.pdf", "samples/1.in", "samples/1.ans"),
        *("starters/sum.py", "starters/sum.cpp", "starters/Problem1.java"),
    }
    for secret in (b"600 401", b"-5 4", SUM.encode() + b"print"):
        assert not any(secret in data for data in files.values())


def test_what_the_judge_will_do_differently_is_said(problem):
    adding(problem, "time_limit: 30\nlanguages: {python: {time_factor: 3}}")

    result = exported(problem, "kattis-legacy", "My-Sum")

    for code in ("time-limit-inferred", "time-factor-left-out", "package-name"):
        assert result.finding(code)["severity"] == "warning"
