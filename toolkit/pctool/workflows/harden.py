"""`harden --candidates`: attack the candidates that today's tests accept, and count the wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pctool.contest.solutions import Solution
from pctool.execution.jobs import Verdict
from pctool.fuzz.session import Hardened, Request, harden
from pctool.jury.candidates.exams import as_warnings, exam_of, judged
from pctool.jury.candidates.roster import Entry, Roster
from pctool.jury.workspace import Workspace


@dataclass(frozen=True)
class Accepted:
    """The candidates that pass every test, and those of them that are known to be wrong."""

    passing: int
    wrong: int

    @property
    def false_positive_rate(self) -> float | None:
        return self.wrong / self.passing if self.passing else None


@dataclass(frozen=True)
class Exposed:
    id: str
    verdict: Verdict
    test: str


@dataclass(frozen=True)
class FalsePositives:
    candidates: int
    before: Accepted
    after: Accepted
    exposed: tuple[Exposed, ...]  # they passed before, and fail now


def harden_against(
    workspace: Workspace, roster: Roster, request: Request
) -> tuple[Hardened, FalsePositives | None]:
    """There is no count for a problem without candidates, nor after Ctrl-C."""
    problem = workspace.problem
    if problem.slug not in roster.counts:
        return harden(workspace, request), None
    exam = exam_of(workspace)
    passing, guarded = [], []
    for entry, result in judged(workspace, exam, roster.entries(problem), "candidates"):
        if result.verdict is Verdict.AC:
            passing.append(entry)
        # `harden` drops found tests that it sees no use for, so it must see what these fail.
        elif result.verdict is not Verdict.CE and exam.tests[result.passed].kind == "found":
            guarded.append(entry)
    targets = [_as_solution(workspace, entry) for entry in (*passing, *guarded)]
    hardened = harden(workspace, request, targets)
    warnings = as_warnings(exam.faults, "the rate before leaves this out")
    hardened = replace(hardened, findings=(*hardened.findings, *warnings))
    if hardened.interrupted:
        return hardened, None
    exam = exam_of(workspace)
    still, exposed = [], []
    for entry, result in judged(workspace, exam, passing, "candidates again"):
        if result.verdict in (Verdict.AC, Verdict.CE, Verdict.JE):
            still.append(entry)
        else:
            test = exam.tests[result.passed].name
            exposed += [Exposed(name, result.verdict, test) for name in entry.ids]
    wrong = {each.id for each in exposed}
    before, after = _accepted(passing, wrong), _accepted(still, wrong)
    return hardened, FalsePositives(roster.counts[problem.slug], before, after, tuple(exposed))


def _as_solution(workspace: Workspace, entry: Entry) -> Solution:
    name = f"candidate {entry.ids[0]}"
    return Solution(name, "wrong", name, workspace.problem.path, replace(entry.program, name=name))


def _accepted(entries: Sequence[Entry], exposed: set[str]) -> Accepted:
    members = [member for entry in entries for member in entry.members]
    return Accepted(len(members), sum(m.known_wrong or m.id in exposed for m in members))
