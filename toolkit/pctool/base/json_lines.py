"""JSON Lines as people save them, read a line at a time."""

import codecs
import io
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from pctool.base.errors import Location, UserError
from pctool.base.text import encoding_of

Record = dict[str, Any]

_UNDECODED = re.compile("[\udc80-\udcff]")
_OPENS_DOCUMENT = re.compile(r"\{$|\[\s*(\{|$)")
_PACKED = (b"\x1f\x8b", b"PK\x03\x04", b"PAR1", b"\x28\xb5\x2f\xfd")
_ONE_A_LINE = "write one JSON object on each line"


@dataclass(frozen=True)
class Line:
    location: Location
    text: str

    def record(self) -> Record:
        if odd := not self.text.isascii() and _UNDECODED.search(self.text):
            message = f"the byte 0x{ord(odd[0]) & 0xFF:02X} is not UTF-8 text"
            raise UserError(self.location, message, "save the file as UTF-8", "malformed-line")
        try:
            # Not strict, so that a tab typed in a string is a tab.
            value = json.loads(self.text, strict=False)
        except json.JSONDecodeError as error:
            cause = f"is not JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        except (ValueError, RecursionError):
            cause = "holds too long a number, or is nested too deep"
        else:
            if isinstance(value, dict):
                return value
            cause = "is not a JSON object"
        message = f"line {self.location.line} {cause}"
        raise UserError(self.location, message, _ONE_A_LINE, "malformed-line")

    def record_or_none(self) -> Record | None:
        try:
            return self.record()
        except UserError:
            return None


def read_lines(path: Path) -> Iterator[Line]:
    """Those that are not blank. The file is read once, so it may be a pipe."""
    with open_text(path) as stream:
        # Files that were joined with `cat` have a mark at the start of each.
        texts = enumerate((raw.lstrip("\ufeff").strip() for raw in stream), 1)
        lines = (Line(Location(path, number), text) for number, text in texts if text)
        first = list(islice(lines, 2))
        if first and _OPENS_DOCUMENT.match(first[0].text) and not first[-1].record_or_none():
            remedy = f"{_ONE_A_LINE}; `jq -c '.[]'` does that to a list"
            raise UserError(Location(path), "this is one JSON document, not JSON Lines", remedy)
        yield from first
        yield from lines


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Bytes that are not UTF-8 come as surrogates, so that they spoil only their own line."""
    try:
        binary = path.open("rb")
    except OSError as error:
        message = f"cannot be read: {error.strerror}"
        raise UserError(Location(path), message, "check the path and its permissions") from None
    with binary:
        start = binary.peek(len(codecs.BOM_UTF32))
        if start.startswith(_PACKED):
            message = "this is a compressed file, not text"
            raise UserError(Location(path), message, "unpack it, or convert it to JSON Lines")
        encoding = encoding_of(start)
        if encoding == "utf-8":
            yield io.TextIOWrapper(binary, "utf-8-sig", "surrogateescape")
        else:
            yield io.TextIOWrapper(binary, encoding, "replace")


def as_line(record: Mapping[str, object]) -> bytes:
    return json.dumps(record).encode() + b"\n"
