import pytest

from support.candidates import ALSO_RIGHT, RIGHT, SPEC, UNSIGNED, WRONG, verdicts, write_candidates


@pytest.mark.slow
def test_judge_and_select_give_the_local_results_on_a_cluster(contest, cluster):
    address, workers = cluster
    contest.write("problems/01-sum/input.spec", SPEC)
    write_candidates(contest, u=UNSIGNED, a=RIGHT, b=ALSO_RIGHT, w=WRONG)
    select = ("select", "c.jsonl", "--inputs", "8", "--json")
    judge = ("judge", "c.jsonl", "--out", "r.jsonl", "--json", "--scheduler", address)

    assert contest.pctool(*select, "--scheduler", address).json == contest.pctool(*select).json
    workers[0].kill()
    assert contest.pctool(*judge, "--time-limit", "9").json["programs_run"] == 4
    assert verdicts(contest.path / "r.jsonl") == {"u": "WA", "a": "AC", "b": "AC", "w": "WA"}
    assert contest.pctool(*judge, "--time-limit", "9").json["programs_run"] == 0
