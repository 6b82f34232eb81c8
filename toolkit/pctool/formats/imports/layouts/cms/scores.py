"""A CMS task's score type, as groups."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.formats.imports.groups import ListedGroup, set_groups
from pctool.formats.imports.limits import parsing
from pctool.formats.imports.model import ImportedProblem
from pctool.formats.imports.source import Source
from pctool.formats.imports.statements import read_leniently
from pctool.formats.imports.values import items, number

_REMEDY = "correct `groups` in problem.yaml"


@dataclass(frozen=True)
class Scoring:
    count: int  # of tests
    kind: str  # CMS's name for the score type
    parameters: object
    path: Path


def scoring_of(problem: ImportedProblem, source: Source, config: Mapping[str, object]) -> Scoring:
    """From task.yaml if it says all, else from gen/GEN, else the same points for each test."""
    path, plan = source.path / "task.yaml", source.path / "gen/GEN"
    if {"score_type", "score_type_parameters", "n_input"} <= config.keys():
        count = int(number(config["n_input"], "n_input", path))
        return Scoring(count, str(config["score_type"]), config["score_type_parameters"], path)
    if source.holds(plan):
        problem.handled.add(plan)
        count, subtasks = _planned(plan)
        if subtasks:
            return Scoring(count, "GroupMin", subtasks, plan)
    elif "n_input" in config:
        count = int(number(config["n_input"], "n_input", path))
    else:
        raise UserError(
            Location(path), "it has no n_input, and no gen/GEN", "add n_input in a copy"
        )
    total = number(config.get("total_value", 100), "total_value", path)
    return Scoring(count, "Sum", total / max(count, 1), path)


def _planned(plan: Path) -> tuple[int, list[list[float]]]:
    """The number of tests, and each subtask's points and number of tests."""
    count, subtasks = 0, list[list[float]]()
    for line in read_leniently(plan).splitlines():
        command, _, comment = (part.strip() for part in line.partition("#"))
        if command or comment.startswith("COPY:"):
            count += 1
            if subtasks:
                subtasks[-1][1] += 1
        elif comment.startswith("ST:"):
            subtasks.append([number(comment[3:], "a subtask's points", plan), 0])
    return count, subtasks


def add_groups(problem: ImportedProblem, scoring: Scoring, tests: Mapping[str, str]) -> None:
    """`tests` has the names that they got, by their codenames."""
    if scoring.kind == "Sum":
        points = number(scoring.parameters, "a test's points", scoring.path) * len(tests)
        set_groups(problem, [ListedGroup("all", round(points, 9), list(tests.values()), "sum")])
        return
    judges = (problem.settings.get(key) for key in ("checker", "interactor"))
    has_shares = any(isinstance(j, dict) and "white" not in j["program"] for j in judges)
    # A product of shares that are all 0 or 1 is their least.
    if scoring.kind != "GroupMin" and (scoring.kind != "GroupMul" or has_shares):
        message = (
            f"pctool has no score type {scoring.kind[:40]}, and takes each group's least share"
        )
        problem.fail("score-differs", message, _REMEDY, scoring.path)
    with parsing(scoring.path):
        groups = [
            ListedGroup(
                f"subtask{n}", points, [tests[c] for c in own], "min" if has_shares else "all"
            )
            for n, (points, own) in enumerate(_subtasks(scoring, sorted(tests)))
        ]
    set_groups(problem, groups)


def _subtasks(scoring: Scoring, codenames: list[str]) -> Iterator[tuple[float, list[str]]]:
    """A subtask names its tests by their number, by a pattern or in a list."""
    start = 0
    for entry in items(scoring.parameters):
        if isinstance(entry, dict):
            entry = [entry.get("max_score"), entry.get("testcases")]
        points, named, *_ = (*items(entry), None, None)
        worth = number(points, "a subtask's points", scoring.path)
        if isinstance(named, int):
            yield worth, codenames[start : start + named]
            start += named
        elif isinstance(named, list):
            yield worth, [name for name in codenames if name in named]
        else:
            try:
                yield worth, list(filter(re.compile(str(named)).match, codenames))
            except re.error as error:
                message = f"a subtask's pattern is malformed: {error}"
                raise UserError(Location(scoring.path), message, "correct it in a copy") from None
