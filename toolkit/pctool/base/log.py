"""A JSON Lines file that a long command adds to as it goes, and goes on with when run again."""

import fcntl
import hashlib
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.files import digest_file, replacing
from pctool.base.json_lines import Line, raw_lines


class Log:
    def __init__(self, path: Path, option: str, line_start: str, files: ExitStack) -> None:
        self._path, self._option, self._line_start, self._files = path, option, line_start, files
        self._stream = self._locked()

    def read(self) -> Iterator[Line]:
        """What is there already; read it all before adding a line.

        Only then is the file repaired, so one that the caller refuses is left alone.
        """
        clean = hashlib.sha256()
        for number, raw in enumerate(self._whole_lines(), 1):
            clean.update(raw.encode(errors="surrogateescape"))
            if text := raw.lstrip("\ufeff").strip():
                yield Line(Location(self._path, number), text)
        if clean.hexdigest() != digest_file(self._path):
            self.replace(raw.encode(errors="surrogateescape") for raw in self._whole_lines())

    def add(self, line: bytes) -> None:
        rest = memoryview(line)
        while rest:
            rest = rest[self._stream.write(rest) :]

    def sync(self) -> None:
        os.fsync(self._stream.fileno())

    def replace(self, lines: Iterable[bytes]) -> None:
        with replacing(self._path.resolve()) as stream:
            stream.writelines(lines)
        self._stream = self._locked()

    def _whole_lines(self) -> Iterator[str]:
        """Each with its end, and without a last one that a crash cut short."""
        for raw in raw_lines(self._path):
            if raw.endswith("\n"):
                yield raw
            elif not self._is_torn(raw):
                yield f"{raw}\n"

    def _is_torn(self, last: str) -> bool:
        is_ours = last.startswith(self._line_start) or self._line_start.startswith(last)
        return is_ours and Line(Location(self._path), last).record_or_none() is None

    def _locked(self) -> io.FileIO:
        stream = self._files.enter_context(self._path.open("ab", buffering=0))
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message, remedy = "another pctool is writing this file", "wait, or choose another"
            raise UserError(Location(self._path), message, f"{remedy} {self._option}") from None
        return stream


@contextmanager
def open_log(path: Path, option: str, line_start: str) -> Iterator[Log]:
    """`option` is the flag that names the file, and each line added begins with `line_start`."""
    if path.exists() and not path.is_file():
        raise UserError(Location(path), "it is not a plain file", f"choose another {option}")
    path.resolve().parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as files:
        yield Log(path, option, line_start, files)
