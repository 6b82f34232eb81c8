"""Whether the generated tests are what the plan asks for."""

from collections.abc import Iterator
from dataclasses import replace

from pctool.base.errors import Location
from pctool.base.findings import Finding, Severity
from pctool.contest.suite.tests import stray_files
from pctool.jury.plan.entries import Plan, load_plan, unplanned_tests
from pctool.jury.plan.findings import (
    doubt_findings,
    dropped_plan_findings,
    foreign_input_finding,
    held_finding,
    missed_goal_finding,
    untuned_finding,
)
from pctool.jury.plan.planned import Planned, state_of
from pctool.jury.workspace import Workspace

_GEN = "run `pctool gen`"


def freshness_findings(workspace: Workspace) -> Iterator[Finding]:
    problem = workspace.problem
    origins = [record.origin for record in workspace.suite.records.values() if record.origin]
    plan = Plan()
    if problem.config.generate is not None or any(o.kind == "default" for o in origins):
        plan = load_plan(workspace)
    elif problem.spec:
        remedy = f"{_GEN}, or write `generate: []` to do without them"
        yield workspace.warning("missing-test", "the default plan's tests are not made yet", remedy)
    yield from dropped_plan_findings(workspace, plan)
    yield from doubt_findings(workspace)
    for each in plan.tests:
        yield from _planned_findings(workspace, each)
    for test in unplanned_tests(workspace, plan):
        held = held_finding(workspace, test)
        remedy = held.remedy if held else _GEN
        yield workspace.finding("stale-test", "it is no longer in the plan", remedy, test)
    names = {each.test.name for each in plan.tests}
    for test in problem.tests():
        if test.kind == "generated" and test.name not in names and not workspace.suite.origin(test):
            remedy = "move it to tests/corner/, where typed tests belong"
            yield workspace.warning("unknown-test", "`gen` did not write it", remedy, test)
    for path in stray_files(problem.path):
        remedy = "a test is NAME.in, perhaps with NAME.ans, in tests/sample/ or tests/corner/"
        yield workspace.warning(
            "stray-file", "this is not read as a test", remedy, location=Location(path)
        )


def _planned_findings(workspace: Workspace, planned: Planned) -> Iterator[Finding]:
    state, test, origin = (
        state_of(workspace, planned),
        planned.test,
        workspace.suite.origin(planned.test),
    )
    if state in ("edited", "unknown"):
        yield foreign_input_finding(workspace, test, state)
    elif state == "stale":
        message = "its plan entry, its generator or the spec has changed since it was made"
        yield workspace.finding("stale-test", message, _GEN, test)
    elif state != "fresh" or origin is None:
        yield workspace.finding(
            "missing-test", "the plan asks for it, and it is missing", _GEN, test
        )
    elif planned.needs_search and origin.tuning is None:
        yield replace(untuned_finding(workspace, test), severity=Severity.FAILURE)
    elif origin.tuning:
        for missed in origin.tuning.missed:
            yield replace(
                missed_goal_finding(workspace, planned, missed), severity=Severity.WARNING
            )
