"""No command gives a verdict that an edit, luck or a busy machine has made false."""

import os
import shutil
import signal
import subprocess
import time

import pytest

from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Limits, Run, Verdict
from support.folders import PCTOOL, Folder
from support.running import eventually, python


def passes(problem, *args):
    outcome = problem.pctool("test", *args)
    assert outcome.exit_code in (0, 1), outcome.text
    return outcome.exit_code == 0


def test_an_edited_module_makes_agreed_answers_stale(case):
    problem = case("outside-library")
    problem.pctool("compare")
    assert problem.read("tests/corner/a.out") == "3\n"
    problem.write("lib/mylib.py", b"def f(n): return n + 2\n")
    problem.pctool("compare")
    assert problem.read("tests/corner/a.out") == "4\n"


def test_an_edited_module_makes_generated_tests_stale(problem):
    problem.write("problem.yaml", "name: P\ngenerate: [{name: g, generator: g.py}]")
    adding = f"import sys; sys.path.append('{problem.path}/lib')"
    problem.write("generators/g.py", f"{adding}\nimport m\nprint(m.N)")
    for number in (1, 2):
        problem.write("lib/m.py", f"N = {number}")
        problem.pctool("gen")
        assert list(problem.snapshot("tests/generated").values()) == [b"%d\n" % number]


def test_an_edited_header_on_the_include_path_counts(case):
    problem = case("stale-include-path")
    assert passes(problem, "c")
    problem.write("lib/k.h", "#define K 1")
    assert not passes(problem, "c")


@pytest.mark.slow
def test_an_edited_grader_counts(case):
    problem = case("grader-export")
    assert passes(problem, "merge")
    problem.write(
        "graders/grader.cpp", problem.read("graders/grader.cpp").replace("h));", "h)+1);")
    )
    assert not passes(problem, "merge")


@pytest.mark.parametrize("argument", ["w.txt", ""])
def test_a_file_in_a_checkers_arguments_counts(case, argument):
    problem = case("stale-checker-file")
    if not argument:
        problem.write("problem.yaml", problem.read("problem.yaml").replace("/w.txt", ""))
        problem.write("ck.py", problem.read("ck.py").replace("[-1]", "[-1] + '/w.txt'"))
    problem.write("w.txt", "yes")
    assert passes(problem, "alice")
    problem.write("w.txt", "no")
    assert not passes(problem, "alice")


def test_a_file_beside_a_checker_counts(case):
    problem = case("stale-checker-file")
    beside = "os.path.join(os.path.dirname(__file__), 'v.txt')"
    problem.write("ck.py", problem.read("ck.py").replace("sys.argv[-1]", beside))
    problem.write("v.txt", "yes")
    assert passes(problem, "alice")
    problem.write("v.txt", "no")
    assert not passes(problem, "alice")


def test_the_lock_holds_in_another_checkout(case, tmp_path):
    problem = case("stale-checker-file")
    problem.write("w.txt", "yes")
    problem.write("tests/corner/a.in", "1\n5")
    problem.pctool("compare")
    moved = Folder(shutil.move(problem.path, tmp_path / "elsewhere"))
    moved.write(
        "problem.yaml", moved.read("problem.yaml").replace(str(problem.path), str(moved.path))
    )
    lock = moved.read("tests.lock")
    assert moved.pctool("compare").exit_code == 0 and moved.read("tests.lock") == lock


def test_no_cache_replaces_a_lucky_pass(case):
    problem = case("flaky-pass-cached")
    # The coin is a file's presence, which no key covers.
    coin = f"__import__('os').path.exists('{problem.path}/heads')"
    source = problem.read("solutions/alice.py").replace("random.random()<.5", coin)
    problem.write("solutions/alice.py", source)
    assert passes(problem, "alice")
    problem.write("heads", "")
    assert passes(problem, "alice")
    assert not passes(problem, "alice", "--no-cache")
    assert not passes(problem, "alice")


def test_every_command_takes_no_cache(folder):
    from pctool.cli.app import app_for

    for command in app_for().registered_commands:
        assert "--no-cache" in folder.pctool(command.name, "--help").stdout


def test_a_program_is_run_afresh_once_and_each_attempt_by_itself(tmp_path):
    lucky, other = (python(f"import os; print(os.urandom(8)) # {name}") for name in "ab")
    jobs = [Run(lucky), Run(lucky, attempt=1), Run(other)]

    def outputs(afresh=(), fresh=False):
        with Engine(tmp_path, fresh=fresh) as engine:
            engine.run_afresh(afresh)
            first, again = ([run.stdout for run in engine.run(jobs)] for _ in range(2))
            assert first == again
            return [*first, engine.recall("luck", lambda: os.urandom(8))]

    first, second = outputs(), outputs(afresh=[lucky])
    assert len({*first[:2], *second[:2]}) == 4 and first[2:] == second[2:]
    assert outputs() == second
    third = outputs(fresh=True)
    assert not {*third} & {*second} and outputs() == third


def test_a_wall_time_tle_is_measured_again(engine, tmp_path):
    slow_once = python(f"""
        import os, time
        if not os.path.exists('{tmp_path}/seen'):
            os.mkdir('{tmp_path}/seen')
            time.sleep(600)""")
    assert engine.one(Run(slow_once, limits=Limits(5, wall=0.5))).status is Verdict.AC


@pytest.mark.slow
def test_a_paused_pctool_causes_no_tle(case):
    problem = case("false-tle-cached")
    problem.write("problem.yaml", "name: Big\ntime_limit: 1")
    problem.write("tests/sample/1.ans", ("x" * 99999 + "\n") * 60)
    runs = problem.path / "runs"
    source = problem.read("solutions/alice.py")
    problem.write("solutions/alice.py", f"print(file=open('{runs}', 'a'), flush=True)\n{source}")
    with subprocess.Popen([*PCTOOL, "test", "alice"], cwd=problem.path) as pctool:
        eventually(runs.exists)
        pctool.send_signal(signal.SIGSTOP)
        time.sleep(6)
        pctool.send_signal(signal.SIGCONT)
    assert pctool.returncode == 0 and runs.read_text() == "\n"
