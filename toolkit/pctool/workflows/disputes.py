"""Wording a disagreement: who said what, and on which case."""

from bisect import bisect_left
from collections.abc import Sequence

from pctool.base.text import preview
from pctool.contest.solutions import Solution
from pctool.execution.jobs import Blob, Run, Verdict
from pctool.spec.cases import CaseFile, split_cases
from pctool.workflows.agreement import Consensus, Vote, agree, camps
from pctool.workflows.bench import Bench
from pctool.workflows.inputs import invalidities

_READABLE_BYTES = 60
_SHRINK_RUNS = 300


def sides(bench: Bench, consensus: Consensus) -> str:
    """Like `alice.py, bob | carol.cpp`."""
    return " | ".join(_names(camp) for camp in camps(bench, consensus) if camp)


def explain(bench: Bench, consensus: Consensus, thorough: bool = True) -> str:
    """Lines for a finding. A thorough one runs programs again, to find the case and shrink it."""
    dissent = next(vote for vote in consensus.votes if vote.verdict is Verdict.WA)
    if bench.problem.interactor:
        return dissent.message
    data = bench.engine.read(consensus.question.input)
    cases = split_cases(bench.problem.spec, data) if bench.problem.spec else None
    index = _differing_case(bench, consensus, dissent, cases, thorough) if cases else None
    if cases and index is not None:
        lines = _shown(f"case {index + 1} of {len(cases.cases)}", cases.cases[index])
        alone = cases.join([cases.cases[index]])
    else:
        lines, alone = _shown("input", data), data
    lines += _sayings(bench, consensus, dissent.line)
    lines.append(f"{dissent.solution.name}: {dissent.message}")
    reference = next((v for v in consensus.votes if v.verdict is Verdict.AC), None)
    if thorough and reference and len(alone) > _READABLE_BYTES:
        lines += _shrunk(bench, (reference.solution, dissent.solution), alone, data)
    return "\n".join(lines)


def _names(camp: Sequence[Vote]) -> str:
    return ", ".join(vote.solution.name for vote in camp)


def _shown(label: str, data: bytes) -> list[str]:
    rows = preview(data).split("\n")
    return [f"{label}: {rows[0]}"] if len(rows) == 1 else [f"{label}:", *(f"  {r}" for r in rows)]


def _sayings(bench: Bench, consensus: Consensus, line: int | None) -> list[str]:
    matching, *others = camps(bench, consensus)
    typed = [".ans"] if consensus.question.answer else []
    first = ", ".join(filter(None, [*typed, _names(matching)]))
    outputs = [(first, consensus.answer)] if first else []
    outputs += [(_names(camp), camp[0].run.stdout) for camp in others]
    lines = []
    for names, output in outputs:
        if output is not None:
            lines += _shown(names, _excerpt(bench, output, line) or b"(nothing)")
    return lines


def _excerpt(bench: Bench, output: Blob, line: int | None) -> bytes:
    """One line of an output, or else its start."""
    with bench.path(output).open("rb") as stream:
        if line is None:
            return stream.read(2000)
        return next((row for number, row in enumerate(stream, 1) if number == line), b"")


def _line_count(bench: Bench, output: Blob) -> int:
    with bench.path(output).open("rb") as stream:
        return sum(1 for _ in stream)


def _differing_case(
    bench: Bench, consensus: Consensus, dissent: Vote, cases: CaseFile, may_run: bool
) -> int | None:
    count, line = len(cases.cases), dissent.line
    if count < 2:
        return None
    outputs = (consensus.answer, dissent.run.stdout)
    if line and all(o and _line_count(bench, o) == count for o in outputs):
        return min(line, count) - 1
    reference = next((v for v in consensus.votes if v.verdict is Verdict.AC), None)
    if not may_run or not (reference or line):
        return None

    def differs_by(index: int) -> bool:
        """Prefixes, and not single cases, as a fault may come from an earlier case's leftovers."""
        prefix = bench.engine.store(cases.join(cases.cases[: index + 1]))
        if reference:
            return not agree(bench, [prefix], (reference.solution, dissent.solution))[0].agreed
        [run] = bench.engine.run([Run(dissent.solution.program, prefix, bench.problem.limits)])
        return _line_count(bench, run.stdout) >= (line or 0)

    return min(bisect_left(range(count), True, key=differs_by), count - 1)


def _shrunk(bench: Bench, pair: Sequence[Solution], *starts: bytes) -> list[str]:
    from pctool.spec.shrink.shrinker import shrink

    def still_split(candidates: Sequence[bytes]) -> list[bool]:
        inputs = [bench.engine.store(candidate) for candidate in candidates]
        valid = [
            b for b, fault in zip(inputs, invalidities(bench, inputs), strict=True) if not fault
        ]
        split = {c.question.input for c in agree(bench, valid, pair) if c.disputed}
        return [blob in split for blob in inputs]

    problem = bench.problem
    # With nothing to say what is valid, a smaller input would prove nothing.
    if problem.spec is None and not problem.validators:
        return []
    start = next((data for data in starts if still_split([data])[0]), None)
    if start is None:
        return []
    small = shrink(problem.spec, start, still_split, _SHRINK_RUNS)
    if small == start:
        return []
    [consensus] = agree(bench, [bench.engine.store(small)])
    return [*_shown("shrunk input", small), *_sayings(bench, consensus, None)]
