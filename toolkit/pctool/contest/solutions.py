"""The programs under solutions/."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pctool.base.errors import Location, UserError, suggest
from pctool.base.text import read_bytes
from pctool.contest.folders import files_below, visible_entries
from pctool.contest.outputs import holds_outputs
from pctool.contest.suite.strays import (
    Stray,
    is_binary,
    is_code,
    is_note,
    is_prose_or_data,
    reads_input,
    refuse_strays,
)
from pctool.execution.languages.definitions import Languages, language_of
from pctool.execution.languages.programs import Program, load_program
from pctool.execution.languages.sources import defines_main

Role = Literal["writer", "wrong", "slow"]

_NOT_PROGRAMS = (".md", ".txt", ".pdf", ".h", ".hpp", ".hh", ".in", ".out", ".ans", ".exe")
_ROLE_FOLDERS = ("wrong", "slow")
_SET_ASIDE = "or start its name with '_' to have it passed over"


@dataclass(frozen=True)
class Solution:
    name: str  # from solutions/, like alice.py, bob or wrong/greedy.py
    role: Role
    writer: str  # the file's stem or the folder's name; a writer has one vote
    path: Path
    program: Program


def load_solutions(
    folder: Path, languages: Languages, outputs: Callable[[Path, str, bool], Program] | None = None
) -> tuple[Solution, ...]:
    """Writers first, then the wrong ones, then the slow ones. One that is not read is an error.

    With `outputs`, which loads one, a folder of output files is a solution too.
    """
    places: tuple[tuple[Role, Path], ...] = (
        ("writer", folder),
        ("wrong", folder / "wrong"),
        ("slow", folder / "slow"),
    )
    solutions: list[Solution] = []
    strays: list[Stray] = []
    for role, place in places:
        # A name that starts with '_' is shared code.
        entries = [entry for entry in visible_entries(place) if not entry.name.startswith("_")]
        for entry in entries:
            if role == "writer" and entry.name in _ROLE_FOLDERS and entry.is_dir():
                continue
            if stray := _misnamed(entry, entries, languages):
                strays.append(stray)
            elif outputs and entry.is_dir() and holds_outputs(entry, languages):
                name = entry.relative_to(folder).as_posix()
                program = outputs(entry, name, role == "writer")
                solutions.append(Solution(name, role, entry.name, entry, program))
            elif _is_meant_as_program(entry, languages):
                writer = entry.name if entry.is_dir() else entry.stem
                own = []
                for path in _programs_in(entry, languages):
                    name = path.relative_to(folder).as_posix()
                    program = load_program(path, languages, name)
                    own.append(Solution(name, role, writer, path, program))
                solutions += own
                strays += _never_run(entry, [each.program for each in own], languages)
    refuse_strays(strays)
    return tuple(solutions)


def _is_meant_as_program(entry: Path, languages: Languages) -> bool:
    """A file of an unknown language is, so that loading it fails and no vote is lost."""
    if entry.is_dir():
        return bool(visible_entries(entry))
    return bool(language_of(entry, languages)) or entry.suffix.lower() not in ("", *_NOT_PROGRAMS)


def _misnamed(entry: Path, siblings: Sequence[Path], languages: Languages) -> Stray | None:
    def stray(fault: str, remedy: str) -> Stray:
        return Stray(entry, f"this looks like {fault}", f"{remedy}, {_SET_ASIDE}")

    if entry.is_dir():
        role = entry.name.lower()
        if role in _ROLE_FOLDERS:
            return stray(f"solutions/{role}/, but is not read as that", "move its programs there")
        return None
    if language_of(entry, languages) or is_note(entry):
        return None
    if not entry.suffix:
        families = {found.family for path in siblings if (found := language_of(path, languages))}
        is_harmless = families & {"c", "other"} if is_binary(entry) else is_prose_or_data(entry)
        fault, remedy = "a solution, but has no suffix", "give it its language's suffix"
        return None if is_harmless else stray(fault, remedy)
    if entry.suffix.lower() != ".txt":
        return None
    fault = "a solution, but its name ends in .txt"
    if language_of(entry.with_suffix(""), languages):
        return stray(fault, f"rename it to {entry.stem}")
    return stray(fault, "give it its language's suffix") if is_code(entry) else None


def _never_run(entry: Path, programs: Sequence[Program], languages: Languages) -> Iterator[Stray]:
    """Further solutions in a writer's folder. A build or run script may use any file."""
    if not entry.is_dir() or any(not program.language.suffixes for program in programs):
        return
    used = tuple(f"/{name}" for each in programs for name in (each.entry, *each.included))
    for path in files_below(entry):
        is_shared = any(part.startswith("_") for part in path.relative_to(entry).parts)
        if is_shared or path.as_posix().endswith(used) or not reads_input(path):
            continue
        language = language_of(path, languages)
        if language is None:
            is_whole = path.suffix.lower() not in _NOT_PROGRAMS or path.suffix == ".txt"
        elif language.family in ("c", "java"):
            is_whole = defines_main(read_bytes(path), language.family)
        elif language.family == "python":
            imported = re.compile(rb"(?:import|from)\b.*\b%b\b" % re.escape(os.fsencode(path.stem)))
            sources = (source for each in programs for source in each.files.values())
            is_whole = not any(map(imported.search, sources))
        else:
            is_whole = all(language.name != each.language.name for each in programs)
        if is_whole:
            fault = f"this looks like a solution, but is no part of {programs[0].name}"
            yield Stray(path, fault, f"move it out of {entry.name}/, {_SET_ASIDE}")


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
