"""The order of `check`. It changes no file."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from pctool.base.errors import MachineError
from pctool.base.findings import Finding, finding_from
from pctool.contest.solutions import Solution
from pctool.contest.suite.order import pretests, unknown_names
from pctool.execution.instrument.sanitizers import sanitized
from pctool.execution.jobs import EMPTY, Build
from pctool.execution.languages.programs import Program
from pctool.jury.agreement import compile_errors
from pctool.jury.answers import answer_finding, hint_answers, standing_agreement
from pctool.jury.check.answers import (
    precision_findings,
    rejected_answer_findings,
    saved_disagreements,
)
from pctool.jury.check.constant_answers import constant_findings
from pctool.jury.check.freshness import freshness_findings
from pctool.jury.check.graders import grader_findings
from pctool.jury.check.near_misses import near_miss_findings
from pctool.jury.check.replays import transcript_findings
from pctool.jury.check.results import CheckedTest, CheckReport, Judged
from pctool.jury.check.sanitizing import sanitizer_findings
from pctool.jury.check.solutions import quorum_findings, score_findings, solution_findings
from pctool.jury.check.strength import (
    bound_findings,
    bounds_reached,
    group_findings,
    strength_findings,
)
from pctool.jury.check.timing import time_advice, timing_findings
from pctool.jury.check.unit_tests import run_unit_tests
from pctool.jury.starters import starter_findings, starter_programs
from pctool.jury.validation import groups_of, valid_tests
from pctool.jury.waivers import Sifted, sift, waivers
from pctool.jury.workspace import Workspace


def check(workspace: Workspace) -> CheckReport:
    waivers(workspace)  # A faulty one is told before any work is done.
    _ = workspace.problem.label  # And so is one that two problems have.
    with workspace.editing() as workspace:
        findings = list(freshness_findings(workspace))
        is_generated = all(finding.code != "missing-test" for finding in findings)
        findings += _unknown_test_findings(workspace, is_generated)
        tests, unfit = _answered_tests(workspace)
        units = run_unit_tests(workspace)
        starters = starter_programs(workspace)
        _compile_together(workspace)
        broken = compile_errors(workspace, workspace.problem.solutions)
        unbuilt = {finding.solution for finding in broken}
        solutions = tuple(
            _judge(workspace, solution, () if solution.name in unbuilt else tests)
            for solution in workspace.problem.solutions
        )
        bounds, advice = bounds_reached(workspace, tests), time_advice(workspace, tests, solutions)
        findings += [
            *unfit,
            *units.findings,
            *broken,
            *quorum_findings(workspace, tests),
            *solution_findings(workspace, tests, solutions),
            *sanitizer_findings(workspace, tests, solutions),
            *_judging_findings(workspace, tests, solutions),
            *starter_findings(workspace, starters),
            *grader_findings(workspace, tests, solutions),
            *timing_findings(workspace, advice),
        ]
        if unfit:
            # What the other tests lack is beside the point: the unfit ones may have it.
            findings = [f for f in findings if f.code not in ("survivor", "fails-only-samples")]
        else:
            findings += [
                *score_findings(workspace, tests, solutions),
                *constant_findings(workspace, tests, solutions),
                *strength_findings(workspace, tests),
                *group_findings(workspace, tests),
                *bound_findings(workspace, bounds),
            ]
    sifted = sift(workspace, findings)
    standing = (*sifted.standing, *(() if unfit else _unused_waivers(workspace, sifted)))
    slug, config = workspace.problem.slug, workspace.problem.config
    scores = {j.solution.name: j.score(config, tests) for j in solutions if config.groups}
    report = CheckReport(slug, tests, solutions, bounds, advice, standing, sifted.waived, scores)
    early = frozenset(pretests(config, [each.test for each in tests]))
    return replace(report, unit_tests=units.passed, pretests=early)


def _unknown_test_findings(workspace: Workspace, is_generated: bool) -> Iterator[Finding]:
    """The contest's default need not fit every problem."""
    problem = workspace.problem
    for error in unknown_names(problem.config, problem.tests(), problem.locate, is_generated):
        if error.location and error.location.path.parent == problem.path:
            yield finding_from(error, problem.slug)


def _judging_findings(
    workspace: Workspace, tests: Sequence[CheckedTest], solutions: Sequence[Judged]
) -> Iterator[Finding]:
    """Of what decides a contestant's verdict: the answers, the checker and the interactor."""
    writers = [
        judged for judged in solutions if judged.solution.role == "writer" and judged.results
    ]
    hints, of_hints = hint_answers(workspace, {each.test: each.input for each in tests})
    yield from of_hints
    yield from rejected_answer_findings(workspace, tests, writers, hints)
    yield from precision_findings(workspace, tests, writers)
    yield from saved_disagreements(workspace)
    yield from near_miss_findings(workspace, tests, writers)
    yield from transcript_findings(workspace, tests)


def checked_programs(workspace: Workspace) -> list[Program]:
    """Those that `check` builds, in the order in which `build` needs them."""
    problem = workspace.problem
    solutions = (solution.program for solution in problem.solutions)
    sanitized_writers = filter(None, (sanitized(writer.program) for writer in problem.writers))
    return [*solutions, *sanitized_writers, *starter_programs(workspace)]


def _compile_together(workspace: Workspace) -> None:
    """So that no core waits. A missing compiler comes up again where its program is needed."""
    with suppress(MachineError):
        workspace.run("compiling", [Build(program) for program in checked_programs(workspace)])


def _answered_tests(workspace: Workspace) -> tuple[tuple[CheckedTest, ...], list[Finding]]:
    tests, inputs, findings = valid_tests(workspace)
    if not tests and not findings:
        remedy = "type tests/sample/1.in, or run `pctool gen`"
        findings.append(workspace.finding("no-tests", "there is no test", remedy))
    checked = []
    for test, given, groups in zip(tests, inputs, groups_of(workspace, tests, inputs), strict=True):
        if finding := answer_finding(workspace, test, given):
            findings.append(finding)
        if test.ans_path.is_file() or standing_agreement(workspace, test, given):
            checked.append(CheckedTest(test, given, workspace.answer(test) or EMPTY, groups))
    return tuple(checked), findings


def _judge(workspace: Workspace, solution: Solution, tests: Sequence[CheckedTest]) -> Judged:
    jobs = [workspace.judge_job(solution.program, each.input, each.answer) for each in tests]
    names = [each.test.name for each in tests]
    return Judged(solution, dict(zip(names, workspace.run(solution.name, jobs), strict=True)))


def _unused_waivers(workspace: Workspace, sifted: Sifted) -> Iterator[Finding]:
    """A bare code may be the contest's default for all problems, so only the others are told."""
    for waiver in sifted.unused:
        if waiver.subject:
            message = f"there is no {waiver.code} of '{waiver.subject}' to waive"
            remedy = "correct the name, or take it out of `waive`"
            location = workspace.problem.locate("waive")
            yield workspace.warning("unused-waiver", message, remedy, location=location)
