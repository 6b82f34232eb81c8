"""A verdict for a program: a run and a check, or an interaction."""

from collections.abc import Callable
from typing import TypeVar

from pctool.execution.bench import Bench
from pctool.execution.builds import build
from pctool.execution.checking import check
from pctool.execution.interaction import interact
from pctool.execution.jobs import (
    Check,
    Job,
    Judge,
    JudgeAll,
    JudgeAllResult,
    JudgeResult,
    Run,
    Verdict,
)
from pctool.execution.running import compile_error, run

Result = TypeVar("Result")


def run_of(job: Judge) -> Run:
    return Run(job.program, job.input, job.limits, env=job.env, cache=job.cache, alone=job.alone)


def judge(bench: Bench, job: Judge) -> JudgeResult:
    if job.interactor:
        return interact(bench, job, job.interactor)
    call = run_of(job)
    result = _cached(bench, call, lambda: run(bench, call))
    if not result.ok:
        return JudgeResult(result.status, result.message, result)
    # A built-in checker is quicker than a look-up.
    worth_caching = job.cache and job.checker.program is not None
    question = Check(job.checker, job.input, result.stdout, job.answer, cache=worth_caching)
    checked = _cached(bench, question, lambda: check(bench, question))
    return JudgeResult(checked.verdict, checked.message, result, checked.line)


def judge_all(bench: Bench, job: JudgeAll) -> JudgeAllResult:
    built = build(bench, job.program)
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
        result = judge(bench, one)
        cpu, memory = max(cpu, result.run.cpu), max(memory, result.run.memory)
        if result.verdict is not Verdict.AC:
            return JudgeAllResult(result.verdict, result.message, index, cpu, memory)
    return JudgeAllResult(Verdict.AC, "", len(job.tests), cpu, memory)


def _cached(bench: Bench, step: Job[Result], do: Callable[[], Result]) -> Result:
    key = bench.shop.keys.of_job(step)
    known: Result | None = bench.shop.cache.get([key]).get(key) if key else None
    return known or bench.remembering(key, do)
