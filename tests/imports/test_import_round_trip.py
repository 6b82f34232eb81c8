"""Export, then import: every test's bytes and every verdict are as they were."""

import pytest

from pctool.contest.contest import find_contest
from pctool.contest.groups import load_groups
from support import export_problems as kinds
from support.folders import Folder
from support.import_packages import imported

SLOW, TESTLIB = [pytest.mark.slow], [pytest.mark.slow, pytest.mark.judges]
# DOMjudge's package is the legacy one, and the two ICPC versions wrap programs alike.
CASES = (
    pytest.param(kinds.tolerance, "kattis-legacy"),
    pytest.param(kinds.icpc_interactor, "kattis-2025-09"),
    pytest.param(kinds.words, "domjudge"),
    pytest.param(kinds.plain, "kattis-legacy", marks=SLOW),
    pytest.param(kinds.plain, "kattis-2025-09", marks=SLOW),
    pytest.param(kinds.plain, "polygon", marks=SLOW),
    pytest.param(kinds.tolerance, "kattis-2025-09", marks=SLOW),
    pytest.param(kinds.tolerance, "polygon", marks=SLOW),
    pytest.param(kinds.icpc_checker, "kattis-legacy", marks=SLOW),
    pytest.param(kinds.python_checker, "kattis-2025-09", marks=SLOW),
    pytest.param(kinds.icpc_interactor, "domjudge", marks=SLOW),
    pytest.param(kinds.icpc_interactor, "polygon", marks=SLOW),
    pytest.param(kinds.testlib_checker, "polygon", marks=TESTLIB),
    pytest.param(kinds.testlib_interactor, "kattis-legacy", marks=TESTLIB),
)


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


def loaded(folder):
    contest = find_contest(folder.path)
    return contest.load(contest.folders[0])


def data(folder):
    """Each input's answer, and the inputs that are samples."""
    problem = loaded(folder)
    answers = {problem.input_bytes(t): problem.answer_bytes(t) or b"" for t in problem.tests()}
    return answers, [problem.input_bytes(t) for t in problem.tests() if t.kind == "sample"]


def verdicts(folder):
    """Each solution's verdict on each input. Exports may rename solutions, but not change roles."""
    problem = loaded(folder)
    inputs = {test.name: problem.input_bytes(test) for test in problem.tests()}
    table = []
    for solution in problem.solutions:
        results = folder.pctool("test", solution.name, "--json").json["results"]
        assert len(results) == len(inputs)
        table.append((solution.role, sorted({(inputs[r["test"]], r["verdict"]) for r in results})))
    return sorted(table)


def round_trip(folder, problem, format_name, cache, out="package.zip"):
    (problem.path / ".pctool").symlink_to(cache)
    assert problem.pctool("compare").exit_code == 0
    kinds.exported(problem, format_name, folder.path / out)
    _, again = imported(folder, out)
    (again.path / ".pctool").symlink_to(cache)
    return again


@pytest.mark.parametrize(("kind", "format_name"), CASES)
def test_tests_and_verdicts_survive(folder, problem, cache, kind, format_name):
    kind(problem)

    again = round_trip(folder, problem, format_name, cache)

    assert data(again) == data(problem)
    assert verdicts(again) == verdicts(problem)
    assert loaded(again).limits == loaded(problem).limits
    assert again.pctool("check", "--json").codes == []
    again.write("tests/corner/invalid.in", "1 1001")
    assert {f["test"] for f in again.pctool("validate", "--json").errors} == {"corner/invalid"}


@pytest.mark.slow
@pytest.mark.parametrize("format_name", ["kattis-legacy", "kattis-2025-09", "polygon"])
def test_each_group_needs_the_same_tests_for_the_same_points(folder, problem, cache, format_name):
    kinds.subtasks(problem)

    again = loaded(round_trip(folder, problem, format_name, cache, out="package"))

    groups = {group.name: group for group in load_groups(again)}
    needed = [
        {
            again.input_bytes(test)
            for test in again.tests()
            if any(groups[name].admits_name(test) for name in group.needs)
        }
        for group in groups.values()
    ]
    assert [group.config.points for group in groups.values()] == [30, 20, 50]
    assert needed == [
        {b"1 2\n", b"600 401\n"},
        {b"1 2\n", b"-5 4\n"},
        {b"1 2\n", b"-5 4\n", b"600 401\n"},
    ]


@pytest.mark.slow
@pytest.mark.parametrize("format_name", ["hackerrank", "dmoj"])
def test_the_tests_of_other_exports_come_back_as_pairs(folder, problem, cache, format_name):
    kinds.adding(problem)

    again = round_trip(folder, problem, format_name, cache, out="package")

    assert data(again)[0] == data(problem)[0]


@pytest.mark.slow
def test_a_domjudge_contest_comes_back_in_its_order(folder):
    contest = Folder(folder.path / "cup")
    contest.write("contest.yaml", "name: Cup")
    for name in ("01-zebra", "02-apple"):
        kinds.adding(Folder(contest.path / "problems" / name))
    kinds.exported(contest, "domjudge", folder.path / "package")

    result, _ = imported(folder, "package")

    folders = [problem["folder"] for problem in result.json["problems"]]
    assert folders == ["problems/01-zebra", "problems/02-apple"]
