"""Listing a folder as its owner sees it."""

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
    entries = (
        path
        for path in folder.iterdir()
        if not _LITTER.fullmatch(path.name)
        and (path.name[0] != "." or path.suffix.lower() in dotted)
    )
    return sorted(entries, key=lambda path: (natural_key(path.stem), path.stem, path.name))


def files_below(path: Path) -> list[Path]:
    """The file itself, or a folder's files. Links to folders are not followed, as they may loop."""
    if path.is_symlink() or not path.is_dir():
        return [path]
    return [file for entry in visible_entries(path) for file in files_below(entry)]


def natural_key(name: str) -> list[str | int]:
    parts = _DIGITS.split(name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
