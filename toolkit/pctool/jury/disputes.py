"""Wording a disagreement: who said what, and on which case."""

from bisect import bisect_left
from collections.abc import Sequence

from pctool.base.text import preview
from pctool.contest.solutions import Solution
from pctool.execution.jobs import Blob, Run, Verdict
from pctool.jury.agreement import Consensus, Vote, agree, camps
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace
from pctool.spec.validate.cases import CaseFile, split_cases

_READABLE_BYTES = 60
_SHRINK_RUNS = 300


def sides(workspace: Workspace, consensus: Consensus) -> str:
    """Like `alice.py, bob | carol.cpp`."""
    return " | ".join(_names(camp) for camp in camps(workspace, consensus) if camp)


def explain(workspace: Workspace, consensus: Consensus, thorough: bool = True) -> str:
    """Lines for a finding. A thorough one runs programs again, to find the case and shrink it."""
    dissent = next(vote for vote in consensus.votes if vote.verdict is Verdict.WA)
    if workspace.problem.interactor:
        return dissent.message
    data = workspace.engine.read(consensus.question.input)
    cases = split_cases(workspace.problem.spec, data) if workspace.problem.spec else None
    index = _differing_case(workspace, consensus, dissent, cases, thorough) if cases else None
    if cases and index is not None:
        lines = _shown(f"case {index + 1} of {len(cases.cases)}", cases.cases[index])
        alone = cases.join([cases.cases[index]])
    else:
        lines, alone = _shown("input", data), data
    lines += _sayings(workspace, consensus, dissent.line)
    lines.append(f"{dissent.solution.name}: {dissent.message}")
    reference = next((v for v in consensus.votes if v.verdict is Verdict.AC), None)
    if thorough and reference and len(alone) > _READABLE_BYTES:
        lines += _shrunk(workspace, (reference.solution, dissent.solution), alone, data)
    return "\n".join(lines)


def _names(camp: Sequence[Vote]) -> str:
    return ", ".join(vote.solution.name for vote in camp)


def _shown(label: str, data: bytes) -> list[str]:
    rows = preview(data).split("\n")
    return [f"{label}: {rows[0]}"] if len(rows) == 1 else [f"{label}:", *(f"  {r}" for r in rows)]


def _sayings(workspace: Workspace, consensus: Consensus, line: int | None) -> list[str]:
    matching, *others = camps(workspace, consensus)
    typed = [".ans"] if consensus.question.answer else []
    first = ", ".join(filter(None, [*typed, _names(matching)]))
    outputs = [(first, consensus.answer)] if first else []
    outputs += [(_names(camp), camp[0].run.stdout) for camp in others]
    lines = []
    for names, output in outputs:
        if output is not None:
            lines += _shown(names, _excerpt(workspace, output, line) or b"(nothing)")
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
        valid = [
            b for b, fault in zip(inputs, invalidities(workspace, inputs), strict=True) if not fault
        ]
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
    return [*_shown("shrunk input", small), *_sayings(workspace, consensus, None)]
