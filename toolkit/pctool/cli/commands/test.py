from typing import TYPE_CHECKING, Annotated

import typer

from pctool.base.errors import UserError
from pctool.cli import output
from pctool.cli.options import JobsOption, JsonOption, ProblemOption, SandboxOption

if TYPE_CHECKING:
    from pctool.workflows.test import Result, Verdicts


def test_command(
    solution: Annotated[
        str, typer.Argument(metavar="SOLUTION", help="A writer's name, or any source file.")
    ],
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show a solution's verdict, CPU time and memory on every test, and its score.

    \b
    Example:
      pctool test alice --problem 4
    """
    from pathlib import Path

    from pctool.cli.session import open_session
    from pctool.workflows.test import test_solution

    with open_session(problem, as_json, jobs, sandbox) as session:
        if len(session.folders) > 1 and Path(solution).is_file():
            session.folders = session.contest.select(None, Path(solution))
            if len(session.folders) > 1:
                raise UserError(None, f"which problem is {solution} for?", "name it with --problem")
        session.named |= Path(solution).is_file()
        lenient = session.require_solutions([solution])
        tested = session.each(lambda workspace: test_solution(workspace, solution, lenient), _show)
        session.finish(
            results=[_as_json(t.problem, result) for t in tested for result in t.results],
            scores=[
                {"problem": t.problem, "solution": name, "score": own.total, "groups": own.groups}
                for t in tested
                for name, own in t.scores.items()
            ],
        )


def _show(verdicts: "Verdicts") -> None:
    rows: list[list[output.Cell]] = [
        [
            result.solution,
            result.test.name,
            output.verdict_cell(result.judged.verdict),
            f"{result.judged.run.cpu:.3f}",
            f"{result.judged.run.memory:.1f}",
        ]
        for result in verdicts.results
    ]
    if rows:
        output.table(("solution", "test", "verdict", "CPU s", "MiB"), rows, right=(3, 4))
    passed = sum(result.judged.verdict == "AC" for result in verdicts.results)
    output.say(f"  {passed} of {len(rows)} passed")
    for name, score in verdicts.scores.items():
        groups = ", ".join(f"{group}: {points:g}" for group, points in score.groups.items())
        total = f"  {name} scores {score.total:g} of {verdicts.full_score:g}"
        output.say(f"{total} ({groups})" if groups else total)


def _as_json(problem: str, result: "Result") -> dict[str, object]:
    from pctool.contest.scoring import share_of

    return {
        "problem": problem,
        "solution": result.solution,
        "test": result.test.name,
        "verdict": str(result.judged.verdict),
        "share": share_of(result.judged),
        "cpu_seconds": round(result.judged.run.cpu, 4),
        "memory_mib": round(result.judged.run.memory, 2),
    }
