"""The files that a setter hands to contestants, and that none of them leads to a secret."""

import os
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

from pctool.base.errors import Location, shown_path
from pctool.base.findings import Finding
from pctool.contest.folders import visible_entries
from pctool.contest.outputs import public_stem
from pctool.contest.problem import Problem
from pctool.execution.languages.graders import GRADER_NAMES
from pctool.formats.export.content import Files, Script
from pctool.formats.export.package import Checked
from pctool.formats.export.texts import one_line
from pctool.rendering.graders.handout import handout
from pctool.rendering.statement.model import statement_files

FOLDER = "attachments"
_MOST_FILES = 10_000
_SECRET_PLACES = frozenset(
    ("solutions", "generators", "graders", "tests", "disagreements", "editorial")
)


def attachments(problem: Problem, graded: Container[str] = GRADER_NAMES) -> Files:
    """By their paths from attachments/. `leak_findings` must have found nothing.

    With them come the sample graders and the stubs, in the languages `graded`.
    """
    folder = problem.path / FOLDER
    given: Files = {
        name: Script(data) if name.endswith(".sh") else data
        for name, data in handout(problem, graded).items()
    }
    return given | {
        path.relative_to(folder).as_posix(): (
            Script(path.read_bytes()) if _is_script(path) else path
        )
        for path in _entries(folder)
    }


def public_inputs(checked: Checked) -> Files:
    """Those of an output-only problem, by their paths from attachments/."""
    tests = checked.tests if checked.problem.config.output_only else ()
    return {f"inputs/{public_stem(t.test)}.in": t.input for t in tests if not t.is_sample}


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

    def refusal(path: Path, code: str, message: str, remedy: str) -> Finding:
        return Finding(code, message, remedy, problem=problem.slug, location=Location(path))

    folder = problem.path / FOLDER
    attached = [folder] if folder.is_symlink() else list(_entries(folder))
    if len(attached) > _MOST_FILES:
        yield refusal(folder, "too-large", f"it holds over {_MOST_FILES:,} files", "zip them")
        return
    statements = [path for path in statement_files(problem).values() if path.exists()]
    for path in (*attached, *statements):
        name = path.relative_to(problem.path).as_posix()
        if one_line(name) != name:
            yield refusal(path, "bad-input", "its name is not one line of text", "rename it")
        elif leak := _leak(problem, path, statements):
            remedy = "if contestants may have it, put a copy here in its place"
            yield refusal(path, "secret-file", leak, remedy)


def _leak(problem: Problem, path: Path, statements: Sequence[Path]) -> str | None:
    home, target = problem.path.resolve(), Path(os.path.realpath(path))
    is_public = target.is_relative_to(home / FOLDER) or (
        path in statements and _is_a_statement(home, target, statements)
    )
    if not is_public:
        return f"contestants would get {shown_path(target)} through this link"
    if not target.is_file():
        return "this is not a file, nor a link to one"
    if target.stat().st_nlink > 1 and (twin := _secret_twin(problem, target)):
        return f"this is a hard link to {shown_path(twin)}"
    return None


def _is_a_statement(home: Path, target: Path, statements: Sequence[Path]) -> bool:
    """A statement may be a link, as to one that two problems share, but only to such a file."""
    folders = Path(os.path.relpath(target.parent, home)).parts
    return target.name in {path.name for path in statements} and _SECRET_PLACES.isdisjoint(folders)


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
