"""The test files of a problem."""

import os
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Literal, get_args

from pctool.base.errors import Location, UserError
from pctool.contest.folders import split_suffix, visible_entries
from pctool.contest.suite.strays import Stray, refuse_strays, strays_around, strays_at

Kind = Literal["sample", "corner", "generated", "found"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_UNIT_TEST_FOLDERS = ("invalid", "outputs")  # unit_tests.py reads these
_COMPANIONS = (".ans", ".out", ".interaction")


@dataclass(frozen=True)
class Test:
    __test__ = False

    kind: Kind
    stem: str
    input_path: Path

    @property
    def name(self) -> str:
        return f"{self.kind}/{self.stem}"

    @property
    def is_typed(self) -> bool:
        return self.kind in ("sample", "corner")

    @cached_property
    def ans_path(self) -> Path:
        """Where a person's answer is, if there is one."""
        return _in_any_case(self.input_path.parent, self.stem, ".ans")

    @cached_property
    def out_path(self) -> Path:
        """Where the writers' agreed answer is, if there is one."""
        return _in_any_case(self.input_path.parent, self.stem, ".out")

    @cached_property
    def interaction_path(self) -> Path:
        """Where a person's transcript is, if there is one."""
        return _in_any_case(self.input_path.parent, self.stem, ".interaction")

    def answer_path(self) -> Path | None:
        return next((path for path in (self.ans_path, self.out_path) if path.is_file()), None)


def make_test(problem_folder: Path, kind: Kind, stem: str) -> Test:
    return Test(kind, stem, _in_any_case(problem_folder / "tests" / kind, stem, ".in"))


def named_test(problem_folder: Path, name: str) -> Test | None:
    """None for a name, perhaps from an edited lock, that would lead out of the tests' folders."""
    folder, _, stem = name.partition("/")
    kind = next((kind for kind in KINDS if kind == folder), None)
    if kind is None or not stem or set(stem) & {"/", "\0"}:
        return None
    return make_test(problem_folder, kind, stem)


def list_tests(problem_folder: Path) -> list[Test]:
    """By folder and name: samples first, and 2 before 10. A test that is not read is an error."""
    tests, strays = _read_folders(problem_folder)
    refuse_strays(strays)
    return tests


def stray_files(problem_folder: Path) -> list[Path]:
    """Files among the tests that are not read, and that do not look like tests."""
    return [stray.path for stray in _read_folders(problem_folder)[1] if not stray.fault]


def _read_folders(problem_folder: Path) -> tuple[list[Test], list[Stray]]:
    tests: list[Test] = []
    strays = list(strays_around(problem_folder))
    for entry in visible_entries(problem_folder / "tests"):
        if entry.name not in (*KINDS, *_UNIT_TEST_FOLDERS) or not entry.is_dir():
            strays += strays_at(entry, f"put tests directly in one of tests/{{{','.join(KINDS)}}}/")
    for kind in KINDS:
        entries = visible_entries(problem_folder / "tests" / kind, dotted=(".in", *_COMPANIONS))
        inputs: dict[str, Path] = {}
        others = []
        for path in entries:
            stem, suffix = split_suffix(path.name)
            suffix = suffix.lower()
            if suffix in (".in", ".ans"):
                refuse_unusable(path)
            if suffix != ".in" or path.name[0] == "." or inputs.setdefault(stem, path) is not path:
                others.append(path)
        tests += (Test(kind, stem, path) for stem, path in inputs.items())
        for path in others:
            if not _is_companion(path, inputs) and not _is_remembered(problem_folder, kind, path):
                remedy = "name a test NAME.in, and its typed answer NAME.ans, in this very folder"
                strays += strays_at(path, remedy, inputs)
    return tests, strays


def _is_companion(path: Path, inputs: dict[str, Path]) -> bool:
    """Whether this is the file that its test reads. Of `1.ans` and `1.ANS`, only one is."""
    stem, typed = split_suffix(path.name)
    suffix = typed.lower()
    return (
        suffix in _COMPANIONS
        and stem in inputs
        and (suffix == typed or path == _in_any_case(path.parent, stem, suffix))
    )


def _is_remembered(problem_folder: Path, kind: Kind, path: Path) -> bool:
    """Whether `gen` will write its input again, or it is an .out that `compare` will delete."""
    if path.suffix not in (".ans", ".out"):
        return False
    from pctool.contest.suite.lock import LOCK_NAME, load_lock

    record = load_lock(problem_folder / LOCK_NAME).tests.get(f"{kind}/{path.stem}")
    if record is None:
        return False
    is_planned = record.origin is not None and record.origin.kind != "found"
    return is_planned or (path.suffix == ".out" and record.agreement is not None)


def _in_any_case(folder: Path, stem: str, suffix: str) -> Path:
    """The file with this suffix as it is spelt on the disk; in lower case if there is none."""
    base = f"{folder}/{stem}"
    found = (each for each in _spellings(suffix) if os.access(base + each, os.F_OK))
    return folder / (stem + next(found, suffix))


@cache
def _spellings(suffix: str) -> tuple[str, ...]:
    if len(suffix) > len(".ans"):
        return suffix, suffix.upper(), suffix.title()
    return tuple(dict.fromkeys(map("".join, product(*zip(suffix, suffix.upper(), strict=True)))))


def refuse_unusable(path: Path) -> None:
    """To pass over it would drop a test, or a typed answer, in silence."""
    if not path.is_file():
        message = "this is a folder or a broken link, not a file"
        raise UserError(Location(path), message, "put the file itself there, or delete this")
    if path.name.encode(errors="replace").decode() != path.name:
        raise UserError(Location(path), "its name is not UTF-8 text", "rename it")
