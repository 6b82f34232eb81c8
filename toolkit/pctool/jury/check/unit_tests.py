"""Trying the validators on tests/invalid/, and the checker on tests/outputs/."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pctool.base.errors import Location, UserError
from pctool.base.findings import Finding, Severity
from pctool.base.text import clean_bytes
from pctool.contest.per_test import validator_arguments
from pctool.contest.suite.unit_tests import (
    ACCEPTED,
    INVALID,
    PassedUnitTest,
    UnitTest,
    load_unit_tests,
)
from pctool.execution.jobs import Check, CheckResult, Validate, Verdict
from pctool.jury.waivers import FindingAbout
from pctool.jury.workspace import Workspace
from pctool.spec.validate.validator import tidy, validate

_PLAIN_TEXT = "save it as UTF-8, with one LF and no blank at the end of each line"


@dataclass(frozen=True)
class UnitResults:
    passed: tuple[PassedUnitTest, ...]  # those that a package can hold its programs to
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class _Rejection:
    validator: int | None  # None for the spec
    message: str
    is_crash: bool = False


def run_unit_tests(workspace: Workspace) -> UnitResults:
    tests = load_unit_tests(workspace.problem)
    inputs = [test for test in tests if test.folder == INVALID]
    outputs = [test for test in tests if test.folder != INVALID]
    results = [*_of_inputs(workspace, inputs), *_of_outputs(workspace, outputs)]
    passed = tuple(each for each in results if isinstance(each, PassedUnitTest))
    return UnitResults(passed, tuple(f for f in results if isinstance(f, Finding)))


def _of_inputs(
    workspace: Workspace, tests: Sequence[UnitTest]
) -> Iterator[PassedUnitTest | Finding]:
    problem = workspace.problem
    if tests and problem.spec is None and not problem.validators:
        message = "there is no input.spec and no validator to reject these inputs"
        location = Location(tests[0].path.parent)
        yield workspace.finding("invalid-accepted", message, "write input.spec", location=location)
        return
    cleaned = [replace(test, input=_cleaned(test, test.input)) for test in tests]
    if spec := problem.spec:
        cleaned = [replace(test, input=tidy(spec, test.input)) for test in cleaned]
    rejections = _rejections(workspace, [*tests, *cleaned])
    for test, rejection, again in zip(tests, rejections, rejections[len(tests) :], strict=False):
        if rejection is None:
            remedy = (
                "make the spec or a validator reject it; if it is valid, it is no test for here"
            )
            yield _finding(workspace, test, "invalid-accepted", "it is taken for valid", remedy)
        elif rejection.is_crash:
            message = f"it is not rejected, but {rejection.message}"
            remedy = "have the validator exit as its protocol says, whatever it reads"
            yield _finding(workspace, test, "validator-crashed", message, remedy, Severity.WARNING)
        else:
            yield PassedUnitTest(test, rejection.validator)
            if again is None:
                yield _only_its_form(workspace, test)


def _rejections(workspace: Workspace, tests: Sequence[UnitTest]) -> list[_Rejection | None]:
    """Of each input: by the spec, else by the first validator, else a crash of one."""
    spec = workspace.problem.spec
    violations = (validate(spec, test.input) if spec else None for test in tests)
    rejections = [_Rejection(None, str(each)) if each else None for each in violations]
    for number, validator in enumerate(workspace.problem.validators):
        program, config = validator.program, validator.config
        runs = [
            (index, Validate(program, config.protocol, workspace.engine.store(test.input), args))
            for index, (test, known) in enumerate(zip(tests, rejections, strict=True))
            if known is None or known.is_crash
            for args in validator_arguments(config, test.name)
        ]
        results = workspace.run(config.program, [job for _, job in runs])
        for (index, _), result in zip(runs, results, strict=True):
            if result.verdict is Verdict.WA:
                rejections[index] = _Rejection(number, f"{config.program}: {result.message}")
            elif result.verdict is not Verdict.AC:
                rejections[index] = rejections[index] or _Rejection(number, result.message, True)
    return rejections


def _of_outputs(
    workspace: Workspace, tests: Sequence[UnitTest]
) -> Iterator[PassedUnitTest | Finding]:
    if tests and workspace.problem.has_interaction:
        message = "with an interactor or several passes, no checker judges one fixed output"
        remedy = "delete tests/outputs/, and put a program that answers so in solutions/wrong/"
        raise UserError(Location(tests[0].path), message, remedy, "misnamed-file")
    faults = _rejections(workspace, tests)
    for test, fault in zip(tests, faults, strict=True):
        if fault:
            message = f"{test.stem}.in is not valid, so no package gets this test: {fault.message}"
            remedy, code = "correct the input", "invalid-checker-input"
            yield _finding(workspace, test, code, message, remedy, Severity.WARNING)
    store, checker = workspace.engine.store, workspace.problem.checker
    jobs = [
        Check(checker, store(test.input), store(output), store(test.answer))
        for test in tests
        for output in (test.output, _cleaned(test, test.output))
    ]
    results = workspace.run("testing the checker", jobs)
    for test, fault, result, again in zip(tests, faults, results[::2], results[1::2], strict=True):
        outcome = _of_output(workspace, test, result, again)
        yield from (each for each in outcome if isinstance(each, Finding) or not fault)


def _of_output(
    workspace: Workspace, test: UnitTest, result: CheckResult, as_plain_text: CheckResult
) -> Iterator[PassedUnitTest | Finding]:
    earns = result.verdict is Verdict.AC or bool(result.share)
    is_its_form = not earns and as_plain_text.verdict is Verdict.AC
    if result.verdict is Verdict.JE:
        remedy = "have it reject what it cannot read, as a wrong answer; or correct the .ans"
        yield _finding(workspace, test, "checker-failed", result.message, remedy, Severity.MACHINE)
    elif test.folder == ACCEPTED and not earns:
        remedy = _PLAIN_TEXT if is_its_form else "correct the checker, or this output"
        message = f"the checker rejects it: {result.message}"
        yield _finding(workspace, test, "output-rejected", message, remedy)
    elif test.folder != ACCEPTED and earns:
        said = "accepts it" if result.verdict is Verdict.AC else f"says that it {result.message}"
        remedy = "correct the checker; or, if the output is right, move it to accepted/"
        yield _finding(workspace, test, "output-accepted", f"the checker {said}", remedy)
    elif result.verdict is Verdict.AC or not earns:  # Not every judge accepts for part of a test.
        yield PassedUnitTest(test, message=result.message)
        if is_its_form:
            yield _only_its_form(workspace, test)


def _cleaned(test: UnitTest, data: bytes) -> bytes:
    try:
        return clean_bytes(data, test.path)
    except UserError:
        return data


def _only_its_form(workspace: Workspace, test: UnitTest) -> Finding:
    """An editor may have made it so, and then it hides that the intended fault gets through."""
    return _finding(
        workspace,
        test,
        "rejected-for-form",
        "it is rejected only for how its lines end or for its encoding; tidied, it would pass",
        f"if that is the point, add `waive: [rejected-for-form {test.name}]`; else {_PLAIN_TEXT}",
        Severity.WARNING,
    )


def _finding(
    workspace: Workspace,
    test: UnitTest,
    code: str,
    message: str,
    remedy: str,
    severity: Severity = Severity.FAILURE,
) -> Finding:
    found = workspace.finding(
        code, message, remedy, severity=severity, location=Location(test.path)
    )
    return FindingAbout(**vars(found), subject=test.name)
