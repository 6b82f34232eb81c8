"""Doing jobs on this machine: a thread for each core, which mostly waits for its program."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from typing import Any

from pctool.execution.cache.keys import Keys
from pctool.execution.cache.results import Cache
from pctool.execution.cache.store import Store
from pctool.execution.engine.calls import Caller
from pctool.execution.instrument.hits import count_hits
from pctool.execution.jobs import (
    Build,
    BuildResult,
    Call,
    Check,
    CountHits,
    Generate,
    Job,
    Judge,
    JudgeAll,
    Run,
    Validate,
)
from pctool.execution.judging.checkers import check, validate
from pctool.execution.judging.judge import judge, judge_all
from pctool.execution.languages.programs import Program
from pctool.execution.process.builds import build
from pctool.execution.process.dialogue import generate
from pctool.execution.process.lanes import Lanes, Workshop
from pctool.execution.process.runs import run

_BUILT_AHEAD = 64


def _report_build(lanes: Lanes, job: Build) -> BuildResult:
    built = build(lanes, job.program)
    return BuildResult(built.ok, built.message)


_HANDLERS: Mapping[type, Callable[[Lanes, Any], Any]] = {
    Build: _report_build,
    Run: run,
    Check: check,
    Judge: judge,
    JudgeAll: judge_all,
    Validate: validate,
    Generate: generate,
    CountHits: count_hits,
}


class Worker:
    def __init__(self, shop: Workshop) -> None:
        self.lanes = Lanes(shop)
        self._caller: Caller | None = None

    def perform(self, job: Job[Any], key: str | None) -> Any:
        lanes = self.lanes
        with lanes.shop.gate, lanes.alone() if job.alone else nullcontext():
            if isinstance(job, Call):
                return lanes.remembering(key, lambda: self._call(job))
            return lanes.remembering(key, lambda: _HANDLERS[type(job)](lanes, job))

    def hang_up(self) -> None:
        self.lanes.hang_up()
        if self._caller:
            self._caller.hang_up()

    def close(self) -> None:
        self.lanes.close()
        if self._caller:
            self._caller.close()

    def _call(self, job: Call[Any]) -> Any:
        if self._caller is None or not self._caller.alive:
            self._caller = Caller(self.lanes.store)
        self.lanes.shop.refuse_if_closing()
        return self._caller.call(job)


class LocalPool:
    def __init__(self, size: int, store: Store, cache: Cache, keys: Keys, sandbox: bool) -> None:
        self._shop = Workshop(store, cache, keys, sandbox)
        self._threads = ThreadPoolExecutor(size, "pctool")
        self._workers: dict[int, Worker] = {}

    def submit(self, work: Sequence[tuple[Job[Any], str | None]]) -> list[Future[Any]]:
        # Compile first, or all the threads would wait for the first job's compiler. A failure
        # here comes up again in the job that needs the program.
        for program in self._shared_programs([job for job, _ in work]):
            self._threads.submit(self._perform, Build(program), None)
        runs = (self._shop.keys.of_job(job.run) for job, _ in work if isinstance(job, Judge))
        self._shop.cache.look_ahead([key for key in runs if key])
        return [self._threads.submit(self._perform, job, key) for job, key in work]

    def close(self) -> None:
        self._shop.closing = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(self._workers.values()):
            worker.hang_up()
        self._threads.shutdown()
        for worker in self._workers.values():
            worker.close()

    def _perform(self, job: Job[Any], key: str | None) -> Any:
        thread = threading.get_ident()
        if thread not in self._workers:
            self._workers[thread] = Worker(self._shop)
        return self._workers[thread].perform(job, key)

    def _shared_programs(self, jobs: Sequence[Job[Any]]) -> list[Program]:
        """Those that several jobs need, and that are not built yet."""
        seen: set[str] = set()
        shared: dict[str, Program] = {}
        for program in (program for job in jobs for program in _programs(job)):
            key = self._shop.keys.of_program(program)
            if key in seen and key not in self._shop.builds:
                shared[key] = program
            seen.add(key)
        return list(shared.values())[:_BUILT_AHEAD]


def _programs(job: Job[Any]) -> Iterator[Program]:
    """Those that the job runs just as they are."""
    if isinstance(job, Run | Judge | Validate | Generate):
        yield job.program
    if isinstance(job, Judge | JudgeAll) and job.interactor:
        yield job.interactor.program
    checker = job.checker if isinstance(job, Check | Judge | JudgeAll) else None
    if checker and checker.program and checker.protocol != "python":
        yield checker.program
