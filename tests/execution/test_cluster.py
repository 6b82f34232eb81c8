import pytest

from pctool.base.errors import UserError
from pctool.execution.engine.calls import read_blob
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Call, Judge, Limits, Run
from support.cluster import cluster
from support.running import python

__all__ = ["cluster"]

SOLUTION = python("import time; time.sleep(0.05); print(input() * 2)\n" + "# padding\n" * 500)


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
