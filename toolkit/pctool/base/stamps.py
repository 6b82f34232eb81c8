"""Telling from sizes and dates alone that no file in some folders has changed."""

import os
import stat
import time
from collections.abc import Iterable
from typing import NamedTuple

from pctool.base.files import digest

_MOST_ENTRIES = 200_000  # A link may lead to the whole disk.
_SECOND_NS = 10**9
# Two edits within one step of a file system's clock get the same date. FAT's step is 2 s.
_FINE_STEP_NS, _COARSE_STEP_NS = 20_000_000, 2 * _SECOND_NS


class Stamp(NamedTuple):
    digest: str
    is_settled: bool  # Only then is each later edit sure to change the digest.


def stamp_trees(roots: Iterable[os.PathLike[str]], skipped: Iterable[str] = ()) -> Stamp:
    """Of these files, and of all below these folders, but not inside hidden folders.

    Links are followed. A file's change time counts too, which no program can set back.
    """
    now, ignored = time.time_ns(), {"__pycache__", *skipped}
    unread = [(os.fspath(root), True) for root in roots]
    entered: set[tuple[int, int]] = set()
    rows: list[tuple[object, ...]] = []
    is_settled = True
    while unread:
        if len(rows) > _MOST_ENTRIES:
            return Stamp("", is_settled=False)
        path, may_enter = unread.pop()
        try:
            about = os.lstat(path)
            if stat.S_ISLNK(about.st_mode):
                rows.append((path, os.readlink(path)))
                about = os.stat(path)
            identity = about.st_dev, about.st_ino
            if not stat.S_ISDIR(about.st_mode):
                dates = about.st_mtime_ns, about.st_ctime_ns
                rows.append((path, about.st_ino, about.st_size, dates))
                is_settled = is_settled and all(_is_past(date, now) for date in dates)
                continue
            # Not its dates, which also move when pctool makes its cache there.
            rows.append((path, about.st_ino, about.st_mode))
            if may_enter and identity not in entered:
                entered.add(identity)
                names = sorted(set(os.listdir(path)) - ignored)
                unread += ((f"{path}/{name}", name[0] != ".") for name in names)
        except OSError as error:
            rows.append((path, error.errno))
    return Stamp(digest(ascii(rows).encode()), is_settled)


def _is_past(date: int, now: int) -> bool:
    return date < now - (_FINE_STEP_NS if date % _SECOND_NS else _COARSE_STEP_NS)
