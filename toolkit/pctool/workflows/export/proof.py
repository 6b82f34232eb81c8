"""Judging with a package as its judge would, to see that each solution keeps verdict and score."""

import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from pctool.base.findings import Finding
from pctool.contest.scoring import share_of
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import (
    MIB,
    Blob,
    Build,
    Check,
    CheckResult,
    Job,
    Judge,
    JudgeResult,
    Limits,
    RunResult,
    Validate,
    Verdict,
)
from pctool.execution.languages.outside import surroundings_of
from pctool.execution.languages.programs import Program
from pctool.formats.export.content import Content, bytes_of
from pctool.formats.export.judging import Judging, PackagedTest, inferred_limit
from pctool.formats.export.package import Checked, Judged, Package
from pctool.formats.export.programs.solutions import SET_ASIDE
from pctool.jury.check.results import CheckReport
from pctool.jury.workspace import Workspace

Result = JudgeResult | CheckResult

_NOWHERE = Path("/nonexistent/package")
_SELF_CONTAINED = (
    "a judge builds it with its own command, from the package's files alone: "
    "keep what it needs beside it, and name no path, flag or variable of this machine"
)


@dataclass(frozen=True)
class _Case:
    """A test of the package, and the problem's own test that has its input."""

    packaged: PackagedTest
    input: Blob
    answer: Blob
    origin: Test | None


class Proof:
    def __init__(
        self, workspace: Workspace, report: CheckReport, checked: Checked, format_name: str
    ) -> None:
        self._workspace, self._report, self._checked = workspace, report, checked
        self._format = format_name
        self._results = {each.solution.name: each.results for each in report.solutions}
        self._blobs = {workspace.path(b): b for t in report.tests for b in (t.input, t.answer)}
        self._programs: dict[int, tuple[Program, Program]] = {}

    def refusals(self, package: Package, judging: Judging) -> list[Finding]:
        cases = self._cases(package, judging)
        if broken := list(self._build_failures(judging, cases)):
            return broken
        findings = [*self._validation_failures(cases), *self._unit_test_failures(judging)]
        title = f"{self._workspace.problem.slug}: proving the package"
        with self._workspace.progress.task(title, len(self._checked.solutions)) as task:
            for judged in self._checked.solutions:
                findings += self._changes(judged, package, judging, cases)
                task.advance()
        return findings

    def _cases(self, package: Package, judging: Judging) -> list[_Case]:
        """In the problem's order, so that the first failure means the same on both sides."""
        places: dict[tuple[Blob, Blob | None], int] = {}
        for index, each in enumerate(self._report.tests):
            places.setdefault((each.input, each.answer), index)
            places.setdefault((each.input, None), index)
        named = {each.test.name: index for index, each in enumerate(self._report.tests)}
        last, cases = len(self._report.tests), []
        for test in judging.tests:
            given, answer = self._blob(test.input), self._blob(test.answer)
            place = places.get((given, answer), places.get((given, None), last))
            if self._workspace.problem.config.output_only:  # Files are handed in by test.
                place = named[package.origins[test.name]]
                given = given.as_variant(package.origins[test.name])
            origin = self._report.tests[place].test if place < last else None
            cases.append((place, _Case(self._with_surroundings(test), given, answer, origin)))
        return [case for _, case in sorted(cases, key=lambda pair: pair[0])]

    def _blob(self, content: Content) -> Blob:
        known = self._blobs.get(content) if isinstance(content, Path) else None
        return known or self._workspace.engine.store(bytes_of(content))

    def _with_surroundings(self, test: PackagedTest) -> PackagedTest:
        checker, interactor = test.checker, test.interactor
        return replace(
            test,
            checker=replace(checker, program=checker.program and self._alone(checker.program)),
            interactor=interactor and replace(interactor, program=self._alone(interactor.program)),
            validations=tuple(replace(v, program=self._alone(v.program)) for v in test.validations),
        )

    def _alone(self, program: Program) -> Program:
        """With the files of this machine that it names, for which the engine will not build it."""
        if id(program) not in self._programs:
            found = surroundings_of(program.language, _NOWHERE, program.files, program.included, ())
            self._programs[id(program)] = program, replace(program, surroundings=found)
        return self._programs[id(program)][1]

    def _build_failures(self, judging: Judging, cases: Sequence[_Case]) -> Iterator[Finding]:
        """Of the jury's programs. The solutions are built with them, so that no core waits."""
        tests = [case.packaged for case in cases]
        parts = (part for t in tests for part in (t.checker, t.interactor, *t.validations))
        jury = list({id(p.program): p.program for p in parts if p and p.program}.values())
        programs = [*jury, *map(self._alone, judging.solutions.values())]
        builds = self._workspace.run("building the package", [Build(each) for each in programs])
        for program, build in zip(jury, builds, strict=False):
            if not build.ok:
                yield self._refusal(
                    f"{program.name} does not build\n{build.message}", _SELF_CONTAINED
                )

    def _validation_failures(self, cases: Sequence[_Case]) -> Iterator[Finding]:
        runs = [(case, each) for case in cases for each in case.packaged.validations]
        jobs = [Validate(v.program, v.protocol, case.input, v.args) for case, v in runs]
        results = self._workspace.run("validating the package", jobs)
        failed = set()
        for (case, validation), result in zip(runs, results, strict=True):
            name = validation.program.name
            if result.verdict is not Verdict.AC and name not in failed:
                failed.add(name)
                message = f"{name} does not accept {case.packaged.name}\n{result.message}"
                yield self._refusal(message, _SELF_CONTAINED, case.origin)

    def _unit_test_failures(self, judging: Judging) -> Iterator[Finding]:
        run, remedy = (
            self._workspace.engine.run,
            "take out that unit test, or choose another format",
        )
        for each in judging.invalid_inputs:
            given = self._blob(each.input)
            jobs = [
                Validate(self._alone(v.program), v.protocol, given, v.args)
                for v in each.validations
            ]
            if all(result.verdict is Verdict.AC for result in run(jobs)):
                yield self._refusal(f"no validator rejects {each.name}", remedy)
        checks = [
            Check(test.checker, self._blob(test.input), self._blob(output), self._blob(test.answer))
            for test, output in (
                (self._with_surroundings(e.test), e.output) for e in judging.outputs
            )
        ]
        for output, result in zip(judging.outputs, run(checks), strict=True):
            if result.verdict is not (Verdict.AC if output.is_accepted else Verdict.WA):
                message = f"{output.test.name} gets {result.verdict}\n{result.message}"
                yield self._refusal(message, remedy)

    def _changes(
        self, judged: Judged, package: Package, judging: Judging, cases: Sequence[_Case]
    ) -> Iterator[Finding]:
        own, name = judged.solution.program, judged.solution.name
        place = package.solutions.get(name)
        if place is not None and place not in judging.solutions:
            message = f"the judge would pass over {name}"
            yield self._refusal(message, f"make it one file, {SET_ASIDE}", solution=name)
            return
        program = own if place is None else self._alone(judging.solutions[place])
        limits = self._workspace.problem.limits
        limits = replace(limits, time=limits.time * own.language.time_factor)
        # A judge that lacks its language has no limits for it, but can still judge its outputs.
        if place is not None or name not in package.solutions:
            limits = self._limits(judging, limits)
        is_scored = judging.score is not None and bool(self._workspace.problem.config.groups)
        shares, failure = {}, None
        with closing(self._judged(name, own, program, limits, cases)) as results:
            for case, result in zip(cases, results, strict=True):
                shares[case.packaged.name] = share_of(result)
                is_broken = result.verdict in (Verdict.CE, Verdict.JE)
                if result.verdict is not Verdict.AC and (failure is None or is_broken):
                    failure = case, result
                if failure and (is_broken or not is_scored):
                    break
        by_kind = judging.names_failures and place is not None
        if change := self._verdict_change(judged, failure, by_kind, limits):
            yield change
        elif is_scored and judging.score:
            ours, theirs = self._checked.score(judged), judging.score(shares)
            if not math.isclose(ours, theirs, abs_tol=1e-6):
                message = f"{name} scores {theirs:g}, and here {ours:g}"
                yield self._refusal(message, "choose another format", solution=name)

    def _limits(self, judging: Judging, own: Limits) -> Limits:
        seconds = judging.seconds or own.time
        if judging.time_multiplier:
            seconds = inferred_limit(self._checked.slowest_writer, judging.time_multiplier)
        return Limits(seconds, judging.memory or own.memory, judging.output or own.output)

    def _judged(
        self, name: str, own: Program, program: Program, limits: Limits, cases: Sequence[_Case]
    ) -> Generator[Result, None, None]:
        """For each case. The runs of `check` stand where the program and the limits allow it."""
        earlier: Mapping[str, JudgeResult] = self._results[name] if _is_same(own, program) else {}
        own_seconds = self._workspace.problem.limits.time * own.language.time_factor
        scaled = replace(limits, time=limits.time / program.language.time_factor)
        steps: list[Job[Result] | Result] = []
        for case in cases:
            test = case.packaged
            is_one_run = not (test.interactor or self._workspace.problem.has_interaction)
            known = earlier.get(case.origin.name) if case.origin and is_one_run else None
            # One real run shows whether the package's copy needs anything from outside.
            if known and (steps or program is own) and _stands(known.run, own_seconds, limits):
                check = Check(test.checker, case.input, known.run.stdout, case.answer)
                steps.append(check if known.run.ok else known)
            else:
                judges = test.checker, test.interactor
                steps.append(
                    Judge(program, case.input, case.answer, scaled, *judges, transcript=False)
                )
        engine = self._workspace.engine
        results = engine.stream((step for step in steps if isinstance(step, Job)), 2 * engine.jobs)
        for step in steps:
            yield next(results) if isinstance(step, Job) else step

    def _verdict_change(
        self, judged: Judged, failure: tuple[_Case, Result] | None, by_kind: bool, limits: Limits
    ) -> Finding | None:
        name = judged.solution.name
        ours = next(iter(judged.failures(self._checked.tests)), Verdict.AC)
        theirs = failure[1].verdict if failure else Verdict.AC
        if _as_told(ours, by_kind) == _as_told(theirs, by_kind):
            return None
        remedy = "make its output differ from the answer as the judge's comparison sees it"
        if ours is Verdict.AC and theirs is Verdict.WA:
            remedy = "make it print the answer as the judge's comparison wants it"
        elif Verdict.TLE in (ours, theirs) and theirs not in (Verdict.CE, Verdict.JE):
            remedy = f"the judge allows it {limits.time:g} s; change `time_limit`, or its speed"
        elif theirs is not Verdict.AC:
            remedy = _SELF_CONTAINED
        message = f"{name} gets {theirs}, and here {ours}\n{failure[1].message if failure else ''}"
        test = failure[0].origin if failure and theirs is not Verdict.CE else None
        return self._refusal(message, f"{remedy}; or choose another format", test, solution=name)

    def _refusal(
        self, message: str, remedy: str, test: Test | None = None, solution: str | None = None
    ) -> Finding:
        message = f"in the {self._format} package, {message}".strip()
        return self._workspace.finding(
            "not-representable", message, remedy, test, solution=solution
        )


def _is_same(own: Program, packaged: Program) -> bool:
    """But for the names of its files."""
    ours, theirs = (
        (p.language.compile, p.language.flags, p.language.run, sorted(p.files.values()), p.outside)
        for p in (own, packaged)
    )
    return ours == theirs


def _stands(run: RunResult, own_seconds: float, limits: Limits) -> bool:
    """Whether it would end the same under other limits. No package has less memory."""
    if run.status is Verdict.TLE:
        return limits.time <= own_seconds
    if run.status is Verdict.OLE or run.stdout.size > limits.output * MIB:
        return False
    return limits.time >= own_seconds or (
        run.cpu <= limits.time and run.wall <= limits.wall_seconds
    )


def _as_told(verdict: Verdict, by_kind: bool) -> Verdict:
    """Judges file MLE as a crash. A package that names no failures tells only that there is one."""
    if verdict in (Verdict.AC, Verdict.CE, Verdict.JE):
        return verdict
    if not by_kind:
        return Verdict.WA
    return Verdict.RTE if verdict is Verdict.MLE else verdict
