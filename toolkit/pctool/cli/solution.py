"""What the commands that take one solution share: finding the problem that it is for."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pctool.base.errors import UserError

if TYPE_CHECKING:
    from pctool.cli.session import Session
    from pctool.jury.workspace import Workspace

SolutionArgument = Annotated[
    str, typer.Argument(metavar="SOLUTION", help="A writer's name, or any source file.")
]


def narrow_to_file(session: "Session", solution: str) -> None:
    """A file is for the problem in whose folder it lies."""
    if Path(solution).is_file():
        if len(session.folders) > 1:
            session.folders = session.contest.select(None, Path(solution))
        _require_one_problem(session, solution)
        session.named = True


def only_workspace(session: "Session", solution: str) -> "Workspace":
    narrow_to_file(session, solution)
    _require_one_problem(session, solution)
    return session.workspace(session.folders[0])


def _require_one_problem(session: "Session", solution: str) -> None:
    if len(session.folders) > 1:
        raise UserError(None, f"which problem is {solution} for?", "name it with --problem")
