"""The test files of a problem."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

from pctool.base.errors import Location, UserError

Kind = Literal["sample", "corner", "generated", "found"]
KINDS: tuple[Kind, ...] = get_args(Kind)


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
        return self.input_path.with_name(f"{self.stem}.ans")

    @cached_property
    def out_path(self) -> Path:
        """Where the writers' agreed answer is, if there is one."""
        return self.input_path.with_name(f"{self.stem}.out")

    @cached_property
    def interaction_path(self) -> Path:
        """Where a person's transcript is, if there is one."""
        return self.input_path.with_name(f"{self.stem}.interaction")

    def answer_path(self) -> Path | None:
        return next((path for path in (self.ans_path, self.out_path) if path.is_file()), None)


def make_test(problem_folder: Path, kind: Kind, stem: str) -> Test:
    return Test(kind, stem, problem_folder / "tests" / kind / f"{stem}.in")


def named_test(problem_folder: Path, name: str) -> Test | None:
    """None for a name, perhaps from an edited lock, that would lead out of the tests' folders."""
    folder, _, stem = name.partition("/")
    kind = next((kind for kind in KINDS if kind == folder), None)
    if kind is None or not stem or set(stem) & {"/", "\0"}:
        return None
    return make_test(problem_folder, kind, stem)


def list_tests(problem_folder: Path) -> list[Test]:
    """In judging order: samples first, and 2 before 10."""
    tests = []
    for kind in KINDS:
        for path in visible_entries(problem_folder / "tests" / kind):
            if path.suffix in (".in", ".ans"):
                _refuse_unusable(path)
            if path.suffix == ".in":
                tests.append(Test(kind, path.stem, path))
    return tests


def _refuse_unusable(path: Path) -> None:
    """To pass over it would drop a test, or a typed answer, in silence."""
    if not path.is_file():
        message = "this is a folder or a broken link, not a file"
        raise UserError(Location(path), message, "put the file itself there, or delete this")
    if path.name.encode(errors="replace").decode() != path.name:
        raise UserError(Location(path), "its name is not UTF-8 text", "rename it")


def stray_files(problem_folder: Path) -> list[Path]:
    """What looks meant as a test, and is not read as one."""
    strays = []
    for entry in visible_entries(problem_folder / "tests"):
        if entry.name not in KINDS:
            strays.append(entry)
            continue
        paths = visible_entries(entry)
        stems = {path.stem for path in paths if path.suffix == ".in"}
        strays += [
            path
            for path in paths
            if path.suffix not in (".in", ".ans", ".out") or path.stem not in stems
        ]
    return [path for path in strays if path.suffix not in (".md", ".interaction")]


def visible_entries(folder: Path) -> list[Path]:
    """A folder's entries in natural order, less what editors and systems leave behind."""
    if not folder.is_dir():
        return []
    entries = (path for path in folder.iterdir() if not _LITTER.fullmatch(path.name))
    return sorted(entries, key=lambda path: (natural_key(path.stem), path.name))


def natural_key(name: str) -> list[str | int]:
    parts = _DIGITS.split(name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


_DIGITS = re.compile(r"([0-9]+)")
_LITTER = re.compile(
    r"[.#].*|.*(~|\.(bak|swp|orig|pyc|class|o))|__pycache__|Thumbs\.db|desktop\.ini"
)
