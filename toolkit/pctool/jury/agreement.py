"""Whether programs agree on an input. There is no majority: one dissenter leaves it unanswered."""

import math
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pctool.base.errors import shown_path
from pctool.base.findings import Finding
from pctool.contest.solutions import Solution
from pctool.contest.suite.lock import Agreement
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import (
    EMPTY,
    Blob,
    Build,
    Check,
    CheckResult,
    Job,
    Judge,
    JudgeResult,
    Run,
    RunResult,
    Verdict,
)
from pctool.execution.judging.output_files import run_for
from pctool.jury.precision import most_precise
from pctool.jury.workspace import Workspace

_READS_CLOCK = re.compile(rb"\b(?:time|now|currentTimeMillis) *\(")
# Judges do not fix the order of Python's sets, as we do for the first run.
_OTHER_HASHES = {"PYTHONHASHSEED": "1"}


@dataclass(frozen=True)
class Question:
    input: Blob
    answer: Blob | None = None  # what everyone is held to; without it, one voter's output
    recorded: str | None = None  # the hash of the output to prefer, so that an .out stays put
    is_hint: bool = False  # the answer is for the checker to read, and is no output


@dataclass(frozen=True)
class Vote:
    solution: Solution
    run: RunResult
    verdict: Verdict  # without a given answer, WA says only that it differs from the reference
    message: str = ""
    line: int | None = None  # of its output, where it first differs
    beats: bool = False  # with its output as the answer, the checker rejects the reference


@dataclass(frozen=True)
class Consensus:
    question: Question
    votes: tuple[Vote, ...]
    answer: Blob | None  # None when no voter finished, and in an interactive problem
    written_by: str = ""
    rejection: str | None = None  # what the checker says against the given answer as an output
    second_run: RunResult | None = None  # of a lone voter, if it does not repeat the first

    @property
    def agreed(self) -> bool:
        accepted = all(vote.verdict is Verdict.AC for vote in self.votes)
        return bool(self.votes) and accepted and not self.disputed

    @property
    def disputed(self) -> bool:
        return self.rejection is not None or any(v.verdict is Verdict.WA for v in self.votes)


def agree(
    workspace: Workspace,
    questions: Sequence[Question | Blob],
    voters: Sequence[Solution] | None = None,
    patient: bool = False,
    most_timeouts: float = math.inf,
) -> list[Consensus]:
    """Put each input to the voters, who by default are all the writers.

    If `patient`, it may wait for a second, so that a lone voter cannot repeat itself by the clock.
    Once a voter has `most_timeouts`, the later questions are dropped. Those with an answer and
    those without one are counted apart.
    """
    voters = workspace.problem.writers if voters is None else voters
    asked = [q if isinstance(q, Question) else Question(q) for q in questions]
    held = [q for q in asked if q.answer is not None or workspace.problem.interactor]
    open_ = [q for q in asked if q.answer is None and not workspace.problem.interactor]
    if workspace.problem.has_interaction:
        results = _by_last_outputs(workspace, open_, voters, most_timeouts)
    else:
        results = _cross_checked(workspace, open_, voters, most_timeouts)
        if len(voters) == 1:
            results = _repeated(workspace, results, patient)
    results += both_ways(workspace, _judged(workspace, held, voters, most_timeouts))
    by_question = {consensus.question: consensus for consensus in results}
    return [by_question[question] for question in asked if question in by_question]


def vote_of(solution: Solution, result: JudgeResult) -> Vote:
    message = "\n".join(filter(None, (result.message, result.transcript)))
    return Vote(solution, result.run, result.verdict, message, result.line)


def as_outputs(workspace: Workspace, questions: Sequence[Question]) -> list[CheckResult]:
    """What the checker says of each given answer, when a solution prints just that."""
    checker = workspace.problem.checker
    jobs = [Check(checker, q.input, q.answer or EMPTY, q.answer or EMPTY) for q in questions]
    return workspace.run("checking the answers", jobs)


def both_ways(workspace: Workspace, polls: Sequence[Consensus]) -> list[Consensus]:
    """The voters were judged by the given answers; now the answers are judged too."""
    if workspace.problem.checker.program is None or workspace.problem.has_interaction:
        return list(polls)
    outputs = [poll for poll in polls if not poll.question.is_hint]
    results = as_outputs(workspace, [poll.question for poll in outputs])
    judged = {}
    for poll, result in zip(outputs, results, strict=True):
        # A checker that fails on the voters too is blamed for that, and not the answer.
        is_told = result.verdict is Verdict.JE and Verdict.JE in (v.verdict for v in poll.votes)
        is_sound = result.verdict is Verdict.AC or is_told
        judged[poll.question] = poll if is_sound else replace(poll, rejection=result.message)
    sound = [poll for poll in judged.values() if poll.rejection is None]
    judged |= {poll.question: poll for poll in _checked(workspace, sound, forward=False)}
    return [judged.get(poll.question, poll) for poll in polls]


def record(workspace: Workspace, test: Test, consensus: Consensus) -> None:
    """Stage the agreed answer of a test with no .ans. `workspace.suite.commit` saves it."""
    assert consensus.agreed
    answer = None if workspace.problem.interactor else consensus.answer
    agreement = Agreement(
        checker=workspace.problem.judging_digest,
        output=answer.digest if answer else None,
        written_by=consensus.written_by,
        programs={vote.solution.name: vote.solution.program.digest for vote in consensus.votes},
    )
    output = workspace.path(answer) if answer else None
    workspace.suite.put_verdict(test, consensus.question.input.digest, agreement, output)


def compile_errors(workspace: Workspace, solutions: Sequence[Solution]) -> list[Finding]:
    builds = workspace.run("compiling", [Build(solution.program) for solution in solutions])
    return [
        workspace.finding(
            "compile-error",
            f"{solution.name} does not compile\n{build.message}",
            f"correct {shown_path(solution.path)}",
            solution=solution.name,
        )
        for solution, build in zip(solutions, builds, strict=True)
        if not build.ok
    ]


def camps(workspace: Workspace, consensus: Consensus) -> list[list[Vote]]:
    """The voters who finished, grouped by their answers; first, those who match the reference."""
    groups = [[vote for vote in consensus.votes if vote.verdict is Verdict.AC]]
    others = [vote for vote in consensus.votes if vote.verdict is Verdict.WA]
    if others and workspace.problem.has_interaction:  # No output can be checked by itself.
        return [*groups, others]
    while others:
        leader, *rest = others
        given = consensus.question.input
        jobs = [
            Check(workspace.problem.checker, given, v.run.stdout, leader.run.stdout) for v in rest
        ]
        alike = [
            vote.run.stdout == leader.run.stdout or check.verdict is Verdict.AC
            for vote, check in zip(rest, workspace.engine.run(jobs), strict=True)
        ]
        groups.append([leader, *(vote for vote, same in zip(rest, alike, strict=True) if same)])
        others = [vote for vote, same in zip(rest, alike, strict=True) if not same]
    return groups


def _polled(
    workspace: Workspace,
    title: str,
    questions: Sequence[Question],
    voters: Sequence[Solution],
    job_of: Callable[[Solution, Question], Job[JudgeResult | RunResult]],
    most_timeouts: float,
) -> list[tuple[Question, tuple[Vote, ...]]]:
    """Each question with its votes, up to the one on which a voter has too many timeouts."""
    votes: list[Vote] = []
    timeouts = Counter[str]()
    size = len(voters)

    def is_last(result: JudgeResult | RunResult) -> bool:
        voter = voters[len(votes) % size]
        if isinstance(result, JudgeResult):
            votes.append(vote_of(voter, result))
        else:
            votes.append(Vote(voter, result, result.status, result.message))
        timeouts[voter.name] += votes[-1].verdict is Verdict.TLE
        return len(votes) % size == 0 and max(timeouts.values()) >= most_timeouts

    workspace.run(title, [job_of(v, question) for question in questions for v in voters], is_last)
    cast = (tuple(votes[size * n : size * (n + 1)]) for n in range(len(questions)))
    return [(q, own) for q, own in zip(questions, cast, strict=True) if len(own) == size]


def _judged(
    workspace: Workspace,
    questions: Sequence[Question],
    voters: Sequence[Solution],
    most_timeouts: float,
) -> list[Consensus]:
    def job_of(voter: Solution, question: Question) -> Judge:
        return workspace.judge_job(voter.program, question.input, question.answer or EMPTY)

    polled = _polled(workspace, "judging the writers", questions, voters, job_of, most_timeouts)
    return [Consensus(question, votes, question.answer) for question, votes in polled]


def _by_last_outputs(
    workspace: Workspace,
    questions: Sequence[Question],
    voters: Sequence[Solution],
    most_timeouts: float,
) -> list[Consensus]:
    """With several passes, the answer is what a voter prints in its last one."""

    def job_of(voter: Solution, question: Question) -> Judge:
        job = workspace.judge_job(voter.program, question.input, EMPTY)
        return replace(job, is_own_answer=True)

    polled = _polled(workspace, "running the writers", questions, voters, job_of, most_timeouts)
    polls = []
    for question, votes in polled:
        passing = [vote for vote in votes if vote.verdict is Verdict.AC]
        polls.append(replace(_with_reference(workspace, question, passing), votes=votes))
    # A lone voter is held to its own answer in a second run, as in `_repeated`.
    env, attempt = (_OTHER_HASHES, 1) if len(voters) == 1 else ({}, 0)
    jobs = [
        replace(workspace.judge_job(v.program, poll.question.input, poll.answer), env=env)
        for poll in polls
        if poll.answer
        for v in voters
    ]
    results = iter(workspace.run("comparing", [replace(job, attempt=attempt) for job in jobs]))
    return [
        replace(poll, votes=tuple(vote_of(v, next(results)) for v in voters))
        if poll.answer
        else poll
        for poll in polls
    ]


def _cross_checked(
    workspace: Workspace,
    questions: Sequence[Question],
    voters: Sequence[Solution],
    most_timeouts: float,
) -> list[Consensus]:
    job_of = partial(_run, workspace)
    polled = _polled(workspace, "running the writers", questions, voters, job_of, most_timeouts)
    return _checked(workspace, [_with_reference(workspace, *pair) for pair in polled], forward=True)


def _run(workspace: Workspace, voter: Solution, question: Question) -> Run:
    return run_for(Run(voter.program, question.input, workspace.problem.limits))


def _with_reference(workspace: Workspace, question: Question, votes: Sequence[Vote]) -> Consensus:
    outputs = {v.solution.name: workspace.cleaned(v.run.stdout) for v in votes if v.run.ok}
    names = sorted(outputs, key=lambda name: outputs[name].digest != question.recorded)
    if not names:
        return Consensus(question, tuple(votes), None)
    best = most_precise(workspace, [outputs[name] for name in names])
    return Consensus(question, tuple(votes), best, next(n for n in names if outputs[n] == best))


def _repeated(workspace: Workspace, polls: Sequence[Consensus], patient: bool) -> list[Consensus]:
    """A lone voter has nobody to agree with, so a second run of it takes that place."""
    agreed = [poll for poll in polls if poll.agreed]
    jobs = [
        replace(
            _run(workspace, poll.votes[0].solution, poll.question), env=_OTHER_HASHES, attempt=1
        )
        for poll in agreed
    ]
    if patient and any(_may_be_seeded_alike(workspace, job) for job in jobs):
        time.sleep(1)
    seconds = [
        replace(poll, votes=(Vote(poll.votes[0].solution, run, run.status, run.message),))
        for poll, run in zip(agreed, workspace.run("running it again", jobs), strict=True)
    ]
    failed = {
        first.question: replace(
            first,
            votes=(replace(second.votes[0], run=first.votes[0].run),),
            second_run=second.votes[0].run,
        )
        for first, second in zip(agreed, _checked(workspace, seconds, forward=True), strict=True)
        if not second.agreed
    }
    return [failed.get(poll.question, poll) for poll in polls]


def _may_be_seeded_alike(workspace: Workspace, job: Run) -> bool:
    """As `srand(time(0))` is, in two runs within one second."""
    reads_clock = any(map(_READS_CLOCK.search, job.program.files.values()))
    return reads_clock and not workspace.engine.remembers(job)


def _checked(workspace: Workspace, polls: Sequence[Consensus], forward: bool) -> list[Consensus]:
    """With each output held against the reference. Without `forward`, that way is done already."""
    pairs = [(poll, vote) for poll in polls for vote in poll.votes]
    ahead = [_forward_check(workspace, *pair) if forward else None for pair in pairs]
    back = [_backward_check(workspace, *pair) for pair in pairs]
    jobs = [job for job in (*ahead, *back) if job]
    results = iter(workspace.run("comparing", jobs))
    forwards, backwards = ([next(results) if job else None for job in way] for way in (ahead, back))
    votes = map(_decided, (vote for _, vote in pairs), forwards, backwards)
    return [replace(poll, votes=tuple(next(votes) for _ in poll.votes)) for poll in polls]


def _forward_check(workspace: Workspace, poll: Consensus, vote: Vote) -> Check | None:
    checker, output = workspace.problem.checker, vote.run.stdout
    if poll.answer is None or not vote.run.ok:
        return None
    if output == poll.answer and checker.kind not in ("program", "float"):
        return None
    return Check(checker, poll.question.input, output, poll.answer)


def _backward_check(workspace: Workspace, poll: Consensus, vote: Vote) -> Check | None:
    """A program may accept, or fail on, an output that is better than the reference."""
    checker, output = workspace.problem.checker, vote.run.stdout
    if checker.program is None or poll.answer in (None, output) or not vote.run.ok:
        return None
    return Check(checker, poll.question.input, poll.answer or EMPTY, output)


def _decided(vote: Vote, forward: CheckResult | None, backward: CheckResult | None) -> Vote:
    if forward:
        vote = replace(vote, verdict=forward.verdict, message=forward.message, line=forward.line)
    if vote.verdict is not Verdict.WA and backward and backward.verdict is Verdict.WA:
        message = f"with its output as the answer, the other is rejected: {backward.message}"
        return replace(vote, verdict=Verdict.WA, message=message, beats=True)
    return vote
