"""A real Dask cluster on loopback."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from support.running import eventually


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
