"""What is handed in for an output-only problem: a file for each test, in a folder or a zip."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from pctool.base.errors import Location, UserError
from pctool.base.text import clean_bytes, read_bytes
from pctool.contest.folders import files_below
from pctool.contest.suite.tests import Test
from pctool.execution.jobs import MIB, Limits
from pctool.execution.judging.output_files import output_files
from pctool.execution.languages.definitions import Language, Languages
from pctool.execution.languages.programs import Program, is_program

_SUFFIXES = (".out", ".ans", ".txt")
_MOST_MIB = 1024


def public_stem(test: Test) -> str:
    """Of its input as contestants get it, and so of the output that they hand in."""
    return test.name.replace("/", "-")


def holds_outputs(path: Path, languages: Languages) -> bool:
    if path.is_dir():
        has_some = any(file.suffix.lower() in _SUFFIXES for file in files_below(path))
        return has_some and not is_program(path, languages)
    return path.suffix.lower() in (".zip", *_SUFFIXES)


def load_outputs(
    path: Path,
    name: str,
    tests: Sequence[Test],
    python: Language,
    limits: Limits,
    is_voter: bool,
) -> Program:
    """Samples need no file: their answers stand in. A voter gets only typed ones."""
    files: dict[Test, tuple[str, bytes]] = {}
    total = 0
    # One byte past the limit is enough for an OLE.
    for test, file, data in _files(path, _by_stem(tests), limits.output * MIB + 1):
        if files.setdefault(test, (file, data))[0] != file:
            message = f"{files[test][0]} and {file} are both for {test.name}"
            raise UserError(Location(path), message, "keep one of them")
        if (total := total + len(data)) > _MOST_MIB * MIB:
            message = f"it holds over {_MOST_MIB} MiB of outputs"
            raise UserError(Location(path), message, "make them smaller", "too-large")
    outputs = {}
    for test in tests:
        answer = test.ans_path if is_voter else test.answer_path()
        if test in files:
            outputs[test.name] = files[test][1]
        elif test.kind == "sample" and answer and answer.is_file():
            outputs[test.name] = clean_bytes(read_bytes(answer), answer)
    return output_files(name, outputs, python)


def require_some(path: Path, tests: Sequence[Test]) -> None:
    """For files that are named on the command line, where a score of 0 would hide a slip."""
    if tests and not any(_files(path, _by_stem(tests), 0)):
        remedy = f"name each after its test, like {public_stem(tests[-1])}.out"
        raise UserError(Location(path), "no file here is named after a test", remedy, "no-outputs")


def _by_stem(tests: Sequence[Test]) -> dict[str, Test]:
    counts = Counter(test.stem for test in tests)
    short = {test.stem: test for test in tests if counts[test.stem] == 1}
    return short | {stem: test for test in tests for stem in (test.name, public_stem(test))}


def _test_of(file: str, stems: Mapping[str, Test]) -> Test | None:
    path = PurePosixPath(file)
    if path.suffix.lower() not in _SUFFIXES or "__MACOSX" in path.parts:
        return None
    return stems.get(f"{path.parent.name}/{path.stem}") or stems.get(path.stem)


def _files(path: Path, stems: Mapping[str, Test], most: int) -> Iterator[tuple[Test, str, bytes]]:
    if path.is_file() and path.suffix.lower() == ".zip":
        yield from _zipped(path, stems, most)
        return
    for file in files_below(path) if path.is_dir() else [path]:
        if (test := _test_of(file.as_posix(), stems)) and file.is_file():
            if file.is_symlink() and file != path:  # It could lead to the answers.
                raise UserError(Location(file), "this output is a link", "put the file itself here")
            with file.open("rb") as stream:
                yield test, file.relative_to(path.parent).as_posix(), stream.read(most)


def _zipped(path: Path, stems: Mapping[str, Test], most: int) -> Iterator[tuple[Test, str, bytes]]:
    try:
        with zipfile.ZipFile(path) as archive:
            for entry in archive.infolist():
                if test := _test_of(entry.filename, stems):
                    with archive.open(entry) as stream:
                        yield test, entry.filename, stream.read(most)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise UserError(Location(path), f"it is no readable zip: {error}", "zip it again") from None
