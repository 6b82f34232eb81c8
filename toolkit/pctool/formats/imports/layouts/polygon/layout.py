"""Reading a Polygon package: its limits and statements, and the order of the other steps."""

import json
import math
import re
from pathlib import Path
from xml.etree.ElementTree import Element

from pctool.base.errors import Location, UserError
from pctool.contest.graders import HEADER_SUFFIXES
from pctool.execution.jobs import MIB
from pctool.formats.imports.graders import add_grader, report_ungraded
from pctool.formats.imports.layouts.polygon.package import FULL_PACKAGE, Package, load_xml
from pctool.formats.imports.layouts.polygon.pretests import add_pretests
from pctool.formats.imports.layouts.polygon.programs import add_programs
from pctool.formats.imports.layouts.polygon.tests import add_groups, add_tests
from pctool.formats.imports.layouts.polygon.unit_tests import add_unit_tests
from pctool.formats.imports.leftovers import list_leftovers
from pctool.formats.imports.model import Imported, ImportedProblem, Layout
from pctool.formats.imports.source import Source, entries
from pctool.formats.imports.statements import (
    LATEX,
    Converter,
    add_editorial,
    heading,
    leave_out_statement,
    read_leniently,
    statement_name,
)
from pctool.formats.imports.values import mapping, number
from pctool.formats.polygon import LANGUAGE_NAMES, TUTORIAL
from pctool.rendering.statement.vocabulary import LANGUAGE_TAG

_CODES = {name: code for code, name in LANGUAGE_NAMES.items()}
_SECTIONS = {
    **{part: part for part in ("input", "output", "interaction")},
    "scoring": "subtasks",
    "notes": "notes",
}
_MACROS = "\\renewcommand{\\t}[1]{\\texttt{#1}}\n\\newcommand{\\s}[1]{\\sout{#1}}\n"


def _read(source: Source) -> Imported:
    root = load_xml(source.path / "problem.xml")
    problem = ImportedProblem(root.get("short-name") or source.name, source.path)
    package = Package(problem, source, root)
    problem.handled.add(package.xml_path)
    titles = {name.get("language", ""): name.get("value") for name in root.findall("names/name")}
    problem.settings["name"] = titles.get("english") or next(iter(titles.values()), None)
    testsets = sorted(root.findall("judging/testset"), key=lambda each: each.get("name") != "tests")
    if not testsets:
        raise UserError(Location(package.xml_path), "it has no testset", FULL_PACKAGE)
    _set_limits(package, testsets[0])
    tests = add_tests(package, testsets[0])
    add_groups(package, testsets[0], tests)
    add_programs(package, testsets[0], tests)
    _add_graders(package)
    add_unit_tests(package)
    for other in testsets[1:]:
        if other.get("name") == "pretests":
            add_pretests(package, other, tests)
            continue
        message = f"the testset '{other.get('name')}' was not carried over"
        remedy = "copy any tests that only it has to tests/corner/"
        problem.warn("setting-left-out", message, remedy, package.xml_path)
    for language, title in titles.items():
        _add_statement(package, language, title)
    _add_tutorials(package)
    return Imported([list_leftovers(problem)])


def _set_limits(package: Package, testset: Element) -> None:
    if time := testset.findtext("time-limit"):
        package.problem.settings["time_limit"] = number(time, "time-limit", package.xml_path) / 1000
    if memory := testset.findtext("memory-limit"):
        size = number(memory, "memory-limit", package.xml_path)
        package.problem.settings["memory_limit"] = math.ceil(size / MIB)
    for judging in package.root.findall("judging"):
        names = (judging.get(key, "") for key in ("input-file", "output-file"))
        if files := [name for name in names if name not in ("", "stdin", "stdout")]:
            message = f"solutions use {' and '.join(files)}; pctool gives them stdin and stdout"
            package.differs(message, "change the solutions to use those")
        # Polygon publishes no rule for how one run's output becomes the next one's input.
        if (runs := judging.get("run-count", "1")) != "1":
            message = f"with run-count, a solution is run {runs[:20]} times on a test; here, once"
            remedy = "set `passes`, and make the checker or the interactor write nextpass.in"
            package.differs(message, remedy)


def _add_graders(package: Package) -> None:
    """The resources that are compiled with solutions, and the headers that may serve them."""
    listed = package.root.findall("files/resources/file")
    paths = {each: package.path(each.get("path", "")) for each in listed}
    headers = [p for p in paths.values() if p.suffix in HEADER_SUFFIXES and p.name != "testlib.h"]
    sources: dict[str, list[Path]] = {}
    for each, path in paths.items():
        assets = [asset.get("name") for asset in each.iterfind("assets/asset")] or ["solution"]
        if each.get("for-types") and "solution" in assets and path not in headers:
            sources.setdefault(path.suffix, []).append(path)
    for suffix, own in sources.items():
        needed = [*own, *(headers if suffix in (".c", ".cpp") else ())]
        if not add_grader(package.problem, package.source, {p.name: p for p in needed}):
            message = f"solutions are compiled with {own[0].name}, which is no grader with a main"
            package.differs(message, "add its code to each solution")
    report_ungraded(package.problem)


def _add_statement(package: Package, language: str, title: str | None) -> None:
    code = _CODES.get(language, language)
    if not re.fullmatch(LANGUAGE_TAG, code):
        return  # Its files are listed with the other leftovers.
    try:
        path, parts = _statement_parts(package, language)
    except UserError as error:
        leave_out_statement(package.problem, package.xml_path, error)
        path, parts = package.xml_path, {}
    sections = (
        heading(kind, code) + parts[part] for part, kind in _SECTIONS.items() if part in parts
    )
    latex = _MACROS + parts.get("legend", "") + "".join(sections)
    if parts and Converter(package.problem, package.source, path, code).add(latex, LATEX, title):
        return
    for element in package.root.findall("statements/statement[@type='application/pdf']"):
        if element.get("language") == language and (pdf := package.file(element.get("path", ""))):
            package.problem.files[statement_name(code, ".pdf")] = pdf


def _add_tutorials(package: Package) -> None:
    for folder in entries(package.path("statement-sections")):
        code, path = _CODES.get(folder.name, folder.name), folder / TUTORIAL
        if re.fullmatch(LANGUAGE_TAG, code) and package.source.holds(path):
            add_editorial(
                package.problem, package.source, path, code, LATEX, lambda text: _MACROS + text
            )


def _statement_parts(package: Package, language: str) -> tuple[Path, dict[str, str]]:
    """The LaTeX of each part, and a file that the images lie beside."""
    folder, wanted = f"statement-sections/{language}", ("legend", *_SECTIONS)
    files = {part: file for part in wanted if (file := package.file(f"{folder}/{part}.tex"))}
    package.problem.handled |= {*files.values(), package.path(f"{folder}/name.tex")}
    path = package.path(f"{folder}/legend.tex")
    parts = {part: read_leniently(file) for part, file in files.items()}
    if not files and (listed := package.file(f"statements/{language}/problem-properties.json")):
        try:
            values = mapping(json.loads(read_leniently(listed)))
        except (ValueError, RecursionError):
            values = {}
        path, parts = listed, {part: str(values.get(part) or "") for part in wanted}
    return path, {part: latex for part, latex in parts.items() if latex.strip()}


POLYGON = Layout("polygon", "problem.xml", lambda path: (path / "problem.xml").is_file(), _read)
