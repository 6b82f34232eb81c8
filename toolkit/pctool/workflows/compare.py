"""`compare`: cross-check the writers, and write the answers that they agree on."""

from collections.abc import Sequence
from dataclasses import dataclass

from pctool.base.errors import Location
from pctool.base.findings import Finding
from pctool.contest.lock import Dispute
from pctool.contest.solutions import Solution, matching, named
from pctool.contest.tests import Test, named_test
from pctool.execution.jobs import Blob, Verdict
from pctool.workflows.agreement import Consensus, Question, agree, camps, compile_errors, record
from pctool.workflows.answers import (
    foreign_out_finding,
    standing_agreement,
    standing_dispute,
    unchanged,
)
from pctool.workflows.bench import Bench
from pctool.workflows.disputes import explain, sides
from pctool.workflows.inputs import valid_tests
from pctool.workflows.verdicts import failure_finding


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


def compare(bench: Bench, names: Sequence[str] = (), lenient: bool = False) -> Comparison:
    """`lenient` makes a warning of a named writer who has not solved this problem."""
    with bench.editing() as bench:
        writers, findings = _chosen_writers(bench, names, lenient)
        broken = compile_errors(bench, writers)
        tests, inputs, invalid = valid_tests(bench)
        findings += broken + invalid
        rows: list[Row] = []
        if writers and not broken:
            explained: set[str] = set()
            for test, consensus in zip(tests, _poll(bench, tests, inputs, writers), strict=True):
                findings += _settle(bench, test, consensus, explained)
                rows.append(_row(bench, test, consensus))
        _forget_deleted(bench)
        bench.suite.commit()
    compared = tuple(writer.name for writer in writers)
    return Comparison(bench.problem.slug, compared, tuple(rows), tuple(findings))


def _chosen_writers(
    bench: Bench, names: Sequence[str], lenient: bool
) -> tuple[list[Solution], list[Finding]]:
    writers = bench.problem.writers
    if not names and not writers:
        remedy = "add one to solutions/; `pctool templates --writer NAME` gives a start"
        unanswered = any(not test.ans_path.exists() for test in bench.problem.tests())
        make = bench.finding if unanswered else bench.warning
        return [], [make("no-writer", "there is no writer's solution", remedy)]
    absent = [name for name in names if lenient and not matching(writers, name)]
    chosen = [w for name in names if name not in absent for w in named(writers, name, None)]
    findings = [
        bench.warning("no-writer", f"{name} has no solution here", f"add solutions/{name}.py")
        for name in absent
    ]
    return [writer for writer in writers if not names or writer in chosen], findings


def _absent_supporters(
    bench: Bench, test: Test, given: Blob, voters: Sequence[Solution]
) -> list[Solution]:
    """Writers who agreed to the present .out, and are not among these voters."""
    agreement = standing_agreement(bench, test, given)
    supporters = unchanged(bench, agreement.programs) if agreement else []
    return [writer for writer in supporters if writer not in voters]


def _question(bench: Bench, test: Test, given: Blob, voters: Sequence[Solution]) -> Question:
    if test.ans_path.is_file() or _absent_supporters(bench, test, given, voters):
        return Question(given, bench.answer(test))
    known = bench.suite.records.get(test.name)
    return Question(given, recorded=known.agreement.output if known and known.agreement else None)


def _poll(
    bench: Bench, tests: Sequence[Test], inputs: Sequence[Blob], voters: Sequence[Solution]
) -> list[Consensus]:
    pairs = list(zip(tests, inputs, strict=True))
    polls = agree(bench, [_question(bench, test, given, voters) for test, given in pairs], voters)
    for index, (test, given) in enumerate(pairs):
        # Those who agreed to the .out have a say before it goes.
        contested = polls[index].disputed and not test.ans_path.is_file()
        if contested and (absent := _absent_supporters(bench, test, given, voters)):
            [polls[index]] = agree(bench, [given], [*absent, *voters])
    return polls


def poll_findings(bench: Bench, test: Test, poll: Consensus, explained: set[str]) -> list[Finding]:
    """Each writer's failure, and last a disagreement. `explained` gains its way of splitting."""
    findings = [
        failure_finding(bench, vote.solution, test, vote.verdict, vote.message)
        for vote in poll.votes
        if vote.verdict not in (Verdict.AC, Verdict.WA)
    ]
    return (
        [*findings, _dispute_finding(bench, test, poll, explained)] if poll.disputed else findings
    )


def _settle(bench: Bench, test: Test, poll: Consensus, explained: set[str]) -> list[Finding]:
    findings = poll_findings(bench, test, poll, explained)
    given = poll.question.input.digest
    if poll.disputed:
        programs = {vote.solution.name: vote.solution.program.digest for vote in poll.votes}
        dispute = Dispute(
            checker=bench.problem.judging_digest, programs=programs, detail=findings[-1].detail
        )
        bench.suite.put_verdict(test, given, dispute)
    elif poll.agreed and test.ans_path.is_file():
        bench.suite.put_verdict(test, given, None)
    elif poll.agreed:
        findings += _keep_answer(bench, test, poll)
    elif not standing_agreement(bench, test, poll.question.input):
        bench.suite.put_verdict(test, given, None)
    if foreign := foreign_out_finding(bench, test):
        findings.append(foreign)
    return findings


def _dispute_finding(bench: Bench, test: Test, poll: Consensus, explained: set[str]) -> Finding:
    split = sides(bench, poll)
    # Shrinking takes many runs, so it is done once for each way in which the writers split.
    detail = explain(bench, poll, thorough=split not in explained)
    explained.add(split)
    wrong = [vote.solution.name for vote in poll.votes if vote.verdict is Verdict.WA]
    if bench.problem.interactor:
        message, remedy = f"the interactor rejects {', '.join(wrong)}", "correct the solution"
    elif test.ans_path.is_file():
        message = f"{test.ans_path.name} differs from the output of {', '.join(wrong)}"
        remedy = "correct the solution, or the typed answer if that is wrong"
    elif len(camps(bench, poll)) == 2 and all(v.verdict is not Verdict.AC for v in poll.votes):
        message = f"the checker rejects the output of {split}, even as its own answer"
        remedy = "correct what is printed (`exact` needs a last newline), or the checker"
    else:
        message = f"the writers disagree: {split}"
        remedy = "work this input out by hand, correct the wrong solution, and compare again"
        return bench.finding("disagreement", message, remedy, test, detail=detail)
    return bench.finding("wrong-answer", message, remedy, test, solution=wrong[0], detail=detail)


def _keep_answer(bench: Bench, test: Test, poll: Consensus) -> list[Finding]:
    given, voters = poll.question.input, [vote.solution for vote in poll.votes]
    dispute = standing_dispute(bench, test, given)
    if dispute and (others := sorted(dispute.programs.keys() - {v.name for v in voters})):
        message = f"it gets no answer, as it is still in dispute with {', '.join(others)}"
        return [bench.warning("still-disputed", message, "run `pctool compare` for all", test)]
    earlier = standing_agreement(bench, test, given)
    if earlier and _absent_supporters(bench, test, given, voters):
        supporters = [*unchanged(bench, earlier.programs), *voters]
        programs = {w.name: w.program.digest for w in bench.problem.writers if w in supporters}
        widened = earlier.model_copy(update={"programs": programs})
        bench.suite.put_verdict(test, given.digest, widened)
        return []
    if poll.answer and not bench.is_text(poll.answer):
        message = "the writers print bytes that are not UTF-8 text"
        return [bench.finding("output-not-text", message, "have them print UTF-8", test)]
    foreign = foreign_out_finding(bench, test)
    if foreign and bench.answer(test) != poll.answer:
        return []
    record(bench, test, poll)
    if foreign is None:
        return []
    message = "the lock did not know this file; it is the agreed answer, and is now recorded"
    remedy = f"if a person typed it, rename it to {test.ans_path.name}"
    return [
        bench.warning("unknown-output", message, remedy, test, location=Location(test.out_path))
    ]


def _row(bench: Bench, test: Test, poll: Consensus) -> Row:
    among_writers = poll.disputed and poll.question.answer is None and not bench.problem.interactor
    groups = camps(bench, poll) if among_writers else []
    return Row(test, poll, tuple(tuple(v.solution.name for v in camp) for camp in groups if camp))


def _forget_deleted(bench: Bench) -> None:
    """A planned test stays in the lock when its file goes, as `gen` replays it from there."""
    for name in list(bench.suite.records):
        test = named_test(bench.problem.path, name)
        if test is None:
            del bench.suite.records[name]
        elif not test.input_path.exists():
            origin = bench.suite.origin(test)
            if origin is None or origin.kind == "found":
                bench.suite.remove(test)
