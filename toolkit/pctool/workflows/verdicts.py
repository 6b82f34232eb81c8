"""`test`: one solution's verdict on every test."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pctool.base.findings import Finding, Severity
from pctool.contest.solutions import Solution, matching, named
from pctool.contest.tests import Test
from pctool.execution.jobs import EMPTY, JudgeResult, Verdict
from pctool.execution.programs import load_program
from pctool.workflows.agreement import compile_errors
from pctool.workflows.answers import standing_agreement
from pctool.workflows.bench import Bench

_REMEDIES = {
    Verdict.WA: "correct the solution, or the test's answer if that is wrong",
    Verdict.RTE: "correct the solution, or the spec if this input should not be valid",
    Verdict.TLE: "make the solution faster, or raise time_limit or its language's time_factor",
    Verdict.MLE: "make the solution leaner, or raise memory_limit",
    Verdict.OLE: "make the solution print less, or raise output_limit",
}


@dataclass(frozen=True)
class Result:
    solution: str
    test: Test
    judged: JudgeResult


@dataclass(frozen=True)
class Verdicts:
    problem: str
    results: tuple[Result, ...]
    findings: tuple[Finding, ...]


def test_solution(bench: Bench, name: str, lenient: bool = False) -> Verdicts:
    """`lenient` makes a warning of a problem that has no such solution."""
    slug = bench.problem.slug
    if lenient and not Path(name).exists() and not matching(bench.problem.solutions, name):
        absent = bench.warning("no-writer", f"there is no solution '{name}' here", "add one")
        return Verdicts(slug, (), (absent,))
    solutions = _solutions_named(bench, name)
    with bench.editing() as bench:
        tests, findings = _answered_tests(bench)
        pairs = [(bench.input(test), bench.answer(test) or EMPTY) for test in tests]
    findings += compile_errors(bench, solutions)
    results: list[Result] = []
    for solution in solutions:
        jobs = [bench.judge_job(solution.program, *pair) for pair in pairs]
        for test, judged in zip(tests, bench.run(solution.name, jobs), strict=True):
            results.append(Result(solution.name, test, judged))
            if judged.verdict not in (Verdict.AC, Verdict.CE):
                message = "\n".join(filter(None, (judged.message, judged.transcript)))
                findings.append(failure_finding(bench, solution, test, judged.verdict, message))
    return Verdicts(slug, tuple(results), tuple(findings))


def failure_finding(
    bench: Bench, solution: Solution, test: Test, verdict: Verdict, message: str
) -> Finding:
    if verdict is Verdict.JE:
        return bench.finding(
            "checker-failed",
            f"JE while judging {solution.name}: {message}",
            "correct the checker or the interactor, or its protocol in problem.yaml",
            test,
            solution=solution.name,
            severity=Severity.MACHINE,
        )
    return bench.finding(
        "wrong-answer" if verdict is Verdict.WA else "solution-failed",
        f"{solution.name} gets {verdict} on {test.name}: {message}".removesuffix(": "),
        _REMEDIES.get(verdict, "correct the solution"),
        test,
        solution=solution.name,
    )


def _solutions_named(bench: Bench, name: str) -> Sequence[Solution]:
    problem, path = bench.problem, Path(name)
    if path.is_file() or (path.is_dir() and not matching(problem.solutions, name)):
        own = [s for s in problem.solutions if s.path.resolve() == path.resolve()]
        program = load_program(path, problem.languages, name)
        return own or [Solution(name, "writer", path.stem, path, program)]
    return named(problem.solutions, name, None)


def _answered_tests(bench: Bench) -> tuple[list[Test], list[Finding]]:
    tests, findings = [], []
    for test in bench.problem.tests():
        typed = test.ans_path.is_file() or bench.problem.interactor
        if typed or standing_agreement(bench, test, bench.input(test)):
            tests.append(test)
        else:
            message = "it is skipped, as it has no typed or agreed answer"
            findings.append(bench.warning("no-answer", message, "run `pctool compare`", test))
    if not tests:
        remedy = "type a sample with its .ans, or run `pctool gen`"
        findings.append(bench.finding("no-tests", "there is no test with an answer", remedy))
    return tests, findings
