"""PCFramework's repository: numbered problems, with a folder for each writer."""

import filecmp
import re
from collections.abc import Iterator
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.findings import Finding
from pctool.base.text import read_bytes
from pctool.formats.imports.leftovers import handled_by, leftovers
from pctool.formats.imports.model import Imported, ImportedProblem, Layout
from pctool.formats.imports.programs import import_program, import_solution
from pctool.formats.imports.source import Source, entries, files_under
from pctool.formats.imports.statements import read_leniently

_NUMBERED = re.compile(r"problem([0-9]{1,4})(?![0-9])", re.IGNORECASE)
_QUESTION = re.compile(r"(?:problem|question|q)?[-_ ]?([0-9]{1,4})(?![0-9])", re.IGNORECASE)
_NOT_WRITERS = ("tests", "Generators")


def _solutions_folder(path: Path) -> Path | None:
    places = (path / "Solutions", path)
    return next((place for place in places if (place / "dev/tests").is_dir()), None)


def _number(path: Path, pattern: re.Pattern[str] = _NUMBERED) -> int | None:
    match = pattern.match(path.name)
    return int(match[1]) if match else None


def _read(source: Source) -> Imported:
    solutions = _solutions_folder(source.path) or source.path
    files = [*files_under(solutions / "dev"), *files_under(solutions / "FinalIO")]
    numbers = sorted({number for file in files if (number := _number(file)) is not None})
    if not numbers:
        remedy = "name them like dev/tests/problem1_sample.in"
        raise UserError(Location(solutions), "no file belongs to a numbered problem", remedy)
    return Imported(_problems(source, solutions, numbers), {"name": source.name})


def _problems(
    source: Source, solutions: Path, numbers: list[int]
) -> Iterator[ImportedProblem | Finding]:
    handled: set[Path] = set()
    for number in numbers:
        # Its scripts compare with diff.
        settings: dict[str, object] = {"name": f"Problem {number}", "checker": "exact"}
        problem = ImportedProblem(f"problem-{number}", source.path, settings, number=number)
        for part in ("sample", "corner", "generated"):
            _add_test(problem, solutions, f"problem{number}_{part}", part)
        _add_programs(problem, source, solutions / "dev")
        _add_statement(problem, source.path / "Questions")
        handled |= handled_by(problem)
        yield problem
    yield from leftovers(source.path, handled)


def _add_test(problem: ImportedProblem, solutions: Path, stem: str, part: str) -> None:
    places = (solutions / "dev/tests", solutions / "FinalIO")
    inputs = [path for place in places if (path := place / f"{stem}.in").is_file()]
    if not inputs:
        return
    # FinalIO's answer is for FinalIO's input, which may be older than the one in dev.
    same = [path for path in inputs if filecmp.cmp(path, inputs[0], shallow=False)]
    answers = [out for path in same if (out := path.with_suffix(".out")).is_file()]
    problem.handled.update(same, answers)
    data = read_bytes(inputs[0])
    if not data.strip():
        problem.warn("test-left-out", "it is empty", "type a test in its place", inputs[0])
        return
    answer = next((path for path in answers if path.stat().st_size), None)
    problem.add_test("sample" if part == "sample" else "corner", part, inputs[0], answer)
    if re.search(rb"(?m)^//", data):
        message = "its lines that start with // are kept; only the Java template skips them"
        problem.warn("test-has-comments", message, "delete them if they are comments", inputs[0])


def _add_programs(problem: ImportedProblem, source: Source, dev: Path) -> None:
    for writer in entries(dev):
        for path in entries(writer):
            if _number(path) != problem.number or not path.is_file():
                continue
            if writer.name not in _NOT_WRITERS and _NUMBERED.fullmatch(path.stem):
                import_solution(problem, source, path, "writer", writer.name)
            elif writer.name == "Generators" and import_program(
                problem, source, path, "generator", "generators/"
            ):
                message = "it is copied but not put in the plan, as it may not take a seed"
                remedy = "make it repeatable, and name it under `generate`"
                problem.warn("generator-not-planned", message, remedy, path)


def _add_statement(problem: ImportedProblem, questions: Path) -> None:
    for path in filter(Path.is_file, entries(questions)):
        if _number(path, _QUESTION) != problem.number:
            continue
        if path.suffix == ".pdf":
            problem.files.setdefault("statement.pdf", path)
        elif path.suffix in ("", ".md", ".txt") and "statement.md" not in problem.files:
            problem.files["statement.md"] = read_leniently(path).encode()
            problem.handled.add(path)


PCFRAMEWORK = Layout(
    "pcframework",
    "Solutions/dev/tests/",
    lambda path: _solutions_folder(path) is not None,
    _read,
)
