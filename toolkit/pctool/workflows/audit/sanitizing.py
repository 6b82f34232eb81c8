"""Undefined behaviour in the accepted C and C++ submissions, on the tests and on new ones."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pctool.base.findings import Finding
from pctool.contest.solutions import Solution
from pctool.execution.instrument.sanitizers import report_of, sanitized, sanitized_job
from pctool.execution.jobs import EMPTY, Blob, Verdict
from pctool.execution.languages.programs import Program
from pctool.jury.check.results import CheckedTest, Judged
from pctool.jury.difference import head, labelled
from pctool.workflows.audit.accepted import UNVOUCHED, VOUCHED
from pctool.workflows.audit.omissions import build_faults
from pctool.workflows.audit.present_tests import Judging
from pctool.workflows.audit.shrinking import Shrinker
from pctool.workflows.audit.work_copy import WorkCopy

_QUICK_SECONDS = 0.02
_BUDGET_SECONDS = 0.5  # of a submission's ordinary runs, on the tests that are not quick


@dataclass(frozen=True)
class Sanitized:
    findings: tuple[Finding, ...]
    unsound: frozenset[str]  # new tests whose answer no clean run stands behind


def sanitize(
    judging: Judging, shrinker: Shrinker, new: Sequence[CheckedTest], on_new: Sequence[Judged]
) -> Sanitized:
    copy, findings = judging.copy, []
    programs = {
        j.solution.name: p for j in judging.accepted if (p := sanitized(j.solution.program))
    }
    faults = dict(zip(programs, build_faults(copy, list(programs.values())), strict=True))
    if unbuilt := [f"{name}: {fault}" for name, fault in faults.items() if fault]:
        message = "some accepted submissions cannot be run under sanitizers"
        remedy = "install the compiler's libasan and libubsan"
        findings.append(copy.finding("not-sanitized", message, remedy, detail=unbuilt))
    programs = {name: program for name, program in programs.items() if not faults[name]}
    later = {each.solution.name: each for each in on_new}
    # Submissions that overflow alike agree on a wrong answer.
    unsound = set(new) if later and later.keys() <= programs.keys() else set()
    for judged in (each for each in judging.accepted if each.solution.name in programs):
        solution, program = judged.solution, programs[judged.solution.name]
        reports = _reports(copy, program, _affordable(judging.tests, judged))
        if solution.name in later:
            chosen = {*_affordable(new, later[solution.name]), *unsound}
            own = _reports(copy, program, [each for each in new if each in chosen])
            unsound &= own.keys()
            reports = reports or own
        if reports:
            findings.append(_finding(copy, shrinker, solution, program, reports))
    return Sanitized(tuple(findings), frozenset(each.test.name for each in unsound))


def _affordable(tests: Sequence[CheckedTest], judged: Judged) -> list[CheckedTest]:
    """The quick tests, and the largest of the others, as arrays overflow on those."""
    chosen, spent = [], 0.0
    for each in sorted(tests, key=lambda each: -each.input.size):
        result = judged.results.get(each.test.name)
        if result and result.run.status in (Verdict.AC, Verdict.RTE):
            cost = result.run.cpu if result.run.cpu > _QUICK_SECONDS else 0
            if not cost or spent < _BUDGET_SECONDS:
                chosen.append(each)
                spent += cost
    return chosen


def _said(copy: WorkCopy, program: Program, cases: Sequence[tuple[Blob, Blob]]) -> list[str | None]:
    workspace, title = copy.workspace, f"{program.name} under sanitizers"
    jobs = [sanitized_job(workspace.judge_job(program, *case), program) for case in cases]
    if copy.problem.has_interaction:
        return [report_of(program, result.run) for result in workspace.run(title, jobs)]
    return [report_of(program, run) for run in workspace.run(title, [job.run for job in jobs])]


def _reports(
    copy: WorkCopy, program: Program, tests: Sequence[CheckedTest]
) -> dict[CheckedTest, str]:
    said = _said(copy, program, [(each.input, each.answer) for each in tests])
    return {each: report for each, report in zip(tests, said, strict=True) if report}


def _finding(
    copy: WorkCopy,
    shrinker: Shrinker,
    solution: Solution,
    program: Program,
    reports: Mapping[CheckedTest, str],
) -> Finding:
    first = min(reports, key=lambda each: each.input.size)

    def alike(inputs: Sequence[Blob]) -> list[bool]:
        said = _said(copy, program, [(given, EMPTY) for given in inputs])
        return [_place(report) == _place(reports[first]) for report in said]

    small = shrinker.shrunk(first.input, alike)
    [report] = _said(copy, program, [(small, first.answer)])
    is_new = first.test.kind == "found"
    name = None if is_new else copy.test_name(first.test)
    where = name or (VOUCHED if shrinker.is_vouched else UNVOUCHED)
    label = "input" if is_new or small == first.input else "shrunk input"
    finding = copy.about(
        solution,
        "undefined-behaviour",
        f"this accepted submission has undefined behaviour on {where}",
        "correct it, as another compiler may make it print something else",
        is_error=shrinker.is_vouched or not is_new,
        test=name,
        detail=[
            report or reports[first],
            *labelled(label, head(copy.workspace, small)),
            copy.saved(small),
        ],
    )
    return shrinker.habits.remarked(finding, small) if is_new else finding


def _place(report: str | None) -> str | None:
    """The numbers in a report change with the input; its file and line do not."""
    return report and re.split(r"(?<=\d):\D|: runtime", report)[0]
