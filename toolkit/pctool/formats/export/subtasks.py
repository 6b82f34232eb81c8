"""A problem's groups, each with the tests that a judge must run for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pctool.contest.groups import load_groups
from pctool.contest.problem import Problem
from pctool.formats.export.package import Checked, CheckedTest, file_name
from pctool.formats.export.programs.jury import gives_shares
from pctool.formats.export.texts import whole_if_possible


@dataclass(frozen=True)
class Subtask:
    name: str  # numbered, so that judges keep the order
    points: int | float
    own: tuple[CheckedTest, ...]  # enough for a judge that knows of dependencies
    required: tuple[CheckedTest, ...]  # those of its dependencies too
    needed: tuple[CheckedTest, ...] = ()  # those of its dependencies alone
    depends_on: tuple[str, ...] = ()
    scoring: Literal["all", "min", "sum"] = "all"
    takes_shares: bool = False  # whether a test can earn a part of its points here


def subtasks(checked: Checked, numbered: bool = True) -> list[Subtask]:
    """Secret tests in no group make a last one, worth nothing."""
    groups = load_groups(checked.problem)
    if not groups:
        return []
    width = len(str(len(groups) + 1))
    names = {
        group.name: f"{number:0{width}}-{file_name(group.name)}" if numbered else group.name
        for number, group in enumerate(groups, 1)
    }
    with_shares = _groups_with_shares(checked.problem)
    result = []
    for group in groups:
        config, takes_shares = group.config, group.name in with_shares
        members = tuple(test for test in checked.tests if group.name in test.groups)
        needed = tuple(test for test in checked.tests if test.groups & group.needs - {group.name})
        # The least of shares that are all 0 or 1 is all or nothing, and so is any share of 0.
        is_mean = config.scoring == "sum" and config.points > 0
        beyond = tuple(test for test in members if test.groups & group.needs == {group.name})
        result.append(
            Subtask(
                names[group.name],
                whole_if_possible(config.points),
                own=members if is_mean else beyond or members,
                required=tuple(test for test in checked.tests if test.groups & group.needs),
                needed=needed,
                depends_on=tuple(names[name] for name in config.depends_on),
                scoring=config.scoring if is_mean or takes_shares else "all",
                takes_shares=takes_shares,
            )
        )
    if rest := tuple(test for test in checked.tests if not test.groups and not test.is_sample):
        result.append(Subtask(f"{len(groups) + 1}-ungrouped", 0, rest, rest))
    return result


def _groups_with_shares(problem: Problem) -> list[str]:
    names = [g.name for g in problem.config.groups if g.points and g.scoring != "all"]
    return names if names and gives_shares(problem) else []


def share_refusals(problem: Problem) -> Iterator[str]:
    """For a format in which a test is passed or failed."""
    for name in _groups_with_shares(problem):
        yield f"shares of a test's points, which count in group {name}"


def least_group_refusals(problem: Problem) -> Iterator[str]:
    """For a format that can only add up its groups."""
    if problem.config.scoring == "min" and sum(g.points > 0 for g in problem.config.groups) > 1:
        yield "`scoring: min` over the groups"
