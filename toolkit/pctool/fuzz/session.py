"""One run of the fuzzer on a problem: what it starts from, and what it reports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pctool.base.errors import Location, UserError
from pctool.base.findings import Finding
from pctool.base.progress import Progress, Task
from pctool.base.text import plural
from pctool.contest.solutions import Solution
from pctool.contest.suite.lock import Hardening, Survivor
from pctool.execution.instrument.mutants.hosts import Mutant
from pctool.execution.jobs import Build, Verdict
from pctool.fuzz.budget import Budget
from pctool.fuzz.campaign import Campaign
from pctool.fuzz.entries import Entry, Scale, note_groups
from pctool.fuzz.feedback.bounds import describe
from pctool.fuzz.feedback.targets import Hunter, Target, targets_of
from pctool.fuzz.loop import Loop
from pctool.fuzz.runners import TIME_MARGIN
from pctool.fuzz.schedule import Scheduler, run_within
from pctool.fuzz.sources.maker import Maker
from pctool.fuzz.storage import load_corpus, save_corpus
from pctool.fuzz.suite.disagreements import Disagreements, is_oracle
from pctool.fuzz.suite.found import MOST_TESTS, FoundTests, Merit
from pctool.jury.agreement import compile_errors
from pctool.jury.check.solutions import score_finding
from pctool.jury.check.strength import is_waived
from pctool.jury.validation import invalidities, valid_tests
from pctool.jury.workspace import Workspace
from pctool.spec.syntax.tree import Spec

_MOST_SECONDS_TO_INFER = 30


@dataclass(frozen=True)
class Request:
    """The search ends at whichever limit comes first."""

    seconds: float | None
    trials: int | None = None
    seed: int = 0
    most_tests: int = MOST_TESTS
    grades_typed: bool = False  # whether it is to be known which mutants the typed tests miss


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
class Escape:
    """A mutant that no typed test has failed."""

    mutant: Mutant
    test: str | None  # a found one that fails it
    untried: int  # of the typed tests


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
    escapes: tuple[Escape, ...] = ()
    guide: Spec | None = None  # the spec that inputs were made from, perhaps an inferred one


def harden(workspace: Workspace, request: Request, candidates: Sequence[Solution] = ()) -> Hardened:
    """Search for stronger tests. `candidates` are attacked too, but need not fail.

    On Ctrl-C it returns what it has found, with `interrupted` set.
    """
    problem = workspace.problem
    if problem.config.output_only:
        message = "it is output-only, so its tests are the task itself, and none is added"
        remedy = "choose its inputs by hand, or with `pctool gen`"
        return Hardened(problem.slug, (workspace.warning("not-hardened", message, remedy),))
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
        with workspace.progress.task(f"{problem.slug}: hardening", 1) as task:
            quiet = replace(workspace, progress=Progress())
            campaign, findings = _prepare(quiet, Budget(request.seconds, request.trials), targets)
            campaign.mutants.grades_typed = request.grades_typed
            _revisit_disagreements(campaign)
            interrupted = _search(campaign, request.seed, task)
        return _conclude(campaign, [*errors, *findings], request, interrupted)


def _prepare(
    workspace: Workspace, budget: Budget, targets: list[Target]
) -> tuple[Campaign, list[Finding]]:
    tests, inputs, findings = valid_tests(workspace)
    entries = []
    for test, given in zip(tests, inputs, strict=True):
        if (answer := workspace.answer(test)) or workspace.problem.interactor:
            entries.append(Entry(given, test=test, answer=answer))
        else:
            message = "it is skipped, as it has no typed or agreed answer"
            findings.append(workspace.warning("no-answer", message, "run `pctool compare`", test))
    note_groups(workspace, entries)
    # Without a clock, a run must repeat exactly, so inference gets all the time that it needs.
    to_infer = min(budget.seconds / 4, _MOST_SECONDS_TO_INFER) if budget.seconds else 600
    maker = Maker(workspace, entries, seconds_to_infer=to_infer)
    if not maker.sources and not (maker.can_mutate and entries):
        raise UserError(
            Location(workspace.problem.path),
            "there is nothing to make inputs from",
            "write input.spec; or add a generator; or a validator, and a test to mutate",
            code="no-spec",
        )
    loop, disagreements = Loop(workspace, budget), Disagreements(workspace, budget, maker)
    found = FoundTests(workspace, disagreements, entries)
    hunter = Hunter(loop, maker, found, disagreements, targets)
    return Campaign(loop, maker, found, disagreements, hunter, load_corpus(workspace)), findings


def _search(campaign: Campaign, seed: int, task: Task) -> bool:
    """True if Ctrl-C ended it."""
    budget, corpus, engine = (
        campaign.loop.budget,
        campaign.loop.corpus,
        campaign.loop.workspace.engine,
    )
    shown = 0.0

    def tick() -> None:
        nonlocal shown
        kept = sum(len(corpus.entries(scale)) for scale in Scale)
        note = (
            f"{budget.tried / budget.elapsed:,.0f} inputs/s, corpus {kept:,}, "
            f"{corpus.feature_count:,} features, {plural(len(campaign.hunter.alive), 'survivor')}"
        )
        task.advance(budget.share_spent - shown, note)
        shown = budget.share_spent

    scheduler = Scheduler(campaign.stages(), budget, f"{seed} {campaign.stored.runs}", engine.jobs)
    # One more than there are cores, as a thread also works between its jobs.
    threads = engine.jobs + 1 if budget.is_timed else 1
    return run_within(
        budget, engine, [scheduler.work] * threads, tick if task.is_shown else lambda: None
    )


def _revisit_disagreements(campaign: Campaign) -> None:
    """An input that once split the solutions either still does, or is now a good test."""
    workspace, disagreements = campaign.loop.workspace, campaign.disagreements
    oracles = [
        solution
        for solution in workspace.problem.solutions
        if is_oracle(workspace.problem, solution)
    ]
    for path in list(disagreements.earlier):
        given = workspace.engine.store_file(path) if path.is_file() else None
        if given and invalidities(workspace, [given]) == [None]:
            entry = Entry(given)
            note_groups(workspace, [entry])
            if not any(disagreements.examine(entry, oracle) for oracle in (None, *oracles)):
                reason = "the solutions once disagreed on it"
                if test := campaign.found.adopt(entry, Merit.SETTLED, path.stem, reason):
                    campaign.found.credit(Merit.SETTLED, path, test)
        disagreements.forget(path, given)


def _conclude(
    campaign: Campaign, findings: list[Finding], request: Request, interrupted: bool
) -> Hardened:
    """After Ctrl-C this runs no program, and so drops no test but copies."""
    workspace, found, mutants = campaign.loop.workspace, campaign.found, campaign.mutants
    survivors = [standing.mutant for standing in mutants.survivors]
    earlier = workspace.suite.hardening or Hardening()
    scored = Hardening(
        mutants=mutants.total,
        survivors=tuple(Survivor(solution=m.solution, line=m.line, diff=m.diff) for m in survivors),
    )
    complete = mutants.total and not interrupted
    workspace.suite.hardening = (scored if complete else earlier).model_copy(
        update={"splits": campaign.disagreements.records}
    )
    searched = not interrupted and campaign.hunter.has_surveyed and campaign.bounds.is_surveyed
    surveyed = {test for test in found.entries() if searched and mutants.is_surveyed(test)}
    found.prune(
        surveyed, lambda entry: interrupted or campaign.hunter.needs(entry), request.most_tests
    )
    campaign.stored.mutants = mutants.verdicts
    save_corpus(workspace, campaign.loop.corpus, campaign.stored)
    findings = [*findings, *campaign.disagreements.findings]
    if not interrupted:
        findings += [*_survivor_findings(campaign), *_score_findings(campaign)]
        findings += _weakness_warnings(campaign)
    origins = ((test.name, workspace.suite.origin(test)) for test in found.added)
    return Hardened(
        workspace.problem.slug,
        tuple(findings),
        tuple(map(_fate, campaign.hunter.targets)),
        tuple(Found(name, origin.reason) for name, origin in origins if origin),
        tuple(found.dropped),
        campaign.loop.budget.tried,
        mutants.total,
        mutants.total - len(survivors),
        interrupted,
        tuple(_escapes(campaign)),
        campaign.maker.guide,
    )


def _escapes(campaign: Campaign) -> Iterator[Escape]:
    for standing in campaign.mutants.standings:
        if standing.met and standing.passes_typed:
            test = next((entry.test.name for entry in standing.killers if entry.test), None)
            yield Escape(standing.mutant, test, campaign.mutants.untried(standing, only_typed=True))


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
        yield campaign.loop.workspace.finding("survivor", message, remedy, solution=name)


def _score_findings(campaign: Campaign) -> Iterator[Finding]:
    workspace = campaign.loop.workspace
    for goal in campaign.hunter.goals.values():
        goal.measure()
        remedy = "raise --seconds, add a generator or a test for it, or correct its `score`"
        if finding := score_finding(workspace, goal.solution, goal.score, remedy):
            yield finding


def _weakness_warnings(campaign: Campaign) -> Iterator[Finding]:
    workspace = campaign.loop.workspace
    unreached = [aim for aim in campaign.bounds.unreached if not is_waived(workspace, aim[1].label)]
    if unreached and campaign.bounds.is_surveyed:
        message = f"no test reaches {', '.join(map(describe, unreached))}"
        remedy = "add such a test, or tighten the spec if there can be none"
        yield workspace.warning("bound-not-reached", message, remedy)
    for standing in campaign.mutants.survivors:
        mutant = standing.mutant
        solution = workspace.problem.solution(mutant.solution)
        path = solution.path / solution.program.entry if solution.path.is_dir() else solution.path
        untried = campaign.mutants.untried(standing)
        note = f"; there was no time for {plural(untried, 'test')}" if untried else ""
        yield workspace.warning(
            "mutant-survived",
            f"no test fails this change ({mutant.kind}){note}",
            "add a test that fails it, unless the change is harmless",
            solution=mutant.solution,
            location=Location(path, mutant.line),
            detail=mutant.diff,
        )
