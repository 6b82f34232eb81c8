"""The ICPC problem package in its version 2025-09, which BAPCtools reads."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from pctool.contest.problem import Problem
from pctool.execution.jobs import Verdict
from pctool.formats.export import icpc
from pctool.formats.export.icpc_programs import add_input_validators, output_validator
from pctool.formats.export.kattis_legacy import FOLDERS
from pctool.formats.export.package import Checked, Format, Judged, Package
from pctool.formats.export.solutions import (
    icpc_submission,
    leave_out,
    named_solutions,
    warn_of_time_factors,
)
from pctool.formats.export.starters import starters
from pctool.formats.export.subtasks import Subtask, subtasks
from pctool.formats.export.texts import as_yaml

_LANGUAGE_CODES = {"python": "python3"}


def refusals(problem: Problem) -> Iterator[str]:
    yield from icpc.refusals(problem)
    for group in problem.config.groups:
        if group.points != int(group.points):
            yield f"the {group.points:g} points of group {group.name}, which are not a whole number"


def build(checked: Checked) -> Package:
    problem, groups = checked.problem, subtasks(checked)
    package = Package(problem)
    validator, flags = output_validator(problem)
    package.add("output_validator", validator)
    kinds = ["scoring"] * bool(groups) + ["interactive"] * bool(problem.interactor)
    package.files["problem.yaml"] = as_yaml(
        {
            "problem_format_version": "2025-09",
            "type": kinds if kinds[1:] else kinds[0] if kinds else "pass-fail",
            "name": {statement.language: statement.title for statement in checked.statements},
            "credits": problem.config.author,
            **icpc.identity(checked),
            "limits": _time_limits(problem.config.time_limit) | icpc.size_limits(checked),
        }
    )
    icpc.add_latex_statements(package, checked, "statement")
    for language, name, source in starters(problem):
        package.add(
            f"attachments/templates/{_LANGUAGE_CODES.get(language, language)}", {name: source}
        )
    add_input_validators(package, problem)
    secret = {f"secret/{group.name}": group.own for group in groups}
    icpc.add_tests(package, checked, secret or {"secret": icpc.secret_tests(checked)})
    _add_downloads(package)
    _add_group_settings(package, groups, flags)
    for stem, judged in named_solutions(checked):
        if files := icpc_submission(stem, judged.solution.program):
            package.add(f"submissions/{_folder(checked, judged)}", files)
        else:
            leave_out(package, judged, "the judge could not build it")
    warn_of_time_factors(package, checked)
    return package


def _time_limits(seconds: float) -> dict[str, object]:
    limits: dict[str, object] = {"time_limit": seconds}
    if seconds != int(seconds):
        decimals = len(f"{Decimal(repr(seconds)):f}".partition(".")[2])
        limits["time_resolution"] = float(f"1e-{decimals}")
    return limits


def _add_downloads(package: Package) -> None:
    """A sample that is shown as an interaction must name the files that contestants download."""
    for name in [name for name in package.files if name.endswith(".interaction")]:
        for suffix in (".in", ".ans"):
            file = name.removesuffix(".interaction") + suffix
            package.files[f"{file}.download"] = package.files[file]


def _add_group_settings(package: Package, groups: Sequence[Subtask], flags: list[str]) -> None:
    settings: dict[str, dict[str, object]] = {"secret": {}}
    if any(name.startswith("data/sample/") for name in package.files):
        settings["sample"] = {}
    if groups:
        settings["secret"] = {"max_score": sum(group.points for group in groups)}
    for group in groups:
        needed = [f"secret/{name}" for name in group.depends_on]
        settings[f"secret/{group.name}"] = {"max_score": group.points, "require_pass": needed}
    for folder, values in settings.items():
        if values or flags:
            text = as_yaml({**values, "output_validator_args": flags})
            package.files[f"data/{folder}/test_group.yaml"] = text


def _folder(checked: Checked, judged: Judged) -> str:
    """Here a folder binds the verdict on every test, not just the first failure."""
    failures = set(judged.failures(checked.tests))
    if judged.solution.role == "writer":
        return "accepted"
    folders = {FOLDERS.get(verdict, "rejected") for verdict in failures}
    if len(folders) == 1:
        return folders.pop()
    return "rejected" if failures & {Verdict.WA, Verdict.OLE} else "brute_force"


KATTIS_2025 = Format("kattis-2025-09", build, refusals, named_folder=True)
