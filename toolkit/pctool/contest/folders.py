"""Listing a folder as its owner sees it."""

import os
import re
from pathlib import Path

_DIGITS = re.compile(r"([0-9]+)")
_LITTER = re.compile(
    r"\.[_#].*|#.*#|.*(~|\.(bak|sw[op]|orig|rej|pyc|class|o)|:Zone\.Identifier)"
    r"|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini"
)


def visible_entries(folder: Path, dotted: tuple[str, ...] = ()) -> list[Path]:
    """A folder's entries in natural order, less what editors and systems leave behind.

    Names that start with a dot are left out too, unless they end in one of `dotted`.
    """
    if not folder.is_dir():
        return []
    # By names, as each part of a Path is slow to get, and a folder may hold thousands of tests.
    names = (
        (split_suffix(name), name) for name in os.listdir(folder) if not _LITTER.fullmatch(name)
    )
    keys = (
        (natural_key(stem), stem, name)
        for (stem, suffix), name in names
        if name[0] != "." or suffix.lower() in dotted
    )
    return [folder / name for *_, name in sorted(keys)]


def split_suffix(name: str) -> tuple[str, str]:
    """As a Path's stem and suffix."""
    dot = name.rfind(".")
    return (name[:dot], name[dot:]) if 0 < dot < len(name) - 1 else (name, "")


def files_below(path: Path) -> list[Path]:
    """The file itself, or a folder's files. Links to folders are not followed, as they may loop."""
    if path.is_symlink() or not path.is_dir():
        return [path]
    return [file for entry in visible_entries(path) for file in files_below(entry)]


def natural_key(name: str) -> list[str | int]:
    parts = _DIGITS.split(name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
