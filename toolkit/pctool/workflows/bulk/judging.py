"""`judge`: every candidate on all of its problem's tests, up to the last that can matter."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import fsum
from pathlib import Path

from pctool.base.errors import PctoolError
from pctool.base.files import digest_values
from pctool.base.findings import Finding, Severity, finding_from
from pctool.base.progress import Progress, Task
from pctool.base.text import plural
from pctool.contest.config.keys import Settings
from pctool.contest.contest import Contest, ProblemFolder
from pctool.contest.scoring import full_score
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import JudgeAll, JudgeAllResult, Verdict
from pctool.jury.candidates.exams import Exam, Overrides, checker_failure, exam_of, with_scores
from pctool.jury.candidates.roster import Entry, Roster, open_roster
from pctool.jury.workspace import Workspace
from pctool.workflows.bulk.results import Outcome, Results, open_results
from pctool.workflows.bulk.scores import Points, Score

_MESSAGE_LENGTH = 1000


@dataclass(frozen=True)
class Request:
    candidates: Path
    out: Path
    folders: Sequence[ProblemFolder]
    ks: Sequence[int]
    overrides: Overrides


@dataclass(frozen=True)
class Judgement:
    scores: tuple[Score, ...]
    verdicts: dict[str, int]
    programs_run: int  # distinct ones that no earlier result answered
    findings: tuple[Finding, ...]


@dataclass
class _Tally:
    results: Results
    task: Task
    findings: list[Finding]
    difficulties: dict[str, str | None] = field(default_factory=dict)  # of the judged problems
    verdicts: Counter[str] = field(default_factory=Counter)
    passed: Counter[str] = field(default_factory=Counter)
    unjudgeable: set[str] = field(default_factory=set)
    programs_run: int = 0
    scorings: dict[str, Settings] = field(default_factory=dict)  # of the problems with groups
    # By problem and group, or None for the total: how many candidates got each score.
    earned: defaultdict[tuple[str, str | None], Counter[float]] = field(
        default_factory=lambda: defaultdict(Counter)
    )

    def add(self, exam: Exam, entry: Entry, outcome: Outcome) -> None:
        self.results.put(exam.problem, entry, outcome)
        count = len(entry.members)
        self.verdicts[outcome.verdict] += count
        self.passed[exam.problem] += count * (outcome.verdict == Verdict.AC)
        if exam.scoring and outcome.score is not None:
            self.scorings[exam.problem] = exam.scoring
            for group, points in (*(outcome.groups or {}).items(), (None, outcome.score)):
                self.earned[exam.problem, group][points] += count
        if outcome.verdict == Verdict.JE and exam.problem not in self.unjudgeable:
            self.unjudgeable.add(exam.problem)
            self.findings.append(checker_failure(exam, entry.program, outcome.message))
        self.task.advance(count, f"{self.verdicts[Verdict.AC]:,} pass")

    def points(self, problem: str) -> Iterator[Points]:
        if config := self.scorings.get(problem):
            for group, most in (
                *((g.name, g.points) for g in config.groups),
                (None, full_score(config)),
            ):
                counts = self.earned[problem, group]
                mean = fsum(points * count for points, count in counts.items()) / counts.total()
                yield Points(group, most, mean, max(counts))


def judge(contest: Contest, request: Request, engine: Engine, progress: Progress) -> Judgement:
    with (
        open_roster(request.candidates, contest, request.folders) as roster,
        open_results(request.out) as results,
    ):
        with progress.task("Judging", sum(roster.counts.values())) as task:
            tally = _Tally(results, task, list(roster.findings))
            _judge_all(engine, _work(contest, request, engine, roster, tally), tally)
        # A run that judged nothing, perhaps for a slip in a name, keeps what was there.
        if tally.verdicts:
            asked = {folder.slug for folder in request.folders}
            results.finish(others={folder.slug for folder in contest.folders} - asked)
    scores = tuple(
        Score(slug, difficulty, roster.counts[slug], tally.passed[slug], tuple(tally.points(slug)))
        for slug, difficulty in tally.difficulties.items()
    )
    verdicts = {verdict.value: tally.verdicts[verdict] for verdict in Verdict}
    findings = (*tally.findings, *_shortfalls(scores, request.ks))
    return Judgement(scores, verdicts, tally.programs_run, findings)


def _work(
    contest: Contest, request: Request, engine: Engine, roster: Roster, tally: _Tally
) -> Iterator[tuple[Exam, Entry]]:
    """One stream for all problems, as each may have fewer candidates than there are cores."""
    for folder in roster.folders:
        try:
            problem = contest.load(folder)
            workspace = Workspace(contest, problem, engine, Progress())
            exam = with_scores(workspace, exam_of(workspace))
        except PctoolError as error:
            tally.findings.append(finding_from(error, folder.slug))
            continue
        if exam.faults:
            count = plural(roster.counts[folder.slug], "candidate")
            message = f"{count} not judged, as the tests are not ready"
            left_out = Finding("not-judged", message, "run `pctool build`", problem=folder.slug)
            tally.findings += [*exam.faults, left_out]
            continue
        tally.difficulties[folder.slug] = problem.config.difficulty
        exam = exam.overridden(request.overrides)
        for entry in roster.entries(problem):
            yield exam, entry


def _judge_all(engine: Engine, work: Iterator[tuple[Exam, Entry]], tally: _Tally) -> None:
    waiting: deque[tuple[Exam, Entry, JudgeAll, str | None]] = deque()

    def jobs() -> Iterator[JudgeAll]:
        for exam, entry in work:
            job = exam.job(entry.program)
            key = engine.key(job)
            key = key and digest_values(key, [test.name for test in exam.tests], *_rules(exam))
            if not engine.fresh and (earlier := tally.results.earlier(exam.problem, key)):
                tally.add(exam, entry, earlier)
            else:
                tally.programs_run += not engine.remembers(job)
                waiting.append((exam, entry, job, key))
                yield job

    for result in engine.stream(jobs()):
        exam, entry, job, key = waiting.popleft()
        # What the engine would not cache, such as a run killed from outside, is not reused either.
        tally.add(exam, entry, _outcome(exam, result, key if engine.remembers(job) else None))


def _rules(exam: Exam) -> list[object]:
    """All else that a score depends on."""
    return [exam.scoring.model_dump(include={"groups", "scoring"})] if exam.scoring else []


def _outcome(exam: Exam, result: JudgeAllResult, key: str | None) -> Outcome:
    # A judge error says nothing of what the candidate is worth.
    score = None if result.verdict is Verdict.JE else exam.score(result)
    failed = result.verdict not in (Verdict.AC, Verdict.CE)
    return Outcome(
        result.verdict.value,
        exam.tests[result.passed].name if failed else None,
        result.passed,
        round(result.cpu, 3),
        round(result.memory, 1),
        result.message[:_MESSAGE_LENGTH],
        key,
        score.total if score else None,
        dict(score.groups) if score else None,
    )


def _shortfalls(scores: Sequence[Score], ks: Sequence[int]) -> Iterator[Finding]:
    for k in ks:
        if short := [score for score in scores if score.candidates < k]:
            count = plural(short[0].candidates, "candidate")
            message = f"pass@{k} cannot be estimated, as {short[0].problem} has only {count}"
            remedy = f"give each problem at least {k}, or lower --k"
            yield Finding("too-few-candidates", message, remedy, Severity.WARNING)
