"""What a format is given, and what it makes of it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO

from pctool.base.findings import Finding, Severity
from pctool.contest.contest import Contest
from pctool.contest.problem import Problem
from pctool.contest.solutions import Solution
from pctool.contest.tests import Test
from pctool.execution.jobs import Verdict
from pctool.rendering.statement.model import Statement, load_statements


@dataclass(frozen=True)
class Script:
    """A file with its execute bit."""

    data: bytes


@dataclass(frozen=True)
class Link:
    """Another file of the package: a symbolic link in a folder, and a copy in a zip."""

    target: str  # from the folder that the link is in


@dataclass(frozen=True)
class Archive:
    """A zip."""

    files: "Files"


@dataclass(frozen=True)
class Streamed:
    """A file too large to hold in memory."""

    write: Callable[[IO[bytes]], None]


Content = bytes | Path | Script | Link | Archive | Streamed
Files = dict[str, Content]  # by relative POSIX path


@dataclass(frozen=True)
class CheckedTest:
    test: Test
    input: Path  # of the clean bytes
    answer: Path  # an empty file where an interactive problem has none
    digests: tuple[str, str]
    groups: frozenset[str]

    @property
    def is_sample(self) -> bool:
        return self.test.kind == "sample"


@dataclass(frozen=True)
class Judged:
    solution: Solution
    verdicts: Mapping[str, Verdict]  # on every test, by its name
    cpu: float  # the longest run

    def failures(self, tests: Iterable[CheckedTest]) -> list[Verdict]:
        verdicts = (self.verdicts[test.test.name] for test in tests)
        return [verdict for verdict in verdicts if verdict != Verdict.AC]


@dataclass(frozen=True)
class Checked:
    """A problem that has passed `check`, with what `check` saw."""

    contest: Contest
    problem: Problem
    tests: tuple[CheckedTest, ...]  # in judging order, samples first
    solutions: tuple[Judged, ...]

    @cached_property
    def statements(self) -> list[Statement]:
        return load_statements(self.problem)


@dataclass
class Package:
    problem: Problem | None = None  # None for a whole contest's
    files: Files = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    def add(self, folder: str, files: Mapping[str, Content]) -> None:
        self.files |= {f"{folder}/{name}": content for name, content in files.items()}

    def warn(self, code: str, message: str, remedy: str) -> None:
        slug = self.problem.slug if self.problem else None
        self.findings.append(Finding(code, message, remedy, Severity.WARNING, slug))


def plain_id(problem: Problem) -> str:
    """Lowercase letters and digits, which every judge takes."""
    letters = unicodedata.normalize("NFKD", problem.slug).lower()
    return re.sub("[^a-z0-9]", "", letters) or f"problem{problem.number}"


def side_by_side(contest: Contest, problems: Sequence[tuple[Checked, Files]]) -> Package:
    whole = Package()
    for name, (_, files) in zip(distinct_ids(problems), problems, strict=True):
        whole.add(name, files)
    return whole


def distinct_ids(problems: Sequence[tuple[Checked, Files]]) -> list[str]:
    ids: list[str] = []
    for checked, _ in problems:
        name = plain_id(checked.problem)
        while name in ids:
            name += str(checked.problem.number)
        ids.append(name)
    return ids


def file_name(name: str) -> str:
    """A name that the ICPC format allows."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^\w-]+", "_", letters).strip("_-")[:80] or "unnamed"


@dataclass(frozen=True)
class Format:
    name: str
    build: Callable[[Checked], Package]
    # What the format can't represent, each as a phrase like "an interactor".
    refusals: Callable[[Problem], Iterable[str]]
    gather: Callable[[Contest, Sequence[tuple[Checked, Files]]], Package] = side_by_side
    # Whether one problem's folder must be named by `plain_id`, and is kept around it in a zip.
    named_folder: bool = False
    # The archive among one problem's files that `--out X.zip` means; the rest go beside it.
    upload: str | None = None
