"""What both `gen` and `check` say about a plan's tests."""

from collections.abc import Iterator
from pathlib import Path

from pctool.base.findings import Finding
from pctool.base.text import plural
from pctool.contest.suite.tests import Test
from pctool.jury.plan.entries import Plan
from pctool.jury.plan.planned import Planned
from pctool.jury.workspace import Workspace


def missed_goal_finding(workspace: Workspace, planned: Planned, sentence: str) -> Finding:
    remedy = "run `pctool gen --optimize` with more --trials, widen its params, or ease the goal"
    return workspace.finding("missed-goal", f"at best, {sentence}", remedy, planned.test)


def foreign_input_finding(workspace: Workspace, test: Test, state: str) -> Finding:
    cause = "it was edited by hand" if state == "edited" else "the lock does not know this file"
    remedy = "move it to tests/corner/ to keep it, or delete it; then run `pctool gen`"
    return workspace.finding(f"{state}-test", f"{cause}, so it is left alone", remedy, test)


def held_finding(workspace: Workspace, test: Test) -> Finding | None:
    """Why `gen` may neither delete nor replace this test, if a person has had a hand in it."""
    if (state := workspace.suite.input_state(test)) in ("edited", "unknown"):
        return foreign_input_finding(workspace, test, state)
    if typed := _typed_answer(workspace, test):
        message = f"it is left alone, as {typed.name} was typed for its present input"
        remedy = f"move both to tests/corner/, or delete {typed.name}; then run `pctool gen`"
        return workspace.finding("edited-test", message, remedy, test)
    return None


def _typed_answer(workspace: Workspace, test: Test) -> Path | None:
    if test.ans_path.exists():
        return test.ans_path
    return test.out_path if workspace.suite.out_state(test) in ("edited", "unknown") else None


def untuned_finding(workspace: Workspace, test: Test) -> Finding:
    message = "it is untuned: it has goals, and was only drawn once"
    return workspace.warning("untuned-test", message, "run `pctool gen --optimize`", test)


def dropped_plan_findings(workspace: Workspace, plan: Plan) -> Iterator[Finding]:
    total = len(plan.tests) + len(plan.dropped)
    if 2 * len(plan.dropped) > total:
        yield workspace.finding(
            "plan-dropped",
            f"{len(plan.dropped)} of {plural(total, 'planned test')} were dropped, "
            "as the derived generator made no valid input for them",
            "say the validator's rules in input.spec, or plan tests with a generator of your own",
        )


def doubt_findings(workspace: Workspace) -> Iterator[Finding]:
    """Splits on mutations that may be invalid, until a writer or the entry changes."""
    problem = workspace.problem
    entries = {entry.name for entry in problem.config.generate or () if entry.mutate}
    for doubt in workspace.suite.doubts:
        if doubt.entry in entries and doubt.writers == writers_digests(workspace):
            remedy = "correct the wrong solution; or, if the input is invalid, write input.spec"
            if problem.spec is None and not problem.validators:
                yield workspace.warning("disagreement", doubt.message, remedy, detail=doubt.detail)


def writers_digests(workspace: Workspace) -> dict[str, str]:
    return {writer.name: writer.program.digest for writer in workspace.problem.writers}
