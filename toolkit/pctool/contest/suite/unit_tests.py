"""Tests of the jury's own programs: inputs to reject, and outputs to accept or to reject."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.text import clean_bytes, read_bytes
from pctool.contest.folders import visible_entries
from pctool.contest.problem import Problem
from pctool.contest.suite.strays import Stray, refuse_strays, strays_at
from pctool.contest.suite.tests import Test, refuse_unusable

INVALID, ACCEPTED, REJECTED = "invalid", "outputs/accepted", "outputs/rejected"
MAX_BYTES = 256 << 20  # of them all, as they are held in memory

_PARTS = {".in": "input", ".ans": "jury's answer", ".out": "output to judge"}
_OUTPUT_FILES = "put NAME.in, NAME.ans and NAME.out directly in tests/outputs/{accepted,rejected}/"


@dataclass(frozen=True)
class UnitTest:
    """What is to be judged stays byte for byte, as its line ends may be the point."""

    folder: str  # below tests/
    stem: str
    path: Path  # of what is to be judged
    input: bytes
    answer: bytes = b""
    output: bytes = b""

    @property
    def name(self) -> str:
        return f"{self.folder}/{self.stem}"


@dataclass(frozen=True)
class PassedUnitTest:
    test: UnitTest
    rejected_by: int | None = None  # the validator program's index; None for the spec
    message: str = ""  # the checker's


def load_unit_tests(problem: Problem) -> list[UnitTest]:
    files = _files(problem.path / "tests")
    _refuse_too_large(problem, [path for parts in files.values() for path in parts.values()])
    tests = []
    for (folder, stem), parts in files.items():
        if folder == INVALID:
            tests.append(UnitTest(folder, stem, parts[".in"], read_bytes(parts[".in"])))
            continue
        _require_parts(parts)
        given = problem.input_bytes(Test("corner", stem, parts[".in"]))
        answer = clean_bytes(read_bytes(parts[".ans"]), parts[".ans"])
        output = read_bytes(parts[".out"])
        tests.append(UnitTest(folder, stem, parts[".out"], given, answer, output))
    return tests


def _files(tests: Path) -> dict[tuple[str, str], dict[str, Path]]:
    """By folder and stem, then by suffix. A file that is not read is an error."""
    files: dict[tuple[str, str], dict[str, Path]] = {}
    strays = list(_misplaced(tests))
    for folder in (INVALID, ACCEPTED, REJECTED):
        suffixes, remedy = tuple(_PARTS), _OUTPUT_FILES
        if folder == INVALID:
            suffixes, remedy = (".in",), "name an invalid input NAME.in, in this very folder"
        for path in visible_entries(tests / folder):
            suffix = path.suffix.lower()
            if suffix in suffixes:
                refuse_unusable(path)
                if files.setdefault((folder, path.stem), {}).setdefault(suffix, path) == path:
                    continue
            strays += strays_at(path, remedy)
    refuse_strays(strays)
    return files


def _misplaced(tests: Path) -> Iterator[Stray]:
    for entry in visible_entries(tests / "outputs"):
        if f"outputs/{entry.name}" not in (ACCEPTED, REJECTED) or not entry.is_dir():
            yield from strays_at(entry, _OUTPUT_FILES)


def _require_parts(parts: dict[str, Path]) -> None:
    path = next(iter(parts.values()))
    for suffix, what in _PARTS.items():
        if suffix not in parts:
            remedy = f"put the {what} in {path.stem}{suffix}, beside it"
            message = "a test of the checker needs an .in, an .ans and an .out"
            raise UserError(Location(path), message, remedy, "misnamed-file")


def _refuse_too_large(problem: Problem, paths: list[Path]) -> None:
    if sum(path.stat().st_size for path in paths) > MAX_BYTES:
        message = f"invalid/ and outputs/ hold over {MAX_BYTES >> 20} MiB together"
        raise UserError(Location(problem.path / "tests"), message, "make them smaller", "too-large")
