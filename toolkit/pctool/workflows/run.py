"""`run`: one solution on one input, watched as it runs.

Most runs are shorter than pctool's start, so what only some runs need is imported late.
"""

import os
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from pctool.base.errors import UserError
from pctool.base.findings import Finding
from pctool.base.text import clean_bytes, has_loose_ends, plural
from pctool.contest.solutions import Solution
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import EMPTY, Blob, Judge, JudgeResult, Listener, Stream, Verdict
from pctool.execution.judging.output_files import run_for
from pctool.jury.failures import failure_finding
from pctool.jury.lookup import tests_matching, unknown_test
from pctool.jury.workspace import Workspace
from pctool.spec.validate.runtime.reader import MAX_INPUT_BYTES

_PIECE_BYTES = 1 << 20
_LONG_TALK = 1000  # messages


@dataclass(frozen=True)
class Given:
    name: str
    input: Blob
    answer: Blob | None = None
    test: Test | None = None  # if it is one of the problem's
    is_typed_now: bool = False  # at the terminal


@dataclass(frozen=True)
class Ran:
    judged: JudgeResult
    verdict: Verdict | None  # None when it ran well, and there is no answer to judge it by
    findings: tuple[Finding, ...]


def given_by_name(workspace: Workspace, name: str, stdout: os.stat_result) -> Given:
    """A test, or any file, which is read as a typed test is, with the .ans beside it."""
    every, path = workspace.problem.tests(), Path(name)
    tests = tests_matching(every, name)
    if len(tests) > 1:
        message = f"'{name}' stands for {plural(len(tests), 'test')}"
        remedy = f"name one, like {tests[0].name}, or use `pctool test`"
        raise UserError(None, message, remedy, code="unknown-test")
    if not tests and (path.is_dir() or not path.exists()):
        raise unknown_test(every, name)
    if not tests and not path.is_file():  # a pipe, as from <(...)
        with path.open("rb") as stream:
            return given_by_stream(workspace, name, stream)
    test = tests[0] if tests else Test("corner", path.stem, path)
    given = workspace.input(test)
    has_answer = test.ans_path.is_file() or (tests and _is_agreed(workspace, test, given))
    # With `> NAME.ans`, the shell has just emptied the answer.
    is_emptied = test.ans_path.is_file() and os.path.samestat(test.ans_path.stat(), stdout)
    answer = workspace.answer(test) if has_answer and not is_emptied else None
    return Given(test.name, given, answer, test) if tests else Given(name, given, answer)


def _is_agreed(workspace: Workspace, test: Test, given: Blob) -> bool:
    from pctool.contest.suite.changes import Suite
    from pctool.jury.answers import standing_agreement

    # The lock is only read, so that a run need not wait for a search in another terminal.
    reading = replace(workspace, held_suite=Suite(workspace.problem.path))
    return bool(standing_agreement(reading, test, given))


def given_by_stream(workspace: Workspace, name: str, stream: BinaryIO) -> Given:
    data = bytearray()
    while piece := stream.read(_PIECE_BYTES):
        data += piece
        if len(data) > MAX_INPUT_BYTES:
            message = f"{name} is larger than the limit of {MAX_INPUT_BYTES >> 30} GiB"
            raise UserError(None, message, "make it smaller", "too-large")
        if len(piece) < _PIECE_BYTES:  # A terminal would want Ctrl-D again.
            break
    clean = clean_bytes(bytes(data), Path(name))
    if has_loose_ends(clean) and workspace.problem.spec:
        from pctool.spec.validate.validator import tidy

        clean = tidy(workspace.problem.spec, clean)
    return Given(name, workspace.engine.store(clean), is_typed_now=stream.isatty())


def run_solution(workspace: Workspace, solution: Solution, given: Given, listener: Listener) -> Ran:
    """The run is never taken from the cache, though the build is."""
    job = workspace.judge_job(solution.program, given.input, given.answer or EMPTY)
    job = replace(job, cache=False, alone=True, transcript=False, listener=listener)
    is_judged = bool(job.interactor or given.answer)
    if job.interactor:
        judged = _interaction(workspace, job, listener)
    elif given.answer or job.passes > 1:
        judged = workspace.engine.one(replace(job, is_own_answer=not given.answer))
    else:
        run = workspace.engine.one(run_for(job.run))
        judged = JudgeResult(run.status, run.message, run)
    failed = judged.verdict is not Verdict.AC
    findings = [_failure(workspace, solution, given, judged)] if failed else []
    if given.test is None and (failed or given.is_typed_now):
        findings = _invalidity(workspace, given) + findings
    return Ran(judged, judged.verdict if failed or is_judged else None, tuple(findings))


def _invalidity(workspace: Workspace, given: Given) -> list[Finding]:
    from pctool.jury.validation import invalidities

    [fault] = invalidities(workspace, [given.input])
    message = f"{given.name} is not a valid input: {fault}"
    remedy = "correct it, as a solution may do anything on such an input"
    return [workspace.warning("invalid-input", message, remedy)] if fault else []


def _interaction(workspace: Workspace, job: Judge, listener: Listener) -> JudgeResult:
    """Listening to a long talk slows it, so its TLE counts only if it recurs unwatched."""
    heard = Counter[Stream]()

    def listen(stream: Stream, data: bytes) -> None:
        heard[stream] += 1
        listener(stream, data)

    judged = workspace.engine.one(replace(job, listener=listen))
    if judged.verdict is Verdict.TLE and heard["query"] > _LONG_TALK:
        return workspace.engine.one(replace(job, listener=None))
    return judged


def _failure(
    workspace: Workspace, solution: Solution, given: Given, judged: JudgeResult
) -> Finding:
    from pctool.jury.agreement import compile_errors
    from pctool.jury.difference import difference

    if broken := compile_errors(workspace, [solution]):
        return broken[0]
    lines = [judged.message]
    if judged.verdict is Verdict.RTE:  # The rest quotes its stderr, which the listener has had.
        lines = judged.message.splitlines()[:1]
    elif judged.verdict is Verdict.WA and given.answer and not workspace.problem.has_interaction:
        lines += difference(workspace, judged.run.stdout, given.answer)
    return failure_finding(
        workspace, solution, given.test or given.name, judged.verdict, "\n".join(lines)
    )
