"""CodeContests as JSON Lines or Parquet, read a problem at a time."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from pctool.base.errors import Location, UserError
from pctool.base.findings import Finding, finding_from
from pctool.base.json_lines import read_lines
from pctool.base.text import plural
from pctool.execution.jobs import MIB
from pctool.formats.codecontests import (
    DIFFICULTY_NUMBERS,
    LANGUAGE_NUMBERS,
    TOLERANCE,
    load_pyarrow,
)
from pctool.formats.imports.arguments import tolerant_checker
from pctool.formats.imports.layouts.records import as_bytes, as_statement, parse_record
from pctool.formats.imports.model import Imported, ImportedProblem, Layout
from pctool.formats.imports.programs import build_with
from pctool.formats.imports.source import Source, entries

_LANGUAGES: dict[int | str, str] = {number: name for name, number in LANGUAGE_NUMBERS.items()}
_LANGUAGES |= {"CPP": "cpp", "PYTHON3": "python", "JAVA": "java"}
_DIFFICULTIES: dict[int | str | None, str] = {n: name for name, n in DIFFICULTY_NUMBERS.items()}
_DIFFICULTIES |= {4: "hard", 5: "hard"}
_TEST_KEYS = re.compile('"(public|private|generated)_tests"')
_DECIMAL = re.compile(r"(?<!\S)-?[0-9]*\.[0-9]+(e[-+]?[0-9]+)?(?!\S)", re.IGNORECASE)
_LINES_TO_RECOGNISE = 5
_PARQUET_BUFFER = MIB


def _as_rows(value: object) -> object:
    """Hugging Face keeps a list of records as parallel lists."""
    if not isinstance(value, dict):
        return value or []
    columns = list(value.values())
    if not all(isinstance(c, list) and len(c) == len(columns[0]) for c in columns):
        raise ValueError("its lists differ in length")
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


class _Test(BaseModel):
    input: str
    output: str


class _Solution(BaseModel):
    language: int | str = 0
    solution: str


class _Duration(BaseModel):
    seconds: int = Field(0, ge=0, lt=10**9)
    nanos: int = Field(0, ge=0, lt=10**9)


_Tests = Annotated[list[_Test], BeforeValidator(_as_rows), Field(default_factory=list)]
_Solutions = Annotated[list[_Solution], BeforeValidator(_as_rows), Field(default_factory=list)]


class _Record(BaseModel):
    name: str = Field(min_length=1)
    description: str | None = None
    public_tests: _Tests
    private_tests: _Tests
    generated_tests: _Tests
    difficulty: int | str | None = None
    solutions: _Solutions
    incorrect_solutions: _Solutions
    time_limit: _Duration | None = None
    memory_limit_bytes: int | None = None
    input_file: str | None = None
    output_file: str | None = None


def _files(path: Path) -> list[Path]:
    files = [path] if path.is_file() else [*entries(path), *entries(path / "data")]
    return [file for file in files if file.is_file() and _is_data_set(file)]


def _is_data_set(file: Path) -> bool:
    if file.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        with suppress(UserError):
            lines = islice(read_lines(file), _LINES_TO_RECOGNISE)
            return any(_TEST_KEYS.search(line.text) for line in lines)
    return file.suffix.lower() == ".parquet"


def read(source: Source) -> Imported:
    return Imported(_problems(source.path), {"name": source.name})


def _problems(path: Path) -> Iterator[ImportedProblem | Finding]:
    for file in _files(path):
        for location, what, values in _rows(file):
            try:
                yield _problem(location, parse_record(_Record, values(), location, what))
            except UserError as error:
                yield finding_from(error)


def _rows(file: Path) -> Iterator[tuple[Location, str, Callable[[], object]]]:
    if file.suffix.lower() != ".parquet":
        for line in read_lines(file):
            yield line.location, f"line {line.location.line}", line.record
        return
    arrow = load_pyarrow()
    try:
        with arrow.parquet.ParquetFile(
            file, buffer_size=_PARQUET_BUFFER, pre_buffer=False
        ) as table:
            for number, batch in enumerate(table.iter_batches(1, use_threads=False), 1):
                yield Location(file), f"row {number}", partial(dict, batch.to_pylist()[0])
    except (arrow.ArrowException, OSError, UnicodeDecodeError) as error:
        message = f"it is not a readable Parquet file: {str(error)[:200]}"
        raise UserError(Location(file), message, "download it again") from None


def _problem(location: Location, record: _Record) -> ImportedProblem:
    limit = record.time_limit or _Duration()
    tests = (*record.public_tests, *record.private_tests, *record.generated_tests)
    has_decimals = any("." in test.output and _DECIMAL.search(test.output) for test in tests)
    settings: dict[str, object] = {
        "name": record.name,
        "difficulty": _DIFFICULTIES.get(record.difficulty),
        "time_limit": limit.seconds + limit.nanos / 10**9 or None,
        "memory_limit": -(-(record.memory_limit_bytes or 0) // MIB) or None,
    }
    problem = ImportedProblem(record.name, location.path, settings)
    if record.description and record.description.strip():
        problem.files["statement.md"] = as_statement(record.description)
    for number, test in enumerate(record.public_tests, 1):
        problem.add_test("sample", str(number), as_bytes(test.input), as_bytes(test.output))
    for name, own in (("private", record.private_tests), ("generated", record.generated_tests)):
        for number, test in enumerate(own, 1):
            given, answer = as_bytes(test.input), as_bytes(test.output)
            problem.add_test("corner", f"{name}-{number}", given, answer)
    settings["checker"] = (
        tolerant_checker(problem, {"abs": TOLERANCE}) if has_decimals else "nocase"
    )
    _add_candidates(problem, record)
    # Its programs were written for Codeforces and its like.
    build_with(problem, "cpp", ["-DONLINE_JUDGE"])
    build_with(problem, "java", ["-DONLINE_JUDGE=true"])
    if settings["time_limit"] is None:
        problem.warn("no-time-limit", "it has no time limit", "set time_limit in problem.yaml")
    if record.input_file or record.output_file:
        message = "its programs use named files, where pctool gives them standard streams"
        problem.fail("setting-left-out", message, "change its candidates to use those")
    return problem


def _add_candidates(problem: ImportedProblem, record: _Record) -> None:
    for name, solutions in (("right", record.solutions), ("wrong", record.incorrect_solutions)):
        problem.candidates += [
            {
                "id": f"{name}-{number}",
                "language": _LANGUAGES[solution.language],
                "source": solution.solution,
                "correct": name == "right",
            }
            for number, solution in enumerate(solutions, 1)
            if solution.language in _LANGUAGES
        ]
    total = len(record.solutions) + len(record.incorrect_solutions)
    if left_out := total - len(problem.candidates):
        message = f"{plural(left_out, 'solution')} in Python 2 or an unknown language left out"
        problem.warn("solution-left-out", message, "only Python 3, C++ and Java become candidates")


CODECONTESTS = Layout(
    "codecontests", "a .jsonl or .parquet with public_tests", lambda path: bool(_files(path)), read
)
