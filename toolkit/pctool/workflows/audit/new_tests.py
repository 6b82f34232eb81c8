"""The tests that the search found, and which of them would bring the package a new fault."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from pctool.base.files import copy_atomically
from pctool.base.findings import Finding, Severity
from pctool.contest.folders import visible_entries
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import EMPTY, MIB, Blob, Check, JudgeResult, Verdict
from pctool.formats.imports.solutions import ANY
from pctool.fuzz.suite.disagreements import FOLDER as DISAGREEMENTS
from pctool.jury.agreement import agree, record
from pctool.jury.check.results import CheckedTest, Judged
from pctool.jury.validation import invalidities
from pctool.workflows.audit.habits import Habits
from pctool.workflows.audit.present_tests import (
    Judging,
    Results,
    judged_until,
    peak,
    slowest,
)
from pctool.workflows.audit.work_copy import WorkCopy

_KINDS = ("kill", "settled", "bound", "mutant")  # the tests that go first
_USUAL_OUTPUT_MIB = 8
_CAUTION = 0.8  # of the time that would change the limit, as the next run may be slower


@dataclass
class Vetting:
    tests: list[CheckedTest]  # the weightiest first
    writers: list[Judged]  # their runs on these
    withheld: dict[str, str] = field(default_factory=dict)  # why, by the test's name
    disputed: list[Blob] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def kept(self) -> list[CheckedTest]:
        return [each for each in self.tests if each.test.name not in self.withheld]


def _found(copy: WorkCopy) -> list[Test]:
    return [test for test in copy.problem.tests() if test.kind == "found"]


def answer_anew(copy: WorkCopy) -> None:
    """What an earlier audit found stays only if the package, as it is now, allows and agrees."""
    with copy.workspace.editing() as workspace:
        tests = _found(copy)
        inputs = {test: workspace.input(test) for test in tests}
        faults = invalidities(workspace, list(inputs.values()))
        valid = [test for test, fault in zip(tests, faults, strict=True) if not fault]
        polls = dict(zip(valid, agree(workspace, [inputs[test] for test in valid]), strict=True))
        for test in tests:
            poll = polls.get(test)
            if poll and poll.agreed and workspace.is_text(poll.answer or EMPTY):
                record(workspace, test, poll)
                continue
            if poll and not poll.agreed:
                _keep_for_study(copy, inputs[test])
            workspace.suite.remove(test)
        workspace.suite.commit()


def _keep_for_study(copy: WorkCopy, given: Blob) -> None:
    path = copy.problem.path / DISAGREEMENTS / f"{given.digest[:8]}.in"
    copy_atomically(copy.engine.path(given), path)


def disputed_inputs(copy: WorkCopy) -> list[Blob]:
    """The valid ones on which the search, or an earlier one, saw the submissions at odds."""
    paths = visible_entries(copy.problem.path / DISAGREEMENTS)
    inputs = [copy.engine.store_file(path) for path in paths]
    faults = invalidities(copy.workspace, inputs)
    return [given for given, fault in zip(inputs, faults, strict=True) if not fault]


def vet(judging: Judging, copy: WorkCopy, needed: Sequence[str]) -> Vetting:
    """`needed` names the new tests that fail a submission which passes the package's own."""
    workspace, own = copy.workspace, {each.input for each in judging.tests}
    found = [(test, workspace.input(test)) for test in sorted(_found(copy), key=_weight)]
    tests = [
        CheckedTest(test, given, workspace.answer(test) or EMPTY, ())
        for test, given in found
        if given not in own
    ]
    polls = agree(workspace, [each.input for each in tests])
    writers = [
        Judged(
            writer,
            {
                each.test.name: JudgeResult(poll.votes[at].verdict, "", poll.votes[at].run)
                for each, poll in zip(tests, polls, strict=True)
            },
        )
        for at, writer in enumerate(copy.problem.writers)
    ]
    vetting = Vetting(tests, writers)
    _ask_the_slow(judging, vetting)
    _hold_to_the_limit(judging, vetting, needed)
    _hold_to_the_sizes(judging, vetting)
    return vetting


def _weight(test: Test) -> tuple[int, str]:
    kind = test.stem.partition("-")[0]
    return _KINDS.index(kind) if kind in _KINDS else len(_KINDS), test.stem


def _ask_the_slow(judging: Judging, vetting: Vetting) -> None:
    """Accepted submissions that sat the search out still have their say, as far as they get."""
    searching = {each.solution.name for each in judging.writers}
    tests = sorted(vetting.tests, key=lambda each: each.input.size)

    def is_late(results: Results) -> bool:
        return any(r.verdict is Verdict.TLE or r.run.cpu > judging.limit for r in results.values())

    others = [
        judged_until(judging.copy, each.solution, tests, is_late)
        for each in judging.right
        if each.solution.name not in searching
    ]
    for judged in (*vetting.writers, *others):
        for each in tests:
            verdict = judged.failures.get(each.test.name)
            if verdict and (verdict is not Verdict.TLE or judged not in others):
                vetting.withheld[each.test.name] = f"{judged.solution.name} gets {verdict}"
                vetting.disputed.append(each.input)
    for judged in others:
        if judging.may_need_pypy(judged.solution) and is_late(judged.results):
            name = max(judged.results, key=lambda name: judged.results[name].run.cpu)
            message = (
                f"on CPython, this accepted submission is over the {judging.limit:g} s limit on "
                f"the new test {name.removeprefix('found/')}"
            )
            remedy = "time it on the judge's Python"
            finding = judging.copy.about(judged.solution, "thin-margin", message, remedy)
            vetting.findings.append(finding)


def _hold_to_the_limit(judging: Judging, vetting: Vetting, needed: Sequence[str]) -> None:
    """A test that is slower than all others can raise a derived limit, or break a given one."""
    copy, limit = judging.copy, judging.limit
    roomy = max(_CAUTION * limit / copy.package.multiplier, *map(peak, judging.writers))
    # A higher limit does harm only if it lets a submission through.
    may_rise = judging.is_derived and not any(
        Verdict.TLE in each.failures.values() for each in judging.must_fail
    )
    runs = [
        (result.run.cpu, judged.solution, name)
        for judged in vetting.writers
        for name, result in judged.results.items()
    ]
    for seconds, solution, name in runs:
        most = limit if name in needed and not judging.is_derived else roomy
        if seconds > most and not may_rise:
            why = f"{solution.name} takes {seconds:.2f} s, which is too near the time limit"
            vetting.withheld.setdefault(name, why)
    if not runs or may_rise:
        return
    seconds, solution, name = max(runs, key=lambda run: run[0])
    if seconds > max(limit / 2, 1.5 * roomy):
        given = next(each.input for each in vetting.tests if each.test.name == name)
        message = (
            f"this accepted submission takes {seconds:.2f} s of the {limit:g} s limit on a new "
            f"input, and no test takes any over {max(map(peak, judging.writers)):.2f} s"
        )
        remedy = "see whether the time limit leaves room for such a test"
        vetting.findings.append(
            copy.about(solution, "thin-margin", message, remedy, detail=[copy.saved(given)])
        )


def _hold_to_the_sizes(judging: Judging, vetting: Vetting) -> None:
    """The jury's tools warn of an empty file, and of an answer over half the output limit."""
    copy = judging.copy
    is_given = copy.package.imported.settings.get("output_limit")
    limit = (copy.problem.limits.output if is_given else _USUAL_OUTPUT_MIB) * MIB
    most = max([limit // 2, *(each.answer.size for each in judging.tests)])
    for each in vetting.tests:
        if each.answer.size > most:
            vetting.withheld.setdefault(each.test.name, "its answer is too near the output limit")
        elif not each.input.size:
            vetting.withheld.setdefault(each.test.name, "its input is empty")


def hold_to_the_habits(habits: Habits, vetting: Vetting, needed: Sequence[str]) -> set[str]:
    """The stems of those that are withheld for it.

    A survivor passes just because the tests lack some case, so its new test stays.
    """
    others = (each for each in vetting.tests if each.test.name not in needed)
    breaches = {each.test: breach for each in others if (breach := habits.breach(each.input))}
    for test, breach in breaches.items():
        why = f"it breaks a habit of the package's tests: {breach}"
        vetting.withheld.setdefault(test.name, why)
    if breaches:
        vetting.findings.append(habits.finding(breaches))
    return {test.stem for test in breaches}


def hold_while_in_doubt(faults: Sequence[Finding], vetting: Vetting, needed: Sequence[str]) -> None:
    """Accepted submissions that fail on a new input may show a rule that the validators lack."""
    if any(each.severity > Severity.WARNING and each.test is None for each in faults):
        why = "an accepted submission fails on a new input, so the validators may lack a rule"
        for name in {each.test.name for each in vetting.tests}.difference(needed):
            vetting.withheld.setdefault(name, why)


def hold_to_the_verdicts(judging: Judging, vetting: Vetting, needed: Sequence[str]) -> None:
    """A submission may fail only in the way that its folder says, which the jury's tools check."""
    copy = judging.copy
    for present in judging.must_fail:
        solution, allowed = present.solution, copy.permitted(present.solution)
        # In the legacy format only its first failure counts, and new tests come last.
        if allowed >= ANY or (copy.package.is_legacy and present.failures):
            continue
        judged = judged_until(copy, solution, vetting.kept, partial(_is_decided, copy, allowed))
        for name, verdict in judged.failures.items():
            if verdict in allowed and copy.package.is_legacy:
                break
            if verdict in allowed:
                continue
            if name not in needed:
                vetting.withheld[name] = f"{solution.name} gets {verdict}, which it may not"
                continue
            message = f"it gets {verdict} on the new test {name.removeprefix('found/')}"
            remedy = "move it to where that verdict is allowed"
            vetting.findings.append(copy.about(solution, "unexpected-verdict", message, remedy))


def _is_decided(copy: WorkCopy, allowed: frozenset[str], results: Results) -> bool:
    verdicts = {result.verdict for result in results.values()} - {Verdict.AC}
    return copy.package.is_legacy and bool(verdicts & allowed)


def tidy_answer(copy: WorkCopy, each: CheckedTest) -> bytes:
    """Without the stray spaces that the jury's tools warn of, unless the checker minds."""
    engine, printed = copy.engine, copy.engine.read(each.answer)
    tidy = b"".join(line.rstrip(b" ") + b"\n" for line in printed.rstrip(b" \n").split(b"\n"))
    if tidy == printed or not printed.strip() or copy.problem.has_interaction:
        return printed
    sides = (each.answer, engine.store(tidy))
    checks = [Check(copy.problem.checker, each.input, *pair) for pair in (sides, sides[::-1])]
    return tidy if all(result.verdict is Verdict.AC for result in engine.run(checks)) else printed


def new_limit(judging: Judging, vetting: Vetting) -> float:
    """The limit that the package's tools would derive once the kept tests are in it."""
    names = {each.test.name for each in vetting.kept}
    kept = [
        Judged(each.solution, {name: r for name, r in each.results.items() if name in names})
        for each in vetting.writers
    ]
    return max(judging.limit, judging.copy.package.derived_limit(slowest(kept)))
