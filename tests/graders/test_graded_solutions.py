"""Solutions that are only a function, under every command."""

import json
import shutil
import subprocess

import pytest

from pctool.contest.contest import find_contest
from pctool.execution.engine.engine import Engine
from pctool.execution.instrument.mutants.hosts import build_hosts
from pctool.execution.instrument.resident import batch_request, batch_runs, resident
from pctool.execution.jobs import Limits, Run
from support.chat_server import fenced, server  # noqa: F401
from support.folders import REPOSITORY, Folder
from support.graded_problems import SECRET, TOTAL, derived, with_files

slow = pytest.mark.slow
LANGUAGES = ["py", pytest.param("cpp", marks=slow), pytest.param("java", marks=slow)]


def loaded(problem):
    contest = find_contest(problem.path)
    return contest.load(contest.folders[0])


def verdicts(problem, solution):
    return {row["verdict"] for row in problem.pctool("test", solution, "--json").json["results"]}


def test_a_function_is_judged_run_and_stressed(problem):
    derived(problem, "py")

    assert verdicts(problem, "alice") == {"AC"}
    assert verdicts(problem, "wrong/size.py") == {"AC", "WA"}
    assert problem.pctool_process("run", "alice", "corner/high").stdout == "22\n"
    assert problem.pctool("stress", "wrong/size.py", "--against", "alice").exit_code == 1


def test_a_changed_grader_voids_the_cache_and_the_agreed_answers(problem):
    with_files(problem, "py")
    problem.write("tests/corner/open.in", "2\n3 4")
    assert problem.pctool("compare").exit_code == 0
    assert problem.pctool("check").exit_code == 0

    problem.write(
        "graders/grader.py", problem.read("graders/grader.py").replace("print(", "print(-")
    )

    assert "stale-answer" in problem.pctool("check", "--json").codes
    assert problem.pctool_process("run", "alice", "sample/1").stdout == "-3\n"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", "input()\nprint(sum(map(int, input().split())))"),
        ("a.py", "import sys\ndef main():\n    print(sys.stdin.read())\nmain()"),
        ("a.py", "if __name__ == '__main__':\n    print(3)"),
        pytest.param("a.cpp", TOTAL["cpp"] + "    int main() {}", marks=slow),
        pytest.param("A.java", "class A { public static void main(String[] a) {} }", marks=slow),
    ],
)
def test_a_whole_program_is_told_of_its_main(problem, name, source):
    path = derived(problem).write(f"../{name}", source)

    result = problem.pctool("test", path)

    assert result.exit_code == 1
    assert "has a `main` of its own" in result.text


def test_a_main_that_never_runs_is_only_a_warning(problem):
    with_files(problem, "py")
    problem.write("solutions/alice.py", TOTAL["py"] + "\nif __name__ == '__main__':\n    input()")

    result = problem.pctool("check", "--json")

    assert result.exit_code == 0
    assert result.finding("own-main")["solution"] == "alice.py"


def test_candidates_get_the_grader_and_other_languages_do_not_compile(problem):
    with_files(problem, "py")
    sources = {"right": ("python", TOTAL["py"]), "whole": ("c", "int main(void) { return 0; }")}
    lines = [
        json.dumps({"problem": "puzzle", "id": name, "language": language, "source": source})
        for name, (language, source) in sources.items()
    ]
    path = problem.write("../candidates.jsonl", "\n".join(lines))

    problem.pctool("judge", path, "--out", "../results.jsonl")

    rows = {
        row["id"]: row for row in map(json.loads, problem.read("../results.jsonl").splitlines())
    }
    assert (rows["right"]["verdict"], rows["whole"]["verdict"]) == ("AC", "CE")
    assert "no grader in c" in rows["whole"]["message"]


@pytest.mark.parametrize("suffix", LANGUAGES)
def test_resident_forms_start_in_the_grader_and_mutate_only_the_solution(problem, suffix):
    derived(problem, suffix)
    if suffix == "py":
        problem.write("solutions/alice.py", "def total(n, a):\n    return a[0] + sum(a[1:])")
    program = loaded(problem).writers[0].program

    def outputs(engine, host, versions):
        request = engine.store(batch_request([b"2\n3 4\n", b"1\n-9\n"], 5, 60, versions))
        run = engine.one(Run(host, request, Limits(60, 1024, 64)))
        return [each.output for each in batch_runs(engine.read(run.stdout))]

    with Engine(problem.path / ".pctool", jobs=1) as engine:
        assert outputs(engine, resident(program, traces=True), [0]) == [b"7\n", b"-9\n"]
        [host] = build_hosts(engine, [(program, range(1, 10_000))], most_apart=0)
        mutated = outputs(engine, host.program, [mutant.number for mutant in host.mutants[:4]])

    assert all(mutant.before in program.source for mutant in host.mutants)
    assert set(mutated) - {b"7\n", b"-9\n", b""}


@slow
def test_sanitizers_see_a_fault_in_the_function(problem):
    derived(problem)
    problem.write(
        "solutions/carol.cpp", TOTAL["cpp"].replace("return", "volatile int x = a[n]; return")
    )

    assert "undefined-behaviour" in problem.pctool("test", "carol", "--sanitize", "--json").codes


@slow
def test_the_handout_builds_with_awkward_names_and_types(problem):
    problem = Folder(problem.path.rename(problem.path.with_name("queue")))
    problem.write("problem.yaml", "name: Q\ngrader: derived\nfunction: run\nreturns: list[str]")
    problem.write("input.spec", 'n: int(1, 3)\nstring: array(n, (word(1, 2, "a-z"), int(0, 9)))')

    assert problem.pctool("templates", "--out", "kit").exit_code == 0

    for language in ("cpp", "python", "java"):
        script = problem.path / f"kit/queue/run_{language}.sh"
        done = subprocess.run(["sh", script], input=b"2\nab 1 c 2\n", capture_output=True)
        assert (done.returncode, done.stdout) == (0, b"\n"), done.stderr


def test_templates_keep_a_filled_stub(problem):
    derived(problem)
    problem.pctool("templates", "--out", "kit")
    problem.write("kit/puzzle/puzzle.py", TOTAL["py"])

    result = problem.pctool("templates", "--out", "kit", "--json")

    assert result.finding("file-exists")
    done = subprocess.run(
        ["sh", problem.path / "kit/puzzle/run_python.sh"], input=b"2\n3 4\n", capture_output=True
    )
    assert done.stdout == b"7\n"


def test_a_sample_grader_that_is_missing_or_differs_is_told(problem):
    with_files(problem, "py").write("graders/sample/grader.py", "import adder\nprint(0)")
    assert problem.pctool("check", "--json").finding("sample-grader-differs")

    shutil.rmtree(problem.path / "graders/sample")
    assert problem.pctool("check", "--json").finding("no-sample-grader")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("grader: files", "there is no grader in graders/"),
        ("grader: derived", "derived from input.spec"),
        ("grader: derived\ninteractor: {program: a.py, protocol: icpc}", "cannot take turns"),
    ],
)
def test_a_grader_that_cannot_be_had_is_an_error_at_its_key(problem, settings, words):
    problem.write("problem.yaml", f"name: Puzzle\n{settings}")
    problem.write("solutions/alice.py", TOTAL["py"])

    result = problem.pctool("check")

    assert result.exit_code == 2
    assert "problem.yaml:2" in result.text
    assert words in result.text


def test_a_model_sees_the_sample_grader_and_nothing_of_the_real_one(problem, server):  # noqa: F811
    with_files(problem, "py")
    prying = "print(open('/'.join(__file__.split('/')[:-1]) + '/grader.py').read())"
    server.script += [fenced("def other(): pass"), fenced(f"{prying}\n{TOTAL['py']}")]
    server.script.append(fenced(TOTAL["py"]))

    flags = ("--model", "m", "--base-url", server.url, "--out", "c.jsonl", "--rounds", "3")
    result = problem.pctool("solve", *flags, "--json")

    told = json.dumps(server.requests[-1].body)
    assert result.json["problems"][0]["passed_samples"] == 1
    assert "the sample" in told
    assert SECRET not in told


@slow
def test_the_example_builds_and_gives_part_points(tmp_path):
    ignored = shutil.ignore_patterns(".pctool", "build")
    example = Folder(
        shutil.copytree(
            REPOSITORY / "examples/street-lamps", tmp_path / "street-lamps", ignore=ignored
        )
    )
    before = example.snapshot()

    result = example.pctool("build", "--json")

    assert (result.exit_code, result.json["findings"]) == (0, [])
    assert example.snapshot() == before
    [score] = example.pctool("test", "wrong/at_houses.py", "--json").json["scores"]
    assert score["groups"] == {"dim": 20, "few": 15, "full": 25}


@slow
def test_a_second_grader_is_not_blamed_on_the_solution(problem):
    with_files(problem, "cpp")
    problem.write("graders/old/local.cpp", "int main() {}")

    said = " ".join(problem.pctool("test", "carol").text.split())

    assert "graders/old/local.cpp has a `main`" in said
    assert "of its own" not in said
