"""Measures of how hard a program works on an input."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pctool.execution.instrument.hits import can_count_hits
from pctool.execution.jobs import CountHits, Verdict
from pctool.execution.languages.programs import Program
from pctool.jury.workspace import Workspace
from pctool.workflows.harden.running import judge_job, streamed
from pctool.workflows.harden.specimens import Clock, Specimen

TOTAL = "work"
_ENDLESS = 1e15  # the work of a run that was stopped
_SECONDS = 0.1  # the engine allows ten times as much for counting
_STEP, _NOISE = 1.25, 0.003

Scores = dict[str, float]


def can_count(workspace: Workspace, program: Program) -> bool:
    return can_count_hits(program.language) and not workspace.problem.interactor


def lines_run(
    workspace: Workspace, clock: Clock, program: Program, specimens: Sequence[Specimen]
) -> Iterator[tuple[Specimen, Scores]]:
    """In all and by line: exact, but blind to work inside a library. It ends at a timeout."""
    limits = workspace.problem.limits
    brief = replace(limits, time=min(limits.time, _SECONDS))
    counted = ((s, CountHits(program, s.input, brief, cache=False)) for s in specimens)
    for specimen, hits in streamed(workspace, clock, counted):
        if hits.run.status is Verdict.TLE:
            yield specimen, {TOTAL: _ENDLESS}
            return
        own = ((line, n) for (name, line), n in hits.counts.items() if name == program.entry)
        yield specimen, {TOTAL: hits.total, **{f"line {line}": n for line, n in own}}


def time_taken(
    workspace: Workspace, clock: Clock, program: Program, specimens: Sequence[Specimen]
) -> Iterator[tuple[Specimen, Scores]]:
    """On a coarse scale, so that noise does not pass for progress. It ends at a timeout."""
    judged = (
        (s, judge_job(workspace, program, s, workspace.problem.limits.time)) for s in specimens
    )
    for specimen, result in streamed(workspace, clock, judged, 1):
        if result.verdict is Verdict.TLE:
            yield specimen, {TOTAL: _ENDLESS}
            return
        yield specimen, {TOTAL: _STEP ** round(math.log(result.run.cpu + _NOISE, _STEP)) * 1e6}
