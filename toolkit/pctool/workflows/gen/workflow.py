"""The order of `gen`: drop what is unplanned, replay, draw, search, mutate, then agree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pctool.base.errors import UserError
from pctool.base.findings import Finding
from pctool.contest.lock import Tuning
from pctool.contest.tests import Test
from pctool.jury.compare import compare
from pctool.jury.plan import (
    Planned,
    foreign_input_finding,
    planned_tests,
    state_of,
    unplanned_tests,
    untuned_finding,
)
from pctool.jury.workspace import Workspace
from pctool.search.trials import Budget, Trial
from pctool.workflows.gen.drawing import draw_tests, leave_out_rejected, replay_tests
from pctool.workflows.gen.steps import Action, Step, generators_of

DEFAULT_TRIALS = 50


@dataclass(frozen=True)
class Request:
    tune: Literal["none", "untuned", "all"] = "none"
    trials: int | None = None
    seconds: float | None = None
    seed: int | None = None  # None keeps the lock's

    def __post_init__(self) -> None:
        if self.seconds is not None and not self.seconds < float("inf"):
            raise UserError(None, f"--seconds cannot be {self.seconds}", "give a number, like 30")

    @property
    def budget(self) -> Budget:
        return Budget(self.trials or (None if self.seconds else DEFAULT_TRIALS), self.seconds)


@dataclass(frozen=True)
class Generated:
    test: Test
    action: Action
    untuned: bool
    tuning: Tuning | None


@dataclass(frozen=True)
class Generation:
    problem: str
    tests: tuple[Generated, ...]
    removed: tuple[Test, ...]
    findings: tuple[Finding, ...]


def gen(workspace: Workspace, request: Request) -> Generation:
    with workspace.editing() as workspace:
        if request.seed is not None:
            workspace.suite.seed = request.seed
        planned = planned_tests(workspace)
        removed, findings = _remove_unplanned(workspace, planned)
        steps = _make_inputs(workspace, planned, request)
        steps += _make_mutations(workspace)
        by_name = {step.planned.test.name: step for step in steps}
        steps = [by_name[each.test.name] for each in planned if each.test.name in by_name]
        tests = tuple(_generated(workspace, step) for step in steps)
        findings += [finding for step in steps for finding in step.findings]
        findings += [untuned_finding(workspace, each.test) for each in tests if each.untuned]
        findings += compare(workspace).findings
    return Generation(workspace.problem.slug, tests, tuple(removed), tuple(findings))


def _remove_unplanned(
    workspace: Workspace, planned: Sequence[Planned]
) -> tuple[list[Test], list[Finding]]:
    removed, findings = [], []
    for test in unplanned_tests(workspace, planned):
        if workspace.suite.input_state(test) == "edited":
            message = "it is no longer in the plan, but was edited by hand, so it is left alone"
            remedy = "move it to tests/corner/ to keep it, or delete it"
            findings.append(workspace.finding("edited-test", message, remedy, test))
        else:
            workspace.suite.remove(test)
            removed.append(test)
    return removed, findings


def _sorted_out(
    workspace: Workspace, planned: Sequence[Planned]
) -> tuple[list[Step], list[Planned]]:
    """Steps for the tests that stay as they are, and the tests that must be made."""
    steps, to_make = [], []
    for each in planned:
        state = state_of(workspace, each)
        if state == "fresh":
            steps.append(Step(each, "kept"))
        elif state == "edited":
            steps.append(Step(each, "failed", (foreign_input_finding(workspace, each, state),)))
        else:
            to_make.append(each)
    return steps, to_make


def _make_inputs(workspace: Workspace, planned: Sequence[Planned], request: Request) -> list[Step]:
    steps, to_make = _sorted_out(workspace, [each for each in planned if not each.entry.mutate])
    steps = leave_out_rejected(workspace, steps)
    steps += replay_tests(workspace, to_make)
    settled = {step.planned.test for step in steps}
    to_draw = [each for each in to_make if each.test not in settled]
    if request.tune != "none":
        to_draw = [each for each in to_draw if not each.needs_search]
    steps += draw_tests(workspace, to_draw)
    workspace.suite.commit()
    failed = {step.planned.test for step in steps if step.action == "failed"}
    to_tune = [p for p in planned if p.test not in failed and _wants_tuning(workspace, p, request)]
    return steps + _tune(workspace, to_tune, request.budget)


def _wants_tuning(workspace: Workspace, planned: Planned, request: Request) -> bool:
    if not planned.needs_search or request.tune == "none":
        return False
    origin = workspace.suite.origin(planned.test)
    tuned = origin and origin.tuning and state_of(workspace, planned) == "fresh"
    return request.tune == "all" or not tuned


def _tune(workspace: Workspace, planned: Sequence[Planned], budget: Budget) -> list[Step]:
    if not planned:
        return []
    from pctool.workflows.gen.tuning import tune_test

    steps = []
    histories: dict[object, list[Trial[object]]] = defaultdict(list)
    for each, generator in zip(planned, generators_of(workspace, planned), strict=True):
        if each.entry.kill:
            from pctool.workflows.gen.killing import kill_test

            steps.append(kill_test(workspace, each, generator, budget))
        else:
            history = histories[each.entry.generator, each.entry.args, each.entry.group]
            steps.append(tune_test(workspace, each, generator, budget, history))
        workspace.suite.commit()
    return steps


def _make_mutations(workspace: Workspace) -> list[Step]:
    steps: list[Step] = []
    for index, entry in enumerate(workspace.problem.config.generate or ()):
        if not entry.mutate:
            continue
        from pctool.workflows.gen.mutating import mutate_tests

        # Planned anew, as the tests that it mutates may just have changed.
        kept, to_make = _sorted_out(
            workspace, [p for p in planned_tests(workspace) if p.index == index]
        )
        steps += kept + (mutate_tests(workspace, index, to_make) if to_make else [])
        workspace.suite.commit()
    return steps


def _generated(workspace: Workspace, step: Step) -> Generated:
    origin = workspace.suite.origin(step.planned.test)
    tuning = origin.tuning if origin and step.action != "failed" else None
    untuned = step.planned.needs_search and step.action != "failed" and tuning is None
    return Generated(step.planned.test, step.action, untuned, tuning)
