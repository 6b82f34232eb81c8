"""A verdict for a program: a run and a check, or an interaction, in each of a test's passes."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from pctool.base.errors import MachineError
from pctool.execution.jobs import (
    Blob,
    Check,
    Feedback,
    Job,
    Judge,
    JudgeAll,
    JudgeAllResult,
    JudgeResult,
    Stream,
    Verdict,
)
from pctool.execution.judging.checkers import check, for_input, jury_failure
from pctool.execution.judging.interaction import interact
from pctool.execution.judging.output_files import is_output_files, run_for
from pctool.execution.judging.transcript import Transcript
from pctool.execution.process.builds import build
from pctool.execution.process.runs import compile_error, run
from pctool.execution.process.workers import Worker

Result = TypeVar("Result")

_SHOWN_BYTES = 300  # of each input and output, in the transcript of a failed test's passes


def judge(worker: Worker, job: Judge) -> JudgeResult:
    if job.checker.per_input or job.interactor:
        interactor = job.interactor and for_input(job.interactor, job.input)
        job = replace(job, checker=for_input(job.checker, job.input), interactor=interactor)
    if job.passes == 1:
        return _as_last(worker, job, _one_pass(worker, job, ()))
    try:
        return _in_passes(worker, job)
    except MachineError as error:
        if error.code != "sandbox-unavailable":
            raise
        remedy = "install bubblewrap 0.8 or newer, and allow user namespaces: it keeps passes apart"
        raise MachineError(error.location, error.message, remedy, error.code) from None


def _in_passes(worker: Worker, job: Judge) -> JudgeResult:
    """The last pass's result, with the most time and memory that any pass took."""
    done: list[tuple[Judge, JudgeResult]] = []
    feedback: Feedback = ()
    step = job
    for number in range(1, job.passes + 1):
        if job.tells_pass:
            step = replace(step, env={**job.env, "PCTOOL_PASS": str(number)})
        if job.listener and done:
            job.listener("pass", b"")
        result = _heard_pass(worker, step, feedback)
        done.append((step, result))
        if result.next_pass is None:
            break
        step, feedback = replace(job, input=result.next_pass.input), result.next_pass.feedback
    result = _as_last(worker, job, result)
    runs = [each.run for _, each in done]
    peak = replace(result.run, cpu=max(r.cpu for r in runs), memory=max(r.memory for r in runs))
    result = replace(result, run=replace(peak, wall=max(r.wall for r in runs)))
    if result.verdict in (Verdict.AC, Verdict.CE):
        return result
    if job.transcript and not job.interactor:
        result = replace(result, transcript="\n---\n".join(_talk(worker, *each) for each in done))
    return replace(result, message=f"in pass {len(done)}: {result.message}")


def _heard_pass(worker: Worker, job: Judge, feedback: Feedback) -> JudgeResult:
    """Without an interactor, the listener hears the input and the output as the two sides."""
    listener = None if job.interactor else job.listener
    if listener and job.input.size:
        with worker.store.open(job.input) as given:
            listener("reply", given.read())
    result = _one_pass(worker, job, feedback)
    if listener and result.run.stdout.size:
        with worker.store.open(result.run.stdout) as output:
            listener("query", output.read())
    return result


def _talk(worker: Worker, job: Judge, result: JudgeResult) -> str:
    transcript = Transcript()
    sides: dict[Stream, Blob] = {"reply": job.input, "query": result.run.stdout}
    for side, blob in sides.items():
        with worker.store.open(blob) as stream:
            start = stream.read(_SHOWN_BYTES) + b" ..." * (blob.size > _SHOWN_BYTES)
        if start:
            transcript.record(side, start)
    return transcript.text()


def _one_pass(worker: Worker, job: Judge, feedback: Feedback) -> JudgeResult:
    if job.interactor:
        return interact(worker, job, job.interactor, feedback)
    call = run_for(job.run)
    result = _cached(worker, call, lambda: run(worker, call))
    if result.status is Verdict.RTE and is_output_files(job.program):
        return JudgeResult(Verdict.WA, result.stderr.strip(), result)
    if not result.ok:
        return JudgeResult(result.status, result.message, result)
    # A built-in checker is quicker than a look-up.
    worth_caching = job.cache and job.checker.program is not None
    answer = result.stdout if job.is_own_answer else job.answer
    question = Check(job.checker, job.input, result.stdout, answer, feedback, cache=worth_caching)
    said = _cached(worker, question, lambda: check(worker, question))
    return JudgeResult(
        said.verdict, said.message, result, said.line, share=said.share, next_pass=said.next_pass
    )


def _as_last(worker: Worker, job: Judge, result: JudgeResult) -> JudgeResult:
    if result.next_pass is None:
        return result
    program = (job.interactor or job.checker).program
    assert program is not None
    cause = f"asks for pass {job.passes + 1}, but `passes` in problem.yaml is {job.passes}"
    fault = jury_failure(worker, "interactor" if job.interactor else "checker", program, cause)
    return JudgeResult(Verdict.JE, fault.message, result.run)


def judge_all(worker: Worker, job: JudgeAll) -> JudgeAllResult:
    built = build(worker, job.program)
    if not built.ok:
        return JudgeAllResult(Verdict.CE, compile_error(built).message, 0, 0.0, 0.0)
    cpu = memory = 0.0
    verdict, message, passed = Verdict.AC, "", len(job.tests)
    shares, lost = [0.0] * len(job.tests), set[str]()
    for index, test in enumerate(job.tests):
        groups = job.stakes.groups[index] if job.stakes else ()
        if verdict is not Verdict.AC and lost.issuperset(groups):
            continue
        judges = job.checker, job.interactor
        one = Judge(job.program, *test, job.limits, *judges, transcript=False, cache=False)
        result = judge(worker, one)
        cpu, memory = max(cpu, result.run.cpu), max(memory, result.run.memory)
        shares[index] = 1.0 if result.verdict is Verdict.AC else result.share
        if result.verdict is Verdict.JE:
            return JudgeAllResult(result.verdict, result.message, index, cpu, memory)
        if result.verdict is not Verdict.AC and verdict is Verdict.AC:
            verdict, message, passed = result.verdict, result.message, index
        if job.stakes and not shares[index]:
            lost.update(set(groups).difference(job.stakes.summed))
    return JudgeAllResult(
        verdict, message, passed, cpu, memory, tuple(shares if job.stakes else ())
    )


def _cached(worker: Worker, step: Job[Result], do: Callable[[], Result]) -> Result:
    key = worker.shared.keys.of_job(step)
    known: Result | None = worker.shared.cache.get([key]).get(key) if key else None
    return known or worker.remembering(key, do)
