from typing import Annotated

import typer

from pctool.base.errors import UserError
from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.options import JobsOption, JsonOption, ProblemOption, SandboxOption
from pctool.cli.solution import SolutionArgument, only_workspace


def stress_command(
    solution: SolutionArgument,
    against: Annotated[
        str | None,
        typer.Option(metavar="SOLUTION", help="The one to trust. Default: another writer."),
    ] = None,
    params: Annotated[
        list[str] | None,
        typer.Option("-P", metavar="NAME=LOW..HIGH", help="Narrow a field, or fix it: n=5."),
    ] = None,
    seconds: Annotated[float, typer.Option(metavar="S", help="How long to search.")] = 30,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed tries other inputs.")] = 0,
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Find an input on which two solutions differ, and shrink it. No file is changed.

    \b
    Example:
      pctool stress carol.cpp --against slow/brute.py -P n=1..8
    """
    from pctool.cli.session import open_session
    from pctool.workflows.stress.workflow import Request, stress

    if not 0 < seconds < float("inf"):
        raise UserError(None, f"--seconds {seconds} is no time to search in", "try --seconds 30")
    with open_session(problem, as_json, jobs, sandbox) as session:
        workspace = only_workspace(session, solution)
        result = stress(workspace, Request(solution, against, params or (), seconds, seed))
        if not as_json and result.tried:
            outcome = "" if result.findings else ", and found no difference"
            judge = result.against or f"the {workspace.problem.judge_role}"
            tried = plural(result.tried, "input")
            output.say(f"Held {result.solution} to {judge} on {tried}{outcome}.")
        output.finish(
            result.findings,
            as_json,
            interrupted=result.interrupted,
            problem=workspace.problem.slug,
            solution=result.solution,
            against=result.against,
            inputs_tried=result.tried,
            input=None if result.input is None else result.input.decode(errors="backslashreplace"),
        )
