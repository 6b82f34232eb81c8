"""What a format is given, and what it makes of it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Literal

from pctool.base.findings import Finding, Severity
from pctool.contest.contest import Contest
from pctool.contest.problem import Problem
from pctool.contest.scoring import score
from pctool.contest.solutions import Solution
from pctool.contest.suite.tests import Test
from pctool.contest.suite.unit_tests import PassedUnitTest
from pctool.contest.variants import variants
from pctool.execution.jobs import Verdict
from pctool.formats.export.content import Content, Files
from pctool.formats.export.judging import Judging
from pctool.formats.export.texts import as_yaml
from pctool.rendering.statement.model import Statement, load_statements
from pctool.rendering.statement.samples import load_sample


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
    shares: Mapping[str, float]  # of each test's points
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
    pretests: tuple[CheckedTest, ...] = ()
    unit_tests: tuple[PassedUnitTest, ...] = ()

    @cached_property
    def statements(self) -> list[Statement]:
        return load_statements(self.problem)

    @property
    def samples(self) -> list[CheckedTest]:
        return [test for test in self.tests if test.is_sample]

    def sides(self, test: CheckedTest) -> tuple[bytes, bytes] | None:
        """What the judge and the solution write in a sample's first pass, if that was typed."""
        sample = load_sample(self.problem, test.test)
        if sample is None:
            return None
        turns = list(takewhile(lambda turn: not turn.is_break, sample.turns))
        judges, solutions = (
            "".join(f"{turn.text}\n" for turn in turns if turn.is_judges == side).encode()
            for side in (True, False)
        )
        return judges, solutions

    @property
    def slowest_writer(self) -> float:
        return max((s.cpu for s in self.solutions if s.solution.role == "writer"), default=0)

    def score(self, judged: Judged) -> float:
        groups = {test.test.name: test.groups for test in self.tests}
        return score(self.problem.config, judged.shares, groups).total


PublicKind = Literal["statement", "sample", "starter", "attachment"]


@dataclass(frozen=True)
class Public:
    """A file of the package that is meant for contestants, or that holds a part that is."""

    problem: str | None
    file: str
    kind: PublicKind
    test: str | None = None  # of a sample


@dataclass
class Package:
    problem: Problem | None = None  # None for a whole contest's
    files: Files = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    public: list[Public] = field(default_factory=list)
    # By a solution's name, its place in the package; None if the judge lacks its language.
    solutions: dict[str, str | None] = field(default_factory=dict)
    # By a test's name in the package, its own. Without an entry, it is known by its files.
    origins: dict[str, str] = field(default_factory=dict)

    @property
    def slug(self) -> str | None:
        return self.problem.slug if self.problem else None

    def add(self, folder: str, files: Mapping[str, Content]) -> None:
        self.files |= {f"{folder}/{name}": content for name, content in files.items()}

    def publish(
        self, kind: PublicKind, folder: str, files: Mapping[str, Content], test: Test | None = None
    ) -> None:
        """The only way for a file into a place that the judge shows to contestants."""
        for name, content in files.items():
            path = f"{folder}/{name}" if folder else name
            if self.files.setdefault(path, content) != content:
                self.refuse(f"two files named {path}", "rename the attachment")
            self.public.append(Public(self.slug, path, kind, test.name if test else None))

    def warn(self, code: str, message: str, remedy: str) -> None:
        self.findings.append(Finding(code, message, remedy, Severity.WARNING, self.slug))

    def refuse(self, what: str, remedy: str) -> None:
        message = f"the format cannot represent {what}"
        self.findings.append(Finding("not-representable", message, remedy, problem=self.slug))


def plain_id(problem: Problem) -> str:
    """Lowercase letters and digits, which every judge takes."""
    return plain_name(problem.slug) or f"problem{problem.number}"


def plain_name(slug: str) -> str:
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", slug).lower())


def side_by_side(contest: Contest, problems: Sequence[tuple[Checked, Files]]) -> Package:
    """A package has no place for its label, so a list as BAPCtools' and DOMjudge's has those."""
    whole, entries = Package(), []
    for name, (checked, files) in zip(distinct_ids(problems), problems, strict=True):
        whole.add(name, files)
        title = checked.statements[0].title
        entries.append({"id": name, "label": checked.problem.label, "name": title})
    if any(has_label(checked.problem) for checked, _ in problems):
        whole.files["problems.yaml"] = as_yaml(entries)
    return whole


def has_label(problem: Problem) -> bool:
    """Other than its number."""
    return problem.label != str(problem.number)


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
    # How the judge would judge with these files. The problem gives it only this machine's tools.
    read: Callable[[Files, Problem], Judging] | None
    # Which of the files the judge hands to contestants.
    shown: Callable[[Files], Iterable[str]]
    gather: Callable[[Contest, Sequence[tuple[Checked, Files]]], Package] = side_by_side
    # Whether one problem's folder must be named by `plain_id`, and is kept around it in a zip.
    named_folder: bool = False
    # The archive among one problem's files that `--out X.zip` means; the rest go beside it.
    upload: str | None = None
    # Another package to try, if there is one, where the first changes a verdict.
    second_try: Callable[[Checked], Package | None] = lambda _: None
    # Whether every language gets the same time.
    one_time_limit: bool = False
    # Whether it can tell pretests from the others. If not, they are left unmarked, with a warning.
    takes_pretests: bool = False
    # The kinds of problem that are refused unless the format says that it has them.
    takes_passes: bool = False
    takes_output_only: bool = False
    takes_variants: bool = False
    graders: Sequence[str] = ()  # the languages in which it can carry one

    def cannot_represent(self, problem: Problem) -> list[str]:
        if problem.config.passes > 1 and not self.takes_passes:
            return [f"several passes (`passes: {problem.config.passes}`)"]
        if problem.config.output_only and not self.takes_output_only:
            return ["an output-only problem (`output_only: true`)"]
        if problem.config.grader and problem.graders.keys().isdisjoint(self.graders):
            which = f" in {' or '.join(problem.graders)}" if self.graders else ""
            return [f"a grader{which} (`grader: {problem.config.grader}`)"]
        if not self.takes_variants and (repeats := variants(problem)):
            return [f"{min(repeats)}, which repeats an input with other `per_test` settings"]
        return list(self.refusals(problem))
