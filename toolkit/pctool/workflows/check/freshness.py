"""Whether the generated tests are what the plan asks for."""

from collections.abc import Iterator
from dataclasses import replace

from pctool.base.errors import Location
from pctool.base.findings import Finding, Severity
from pctool.contest.tests import stray_files
from pctool.workflows.bench import Bench
from pctool.workflows.gen.plan import Planned, planned_tests, state_of, unplanned_tests
from pctool.workflows.gen.steps import foreign_input_finding, missed_goal_finding
from pctool.workflows.gen.workflow import untuned_finding

_GEN = "run `pctool gen`"


def freshness_findings(bench: Bench) -> Iterator[Finding]:
    problem = bench.problem
    origins = [record.origin for record in bench.suite.records.values() if record.origin]
    planned: list[Planned] = []
    if problem.config.generate is not None or any(o.kind == "default" for o in origins):
        planned = planned_tests(bench)
    elif problem.spec:
        remedy = f"{_GEN}, or write `generate: []` to do without them"
        yield bench.warning("missing-test", "the default plan's tests are not made yet", remedy)
    for each in planned:
        yield from _planned_findings(bench, each)
    for test in unplanned_tests(bench, planned):
        yield bench.finding("stale-test", "it is no longer in the plan", _GEN, test)
    names = {each.test.name for each in planned}
    for test in problem.tests():
        if test.kind == "generated" and test.name not in names and not bench.suite.origin(test):
            remedy = "move it to tests/corner/, where typed tests belong"
            yield bench.warning("unknown-test", "`gen` did not write it", remedy, test)
    for path in stray_files(problem.path):
        remedy = "a test is NAME.in, perhaps with NAME.ans, in tests/sample/ or tests/corner/"
        yield bench.warning(
            "stray-file", "this is not read as a test", remedy, location=Location(path)
        )


def _planned_findings(bench: Bench, planned: Planned) -> Iterator[Finding]:
    state, test, origin = state_of(bench, planned), planned.test, bench.suite.origin(planned.test)
    if state in ("edited", "unknown"):
        yield foreign_input_finding(bench, planned, state)
    elif state == "stale":
        message = "its plan entry, its generator or the spec has changed since it was made"
        yield bench.finding("stale-test", message, _GEN, test)
    elif state != "fresh" or origin is None:
        yield bench.finding("missing-test", "the plan asks for it, and it is missing", _GEN, test)
    elif planned.needs_search and origin.tuning is None:
        yield replace(untuned_finding(bench, test), severity=Severity.FAILURE)
    elif origin.tuning:
        for missed in origin.tuning.missed:
            yield replace(missed_goal_finding(bench, planned, missed), severity=Severity.WARNING)
