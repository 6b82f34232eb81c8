"""A package in the layout that Polygon gives out, as Codeforces's Gym and p2d read it."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from pctool.contest.problem import Problem
from pctool.execution.jobs import MIB, Verdict
from pctool.execution.languages.definitions import PYTHON
from pctool.execution.languages.programs import Program, program_from_source
from pctool.formats.export import testlib_programs
from pctool.formats.export.bundling import language_name, suffix_of, testlib_of
from pctool.formats.export.checkers import (
    accepting_checker,
    as_program_checker,
    follows_interaction,
    jury_programs,
)
from pctool.formats.export.package import Checked, CheckedTest, Format, Judged, Package, file_name
from pctool.formats.export.polygon_statements import add_statements
from pctool.formats.export.solutions import lone_file, lone_solutions, warn_of_time_factors
from pctool.formats.export.subtasks import Subtask, subtasks
from pctool.formats.export.testlib_programs import Role, in_testlib_convention
from pctool.spec.validate.standalone import standalone_validator

_TYPES = {"cpp": "cpp.gcc13-64-winlibs-g++20", "c": "c.gcc", "python": "python.3", "java": "java21"}
_TAGS = {
    Verdict.WA: "wrong-answer",
    Verdict.TLE: "time-limit-exceeded",
    Verdict.MLE: "memory-limit-exceeded",
}
_SAMPLES = "samples"


def refusals(problem: Problem) -> Iterator[str]:
    yield from testlib_programs.refusals(problem)
    for program, _, _ in jury_programs(problem):
        if language_name(program) not in _TYPES:
            yield f"{program.name}, which is in {language_name(program)}"


def build(checked: Checked) -> Package:
    problem, package = checked.problem, Package(checked.problem)
    short_name = re.sub("_+", "-", file_name(problem.slug).lower())
    root = Element("problem", {"revision": "1", "short-name": short_name})
    add_statements(package, checked, root)
    _add_tests(package, checked, SubElement(root, "judging", {"input-file": "", "output-file": ""}))
    resources = SubElement(SubElement(root, "files"), "resources")
    assets = SubElement(root, "assets")
    _add_jury_programs(package, problem, assets)
    if "files/testlib.h" in package.files:
        SubElement(resources, "file", path="files/testlib.h", type="h.g++")
    _add_solutions(package, checked, SubElement(assets, "solutions"))
    indent(root, "    ")
    package.files["problem.xml"] = tostring(root, "utf-8", xml_declaration=True) + b"\n"
    warn_of_time_factors(package, checked)
    milliseconds, memory = problem.config.time_limit * 1000, problem.config.memory_limit
    if round(milliseconds) not in range(250, 15_001, 50) or not 4 <= memory <= 1024:
        package.warn(
            "limits-beyond-polygon",
            "Polygon itself takes only 0.25 to 15 s in steps of 0.05, and 4 to 1024 MB",
            "the package has the limits as they are; change them if it is bound for Polygon",
        )
    return package


def _add_tests(package: Package, checked: Checked, judging: Element) -> None:
    config, groups = checked.problem.config, subtasks(checked)
    # A test has one group here, so one that several need is repeated.
    runs: list[tuple[CheckedTest, Subtask | None]]
    runs = [(test, None) for test in checked.tests if test.is_sample or not groups]
    runs += [(test, group) for group in groups for test in group.own]
    testset = SubElement(judging, "testset", name="tests")
    for tag, value in {
        "time-limit": max(1, round(config.time_limit * 1000)),
        "memory-limit": config.memory_limit * MIB,
        "test-count": len(runs),
        "input-path-pattern": "tests/%02d",
        "answer-path-pattern": "tests/%02d.a",
    }.items():
        SubElement(testset, tag).text = str(value)
    tests = SubElement(testset, "tests")
    for number, (test, group) in enumerate(runs, 1):
        package.add("tests", {f"{number:02}": test.input, f"{number:02}.a": test.answer})
        element = SubElement(tests, "test", method="manual", description=file_name(test.test.name))
        if test.is_sample and group is None:
            element.set("sample", "true")  # p2d would take sample="false" for a sample too
        if groups:
            element.set("group", group.name if group else _SAMPLES)
            element.set("points", str(group.points if group and test is group.own[-1] else 0))
    if groups:
        _add_groups(SubElement(testset, "groups"), groups, checked.tests[0].is_sample)


def _add_groups(parent: Element, groups: Sequence[Subtask], has_samples: bool) -> None:
    policies = {"feedback-policy": "icpc", "points-policy": "complete-group"}
    if has_samples:
        SubElement(parent, "group", policies, name=_SAMPLES, points="0")
    for group in groups:
        element = SubElement(parent, "group", policies, name=group.name, points=str(group.points))
        if group.depends_on:
            dependencies = SubElement(element, "dependencies")
            for name in group.depends_on:
                SubElement(dependencies, "dependency", group=name)


def _add_jury_programs(package: Package, problem: Problem, assets: Element) -> None:
    def add(
        parent: Element, role: Role, stem: str, program: Program, protocol: str, args: Sequence[str]
    ) -> Element:
        source = in_testlib_convention(program, role, protocol, args)
        name = stem + suffix_of(program)
        if program.language.family == "java":
            name, _ = lone_file(stem, program) or (name, b"")
        package.add(
            "files", {name: source, **(testlib_of(program) if protocol == "testlib" else {})}
        )
        element = SubElement(parent, role)
        SubElement(element, "source", path=f"files/{name}", type=_TYPES[language_name(program)])
        return element

    interactor = problem.interactor
    judges_alone = interactor is not None and not follows_interaction(problem)
    checker = accepting_checker() if judges_alone else as_program_checker(problem.checker)
    assert checker.program is not None
    element = add(assets, "checker", "check", checker.program, checker.protocol, checker.args)
    element.set("type", "testlib")
    if problem.checker.kind == "tokens" and not judges_alone:
        element.set("name", "std::wcmp.cpp")  # the stock checker with the same verdicts
    if interactor:
        add(
            assets,
            "interactor",
            "interactor",
            interactor.program,
            interactor.protocol,
            interactor.args,
        )
    validators = SubElement(assets, "validators")
    if problem.spec is not None:
        derived = program_from_source(standalone_validator(problem.spec), PYTHON)
        add(validators, "validator", "spec", derived, "icpc", ())
    for number, own in enumerate(problem.validators, 1):
        add(
            validators,
            "validator",
            f"validator{number}",
            own.program,
            own.config.protocol,
            own.config.args,
        )


def _add_solutions(package: Package, checked: Checked, parent: Element) -> None:
    for judged, name, source in lone_solutions(package, checked, _TYPES):
        program = judged.solution.program
        # Polygon keeps solutions in one folder, where two Java classes of one name would clash.
        flat = name.rpartition("/")[2]
        path = f"solutions/{name if f'solutions/{flat}' in package.files else flat}"
        package.files[path] = source
        tag = _tag(checked, judged)
        tag = "main" if tag == "accepted" and len(parent) == 0 else tag
        solution = SubElement(parent, "solution", {"tag": tag})
        SubElement(solution, "source", path=path, type=_TYPES[language_name(program)])


def _tag(checked: Checked, judged: Judged) -> str:
    failures = set(judged.failures(checked.tests))
    if judged.solution.role == "writer":
        return "accepted"
    return _TAGS.get(failures.pop(), "rejected") if len(failures) == 1 else "rejected"


POLYGON = Format("polygon", build, refusals)
