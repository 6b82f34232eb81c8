"""The programs under solutions/."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pctool.base.errors import Location, UserError, suggest
from pctool.contest.tests import visible_entries
from pctool.execution.languages.definitions import Languages, language_of
from pctool.execution.languages.programs import Program, load_program

Role = Literal["writer", "wrong", "slow"]

_NOT_PROGRAMS = (".md", ".txt", ".pdf", ".h", ".hpp", ".hh", ".in", ".out", ".ans", ".exe")


@dataclass(frozen=True)
class Solution:
    name: str  # from solutions/, like alice.py, bob or wrong/greedy.py
    role: Role
    writer: str  # the file's stem or the folder's name; a writer has one vote
    path: Path
    program: Program


def load_solutions(folder: Path, languages: Languages) -> tuple[Solution, ...]:
    """Writers first, then the wrong ones, then the slow ones."""
    places: tuple[tuple[Role, Path], ...] = (
        ("writer", folder),
        ("wrong", folder / "wrong"),
        ("slow", folder / "slow"),
    )
    solutions = []
    for role, place in places:
        for entry in _program_entries(place, languages):
            writer = entry.name if entry.is_dir() else entry.stem
            for path in _programs_in(entry, languages):
                name = path.relative_to(folder).as_posix()
                program = load_program(path, languages, name)
                solutions.append(Solution(name, role, writer, path, program))
    return tuple(solutions)


def _program_entries(folder: Path, languages: Languages) -> Iterator[Path]:
    for entry in visible_entries(folder):
        if entry.name.startswith("_"):  # shared code
            continue
        if entry.is_dir():
            if entry.name not in ("wrong", "slow") and visible_entries(entry):
                yield entry
        # A file of an unknown language is an error, as that writer's vote would be lost.
        elif language_of(entry, languages) or entry.suffix not in ("", *_NOT_PROGRAMS):
            yield entry
        elif entry.suffix == ".txt" and language_of(entry.with_suffix(""), languages):
            message = "this looks like a solution, but its name ends in .txt"
            remedy = f"rename it to {entry.stem}, or start its name with '_' to have it passed over"
            raise UserError(Location(entry), message, remedy)


def _programs_in(entry: Path, languages: Languages) -> list[Path]:
    """A folder is one program, unless it holds one file in each of several languages."""
    sources = [path for path in visible_entries(entry) if language_of(path, languages)]
    families = {
        language.name if language.family == "other" else language.family
        for path in sources
        if (language := language_of(path, languages))
    }
    return sources if len(sources) == len(families) > 1 else [entry]


def matching(solutions: Sequence[Solution], name: str) -> list[Solution]:
    """The programs of a writer, or the one with this path, with or without its suffix."""
    wanted = name.removeprefix("solutions/").rstrip("/")
    exact = [
        solution
        for solution in solutions
        if wanted in (solution.name, f"{solution.name}/{solution.program.entry}")
        or (solution.role == "writer" and wanted == solution.writer)
    ]
    return exact or [
        solution
        for solution in solutions
        if wanted in (f"{solution.role}/{solution.writer}", solution.writer)
        or wanted in (solution.path.name, solution.program.entry)
    ]


def named(solutions: Sequence[Solution], name: str, location: Location | None) -> list[Solution]:
    if found := matching(solutions, name):
        return found
    names = [s.writer for s in solutions if s.role == "writer"] + [s.name for s in solutions]
    remedy = suggest(name, names) if names else "add a program to solutions/"
    raise UserError(location, f"there is no solution '{name}'", remedy, code="unknown-solution")
