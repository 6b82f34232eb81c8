"""The USACO benchmark's data set: NAME_dict.json, with usaco_v3/tests/ beside it."""

import json
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from pydantic import BaseModel, Field

from pctool.base.errors import Location, UserError
from pctool.base.findings import Finding, finding_from
from pctool.base.text import read_text
from pctool.formats.imports.layouts.records import as_bytes, as_statement, parse_record
from pctool.formats.imports.model import Imported, ImportedProblem, Layout
from pctool.formats.imports.source import Source, entries

_SUFFIX = "_dict.json"
_PLACES = (".", "datasets", "data/datasets", "data_copy/datasets")
_LEVELS = ("bronze", "silver", "gold", "platinum")
_TEST_NAMES = (("{}.in", "{}.out"), ("I.{}", "O.{}"))


class _Sample(BaseModel):
    input: str
    output: str


class _Record(BaseModel):
    name: str | None = None
    problem_id: str | None = None
    problem_level: str | None = None
    num_tests: int | None = Field(None, ge=1)
    runtime_limit: float | None = Field(None, gt=0, allow_inf_nan=False)
    memory_limit: float | None = Field(None, ge=1, allow_inf_nan=False)
    description: str = ""
    samples: list[_Sample] | None = None
    solution_english: str | None = None
    solution_python3: str | None = None


def _indexes(path: Path) -> list[Path]:
    folders = (path / place for place in _PLACES)
    files = [path] if path.is_file() else [file for folder in folders for file in entries(folder)]
    return [file for file in files if file.name.endswith(_SUFFIX) and file.is_file()]


def read(source: Source) -> Imported:
    index, *others = _indexes(source.path)
    if others:
        names = ", ".join(path.name for path in (index, *others))
        message = f"it holds several sets of problems: {names}"
        raise UserError(Location(source.path), message, "import one of those files")
    return Imported(_problems(index), {"name": index.name.removesuffix(_SUFFIX) or "USACO"})


def _problems(index: Path) -> Iterator[ImportedProblem | Finding]:
    """The index is small, and tests are copied from their files."""
    remedy = "it must be a JSON object with a record for each problem"
    try:
        records = json.loads(read_text(index), strict=False)
    except (ValueError, RecursionError) as error:
        location = Location(index, getattr(error, "lineno", None))
        raise UserError(
            location, f"it is not JSON: {getattr(error, 'msg', error)}", remedy
        ) from None
    if not isinstance(records, dict):
        raise UserError(Location(index), "it is not a JSON object", remedy)
    for key, values in records.items():
        try:
            record = parse_record(_Record, values, Location(index), key)
            yield _problem(index, record.problem_id or key, record)
        except UserError as error:
            yield finding_from(error)


def _problem(index: Path, problem_id: str, record: _Record) -> ImportedProblem:
    level = (record.problem_level or "").lower()
    settings: dict[str, object] = {
        "name": record.name or problem_id,
        "difficulty": level if level in _LEVELS else None,
        "time_limit": record.runtime_limit,
        "memory_limit": record.memory_limit and int(record.memory_limit),
        "checker": "trimmed",
    }
    problem = ImportedProblem(re.sub(r"^[0-9]+_(?=.)", "", problem_id), index, settings)
    if record.description.strip():
        problem.files["statement.md"] = as_statement(record.description)
    if (record.solution_english or "").strip():
        problem.files["editorial.md"] = as_bytes(f"{(record.solution_english or '').strip()}\n")
    # The benchmark judges on the files alone, so a sample is a test only where it is one of them.
    samples = {tuple(as_bytes(sample.input).split()) for sample in record.samples or ()}
    longest = max((len(sample.input) for sample in record.samples or ()), default=0)
    for number, (given, answer) in enumerate(_tests(index, problem_id, record.num_tests), 1):
        is_short = given.stat().st_size <= 2 * longest + 16
        is_sample = is_short and tuple(given.read_bytes().split()) in samples
        problem.add_test("sample" if is_sample else "corner", str(number), given, answer)
    if (record.solution_python3 or "").strip():
        source = as_bytes(record.solution_python3 or "")
        problem.add_solution("writer", "reference", {"main.py": source})
    return problem


def _tests(index: Path, problem_id: str, wanted: int | None) -> Iterator[tuple[Path, Path]]:
    root = index.parent.resolve()
    remedy = "keep each problem's tests in usaco_v3/tests/PROBLEM_ID/, beside this file"
    if re.search("[/\0\ud800-\udfff]", problem_id) or len(problem_id) > 200 or problem_id == "..":
        raise UserError(Location(index), f"{problem_id[:80]!a} cannot name a folder", remedy)
    folder = index.parent / "usaco_v3" / "tests" / problem_id
    for number in range(1, wanted + 1) if wanted else count(1):
        pairs = ((folder / a.format(number), folder / b.format(number)) for a, b in _TEST_NAMES)
        pair = next((pair for pair in pairs if all(map(Path.is_file, pair))), None)
        if pair is None and not wanted and number > 1:
            return
        if pair is None:
            message = f"{problem_id} has no test {number}, or no answer to it"
            raise UserError(Location(index), message, remedy, "missing-test")
        if not all(path.resolve().is_relative_to(root) for path in pair):
            message = "a link leads out of the data set"
            remedy = "if you trust it, make a copy with `cp -RL` and import that"
            raise UserError(Location(pair[0]), message, remedy, "unsafe-source")
        yield pair


USACO = Layout("usaco", f"NAME{_SUFFIX} and usaco_v3/", lambda path: bool(_indexes(path)), read)
