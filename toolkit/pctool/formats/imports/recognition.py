"""Telling which layout a source is in."""

from collections.abc import Sequence
from dataclasses import replace

from pctool.base.errors import Location, UserError
from pctool.formats.imports.model import Layout
from pctool.formats.imports.source import Source, entries

# A folder with such a name is a part of a layout, and not a wrapper named after its problem.
_PARTS = ("data", "tests", "problems", "Solutions", "dev", "sample", "samples", "secret")


def recognise(source: Source, layouts: Sequence[Layout]) -> tuple[Layout, Source]:
    """The first layout that fits, and the source without the folders that only wrap it."""
    while len(inside := entries(source.path)) == 1 and inside[0].is_dir():
        if inside[0].name in _PARTS:
            break
        source = replace(source, path=inside[0], name=inside[0].name)
    if _is_pctools(source):
        message, remedy = "this is pctool's own layout", "use it as it is, or copy it"
        raise UserError(Location(source.path), message, remedy, "unknown-layout")
    for layout in layouts:
        if layout.recognises(source.path):
            return layout, source
    signs = "\n".join(f"{layout.name}: {layout.sign}" for layout in layouts)
    message = f"its files are in none of the layouts that pctool reads\n{signs}"
    remedy = "name the folder or the zip that holds such files"
    raise UserError(Location(source.path), message, remedy, "unknown-layout")


def _is_pctools(source: Source) -> bool:
    return any(
        (folder / "problem.yaml").is_file()
        and not (folder / "data").is_dir()
        and any((folder / part).exists() for part in ("solutions", "tests", "input.spec"))
        for folder in (source.path, *entries(source.path / "problems"))
    )
