"""A time limit that the writers meet with room to spare, and that no slow solution meets."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pctool.base.findings import Finding
from pctool.execution.jobs import Verdict
from pctool.jury.check.results import CheckedTest, Judged, TimeAdvice
from pctool.jury.workspace import Workspace

MARGIN = 2  # a judge's machine may be this much slower or faster
_USUAL_LIMITS = (0.5, 1.0, 1.5, 2.0)
_TELLING_SECONDS = 0.5  # Below this, load cannot push the suggestion over a second.


def time_advice(
    workspace: Workspace, tests: Sequence[CheckedTest], solutions: Sequence[Judged]
) -> TimeAdvice | None:
    timed = [judged for judged in solutions if judged.results]
    writers = [(_peak(workspace, tests, j), j) for j in timed if j.solution.role == "writer"]
    # One that runs out of memory fails under any time limit.
    slow = [
        _peak(workspace, tests, judged)
        for judged in timed
        if judged.solution.role == "slow" and Verdict.MLE not in judged.failures.values()
    ]
    if not writers or workspace.problem.config.output_only:
        return None
    (slowest, writer_stopped), writer = max(writers, key=lambda pair: pair[0])
    fastest, stopped = min(slow, default=(None, False))
    was_loaded = False
    if slowest > _TELLING_SECONDS and not writer.failures:
        slowest, was_loaded = _timed_alone(workspace, tests, writer)
    roomy = MARGIN * slowest
    suggested: float | None = next((s for s in _USUAL_LIMITS if s >= roomy), math.ceil(roomy))
    if writer_stopped or (fastest is not None and fastest <= slowest):
        suggested = None
    elif fastest is not None and not stopped and suggested and fastest < MARGIN * suggested:
        suggested = float(f"{math.sqrt(max(slowest, 0.001) * fastest):.2g}")
    return TimeAdvice(slowest, fastest, stopped, suggested, was_loaded)


def _timed_alone(
    workspace: Workspace, tests: Sequence[CheckedTest], judged: Judged
) -> tuple[float, bool]:
    """On its worst test, with no other run beside it; and whether the machine was busy even so."""
    program = judged.solution.program
    worst = max(tests, key=lambda each: judged.results[each.test.name].run.cpu)
    job = replace(workspace.judge_job(program, worst.input, worst.answer), alone=True)
    [result] = workspace.run(f"timing {program.name}", [job])
    return result.run.cpu / program.language.time_factor, result.run.was_loaded


def timing_findings(workspace: Workspace, advice: TimeAdvice | None) -> Iterator[Finding]:
    if advice is None:
        return
    limit, writer, slow = (
        workspace.problem.config.time_limit,
        advice.slowest_writer,
        advice.fastest_slow,
    )
    if advice.suggested is None and slow is not None:
        yield workspace.warning(
            "no-time-limit",
            f"no time limit separates the slowest writer ({writer:.2f} s) "
            f"from the fastest slow solution ({slow:.2f} s)",
            "run `pctool harden` for slower tests, raise the bounds, or speed the writer up",
        )
        return
    remedy = (
        f"try `time_limit: {advice.suggested:g}`" if advice.suggested else "speed the writer up"
    )
    if limit / MARGIN < writer <= limit:
        message = f"the slowest writer takes {writer:.2f} s of the {limit:g} s limit"
        yield workspace.warning("thin-margin", message, remedy)
    if slow is not None and not advice.slow_was_stopped and limit < slow < MARGIN * limit:
        message = f"a slow solution takes only {slow:.2f} s, against a limit of {limit:g} s"
        yield workspace.warning("thin-margin", message, f"run `pctool harden`, or {remedy}")


def _peak(workspace: Workspace, tests: Sequence[CheckedTest], judged: Judged) -> tuple[float, bool]:
    """Its time on its worst test, and whether it had to be stopped even with more time."""
    program, limits = judged.solution.program, workspace.problem.limits
    factor = program.language.time_factor
    peak = max(result.run.cpu for result in judged.results.values())
    longer = replace(limits, time=limits.time * MARGIN, cutoff=1)
    late = [each for each in tests if judged.failures.get(each.test.name) is Verdict.TLE]
    for each in sorted(late, key=lambda each: -each.input.size):
        job = replace(workspace.judge_job(program, each.input, each.answer), limits=longer)
        [result] = workspace.run(f"timing {program.name}", [job])
        if result.verdict is Verdict.TLE:
            return longer.time, True
        peak = max(peak, result.run.cpu)
    return peak / factor, False
