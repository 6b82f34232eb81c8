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
        Path | None, typer.Option(metavar="DIR", help="Default: build/statements.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write statements as HTML and PDF, and the contest's booklet.

    \b
    Example:
      pctool statement --problem 4
    """
    from pctool.cli.session import open_session
    from pctool.workflows.statement import write_booklets, write_statements

    with open_session(problem, as_json) as session:
        contest = session.contest
        written = session.each(
            lambda workspace: write_statements(contest, workspace.problem, out), show
        )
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
