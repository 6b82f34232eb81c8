"""What a layout makes of its files: problems that are ready to be written."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from pctool.base.errors import Location
from pctool.base.findings import Finding, Severity
from pctool.base.text import read_bytes
from pctool.contest.solutions import Role
from pctool.formats.imports.source import Source

Content = bytes | Path
Files = Mapping[str, Content]  # by relative POSIX path

SOLUTION_FOLDERS: dict[Role, str] = {"writer": "", "wrong": "wrong/", "slow": "slow/"}


@dataclass
class ImportedProblem:
    """Filled in by a layout. Its methods make foreign names safe and distinct."""

    slug: str
    origin: Path
    settings: dict[str, object] = field(default_factory=dict)  # problem.yaml; None is left out
    files: dict[str, Content] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)  # like corner/big
    solutions: list[str] = field(default_factory=list)  # like wrong/greedy.py
    candidates: list[dict[str, object]] = field(default_factory=list)  # programs for `judge`
    number: int | None = None  # in its contest; by default, the next one
    label: str | None = None  # as the source has it, so perhaps not a valid one
    handled: set[Path] = field(default_factory=set)  # source files that were used or listed
    origins: dict[str, Path] = field(default_factory=dict)  # of programs, by their paths here
    permitted: dict[str, frozenset[str]] = field(default_factory=dict)  # by solution, on any test
    _taken: set[str] = field(default_factory=set)
    _only_shown: list[str] = field(default_factory=list)  # samples that the judge does not have
    _judged_answers: dict[str, Content] = field(default_factory=dict)  # where another is shown

    def __post_init__(self) -> None:
        self.slug = slug_from(self.slug)
        self._taken |= {"solutions/wrong", "solutions/slow"}

    def add_test(
        self, kind: Literal["sample", "corner"], name: str, data: Content, answer: Content | None
    ) -> str:
        """Returns the name that it got, like corner/big."""
        base = self.free_path(f"tests/{kind}/", name)
        self.files[f"{base}.in"] = data
        if answer is not None:
            self.files[f"{base}.ans"] = answer
        self.tests.append(base.removeprefix("tests/"))
        return self.tests[-1]

    def add_sample(
        self,
        name: str,
        data: Path,
        answer: Path | None,
        shown_data: Content | None,
        shown_answer: Content | None,
    ) -> str:
        """A sample as its statement shows it. Returns the name of the test that has `data`."""
        files = (data, answer, shown_data, shown_answer)
        self.handled.update(file for file in files if isinstance(file, Path))
        if shown_data is None or _tokens(shown_data) == _tokens(data):
            is_same = not shown_answer or (answer and _tokens(shown_answer) == _tokens(answer))
            sample = self.add_test("sample", name, data, answer if is_same else shown_answer)
            self._judged_answers |= {f"tests/{sample}.ans": answer} if answer else {}
            return sample
        shown = self.add_test("sample", name, shown_data, shown_answer or answer)
        self._only_shown.append(shown)
        judged = self.add_test("corner", f"sample-{name}", data, answer)
        message = f"the statement shows {shown} in place of {judged}; here both are tests"
        self.warn("sample-differs", message, "see that `pctool check` accepts the sample")
        return judged

    def drop_illustrations(self) -> None:
        """Leaves the samples as the judge has them. What a statement shows need not be valid."""
        self.files |= self._judged_answers
        while self._only_shown:
            self.tests.remove(name := self._only_shown.pop())
            for suffix in (".in", ".ans"):
                self.files.pop(f"tests/{name}{suffix}", None)

    def add_solution(self, role: Role, name: str, files: Files) -> str:
        """`name` has no suffix. Returns the name that it got, like wrong/greedy.py."""
        path = self.add_program(f"solutions/{SOLUTION_FOLDERS[role]}", name, files)
        self.solutions.append(path.removeprefix("solutions/"))
        return self.solutions[-1]

    def add_program(self, folder: str, name: str, files: Files) -> str:
        """One file, or a folder of several, under `folder`. Returns its path."""
        [first, *others] = files
        # Outside pctool, a Java class compiles only in a file of its own name.
        if others or first in ("build", "run") or _is_renamed_java(first, name):
            base = self.free_path(folder, name)
            self.files |= {f"{base}/{inner}": content for inner, content in files.items()}
            return base
        path = self.free_path(folder, name, Path(first).suffix)
        self.files[path] = files[first]
        return path

    def free_path(self, folder: str, name: str, suffix: str = "") -> str:
        """Takes a path that no other has, even where capitals don't count."""
        stem = safe_name(name)
        path, copies = f"{folder}{stem}{suffix}", 1
        while path.casefold() in self._taken:
            copies += 1
            path = f"{folder}{stem}-{copies}{suffix}"
        self._taken.add(path.casefold())
        return path

    def warn(self, code: str, message: str, remedy: str, path: Path | None = None) -> None:
        """Lists something that was not carried over, and changes no verdict or score."""
        self._note(Finding(code, message, remedy, Severity.WARNING), path)

    def fail(self, code: str, message: str, remedy: str, path: Path | None = None) -> None:
        """Lists something whose loss can change a verdict or a score."""
        message += "; verdicts or scores would differ, so the problem is a draft"
        self._note(Finding(code, message, f"{remedy}, then delete `status: draft`"), path)
        self.settings["status"] = "draft"

    def _note(self, finding: Finding, path: Path | None) -> None:
        self.handled |= {path} - {self.origin} if path else set()
        location = Location(path or self.origin)
        self.findings.append(replace(finding, problem=self.slug, location=location))


@dataclass(frozen=True)
class Imported:
    # It may be lazy: each is written and let go before the next is asked for.
    # A Finding stands for a problem that could not be read, or for a remark on the whole.
    problems: Iterable[ImportedProblem | Finding]
    contest: Mapping[str, object] | None = None  # contest.yaml; None for one lone problem


@dataclass(frozen=True)
class Layout:
    name: str
    sign: str  # the files that it is known by, for the message when no layout fits
    recognises: Callable[[Path], bool]  # given a folder, or a file that is not a zip
    read: Callable[[Source], Imported]


def safe_name(name: str) -> str:
    """One visible part of a path, which is also safe in a glob pattern and a command."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^\w.+-]+", "-", plain).strip("_.+-")[:90] or "unnamed"


def slug_from(name: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", safe_name(name).lower()))[:60].rstrip("-")


def _tokens(content: Content) -> list[bytes]:
    return (content if isinstance(content, bytes) else read_bytes(content)).split()


def _is_renamed_java(file: str, name: str) -> bool:
    return file.endswith(".java") and Path(file).stem != safe_name(name)
