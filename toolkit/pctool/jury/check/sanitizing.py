"""Running the C and C++ writers under sanitizers: they may be right only by luck."""

from collections.abc import Generator, Iterator, Sequence

from pctool.base.findings import Finding
from pctool.base.text import plural
from pctool.execution.instrument.sanitizers import (
    failed_to_start,
    report_of,
    sanitized,
    sanitized_job,
)
from pctool.execution.jobs import Build, Verdict
from pctool.execution.languages.programs import Program
from pctool.jury.check.results import CheckedTest, Judged
from pctool.jury.workspace import Workspace

_QUICK_SECONDS = 0.05
_BUDGET_SECONDS = 3.0  # of a writer's ordinary runs, on the tests that are not quick


def sanitizer_findings(
    workspace: Workspace, tests: Sequence[CheckedTest], solutions: Sequence[Judged]
) -> Iterator[Finding]:
    writers = [each for each in solutions if each.solution.role == "writer" and each.results]
    stopped: list[list[CheckedTest]] = []
    for judged in writers:
        if program := sanitized(judged.solution.program):
            name, chosen = judged.solution.name, _chosen(tests, judged)
            stopped.append((yield from _findings(workspace, name, program, chosen)))
    if len(stopped) == len(writers) and all(stopped) and not workspace.problem.interactor:
        yield from _unsound_answers(workspace, [each for some in stopped for each in some])


def _unsound_answers(workspace: Workspace, tests: Sequence[CheckedTest]) -> Iterator[Finding]:
    """Writers that overflow alike agree on a wrong answer, which no waiver may let through."""
    if agreed := [each.test for each in tests if not each.test.ans_path.is_file()]:
        yield workspace.finding(
            "unsound-answer",
            "its answer rests only on writers that have undefined behaviour",
            "correct one of them, or add a writer in another language",
            agreed[0],
        )


def _chosen(tests: Sequence[CheckedTest], judged: Judged) -> list[CheckedTest]:
    """The quick tests, and as many others as the budget allows: arrays overflow on the largest."""
    chosen, spent = [], 0.0
    for each in sorted(tests, key=lambda each: -each.input.size):
        run = judged.results[each.test.name].run
        if run.status not in (Verdict.AC, Verdict.RTE):
            continue
        if run.cpu <= _QUICK_SECONDS:
            chosen.append(each)
        elif spent < _BUDGET_SECONDS:
            chosen.append(each)
            spent += run.cpu
    return chosen[::-1]


def _findings(
    workspace: Workspace, name: str, program: Program, tests: Sequence[CheckedTest]
) -> Generator[Finding, None, list[CheckedTest]]:
    """Returns the tests on which a sanitizer stopped it."""
    build = workspace.engine.one(Build(program))
    jobs = [
        sanitized_job(workspace.judge_job(program, each.input, each.answer), program)
        for each in (tests if build.ok else ())
    ]
    runs = [result.run for result in workspace.run(f"{name} under sanitizers", jobs)]
    obstacles = [run.message for run in runs if failed_to_start(run)]
    if obstacles or not build.ok:
        yield workspace.warning(
            "not-sanitized",
            f"{name} cannot be run under sanitizers\n{(obstacles or [build.message])[0][:1000]}",
            "install the compiler's libasan and libubsan, and lift any `ulimit -v`",
            solution=name,
        )
        return []
    reports = [
        (t, said) for t, r in zip(tests, runs, strict=True) if (said := report_of(program, r))
    ]
    if reports:
        each, said = reports[0]
        yield workspace.finding(
            "undefined-behaviour",
            f"{name} has undefined behaviour on {plural(len(reports), 'test')}\n{said}",
            "correct it, as a judge's compiler may make it print something else",
            each.test,
            solution=name,
        )
    return [each for each, _ in reports]
