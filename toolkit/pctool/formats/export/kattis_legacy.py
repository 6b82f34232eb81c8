"""The ICPC problem package in its legacy version, which Kattis and verifyproblem read."""

import math
from collections.abc import Sequence

from pctool.execution.jobs import Verdict
from pctool.formats.export import icpc
from pctool.formats.export.icpc_programs import add_input_validators, output_validator
from pctool.formats.export.package import Checked, Format, Judged, Package
from pctool.formats.export.solutions import (
    icpc_submission,
    leave_out,
    named_solutions,
    warn_of_time_factors,
)
from pctool.formats.export.subtasks import Subtask, subtasks
from pctool.formats.export.texts import as_yaml

# Fixed, as a factor fitted to measured times would differ from one export to the next.
TIME_MULTIPLIER, SAFETY_MARGIN = 2, 1.5
FOLDERS = {
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RTE: "run_time_error",
    Verdict.MLE: "run_time_error",
}


def build(checked: Checked) -> Package:
    package = legacy_package(checked)
    slowest = max(s.cpu for s in checked.solutions if s.solution.role == "writer")
    inferred, limit = (
        max(1, math.ceil(slowest * TIME_MULTIPLIER)),
        checked.problem.config.time_limit,
    )
    if inferred != limit:
        package.warn(
            "time-limit-inferred",
            f"Kattis ignores the limit of {limit:g} s and takes {TIME_MULTIPLIER} times the "
            f"slowest accepted run, rounded up: about {inferred} s",
            f"tell the judge's staff the limit, and verify with `verifyproblem -t {limit:g}`",
        )
    return package


def legacy_package(checked: Checked) -> Package:
    problem, groups = checked.problem, subtasks(checked)
    package = Package(problem)
    validator, flags = output_validator(problem)
    package.add(f"output_validators/{'interactor' if problem.interactor else 'checker'}", validator)
    limits = {"time_multiplier": TIME_MULTIPLIER, "time_safety_margin": SAFETY_MARGIN}
    package.files["problem.yaml"] = as_yaml(
        {
            "name": checked.statements[0].title,
            "type": "scoring" if groups else None,
            "author": problem.config.author,
            **icpc.identity(checked),
            "limits": limits | icpc.size_limits(checked),
            "validation": "custom interactive"
            if problem.interactor
            else "custom"
            if validator
            else None,
            "validator_flags": " ".join(flags),
            "grading": {"show_test_data_groups": True} if groups else None,
        }
    )
    # The format has no key for the limit; DOMjudge and importers read this file.
    package.files[".timelimit"] = f"{problem.config.time_limit:g}\n".encode()
    icpc.add_latex_statements(package, checked, "problem_statement")
    add_input_validators(package, problem)
    if groups:
        icpc.add_tests(
            package, checked, {f"secret/{group.name}": group.required for group in groups}
        )
        _add_scoring(package, groups)
    else:
        icpc.add_tests(package, checked, {"secret": icpc.secret_tests(checked)})
    _add_submissions(package, checked, groups)
    warn_of_time_factors(package, checked)
    return package


def _add_scoring(package: Package, groups: Sequence[Subtask]) -> None:
    """The format has no dependencies, so a group holds the tests of those that it needs."""
    whole = {"on_reject": "continue", "range": f"0 {sum(group.points for group in groups):g}"}
    settings: dict[str, dict[str, object]] = {
        "data": {**whole, "grader_flags": "ignore_sample"},
        "data/secret": {**whole, "grader_flags": "first_error accept_if_any_accepted"},
    }
    if any(name.startswith("data/sample/") for name in package.files):
        settings["data/sample"] = _all_or_nothing(0)
    settings |= {f"data/secret/{group.name}": _all_or_nothing(group.points) for group in groups}
    for folder, values in settings.items():
        package.files[f"{folder}/testdata.yaml"] = as_yaml(values)


def _all_or_nothing(points: float) -> dict[str, object]:
    return {
        "on_reject": "break",
        "accept_score": points,
        "range": f"0 {points:g}",
        "grader_flags": "min",
    }


def _add_submissions(package: Package, checked: Checked, groups: Sequence[Subtask]) -> None:
    for stem, judged in named_solutions(checked):
        files = icpc_submission(stem, judged.solution.program)
        folder = _folder(checked, judged, groups)
        if files is None:
            leave_out(package, judged, "the judge could not build it")
        elif folder is None:
            leave_out(package, judged, "the format has no folder for the way that it fails")
        else:
            package.add(f"submissions/{folder}", files)


def _folder(checked: Checked, judged: Judged, groups: Sequence[Subtask]) -> str | None:
    """The judge stops at the first failure, so that one decides."""
    if judged.solution.role == "writer":
        return "accepted"
    if passed := [group for group in groups if not judged.failures(group.required)]:
        lost = sum(group.points for group in groups if group not in passed)
        return "partially_accepted" if lost else None
    failures = judged.failures(groups[0].required if groups else checked.tests)
    return FOLDERS.get(failures[0]) if failures else None


KATTIS_LEGACY = Format("kattis-legacy", build, icpc.refusals, named_folder=True)
