"""The order of `check`. It changes no file."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pctool.base.errors import Location, MachineError
from pctool.base.findings import Finding
from pctool.contest.solutions import Solution
from pctool.execution.jobs import EMPTY, Build
from pctool.execution.languages.programs import Program
from pctool.jury.agreement import agree, compile_errors
from pctool.jury.answers import answer_finding, standing_agreement
from pctool.jury.check.freshness import freshness_findings
from pctool.jury.check.probes import probe_findings
from pctool.jury.check.results import CheckedTest, CheckReport, Judged
from pctool.jury.check.solutions import quorum_findings, solution_findings
from pctool.jury.check.strength import (
    bound_findings,
    bounds_reached,
    group_findings,
    strength_findings,
)
from pctool.jury.check.timing import time_advice, timing_findings
from pctool.jury.starters import starter_findings, starter_programs
from pctool.jury.validation import groups_of, invalidities, valid_tests
from pctool.jury.workspace import Workspace


def check(workspace: Workspace) -> CheckReport:
    with workspace.editing() as workspace:
        findings = list(freshness_findings(workspace))
        tests, unfit = _answered_tests(workspace)
        starters = starter_programs(workspace)
        _compile_together(workspace, starters)
        broken = compile_errors(workspace, workspace.problem.solutions)
        unbuilt = {finding.solution for finding in broken}
        solutions = tuple(
            _judge(workspace, solution, () if solution.name in unbuilt else tests)
            for solution in workspace.problem.solutions
        )
        bounds, advice = bounds_reached(workspace, tests), time_advice(workspace, tests, solutions)
        findings += [
            *unfit,
            *broken,
            *quorum_findings(workspace, tests),
            # The test that fails a survivor may only lack its answer.
            *(
                f
                for f in solution_findings(workspace, tests, solutions)
                if not unfit or f.code != "survivor"
            ),
            *probe_findings(workspace, tests),
            *starter_findings(workspace, starters),
            *timing_findings(workspace, advice),
            *_open_splits(workspace),
        ]
        # While tests are unfit, what the rest lack is beside the point.
        if not unfit:
            findings += [
                *strength_findings(workspace, tests),
                *group_findings(workspace, tests),
                *bound_findings(workspace, bounds),
            ]
    return CheckReport(workspace.problem.slug, tests, solutions, bounds, advice, tuple(findings))


def _compile_together(workspace: Workspace, starters: Sequence[Program]) -> None:
    """So that no core waits. A missing compiler comes up again where its program is needed."""
    programs = [*starters, *(s.program for s in workspace.problem.solutions)]
    with suppress(MachineError):
        workspace.run("compiling", [Build(program) for program in programs])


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


def _open_splits(workspace: Workspace) -> Iterator[Finding]:
    """An input on which `harden` saw the writers disagree is no test, yet shows one is wrong."""
    folder = workspace.problem.path.resolve()
    for split in workspace.suite.hardening.splits if workspace.suite.hardening else ():
        path = (folder / split.file).resolve()
        if not path.is_relative_to(folder) or not path.is_file():
            continue
        given = workspace.cleaned(workspace.engine.store_file(path))
        if invalidities(workspace, [given]) != [None] or not workspace.problem.writers:
            continue
        if not agree(workspace, [given])[0].agreed:
            yield workspace.finding(
                "disagreement",
                f"the writers still do not agree on this input\n{split.detail}",
                "correct the solution that is wrong, or the spec if it should refuse the input",
                location=Location(path),
            )
