"""Options that several commands share."""

from typing import Annotated

import typer

ProblemOption = Annotated[
    str | None,
    typer.Option(
        "--problem",
        "-p",
        metavar="N|SLUG",
        help="One problem. Default: the one that you are in, else all.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document, and no more.")]
JobsOption = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", min=1, metavar="N", help="Programs to run at once. Default: every core."
    ),
]
SandboxOption = Annotated[
    bool, typer.Option("--sandbox", help="Compile and run programs in isolation.")
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Send the work to this Dask cluster.")
]
