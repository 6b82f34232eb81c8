"""Carrying over the code that a judge compiles with every solution."""

import posixpath
from collections.abc import Mapping
from pathlib import Path

from pctool.contest.graders import FOLDER, HEADER_SUFFIXES
from pctool.execution.languages.definitions import LANGUAGES, language_of
from pctool.execution.languages.graders import GRADER_NAMES
from pctool.execution.languages.sources import defines_main
from pctool.formats.imports.limits import MAX_PROGRAM_BYTES, read_at_most
from pctool.formats.imports.model import ImportedProblem
from pctool.formats.imports.source import Source

_MAIN_STEMS = ("grader", "stub", "main", "__main__")


def add_grader(problem: ImportedProblem, source: Source, paths: Mapping[str, Path]) -> bool:
    """One language's files, by their names in a build. False unless they start the program."""
    own = {name: path for name, path in paths.items() if source.holds(path)}
    files = {name: read_at_most(path, MAX_PROGRAM_BYTES) for name, path in own.items()}
    languages = {name: found for name, path in own.items() if (found := language_of(path))}
    others = (name for name in files if name not in languages)
    if len(set(languages.values())) != 1 or not all(n.endswith(HEADER_SUFFIXES) for n in others):
        return False
    language = next(iter(languages.values()))
    mains = [
        name
        for name in languages
        if (
            posixpath.splitext(name)[0].lower() in _MAIN_STEMS
            if language.family == "python"
            else "/" not in name and defines_main(files[name], language.family)
        )
    ]
    if not mains:
        return False
    main, entry = min(mains, key=_precedence), GRADER_NAMES[language.name]
    if language.family == "java" and main != entry and entry in files:
        files[f"Called{entry}"] = files.pop(entry)  # javac gets it under its class's name
    if main != entry and entry in files:
        return False
    files[entry] = files.pop(main)
    files.pop("__init__.py", None)
    placed = {f"{FOLDER}/{name}": data for name, data in files.items()}
    if any(problem.files.get(name, data) != data for name, data in placed.items()):
        return False
    problem.files |= placed
    problem.handled.update(own.values())
    problem.settings["grader"] = "files"
    return True


def report_ungraded(problem: ImportedProblem) -> None:
    """A judge may take whole programs in the languages that have no grader, and pctool can't."""
    if problem.settings.get("grader"):
        used = (language_of(Path(name)) for name in problem.files if name.startswith("solutions/"))
        names = {language.name for language in used if language} & LANGUAGES.keys()
        if lacking := sorted(
            n for n in names if f"{FOLDER}/{GRADER_NAMES[n]}" not in problem.files
        ):
            message = f"it has solutions in {' and '.join(lacking)}, but no grader for them"
            problem.fail("setting-left-out", message, "add the grader, or set them aside")


def _precedence(name: str) -> tuple[bool, str]:
    return posixpath.splitext(name)[0].lower().strip("_") != "main", name
