"""What an audit is asked to do, and what it learns of one problem."""

from dataclasses import dataclass
from pathlib import Path

from pctool.base.findings import Finding
from pctool.execution.jobs import Verdict
from pctool.fuzz.session import Request


@dataclass(frozen=True)
class Options:
    search: Request
    spec: Path | None = None  # a file, or a folder of PROBLEM.spec
    wants_spec: bool = False  # whether the inferred one is to be saved
    time_limit: float | None = None
    write: bool = False
    trust: bool = False


@dataclass(frozen=True)
class Submission:
    """Of one that must fail, judging stops at its second failure."""

    name: str
    must_fail: bool
    verdict: Verdict  # on the package's own tests
    failed_tests: tuple[str, ...]
    seconds: float  # its longest run
    new_test: str | None = None  # that fails it


@dataclass(frozen=True)
class NewTest:
    name: str
    reason: str
    input: Path  # in the work folder
    answer: Path | None
    withheld: str | None = None  # why it must not be added
    written: Path | None = None


@dataclass(frozen=True)
class PassingMutant:
    solution: str
    line: int
    diff: str
    new_test: str | None  # without one, the change may be harmless
    untried: int  # of the package's tests, for lack of time


@dataclass(frozen=True)
class Audited:
    problem: str
    path: Path
    findings: tuple[Finding, ...]
    is_refused: bool = False
    tests: int = 0
    time_limit: float = 0
    is_limit_derived: bool = False
    submissions: tuple[Submission, ...] = ()
    new_tests: tuple[NewTest, ...] = ()
    mutants: int = 0
    passing_mutants: tuple[PassingMutant, ...] = ()
    inputs_tried: int = 0
    spec: str | None = None  # the inferred one
    needs_generating: bool = False  # the written tests reach data/ with `bt generate`
    interrupted: bool = False
