import shutil
import signal
import subprocess
import time
from itertools import combinations

import pytest

from pctool.workflows.bulk.scores import chance_of_a_pass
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
from support.folders import PCTOOL


def judge(contest, *args):
    return contest.pctool("judge", "c.jsonl", "--out", "r.jsonl", "--json", *args)


def test_the_estimate_is_the_share_of_subsets_that_hold_a_pass():
    for passed in range(7):
        for k in range(1, 7):
            subsets = list(combinations(range(6), k))
            share = sum(min(subset) < passed for subset in subsets) / len(subsets)
            assert chance_of_a_pass(6, passed, k) == pytest.approx(share)
    assert chance_of_a_pass(100_000, 1, 1000) == pytest.approx(0.01)


def test_scores_are_means_over_problems_and_by_tier(contest):
    add_problem(contest, "02-plus", "difficulty: gold")
    others = [line("p", WRONG, 2), line("q", "raise SystemExit(1)", "plus"), "oops"]
    write_candidates(contest, *others, a=RIGHT, b=RIGHT + "\r\n", c=UNSIGNED, d="def")

    result = judge(contest, "--k", "1,2,3")

    assert result.exit_code == 2
    assert result.finding("malformed-line")["line"] == 3
    assert result.json["pass_at"] == {"1": 0.25, "2": pytest.approx(5 / 12), "3": None}
    assert "plus has only 2" in result.finding("too-few-candidates")["message"]
    assert result.json["by_difficulty"]["bronze"]["pass_at"]["3"] == 1
    assert result.json["by_difficulty"]["gold"]["pass_at"]["1"] == 0
    assert result.json["verdicts"] == {"AC": 2, "WA": 2, "RTE": 1, "CE": 1}
    assert result.json["programs_run"] == 5
    failed_on = [(row["id"], row["test"]) for row in rows(contest.path / "r.jsonl")]
    assert failed_on == [
        *(("p", "sample/1"), ("q", "sample/1"), ("a", None), ("b", None)),
        *(("c", "corner/negative"), ("d", None)),
    ]
    assert "41.7%" in contest.pctool("judge", "c.jsonl", "--k", "2").stdout


def test_flags_replace_the_limits_and_the_checker(contest):
    add_problem(contest, "01-sum", "languages: {python: {time_factor: 50}}")
    write_candidates(
        contest,
        spaced=ALSO_RIGHT,
        decimal=RIGHT.replace("int,", "float,"),
        slow=f"import time\nwhile time.process_time() < 0.7: pass\n{RIGHT}",
        large=f"x = b'x' * (80 << 20)\n{RIGHT}",
    )
    judge(contest, "--checker", "1e-6", "--time-limit", "0.4", "--memory-limit", "40")
    found = verdicts(contest.path / "r.jsonl")
    assert found == {"spaced": "AC", "decimal": "AC", "slow": "TLE", "large": "MLE"}


def test_results_are_reused_only_for_the_same_source_tests_limits_and_checker(contest):
    def programs_run(*args):
        (contest.path / ".pctool" / "results.sqlite").unlink(missing_ok=True)
        return judge(contest, *args).json["programs_run"]

    out = contest.path / "r.jsonl"
    write_candidates(contest, a=ALSO_RIGHT, b=UNSIGNED)
    assert programs_run() == 2
    whole = out.read_bytes()
    assert (programs_run(), out.read_bytes()) == (0, whole)
    out.write_bytes(whole[:-20])
    assert (programs_run(), verdicts(out)) == (1, {"a": "AC", "b": "WA"})
    contest.write("problems/01-sum/tests/corner/negative.ans", "426")
    assert (programs_run(), verdicts(out)) == (2, {"a": "WA", "b": "AC"})
    write_candidates(contest, b=WRONG)
    assert (programs_run(), verdicts(out)) == (1, {"b": "WA"})
    assert programs_run("--time-limit", "9") == 1
    assert programs_run("--time-limit", "9", "--checker", "exact") == 1


def test_judging_one_problem_keeps_the_results_of_the_others(contest):
    add_problem(contest, "02-plus")
    write_candidates(contest, line("p", WRONG, 2), a=RIGHT)
    assert judge(contest, "-p", "1").json["candidates"] == 1
    judge(contest, "-p", "2")
    assert verdicts(contest.path / "r.jsonl") == {"a": "AC", "p": "WA"}


def test_a_killed_run_resumes(contest):
    nap = "import time; time.sleep(0.15)"
    write_candidates(contest, *(line(n, f"{nap}\n{RIGHT} # {n}") for n in range(8)))
    out = contest.path / "r.jsonl"
    command = [*PCTOOL, "judge", "c.jsonl", "--out", out, "-j", "1"]
    with subprocess.Popen(command, cwd=contest.path) as process:
        while process.poll() is None and not (out.exists() and out.stat().st_size):
            time.sleep(0.01)
        process.send_signal(signal.SIGSTOP)
        assert "another pctool" in judge(contest).text
        process.kill()
    done = len(rows(out))
    (contest.path / ".pctool" / "results.sqlite").unlink()

    assert judge(contest).json["programs_run"] == 8 - done < 8
    assert [row["id"] for row in rows(out)] == list("01234567")


@pytest.mark.parametrize("content", [b"notes", b"notes\n", line("a", RIGHT).encode()])
def test_another_file_is_never_overwritten(contest, content):
    write_candidates(contest, a=RIGHT)
    out = contest.write("r.jsonl", content)
    assert judge(contest).codes == ["occupied"]
    assert out.read_bytes() == content


def test_only_typed_or_freshly_agreed_answers_are_judged_against(contest):
    write_candidates(contest, a=RIGHT)
    contest.write("problems/01-sum/tests/corner/more.in", "5 5")
    contest.write("problems/01-sum/solutions/alice.py", RIGHT)
    contest.write("problems/01-sum/solutions/bob.py", ALSO_RIGHT)
    assert judge(contest).codes == ["no-answer", "not-judged"]
    contest.pctool("compare")
    assert judge(contest).json["pass_at"] == {"1": 1}

    contest.write("problems/01-sum/solutions/bob.py", UNSIGNED)
    result = judge(contest)
    assert (result.codes, result.json["pass_at"]) == (["not-judged", "stale-answer"], {"1": None})


def test_a_broken_checker_is_not_the_candidates_fault(contest):
    problem = add_problem(contest, "01-sum", "checker: {program: check.py, protocol: icpc}")
    problem.write("check.py", "raise SystemExit(7)")
    write_candidates(contest, a=RIGHT)
    result = judge(contest)
    assert (result.exit_code, result.codes) == (3, ["checker-failed"])
    assert rows(contest.path / "r.jsonl")[0]["key"] is None


def test_a_candidate_reads_an_answer_only_without_the_sandbox(contest):
    answer = contest.path / "problems/01-sum/tests/corner/negative.ans"
    write_candidates(contest, a=f"print(3 if input() == '1 2' else open({str(answer)!r}).read())")
    assert judge(contest, "--no-sandbox").json["verdicts"] == {"AC": 1}
    assert judge(contest).json["verdicts"] == {"RTE": 1}


@pytest.mark.parametrize(
    "command",
    [
        "judge c.jsonl --out r.jsonl",
        "select c.jsonl",
        "harden --candidates c.jsonl",
        "solve --model m --base-url {url} --out r.jsonl",
    ],
)
def test_commands_refuse_to_run_without_isolation(contest, tmp_path, monkeypatch, command, server):
    write_candidates(contest, a=RIGHT)
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert not shutil.which("bwrap")
    result = contest.pctool_process(*command.format(url=server.url).split())
    assert result.exit_code == 3
    assert "--no-sandbox" in result.stderr
    assert not (contest.path / "r.jsonl").exists()
    assert not server.requests


@pytest.mark.parametrize("flag", ["--k=0", "--k=a", "--time-limit=nan", "--checker=trim"])
def test_a_bad_flag_is_explained(contest, flag):
    assert judge(contest, flag).codes == ["usage"]
