"""Adding files to a package: all of them or none, and over no file."""

import os
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.files import partial_path

_OURS = re.compile(r"pctool-(\d{3,9})-")


@dataclass(frozen=True)
class Addition:
    """A test to add."""

    title: str  # like kill-greedy
    reason: str
    input: bytes
    answer: bytes
    is_needed: bool = False  # it fails a submission that passes without it


@dataclass(frozen=True)
class Change:
    inputs: Sequence[Path]  # where each added test's input goes
    files: Mapping[Path, bytes]  # all are new, and an answer comes before its input
    index: tuple[Path, bytes] | None = None  # the file that lists the tests, and its new text


def cannot_write(path: Path, cause: str) -> UserError:
    return UserError(Location(path), cause, "add the new tests by hand", "not-written")


def new_names(taken: Iterable[str], tests: Sequence[Addition]) -> list[str]:
    """They sort last, so that a submission that fails today keeps its first failure."""
    names = list(taken)
    last = max((name for name in names if not _OURS.search(name)), default="")
    leading = len(last) - len(last.lstrip("z"))
    prefix = "pctool" if last < "pctool" else f"zz{'z' * leading}-pctool"
    first = 1 + max((int(ours[1]) for name in names if (ours := _OURS.search(name))), default=0)
    return [f"{prefix}-{number:03}-{test.title}" for number, test in enumerate(tests, first)]


def pairs_in(folder: Path, names: Sequence[str], tests: Sequence[Addition]) -> Change:
    files: dict[Path, bytes] = {}
    for name, test in zip(names, tests, strict=True):
        files |= {folder / f"{name}.ans": test.answer, folder / f"{name}.in": test.input}
    return Change([folder / f"{name}.in" for name in names], files)


def apply(change: Change, package: Path) -> None:
    """Everything is first written under hidden names, and the index is replaced last."""
    contents = {**change.files, **dict([change.index] if change.index else [])}
    for path in contents:
        if not path.resolve().is_relative_to(package.resolve()):
            raise cannot_write(path, "a link leads from here out of the package")
        if path in change.files and os.path.lexists(path):
            raise cannot_write(path, "a new test would take this file's place")
    folders = sorted({up for path in contents for up in path.parents if not up.exists()})
    staged = {path: partial_path(path.resolve()) for path in contents}
    added: list[Path] = []
    try:
        for folder in folders:
            folder.mkdir()
        for path, partial in staged.items():
            partial.write_bytes(contents[path])
        for path in change.files:
            path.touch(exist_ok=False)
            added.append(path)
            staged[path].replace(path)
        if change.index:
            index = change.index[0]
            shutil.copymode(index, staged[index])
            staged[index].replace(index.resolve())
    except BaseException:
        for path in (*added, *staged.values()):
            path.unlink(missing_ok=True)
        for folder in reversed(folders):
            with suppress(OSError):
                folder.rmdir()
        raise
