"""`mutate:` entries: variations of other tests, kept when they are valid and agreed on."""

from collections.abc import Sequence

from pctool.base.files import digest_values
from pctool.base.findings import Finding
from pctool.base.text import preview
from pctool.contest.lock import Origin
from pctool.execution.instrument.mutants.constants import constants_in
from pctool.execution.jobs import Blob, Verdict
from pctool.inputs.mutate.inputs import mutate_input
from pctool.jury.agreement import agree, compile_errors
from pctool.jury.disputes import explain, sides
from pctool.jury.generators import Draft, spec_of_group
from pctool.jury.plan import (
    Planned,
    mutation_sources,
)
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace
from pctool.workflows.gen.steps import Step, origin_of, save

_MOST_ATTEMPTS = 40


def mutate_tests(workspace: Workspace, index: int, planned: Sequence[Planned]) -> list[Step]:
    """Make these tests of the plan's entry at `index`."""
    problem, tests = workspace.problem, workspace.problem.tests()
    spec = spec_of_group(workspace, planned[0].entry.group)
    sources = [problem.input_bytes(test) for test in mutation_sources(workspace, index)]
    if hindrance := _hindrance(workspace, bool(sources)):
        return [_failed(workspace, each, *hindrance) for each in planned]
    programs = [solution.program for solution in problem.solutions]
    numbers = {n for program in programs for n in constants_in(program.source.encode())}
    present = " ".join(map(str, sorted(numbers)))
    replaced = {each.test for each in planned}
    taken = {workspace.input(test) for test in tests if test not in replaced}
    steps: list[Step] = []
    doubts: dict[str, Finding] = {}

    def attempt(each: Planned, number: int) -> tuple[Draft, Origin] | None:
        seed, constants = int(digest_values(each.seed, number), 16) % 2**31, present
        known = workspace.suite.origin(each.test)
        if known and known.recipe == each.recipe and not number:
            seed, constants = known.seed, present if known.constants is None else known.constants
        source, values = sources[seed % len(sources)], list(map(int, constants.split()))
        data = mutate_input(spec, source, seed, constants=values, others=sources)
        if not data:
            return None
        draft = Draft(seed, workspace.engine.store(data))
        return draft, origin_of(each, draft).model_copy(update={"constants": constants})

    waiting = list(planned)
    for number in range(_MOST_ATTEMPTS):
        drafts = [(each, *made) for each in waiting if (made := attempt(each, number))]
        inputs = [draft.input for _, draft, _ in drafts if draft.input not in taken]
        usable = _usable(workspace, planned[0], inputs, doubts)
        for each, draft, origin in drafts:
            if draft.input in usable and draft.input not in taken:
                taken.add(draft.input)
                waiting.remove(each)
                steps.append(save(workspace, each, draft, origin, "mutated"))
    message = f"none of {_MOST_ATTEMPTS} mutations was new, valid and agreed on"
    remedy = "lower the entry's count, or mutate more tests"
    steps += [_failed(workspace, each, message, remedy) for each in waiting]
    first = steps[0]
    return [Step(first.planned, first.action, (*first.findings, *doubts.values())), *steps[1:]]


def _usable(
    workspace: Workspace, planned: Planned, inputs: Sequence[Blob], doubts: dict[str, Finding]
) -> set[Blob]:
    faults = invalidities(workspace, inputs, spec_of_group(workspace, planned.entry.group))
    polls = agree(
        workspace, [blob for blob, fault in zip(inputs, faults, strict=True) if not fault]
    )
    for poll in polls:
        if poll.disputed and (split := sides(workspace, poll)) not in doubts:
            doubts[split] = workspace.warning(
                "disagreement",
                f"the writers disagree on a mutation for '{planned.entry.name}': {split}",
                "work this input out by hand, and correct the wrong solution",
                detail=explain(workspace, poll),
            )
        for vote in poll.votes:
            name = vote.solution.name
            if vote.verdict not in (Verdict.AC, Verdict.WA) and f"{name} fails" not in doubts:
                doubts[f"{name} fails"] = workspace.warning(
                    "solution-failed",
                    f"{name} gets {vote.verdict} on a mutation for '{planned.entry.name}'",
                    "correct the solution, or the spec if it should refuse the input",
                    solution=name,
                    detail=f"{preview(workspace.engine.read(poll.question.input))}\n{vote.message}",
                )
    return {poll.question.input for poll in polls if poll.agreed}


def _hindrance(workspace: Workspace, has_sources: bool) -> tuple[str, str] | None:
    """Why no mutation at all could be kept, and the remedy."""
    if not has_sources:
        return "there is no test to mutate", "add a test to what `mutate` names"
    if not workspace.problem.writers:
        return "there is no writer to agree on a mutation", "add a solution to solutions/"
    if broken := compile_errors(workspace, workspace.problem.writers):
        return f"no mutation can be agreed on, as {broken[0].message}", broken[0].remedy
    return None


def _failed(workspace: Workspace, planned: Planned, message: str, remedy: str) -> Step:
    return Step(
        planned, "failed", (workspace.finding("mutation-failed", message, remedy, planned.test),)
    )
