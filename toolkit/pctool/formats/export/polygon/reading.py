"""A Polygon package as Codeforces reads it."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from xml.etree.ElementTree import Element, fromstring

from pctool.contest.problem import Problem
from pctool.execution.jobs import MIB, Checker, Interactor
from pctool.execution.languages.programs import Program
from pctool.formats.export.content import Files, bytes_of
from pctool.formats.export.judging import (
    InvalidInput,
    JudgedOutput,
    Judging,
    PackagedTest,
    ScoredGroup,
    Validation,
    group_scores,
)
from pctool.formats.export.programs.languages import Compilers
from pctool.formats.polygon import TUTORIAL
from pctool.rendering.statement.source import EDITORIAL_IMAGE

_COMPILERS = Compilers(
    cpp=("-std=c++20", "-DONLINE_JUDGE"),
    c=("-DONLINE_JUDGE",),
    java=("-Xss64m", "-DONLINE_JUDGE=true"),
)


def read(files: Files, problem: Problem) -> Judging:
    root = fromstring(bytes_of(files["problem.xml"]))
    listed = root.findall("files/resources/file")
    resources = [each.attrib["path"] for each in listed if "for-types" not in each.attrib]

    def graders(source: Element) -> Iterator[str]:
        for each in listed:
            patterns = each.get("for-types", "").split(";")
            if any(fnmatchcase(source.attrib["type"], pattern) for pattern in patterns):
                yield each.attrib["path"]

    def program(source: Element, beside: Iterable[str]) -> Program:
        path = source.attrib["path"]
        own = {posixpath.basename(each): files[each] for each in (path, *beside)}
        return _COMPILERS.program(path, own, problem)

    def programs(kind: str, beside: list[str]) -> list[Program]:
        return [program(each, beside) for each in root.iterfind(f"assets/{kind}/source")]

    checker = Checker("program", program=programs("checker", resources)[0], protocol="testlib")
    interactor = next((Interactor(p, "testlib") for p in programs("interactor", resources)), None)
    validators = programs("validators/validator", resources)
    tests = []
    for given, answer, test in _tests(root):
        args = _arguments({"testset": posixpath.dirname(given), **test.attrib})
        checks = tuple(Validation(each, "testlib", args) for each in validators)
        tests.append(PackagedTest(given, files[given], files[answer], checker, interactor, checks))
    groups = [_group(root, each) for each in root.iterfind("judging/testset/groups/group")]
    solutions = root.iterfind("assets/solutions/solution/source")
    return Judging(
        tests,
        {each.attrib["path"]: program(each, graders(each)) for each in solutions},
        seconds=int(root.findtext("judging/testset/time-limit", "")) / 1000,
        memory=int(root.findtext("judging/testset/memory-limit", "")) // MIB,
        score=(lambda shares: sum(group_scores(groups, shares))) if groups else None,
        invalid_inputs=[
            InvalidInput(
                given, files[given], (Validation(own, "testlib", _arguments(test.attrib)),)
            )
            for own, element in zip(validators, root.iterfind(".//validator"), strict=True)
            for given, _, test in _tests(element, "testset")
        ],
        outputs=[
            JudgedOutput(
                PackagedTest(given, files[given], files[answer], checker),
                files[f"{given}.o"],
                test.get("verdict") == "ok",
            )
            for given, answer, test in _tests(root, "assets/checker/testset")
        ],
    )


def _arguments(attributes: Mapping[str, str]) -> tuple[str, ...]:
    """What Polygon tells a validator of a test."""
    keys = (key for key in ("testset", "group") if key in attributes)
    return tuple(word for key in keys for word in (f"--{key}", attributes[key]))


def shown_files(files: Files) -> Iterator[str]:
    root = fromstring(bytes_of(files["problem.xml"]))
    for name in files:
        is_tutorial = posixpath.basename(name).startswith((TUTORIAL, EDITORIAL_IMAGE))
        if name.startswith("attachments/") or (name.startswith("statement") and not is_tutorial):
            yield name
    for given, answer, test in _tests(root):
        example = f"/example.{posixpath.basename(given)}"
        if "sample" in test.attrib and not any(name.endswith(example) for name in files):
            yield from (given, answer)


def _tests(root: Element, testsets: str = "judging/testset") -> Iterator[tuple[str, str, Element]]:
    """Each with the paths of its input and its answer."""
    for testset in root.iterfind(testsets):
        given, answer = (testset.findtext(f"{side}-path-pattern") for side in ("input", "answer"))
        for number, test in enumerate(testset.iterfind("tests/test"), 1):
            yield str(given) % number, answer % number if answer else "", test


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
