"""What became of a planned test, and the only two ways in which its files change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pctool.base.errors import UserError
from pctool.base.findings import Finding, finding_from
from pctool.contest.suite.lock import Origin, Tuning
from pctool.contest.suite.tests import Test
from pctool.jury.generators import Draft, Generator, generator_for, replay
from pctool.jury.plan.findings import held_finding, missed_goal_finding
from pctool.jury.plan.planned import Planned
from pctool.jury.waivers import sift
from pctool.jury.workspace import Workspace

MOST_TIMEOUTS = 3  # of a writer or a generator, before `gen` runs it no more

Action = Literal["kept", "replayed", "drawn", "tuned", "mutated", "failed"]


@dataclass(frozen=True)
class Result:
    planned: Planned
    action: Action
    findings: tuple[Finding, ...] = ()


def generators_of(workspace: Workspace, planned: Sequence[Planned]) -> list[Generator]:
    by_entry: dict[str, Generator] = {}
    for each in planned:
        if each.entry.name not in by_entry:
            generator = generator_for(workspace, each.entry, each.location(workspace, "params"))
            if each.index is None:
                generator = replace(generator, restrictions=each.default_restrictions)
            by_entry[each.entry.name] = generator
    return [by_entry[each.entry.name] for each in planned]


def origin_of(planned: Planned, draft: Draft, tuning: Tuning | None = None) -> Origin:
    # A plain draw from the derived generator follows from its seed, and has dozens of knobs.
    params = draft.params if draft.args or tuning else {}
    return Origin(
        kind="default" if planned.index is None else "plan",
        reason=planned.about,
        recipe=planned.recipe,
        seed=draft.seed,
        params=params,
        args=draft.args,
        replies=draft.replies,
        tuning=tuning,
    )


def save(
    workspace: Workspace, planned: Planned, draft: Draft, origin: Origin, action: Action
) -> Result:
    """A person's work is never replaced, but an identical file is adopted."""
    suite, test = workspace.suite, planned.test
    earlier = suite.origin(test)
    if test.input_path.exists():
        changes = workspace.input(test) != draft.input
    else:
        changes = earlier is not None and earlier.made != draft.input.digest
    if changes and (held := held_finding(workspace, test)):
        return Result(planned, "failed", (held,))
    suite.put_input(test, workspace.path(draft.input), origin, draft.input.digest)
    suite.left_out.pop(test.name, None)
    return Result(planned, action)


def delete(workspace: Workspace, test: Test) -> Finding | None:
    """Or leave it, and say why."""
    held = held_finding(workspace, test)
    if held is None:
        workspace.suite.remove(test)
    return held


def with_missed_goals(workspace: Workspace, result: Result, tuning: Tuning) -> Result:
    missed = (
        missed_goal_finding(workspace, result.planned, sentence) for sentence in tuning.missed
    )
    return replace(result, findings=(*result.findings, *sift(workspace, missed).standing))


def failed(workspace: Workspace, planned: Planned, draft: Draft) -> Result:
    if draft.error and draft.error.code == "too-large":
        location = draft.error.location or planned.location(workspace, "params")
        raise UserError(location, draft.error.message, draft.error.remedy, draft.error.code)
    if draft.error:
        finding = finding_from(draft.error, workspace.problem.slug)
        if planned.entry.where and draft.error.code == "cannot-generate":
            remedy = "ease this entry's `where`, or give it a generator of your own"
            finding = replace(finding, location=planned.location(workspace, "where"), remedy=remedy)
        location = finding.location or planned.location(workspace, "params")
        return Result(
            planned, "failed", (replace(finding, test=planned.test.name, location=location),)
        )
    name = planned.entry.generator or "the derived generator"
    given = " ".join(f"{name}={value}" for name, value in draft.params.items())
    finding = workspace.finding(
        "invalid-input" if draft.is_invalid else "generator-failed",
        f"{name} failed: {draft.failure}",
        "correct the generator, or narrow its params; `normalize: true` removes trailing spaces",
        planned.test,
        detail=f"with seed={draft.seed} {given}" if planned.entry.generator else "",
    )
    return Result(planned, "failed", (finding,))


def unrepeatable(workspace: Workspace, planned: Planned) -> Result:
    finding = workspace.finding(
        "unrepeatable-generator",
        f"{planned.entry.generator} prints different inputs for the same seed and parameters",
        "take all its randomness from the seed that it is given, as pcgen does",
        planned.test,
    )
    return Result(planned, "failed", (finding,))


def repeats(workspace: Workspace, made: Sequence[tuple[Planned, Generator, Draft]]) -> list[bool]:
    """Whether the lock could bring each input back. Only a setter's own generator is in doubt."""
    doubtful = [(g, origin_of(planned, draft)) for planned, g, draft in made if g.program]
    again = iter(replay(workspace, doubtful))
    return [not g.program or next(again).input == draft.input for _, g, draft in made]
