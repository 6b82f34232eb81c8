"""pctool tune"""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pctool.base.errors import UserError
from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.options import JobsOption, JsonOption

if TYPE_CHECKING:
    from pctool.workflows.tune.tuning import Tuning

DEFAULT_TRIALS = 100


def tune_command(
    program: Annotated[str, typer.Argument(help="A source file, or an executable.")],
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(help="Input files, or folders of them. Their scores are summed."),
    ] = None,
    params: Annotated[
        list[str] | None,
        typer.Option(
            "--param",
            metavar="NAME=VALUES",
            help="A parameter: k=1:100, t=0.0:1.0, rate=1e-6:1.0:log or mode=fast,slow.",
        ),
    ] = None,
    args: Annotated[
        str,
        typer.Option(
            metavar="TEMPLATE",
            help="The program's arguments, with {NAME}, {input} and {seed} filled in.",
        ),
    ] = "",
    minimize: Annotated[
        bool, typer.Option("--minimize/--maximize", help="Which way is better.")
    ] = False,
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="Read NAME=N as the score.")
    ] = None,
    trials: Annotated[
        int | None,
        typer.Option(
            min=0, metavar="N", help=f"Trials in all, saved ones too. Default: {DEFAULT_TRIALS}."
        ),
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="Start no trial after this long.")
    ] = None,
    time_limit: Annotated[float, typer.Option(metavar="S", help="CPU seconds for a run.")] = 60.0,
    seed: Annotated[int, typer.Option(metavar="N", help="For the search and the program.")] = 0,
    log: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where trials are saved. Default: PROGRAM.tune.jsonl."),
    ] = None,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the parameters that give a program its best score.

    Every trial is saved, and the same command goes on where the last one stopped.

    \b
    Example:
      pctool tune solver.cpp inputs/ --param k=1:100 --param t=0.0:1.0 --args "{k} {t}"
    """
    from pctool.cli.bars import progress_bars
    from pctool.cli.session import open_engine
    from pctool.search.trials import Budget
    from pctool.workflows.tune.subject import Request, load_subject
    from pctool.workflows.tune.tuning import tune

    for flag, value in (("--seconds", seconds), ("--time-limit", time_limit)):
        if value is not None and not 0 < value < math.inf:
            raise UserError(None, f"{flag} {value} is not a length of time", "give seconds above 0")
    here = Path.cwd()
    request = Request(program, inputs or [], params or [], args, metric, minimize, seed, time_limit)
    subject = load_subject(request, here)
    budget = Budget(DEFAULT_TRIALS if trials is None and seconds is None else trials, seconds)
    log = log or Path(f"{Path(program).absolute().stem}.tune.jsonl")
    with open_engine(here / ".pctool", jobs) as engine:
        result = tune(subject, budget, log, engine, progress_bars())
    if not as_json:
        _show(result, log)
    best = result.best and {
        "trial": result.best.trial,
        "score": result.best.score,
        "params": result.best.params,
        "command": result.command,
    }
    output.finish(
        result.findings,
        as_json,
        interrupted=result.interrupted,
        best=best,
        trials=result.trials,
        resumed=result.resumed,
        failed=result.failed,
        exhausted=result.exhausted,
        log=str(log),
    )


def _show(result: "Tuning", log: Path) -> None:
    notes = [
        f"{count} {what}"
        for count, what in ((result.resumed, "resumed"), (result.failed, "failed"))
        if count
    ]
    brackets = f" ({', '.join(notes)})" if notes else ""
    ending = "; every point has been tried" if result.exhausted else ""
    output.say(f"{plural(result.trials, 'trial')}{brackets} in {log}{ending}")
    if result.best:
        output.heading(f"Best score: {result.best.score} (trial {result.best.trial})")
        rows = [(name, str(value)) for name, value in result.best.params.items()]
        if rows:
            output.table(("parameter", "value"), rows)
        output.say(result.command)
