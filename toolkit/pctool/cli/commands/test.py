from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from pctool.base.findings import exit_status
from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.options import JobsOption, JsonOption, ProblemOption, SandboxOption
from pctool.cli.solution import SolutionArgument, narrow_to_file

if TYPE_CHECKING:
    from pctool.workflows.test import Result, Verdicts


def test_command(
    solution: SolutionArgument,
    tests: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TEST]...", help="Names, folders or patterns. Default: all."),
    ] = None,
    fail_fast: Annotated[
        bool, typer.Option("--fail-fast", help="Stop at the first test that it fails.")
    ] = False,
    sanitize: Annotated[
        bool, typer.Option("--sanitize", help="Look for undefined behaviour in C and C++.")
    ] = False,
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show a solution's verdict, CPU time and memory on the tests, and its score.

    \b
    Example:
      pctool test alice --problem 4
      pctool test carol.cpp sample 'corner/big-*' --sanitize
    """
    from pctool.cli.session import open_session
    from pctool.workflows.test import Options, test_solution

    with open_session(problem, as_json, jobs, sandbox) as session:
        narrow_to_file(session, solution)
        options = Options(tests or (), fail_fast, sanitize, session.require_solutions([solution]))
        tested = session.each(lambda workspace: test_solution(workspace, solution, options), _show)
        if not as_json:
            # An expected failure is not shown as an error, but the status still tells of it.
            expected = {r.finding for t in tested for r in t.results if r.is_expected}
            output.show_findings([f for f in session.findings if f not in expected])
            raise output.Finished(exit_status(session.findings))
        session.finish(
            results=[_as_json(t.problem, result) for t in tested for result in t.results],
            scores=[
                {"problem": t.problem, "solution": name, "score": own.total, "groups": own.groups}
                for t in tested
                for name, own in t.scores.items()
            ],
        )


def _show(verdicts: "Verdicts") -> None:
    by_solution: dict[str, list[Result]] = {}
    for result in verdicts.results:
        by_solution.setdefault(result.solution.name, []).append(result)
    for name, results in by_solution.items():
        rows = [(name, r.test.name, _verdict(r), *_usage([r])) for r in results]
        output.table(("solution", "test", "verdict", "CPU s", "MiB"), rows, right=(3, 4))
        if verdicts.points:
            _show_groups(verdicts, name, results)
        left = verdicts.chosen - len(results)
        stopped = f"; stopped with {plural(left, 'test')} to go" if left else ""
        output.say(f"  {_passed(results)} passed{stopped}")
        if score := verdicts.scores.get(name):
            output.say(f"  {name} scores {score.total:g} of {verdicts.full_score:g}")
        _show_expected(name, results, is_whole=score is not None)


def _verdict(result: "Result") -> output.Cell:
    verdict = result.judged.verdict
    return f"{verdict}, expected" if result.is_expected else output.verdict_cell(verdict)


def _usage(results: Sequence["Result"]) -> tuple[str, str]:
    runs = [result.judged.run for result in results]
    return f"{max(run.cpu for run in runs):.3f}", f"{max(run.memory for run in runs):.1f}"


def _passed(results: Sequence["Result"]) -> str:
    return f"{sum(result.judged.verdict == 'AC' for result in results)} of {len(results)}"


def _show_groups(verdicts: "Verdicts", name: str, results: Sequence["Result"]) -> None:
    rows, score = [], verdicts.scores.get(name)
    for group, points in verdicts.points.items():
        if own := [result for result in results if group in result.groups]:
            telling = next((result for result in own if result.judged.verdict != "AC"), own[0])
            earned = f"{score.groups[group]:g} of {points:g}" if score else "-"
            rows.append((group, _passed(own), _verdict(telling), *_usage(own), earned))
    output.say()
    header = ("subtask", "passed", "verdict", "CPU s", "MiB", "points")
    output.table(header, rows, right=(1, 3, 4, 5))


def _show_expected(name: str, results: Sequence["Result"], is_whole: bool) -> None:
    expected = [result for result in results if result.is_expected]
    if findings := [result.finding for result in expected if result.finding]:
        counts = Counter(result.judged.verdict for result in expected)
        kinds = ", ".join(f"{verdict} on {plural(n, 'test')}" for verdict, n in counts.items())
        output.say(f"  {name} fails as expected: {kinds}")
        # Only the smallest test with a WA has its input shown.
        fullest = max(findings, key=lambda f: ("input:" in f.detail, bool(f.detail)))
        for line in (fullest.message, *fullest.detail.splitlines()):
            output.say("    ", line)
    elif is_whole and all(
        r.solution.role != "writer" and r.judged.verdict == "AC" for r in results
    ):
        output.say(f"  {name} is meant to fail, and no test fails it yet; run `pctool harden`")


def _as_json(problem: str, result: "Result") -> dict[str, object]:
    from pctool.contest.scoring import share_of

    return {
        "problem": problem,
        "solution": result.solution.name,
        "test": result.test.name,
        "verdict": str(result.judged.verdict),
        "expected_failure": result.is_expected,
        "share": share_of(result.judged),
        "cpu_seconds": round(result.judged.run.cpu, 4),
        "memory_mib": round(result.judged.run.memory, 2),
    }
