"""The order of `gen`: drop what is unplanned, replay, draw, search, mutate, then agree."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pctool.base.errors import UserError
from pctool.base.findings import Finding, Severity
from pctool.contest.suite.lock import LeftOut, Tuning
from pctool.contest.suite.tests import Test
from pctool.jury.compare import compare
from pctool.jury.plan.default import with_default_shapes
from pctool.jury.plan.entries import Plan, load_plan, unplanned_tests
from pctool.jury.plan.findings import (
    doubt_findings,
    dropped_plan_findings,
    foreign_input_finding,
    untuned_finding,
)
from pctool.jury.plan.planned import Planned, state_of
from pctool.jury.workspace import Workspace
from pctool.search.trials import Budget, Trial
from pctool.workflows.gen.plain_tests import draw_tests, leave_out_rejected, replay_tests
from pctool.workflows.gen.rescue import commit
from pctool.workflows.gen.results import Action, Result, delete, generators_of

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
        plan = load_plan(workspace)
        removed, findings = _remove_unplanned(workspace, plan)
        results = _make_inputs(workspace, plan.tests, request, findings)
        results += _make_mutations(workspace, findings)
        by_name = {result.planned.test.name: result for result in results}
        results = [by_name[each.test.name] for each in plan.tests if each.test.name in by_name]
        tests = tuple(_generated(workspace, result) for result in results)
        findings += [finding for result in results for finding in result.findings]
        findings += [untuned_finding(workspace, each.test) for each in tests if each.untuned]
        if workspace.suite.left_out:
            dropped = dropped_plan_findings(workspace, load_plan(workspace))
            findings += [replace(finding, severity=Severity.WARNING) for finding in dropped]
        findings += doubt_findings(workspace)
        findings += compare(workspace).findings
    return Generation(workspace.problem.slug, tests, tuple(removed), tuple(findings))


def _remove_unplanned(workspace: Workspace, plan: Plan) -> tuple[list[Test], list[Finding]]:
    suite, removed, findings = workspace.suite, [], []
    for test in unplanned_tests(workspace, plan):
        if held := delete(workspace, test):
            findings.append(replace(held, message=f"the plan no longer has it, but {held.message}"))
        else:
            removed.append(test)
    suite.left_out = {
        each.test.name: suite.left_out[each.test.name] for each in plan.dropped + plan.duplicates
    } | {
        each.test.name: LeftOut(recipe=each.recipe, cause="skipped")
        for each in plan.skipped
        if each.index is None
    }
    return removed, findings


def _sorted_out(
    workspace: Workspace, planned: Sequence[Planned]
) -> tuple[list[Result], list[Planned]]:
    """Results for the tests that stay as they are, and the tests that must be made."""
    results, to_make = [], []
    for each in planned:
        state = state_of(workspace, each)
        if state == "fresh":
            results.append(Result(each, "kept"))
            if each.spec_reworded:  # the earlier text may not be found in another checkout
                workspace.suite.set_recipe(each.test, each.recipe)
        elif state == "edited":
            results.append(
                Result(each, "failed", (foreign_input_finding(workspace, each.test, state),))
            )
        else:
            to_make.append(each)
    return results, to_make


def _make_inputs(
    workspace: Workspace, planned: Sequence[Planned], request: Request, notes: list[Finding]
) -> list[Result]:
    results, to_make = _sorted_out(workspace, [each for each in planned if not each.entry.mutate])
    results = leave_out_rejected(workspace, results)
    to_make = with_default_shapes(workspace, to_make)
    results += replay_tests(workspace, to_make)
    settled = {result.planned.test for result in results}
    to_draw = [each for each in to_make if each.test not in settled]
    if request.tune != "none":
        to_draw = [each for each in to_draw if not each.needs_search]
    results += draw_tests(workspace, to_draw)
    notes += commit(workspace)
    failed = {result.planned.test for result in results if result.action == "failed"}
    to_tune = [p for p in planned if p.test not in failed and _wants_tuning(workspace, p, request)]
    return results + _tune(workspace, to_tune, request.budget, notes)


def _wants_tuning(workspace: Workspace, planned: Planned, request: Request) -> bool:
    if not planned.needs_search or request.tune == "none":
        return False
    origin = workspace.suite.origin(planned.test)
    tuned = origin and origin.tuning and state_of(workspace, planned) == "fresh"
    return request.tune == "all" or not tuned


def _tune(
    workspace: Workspace, planned: Sequence[Planned], budget: Budget, notes: list[Finding]
) -> list[Result]:
    if not planned:
        return []
    from pctool.workflows.gen.goal_search import tune_test

    results = []
    histories: dict[object, list[Trial[object]]] = defaultdict(list)
    for each, generator in zip(planned, generators_of(workspace, planned), strict=True):
        if each.entry.kill:
            from pctool.workflows.gen.kill_search import kill_test

            results.append(kill_test(workspace, each, generator, budget))
        else:
            history = histories[each.entry.generator, each.entry.args, generator.spec]
            results.append(tune_test(workspace, each, generator, budget, history))
        notes += commit(workspace)
    return results


def _make_mutations(workspace: Workspace, notes: list[Finding]) -> list[Result]:
    results: list[Result] = []
    for index, entry in enumerate(workspace.problem.config.generate or ()):
        if not entry.mutate:
            continue
        from pctool.workflows.gen.mutations import mutate_tests

        # Planned anew, as the tests that it mutates may just have changed.
        kept, to_make = _sorted_out(
            workspace, [p for p in load_plan(workspace).tests if p.index == index]
        )
        results += kept + (mutate_tests(workspace, index, to_make) if to_make else [])
        notes += commit(workspace)
    return results


def _generated(workspace: Workspace, result: Result) -> Generated:
    origin = workspace.suite.origin(result.planned.test)
    tuning = origin.tuning if origin and result.action != "failed" else None
    untuned = result.planned.needs_search and result.action != "failed" and tuning is None
    return Generated(result.planned.test, result.action, untuned, tuning)
