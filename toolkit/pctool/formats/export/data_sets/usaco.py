"""The USACO benchmark's data set: one JSON file of problems, and a folder of tests for each."""

import json
import math
from collections.abc import Sequence

from pctool.contest.contest import Contest
from pctool.contest.problem import Problem
from pctool.contest.solutions import Solution
from pctool.execution.jobs import Checker
from pctool.formats.export.content import Files, bytes_of
from pctool.formats.export.data_sets.common import data_set_package, problem_id, shown
from pctool.formats.export.editorials import add_editorials
from pctool.formats.export.judging import Judging, PackagedTest
from pctool.formats.export.package import Checked, Format, Package
from pctool.formats.export.programs.bundling import one_file
from pctool.formats.export.programs.jury import beyond_plain_text
from pctool.formats.export.programs.languages import Compilers, suffix_of
from pctool.rendering.statement.markdown import as_markdown
from pctool.rendering.statement.vocabulary import ENGLISH

INDEX = "contest_dict.json"
_OUTPUT_MIB = 10  # Inspect reads no more
_REFERENCE = "solution_python3"
_LEVELS = {None: "bronze", "easy": "bronze", "medium": "silver", "hard": "gold"}


def build(checked: Checked) -> Package:
    problem = checked.problem
    package = data_set_package(checked, INDEX, _index([checked]))
    package.solutions = {s.name: None for s in problem.solutions if suffix_of(s.program) != ".py"}
    if reference := _reference(problem):
        package.solutions[reference.name] = _REFERENCE
    _editorial(package, problem)
    for number, test in enumerate(checked.tests, 1):
        files = {f"{number}.in": test.input, f"{number}.out": test.answer}
        package.add(f"usaco_v3/tests/{problem_id(problem)}", files)
    if problem.checker.kind != "trimmed":
        package.warn(
            "checker-differs",
            f"the benchmark compares trimmed text, not by {problem.checker.kind}",
            "judge candidates with `--checker trimmed` to get its verdicts",
        )
    if problem.config.difficulty is None:
        message = "the benchmark needs a level, so it is exported as bronze"
        package.warn("no-difficulty", message, "set `difficulty` in problem.yaml")
    return package


def gather(contest: Contest, problems: Sequence[tuple[Checked, Files]]) -> Package:
    whole = Package()
    for _, files in problems:
        whole.files |= files
    whole.files[INDEX] = _index([checked for checked, _ in problems])
    return whole


def read(files: Files, problem: Problem) -> Judging:
    [record] = json.loads(bytes_of(files[INDEX])).values()
    folder = f"usaco_v3/tests/{record['problem_id']}"
    tests = [
        PackagedTest(
            str(n), files[f"{folder}/{n}.in"], files[f"{folder}/{n}.out"], Checker("trimmed")
        )
        for n in range(1, record["num_tests"] + 1)
    ]
    solutions = {}
    if source := record[_REFERENCE].encode():
        solutions[_REFERENCE] = Compilers().program(_REFERENCE, {"main.py": source}, problem)
    seconds, memory = record["runtime_limit"], record["memory_limit"]
    return Judging(tests, solutions, seconds, memory, _OUTPUT_MIB, names_failures=False)


def _reference(problem: Problem) -> Solution | None:
    """The first writer in Python, and rather one who needs no bundling."""
    writers = (writer for writer in problem.writers if suffix_of(writer.program) == ".py")
    return min(writers, key=lambda writer: len(writer.program.files) > 1, default=None)


def _editorial(package: Package, problem: Problem) -> str:
    """The package is told of what is wrong with it."""
    english = (e for e in add_editorials(package, problem, lambda _: {}) if e.language == ENGLISH)
    return "".join(as_markdown(editorial, editorial.sections) for editorial in english)


def _index(problems: Sequence[Checked]) -> bytes:
    records = {problem_id(checked.problem): _record(checked) for checked in problems}
    return json.dumps(records, indent=2).encode() + b"\n"


def _record(checked: Checked) -> dict[str, object]:
    problem, config = checked.problem, checked.problem.config
    samples = [
        {"input": test.input.read_text("utf-8"), "output": test.answer.read_text("utf-8")}
        for test in checked.tests
        if test.is_sample
    ]
    reference = _reference(problem)
    source = (one_file(reference.program) if reference else None) or b""
    seconds = config.time_limit * problem.languages["python"].time_factor
    return {
        "problem_id": problem_id(problem),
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
        "solution_english": _editorial(Package(), problem),
        _REFERENCE: source.decode(errors="replace"),
    }


USACO = Format("usaco", build, beyond_plain_text, read, shown, gather)
