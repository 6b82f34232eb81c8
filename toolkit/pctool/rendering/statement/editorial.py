"""A problem's editorial: Markdown as in a statement, with nothing derived."""

import re
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.text import read_text
from pctool.contest.folders import visible_entries
from pctool.contest.problem import Problem
from pctool.rendering.statement.model import Statement, split_sections
from pctool.rendering.statement.reading.place import Typed
from pctool.rendering.statement.source import Reader
from pctool.rendering.statement.vocabulary import ENGLISH, LANGUAGE_TAG

_FILE = re.compile(rf"editorial(?:\.({LANGUAGE_TAG}))?\.md")


def load_editorials(problem: Problem) -> list[Statement]:
    """One for each language, English first; perhaps none."""
    files: dict[str, Path] = {}
    for path in visible_entries(problem.path):
        name = _FILE.fullmatch(path.name)
        if name and (other := files.setdefault(name[1] or ENGLISH, path)) != path:
            message = f"it is in English, and so is {other.name}"
            raise UserError(Location(path), message, "name each after its language, or keep one")
    languages = sorted(files, key=lambda language: (language != ENGLISH, language))
    return [_load(problem, language, files[language]) for language in languages]


def _load(problem: Problem, language: str, path: Path) -> Statement:
    reader = Reader(problem, Typed(path, read_text(path)), is_editorial=True)
    title, sections = split_sections(reader.read(), reader.typed)
    if not sections:
        reader.warn("no-editorial", "the editorial is empty", "write it, or delete this file")
    name, findings = title or " ".join(problem.config.name.split()), dict.fromkeys(reader.findings)
    parts = tuple(sections), reader.images, tuple(findings)
    return Statement(problem, path, language, name, *parts, is_editorial=True)
