"""Holding inputs to the spec and to the validator programs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pctool.base.errors import Location, MachineError, UserError, shown_path
from pctool.base.files import digest_values
from pctool.base.findings import Finding
from pctool.contest.groups import load_groups
from pctool.contest.per_test import validator_arguments
from pctool.contest.problem import Validator
from pctool.contest.suite.tests import Test
from pctool.execution.engine.calls import read_blob
from pctool.execution.jobs import Blob, Call, Limits, Validate, Verdict
from pctool.jury.workspace import Workspace
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.validator import validate

R = TypeVar("R")

# Below this size, the work costs less than sending it to a worker does.
_SMALL_BYTES = 20_000
_BYTES_PER_SECOND = 50_000  # of a slow validator


@dataclass(frozen=True)
class Invalidity:
    message: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        place = f"line {self.line}, column {self.column}: " if self.line else ""
        return place + self.message


@dataclass(frozen=True)
class Validation:
    checked: int
    findings: tuple[Finding, ...]


def validate_tests(workspace: Workspace, files: Sequence[Path] = ()) -> Validation:
    """The problem's tests, or these files, which are read as typed tests are."""
    problem = workspace.problem
    if problem.spec is None and not problem.validators:
        raise UserError(
            Location(problem.path),
            "there is no input.spec and no validator, so nothing says what is valid",
            "write input.spec",
            code="no-validator",
        )
    own = {test.input_path.resolve(): test for test in problem.tests()}
    for path in files:
        if not path.is_file():
            raise UserError(Location(path), "there is no such file", "check the path")
    tests = [own.get(path.resolve()) or Test("corner", path.stem, path) for path in files]
    tests = tests or list(own.values())
    faults = invalidities(workspace, [workspace.input(test) for test in tests], tests=tests)
    findings = (
        _invalid_finding(workspace, test, fault, is_test=test.input_path.resolve() in own)
        for test, fault in zip(tests, faults, strict=True)
        if fault
    )
    return Validation(len(tests), tuple(findings))


def valid_tests(workspace: Workspace) -> tuple[list[Test], list[Blob], list[Finding]]:
    """The valid tests, their clean inputs, and a finding for each of the others."""
    tests, inputs, findings = [], [], []
    every = workspace.problem.tests()
    blobs = [workspace.input(test) for test in every]
    faults = invalidities(workspace, blobs, tests=every)
    for test, blob, fault in zip(every, blobs, faults, strict=True):
        if fault:
            findings.append(_invalid_finding(workspace, test, fault))
        else:
            tests.append(test)
            inputs.append(blob)
    return tests, inputs, findings


def _invalid_finding(
    workspace: Workspace, test: Test, fault: Invalidity, is_test: bool = True
) -> Finding:
    remedies = {
        "generated": "run `pctool gen`; if it stays, narrow its params or correct its generator",
        "found": "delete the test, or correct the spec",
    }
    return workspace.finding(
        "invalid-input",
        fault.message,
        remedies.get(test.kind, "correct the input, or the spec or validator if they are wrong"),
        test if is_test else None,
        location=Location(test.input_path, fault.line, fault.column),
    )


def invalidities(
    workspace: Workspace,
    inputs: Sequence[Blob],
    spec: Spec | None = None,
    tests: Sequence[Test] = (),
) -> list[Invalidity | None]:
    """For each input, why it is invalid. `spec` stands in for the problem's, as a group's does.

    Give `tests` if the inputs are theirs, as a validator's arguments may depend on the test.
    """
    spec = spec or workspace.problem.spec
    faults: list[Invalidity | None] = [None] * len(inputs)
    if spec is not None:
        faults = over_inputs(workspace, "validating", _violation, spec, inputs)
    for validator in workspace.problem.validators:
        pending = [
            (index, args)
            for index, fault in enumerate(faults)
            if fault is None
            for args in validator_arguments(validator.config, tests[index].name if tests else None)
        ]
        rejections = _rejections(workspace, validator, [(inputs[i], args) for i, args in pending])
        for (index, _), rejection in zip(pending, rejections, strict=True):
            faults[index] = faults[index] or rejection
    return faults


def valid_guesses(workspace: Workspace, inputs: Sequence[Blob]) -> list[Blob]:
    """Of inputs that can be done without, as a shrinker's can, those that are plainly valid.

    Some validators loop for ever on an invalid input, so one that takes long has not accepted.
    """
    kept = list(inputs)
    if spec := workspace.problem.spec:
        faults = over_inputs(workspace, "validating", _violation, spec, kept)
        kept = [blob for blob, fault in zip(kept, faults, strict=True) if not fault]
    for validator in workspace.problem.validators:
        for args in validator_arguments(validator.config, None):
            jobs = [
                Validate(validator.program, validator.config.protocol, blob, args, _brief(blob))
                for blob in kept
            ]
            results = zip(kept, workspace.run(validator.config.program, jobs), strict=True)
            kept = [blob for blob, result in results if result.verdict is Verdict.AC]
    return kept


def _brief(given: Blob) -> Limits:
    return Limits(1 + given.size // _BYTES_PER_SECOND)


def groups_of(
    workspace: Workspace, tests: Sequence[Test], inputs: Sequence[Blob]
) -> list[tuple[str, ...]]:
    """For each valid test, the groups that it falls into."""
    names: list[tuple[str, ...]] = [()] * len(tests)
    for group in load_groups(workspace.problem):
        faults: list[Invalidity | None] = [None] * len(tests)
        if group.spec is not None:
            faults = over_inputs(workspace, f"group {group.name}", _violation, group.spec, inputs)
        for index, test in enumerate(tests):
            if faults[index] is None and group.admits_name(test):
                names[index] += (group.name,)
    return names


def over_inputs(
    workspace: Workspace,
    title: str,
    function: Callable[[Spec, bytes], R],
    spec: Spec,
    inputs: Sequence[Blob],
) -> list[R]:
    """`function(spec, data)` for each input; large ones on the workers, and cached."""
    calls = [
        Call(
            _apply,
            (function, spec, blob),
            digest_values(function.__name__, spec.digest, blob.digest),
        )
        for blob in inputs
        if blob.size >= _SMALL_BYTES
    ]
    large = iter(workspace.run(title, calls))
    return [
        next(large) if blob.size >= _SMALL_BYTES else function(spec, workspace.engine.read(blob))
        for blob in inputs
    ]


def _apply(function: Callable[[Spec, bytes], R], spec: Spec, blob: Blob) -> R:
    return function(spec, read_blob(blob))


def _violation(spec: Spec, data: bytes) -> Invalidity | None:
    violation = validate(spec, data)
    return violation and Invalidity(violation.message, violation.line, violation.column)


def _rejections(
    workspace: Workspace, validator: Validator, runs: Sequence[tuple[Blob, tuple[str, ...]]]
) -> list[Invalidity | None]:
    config = validator.config
    jobs = [Validate(validator.program, config.protocol, *run) for run in runs]
    rejections: list[Invalidity | None] = []
    for job, result in zip(jobs, workspace.run(config.program, jobs), strict=True):
        if result.verdict not in (Verdict.AC, Verdict.WA):
            raise MachineError(
                Location(workspace.problem.path / config.program),
                f"the validator failed: {result.message}",
                f"correct it, or its protocol in {shown_path(workspace.problem.locate().path)}",
                code="validator-failed",
            )
        command = " ".join((config.program, *job.args)) if config.per_test else config.program
        message = f"{command} rejects it: {result.message}".removesuffix(": ")
        rejections.append(Invalidity(message) if result.verdict is Verdict.WA else None)
    return rejections
