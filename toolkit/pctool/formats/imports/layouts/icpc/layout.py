"""Reading an ICPC package: its settings and statements, and the order of the other steps."""

import math
import re
from collections.abc import Mapping
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.files import digest_file
from pctool.base.text import read_text
from pctool.contest.config.keys import MAX_OUTPUT_MIB
from pctool.formats.export.programs.graders import ICPC_CODES
from pctool.formats.imports.graders import add_grader, report_ungraded
from pctool.formats.imports.layouts.icpc.data import Data, add_tests
from pctool.formats.imports.layouts.icpc.judging import (
    add_judging,
    add_validators,
    output_validators,
)
from pctool.formats.imports.layouts.icpc.package import INI, Package
from pctool.formats.imports.layouts.icpc.scores import add_groups
from pctool.formats.imports.layouts.icpc.submissions import add_submissions
from pctool.formats.imports.layouts.icpc.unit_tests import add_unit_tests
from pctool.formats.imports.leftovers import list_leftovers
from pctool.formats.imports.limits import parsing
from pctool.formats.imports.model import Imported, ImportedProblem, Layout
from pctool.formats.imports.programs import build_with, leave_out
from pctool.formats.imports.source import Source, entries, files_under
from pctool.formats.imports.statements import (
    LATEX,
    MARKDOWN,
    Converter,
    add_editorial,
    leave_out_statement,
    plain,
    read_leniently,
    statement_name,
)
from pctool.formats.imports.values import mapping, number, text, yaml_values
from pctool.rendering.statement.vocabulary import ENGLISH, LANGUAGE_TAG

_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09")
_DEFAULT_MEMORY = 2048
_STATEMENT = re.compile(rf"problem(?:\.({LANGUAGE_TAG}))?\.(md|tex|txt|pdf)")
_EDITORIAL = re.compile(rf"solution(?:\.({LANGUAGE_TAG}))?\.(md|tex)")
_TITLE = re.compile(r"^[^%\n]*\\problemname\s*\{((?:[^{}]|\{[^{}]*\})*)\}", re.MULTILINE)
_UNSUPPORTED_CODE = {
    "static_validator": "this program judges a solution's source",
}
_READ_KEYS = {
    *("problem_format_version", "name", "type", "author", "credits", "source", "license"),
    *("limits", "validation", "validator_flags", "constants", "ans_is_output"),
    *("grading", "grading.objective", "grading.accept_score", "grading.reject_score"),
    *("grading.range", "grading.on_reject"),
    *("limits.time_limit", "limits.memory", "limits.output", "credits.authors"),
    "limits.validation_passes",
    *("short-name", "timelimit", "special_run", "special_compare"),
}


def _recognises(path: Path) -> bool:
    parts = ("data", "submissions", "problem_statement", "statement")
    described = (path / "problem.yaml").is_file() and any((path / p).is_dir() for p in parts)
    return described or (path / INI).is_file() or (path / "data/secret").is_dir()


def _read(source: Source) -> Imported:
    path = source.path / "problem.yaml"
    config = {**_ini_values(source), **yaml_values(source, path)}
    problem = ImportedProblem(source.name, source.path)
    problem.handled |= {path, source.path / INI}
    problem.label = text(config.get("short-name"))
    package = Package(problem, source, config)
    _refuse_unknown_version(package, path)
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
    if "multi-pass" in package.kinds:
        passes = mapping(config.get("limits")).get("validation_passes") or 2
        problem.settings["passes"] = int(number(passes, "validation_passes", path))
    if "submit-answer" in package.kinds:
        problem.settings["output_only"] = True
    if config.get("ans_is_output") is False:
        problem.settings["waive"] = ["answer-not-output"]
    data = add_tests(package, has_checker=bool(output_validators(package)))
    add_groups(package, data)
    add_judging(package, data)
    add_validators(package, data)
    add_unit_tests(package, data)
    add_submissions(package, data)
    _add_graders(package)
    if not package.is_domjudges:  # DOMjudge names no standard
        build_with(problem, "cpp", ["-std=gnu++23"])
    for name, content in problem.files.items():
        if isinstance(content, bytes) and not name.startswith("tests/"):
            filled = package.filled(content.decode(errors="surrogateescape"))
            problem.files[name] = filled.encode(errors="surrogateescape")
    _add_statements(package, titles)
    _add_editorials(package)
    _show_lone_interactions(package)
    _add_attachments(package, data)
    _report_unsupported_code(package)
    _list_unread_keys(problem, config, path)
    return Imported([list_leftovers(problem)])


def _ini_values(source: Source) -> dict[str, str]:
    path = source.path / INI
    lines = read_text(path).splitlines() if source.holds(path) else []
    pairs = (re.fullmatch(r"""\s*([\w-]+)\s*=\s*(['"]?)(.*?)\2\s*""", line) for line in lines)
    return {pair[1]: pair[3] for pair in pairs if pair}


def _refuse_unknown_version(package: Package, path: Path) -> None:
    version = package.version
    if version not in _VERSIONS:
        message = f"the format version '{version[:40]}' is unknown"
        raise UserError(Location(path), message, f"use one of: {', '.join(_VERSIONS)}")


def _add_graders(package: Package) -> None:
    """Included files are a grader if the program starts in them."""
    problem, folders = package.problem, entries(package.path / "include")
    for folder in (each for each in folders if any(files_under(each))):
        paths = {path.relative_to(folder).as_posix(): path for path in files_under(folder)}
        is_known = folder.name in ICPC_CODES.values()
        if is_known and add_grader(problem, package.source, paths):
            continue
        if is_known or folder.name == "default":
            message = "these files are compiled with each solution, and are no grader with a main"
            problem.fail("setting-left-out", message, "judge it elsewhere", folder)
        else:
            cause = f"pctool has no graders in {folder.name}"
            leave_out(problem, folder, "grader", cause, "judge solutions in it elsewhere")
    report_ungraded(problem)


def _report_unsupported_code(package: Package) -> None:
    for folder, what in _UNSUPPORTED_CODE.items():
        if any(files_under(path := package.path / folder)):
            message = f"{what}, which pctool does not do"
            package.problem.fail("setting-left-out", message, "judge it elsewhere", path)


def _add_attachments(package: Package, data: Data) -> None:
    """But for an output-only problem's inputs, which every export attaches anew."""
    cases = data.secret.cases() if "submit-answer" in package.kinds else ()
    inputs = {digest_file(case.input) for case in cases}
    for path in filter(package.source.holds, files_under(package.path / "attachments")):
        if inputs and digest_file(path) in inputs:
            package.problem.handled.add(path)
            continue
        package.problem.files[path.relative_to(package.path).as_posix()] = path


def _limits(source: Source, config: Mapping[str, object]) -> dict[str, object]:
    limits, dotted = mapping(config.get("limits")), source.path / ".timelimit"
    seconds = limits.get("time_limit") or config.get("timelimit")
    path = source.path / ("problem.yaml" if limits else INI)
    if not seconds and source.holds(dotted) and (typed := read_text(dotted).strip()):
        seconds = number(typed, "the time limit", dotted)
    output = limits.get("output")
    return {
        "time_limit": seconds and number(seconds, "the time limit", path),
        "memory_limit": math.ceil(number(limits.get("memory") or _DEFAULT_MEMORY, "memory", path)),
        "output_limit": output
        and min(math.ceil(number(output, "the output limit", path)), MAX_OUTPUT_MIB),
    }


def _add_statements(package: Package, titles: Mapping[str, str | None]) -> None:
    """For each language the first that converts, with a PDF as the last resort."""
    problem, source = package.problem, package.source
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
        try:
            content = package.filled(read_leniently(path))
            with parsing(path):
                typed = _TITLE.search(content)
        except UserError as error:
            leave_out_statement(problem, path, error)
            continue
        content = re.sub(r"\{\{(nextsample|remainingsamples)\}\}", "", content)
        title = titles.get(language) or (plain(typed[1].strip()) if typed else None)
        problem.settings["name"] = problem.settings["name"] or title
        markup = LATEX if path.suffix == ".tex" else MARKDOWN
        if Converter(problem, source, path, language).add(content, markup, title):
            done.add(language)


def _add_editorials(package: Package) -> None:
    """BAPCtools once kept them beside the statement."""
    problem, done = package.problem, set[str]()
    for path in (*entries(package.path / "solution"), *entries(package.path / "problem_statement")):
        name = _EDITORIAL.fullmatch(path.name)
        if name and package.source.holds(path) and (language := name[1] or ENGLISH) not in done:
            markup = LATEX if name[2] == "tex" else MARKDOWN
            if add_editorial(problem, package.source, path, language, markup, package.filled):
                done.add(language)


def _show_lone_interactions(package: Package) -> None:
    """An example with no input is no test, so it goes into the statements' own text."""
    problem = package.problem
    statements = {
        name: text
        for name, text in problem.files.items()
        if re.fullmatch(r"statement.*\.md", name) and isinstance(text, bytes)
    }
    for path in entries(package.path / "data/sample"):
        if path.suffix != ".interaction" or path.with_suffix(".in").is_file():
            continue
        if statements and package.source.holds(path):
            problem.handled.add(path)
            block = f"\n```\n{read_leniently(path).rstrip()}\n```\n".encode()
            statements = {name: text + block for name, text in statements.items()}
        else:
            message = f"it was not carried over, as there is no {path.stem}.in"
            problem.warn("test-left-out", message, "add the input, and copy both in", path)
    problem.files |= statements


def _list_unread_keys(problem: ImportedProblem, config: Mapping[str, object], path: Path) -> None:
    keys = [key for key, value in config.items() if value not in (None, "")]
    keys += [
        f"{key}.{inner}"
        for key in ("limits", "credits", "grading")
        for inner in mapping(config.get(key))
    ]
    if unread := [key for key in keys if key not in _READ_KEYS]:
        message = f"pctool has no key for {', '.join(unread)}"
        problem.warn("setting-left-out", message, "none of them changes a verdict here", path)


ICPC = Layout("icpc", "problem.yaml with data/, or domjudge-problem.ini", _recognises, _read)
