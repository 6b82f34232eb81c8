"""`solve`: ask for each problem's missing samples, and add each to the file as it comes."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pctool.base.errors import PctoolError
from pctool.base.files import digest_values
from pctool.base.findings import Finding, Severity, finding_from
from pctool.base.log import Log
from pctool.base.progress import Progress, Task
from pctool.base.text import plural
from pctool.contest.candidates.files import language_named
from pctool.contest.candidates.log import line_for, open_candidate_log, records_in
from pctool.contest.contest import Contest, ProblemFolder
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Judge, Verdict
from pctool.execution.languages.definitions import Language
from pctool.execution.languages.programs import program_from_source
from pctool.jury.candidates.exams import Exam, as_warnings, exam_of, prove_toolchain
from pctool.jury.workspace import Workspace
from pctool.workflows.solve.endpoint import Endpoint, Message, Refused, Settings, connect
from pctool.workflows.solve.prompts import feedback, opening, program_in, without_secrets


@dataclass(frozen=True)
class Request:
    settings: Settings
    out: Path
    folders: Sequence[ProblemFolder]
    named: bool  # then even a revoked problem is asked about
    language: str
    samples: int
    rounds: int
    concurrency: int


@dataclass(frozen=True)
class Attempts:
    problem: str
    candidates: int  # of those asked for, how many the file now holds
    new: int
    passed_samples: int


@dataclass(frozen=True)
class Solved:
    problems: tuple[Attempts, ...]
    findings: tuple[Finding, ...]


@dataclass
class _Question:
    workspace: Workspace
    language: Language
    prompt: str
    samples: Exam
    ids: list[str]
    is_refused: bool = False


@dataclass
class _Run:
    request: Request
    log: Log
    task: Task
    passes: dict[tuple[str, str], bool]  # whether each candidate in the file passed the samples
    ids: dict[str, list[str]] = field(default_factory=dict)  # wanted, by problem
    new: Counter[str] = field(default_factory=Counter)
    cut_short: int = 0
    is_stopped: bool = False
    findings: list[Finding] = field(default_factory=list)


def solve(contest: Contest, request: Request, engine: Engine, progress: Progress) -> Solved:
    with (
        open_candidate_log(request.out) as log,
        progress.task("Asking", len(request.folders) * request.samples) as task,
    ):
        passes = {
            (str(record["problem"]), str(record["id"])): record.get("sample_verdict") == Verdict.AC
            for record in records_in(log, ("language", "source"), "a candidate")
        }
        run = _Run(request, log, task, passes)
        asyncio.run(_ask_all(run, _missing(contest, engine, run)))
    problems = []
    for slug, ids in run.ids.items():
        held = [run.passes[slug, name] for name in ids if (slug, name) in run.passes]
        problems.append(Attempts(slug, len(held), run.new[slug], sum(held)))
    return Solved(tuple(problems), (*run.findings, *_warnings(run)))


def _missing(contest: Contest, engine: Engine, run: _Run) -> Iterator[tuple[_Question, str]]:
    proven: set[Language] = set()
    for folder in run.request.folders:
        try:
            workspace = Workspace(contest, contest.load(folder), engine, Progress())
            if workspace.problem.config.status == "revoked" and not run.request.named:
                continue
            question = _question(workspace, run.request)
            # A missing compiler is found before any reply has been paid for.
            if question.language not in proven:
                prove_toolchain(engine, question.language)
                proven.add(question.language)
        except PctoolError as error:
            run.findings.append(finding_from(error, folder.slug))
            continue
        run.findings += as_warnings(question.samples.faults, "replies are not tried on it")
        run.ids[folder.slug] = question.ids
        for name in question.ids:
            if (folder.slug, name) in run.passes or question.is_refused:
                run.task.advance()
            else:
                yield question, name


def _question(workspace: Workspace, request: Request) -> _Question:
    """The ids carry a hash of what was asked, so that no other reply counts as one of these."""
    problem, settings = workspace.problem, request.settings
    language = language_named(request.language, problem.languages)
    prompt, samples = opening(problem, language), exam_of(workspace).samples()
    asked = digest_values(
        prompt,
        (settings.temperature, settings.max_tokens, request.rounds),
        [blob.digest for pair in samples.blobs for blob in pair],
        problem.judging_digest,
        *(grader.digest for grader in problem.graders.values()),
    )
    ids = [f"{settings.model}-{asked[:8]}-{number + 1}" for number in range(request.samples)]
    return _Question(workspace, language, prompt, samples, ids)


async def _ask_all(run: _Run, missing: Iterator[tuple[_Question, str]]) -> None:
    async def worker() -> None:
        while not run.is_stopped and (item := next(missing, None)):
            question, name = item
            try:
                await _sample(run, endpoint, question, name)
            except Refused as error:
                if not question.is_refused:
                    run.findings.append(finding_from(error, question.samples.problem))
                question.is_refused = True
            except PctoolError as error:
                # The other workers still save the replies that are on their way.
                if not run.is_stopped:
                    run.findings.append(finding_from(error))
                run.is_stopped = True
            run.task.advance()

    async with connect(run.request.settings) as endpoint:
        await asyncio.gather(*(worker() for _ in range(run.request.concurrency)))


async def _sample(run: _Run, endpoint: Endpoint, question: _Question, name: str) -> None:
    slug = question.samples.problem
    messages: list[Message] = [{"role": "user", "content": question.prompt}]
    reply, rounds = await endpoint.complete(messages), 1
    while True:
        source = program_in(reply.text, question.language, question.workspace.problem.languages)
        verdict, advice = await asyncio.to_thread(_try_samples, question, source)
        if advice is None or rounds == run.request.rounds:
            break
        messages += [
            {"role": "assistant", "content": reply.text or "(no reply)"},
            {"role": "user", "content": advice},
        ]
        try:
            reply = await endpoint.complete(messages)
        except Refused as error:
            # The talk has outgrown the model. Dropping this failure would flatter its score.
            run.findings += as_warnings([finding_from(error, slug)], f"{name} got no further round")
            break
        rounds += 1
    values = {
        "id": name,
        "language": question.language.name,
        "source": source,
        "model": run.request.settings.model,
        "rounds": rounds,
        "sample_verdict": verdict,
    }
    run.log.add(line_for(slug, values))
    run.passes[slug, name] = verdict is Verdict.AC
    run.new[slug] += 1
    run.cut_short += reply.is_cut_short


def _try_samples(question: _Question, source: str) -> tuple[Verdict | None, str | None]:
    """The verdict, and what to tell the model if the fault is its own."""
    engine, exam = question.workspace.engine, question.samples
    problem = question.workspace.problem
    program = problem.graded(program_from_source(source, question.language))
    for given, answer in exam.blobs:
        judging = (exam.limits, exam.checker, exam.interactor)
        result = engine.one(Judge(program, given, answer, *judging, transcript=False))
        if result.verdict is Verdict.JE:
            return result.verdict, None
        if result.verdict is not Verdict.AC:
            has_turns = problem.has_interaction
            sample = None if has_turns else (engine.read(given), engine.read(answer))
            if problem.config.grader == "files":
                result = without_secrets(result, program)
            return result.verdict, feedback(result, sample)
    return (Verdict.AC if exam.tests else None), None


def _warnings(run: _Run) -> Iterator[Finding]:
    if run.cut_short:
        message = f"the token limit cut {plural(run.cut_short, 'candidate')} short"
        yield Finding("reply-cut-short", message, "raise --max-tokens", Severity.WARNING)
    stems = {slug: ids[0].rpartition("-")[0] for slug, ids in run.ids.items()}
    others = sum(
        stems[slug] != name.rpartition("-")[0] for slug, name in run.passes if slug in stems
    )
    if others:
        message = (
            f"the file also holds {plural(others, 'candidate')} from another model, statement or "
            "setting, which `judge` will score with these"
        )
        yield Finding("mixed-candidates", message, "use one --out for each", Severity.WARNING)
