"""What `check` learns, for the command line, the report and the exports."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from pctool.base.findings import Finding, exit_status
from pctool.contest.solutions import Solution
from pctool.contest.suite.tests import Test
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


@dataclass(frozen=True)
class TimeAdvice:
    """In seconds before any language's time_factor."""

    slowest_writer: float
    fastest_slow: float | None  # on its worst test; None without a slow solution
    slow_was_stopped: bool  # so it takes at least that long
    suggested: float | None  # None when no limit separates the two


@dataclass(frozen=True)
class CheckReport:
    problem: str
    tests: tuple[CheckedTest, ...]
    solutions: tuple[Judged, ...]
    bounds: Mapping[str, str | None]  # each bound of the spec, and the first test to reach it
    time: TimeAdvice | None
    findings: tuple[Finding, ...]
    waived: tuple[Finding, ...]  # what `waive:` took out of the findings

    @property
    def secret(self) -> tuple[CheckedTest, ...]:
        return tuple(each for each in self.tests if each.test.kind != "sample")

    @property
    def passed(self) -> bool:
        return exit_status(self.findings) == 0
