"""The files and folders that a source's string literals lead to, alone or joined together."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

_STRING = (
    rb"""(?<!\\)(?P<quote>["'`])(?P<text>(?:\\.|(?!(?P=quote))[^\\\n\0]){1,1000}+)?(?P=quote)"""
)
_HASH_COMMENTS = re.compile(rb"#[^\n]*|" + _STRING)
_SLASH_COMMENTS = re.compile(
    rb"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|^[ \t]*#[ \t]*include.*|" + _STRING, re.MULTILINE
)
_HASH_SUFFIXES = (".py", ".rb", ".sh", ".pl", ".jl", "")
_CONCATENATION = re.compile(rb"""(?<=[\w/.-])(["']) ?\+ ?\1(?=[\w.-])""")
_FIELD = re.compile(r"\{[^{}]*\}|%s")
_ASSIGNED = re.compile(rb"(\w+)(?:\[\])?\s*(?::[^=]*)?=(?!=)|define\s+(\w+)")
_WRITES = re.compile(
    rb"""["'](?:[wax]b?\+?|rb?\+b?)["']|write_text|write_bytes|\btouch\(|ofstream|FileWriter"""
    rb"|FileOutputStream|O_WRONLY|O_RDWR|File::create|unlink\("
)
# A redirection of stdin is for a run by hand, and a test of existence reads nothing.
_READS_NOTHING = re.compile(rb"freopen|^(?!.*(?:open|read)\w*\().*(?:exists|is_?file|access)\(")
_MOST_FOLDERS, _MOST_LITERALS = 32, 2000


def literals_in(file: Path, source: bytes) -> dict[str, bytes]:
    """Each literal, cut at the fields of a format string, and the line that it stands on."""
    pattern = _HASH_COMMENTS if file.suffix in _HASH_SUFFIXES else _SLASH_COMMENTS
    source = _CONCATENATION.sub(b"", source)
    found: dict[str, bytes] = {}
    for match in pattern.finditer(source):
        if match["text"] and len(found) < _MOST_LITERALS:
            before = source[max(0, match.start() - 200) : match.start()].rpartition(b"\n")[2]
            line = before + source[match.start() : match.end() + 200].partition(b"\n")[0]
            for part in filter(None, _FIELD.split(os.fsdecode(match["text"]))):
                found[part] = found.get(part, b"") + line + b"\n" if part[0] == "/" else line
    return found


def reached(roots: Iterable[Path], literals: Iterable[str]) -> tuple[list[Path], dict[Path, str]]:
    """The folders that the literals lead to from the roots, and the files, with their literals."""
    folders, files = list(dict.fromkeys(roots)), {}
    # A literal may climb, but only from a root, or the search would reach every folder.
    climbers = set(folders)
    for folder in folders:
        for literal in literals:
            if ".." in literal.split("/") and folder not in climbers:
                continue
            path = Path(os.path.normpath(f"{folder}/{literal}"))
            if is_file(path):
                files[path] = literal
            elif is_folder(path) and path not in folders and len(folders) < _MOST_FOLDERS:
                folders.append(path)
    return folders, files


def is_written(line: bytes, source: bytes) -> bool:
    """Whether the path on this line, or the name that it is given there, is opened for writing."""
    names = {name for pair in _ASSIGNED.findall(line) for name in pair if name}
    uses = (use for use in source.splitlines() if not names.isdisjoint(re.findall(rb"\w+", use)))
    return any(map(_WRITES.search, (line, *uses)))


def is_read(line: bytes, source: bytes) -> bool:
    return not (all(map(_READS_NOTHING.search, line.splitlines())) or is_written(line, source))


def is_file(path: Path) -> bool:
    """False too for a name that no file can have."""
    return os.access(path, os.R_OK) and path.is_file()


def is_folder(path: Path) -> bool:
    return os.access(path, os.R_OK) and path.is_dir()
