"""The content that one engine is working with, in a folder of its own that goes when it closes."""

import hashlib
import io
import itertools
import os
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from weakref import WeakValueDictionary

from pctool.base.files import digest, digest_file, locked
from pctool.execution.jobs import MIB, Blob

INLINE_BYTES = 4096
_SWEEP_AFTER_BYTES = 64 * MIB


class Store:
    def __init__(self, sessions: Path) -> None:
        self.folder, self._claim = _open_session(sessions)
        self.blobs = self.folder / "blobs"
        self.blobs.mkdir()
        self._held: WeakValueDictionary[str, Blob] = WeakValueDictionary()
        self._pinned: set[Blob] = set()
        self._unswept = 0
        self._names = itertools.count()
        self._lock = threading.Lock()

    def close(self) -> None:
        remove_tree(self.folder)
        os.close(self._claim)

    def new_path(self) -> Path:
        return self.folder / str(next(self._names))

    def new_folder(self) -> Path:
        folder = self.new_path()
        make_open_folder(folder)
        return folder

    def put(self, data: bytes) -> Blob:
        blob = blob_of(data)
        if blob.inline is not None:
            return blob
        return self._held.get(blob.digest) or self._write(blob, data)

    def put_file(self, path: Path) -> Blob:
        with path.open("rb", buffering=0) as stream, BlobWriter(self) as writer:
            while chunk := stream.read(1 << 16):
                writer.write(chunk)
            return writer.finish()

    def adopt(self, blob: Blob, path: Path) -> Blob:
        """Take over a file of this session that holds the blob's content."""
        with self._lock:
            if held := self._held.get(blob.digest):
                path.unlink(missing_ok=True)
                return held
            path.replace(self.blobs / blob.digest)
            self._held[blob.digest] = blob
            self._unswept += blob.size
            if self._unswept > _SWEEP_AFTER_BYTES:
                self._sweep()
        return blob

    def recover(self, blob: Blob, find: Callable[[Blob], Path]) -> Blob:
        """Bring in a blob from outside the session. OSError if it is gone or damaged."""
        if held := self._held.get(blob.digest):
            return held
        source, path = find(blob), self.new_path()
        link_or_copy(source, path)
        if digest_file(path) != blob.digest:
            path.unlink()
            source.unlink()
            raise OSError(f"{source} is damaged")
        return self.adopt(blob, path)

    def path(self, blob: Blob) -> Path:
        """A file with the content, which stays until the store closes."""
        if blob.inline is not None and blob.digest not in self._held:
            self._write(blob, blob.inline)
        self._pinned.add(self._held.get(blob.digest, blob))
        return self.blobs / blob.digest

    def open(self, blob: Blob) -> BinaryIO:
        if blob.inline is not None:
            return io.BytesIO(blob.inline)
        return (self.blobs / blob.digest).open("rb")

    def read(self, blob: Blob) -> bytes:
        return (self.blobs / blob.digest).read_bytes() if blob.inline is None else blob.inline

    def copy_to(self, blob: Blob, target: Path, executable: bool = False) -> None:
        if blob.inline is None:
            shutil.copyfile(self.blobs / blob.digest, target)
        else:
            target.write_bytes(blob.inline)
        target.chmod(0o755 if executable else 0o644)

    def _write(self, blob: Blob, data: bytes) -> Blob:
        path = self.new_path()
        path.write_bytes(data)
        return self.adopt(blob, path)

    def _sweep(self) -> None:
        self._unswept = 0
        for path in self.blobs.iterdir():
            if path.name not in self._held:
                path.unlink()


class BlobWriter:
    """Takes content in pieces, and goes to the disk only once it is too large to be inline."""

    def __init__(self, store: Store) -> None:
        self.size = 0
        self.head = b""
        self._store = store
        self._hash = hashlib.sha256()
        self._file: BinaryIO | None = None

    def __enter__(self) -> "BlobWriter":
        return self

    def __exit__(self, *_: object) -> None:
        if self._file:
            Path(self._file.name).unlink(missing_ok=True)
            self._file.close()

    def write(self, data: bytes) -> None:
        if self._file is None and self.size + len(data) > INLINE_BYTES:
            self._file = self._store.new_path().open("wb")
            self._file.write(self.head)
        if self._file:
            self._file.write(data)
        if self.size < INLINE_BYTES:
            self.head += data[: INLINE_BYTES - self.size]
        self._hash.update(data)
        self.size += len(data)

    def finish(self) -> Blob:
        if self._file is None:
            return Blob(self._hash.hexdigest(), self.size, self.head)
        self._file.close()
        return self._store.adopt(Blob(self._hash.hexdigest(), self.size), Path(self._file.name))


def blob_of(data: bytes) -> Blob:
    return Blob(digest(data), len(data), bytes(data) if len(data) <= INLINE_BYTES else None)


def link_or_copy(source: Path, target: Path) -> None:
    try:
        target.hardlink_to(source)
    except (FileExistsError, FileNotFoundError):
        raise
    except OSError:  # Some file systems have no hard links.
        shutil.copyfile(source, target)


def make_open_folder(folder: Path) -> None:
    """A sandboxed program may run as another user; the session's folder keeps all others out."""
    folder.mkdir()
    folder.chmod(0o777)


def remove_tree(folder: Path) -> None:
    """Remove a folder, whatever permissions a program left in it."""
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
        if folder.exists():
            _unlock(folder)
            shutil.rmtree(folder, ignore_errors=True)


def _unlock(folder: Path) -> None:
    with suppress(OSError):
        if folder.is_dir() and not folder.is_symlink():
            folder.chmod(0o700)
            for inner in folder.iterdir():
                _unlock(inner)


def _open_session(sessions: Path) -> tuple[Path, int]:
    """A new folder, and a lock that marks it as in use. Those of killed commands are removed."""
    sessions.mkdir(parents=True, exist_ok=True)
    with locked(sessions):
        for other in sessions.iterdir():
            with suppress(OSError), locked(other, wait=False):
                remove_tree(other)
        folder = sessions / os.urandom(6).hex()
        folder.mkdir(mode=0o700)
        with locked(folder) as claim:
            return folder, os.dup(claim)
