from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pctool.base.errors import shown_path
from pctool.cli import output
from pctool.cli.options import JsonOption, ProblemOption

if TYPE_CHECKING:
    from pctool.workflows.statement import Written


def statement_command(
    problem: ProblemOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: build/statements or editorials.")
    ] = None,
    editorial: Annotated[
        bool, typer.Option("--editorial", help="Write the editorials instead.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Write statements as HTML and PDF, and the contest's booklet.

    \b
    Example:
      pctool statement --problem 4
    """
    from pctool.cli.session import open_session
    from pctool.workflows.statement import (
        editorials_path,
        write_booklets,
        write_editorials,
        write_statements,
    )

    with open_session(problem, as_json) as session:
        contest, write = session.contest, write_statements
        if editorial:
            write, out = write_editorials, out or editorials_path(contest)
        written = session.each(lambda workspace: write(contest, workspace.problem, out), show)
        # A booklet without a problem that failed would look complete.
        if not session.named and not any(finding.severity for finding in session.findings):
            written.append(write_booklets(contest, written, out))
            if written[-1].paths and not as_json:
                output.heading(contest.config.name)
                show(written[-1])
        session.finish(files=[shown_path(path) for result in written for path in result.paths])


def show(written: "Written") -> None:
    for path in written.paths:
        output.say("  wrote ", shown_path(path))
