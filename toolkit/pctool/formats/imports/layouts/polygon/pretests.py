"""The testset `pretests`, whose tests are mostly copies of some in `tests`."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from pctool.base.files import digest, digest_file
from pctool.formats.imports.groups import Patterns
from pctool.formats.imports.layouts.polygon.package import Package
from pctool.formats.imports.layouts.polygon.tests import ListedTest, numbered_file


def add_pretests(package: Package, testset: Element, tests: Sequence[ListedTest]) -> None:
    problem, names, lost = package.problem, [], []
    inputs = {test.name: problem.files.get(f"tests/{test.name}.in") for test in tests}
    known = {test.command: test.name for test in tests if test.command}
    for name, given in inputs.items():
        if given is not None:
            known.setdefault(digest_file(given) if isinstance(given, Path) else digest(given), name)
    for index, element in enumerate(testset.findall("tests/test"), 1):
        data = numbered_file(package, testset, "input-path-pattern", "pretests/%02d", index)
        answer = numbered_file(package, testset, "answer-path-pattern", "pretests/%02d.a", index)
        if (key := digest_file(data) if data else element.get("cmd", "")) in known:
            names.append(known[key])
            problem.handled.update(filter(None, (data, answer)))
        elif data and not problem.settings.get("groups"):  # In no group, it would score nothing.
            names.append(problem.add_test("corner", f"pretest-{index:02}", data, answer))
        else:
            lost.append(str(index))
    problem.settings["pretests"] = Patterns(problem.tests).of(names)
    if lost:
        message = f"these pretests are not among the tests, and were left out: {', '.join(lost)}"
        remedy = "copy them to tests/corner/, and name them under `pretests`"
        problem.warn("test-left-out", message, remedy, package.xml_path)
