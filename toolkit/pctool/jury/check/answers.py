"""Judging the answers themselves: by the checker, by the writers, and for their precision."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from pctool.base.errors import Location
from pctool.base.findings import Finding
from pctool.contest.expectations import permitted
from pctool.contest.folders import files_below
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import Blob, Check, Verdict
from pctool.jury.agreement import Consensus, Question, agree, both_ways, vote_of
from pctool.jury.check.results import CheckedTest, Judged
from pctool.jury.disputes import dispute_finding, explain
from pctool.jury.precision import HARMLESS_SHARE, answer_error, with_tenfold_error
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace


def rejected_answer_findings(
    workspace: Workspace,
    tests: Sequence[CheckedTest],
    writers: Sequence[Judged],
    hints: Collection[Test],
) -> Iterator[Finding]:
    """Answers that the checker rejects as outputs, or finds worse than a writer's output."""
    if workspace.problem.checker.program is None:
        return
    polls = [
        Consensus(
            Question(each.input, each.answer, is_hint=each.test in hints),
            tuple(vote_of(judged.solution, judged.results[each.test.name]) for judged in writers),
            each.answer,
        )
        for each in tests
    ]
    explained: set[str] = set()
    for each, poll in zip(tests, both_ways(workspace, polls), strict=True):
        if poll.rejection is not None or any(vote.beats for vote in poll.votes):
            yield dispute_finding(workspace, each.test, poll, explained)


def precision_findings(
    workspace: Workspace, tests: Sequence[CheckedTest], writers: Sequence[Judged]
) -> Iterator[Finding]:
    problem = workspace.problem
    if problem.checker.kind not in ("float", "program") or problem.has_interaction:
        return
    for each in tests:
        results = [judged.results[each.test.name] for judged in writers]
        outputs = [result.run.stdout for result in results if result.verdict is Verdict.AC]
        if message := _imprecision(workspace, each, outputs):
            is_typed = each.test.ans_path.is_file()
            yield workspace.warning(
                "imprecise-answer",
                f"the answer's own error may use {message}",
                "type more digits" if is_typed else "have a writer print more digits, and compare",
                each.test,
                location=Location(each.test.answer_path() or each.test.out_path),
            )


def _imprecision(workspace: Workspace, each: CheckedTest, outputs: Sequence[Blob]) -> str | None:
    checker = workspace.problem.checker
    if checker.program is None:
        share, how = answer_error(workspace, each.answer, outputs)
        return f"{share:.0%} of the tolerance: {how}" if share > HARMLESS_SHARE else None
    moved = with_tenfold_error(workspace, each.answer, outputs)
    if moved is None or moved == each.answer:
        return None
    result = workspace.engine.one(Check(checker, each.input, moved, each.answer))
    return "over a tenth of the checker's tolerance" if result.verdict is Verdict.WA else None


def saved_disagreements(workspace: Workspace) -> Iterator[Finding]:
    """An input in disagreements/ is no test, yet may show that a solution is wrong.

    The folder is read and not the lock, which a merge may have put back.
    """
    problem, folder = workspace.problem, workspace.problem.path / "disagreements"
    paths = [p for p in files_below(folder) if p.suffix.lower() == ".in" and p.is_file()]
    if not paths or not problem.writers:
        return
    inputs = [workspace.input(Test("corner", path.stem, path)) for path in paths]
    faults = invalidities(workspace, inputs)
    valid = {p: given for p, given, fault in zip(paths, inputs, faults, strict=True) if not fault}
    slow = [solution for solution in problem.solutions if solution.role == "slow"]
    oracles = [each for each in slow if Verdict.WA not in permitted(problem, each)]
    polls = agree(workspace, list(valid.values()), [*problem.writers, *oracles])
    for path, poll in zip(valid, polls, strict=True):
        # A slow solution need only be right where it finishes.
        votes = tuple(
            vote
            for vote in poll.votes
            if vote.solution.role == "writer" or vote.run.ok or vote.verdict is Verdict.RTE
        )
        poll = replace(poll, votes=votes)
        if poll.agreed:
            continue
        failed = (f"{v.solution.name}: {v.verdict}" for v in votes if v.verdict is not Verdict.AC)
        detail = explain(workspace, poll, thorough=False) if poll.disputed else "\n".join(failed)
        yield workspace.finding(
            "disagreement",
            f"the writers still do not agree on this input\n{detail}",
            "correct the solution that is wrong, or the spec if it should refuse the input",
            location=Location(path),
        )
