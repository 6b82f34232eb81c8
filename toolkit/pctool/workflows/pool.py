"""`pool`: where each problem stands, and how the accepted ones meet the contest's target."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pctool.base.errors import PctoolError
from pctool.base.findings import Finding, Severity, finding_from
from pctool.contest.config import Difficulty, Status
from pctool.contest.contest import Contest, ProblemFolder
from pctool.execution.jobs import Verdict
from pctool.workflows.agreement import agree
from pctool.workflows.bench import Bench
from pctool.workflows.check.results import CheckReport
from pctool.workflows.check.workflow import check
from pctool.workflows.inputs import valid_tests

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


@dataclass(frozen=True)
class Share:
    difficulty: str
    accepted: int
    target: int | None


def broken_standing(folder: ProblemFolder, error: PctoolError) -> Standing:
    finding = finding_from(error, folder.slug)
    step = f"correct {error.location.path.name}" if error.location else error.remedy
    return Standing(folder.number, folder.slug, next_step=step, findings=(finding,))


def standing(bench: Bench, report: CheckReport | None = None) -> Standing:
    problem, config = bench.problem, bench.problem.config
    if config.status == "revoked":
        return Standing(problem.number, problem.slug, config.status, config.difficulty)
    report = report or check(bench)
    disputed, failing = _unanswered_troubles(bench, report)
    for judged in report.solutions:
        if judged.solution.role == "writer" and (judged.failures or not judged.results):
            failing |= {judged.solution.writer} if report.tests else set()
            disputed |= Verdict.WA in judged.failures.values()
    failing |= {w.writer for w in problem.writers for f in report.findings if _breaks(f, w.name)}
    writers = list(dict.fromkeys(writer.writer for writer in problem.writers))
    solved = tuple(writer for writer in writers if writer not in failing)
    revoke = "the writers do not agree" if disputed else None
    if revoke is None and len(solved) < config.quorum:
        revoke = f"{len(solved)} of the {config.quorum} writers needed have solved it"
    remedy = "settle that, or set `status: revoked`"
    flags = (bench.warning("revoke", f"it is one to revoke: {revoke}", remedy),) if revoke else ()
    return Standing(
        problem.number,
        problem.slug,
        config.status,
        config.difficulty,
        solved,
        tuple(writer for writer in writers if writer in failing),
        report.passed,
        _NEXT_STEPS["disagreement"] if disputed else _next_step(bench, report),
        revoke,
        flags,
    )


def mix(contest: Contest, standings: Sequence[Standing]) -> list[Share]:
    """The accepted problems by difficulty, and last of all their total."""
    target = contest.config.target
    counts = Counter[str](s.difficulty or "unrated" for s in standings if s.status == "accepted")
    wanted = {str(difficulty): count for difficulty, count in target.mix.items()}
    shares = [
        Share(name, counts[name], wanted.get(name)) for name in dict.fromkeys([*wanted, *counts])
    ]
    return [*shares, Share("all", counts.total(), target.problems or sum(wanted.values()) or None)]


def _breaks(finding: Finding, solution: str) -> bool:
    return finding.code == "compile-error" and finding.solution == solution


def _unanswered_troubles(bench: Bench, report: CheckReport) -> tuple[bool, set[str]]:
    """On the tests with no answer: whether the writers disagree, and who fails to finish."""
    answered = {each.test for each in report.tests}
    tests, inputs, _ = valid_tests(bench)
    polls = agree(bench, [b for test, b in zip(tests, inputs, strict=True) if test not in answered])
    votes = (vote for poll in polls for vote in poll.votes)
    failing = {v.solution.writer for v in votes if v.verdict not in (Verdict.AC, Verdict.WA)}
    found = any(finding.code == "disagreement" for finding in report.findings)
    return found or any(poll.disputed for poll in polls), failing


def _next_step(bench: Bench, report: CheckReport) -> str:
    errors = [finding for finding in report.findings if finding.severity != Severity.WARNING]
    for code, step in _NEXT_STEPS.items():
        for finding in (error for error in errors if error.code == code):
            return step.format(solution=finding.solution, test=finding.test)
    if errors:
        return errors[0].remedy
    if not any(bench.problem.path.glob("statement*")):
        return "write statement.md"
    return "review it, then set status: accepted" if bench.problem.config.status == "draft" else ""
