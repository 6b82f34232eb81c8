"""CodeContests in its Hugging Face form, as JSON Lines or Parquet, written a problem at a time."""

import io
import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO

from pctool.base.json_lines import as_line
from pctool.contest.contest import Contest
from pctool.contest.problem import Problem
from pctool.execution.jobs import MIB, Checker
from pctool.execution.languages.definitions import LANGUAGES, PYTHON
from pctool.execution.languages.programs import program_from_source
from pctool.formats.codecontests import (
    DIFFICULTY_NUMBERS,
    LANGUAGE_NUMBERS,
    TOLERANCE,
    load_pyarrow,
)
from pctool.formats.export.content import Files, Streamed
from pctool.formats.export.data_sets.common import data_set_package, shown
from pctool.formats.export.judging import Judging, PackagedTest
from pctool.formats.export.package import Checked, Format, Package, has_label
from pctool.formats.export.programs.jury import beyond_plain_text
from pctool.formats.export.programs.languages import Compilers
from pctool.formats.export.programs.solutions import lone_solutions
from pctool.formats.export.texts import rendered
from pctool.rendering.statement.markdown import as_markdown

Writer = Callable[[Sequence[Checked], IO[bytes]], None]

_DIFFICULTIES = DIFFICULTY_NUMBERS | {"bronze": 1, "silver": 2, "gold": 3, "platinum": 4}
_NUMBERS = {LANGUAGES[name].suffixes[0]: number for name, number in LANGUAGE_NUMBERS.items()}
_SOLUTIONS = ("solutions", "incorrect_solutions")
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
    package = data_set_package(checked, name, Streamed(partial(write, [checked])))
    _solutions(package, checked)
    checker = problem.checker
    is_its_tolerance = (checker.absolute, checker.relative) == (TOLERANCE, None)
    if checker.kind not in ("tokens", "nocase") and not is_its_tolerance:
        message = (
            f"CodeContests compares tokens, ignoring case, and numbers to within {TOLERANCE:g}"
        )
        package.warn("checker-differs", message, "see that this suits the problem's answers")
    return package


def gather(
    name: str, write: Writer, contest: Contest, problems: Sequence[tuple[Checked, Files]]
) -> Package:
    whole = Package()
    for _, files in problems:
        whole.files |= files
    whole.files[name] = Streamed(partial(write, [checked for checked, _ in problems]))
    return whole


def read(name: str, files: Files, problem: Problem) -> Judging:
    content, stream = files[name], io.BytesIO()
    assert isinstance(content, Streamed)
    content.write(stream)
    if name.endswith(".parquet"):
        [record] = load_pyarrow().parquet.ParquetFile(stream).read(use_threads=False).to_pylist()
    else:
        record = json.loads(stream.getvalue())
    comparison = program_from_source(rendered("codecontests_comparison.py"), PYTHON, "comparison")
    checker = Checker("program", program=comparison)
    tests = [
        PackagedTest(f"{key}/{number}", given.encode(), answer.encode(), checker)
        for key in _TESTS
        for number, (given, answer) in enumerate(zip(*record[key].values(), strict=True))
    ]
    suffixes = {number: suffix for suffix, number in _NUMBERS.items()}
    solutions = {
        f"{key}/{index}": Compilers().program(key, {f"main{suffixes[n]}": text.encode()}, problem)
        for key in _SOLUTIONS
        for index, (n, text) in enumerate(zip(*record[key].values(), strict=True))
    }
    seconds = record["time_limit"]["seconds"] + record["time_limit"]["nanos"] / 10**9
    memory = record["memory_limit_bytes"] // MIB
    return Judging(tests, solutions, seconds, memory, names_failures=False)


def _record(checked: Checked) -> dict[str, object]:
    config = checked.problem.config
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
        **_solutions(Package(), checked),
        "cf_contest_id": 0,
        "cf_index": checked.problem.label if has_label(checked.problem) else "",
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


def _solutions(package: Package, checked: Checked) -> dict[str, dict[str, list[object]]]:
    """The record's two lists. The package is told of each solution's place in them."""
    lists: dict[str, dict[str, list[object]]]
    lists = {key: {"language": [], "solution": []} for key in _SOLUTIONS}
    for judged, name, source in lone_solutions(package, checked, _NUMBERS):
        key = _SOLUTIONS[judged.solution.role != "writer"]
        package.solutions[judged.solution.name] = f"{key}/{len(lists[key]['solution'])}"
        lists[key]["language"].append(_NUMBERS[name[name.rindex(".") :]])
        lists[key]["solution"].append(source.decode(errors="replace"))
    return lists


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
    lists |= dict.fromkeys(_SOLUTIONS, solutions)
    inferred = arrow.Table.from_pylist([_record(problems[0])]).schema
    schema = arrow.schema([(field.name, lists.get(field.name, field.type)) for field in inferred])
    with arrow.parquet.ParquetWriter(stream, schema) as writer:
        for checked in problems:
            writer.write_table(arrow.Table.from_pylist([_record(checked)], schema))


def _format(name: str, file: str, write: Writer) -> Format:
    return Format(
        name,
        partial(build, file, write),
        refusals,
        partial(read, file),
        shown,
        partial(gather, file, write),
        one_time_limit=True,
    )


CODECONTESTS = _format("codecontests", "contest.jsonl", _write_json_lines)
CODECONTESTS_PARQUET = _format("codecontests-parquet", "contest.parquet", _write_parquet)
