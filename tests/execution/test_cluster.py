import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from pctool.base.errors import UserError
from pctool.execution.calls import read_blob
from pctool.execution.engine import Engine
from pctool.execution.jobs import Call, Judge, Limits, Run
from support.running import eventually, python

SOLUTION = python("import time; time.sleep(0.05); print(input() * 2)\n" + "# padding\n" * 500)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and the processes of its two workers."""
    with ExitStack() as stack:

        def start(module, *args):
            command = [sys.executable, "-m", f"distributed.cli.{module}", "--host", "127.0.0.1"]
            command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", *args]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path))
            stack.callback(process.kill)
            return process

        record = tmp_path / "scheduler.json"
        start("dask_scheduler", "--port", "0", "--scheduler-file", str(record))
        eventually(lambda: record.exists() and record.read_text().endswith("}"), seconds=120)
        address = json.loads(record.read_text())["address"]
        options = (address, "--no-nanny", "--nthreads", "1", "--local-directory")
        workers = [start("dask_worker", *options, str(tmp_path / name)) for name in ("a", "b")]
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def outcomes(engine, on_done=None):
    lines = [b"%d" % n * 3000 for n in range(10, 40)]
    pairs = [(engine.store(line), engine.store(line * (2 + n % 2))) for n, line in enumerate(lines)]
    results = engine.run([Judge(SOLUTION, *pair, Limits()) for pair in pairs], on_done)
    return [(result.verdict, result.message, engine.read(result.run.stdout)) for result in results]


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_results(cluster, engine, tmp_path):
    address, workers = cluster
    seen = []

    def kill_one_midway(job, result):
        seen.append(result)
        if len(seen) == 5:
            workers[0].kill()

    with Engine(tmp_path / "client", scheduler=address) as remote:
        assert outcomes(remote, kill_one_midway) == outcomes(engine)
        assert remote.one(Call(read_blob, (remote.store(b"x" * 9999),))) == b"x" * 9999
    assert workers[0].poll() is not None
    with Engine(tmp_path / "client", scheduler=address) as again:
        assert outcomes(again) == outcomes(engine) and again.executed == 0


@pytest.mark.slow
def test_a_bad_address_is_explained(tmp_path):
    with Engine(tmp_path, scheduler="nonsense://127.0.0.1:1") as engine, pytest.raises(UserError):
        engine.one(Run(SOLUTION))
