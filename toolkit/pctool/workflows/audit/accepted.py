"""Accepted submissions that are wrong, crash or are too slow, on a test or on a new input."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pctool.base.findings import Finding
from pctool.base.text import plural
from pctool.contest.solutions import Solution
from pctool.execution.jobs import EMPTY, Blob, Check, Checker, JudgeResult, RunResult, Verdict
from pctool.jury.agreement import Consensus, Vote, agree, camps, vote_of
from pctool.jury.check.results import CheckedTest, Judged
from pctool.jury.difference import difference, head, labelled
from pctool.jury.disputes import explain
from pctool.workflows.audit.present_tests import Judging, is_python, other_python, peak
from pctool.workflows.audit.shrinking import Shrinker
from pctool.workflows.audit.work_copy import TIME_FACTOR

VOUCHED = "an input that passes validation"
UNVOUCHED = "an input that nothing has validated"

_USUAL_TOLERANCE = 1e-5
_WORTH_SHRINKING_BYTES = 200  # the fuzzer has been at it already
_PYPY = "judges often run Python on PyPy, which is quicker, and packs lists of numbers"
_TOO_DEEP = re.compile(r"^RecursionError\b", re.MULTILINE)
_CORRECT = "correct the submission, or the validator if this input should not be valid"


def present_test_findings(judging: Judging, shrinker: Shrinker) -> Iterator[Finding]:
    copy, tests = judging.copy, {each.test.name: each for each in judging.tests}
    if judging.misanswered:
        yield _misanswered_finding(judging, judging.misanswered)
    for judged in judging.accepted:
        wrong = [name for name, verdict in judged.failures.items() if verdict is not Verdict.TLE]
        wrong.sort(key=lambda name: bool(_excuse(judged.solution, judged.results[name])))
        if wrong:
            yield _failure_finding(judging, shrinker, judged, tests[wrong[0]], len(wrong) - 1)
        elif judged.failures or peak(judged) > judging.limit:
            name, result = max(judged.results.items(), key=lambda pair: pair[1].run.wall)
            shown, solution = copy.test_name(tests[name].test), judged.solution
            is_error = _is_surely_late(judging, result.run) and not is_python(solution)
            remedy = _PYPY if is_python(solution) else "time it on the judge's machine"
            message = f"{_lateness(judging, result.run)}, on {shown}"
            code = "solution-failed" if is_error else "thin-margin"
            yield copy.about(solution, code, message, remedy, is_error=is_error, test=shown)


def _misanswered_finding(judging: Judging, tests: Sequence[CheckedTest]) -> Finding:
    copy, first = judging.copy, tests[0]
    job = copy.workspace.judge_job(judging.accepted[0].solution.program, first.input, first.answer)
    result = copy.engine.one(job)
    others = f", and on {plural(len(tests) - 1, 'other')}" * (len(tests) > 1)
    detail = [result.message]
    if not copy.problem.has_interaction:
        detail += difference(copy.workspace, result.run.stdout, first.answer)
    return copy.finding(
        "wrong-answer",
        f"every accepted submission gets WA on this test{others}",
        "correct its answer, or the output validator",
        copy.test_path(first.test),
        True,
        detail,
        test=copy.test_name(first.test),
    )


def _failure_finding(
    judging: Judging, shrinker: Shrinker, judged: Judged, each: CheckedTest, others: int
) -> Finding:
    copy, solution, result = judging.copy, judged.solution, judged.results[each.test.name]
    name, verdict = copy.test_name(each.test), result.verdict
    detail = [vote_of(solution, result).message]
    if verdict is Verdict.WA and not copy.problem.has_interaction:
        detail += difference(copy.workspace, result.run.stdout, each.answer)
    if judging.writers and verdict in (Verdict.WA, Verdict.RTE):
        poll = _shrunk(shrinker, each.input, (_quickest(judging), solution))
        if poll.question.input != each.input:
            detail = [detail[0], "shrunk, it is:", *_described(judging, poll)]
    message = f"this accepted submission gets {verdict} on {name}"
    if excuse := _excuse(solution, result):
        return copy.about(solution, "thin-margin", message, excuse, test=name, detail=detail)
    return copy.about(
        solution,
        {Verdict.WA: "wrong-answer", Verdict.JE: "checker-failed"}.get(verdict, "solution-failed"),
        message + f" and fails {plural(others, 'more test')}" * bool(others),
        "correct the output validator" if verdict is Verdict.JE else "correct it, or move it",
        is_error=True,
        test=name,
        detail=detail,
    )


def _excuse(solution: Solution, result: JudgeResult | Vote) -> str | None:
    """Why the judge's Python may pass where ours fails."""
    if not is_python(solution) or result.run.ok:
        return None
    if result.verdict is Verdict.MLE:
        return _PYPY
    if _TOO_DEEP.search(result.run.stderr):
        return "run it on the judge's Python, as PyPy recurses deeper than CPython"
    if other_python(solution, [result.run]):
        return "run it on the judge's Python, which may have other modules or another version"
    return None


def _quickest(judging: Judging) -> Solution:
    return min(judging.writers, key=peak).solution


def _is_surely_late(judging: Judging, run: RunResult) -> bool:
    """A run that waits, or that a busy machine starves, is stopped with little CPU time used."""
    return not judging.is_derived and run.cpu >= judging.limit * TIME_FACTOR


def _lateness(judging: Judging, run: RunResult) -> str:
    limit = f"the {'derived ' * judging.is_derived}limit of {judging.limit:g} s"
    if run.status is Verdict.TLE and run.cpu < judging.limit:
        return f"this accepted submission was stopped, as it {run.message}"
    over = "over " * (run.status is Verdict.TLE)
    return f"this accepted submission takes {over}{run.cpu:.1f} s, against {limit}"


def _split(poll: Consensus) -> frozenset[object]:
    """Who is wrong depends on whose output is the reference, so only that they differ counts."""
    failures = ((v.solution.name, v.verdict) for v in poll.votes if not v.run.ok)
    is_judged = not any(vote.verdict is Verdict.JE for vote in poll.votes)
    return frozenset({("disputed", poll.disputed), ("judged", is_judged), *failures})


def _shrunk(shrinker: Shrinker, start: Blob, voters: Sequence[Solution]) -> Consensus:
    workspace = shrinker.workspace
    [first] = agree(workspace, [start], voters)
    if first.agreed or any(vote.verdict is Verdict.TLE for vote in first.votes):
        return first

    def alike(inputs: Sequence[Blob]) -> list[bool]:
        return [_split(poll) == _split(first) for poll in agree(workspace, inputs, voters)]

    return agree(workspace, [shrinker.shrunk(start, alike)], voters)[0]


def _described(judging: Judging, poll: Consensus) -> list[str]:
    workspace, given = judging.copy.workspace, poll.question.input
    if poll.disputed and not workspace.problem.has_interaction:
        lines = explain(workspace, poll, thorough=False).splitlines()
    else:
        said = next((vote.message for vote in poll.votes if vote.verdict is not Verdict.AC), "")
        lines = [*labelled("input", head(workspace, given)), said]
    return [*lines, judging.copy.saved(given)]


def new_input_findings(
    judging: Judging, shrinker: Shrinker, inputs: Sequence[Blob], voters: Sequence[Solution]
) -> Iterator[Finding]:
    """One for each submission and kind of fault, on the shortest input that shows it."""
    told: set[tuple[str, str | None]] = set()
    for given in sorted(inputs, key=lambda blob: blob.size):
        [poll] = agree(shrinker.workspace, [given], voters)
        # A slow submission need only be right where it finishes.
        present = [v.solution for v in poll.votes if v.solution.role == "writer" or v.run.ok]
        if given.size > _WORTH_SHRINKING_BYTES:
            poll = _shrunk(shrinker, given, present)
        else:
            [poll] = agree(shrinker.workspace, [given], present)
        for finding in _poll_findings(judging, poll, shrinker.is_vouched):
            if (finding.code, finding.solution) not in told:
                told.add((finding.code, finding.solution))
                yield shrinker.habits.remarked(finding, poll.question.input)


def _poll_findings(judging: Judging, poll: Consensus, is_vouched: bool) -> Iterator[Finding]:
    copy, where = judging.copy, VOUCHED if is_vouched else UNVOUCHED
    given, is_talk = poll.question.input, copy.problem.has_interaction
    dissent = _dissent(judging, poll)
    for vote in poll.votes:
        if vote.verdict is Verdict.AC or vote in dissent:
            continue
        code, remedy, is_error = "solution-failed", _CORRECT, is_vouched
        message, said = f"this accepted submission gets {vote.verdict} on {where}", vote.message
        if vote.verdict is Verdict.TLE:
            message, said = f"{_lateness(judging, vote.run)}, on {where}", ""
            is_error &= _is_surely_late(judging, vote.run) and _was_quick(judging, vote.solution)
            code = code if is_error else "thin-margin"
        elif excuse := _excuse(vote.solution, vote):
            code, remedy, is_error = "thin-margin", excuse, False
        elif vote.verdict is Verdict.JE:
            code, remedy = "checker-failed", "correct the output validator, or the submission"
            message = f"the output validator fails on this submission's output for {where}"
        detail = [*labelled("input", head(copy.workspace, given)), said, copy.saved(given)]
        yield copy.about(vote.solution, code, message, remedy, is_error=is_error, detail=detail)
    if poll.disputed and not is_talk:
        yield _disagreement(judging, poll, is_vouched)
    elif dissent:
        votes = tuple(v for v in poll.votes if v.verdict is Verdict.AC or v in dissent)
        yield _disagreement(judging, replace(poll, votes=votes), is_vouched)


def _dissent(judging: Judging, poll: Consensus) -> list[Vote]:
    """Those whose WA says only that another's output, taken as the answer, differs from theirs."""
    workspace, wrong = judging.copy.workspace, [v for v in poll.votes if v.verdict is Verdict.WA]
    if not workspace.problem.has_interaction:
        return wrong
    if workspace.problem.interactor or all(v.verdict is not Verdict.AC for v in poll.votes):
        return []
    jobs = [workspace.judge_job(v.solution.program, poll.question.input, EMPTY) for v in wrong]
    alone = workspace.engine.run([replace(job, is_own_answer=True) for job in jobs])
    return [v for v, result in zip(wrong, alone, strict=True) if result.verdict is Verdict.AC]


def _was_quick(judging: Judging, solution: Solution) -> bool:
    """Python that needs much of the limit on the tests may be meant for PyPy."""
    own = (each for each in judging.accepted if each.solution.name == solution.name)
    is_quick = not is_python(solution) or all(peak(each) <= judging.limit / 2 for each in own)
    return is_quick and not judging.may_need_pypy(solution)


def _disagreement(judging: Judging, poll: Consensus, is_vouched: bool) -> Finding:
    copy, where = judging.copy, VOUCHED if is_vouched else UNVOUCHED
    sides = sorted(filter(None, camps(copy.workspace, poll)), key=len)
    accepted = [[v for v in side if v.solution.role == "writer"] for side in sides]
    odd: Solution | None = sides[0][0].solution
    is_error = is_vouched
    remedy = "correct the one that is wrong, or the validator if this input should not be valid"
    if poll.second_run:
        message = f"this accepted submission gives another answer when run again on {where}"
    elif len(sides) == 1:
        message = f"the output validator rejects what the accepted submissions print for {where}"
        odd, remedy = None, "correct them or the output validator, or the input validator"
    elif sum(map(bool, accepted)) == 1:
        odd = next(side for side, own in zip(sides, accepted, strict=True) if not own)[0].solution
        message, is_error = f"this slow submission disagrees with the accepted on {where}", False
    else:
        fewest, second, *_ = sorted(filter(None, accepted), key=len)
        # With several passes, those that differ from the reference need not agree with each other.
        is_minority = len(fewest) < len(second) and not copy.problem.has_interaction
        odd = fewest[0].solution if is_minority else None
        message = f"accepted submissions disagree on {where}"
        message += "; this one is in the minority, though it may be right" * (odd is not None)
        if _are_close(judging, poll, [vote for side in sides for vote in side]):
            message = f"accepted submissions differ on {where}, by about the tolerance"
            remedy, is_error = "have them compute and print more digits", False
    detail = _described(judging, poll)
    if odd is None:
        return copy.finding("disagreement", message, remedy, is_error=is_error, detail=detail)
    return copy.about(odd, "disagreement", message, remedy, is_error=is_error, detail=detail)


def _are_close(judging: Judging, poll: Consensus, votes: Sequence[Vote]) -> bool:
    """Two outputs that are each within the tolerance may differ by twice that."""
    workspace, own = judging.copy.workspace, judging.copy.problem.checker
    if poll.answer is None:
        return False
    if own.kind == "float":
        absolute, relative = (each and 2 * each for each in (own.absolute, own.relative))
        checker = replace(own, absolute=absolute, relative=relative)
    elif own.program and b"." in head(workspace, poll.answer):
        checker = Checker("float", _USUAL_TOLERANCE, _USUAL_TOLERANCE)
    else:
        return False
    jobs = [Check(checker, poll.question.input, vote.run.stdout, poll.answer) for vote in votes]
    return all(result.verdict is Verdict.AC for result in workspace.engine.run(jobs))
