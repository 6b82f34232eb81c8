"""The files that a setter hands to contestants, and that none of them leads to a secret."""

import os
from collections.abc import Iterator
from pathlib import Path

from pctool.base.errors import Location, shown_path
from pctool.base.findings import Finding
from pctool.contest.folders import visible_entries
from pctool.contest.problem import Problem
from pctool.formats.export.content import Files, Script
from pctool.rendering.statement.model import statement_files

FOLDER = "attachments"
_MOST_FILES = 10_000
_SECRET_PLACES = ("solutions", "generators", "tests", "disagreements")


def attachments(problem: Problem) -> Files:
    """By their paths from attachments/. `leak_findings` must have found nothing."""
    folder = problem.path / FOLDER
    return {
        path.relative_to(folder).as_posix(): (
            Script(path.read_bytes()) if _is_script(path) else path
        )
        for path in _entries(folder)
    }


def _is_script(path: Path) -> bool:
    # Not by the execute bit, which some checkouts lose and others give to every file.
    with path.open("rb") as stream:
        return stream.read(4).startswith((b"#!", b"\x7fELF"))


def _entries(folder: Path) -> Iterator[Path]:
    """All but the folders. A link to a folder is not followed."""
    for path in visible_entries(folder):
        if path.is_dir() and not path.is_symlink():
            yield from _entries(path)
        else:
            yield path


def leak_findings(problem: Problem) -> Iterator[Finding]:
    """A link gives a secret a public name, and nobody who reads the name sees that."""

    def leak(path: Path, message: str) -> Finding:
        remedy = "if contestants may have it, put a copy here in its place"
        return Finding(
            "secret-file", message, remedy, problem=problem.slug, location=Location(path)
        )

    home = problem.path.resolve()
    folder = problem.path / FOLDER
    paths = [folder] if folder.is_symlink() else list(_entries(folder))
    if len(paths) > _MOST_FILES:
        message, remedy = f"it holds over {_MOST_FILES:,} files", "put them in one zip"
        yield Finding("too-large", message, remedy, problem=problem.slug, location=Location(folder))
        return
    statements = [path for path in statement_files(problem).values() if path.exists()]
    for path in (*paths, *statements):
        target = Path(os.path.realpath(path))
        is_outside = path not in statements and not target.is_relative_to(home / FOLDER)
        if is_outside or _is_secret(home, target):
            yield leak(path, f"contestants would get {shown_path(target)} through this link")
        elif not target.is_file():
            yield leak(path, "this is not a file, nor a link to one")
        elif target.stat().st_nlink > 1 and (twin := _secret_twin(problem, target)):
            yield leak(path, f"this is a hard link to {shown_path(twin)}")


def _is_secret(home: Path, path: Path) -> bool:
    """A statement may be a link, as to one that two problems share, but only to a statement."""
    if path.is_relative_to(home / FOLDER):
        return False
    in_secret_place = any(path.is_relative_to(home / place) for place in _SECRET_PLACES)
    is_write_up = path.name.lower().startswith(("editorial", "solution", "tutorial"))
    return in_secret_place or is_write_up or path.suffix not in (".md", ".pdf")


def _secret_twin(problem: Problem, path: Path) -> Path | None:
    public = (problem.path / FOLDER, *statement_files(problem).values())
    if problem.config.interactor is None:
        public += (problem.path / "tests" / "sample",)
    others = (
        other
        for other in _entries(problem.path)
        if not any(other.is_relative_to(place) for place in public)
    )
    return next((other for other in others if other.is_file() and other.samefile(path)), None)
