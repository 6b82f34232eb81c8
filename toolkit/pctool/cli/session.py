"""Opening the contest and an engine for a command, and taking its problems in turn."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn, Protocol, TypeVar

from pctool.base.errors import PctoolError, UserError, as_pctool_error
from pctool.base.findings import Finding, finding_from
from pctool.base.progress import Progress
from pctool.cli import output
from pctool.cli.bars import progress_bars
from pctool.cli.options import NO_CACHE
from pctool.contest.contest import Contest, ProblemFolder, find_contest
from pctool.contest.solutions import Solution, named
from pctool.execution.engine.engine import Engine
from pctool.execution.languages.programs import Program
from pctool.jury.workspace import Workspace


class Result(Protocol):
    @property
    def findings(self) -> tuple[Finding, ...]: ...


R = TypeVar("R", bound=Result)


@dataclass
class Session:
    contest: Contest
    folders: tuple[ProblemFolder, ...]
    named: bool  # whether one problem was asked for, by --problem, a file or being in it
    engine: Engine
    progress: Progress
    as_json: bool
    findings: list[Finding] = field(default_factory=list)
    broken: bool = False  # whether `each` had to skip a problem that it could not work on

    def workspace(self, folder: ProblemFolder) -> Workspace:
        return Workspace(self.contest, self.contest.load(folder), self.engine, self.progress)

    def prepare(self, programs_of: Callable[[Workspace], Iterable[Program]]) -> None:
        """Start the first problem's compilers, and leave the others' to cores that fall idle."""
        now, *later = (self._programs(folder, programs_of) for folder in self.folders)
        self.engine.prepare(now, (program for programs in later for program in programs))

    def _programs(
        self, folder: ProblemFolder, programs_of: Callable[[Workspace], Iterable[Program]]
    ) -> list[Program]:
        with suppress(Exception):  # `each` reports a broken problem
            workspace = self.workspace(folder)
            if not self._passes_over(workspace):
                return list(programs_of(workspace))
        return []

    def _passes_over(self, workspace: Workspace) -> bool:
        return workspace.problem.config.status == "revoked" and not self.named

    def each(self, work: Callable[[Workspace], R], show: Callable[[R], None]) -> list[R]:
        """Work on each problem and show its result. A broken problem does not stop the others."""
        results = []
        for folder in self.folders:
            try:
                workspace = self.workspace(folder)
                if self._passes_over(workspace):
                    continue
                result = work(workspace)
            except OSError:  # the machine's fault, which the next problem would meet too
                raise
            except Exception as error:
                self.findings.append(finding_from(as_pctool_error(error), folder.slug))
                self.broken = True
                continue
            results.append(result)
            self.findings += result.findings
            if not self.as_json:
                output.heading(f"{workspace.problem.number} {workspace.problem.config.name}")
                show(result)
        return results

    def require_solutions(self, names: Sequence[str]) -> bool:
        """Refuse a name that no problem knows. True if single problems may then lack one."""
        if len(self.folders) < 2 or not names:
            return False
        solutions: list[Solution] = []
        for folder in self.folders:
            with suppress(PctoolError):  # `each` reports a broken problem
                solutions += self.contest.load(folder).solutions
        for name in names:
            named(solutions, name, None)
        return True

    def finish(self, *, interrupted: bool = False, **data: object) -> NoReturn:
        output.finish(self.findings, self.as_json, interrupted=interrupted, **data)


def open_engine(
    cache: Path, jobs: int | None, sandbox: bool = False, scheduler: str | None = None
) -> Engine:
    return Engine(cache, jobs, sandbox=sandbox, scheduler=scheduler, fresh=NO_CACHE.get())


@contextmanager
def open_session(
    problem: str | None,
    as_json: bool,
    jobs: int | None = None,
    sandbox: bool = False,
    scheduler: str | None = None,
) -> Iterator[Session]:
    here = Path.cwd()
    contest = find_contest(here)
    folders = contest.select(problem, here)
    if not folders:
        raise UserError(None, "the contest has no problems", "add one with `pctool new SLUG`")
    asked = problem is not None or here.is_relative_to(folders[0].path)
    with open_engine(contest.cache_path, jobs, sandbox, scheduler) as engine:
        yield Session(contest, folders, asked, engine, progress_bars(), as_json)
