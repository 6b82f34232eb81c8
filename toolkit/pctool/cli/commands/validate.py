from pathlib import Path
from typing import Annotated

import typer

from pctool.base.errors import UserError
from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.options import JobsOption, JsonOption, ProblemOption, SandboxOption


def validate_command(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Default: every test.")
    ] = None,
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Check the tests, or these files, with the spec and the validators.

    \b
    Example:
      pctool validate --problem 4 my-input.txt
    """
    from pctool.cli.session import open_session
    from pctool.jury.validation import Validation, validate_tests

    def show(result: Validation) -> None:
        valid = result.checked - len(result.findings)
        output.say(f"  {valid} of {plural(result.checked, 'input')} valid")

    with open_session(problem, as_json, jobs, sandbox) as session:
        if files and len(session.folders) > 1:
            session.folders = tuple({f for p in files for f in session.contest.select(None, p)})
        if files and len(session.folders) > 1:
            raise UserError(None, "these files are not of one problem", "name it with --problem")
        session.named |= bool(files)
        results = session.each(lambda workspace: validate_tests(workspace, files or ()), show)
        session.finish(checked=sum(result.checked for result in results))
