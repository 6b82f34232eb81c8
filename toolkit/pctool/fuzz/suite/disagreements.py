"""Inputs on which solutions that should be right are not. They are saved, but never as tests."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pctool.base.errors import Location
from pctool.base.files import copy_atomically
from pctool.base.findings import Finding, Severity
from pctool.base.text import preview
from pctool.contest.expectations import permitted
from pctool.contest.problem import Problem
from pctool.contest.solutions import Solution
from pctool.contest.suite.lock import Split
from pctool.execution.jobs import EMPTY, Blob, Verdict
from pctool.fuzz.budget import Budget
from pctool.fuzz.entries import Entry
from pctool.fuzz.shrinking import shrunk
from pctool.fuzz.sources.maker import Maker
from pctool.jury.agreement import Consensus, Vote, agree, camps
from pctool.jury.disputes import explain, sides
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace

FOLDER = "disagreements"
_MOST_SPLITS = 5

Fault = frozenset[tuple[str, Verdict]]


@dataclass(frozen=True)
class _Found:
    split: Split
    finding: Finding


class Disagreements:
    def __init__(self, workspace: Workspace, budget: Budget, maker: Maker) -> None:
        self._workspace = workspace
        self._budget, self._maker = budget, maker
        self._lock = threading.Lock()
        self._known: dict[Fault, _Found] = {}
        hardening = workspace.suite.hardening
        self.earlier = {self._path(s): s for s in (hardening.splits if hardening else ())}

    @property
    def records(self) -> tuple[Split, ...]:
        """Those found now, and the earlier ones that have not been looked at again."""
        now = {found.split.file: found.split for found in self._known.values()}
        return tuple(({split.file: split for split in self.earlier.values()} | now).values())

    @property
    def findings(self) -> list[Finding]:
        return [found.finding for found in self._known.values()]

    def involves(self, name: str) -> bool:
        return any(name == faulty for fault in list(self._known) for faulty, _ in fault)

    def forget(self, path: Path, blob: Blob | None) -> None:
        """An earlier split has been looked at again: its file goes, unless it is still of use."""
        split = self.earlier.pop(path)
        in_use = any(found.split.file == split.file for found in self._known.values())
        if not in_use and blob is not None and path.stem == blob.digest[:8]:
            path.unlink()

    def examine(self, entry: Entry, oracle: Solution | None = None) -> bool:
        """Whether the writers, and a slow solution if one is given, are at odds on an input."""
        workspace = self._workspace
        voters = [*workspace.problem.writers, *([oracle] if oracle else [])]
        [consensus] = agree(workspace, [entry.input], voters)
        fault = _fault(consensus)
        if not fault or (fault not in self._known and invalidities(workspace, [entry.input])[0]):
            return False
        is_late = any(verdict is Verdict.TLE for _, verdict in fault)
        if fault not in self._known and is_late and not self._slow_alone(entry, consensus):
            return False
        if is_late:
            self._maker.stay_below(entry.input)
        with self._lock:
            if fault in self._known or len(self._known) >= _MOST_SPLITS:
                return True
            # Saved before it is shrunk too, so that Ctrl-C or the deadline cannot lose it.
            first = self._save(fault, consensus)
        if not is_late:
            alike = partial(_alike, workspace, original=consensus)
            small = shrunk(workspace, self._budget, self._maker, entry, alike)
            if small != entry.input:
                self._save(fault, agree(workspace, [small], voters)[0])
                first.unlink()
        return True

    def _slow_alone(self, entry: Entry, consensus: Consensus) -> bool:
        late = (vote.solution for vote in consensus.votes if vote.verdict is Verdict.TLE)
        jobs = [self._workspace.judge_job(s.program, entry.input, EMPTY) for s in late]
        results = self._workspace.engine.run(
            [replace(job, alone=True, cache=False) for job in jobs]
        )
        return any(result.verdict is Verdict.TLE for result in results)

    def _save(self, fault: Fault, consensus: Consensus) -> Path:
        workspace, given = self._workspace, consensus.question.input
        path = workspace.problem.path / FOLDER / f"{given.digest[:8]}.in"
        copy_atomically(workspace.path(given), path)
        finding = _finding(workspace, consensus, Location(path))
        detail = "\n".join(filter(None, (finding.message, finding.detail)))
        self._known[fault] = _Found(Split(file=f"{FOLDER}/{path.name}", detail=detail), finding)
        return path

    def _path(self, split: Split) -> Path:
        """Only its last part counts, so that an edited lock cannot lead out of the folder."""
        return self._workspace.problem.path / FOLDER / Path(split.file).name


def is_oracle(problem: Problem, solution: Solution) -> bool:
    """Whether it is slow, but right wherever it finishes."""
    excuses = {Verdict.WA, Verdict.RTE} & permitted(problem, solution)
    return solution.role == "slow" and not excuses


def _is_fault(vote: Vote) -> bool:
    """A slow solution need only be right where it finishes."""
    if vote.solution.role == "slow":
        return vote.verdict in (Verdict.WA, Verdict.RTE)
    return vote.verdict is not Verdict.AC


def _fault(consensus: Consensus) -> Fault:
    return frozenset((v.solution.name, v.verdict) for v in consensus.votes if _is_fault(v))


def _alike(workspace: Workspace, inputs: Sequence[Blob], original: Consensus) -> list[bool]:
    voters = [vote.solution for vote in original.votes]
    return [_fault(consensus) == _fault(original) for consensus in agree(workspace, inputs, voters)]


def _finding(workspace: Workspace, consensus: Consensus, location: Location) -> Finding:
    faulty = [vote for vote in consensus.votes if _is_fault(vote)]
    remedy = "correct the solution that is wrong, or the spec if this input should not be valid"
    if consensus.disputed and not workspace.problem.has_interaction:
        message = f"the solutions disagree: {sides(workspace, consensus)}"
        sizes = sorted(filter(None, camps(workspace, consensus)), key=len)
        if len(sizes[0]) < len(sizes[-1]):
            names = ", ".join(vote.solution.name for vote in sizes[0])
            message += f"; in the minority, though it may be right: {names}"
        detail = explain(workspace, consensus, thorough=False)
        return workspace.finding("disagreement", message, remedy, location=location, detail=detail)
    vote, shown = faulty[0], preview(workspace.engine.read(consensus.question.input))
    message = f"{vote.solution.name} gets {vote.verdict}: {vote.message}".removesuffix(": ")
    if vote.verdict is Verdict.JE:
        remedy = "correct the checker or the interactor, or its protocol in problem.yaml"
    return workspace.finding(
        "checker-failed" if vote.verdict is Verdict.JE else "solution-failed",
        message,
        remedy,
        severity=Severity.MACHINE if vote.verdict is Verdict.JE else Severity.FAILURE,
        solution=vote.solution.name,
        location=location,
        detail=f"input:\n{shown}",
    )
