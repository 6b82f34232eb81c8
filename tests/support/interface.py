"""The public names, one on a line. Run it to record those of a release."""

import inspect

import typer.main

import pcgen
from pctool.cli.app import app_for
from pctool.formats.export.registry import FORMATS


def public_names():
    root = typer.main.get_command(app_for())
    for name, command in {"": root, **root.commands}.items():
        flags = (flag for each in command.params for flag in (*each.opts, *each.secondary_opts))
        yield from (" ".join(f"pctool {name} {flag}".split()) for flag in flags if flag[0] == "-")
    yield from (f"pctool export --format {name}" for name in FORMATS)
    yield from (f"pcgen.{name}" for name in pcgen.__all__)
    for name, method in inspect.getmembers(pcgen.Generator, inspect.isfunction):
        parameters = [] if name.startswith("_") else inspect.signature(method).parameters.values()
        for place, each in enumerate(parameters):
            position = f" at {place}" if each.kind is each.POSITIONAL_OR_KEYWORD else ""
            yield f"pcgen.Generator.{name}: {each.name}{position}"


if __name__ == "__main__":
    print(*(name for name in public_names() if ": self" not in name), sep="\n")
