"""A problem's groups, each with the tests that a judge must run for it."""

from dataclasses import dataclass

from pctool.contest.groups import load_groups
from pctool.formats.export.package import Checked, CheckedTest, file_name
from pctool.formats.export.texts import whole_if_possible


@dataclass(frozen=True)
class Subtask:
    name: str  # numbered, so that judges keep the order
    points: int | float
    depends_on: tuple[str, ...]
    own: tuple[CheckedTest, ...]  # enough for a judge that knows of dependencies
    required: tuple[CheckedTest, ...]  # those of its dependencies too


def subtasks(checked: Checked) -> list[Subtask]:
    """Secret tests in no group make a last one, worth nothing."""
    groups = load_groups(checked.problem)
    if not groups:
        return []
    width = len(str(len(groups) + 1))
    names = {g.name: f"{n:0{width}}-{file_name(g.name)}" for n, g in enumerate(groups, 1)}
    result = []
    for group in groups:
        required = tuple(test for test in checked.tests if test.groups & group.needs)
        members = tuple(test for test in required if group.name in test.groups)
        own = tuple(test for test in members if test.groups & group.needs == {group.name})
        depends_on = tuple(names[name] for name in group.config.depends_on)
        points = whole_if_possible(group.config.points)
        result.append(Subtask(names[group.name], points, depends_on, own or members, required))
    if rest := tuple(test for test in checked.tests if not test.groups and not test.is_sample):
        result.append(Subtask(f"{len(groups) + 1}-ungrouped", 0, (), rest, rest))
    return result
