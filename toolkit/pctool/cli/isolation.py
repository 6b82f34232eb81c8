"""What the commands that run unread programs share: they refuse to without isolation."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pctool.cli.session import Session

CandidatesArgument = Annotated[
    Path, typer.Argument(metavar="FILE", help="JSON Lines, or a folder of PROBLEM/ID.ext.")
]
IsolationOption = Annotated[
    bool,
    typer.Option(
        "--sandbox/--no-sandbox", help="With --no-sandbox, candidates run with your rights."
    ),
]


@contextmanager
def open_isolated_session(
    problem: str | None,
    as_json: bool,
    jobs: int | None,
    sandbox: bool,
    scheduler: str | None = None,
) -> Iterator["Session"]:
    """The sandbox is tried first, so that a refusal comes before any work or any output."""
    from pctool.cli.session import open_session
    from pctool.execution.languages.definitions import PYTHON
    from pctool.jury.candidates.exams import prove_toolchain

    with open_session(problem, as_json, jobs, sandbox, scheduler) as session:
        if sandbox:
            prove_toolchain(session.engine, PYTHON)
        yield session


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
