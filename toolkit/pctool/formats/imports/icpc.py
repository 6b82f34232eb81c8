"""The ICPC problem package, legacy or 2025-09, and DOMjudge's variant of it."""

import math
import re
from collections.abc import Mapping
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.text import read_text
from pctool.formats.imports import icpc_programs
from pctool.formats.imports.icpc_data import add_tests
from pctool.formats.imports.leftovers import list_leftovers
from pctool.formats.imports.model import Imported, ImportedProblem, Layout
from pctool.formats.imports.source import Source, entries
from pctool.formats.imports.statements import (
    LATEX,
    MARKDOWN,
    Converter,
    plain,
    read_leniently,
    statement_name,
)
from pctool.formats.imports.values import mapping, number, text, words, yaml_values
from pctool.rendering.statement.vocabulary import ENGLISH, LANGUAGE_TAG

_INI = "domjudge-problem.ini"
_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09")
_DEFAULT_MEMORY = 2048
_STATEMENT = re.compile(rf"problem(?:\.({LANGUAGE_TAG}))?\.(md|tex|txt|pdf)")
_TITLE = re.compile(r"^[^%\n]*\\problemname\s*\{((?:[^{}]|\{[^{}]*\})*)\}", re.MULTILINE)
_CONSTANT = re.compile(r"\{\{([\w.]+)\}\}|\\constant\{([\w.]+)\}")
_READ_KEYS = {
    *("problem_format_version", "name", "type", "author", "credits", "source", "license"),
    *("limits", "validation", "validator_flags", "constants"),
    *("limits.time_limit", "limits.memory", "limits.output", "credits.authors"),
    *("timelimit", "special_run", "special_compare"),
}


def _recognises(path: Path) -> bool:
    parts = ("data", "submissions", "problem_statement", "statement")
    described = (path / "problem.yaml").is_file() and any((path / p).is_dir() for p in parts)
    return described or (path / _INI).is_file() or (path / "data/secret").is_dir()


def _read(source: Source) -> Imported:
    path = source.path / "problem.yaml"
    config = {**_ini_values(source), **yaml_values(source, path)}
    problem = ImportedProblem(source.name, source.path)
    problem.handled |= {path, source.path / _INI}
    kinds = {*words(config.get("type")), *words(config.get("validation"))}
    _refuse_unsupported(config, kinds, path)
    names = config.get("name")
    titles = {code: text(name) for code, name in mapping(names).items()}
    credits = config.get("credits")
    authors = credits.get("authors") if isinstance(credits, dict) else credits
    problem.settings |= {
        "name": (titles.get(ENGLISH) or next(iter(titles.values()))) if titles else text(names),
        "author": plain(text(config.get("author") or authors)),
        "source": text(config.get("source")),
        "license": text(config.get("license")),
        **_limits(source, config),
    }
    constants = _constants(config)
    _add_statements(problem, source, titles, constants)
    arguments = add_tests(problem, source, "scoring" in kinds)
    icpc_programs.add_judging(problem, source, config, kinds, arguments)
    icpc_programs.add_validators(problem, source, arguments)
    icpc_programs.add_submissions(problem, source)
    for name, content in problem.files.items():
        if constants and isinstance(content, bytes):
            filled = _filled(content.decode(errors="surrogateescape"), constants)
            problem.files[name] = filled.encode(errors="surrogateescape")
    _list_unread_keys(problem, config, path)
    return Imported([list_leftovers(problem)])


def _ini_values(source: Source) -> dict[str, str]:
    path = source.path / _INI
    lines = read_text(path).splitlines() if source.holds(path) else []
    pairs = (re.fullmatch(r"""\s*([\w-]+)\s*=\s*(['"]?)(.*?)\2\s*""", line) for line in lines)
    return {pair[1]: pair[3] for pair in pairs if pair}


def _refuse_unsupported(config: Mapping[str, object], kinds: set[str], path: Path) -> None:
    version = str(config.get("problem_format_version") or "legacy")
    if version not in _VERSIONS:
        message = f"the format version '{version[:40]}' is unknown"
        raise UserError(Location(path), message, f"use one of: {', '.join(_VERSIONS)}")
    if unsupported := sorted(kinds & {"multi-pass", "submit-answer"}):
        message = f"pctool cannot judge a {unsupported[0]} problem"
        remedy = "to have only its tests, import its data folder"
        raise UserError(Location(path), message, remedy, "unsupported-problem")


def _limits(source: Source, config: Mapping[str, object]) -> dict[str, object]:
    limits, dotted = mapping(config.get("limits")), source.path / ".timelimit"
    seconds = limits.get("time_limit") or config.get("timelimit")
    path = source.path / ("problem.yaml" if limits else _INI)
    if not seconds and source.holds(dotted) and (typed := read_text(dotted).strip()):
        seconds = number(typed, "the time limit", dotted)
    output = limits.get("output")
    return {
        "time_limit": seconds and number(seconds, "the time limit", path),
        "memory_limit": math.ceil(number(limits.get("memory") or _DEFAULT_MEMORY, "memory", path)),
        "output_limit": output and math.ceil(number(output, "the output limit", path)),
    }


def _constants(config: Mapping[str, object]) -> dict[str, str]:
    constants: dict[str, str] = {}
    for name, value in mapping(config.get("constants")).items():
        variants = mapping(value) or {"value": value}
        constants |= {f"{name}.{variant}": str(form) for variant, form in variants.items()}
        constants[name] = str(variants.get("value"))
    return constants


def _filled(content: str, constants: Mapping[str, str]) -> str:
    return _CONSTANT.sub(lambda use: constants.get(use[1] or use[2], use[0]), content)


def _add_statements(
    problem: ImportedProblem,
    source: Source,
    titles: Mapping[str, str | None],
    constants: Mapping[str, str],
) -> None:
    """For each language the first that converts, with a PDF as the last resort."""
    folders = (source.path / "statement", source.path / "problem_statement", source.path)
    found = [
        (name[2] == "pdf", name[1] not in (None, ENGLISH), name[1] or ENGLISH, path)
        for folder in folders
        for path in entries(folder)
        if (name := _STATEMENT.fullmatch(path.name)) and path.is_file()
    ]
    done: set[str] = set()
    for is_pdf, _, language, path in sorted(found):
        if language in done:
            continue
        if is_pdf:
            problem.files[statement_name(language, ".pdf")] = path
            done.add(language)
            continue
        content = _filled(read_leniently(path), constants)
        content = re.sub(r"\{\{(nextsample|remainingsamples)\}\}", "", content)
        typed = _TITLE.search(content)
        title = titles.get(language) or (plain(typed[1].strip()) if typed else None)
        problem.settings["name"] = problem.settings["name"] or title
        markup = LATEX if path.suffix == ".tex" else MARKDOWN
        if Converter(problem, source, path, language).add(content, markup, title):
            done.add(language)


def _list_unread_keys(problem: ImportedProblem, config: Mapping[str, object], path: Path) -> None:
    keys = [key for key, value in config.items() if value not in (None, "")]
    keys += [
        f"{key}.{inner}" for key in ("limits", "credits") for inner in mapping(config.get(key))
    ]
    if unread := [key for key in keys if key not in _READ_KEYS]:
        message = f"pctool has no key for {', '.join(unread)}"
        problem.warn("setting-left-out", message, "none of them changes a verdict here", path)


ICPC = Layout("icpc", "problem.yaml with data/, or domjudge-problem.ini", _recognises, _read)
