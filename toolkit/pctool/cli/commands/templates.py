from pathlib import Path
from typing import Annotated

import typer

from pctool.base.errors import UserError, shown_path
from pctool.cli import output
from pctool.cli.options import JsonOption, ProblemOption


def templates_command(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write. Default: build/templates.")
    ] = None,
    writer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Start this writer's solution in solutions/.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="L", help="python, java or cpp. For a writer: python.")
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Rewrite the code below DO NOT EDIT.")
    ] = False,
    problem: ProblemOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write starter programs, with the parsing done.

    \b
    Example:
      pctool templates --problem 4 --writer dave --language cpp
    """
    from pctool.cli.session import open_session
    from pctool.jury.workspace import Workspace
    from pctool.workflows import templates

    if out and (writer or refresh):
        raise UserError(None, "--out does not go with --writer or --refresh", "leave --out off")

    def work(workspace: Workspace) -> templates.Templates:
        if refresh:
            return templates.refresh_solutions(workspace, writer)
        if writer is not None:
            return templates.start_writer(workspace, writer, language or "python")
        return templates.write_templates(workspace, out, language)

    def show(result: templates.Templates) -> None:
        for path in result.written:
            output.say("  wrote ", shown_path(path))
        if not result.written:
            output.say("  nothing to write")

    with open_session(problem, as_json) as session:
        results = session.each(work, show)
        session.finish(files=[str(path) for result in results for path in result.written])
