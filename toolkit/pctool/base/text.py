"""Reading text as people really save it, and showing bytes safely."""

import codecs
import re
from pathlib import Path

from pctool.base.errors import Location, UserError

# UTF-32 comes first, as its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ODD_BYTES = (b"\r", b"\0", b"\t", b" \n")
_UNMARKED_UTF16 = ((rb"(?:[^\0]\0){2}", "utf-16-le"), (rb"(?:\0[^\0]){2}", "utf-16-be"))


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise UserError(
            Location(path),
            f"cannot be read: {error.strerror}",
            "check the path and its permissions",
        ) from None


def read_text(path: Path) -> str:
    """A typed file's text, with LF line ends and no byte-order mark."""
    return decode(read_bytes(path), path)


def decode(data: bytes, path: Path) -> str:
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise UserError(
            Location(path, data.count(b"\n", 0, error.start) + 1),
            f"the byte 0x{data[error.start]:02X} is not {encoding.upper()} text",
            "save the file as UTF-8",
        ) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    for pattern, encoding in _UNMARKED_UTF16:
        if re.match(pattern, data):
            return encoding
    return "utf-8"


def clean_bytes(data: bytes, path: Path) -> bytes:
    """A typed test as programs get it: UTF-8, LF, no mark, a final newline."""
    if not data.isascii() or b"\r" in data or b"\0" in data[:4]:
        data = decode(data, path).encode()
    return data if not data or data.endswith(b"\n") else data + b"\n"


def is_plain(path: Path) -> bool:
    """Whether no cleaning or tidying could change this file. It is read a piece at a time."""
    tail = b""
    with path.open("rb") as stream:
        while piece := stream.read(1 << 20):
            piece = tail + piece
            if not piece.isascii() or any(odd in piece for odd in _ODD_BYTES):
                return False
            tail = piece[-2:]
    return not tail or (tail.endswith(b"\n") and tail.strip(b"\n") != b"")


def preview(data: bytes, lines: int = 10, width: int = 100) -> str:
    """The start of untrusted bytes, with all that a terminal would hide or obey escaped."""
    rows = data.removesuffix(b"\n").split(b"\n", lines)
    shown = [_shorten(row, width) for row in rows[:lines]]
    return "\n".join([*shown, "..."] if len(rows) > lines else shown)


def _shorten(row: bytes, width: int) -> str:
    text = row[: width * 4].decode(errors="backslashreplace")
    return escape(text[:width]) + ("..." if len(text) > width or len(row) > width * 4 else "")


def escape(text: str) -> str:
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
