"""A package as Polygon gives it out."""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from pctool.base.errors import Location, UserError
from pctool.base.text import read_text
from pctool.contest.solutions import Role
from pctool.execution.jobs import MIB
from pctool.formats.export.polygon_statements import LANGUAGE_NAMES
from pctool.formats.imports.groups import ListedGroup, SharedTests, set_groups
from pctool.formats.imports.leftovers import list_leftovers
from pctool.formats.imports.model import Imported, ImportedProblem, Layout
from pctool.formats.imports.programs import PYTHON_2, import_program, import_solution, leave_out
from pctool.formats.imports.source import Source
from pctool.formats.imports.statements import (
    LATEX,
    Converter,
    heading,
    read_leniently,
    statement_name,
)
from pctool.formats.imports.values import mapping, number
from pctool.rendering.statement.vocabulary import LANGUAGE_TAG

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("main", "accepted"), "writer"),
    **dict.fromkeys(("wrong-answer", "presentation-error", "rejected"), "wrong"),
    **dict.fromkeys(("time-limit-exceeded", "memory-limit-exceeded"), "slow"),
    "time-limit-exceeded-or-memory-limit-exceeded": "slow",
}
_CODES = {name: code for code, name in LANGUAGE_NAMES.items()}
_SECTIONS = {
    **{part: part for part in ("input", "output", "interaction")},
    "scoring": "subtasks",
    "notes": "notes",
}
_MACROS = "\\renewcommand{\\t}[1]{\\texttt{#1}}\n\\newcommand{\\s}[1]{\\sout{#1}}\n"
_FULL_PACKAGE = "download the full Linux package from Polygon, and import that"


def load_xml(path: Path) -> Element:
    content = re.sub(r"^\s*<\?xml[^>]*\?>", "", read_text(path))  # it is decoded already
    if "<!ENTITY" in content:
        raise UserError(Location(path), "it defines entities", "delete them", "unsafe-source")
    try:
        return fromstring(content)
    except ParseError as error:
        location = Location(path, error.position[0])
        raise UserError(location, f"not valid XML: {error}", _FULL_PACKAGE) from None


@dataclass(frozen=True)
class _Package:
    problem: ImportedProblem
    source: Source
    root: Element

    @property
    def xml_path(self) -> Path:
        return self.source.path / "problem.xml"

    def path(self, name: str) -> Path:
        parts = name.replace("\\", "/").split("/")
        if name.startswith("/") or ".." in parts:
            message = f"the path '{name[:200]}' leads out of the package"
            raise UserError(Location(self.xml_path), message, _FULL_PACKAGE, "unsafe-source")
        return self.source.path.joinpath(*parts)

    def file(self, name: str) -> Path | None:
        return path if self.source.holds(path := self.path(name)) else None

    def program_path(self, element: Element, kind: str) -> Path | None:
        source = element.find("source")
        if source is None or not source.get("path"):
            leave_out(self.problem, self.xml_path, kind, "it has no source", _FULL_PACKAGE)
            return None
        path = self.path(source.get("path", ""))
        built = (part for part in element if part.tag in ("binary", "copy") and part.get("path"))
        self.problem.handled.update(self.path(part.get("path", "")) for part in built)
        if re.match(r"python\.(2|pypy-?2)", source.get("type", "")):
            leave_out(self.problem, path, kind, *PYTHON_2)
            return None
        return path

    def program(self, element: Element, kind: str, folder: str = "") -> dict[str, str] | None:
        path = self.program_path(element, kind)
        program = path and import_program(self.problem, self.source, path, kind, folder)
        return {"program": program, "protocol": "testlib"} if program else None

    def differs(self, message: str, remedy: str) -> None:
        self.problem.warn("setting-left-out", message, remedy, self.xml_path)


def _read(source: Source) -> Imported:
    root = load_xml(source.path / "problem.xml")
    problem = ImportedProblem(root.get("short-name") or source.name, source.path)
    package = _Package(problem, source, root)
    problem.handled.add(package.xml_path)
    titles = {name.get("language", ""): name.get("value") for name in root.findall("names/name")}
    problem.settings["name"] = titles.get("english") or next(iter(titles.values()), None)
    testsets = sorted(root.findall("judging/testset"), key=lambda each: each.get("name") != "tests")
    if not testsets:
        raise UserError(Location(package.xml_path), "it has no testset", _FULL_PACKAGE)
    _set_limits(package, testsets[0])
    _add_programs(package)
    _add_tests(package, testsets[0])
    for other in testsets[1:]:
        message = f"the testset '{other.get('name')}' was not carried over"
        package.differs(message, "copy any tests that only it has to tests/corner/")
    for language, title in titles.items():
        _add_statement(package, language, title)
    return Imported([list_leftovers(problem)])


def _set_limits(package: _Package, testset: Element) -> None:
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
        if judging.get("run-count", "1") != "1":
            package.differs(
                "a solution is run twice on a test; here, once", "expect other verdicts"
            )
    if package.root.find("files/resources/file[@for-types]") is not None:
        package.differs("solutions are compiled with a grader", "add its code to each solution")


def _add_programs(package: _Package) -> None:
    problem, root = package.problem, package.root
    interactor = root.find("assets/interactor")
    if interactor is not None:
        problem.settings["interactor"] = package.program(interactor, "interactor")
    if (checker := root.find("assets/checker")) is not None:
        if checker.get("name") == "std::wcmp.cpp" and interactor is None:  # the default, tokens
            problem.handled |= {package.program_path(checker, "checker") or package.xml_path}
        else:
            problem.settings["checker"] = package.program(checker, "checker")
    validators = root.findall("assets/validators/validator") + root.findall("assets/validator")
    configs = (package.program(each, "validator", "validators/") for each in validators)
    problem.settings["validator"] = list(filter(None, configs))
    for solution in root.findall("assets/solutions/solution"):
        if (path := package.program_path(solution, "solution")) is None:
            continue
        if role := _ROLES.get(tag := solution.get("tag", "")):
            import_solution(problem, package.source, path, role)
        else:
            cause = f"its tag '{tag}' does not say whether it must pass or fail"
            leave_out(problem, path, "solution", cause, "copy it to its place under solutions/")


def _add_tests(package: _Package, testset: Element) -> None:
    problem, shared, planned = package.problem, SharedTests(package.problem), _Plan(package, [], {})
    tests = testset.findall("tests/test")
    groups = _declared_groups(package, testset)
    has_points = {name for name, group in groups.items() if group.points}
    for index, test in enumerate(tests, 1):
        data = _numbered(package, testset, "input-path-pattern", "tests/%02d", index)
        answer = _numbered(package, testset, "answer-path-pattern", "tests/%02d.a", index)
        stem, group = f"{index:0{max(2, len(str(len(tests))))}}", test.get("group")
        if data is None:
            name = planned.add(test, stem)
        elif test.get("sample") == "true":
            name = problem.add_test("sample", stem, data, answer)
        elif group:
            name = shared.add(stem, data, answer)
        else:
            name = problem.add_test("corner", stem, data, answer)
        points = number(test.get("points", 0), "a test's points", package.xml_path)
        if name and (group or points):
            listed = groups.setdefault(group or stem, ListedGroup(group or stem, 0))
            listed.tests.append(name)
            listed.points += 0 if group in has_points else points
    problem.settings["generate"] = planned.entries
    if any(group.points for group in groups.values()):
        set_groups(problem, list(groups.values()))


def _numbered(
    package: _Package, testset: Element, tag: str, default: str, index: int
) -> Path | None:
    pattern = (testset.findtext(tag) or default).strip()
    field = re.fullmatch(r"([^%]*)%0?([0-9]?)d([^%]*)", pattern)
    if field is None:
        message = f"{tag} must have one place for the test's number"
        raise UserError(Location(package.xml_path), message, f"write it like {default}")
    return package.file(field[1] + str(index).zfill(int(field[2] or 0)) + field[3])


def _declared_groups(package: _Package, testset: Element) -> dict[str, ListedGroup]:
    groups = {}
    for element in testset.findall("groups/group"):
        name = element.get("name", "")
        needs = [each.get("group", "") for each in element.findall("dependencies/dependency")]
        points = number(element.get("points", 0), "a group's points", package.xml_path)
        groups[name] = ListedGroup(name, points, needs)
        members = (test for test in testset.findall("tests/test") if test.get("group") == name)
        scored = [test for test in members if test.get("points", "0").strip("0.")]
        if element.get("points-policy") == "each-test" and len(scored) > 1:
            message = f"the group {name} gave points test by test; here it gives all or none"
            package.differs(message, "check its `points`, or split it")
    return groups


@dataclass
class _Plan:
    """A standard package lacks its generated tests, but has the commands that make them."""

    package: _Package
    entries: list[dict[str, object]]
    generators: dict[str, str | None]

    def add(self, test: Element, stem: str) -> str | None:
        command, _, args = test.get("cmd", "").strip().partition(" ")
        generator = None if test.get("from-file") else self._generator(command)
        if generator is None:
            message = f"test {stem} is not in the package"
            self.package.problem.warn("test-left-out", message, _FULL_PACKAGE)
            return None
        if not self.entries:
            message = "the generated tests are not in the package; their commands are in the plan"
            self.package.problem.warn("tests-to-generate", message, "run `pctool gen`")
        self.entries.append({"name": stem, "generator": generator, "args": args})
        return f"generated/{stem}"

    def _generator(self, command: str) -> str | None:
        for element in self.package.root.findall("files/executables/executable"):
            stems = (Path(each.get("path", "")).stem for each in element.findall("source"))
            if command not in self.generators and command in stems:
                config = self.package.program(element, "generator", "generators/")
                program = config["program"].removeprefix("generators/") if config else None
                self.generators[command] = program
        return self.generators.get(command)


def _add_statement(package: _Package, language: str, title: str | None) -> None:
    code = _CODES.get(language, language)
    if not re.fullmatch(LANGUAGE_TAG, code):
        return  # Its files are listed with the other leftovers.
    path, parts = _statement_parts(package, language)
    sections = (
        heading(kind, code) + parts[part] for part, kind in _SECTIONS.items() if part in parts
    )
    latex = _MACROS + parts.get("legend", "") + "".join(sections)
    if parts and Converter(package.problem, package.source, path, code).add(latex, LATEX, title):
        return
    for element in package.root.findall("statements/statement[@type='application/pdf']"):
        if element.get("language") == language and (pdf := package.file(element.get("path", ""))):
            package.problem.files[statement_name(code, ".pdf")] = pdf


def _statement_parts(package: _Package, language: str) -> tuple[Path, dict[str, str]]:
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
