"""Checkers and validators that are programs, in the testlib and ICPC conventions."""

from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TypeVar

from pctool.base.text import preview
from pctool.execution.jobs import (
    Blob,
    Check,
    Checker,
    CheckResult,
    Interactor,
    Run,
    RunResult,
    Validate,
    ValidateResult,
    Verdict,
)
from pctool.execution.judging.comparisons import compare
from pctool.execution.judging.feedback import BadFeedback, given_names, next_pass, restore
from pctool.execution.judging.shares import SCORE_FILES, BadScore, icpc_share, testlib_share
from pctool.execution.languages.programs import Program
from pctool.execution.process.builds import build
from pctool.execution.process.runs import (
    Process,
    compile_error,
    complete,
    jury_run,
    left_file,
    prepared,
    run,
)
from pctool.execution.process.workers import Worker

Jury = TypeVar("Jury", Checker, Interactor)

PYTHON_CHECKER = Path(__file__).with_name("drivers") / "python_checker.py"

# Testlib's 4 and 8 are dirt after the answer and an early end.
VERDICTS = {
    "testlib": {0: Verdict.AC, **dict.fromkeys((1, 2, 4, 8), Verdict.WA)},
    "icpc": {42: Verdict.AC, 43: Verdict.WA},
}
_VALIDITY = {"testlib": {0: Verdict.AC, 3: Verdict.WA}, "icpc": {42: Verdict.AC, 43: Verdict.WA}}
_EXPECTED = {"testlib": "0 to accept, or 1 to reject", "icpc": "42 to accept, or 43 to reject"}
_PYTHON_CRASH = "Traceback (most recent call last)"
_JAVA_CRASH = 'Exception in thread "main"'


def as_icpc_checker(program: Program) -> Program:
    """A `protocol: python` checker with the driver that makes it an ICPC output validator."""
    own = PurePosixPath(program.entry)
    driver = PYTHON_CHECKER.read_text().replace('"check.py"', ascii(own.name), 1)
    entry = str(own.with_name("pctool_checker.py"))
    return replace(program, files={**program.files, entry: driver.encode()}, entry=entry)


def for_input(jury: Jury, given: Blob) -> Jury:
    """With the arguments and the scale that `per_test` gives this input, for all of its passes."""
    if not jury.per_input:
        return jury
    variants = {each.variant: each for each in jury.per_input if each.digest == given.digest}
    own = variants.get(given.variant) or variants.get("") or jury
    return replace(jury, args=own.args, max_score=own.max_score, per_input=())


def arguments(protocol: str, given: str, output: str, answer: str) -> tuple[str, ...]:
    """An ICPC checker reads the output from its standard input, and gets a folder for feedback."""
    return (given, output, answer) if protocol == "testlib" else (given, answer, "./")


def check(worker: Worker, job: Check) -> CheckResult:
    checker, program = for_input(job.checker, job.input), job.checker.program
    if program is None:
        if job.output == job.answer:
            return CheckResult(Verdict.AC)
        with worker.store.open(job.output) as output, worker.store.open(job.answer) as answer:
            return compare(checker, output, answer)
    if checker.protocol == "python":
        program = as_icpc_checker(program)
    protocol = "testlib" if checker.protocol == "testlib" else "icpc"
    built = build(worker, program)
    if not built.ok:
        return jury_failure(worker, "checker", program, compile_error(built).message)
    given, output_name, answer_name = names = given_names(checker.passes)
    files = {given: job.input, answer_name: job.answer}
    args = (*arguments(protocol, *names), *checker.args)
    if protocol == "testlib":
        files[output_name] = job.output
        call = jury_run(program, args)
    else:
        call = jury_run(program, args, job.output)
    with prepared(worker, call, built, files) as process:
        restore(process, job.feedback)
        return jury_verdict(process, complete(process), "checker", protocol, checker.max_score)


def jury_verdict(
    process: Process, result: RunResult, role: str, protocol: str, max_score: float
) -> CheckResult:
    """What a checker or an interactor that has ended said. Its folder must still be there."""
    words = result.stderr.encode()
    if feedback := left_file(process, "judgemessage.txt"):
        words = _start_of(feedback) or words
    said = preview(words.strip(), width=200)
    verdict = _verdict(result, VERDICTS[protocol])
    try:
        # A score file is kept like any other, and counts after the last pass.
        if verdict and (more := next_pass(process, verdict is Verdict.AC)):
            return CheckResult(Verdict.AC, said, next_pass=more)
        share = _share(process, result, protocol, max_score)
        if share is not None:
            next_pass(process, is_accepted=False)
    except (BadScore, BadFeedback) as error:
        return jury_failure(process.worker, role, process.job.program, str(error))
    if share == 1:
        return CheckResult(Verdict.AC, said)
    if share is not None:
        earned = f"earns {100 * share:.10g}% of the test"
        return CheckResult(Verdict.WA, f"{earned}: {said}" if said else earned, share=share)
    # An uncaught exception exits with 1, which is also how testlib rejects.
    crashed = result.exit_code == 1 and any(
        line.startswith((_PYTHON_CRASH, _JAVA_CRASH)) for line in result.stderr.splitlines()
    )
    if verdict and not crashed:
        return CheckResult(verdict, said or ("" if verdict is Verdict.AC else "rejected"))
    cause = result.message or "exited with status 0"
    if result.exit_code in (0, 42, 43):
        cause = f"exited with {result.exit_code}; '{protocol}' expects {_EXPECTED[protocol]}"
    if feedback and said not in cause:
        cause += f"\n{said}"
    return jury_failure(process.worker, role, process.job.program, cause)


def _share(process: Process, result: RunResult, protocol: str, max_score: float) -> float | None:
    if result.status not in (Verdict.AC, Verdict.RTE) or result.exit_code is None:
        return None
    if protocol == "testlib":
        return testlib_share(result.exit_code, result.stderr, max_score)
    if result.exit_code not in VERDICTS[protocol]:
        return None
    files = {name: _start_of(path) for name in SCORE_FILES if (path := left_file(process, name))}
    texts = {name: data.decode(errors="replace") for name, data in files.items()}
    return icpc_share(result.exit_code == 42, texts, max_score)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(4096)


def jury_failure(worker: Worker, role: str, program: Program, cause: str) -> CheckResult:
    worker.doubts += 1
    return CheckResult(Verdict.JE, f"the {role} {program.name} {cause}")


def _verdict(result: RunResult, by_code: dict[int, Verdict]) -> Verdict | None:
    if result.status not in (Verdict.AC, Verdict.RTE) or result.exit_code is None:
        return None
    return by_code.get(result.exit_code)


def validate(worker: Worker, job: Validate) -> ValidateResult:
    result = run(worker, Run(job.program, job.input, job.limits, job.args))
    verdict = _verdict(result, _VALIDITY[job.protocol])
    if verdict is Verdict.AC:
        return ValidateResult(verdict)
    # Both conventions let a validator reject by any other exit, a failed assert included.
    exited = result.status is Verdict.RTE and result.exit_code not in (None, 42, 127)
    if verdict or exited:
        with worker.store.open(result.stdout) as stdout:
            said = preview(result.stderr.encode().strip() or stdout.read(4096), width=200)
        return ValidateResult(Verdict.WA, said if verdict and said else result.message)
    cause = result.message
    if result.exit_code in (0, 42):
        accepts = "0" if job.protocol == "testlib" else "42"
        cause = (
            f"exited with {result.exit_code}; '{job.protocol}' expects {accepts} for a valid input"
        )
    return ValidateResult(Verdict.JE, jury_failure(worker, "validator", job.program, cause).message)
