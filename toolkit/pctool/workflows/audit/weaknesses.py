"""What gets past the package's tests and its checker."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pctool.base.errors import shown_path
from pctool.base.findings import Finding, Severity
from pctool.base.text import plural
from pctool.execution.jobs import Verdict
from pctool.fuzz.session import Fate, Hardened
from pctool.jury.check.near_misses import near_miss_findings
from pctool.jury.check.results import CheckedTest, Judged
from pctool.jury.check.unit_tests import run_unit_tests
from pctool.jury.difference import head, labelled
from pctool.jury.validation import over_inputs
from pctool.spec.analysis.bounds import Bound, all_bounds, reached_bounds
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.validator import validate
from pctool.workflows.audit.accepted import UNVOUCHED
from pctool.workflows.audit.habits import Habits
from pctool.workflows.audit.present_tests import Judging, is_python, peak, secret_failures
from pctool.workflows.audit.results import NewTest, PassingMutant

_PLACES = ("after the answer", "first token", "middle token", "last token", "only token")
_MUTANTS_SHOWN = 3
_TESTS_AT_ONCE = 4
_MARGIN = 2  # a judge's machine may be this much slower


def survivor_findings(
    judging: Judging,
    kills: Mapping[str, tuple[Fate, NewTest]],
    is_complete: bool,
    is_vouched: bool,
    habits: Habits,
) -> Iterator[Finding]:
    """Without `is_complete`, one of the tests that are missing may fail it."""
    copy = judging.copy
    for judged in (each for each in judging.must_fail if each.results and not each.failures):
        solution = judged.solution
        fate, test = kills.get(solution.name, (None, None))
        tests = "every test" if is_complete else "the tests that could be run"
        message = f"this submission must fail, but passes {tests}"
        if solution.role == "slow":
            message += f", in {peak(judged):.2f} s of the {judging.limit:g} s limit"
        remedy = "no input that fails it was found; raise --seconds, or see whether it is right"
        detail = []
        if fate and test:
            given = copy.engine.store_file(test.input)
            message += f"; it gets {fate.verdict} on {'a new test' if is_vouched else UNVOUCHED}"
            detail = [*labelled("input", head(copy.workspace, given))]
            detail.append(f"the input is in {shown_path(test.written or test.input)}")
            detail += habits.remark(given)
            remedy = "add the test, as --write does"
            if test.written or test.withheld:
                remedy = f"it is not added: {test.withheld}" if test.withheld else "it was added"
        is_error = is_complete and _passes_anywhere(judging, judged, fate)
        yield copy.about(solution, "survivor", message, remedy, is_error=is_error, detail=detail)


def _passes_anywhere(judging: Judging, judged: Judged, fate: Fate | None) -> bool:
    """Whether it would pass on a slower machine, or under another judge's memory rules, too."""
    copy = judging.copy
    allowed = copy.permitted(judged.solution)
    least = copy.package.resolution if judging.is_derived else judging.limit
    if "TLE" in allowed and peak(judged) * _MARGIN > least:
        return False
    if "RTE" not in allowed and (judged.solution.role == "slow" or "MLE" not in allowed):
        return True
    memory = max(result.run.memory for result in judged.results.values())
    if memory * 2 * _MARGIN > copy.problem.limits.memory:
        return False
    # A judge with a small stack, or one that counts untouched memory, may end it.
    return "WA" in allowed or is_python(judged.solution) or fate is not None


def fragile_findings(judging: Judging) -> Iterator[Finding]:
    """Submissions whose failure hangs on one test."""
    copy, lines = judging.copy, []
    for judged in judging.must_fail:
        secret = secret_failures(judged)
        if judged.failures and len(secret) < 2:
            names = ", ".join(map(copy.package.test_name, secret or judged.failures))
            lines.append(f"{judged.solution.name} fails only {names}")
    if lines:
        yield copy.finding(
            "single-test",
            f"at most one secret test fails {plural(len(lines), 'submission')} that must fail",
            "a contestant's variant may slip through; add another test like that one",
            detail=lines,
        )


def passing_mutants(hardened: Hardened) -> tuple[PassingMutant, ...]:
    """First those that a new test fails, and of them those that have met the most tests."""
    mutants = (
        PassingMutant(
            each.mutant.solution,
            each.mutant.line,
            each.mutant.diff,
            each.test and each.test.removeprefix("found/"),
            each.untried,
        )
        for each in hardened.escapes
    )
    return tuple(sorted(mutants, key=lambda each: (each.new_test is None, each.untried)))


def mutant_findings(judging: Judging, mutants: Sequence[PassingMutant]) -> Iterator[Finding]:
    """A mutant that nothing fails may be harmless, and one that missed a test may fail that."""
    wrong = [each for each in mutants if each.new_test and not each.untried]
    if not wrong:
        return
    detail = []
    for each in list({m.new_test: m for m in reversed(wrong)}.values())[::-1][:_MUTANTS_SHOWN]:
        detail += [f"{each.solution}:{each.line}, which {each.new_test} fails", each.diff]
    yield judging.copy.finding(
        "mutant-survived",
        f"the tests miss {plural(len(wrong), 'small mistake')} in accepted submissions, "
        "which new tests catch",
        "add the new tests, as --write does; --json and --report list every mutant",
        detail=detail,
    )


def bound_findings(
    judging: Judging, spec: Spec, new: Sequence[CheckedTest], is_given: bool
) -> Iterator[Finding]:
    """A bound of an inferred spec counts only if a valid input shows that it can be reached."""
    workspace = judging.copy.workspace
    by_new: dict[Bound, str] = {}
    reached = over_inputs(workspace, "bounds", reached_bounds, spec, [t.input for t in new])
    for each, bounds in zip(new, reached, strict=True):
        by_new = dict.fromkeys(bounds, each.test.stem) | by_new
    unreached = [bound for bound in all_bounds(spec) if is_given or bound in by_new]
    # The two ends reach most bounds, and a large test is slow to read.
    pending = [each.input for each in (*judging.tests, *judging.misanswered)]
    while pending and unreached:
        inputs = [*pending[:_TESTS_AT_ONCE], *pending[_TESTS_AT_ONCE:][-1:]]
        pending = pending[_TESTS_AT_ONCE:-1]
        if not is_given and any(over_inputs(workspace, "bounds", validate, spec, inputs)):
            return  # The guess is too narrow, so it cannot say what this test reaches.
        met = frozenset[Bound]().union(
            *over_inputs(workspace, "bounds", reached_bounds, spec, inputs)
        )
        unreached = [bound for bound in unreached if bound not in met]
    if unreached:
        rows = spec.source.splitlines()
        detail = [
            f"{bound.label}, of `{rows[bound.line - 1].strip()}`"
            + (f"; the new test {by_new[bound]} does" if bound in by_new else "")
            for bound in unreached
        ]
        yield judging.copy.finding(
            "bound-not-reached",
            f"no test reaches {plural(len(unreached), 'bound')} of the "
            + ("spec" if is_given else "inferred spec"),
            "add such tests" + ", as --write does" * (set(unreached) <= by_new.keys()),
            detail=detail,
        )


def unit_test_findings(judging: Judging, has_all_validators: bool) -> Iterator[Finding]:
    """The package's own invalid inputs and outputs that are let through."""
    copy = judging.copy.with_spec(None)
    for finding in run_unit_tests(copy.workspace).findings:
        is_input = finding.code == "invalid-accepted" and has_all_validators
        if finding.location and (is_input or finding.code == "output-accepted"):
            name = finding.location.path.relative_to(copy.problem.path).as_posix()
            path = copy.package.imported.files.get(name)
            what = "input" if is_input else "output"
            yield copy.finding(
                "lenient-validator" if is_input else "lenient-checker",
                f"this {what} is meant to be invalid, but the {what} validator accepts it",
                f"have the {what} validator reject it",
                path if isinstance(path, Path) else None,
                is_error=True,
            )


def checker_findings(judging: Judging) -> Iterator[Finding]:
    copy, writers = judging.copy, [each for each in judging.writers if each.results]
    names = set.intersection(*(set(each.results) for each in writers)) if writers else set()
    tests = [each for each in judging.tests if each.test.name in names]
    findings = list(near_miss_findings(copy.workspace, tests, writers)) if tests else []
    is_one_slip = any(all(place in each.message for each in findings) for place in _PLACES)
    for finding in findings[:1] if is_one_slip else findings:
        path = copy.origin(finding.location.path) if finding.location else None
        yield replace(
            copy.finding(finding.code, finding.message, finding.remedy, path),
            severity=min(finding.severity, Severity.FAILURE),
            detail=copy.translated(finding.detail),
        )
    for judged in judging.must_fail:
        for name in (name for name, verdict in judged.failures.items() if verdict is Verdict.JE):
            test = copy.package.test_name(name)
            message = f"the output validator fails on this submission's output for {test}"
            remedy = "have it reject what it cannot read, as a wrong answer"
            detail = [judged.results[name].message]
            more = {"is_error": True, "test": test, "detail": detail}
            yield copy.about(judged.solution, "checker-failed", message, remedy, **more)
            return
