"""A JSON Lines file that a long command adds to as it goes, and goes on with when run again."""

import fcntl
import io
import mmap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.files import replacing
from pctool.base.json_lines import Line, Record, as_line, read_lines
from pctool.base.text import encoding_of

_OWN_START = '{"format": 1, "problem": '
_ELSEWHERE = "choose another --out, or delete it"


@dataclass(frozen=True)
class Journal:
    path: Path
    stream: io.FileIO

    def records(self, keys: Iterable[str], what: str) -> Iterator[Record]:
        """What is there already; read them all before adding one.

        A file is refused unless each line has these keys. A line cut short by a crash is dropped.
        """
        with self.path.open("rb") as stream:
            if encoding_of(stream.read(4)) != "utf-8":
                raise UserError(Location(self.path), "it is not UTF-8", "save it as UTF-8")
        wanted = {"problem", "id", *keys}
        whole, tail = self._split_tail()
        is_torn = _is_torn(Line(Location(self.path), tail))
        unread: Line | None = None
        for line in read_lines(self.path):
            if unread:
                raise self._foreign(unread, what)
            record = line.record_or_none()
            if record is None or not wanted <= record.keys():
                unread = line
            else:
                yield record
        if unread and not is_torn:
            raise self._foreign(unread, what)
        if is_torn:
            self.stream.truncate(whole)
        elif tail:
            self.stream.write(b"\n")

    def add(self, line: bytes) -> None:
        rest = memoryview(line)
        while rest:
            rest = rest[self.stream.write(rest) :]

    def replace(self, lines: Iterable[bytes]) -> None:
        """Nothing can be added after this."""
        with replacing(self.path) as stream:
            stream.writelines(lines)

    def _split_tail(self) -> tuple[int, str]:
        """The length of the lines that have their end, and the text that follows them."""
        if not self.path.stat().st_size:
            return 0, ""
        with mmap.mmap(self.stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            whole = data.rfind(b"\n") + 1
            return whole, data[whole:].decode(errors="replace")

    def _foreign(self, line: Line, what: str) -> UserError:
        message = f"this line is not {what}, so the file is left alone"
        return UserError(line.location, message, _ELSEWHERE, "occupied")


def line_for(problem: str, values: Mapping[str, object]) -> bytes:
    return as_line({"format": 1, "problem": problem, **values})


def _is_torn(tail: Line) -> bool:
    is_ours = tail.text.startswith(_OWN_START) or _OWN_START.startswith(tail.text)
    return bool(tail.text) and is_ours and "\r" not in tail.text and tail.record_or_none() is None


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    if path.exists() and not path.is_file():
        raise UserError(Location(path), "it is not a plain file", "choose another --out")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b", buffering=0) as stream:
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = "another pctool is writing this file"
            raise UserError(Location(path), message, "wait, or choose another --out") from None
        yield Journal(path, stream)
