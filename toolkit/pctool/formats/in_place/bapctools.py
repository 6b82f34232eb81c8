"""BAPCtools' generators.yaml, which owns data/: `bt generate` removes what it does not list."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pctool.base.text import read_bytes
from pctool.formats.imports.layouts.icpc.data import PLAN
from pctool.formats.imports.layouts.icpc.package import programs_in
from pctool.formats.imports.layouts.icpc.plan import (
    children,
    count_of,
    is_group,
    last_groups,
    secret_of,
    tests_in,
)
from pctool.formats.imports.model import ImportedProblem
from pctool.formats.imports.source import Source, files_under
from pctool.formats.imports.values import mapping, yaml_values
from pctool.formats.in_place.changes import Addition, Change, cannot_write, new_names, pairs_in
from pctool.formats.in_place.yaml_edits import appended

_FOLDER = "pctool"


def _copied(package: Path, source: Source, test: object) -> Path | None:
    """The input that an entry copies."""
    stem = test if isinstance(test, str) else mapping(test).get("copy")
    if not isinstance(stem, str) or "\0" in stem or len(stem) > 255:
        return None
    base = package if stem.startswith("/") else package / "generators"
    path = base / f"{stem.lstrip('/').removesuffix('.in')}.in"
    return path if source.holds(path) else None


def add_listed_tests(problem: ImportedProblem, source: Source) -> int:
    """Counts in what an audit wrote before `bt generate` ran. Returns how many others lack."""
    package = problem.origin
    listed = list(tests_in(secret_of(yaml_values(source, package / PLAN))))
    made = [path for path in files_under(package / "data/secret") if path.suffix == ".in"]
    missing = sum(map(count_of, listed)) - len({path.resolve() for path in made})
    for path in filter(None, (_copied(package, source, test) for test in listed)):
        is_ours = path.parent == package / "generators" / _FOLDER
        if is_ours and not any(each.name.endswith(path.name) for each in made):
            answer = path.with_suffix(".ans")
            problem.add_test("corner", path.stem, path, answer if source.holds(answer) else None)
            missing -= 1
    return max(missing, 0)


def listed_inputs(package: Path, source: Source) -> Iterator[bytes]:
    """Those that need no generator, and so are known before `bt generate`."""
    for test in tests_in(yaml_values(source, package / PLAN)):
        if path := _copied(package, source, test):
            yield read_bytes(path)
        elif (inline := mapping(test).get("in")) is not None:
            yield str(inline).encode()


def _numbered(group: object) -> int:
    """How many tests get a number. `count` makes several of one entry."""
    total, is_list = 0, isinstance(mapping(group).get("data"), list)
    for _, _, value in children(group):
        if is_group(value):
            total += _numbered(value)
        elif is_list:
            total += count_of(value)
    return total


def fitting(package: Path, source: Source, tests: Sequence[Addition]) -> list[Addition]:
    """A 10th or a 100th numbered test renames all the others, which only a needed one is worth."""
    plan = yaml_values(source, package / PLAN)
    *_, group = last_groups(secret_of(plan))
    count = _numbered(plan)
    if not count or isinstance(mapping(group).get("data"), dict):
        return list(tests)
    room = 10 ** len(str(count + sum(test.is_needed for test in tests))) - 1 - count
    return sorted(tests, key=lambda test: not test.is_needed)[:room]


def adding(package: Path, source: Source, tests: Sequence[Addition]) -> Change:
    """At the end of the secret tests, and so in the last group if they have groups."""
    path, folder = package / PLAN, package / "generators" / _FOLDER
    plan = yaml_values(source, path)
    group, keys = secret_of(plan), list[str | int](["data", "secret"])
    solution = mapping(group).get("solution", plan.get("solution"))
    while (inner := children(group)) and is_group(inner[-1][2]):
        keys += inner[-1][0]
        group = inner[-1][2]
        solution = mapping(group).get("solution", solution)
    is_numbered = not isinstance(mapping(group).get("data"), dict)
    taken = [] if is_numbered else [name for _, name, _ in inner]
    names = new_names([*taken, *(file.stem for file in files_under(folder))], tests)
    entries = {name: {"copy": f"{_FOLDER}/{name}"} for name in names}
    text = appended(read_bytes(path).decode(errors="replace"), [*keys, "data"], entries)
    if text is None or "\ufffd" in text:
        raise cannot_write(path, "its secret tests cannot be added to without changing the rest")
    change = replace(pairs_in(folder, names, tests), index=(path, text.encode()))
    # An answer validator may insist on the very digits and spaces of the jury's own solution.
    if solution and programs_in(package / "answer_validators"):
        return replace(change, files={path: change.files[path] for path in change.inputs})
    return change
