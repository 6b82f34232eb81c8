"""`compare`: cross-check the writers, and write the answers that they agree on."""

from collections.abc import Sequence
from dataclasses import dataclass

from pctool.base.errors import Location
from pctool.base.findings import Finding
from pctool.contest.lock import Dispute
from pctool.contest.solutions import Solution, matching, named
from pctool.contest.tests import Test, named_test
from pctool.execution.jobs import Blob, Verdict
from pctool.jury.agreement import Consensus, Question, agree, camps, compile_errors, record
from pctool.jury.answers import (
    foreign_out_finding,
    standing_agreement,
    standing_dispute,
    unchanged,
)
from pctool.jury.disputes import explain, sides
from pctool.jury.failures import failure_finding
from pctool.jury.validation import valid_tests
from pctool.jury.workspace import Workspace


@dataclass(frozen=True)
class Row:
    test: Test
    consensus: Consensus
    camps: tuple[tuple[str, ...], ...]  # of a dispute among the writers: who agrees with whom


@dataclass(frozen=True)
class Comparison:
    problem: str
    writers: tuple[str, ...]
    rows: tuple[Row, ...]
    findings: tuple[Finding, ...]


def compare(workspace: Workspace, names: Sequence[str] = (), lenient: bool = False) -> Comparison:
    """`lenient` makes a warning of a named writer who has not solved this problem."""
    with workspace.editing() as workspace:
        writers, findings = _chosen_writers(workspace, names, lenient)
        broken = compile_errors(workspace, writers)
        tests, inputs, invalid = valid_tests(workspace)
        findings += broken + invalid
        rows: list[Row] = []
        if writers and not broken:
            explained: set[str] = set()
            for test, consensus in zip(
                tests, _poll(workspace, tests, inputs, writers), strict=True
            ):
                findings += _settle(workspace, test, consensus, explained)
                rows.append(_row(workspace, test, consensus))
        _forget_deleted(workspace)
        workspace.suite.commit()
    compared = tuple(writer.name for writer in writers)
    return Comparison(workspace.problem.slug, compared, tuple(rows), tuple(findings))


def _chosen_writers(
    workspace: Workspace, names: Sequence[str], lenient: bool
) -> tuple[list[Solution], list[Finding]]:
    writers = workspace.problem.writers
    if not names and not writers:
        remedy = "add one to solutions/; `pctool templates --writer NAME` gives a start"
        unanswered = any(not test.ans_path.exists() for test in workspace.problem.tests())
        make = workspace.finding if unanswered else workspace.warning
        return [], [make("no-writer", "there is no writer's solution", remedy)]
    absent = [name for name in names if lenient and not matching(writers, name)]
    chosen = [w for name in names if name not in absent for w in named(writers, name, None)]
    findings = [
        workspace.warning("no-writer", f"{name} has no solution here", f"add solutions/{name}.py")
        for name in absent
    ]
    return [writer for writer in writers if not names or writer in chosen], findings


def _absent_supporters(
    workspace: Workspace, test: Test, given: Blob, voters: Sequence[Solution]
) -> list[Solution]:
    """Writers who agreed to the present .out, and are not among these voters."""
    agreement = standing_agreement(workspace, test, given)
    supporters = unchanged(workspace, agreement.programs) if agreement else []
    return [writer for writer in supporters if writer not in voters]


def _question(
    workspace: Workspace, test: Test, given: Blob, voters: Sequence[Solution]
) -> Question:
    if test.ans_path.is_file() or _absent_supporters(workspace, test, given, voters):
        return Question(given, workspace.answer(test))
    known = workspace.suite.records.get(test.name)
    return Question(given, recorded=known.agreement.output if known and known.agreement else None)


def _poll(
    workspace: Workspace, tests: Sequence[Test], inputs: Sequence[Blob], voters: Sequence[Solution]
) -> list[Consensus]:
    pairs = list(zip(tests, inputs, strict=True))
    polls = agree(
        workspace, [_question(workspace, test, given, voters) for test, given in pairs], voters
    )
    for index, (test, given) in enumerate(pairs):
        # Those who agreed to the .out have a say before it goes.
        contested = polls[index].disputed and not test.ans_path.is_file()
        if contested and (absent := _absent_supporters(workspace, test, given, voters)):
            [polls[index]] = agree(workspace, [given], [*absent, *voters])
    return polls


def poll_findings(
    workspace: Workspace, test: Test, poll: Consensus, explained: set[str]
) -> list[Finding]:
    """Each writer's failure, and last a disagreement. `explained` gains its way of splitting."""
    findings = [
        failure_finding(workspace, vote.solution, test, vote.verdict, vote.message)
        for vote in poll.votes
        if vote.verdict not in (Verdict.AC, Verdict.WA)
    ]
    return (
        [*findings, _dispute_finding(workspace, test, poll, explained)]
        if poll.disputed
        else findings
    )


def _settle(
    workspace: Workspace, test: Test, poll: Consensus, explained: set[str]
) -> list[Finding]:
    findings = poll_findings(workspace, test, poll, explained)
    given = poll.question.input.digest
    if poll.disputed:
        programs = {vote.solution.name: vote.solution.program.digest for vote in poll.votes}
        dispute = Dispute(
            checker=workspace.problem.judging_digest, programs=programs, detail=findings[-1].detail
        )
        workspace.suite.put_verdict(test, given, dispute)
    elif poll.agreed and test.ans_path.is_file():
        workspace.suite.put_verdict(test, given, None)
    elif poll.agreed:
        findings += _keep_answer(workspace, test, poll)
    elif not standing_agreement(workspace, test, poll.question.input):
        workspace.suite.put_verdict(test, given, None)
    if foreign := foreign_out_finding(workspace, test):
        findings.append(foreign)
    return findings


def _dispute_finding(
    workspace: Workspace, test: Test, poll: Consensus, explained: set[str]
) -> Finding:
    split = sides(workspace, poll)
    # Shrinking takes many runs, so it is done once for each way in which the writers split.
    detail = explain(workspace, poll, thorough=split not in explained)
    explained.add(split)
    wrong = [vote.solution.name for vote in poll.votes if vote.verdict is Verdict.WA]
    if workspace.problem.interactor:
        message, remedy = f"the interactor rejects {', '.join(wrong)}", "correct the solution"
    elif test.ans_path.is_file():
        message = f"{test.ans_path.name} differs from the output of {', '.join(wrong)}"
        remedy = "correct the solution, or the typed answer if that is wrong"
    elif len(camps(workspace, poll)) == 2 and all(v.verdict is not Verdict.AC for v in poll.votes):
        message = f"the checker rejects the output of {split}, even as its own answer"
        remedy = "correct what is printed (`exact` needs a last newline), or the checker"
    else:
        message = f"the writers disagree: {split}"
        remedy = "work this input out by hand, correct the wrong solution, and compare again"
        return workspace.finding("disagreement", message, remedy, test, detail=detail)
    return workspace.finding(
        "wrong-answer", message, remedy, test, solution=wrong[0], detail=detail
    )


def _keep_answer(workspace: Workspace, test: Test, poll: Consensus) -> list[Finding]:
    given, voters = poll.question.input, [vote.solution for vote in poll.votes]
    dispute = standing_dispute(workspace, test, given)
    if dispute and (others := sorted(dispute.programs.keys() - {v.name for v in voters})):
        message = f"it gets no answer, as it is still in dispute with {', '.join(others)}"
        return [workspace.warning("still-disputed", message, "run `pctool compare` for all", test)]
    earlier = standing_agreement(workspace, test, given)
    if earlier and _absent_supporters(workspace, test, given, voters):
        supporters = [*unchanged(workspace, earlier.programs), *voters]
        programs = {w.name: w.program.digest for w in workspace.problem.writers if w in supporters}
        widened = earlier.model_copy(update={"programs": programs})
        workspace.suite.put_verdict(test, given.digest, widened)
        return []
    if poll.answer and not workspace.is_text(poll.answer):
        message = "the writers print bytes that are not UTF-8 text"
        return [workspace.finding("output-not-text", message, "have them print UTF-8", test)]
    foreign = foreign_out_finding(workspace, test)
    if foreign and workspace.answer(test) != poll.answer:
        return []
    record(workspace, test, poll)
    if foreign is None:
        return []
    message = "the lock did not know this file; it is the agreed answer, and is now recorded"
    remedy = f"if a person typed it, rename it to {test.ans_path.name}"
    return [
        workspace.warning("unknown-output", message, remedy, test, location=Location(test.out_path))
    ]


def _row(workspace: Workspace, test: Test, poll: Consensus) -> Row:
    among_writers = (
        poll.disputed and poll.question.answer is None and not workspace.problem.interactor
    )
    groups = camps(workspace, poll) if among_writers else []
    return Row(test, poll, tuple(tuple(v.solution.name for v in camp) for camp in groups if camp))


def _forget_deleted(workspace: Workspace) -> None:
    """A planned test stays in the lock when its file goes, as `gen` replays it from there."""
    for name in list(workspace.suite.records):
        test = named_test(workspace.problem.path, name)
        if test is None:
            del workspace.suite.records[name]
        elif not test.input_path.exists():
            origin = workspace.suite.origin(test)
            if origin is None or origin.kind == "found":
                workspace.suite.remove(test)
