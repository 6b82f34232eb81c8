"""`select`: filter candidates by the samples, cluster them by behaviour, and pick from each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pctool.base.findings import Finding
from pctool.execution.jobs import Verdict
from pctool.jury.candidates.exams import Exam, as_warnings, checker_failure, exam_of, judged
from pctool.jury.candidates.roster import Entry, Roster
from pctool.jury.workspace import Workspace
from pctool.workflows.bulk.behaviour import Behaviour, behaviours
from pctool.workflows.bulk.fresh_inputs import fresh_inputs
from pctool.workflows.bulk.scores import chance_of_a_pass


@dataclass(frozen=True)
class Request:
    picks: int
    inputs: int
    seed: int


@dataclass(frozen=True)
class Selection:
    problem: str
    candidates: int
    inputs: int
    clusters: tuple[tuple[str, ...], ...]  # of ids, largest first; each starts with its pick
    selected: tuple[str, ...]
    findings: tuple[Finding, ...]
    # Both are None unless there are hidden tests, and all have answers.
    solved: bool | None = None
    random_pick: float | None = None  # the chance that as many random survivors hold a right one

    @property
    def passed_samples(self) -> int:
        return sum(map(len, self.clusters))


def select(workspace: Workspace, roster: Roster, request: Request) -> Selection:
    problem, exam = workspace.problem, exam_of(workspace)
    samples = exam.samples()
    findings = as_warnings(samples.faults, "this sample filters nothing")
    if not samples.tests and not findings:
        message = "there is no sample to filter candidates by"
        findings.append(
            workspace.warning("no-samples", message, "type tests/sample/1.in and 1.ans")
        )
    survivors = _passing(workspace, samples, roster.entries(problem), "samples", findings)
    inputs, warnings = (
        fresh_inputs(workspace, request.inputs, request.seed) if survivors else ([], [])
    )
    clusters = _clustered(survivors, behaviours(workspace, [e.program for e in survivors], inputs))
    selected = tuple(cluster[0] for cluster in clusters[: request.picks])
    selection = Selection(
        problem.slug, roster.counts[problem.slug], len(inputs), clusters, selected, ()
    )
    if not exam.faults and len(exam.tests) > len(samples.tests):
        right = {
            id for e in _passing(workspace, exam, survivors, "tests", findings) for id in e.ids
        }
        pool = selection.passed_samples
        chance = chance_of_a_pass(pool, len(right), min(request.picks, pool))
        selection = replace(selection, solved=not right.isdisjoint(selected), random_pick=chance)
    return replace(selection, findings=(*findings, *warnings))


def _passing(
    workspace: Workspace, exam: Exam, entries: Iterable[Entry], title: str, findings: list[Finding]
) -> list[Entry]:
    passing = []
    for entry, result in judged(workspace, exam, entries, title):
        if result.verdict is Verdict.AC:
            passing.append(entry)
        elif result.verdict is Verdict.JE and all(f.code != "checker-failed" for f in findings):
            findings.append(checker_failure(exam, entry.program, result.message))
    return passing


def _clustered(
    entries: Sequence[Entry], behaviours: Sequence[Behaviour]
) -> tuple[tuple[str, ...], ...]:
    """Largest first; among equals, the one that fails least often, then the file's order."""
    clusters: dict[Behaviour, list[Entry]] = {}
    for entry, behaviour in zip(entries, behaviours, strict=True):
        clusters.setdefault(behaviour, []).append(entry)
    ids = {
        # The source that was written most often stands for its cluster.
        behaviour: tuple(id for e in sorted(own, key=lambda e: -len(e.members)) for id in e.ids)
        for behaviour, own in clusters.items()
    }
    return tuple(ids[b] for b in sorted(ids, key=lambda b: (-len(ids[b]), b.failures)))
