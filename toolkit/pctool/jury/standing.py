"""Where a problem stands: who has solved it, and what it needs next."""

from collections.abc import Sequence
from dataclasses import dataclass

from pctool.base.errors import PctoolError
from pctool.base.findings import Finding, Severity, finding_from
from pctool.contest.config.keys import Difficulty, Status
from pctool.contest.contest import ProblemFolder
from pctool.jury.agreement import agree
from pctool.jury.check.readiness import check
from pctool.jury.check.results import CheckReport
from pctool.jury.disputes import poll_findings
from pctool.jury.workspace import Workspace

_WRITERS_FAULTS = ("compile-error", "wrong-answer", "solution-failed", "undefined-behaviour")
# In the order in which a setter has to deal with them.
_NEXT_STEPS = {
    "no-tests": "add tests: pctool gen",
    "compile-error": "make {solution} compile",
    "invalid-input": "correct the invalid test {test}",
    "disagreement": "settle the disagreement: pctool compare",
    "wrong-answer": "correct {solution}, wrong on {test}",
    "solution-failed": "correct {solution}, failing on {test}",
    "no-quorum": "find another writer",
    "missing-test": "pctool gen",
    "stale-test": "pctool gen",
    "untuned-test": "pctool gen --optimize",
    "no-answer": "pctool compare",
    "stale-answer": "pctool compare",
    "undefined-behaviour": "correct {solution}, whose behaviour is undefined on {test}",
    "survivor": "fail {solution}: pctool harden",
}


@dataclass(frozen=True)
class Standing:
    number: int
    slug: str
    status: Status | None = None  # None: its problem.yaml cannot be read
    difficulty: Difficulty | None = None
    solved: tuple[str, ...] = ()  # writers who pass every test
    attempted: tuple[str, ...] = ()  # the other writers
    ready: bool = False
    next_step: str = ""
    revoke: str | None = None  # why it is one to revoke
    findings: tuple[Finding, ...] = ()
    details: tuple[Finding, ...] = ()  # all that `check` and `compare` would find


def broken_standing(folder: ProblemFolder, error: PctoolError) -> Standing:
    finding = finding_from(error, folder.slug)
    step = f"correct {error.location.path.name}" if error.location else error.remedy
    return Standing(folder.number, folder.slug, next_step=step, findings=(finding,))


def standing(workspace: Workspace, report: CheckReport | None = None) -> Standing:
    problem, config = workspace.problem, workspace.problem.config
    if config.status == "revoked":
        return Standing(problem.number, problem.slug, config.status, config.difficulty)
    report = report or check(workspace)
    details = _with_unanswered(workspace, report)
    disputed = any(finding.code in ("disagreement", "wrong-answer") for finding in details)
    blamed = {finding.solution for finding in details if finding.code in _WRITERS_FAULTS}
    failing = {writer.writer for writer in problem.writers if writer.name in blamed}
    writers = list(dict.fromkeys(writer.writer for writer in problem.writers))
    solved = tuple(writer for writer in writers if writer not in failing)
    revoke = "the writers do not agree" if disputed else None
    if revoke is None and len(solved) < config.quorum:
        revoke = f"{len(solved)} of the {config.quorum} writers needed have solved it"
    remedy = "settle that, or set `status: revoked`"
    flags = (
        (workspace.warning("revoke", f"it is one to revoke: {revoke}", remedy),) if revoke else ()
    )
    return Standing(
        problem.number,
        problem.slug,
        config.status,
        config.difficulty,
        solved,
        tuple(writer for writer in writers if writer in failing),
        report.passed,
        _next_step(workspace, details),
        revoke,
        flags,
        details,
    )


def _with_unanswered(workspace: Workspace, report: CheckReport) -> tuple[Finding, ...]:
    """The check's findings, and what the writers do on the tests that nobody has compared yet."""
    unanswered = {f.test for f in report.findings if f.code in ("no-answer", "stale-answer")}
    tests = [test for test in workspace.problem.tests() if test.name in unanswered]
    unbuilt = {finding.solution for finding in report.findings if finding.code == "compile-error"}
    voters = [writer for writer in workspace.problem.writers if writer.name not in unbuilt]
    polls = agree(workspace, [workspace.input(test) for test in tests], voters)
    explained: set[str] = set()
    found = [
        finding
        for test, poll in zip(tests, polls, strict=True)
        for finding in poll_findings(workspace, test, poll, explained)
    ]
    told = {finding.test for finding in found} - {None}
    return (*found, *(finding for finding in report.findings if finding.test not in told))


def _next_step(workspace: Workspace, findings: Sequence[Finding]) -> str:
    errors = [finding for finding in findings if finding.severity != Severity.WARNING]
    for code, step in _NEXT_STEPS.items():
        for finding in (error for error in errors if error.code == code):
            return step.format(solution=finding.solution, test=finding.test)
    if errors:
        return errors[0].remedy
    if not any(workspace.problem.path.glob("statement*")):
        return "write statement.md"
    return (
        "review it, then set status: accepted" if workspace.problem.config.status == "draft" else ""
    )
