"""Programs that nobody has read: JSON Lines, or a folder of PROBLEM/ID.ext."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pctool.base.errors import Location, UserError, suggest
from pctool.base.json_lines import Line, read_lines
from pctool.base.text import read_bytes
from pctool.contest.contest import Contest, ProblemFolder
from pctool.contest.folders import visible_entries
from pctool.execution.languages.definitions import Language, Languages, language_of

_FIELDS = ("problem", "id", "language", "source")
_NOTES = (".md", ".txt", ".json", ".jsonl", ".log")
_OTHER_NAMES = {
    "python3": "python",
    "py3": "python",
    **{f"{name}{year}": "cpp" for name in ("c++", "cpp") for year in (11, 14, 17, 20)},
}


@dataclass(frozen=True)
class Candidate:
    location: Location
    problem: str | int  # a slug or a number
    id: str
    language: str | None  # None: the file's suffix tells
    source: bytes
    known_wrong: bool = False


def read_candidates(path: Path) -> Iterator[Callable[[], Candidate]]:
    """A reader for each, which raises a UserError if that one is malformed."""
    if not path.is_dir():
        yield from (partial(_from_line, line) for line in read_lines(path))
        return
    for entry in _entries(path):
        files = _entries(entry) if entry.is_dir() else [entry]
        stems = Counter(file.stem for file in files)
        for file in files:
            yield partial(_from_file, path, file, file.name if stems[file.stem] > 1 else file.stem)


def folder_of(contest: Contest, problem: str | int) -> ProblemFolder:
    """A slug made of digits goes before a number, unless the number came as a JSON number."""
    by_slug = (folder for folder in contest.folders if folder.slug == problem)
    return next(by_slug, None) or contest.folder(str(problem))


def language_for(candidate: Candidate, languages: Languages) -> Language:
    path = candidate.location.path
    if candidate.language is not None:
        return language_named(candidate.language, languages, candidate.location)
    if language := language_of(path, languages):
        return language
    message = f"no language has the suffix '{path.suffix}'"
    remedy = "rename the file, or add the language under 'languages'"
    raise UserError(candidate.location, message, remedy, "unknown-language")


def language_named(name: str, languages: Languages, location: Location | None = None) -> Language:
    """By its name, its suffix, or what data sets call it."""
    plain = name.lower().replace(" ", "").removeprefix(".")
    by_suffix = (each for each in languages.values() if f".{plain}" in each.suffixes)
    found = languages.get(name) or languages.get(plain) or next(by_suffix, None)
    if found := found or languages.get(_OTHER_NAMES.get(plain, "")):
        return found
    remedy = f"{suggest(plain, languages)} (a contest adds languages under 'languages')"
    raise UserError(location, f"there is no language '{name[:60]}'", remedy, "unknown-language")


def _entries(folder: Path) -> list[Path]:
    return [
        path
        for path in visible_entries(folder)
        if path.name != "__MACOSX" and (path.is_dir() or path.suffix not in _NOTES)
    ]


def _from_file(root: Path, file: Path, name: str) -> Candidate:
    if file.parent == root or not file.is_file():
        remedy = "lay the folder out as PROBLEM/ID.ext, such as 4/first.py"
        message = "a candidate is one file, in a folder that names its problem"
        raise UserError(Location(file), message, remedy, "malformed-candidate")
    # What it includes is not looked up: that would bring the user's files into the sandbox.
    return Candidate(Location(file), _text(file.parent.name), _text(name), None, read_bytes(file))


def _from_line(line: Line) -> Candidate:
    record = line.record()

    def fault(cause: str) -> UserError:
        remedy = f"give each line {', '.join(_FIELDS[:-1])} and {_FIELDS[-1]}"
        message = f"line {line.location.line} {cause}"
        return UserError(line.location, message, remedy, "malformed-line")

    for name in _FIELDS:
        value = record.get(name)
        if isinstance(value, float) and value.is_integer():  # as data frames write numbers
            value = record[name] = int(value)
        if value is None or (value == "" and name != "source"):
            raise fault(f"has no '{name}'")
        if name in ("problem", "id") and type(value) not in (str, int):
            raise fault(f"has a '{name}' that is neither a string nor a whole number")
        if name in ("language", "source") and not isinstance(value, str):
            raise fault(f"has a '{name}' that is not a string")
    problem = record["problem"]
    return Candidate(
        line.location,
        _text(problem) if isinstance(problem, str) else problem,
        _text(str(record["id"])),
        _text(record["language"]),
        record["source"].encode(errors="replace"),
        known_wrong=record.get("correct") is False,
    )


def _text(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()
