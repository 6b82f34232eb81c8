"""Adding tests to a package in its own convention."""

from collections.abc import Sequence
from pathlib import Path

from pctool.base.files import digest
from pctool.base.text import read_bytes
from pctool.formats.imports.layouts.icpc.data import PLAN, SETTINGS_FILES
from pctool.formats.imports.layouts.icpc.package import programs_in
from pctool.formats.imports.source import entries, files_under
from pctool.formats.imports.values import yaml_values
from pctool.formats.in_place import bapctools, polygon
from pctool.formats.in_place.changes import (
    Addition,
    Change,
    apply,
    cannot_write,
    new_names,
    pairs_in,
)
from pctool.formats.in_place.packages import Package


def has_plan(package: Package) -> bool:
    """Whether new tests reach data/ only with the next `bt generate`."""
    return not package.is_polygon and package.source.holds(package.path / PLAN)


def add_tests(
    package: Package, tests: Sequence[Addition], is_trial: bool = False
) -> dict[Addition, Path]:
    """Where each input went. One that the package has already is left out.

    With `is_trial`, where it would go: nothing is written.
    """
    if package.is_zipped:
        raise cannot_write(package.path, "the package is in a zip")
    if package.imported.settings.get("groups"):
        raise cannot_write(package.path, "only the jury can say which subtask a test belongs in")
    if any(test.answer for test in tests) and _validates_other_answers(package):
        why = "its answers are not outputs, and only the jury can make ones that are valid"
        raise cannot_write(package.path / "answer_validators", why)
    paths = filter(None, map(package.test_path, package.imported.tests))
    known = {_key(read_bytes(path)) for path in paths}
    if has_plan(package):
        known |= set(map(_key, bapctools.listed_inputs(package.path, package.source)))
    new = [test for test in tests if _key(test.input) not in known]
    if has_plan(package):
        new = bapctools.fitting(package.path, package.source, new)
    if not new:
        return {}
    if package.is_polygon:
        change = polygon.adding(package.path, new)
    elif has_plan(package):
        change = bapctools.adding(package.path, package.source, new)
    else:
        change = _in_data(package, new)
    if not is_trial:
        apply(change, package.path)
    return dict(zip(new, change.inputs, strict=True))


def _validates_other_answers(package: Package) -> bool:
    """Then `bt generate` makes no answer from a solution, and an output may not pass for one."""
    config = yaml_values(package.source, package.path / "problem.yaml")
    is_output = config.get("ans_is_output", not package.imported.settings.get("passes"))
    return not is_output and bool(programs_in(package.path / "answer_validators"))


def _key(data: bytes) -> str:
    return digest(data.replace(b"\r\n", b"\n").rstrip(b"\n"))


def _in_data(package: Package, tests: Sequence[Addition]) -> Change:
    """New tests were validated and judged as the last one is, so they must get its settings."""
    folder = package.path / "data/secret"
    if not folder.is_dir() and not (package.path / "data/sample").is_dir():
        raise cannot_write(
            package.path, "only an ICPC data/ folder or a Polygon testset takes them"
        )
    last = package.test_path(package.imported.tests[-1]) if package.imported.tests else None
    if last and last.is_relative_to(folder):
        own = last.with_suffix(".yaml")
        if any("validator" in key for key in yaml_values(package.source, own)):
            raise cannot_write(own, "the last test has validator arguments that are its own")
        if any(f.name in SETTINGS_FILES and f.parent != folder for f in files_under(folder)):
            folder = last.parent
    taken = (path.name for path in entries(folder) if path.name not in SETTINGS_FILES)
    return pairs_in(folder, new_names(taken, tests), tests)
