"""The list of commands."""

import copy
import functools
import inspect
import os
from collections.abc import Callable, Sequence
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
    run,
    scaffold,
    select,
    solve,
    statement,
    stress,
    templates,
    test,
    tune,
    validate,
)
from pctool.cli.options import NO_CACHE, NoCacheOption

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


def app_for(arguments: Sequence[str]) -> typer.Typer:
    """With only the command that is asked for, as Typer is slow to prepare all of them."""
    name = arguments[2:3] if arguments[0] == "-C" else arguments[:1]
    narrowed = copy.copy(app)
    narrowed.registered_commands = [c for c in app.registered_commands if c.name in name]
    return narrowed if narrowed.registered_commands else app


def _add_command(name: str, command: Callable[..., None]) -> None:
    """With --no-cache, which every command takes."""

    @functools.wraps(command)
    def wrapper(no_cache: bool, **options: object) -> None:
        NO_CACHE.set(no_cache)
        command(**options)

    signature = inspect.signature(command)
    flag = inspect.Parameter(
        "no_cache", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=NoCacheOption
    )
    parameters = [*signature.parameters.values(), flag]
    vars(wrapper)["__signature__"] = signature.replace(parameters=parameters)
    app.command(name)(wrapper)


# In the order that --help lists them.
_add_command("init", scaffold.init_command)
_add_command("new", scaffold.new_command)
_add_command("doctor", doctor.doctor_command)
_add_command("templates", templates.templates_command)
_add_command("validate", validate.validate_command)
_add_command("gen", gen.gen_command)
_add_command("run", run.run_command)
_add_command("test", test.test_command)
_add_command("stress", stress.stress_command)
_add_command("compare", compare.compare_command)
_add_command("harden", harden.harden_command)
_add_command("check", check.check_command)
_add_command("build", build.build_command)
_add_command("pool", pool.pool_command)
_add_command("report", report.report_command)
_add_command("statement", statement.statement_command)
_add_command("import", importing.import_command)
_add_command("export", export.export_command)
_add_command("judge", judge.judge_command)
_add_command("select", select.select_command)
_add_command("solve", solve.solve_command)
_add_command("tune", tune.tune_command)
