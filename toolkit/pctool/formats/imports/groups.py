"""Subtasks whose tests a package lists, as pctool's groups with patterns of names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Literal

from pctool.base.files import digest_file
from pctool.formats.imports.model import ImportedProblem

_Key = tuple[str, str | None, str]
_REMEDY = "correct `groups` in problem.yaml"


@dataclass(eq=False)
class ListedGroup:
    name: str
    points: float
    tests: list[str]
    scoring: Literal["all", "min", "sum"] = "all"
    depends_on: list["ListedGroup"] = field(default_factory=list)


@dataclass
class SharedTests:
    """Packages repeat a test in each group that needs it. In pctool it is there once.

    One that is repeated inside a group stays so, as each copy may earn points.
    """

    problem: ImportedProblem
    names: dict[tuple[_Key, int], str] = field(default_factory=dict)
    copies: Counter[tuple[_Key, object]] = field(default_factory=Counter)

    def add(
        self, group: object, name: str, data: Path, answer: Path | None, arguments: str = ""
    ) -> str:
        """With other `arguments` for the checker, it is another test."""
        content = digest_file(data), digest_file(answer) if answer else None, arguments
        self.copies[content, group] += 1
        key = content, self.copies[content, group]
        if key not in self.names:
            self.names[key] = self.problem.add_test("corner", name, data, answer)
        self.problem.handled |= {data, answer or data}
        return self.names[key]


class Patterns:
    """Short lists of patterns, each for exactly some of a problem's tests."""

    def __init__(self, tests: Sequence[str]) -> None:
        self._counts = Counter(prefix for test in tests for prefix in _prefixes(test))

    def of(self, members: Sequence[str]) -> list[str]:
        tests = dict.fromkeys(members)
        counts = Counter(prefix for test in tests for prefix in _prefixes(test))
        whole = {prefix for prefix, count in counts.items() if count == self._counts[prefix]}
        shortest = (next((f"{p}*" for p in _prefixes(t) if p in whole), t) for t in tests)
        return list(dict.fromkeys(shortest))


def _prefixes(test: str) -> Iterator[str]:
    return (test[: index + 1] for index, letter in enumerate(test) if letter in "/-")


def set_groups(problem: ImportedProblem, groups: Sequence[ListedGroup]) -> None:
    """A group of samples alone is kept if it has points, or if another depends on it."""
    needed = {each for group in groups for each in group.depends_on}
    patterns, names, settings = Patterns(problem.tests), dict[ListedGroup, str](), []
    for group in _in_order(problem, groups):
        if not group.tests:
            if group.points or (group in needed and group.depends_on):
                problem.fail("score-differs", f"the group {group.name} has no test", _REMEDY)
            continue
        has_secret = any(not test.startswith("sample/") for test in group.tests)
        if has_secret or group.points or group in needed:
            names[group] = problem.free_path("groups/", group.name).removeprefix("groups/")
            needs = dict.fromkeys(names[each] for each in group.depends_on if each in names)
            settings.append(
                {
                    "name": names[group],
                    "points": group.points,
                    "scoring": None if group.scoring == "all" else group.scoring,
                    "depends_on": list(needs),
                    "tests": patterns.of(group.tests),
                }
            )
    problem.settings["groups"] = settings


def _in_order(problem: ImportedProblem, groups: Sequence[ListedGroup]) -> Sequence[ListedGroup]:
    """pctool's groups depend only on earlier ones."""
    places = {group: place for place, group in enumerate(groups)}
    if all(places[each] < places[group] for group in groups for each in group.depends_on):
        return groups
    try:
        return list(TopologicalSorter({g: g.depends_on for g in groups}).static_order())
    except CycleError:
        problem.fail("score-differs", "its groups depend on each other in a circle", _REMEDY)
        return groups
