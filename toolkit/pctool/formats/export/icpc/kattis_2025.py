"""The ICPC problem package in its version 2025-09, which BAPCtools reads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from pctool.contest.expectations import declared_score
from pctool.contest.problem import Problem
from pctool.contest.scoring import full_score
from pctool.execution.jobs import Verdict
from pctool.formats.export.attachments import public_inputs
from pctool.formats.export.editorials import add_editorials, markdown_files
from pctool.formats.export.icpc import common
from pctool.formats.export.icpc.reading import read_2025
from pctool.formats.export.icpc.unit_tests import add_unit_tests
from pctool.formats.export.package import Checked, Format, Judged, Package
from pctool.formats.export.programs.graders import ICPC_CODES, icpc_includes
from pctool.formats.export.programs.icpc_convention import (
    SHARES_FLAG,
    add_input_validators,
    output_validator,
)
from pctool.formats.export.programs.languages import ICPC_SUFFIXES
from pctool.formats.export.programs.solutions import icpc_submission, named_solutions
from pctool.formats.export.starters import starters
from pctool.formats.export.subtasks import Subtask, subtasks
from pctool.formats.export.texts import as_yaml, whole_if_possible

_PARTIAL = "partially_accepted"


def refusals(problem: Problem) -> Iterator[str]:
    yield from common.refusals(problem)
    for group in problem.config.groups:
        if group.points != int(group.points):
            yield f"the {group.points:g} points of group {group.name}, which are not a whole number"


def build(checked: Checked) -> Package:
    problem, groups = checked.problem, _with_pass_fail_dependencies(subtasks(checked))
    package = Package(problem)
    validator, flags = output_validator(checked)
    package.add("output_validator", validator)
    common.add_latex_statements(package, checked, "statement")
    for language, name, source in starters(problem):
        folder = f"attachments/templates/{ICPC_CODES.get(language, language)}"
        package.publish("starter", folder, {name: source})
    common.add_attachments(package, problem, takes_folders=True)
    package.publish("attachment", "attachments", public_inputs(checked))
    add_input_validators(package, checked)
    package.add("include", icpc_includes(problem, "__main__"))
    secret = {f"secret/{group.name}": group.own for group in groups}
    needs = common.add_tests(package, checked, secret or {"secret": common.secret_tests(checked)})
    _add_downloads(package, checked)
    _add_group_settings(package, problem, groups, flags, needs)
    add_unit_tests(package, checked, flags)
    add_editorials(
        package, problem, lambda each: markdown_files(each, f"solution/solution.{each.language}.md")
    )
    scores: dict[str, object] = {}
    for stem, judged in named_solutions(package, checked, ICPC_SUFFIXES):
        files = icpc_submission(stem, judged.solution.program)
        folder = _folder(checked, judged, groups)
        common.add_submission(package, judged, folder, files)
        if groups and (score := _score(checked, judged, folder)) is not None:
            scores[f"{folder}/{next(iter(files)).partition('/')[0]}"] = {"score": score}
    if scores:
        package.files["submissions/submissions.yaml"] = as_yaml(scores)
    kinds = ["scoring"] * bool(groups) + ["interactive"] * bool(problem.interactor)
    kinds += ["multi-pass"] * (problem.config.passes > 1)
    kinds += ["submit-answer"] * problem.config.output_only
    limits = _time_limits(problem.config.time_limit) | common.size_limits(package, checked)
    package.files["problem.yaml"] = as_yaml(
        {
            "problem_format_version": "2025-09",
            "type": kinds if kinds[1:] else kinds[0] if kinds else "pass-fail",
            "name": {statement.language: statement.title for statement in checked.statements},
            "credits": problem.config.author,
            **common.identity(checked),
            "languages": [ICPC_CODES[language] for language in problem.graders],
            "limits": limits,
        }
    )
    if problem.config.scoring == "min":
        for group in (group for group in groups if not group.points):
            package.refuse(
                f"`scoring: min` beside the group {group.name}, whose 0 points would be the least",
                "choose kattis-legacy, or put every test in a group with points and `scoring: all`",
            )
    return package


def _with_pass_fail_dependencies(groups: Sequence[Subtask]) -> list[Subtask]:
    """Only a pass-fail group can be required, so any other gets such a twin, worth nothing."""
    needed = {name for group in groups for name in group.depends_on}
    twins = {g.name: f"{g.name}-passed" for g in groups if g.name in needed and g.scoring != "all"}
    result = []
    for group in groups:
        result.append(replace(group, depends_on=tuple(twins.get(n, n) for n in group.depends_on)))
        if group.name in twins:
            result.append(Subtask(twins[group.name], 0, group.required, group.required))
    return result


def _time_limits(seconds: float) -> dict[str, object]:
    limits: dict[str, object] = {"time_limit": seconds}
    if seconds != int(seconds):
        decimals = len(f"{Decimal(repr(seconds)):f}".partition(".")[2])
        limits["time_resolution"] = float(f"1e-{decimals}")
    return limits


def _add_downloads(package: Package, checked: Checked) -> None:
    """An interaction must name two files to download. They hold its two sides, and no secret."""
    tests = {test.test.name: test for test in checked.samples}
    for shown in [each for each in package.public if each.file.endswith(".interaction")]:
        test, base = tests[shown.test or ""], shown.file.removesuffix(".interaction")
        names = (f"{base}.in.download", f"{base}.ans.download")
        package.publish(
            "sample", "", dict(zip(names, checked.sides(test) or (), strict=True)), test.test
        )


def _add_group_settings(
    package: Package,
    problem: Problem,
    groups: Sequence[Subtask],
    flags: list[str],
    needs: Mapping[str, list[str]],
) -> None:
    settings: dict[str, dict[str, object]] = {"secret": {}}
    if any(name.startswith("data/sample/") for name in package.files):
        settings["sample"] = {}
    if groups:
        settings["secret"] = {
            "max_score": whole_if_possible(full_score(problem.config)),
            "score_aggregation": "min" if problem.config.scoring == "min" else None,
        }
    for group in groups:
        settings[f"secret/{group.name}"] = {
            "max_score": group.points,
            "score_aggregation": None if group.scoring == "all" else group.scoring,
            "require_pass": [f"secret/{name}" for name in group.depends_on],
            "output_validator_args": [SHARES_FLAG] if group.takes_shares else flags,
        }
    with_shares = {f"secret/{group.name}" for group in groups if group.takes_shares}
    for folder, values in settings.items():
        if more := needs.get(folder):
            values["output_validator_args"] = [SHARES_FLAG] * (folder in with_shares) + more
        if values or flags:
            text = as_yaml({"output_validator_args": flags, **values})
            package.files[f"data/{folder}/test_group.yaml"] = text


def _score(checked: Checked, judged: Judged, folder: str) -> object:
    """The declared one; or the one that it got, where nothing else tells it from a right one."""
    wanted = declared_score(checked.problem, judged.solution)
    if wanted and wanted[0] < wanted[1]:
        got = checked.score(judged)  # It may lie a rounding outside.
        return [whole_if_possible(min(wanted[0], got)), whole_if_possible(max(wanted[1], got))]
    return whole_if_possible(checked.score(judged)) if wanted or folder == _PARTIAL else None


def _folder(checked: Checked, judged: Judged, groups: Sequence[Subtask]) -> str:
    """Here a folder binds the verdict on every test, not just the first failure."""
    if judged.solution.role == "writer":
        return "accepted"
    # Where a share counts, the judge accepts the output that earns it.
    whole = {test for group in groups if not group.takes_shares for test in group.own}
    whole.update(checked.samples if groups else checked.tests)
    rejected = (t for t in checked.tests if t in whole or not judged.shares[t.test.name])
    failures = set(judged.failures(rejected))
    if not failures:
        return _PARTIAL
    folders = {common.FAILURE_FOLDERS.get(verdict, "rejected") for verdict in failures}
    if len(folders) == 1:
        return folders.pop()
    return "rejected" if failures & {Verdict.WA, Verdict.OLE} else "brute_force"


KATTIS_2025 = Format(
    "kattis-2025-09",
    build,
    refusals,
    read_2025,
    common.shown_files,
    named_folder=True,
    one_time_limit=True,
    takes_passes=True,
    takes_variants=True,
    graders=tuple(ICPC_CODES),
    takes_output_only=True,
)
