"""Running many programs on many inputs, as cheaply as each language allows.

A fork server's verdict is only a lead: whatever is reported to the setter is judged again.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TypeVar

from pctool.execution.instrument.mutants.hosts import (
    SWITCH,
    Host,
    Trial,
    batch_request,
    batch_trials,
    plain_host,
)
from pctool.execution.jobs import (
    EMPTY,
    Check,
    Job,
    Judge,
    JudgeResult,
    Limits,
    Run,
    RunResult,
    Verdict,
)
from pctool.execution.languages.programs import Program
from pctool.jury.workspace import Workspace
from pctool.workflows.harden.specimens import Clock, Specimen

T = TypeVar("T")
R = TypeVar("R")

_BATCH_SECONDS = 0.25  # the work aimed at for one start of a fork server
_SMALL_BYTES = 20_000  # above this, a fork server saves a single program nothing


def streamed(
    workspace: Workspace, clock: Clock, work: Iterable[tuple[T, Job[R]]], ahead: int = 2
) -> Iterator[tuple[T, R]]:
    """Each job's result with its tag. Jobs are asked for one by one, until the time is up.

    Only `ahead` jobs a core are started before their turn, so a caller can stop early cheaply.
    """
    tags: deque[T] = deque()

    def jobs() -> Iterator[Job[R]]:
        for tag, job in work:
            if clock.is_up:
                return
            tags.append(tag)
            yield job

    for result in workspace.engine.stream(jobs(), workspace.engine.jobs * ahead):
        yield tags.popleft(), result


def judge_job(workspace: Workspace, program: Program, specimen: Specimen, time: float) -> Judge:
    job = workspace.judge_job(program, specimen.input, specimen.answer or EMPTY)
    return replace(job, limits=replace(job.limits, time=time), cache=specimen.test is not None)


def reference_of(workspace: Workspace) -> Program:
    """The writer's program that is likely the cheapest to run."""
    order = {"c": 0, "python": 1}
    programs = (writer.program for writer in workspace.problem.writers)
    return min(programs, key=lambda program: order.get(program.language.family, 2))


def answer_all(workspace: Workspace, clock: Clock, specimens: Sequence[Specimen]) -> list[Specimen]:
    """Give each specimen the reference's output as its answer. Returns those that it fails."""
    reference, limits = reference_of(workspace), workspace.problem.limits
    if workspace.problem.interactor:
        judged = ((s, judge_job(workspace, reference, s, limits.time)) for s in specimens)
        return _noted(
            (s, r.verdict, replace(r.run, stdout=EMPTY))
            for s, r in streamed(workspace, clock, judged)
        )
    if host := plain_host(reference):
        small = [s for s in specimens if s.input.size < _SMALL_BYTES]
        for _, specimen, trial in _forked(
            workspace, clock, [(host, lambda: [0], small)], limits.time
        ):
            if trial.ok:
                specimen.answer = specimen.answer or workspace.engine.store(trial.output)
                specimen.cpu = trial.cpu
    runs = (
        (s, Run(reference, s.input, limits, cache=s.test is not None))
        for s in specimens
        if s.cpu is None
    )
    return _noted((s, run.status, run) for s, run in streamed(workspace, clock, runs))


def _noted(results: Iterable[tuple[Specimen, Verdict, RunResult]]) -> list[Specimen]:
    failed = []
    for specimen, verdict, run in results:
        if verdict is Verdict.AC:
            specimen.answer, specimen.cpu = specimen.answer or run.stdout, run.cpu
        else:
            failed.append(specimen)
    return failed


def judge_each(
    workspace: Workspace,
    clock: Clock,
    program: Program,
    specimens: Sequence[Specimen],
    time: float,
    wanted: Callable[[Specimen], bool] = lambda _: True,
) -> Iterator[tuple[Specimen, JudgeResult]]:
    """Real verdicts, except on the small inputs that a fork server shows the program to pass."""
    host = None if workspace.problem.interactor else plain_host(program)
    small = [s for s in specimens if s.input.size < _SMALL_BYTES and wanted(s)]
    passed = set()
    if host and len(small) > 2:
        outcomes = sweep(workspace, clock, [(host, lambda: [0], small)], min(time, 0.2))
        passed = {outcome.specimen for outcome in outcomes if not outcome.failed}
    rest = (s for s in specimens if s not in passed and wanted(s))
    jobs = ((s, judge_job(workspace, program, s, time)) for s in rest)
    # On large inputs, each job that is started too early may cost a whole time limit.
    return streamed(workspace, clock, jobs, 2 if len(small) == len(specimens) else 1)


@dataclass(frozen=True)
class Outcome:
    host: Host
    number: int
    specimen: Specimen
    failed: bool


Assignment = tuple[Host, Callable[[], Sequence[int]], Sequence[Specimen]]
"""A host, the mutants that are still worth running, and the inputs for them."""


def sweep(
    workspace: Workspace, clock: Clock, assignments: Sequence[Assignment], time: float
) -> Iterator[Outcome]:
    """Run each host's mutants on its answered specimens."""
    forks = [a for a in assignments if a[0].forks and not workspace.problem.interactor]
    trials = _forked(workspace, clock, forks, time)
    for (host, specimen), group in groupby(trials, key=lambda each: each[:2]):
        found = [trial for _, _, trial in group]
        wrong = _wrong_outputs(workspace, specimen, {trial.output for trial in found if trial.ok})
        for trial in found:
            yield Outcome(host, trial.mutant, specimen, not trial.ok or trial.output in wrong)
    singles = (
        (
            (host, number, specimen),
            replace(judge_job(workspace, host.program, specimen, time), env={SWITCH: str(number)}),
        )
        for host, numbers, specimens in assignments
        if not host.forks or workspace.problem.interactor
        for specimen in specimens
        for number in numbers()
    )
    for (host, number, specimen), result in streamed(workspace, clock, singles):
        yield Outcome(host, number, specimen, result.verdict is not Verdict.AC)


def _wrong_outputs(workspace: Workspace, specimen: Specimen, outputs: set[bytes]) -> set[bytes]:
    checker, answer = workspace.problem.checker, specimen.answer or EMPTY
    expected = workspace.engine.read(answer)
    doubtful = [output for output in outputs if output != expected]
    if checker.kind == "tokens":
        return {output for output in doubtful if output.split() != expected.split()}
    jobs = [
        Check(checker, specimen.input, workspace.engine.store(output), answer, cache=False)
        for output in doubtful
    ]
    checks = zip(doubtful, workspace.engine.run(jobs), strict=True)
    return {output for output, check in checks if check.verdict is not Verdict.AC}


def _forked(
    workspace: Workspace, clock: Clock, assignments: Sequence[Assignment], time: float
) -> Iterator[tuple[Host, Specimen, Trial]]:
    def jobs() -> Iterator[tuple[tuple[Host, list[Specimen]], Run]]:
        for host, numbers, specimens in assignments:
            each = time * host.program.language.time_factor
            for batch, chosen in _batches(host, numbers, specimens):
                request = batch_request(
                    chosen, [(workspace.engine.read(s.input), each) for s in batch]
                )
                limits = Limits(2 * time + 5, workspace.problem.limits.memory * 2 + 256, 128)
                job = Run(host.program, workspace.engine.store(request), limits, cache=False)
                yield (host, batch), job

    for (host, batch), run in streamed(workspace, clock, jobs(), 1):
        for trial in batch_trials(workspace.engine.read(run.stdout)):
            yield host, batch[trial.input], trial


def _batches(
    host: Host, numbers: Callable[[], Sequence[int]], specimens: Sequence[Specimen]
) -> Iterator[tuple[list[Specimen], list[int]]]:
    """Many small inputs for all mutants, or one large input for a few."""
    start_up, slowness = (0.003, 8) if host.program.language.family == "python" else (0.0008, 1.5)
    pending = deque(specimens)
    while pending and numbers():
        alive = [number for number in numbers() if number]
        batch: list[Specimen] = []
        cost = 0.0
        while pending and cost * (len(alive) + 1) < _BATCH_SECONDS:
            batch.append(pending.popleft())
            cost += start_up + slowness * max((batch[-1].cpu or 0) - 0.001, 0)
        width = max(4, int(2 * _BATCH_SECONDS / cost))
        for start in range(0, max(len(alive), 1), width):
            yield batch, [0] * host.has_original + alive[start : start + width]
