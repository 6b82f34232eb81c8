from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pctool.base.errors import shown_path
from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.options import JsonOption


def import_command(
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="A folder, a zip or a data set's file.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or an empty folder.")],
    trust: Annotated[
        bool, typer.Option("--trust", help="Let its programs run outside the sandbox.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Make a problem or a contest from another tool's layout, recognised by its files.

    \b
    Example:
      pctool import last-year --out contest
      pctool import triplets.zip --out problems/05-triplets
    """
    from pctool.cli.bars import progress_bars
    from pctool.workflows.importing import import_source

    result = import_source(source, out, progress_bars(), trust)
    path = result.path and shown_path(result.path)
    if not as_json and path is None:
        output.say("Nothing was imported.")
    elif not as_json:
        output.say(
            f"Imported {plural(len(result.problems), 'problem')} ({result.layout}) to {path}"
        )
        rows = (
            (
                each.folder,
                str(each.tests),
                str(each.solutions),
                "yes" if each.drafted else "no",
                ", ".join(name.removeprefix("sample/") for name in each.samples) or "none",
            )
            for each in result.problems
        )
        output.table(("Folder", "Tests", "Solutions", "Draft spec", "Samples"), rows, right=(1, 2))
        if not trust:
            output.say(
                "Its programs will run in the sandbox. Once you trust them, "
                "delete `sandbox: true` from problem.yaml."
            )
    problems = [asdict(problem) for problem in result.problems]
    output.finish(
        result.findings,
        as_json,
        layout=result.layout,
        path=path,
        problems=problems,
        sandbox=not trust,
    )
