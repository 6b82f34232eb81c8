"""The one door to running anything: jobs go in, and results come out, from the cache if it can."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from pctool.base.errors import Location, MachineError, PctoolError, UserError
from pctool.base.machine import usable_cores
from pctool.base.observations import is_observing, mark_unrepeatable
from pctool.execution.cache.keys import Keys, own_work_key
from pctool.execution.cache.results import Cache, size_limit
from pctool.execution.cache.store import Store
from pctool.execution.jobs import Blob, Build, Job
from pctool.execution.languages.programs import Program

if TYPE_CHECKING:
    from concurrent.futures import Future

Result = TypeVar("Result")

_AHEAD_PER_WORKER = 32
_AHEAD_ON_CLUSTER = 1024
_PROGRESS_SECONDS = 0.1


class Pool(Protocol):
    """Where jobs are done. It remembers under its key each result that deserves it."""

    def submit(self, work: Sequence[tuple[Job[Any], str | None]]) -> "list[Future[Any]]": ...

    def prepare(self, now: Sequence[Program], later: Sequence[Program]) -> None: ...

    def close(self) -> None: ...


@dataclass
class _Ticket:
    key: str | None
    result: Any = None
    future: "Future[Any] | None" = None

    @property
    def is_done(self) -> bool:
        return self.future is None or self.future.done()

    def linger(self, seconds: float) -> None:
        """Wait until it is done, but no longer than this."""
        if self.future:
            with suppress(TimeoutError):
                self.future.exception(seconds)

    def wait(self) -> Any:
        if self.future is None:
            return self.result
        with _machine_errors():
            return self.future.result()

    def when_done(self, action: Callable[[], None]) -> None:
        if self.future:
            self.future.add_done_callback(lambda _: action())
        else:
            action()

    def cancel(self) -> None:
        if self.future:
            self.future.cancel()


class Engine:
    def __init__(
        self,
        cache_dir: Path,
        jobs: int | None = None,
        *,
        sandbox: bool = False,
        scheduler: str | None = None,
        fresh: bool = False,
    ) -> None:
        """If `fresh`, nothing that an earlier engine stored is used; new results replace it."""
        self.fresh = fresh
        self._afresh: set[str] = set()  # the digests of programs for which the same holds
        self.jobs = jobs or usable_cores()
        self.executed = 0  # jobs that the cache did not answer
        self._done: set[str] = set()  # their keys, while a command is observed; "" for none
        self._sandbox = sandbox
        self._scheduler = scheduler
        self._keys = Keys(sandbox, scheduler)
        self._pool: Pool | None = None
        self._submitting = threading.Lock()
        self._cleanup = ExitStack()
        folder, limit = cache_dir.resolve(), size_limit()
        with _machine_errors():
            self._store = Store(folder / "sessions")
        self._cleanup.callback(self._store.close)
        self._cache = Cache(folder, self._store, limit, fresh=fresh)
        self._cleanup.callback(self._cache.close)
        self._cleanup.callback(self._note_unremembered)
        self._cleanup.callback(self.abort)
        with suppress(OSError), (folder / ".gitignore").open("x") as ignored:
            ignored.write("*\n")

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End whatever still runs, and save the results so far."""
        self._cleanup.close()

    def abort(self) -> None:
        """End every running and queued job; whoever waits for one gets an exception.

        Any thread may call this. Blobs stay valid, and new jobs are taken afterwards.
        """
        with self._submitting:
            pool, self._pool = self._pool, None
            if pool:
                pool.close()

    def store(self, data: bytes) -> Blob:
        with _machine_errors():
            return self._store.put(data)

    def store_file(self, path: Path) -> Blob:
        if not os.access(path, os.R_OK) or path.is_dir():
            raise UserError(Location(path), "cannot be read", "check the path and its permissions")
        with _machine_errors():
            return self._store.put_file(path)

    def path(self, blob: Blob) -> Path:
        """A file to read and never change, which stays until the engine closes."""
        with _machine_errors():
            return self._store.path(blob)

    def read(self, blob: Blob) -> bytes:
        with _machine_errors():
            return self._store.read(blob)

    def run_afresh(self, programs: Iterable[Program]) -> None:
        """From now on, really do each job of these programs once, in place of what is stored."""
        self._afresh.update(program.digest for program in programs)

    def prepare(self, now: Iterable[Program], later: Iterable[Program] = ()) -> None:
        """Start to build programs that jobs will need: at once, and when a core is idle."""
        urgent, spare = (list(filter(self._needs_build, each)) for each in (now, later))
        if urgent or spare:
            with _machine_errors(), self._submitting:
                self._workers().prepare(urgent, spare)

    def key(self, job: Job[Any]) -> str | None:
        """A hash of all that the job's result depends on; None if it is never cached."""
        return self._keys.of_job(job)

    def remembers(self, job: Job[Any]) -> bool:
        key = self.key(job)
        return key is not None and self._cache.has(key)

    def recall(self, key: str, work_out: Callable[[], Result]) -> Result:
        """Plain data that pctool works out in this process, from the cache if it is there."""
        full_key = own_work_key(key)
        known: dict[str, Result] = self._cache.get([full_key])
        if full_key not in known:
            known[full_key] = work_out()
            self._cache.put(full_key, known[full_key])
        return known[full_key]

    def one(self, job: Job[Result]) -> Result:
        return self.run([job])[0]

    def run(
        self,
        jobs: Iterable[Job[Result]],
        on_done: Callable[[Job[Result], Result], object] | None = None,
        until: Callable[[Result], bool] | None = None,
    ) -> list[Result]:
        """The results, in order, up to the first that satisfies `until`.

        `on_done` and `until` are called in that order too, in this thread.
        """
        listed, results = list(jobs), []
        tickets = self._begin(listed, {})
        try:
            for job, ticket in zip(listed, tickets, strict=True):
                # Waking for each short job would take turns away from the workers' threads.
                if not ticket.is_done:
                    tickets[-1].linger(_PROGRESS_SECONDS)
                results.append(ticket.wait())
                if on_done:
                    on_done(job, results[-1])
                if until and until(results[-1]):
                    break
        finally:
            for ticket in tickets[len(results) :]:
                ticket.cancel()
        return results

    def stream(self, jobs: Iterable[Job[Result]], ahead: int | None = None) -> Iterator[Result]:
        """The results, in order, taking at most `ahead` jobs before their results are read."""
        ahead = ahead or (_AHEAD_ON_CLUSTER if self._scheduler else _AHEAD_PER_WORKER * self.jobs)
        remaining = iter(jobs)
        tickets: deque[_Ticket] = deque()
        by_key: dict[str | None, _Ticket] = {}
        try:
            while True:
                has_room = len(tickets) <= ahead * 3 // 4
                if has_room and (more := list(islice(remaining, ahead - len(tickets)))):
                    tickets += self._begin(more, by_key)
                if not tickets:
                    return
                ticket = tickets.popleft()
                result = ticket.wait()
                by_key.pop(ticket.key, None)
                yield result
        finally:
            for ticket in tickets:
                ticket.cancel()

    def as_finished(self, jobs: Sequence[Job[Result]]) -> Iterator[tuple[int, Result]]:
        """Each job's index and result, as soon as it is known."""
        tickets = self._begin(list(jobs), {})
        finished: SimpleQueue[int] = SimpleQueue()
        for index, ticket in enumerate(tickets):
            ticket.when_done(partial(finished.put, index))
        try:
            for _ in tickets:
                index = finished.get()
                yield index, tickets[index].wait()
        finally:
            for ticket in tickets:
                ticket.cancel()

    def _begin(self, jobs: list[Job[Any]], by_key: dict[str | None, _Ticket]) -> list[_Ticket]:
        """A ticket for each job. Equal jobs share one, and so run once."""
        keys = [self._keys.of_job(job) for job in jobs]
        for job in filter(self._is_afresh, jobs if self._afresh else ()):
            self._cache.expire(self._keys.of_steps(job))
        known = self._cache.get([key for key in keys if key and key not in by_key])
        tickets, missing = [], []
        for job, key in zip(jobs, keys, strict=True):
            ticket = by_key.get(key)
            if ticket is None:
                ticket = _Ticket(key, known.get(key or ""))
                if key:
                    by_key[key] = ticket
                if key not in known:
                    missing.append((job, ticket))
            tickets.append(ticket)
        if missing:
            if is_observing():
                self._done.update(ticket.key or "" for _, ticket in missing)
            with _machine_errors(), self._submitting:
                futures = self._workers().submit([(job, ticket.key) for job, ticket in missing])
            for (_, ticket), future in zip(missing, futures, strict=True):
                ticket.future = future
            self.executed += len(missing)
        return tickets

    def _needs_build(self, program: Program) -> bool:
        try:
            return not self.remembers(Build(program))
        except PctoolError:  # such as a missing compiler, which its first job will report
            return False

    def _note_unremembered(self) -> None:
        if not self._cache.has_all(self._done):
            mark_unrepeatable()

    def _is_afresh(self, job: Job[Any]) -> bool:
        program = getattr(job, "program", None)
        return self.fresh or (program is not None and program.digest in self._afresh)

    def _workers(self) -> Pool:
        # Imported late: a command that the cache answers in full never needs them.
        if self._pool is None:
            if self._scheduler:
                from pctool.execution.engine.cluster import ClusterPool

                self._pool = ClusterPool(
                    self._scheduler, self._store, self._cache, self._sandbox, self._is_afresh
                )
            else:
                from pctool.execution.engine.local import LocalPool

                self._pool = LocalPool(
                    self.jobs, self._store, self._cache, self._keys, self._sandbox
                )
        return self._pool


@contextmanager
def _machine_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        raise MachineError(
            None,
            f"{error.strerror or error}{place}",
            "check that the disk has room and that .pctool/ can be written; it is safe to delete",
        ) from error
