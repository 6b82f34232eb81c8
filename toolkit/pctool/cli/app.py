"""The list of commands."""

import os
from pathlib import Path
from typing import Annotated

import typer

from pctool.base.errors import Location, UserError
from pctool.cli.commands import (
    build,
    check,
    compare,
    doctor,
    export,
    gen,
    harden,
    importing,
    judge,
    pool,
    report,
    scaffold,
    select,
    solve,
    statement,
    templates,
    test,
    tune,
    validate,
)

# Plain help starts faster than Rich's, and reads the same in a pipe.
app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"pctool {version('pctool')}")
        raise typer.Exit


@app.callback()
def pctool(
    directory: Annotated[
        Path | None, typer.Option("-C", metavar="DIR", help="Run as if started in DIR.")
    ] = None,
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Make, check and export the problems of a programming contest.

    \b
    Example:
      pctool init my-contest
      pctool -C my-contest build
    """
    if directory is not None:
        if not directory.is_dir():
            raise UserError(Location(directory), "there is no such folder", "check the path of -C")
        os.chdir(directory)


# In the order that --help lists them.
app.command("init")(scaffold.init_command)
app.command("new")(scaffold.new_command)
app.command("doctor")(doctor.doctor_command)
app.command("templates")(templates.templates_command)
app.command("validate")(validate.validate_command)
app.command("gen")(gen.gen_command)
app.command("test")(test.test_command)
app.command("compare")(compare.compare_command)
app.command("harden")(harden.harden_command)
app.command("check")(check.check_command)
app.command("build")(build.build_command)
app.command("pool")(pool.pool_command)
app.command("report")(report.report_command)
app.command("statement")(statement.statement_command)
app.command("import")(importing.import_command)
app.command("export")(export.export_command)
app.command("judge")(judge.judge_command)
app.command("select")(select.select_command)
app.command("solve")(solve.solve_command)
app.command("tune")(tune.tune_command)
