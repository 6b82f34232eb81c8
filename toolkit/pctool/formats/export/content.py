"""The files of a package, before they are written."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import IO

from pctool.execution.languages.programs import Program


@dataclass(frozen=True)
class Script:
    """A file with its execute bit."""

    data: bytes


@dataclass(frozen=True)
class Link:
    """Another file of the package: a symbolic link in a folder, and a copy in a zip."""

    target: str  # from the folder that the link is in


@dataclass(frozen=True)
class Archive:
    """A zip."""

    files: "Files"


@dataclass(frozen=True)
class Streamed:
    """A file too large to hold in memory."""

    write: Callable[[IO[bytes]], None]


@dataclass(frozen=True)
class Compiled:
    """An executable, which `export` builds before the package is proved."""

    program: Program


@dataclass(frozen=True)
class FolderEntry:
    """A folder that a zip must list by itself. Its name ends in a slash."""


Content = bytes | Path | Script | Link | Archive | Streamed | Compiled | FolderEntry
Files = dict[str, Content]  # by relative POSIX path


def followed(files: Files, name: str) -> Content:
    """The file, or the one that it links to."""
    content = files[name]
    if isinstance(content, Link):
        return files[posixpath.normpath(posixpath.join(posixpath.dirname(name), content.target))]
    return content


def bytes_of(content: Content) -> bytes:
    if isinstance(content, Script):
        return content.data
    if isinstance(content, Path):
        return content.read_bytes()
    if isinstance(content, Streamed):
        content.write(stream := BytesIO())
        return stream.getvalue()
    assert isinstance(content, bytes), "only a plain file is read back"
    return content


def below(files: Files, folder: str) -> Files:
    """The files in a folder, by their paths from there."""
    inside = (name for name in sorted(files) if name.startswith(f"{folder}/"))
    return {name[len(folder) + 1 :]: followed(files, name) for name in inside if name[-1] != "/"}
