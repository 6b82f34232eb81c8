"""JSON Lines as people save them, read a line at a time."""

import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import webencodings

from pctool.base.errors import Location, UserError
from pctool.base.text import not_text, undecodable, unreadable

Record = dict[str, Any]

_UNDECODED = re.compile("[\udc80-\udcff]")
_OPENS_DOCUMENT = re.compile(r"\{$|\[\s*(\{|$)")
_AS_UTF8 = "save the file as UTF-8"
_ONE_A_LINE = "write one JSON object on each line"


@dataclass(frozen=True)
class Line:
    location: Location
    text: str

    def record(self) -> Record:
        if odd := not self.text.isascii() and _UNDECODED.search(self.text):
            message = f"the byte 0x{ord(odd[0]) & 0xFF:02X} is not UTF-8 text"
            raise UserError(self.location, message, _AS_UTF8, "malformed-line")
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
    # Files that were joined with `cat` have a mark at the start of each.
    texts = enumerate((raw.lstrip("\ufeff").strip() for raw in raw_lines(path)), 1)
    lines = (Line(Location(path, number), text) for number, text in texts if text)
    first = list(islice(lines, 2))
    if first and "\0" in first[0].text:
        raise not_text(Location(path))
    if first and _OPENS_DOCUMENT.match(first[0].text) and not first[-1].record_or_none():
        remedy = f"{_ONE_A_LINE}; `jq -c '.[]'` does that to a list"
        raise UserError(Location(path), "this is one JSON document, not JSON Lines", remedy)
    yield from first
    yield from lines


def raw_lines(path: Path) -> Iterator[str]:
    """With their ends, as LF. Bytes that are not UTF-8 come as surrogates, and spoil one line."""
    newlines, rest = io.IncrementalNewlineDecoder(None, translate=True), ""
    try:
        with path.open("rb") as stream:
            for piece in webencodings.iter_decode(stream, "utf-8", "surrogateescape")[0]:
                *whole, rest = (rest + newlines.decode(piece)).split("\n")
                yield from (f"{line}\n" for line in whole)
    except OSError as error:
        raise unreadable(error, path) from None
    except UnicodeDecodeError as error:
        raise UserError(Location(path), undecodable(error, path).message, _AS_UTF8) from None
    if rest := rest + newlines.decode("", final=True):
        yield rest


def as_line(record: Mapping[str, object]) -> bytes:
    return json.dumps(record).encode() + b"\n"
