"""Putting an export on disk: whole or not at all, and over nothing but an earlier export."""

import hashlib
import os
import shutil
import stat
import tempfile
import zipfile
from pathlib import Path
from typing import IO

from pctool.base.errors import Location, UserError
from pctool.base.files import digest_file, locked, partial_path, partials_of, replacing
from pctool.formats.export.content import (
    Archive,
    Content,
    Files,
    FolderEntry,
    Link,
    Script,
    Streamed,
    followed,
)

# In sha256sum's format. The name has no leading dot, which verifyproblem would reject.
MANIFEST = "pctool-export.sha256"
ZIP_COMMENT = b"pctool export"
_ELSEWHERE = "choose another --out, or delete it yourself"


def is_zip(out: Path) -> bool:
    return out.suffix.lower() == ".zip"


def refuse_foreign(out: Path) -> None:
    """Raises unless `out` is free, empty, or an earlier export that nobody has changed."""
    blocker = next(path for path in (out, *out.parents) if os.path.lexists(path))
    if blocker != out and not blocker.is_dir():
        raise UserError(Location(blocker), "it is not a folder", "choose another --out", "occupied")
    if blocker != out:
        return
    if is_zip(out):
        if not _is_our_zip(out):
            raise UserError(Location(out), "it is not an earlier export", _ELSEWHERE, "occupied")
    elif not out.is_dir():
        raise UserError(Location(out), "it is not a folder", _ELSEWHERE, "occupied")
    elif Path.cwd().is_relative_to(out):
        message = "an export replaces its folder, and this one is the working directory or above it"
        raise UserError(Location(out), message, "name a new folder with --out", "occupied")
    elif stranger := _first_stranger(out):
        message = f"it is not an earlier export, or has been changed: {stranger} would be lost"
        raise UserError(Location(out), message, _ELSEWHERE, "occupied")


def _is_our_zip(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _comment(archive)
    except (zipfile.BadZipFile, IsADirectoryError):
        return False


def _comment(archive: zipfile.ZipFile) -> bytes:
    listing = "".join(f"{entry.CRC} {entry.filename}\n" for entry in archive.infolist())
    return b"%s %s" % (ZIP_COMMENT, hashlib.sha256(listing.encode()).hexdigest()[:16].encode())


def _first_stranger(folder: Path) -> str | None:
    manifest = folder / MANIFEST
    known = set(manifest.read_bytes().splitlines()) if manifest.is_file() else set()
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if (path.is_dir() and not path.is_symlink()) or name == MANIFEST or _is_litter(path):
            continue
        if not path.is_file() or os.fsencode(f"{digest_file(path)}  {name}") not in known:
            return name
    return None


def _is_litter(path: Path) -> bool:
    return path.name == ".DS_Store" or path.parent.name == "__pycache__"


def write(files: Files, out: Path) -> None:
    out.parent.mkdir(parents=True, exist_ok=True)
    # Locked, so that the leftovers of a killed export are never those of a running one.
    with locked(out.parent):
        refuse_foreign(out)
        for leftover in partials_of(out):
            _remove(leftover)
        if is_zip(out):
            with replacing(out) as stream:
                _write_zip(files, stream)
        else:
            _replace_folder(files, out)


def _replace_folder(files: Files, out: Path) -> None:
    new, old = partial_path(out), partial_path(out)
    files = {name: file for name, file in files.items() if not isinstance(file, FolderEntry)}
    try:
        for name, content in files.items():
            _write_file(new / name, content)
        listing = "".join(f"{digest_file(new / name)}  {name}\n" for name in sorted(files))
        _write_file(new / MANIFEST, listing.encode())
        if out.exists():
            out.rename(old)
        new.rename(out)
    finally:
        if old.exists() and not out.exists():
            old.rename(out)
        _remove(new)
        _remove(old)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _write_file(path: Path, content: Content) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Link):
        path.symlink_to(content.target)
        return
    with path.open("xb") as stream:
        _pour(content, stream)
    if isinstance(content, Script):
        path.chmod(0o755)


def _write_zip(files: Files, stream: IO[bytes]) -> None:
    with zipfile.ZipFile(stream, "w") as archive:
        for name in sorted(files):
            # Many unzippers would write a link's target as if it were the test.
            content = followed(files, name)
            entry = zipfile.ZipInfo(name)  # dated 1980, so that every export has the same bytes
            entry.create_system = 3  # Unix, without which the permissions are ignored
            if isinstance(content, FolderEntry):
                entry.external_attr = (stat.S_IFDIR | 0o755) << 16
                archive.writestr(entry, b"")
                continue
            entry.external_attr = (
                stat.S_IFREG | (0o755 if isinstance(content, Script) else 0o644)
            ) << 16
            entry.compress_type = zipfile.ZIP_DEFLATED
            entry.file_size = content.stat().st_size if isinstance(content, Path) else 0
            with archive.open(entry, "w", force_zip64=isinstance(content, Streamed)) as member:
                _pour(content, member)
        archive.comment = _comment(archive)


def _pour(content: Content, stream: IO[bytes]) -> None:
    match content:
        case bytes():
            stream.write(content)
        case Script():
            stream.write(content.data)
        case Path():
            with content.open("rb") as source:
                shutil.copyfileobj(source, stream)
        case Streamed():
            content.write(stream)
        case Archive():
            # A zip written to a stream that can't seek has other bytes.
            with tempfile.TemporaryFile() as inner:
                _write_zip(content.files, inner)
                inner.seek(0)
                shutil.copyfileobj(inner, stream)
