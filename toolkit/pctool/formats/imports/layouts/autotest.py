"""autotest's folder: a generator, a solution, and a table of parameters and goals."""

import re
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.text import read_text
from pctool.formats.imports.leftovers import list_leftovers
from pctool.formats.imports.model import Imported, ImportedProblem, Layout
from pctool.formats.imports.programs import import_program, import_solution
from pctool.formats.imports.source import Source
from pctool.formats.imports.values import number

_FILES = ("gen.cpp", "sol.cpp", "tests.txt")
_GOAL = re.compile("G[0-9]+")
_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]*)?|-?\.[0-9]+|-?[0-9.]{1,18}[eE][-+]?[0-9]{1,2}")
_HEADER_REMEDY = "start it with a line like `# n G0`, then one row for each test"


def _read(source: Source) -> Imported:
    problem = ImportedProblem(source.name, source.path, {"name": source.name})
    table = source.path / "tests.txt"
    problem.handled.add(table)
    rows = _rows(table)
    import_solution(problem, source, source.path / "sol.cpp", "writer")
    generator = import_program(problem, source, source.path / "gen.cpp", "generator", "generators/")
    if generator is None:
        problem.fail(
            "test-left-out", "no test can be made without gen.cpp", "copy it to generators/"
        )
    problem.settings["generate"] = [
        {
            "name": problem.free_path("tests/generated/", name).removeprefix("tests/generated/"),
            "generator": (generator or "gen.cpp").removeprefix("generators/"),
            "params": {key: value for key, value in cells.items() if not _GOAL.fullmatch(key)},
            "goals": {key: value for key, value in cells.items() if _GOAL.fullmatch(key)},
        }
        for name, cells in rows
    ]
    return Imported([list_leftovers(problem)])


def _rows(path: Path) -> list[tuple[str, dict[str, object]]]:
    lines = [(n, line.split()) for n, line in enumerate(read_text(path).split("\n"), 1)]
    lines = [(n, cells) for n, cells in lines if cells]
    if len(lines) < 2 or lines[0][1][0] != "#":
        raise UserError(Location(path, 1), "it is not a table of tests", _HEADER_REMEDY)
    columns = lines[0][1][1:]
    if len(set(columns)) < len(columns):
        raise UserError(Location(path, lines[0][0]), "two columns have one name", "rename one")
    rows = []
    for line, (name, *cells) in lines[1:]:
        if len(cells) != len(columns):
            message = f"the row has {len(cells)} values for {len(columns)} columns"
            raise UserError(Location(path, line), message, f"give it: {' '.join(columns)}")
        pairs = zip(columns, cells, strict=True)
        rows.append((name, {key: _value(key, cell, path, line) for key, cell in pairs}))
    return rows


def _value(column: str, cell: str, path: Path, line: int) -> object:
    if re.fullmatch("-?[0-9]{1,100}", cell):
        return int(cell)
    if _GOAL.fullmatch(column) or _NUMBER.fullmatch(cell):
        return number(cell, f"{column} on line {line}", path)
    return cell


AUTOTEST = Layout(
    "autotest",
    "gen.cpp, sol.cpp and tests.txt",
    lambda path: all((path / name).is_file() for name in _FILES),
    _read,
)
