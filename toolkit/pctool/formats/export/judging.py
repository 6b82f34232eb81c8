"""How a judge would judge with a package, as read back from the package's files alone."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pctool.execution.jobs import Checker, Convention, Interactor
from pctool.execution.languages.programs import Program
from pctool.formats.export.content import Content

Shares = Mapping[str, float]  # of each test's points, by its name in the package


@dataclass(frozen=True)
class Validation:
    program: Program
    protocol: Convention
    args: tuple[str, ...] = ()


@dataclass(frozen=True)
class PackagedTest:
    name: str
    input: Content
    answer: Content
    checker: Checker
    interactor: Interactor | None = None
    validations: tuple[Validation, ...] = ()


@dataclass(frozen=True)
class InvalidInput:
    """At least one of the validations must reject it."""

    name: str
    input: Content
    validations: tuple[Validation, ...]


@dataclass(frozen=True)
class JudgedOutput:
    test: PackagedTest
    output: Content
    is_accepted: bool


@dataclass(frozen=True)
class Judging:
    tests: Sequence[PackagedTest]
    solutions: Mapping[str, Program] = field(default_factory=dict)  # by place in the package
    # A limit is None where it is not in the package, but is typed into the judge's site.
    seconds: float | None = None
    memory: int | None = None
    output: int | None = None
    # In place of `seconds`: the limit is this many times the slowest accepted run, rounded up.
    time_multiplier: float | None = None
    score: Callable[[Shares], float] | None = None  # None if it is pass or fail
    names_failures: bool = True  # whether the package says how each wrong solution fails
    invalid_inputs: Sequence[InvalidInput] = ()
    outputs: Sequence[JudgedOutput] = ()


@dataclass(frozen=True)
class ScoredGroup:
    name: str
    points: float
    tests: Sequence[str]
    rule: Literal["all", "min", "sum"] = "all"
    requires: Sequence[str] = ()  # earlier groups, each passed in full


def group_scores(groups: Sequence[ScoredGroup], shares: Shares) -> list[float]:
    scores, passed = [], set[str]()
    for group in groups:
        own = [shares[test] for test in group.tests]
        least = min(own, default=0)
        earned = {"all": least == 1, "min": least, "sum": sum(own) / max(len(own), 1)}[group.rule]
        is_open = passed.issuperset(group.requires)
        scores.append(group.points * earned * is_open)
        if is_open and least == 1:
            passed.add(group.name)
    return scores


def inferred_limit(slowest_accepted: float, multiplier: float) -> int:
    return max(1, math.ceil(slowest_accepted * multiplier))
