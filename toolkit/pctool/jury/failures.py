"""Wording a verdict that is not AC."""

from pctool.base.findings import Finding, Severity
from pctool.contest.solutions import Solution
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import Verdict
from pctool.jury.workspace import Workspace

_REMEDIES = {
    Verdict.WA: "correct the solution, or the test's answer if that is wrong",
    Verdict.RTE: "correct the solution, or the spec if this input should not be valid",
    Verdict.TLE: "make the solution faster, or raise time_limit or its language's time_factor",
    Verdict.MLE: "make the solution leaner, or raise memory_limit",
    Verdict.OLE: "make the solution print less, or raise output_limit",
}


def failure_finding(
    workspace: Workspace, solution: Solution, given: Test | str, verdict: Verdict, message: str
) -> Finding:
    """`given` is a test, or what to call an input that is none."""
    test, name = (given, given.name) if isinstance(given, Test) else (None, given)
    if verdict is Verdict.JE:
        return workspace.finding(
            "checker-failed",
            f"JE while judging {solution.name}: {message}",
            "correct the checker or the interactor, its protocol in problem.yaml, or the answer",
            test,
            solution=solution.name,
            severity=Severity.MACHINE,
        )
    remedy = _REMEDIES.get(verdict, "correct the solution")
    if verdict is Verdict.WA and workspace.problem.interactor:
        remedy = "correct the solution, or the interactor if that is wrong"
    return workspace.finding(
        "wrong-answer" if verdict is Verdict.WA else "solution-failed",
        f"{solution.name} gets {verdict} on {name}: {message}".removesuffix(": "),
        remedy,
        test,
        solution=solution.name,
    )
