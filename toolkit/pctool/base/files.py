"""Hashing files, and writing them so that a crash never leaves half of one."""

import fcntl
import glob
import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

PARTIAL_SUFFIX = ".pctool-partial"
_KEPT_OF_NAME = 200


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_file(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest_values(*values: object) -> str:
    """One hash for several JSON-like values, the same on every machine."""
    return digest(json.dumps(values, sort_keys=True).encode())


def partial_path(path: Path) -> Path:
    """A hidden name beside `path`, for building what will be renamed to it."""
    return path.with_name(f".{path.name[:_KEPT_OF_NAME]}.{os.urandom(4).hex()}{PARTIAL_SUFFIX}")


def partials_of(path: Path) -> list[Path]:
    """What unfinished writes of `path` have left."""
    name = glob.escape(path.name[:_KEPT_OF_NAME])
    return list(path.parent.glob(f".{name}.{'?' * 8}{PARTIAL_SUFFIX}"))


@contextmanager
def locked(folder: Path, wait: bool = True) -> Iterator[int]:
    """Hold a folder against other pctools. Without `wait`, BlockingIOError if one holds it."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream that becomes `path` only when the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = partial_path(path)
    try:
        with partial.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)


def copy_atomically(source: Path, target: Path) -> None:
    with source.open("rb") as original, replacing(target) as stream:
        shutil.copyfileobj(original, stream)
