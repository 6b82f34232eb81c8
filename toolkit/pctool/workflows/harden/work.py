"""Measures of how hard a program works on an input."""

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
_ENDLESS = 1e15  # the work of a run that was stopped
_SECONDS = 0.1  # the engine allows ten times as much for counting
_STEP, _NOISE = 1.25, 0.003

Scores = dict[str, float]


def can_count(bench: Bench, program: Program) -> bool:
    return can_count_hits(program.language) and not bench.problem.interactor


def lines_run(
    bench: Bench, clock: Clock, program: Program, specimens: Sequence[Specimen]
) -> Iterator[tuple[Specimen, Scores]]:
    """In all and by line: exact, but blind to work inside a library. It ends at a timeout."""
    limits = bench.problem.limits
    brief = replace(limits, time=min(limits.time, _SECONDS))
    counted = ((s, CountHits(program, s.input, brief, cache=False)) for s in specimens)
    for specimen, hits in streamed(bench, clock, counted):
        if hits.run.status is Verdict.TLE:
            yield specimen, {TOTAL: _ENDLESS}
            return
        own = ((line, n) for (name, line), n in hits.counts.items() if name == program.entry)
        yield specimen, {TOTAL: hits.total, **{f"line {line}": n for line, n in own}}


def time_taken(
    bench: Bench, clock: Clock, program: Program, specimens: Sequence[Specimen]
) -> Iterator[tuple[Specimen, Scores]]:
    """On a coarse scale, so that noise does not pass for progress. It ends at a timeout."""
    judged = ((s, judge_job(bench, program, s, bench.problem.limits.time)) for s in specimens)
    for specimen, result in streamed(bench, clock, judged, 1):
        if result.verdict is Verdict.TLE:
            yield specimen, {TOTAL: _ENDLESS}
            return
        yield specimen, {TOTAL: _STEP ** round(math.log(result.run.cpu + _NOISE, _STEP)) * 1e6}
