"""CodeContests in its Hugging Face form, as JSON Lines or Parquet, written a problem at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import IO

from pctool.base.json_lines import as_line
from pctool.contest.contest import Contest
from pctool.contest.problem import Problem
from pctool.contest.solutions import Solution
from pctool.execution.jobs import MIB
from pctool.formats.codecontests import (
    DIFFICULTY_NUMBERS,
    LANGUAGE_NUMBERS,
    TOLERANCE,
    load_pyarrow,
)
from pctool.formats.export.checkers import beyond_plain_text
from pctool.formats.export.package import Checked, Files, Format, Package, Streamed
from pctool.rendering.statement.markdown import as_markdown

Writer = Callable[[Sequence[Checked], IO[bytes]], None]

_DIFFICULTIES = DIFFICULTY_NUMBERS | {"bronze": 1, "silver": 2, "gold": 3, "platinum": 4}
_TESTS = {
    "public_tests": ("sample",),
    "private_tests": ("corner", "found"),
    "generated_tests": ("generated",),
}


def refusals(problem: Problem) -> Iterator[str]:
    if problem.interactor or problem.checker.program:
        yield from beyond_plain_text(problem)


def build(name: str, write: Writer, checked: Checked) -> Package:
    problem = checked.problem
    if write is _write_parquet:
        load_pyarrow()
    files: Files = {name: Streamed(partial(write, [checked]))}
    package = Package(problem, files, list(checked.statements[0].findings))
    checker = problem.checker
    is_its_tolerance = (checker.absolute, checker.relative) == (TOLERANCE, None)
    if checker.kind not in ("tokens", "nocase") and not is_its_tolerance:
        message = (
            f"CodeContests compares tokens, ignoring case, and numbers to within {TOLERANCE:g}"
        )
        package.warn("checker-differs", message, "see that this suits the problem's answers")
    if problem.config.groups:
        message = "CodeContests has no subtasks"
        package.warn("setting-left-out", message, "expect a score of all tests or nothing")
    if left_out := [solution.name for solution in problem.solutions if not _fits(solution)]:
        message = f"CodeContests cannot hold {', '.join(left_out)}"
        package.warn("solution-left-out", message, "make each one file of Python, C++ or Java")
    return package


def gather(
    name: str, write: Writer, contest: Contest, problems: Sequence[tuple[Checked, Files]]
) -> Package:
    return Package(files={name: Streamed(partial(write, [checked for checked, _ in problems]))})


def _record(checked: Checked) -> dict[str, object]:
    problem, config = checked.problem, checked.problem.config
    seconds, nanos = divmod(round(config.time_limit * 10**9), 10**9)
    tests = {
        key: {
            "input": [t.input.read_text("utf-8") for t in checked.tests if t.test.kind in kinds],
            "output": [t.answer.read_text("utf-8") for t in checked.tests if t.test.kind in kinds],
        }
        for key, kinds in _TESTS.items()
    }
    return {
        "name": config.name,
        "description": as_markdown(checked.statements[0]),
        **tests,
        "source": 0,
        "difficulty": _DIFFICULTIES.get(config.difficulty or "", 0),
        "solutions": _solutions(problem.writers),
        "incorrect_solutions": _solutions(s for s in problem.solutions if s.role != "writer"),
        "cf_contest_id": 0,
        "cf_index": "",
        "cf_points": 0.0,
        "cf_rating": 0,
        "cf_tags": [],
        "is_description_translated": False,
        "untranslated_description": "",
        "time_limit": {"seconds": seconds, "nanos": nanos},
        "memory_limit_bytes": config.memory_limit * MIB,
        "input_file": "",
        "output_file": "",
    }


def _fits(solution: Solution) -> bool:
    return len(solution.program.files) == 1 and solution.program.language.name in LANGUAGE_NUMBERS


def _solutions(solutions: Iterable[Solution]) -> dict[str, object]:
    programs = [solution.program for solution in solutions if _fits(solution)]
    return {
        "language": [LANGUAGE_NUMBERS[program.language.name] for program in programs],
        "solution": [program.source for program in programs],
    }


def _write_json_lines(problems: Sequence[Checked], stream: IO[bytes]) -> None:
    for checked in problems:
        stream.write(as_line(_record(checked)))


def _write_parquet(problems: Sequence[Checked], stream: IO[bytes]) -> None:
    arrow = load_pyarrow()
    texts, numbers = arrow.list_(arrow.string()), arrow.list_(arrow.int64())
    tests = arrow.struct([("input", texts), ("output", texts)])
    solutions = arrow.struct([("language", numbers), ("solution", texts)])
    # An empty list does not tell its type.
    lists = dict.fromkeys(_TESTS, tests) | {"cf_tags": texts}
    lists |= dict.fromkeys(("solutions", "incorrect_solutions"), solutions)
    inferred = arrow.Table.from_pylist([_record(problems[0])]).schema
    schema = arrow.schema([(field.name, lists.get(field.name, field.type)) for field in inferred])
    with arrow.parquet.ParquetWriter(stream, schema) as writer:
        for checked in problems:
            writer.write_table(arrow.Table.from_pylist([_record(checked)], schema))


def _format(name: str, file: str, write: Writer) -> Format:
    return Format(name, partial(build, file, write), refusals, partial(gather, file, write))


CODECONTESTS = _format("codecontests", "contest.jsonl", _write_json_lines)
CODECONTESTS_PARQUET = _format("codecontests-parquet", "contest.parquet", _write_parquet)
