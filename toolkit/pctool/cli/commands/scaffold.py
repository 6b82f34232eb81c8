from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pctool.base.errors import Location, UserError, shown_path
from pctool.base.findings import Finding, Severity
from pctool.cli import output
from pctool.cli.options import JsonOption

if TYPE_CHECKING:
    from pctool.rendering.scaffold import Kind


def init_command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or an existing folder.")],
    as_json: JsonOption = False,
) -> None:
    """Start a contest, with one small problem that builds at once.

    \b
    Example:
      pctool init spring-cup
    """
    from pctool.workflows.scaffold import init_contest

    made = init_contest(folder)
    message, remedy = "it was there already, and is left alone", "see that it suits a contest"
    findings = [
        Finding("file-exists", message, remedy, Severity.WARNING, location=Location(path))
        for path in made.kept
    ]
    if not as_json:
        output.say(f"Started a contest in {shown_path(made.path)}. Next:")
        output.say(f"  cd {shown_path(made.path)}")
        output.say("  pctool build       # make and check its first problem")
        output.say("  pctool new SLUG    # add a problem of your own")
    output.finish(findings, as_json, path=str(made.path))


def new_command(
    slug: Annotated[str, typer.Argument(metavar="SLUG", help="Lowercase words joined by '-'.")],
    empty: Annotated[bool, typer.Option("--empty", help="Only the files to fill in.")] = False,
    checker: Annotated[
        bool, typer.Option("--checker", help="One with several right answers, and a checker.")
    ] = False,
    interactive: Annotated[
        bool, typer.Option("--interactive", help="One with an interactor.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Add a small working problem, to edit into your own.

    \b
    Example:
      pctool new two-sums
      pctool new guess-it --interactive
    """
    from pctool.workflows.scaffold import new_problem

    asked: dict[Kind, bool] = {"empty": empty, "checker": checker, "interactive": interactive}
    kinds = [kind for kind, is_asked in asked.items() if is_asked]
    if len(kinds) > 1:
        message = f"--{kinds[0]} and --{kinds[1]} start different problems"
        raise UserError(None, message, "give one of them", code="usage")
    made = new_problem(Path.cwd(), slug, *kinds)
    if not as_json:
        output.say(f"Started a problem in {shown_path(made.path)}. Next:")
        output.say(f"  cd {shown_path(made.path)}")
        hint = (
            "once you have written what problem.yaml lists"
            if empty
            else "it works as it is; problem.yaml says what to edit"
        )
        output.say(f"  pctool build       # {hint}")
    output.finish([], as_json, path=str(made.path))
