"""Options that several commands share."""

from contextvars import ContextVar
from typing import Annotated

import typer

NO_CACHE = ContextVar("no_cache", default=False)  # whether the running command has --no-cache

ProblemOption = Annotated[
    str | None,
    typer.Option(
        "--problem",
        "-p",
        metavar="N|SLUG|LABEL",
        help="One problem. Default: the one that you are in, else all.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only one JSON document.")]
JobsOption = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", min=1, metavar="N", help="Programs to run at once. Default: every core."
    ),
]
SandboxOption = Annotated[
    bool, typer.Option("--sandbox", help="Compile and run programs in isolation.")
]
NoCacheOption = Annotated[
    bool, typer.Option("--no-cache", help="Compile and run again, replacing cached results.")
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Send the work to this Dask cluster.")
]
