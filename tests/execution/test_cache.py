import os
import pickle
import random
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

from pctool.base.errors import MachineError, UserError
from pctool.base.text import read_text
from pctool.execution.cache.packing import unpack
from pctool.execution.engine.calls import read_blob, store_blob
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Call, Checker, Judge, JudgeAll, Limits, Run, Verdict
from support.running import c, eventually, python

REPEAT = c("""
    #include <stdio.h>
    int main() { int n; scanf("%d", &n); for (int i = 0; i < n; i++) putchar('x'); }""")
SIZES = (1, 2, 50_000, 60_000)


def repeat_all(folder, sizes=SIZES):
    """Check the outputs, and return how many jobs ran."""
    with Engine(folder, jobs=2) as engine:
        results = engine.run(Run(REPEAT, engine.store(b"%d" % n)) for n in sizes)
        assert [engine.read(result.stdout) for result in results] == [b"x" * n for n in sizes]
        return engine.executed


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def test_only_new_work_is_done(tmp_path):
    assert [repeat_all(tmp_path, sizes) for sizes in (SIZES * 2, SIZES, (*SIZES, 7))] == [4, 0, 1]


def test_a_judgement_reuses_an_earlier_run_but_not_other_limits(engine, tmp_path):
    logging = python(f"open({str(tmp_path / 'log')!r}, 'a').write('x')")
    empty = engine.store(b"")
    engine.one(Run(logging, empty, Limits(9)))
    engine.run([Judge(logging, empty, empty, Limits(9)), Judge(logging, empty, empty, Limits(8))])
    assert (tmp_path / "log").read_text() == "xx"


def test_judgements_asked_for_together_share_their_run(tmp_path):
    logging = python(f"open({str(tmp_path / 'log')!r}, 'a').write('x'); print(1)")
    with Engine(tmp_path / "cache", jobs=1) as engine:
        empty, *answers = map(engine.store, (b"", b"1\n", b"2\n"))
        results = engine.run(Judge(logging, empty, answer, Limits()) for answer in answers)
    assert [result.verdict for result in results] == [Verdict.AC, Verdict.WA]
    assert (tmp_path / "log").read_text() == "x"


def test_a_changed_toolchain_is_noticed(tmp_path):
    tool = tmp_path / "tool"
    script = f"""if True:
        from pathlib import Path
        from pctool.execution.engine.engine import Engine
        from pctool.execution.jobs import Run
        from pctool.execution.languages.definitions import Language
        from pctool.execution.languages.programs import program_from_source
        with Engine(Path({str(tmp_path)!r})) as engine:
            program = program_from_source("", Language("x", (".x",), ({str(tool)!r},)))
            print(engine.read(engine.one(Run(program)).stdout).decode())"""
    for version in ("1", "22"):
        tool.write_text(f"#!/bin/sh\necho {version}")
        tool.chmod(0o755)
        assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == version


def test_a_kill_from_outside_and_a_failed_checker_are_not_remembered(engine):
    killed = Run(python("import os; os.kill(os.getpid(), 9)"))
    checker = Checker("program", program=python("1 / 0"))
    unjudged = Judge(python("pass"), killed.input, killed.input, Limits(), checker)
    assert engine.one(killed).status is Verdict.RTE and engine.one(unjudged).verdict is Verdict.JE
    assert not engine.remembers(killed) and not engine.remembers(unjudged)


@pytest.mark.parametrize("damage", ["flip", "truncate", "delete", "garbage"])
@pytest.mark.parametrize("pattern", ["blobs/*", "results.sqlite"])
def test_damage_is_noticed_and_mended(tmp_path, pattern, damage):
    repeat_all(tmp_path)
    for path in tmp_path.glob(pattern):
        data = path.read_bytes()
        path.unlink()
        changed = {
            "flip": data.replace(b"xx", b"xy").replace(b"ELF", b"FLE"),
            "truncate": data[: len(data) // 3],
            "garbage": random.Random(1).randbytes(len(data)),
        }
        if damage in changed:
            path.write_bytes(changed[damage])
    assert repeat_all(tmp_path) > 0
    assert repeat_all(tmp_path) == 0


def test_a_foreign_database_is_only_a_miss(tmp_path):
    foreign = sqlite3.connect(tmp_path / "results.sqlite")
    foreign.execute("CREATE TABLE results (other)")
    foreign.close()
    assert [repeat_all(tmp_path), repeat_all(tmp_path)] == [4, 0]


def test_an_entry_cannot_call_a_function():
    with pytest.raises(pickle.UnpicklingError):
        unpack(pickle.dumps(os.getcwd), lambda blob: blob, data_only=True)


def test_engines_share_a_cache_at_once(tmp_path):
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda _: repeat_all(tmp_path, range(5000, 5040)), range(3)))
    assert repeat_all(tmp_path, range(5000, 5040)) == 0


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_kill_9_at_any_moment_leaves_a_sound_cache(tmp_path, seed):
    script = f"""if True:
        from pathlib import Path
        from pctool.execution.engine.engine import Engine
        from pctool.execution.jobs import Run
        from support.running import c
        program = c({REPEAT.source!r})
        print(flush=True)
        for start in range(5000, 10**6, 10):
            with Engine(Path({str(tmp_path)!r})) as engine:
                engine.run(Run(program, engine.store(b"%d" % (start + n))) for n in range(10))"""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as victim:
        victim.stdout.readline()
        time.sleep(random.Random(seed).uniform(0, 2))
        victim.kill()
    repeat_all(tmp_path, range(5000, 5300))
    assert not list((tmp_path / "sessions").iterdir())


def test_the_oldest_results_are_evicted(tmp_path, monkeypatch):
    monkeypatch.setenv("PCTOOL_CACHE_MIB", "1")
    sizes = range(200_000, 200_020)
    repeat_all(tmp_path, sizes)
    assert size_of(tmp_path) < 1.2 * 2**20
    assert repeat_all(tmp_path, sizes[-1:]) == 0 and repeat_all(tmp_path, sizes[:1]) == 1


def test_blobs_that_nobody_holds_leave_the_disk(tmp_path):
    with Engine(tmp_path) as engine:
        held, pinned = engine.store(b"h" * 9999), engine.path(engine.store(b"p" * 9999))
        for n in range(40):
            engine.store(bytes([n]) * 2**22)
        assert size_of(tmp_path) < 80 * 2**20
        assert engine.read(held) == b"h" * 9999 and pinned.read_bytes() == b"p" * 9999


def test_a_stream_takes_jobs_lazily_and_keeps_their_order(engine):
    taken = count()
    jobs = (Run(REPEAT, engine.store(b"%d" % n), cache=False) for n in taken)
    assert [result.stdout.size for result in islice(engine.stream(jobs, 8), 30)] == list(range(30))
    assert next(taken) <= 38


def test_a_quick_job_need_not_wait_behind_a_slow_one(engine, tmp_path):
    waiting = python(
        f"import os, time\nwhile not os.path.exists('{tmp_path}/go'): time.sleep(0.01)"
    )
    results = engine.as_finished([Run(waiting), Run(python("pass"))])
    assert next(results)[0] == 1
    (tmp_path / "go").touch()
    assert [(index, result.ok) for index, result in results] == [(0, True)]


def test_judging_many_tests_stops_at_the_first_failure(engine):
    tests = [(b"1", b"x"), (b"2", b"xx"), (b"3", b"y"), (b"4", b"y")]
    stored = tuple((engine.store(given), engine.store(answer)) for given, answer in tests)
    failed, passed = engine.run(JudgeAll(REPEAT, some, Limits()) for some in (stored, stored[:2]))
    assert (failed.verdict, failed.passed, passed.verdict) == (Verdict.WA, 2, Verdict.AC)


def test_calls_pass_blobs_and_errors_and_survive_a_dead_worker(tmp_path):
    for expected_runs in (4, 3):
        with Engine(tmp_path, jobs=1) as engine:
            blob = engine.one(Call(store_blob, (b"x" * 9999,), key="same"))
            with pytest.raises(UserError, match="cannot be read"):
                engine.one(Call(read_text, (tmp_path / "missing",), key="failing"))
            with pytest.raises(MachineError, match="died"):
                engine.one(Call(os._exit, (1,)))
            assert engine.one(Call(read_blob, (blob,))) == b"x" * 9999
            assert engine.executed == expected_runs


def test_a_full_disk_is_an_error_and_never_a_short_output(tmp_path):
    script = f"""if True:
        from pathlib import Path
        from pctool.base.errors import MachineError
        from pctool.execution.engine.engine import Engine
        from pctool.execution.jobs import Run
        from support.running import python
        for size in (5_000_000, 5_000_000, 500_000):
            try:
                with Engine(Path({str(tmp_path)!r})) as engine:
                    print(engine.one(Run(python(f"print('x' * {{size}}, end='')"))).stdout.size)
            except MachineError as error:
                print(error.message)"""
    small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", "3000000", "--tmpfs", str(tmp_path)]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    output = subprocess.check_output([*small_disk, sys.executable, "-c", script], env=environment)
    assert output.decode().splitlines() == ["No space left on device"] * 2 + ["500000"]


def test_abort_ends_the_work_and_the_engine_goes_on(tmp_path):
    endless = Run(python(f"import time; open('{tmp_path}/begun', 'w'); time.sleep(600)"))
    with Engine(tmp_path / "cache", jobs=1) as engine, ThreadPoolExecutor() as threads:
        waiting = threads.submit(engine.one, endless)
        eventually((tmp_path / "begun").exists)
        engine.abort()
        assert waiting.exception() and not engine.remembers(endless)
        assert engine.one(Run(python("pass"))).ok


def test_a_call_has_a_bound(engine):
    with pytest.raises(UserError, match="did not end"):
        engine.one(Call(time.sleep, (600,), seconds=0.1))
