from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pctool.base.errors import shown_path
from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.options import JobsOption, JsonOption, ProblemOption, SandboxOption

if TYPE_CHECKING:
    from pctool.formats.export.package import Public


def export_command(
    format_name: Annotated[
        str,
        typer.Option(
            "--format", "-f", metavar="F", help="The judge's format; `--format list` names them."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A .zip, else a folder. Default: one under build/."),
    ] = None,
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Check a problem or the contest, and write a tested package for a judge.

    \b
    Example:
      pctool export --problem 4 --format kattis-legacy --out triplets
      pctool export --format contestants --out handout.zip
    """
    from pctool.cli.session import open_session
    from pctool.formats.export.registry import FORMATS
    from pctool.workflows.export.workflow import Request, export

    if format_name == "list":
        if not as_json:
            output.say(", ".join(FORMATS))
        output.finish([], as_json, formats=list(FORMATS))
    with open_session(problem, as_json, jobs, sandbox) as session:
        request = Request(format_name, out, session.folders, session.named)
        result = export(session.contest, request, session.engine, session.progress)
    paths = [shown_path(path) for path in result.paths]
    if not as_json:
        _show_public(result.public)
        done = f"Exported {plural(len(result.problems), 'problem')} to {' and '.join(paths)}"
        output.say(done if paths else "Nothing was exported.")
    public = [{key: value for key, value in asdict(p).items() if value} for p in result.public]
    output.finish(result.findings, as_json, files=paths, problems=result.problems, public=public)


def _show_public(public: "Sequence[Public]") -> None:
    files: dict[tuple[str, str], list[str]] = {}
    for each in public:
        files.setdefault((each.problem or "", each.test or each.kind), []).append(each.file)
    if files:
        output.heading("Contestants get")
        output.table(
            ("problem", "what", "files"), ((*key, ", ".join(v)) for key, v in files.items())
        )
