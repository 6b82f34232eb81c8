"""The testsets of a Polygon package's checker and validators."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

from pctool.contest.per_test import validator_arguments
from pctool.contest.suite.unit_tests import ACCEPTED, INVALID
from pctool.formats.export.content import Files
from pctool.formats.export.package import Checked, Package

_Listed = tuple[dict[str, str], Files]  # a test's attributes, and its files by their suffixes
_PATTERNS = {"": "input", ".o": "output", ".a": "answer"}
_BAD_FORMAT = "wrong output format"  # how testlib starts the message of a presentation error


def add_checker_tests(package: Package, checked: Checked, checker: Element) -> None:
    is_testlib = checked.problem.checker.protocol == "testlib"
    tests: list[_Listed] = []
    for passed in (each for each in checked.unit_tests if each.test.folder != INVALID):
        test, is_malformed = passed.test, is_testlib and passed.message.startswith(_BAD_FORMAT)
        wrong = "presentation-error" if is_malformed else "wrong-answer"
        files: Files = {"": test.input, ".o": test.output, ".a": test.answer}
        if test.folder == ACCEPTED or b"\r" not in test.output:
            tests.append(({"verdict": "ok" if test.folder == ACCEPTED else wrong}, files))
    _add_testset(package, checker, "checker-tests", tests)


def add_validator_tests(
    package: Package, checked: Checked, validator: Element, index: int | None
) -> None:
    """The inputs that this validator rejects; the index is None for the spec's."""
    tests: list[_Listed] = []
    for passed in checked.unit_tests:
        # Polygon runs on Windows, where CRLF is no fault.
        if (
            passed.test.folder != INVALID
            or passed.rejected_by != index
            or b"\r" in passed.test.input
        ):
            continue
        attributes = {"verdict": "invalid"}
        if index is not None:
            args = validator_arguments(checked.problem.config.validator[index], passed.test.name)[0]
            options = dict(zip(args[::2], args[1::2], strict=False))
            keys = (key for key in ("testset", "group") if f"--{key}" in options)
            attributes |= {key: options[f"--{key}"] for key in keys}
        tests.append((attributes, {"": passed.test.input}))
    place = 0 if index is None else index + (checked.problem.spec is not None)
    _add_testset(package, validator, "validator-tests" + f"-{place + 1}" * bool(place), tests)


def _add_testset(package: Package, program: Element, folder: str, tests: Sequence[_Listed]) -> None:
    if not tests:
        return
    testset, pattern = SubElement(program, "testset"), f"files/tests/{folder}/%02d"
    SubElement(testset, "test-count").text = str(len(tests))
    for suffix in tests[0][1]:
        SubElement(testset, f"{_PATTERNS[suffix]}-path-pattern").text = pattern + suffix
    listing = SubElement(testset, "tests")
    for number, (attributes, files) in enumerate(tests, 1):
        SubElement(listing, "test", attributes)
        package.files |= {pattern % number + suffix: data for suffix, data in files.items()}
