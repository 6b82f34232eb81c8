"""The order of `check`. It changes no file."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pctool.base.errors import Location, MachineError
from pctool.base.findings import Finding
from pctool.contest.solutions import Solution
from pctool.execution.jobs import EMPTY, Build
from pctool.execution.programs import Program
from pctool.workflows.agreement import agree, compile_errors
from pctool.workflows.answers import answer_finding, standing_agreement
from pctool.workflows.bench import Bench
from pctool.workflows.check.freshness import freshness_findings
from pctool.workflows.check.probes import probe_findings
from pctool.workflows.check.results import CheckedTest, CheckReport, Judged
from pctool.workflows.check.solutions import quorum_findings, solution_findings
from pctool.workflows.check.strength import (
    bound_findings,
    bounds_reached,
    group_findings,
    strength_findings,
)
from pctool.workflows.check.timing import time_advice, timing_findings
from pctool.workflows.inputs import groups_of, invalidities, valid_tests
from pctool.workflows.templates import starter_findings, starter_programs


def check(bench: Bench) -> CheckReport:
    with bench.editing() as bench:
        findings = list(freshness_findings(bench))
        tests, unfit = _answered_tests(bench)
        starters = starter_programs(bench)
        _compile_together(bench, starters)
        broken = compile_errors(bench, bench.problem.solutions)
        unbuilt = {finding.solution for finding in broken}
        solutions = tuple(
            _judge(bench, solution, () if solution.name in unbuilt else tests)
            for solution in bench.problem.solutions
        )
        bounds, advice = bounds_reached(bench, tests), time_advice(bench, tests, solutions)
        findings += [
            *unfit,
            *broken,
            *quorum_findings(bench, tests),
            # The test that fails a survivor may only lack its answer.
            *(
                f
                for f in solution_findings(bench, tests, solutions)
                if not unfit or f.code != "survivor"
            ),
            *probe_findings(bench, tests),
            *starter_findings(bench, starters),
            *timing_findings(bench, advice),
            *_open_splits(bench),
        ]
        # While tests are unfit, what the rest lack is beside the point.
        if not unfit:
            findings += [
                *strength_findings(bench, tests),
                *group_findings(bench, tests),
                *bound_findings(bench, bounds),
            ]
    return CheckReport(bench.problem.slug, tests, solutions, bounds, advice, tuple(findings))


def _compile_together(bench: Bench, starters: Sequence[Program]) -> None:
    """So that no core waits. A missing compiler comes up again where its program is needed."""
    programs = [*starters, *(s.program for s in bench.problem.solutions)]
    with suppress(MachineError):
        bench.run("compiling", [Build(program) for program in programs])


def _answered_tests(bench: Bench) -> tuple[tuple[CheckedTest, ...], list[Finding]]:
    tests, inputs, findings = valid_tests(bench)
    if not tests and not findings:
        remedy = "type tests/sample/1.in, or run `pctool gen`"
        findings.append(bench.finding("no-tests", "there is no test", remedy))
    checked = []
    for test, given, groups in zip(tests, inputs, groups_of(bench, tests, inputs), strict=True):
        if finding := answer_finding(bench, test, given):
            findings.append(finding)
        if test.ans_path.is_file() or standing_agreement(bench, test, given):
            checked.append(CheckedTest(test, given, bench.answer(test) or EMPTY, groups))
    return tuple(checked), findings


def _judge(bench: Bench, solution: Solution, tests: Sequence[CheckedTest]) -> Judged:
    jobs = [bench.judge_job(solution.program, each.input, each.answer) for each in tests]
    names = [each.test.name for each in tests]
    return Judged(solution, dict(zip(names, bench.run(solution.name, jobs), strict=True)))


def _open_splits(bench: Bench) -> Iterator[Finding]:
    """An input on which `harden` saw the writers disagree is no test, yet shows one is wrong."""
    folder = bench.problem.path.resolve()
    for split in bench.suite.hardening.splits if bench.suite.hardening else ():
        path = (folder / split.file).resolve()
        if not path.is_relative_to(folder) or not path.is_file():
            continue
        given = bench.cleaned(bench.engine.store_file(path))
        if invalidities(bench, [given]) != [None] or not bench.problem.writers:
            continue
        if not agree(bench, [given])[0].agreed:
            yield bench.finding(
                "disagreement",
                f"the writers still do not agree on this input\n{split.detail}",
                "correct the solution that is wrong, or the spec if it should refuse the input",
                location=Location(path),
            )
