import json

import pytest

from support.candidates import (
    ALSO_RIGHT,
    RIGHT,
    UNSIGNED,
    WRONG,
    add_problem,
    line,
    rows,
    verdicts,
    write_candidates,
)
from support.folders import Folder


@pytest.fixture
def ready(contest):
    """Two problems that pass `check`."""
    second = add_problem(contest, "02-plus", "languages: {python: {time_factor: 1.1}}")
    for problem in (Folder(contest.path / "problems/01-sum"), second):
        problem.write("tests/corner/zero.in", "5 -5")
        problem.write("tests/corner/zero.ans", "0")
        problem.write("solutions/alice.py", RIGHT)
        problem.write("solutions/bob.py", ALSO_RIGHT)
        problem.write("solutions/wrong/unsigned.py", UNSIGNED)
    return contest


def imported(folder, source):
    result = folder.pctool("import", source, "--out", "back", "--json")
    return result, Folder(folder.path / "back")


def test_usaco_goes_out_and_comes_back(ready, folder):
    assert ready.pctool("export", "--format", "usaco", "--out", "../set").exit_code == 0
    records = json.loads(folder.read("set/contest_dict.json"))
    facts = [(r["cp_id"], r["runtime_limit"], r["num_tests"]) for r in records.values()]
    assert facts == [(1, 5, 3), (2, 6, 3)]
    assert folder.read("set/usaco_v3/tests/2_plus/2.out") == "-408\n"

    result, back = imported(folder, "set")
    assert result.exit_code == 0
    assert back.read("problems/01-sum/tests/sample/1.in") == "1 2\n"
    write_candidates(back, line("p", RIGHT, "plus"), u=UNSIGNED, d=f"{RIGHT}\nprint()")
    back.pctool("judge", "c.jsonl", "--out", "r.jsonl")
    assert verdicts(back.path / "r.jsonl") == {"p": "AC", "u": "WA", "d": "AC"}


@pytest.mark.parametrize(
    ("name", "checker"),
    [("usaco", "{float: 1e-6}"), ("codecontests", "{program: check.py, protocol: python}")],
)
def test_what_a_data_set_cannot_check_is_refused(contest, name, checker):
    add_problem(contest, "01-sum", f"checker: {checker}").write("check.py", "check = print")
    assert contest.pctool("export", "--format", name, "--json").codes == ["not-representable"]


def test_usaco_records_that_are_unsound_stop_no_other(folder):
    records = {
        "7_old": {"num_tests": 1, "problem_level": "gold", "runtime_limit": 4},
        "8_gap": {"num_tests": 2},
        "../../../private": {"num_tests": 1},
        "9_link": {"num_tests": 1},
        "10_odd": {"runtime_limit": "soon"},
    }
    folder.write("set/x_dict.json", json.dumps(records).encode("utf-16"))
    for name in ("7_old/I.1", "7_old/O.1", "8_gap/1.in", "8_gap/1.out", "../../../private/1.in"):
        folder.write(f"set/usaco_v3/tests/{name}", "1")
    folder.write("private/1.out", "1")
    (folder.path / "set/usaco_v3/tests/9_link").symlink_to(folder.path / "private")

    result, back = imported(folder, "set/x_dict.json")

    assert result.codes == ["bad-input", "malformed-record", "missing-test", "unsafe-source"]
    assert [path.name for path in (back.path / "problems").iterdir()] == ["01-old"]
    assert "difficulty: gold" in back.read("problems/01-old/problem.yaml")


@pytest.mark.parametrize("name", ["codecontests", "codecontests-parquet"])
def test_codecontests_comes_back_with_its_solutions_as_candidates(ready, folder, name):
    assert ready.pctool("export", "--format", name, "--out", "../set.zip").exit_code == 0
    result, back = imported(folder, "set.zip")
    assert result.exit_code == 0
    assert not (back.path / "problems/01-sum/solutions").exists()

    back.pctool("judge", "candidates.jsonl", "--out", "r.jsonl")
    labels = [row["correct"] for row in rows(back.path / "candidates.jsonl")]
    assert labels == [True, True, False] * 2
    assert [row["verdict"] == "AC" for row in rows(back.path / "r.jsonl")] == labels


def test_codecontests_is_read_in_both_forms_past_a_bad_line(folder):
    parallel = {
        "name": "12_A. Halves",
        "description": "Halve it.\n\nInput\n\nOne number.",
        "public_tests": {"input": ["1\r\n"], "output": ["0.5"]},
        "solutions": {"language": [1, 3], "solution": ["print 1", "print(0.500001)"]},
        "time_limit": {"seconds": 1, "nanos": 500_000_000},
        "memory_limit_bytes": 256_000_000,
    }
    listed = {
        "name": parallel["name"],
        "public_tests": [{"input": "1", "output": "YES"}],
        "solutions": [{"language": "PYTHON3", "solution": "print('Yes')"}],
        "incorrect_solutions": [{"language": 3, "solution": WRONG}],
        "time_limit": None,
    }
    uneven = {"name": "x", "public_tests": {"input": ["1"], "output": []}}
    folder.write("d.jsonl", "\n".join(["{oops", *map(json.dumps, (parallel, uneven, listed))]))

    result, back = imported(folder, "d.jsonl")

    assert [error["line"] for error in result.errors] == [1, 3]
    assert result.finding("solution-left-out") and result.finding("no-time-limit")
    assert "time_limit: 1.5" in back.read("problems/01-12-a-halves/problem.yaml")
    judged = back.pctool("judge", "candidates.jsonl", "--json").json
    assert [problem["pass_at"]["1"] for problem in judged["problems"]] == [1, 0.5]


def test_a_damaged_parquet_file_is_explained(folder):
    folder.write("d.parquet", b"PAR1 and no more")
    result, back = imported(folder, "d.parquet")
    assert "not a readable Parquet file" in result.text
    assert not back.path.exists()
