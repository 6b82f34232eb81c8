"""Each kind of problem, exported and then judged by the target's own tool."""

import re
import shutil

import pytest
import yaml

from support import real_judges
from support.export_problems import KINDS, exported, plain, shares, subtasks
from support.folders import EXAMPLE, Folder

pytestmark = pytest.mark.judges


@pytest.fixture(scope="module", params=KINDS, ids=lambda kind: kind.__name__)
def made(request, tmp_path_factory):
    """Shared by the formats, so that its programs are compiled once."""
    problem = Folder(tmp_path_factory.mktemp("kind") / "sum")
    request.param(problem)
    assert problem.pctool("compare").exit_code == 0
    return request.param, problem


def judged_as_filed(report):
    return set(re.findall(r"^ +(\w+)/\S+ \(.*\) OK: ", report, re.MULTILINE))


def test_verifyproblem_accepts_legacy_without_a_warning(made, tmp_path):
    kind, problem = made
    exported(problem, "kattis-legacy", tmp_path / "sum")

    report = real_judges.verifyproblem(tmp_path / "sum", tmp_path)

    assert "0 errors, 0 warnings" in report
    if kind is subtasks:
        assert re.search(r"partially_accepted/unsigned.py .* OK: AC \(30\)", report)
    elif kind is plain:
        assert len(re.findall(r"accepted/\S+ .* OK: AC", report)) == 4
        assert judged_as_filed(report) > {"time_limit_exceeded", "run_time_error", "wrong_answer"}
    else:
        assert judged_as_filed(report) == {"accepted", "wrong_answer"}


def test_verifyproblem_accepts_the_example_s_fourth_problem(tmp_path):
    contest = Folder(tmp_path / "contest")
    shutil.copytree(EXAMPLE, contest.path, ignore=shutil.ignore_patterns(".pctool", "build"))
    exported(contest, "kattis-legacy", "triplets", "--problem", "4")

    report = real_judges.verifyproblem(contest.path / "triplets", tmp_path)

    assert "0 errors, 0 warnings" in report
    assert len(re.findall(r"accepted/\S+ .* OK: AC", report)) == 3


def test_bapctools_accepts_2025_09(made, tmp_path):
    kind, problem = made
    package = tmp_path / "sum"
    exported(problem, "kattis-2025-09", package)
    if kind is subtasks:
        drop_scoring(package)

    report = real_judges.bapctools(package, tmp_path)

    assert re.search(r"accepted/alice.py:? +AC", report)
    assert re.search(r"wrong_answer/unsigned.py:? +WA", report)


def drop_scoring(package):
    """BAPCtools reads no scoring problem, but can vouch for the rest of one."""
    for path in [package / "problem.yaml", *package.rglob("test_group.yaml")]:
        values = yaml.safe_load(path.read_text())
        kept = {k: v for k, v in values.items() if k not in ("type", "max_score", "require_pass")}
        path.write_text(yaml.safe_dump(kept))


def test_a_domjudge_zip_unpacked_in_an_empty_folder_gives_our_verdicts(made, tmp_path):
    kind, problem = made
    exported(problem, "domjudge", tmp_path / "sum.zip")
    package = real_judges.unzipped(tmp_path / "sum.zip", tmp_path / "sum")

    # A zip holds copies of a test that several groups share, and those draw a warning.
    report = real_judges.verifyproblem(package, tmp_path, strict=kind is not subtasks)

    assert len(judged_as_filed(report)) >= 2


def test_a_polygon_package_keeps_its_verdicts_through_p2d(made, tmp_path):
    _, problem = made
    exported(problem, "polygon", tmp_path / "sum.zip")
    package = real_judges.p2d(tmp_path / "sum.zip", tmp_path)
    # p2d files a crash under `mixed`, a folder of DOMjudge's that verifyproblem doesn't know.
    for path in package.glob("submissions/mixed/*"):
        path.unlink()

    report = real_judges.verifyproblem(package, tmp_path, strict=False, parts=["submissions"])

    assert judged_as_filed(report) >= {"accepted", "wrong_answer"}


def test_dmoj_judges_the_right_and_the_wrong_solutions(made, tmp_path):
    kind, problem = made
    exported(problem, "dmoj", tmp_path / "sum")

    report = real_judges.dmoj(tmp_path / "sum", tmp_path)

    skipped = report.replace("Skipped self-tests", "").count("Skipped")
    assert skipped == (kind is plain), "only its Java writer has no runtime here"
    assert re.search(r"solutions/alice.py: Success", report)
    assert re.search(r"solutions/unsigned.py: Success", report)
    assert re.search(r"Test case +\d+ WA", report)


def test_verifyproblem_gives_shares_the_scores_that_pctool_gives(problem, tmp_path):
    shares(problem)
    exported(problem, "kattis-legacy", tmp_path / "sum")

    report = real_judges.verifyproblem(tmp_path / "sum", tmp_path)

    assert re.search(r"accepted/alice.py .* OK: AC \(100\)", report)
    assert re.search(r"unsigned.py .*AC\(30\)\S* +AC\(10\)\S* +AC\(22.50\)\S* +WA +62", report)


def test_dmoj_passes_a_share_only_in_a_batch_that_takes_one(problem, tmp_path):
    shares(problem)
    exported(problem, "dmoj", tmp_path / "sum")

    report = real_judges.dmoj(tmp_path / "sum", tmp_path)

    assert re.search(r"solutions/unsigned.py: Success", report)
    assert len(re.findall(r"Test case +\d+ WA", report)) == 1


@pytest.mark.parametrize("format_name", ["kattis-legacy", "polygon", "dmoj"])
@pytest.mark.parametrize("name", ["interactor-then-tokens", "testlib-pc-zero"])
def test_a_solution_that_prints_zero_is_wrong_on_the_judge_too(case, tmp_path, name, format_name):
    problem, package = case(name), tmp_path / "echo"
    if name == "testlib-pc-zero":
        problem.write("testlib.h", real_judges.installed("testlib.h").read_bytes())
        problem.write("solutions/wrong/zero.py", problem.read("zero.py"))
    exported(problem, format_name, package)

    if format_name == "dmoj":
        report = real_judges.dmoj(package, tmp_path)
        assert "zero.py: Success" in report and re.search(r"Test case +\d+ WA", report)
    else:
        package = real_judges.p2d(package, tmp_path) if format_name == "polygon" else package
        report = real_judges.verifyproblem(package, tmp_path, strict=False, parts=["submissions"])
        assert re.search(r"wrong_answer/zero.py .* OK: WA", report)
