"""The list of commands."""

import functools
import inspect
import os
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from pctool.base.errors import Location, UserError
from pctool.cli.options import NO_CACHE, NoCacheOption

# In the order that --help lists them. Each is NAME_command in its module of cli/commands/.
_MODULES = {
    "audit": "audit",
    "init": "scaffold",
    "new": "scaffold",
    "doctor": "doctor",
    "templates": "templates",
    "validate": "validate",
    "gen": "gen",
    "run": "run",
    "test": "test",
    "stress": "stress",
    "compare": "compare",
    "harden": "harden",
    "check": "check",
    "build": "build",
    "pool": "pool",
    "report": "report",
    "statement": "statement",
    "import": "importing",
    "export": "export",
    "judge": "judge",
    "select": "select",
    "solve": "solve",
    "tune": "tune",
}


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"pctool {version('pctool')}")
        raise typer.Exit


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


def app_for(arguments: Sequence[str] = ()) -> typer.Typer:
    """With only the command that is asked for, if any, as all of them are slow to prepare."""
    # Plain help starts faster than Rich's, and reads the same in a pipe.
    app = typer.Typer(
        callback=pctool,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )
    asked = arguments[2:3] if "-C" in arguments[:1] else arguments[:1]
    for name in _MODULES.keys() & asked or _MODULES:
        module = import_module(f"pctool.cli.commands.{_MODULES[name]}")
        _add_command(app, name, getattr(module, f"{name}_command"))
    return app


def _add_command(app: typer.Typer, name: str, command: Callable[..., None]) -> None:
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
