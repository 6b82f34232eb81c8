"""A Polygon package as Codeforces reads it."""

import posixpath
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from pctool.contest.problem import Problem
from pctool.execution.jobs import MIB, Checker, Interactor
from pctool.execution.languages.programs import Program
from pctool.formats.export.content import Files, bytes_of
from pctool.formats.export.judging import (
    Judging,
    PackagedTest,
    ScoredGroup,
    Validation,
    group_scores,
)
from pctool.formats.export.programs.languages import Compilers

_COMPILERS = Compilers(
    cpp=("-std=c++20", "-DONLINE_JUDGE"),
    c=("-DONLINE_JUDGE",),
    java=("-Xss64m", "-DONLINE_JUDGE=true"),
)


def read(files: Files, problem: Problem) -> Judging:
    root = fromstring(bytes_of(files["problem.xml"]))
    resources = [each.attrib["path"] for each in root.iterfind("files/resources/file")]

    def programs(kind: str, beside: list[str]) -> list[Program]:
        paths = (each.attrib["path"] for each in root.iterfind(f"assets/{kind}/source"))
        return [
            _COMPILERS.program(
                path, {posixpath.basename(p): files[p] for p in (path, *beside)}, problem
            )
            for path in paths
        ]

    checker = Checker("program", program=programs("checker", resources)[0], protocol="testlib")
    interactor = next((Interactor(p, "testlib") for p in programs("interactor", resources)), None)
    validators = programs("validators/validator", resources)
    tests = []
    for given, answer, test in _tests(root):
        group = ("--group", test.attrib["group"]) if "group" in test.attrib else ()
        checks = tuple(Validation(p, "testlib", ("--testset", "tests", *group)) for p in validators)
        tests.append(PackagedTest(given, files[given], files[answer], checker, interactor, checks))
    groups = [_group(root, each) for each in root.iterfind("judging/testset/groups/group")]
    return Judging(
        tests,
        {program.name: program for program in programs("solutions/solution", [])},
        seconds=int(root.findtext("judging/testset/time-limit", "")) / 1000,
        memory=int(root.findtext("judging/testset/memory-limit", "")) // MIB,
        score=(lambda shares: sum(group_scores(groups, shares))) if groups else None,
    )


def shown_files(files: Files) -> Iterator[str]:
    root = fromstring(bytes_of(files["problem.xml"]))
    yield from (name for name in files if name.startswith(("statement", "attachments/")))
    for given, answer, test in _tests(root):
        example = f"/example.{posixpath.basename(given)}"
        if "sample" in test.attrib and not any(name.endswith(example) for name in files):
            yield from (given, answer)


def _tests(root: Element) -> Iterator[tuple[str, str, Element]]:
    """Each with the paths of its input and its answer."""
    given, answer = (root.findtext(f".//{side}-path-pattern", "") for side in ("input", "answer"))
    for number, test in enumerate(root.iterfind("judging/testset/tests/test"), 1):
        yield given % number, answer % number, test


def _group(root: Element, group: Element) -> ScoredGroup:
    name = group.attrib["name"]
    points = {
        path: float(t.attrib["points"]) for path, _, t in _tests(root) if t.get("group") == name
    }
    requires = [each.attrib["group"] for each in group.iterfind("dependencies/dependency")]
    is_sum = group.get("points-policy") == "each-test"
    return ScoredGroup(
        name, sum(points.values()), list(points), "sum" if is_sum else "all", requires
    )
