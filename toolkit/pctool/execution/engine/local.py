"""Doing jobs on this machine: a thread for each core, which mostly waits for its program."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext, suppress
from typing import Any

from pctool.base.errors import PctoolError
from pctool.execution.cache.keys import Keys
from pctool.execution.cache.results import Cache
from pctool.execution.cache.store import Store
from pctool.execution.engine.calls import Caller
from pctool.execution.engine.memory import MemoryBudget
from pctool.execution.jobs import (
    Build,
    BuildResult,
    Call,
    Check,
    CountHits,
    Generate,
    GenerateResult,
    HitsResult,
    Job,
    Judge,
    JudgeAll,
    Run,
    Validate,
)
from pctool.execution.judging.checkers import check, validate
from pctool.execution.judging.judge import judge, judge_all
from pctool.execution.languages.programs import Program
from pctool.execution.process.builds import build, expect_build
from pctool.execution.process.runs import run
from pctool.execution.process.workers import SharedState, Worker

_BUILT_AHEAD = 64


def _report_build(worker: Worker, job: Build) -> BuildResult:
    built = build(worker, job.program)
    return BuildResult(built.ok, built.message)


# These two are imported late, as most commands have no such job.
def _generate(worker: Worker, job: Generate) -> GenerateResult:
    from pctool.execution.process.dialogue import generate

    return generate(worker, job)


def _count_hits(worker: Worker, job: CountHits) -> HitsResult:
    from pctool.execution.instrument.hits import count_hits

    return count_hits(worker, job)


_HANDLERS: Mapping[type, Callable[[Worker, Any], Any]] = {
    Build: _report_build,
    Run: run,
    Check: check,
    Judge: judge,
    JudgeAll: judge_all,
    Validate: validate,
    Generate: _generate,
    CountHits: _count_hits,
}


class _Thread:
    """What one thread keeps between jobs."""

    def __init__(self, shared: SharedState) -> None:
        self.worker = Worker(shared)
        self._caller: Caller | None = None

    def perform(self, job: Job[Any], key: str | None) -> Any:
        worker = self.worker
        with worker.shared.gate, worker.alone() if job.alone else nullcontext():
            if isinstance(job, Call):
                return worker.remembering(key, lambda: self._call(job))
            return worker.remembering(key, lambda: _HANDLERS[type(job)](worker, job))

    def hang_up(self) -> None:
        self.worker.hang_up()
        if self._caller:
            self._caller.hang_up()

    def close(self) -> None:
        self.worker.close()
        if self._caller:
            self._caller.close()

    def _call(self, job: Call[Any]) -> Any:
        if self._caller is None or not self._caller.alive:
            self._caller = Caller(self.worker.store)
        self.worker.shared.refuse_if_closing()
        return self._caller.call(job)


class LocalPool:
    def __init__(self, size: int, store: Store, cache: Cache, keys: Keys, sandbox: bool) -> None:
        self._shared = SharedState(store, cache, keys, sandbox)
        self._executor = ThreadPoolExecutor(size, "pctool")
        self._threads: dict[int, _Thread] = {}
        self._memory = MemoryBudget()
        self._spare_turns = threading.Semaphore(size - 1)  # One thread is always free for jobs.
        self._for_later: deque[Program] = deque()

    def prepare(self, now: Sequence[Program], later: Sequence[Program]) -> None:
        """Start builds that nobody waits for yet. A failure comes up again where it matters."""
        for program in (*now, *later):
            expect_build(self._shared, program)
        for program in now:
            self._executor.submit(self._perform, Build(program), None)
        self._for_later += later
        for _ in later:
            if self._spare_turns.acquire(blocking=False):
                self._executor.submit(self._build_for_later)

    def submit(self, work: Sequence[tuple[Job[Any], str | None]]) -> list[Future[Any]]:
        # Compile first, or all the threads would wait for the first job's compiler. A failure
        # here comes up again in the job that needs the program.
        for program in self._common_programs([job for job, _ in work]):
            self._executor.submit(self._perform, Build(program), None)
        runs = (self._shared.keys.of_job(job.run) for job, _ in work if isinstance(job, Judge))
        self._shared.cache.look_ahead([key for key in runs if key])
        return [self._executor.submit(self._perform, job, key) for job, key in work]

    def close(self) -> None:
        self._shared.closing = True
        self._executor.shutdown(wait=False, cancel_futures=True)
        for thread in list(self._threads.values()):
            thread.hang_up()
        self._executor.shutdown()
        for thread in self._threads.values():
            thread.close()

    def _perform(self, job: Job[Any], key: str | None) -> Any:
        thread = threading.get_ident()
        if thread not in self._threads:
            self._threads[thread] = _Thread(self._shared)
        # Before the gate, where a run that has memory may be waiting to be alone.
        return self._memory.within(job, lambda: self._threads[thread].perform(job, key))

    def _build_for_later(self) -> None:
        """One build, and then to the back of the queue, so that jobs go first."""
        try:
            program = self._for_later.popleft()
        except IndexError:
            self._spare_turns.release()
            return
        with suppress(PctoolError, OSError):
            self._perform(Build(program), None)
        with suppress(RuntimeError):  # The pool has closed.
            self._executor.submit(self._build_for_later)

    def _common_programs(self, jobs: Sequence[Job[Any]]) -> list[Program]:
        """Those that several jobs need, and that are not built yet."""
        seen: set[str] = set()
        common: dict[str, Program] = {}
        for program in (program for job in jobs for program in _programs(job)):
            key = self._shared.keys.of_program(program)
            if key in seen and key not in self._shared.builds:
                common[key] = program
            seen.add(key)
        return list(common.values())[:_BUILT_AHEAD]


def _programs(job: Job[Any]) -> Iterator[Program]:
    """Those that the job runs just as they are."""
    if isinstance(job, Run | Judge | Validate | Generate):
        yield job.program
    if isinstance(job, Judge | JudgeAll) and job.interactor:
        yield job.interactor.program
    checker = job.checker if isinstance(job, Check | Judge | JudgeAll) else None
    if checker and checker.program and checker.protocol != "python":
        yield checker.program
