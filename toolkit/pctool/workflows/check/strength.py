"""Signs of a weak set of tests."""

from collections.abc import Iterator, Mapping, Sequence

from pctool.base.findings import Finding
from pctool.base.text import plural
from pctool.contest.groups import load_groups
from pctool.spec.bounds import all_bounds, reached_bounds
from pctool.workflows.bench import Bench
from pctool.workflows.check.results import CheckedTest
from pctool.workflows.inputs import over_inputs

FEWEST_TESTS = 5


def strength_findings(bench: Bench, tests: Sequence[CheckedTest]) -> Iterator[Finding]:
    problem, more = bench.problem, "add tests: type some, or plan some under `generate`"
    if problem.spec is None and not problem.validators:
        yield bench.warning("no-validator", "nothing validates the inputs", "write input.spec")
    if not tests:
        return
    if len(tests) < FEWEST_TESTS:
        yield bench.warning("few-tests", f"it has only {plural(len(tests), 'test')}", more)
    if not problem.interactor and len({each.answer for each in tests}) < 2:
        yield bench.warning("few-answers", "every test has the same answer", more)
    if not any(each.test.kind == "sample" for each in tests):
        yield bench.warning("no-sample", "there is no sample", "type tests/sample/1.in")
    firsts: dict[str, str] = {}
    for each in tests:
        first = firsts.setdefault(each.input.digest, each.test.name)
        if first != each.test.name:
            message = f"it has the same input as {first}"
            yield bench.warning("duplicate-test", message, "change or drop one of them", each.test)


def group_findings(bench: Bench, tests: Sequence[CheckedTest]) -> Iterator[Finding]:
    groups = load_groups(bench.problem)
    secret = [each for each in tests if each.test.kind != "sample"]
    for group in groups:
        if not any(group.name in each.groups for each in secret):
            remedy = f"add a plan entry with `group: {group.name}`, or type a test for it"
            yield bench.finding("empty-group", f"group {group.name} has no secret test", remedy)
    for each in secret if groups else ():
        if not each.groups:
            remedy = "add a last group with no constraints"
            yield bench.finding("ungrouped-test", "it falls into no group", remedy, each.test)


def bounds_reached(bench: Bench, tests: Sequence[CheckedTest]) -> dict[str, str | None]:
    spec = bench.problem.spec
    if spec is None:
        return {}
    reached = over_inputs(bench, "bounds", reached_bounds, spec, [each.input for each in tests])
    by_test = list(zip(tests, reached, strict=True))
    return {
        bound.label: next((each.test.name for each, bounds in by_test if bound in bounds), None)
        for bound in all_bounds(spec)
    }


def bound_findings(bench: Bench, bounds: Mapping[str, str | None]) -> Iterator[Finding]:
    if unreached := [label for label, test in bounds.items() if test is None]:
        message = f"no test reaches {', '.join(unreached)}"
        yield bench.warning("bound-not-reached", message, "run `pctool harden`, or add such a test")
