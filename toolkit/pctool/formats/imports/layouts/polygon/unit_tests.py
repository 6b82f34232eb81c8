"""The testsets of a Polygon package's validators and checker."""

from collections.abc import Iterator
from typing import Any, cast
from xml.etree.ElementTree import Element

from pctool.base.text import read_bytes
from pctool.formats.imports.layouts.polygon.package import Package
from pctool.formats.imports.layouts.polygon.tests import numbered_file
from pctool.formats.imports.unit_tests import (
    add_invalid_input,
    add_output,
    has_validators,
    set_validator_arguments,
)

_IS_ACCEPTED = {"ok": True, "wrong-answer": False, "presentation-error": False}
_SUFFIXES = {"input": "", "answer": ".a", "output": ".o"}


def add_unit_tests(package: Package) -> None:
    """Those with other verdicts stay behind, and are listed with the unused files."""
    problem, root, runs = package.problem, package.root, []
    for testset in root.iterfind("assets//validator/testset") if has_validators(problem) else ():
        for stem, test, [given] in _tests(package, testset, "validator", {"invalid"}):
            name = add_invalid_input(problem, stem, given)
            if group := test.get("group"):
                runs.append((name, ("--testset", test.get("testset", "tests"), "--group", group)))
    for validator in cast(list[dict[str, Any]], problem.settings["validator"]):
        set_validator_arguments(validator, runs)
    for testset in root.iterfind("assets/checker/testset"):
        if root.find("assets/interactor") is None and "passes" not in problem.settings:
            for stem, test, files in _tests(package, testset, "checker", set(_IS_ACCEPTED)):
                add_output(problem, stem, _IS_ACCEPTED[test.attrib["verdict"]], *files)


def _tests(
    package: Package, testset: Element, program: str, verdicts: set[str]
) -> Iterator[tuple[str, Element, list[bytes]]]:
    """With LF for CRLF, which is the proper line end on Polygon's Windows."""
    sides = _SUFFIXES if program == "checker" else {"input": ""}
    for index, test in enumerate(testset.findall("tests/test"), 1):
        usual = f"files/tests/{program}-tests/%02d"
        paths = [
            path
            for side, suffix in sides.items()
            if (
                path := numbered_file(
                    package, testset, f"{side}-path-pattern", usual + suffix, index
                )
            )
        ]
        if test.get("verdict") in verdicts and len(paths) == len(sides):
            package.problem.handled.update(paths)
            yield f"{index:02}", test, [read_bytes(path).replace(b"\r\n", b"\n") for path in paths]
