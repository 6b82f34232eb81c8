"""A steady measure of how hard a program works on an input."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pctool.execution.hits import can_count_hits
from pctool.execution.jobs import CountHits, Verdict
from pctool.execution.programs import Program
from pctool.workflows.bench import Bench
from pctool.workflows.harden.running import judge_job, streamed
from pctool.workflows.harden.specimens import Clock, Specimen

TOTAL = "work"
ENDLESS = 1e15  # the work of a run that was stopped
_SECONDS = 0.1  # the engine allows ten times as much for counting


def work_of(
    bench: Bench, clock: Clock, program: Program, specimens: Sequence[Specimen]
) -> Iterator[tuple[Specimen, dict[str, float]]]:
    """Lines run, in all and by line; CPU time where lines cannot be counted."""
    limits = bench.problem.limits
    if bench.problem.interactor or not can_count_hits(program.language):
        judged = ((s, judge_job(bench, program, s, limits.time)) for s in specimens)
        for specimen, result in streamed(bench, clock, judged):
            # On a coarse scale, so that noise does not pass for progress.
            yield specimen, {TOTAL: 1.5 ** round(math.log(result.run.cpu * 1000 + 10, 1.5))}
        return
    brief = replace(limits, time=min(limits.time, _SECONDS))
    counted = ((s, CountHits(program, s.input, brief, cache=False)) for s in specimens)
    for specimen, hits in streamed(bench, clock, counted):
        lines = {
            f"line {n}": float(k) for (name, n), k in hits.counts.items() if name == program.entry
        }
        yield specimen, lines | {TOTAL: ENDLESS if hits.run.status is Verdict.TLE else hits.total}
