"""The machine's load and memory, and the trees of processes that tools start."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psutil
import pytest

from pctool.base.machine import LoadWatch, run_tool
from pctool.execution.engine.memory import MemoryBudget
from pctool.execution.jobs import Limits, Run, RunResult, Verdict
from support.running import eventually, is_running, python


@contextmanager
def busy_machine():
    """Two spinning strangers for each core. They are no descendants of this process."""
    spin = "import select\nif not os.fork():\n  while not select.select([0], [], [], 0)[0]: pass"
    with ExitStack() as spinners:
        for core in psutil.Process().cpu_affinity() * 2:
            pinned = f"import os; os.sched_setaffinity(0, [{core}])\n{spin}"
            spinner = subprocess.Popen([sys.executable, "-c", pinned], stdin=subprocess.PIPE)
            spinners.enter_context(spinner).wait()
        yield


@pytest.mark.parametrize(
    ("seconds", "taken", "cores", "is_loaded"),
    [
        (2, 0.2, 1, False),
        (2, 1.8, 1, True),
        (2, 5, 4, False),
        (2, 7.5, 4, True),
        (0.02, 1, 1, False),
    ],
)
def test_a_machine_is_loaded_when_others_leave_no_core(seconds, taken, cores, is_loaded):
    end = LoadWatch(10 + seconds, 50 + taken)

    assert LoadWatch(10, 50).was_loaded_until(end, cores) is is_loaded


@pytest.mark.slow
def test_a_limit_that_is_suggested_on_a_busy_machine_says_so(problem, monkeypatch):
    # Held to one core, the strangers' share is enough however the others are used.
    monkeypatch.setattr("pctool.base.machine.physical_cores", lambda: 1)
    problem.write("problem.yaml", "name: Slow\ntime_limit: 5")
    problem.write("tests/sample/1.in", "1")
    problem.write("tests/sample/1.ans", "1")
    problem.write("solutions/a.py", "import time\nwhile time.process_time() < 0.6: pass\nprint(1)")
    with busy_machine():
        assert problem.pctool("check", "--json").json["problems"][0]["timed_under_load"]

    monkeypatch.setattr("pctool.base.machine.physical_cores", lambda: 10_000)
    shown = problem.pctool("check").stdout
    assert "suggested time limit" in shown and "busy" not in shown


def runs_together(budget, job, patience):
    """Whether the job starts a second time while it is still running."""
    first, second = threading.Event(), threading.Event()

    def hold():
        first.set()
        return RunResult(Verdict.AC, cpu=second.wait(patience), memory=10)

    def follow():
        second.set()
        return RunResult(Verdict.AC, memory=10)

    with ThreadPoolExecutor(2) as threads:
        held = threads.submit(budget.within, job, hold)
        first.wait()
        threads.submit(budget.within, job, follow).result()
        return bool(held.result().cpu)


def test_large_runs_take_turns_until_they_prove_small():
    budget = MemoryBudget(lambda: 1500)
    job = Run(python("pass"), limits=Limits(1, memory=1024))

    assert not runs_together(budget, job, 0.2)
    assert runs_together(budget, job, 60)
    assert runs_together(MemoryBudget(lambda: 4000), job, 60)


def test_a_tool_that_hangs_is_ended_with_its_children(tmp_path):
    noted = tmp_path / "pid"
    script = f"sleep 600 & echo $! > {noted}.new; mv {noted}.new {noted}; wait"
    for seconds in (0.2, 2, 20):
        with pytest.raises(subprocess.TimeoutExpired):
            run_tool(["/bin/sh", "-c", script], seconds)
        if noted.exists():
            break

    eventually(lambda: not is_running(int(noted.read_text())))
