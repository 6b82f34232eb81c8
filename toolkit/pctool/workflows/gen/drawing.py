"""Making planned tests with no search: replaying them from the lock, or drawing them once."""

from collections.abc import Sequence
from dataclasses import replace

from pctool.base.findings import Severity
from pctool.contest.lock import Origin
from pctool.jury.generators import Draft, make, replay
from pctool.jury.plan import Planned
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace
from pctool.search.proposal import draw
from pctool.workflows.gen.steps import (
    Action,
    Step,
    failed,
    generators_of,
    origin_of,
    repeats,
    save,
    unrepeatable,
)


def replay_tests(workspace: Workspace, planned: Sequence[Planned]) -> list[Step]:
    """Steps for the tests that come out as the lock has them; the others are left to be drawn.

    A tuned test thus outlives an edit to its generator or the spec that leaves its bytes alone.
    """
    known = [
        (p, o) for p in planned if (o := workspace.suite.origin(p.test)) and _is_replayable(p, o)
    ]
    generators = generators_of(workspace, [each for each, _ in known])
    orders = [(generator, origin) for generator, (_, origin) in zip(generators, known, strict=True)]
    steps = []
    for (each, origin), draft in zip(known, replay(workspace, orders, "replaying"), strict=True):
        if not draft.failure and draft.input.digest == origin.made:
            action: Action = "kept" if each.test.input_path.exists() else "replayed"
            renewed = origin.model_copy(update={"recipe": each.recipe})
            steps.append(save(workspace, each, draft, renewed, action))
        elif not draft.failure and origin.recipe == each.recipe and each.entry.generator:
            workspace.suite.remove(each.test)
            steps.append(unrepeatable(workspace, each))
    return steps


def _is_replayable(planned: Planned, origin: Origin) -> bool:
    same_request = origin.recipe.partition("-")[0] == planned.recipe.partition("-")[0]
    return origin.recipe == planned.recipe or (same_request and origin.tuning is not None)


def draw_tests(workspace: Workspace, planned: Sequence[Planned]) -> list[Step]:
    generators = generators_of(workspace, planned)
    orders = [(g, draw(p.seed, g.restrictions)) for p, g in zip(planned, generators, strict=True)]
    drafts = make(workspace, orders, "generating")
    made = [each for each in zip(planned, generators, drafts, strict=True) if not each[2].failure]
    steps = [failed(workspace, p, d) for p, d in zip(planned, drafts, strict=True) if d.failure]
    drawn = {each.test.name for each in planned}
    origins = (
        record.origin for name, record in workspace.suite.records.items() if name not in drawn
    )
    if made or any(origin and origin.kind == "default" for origin in origins):
        steps = [
            _left_out(workspace, step) if step.planned.index is None else step for step in steps
        ]
    seen: set[str] = set()
    for (each, _, draft), repeatable in zip(made, repeats(workspace, made), strict=True):
        if not repeatable:
            steps.append(unrepeatable(workspace, each))
        elif each.index is None and draft.input.digest in seen:
            workspace.suite.remove(each.test)  # in a small space, two named shapes can be one input
        else:
            steps.append(save(workspace, each, draft, origin_of(each, draft), "drawn"))
        seen.add(draft.input.digest)
    return steps


def leave_out_rejected(workspace: Workspace, steps: Sequence[Step]) -> list[Step]:
    """A validator can come after the default plan, whose tests have no params to narrow."""
    kept = [s.planned for s in steps if s.action == "kept" and s.planned.index is None]
    if not kept or not workspace.problem.validators:
        return list(steps)
    faults = invalidities(workspace, [workspace.input(each.test) for each in kept])
    if all(faults):  # the validator is more likely at fault, and `compare` reports that
        return list(steps)
    rejected = {
        each.test: failed(
            workspace, each, Draft(each.seed, failure=f"its input is invalid: {fault}")
        )
        for each, fault in zip(kept, faults, strict=True)
        if fault
    }
    return [
        _left_out(workspace, rejected[step.planned.test]) if step.planned.test in rejected else step
        for step in steps
    ]


def _left_out(workspace: Workspace, step: Step) -> Step:
    """Nobody asked for this default test by name, so the plan does without it."""
    workspace.suite.remove(step.planned.test)
    remedy = "the default plan does without it; say the rule in input.spec to get such a test"
    warnings = (
        replace(finding, code="test-left-out", remedy=remedy, severity=Severity.WARNING)
        for finding in step.findings
    )
    return replace(step, findings=tuple(warnings))
