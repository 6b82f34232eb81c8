"""`mutate:` entries: variations of other tests, kept when they are valid and agreed on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pctool.base.files import digest_values
from pctool.base.findings import Finding
from pctool.base.text import preview
from pctool.contest.suite.lock import Doubt, Origin
from pctool.execution.instrument.mutants.constants import constants_in
from pctool.execution.jobs import Blob, Verdict
from pctool.fuzz.entries import Scale
from pctool.fuzz.suite.selection import most_telling
from pctool.inputs.mutate.inputs import mutate_input
from pctool.jury.agreement import Consensus, agree, compile_errors
from pctool.jury.disputes import explain, sides
from pctool.jury.generators import Draft
from pctool.jury.plan.entries import mutation_sources
from pctool.jury.plan.findings import writers_digests
from pctool.jury.plan.planned import Planned, spec_of
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace
from pctool.spec.syntax.tree import Spec
from pctool.workflows.gen.rescue import keep_as_found
from pctool.workflows.gen.results import MOST_TIMEOUTS, Result, origin_of, save

_MOST_ATTEMPTS = 40
_CHOICES = 6  # mutations from which the fuzzer picks each test


def mutate_tests(workspace: Workspace, index: int, planned: Sequence[Planned]) -> list[Result]:
    """Make these tests of the plan's entry at `index`."""
    problem, tests = workspace.problem, workspace.problem.tests()
    spec = spec_of(workspace, planned[0].entry, planned[0].location(workspace, "where"))
    sources = [problem.input_bytes(test) for test in mutation_sources(workspace, index)]
    if hindrance := _hindrance(workspace, bool(sources)):
        return [_failed(workspace, each, *hindrance) for each in planned]
    programs = [solution.program for solution in problem.solutions]
    numbers = {n for program in programs for n in constants_in(program.source.encode())}
    present = " ".join(map(str, sorted(numbers)))
    replaced = {each.test for each in planned}
    others = [workspace.input(test) for test in tests if test not in replaced]
    taken = set(others)
    results: list[Result] = []
    polls: list[Consensus] = []

    def attempt(each: Planned, number: int) -> tuple[Draft, Origin] | None:
        seed, constants = int(digest_values(each.seed, number), 16) % 2**31, present
        recipe = each.recipe
        if not number and (known := _recorded(workspace, each)):
            recipe = known.recipe
            seed, constants = known.seed, present if known.constants is None else known.constants
        source, values = sources[seed % len(sources)], list(map(int, constants.split()))
        data = mutate_input(spec, source, seed, constants=values, others=sources)
        if not data:
            return None
        draft = Draft(seed, workspace.engine.store(data))
        return draft, origin_of(each, draft).model_copy(
            update={"constants": constants, "recipe": recipe}
        )

    waiting = list(planned)
    is_short = max(map(len, sources)) <= Scale.MEDIUM.most_bytes
    new = [each for each in planned if is_short and not _recorded(workspace, each)]
    choices = [
        {made[0].input: made for n in range(_CHOICES) if (made := attempt(each, n))} for each in new
    ]
    picks = most_telling(workspace, others, [*map(list, choices)]) if new else []
    best = {each.test: c[pick] for each, c, pick in zip(new, choices, picks, strict=True) if pick}
    for number in range(_MOST_ATTEMPTS):
        tries = ((each, best.pop(each.test, None) or attempt(each, number)) for each in waiting)
        drafts = [(each, *made) for each, made in tries if made]
        inputs = [draft.input for _, draft, _ in drafts if draft.input not in taken]
        _poll(workspace, spec, inputs, polls)
        usable = {poll.question.input for poll in polls if poll.agreed}
        for each, draft, origin in drafts:
            if draft.input in usable and draft.input not in taken:
                taken.add(draft.input)
                waiting.remove(each)
                results.append(save(workspace, each, draft, origin, "mutated"))
        if not waiting or _too_slow(workspace, polls):
            break
    message = f"none of {_MOST_ATTEMPTS} mutations was new, valid and agreed on"
    remedy = "lower the entry's count, or mutate more tests"
    if slow := _too_slow(workspace, polls):
        message = f"{slow} gets TLE on {MOST_TIMEOUTS} mutations in a row, so no more are tried"
        remedy = "make it faster, raise time_limit, or move it to solutions/slow/"
    results += [_failed(workspace, each, message, remedy) for each in waiting]
    findings = (*results[0].findings, *_report(workspace, planned[0].entry.name, polls))
    return [replace(results[0], findings=findings), *results[1:]]


def _recorded(workspace: Workspace, planned: Planned) -> Origin | None:
    """How the lock says that it was made, if the plan still asks for that."""
    known = workspace.suite.origin(planned.test)
    return known if known and planned.matches(known) else None


def _poll(
    workspace: Workspace, spec: Spec | None, inputs: Sequence[Blob], polls: list[Consensus]
) -> None:
    """Add the writers' votes on the valid inputs, a few at a time in case one is too slow."""
    faults = invalidities(workspace, inputs, spec)
    valid = [blob for blob, fault in zip(inputs, faults, strict=True) if not fault]
    size = 4 * workspace.engine.jobs
    for start in range(0, len(valid), size):
        if not _too_slow(workspace, polls):
            polls += agree(workspace, valid[start : start + size])


def _too_slow(workspace: Workspace, polls: Sequence[Consensus]) -> str | None:
    """A writer who timed out on each of the last inputs, if those are known to be valid."""
    if not _can_validate(workspace):
        return None
    votes = (vote for poll in polls[-MOST_TIMEOUTS:] for vote in poll.votes)
    timeouts = Counter(vote.solution.name for vote in votes if vote.verdict is Verdict.TLE)
    return next((name for name, count in timeouts.items() if count == MOST_TIMEOUTS), None)


def _can_validate(workspace: Workspace) -> bool:
    return bool(workspace.problem.spec or workspace.problem.validators)


def _troubles(workspace: Workspace, polls: Sequence[Consensus]) -> dict[str, Consensus]:
    """The first input for each way in which the writers split or fail."""
    troubles: dict[str, Consensus] = {}
    for poll in polls:
        if poll.disputed:
            troubles.setdefault(f"the writers disagree ({sides(workspace, poll)})", poll)
        for vote in poll.votes:
            if vote.verdict not in (Verdict.AC, Verdict.WA):
                troubles.setdefault(f"{vote.solution.name} gets {vote.verdict}", poll)
    return troubles


def _report(workspace: Workspace, entry: str, polls: Sequence[Consensus]) -> list[Finding]:
    """A valid input that troubles a writer becomes a test, which fails until that is mended."""
    suite, findings = workspace.suite, []
    for trouble, poll in _troubles(workspace, polls).items():
        message = f"{trouble} on a mutation for '{entry}'"
        if _can_validate(workspace):
            keep_as_found(workspace, poll.question.input, f"{entry}-mutation", message)
        elif poll.disputed:
            writers, detail = writers_digests(workspace), explain(workspace, poll)
            others = (d for d in suite.doubts if d.writers == writers and d.message != message)
            doubt = Doubt(entry=entry, writers=writers, message=message, detail=detail)
            suite.doubts = (*others, doubt)
        else:
            remedy = "correct the solution; or, if the input is invalid, write input.spec"
            shown = preview(workspace.engine.read(poll.question.input))
            findings.append(workspace.warning("solution-failed", message, remedy, detail=shown))
    return findings


def _hindrance(workspace: Workspace, has_sources: bool) -> tuple[str, str] | None:
    """Why no mutation at all could be kept, and the remedy."""
    if not has_sources:
        return "there is no test to mutate", "add a test to what `mutate` names"
    if not workspace.problem.writers:
        return "there is no writer to agree on a mutation", "add a solution to solutions/"
    if broken := compile_errors(workspace, workspace.problem.writers):
        return f"no mutation can be agreed on, as {broken[0].message}", broken[0].remedy
    return None


def _failed(workspace: Workspace, planned: Planned, message: str, remedy: str) -> Result:
    return Result(
        planned, "failed", (workspace.finding("mutation-failed", message, remedy, planned.test),)
    )
