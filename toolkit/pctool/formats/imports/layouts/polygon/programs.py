"""A Polygon package's programs, with the arguments, scales and flags that Polygon gives them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from pctool.formats.imports.arguments import Args, Judging, judging_settings, validator_settings
from pctool.formats.imports.layouts.polygon.package import Package
from pctool.formats.imports.layouts.polygon.tests import ListedTest
from pctool.formats.imports.programs import build_with, mentions
from pctool.formats.imports.solutions import ACCEPTED, Rule, add_solution, rule_of

_TAGS = {
    **dict.fromkeys(("main", "accepted"), rule_of("AC")),
    **dict.fromkeys(("wrong-answer", "presentation-error"), rule_of("AC WA", "WA")),
    "runtime-error": rule_of("AC RTE", "RTE"),
    "rejected": rule_of("", "WA TLE MLE OLE RTE"),
    "time-limit-exceeded": rule_of("AC TLE", "TLE"),
    "memory-limit-exceeded": rule_of("AC MLE", "MLE"),
    "time-limit-exceeded-or-memory-limit-exceeded": rule_of("AC TLE MLE", "TLE MLE"),
    "time-limit-exceeded-or-accepted": rule_of("AC TLE"),
}
_GIVES_POINTS = rb"\bquitp\b|\b_points\b|[\"']points\b"
# An old testlib would take the arguments for the name of a report file.
_ASKS_FOR_GROUP = rb"\bchecker\s*\.\s*(group|testset)\b|--group|--testset"
_OLDEST_STANDARD = 17  # pctool's own C++ needs it


def add_programs(package: Package, testset: Element, tests: Sequence[ListedTest]) -> None:
    problem, root = package.problem, package.root
    usual = ("--testset", testset.get("name", "tests"))
    runs = [(t.name, (*usual, "--group", t.group) if t.group else usual) for t in tests]
    interactor, checker = root.find("assets/interactor"), root.find("assets/checker")
    if interactor is not None:
        _add_judge(package, interactor, tests, [() for _ in tests])
    if checker is not None and checker.get("name") == "std::wcmp.cpp" and interactor is None:
        problem.handled.update(package.files_of(checker))  # the default, tokens
    elif checker is not None:
        _add_judge(package, checker, tests, [args for _, args in runs])
    validators = root.findall("assets/validators/validator") + root.findall("assets/validator")
    problem.settings["validator"] = [
        {"program": program, "protocol": "testlib", **validator_settings(problem, usual, runs)}
        for element in validators
        if (program := package.program(element, "validator", "validators/"))
    ]
    for solution in root.findall("assets/solutions/solution"):
        if path := package.program_path(solution, "solution"):
            rules = _rules(solution, usual[1], tests)
            add_solution(problem, package.source, path, rules, solution.get("tag", ""))
    _set_flags(package)


def _add_judge(
    package: Package, element: Element, tests: Sequence[ListedTest], arguments: Sequence[Args]
) -> None:
    """The checker or the interactor."""
    problem, kind = package.problem, element.tag
    if (program := package.program(element, kind)) is None:
        return
    if not mentions(problem, program, _ASKS_FOR_GROUP):
        arguments = [() for _ in tests]
    scales = [1.0] * len(tests)
    if mentions(problem, program, _GIVES_POINTS):
        scales = _scales(package, tests)
    runs = list(zip((test.name for test in tests), map(Judging, arguments, scales), strict=True))
    settings = judging_settings(problem, runs)
    problem.settings[kind] = {"program": program, "protocol": "testlib", **settings}


def _scales(package: Package, tests: Sequence[ListedTest]) -> list[float]:
    """quitp gives a percentage, or else the test's own points."""
    if package.root.find("judging[@treat-points-from-checker-as-percent='true']") is not None:
        secret = {test.group for test in tests if not test.name.startswith("sample/")}
        if any(each.get("group") in secret for each in package.root.iter("dependency")):
            message = "a partly passed group caps those that depend on it; here they score 0"
            package.differs(message, "name its tests in those groups, with `scoring: min`")
        return [100] * len(tests)
    counts = Counter(test.points for test in tests if test.points)
    commonest = max(counts, key=counts.__getitem__, default=1)
    return [test.points or commonest for test in tests]


def _rules(solution: Element, testset: str, tests: Sequence[ListedTest]) -> list[Rule]:
    """An extra tag takes the place of the solution's own, on a group or on a testset."""
    main = _TAGS.get(solution.get("tag", ""), rule_of(""))
    by_group = {}
    for extra in solution.iter("extra-tag"):
        rule = _TAGS.get(extra.get("tag", ""), rule_of(""))
        if group := extra.get("group"):
            members = [test.name for test in tests if test.group == group]
            by_group[group] = Rule(rule.permitted, rule.required, members)
        elif extra.get("testset") == testset:
            main = rule
    extras = [rule for rule in by_group.values() if rule.tests]
    permitted = main.permitted.union(*(rule.permitted for rule in extras))
    if main.permitted == ACCEPTED != permitted:
        extras.append(Rule(ACCEPTED, tests=[t.name for t in tests if t.group not in by_group]))
    return [replace(main, permitted=permitted), *extras]


def _set_flags(package: Package) -> None:
    """A problem has one command for C++, so it takes the newest standard that a program names."""
    types = " ".join(source.get("type", "") for source in package.root.iter("source"))
    named = re.findall(r"\bcpp\.\S*?g\+\+(11|14|17|20|23)\b", types)
    standard = [f"-std=gnu++{max(_OLDEST_STANDARD, *map(int, named))}"] if named else []
    build_with(package.problem, "cpp", [*standard, "-DONLINE_JUDGE"])
    build_with(package.problem, "c", ["-DONLINE_JUDGE"])
    build_with(package.problem, "java", ["-DONLINE_JUDGE=true"])
