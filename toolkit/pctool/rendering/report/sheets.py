"""What the report shows, as plain values."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pctool.base.findings import Finding, Severity
from pctool.contest.scoring import Score
from pctool.contest.suite.lock import Hardening, Tuning
from pctool.rendering.report.figures import Figure


@dataclass(frozen=True)
class Cell:
    verdict: str
    cpu: float
    memory: float
    message: str


@dataclass(frozen=True)
class SolutionColumn:
    name: str
    role: str
    time_factor: float
    cells: Mapping[str, Cell]  # by test; empty if it does not compile

    @property
    def failed(self) -> list[str]:
        return [test for test, cell in self.cells.items() if cell.verdict != "AC"]


@dataclass(frozen=True)
class TestRow:
    __test__ = False

    name: str
    size: int
    groups: tuple[str, ...]
    reason: str
    is_pretest: bool


@dataclass(frozen=True)
class Searched:
    test: str
    goals: tuple[str, ...]
    tuning: Tuning


@dataclass(frozen=True)
class Sheet:
    """One problem. Of a broken one, only the first few fields are known."""

    number: int
    slug: str
    title: str
    status: str
    next_step: str
    findings: tuple[Finding, ...]
    label: str = ""
    waived: tuple[Finding, ...] = ()
    difficulty: str = ""
    ready: bool = False
    solved: tuple[str, ...] = ()
    time_limit: float = 0
    suggested_limit: float | None = None
    tests: tuple[TestRow, ...] = ()
    solutions: tuple[SolutionColumn, ...] = ()
    searches: tuple[Searched, ...] = ()
    bounds: Mapping[str, str | None] = field(default_factory=dict)
    hardening: Hardening | None = None
    figures: Mapping[str, Figure] = field(default_factory=dict)
    points: Mapping[str, float] = field(default_factory=dict)  # of each group
    scores: Mapping[str, Score] = field(default_factory=dict)  # by solution

    @property
    def faulty(self) -> list[SolutionColumn]:
        return [solution for solution in self.solutions if solution.role != "writer"]

    @property
    def errors(self) -> int:
        return sum(finding.severity != Severity.WARNING for finding in self.findings)
