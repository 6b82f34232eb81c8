"""`compare`: cross-check the writers, and write the answers that they agree on."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pctool.base.errors import Location
from pctool.base.findings import Finding
from pctool.base.text import plural
from pctool.contest.solutions import Solution, matching, named
from pctool.contest.suite.lock import Agreement, Dispute
from pctool.contest.suite.tests import Test, named_test
from pctool.execution.jobs import EMPTY, Blob, Verdict
from pctool.jury.agreement import Consensus, Question, agree, camps, compile_errors, record
from pctool.jury.answers import (
    foreign_out_finding,
    hint_answers,
    standing_agreement,
    standing_dispute,
    unchanged,
)
from pctool.jury.disputes import poll_findings, sides, split_key
from pctool.jury.precision import HARMLESS_SHARE, answer_error
from pctool.jury.validation import valid_tests
from pctool.jury.waivers import sift
from pctool.jury.workspace import Workspace

_MOST_TIMEOUTS = 3


@dataclass(frozen=True)
class Row:
    test: Test
    consensus: Consensus
    camps: tuple[tuple[str, ...], ...]  # of a dispute among the writers: who agrees with whom
    split: str  # the same for all tests on which the writers fall into the same sides
    findings: tuple[Finding, ...]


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
        tests, inputs, invalid = valid_tests(workspace)  # first, as compilers may be at work
        broken = compile_errors(workspace, writers)
        findings += broken + invalid
        rows: list[Row] = []
        if writers and not broken:
            given = dict(zip(tests, inputs, strict=True))
            hints, of_hints = hint_answers(workspace, given)
            polls, stopped = _poll_smallest_first(workspace, given, writers, hints)
            explained: set[str] = set()
            # Smallest first, so that each split is explained where that is easiest.
            settled = {t: _settle(workspace, t, poll, explained) for t, poll in polls.items()}
            rows = [_row(workspace, t, polls[t], settled[t]) for t in tests if t in polls]
            findings += stopped  # first, as only a few findings with its code are shown
            findings += [finding for own in settled.values() for finding in own]
            findings += sift(workspace, of_hints).standing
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
    workspace: Workspace, test: Test, given: Blob, voters: Sequence[Solution], is_hint: bool
) -> Question:
    if test.ans_path.is_file() or _absent_supporters(workspace, test, given, voters):
        return Question(given, workspace.answer(test), is_hint=is_hint)
    known = workspace.suite.records.get(test.name)
    return Question(given, recorded=known.agreement.output if known and known.agreement else None)


def _poll_smallest_first(
    workspace: Workspace,
    inputs: dict[Test, Blob],
    voters: Sequence[Solution],
    hints: Collection[Test],
) -> tuple[dict[Test, Consensus], list[Finding]]:
    """Until a writer has run out of time again and again."""
    waiting = dict(sorted(inputs.items(), key=lambda pair: pair[1].size))
    polls: dict[Test, Consensus] = {}
    timeouts = Counter[str]()
    while waiting and max(timeouts.values(), default=0) < _MOST_TIMEOUTS:
        for test, poll in _poll(workspace, waiting, voters, hints).items():
            polls[test] = poll
            timeouts.update(v.solution.name for v in poll.votes if v.verdict is Verdict.TLE)
            del waiting[test]
    if not waiting:
        return polls, []
    [(name, count)] = timeouts.most_common(1)
    message = (
        f"{name} gets TLE on {count} tests, so {plural(len(waiting), 'larger test')} must wait"
    )
    remedy = "make it faster, raise time_limit, or move it to solutions/slow/"
    return polls, [workspace.finding("solution-failed", message, remedy, solution=name)]


def _poll(
    workspace: Workspace,
    inputs: dict[Test, Blob],
    voters: Sequence[Solution],
    hints: Collection[Test],
) -> dict[Test, Consensus]:
    asked = {t: _question(workspace, t, given, voters, t in hints) for t, given in inputs.items()}
    answered = agree(
        workspace, list(asked.values()), voters, patient=True, most_timeouts=_MOST_TIMEOUTS
    )
    by_question = {poll.question: poll for poll in answered}
    polls = {test: by_question[q] for test, q in asked.items() if q in by_question}
    for test, poll in polls.items():
        # Those who agreed to the .out have a say before it goes.
        contested = poll.disputed and not test.ans_path.is_file()
        if contested and (absent := _absent_supporters(workspace, test, inputs[test], voters)):
            [polls[test]] = agree(workspace, [inputs[test]], [*absent, *voters])
    return polls


def _settle(
    workspace: Workspace, test: Test, poll: Consensus, explained: set[str]
) -> list[Finding]:
    findings = poll_findings(workspace, test, poll, explained)
    given = poll.question.input.digest
    if poll.disputed:
        programs = {vote.solution.name: vote.solution.program.digest for vote in poll.votes}
        typed = poll.question.answer if test.ans_path.is_file() else None
        dispute = Dispute(
            checker=workspace.problem.judging_digest,
            programs=programs,
            detail=findings[-1].detail,
            answer=typed.digest if typed else None,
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
    if earlier and _is_good_enough(workspace, test, earlier, poll):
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


def _is_good_enough(workspace: Workspace, test: Test, earlier: Agreement, poll: Consensus) -> bool:
    """While no program changes, an .out is not rewritten for digits that make no difference."""
    if poll.answer is None or poll.answer.digest == earlier.output:
        return False
    present = workspace.answer(test)
    return (
        earlier.programs == {v.solution.name: v.solution.program.digest for v in poll.votes}
        and present in [workspace.cleaned(vote.run.stdout) for vote in poll.votes]
        and answer_error(workspace, present or EMPTY, [poll.answer])[0] <= HARMLESS_SHARE
    )


def _row(workspace: Workspace, test: Test, poll: Consensus, findings: list[Finding]) -> Row:
    among_writers = (
        poll.disputed and poll.question.answer is None and not workspace.problem.has_interaction
    )
    groups = camps(workspace, poll) if among_writers else []
    names = tuple(tuple(vote.solution.name for vote in camp) for camp in groups if camp)
    is_split = poll.disputed and poll.rejection is None
    split = split_key(sides(workspace, poll)) if is_split else ""
    return Row(test, poll, names, split, tuple(findings))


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
