"""A package in the layout that Polygon gives out, as Codeforces's Gym and p2d read it."""

import posixpath
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement

from pctool.contest.config.keys import ValidatorConfig
from pctool.contest.problem import Problem
from pctool.execution.jobs import MIB, Checker, Verdict
from pctool.execution.languages.definitions import PYTHON
from pctool.execution.languages.programs import Program, program_from_source
from pctool.execution.languages.sources import java_file_name
from pctool.formats.export.attachments import attachments
from pctool.formats.export.content import Files
from pctool.formats.export.package import (
    Checked,
    CheckedTest,
    Format,
    Judged,
    Package,
    file_name,
)
from pctool.formats.export.polygon.reading import read, shown_files
from pctool.formats.export.polygon.statements import add_statements, add_tutorials
from pctool.formats.export.polygon.unit_tests import add_checker_tests, add_validator_tests
from pctool.formats.export.programs import jury, testlib_convention
from pctool.formats.export.programs.bundling import testlib_of
from pctool.formats.export.programs.graders import carried_graders, grader_files, source_suffix
from pctool.formats.export.programs.jury import Call, JuryProgram
from pctool.formats.export.programs.languages import (
    BUILT_IN_SUFFIXES,
    POLYGON_TYPES,
    is_pypy,
    suffix_of,
)
from pctool.formats.export.programs.solutions import lone_solutions
from pctool.formats.export.subtasks import Subtask, least_group_refusals, share_refusals, subtasks
from pctool.formats.export.texts import as_xml, whole_if_possible
from pctool.formats.polygon import LANGUAGE_NAMES
from pctool.spec.validate.standalone import standalone_validator

_TAGS = {
    Verdict.WA: "wrong-answer",
    Verdict.TLE: "time-limit-exceeded",
    Verdict.MLE: "memory-limit-exceeded",
}
_SAMPLES = "samples"
_GRADERS = ("cpp", "c")  # Polygon can compile a file with a solution, but not start from it.


def refusals(problem: Problem) -> Iterator[str]:
    yield from share_refusals(problem)
    yield from least_group_refusals(problem)
    parts = [jury.interactor_of(problem), jury.checker_of(problem)]
    for validator in problem.validators:
        config = validator.config
        own = [*config.args, *(word for entry in config.per_test for word in entry.args)]
        call = Call() if _is_called_as_by_polygon(config) else Call(tuple(own))
        parts.append(JuryProgram("validator", validator.program, config.protocol, call))
    for part in filter(None, parts):
        if suffix_of(part.program) not in BUILT_IN_SUFFIXES:
            yield f"{part.program.name}, which is not in C, C++, Java or Python"
        else:
            yield from testlib_convention.refusals(part)


def _is_called_as_by_polygon(config: ValidatorConfig) -> bool:
    """Polygon itself tells a validator the testset and the group."""
    calls = map(" ".join, (config.args, *(each.args for each in config.per_test)))
    is_known = all(re.fullmatch(r"(--testset tests( --group \S+)?)?", call) for call in calls)
    return config.protocol == "testlib" and is_known


def build(checked: Checked) -> Package:
    problem, package = checked.problem, Package(checked.problem)
    short_name = re.sub("_+", "-", file_name(problem.slug).lower())
    root = Element("problem", {"revision": "1", "short-name": short_name})
    add_statements(package, checked, root)
    add_tutorials(package, checked, root)
    judging = SubElement(root, "judging", {"input-file": "", "output-file": ""})
    _add_tests(package, checked, judging)
    if checked.pretests:
        _add_pretests(package, checked, judging)
    files, assets = SubElement(root, "files"), SubElement(root, "assets")
    resources = SubElement(files, "resources")
    _add_jury_programs(package, checked, assets)
    if "files/testlib.h" in package.files:
        SubElement(resources, "file", path="files/testlib.h", type="h.g++")
    graded = carried_graders(package, problem, _GRADERS)
    _add_graders(package, problem, graded, resources)
    if attached := attachments(problem, graded):
        package.publish("attachment", "attachments", attached)
        listing = SubElement(files, "attachments")
        for name in attached:
            SubElement(listing, "file", path=f"attachments/{name}")
    suffixes = [source_suffix(language) for language in graded] or POLYGON_TYPES
    _add_solutions(package, checked, SubElement(assets, "solutions"), suffixes)
    package.files["problem.xml"] = as_xml(root)
    milliseconds, memory = problem.config.time_limit * 1000, problem.config.memory_limit
    if round(milliseconds) not in range(250, 15_001, 50) or not 4 <= memory <= 1024:
        package.warn(
            "limits-beyond-polygon",
            "Polygon itself takes only 0.25 to 15 s in steps of 0.05, and 4 to 1024 MB",
            "the package has the limits as they are; change them if it is bound for Polygon",
        )
    return package


def _add_tests(package: Package, checked: Checked, judging: Element) -> None:
    config = checked.problem.config
    # A validator that is told a test's group knows it by the problem's own name for it.
    groups = subtasks(checked, numbered=not any(each.per_test for each in config.validator))
    samples_group = _SAMPLES + "-shown" * any(group.name == _SAMPLES for group in groups)
    # A test has one group here, so one that several need is repeated.
    runs: list[tuple[CheckedTest, Subtask | None]]
    runs = [(test, None) for test in checked.tests if test.is_sample or not groups]
    runs += [(test, group) for group in groups for test in group.own]
    testset = _add_testset(judging, checked.problem, "tests", len(runs))
    tests = SubElement(testset, "tests")
    for number, (test, group) in enumerate(runs, 1):
        files: Files = {f"{number:02}": test.input, f"{number:02}.a": test.answer}
        package.add("tests", files)
        element = SubElement(tests, "test", method="manual", description=file_name(test.test.name))
        if test.is_sample and group is None and _publish_sample(package, checked, test, files):
            element.set("sample", "true")  # p2d would take sample="false" for a sample too
        if groups:
            element.set("group", group.name if group else samples_group)
            element.set("points", str(_points(test, group) if group else 0))
    if groups:
        shown = [Subtask(samples_group, 0, (), ())] if checked.samples else []
        _add_groups(SubElement(testset, "groups"), [*shown, *groups])


def _add_pretests(package: Package, checked: Checked, judging: Element) -> None:
    """They are in `tests` too, which alone gives the final verdict."""
    testset = _add_testset(judging, checked.problem, "pretests", len(checked.pretests))
    tests = SubElement(testset, "tests")
    for number, test in enumerate(checked.pretests, 1):
        files: Files = {f"{number:02}": test.input, f"{number:02}.a": test.answer}
        package.add("pretests", files)
        element = SubElement(tests, "test", method="manual", description=file_name(test.test.name))
        if test.is_sample and checked.problem.interactor is None:
            package.publish("sample", "pretests", files, test.test)
            element.set("sample", "true")


def _add_testset(judging: Element, problem: Problem, name: str, count: int) -> Element:
    testset = SubElement(judging, "testset", name=name)
    for tag, value in {
        "time-limit": max(1, round(problem.config.time_limit * 1000)),
        "memory-limit": problem.config.memory_limit * MIB,
        "test-count": count,
        "input-path-pattern": f"{name}/%02d",
        "answer-path-pattern": f"{name}/%02d.a",
    }.items():
        SubElement(testset, tag).text = str(value)
    return testset


def _publish_sample(package: Package, checked: Checked, test: CheckedTest, files: Files) -> bool:
    """An interactor's files are secret, so the two sides of the interaction are shown instead."""
    if checked.problem.interactor is None:
        package.publish("sample", "tests", files, test.test)
        return True
    sides = checked.sides(test)
    if sides is None:
        return False
    examples = {f"example.{name}": side for name, side in zip(files, sides, strict=True)}
    for statement in checked.statements:
        language = LANGUAGE_NAMES.get(statement.language, statement.language)
        for folder in ("statements", "statement-sections"):
            package.publish("sample", f"{folder}/{language}", examples, test.test)
    return True


def _points(test: CheckedTest, group: Subtask) -> float:
    if group.scoring == "sum":
        return whole_if_possible(group.points / len(group.own))
    return group.points if test is group.own[-1] else 0


def _add_groups(parent: Element, groups: Sequence[Subtask]) -> None:
    for group in groups:
        element = SubElement(parent, "group", name=group.name)
        if group.scoring == "sum":
            element.attrib |= {"feedback-policy": "points", "points-policy": "each-test"}
        else:
            element.attrib |= {"feedback-policy": "icpc", "points-policy": "complete-group"}
            element.set("points", str(group.points))
        if group.depends_on:
            dependencies = SubElement(element, "dependencies")
            for name in group.depends_on:
                SubElement(dependencies, "dependency", group=name)


def _add_jury_programs(package: Package, checked: Checked, assets: Element) -> None:
    def add(
        parent: Element, stem: str, part: JuryProgram, comparison: Checker | None = None
    ) -> Element:
        source = testlib_convention.in_testlib_convention(part, comparison)
        name = stem + suffix_of(part.program)
        if part.program.language.family == "java":
            name = f"{stem}/{java_file_name('Main.java', source)}"
        headers = testlib_of(part.program) if part.protocol == "testlib" else {}
        package.add("files", {name: source, **headers})
        element = SubElement(parent, part.role)
        SubElement(element, "source", path=f"files/{name}", type=_type(part.program))
        return element

    problem, interactor = checked.problem, jury.interactor_of(checked.problem)
    has_checker = interactor is None or jury.follows_interaction(checked)
    element = add(
        assets, "check", jury.checker_of(problem) if has_checker else jury.accepting_checker()
    )
    element.set("type", "testlib")
    add_checker_tests(package, checked, element)
    if problem.checker.kind == "tokens" and interactor is None:
        element.set("name", "std::wcmp.cpp")  # the stock checker with the same verdicts
    if interactor:
        compares = has_checker and problem.checker.program is None
        add(assets, "interactor", interactor, problem.checker if compares else None)
    validators = SubElement(assets, "validators")
    if problem.spec is not None:
        derived = program_from_source(standalone_validator(problem.spec), PYTHON)
        element = add(validators, "spec", JuryProgram("validator", derived, "icpc"))
        add_validator_tests(package, checked, element, None)
    for index, own in enumerate(jury.validators_of(checked)):
        is_adapted = own.program.language.family == "python"
        if _is_called_as_by_polygon(problem.validators[index].config) and not is_adapted:
            own = replace(own, call=Call(), by_input={})
        add_validator_tests(package, checked, add(validators, f"validator{index + 1}", own), index)


def _add_graders(
    package: Package, problem: Problem, languages: Sequence[str], resources: Element
) -> None:
    types: dict[str, list[str]] = {}
    for language in languages:
        for name, source in grader_files(problem.graders[language], "grader").items():
            package.files[f"files/{name}"] = source
            types.setdefault(name, []).append(f"{language}.*")
    for name, own in types.items():
        kind = POLYGON_TYPES.get(posixpath.splitext(name)[1], "h.g++")
        settings = {"for-types": ";".join(own), "path": f"files/{name}", "type": kind}
        element = SubElement(resources, "file", settings)
        SubElement(SubElement(element, "stages"), "stage", name="compile")
        SubElement(SubElement(element, "assets"), "asset", name="solution")


def _add_solutions(
    package: Package, checked: Checked, parent: Element, suffixes: Container[str]
) -> None:
    for judged, name, source in lone_solutions(package, checked, suffixes):
        # Polygon keeps solutions in one folder, where two Java classes of one name would clash.
        flat = name.rpartition("/")[2]
        path = f"solutions/{name if f'solutions/{flat}' in package.files else flat}"
        package.files[path], package.solutions[judged.solution.name] = source, path
        tag = _tag(checked, judged)
        tag = "main" if tag == "accepted" and len(parent) == 0 else tag
        solution = SubElement(parent, "solution", {"tag": tag})
        SubElement(solution, "source", path=path, type=_type(judged.solution.program))


def _type(program: Program) -> str:
    return "python.pypy3-64" if is_pypy(program) else POLYGON_TYPES[suffix_of(program)]


def _tag(checked: Checked, judged: Judged) -> str:
    failures = set(judged.failures(checked.tests))
    if judged.solution.role == "writer":
        return "accepted"
    return _TAGS.get(failures.pop(), "rejected") if len(failures) == 1 else "rejected"


POLYGON = Format(
    "polygon",
    build,
    refusals,
    read,
    shown_files,
    one_time_limit=True,
    takes_pretests=True,
    graders=_GRADERS,
)
