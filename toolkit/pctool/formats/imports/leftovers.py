"""Listing the files of a source that an import made no use of."""

from collections.abc import Iterable, Iterator, Set
from pathlib import Path

from pctool.base.errors import Location
from pctool.base.findings import Finding, Severity
from pctool.formats.export.destination import MANIFEST
from pctool.formats.imports.model import ImportedProblem
from pctool.formats.imports.source import entries, files_under


def handled_by(problem: ImportedProblem) -> set[Path]:
    return problem.handled | {file for file in problem.files.values() if isinstance(file, Path)}


def list_leftovers(problem: ImportedProblem) -> ImportedProblem:
    problem.findings += leftovers(problem.origin, handled_by(problem), problem.slug)
    return problem


def leftovers(folder: Path, handled: Set[Path], slug: str | None = None) -> Iterable[Finding]:
    above = {parent for path in handled for parent in path.parents}
    names = [
        path.relative_to(folder).as_posix() + "/" * path.is_dir()
        for path in _unhandled(folder, handled, above)
    ]
    if names:
        yield Finding(
            "file-left-out",
            "these have no place in pctool, and were not carried over",
            "copy by hand any that you need",
            Severity.WARNING,
            slug,
            location=Location(folder),
            detail="\n".join(names),
        )


def _unhandled(folder: Path, handled: Set[Path], above: Set[Path]) -> Iterator[Path]:
    """A folder stands for its files when none of them was handled."""
    for path in entries(folder):
        if path in handled or path.name == MANIFEST:
            continue
        if path in above:
            yield from _unhandled(path, handled, above)
        elif not path.is_dir() or any(files_under(path)):
            yield path
