import threading

import pytest

from pctool.execution.languages.definitions import LANGUAGES, PYTHON
from pctool.workflows.solve.prompts import program_in
from support.candidates import RIGHT, SPEC, WRONG, rows
from support.chat_server import completion, failure, fenced

KEY = "stand-in-key-0123456789"


@pytest.fixture
def solve(contest, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    flags = ("--model", "m", "--base-url", server.url, "--out", "c.jsonl", "--json")
    return lambda *more: contest.pctool("solve", *flags, *more)


def test_samples_are_asked_for_at_once_resumed_and_judged(contest, server, solve):
    contest.write("problems/01-sum/input.spec", SPEC)
    both = threading.Barrier(2, timeout=30)

    def answer(_):
        return fenced((RIGHT, WRONG)[both.wait()])

    server.answer = answer
    assert solve("--samples", "2", "--temperature", "0.5").exit_code == 0
    request = server.requests[0]
    prompt = request.body["messages"][0]["content"]
    assert (request.path, request.body["temperature"]) == ("/v1/chat/completions", 0.5)
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert "sum of two integers" in prompt and "def " in prompt and "417" not in prompt

    result = solve("--samples", "4", "--temperature", "0.5")
    assert result.json["problems"] == [
        {"problem": "sum", "candidates": 4, "new": 2, "passed_samples": 2}
    ]
    assert contest.pctool("judge", "c.jsonl", "--json").json["pass_at"] == {"1": 0.5}


def test_replies_to_another_statement_are_kept_but_not_counted(contest, server, solve):
    server.answer = lambda _: fenced(RIGHT)
    solve()
    contest.write("problems/01-sum/statement.md", "Add them.")
    assert solve().finding("mixed-candidates")
    assert len({row["id"] for row in rows(contest.path / "c.jsonl")}) == 2


def test_retries_wait_as_long_as_the_server_asks(server, solve):
    server.script += [failure(429, headers={"Retry-After": "1"}), None, fenced(RIGHT)]
    assert solve().json["problems"][0]["passed_samples"] == 1
    assert server.requests[1].at - server.requests[0].at >= 1


@pytest.mark.parametrize(
    "choice",
    [
        {"finish_reason": "error", "message": {"content": ""}, "error": {"code": 502}},
        {"finish_reason": "abort", "message": {"content": "```python\nprint("}},
        {"finish_reason": "stop", "message": {"content": "print("}, "error": "gone"},
        {"finish_reason": None, "message": {"content": None}},
    ],
)
def test_a_providers_failure_with_status_200_is_retried_and_never_scored(
    contest, server, solve, choice
):
    server.script += [(200, {}, {"choices": [choice]}), fenced(RIGHT)]
    assert solve().exit_code == 0
    assert [row["source"] for row in rows(contest.path / "c.jsonl")] == [RIGHT + "\n"]


def test_a_filtered_reply_is_reported_and_never_scored(contest, server, solve):
    server.script += [completion("print(", "content_filter")]
    assert solve().codes == ["endpoint-refused"]
    assert rows(contest.path / "c.jsonl") == []


def test_a_reasoning_model_gets_its_limit_under_the_name_that_it_asks_for(server, solve):
    refusal = failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    server.answer = lambda request: refusal if "max_tokens" in request.body else fenced(RIGHT)
    assert solve("--max-tokens", "50", "--samples", "2", "--concurrency", "1").exit_code == 0
    assert [r.body.get("max_completion_tokens") for r in server.requests] == [None, 50, 50]


def test_a_further_round_is_told_of_the_failed_sample(contest, server, solve):
    server.script += [fenced("print(77)"), fenced(RIGHT)]
    solve("--rounds", "3")
    advice = server.requests[1].body["messages"][2]["content"]
    assert all(part in advice for part in ("WA", "1 2", "77"))
    [row] = rows(contest.path / "c.jsonl")
    assert (row["rounds"], row["sample_verdict"], row["source"]) == (2, "AC", RIGHT + "\n")


def test_a_failure_is_kept_when_the_next_round_is_refused(contest, server, solve):
    server.script += [completion("print(", "length"), failure(400, "too long")]
    result = solve("--rounds", "2")
    assert result.finding("reply-cut-short") and result.finding("endpoint-refused")
    assert rows(contest.path / "c.jsonl")[0]["sample_verdict"] == "CE"


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (failure(401, f"bad key {KEY}"), 2),
        (failure(400, KEY), 2),
        (failure(429, "insufficient_quota"), 2),
        (failure(307, headers={"Location": "/elsewhere"}), 2),
        (failure(429, headers={"Retry-After": "86400"}), 3),
        ((200, {"Content-Type": "text/html"}, KEY), 2),
    ],
)
def test_a_refusal_ends_the_asking_and_keeps_what_came(contest, server, solve, reply, status):
    server.script += [fenced(RIGHT), reply]
    result = solve("--samples", "9", "--concurrency", "1")
    assert (result.exit_code, len(server.requests)) == (status, 2)
    assert KEY not in result.text
    assert len(rows(contest.path / "c.jsonl")) == 1


def test_the_key_reaches_no_file_and_no_program(contest, server, solve):
    server.script += [fenced("import os; print(*os.environ, sep='\\n')"), fenced(f"# {KEY}")]
    solve("--rounds", "2", "--no-sandbox")
    printed = server.requests[1].body["messages"][2]["content"]
    assert "PYTHONHASHSEED" in printed and "OPENAI" not in printed
    assert rows(contest.path / "c.jsonl")[0]["source"] == "# [key]\n"
    files = [path for path in contest.path.rglob("*") if path.is_file()]
    assert not [path for path in files if KEY.encode() in path.read_bytes()]


def test_a_key_in_the_wrong_place_is_not_echoed(server, solve, monkeypatch):
    outcomes = [
        solve("--api-key-env", KEY),
        solve("--base-url", server.url.replace("//", f"//{KEY}@")),
    ]
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\nmore")
    for result in (*outcomes, solve()):
        assert (result.exit_code, KEY in result.text) == (2, False)
    assert not server.requests


@pytest.mark.parametrize(
    "reply",
    [
        "x = 1",
        "```\nx = 1\n```\nPrints:\n```\n1\n```",
        "```python\nx = 0\n```\nNo:\r\n```Python3\r\nx = 1\r\n```\n```text\nsome long output\n```",
        "<think>```python\nx = 0\n```</think>\n```py\nx = 1",
        "1. Code:\n   ```python\n   x = 1\n   ```",
        "Sure: ```python\nx = 1```",
    ],
)
def test_the_program_is_found_in_a_reply(reply):
    assert program_in(reply, PYTHON, LANGUAGES).rstrip() == "x = 1"
