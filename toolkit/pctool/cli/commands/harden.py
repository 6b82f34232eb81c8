"""pctool harden"""

from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pctool.base.errors import UserError
from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.isolation import open_isolated_session, percent
from pctool.cli.options import JobsOption, JsonOption, ProblemOption

if TYPE_CHECKING:
    from pctool.fuzz.session import Fate, Hardened
    from pctool.jury.workspace import Workspace
    from pctool.workflows.harden import Accepted, FalsePositives

_SECONDS = 60


def harden_command(
    problem: ProblemOption = None,
    seconds: Annotated[
        float | None,
        typer.Option(min=0, metavar="S", help="How long to search, for each problem. Default: 60."),
    ] = None,
    trials: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Inputs to try. Without --seconds, runs repeat."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed tries other inputs.")] = 0,
    candidates: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also try to catch these programs, if they pass now."),
    ] = None,
    jobs: JobsOption = None,
    sandbox: Annotated[
        bool | None,
        typer.Option(
            "--sandbox/--no-sandbox", help="Isolate programs. Default: only with --candidates."
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Search for tests that catch wrong, slow and mutated solutions, and for disagreements.

    What it finds goes to tests/found/. Ctrl-C keeps the tests that are already saved.

    \b
    Example:
      pctool harden -p 4 --seconds 120
      pctool harden --candidates candidates.jsonl
    """
    from pctool.fuzz.session import Request, harden
    from pctool.jury.candidates.roster import open_roster
    from pctool.workflows.harden import harden_against

    if seconds is not None and not 0 < seconds < float("inf"):
        raise UserError(None, f"--seconds {seconds} is no time to search in", "try --seconds 60")
    request = Request(seconds or (None if trials else _SECONDS), trials, seed)
    results: list[Hardened] = []
    rates: dict[str, FalsePositives | None] = {}
    isolated = candidates is not None if sandbox is None else sandbox
    with open_isolated_session(problem, as_json, jobs, isolated) as session, ExitStack() as stack:
        roster = None
        if candidates is not None:
            roster = stack.enter_context(open_roster(candidates, session.contest, session.folders))
            session.findings += roster.findings

        def work(workspace: "Workspace") -> "Hardened":
            if roster is None:
                return harden(workspace, request)
            result, rates[workspace.problem.slug] = harden_against(workspace, roster, request)
            return result

        for folder in session.folders:
            alone = replace(session, folders=(folder,))
            results += alone.each(work, lambda result: _show(result, rates.get(result.problem)))
            if interrupted := any(result.interrupted for result in results):
                break
        problems = [_as_json(r) | _rates_as_json(rates.get(r.problem)) for r in results]
        session.finish(interrupted=interrupted, problems=problems)


def _show(result: "Hardened", rates: "FalsePositives | None") -> None:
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
    if rates:
        output.say(f"  false positives: {_rate(rates.before)} before, {_rate(rates.after)} after")


def _rate(accepted: "Accepted") -> str:
    share = percent(accepted.false_positive_rate)
    return f"{accepted.wrong:,} of {accepted.passing:,} passing candidates ({share})"


def _rates_as_json(rates: "FalsePositives | None") -> dict[str, object]:
    if rates is None:
        return {}
    times = {"before": rates.before, "after": rates.after}
    return {
        "candidates": rates.candidates,
        "passing": {time: accepted.passing for time, accepted in times.items()},
        "false_positive_rate": {time: each.false_positive_rate for time, each in times.items()},
        "exposed": [asdict(each) for each in rates.exposed],
    }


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
