"""From a checked problem to a package that is proved, or to the reasons why there is none."""

from collections.abc import Iterator
from dataclasses import replace

from pctool.base.findings import Finding, Severity, exit_status
from pctool.contest.config.keys import LanguageConfig
from pctool.contest.scoring import share_of
from pctool.execution.jobs import EMPTY, Limits, Run
from pctool.formats.export.content import Compiled, Script
from pctool.formats.export.package import Checked, CheckedTest, Format, Judged, Package
from pctool.jury.check.results import CheckReport
from pctool.jury.check.timing import MARGIN
from pctool.jury.workspace import Workspace
from pctool.workflows.export.proof import Proof

_EXECUTABLE_LIMITS = Limits(time=10, memory=256, output=512)


def proved_package(
    workspace: Workspace, report: CheckReport, target: Format
) -> tuple[Checked, Package]:
    """The first that changes no verdict. Failing that, the one with the fewest refusals."""
    refused = []
    for checked in _with_each_time_limit(_checked(workspace, report), target):
        proof = Proof(workspace, report, checked, target.name)
        for build in (target.build, target.second_try):
            package = build(checked)
            if package is None:
                continue
            _require_published(package, target)
            _compile_executables(workspace, package)
            if target.read and not exit_status(package.findings):
                package.findings += proof.refusals(
                    package, target.read(package.files, checked.problem)
                )
            if not exit_status(package.findings):
                package.findings += _time_factor_warnings(workspace, checked)
                if checked.pretests and not target.takes_pretests:
                    message = f"{target.name} has no pretests, so they are tests like the others"
                    package.warn("setting-left-out", message, "polygon and dmoj have them")
                return checked, package
            refused.append((checked, package))
    return min(refused, key=lambda pair: _errors(pair[1]))


def _errors(package: Package) -> int:
    return sum(finding.severity != Severity.WARNING for finding in package.findings)


def _compile_executables(workspace: Workspace, package: Package) -> None:
    for name, content in package.files.items():
        if not isinstance(content, Compiled):
            continue
        # Its run prints it, so that it is cached and confined as any program is.
        language = replace(content.program.language, run=("cat", "{binary}"))
        job = Run(replace(content.program, language=language), EMPTY, _EXECUTABLE_LIMITS)
        [result] = workspace.run(f"building {name}", [job])
        package.files[name] = Script(workspace.engine.read(result.stdout))
        if not result.ok:
            what = f"{content.program.name}, as a static executable of it {result.message}"
            remedy = "keep all that it needs beside it, and install the static C and C++ libraries"
            package.findings.append(
                workspace.finding(
                    "not-representable", f"the format cannot represent {what}", remedy
                )
            )


def _require_published(package: Package, target: Format) -> None:
    published = {each.file for each in package.public}
    for name in target.shown(package.files):
        if name not in published:
            message = f"the judge would hand {name} to contestants, and it is not meant for them"
            remedy = "choose another format, and report this as a fault in pctool"
            package.findings.append(Finding("secret-file", message, remedy, problem=package.slug))


def _checked(workspace: Workspace, report: CheckReport) -> Checked:
    tests = tuple(
        CheckedTest(
            each.test,
            workspace.path(each.input),
            workspace.path(each.answer),
            (each.input.digest, each.answer.digest),
            frozenset(each.groups),
        )
        for each in report.tests
    )
    solutions = tuple(
        Judged(
            judged.solution,
            {name: result.verdict for name, result in judged.results.items()},
            {name: share_of(result) for name, result in judged.results.items()},
            max(result.run.cpu for result in judged.results.values()),
        )
        for judged in report.solutions
    )
    pretests = tuple(each for each in tests if each.test.name in report.pretests)
    problem = workspace.problem
    return Checked(workspace.contest, problem, tests, solutions, pretests, report.unit_tests)


def _with_each_time_limit(checked: Checked, target: Format) -> Iterator[Checked]:
    """Where a package has one limit: with each language's that the writers meet.

    The problem itself changes, so that its statement names the limit that the judge applies.
    """
    problem, config = checked.problem, checked.problem.config
    factors = {language.time_factor for language in problem.languages.values()}
    if not target.one_time_limit or factors == {1}:
        yield checked
        return
    languages: dict[str, LanguageConfig] = {
        name: language.model_copy(update={"time_factor": None})
        for name, language in config.languages.items()
    }
    limits = sorted(round(config.time_limit * factor, 6) for factor in factors)
    met = [limit for limit in limits if limit >= checked.slowest_writer] or limits[-1:]
    roomy = [limit for limit in met if limit >= MARGIN * checked.slowest_writer]
    for limit in dict.fromkeys((*roomy, *reversed(met))):
        changed = config.model_copy(update={"time_limit": limit, "languages": languages})
        yield replace(checked, problem=replace(problem, config=changed))


def _time_factor_warnings(workspace: Workspace, checked: Checked) -> Iterator[Finding]:
    if checked.problem is not workspace.problem:
        yield workspace.warning(
            "time-factor-left-out",
            "the package and its statement give every language "
            f"{checked.problem.config.time_limit:g} s, at which every verdict holds",
            "leave the judge's own factors for languages at 1",
        )
