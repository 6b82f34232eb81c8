"""`stress`: the first input on which two solutions differ, shrunk. No file is changed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from pctool.base.errors import Location, UserError
from pctool.base.findings import Finding
from pctool.base.progress import Progress, Task
from pctool.base.text import plural
from pctool.contest.problem import Problem
from pctool.contest.solutions import Solution
from pctool.execution.jobs import Blob, Verdict
from pctool.execution.judging.output_files import is_output_files
from pctool.fuzz import stages
from pctool.fuzz.budget import Budget
from pctool.fuzz.entries import Entry, Scale, scale_of
from pctool.fuzz.loop import Loop
from pctool.fuzz.schedule import Scheduler, Stage, run_within
from pctool.fuzz.shrinking import shrunk
from pctool.fuzz.sources.maker import Maker
from pctool.jury.agreement import Consensus, agree, compile_errors
from pctool.jury.difference import difference, labelled
from pctool.jury.failures import failure_finding
from pctool.jury.lookup import one_solution
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace
from pctool.workflows.stress.restrictions import (
    narrowed_problem,
    narrowed_spec,
    restrict_sources,
    restrictions_from,
)

_LARGE_FROM = 0.2  # of the budget; until then only small inputs are tried
_LEADS_PER_BATCH = 3
_SHRINKING = 200  # as in a search of this many seconds, of which shrinking gets a twentieth
_SHOWN_LINES = 40
_OUT_OF_ROOM = (Verdict.TLE, Verdict.MLE)


@dataclass(frozen=True)
class Request:
    solution: str
    against: str | None = None
    params: Sequence[str] = ()
    seconds: float = 30
    seed: int = 0


@dataclass(frozen=True)
class Stressed:
    solution: str
    against: str | None  # None when the jury's program is the only judge
    findings: tuple[Finding, ...]
    tried: int = 0  # inputs that the reference answered
    input: bytes | None = None
    interrupted: bool = False


def stress(workspace: Workspace, request: Request) -> Stressed:
    solution = one_solution(workspace.problem, request.solution)
    reference = _reference(workspace.problem, solution, request.against)
    pair = [reference, solution] if reference else [solution]
    result = Stressed(solution.name, reference.name if reference else None, ())
    if errors := compile_errors(workspace, pair):
        return replace(result, findings=tuple(errors))
    with workspace.progress.task(f"{workspace.problem.slug}: stressing", 1) as task:
        search = _Search(replace(workspace, progress=Progress()), pair, request)
        interrupted = search.run(request.seed, task)
        result = replace(result, tried=search.answered, interrupted=interrupted)
        if search.found:
            task.advance(0, "shrinking")
            entry, poll = search.found
            with suppress(KeyboardInterrupt):  # which then only cuts the shrinking short
                poll = poll if interrupted else search.smallest(entry, poll)
            data = workspace.engine.read(poll.question.input)
            return replace(result, findings=(_finding(workspace, poll, data),), input=data)
    if result.tried or interrupted:
        return result
    message = "the two were compared on no input: none could be made, or none answered in time"
    remedy = "widen or narrow -P, or give more --seconds"
    return replace(result, findings=(workspace.finding("nothing-tried", message, remedy),))


def _reference(problem: Problem, solution: Solution, name: str | None) -> Solution | None:
    if is_output_files(solution.program):
        message = f"{solution.name} holds outputs, so it cannot be run on new inputs"
        raise UserError(None, message, "judge it with `pctool test`")
    if name is not None:
        reference = one_solution(problem, name)
        if reference.path.samefile(solution.path):
            raise UserError(None, f"{name} is the solution itself", "name another with --against")
        return reference
    if problem.interactor:
        return None
    programs = (writer for writer in problem.writers if not is_output_files(writer.program))
    others = [writer for writer in programs if not writer.path.samefile(solution.path)]
    if not others and problem.has_interaction:
        return None
    if not others:
        message = f"there is no other writer to hold {solution.name} to"
        raise UserError(None, message, "name a right solution with --against", code="no-writer")
    return min(others, key=lambda writer: writer.program.language.family != "c")


class _Search:
    def __init__(self, workspace: Workspace, pair: Sequence[Solution], request: Request) -> None:
        problem = workspace.problem
        restrictions = restrictions_from(request.params, problem.spec)
        spec, is_within = narrowed_spec(problem.spec, restrictions)
        roles = [replace(pair[0], role="writer"), *(replace(s, role="wrong") for s in pair[1:])]
        workspace = replace(workspace, problem=narrowed_problem(problem, spec, roles))
        tests = [Entry(workspace.input(test), test=test) for test in problem.tests()]
        faults = invalidities(workspace, [entry.input for entry in tests])
        self._tests = [entry for entry, fault in zip(tests, faults, strict=True) if not fault]
        self._maker = Maker(workspace, self._tests)
        if restrictions:
            restrict_sources(self._maker, restrictions)
        if not is_within:  # Nothing but the generators keeps to such a parameter.
            self._tests, self._maker.can_mutate, self._maker.guide = [], False, None
        if not self._maker.sources and not (self._maker.can_mutate and self._tests):
            remedy = "write input.spec; or add a generator; or a validator, and a test to mutate"
            message = "there is nothing to make inputs from"
            raise UserError(Location(problem.path), message, remedy, code="no-spec")
        self._workspace, self._pair = workspace, pair
        self._budget = Budget(request.seconds)
        self._loop = Loop(workspace, self._budget)
        self._others = [self._loop.runner(each.program) for each in pair[1:]]
        self.found: tuple[Entry, Consensus] | None = None
        self.answered = 0

    def run(self, seed: int, task: Task) -> bool:
        """True if Ctrl-C ended it."""
        budget, engine, shown = self._budget, self._workspace.engine, 0.0

        def tick() -> None:
            nonlocal shown
            task.advance(budget.share_spent - shown, plural(self.answered, "input"))
            shown = budget.share_spent
            if self.found:
                budget.seconds = budget.elapsed - 1  # past its deadline, so that all work is ended

        scheduler = Scheduler(self._stages(), budget, str(seed))
        return run_within(budget, engine, [scheduler.work] * engine.jobs, tick)

    def smallest(self, entry: Entry, poll: Consensus) -> Consensus:
        """One that goes wrong in the same way."""
        polls = {entry.input: poll}

        def still_fail(inputs: Sequence[Blob]) -> list[bool]:
            polls.update(zip(inputs, agree(self._workspace, inputs, self._pair), strict=True))
            return [self._fault(polls[given]) == self._fault(poll) for given in inputs]

        return polls[shrunk(self._workspace, Budget(_SHRINKING), self._maker, entry, still_fail)]

    def _stages(self) -> list[Stage]:
        loop, maker, budget = self._loop, self._maker, self._budget
        hunted = [runner.name for runner in self._others]

        def drawn(rng: Random, count: int, scale: Scale) -> list[Entry]:
            return stages.drawn(maker, rng, count, scale, None)

        def tests(_: Random, count: int, scale: Scale) -> list[Entry]:
            return [each for each in self._tests if scale_of(each.input.size) is scale]

        def stage(
            make: Callable[[Random, int, Scale], list[Entry]],
            scale: Scale,
            batch: int,
            weight: float,
        ) -> Stage:
            def due() -> float:
                is_early = scale is not Scale.SMALL and budget.share_spent < _LARGE_FROM
                waits = is_early and any(each.barren_steps < 2 for each in small)
                return 0 if self.found or waits else weight / (1 + made.barren_steps)

            made = Stage(lambda rng, n: self._try(make(rng, n, scale), scale), due, batch)
            return made

        mutated, varied, grown = (
            partial(each, loop, maker, hunted=hunted)
            for each in (stages.mutated, stages.varied, stages.grown)
        )
        small = [
            stage(tests, Scale.SMALL, 1, 1),
            stage(drawn, Scale.SMALL, 128, 3),
            stage(mutated, Scale.SMALL, 512, 3),
        ]
        return [
            *small,
            stage(tests, Scale.MEDIUM, 1, 1),
            stage(drawn, Scale.MEDIUM, 32, 1),
            stage(varied, Scale.MEDIUM, 32, 1),
            stage(mutated, Scale.MEDIUM, 64, 0.5),
            stage(grown, Scale.MEDIUM, 32, 0.5),
            stage(drawn, Scale.LARGE, 6, 0.5),
            stage(drawn, Scale.FULL, 1, 1.5),
        ]

    def _try(self, made: Sequence[Entry], scale: Scale) -> None:
        fresh = [entry for entry in made if not entry.answer]
        leads = self._loop.evaluate(fresh, scale, self._others)
        self.answered += sum(entry.answer is not None for entry in fresh)
        telling = [lead for lead in leads if not self._excuses(lead.runner.name, lead.verdict)]
        telling.sort(key=lambda lead: (lead.verdict in _OUT_OF_ROOM, lead.entry.input.size))
        for lead in telling[:_LEADS_PER_BATCH]:
            [poll] = agree(self._workspace, [lead.entry.input], self._pair)
            if self._fault(poll):
                self.found = self.found or (lead.entry, poll)
                return
            lead.runner.false_leads += lead.is_resident and lead.verdict is not Verdict.TLE

    def _excuses(self, name: str, verdict: Verdict) -> bool:
        """A reference may be a brute force, which need only be right where it finishes."""
        tested = self._pair[-1]
        return verdict in _OUT_OF_ROOM and (name != tested.program.name or tested.role == "slow")

    def _fault(self, poll: Consensus) -> frozenset[tuple[str, Verdict]]:
        """Empty if nothing is wrong. Which of two outputs is blamed for a WA means nothing."""
        return frozenset(
            ("" if vote.verdict is Verdict.WA else vote.solution.name, vote.verdict)
            for vote in poll.votes
            if vote.verdict is not Verdict.AC
            and not self._excuses(vote.solution.program.name, vote.verdict)
        )


def _finding(workspace: Workspace, poll: Consensus, data: bytes) -> Finding:
    lines = labelled("input", data, _SHOWN_LINES)
    first, last = poll.votes[0], poll.votes[-1]
    failed = [vote for vote in poll.votes if vote.verdict is not Verdict.AC]
    vote = min(reversed(failed), key=lambda vote: vote.verdict in _OUT_OF_ROOM)
    if vote.verdict is not Verdict.WA or workspace.problem.has_interaction:
        finding = failure_finding(
            workspace, vote.solution, "this input", vote.verdict, vote.message
        )
        return replace(finding, detail="\n".join(filter(None, (*lines, finding.detail))))
    names = first.solution.name, last.solution.name
    lines += difference(workspace, last.run.stdout, first.run.stdout, names)
    if workspace.problem.checker.program:
        lines.append(f"the checker rejects {vote.solution.name}: {vote.message}")
    message = f"{names[1]} and {names[0]} differ on this input"
    remedy = "work it out by hand, and correct the solution that is wrong"
    return workspace.finding("disagreement", message, remedy, detail="\n".join(lines))
