"""`report`: gathering all that is known of each problem, however broken it is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pctool.base.errors import PctoolError
from pctool.base.files import write_atomically
from pctool.base.findings import Finding
from pctool.contest.config.plan import PlanEntry
from pctool.contest.contest import ProblemFolder
from pctool.contest.problem import Problem
from pctool.contest.suite.lock import Lock, Tuning
from pctool.jury.check.readiness import check
from pctool.jury.check.results import CheckedTest, CheckReport, Judged
from pctool.jury.standing import broken_standing, standing
from pctool.jury.workspace import Workspace
from pctool.rendering.report.figures import Figure, figure_in
from pctool.rendering.report.page import report_page
from pctool.rendering.report.sheets import Cell, Searched, Sheet, SolutionColumn, TestRow
from pctool.spec.validate.validator import read_document

_MOST_PICTURES = 8
_LARGEST_PICTURED_BYTES = 5000


def write_report(
    path: Path, title: str, sheets: Sequence[Sheet], findings: Sequence[Finding] = ()
) -> None:
    write_atomically(path, report_page(title, sheets, findings))


def broken_sheet(folder: ProblemFolder, error: PctoolError) -> Sheet:
    state = broken_standing(folder, error)
    return Sheet(folder.number, folder.slug, folder.slug, "broken", state.next_step, state.findings)


def sheet_of(workspace: Workspace) -> Sheet:
    problem, config = workspace.problem, workspace.problem.config
    sheet = Sheet(problem.number, problem.slug, config.name, config.status, "", (), problem.label)
    if config.status == "revoked":
        return sheet
    checked, lock = check(workspace), problem.lock()
    state = standing(workspace, checked)
    return replace(
        sheet,
        next_step=state.next_step,
        findings=state.details,
        waived=checked.waived,
        difficulty=config.difficulty or "",
        ready=state.ready,
        solved=state.solved,
        time_limit=config.time_limit,
        suggested_limit=checked.time.suggested if checked.time else None,
        tests=tuple(_row(each, lock, checked) for each in checked.tests),
        solutions=tuple(_column(judged) for judged in checked.solutions),
        searches=tuple(_searches(problem, lock)),
        bounds=checked.bounds,
        hardening=lock.hardening,
        figures=_figures(workspace, checked),
        points={group.name: group.points for group in config.groups},
        scores=checked.scores,
    )


def _row(each: CheckedTest, lock: Lock, checked: CheckReport) -> TestRow:
    record = lock.tests.get(each.test.name)
    reason = record.origin.reason if record and record.origin else ""
    is_pretest = each.test.name in checked.pretests
    return TestRow(each.test.name, each.input.size, each.groups, reason, is_pretest)


def _column(judged: Judged) -> SolutionColumn:
    cells = {
        test: Cell(result.verdict, result.run.cpu, result.run.memory, result.message[:200])
        for test, result in judged.results.items()
    }
    solution = judged.solution
    return SolutionColumn(
        solution.name, solution.role, solution.program.language.time_factor, cells
    )


def _searches(problem: Problem, lock: Lock) -> Iterator[Searched]:
    for entry in problem.config.generate or ():
        for name in (f"generated/{stem}" for stem in entry.stems()):
            origin = lock.tests[name].origin if name in lock.tests else None
            if origin and origin.tuning:
                yield Searched(name, tuple(_goal_lines(entry, origin.tuning)), origin.tuning)


def _goal_lines(entry: PlanEntry, tuning: Tuning) -> Iterator[str]:
    for goal in entry.search_goals():
        yield f"{goal.metric} = {tuning.metrics.get(goal.metric, '?')}; wanted {goal.wanted}"
    if entry.kill:
        yield f"wanted {entry.kill} to fail"


def _figures(workspace: Workspace, checked: CheckReport) -> dict[str, Figure]:
    """Those with the most to see, in the tests' order."""
    spec = workspace.problem.spec
    figures = {
        each.test.name: figure
        for each in checked.tests
        if spec and each.input.size <= _LARGEST_PICTURED_BYTES
        if (figure := figure_in(spec, read_document(spec, workspace.engine.read(each.input))))
    }
    shown = sorted(figures, key=lambda name: -figures[name].size)[:_MOST_PICTURES]
    return {name: figure for name, figure in figures.items() if name in shown}
