from pathlib import Path
from typing import Annotated

import typer

from pctool.base.errors import PctoolError, UserError, shown_path
from pctool.base.findings import finding_from
from pctool.cli import output
from pctool.cli.options import JobsOption, JsonOption, ProblemOption, SandboxOption

_NAME = "report.html"


def report_command(
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help=f"Default: build/{_NAME}.")
    ] = None,
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write one offline HTML page on the state of the whole contest.

    \b
    Example:
      pctool report --out report.html
    """
    from pctool.cli.session import open_session
    from pctool.contest.contest import find_contest
    from pctool.contest.root import contest_root
    from pctool.rendering.report.sheets import Sheet
    from pctool.workflows.report import broken_sheet, sheet_of, write_report

    root = contest_root(Path.cwd())
    path = out / _NAME if out and out.is_dir() else out or root / "build" / _NAME
    sheets: list[Sheet] = []
    try:
        find_contest(root)
    except UserError as error:
        title, findings = root.name, [finding_from(error)]
    else:
        with open_session(problem, as_json, jobs, sandbox) as session:
            title, findings = session.contest.config.name, []
            for folder in session.folders:
                try:
                    sheets.append(sheet_of(session.workspace(folder)))
                except PctoolError as error:
                    sheets.append(broken_sheet(folder, error))
    write_report(path, title, sheets, findings)
    if not as_json:
        output.say("wrote ", shown_path(path))
    findings += [finding for sheet in sheets for finding in sheet.findings]
    output.finish(findings, as_json, path=str(path))
