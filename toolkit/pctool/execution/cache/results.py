"""Results by key, shared between commands. Whatever is missing or damaged is simply a miss."""

import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pctool.base.errors import UserError
from pctool.execution.cache.epoch import start_epoch
from pctool.execution.cache.packing import pack, unpack
from pctool.execution.cache.store import Store, link_or_copy
from pctool.execution.jobs import MIB, Blob

_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS results (
        key TEXT PRIMARY KEY, used REAL, size INTEGER, blobs TEXT, checksum INTEGER, value BLOB
    );
    CREATE INDEX IF NOT EXISTS sizes ON results (size);
"""
_CACHE_LIMIT_VARIABLE = "PCTOOL_CACHE_MIB"
_DEFAULT_CACHE_MIB = 4096
_KEYS_PER_QUERY = 500
_FLUSH_SECONDS = 1.0
_TOUCH_SECONDS = 600  # Recording every use would make a run that changes nothing write.
_ROW_BYTES = 200
_KEPT_SHARE = 0.8
_BATCHED_BYTES = 8 * MIB

Row = tuple[str, float, int, str, int, bytes]


class Cache:
    def __init__(self, folder: Path, store: Store, limit: int, *, fresh: bool = False) -> None:
        """If `fresh`, every result from before now counts as expired."""
        self._fresh = fresh
        self._expired: set[str] = set()  # each key expires once, so that its new result stands
        self._path = folder / "results.sqlite"
        self._blobs = folder / "blobs"
        self._store = store
        self._limit = limit
        self._database: sqlite3.Connection | None = None
        self._lock = threading.RLock()
        self._unwritten: dict[str, Row] = {}
        self._undeleted: set[str] = set()
        self._touched: list[str] = []
        self._absent: set[str] = set()
        self._flushed = time.monotonic()
        self._added = 0

    def get(self, keys: Sequence[str]) -> dict[str, Any]:
        found = {}
        stale = time.time() - _TOUCH_SECONDS
        for key, used, _, _, checksum, value in self._rows(keys):
            # Unpickling damaged or outdated bytes can raise anything.
            with suppress(Exception):
                if checksum == _checksum(key, value):
                    found[key] = unpack(value, self._fetch, data_only=True)
                    if used < stale:
                        self._touched.append(key)
        return found

    def has(self, key: str) -> bool:
        """Whether there is an entry, without the cost of checking it."""
        return bool(self._rows([key]))

    def has_all(self, keys: Collection[str]) -> bool:
        return {row[0] for row in self._rows(list(keys))}.issuperset(keys)

    def look_ahead(self, keys: Sequence[str]) -> None:
        """Learn in one query which of these are missing, so that a `get` of one needs none."""
        with self._lock:
            present = {row[0] for row in self._rows(keys)}
            self._absent = set(keys) - present

    def expire(self, keys: Iterable[str]) -> None:
        """Delete these results, unless they were made since they last expired."""
        with self._lock:
            new = {key for key in keys if key not in self._expired}
            self._expired |= new
            self.delete(new)

    def delete(self, keys: Iterable[str]) -> None:
        with self._lock:
            for key in keys:
                self._undeleted.add(key)
                self._unwritten.pop(key, None)

    def put(self, key: str, result: object) -> None:
        value, blobs = pack(result)
        size = _ROW_BYTES + len(value) + sum(blob.size for blob in blobs)
        if size > self._limit * _KEPT_SHARE:
            return
        names = " ".join(blob.digest for blob in blobs)
        with self._lock:
            if self._fresh:
                self.expire([key])
            for blob in blobs:
                self._keep(blob)
            self._unwritten[key] = (key, time.time(), size, names, _checksum(key, value), value)
            self._absent.discard(key)
            self._added += size
            if self._added > self._limit * (1 - _KEPT_SHARE):
                self._evict()
            elif size > _BATCHED_BYTES or time.monotonic() - self._flushed > _FLUSH_SECONDS:
                self.flush()

    def flush(self) -> None:
        with self._lock:
            rows, self._unwritten = self._unwritten.values(), {}
            touched, self._touched = self._touched, []
            self._flushed = time.monotonic()
            replaces = bool(self._undeleted)
            if rows or touched or replaces:
                with self._forgiving(), self._connect() as database:
                    expired = [(key,) for key in self._undeleted]
                    database.executemany("DELETE FROM results WHERE key = ?", expired)
                    database.executemany("REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?)", rows)
                    uses = [(time.time(), key) for key in touched]
                    database.executemany("UPDATE results SET used = ? WHERE key = ?", uses)
                    self._undeleted = set()
            if replaces:
                start_epoch(self._path.parent)

    def close(self) -> None:
        with self._lock:
            if self._added:
                self._evict()
            self.flush()
            self._disconnect()

    def _rows(self, keys: Sequence[str]) -> list[Row]:
        if self._fresh:
            self.expire(keys)
        if self._absent.issuperset(keys):
            return []
        rows: list[Row] = []
        with self._forgiving():
            stored = [key for key in keys if key not in self._undeleted]
            for start in range(0, len(stored), _KEYS_PER_QUERY):
                some = stored[start : start + _KEYS_PER_QUERY]
                query = f"SELECT * FROM results WHERE key IN ({','.join('?' * len(some))})"
                rows += self._connect().execute(query, some).fetchall()
        unwritten = self._unwritten
        return rows + [unwritten[key] for key in keys if key in unwritten]

    def _fetch(self, blob: Blob) -> Blob:
        if not blob.digest.isalnum():
            raise ValueError("not a digest")
        return self._store.recover(blob, lambda blob: self._blobs / blob.digest)

    def _keep(self, blob: Blob) -> None:
        with suppress(OSError):  # It is there already, or the entry will be a miss.
            self._blobs.mkdir(exist_ok=True)
            path = self._store.new_path()
            link_or_copy(self._store.blobs / blob.digest, path)
            path.replace(self._blobs / blob.digest)
            path.unlink()  # Renaming a link onto its own file leaves both.

    def _evict(self) -> None:
        """Drop the least recently used results. Running commands keep links to what they use."""
        self.flush()
        self._added = 0
        with self._forgiving(), self._connect() as database:
            if database.execute("SELECT total(size) FROM results").fetchone()[0] <= self._limit:
                return
            database.execute(
                "DELETE FROM results WHERE key IN (SELECT key FROM (SELECT key, sum(size) "
                "OVER (ORDER BY used DESC, key) AS newer FROM results) WHERE newer > ?)",
                [self._limit * _KEPT_SHARE],
            )
            rows = database.execute("SELECT blobs FROM results WHERE blobs != ''")
            self._remove_blobs({name for (names,) in rows for name in str(names).split()})

    def _remove_blobs(self, but: set[str]) -> None:
        with suppress(OSError):
            for path in self._blobs.iterdir():
                if path.name not in but:
                    path.unlink(missing_ok=True)

    def _connect(self) -> sqlite3.Connection:
        if self._database is None:
            self._database = sqlite3.connect(self._path, timeout=10, check_same_thread=False)
            self._database.executescript(_SCHEMA)
        return self._database

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """Go on without the database while it is busy or full; start anew if it is damaged."""
        with self._lock:
            try:
                yield
            except (sqlite3.Error, UnicodeDecodeError) as error:
                self._disconnect()
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code not in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL):
                    self._remove_blobs(but=set())
                    for suffix in ("", "-journal"):
                        with suppress(OSError):
                            Path(f"{self._path}{suffix}").unlink()


def size_limit() -> int:
    setting = os.environ.get(_CACHE_LIMIT_VARIABLE) or str(_DEFAULT_CACHE_MIB)
    if not setting.isdecimal():
        raise UserError(
            None,
            f"{_CACHE_LIMIT_VARIABLE} is '{setting}', which is not a size",
            f"set it to a whole number of MiB, such as {_DEFAULT_CACHE_MIB}",
        )
    return int(setting) * MIB


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(os.fsencode(key)))
