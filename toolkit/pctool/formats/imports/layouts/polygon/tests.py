"""A Polygon testset: its tests, the samples as the statement shows them, and their points."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from xml.etree.ElementTree import Element

from pctool.base.errors import Location, UserError
from pctool.formats.imports.groups import ListedGroup, SharedTests, set_groups
from pctool.formats.imports.layouts.polygon.package import FULL_PACKAGE, Package
from pctool.formats.imports.order import order_of
from pctool.formats.imports.source import entries
from pctool.formats.imports.statements import read_leniently
from pctool.formats.imports.values import items, mapping, number

_Example = tuple[bytes | None, bytes | None]


@dataclass(frozen=True)
class ListedTest:
    name: str  # in pctool
    group: str  # empty if it has none
    points: float
    command: str = ""  # of its generator


def add_tests(package: Package, testset: Element) -> list[ListedTest]:
    problem, shared, plan = package.problem, SharedTests(package.problem), _Plan(package)
    elements, examples, tests = testset.findall("tests/test"), iter(_examples(package)), []
    for index, element in enumerate(elements, 1):
        data = numbered_file(package, testset, "input-path-pattern", "tests/%02d", index)
        answer = numbered_file(package, testset, "answer-path-pattern", "tests/%02d.a", index)
        stem, group = f"{index:0{max(2, len(str(len(elements))))}}", element.get("group", "")
        is_sample = element.get("sample") == "true"
        example = next(examples, (None, None)) if is_sample else (None, None)
        if data is None:
            name = plan.add(element, stem)
        elif is_sample:
            name = _add_sample(package, stem, data, answer, example)
        elif group:
            name = shared.add(group, stem, data, answer)
        else:
            name = problem.add_test("corner", stem, data, answer)
        if name:
            points = number(element.get("points", 0), "a test's points", package.xml_path)
            tests.append(ListedTest(name, group, points, element.get("cmd", "")))
    problem.settings["generate"] = plan.entries
    if plan.entries:  # Those are not among `problem.tests`.
        problem.settings["order"] = order_of([test.name for test in tests])
    return tests


def numbered_file(
    package: Package, testset: Element, tag: str, default: str, index: int
) -> Path | None:
    pattern = (testset.findtext(tag) or default).strip()
    place = re.fullmatch(r"([^%]*)%0?([0-9]?)d([^%]*)", pattern)
    if place is None:
        message = f"{tag} must have one place for the test's number"
        raise UserError(Location(package.xml_path), message, f"write it like {default}")
    return package.file(place[1] + str(index).zfill(int(place[2] or 0)) + place[3])


def _examples(package: Package) -> list[_Example]:
    """What the statement shows for each sample, in their order. English is preferred."""
    folders = [*entries(package.path("statement-sections")), *entries(package.path("statements"))]
    found: list[list[_Example]] = []
    for folder in sorted(folders, key=lambda folder: folder.name != "english"):
        paths = [path for path in entries(folder) if re.fullmatch(r"example\.\d+(\.a)?", path.name)]
        package.problem.handled.update(paths)
        stems = dict.fromkeys(path.name.removesuffix(".a") for path in paths)
        own = [(_shown(folder / stem), _shown(folder / f"{stem}.a")) for stem in stems]
        found.append(own or _listed_examples(folder / "problem-properties.json"))
    return next(filter(None, found), [])


def _shown(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _listed_examples(path: Path) -> list[_Example]:
    def shown(example: object, key: str) -> bytes | None:
        text = mapping(example).get(key)
        return text.encode(errors="replace") if isinstance(text, str) else None

    try:
        listed = mapping(json.loads(read_leniently(path))) if path.is_file() else {}
    except (ValueError, RecursionError, UserError):
        return []
    return [(shown(e, "input"), shown(e, "output")) for e in items(listed.get("sampleTests"))]


def _add_sample(
    package: Package, stem: str, data: Path, answer: Path | None, shown: _Example
) -> str:
    problem = package.problem
    if package.root.find("assets/interactor") is None:
        return problem.add_sample(stem, data, answer, *shown)
    name = problem.add_test("sample", stem, data, answer)
    judge, solution = (text or b"" for text in shown)
    # Polygon shows the interactor's private files unless the setter has typed an example.
    files = data.read_bytes().split(), answer.read_bytes().split() if answer else []
    if (judge.strip() or solution.strip()) and (judge.split(), solution.split()) != files:
        rows = list(zip_longest(judge.splitlines(), solution.splitlines(), fillvalue=b""))
        lines = (mark + line for row in rows for mark, line in zip((b"<", b">"), row, strict=True))
        path = f"tests/{name}.interaction"
        problem.files[path] = b"".join(line + b"\n" for line in lines if line[1:].strip())
        if any(said.strip() and replied.strip() for said, replied in rows):
            message = f"the example does not say whose turn it is, so in {path} they alternate"
            problem.warn("interaction-guessed", message, "put its lines in the order of the talk")
    return name


def add_groups(package: Package, testset: Element, tests: Sequence[ListedTest]) -> None:
    declared = {element.get("name", ""): element for element in testset.findall("groups/group")}
    members: dict[str, list[ListedTest]] = {name: [] for name in declared}
    for test in tests:
        members.setdefault(test.group, []).append(test)
    parts = {name: _parts(package, name, declared.get(name), own) for name, own in members.items()}
    groups = [part for own in parts.values() for part in own]
    if not any(group.points for group in groups):
        return
    for name, element in declared.items():
        for needed in (each.get("group", "") for each in element.iter("dependency")):
            if needed not in parts:
                package.differs(
                    f"the group {name} depends on {needed}, which is not there", "correct `groups`"
                )
            for part in parts[name]:
                part.depends_on += parts.get(needed, ())
    set_groups(package.problem, groups)


def _parts(
    package: Package, name: str, element: Element | None, tests: Sequence[ListedTest]
) -> list[ListedGroup]:
    """Tests that score one by one make a group for each number of points that they have."""
    attributes = {} if element is None else element.attrib
    usual = "complete-group" if "points" in attributes else "each-test"
    if attributes.get("points-policy", usual) == "complete-group" or not tests:
        points = number(attributes.get("points", 0), "a group's points", package.xml_path)
        total = points or round(sum(test.points for test in tests), 9)
        return [ListedGroup(name, total, [test.name for test in tests])]
    by_points: dict[float, list[str]] = {}
    for test in tests:
        by_points.setdefault(test.points, []).append(test.name)
    stem = name or "tests"
    return [
        ListedGroup(
            f"{stem}-worth-{each:g}" if len(by_points) > 1 else stem,
            round(each * len(names), 9),
            names,
            "sum" if each else "all",
        )
        for each, names in by_points.items()
    ]


@dataclass
class _Plan:
    """A standard package lacks its generated tests, but has the commands that make them."""

    package: Package
    entries: list[dict[str, object]] = field(default_factory=list)
    generators: dict[str, str | None] = field(default_factory=dict)

    def add(self, test: Element, stem: str) -> str | None:
        command, _, args = test.get("cmd", "").strip().partition(" ")
        generator = None if test.get("from-file") else self._generator(command)
        if generator is None:
            message = f"test {stem} is not in the package"
            self.package.problem.fail("test-left-out", message, FULL_PACKAGE)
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
                program = self.package.program(element, "generator", "generators/")
                self.generators[command] = program and program.removeprefix("generators/")
        return self.generators.get(command)
