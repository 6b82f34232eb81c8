"""A package as a pctool problem in the work folder, whose findings name the package's own files."""

import re
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pctool.base.errors import Location, UserError, shown_path
from pctool.base.files import copy_atomically
from pctool.base.findings import Finding, Severity
from pctool.base.progress import Progress
from pctool.base.text import clean_bytes, is_plain, read_bytes
from pctool.contest.config.keys import ContestConfig, SolutionConfig
from pctool.contest.contest import PROBLEM_NAME, Contest, ProblemFolder
from pctool.contest.folders import visible_entries
from pctool.contest.problem import Problem
from pctool.contest.solutions import Solution
from pctool.contest.suite.lock import LOCK_NAME
from pctool.contest.suite.tests import Test
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Blob
from pctool.formats.imports.destination import as_yaml, write_files
from pctool.formats.imports.solutions import ANY
from pctool.formats.in_place.packages import Package
from pctool.fuzz.suite.disagreements import FOLDER as DISAGREEMENTS
from pctool.jury.workspace import Workspace
from pctool.spec.syntax.tree import Spec

# An accepted submission is stopped only at this multiple of the limit, as machines differ.
TIME_FACTOR = 3

_KEPT = (LOCK_NAME, DISAGREEMENTS, "tests/found")  # what earlier searches found
_UNAUDITED_KEYS = ("status", "groups", "scoring", "solutions", "waive", "order")
_LFS_POINTER = b"version https://git-lfs"
_TEST_NAME = re.compile(r"\b(?:sample|corner)/[\w.+-]*\w")


@dataclass(frozen=True, eq=False)
class AuditedProblem(Problem):
    """Its solutions and its spec are those that the audit has chosen, and not its folder's."""

    chosen: tuple[Solution, ...] = ()
    chosen_spec: Spec | None = None

    @cached_property
    def solutions(self) -> tuple[Solution, ...]:
        return self.chosen

    @cached_property
    def spec(self) -> Spec | None:
        return self.chosen_spec


@dataclass(frozen=True)
class WorkCopy:
    package: Package
    problem: AuditedProblem
    contest: Contest
    engine: Engine
    progress: Progress
    unreadable: tuple[str, ...]  # tests that are not text, by their imported names

    @cached_property
    def workspace(self) -> Workspace:
        return Workspace(self.contest, self.problem, self.engine, self.progress)

    def with_solutions(self, solutions: Iterable[Solution]) -> "WorkCopy":
        chosen = tuple(solutions)
        declared = {
            each.name: SolutionConfig.model_validate({"permitted": sorted(self.permitted(each))})
            for each in chosen
            if each.role == "slow"
        }
        narrowed = self.with_config(solutions=declared)
        return replace(narrowed, problem=replace(narrowed.problem, chosen=chosen))

    def with_spec(self, spec: Spec | None) -> "WorkCopy":
        return replace(self, problem=replace(self.problem, chosen_spec=spec))

    def with_config(self, **keys: object) -> "WorkCopy":
        config = self.problem.config.model_copy(update=keys)
        return replace(self, problem=replace(self.problem, config=config))

    def permitted(self, solution: Solution) -> frozenset[str]:
        """The verdicts that the package allows it on any test."""
        name = self._program_at(solution.path).removeprefix("solutions/")
        return self.package.imported.permitted.get(name, ANY)

    def origin(self, path: Path) -> Path:
        """Where the package has a program of the work copy, or a file of that program."""
        name = self._program_at(path)
        if not name:
            return self.package.path
        origin = self.package.imported.origins[name]
        return origin / path.relative_to(self.problem.path / name) if origin.is_dir() else origin

    def _program_at(self, path: Path) -> str:
        folder, origins = self.problem.path, self.package.imported.origins
        return next((name for name in origins if path.is_relative_to(folder / name)), "")

    def test_name(self, test: Test) -> str:
        return test.stem if test.kind == "found" else self.package.test_name(test.name)

    def test_path(self, test: Test) -> Path:
        return self.package.test_path(test.name) or test.input_path

    def translated(self, text: str) -> str:
        """With the package's own names for its tests."""
        return _TEST_NAME.sub(lambda name: self.package.test_name(name[0]), text)

    def saved(self, given: Blob) -> str:
        """A line that says where the whole of an input can be had."""
        path = self.contest.path / "inputs" / f"{self.problem.path.name}-{given.digest[:8]}.in"
        copy_atomically(self.engine.path(given), path)
        return f"the input is in {shown_path(path)}"

    def finding(
        self,
        code: str,
        message: str,
        remedy: str,
        path: Path | None = None,
        is_error: bool = False,
        detail: Sequence[str] = (),
        **more: Any,
    ) -> Finding:
        """Lines of the message after its first become the detail."""
        first, *rest = message.splitlines()
        return Finding(
            code,
            first,
            remedy,
            Severity.FAILURE if is_error else Severity.WARNING,
            self.problem.slug,
            location=Location(path or self.package.path),
            detail="\n".join(filter(None, (*rest, *detail))),
            **more,
        )

    def about(
        self, solution: Solution, code: str, message: str, remedy: str, **more: Any
    ) -> Finding:
        path = self.origin(solution.path)
        return self.finding(code, message, remedy, path, solution=solution.name, **more)


def make_copy(
    package: Package, folder: Path, engine: Engine, progress: Progress, trust: bool
) -> WorkCopy:
    """In `folder`, which lies in the work folder's problems/."""
    imported = package.imported
    _clear(folder, () if engine.fresh else _KEPT)
    unreadable = tuple(test for test in imported.tests if not _is_text(package, test))
    skipped = {f"tests/{test}" for test in unreadable}
    files = {
        name: content
        for name, content in imported.files.items()
        if name.rpartition(".")[0] not in skipped and not name.startswith(("attachments", "images"))
    }
    settings = {k: v for k, v in imported.settings.items() if k not in _UNAUDITED_KEYS}
    settings |= {"name": imported.slug, "sandbox": not trust, "quorum": 1}
    write_files(files | {PROBLEM_NAME: as_yaml(settings)}, folder)
    place = ProblemFolder(folder, 1, imported.slug)
    contest = Contest(folder.parent.parent, ContestConfig(name=imported.slug), None, (place,))
    plain = contest.load(place)
    problem = AuditedProblem(folder, 1, imported.slug, plain.config, plain.locate)
    copy = WorkCopy(package, problem, contest, engine, progress, unreadable)
    return copy.with_solutions(_as_submission(copy, each) for each in plain.solutions)


def _clear(folder: Path, kept: Sequence[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in (*visible_entries(folder / "tests"), *folder.iterdir()):
        if path.relative_to(folder).as_posix() in (*kept, "tests"):
            continue
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _is_text(package: Package, test: str) -> bool:
    for suffix in (".in", ".ans"):
        path = package.imported.files.get(f"tests/{test}{suffix}")
        if not isinstance(path, Path):
            continue
        with path.open("rb") as stream:
            if stream.read(len(_LFS_POINTER)) == _LFS_POINTER:
                return False
        try:
            if not is_plain(path):
                clean_bytes(read_bytes(path), path)
        except UserError:
            return False
    return True


def _as_submission(copy: WorkCopy, solution: Solution) -> Solution:
    """Under its name in the package, like accepted/alice.py."""
    path = copy.origin(solution.path).relative_to(copy.package.path).as_posix()
    name = path.removeprefix("submissions/").removeprefix("solutions/")
    language = solution.program.language
    if solution.role == "writer":
        language = replace(language, time_factor=TIME_FACTOR)
    program = replace(solution.program, name=name, language=language)
    return replace(solution, name=name, program=program)
