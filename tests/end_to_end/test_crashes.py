"""Whatever ends a command, nothing that a person typed or committed is damaged."""

import random
import resource
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from support import halving
from support.folders import PCTOOL, Folder

PLAN = "generate: [{name: a, count: 4}, {name: b, mutate: sample, count: 2}]"

# Runs pctool, and kills it just before its Nth change to a name outside the cache.
KILLED_AT_STEP = """
import os, signal, sys
steps = int(sys.argv.pop(1))
def count(event, arguments):
    global steps
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir"):
        path = os.path.abspath(str(arguments[0]))
        if path.startswith(os.path.dirname(os.getcwd())) and "/.pctool" not in path:
            steps -= 1
            if steps < 0:
                os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
from pctool.cli.main import main
main()
"""


def killed_at(folder, step, *arguments):
    command = [sys.executable, "-c", KILLED_AT_STEP, str(step), *arguments]
    return subprocess.run(command, cwd=folder.path, capture_output=True).returncode == -9


def copy_of(problem, name):
    return Folder(shutil.copytree(problem.path, problem.path.parent / name / problem.path.name))


def is_typed(name):
    return not name.endswith((".out", ".lock")) and "generated" not in name


def steps_of(seed, most, count):
    return sorted(random.Random(seed).sample(range(most), count))


@pytest.fixture
def problem(problem):
    halving.set_up(problem, PLAN)
    problem.write("statement.md", "Halve it.")
    assert problem.pctool("gen").exit_code == 0
    return problem


@pytest.mark.parametrize("count", [3, pytest.param(20, marks=pytest.mark.slow)])
def test_gen_recovers_from_a_kill_at_any_step(problem, count):
    before = problem.snapshot()
    whole = copy_of(problem, "whole")
    whole.pctool("gen", "--seed", "5")

    for step in steps_of(1, 60, count):
        victim = copy_of(problem, f"step{step}")
        assert killed_at(victim, step, "gen", "--seed", "5")
        left = victim.snapshot()
        for name in before.keys() & left.keys() - {"tests.lock"}:
            assert left[name] in (before[name], whole.snapshot()[name])
        assert all(name in left for name in before if is_typed(name))

        assert victim.pctool("gen", "--seed", "5").exit_code == 0
        assert victim.snapshot() == whole.snapshot()


@pytest.mark.slow
def test_harden_recovers_from_a_kill(problem):
    problem.write("solutions/wrong/a.py", "n = int(input())\nprint(n // 2 + (n == 777))")
    before = problem.snapshot()

    for step in steps_of(2, 12, 5):
        victim = copy_of(problem, f"step{step}")
        assert killed_at(victim, step, "harden", "--seconds", "20")

        assert victim.pctool("gen").exit_code == 0
        assert set(victim.pctool("check", "--json").codes) <= {"survivor"}
        left = victim.snapshot()
        assert all(left[name] == data for name, data in before.items() if name != "tests.lock")
        assert not [name for name in left if "partial" in name]


@pytest.mark.slow
@pytest.mark.parametrize("out", ["../package", "../package.zip"])
def test_export_and_import_recover_from_a_kill(problem, out):
    export = ("export", "--format", "kattis-legacy", "--out", out)
    bring = ("import", out, "--out", "../imported")
    whole = copy_of(problem, "whole")
    assert [whole.pctool(*command).exit_code for command in (export, bring)] == [0, 0]

    for step in steps_of(3, 25, 5):
        victim = copy_of(problem, f"step{step}")
        for command in (export, bring):
            if killed_at(victim, step, *command):
                assert victim.pctool(*command).exit_code == 0

        assert Folder(victim.path.parent).snapshot() == Folder(whole.path.parent).snapshot()


@pytest.mark.parametrize("most_bytes", [0, 300, 3000, 40_000])
def test_a_disk_that_fills_up_loses_nothing(problem, most_bytes):
    """A limit on the size of files fails writes as a full disk does, and needs no root."""
    problem.write("tests/corner/more.in", "33")
    halving.configure(problem, PLAN[:-1] + ", {name: c, count: 9}]")
    before = problem.snapshot()

    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, resource.RLIM_INFINITY))

    result = problem.pctool_process("gen", "--json", preexec_fn=fill_up)

    assert result.exit_code == 3 or (most_bytes > 3000 and result.exit_code == 0), result.text
    left = problem.snapshot()
    assert all(left[name] == data for name, data in before.items() if name != "tests.lock")
    assert problem.pctool("gen").exit_code == 0
    assert problem.pctool("check").exit_code == 0


def test_two_commands_at_once_take_turns(problem):
    whole = copy_of(problem, "whole")
    whole.pctool("gen", "--seed", "5")
    command = [*PCTOOL, "gen", "--seed", "5"]

    both = [subprocess.Popen(command, cwd=problem.path, stdout=subprocess.DEVNULL) for _ in "12"]

    assert [process.wait() for process in both] == [0, 0]
    assert problem.snapshot() == whole.snapshot()


def test_a_corrupt_cache_changes_no_result(problem):
    before, noise = problem.snapshot(), random.Random(4)
    for path in (problem.path / ".pctool").rglob("*"):
        if path.is_file():
            path.chmod(0o755)
            path.write_bytes(noise.randbytes(path.stat().st_size))

    assert problem.pctool("gen").exit_code == 0
    assert problem.snapshot() == before


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text.replace("\n", "\n<<<<<<< HEAD\n", 1), "tests.lock:2: a merge conflict"),
        (lambda text: text[:200], "the lock is damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "format 2 is newer"),
    ],
)
def test_a_lock_that_cannot_be_read_stops_everything(problem, damage, words):
    problem.write("tests.lock", damage(problem.read("tests.lock")).encode())
    before = problem.snapshot()

    result = problem.pctool("gen")

    assert result.exit_code == 2
    assert words in result.text
    assert problem.snapshot() == before


def test_a_lost_lock_is_rebuilt_from_files_that_match(problem):
    before = problem.snapshot()
    (problem.path / "tests.lock").unlink()

    assert problem.pctool("gen").exit_code == 0
    assert problem.snapshot() == before


def test_a_name_in_the_lock_cannot_reach_outside_the_tests(problem):
    problem.write("precious.in", problem.read("tests/generated/a-001.in"))
    lock = problem.read("tests.lock").replace("generated/a-001", "generated/../../precious")
    problem.write("tests.lock", lock)

    problem.pctool("gen")

    assert (problem.path / "precious.in").exists()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_with_a_short_message_and_no_process(problem, tmp_path, ending):
    halving.configure(problem, PLAN, "time_limit: 60")
    mark = tmp_path / "pid"
    hang = f"import os, time\nos.symlink(str(os.getpid()), {str(mark)!r})\ntime.sleep(999)"
    problem.write("solutions/bob.py", hang)
    before = problem.snapshot()
    process = subprocess.Popen(
        [*PCTOOL, "compare", "-j", "1"],
        cwd=problem.path,
        stderr=subprocess.PIPE,
        text=True,
    )
    while not mark.is_symlink() and process.poll() is None:
        time.sleep(0.02)

    process.send_signal(ending)

    assert process.communicate()[1].startswith("error: interrupted")
    assert process.returncode == 130
    assert not psutil.pid_exists(int(mark.readlink().name))
    assert problem.snapshot() == before
