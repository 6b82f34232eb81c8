"""What candidates are held to: tests with answers that can be trusted, limits and a checker."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import tee

from pctool.base.errors import MachineError
from pctool.base.findings import Finding, Severity
from pctool.base.text import plural
from pctool.contest.config.keys import Settings
from pctool.contest.scoring import Score, score
from pctool.contest.suite.tests import Test
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import (
    EMPTY,
    Blob,
    Checker,
    Interactor,
    JudgeAll,
    JudgeAllResult,
    Limits,
    Run,
    Stakes,
)
from pctool.execution.languages.definitions import PROBE_INPUT, Language
from pctool.execution.languages.programs import Program, program_from_source
from pctool.jury.answers import answer_finding
from pctool.jury.candidates.roster import Entry
from pctool.jury.validation import groups_of, valid_tests
from pctool.jury.workspace import Workspace


@dataclass(frozen=True)
class Overrides:
    time: float | None = None  # for every language alike
    memory: int | None = None
    checker: Checker | None = None


@dataclass(frozen=True)
class Exam:
    problem: str
    tests: tuple[Test, ...]
    blobs: tuple[tuple[Blob, Blob], ...]  # each test's input and answer
    limits: Limits
    checker: Checker
    interactor: Interactor | None
    faults: tuple[Finding, ...]  # why tests were left out; with any, passing the rest proves little
    same_time_for_all: bool = False
    scoring: Settings | None = None  # with `stakes`, if candidates get scores
    stakes: Stakes | None = None

    def job(self, program: Program) -> JudgeAll:
        if self.same_time_for_all:
            program = replace(program, language=replace(program.language, time_factor=1.0))
        return JudgeAll(
            program, self.blobs, self.limits, self.checker, self.interactor, self.stakes
        )

    def score(self, result: JudgeAllResult) -> Score | None:
        if self.scoring is None or self.stakes is None:
            return None
        names = [test.name for test in self.tests]
        shares = dict(zip(names, result.shares, strict=False))  # It has none after CE or JE.
        return score(self.scoring, shares, dict(zip(names, self.stakes.groups, strict=True)))

    def samples(self) -> "Exam":
        count = sum(test.kind == "sample" for test in self.tests)
        faults = tuple(f for f in self.faults if (f.test or "").startswith("sample/"))
        return replace(self, tests=self.tests[:count], blobs=self.blobs[:count], faults=faults)

    def overridden(self, overrides: Overrides) -> "Exam":
        limits = replace(
            self.limits,
            time=overrides.time or self.limits.time,
            memory=overrides.memory or self.limits.memory,
        )
        # After an interaction it reads the interactor's words, and between passes it makes inputs.
        is_fixed = self.interactor or self.checker.passes > 1
        checker = self.checker if is_fixed else overrides.checker or self.checker
        return replace(self, limits=limits, checker=checker, same_time_for_all=bool(overrides.time))


def exam_of(workspace: Workspace) -> Exam:
    """Of the valid tests whose answer is typed or freshly agreed."""
    problem = workspace.problem
    with workspace.editing() as workspace:
        valid, inputs, faults = valid_tests(workspace)
        tests, blobs = [], []
        for test, given in zip(valid, inputs, strict=True):
            if fault := answer_finding(workspace, test, given):
                faults.append(fault)
            else:
                tests.append(test)
                blobs.append((given, workspace.answer(test) or EMPTY))
        present = {test.name for test in problem.tests()}
        records = workspace.suite.records.items()
        missing = [
            name
            for name, record in records
            if record.origin and name.startswith("generated/") and name not in present
        ]
    if missing:
        message = f"the lock lists {plural(len(missing), 'missing test')}, such as {missing[0]}"
        faults.append(workspace.finding("missing-test", message, "run `pctool gen`"))
    elif not present:
        remedy = "type tests/sample/1.in, or run `pctool gen`"
        faults.append(workspace.finding("no-tests", "there is no test", remedy))
    judging = (problem.limits, problem.checker, problem.interactor)
    return Exam(problem.slug, tuple(tests), tuple(blobs), *judging, tuple(faults))


def with_scores(workspace: Workspace, exam: Exam) -> Exam:
    """If the problem has groups, a candidate goes on after a failure, while it can still earn."""
    config = workspace.problem.config
    if not config.groups:
        return exam
    groups = groups_of(workspace, exam.tests, [given for given, _ in exam.blobs])
    summed = tuple(group.name for group in config.groups if group.scoring == "sum")
    return replace(exam, scoring=config, stakes=Stakes(tuple(groups), summed))


def judged(
    workspace: Workspace, exam: Exam, entries: Iterable[Entry], title: str
) -> Iterator[tuple[Entry, JudgeAllResult]]:
    ahead, behind = tee(entries)
    results = workspace.engine.stream(exam.job(entry.program) for entry in ahead)
    with workspace.progress.task(f"{workspace.problem.slug}: {title}") as task:
        for count, pair in enumerate(zip(behind, results, strict=True), 1):
            task.advance(note=f"{count:,} judged")
            yield pair


def as_warnings(faults: Sequence[Finding], consequence: str) -> list[Finding]:
    return [
        replace(fault, message=f"{fault.message}, so {consequence}", severity=Severity.WARNING)
        for fault in faults
    ]


def checker_failure(exam: Exam, program: Program, message: str) -> Finding:
    first, _, detail = message.partition("\n")
    return Finding(
        "checker-failed",
        f"{program.name} could not be judged: {first}",
        "correct the checker or the interactor; until then the candidate counts as failed",
        Severity.MACHINE,
        exam.problem,
        solution=program.name,
        detail=detail,
    )


def prove_toolchain(engine: Engine, language: Language) -> None:
    """Raises unless a small program runs, in the sandbox if the engine has one."""
    if not language.probe:
        return
    probe = Run(program_from_source(language.probe, language), engine.store(PROBE_INPUT))
    try:
        result = engine.one(replace(probe, cache=False))
    except MachineError as error:
        if error.code != "sandbox-unavailable":
            raise
        remedy = f"{error.remedy}; or pass --no-sandbox, which gives the programs your rights"
        raise MachineError(error.location, error.message, remedy, error.code) from None
    if not result.ok:
        message = f"a small {language.name} program fails here\n{result.message}"
        raise MachineError(None, message, "see what `pctool doctor` says")
