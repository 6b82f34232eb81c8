"""The USACO benchmark's data set: one JSON file of problems, and a folder of tests for each."""

import json
import math
from collections.abc import Sequence

from pctool.contest.contest import Contest
from pctool.contest.problem import Problem
from pctool.formats.export.checkers import beyond_plain_text
from pctool.formats.export.package import Checked, Files, Format, Package, file_name
from pctool.rendering.statement.markdown import as_markdown

INDEX = "contest_dict.json"
_LEVELS = {None: "bronze", "easy": "bronze", "medium": "silver", "hard": "gold"}


def build(checked: Checked) -> Package:
    problem = checked.problem
    package = Package(problem, {INDEX: _index([checked])}, list(checked.statements[0].findings))
    for number, test in enumerate(checked.tests, 1):
        files = {f"{number}.in": test.input, f"{number}.out": test.answer}
        package.add(f"usaco_v3/tests/{_problem_id(problem)}", files)
    if problem.checker.kind != "trimmed":
        package.warn(
            "checker-differs",
            f"the benchmark compares trimmed text, not by {problem.checker.kind}",
            "judge candidates with `--checker trimmed` to get its verdicts",
        )
    if problem.config.difficulty is None:
        message = "the benchmark needs a level, so it is exported as bronze"
        package.warn("no-difficulty", message, "set `difficulty` in problem.yaml")
    if problem.config.groups:
        message = "the benchmark has no subtasks"
        package.warn("setting-left-out", message, "expect a score of all tests or nothing")
    return package


def gather(contest: Contest, problems: Sequence[tuple[Checked, Files]]) -> Package:
    whole = Package()
    for _, files in problems:
        whole.files |= files
    whole.files[INDEX] = _index([checked for checked, _ in problems])
    return whole


def _problem_id(problem: Problem) -> str:
    return f"{problem.number}_{file_name(problem.slug)}"


def _index(problems: Sequence[Checked]) -> bytes:
    records = {_problem_id(checked.problem): _record(checked) for checked in problems}
    return json.dumps(records, indent=2).encode() + b"\n"


def _record(checked: Checked) -> dict[str, object]:
    problem, config = checked.problem, checked.problem.config
    samples = [
        {"input": test.input.read_text("utf-8"), "output": test.answer.read_text("utf-8")}
        for test in checked.tests
        if test.is_sample
    ]
    programs = (writer.program for writer in problem.writers if len(writer.program.files) == 1)
    seconds = config.time_limit * problem.languages["python"].time_factor
    return {
        "problem_id": _problem_id(problem),
        "cp_id": problem.number,
        "name": config.name,
        "problem_level": _LEVELS.get(config.difficulty, config.difficulty),
        "num_tests": len(checked.tests),
        # Inspect runs only Python, and would round the limit down.
        "runtime_limit": max(1, math.ceil(round(seconds, 6))),
        "memory_limit": config.memory_limit,
        "description": as_markdown(checked.statements[0]),
        "num_samples": len(samples),
        "samples": samples,
        "solution_english": "",
        "solution_python3": next((p.source for p in programs if p.language.family == "python"), ""),
    }


USACO = Format("usaco", build, beyond_plain_text, gather)
