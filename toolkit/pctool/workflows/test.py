"""`test`: one solution's verdict on every test, or on some."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pctool.base.errors import MachineError
from pctool.base.findings import Finding, finding_from
from pctool.contest.expectations import permitted, surprises
from pctool.contest.groups import declared_groups
from pctool.contest.problem import Problem
from pctool.contest.scoring import Score, full_score, score, share_of
from pctool.contest.solutions import Solution, matching
from pctool.contest.suite.order import pretests
from pctool.contest.suite.tests import Test
from pctool.execution.instrument.sanitizers import (
    failed_to_start,
    report_of,
    sanitized,
    sanitized_job,
)
from pctool.execution.jobs import EMPTY, Blob, Build, Judge, JudgeResult, Verdict
from pctool.jury.agreement import compile_errors
from pctool.jury.answers import standing_agreement
from pctool.jury.difference import difference, head, labelled
from pctool.jury.failures import failure_finding
from pctool.jury.lookup import solutions_named, tests_matching, unknown_test
from pctool.jury.validation import groups_of
from pctool.jury.workspace import Workspace


@dataclass(frozen=True)
class Options:
    tests: Sequence[str] = ()  # by default, all
    fail_fast: bool = False
    sanitize: bool = False
    lenient: bool = False  # a problem that lacks the solution, or a test, gets only a warning


@dataclass(frozen=True)
class _Case:
    test: Test
    input: Blob
    answer: Blob
    groups: tuple[str, ...]


@dataclass(frozen=True)
class Result:
    solution: Solution
    test: Test
    groups: tuple[str, ...]
    judged: JudgeResult
    finding: Finding | None
    is_expected: bool  # a failure that a wrong or a slow solution is meant to have


@dataclass(frozen=True)
class Verdicts:
    problem: str
    results: tuple[Result, ...]
    findings: tuple[Finding, ...]
    scores: Mapping[str, Score] = field(default_factory=dict)  # of those that ran every test
    full_score: float = 0
    points: Mapping[str, float] = field(default_factory=dict)  # of each group
    chosen: int = 0  # how many tests each solution was to run


def test_solution(workspace: Workspace, name: str, options: Options) -> Verdicts:
    problem = workspace.problem
    if options.lenient and not Path(name).exists() and not matching(problem.solutions, name):
        absent = workspace.warning("no-writer", f"there is no solution '{name}' here", "add one")
        return Verdicts(problem.slug, (), (absent,))
    solutions = solutions_named(problem, name)
    with workspace.editing() as workspace:
        every = problem.tests()
        tests, findings = _chosen_tests(workspace, every, options)
        cases, unanswered = _answered(workspace, tests) if tests or not options.tests else ([], [])
    findings += unanswered + compile_errors(workspace, solutions)
    results: list[Result] = []
    scores = {}
    for solution in solutions:
        own, found = _tested(workspace, solution, cases, options)
        results += own
        findings += found
        # Under sanitizers the limits are wider, so no judge would give that score.
        if own and len(tests) == len(every) and len(own) == len(cases) and not options.sanitize:
            shares = {result.test.name: share_of(result.judged) for result in own}
            groups = {result.test.name: result.groups for result in own}
            scores[solution.name] = score(problem.config, shares, groups)
    points = {group.name: group.points for group in problem.config.groups}
    full = full_score(problem.config)
    return Verdicts(problem.slug, tuple(results), tuple(findings), scores, full, points, len(cases))


def _chosen_tests(
    workspace: Workspace, every: Sequence[Test], options: Options
) -> tuple[list[Test], list[Finding]]:
    chosen: set[Test] = set()
    findings = []
    for name in options.tests:
        early = pretests(workspace.problem.config, every) if name == "pretests" else set()
        chosen.update(found := [t for t in every if t.name in early] or tests_matching(every, name))
        if not found:
            error = unknown_test(every, name)
            if not options.lenient:
                raise error
            findings.append(workspace.warning(error.code, error.message, error.remedy))
    return [test for test in every if test in chosen or not options.tests], findings


def _answered(workspace: Workspace, chosen: Sequence[Test]) -> tuple[list[_Case], list[Finding]]:
    inputs, findings = {}, []
    for test in chosen:
        given = workspace.input(test)
        typed = test.ans_path.is_file() or workspace.problem.interactor
        if typed or standing_agreement(workspace, test, given):
            inputs[test] = given
        else:
            message = "it is skipped, as it has no typed or agreed answer"
            findings.append(workspace.warning("no-answer", message, "run `pctool compare`", test))
    if not inputs:
        remedy = "type a sample with its .ans, or run `pctool gen`"
        findings.append(workspace.finding("no-tests", "there is no test with an answer", remedy))
    groups = groups_of(workspace, list(inputs), list(inputs.values()))
    return [
        _Case(test, given, workspace.answer(test) or EMPTY, names)
        for (test, given), names in zip(inputs.items(), groups, strict=True)
    ], findings


def _tested(
    workspace: Workspace, solution: Solution, cases: Sequence[_Case], options: Options
) -> tuple[list[Result], list[Finding]]:
    jobs = [workspace.judge_job(solution.program, case.input, case.answer) for case in cases]
    findings: list[Finding] = []
    if options.sanitize:
        jobs, findings = _under_sanitizers(workspace, solution, jobs)
    judgements = list(_judged(workspace, solution, jobs, options.fail_fast))
    pairs = list(zip(cases, judgements, strict=False))
    if options.sanitize and (stuck := [j.run for j in judgements if failed_to_start(j.run)]):
        return [], [_cannot_sanitize(workspace, solution, stuck[0].message)]
    wrong = [case for case, judged in pairs if judged.verdict is Verdict.WA]
    smallest = min(wrong, key=lambda case: case.input.size, default=None)
    results = []
    for case, judged in pairs:
        said = report_of(solution.program, judged.run) if options.sanitize else None
        if said:
            finding: Finding | None = _undefined(workspace, solution, case.test, said)
        else:
            finding = _finding(workspace, solution, case, judged, explained=case is smallest)
        is_expected = _is_expected(workspace.problem, solution, case, judged.verdict)
        results.append(Result(solution, case.test, case.groups, judged, finding, is_expected))
    # Only the first few findings of a kind are shown, and the explained one must be among them.
    ordered = sorted(results, key=lambda r: not (smallest and r.test is smallest.test))
    return results, findings + [result.finding for result in ordered if result.finding]


def _under_sanitizers(
    workspace: Workspace, solution: Solution, jobs: list[Judge]
) -> tuple[list[Judge], list[Finding]]:
    program = sanitized(solution.program)
    if program is None:
        message = f"{solution.name} is run as usual, as it is not C or C++"
        remedy = "leave out --sanitize"
        return jobs, [workspace.warning("not-sanitized", message, remedy, solution=solution.name)]
    plain, build = workspace.run("compiling", [Build(solution.program), Build(program)])
    if plain.ok and not build.ok:
        return [], [_cannot_sanitize(workspace, solution, build.message)]
    return [sanitized_job(job, program) for job in jobs], []


def _cannot_sanitize(workspace: Workspace, solution: Solution, cause: str) -> Finding:
    message = f"{solution.name} cannot be run under sanitizers\n{cause[:1000]}"
    remedy = "install the compiler's libasan and libubsan, and lift any `ulimit -v`"
    error = MachineError(None, message, remedy, code="not-sanitized")
    return replace(finding_from(error, workspace.problem.slug), solution=solution.name)


def _judged(
    workspace: Workspace, solution: Solution, jobs: Sequence[Judge], fail_fast: bool
) -> Iterator[JudgeResult]:
    if not fail_fast:
        yield from workspace.run(solution.name, jobs)
        return
    with workspace.progress.task(f"{workspace.problem.slug}: {solution.name}", len(jobs)) as task:
        for judged in workspace.engine.stream(jobs, ahead=workspace.engine.jobs):
            task.advance()
            yield judged
            if judged.verdict is not Verdict.AC:
                return


def _undefined(workspace: Workspace, solution: Solution, test: Test, report: str) -> Finding:
    message = f"{solution.name} has undefined behaviour on {test.name}\n{report}"
    remedy = "correct it, as a judge's compiler may make it print something else"
    return workspace.finding("undefined-behaviour", message, remedy, test, solution=solution.name)


def _finding(
    workspace: Workspace, solution: Solution, case: _Case, judged: JudgeResult, explained: bool
) -> Finding | None:
    if judged.verdict in (Verdict.AC, Verdict.CE):
        return None
    lines = [judged.message]
    if explained:
        lines += labelled("input", head(workspace, case.input))
    if explained and not workspace.problem.has_interaction:
        lines += difference(workspace, judged.run.stdout, case.answer)
    lines += judged.transcript.splitlines()
    return failure_finding(workspace, solution, case.test, judged.verdict, "\n".join(lines))


def _is_expected(problem: Problem, solution: Solution, case: _Case, verdict: Verdict) -> bool:
    if solution.role == "writer" or verdict in (Verdict.AC, Verdict.CE, Verdict.JE):
        return False
    must_pass = declared_groups(problem).get(solution.name, frozenset())
    return (
        verdict in permitted(problem, solution)
        and must_pass.isdisjoint(case.groups)
        and not any(each.test for each in surprises(problem, solution, {case.test: verdict}))
    )
