"""One judging of the package's own tests: who is fit for the search, and the time limit."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pctool.base.files import copy_atomically
from pctool.contest.solutions import Solution
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import EMPTY, Blob, JudgeResult, RunResult, Verdict
from pctool.jury.agreement import agree
from pctool.jury.check.results import CheckedTest, Judged
from pctool.workflows.audit.omissions import build_faults, left_out, refusal
from pctool.workflows.audit.work_copy import WorkCopy

# While the limit is still to be derived. An accepted submission gets TIME_FACTOR times this.
PROVISIONAL_SECONDS = 5.0

_FAILURES_WANTED, _LATE_RUNS = 2, 3
_PYTHON_SECONDS = 1.0
_PER_WORKER = 4
_OTHER_PYTHON = re.compile(
    r"^(ModuleNotFoundError|ImportError|AttributeError: module |ValueError: Exceeds the limit ).*",
    re.MULTILINE,
)

Results = Mapping[str, JudgeResult]


@dataclass(frozen=True)
class Judging:
    copy: WorkCopy  # with the time limit
    is_derived: bool
    tests: tuple[CheckedTest, ...]  # valid, with an answer that some accepted submission passes
    misanswered: tuple[CheckedTest, ...]  # that every accepted submission is wrong on
    unanswered: tuple[Blob, ...]  # with no answer in the package, and none that is agreed
    accepted: tuple[Judged, ...]
    must_fail: tuple[Judged, ...]
    unrun: Mapping[Path, str]

    @property
    def limit(self) -> float:
        return self.copy.problem.config.time_limit

    @property
    def right(self) -> list[Judged]:
        """The accepted submissions that are right wherever they finish."""
        return [each for each in self.accepted if set(each.failures.values()) <= {Verdict.TLE}]

    @property
    def writers(self) -> list[Judged]:
        """Those that answer new tests. A slow one would keep all large tests out."""
        finished = [each for each in self.right if not each.failures]
        quick = [each for each in finished if peak(each) <= self.limit]
        return (
            [each for each in quick if not self.may_need_pypy(each.solution)] or quick or finished
        )

    def may_need_pypy(self, solution: Solution) -> bool:
        """Samples alone do not show that CPython is quick enough for large inputs."""
        return is_python(solution) and all(each.test.kind == "sample" for each in self.tests)


def peak(judged: Judged) -> float:
    return max((result.run.cpu for result in judged.results.values()), default=0.0)


def is_python(solution: Solution) -> bool:
    return solution.program.language.family == "python"


def secret_failures(judged: Judged) -> list[str]:
    return [name for name in judged.failures if not name.startswith("sample/")]


def judge_present_tests(
    copy: WorkCopy, inputs: Mapping[Test, Blob], invalid: frozenset[Test], limit: float | None
) -> Judging:
    copy, unrun = _built(copy.with_config(time_limit=limit or PROVISIONAL_SECONDS))
    every, unanswered, bare_runs = _answered(copy, inputs, invalid)
    every.sort(key=lambda each: each.input.size)
    tests = [each for each in every if each.test not in invalid]
    accepted = []
    for writer in copy.problem.writers:
        judged = judged_until(copy, writer, tests, lambda results: _is_too_slow(results, limit))
        if cause := other_python(writer, bare_runs[writer.name]) or _obstacle(copy, judged):
            unrun[copy.origin(writer.path)] = cause
        else:
            accepted.append(judged)
    _require_answers(copy, tests, accepted)
    misanswered = [each for each in tests if _fails_all(each, accepted)]
    tests = [each for each in tests if each not in misanswered]
    names = {each.test.name for each in tests}
    accepted = [
        Judged(each.solution, {name: r for name, r in each.results.items() if name in names})
        for each in accepted
    ]
    copy = copy.with_config(time_limit=limit or copy.package.derived_limit(slowest(accepted)))
    must_fail = []
    for solution in (each for each in copy.problem.solutions if each.role != "writer"):
        ordered = every[::-1] if solution.role == "slow" else every
        judged = judged_until(copy, solution, ordered, _fails_enough)
        if cause := _needs_other_python(judged):
            unrun[copy.origin(solution.path)] = cause
        else:
            must_fail.append(judged)
    return Judging(
        copy,
        limit is None,
        tuple(tests),
        tuple(misanswered),
        tuple(unanswered),
        tuple(accepted),
        tuple(must_fail),
        unrun,
    )


def slowest(accepted: Sequence[Judged]) -> float:
    """Judges run Python on PyPy, so its time here counts only so far, if there are others."""
    has_others = not all(is_python(each.solution) for each in accepted)
    times = (
        min(peak(each), _PYTHON_SECONDS) if has_others and is_python(each.solution) else peak(each)
        for each in accepted
    )
    return max(times, default=0.0)


def judged_until(
    copy: WorkCopy,
    solution: Solution,
    tests: Sequence[CheckedTest],
    is_enough: Callable[[Results], bool],
) -> Judged:
    workspace, results = copy.workspace, dict[str, JudgeResult]()
    jobs = copy.engine.jobs
    at_once = min(jobs, _FAILURES_WANTED) if solution.role == "slow" else jobs
    with copy.progress.task(f"{copy.problem.slug}: {solution.name}", len(tests)) as task:
        done = 0
        while done < len(tests) and not is_enough(results):
            is_quick = results and next(reversed(results.values())).run.wall < 0.1
            chunk = tests[done : done + at_once * (_PER_WORKER if is_quick else 1)]
            judgings = [workspace.judge_job(solution.program, t.input, t.answer) for t in chunk]
            results |= zip((t.test.name for t in chunk), copy.engine.run(judgings), strict=True)
            done += len(chunk)
            task.advance(len(chunk))
    return Judged(solution, results)


def _is_too_slow(results: Results, limit: float | None) -> bool:
    late = sum(limit is not None and result.run.cpu > limit for result in results.values())
    return late >= _LATE_RUNS or any(r.verdict is Verdict.TLE for r in results.values())


def _fails_enough(results: Results) -> bool:
    failed = (name for name, result in results.items() if result.verdict is not Verdict.AC)
    return sum(not name.startswith("sample/") for name in failed) >= _FAILURES_WANTED


def _fails_all(each: CheckedTest, accepted: Sequence[Judged]) -> bool:
    verdicts = [judged.failures.get(each.test.name) for judged in accepted]
    return len(verdicts) > 1 and set(verdicts) == {Verdict.WA}


def _require_answers(
    copy: WorkCopy, tests: Sequence[CheckedTest], accepted: Sequence[Judged]
) -> None:
    """A checker that follows an interactor may read the answer, and no output stands in for it."""
    if not (copy.problem.interactor and copy.problem.checker.program and accepted):
        return
    for name in (each.test.name for each in tests if each.test.answer_path() is None):
        if all(judged.failures.get(name) in (Verdict.WA, Verdict.JE) for judged in accepted):
            raise refusal(copy.package.path, "it lacks the answer files that its checker reads")


def _built(copy: WorkCopy) -> tuple[WorkCopy, dict[Path, str]]:
    """With the submissions that compile, and why each of the others cannot be run."""
    problem, unrun = copy.problem, left_out(copy.package, "solution")
    talker = problem.interactor.program if problem.interactor else None
    judges = [program for program in (problem.checker.program, talker) if program]
    faults = build_faults(copy, [*judges, *(each.program for each in problem.solutions)])
    for program, fault in zip(judges, faults, strict=False):
        if fault:
            raise refusal(copy.origin(problem.path / program.name), fault)
    own = dict(zip((s.name for s in problem.solutions), faults[len(judges) :], strict=True))
    unrun |= {copy.origin(s.path): cause for s in problem.solutions if (cause := own[s.name])}
    return copy.with_solutions(s for s in problem.solutions if not own[s.name]), unrun


def _answered(
    copy: WorkCopy, inputs: Mapping[Test, Blob], invalid: frozenset[Test]
) -> tuple[list[CheckedTest], list[Blob], Mapping[str, list[RunResult]]]:
    """Where the package has no answer, as Polygon's standard one, the agreed one stands in.

    A submission that does not finish has no say, and is then judged as on any other test.
    The last result is each accepted submission's failed runs on the tests without an answer.
    """
    workspace, unanswered = copy.workspace, []
    runs: dict[str, list[RunResult]] = {each.name: [] for each in copy.problem.writers}
    bare = [test for test in inputs if test.answer_path() is None and test not in invalid]
    if not copy.problem.interactor:
        for test, poll in zip(bare, agree(workspace, [inputs[test] for test in bare]), strict=True):
            for vote in poll.votes:
                runs[vote.solution.name] += [vote.run] * (not vote.run.ok)
            is_agreed = all(vote.verdict is Verdict.AC for vote in poll.votes if vote.run.ok)
            if is_agreed and poll.answer and workspace.is_text(poll.answer):
                copy_atomically(workspace.path(poll.answer), test.ans_path)
            else:
                unanswered.append(inputs[test])
    tests = [
        CheckedTest(test, given, answer or EMPTY, ())
        for test, given in inputs.items()
        if (answer := workspace.answer(test)) or copy.problem.interactor
    ]
    return tests, unanswered, runs


def other_python(solution: Solution, runs: Iterable[RunResult]) -> str | None:
    """How these runs show that it needs one with more modules, or of another version."""
    said = (run.stderr for run in runs)
    error = next(filter(None, map(_OTHER_PYTHON.search, said)), None)
    return f"it fails here: {error[0][:200]}" if error and is_python(solution) else None


def _needs_other_python(judged: Judged) -> str | None:
    return other_python(judged.solution, (judged.results[name].run for name in judged.failures))


def _obstacle(copy: WorkCopy, judged: Judged) -> str | None:
    """A cause of its failures that lies with this machine, or with how the problem is scored."""
    failed = [judged.results[name] for name in judged.failures]
    if any(result.share for result in failed):
        return "it earns only a part of a test's points"
    if not failed or not is_python(judged.solution):
        return None
    if cause := _needs_other_python(judged):
        return cause
    # In the legacy format, a .py file that names no version was Python 2.
    first_line = judged.solution.program.source.partition("\n")[0]
    is_unmarked = copy.package.is_legacy and not (first_line[:2] == "#!" and "3" in first_line)
    wrong = sum(result.verdict in (Verdict.WA, Verdict.RTE) for result in failed)
    is_hopeless = wrong > 1 and wrong >= 0.9 * len(judged.results)
    if is_unmarked and is_hopeless and copy.origin(judged.solution.path).suffix != ".py3":
        return "it fails nearly every test as Python 3, so it may be Python 2"
    return None
