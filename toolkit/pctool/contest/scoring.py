"""From each test's share of its points to the score of each group and of the problem."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from pctool.contest.config.keys import GroupConfig, Settings
from pctool.execution.jobs import CheckResult, JudgeResult, Verdict

POINTS_WITHOUT_GROUPS = 100
_DIGITS = 9  # so that three thirds of 100 are 100
_SLACK = 0.005  # so that 33.33 will do for a third of 100


@dataclass(frozen=True)
class Score:
    total: float
    groups: Mapping[str, float]  # by name, in the order of problem.yaml


def share_of(result: CheckResult | JudgeResult) -> float:
    return 1.0 if result.verdict is Verdict.AC else result.share


def score(
    config: Settings, shares: Mapping[str, float], groups_of: Mapping[str, Collection[str]]
) -> Score:
    """Both mappings are by a test's name. A test with no share has earned nothing."""
    if not config.groups:
        passed = bool(shares) and all(shares.get(test) == 1 for test in {*shares, *groups_of})
        return Score(POINTS_WITHOUT_GROUPS * passed, {})
    scores: dict[str, float] = {}
    passed_groups: set[str] = set()
    for group in config.groups:
        own = [shares.get(test, 0.0) for test, names in groups_of.items() if group.name in names]
        is_open = passed_groups.issuperset(group.depends_on)
        scores[group.name] = group.points * _share_of_group(group, own) if is_open else 0
        if is_open and all(share == 1 for share in own):
            passed_groups.add(group.name)
    return _combined(config, scores)


def excess(total: float, wanted: tuple[float, float]) -> float:
    """How far a score lies above a declared range; negative if below, and 0 if within."""
    beyond = total - min(max(total, wanted[0]), wanted[1])
    return beyond if abs(beyond) > _SLACK else 0


def full_score(config: Settings) -> float:
    if not config.groups:
        return POINTS_WITHOUT_GROUPS
    return _combined(config, {group.name: group.points for group in config.groups}).total


def _share_of_group(group: GroupConfig, shares: Sequence[float]) -> float:
    if not shares:
        return 0
    if group.scoring == "sum":
        return math.fsum(shares) / len(shares)
    return min(shares) if group.scoring == "min" else min(shares) == 1


def _combined(config: Settings, scores: Mapping[str, float]) -> Score:
    # A group without points, such as the samples', would make every minimum 0.
    counted = [scores[group.name] for group in config.groups if group.points]
    total = min(counted, default=0) if config.scoring == "min" else math.fsum(counted)
    return Score(_rounded(total), {name: _rounded(value) for name, value in scores.items()})


def _rounded(value: float) -> float:
    rounded = round(float(value), _DIGITS)
    return int(rounded) if rounded.is_integer() else rounded
