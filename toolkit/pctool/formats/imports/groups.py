"""Subtasks whose tests a package lists, as pctool's groups with patterns of names."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pctool.base.files import digest_file
from pctool.formats.imports.model import ImportedProblem, safe_name


@dataclass
class ListedGroup:
    name: str
    points: float
    depends_on: Sequence[str] = ()
    tests: list[str] = field(default_factory=list)


@dataclass
class SharedTests:
    """Packages repeat a test in each group that needs it. In pctool it is there once."""

    problem: ImportedProblem
    names: dict[tuple[str, str | None], str] = field(default_factory=dict)

    def add(self, name: str, data: Path, answer: Path | None) -> str:
        key = digest_file(data), digest_file(answer) if answer else None
        if key not in self.names:
            self.names[key] = self.problem.add_test("corner", name, data, answer)
        self.problem.handled |= {data, answer or data}
        return self.names[key]


def set_groups(problem: ImportedProblem, groups: Sequence[ListedGroup]) -> None:
    prefixes = [f"corner/{safe_name(group.name)}-" for group in groups]
    names: dict[str, str] = {}
    settings = []
    for group in groups:
        if all(test.startswith("sample/") for test in group.tests):
            if group.points:
                message = f"the group {group.name} has no secret test, so its points are left out"
                problem.warn("setting-left-out", message, "add it under `groups`, with a test")
            continue
        values = {
            "name": problem.free_path("groups/", group.name).removeprefix("groups/"),
            "points": group.points,
            "depends_on": [names[name] for name in group.depends_on if name in names],
            "tests": _patterns(group.tests, problem.tests, prefixes),
        }
        names[group.name] = str(values["name"])
        settings.append({key: value for key, value in values.items() if value != []})
    problem.settings["groups"] = settings


def _patterns(members: Sequence[str], tests: Sequence[str], prefixes: Sequence[str]) -> list[str]:
    rest, patterns = set(members), []
    for prefix in prefixes:
        matched = {test for test in tests if test.startswith(prefix)}
        if matched and matched <= rest:
            patterns.append(f"{prefix}*")
            rest -= matched
    return patterns + [test for test in dict.fromkeys(members) if test in rest]
