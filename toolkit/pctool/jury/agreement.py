"""Whether programs agree on an input. There is no majority: one dissenter leaves it unanswered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pctool.base.findings import Finding
from pctool.contest.lock import Agreement
from pctool.contest.solutions import Solution
from pctool.contest.tests import Test
from pctool.execution.jobs import EMPTY, Blob, Build, Check, CheckResult, Run, RunResult, Verdict
from pctool.jury.workspace import Workspace


@dataclass(frozen=True)
class Question:
    input: Blob
    answer: Blob | None = None  # what everyone is held to; without it, one voter's output
    recorded: str | None = None  # the hash of the output to prefer, so that an .out stays put


@dataclass(frozen=True)
class Vote:
    solution: Solution
    run: RunResult
    verdict: Verdict  # without a given answer, WA says only that it differs from the reference
    message: str = ""
    line: int | None = None  # of its output, where it first differs


@dataclass(frozen=True)
class Consensus:
    question: Question
    votes: tuple[Vote, ...]
    answer: Blob | None  # None when no voter finished, and in an interactive problem
    written_by: str = ""

    @property
    def agreed(self) -> bool:
        return bool(self.votes) and all(vote.verdict is Verdict.AC for vote in self.votes)

    @property
    def disputed(self) -> bool:
        return any(vote.verdict is Verdict.WA for vote in self.votes)


def agree(
    workspace: Workspace,
    questions: Sequence[Question | Blob],
    voters: Sequence[Solution] | None = None,
) -> list[Consensus]:
    """Put each input to the voters, who by default are all the writers."""
    voters = workspace.problem.writers if voters is None else voters
    asked = [q if isinstance(q, Question) else Question(q) for q in questions]
    held = [q for q in asked if q.answer is not None or workspace.problem.interactor]
    open_ = [q for q in asked if q.answer is None and not workspace.problem.interactor]
    results = [*_judged(workspace, held, voters), *_cross_checked(workspace, open_, voters)]
    by_question = {consensus.question: consensus for consensus in results}
    return [by_question[question] for question in asked]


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
            f"correct solutions/{solution.name}",
            solution=solution.name,
        )
        for solution, build in zip(solutions, builds, strict=True)
        if not build.ok
    ]


def camps(workspace: Workspace, consensus: Consensus) -> list[list[Vote]]:
    """The voters who finished, grouped by their answers; first, those who match the reference."""
    groups = [[vote for vote in consensus.votes if vote.verdict is Verdict.AC]]
    others = [vote for vote in consensus.votes if vote.verdict is Verdict.WA]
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


def _judged(
    workspace: Workspace, questions: Sequence[Question], voters: Sequence[Solution]
) -> list[Consensus]:
    jobs = [
        workspace.judge_job(voter.program, question.input, question.answer or EMPTY)
        for question in questions
        for voter in voters
    ]
    results = iter(workspace.run("judging the writers", jobs))
    judged = []
    for question in questions:
        votes = (
            Vote(
                voter, r.run, r.verdict, "\n".join(filter(None, (r.message, r.transcript))), r.line
            )
            for voter, r in zip(voters, results, strict=False)
        )
        judged.append(Consensus(question, tuple(votes), question.answer))
    return judged


def _cross_checked(
    workspace: Workspace, questions: Sequence[Question], voters: Sequence[Solution]
) -> list[Consensus]:
    limits = workspace.problem.limits
    jobs = [
        Run(voter.program, question.input, limits) for question in questions for voter in voters
    ]
    runs = iter(workspace.run("running the writers", jobs))
    polls = [
        _with_reference(
            workspace,
            question,
            [Vote(voter, r, r.status, r.message) for voter, r in zip(voters, runs, strict=False)],
        )
        for question in questions
    ]
    needed = [[_checks(workspace, poll, vote) for vote in poll.votes] for poll in polls]
    flat = [check for by_vote in needed for checks in by_vote for check in checks]
    results = iter(workspace.run("comparing", flat))
    return [
        replace(
            poll,
            votes=tuple(
                _decided(vote, [next(results) for _ in checks])
                for vote, checks in zip(poll.votes, by_vote, strict=True)
            ),
        )
        for poll, by_vote in zip(polls, needed, strict=True)
    ]


def _with_reference(workspace: Workspace, question: Question, votes: Sequence[Vote]) -> Consensus:
    outputs = {v.solution.name: workspace.cleaned(v.run.stdout) for v in votes if v.run.ok}
    names = sorted(outputs, key=lambda name: outputs[name].digest != question.recorded)
    if not names:
        return Consensus(question, tuple(votes), None)
    return Consensus(question, tuple(votes), outputs[names[0]], names[0])


def _checks(workspace: Workspace, poll: Consensus, vote: Vote) -> list[Check]:
    checker, given, output = workspace.problem.checker, poll.question.input, vote.run.stdout
    if poll.answer is None or not vote.run.ok:
        return []
    if checker.program is None:
        identical = output == poll.answer and checker.kind != "float"
        return [] if identical else [Check(checker, given, output, poll.answer)]
    checks = [Check(checker, given, output, poll.answer)]
    if output != poll.answer:
        # A program may accept, or fail on, an output that is better than the reference.
        checks.append(Check(checker, given, poll.answer, output))
    return checks


def _decided(vote: Vote, checks: Sequence[CheckResult]) -> Vote:
    if not checks:
        return vote
    forward, *backward = checks
    if forward.verdict is not Verdict.WA and backward and backward[0].verdict is Verdict.WA:
        message = f"with its output as the answer, the other is rejected: {backward[0].message}"
        return replace(vote, verdict=Verdict.WA, message=message)
    return replace(vote, verdict=forward.verdict, message=forward.message, line=forward.line)
