"""Wording a disagreement: who said what, and on which case."""

from bisect import bisect_left
from collections.abc import Sequence

from pctool.base.errors import Location
from pctool.base.findings import Finding
from pctool.contest.solutions import Solution
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import Blob, Run, Verdict
from pctool.jury.agreement import Consensus, Vote, agree, camps
from pctool.jury.difference import labelled
from pctool.jury.failures import failure_finding
from pctool.jury.validation import valid_guesses
from pctool.jury.workspace import Workspace
from pctool.spec.validate.cases import CaseFile, split_cases

BEFORE_SHRINKING = "before shrinking:"

_READABLE_BYTES = 60
_SHRINK_RUNS = 300


def poll_findings(
    workspace: Workspace, test: Test, poll: Consensus, explained: set[str]
) -> list[Finding]:
    """Each writer's failure, and last a disagreement. `explained` gains its way of splitting."""
    findings = [
        failure_finding(workspace, vote.solution, test, vote.verdict, vote.message)
        for vote in poll.votes
        if vote.verdict not in (Verdict.AC, Verdict.WA)
    ]
    if poll.disputed:
        findings.append(dispute_finding(workspace, test, poll, explained))
    return findings


def dispute_finding(
    workspace: Workspace, test: Test, poll: Consensus, explained: set[str]
) -> Finding:
    path = test.answer_path() or test.out_path
    if poll.rejection is not None:
        message = f"the checker rejects this answer as an output: {poll.rejection}"
        remedy = "correct the answer, or the checker if that is wrong"
        return workspace.finding("wrong-answer", message, remedy, test, location=Location(path))
    split = sides(workspace, poll)
    # Shrinking takes many runs, so it is done once for each way in which the writers split.
    detail = explain(workspace, poll, thorough=split_key(split) not in explained)
    explained.add(split_key(split))
    wrong = [vote for vote in poll.votes if vote.verdict is Verdict.WA]
    code, blamed = "wrong-answer", wrong[0].solution.name
    if workspace.problem.has_interaction:
        message = f"the {workspace.problem.judge_role} rejects {_names(wrong)}"
        remedy = "correct the solution"
        if poll.written_by:
            message += f", with the last output of {poll.written_by} as the answer"
            remedy = "work this input out by hand, correct the wrong solution, and compare again"
            return workspace.finding("disagreement", message, remedy, test, detail=detail)
    elif poll.second_run:
        code, message = "disagreement", f"{blamed} gives another answer when it is run again"
        remedy = "make it repeat itself, or add a checker if both answers are right"
    elif poll.question.answer and (better := [vote for vote in wrong if vote.beats]):
        message = f"the output of {_names(better)} is better than {path.name}, says the checker"
        remedy = "work this input out by hand, and correct the answer, the solution or the checker"
        return workspace.finding("disagreement", message, remedy, test, detail=detail)
    elif test.ans_path.is_file():
        message = f"{path.name} differs from the output of {_names(wrong)}"
        remedy = "correct the solution, or the typed answer if that is wrong"
    elif len(camps(workspace, poll)) == 2 and all(v.verdict is not Verdict.AC for v in poll.votes):
        message = f"the checker rejects the output of {split}, even as its own answer"
        remedy = "correct what is printed (`exact` needs a last newline), or the checker"
    else:
        message = f"the writers disagree: {split}"
        remedy = "work this input out by hand, correct the wrong solution, and compare again"
        return workspace.finding("disagreement", message, remedy, test, detail=detail)
    return workspace.finding(code, message, remedy, test, solution=blamed, detail=detail)


def sides(workspace: Workspace, consensus: Consensus) -> str:
    """Like `alice.py, bob | carol.cpp`."""
    return " | ".join(_names(camp) for camp in camps(workspace, consensus) if camp)


def split_key(split: str) -> str:
    """The same for the same `sides`, whichever of them has the reference."""
    return " | ".join(sorted(split.split(" | ")))


def explain(workspace: Workspace, consensus: Consensus, thorough: bool = True) -> str:
    """Lines for a finding. A thorough one runs programs again, to find the case and shrink it."""
    dissent = next(vote for vote in consensus.votes if vote.verdict is Verdict.WA)
    if workspace.problem.has_interaction:
        return dissent.message
    data = workspace.engine.read(consensus.question.input)
    if consensus.second_run:
        runs = (("first run", dissent.run), ("second run", consensus.second_run))
        said = [(name, _excerpt(workspace, run.stdout, dissent.line)) for name, run in runs]
        return "\n".join(line for pair in [("input", data), *said] for line in labelled(*pair))
    cases = split_cases(workspace.problem.spec, data) if workspace.problem.spec else None
    index = _differing_case(workspace, consensus, dissent, cases, thorough) if cases else None
    if cases and index is not None:
        lines = labelled(f"case {index + 1} of {len(cases.cases)}", cases.cases[index])
        alone = cases.join([cases.cases[index]])
    else:
        lines, alone = labelled("input", data), data
    lines += _sayings(workspace, consensus, dissent.line)
    lines.append(f"{dissent.solution.name}: {dissent.message}")
    reference = next((v for v in consensus.votes if v.verdict is Verdict.AC), None)
    if thorough and reference and len(alone) > _READABLE_BYTES:
        small = _shrunk(workspace, (reference.solution, dissent.solution), alone, data)
        lines = [*small, BEFORE_SHRINKING, *lines] if small else lines
    return "\n".join(lines)


def _names(camp: Sequence[Vote]) -> str:
    return ", ".join(vote.solution.name for vote in camp)


def _sayings(workspace: Workspace, consensus: Consensus, line: int | None) -> list[str]:
    matching, *others = camps(workspace, consensus)
    typed = [".ans"] if consensus.question.answer else []
    first = ", ".join(filter(None, [*typed, _names(matching)]))
    outputs = [(first, consensus.answer)] if first else []
    outputs += [(_names(camp), camp[0].run.stdout) for camp in others]
    lines = []
    for names, output in outputs:
        if output is not None:
            lines += labelled(names, _excerpt(workspace, output, line) or b"(nothing)")
    return lines


def _excerpt(workspace: Workspace, output: Blob, line: int | None) -> bytes:
    """One line of an output, or else its start."""
    with workspace.path(output).open("rb") as stream:
        if line is None:
            return stream.read(2000)
        return next((row for number, row in enumerate(stream, 1) if number == line), b"")


def _line_count(workspace: Workspace, output: Blob) -> int:
    with workspace.path(output).open("rb") as stream:
        return sum(1 for _ in stream)


def _differing_case(
    workspace: Workspace, consensus: Consensus, dissent: Vote, cases: CaseFile, may_run: bool
) -> int | None:
    count, line = len(cases.cases), dissent.line
    if count < 2:
        return None
    outputs = (consensus.answer, dissent.run.stdout)
    if line and all(o and _line_count(workspace, o) == count for o in outputs):
        return min(line, count) - 1
    reference = next((v for v in consensus.votes if v.verdict is Verdict.AC), None)
    if not may_run or not (reference or line):
        return None

    def differs_by(index: int) -> bool:
        """Prefixes, and not single cases, as a fault may come from an earlier case's leftovers."""
        prefix = workspace.engine.store(cases.join(cases.cases[: index + 1]))
        if reference:
            return not agree(workspace, [prefix], (reference.solution, dissent.solution))[0].agreed
        [run] = workspace.engine.run(
            [Run(dissent.solution.program, prefix, workspace.problem.limits)]
        )
        return _line_count(workspace, run.stdout) >= (line or 0)

    return min(bisect_left(range(count), True, key=differs_by), count - 1)


def _shrunk(workspace: Workspace, pair: Sequence[Solution], *starts: bytes) -> list[str]:
    from pctool.inputs.shrink.shrinker import shrink

    def still_split(candidates: Sequence[bytes]) -> list[bool]:
        inputs = [workspace.engine.store(candidate) for candidate in candidates]
        valid = valid_guesses(workspace, inputs)
        split = {c.question.input for c in agree(workspace, valid, pair) if c.disputed}
        return [blob in split for blob in inputs]

    problem = workspace.problem
    # With nothing to say what is valid, a smaller input would prove nothing.
    if problem.spec is None and not problem.validators:
        return []
    start = next((data for data in starts if still_split([data])[0]), None)
    if start is None:
        return []
    small = shrink(problem.spec, start, still_split, _SHRINK_RUNS)
    if small == start:
        return []
    [consensus] = agree(workspace, [workspace.engine.store(small)])
    return [*labelled("shrunk input", small), *_sayings(workspace, consensus, None)]
