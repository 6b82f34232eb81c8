"""An ICPC package as Kattis, BAPCtools and DOMjudge read it."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any

import yaml

from pctool.contest.problem import Problem
from pctool.contest.suite.unit_tests import ACCEPTED, INVALID, REJECTED
from pctool.execution.jobs import Checker, Interactor
from pctool.execution.languages.graders import grader_language
from pctool.execution.languages.programs import Program
from pctool.formats.export.content import Files, below, bytes_of, followed
from pctool.formats.export.icpc.unit_tests import FOLDERS
from pctool.formats.export.judging import (
    InvalidInput,
    JudgedOutput,
    Judging,
    PackagedTest,
    ScoredGroup,
    Shares,
    Validation,
    group_scores,
)
from pctool.formats.export.programs.graders import ICPC_CODES
from pctool.formats.export.programs.languages import Compilers

_KATTIS = Compilers(cpp=("-std=gnu++23",))
_DOMJUDGE = Compilers()  # Its commands are settings of the site.
_AGGREGATIONS: dict[str, Callable[[Sequence[float]], float]] = {
    "min": min,
    "avg": fmean,
    "sum": sum,
}


def read_legacy(files: Files, problem: Problem, compilers: Compilers = _KATTIS) -> Judging:
    config = _yaml(files, "problem.yaml")
    words = config.get("validation", "").split()
    validator = next(iter(_programs(files, "output_validators", problem, compilers).values()), None)
    validations = _validations(files, problem, compilers)
    tests = []
    for name in _test_names(files):
        settings = _inherited(files, posixpath.dirname(name))
        flags = f"{config.get('validator_flags', '')} {settings.get('output_validator_flags', '')}"
        judges = _judges(validator if words else None, flags.split(), "interactive" in words)
        judges = _in_passes(*judges, config, words)
        if "score" in words:
            judges = _on_scale(*judges, settings["accept_score"])
        tests.append(_test(files, name, *judges, validations))
    is_scoring, limits = config.get("type") == "scoring", config["limits"]
    return Judging(
        tests,
        _submissions(files, problem, compilers),
        memory=limits["memory"],
        output=limits["output"],
        time_multiplier=limits["time_multiplier"],
        score=partial(_legacy_score, files) if is_scoring else None,
    )


def read_domjudge(files: Files, problem: Problem) -> Judging:
    judging = read_legacy(files, problem, _DOMJUDGE)
    limit = re.search(rb'^timelimit = "(.*)"', bytes_of(files["domjudge-problem.ini"]), re.M)
    assert limit is not None
    solutions = {
        place: replace(program, files={n: d for n, d in program.files.items() if "/" not in n})
        for place, program in judging.solutions.items()
        if place in files or f"{place}/" in files
    }
    # It passes no flags to an interactor, and runs no input validator.
    tests = [
        replace(
            test, interactor=test.interactor and replace(test.interactor, args=()), validations=()
        )
        for test in judging.tests
    ]
    return replace(
        judging, tests=tests, solutions=solutions, seconds=float(limit[1]), time_multiplier=None
    )


def read_2025(files: Files, problem: Problem) -> Judging:
    config, own = _yaml(files, "problem.yaml"), below(files, "output_validator")
    validator = _KATTIS.program("output_validator", own, problem) if own else None
    validations = _validations(files, problem, _KATTIS)

    def test(name: str) -> PackagedTest:
        settings = _yaml(files, f"{posixpath.dirname(name)}/test_group.yaml")
        flags = settings.get("output_validator_args", [])
        judges = _judges(validator, flags, "interactive" in config["type"])
        judges = _in_passes(*judges, config, config["type"])
        return _test(files, name, *judges, validations)

    limits = config["limits"]
    return Judging(
        [
            test(name)
            for part in ("sample", "secret")
            for name in _test_names(files, f"data/{part}")
        ],
        _submissions(files, problem, _KATTIS),
        limits["time_limit"],
        limits["memory"],
        limits["output"],
        score=partial(_score_2025, files) if "scoring" in config["type"] else None,
        invalid_inputs=[
            InvalidInput(name, files[f"{name}.in"], validations)
            for name in _test_names(files, FOLDERS[INVALID])
        ],
        outputs=[
            JudgedOutput(test(name), files[f"{name}.out"], folder == ACCEPTED)
            for folder in (ACCEPTED, REJECTED)
            for name in _test_names(files, FOLDERS[folder])
        ],
    )


def _yaml(files: Files, name: str) -> dict[str, Any]:
    return dict(yaml.safe_load(bytes_of(files[name]))) if name in files else {}


def _children(files: Files, folder: str) -> list[str]:
    return sorted({f"{folder}/{name.partition('/')[0]}" for name in below(files, folder)})


def _programs(
    files: Files, folder: str, problem: Problem, compilers: Compilers
) -> dict[str, Program]:
    programs = {}
    for place in _children(files, folder):
        own = below(files, place) or {posixpath.basename(place): files[place]}
        programs[place] = compilers.program(place, own, problem)
        code = ICPC_CODES.get(grader_language(programs[place].language))
        if folder.startswith("submissions/") and (included := below(files, f"include/{code}")):
            programs[place] = compilers.program(place, own | included, problem)
    return programs


def _submissions(files: Files, problem: Problem, compilers: Compilers) -> dict[str, Program]:
    places = (place for place in _children(files, "submissions") if place not in files)
    folders = (_programs(files, place, problem, compilers) for place in places)
    return {place: program for programs in folders for place, program in programs.items()}


def _validations(files: Files, problem: Problem, compilers: Compilers) -> tuple[Validation, ...]:
    programs = _programs(files, "input_validators", problem, compilers)
    return tuple(Validation(program, "icpc") for program in programs.values())


def _test_names(files: Files, folder: str = "data") -> Iterator[str]:
    inputs = (name for name in below(files, folder) if name.endswith(".in"))
    return (f"{folder}/{name.removesuffix('.in')}" for name in inputs)


def _test(
    files: Files,
    name: str,
    checker: Checker,
    interactor: Interactor | None,
    validations: tuple[Validation, ...],
) -> PackagedTest:
    given, answer = followed(files, f"{name}.in"), followed(files, f"{name}.ans")
    return PackagedTest(name, given, answer, checker, interactor, validations)


def _judges(
    validator: Program | None, flags: Sequence[str], is_interactive: bool
) -> tuple[Checker, Interactor | None]:
    if validator is None:
        return _default_validator(flags), None
    if is_interactive:
        return Checker(), Interactor(validator, "icpc", tuple(flags))
    return Checker("program", program=validator, args=tuple(flags)), None


def _in_passes(
    checker: Checker, interactor: Interactor | None, config: dict[str, Any], kinds: Sequence[str]
) -> tuple[Checker, Interactor | None]:
    passes = config["limits"].get("validation_passes", 2) if "multi-pass" in kinds else 1
    if interactor:
        return checker, replace(interactor, passes=passes)
    return replace(checker, passes=passes), None


def _on_scale(
    checker: Checker, interactor: Interactor | None, points: float
) -> tuple[Checker, Interactor | None]:
    return replace(checker, max_score=points), interactor and replace(interactor, max_score=points)


def _default_validator(flags: Sequence[str]) -> Checker:
    def tolerance(kind: str) -> float | None:
        names = (name for name in (f"float_{kind}_tolerance", "float_tolerance") if name in flags)
        return next((float(flags[flags.index(name) + 1]) for name in names), None)

    absolute, relative = tolerance("absolute"), tolerance("relative")
    ignore_case = "case_sensitive" not in flags
    if absolute is not None or relative is not None:
        return Checker("float", absolute, relative, ignore_case=ignore_case)
    if "space_change_sensitive" in flags:
        return Checker("exact")
    return Checker("nocase" if ignore_case else "tokens")


def _inherited(files: Files, folder: str) -> dict[str, Any]:
    above = _inherited(files, posixpath.dirname(folder)) if "/" in folder else {}
    return above | _yaml(files, f"{folder}/testdata.yaml")


def _legacy_score(files: Files, shares: Shares) -> float:
    accepted, score = _graded(files, shares, "data")
    return score if accepted else 0


def _graded(files: Files, shares: Shares, folder: str) -> tuple[bool, float]:
    """Whether the default grader accepts a group, and the score that it gives it."""
    settings = _inherited(files, folder)
    flags = settings.get("grader_flags", "").split()
    results = []
    for child in _children(files, folder):
        if child.endswith(".in") and child in files:
            share = shares[child.removesuffix(".in")]
            results.append((share > 0, share * settings.get("accept_score", 1)))
        elif child not in files and not (child == "data/sample" and "ignore_sample" in flags):
            results.append(_graded(files, shares, child))
        if results and not results[-1][0] and settings.get("on_reject", "break") == "break":
            break
    verdicts, scores = zip(*results, strict=True)
    aggregate = next((_AGGREGATIONS[flag] for flag in flags if flag in _AGGREGATIONS), sum)
    return (any if "accept_if_any_accepted" in flags else all)(verdicts), aggregate(scores)


def _score_2025(files: Files, shares: Shares) -> float:
    groups = []
    for folder in _children(files, "data/secret"):
        if settings := _yaml(files, f"{folder}/test_group.yaml"):
            name, tests = folder.removeprefix("data/"), list(_test_names(files, folder))
            rule, requires = settings.get("score_aggregation", "all"), settings.get("require_pass")
            groups.append(ScoredGroup(name, settings["max_score"], tests, rule, requires or ()))
    aggregation = _yaml(files, "data/secret/test_group.yaml").get("score_aggregation", "sum")
    return _AGGREGATIONS[aggregation](group_scores(groups, shares))
