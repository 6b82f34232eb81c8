"""Problems on which a solution is run several times."""

import json
import re

import pytest
import yaml

from pctool.contest.contest import find_contest
from pctool.formats.export.starters import starters
from support import pass_problems, real_judges
from support.export_problems import exported
from support.folders import Folder
from support.pass_problems import ICPC_PROGRAM, KINDS, RIGHT, SEND, SHORT, python_passes

each_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
BY_ANSWER = """
    def check(input, output, answer):
        if input.word() == "send":
            next_pass("read " + output.word(), keep={"seen": 1})
        else:
            assert input.kept == {"seen": 1}
            assert output.int() == answer.int(), "another number"
"""


def verdicts(result):
    return {each["test"]: each["verdict"] for each in result.json["results"]}


def ready(problem):
    assert (compared := problem.pctool("compare")).exit_code == 0, compared.text
    return problem


@pytest.mark.slow
@each_kind
def test_the_last_pass_decides(problem, kind):
    ready(kind(problem))

    result = problem.pctool("test", "short", "--json")

    assert verdicts(result) == {"sample/1": "AC", "corner/large": "WA", "corner/zero": "AC"}
    assert "in pass 2" in result.finding("wrong-answer")["message"]


@pytest.mark.parametrize("kind", [python_passes, pass_problems.interactive_passes])
def test_nothing_carries_over_from_one_pass_to_the_next(problem, kind, tmp_path):
    kind(problem).write("tests/corner/large.ans", "1023")
    problem.write(
        "notes.py",
        f"""
        import ctypes, os
        mode, word = input().split()
        places = ["note", os.path.expanduser("~/note-{tmp_path.name}"), {str(tmp_path / "note")!r}]
        libc = ctypes.CDLL(None)
        if mode == "send":
            libc.shmget(0x5EED, 1, 0o1666)
            for place in places:
                try:
                    open(place, "w").close()
                except OSError:
                    pass
        has_note = any(map(os.path.exists, places)) or libc.shmget(0x5EED, 1, 0) >= 0
        print(0 if mode == "send" else 1023 if has_note else 1)
        """,
    )

    result = problem.pctool("test", "notes.py", "corner/large", "--json")

    assert verdicts(result) == {"corner/large": "WA"}
    assert "in pass 2" in result.finding("wrong-answer")["message"]


@pytest.mark.parametrize("kind", [pass_problems.icpc_passes, pass_problems.interactive_passes])
def test_a_kept_file_may_have_any_plain_name(problem, kind):
    program = ICPC_PROGRAM.replace(".kept/number", "input")
    kind(problem, program.replace("os.mkdir", "str")).write("tests/sample/1.ans", "5")

    assert verdicts(problem.pctool("test", "alice", "sample", "--json")) == {"sample/1": "AC"}


def test_a_checker_after_an_interactor_knows_the_earlier_passes(problem):
    python_passes(problem).write("tests/sample/1.ans", "5")
    settings = "interactor: {program: relay.py, protocol: testlib}"
    problem.write("problem.yaml", problem.read("problem.yaml") + settings)
    problem.write(
        "relay.py",
        """
        import sys
        print(open(sys.argv[1]).read().strip(), flush=True)
        open(sys.argv[2], "w").write(input())
        """,
    )

    assert verdicts(problem.pctool("test", "alice", "sample", "--json")) == {"sample/1": "AC"}


def test_the_workflow_of_a_new_contest_installs_the_sandbox(folder):
    folder.pctool("init", "round")

    workflow = yaml.safe_load(folder.read("round/.github/workflows/check.yml"))

    assert any("bubblewrap" in step.get("run", "") for step in workflow["jobs"]["check"]["steps"])


def test_the_agreed_answer_is_the_output_of_the_last_pass(problem):
    ready(python_passes(problem, BY_ANSWER))
    assert problem.read("tests/corner/large.out") == "1023\n"

    problem.write("solutions/bob.py", SHORT)
    result = problem.pctool("compare", "--json")

    assert result.codes == ["disagreement"]
    assert not (problem.path / "tests/corner/large.out").exists()


@pytest.mark.parametrize(
    ("settings", "ending", "words"),
    [
        ("passes: 2", "42", "asks for pass 3, but `passes` in problem.yaml is 2"),
        ("", "42", "asks for pass 2, but `passes` in problem.yaml is 1"),
        ("passes: 2", "43", "did not accept the output, but wrote nextpass.in"),
    ],
)
def test_a_pass_that_may_not_be_asked_for_is_a_judge_error(problem, settings, ending, words):
    problem.write(
        "problem.yaml", f"checker: {{program: c.py, protocol: icpc}}\nname: X\n{settings}"
    )
    problem.write("c.py", f"import sys\nopen(sys.argv[3] + 'nextpass.in', 'w')\nsys.exit({ending})")
    problem.write("solutions/alice.py", "print(1)")
    problem.write("tests/sample/1.in", "1")
    problem.write("tests/sample/1.ans", "1")

    result = problem.pctool("test", "alice", "--json")

    assert f"the checker c.py {words}" in result.finding("checker-failed")["message"]


def test_passes_need_a_program(problem):
    problem.write("problem.yaml", "name: X\npasses: 2")

    result = problem.pctool("check")

    assert result.exit_code == 2
    assert "problem.yaml:2" in result.text


@pytest.mark.parametrize("kind", [python_passes, pass_problems.interactive_passes])
def test_run_prints_the_sample_s_transcript(problem, kind):
    kind(problem)

    result = problem.pctool("run", "alice", "sample/1", "--json")

    assert result.json["transcript"] == problem.read("tests/sample/1.interaction")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("transcript", "line"),
    [
        ("< send 5\n> 101\n---\n< read 111\n> 5", 4),
        ("< send 5\n> 101", 3),
        ("< send 5\n> 101\n---\n< read 101\n> 5\n---\n< read 1", 7),
    ],
)
def test_check_replays_every_pass_of_a_transcript(problem, transcript, line):
    ready(python_passes(problem)).write("tests/sample/1.interaction", transcript)

    result = problem.pctool("check", "--json")

    assert result.codes == ["wrong-interaction"]
    assert result.finding("wrong-interaction")["line"] == line


@pytest.mark.slow
def test_a_score_from_an_earlier_pass_counts_in_the_end(problem):
    gives = '    open(sys.argv[3] + "score_multiplier.txt", "w").write("0.25")\n    os.mkdir'
    pass_problems.interactive_passes(problem, ICPC_PROGRAM.replace("    os.mkdir", gives))

    result = problem.pctool("test", "alice", "sample", "--json")

    assert [each["share"] for each in result.json["results"]] == [0.25]


@pytest.mark.slow
def test_stress_and_harden_find_what_fails_in_the_second_pass(problem):
    python_passes(problem, BY_ANSWER)
    (problem.path / "tests/corner/large.in").unlink()
    ready(problem)

    stressed = problem.pctool("stress", "short", "--seconds", "60", "--json")
    hardened = problem.pctool("harden", "--trials", "8", "--json")

    assert "short.py gets WA on this input: in pass 2" in stressed.errors[0]["message"]
    assert hardened.exit_code == 0, hardened.text
    assert problem.pctool("check", "--json").codes == []


@pytest.mark.slow
def test_judge_runs_every_pass(problem):
    ready(python_passes(problem))
    echo = SEND.format(code="word", number="word")
    for name, source in {"right": RIGHT, "short": SHORT, "echo": echo}.items():
        problem.write(f"candidates/puzzle/{name}.py", source)

    problem.pctool("judge", "candidates", "--out", "out.jsonl", "--checker", "tokens")

    lines = map(json.loads, problem.read("out.jsonl").splitlines())
    assert sorted((each["verdict"], each["message"][:9]) for each in lines) == [
        ("AC", ""),
        ("WA", "in pass 1"),
        ("WA", "in pass 2"),
    ]


@pytest.mark.parametrize("name", ["kattis-legacy", "polygon", "dmoj", "hackerrank", "usaco"])
def test_a_format_without_passes_refuses_them_by_name(problem, name):
    result = python_passes(problem).pctool("export", "--format", name, "--json")

    assert "several passes" in result.finding("not-representable")["message"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["kattis-2025-09", "domjudge"])
def test_an_export_is_imported_with_its_passes(problem, tmp_path, name):
    exported(ready(python_passes(problem)), name, tmp_path / "send")

    assert problem.pctool("import", tmp_path / "send", "--out", tmp_path / "back").exit_code == 0

    back = Folder(tmp_path / "back")
    assert yaml.safe_load(back.read("problem.yaml"))["passes"] == 2
    assert back.read("tests/sample/1.interaction") == "<send 5\n>101\n---\n<read 101\n>5\n"
    assert back.pctool("check", "--json").codes == []


@pytest.mark.judges
@each_kind
def test_bapctools_gives_our_verdicts(problem, tmp_path, kind):
    kind(problem).write("solutions/wrong/crashes.py", SEND.format(code="0", number="1 // 0"))
    exported(ready(problem), "kattis-2025-09", tmp_path / "send")

    # `bt validate` gives its junk outputs the first pass's input again in the second pass.
    report = real_judges.bapctools(tmp_path / "send", tmp_path, validates=False)

    for said in ("alice.py: +AC ", "short.py: +WA .* @ secret/2-corner-large", "crashes.py: +RTE "):
        assert re.search(said, report), report


def test_no_starter_is_exported_as_it_would_read_only_the_first_pass(problem):
    contest = find_contest(python_passes(problem).path)

    assert list(starters(contest.load(contest.select(None, problem.path)[0]))) == []


@pytest.mark.slow
def test_a_checker_asks_for_a_pass_after_an_interactors_share(problem):
    judges = "".join(
        f"{role}: {{program: {name}.py, protocol: testlib}}\n"
        for role, name in (("checker", "jury"), ("interactor", "talk"))
    )
    pass_problems.sending(problem, judges, pass_problems.TESTLIB_CHECKER.replace('"strict"', ""))
    problem.write(
        "talk.py",
        """
        import sys
        print(open(sys.argv[1]).read(), end="", flush=True)
        open(sys.argv[2], "w").write(input())
        print("points 0.5", file=sys.stderr)
        sys.exit(7)
        """,
    )

    result = problem.pctool("test", "short", "--json")

    said = [finding["message"] + finding.get("detail", "") for finding in result.json["findings"]]
    assert any("in pass 2" in words for words in said), result.text
    assert not any("in pass 1" in words for words in said)
