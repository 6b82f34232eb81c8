"""The ICPC problem package in its legacy version, which Kattis and verifyproblem read."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

from pctool.contest.scoring import full_score
from pctool.execution.jobs import Verdict
from pctool.formats.export.icpc import common
from pctool.formats.export.icpc.reading import read_legacy
from pctool.formats.export.judging import inferred_limit
from pctool.formats.export.package import Checked, CheckedTest, Format, Judged, Package
from pctool.formats.export.programs.graders import ICPC_CODES, icpc_includes
from pctool.formats.export.programs.icpc_convention import (
    SHARES_FLAG,
    WORTH_FLAG,
    add_input_validators,
    output_validator,
)
from pctool.formats.export.programs.languages import ICPC_SUFFIXES
from pctool.formats.export.programs.solutions import SET_ASIDE, icpc_submission, named_solutions
from pctool.formats.export.subtasks import Subtask, subtasks
from pctool.formats.export.texts import as_yaml

# Tried first, as a factor fitted to measured times differs from one export to the next.
TIME_MULTIPLIER, SAFETY_MARGIN = 2, 1.5
# Below this a run is mostly the program's start, which says nothing of the judge's machine.
_MEASURABLE_SECONDS = 0.1


def build(checked: Checked, multiplier: float = TIME_MULTIPLIER) -> Package:
    package = legacy_package(checked, common.FAILURE_FOLDERS, multiplier, keep_modules=True)
    package.add("include", icpc_includes(checked.problem, "main"))
    if graded := checked.problem.graders:
        package.warn(
            "languages-not-limited",
            "the format can't limit the languages, so any other would take a whole program",
            f"on the judge, allow only {', '.join(ICPC_CODES[name] for name in graded)}",
        )
    inferred = inferred_limit(checked.slowest_writer, multiplier)
    if inferred != (limit := checked.problem.config.time_limit):
        package.warn(
            "time-limit-inferred",
            f"Kattis ignores the limit of {limit:g} s and takes {multiplier:g} times the slowest "
            f"accepted run, rounded up: about {inferred} s, at which every verdict holds",
            f"tell the judge's staff the limit, and verify with `verifyproblem -t {limit:g}`",
        )
    return package


def with_fitted_multiplier(checked: Checked) -> Package | None:
    """One by which the judge comes to the problem's own limit, in whole seconds."""
    slowest, wanted = checked.slowest_writer, max(1, round(checked.problem.config.time_limit))
    if slowest < _MEASURABLE_SECONDS or inferred_limit(slowest, TIME_MULTIPLIER) == wanted:
        return None
    return build(checked, max(1, math.floor(10 * (wanted - 0.4) / slowest) / 10))


def legacy_package(
    checked: Checked,
    failure_folders: Mapping[Verdict, str],
    multiplier: float = TIME_MULTIPLIER,
    keep_modules: bool = False,
) -> Package:
    problem, groups = checked.problem, subtasks(checked)
    package = Package(problem)
    validator, flags = output_validator(checked)
    package.add(f"output_validators/{'interactor' if problem.interactor else 'checker'}", validator)
    # The format has no key for the limit; DOMjudge and importers read this file.
    package.files[".timelimit"] = f"{problem.config.time_limit:g}\n".encode()
    common.add_latex_statements(package, checked, "problem_statement")
    common.add_attachments(package, problem, takes_folders=False)
    add_input_validators(package, checked)
    has_shares = any(group.takes_shares for group in groups)
    if groups:
        _add_groups(package, checked, groups, has_shares)
    else:
        needs = common.add_tests(package, checked, {"secret": common.secret_tests(checked)})
        _add_settings(package, {}, needs)
    for stem, judged in named_solutions(package, checked, ICPC_SUFFIXES):
        solution, failure = judged.solution, _deciding_failure(checked, judged, groups)
        folder = "accepted" if solution.role == "writer" else "partially_accepted"
        if failure and failure not in failure_folders:
            what = f"{solution.name}, as it has no folder for the verdict {failure}"
            package.refuse(what, f"make it fail in another way, {SET_ASIDE}")
            continue
        files = icpc_submission(stem, solution.program, keep_modules)
        common.add_submission(
            package, judged, failure_folders[failure] if failure else folder, files
        )
    validation = "custom" + " interactive" * bool(problem.interactor) + " score" * has_shares
    validation += " multi-pass" * (problem.config.passes > 1)  # DOMjudge's extension
    limits = {"time_multiplier": multiplier, "time_safety_margin": SAFETY_MARGIN}
    package.files["problem.yaml"] = as_yaml(
        {
            "name": checked.statements[0].title,
            "type": "scoring" if groups else None,
            "author": problem.config.author,
            **common.identity(checked),
            "limits": limits | common.size_limits(package, checked),
            "validation": validation if validator else None,
            "validator_flags": " ".join(flags),
            "grading": {"show_test_data_groups": True} if groups else None,
        }
    )
    return package


def _add_groups(
    package: Package, checked: Checked, groups: Sequence[Subtask], has_shares: bool
) -> None:
    """The format has no dependencies, so a group holds the tests of those that it needs."""
    config = checked.problem.config
    whole = {"on_reject": "continue", "range": f"0 {full_score(config):.12g}"}
    settings: dict[str, dict[str, object]] = {
        "secret": {**whole, "grader_flags": "first_error accept_if_any_accepted"}
    }
    tests: dict[str, Sequence[CheckedTest]] = {}
    scored = partial(_settings, has_shares=has_shares)
    for group in groups:
        folder = f"secret/{group.name}"
        if config.scoring == "min" and group.points:
            settings["secret/0-least"] = {**whole, "grader_flags": "min first_error"}
            folder = f"secret/0-least/{group.name}"
        if group.scoring == "all":
            tests[folder], settings[folder] = group.required, scored(group.points)
            continue
        if group.needed:
            needed, own = f"{folder}/1-needed", f"{folder}/2-own"
            settings[folder] = settings[needed] = scored(group.points)
            tests[needed], folder = group.needed, own
        tests[folder], settings[folder] = group.own, scored(group.points, group)
    needs = common.add_tests(package, checked, tests)
    if any(name.startswith("data/sample/") for name in package.files):
        settings["sample"] = scored(0)
    package.files["data/testdata.yaml"] = as_yaml({**whole, "grader_flags": "ignore_sample"})
    _add_settings(package, settings, needs)


def _add_settings(
    package: Package, settings: Mapping[str, dict[str, object]], flags: Mapping[str, list[str]]
) -> None:
    for folder in dict.fromkeys((*settings, *flags)):
        values = dict(settings.get(folder, {}))
        words = filter(None, (values.get("output_validator_flags"), *flags.get(folder, ())))
        values["output_validator_flags"] = " ".join(map(str, words))
        package.files[f"data/{folder}/testdata.yaml"] = as_yaml(values)


def _settings(
    points: float, group: Subtask | None = None, *, has_shares: bool
) -> dict[str, object]:
    """All or nothing, unless they are for a group's own tests."""
    is_mean = group is not None and group.scoring == "sum"
    flags = [f"{WORTH_FLAG}{points:.12g}", *([SHARES_FLAG] if group else [])]
    return {
        "on_reject": "continue" if is_mean else "break",
        "accept_score": points,
        "range": f"0 {points:.12g}",
        "grader_flags": "avg first_error accept_if_any_accepted" if is_mean else "min",
        "output_validator_flags": " ".join(flags) if has_shares else None,
    }


def _deciding_failure(
    checked: Checked, judged: Judged, groups: Sequence[Subtask]
) -> Verdict | None:
    """The judge's verdict is the first failure, unless the solution earns or passes a group."""
    if not groups:
        return next(iter(judged.failures(checked.tests)), None)
    is_least = checked.problem.config.scoring == "min"
    counted = [g for g in groups if g.points] if is_least else []
    apart = [g for g in groups if g not in counted]
    if checked.score(judged) or any(not judged.failures(group.required) for group in apart):
        return None
    order = (t for g in (*counted, *apart) for t in (*g.needed * (g.scoring != "all"), *g.required))
    return judged.failures(order)[0]


KATTIS_LEGACY = Format(
    "kattis-legacy",
    build,
    common.refusals,
    read_legacy,
    common.shown_files,
    named_folder=True,
    second_try=with_fitted_multiplier,
    graders=tuple(ICPC_CODES),
    one_time_limit=True,
    takes_variants=True,
)
