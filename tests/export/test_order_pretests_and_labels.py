"""The order of tests, pretests, labels, and shipping no starters."""

import re
from xml.etree.ElementTree import parse

import pytest
import yaml

from pctool.contest.contest import find_contest
from support import halving, real_judges
from support.export_problems import adding, exported
from support.folders import Folder
from support.import_packages import icpc_package, imported, polygon_package, settings


def loaded(folder, number=1):
    contest = find_contest(folder.path)
    return contest.load(contest.folder(str(number)))


def judging_order(problem):
    return [test.name for test in loaded(problem).tests()]


def contest_of(folder, *settings):
    folder.write("contest.yaml", "name: Cup\nlabels: letters")
    for number, own in enumerate(settings, 1):
        adding(Folder(folder.path / f"problems/{number:02}-p{number}"), own)
    return folder


@pytest.mark.parametrize(
    ("order", "wanted"),
    [
        ("[]", "sample/1 corner/2 corner/10 found/x"),
        ("[found/*, corner/10]", "sample/1 found/x corner/10 corner/2"),
        ("['*', '2', sample]", "sample/1 corner/10 found/x corner/2"),
    ],
)
def test_order_places_the_secret_tests(problem, order, wanted):
    adding(problem, f"order: {order}").write("tests/found/x.in", "1 1")

    assert judging_order(problem) == wanted.split()


def test_a_misspelt_name_is_an_error_but_an_empty_folder_is_not(problem):
    adding(problem, "order: [found/*, corner/1O]\npretests: [generated, conrer/*]\nstarters: false")

    errors = problem.pctool("check", "--json").errors

    assert [(e["code"], e["line"]) for e in errors] == [("unknown-test", 3), ("unknown-test", 4)]
    assert "corner/10" in errors[0]["remedy"]


def test_order_and_pretest_remake_no_test(problem):
    plan = "generate: [{name: a, count: 2%s}, {name: b, mutate: [corner, a]}]"
    halving.set_up(problem, plan % "").pctool("gen")
    before = problem.snapshot("tests")
    halving.configure(problem, plan % ", pretest: true", "order: [a-002, generated]")

    actions = {test["action"] for test in problem.pctool("gen", "--json").json["tests"]}
    results = problem.pctool("test", "alice", "pretests", "--json").json["results"]

    assert (actions, problem.snapshot("tests")) == ({"kept"}, before)
    assert [r["test"] for r in results] == ["sample/1", "generated/a-002", "generated/a-001"]


def test_letters_pass_over_drafts_and_own_labels(folder):
    contest_of(folder, "", "status: draft", "label: B1", "label: B2", "")

    assert [loaded(folder, n).label for n in range(1, 6)] == ["A", "2", "B1", "B2", "C"]
    assert loaded(folder, "b2").slug == "p4"


@pytest.mark.parametrize(
    ("label", "said"), [("x", "p1 and p2 have the same"), ("A/B", "cannot be")]
)
def test_a_label_that_will_not_do_is_an_error(folder, label, said):
    [error] = (
        contest_of(folder, "label: X", f"label: {label}").pctool("check", "-p2", "--json").errors
    )

    assert said in error["message"]
    assert (error["file"], error["line"]) == ("problems/02-p2/problem.yaml", 3)


def test_an_import_keeps_the_order_and_the_labels(folder):
    for name in ("first", "second", "third"):
        package = icpc_package(folder, f"cup/{name}")
    for stem in ("1", "10", "2"):
        package.write(f"data/secret/{stem}.in", f"{stem} 0")
    rows = [("third", "C1"), ("first", "D"), ("second", "D")]
    folder.write("cup/problems.yaml", yaml.dump([{"id": i, "label": label} for i, label in rows]))

    _, contest = imported(folder, folder.path / "cup")

    assert [loaded(contest, n).label for n in (1, 2, 3)] == ["C1", "D", "3"]
    assert judging_order(contest)[1:4] == ["corner/1", "corner/10", "corner/2"]


def test_polygon_s_pretests_are_found_among_its_tests(folder):
    package = polygon_package(folder, '<test method="manual"/>' * 2)
    early = '<testset name="pretests"><tests><test/><test/></tests></testset></judging>'
    package.write("problem.xml", package.read("problem.xml").replace("</judging>", early))
    for name, text in {"tests/02": "5 5", "pretests/01": "5 5", "pretests/02": "6 6"}.items():
        package.write(name, text)

    _, problem = imported(folder, package)

    assert settings(problem)["pretests"] == ["corner/02", "corner/pretest-*"]


@pytest.mark.slow
def test_exports_honour_them(folder):
    own = "order: [corner/10]\npretests: corner/2\nstarters: false"
    out = contest_of(folder, "status: revoked", own).path / "build"
    for name in ("domjudge", "polygon", "contestants", "codecontests", "kattis-2025-09"):
        result = exported(folder, name, out / name)
        assert "starter" not in {each["kind"] for each in result.json["public"]}
    folder.pctool("report")

    assert "no pretests" in result.finding("setting-left-out")["message"]
    for name in ("domjudge", "polygon", "kattis-2025-09"):
        assert yaml.safe_load((out / name / "problems.yaml").read_text())[0]["label"] == "A"
    assert "Problem A" in (out / "contestants/A-p2/statement.html").read_text()
    assert re.search('"cf_index": ?"A"', (out / "codecontests/contest.jsonl").read_text())
    assert "<h2>A. Sum" in (out / "report.html").read_text()
    secret = sorted(path.name for path in out.glob("kattis-2025-09/p2/data/secret/*.in"))
    assert secret == ["2-corner-10.in", "3-corner-2.in"]
    testsets = parse(out / "polygon/p2/problem.xml").iterfind("judging/testset")
    assert {t.get("name"): [e.get("description") for e in t.iter("test")] for t in testsets} == {
        "tests": ["sample_1", "corner_10", "corner_2"],
        "pretests": ["sample_1", "corner_2"],
    }


def test_with_no_starters_a_writer_still_gets_one(problem):
    adding(problem, "starters: false")

    assert problem.pctool("templates", "--json").json["files"] == []
    assert problem.pctool("templates", "--writer", "eve", "--language", "python").exit_code == 0
    assert "def " in problem.read("solutions/eve.py")


@pytest.mark.judges
def test_dmoj_runs_the_pretests_first(problem, tmp_path):
    exported(adding(problem, "order: [corner/10]\npretests: corner/2"), "dmoj", tmp_path / "sum")

    report = real_judges.dmoj(tmp_path / "sum", tmp_path)

    assert "unsigned.py: Success" in report and "alice.py: Success" in report
    assert re.findall(r"Test case +(\d+) WA", report)[0] == "2"  # and not 3, as in test_cases
