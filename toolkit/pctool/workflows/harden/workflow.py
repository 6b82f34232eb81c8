"""`harden`: what it starts from, and what it reports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from pctool.base.errors import Location, UserError
from pctool.base.findings import Finding
from pctool.base.progress import Progress, Task
from pctool.base.text import plural
from pctool.contest.lock import Hardening, Survivor
from pctool.contest.solutions import Solution
from pctool.execution.jobs import Build, Verdict
from pctool.jury.agreement import compile_errors
from pctool.jury.validation import invalidities, valid_tests
from pctool.jury.workspace import Workspace
from pctool.workflows.harden.campaign import Campaign
from pctool.workflows.harden.extremes import Extremes
from pctool.workflows.harden.keeping import Keeper, Merit
from pctool.workflows.harden.making import Maker
from pctool.workflows.harden.mutation import MutantBoard
from pctool.workflows.harden.reaching import Bounds, describe
from pctool.workflows.harden.running import answer_all
from pctool.workflows.harden.schedule import run_tactics
from pctool.workflows.harden.specimens import Clock, Specimen, grouped
from pctool.workflows.harden.splits import Splits
from pctool.workflows.harden.targets import TIME_MARGIN, Hunter, Target, targets_of


@dataclass(frozen=True)
class Fate:
    """Of a solution that must fail, or of a candidate."""

    solution: str
    group: str | None
    is_candidate: bool
    verdict: Verdict  # AC when nothing fails it
    test: str | None
    failed_before: bool  # on the tests that were there at the start


@dataclass(frozen=True)
class Found:
    test: str
    reason: str


@dataclass(frozen=True)
class Hardened:
    problem: str
    findings: tuple[Finding, ...]
    fates: tuple[Fate, ...] = ()
    added: tuple[Found, ...] = ()
    dropped: tuple[str, ...] = ()
    inputs_tried: int = 0
    mutants: int = 0
    mutants_failed: int = 0
    interrupted: bool = False


def harden(
    workspace: Workspace, seconds: float, seed: int = 0, candidates: Sequence[Solution] = ()
) -> Hardened:
    """Search for stronger tests. `candidates` are attacked too, but need not fail.

    On Ctrl-C it returns what it has found, with `interrupted` set.
    """
    problem = workspace.problem
    if not problem.writers:
        raise UserError(
            Location(problem.path / "solutions"),
            "there is no writer's solution to answer new tests",
            "add a correct solution to solutions/",
            code="no-writer",
        )
    with workspace.editing() as workspace:
        errors = compile_errors(workspace, problem.solutions)
        broken = {finding.solution for finding in errors}
        if any(writer.name in broken for writer in problem.writers):
            return Hardened(problem.slug, tuple(errors))
        builds = workspace.run("compiling", [Build(candidate.program) for candidate in candidates])
        built = [candidate for candidate, b in zip(candidates, builds, strict=True) if b.ok]
        targets = [t for t in targets_of(workspace, built) if t.solution.name not in broken]
        with workspace.progress.task(f"{problem.slug}: hardening", seconds) as task:
            quiet = replace(workspace, progress=Progress())
            campaign, findings = _prepare(quiet, Clock(seconds), Random(seed), targets)
            interrupted = False
            try:
                _search(campaign, task)
            except KeyboardInterrupt:
                interrupted = True
        return _conclude(campaign, [*errors, *findings], interrupted)


def _prepare(
    workspace: Workspace, clock: Clock, rng: Random, targets: list[Target]
) -> tuple[Campaign, list[Finding]]:
    tests, inputs, findings = valid_tests(workspace)
    specimens = []
    for test, given in zip(tests, inputs, strict=True):
        if (answer := workspace.answer(test)) or workspace.problem.interactor:
            specimens.append(Specimen(given, test=test, answer=answer))
        else:
            message = "it is skipped, as it has no typed or agreed answer"
            findings.append(workspace.warning("no-answer", message, "run `pctool compare`", test))
    grouped(workspace, specimens)
    maker = Maker(workspace, rng, specimens)
    if not maker.sources and not (maker.can_mutate and specimens):
        raise UserError(
            Location(workspace.problem.path),
            "there is nothing to make inputs from",
            "write input.spec; or add a generator; or a validator, and a test to mutate",
            code="no-spec",
        )
    splits = Splits(workspace, clock)
    keeper = Keeper(workspace, splits, specimens)
    hunter = Hunter(workspace, clock, keeper, splits, targets)
    boards = (
        MutantBoard(workspace, keeper),
        Bounds(workspace, keeper),
        Extremes(workspace, keeper),
    )
    return Campaign(workspace, clock, rng, maker, keeper, splits, hunter, *boards), findings


def _search(campaign: Campaign, task: Task) -> None:
    workspace, clock, keeper = campaign.workspace, campaign.clock, campaign.keeper
    tests = list(keeper.tests.values())
    _revisit_splits(campaign)
    for failed in answer_all(workspace, clock, tests)[:1]:
        campaign.splits.examine(failed)
    campaign.bounds.survey(tests)
    campaign.extremes.survey(tests)
    campaign.hunter.survey(tests)
    task.advance(clock.spent)
    run_tactics(list(campaign.tactics()), clock, lambda: tuple(keeper.added), task)


def _revisit_splits(campaign: Campaign) -> None:
    """An input that once split the solutions either still does, or is now a good test."""
    workspace, splits = campaign.workspace, campaign.splits
    oracles = [solution for solution in workspace.problem.solutions if solution.role == "slow"]
    for path in list(splits.earlier):
        given = workspace.engine.store_file(path) if path.is_file() else None
        if given and invalidities(workspace, [given]) == [None]:
            [specimen] = grouped(workspace, [Specimen(given)])
            if not any(splits.examine(specimen, oracle) for oracle in (None, *oracles)):
                reason = "the solutions once disagreed on it"
                if test := campaign.keeper.adopt(specimen, Merit.SETTLED, path.stem, reason):
                    campaign.keeper.credit(Merit.SETTLED, path, test)
        splits.forget(path, given)


def _conclude(campaign: Campaign, findings: list[Finding], interrupted: bool) -> Hardened:
    """After Ctrl-C this runs no program, and so drops no test but copies."""
    workspace, keeper, mutants = campaign.workspace, campaign.keeper, campaign.mutants
    survivors = mutants.survivors
    earlier = workspace.suite.hardening or Hardening()
    scored = Hardening(
        mutants=mutants.total,
        survivors=tuple(Survivor(solution=m.solution, line=m.line, diff=m.diff) for m in survivors),
    )
    complete = mutants.total and not interrupted
    workspace.suite.hardening = (scored if complete else earlier).model_copy(
        update={"splits": campaign.splits.records}
    )
    searched = not interrupted and campaign.hunter.has_surveyed
    surveyed = {s for s in keeper.tests.values() if searched and mutants.is_surveyed(s)}
    keeper.prune(surveyed, lambda specimen: interrupted or campaign.hunter.needs(specimen))
    findings = [*findings, *campaign.splits.findings]
    if not interrupted:
        findings += [*_survivor_findings(campaign), *_weakness_warnings(campaign)]
    origins = ((test.name, workspace.suite.origin(test)) for test in keeper.added)
    return Hardened(
        workspace.problem.slug,
        tuple(findings),
        tuple(map(_fate, campaign.hunter.targets)),
        tuple(Found(name, origin.reason) for name, origin in origins if origin),
        tuple(keeper.dropped),
        campaign.tried,
        mutants.total,
        mutants.total - len(survivors),
        interrupted,
    )


def _fate(target: Target) -> Fate:
    test = target.killer and target.killer.test
    return Fate(
        target.solution.name,
        target.group_name,
        target.is_candidate,
        target.verdict if test else Verdict.AC,
        test.name if test else None,
        target.failed_before,
    )


def _survivor_findings(campaign: Campaign) -> Iterator[Finding]:
    for target in campaign.hunter.targets:
        if target.is_candidate or target.killer:
            continue
        name = target.solution.name
        message = f"no secret test was found that fails {name}"
        message += f" in group {target.group.name}" if target.group else ""
        remedy = "raise --seconds, add a generator or a test for it, or see whether it is right"
        if untried := campaign.hunter.untried(target):
            message += f"; the time ran out with up to {plural(untried, 'present test')} to run"
            remedy = "run `pctool harden` again, which keeps what has run, or raise --seconds"
        elif target.solution.role == "slow":
            message += (
                f"; its longest run took {target.longest:.2f} times the time limit,"
                f" and a kill needs {TIME_MARGIN}"
            )
        yield campaign.workspace.finding("survivor", message, remedy, solution=name)


def _weakness_warnings(campaign: Campaign) -> Iterator[Finding]:
    workspace = campaign.workspace
    if unreached := campaign.bounds.unreached:
        message = f"no test reaches {', '.join(map(describe, unreached))}"
        remedy = "add such a test, or tighten the spec if there can be none"
        yield workspace.warning("bound-not-reached", message, remedy)
    for mutant in campaign.mutants.survivors:
        solution = workspace.problem.solution(mutant.solution)
        path = solution.path / solution.program.entry if solution.path.is_dir() else solution.path
        untried = campaign.mutants.untried(mutant)
        note = f"; there was no time for {plural(untried, 'test')}" if untried else ""
        yield workspace.warning(
            "mutant-survived",
            f"no test fails this change ({mutant.kind}){note}",
            "add a test that fails it, unless the change is harmless",
            solution=mutant.solution,
            location=Location(path, mutant.line),
            detail=mutant.diff,
        )
