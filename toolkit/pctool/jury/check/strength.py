"""Signs of a weak set of tests."""

from collections.abc import Iterator, Mapping, Sequence

from pctool.base.findings import Finding, Severity
from pctool.base.text import plural
from pctool.contest.groups import load_groups
from pctool.jury.check.results import CheckedTest
from pctool.jury.validation import over_inputs
from pctool.jury.waivers import FindingAbout, sift
from pctool.jury.workspace import Workspace
from pctool.spec.analysis.bounds import all_bounds, reached_bounds

FEWEST_TESTS = 5


def strength_findings(workspace: Workspace, tests: Sequence[CheckedTest]) -> Iterator[Finding]:
    problem, more = workspace.problem, "add tests: type some, or plan some under `generate`"
    if problem.spec is None and not problem.validators:
        yield workspace.warning("no-validator", "nothing validates the inputs", "write input.spec")
    if not tests:
        return
    if len(tests) < FEWEST_TESTS:
        yield workspace.warning("few-tests", f"it has only {plural(len(tests), 'test')}", more)
    if all(each.test.kind == "sample" for each in tests):
        yield workspace.warning(
            "no-secret-test", "it has only samples, so `export` refuses it", more
        )
    if not problem.has_interaction and len({each.answer for each in tests}) < 2:
        yield workspace.warning("few-answers", "every test has the same answer", more)
    if not any(each.test.kind == "sample" for each in tests):
        yield workspace.warning("no-sample", "there is no sample", "type tests/sample/1.in")
    firsts: dict[str, str] = {}
    for each in tests:
        first = firsts.setdefault(each.input.digest, each.test.name)
        if first != each.test.name:
            message = f"it has the same input as {first}"
            yield workspace.warning(
                "duplicate-test", message, "change or drop one of them", each.test
            )


def group_findings(workspace: Workspace, tests: Sequence[CheckedTest]) -> Iterator[Finding]:
    groups = load_groups(workspace.problem)
    secret = [each for each in tests if each.test.kind != "sample"]
    for group in groups:
        # A group that names its tests may be one of samples, for others to depend on.
        if not any(group.name in each.groups for each in (tests if group.config.tests else secret)):
            remedy = f"add a plan entry with `group: {group.name}`, or type a test for it"
            yield workspace.finding("empty-group", f"group {group.name} has no secret test", remedy)
    for each in secret if groups else ():
        if not each.groups:
            remedy = "add a last group with no constraints"
            yield workspace.finding("ungrouped-test", "it falls into no group", remedy, each.test)


def bounds_reached(workspace: Workspace, tests: Sequence[CheckedTest]) -> dict[str, str | None]:
    spec = workspace.problem.spec
    if spec is None:
        return {}
    reached = over_inputs(workspace, "bounds", reached_bounds, spec, [each.input for each in tests])
    by_test = list(zip(tests, reached, strict=True))
    return {
        bound.label: next((each.test.name for each, bounds in by_test if bound in bounds), None)
        for bound in all_bounds(spec)
    }


def bound_findings(workspace: Workspace, bounds: Mapping[str, str | None]) -> Iterator[Finding]:
    """One for each bound that is waived, and one for all the others."""
    unreached = [label for label, test in bounds.items() if test is None]
    waived = [label for label in unreached if is_waived(workspace, label)]
    yield from (_unreached(workspace, [label]) for label in waived)
    if others := [label for label in unreached if label not in waived]:
        yield _unreached(workspace, others)


def is_waived(workspace: Workspace, bound: str) -> bool:
    return bool(sift(workspace, [_unreached(workspace, [bound])]).waived)


def _unreached(workspace: Workspace, labels: Sequence[str]) -> Finding:
    return FindingAbout(
        "bound-not-reached",
        f"no test reaches {', '.join(labels)}",
        "run `pctool harden`, add such a test, or waive a bound that cannot be reached",
        Severity.WARNING,
        workspace.problem.slug,
        subject=labels[0] if len(labels) == 1 else "",
    )
