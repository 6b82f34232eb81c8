"""What `check` learns, for the command line, the report and the exports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pctool.base.findings import Finding, exit_status
from pctool.contest.config.keys import Settings
from pctool.contest.scoring import Score, score, share_of
from pctool.contest.solutions import Solution
from pctool.contest.suite.tests import Test
from pctool.contest.suite.unit_tests import PassedUnitTest
from pctool.execution.jobs import Blob, JudgeResult, Verdict


@dataclass(frozen=True)
class CheckedTest:
    """A valid test with an answer. Its blobs hold the clean bytes."""

    test: Test
    input: Blob
    answer: Blob  # empty in an interactive problem that has no .ans
    groups: tuple[str, ...]


@dataclass(frozen=True)
class Judged:
    solution: Solution
    results: Mapping[str, JudgeResult]  # by test's name; empty if it does not compile

    @cached_property
    def failures(self) -> dict[str, Verdict]:
        verdicts = {name: result.verdict for name, result in self.results.items()}
        return {name: verdict for name, verdict in verdicts.items() if verdict is not Verdict.AC}

    def score(self, config: Settings, tests: Sequence[CheckedTest]) -> Score:
        shares = {name: share_of(result) for name, result in self.results.items()}
        return score(config, shares, {each.test.name: each.groups for each in tests})


@dataclass(frozen=True)
class TimeAdvice:
    """In seconds before any language's time_factor."""

    slowest_writer: float
    fastest_slow: float | None  # on its worst test; None without a slow solution
    slow_was_stopped: bool  # so it takes at least that long
    suggested: float | None  # None when no limit separates the two
    was_loaded: bool = False  # The machine was busy while the slowest writer was timed.


@dataclass(frozen=True)
class CheckReport:
    problem: str
    tests: tuple[CheckedTest, ...]
    solutions: tuple[Judged, ...]
    bounds: Mapping[str, str | None]  # each bound of the spec, and the first test to reach it
    time: TimeAdvice | None
    findings: tuple[Finding, ...]
    waived: tuple[Finding, ...]  # what `waive:` took out of the findings
    scores: Mapping[str, Score] = field(default_factory=dict)  # by solution, if there are groups
    unit_tests: tuple[PassedUnitTest, ...] = ()
    pretests: frozenset[str] = frozenset()

    @property
    def secret(self) -> tuple[CheckedTest, ...]:
        return tuple(each for each in self.tests if each.test.kind != "sample")

    @property
    def passed(self) -> bool:
        return exit_status(self.findings) == 0
