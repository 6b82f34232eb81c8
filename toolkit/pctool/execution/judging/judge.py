"""A verdict for a program: a run and a check, or an interaction."""

from collections.abc import Callable
from typing import TypeVar

from pctool.execution.jobs import (
    Check,
    Job,
    Judge,
    JudgeAll,
    JudgeAllResult,
    JudgeResult,
    Verdict,
)
from pctool.execution.judging.checkers import check, for_input
from pctool.execution.judging.interaction import interact
from pctool.execution.process.builds import build
from pctool.execution.process.runs import compile_error, run
from pctool.execution.process.workers import Worker

Result = TypeVar("Result")


def judge(worker: Worker, job: Judge) -> JudgeResult:
    if job.interactor:
        return interact(worker, job, for_input(job.interactor, job.input))
    call = job.run
    result = _cached(worker, call, lambda: run(worker, call))
    if not result.ok:
        return JudgeResult(result.status, result.message, result)
    # A built-in checker is quicker than a look-up.
    worth_caching = job.cache and job.checker.program is not None
    question = Check(job.checker, job.input, result.stdout, job.answer, cache=worth_caching)
    checked = _cached(worker, question, lambda: check(worker, question))
    return JudgeResult(checked.verdict, checked.message, result, checked.line, share=checked.share)


def judge_all(worker: Worker, job: JudgeAll) -> JudgeAllResult:
    built = build(worker, job.program)
    if not built.ok:
        return JudgeAllResult(Verdict.CE, compile_error(built).message, 0, 0.0, 0.0)
    cpu = memory = 0.0
    for index, test in enumerate(job.tests):
        one = Judge(
            job.program,
            *test,
            job.limits,
            job.checker,
            job.interactor,
            transcript=False,
            cache=False,
        )
        result = judge(worker, one)
        cpu, memory = max(cpu, result.run.cpu), max(memory, result.run.memory)
        if result.verdict is not Verdict.AC:
            return JudgeAllResult(result.verdict, result.message, index, cpu, memory)
    return JudgeAllResult(Verdict.AC, "", len(job.tests), cpu, memory)


def _cached(worker: Worker, step: Job[Result], do: Callable[[], Result]) -> Result:
    key = worker.shared.keys.of_job(step)
    known: Result | None = worker.shared.cache.get([key]).get(key) if key else None
    return known or worker.remembering(key, do)
