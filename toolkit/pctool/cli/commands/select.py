"""pctool select"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.isolation import CandidatesArgument, IsolationOption, open_isolated_session, percent
from pctool.cli.options import JobsOption, JsonOption, ProblemOption, SchedulerOption

if TYPE_CHECKING:
    from pctool.workflows.bulk.selecting import Selection


def select_command(
    candidates: CandidatesArgument,
    picks: Annotated[
        int, typer.Option("-n", min=1, metavar="N", help="The most to pick for a problem.")
    ] = 10,
    inputs: Annotated[
        int, typer.Option(min=1, max=10_000, metavar="N", help="New inputs to cluster by.")
    ] = 50,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed makes other inputs.")] = 0,
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: IsolationOption = True,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Pick the candidates most likely to be right, without the secret tests' answers.

    Those that pass the samples are clustered by their outputs on new inputs, and the largest
    clusters give one each.

    \b
    Example:
      pctool select candidates.jsonl -n 10
    """
    from pctool.jury.candidates.roster import open_roster
    from pctool.workflows.bulk.selecting import Request, select

    request = Request(picks, inputs, seed)
    with (
        open_isolated_session(problem, as_json, jobs, sandbox, scheduler) as session,
        open_roster(candidates, session.contest, session.folders) as roster,
    ):
        session.findings += roster.findings
        # A problem that has candidates is asked for, even if it is revoked.
        wanted = replace(session, folders=tuple(roster.folders), named=True)
        results = wanted.each(lambda workspace: select(workspace, roster, request), _show)
    solved = _mean([result.solved for result in results])
    at_random = _mean([result.random_pick for result in results])
    if not as_json and solved is not None:
        count = plural(sum(result.solved is not None for result in results), "problem")
        scores = f"{percent(solved)}; a random pick among those that pass the samples"
        output.say(f"{picks}@k over {count}: {scores}: {percent(at_random)}")
    problems = [_as_json(result) for result in results]
    session.finish(problems=problems, n=picks, n_at_k=solved, random_pick=at_random)


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


def _show(result: "Selection") -> None:
    output.say(
        f"  {result.passed_samples:,} of {result.candidates:,} pass the samples; "
        f"{plural(len(result.clusters), 'cluster')} on {plural(result.inputs, 'input')}"
    )
    if picked := result.clusters[: len(result.selected)]:
        output.table(("selected", "cluster"), ((c[0], f"{len(c):,}") for c in picked), right=[1])
    if result.solved is not None:
        output.say(f"  {'a' if result.solved else 'no'} selected candidate passes every test")


def _as_json(result: "Selection") -> dict[str, object]:
    return {
        "problem": result.problem,
        "candidates": result.candidates,
        "passed_samples": result.passed_samples,
        "inputs": result.inputs,
        "selected": result.selected,
        "clusters": result.clusters,
        "solved": result.solved,
        "random_pick": result.random_pick,
    }
