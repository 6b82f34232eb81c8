"""What each release wrote, and the names that it had. Never regenerate these fixtures."""

import json
import shutil

import pytest

from pctool.contest.suite.lock import dump_lock, load_lock
from support.folders import REPOSITORY, Folder
from support.interface import public_names


@pytest.fixture(params=sorted(REPOSITORY.glob("tests/fixtures/release-*")), ids=lambda p: p.name)
def release(request, tmp_path):
    return Folder(shutil.copytree(request.param, tmp_path / "release"))


@pytest.fixture
def contest(release):
    return Folder(release.path / "contest")


def test_no_public_name_has_gone(release):
    assert set(release.read("names.txt").splitlines()) <= set(public_names())


def test_every_lock_is_read_whole(contest):
    locks = sorted(contest.path.glob("problems/*/tests.lock"))

    assert len(locks) == len(list(contest.path.glob("problems/*"))) >= 3
    for path in locks:
        assert json.loads(dump_lock(load_lock(path))) == json.loads(path.read_text())


def test_its_tests_are_fresh_and_none_is_rewritten(contest):
    before = contest.snapshot()

    checked = contest.pctool("check", "--json")
    made = contest.pctool("gen", "--json")

    passed = {each["problem"]: each["passed"] for each in checked.json["problems"]}
    assert passed.pop("halving") is False
    assert list(passed.values()) == [True] * (len(list(contest.path.glob("problems/*"))) - 1)
    assert checked.codes == made.codes == ["disagreement"]
    assert {each["action"] for each in made.json["tests"]} == {"kept"}
    assert contest.snapshot() == before


def test_the_setters_generators_replay_the_same_bytes(contest):
    before = contest.snapshot()
    for name in ("own.in", "own.out", "by-arguments.in"):
        (contest.path / "problems/01-largest-gap/tests/generated" / name).unlink()

    assert contest.pctool("gen", "-p", "largest-gap").exit_code == 0
    assert contest.snapshot() == before


def test_a_log_of_trials_is_resumed(release):
    tuning = Folder(release.path / "tuning")

    result = tuning.pctool(
        "tune", "hill.py", "--param", "k=1:100", "--args", "{k}", "--trials", "4", "--json"
    )

    assert (result.json["resumed"], result.json["trials"], result.json["findings"]) == (4, 4, [])
