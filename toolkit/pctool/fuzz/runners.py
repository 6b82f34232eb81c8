"""Running programs on many inputs, as cheaply as each language allows.

A resident program's verdict is only a lead. Whatever reaches the setter is judged again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pctool.execution.instrument.resident import (
    TIMED_OUT,
    ResidentRun,
    batch_request,
    batch_runs,
    can_trace,
    resident,
)
from pctool.execution.jobs import EMPTY, Build, Judge, Limits, Run, RunResult
from pctool.execution.languages.programs import Program
from pctool.fuzz.budget import Budget
from pctool.fuzz.entries import Entry
from pctool.jury.workspace import Workspace

TIME_MARGIN = 2  # a slow solution is failed only by this multiple of the time limit

_MOST_FALSE_LEADS = 4
_RESTARTS = 3
_SERVER_MIB = 64
_CRASHED = -1  # the status of a run that took its resident program with it


@dataclass(eq=False)
class Runner:
    program: Program
    args: tuple[str, ...] = ()
    traces: bool = True
    seconds: float = 0.0  # spent on it so far
    plain_seconds: float = 0.0  # of that, in ordinary runs that a resident form would have saved
    false_leads: int = 0  # failures of the resident form that an ordinary run did not repeat
    has_hung: bool = False  # of a validator
    _hosts: list[Program | None] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.program.name

    @property
    def needs_compiling(self) -> bool:
        return not self._hosts and self.program.language.family in ("c", "java")

    def host(self, workspace: Workspace, budget: Budget) -> Program | None:
        """Its resident form, if it has one that behaves as it does."""
        if not self._hosts and not (self.needs_compiling and budget.defers_builds):
            self.build(workspace)
        return self._hosts[0] if self._hosts and self.false_leads < _MOST_FALSE_LEADS else None

    def build(self, workspace: Workspace) -> None:
        tracings = (True, False) if self.traces and can_trace(self.program) else (False,)
        forms = filter(None, (resident(self.program, traces) for traces in tracings))
        self._hosts.append(next((f for f in forms if workspace.engine.one(Build(f)).ok), None))


@dataclass(frozen=True)
class Batch:
    host: Program
    entries: Sequence[Entry]
    each: float  # CPU seconds for a run, before the language's time factor
    total: float
    versions: Sequence[int] = (0,)
    args: tuple[str, ...] = ()


def run_batches(
    workspace: Workspace, budget: Budget, batches: Sequence[Batch]
) -> list[list[tuple[Entry, ResidentRun]]]:
    """Each batch's runs. One that ends its resident program costs only that run and a new start."""
    found: list[list[tuple[Entry, ResidentRun]]] = [[] for _ in batches]
    pending = {index: batch for index, batch in enumerate(batches) if batch.entries}
    for _ in range(_RESTARTS):
        budget.check()
        results = workspace.engine.run([_job(workspace, batch) for batch in pending.values()])
        rests = {}
        for (index, batch), result in zip(pending.items(), results, strict=True):
            runs = list(_runs_of(workspace, batch, result))
            found[index] += [(batch.entries[run.input], run) for run in runs]
            if rest := _rest(batch, runs, result):
                rests[index] = rest
        pending = rests
    return found


def _job(workspace: Workspace, batch: Batch) -> Run:
    factor = batch.host.language.time_factor
    inputs = [workspace.engine.read(entry.input) for entry in batch.entries]
    request = batch_request(inputs, batch.each * factor, batch.total * factor, batch.versions)
    seconds = 2 * batch.total + 12 * batch.each + len(inputs) * len(batch.versions) / 50 + 10
    limits = Limits(seconds, workspace.problem.limits.memory + _SERVER_MIB, 256)
    return Run(batch.host, workspace.engine.store(request), limits, batch.args, cache=False)


def _runs_of(workspace: Workspace, batch: Batch, result: RunResult) -> Iterator[ResidentRun]:
    last = None
    for last in batch_runs(workspace.engine.read(result.stdout)):
        if last.input >= len(batch.entries):
            return
        yield last
    if not result.ok and len(batch.versions) == 1:
        following = last.input + 1 if last else 0
        if following < len(batch.entries):
            yield ResidentRun(following, batch.versions[0], _CRASHED, batch.each, b"")


def _rest(batch: Batch, runs: Sequence[ResidentRun], result: RunResult) -> Batch | None:
    """What is left of a batch whose program was ended by a limit, or gave up on a thread."""
    if not runs:
        return None
    last, versions = runs[-1], list(batch.versions)
    gave_up = last.status == TIMED_OUT and batch.host.language.family == "java"
    if gave_up and last.version:
        versions.remove(last.version)
    elif gave_up or result.ok:
        return None
    elif len(versions) > 1:  # the mutant after the last one reported took too much memory
        del versions[(versions.index(last.version) + 1) % len(versions)]
    entries = batch.entries[last.input + (len(batch.versions) == 1) :]
    is_whole = (0 in versions) == (0 in batch.versions)
    total = batch.total - sum(run.cpu for run in runs)
    rest = replace(batch, entries=entries, versions=versions, total=total)
    return rest if entries and versions and is_whole and total > 0 else None


def judge_job(workspace: Workspace, program: Program, entry: Entry, factor: float = 1) -> Judge:
    """An ordinary run, with this multiple of the time limit. Only a test's is worth caching."""
    job = workspace.judge_job(program, entry.input, entry.answer or EMPTY)
    limits = replace(job.limits, time=job.limits.time * factor)
    return replace(job, limits=limits, cache=entry.test is not None)
