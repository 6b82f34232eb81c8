"""pctool harden"""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from pctool.base.errors import UserError
from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.options import JobsOption, JsonOption, ProblemOption, SandboxOption

if TYPE_CHECKING:
    from pctool.workflows.harden.workflow import Fate, Hardened


def harden_command(
    problem: ProblemOption = None,
    seconds: Annotated[
        float, typer.Option(min=0, metavar="S", help="How long to search, for each problem.")
    ] = 60,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed tries other inputs.")] = 0,
    jobs: JobsOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Search for tests that fail wrong, slow and mutated solutions, or split the writers.

    What it finds goes to tests/found/. Ctrl-C keeps all that was found so far.

    \b
    Example:
      pctool harden -p 4 --seconds 120
    """
    from pctool.cli.session import open_session
    from pctool.workflows.harden import workflow

    if not 0 < seconds < float("inf"):
        raise UserError(None, f"--seconds {seconds} is no time to search in", "try --seconds 60")
    results: list[Hardened] = []
    with open_session(problem, as_json, jobs, sandbox) as session:
        for folder in session.folders:
            alone = replace(session, folders=(folder,))
            results += alone.each(lambda bench: workflow.harden(bench, seconds, seed), _show)
            if interrupted := any(result.interrupted for result in results):
                break
        session.finish(interrupted=interrupted, problems=[_as_json(r) for r in results])


def _show(result: "Hardened") -> None:
    if fates := [fate for fate in result.fates if not fate.is_candidate]:
        output.table(("solution", "verdict", "test"), map(_row, fates))
    if result.added:
        output.table(("new test", "reason"), ((found.test, found.reason) for found in result.added))
    if result.dropped:
        output.say(f"  dropped, as other tests do their work: {', '.join(result.dropped)}")
    if result.mutants:
        share = result.mutants_failed / result.mutants
        output.say(f"  mutation score: {result.mutants_failed} of {result.mutants} ({share:.0%})")
    tried, added = plural(result.inputs_tried, "input"), plural(len(result.added), "test")
    output.say(f"  tried {tried}, added {added}")


def _row(fate: "Fate") -> tuple[output.Cell, ...]:
    name = f"{fate.solution} in group {fate.group}" if fate.group else fate.solution
    if fate.test is None:
        return name, output.Styled("survives", output.BAD), ""
    return name, output.Styled(fate.verdict, output.GOOD), fate.test


def _as_json(result: "Hardened") -> dict[str, object]:
    return {
        "problem": result.problem,
        "solutions": [
            {"solution": f.solution, "group": f.group, "verdict": f.verdict, "test": f.test}
            for f in result.fates
            if not f.is_candidate
        ],
        "added": [{"test": found.test, "reason": found.reason} for found in result.added],
        "dropped": result.dropped,
        "inputs_tried": result.inputs_tried,
        "mutants": result.mutants,
        "mutants_failed": result.mutants_failed,
    }
