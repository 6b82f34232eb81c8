"""What the ways of making a planned test have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pctool.base.findings import Finding, finding_from
from pctool.contest.lock import Origin, Tuning
from pctool.jury.generators import Draft, Generator, generator_for, replay
from pctool.jury.plan import Planned, foreign_input_finding, missed_goal_finding
from pctool.jury.workspace import Workspace

Action = Literal["kept", "replayed", "drawn", "tuned", "mutated", "failed"]


@dataclass(frozen=True)
class Step:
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
) -> Step:
    """A file that pctool did not write is never replaced, but an identical one is adopted."""
    test = planned.test
    if workspace.suite.input_state(test) == "unknown" and workspace.input(test) != draft.input:
        return Step(planned, "failed", (foreign_input_finding(workspace, planned, "unknown"),))
    earlier = workspace.suite.origin(test)
    if earlier and earlier.made != draft.input.digest and test.ans_path.exists():
        message = f"it is left alone, as {test.ans_path.name} was typed for its present input"
        remedy = "move both to tests/corner/, or delete the .ans; then run `pctool gen`"
        return Step(planned, "failed", (workspace.finding("edited-test", message, remedy, test),))
    workspace.suite.put_input(test, workspace.path(draft.input), origin)
    return Step(planned, action)


def with_missed_goals(workspace: Workspace, step: Step, tuning: Tuning) -> Step:
    missed = (missed_goal_finding(workspace, step.planned, sentence) for sentence in tuning.missed)
    return replace(step, findings=(*step.findings, *missed))


def failed(workspace: Workspace, planned: Planned, draft: Draft) -> Step:
    if draft.error:
        finding = finding_from(draft.error, workspace.problem.slug)
        location = finding.location or planned.location(workspace, "params")
        return Step(
            planned, "failed", (replace(finding, test=planned.test.name, location=location),)
        )
    name = planned.entry.generator or "the derived generator"
    given = " ".join(f"{name}={value}" for name, value in draft.params.items())
    finding = workspace.finding(
        "invalid-input" if "is invalid" in (draft.failure or "") else "generator-failed",
        f"{name} failed: {draft.failure}",
        "correct the generator, or narrow its params; `normalize: true` removes trailing spaces",
        planned.test,
        detail=f"with seed={draft.seed} {given}" if planned.entry.generator else "",
    )
    return Step(planned, "failed", (finding,))


def unrepeatable(workspace: Workspace, planned: Planned) -> Step:
    finding = workspace.finding(
        "unrepeatable-generator",
        f"{planned.entry.generator} prints different inputs for the same seed and parameters",
        "take all its randomness from the seed that it is given, as pcgen does",
        planned.test,
    )
    return Step(planned, "failed", (finding,))


def repeats(workspace: Workspace, made: Sequence[tuple[Planned, Generator, Draft]]) -> list[bool]:
    """Whether the lock could bring each input back. Only a setter's own generator is in doubt."""
    doubtful = [(g, origin_of(planned, draft)) for planned, g, draft in made if g.program]
    again = iter(replay(workspace, doubtful))
    return [not g.program or next(again).input == draft.input for _, g, draft in made]
