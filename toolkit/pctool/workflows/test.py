"""`test`: one solution's verdict on every test."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pctool.base.findings import Finding
from pctool.contest.scoring import Score, full_score, score, share_of
from pctool.contest.solutions import Solution, matching, named
from pctool.contest.tests import Test
from pctool.execution.jobs import EMPTY, Blob, JudgeResult, Verdict
from pctool.execution.languages.programs import load_program
from pctool.jury.agreement import compile_errors
from pctool.jury.answers import standing_agreement
from pctool.jury.failures import failure_finding
from pctool.jury.validation import groups_of
from pctool.jury.workspace import Workspace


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
    scores: Mapping[str, Score] = field(default_factory=dict)  # by solution
    full_score: float = 0


def test_solution(workspace: Workspace, name: str, lenient: bool = False) -> Verdicts:
    """`lenient` makes a warning of a problem that has no such solution."""
    slug = workspace.problem.slug
    if lenient and not Path(name).exists() and not matching(workspace.problem.solutions, name):
        absent = workspace.warning("no-writer", f"there is no solution '{name}' here", "add one")
        return Verdicts(slug, (), (absent,))
    solutions = _solutions_named(workspace, name)
    with workspace.editing() as workspace:
        tests, findings = _answered_tests(workspace)
        pairs = [(workspace.input(test), workspace.answer(test) or EMPTY) for test in tests]
    findings += compile_errors(workspace, solutions)
    results: list[Result] = []
    for solution in solutions:
        jobs = [workspace.judge_job(solution.program, *pair) for pair in pairs]
        for test, judged in zip(tests, workspace.run(solution.name, jobs), strict=True):
            results.append(Result(solution.name, test, judged))
            if judged.verdict not in (Verdict.AC, Verdict.CE):
                message = "\n".join(filter(None, (judged.message, judged.transcript)))
                findings.append(failure_finding(workspace, solution, test, judged.verdict, message))
    scores = _scores(workspace, tests, [given for given, _ in pairs], results)
    full = full_score(workspace.problem.config)
    return Verdicts(slug, tuple(results), tuple(findings), scores, full)


def _scores(
    workspace: Workspace, tests: Sequence[Test], inputs: Sequence[Blob], results: Sequence[Result]
) -> dict[str, Score]:
    groups = groups_of(workspace, tests, inputs)
    by_test = {test.name: names for test, names in zip(tests, groups, strict=True)}
    shares: dict[str, dict[str, float]] = {}
    for result in results:
        shares.setdefault(result.solution, {})[result.test.name] = share_of(result.judged)
    return {name: score(workspace.problem.config, own, by_test) for name, own in shares.items()}


def _solutions_named(workspace: Workspace, name: str) -> Sequence[Solution]:
    problem, path = workspace.problem, Path(name)
    if path.is_file() or (path.is_dir() and not matching(problem.solutions, name)):
        own = [s for s in problem.solutions if s.path.resolve() == path.resolve()]
        program = load_program(path, problem.languages, name)
        return own or [Solution(name, "writer", path.stem, path, program)]
    return named(problem.solutions, name, None)


def _answered_tests(workspace: Workspace) -> tuple[list[Test], list[Finding]]:
    tests, findings = [], []
    for test in workspace.problem.tests():
        typed = test.ans_path.is_file() or workspace.problem.interactor
        if typed or standing_agreement(workspace, test, workspace.input(test)):
            tests.append(test)
        else:
            message = "it is skipped, as it has no typed or agreed answer"
            findings.append(workspace.warning("no-answer", message, "run `pctool compare`", test))
    if not tests:
        remedy = "type a sample with its .ans, or run `pctool gen`"
        findings.append(workspace.finding("no-tests", "there is no test with an answer", remedy))
    return tests, findings
