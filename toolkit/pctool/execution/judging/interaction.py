"""A solution talking to an interactor, with a verdict that no race can change.

We hold both pipes open, so neither side can see the other end before we have. The verdict is the
interactor's whenever it rejects without having seen a failed solution's end of file.
"""

import os
import re
import select
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pctool.execution.jobs import (
    EMPTY,
    Check,
    CheckResult,
    Feedback,
    Interactor,
    Judge,
    JudgeResult,
    Listener,
    RunResult,
    Verdict,
)
from pctool.execution.judging.checkers import arguments, check, jury_failure, jury_verdict
from pctool.execution.judging.feedback import given_names, restore
from pctool.execution.judging.transcript import Transcript
from pctool.execution.languages.programs import Program
from pctool.execution.process.builds import build
from pctool.execution.process.runs import Process, compile_error, jury_run, left_file, prepared
from pctool.execution.process.streams import Pump
from pctool.execution.process.workers import Worker

_PATIENCE = 5
_BUSY_SHARE = 0.2  # of its time; an interactor that only starts and then waits has less
# Those of _ok, quitp and _pc, but for the few that _pc shares with rejections.
_TESTLIB_EARNING = frozenset(range(151)) - {1, 2, 3, 4, 8}
_BACKLOG_BYTES = 1 << 16
_WRITES_FOR_CHECKER = re.compile(
    rb"""\btout\s*(?:<<|\.(?:write|put)\b)"""
    rb"""|\bopen\(\s*(?:sys\.)?argv\[2\]\s*,\s*["'][wa]b?["']\s*\)(?!\s*\.close|\s*:)"""
)


def writes_for_checker(interactor: Program) -> bool:
    """By its source, as testlib makes the file even for an interactor that never writes to it.

    Where one does write, an empty file is an output like any other.
    """
    own = (data for name, data in interactor.files.items() if not name.endswith("testlib.h"))
    return any(map(_WRITES_FOR_CHECKER.search, own))


def interact(worker: Worker, job: Judge, interactor: Interactor, feedback: Feedback) -> JudgeResult:
    """One pass."""
    built, jury = build(worker, job.program), build(worker, interactor.program)
    if not built.ok:
        failed = compile_error(built)
        return JudgeResult(Verdict.CE, failed.message, failed)
    if not jury.ok:
        fault = jury_failure(worker, "interactor", interactor.program, compile_error(jury).message)
        return JudgeResult(Verdict.JE, fault.message, RunResult(Verdict.RTE))
    doubts = worker.doubts
    result, repeat = _converse(worker, job, interactor, feedback, job.listener)
    if repeat:
        worker.doubts = doubts  # Only the second measurement counts.
        with worker.alone():
            result, _ = _converse(worker, repeat, interactor, feedback, None)
    if result.verdict is Verdict.AC or not job.transcript:
        return result
    # Listening in slows both sides, so it is done in a second run whose times do not count.
    transcript = Transcript()
    recorded = job if result.verdict is Verdict.TLE else _with_more_wall_time(job)
    doubts = worker.doubts
    again, _ = _converse(worker, recorded, interactor, feedback, transcript.record)
    worker.doubts = doubts
    return replace(result, transcript=transcript.text() if again.verdict is result.verdict else "")


def _with_more_wall_time(job: Judge) -> Judge:
    """For when the solution has to wait for a busy interactor, or for us."""
    return replace(job, limits=replace(job.limits, wall=_PATIENCE * job.limits.wall_seconds))


def _converse(
    worker: Worker,
    job: Judge,
    interactor: Interactor,
    feedback: Feedback,
    listener: Listener | None,
) -> tuple[JudgeResult, Judge | None]:
    """The result, and the job to measure again alone, if load may have decided it."""
    testlib = interactor.protocol == "testlib"
    given, output, answer = given_names(job.passes)
    names = arguments(interactor.protocol, given, output, answer)
    files = {given: job.input, answer: job.answer}
    with prepared(worker, replace(job.run, input=EMPTY), build(worker, job.program)) as solution:
        # The interactor outlasts the solution, so that a deadlock is the solution's TLE.
        jury_call = jury_run(interactor.program, (*names, *interactor.args))
        wall = (solution.patience + 1) * solution.wall_limit + jury_call.limits.time
        jury_call = replace(jury_call, limits=replace(jury_call.limits, wall=wall))
        with prepared(worker, jury_call, build(worker, interactor.program), files) as jury:
            restore(jury, feedback)
            result, said = _Conversation(solution, jury, interactor).run(listener)
            written = left_file(jury, output) if testlib else None
            result = replace(result, stdout=worker.store.put_file(written) if written else EMPTY)
    assert solution.report
    cut_short = solution.report.ending == "stopped" and result.status is not Verdict.OLE
    if said is None or (_earns(said) and not result.ok and not cut_short):
        # A wait for a busy interactor looks like sleep, so load may have caused it.
        assert jury.report
        slept = solution.report.ending == "wall"
        waited = slept and jury.report.busy > _BUSY_SHARE * jury.report.wall
        worker.doubts += waited and jury.report.was_delayed
        repeat = job if slept and not waited else _with_more_wall_time(job)
        failure = JudgeResult(result.status, result.message, result)
        return failure, repeat if solution.is_borderline() else None
    has_output = testlib and (result.stdout.size or writes_for_checker(interactor.program))
    checkable = job.checker.program or (has_output and job.answer.size)
    if _earns(said) and testlib and checkable and not said.next_pass:
        checker = replace(job.checker, passes=job.passes)
        checked = check(worker, Check(checker, job.input, result.stdout, job.answer, feedback))
        if said.verdict is Verdict.AC or checked.next_pass:  # A share counts after the last pass.
            said = checked
        elif checked.verdict is not Verdict.AC:
            said = replace(checked, share=said.share * checked.share)
    borderline = _earns(said) and solution.is_borderline()
    judged = JudgeResult(
        said.verdict, said.message, result, share=said.share, next_pass=said.next_pass
    )
    return judged, _with_more_wall_time(job) if borderline else None


def _earns(said: CheckResult) -> bool:
    return said.verdict is Verdict.AC or said.share > 0


class _Conversation:
    def __init__(self, solution: Process, jury: Process, interactor: Interactor) -> None:
        self._solution, self._jury, self._interactor = solution, jury, interactor
        self._failed_first = False

    def run(self, listener: Listener | None) -> tuple[RunResult, CheckResult | None]:
        """How the solution ran, and the interactor's verdict if it came to one by itself."""
        with Pump() as pump:
            self._queries = _Channel(pump, partial(listener, "query") if listener else None)
            self._replies = _Channel(pump, partial(listener, "reply") if listener else None)
            queries, replies = self._queries, self._replies
            self._jury.start(pump, queries.reading, replies.writing, self._jury_ended)
            self._solution.start(pump, replies.reading, queries.writing, self._solution_ended)
            pump.run()
        result = self._solution.result()
        if self._jury.report and self._jury.report.ending == "stopped" and self._failed_first:
            return result, None
        protocol, scale = self._interactor.protocol, self._interactor.max_score
        return result, jury_verdict(self._jury, self._jury.result(), "interactor", protocol, scale)

    def _solution_ended(self) -> None:
        self._replies.discard(self._jury.limited(lambda _: None))
        self._failed_first = not (self._jury.report or self._solution.result().ok)
        if self._failed_first:
            # It may yet reject what it has been sent, but it must not see the end of file.
            self._jury.slot.launcher.stop(once_idle=True)
        else:
            self._queries.end()

    def _jury_ended(self) -> None:
        assert self._jury.report
        self._queries.discard(self._solution.limited(lambda _: None))
        self._replies.end()
        if self._solution.report:
            self._queries.end()
        elif not self._may_give_points(self._jury.report.exit_code):
            self._solution.slot.launcher.stop()

    def _may_give_points(self, status: int | None) -> bool:
        if self._interactor.protocol == "icpc":
            return status == 42
        return status in _TESTLIB_EARNING


class _Channel:
    """One direction: a plain pipe, or two with us recording in between."""

    def __init__(self, pump: Pump, record: Callable[[bytes], None] | None) -> None:
        self._pump, self._record = pump, record
        self._source, self.writing = pump.pipe()
        self.reading = self._source
        self._open = True
        self._backlog = b""
        if record:
            self.reading, self._target = pump.pipe()
            os.set_blocking(self._target, False)
            pump.watch(self._source, self._take, select.POLLIN)

    def end(self) -> None:
        """The writer has gone: let the reader see the end of file."""
        if self._open:
            self._open = False
            self._pump.close(self.writing)

    def discard(self, sink: Callable[[bytes], None]) -> None:
        """The reader has gone: keep the writer from blocking."""
        self._pump.drain(self.reading, sink)

    def _take(self, _: int) -> None:
        assert self._record
        self._backlog = os.read(self._source, _BACKLOG_BYTES)
        self._pump.forget(self._source)
        if self._backlog:
            self._record(self._backlog)
            self._pump.watch(self._target, self._give, select.POLLOUT)
        else:
            self._pump.close(self._target)

    def _give(self, _: int) -> None:
        self._backlog = self._backlog[os.write(self._target, self._backlog) :]
        if not self._backlog:
            self._pump.forget(self._target)
            self._pump.watch(self._source, self._take, select.POLLIN)
