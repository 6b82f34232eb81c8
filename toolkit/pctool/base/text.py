"""Reading text as people really save it, and showing bytes safely."""

from pathlib import Path

import webencodings

from pctool.base.errors import Location, UserError

_ODD_BYTES = (b"\r", b"\0", b"\t", b" \n")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise unreadable(error, path) from None


def unreadable(error: OSError, path: Path) -> UserError:
    message = f"cannot be read: {error.strerror}"
    return UserError(Location(path), message, "check the path and its permissions")


def read_text(path: Path) -> str:
    """A typed file's text, with LF line ends and no byte-order mark."""
    return decode(read_bytes(path), path)


def decode(data: bytes, path: Path) -> str:
    """UTF-8, or UTF-16 if it has a byte-order mark."""
    try:
        text: str = webencodings.decode(data, "utf-8", "strict")[0]
    except UnicodeDecodeError as error:
        raise undecodable(error, path) from None
    if "\0" in text:
        raise not_text(Location(path, text.count("\n", 0, text.index("\0")) + 1))
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def undecodable(error: UnicodeDecodeError, path: Path) -> UserError:
    if error.encoding == "utf-8" and b"\0" in error.object:
        return not_text(Location(path))
    return UserError(
        Location(path, error.object.count(b"\n", 0, error.start) + 1),
        f"the byte 0x{error.object[error.start]:02X} is not {error.encoding.upper()} text",
        "save the file as UTF-8",
    )


def not_text(location: Location) -> UserError:
    return UserError(
        location,
        "it holds NUL bytes, as UTF-16 with no byte-order mark, UTF-32 and compressed files do",
        "save the file as plain UTF-8 text",
    )


def clean_bytes(data: bytes, path: Path) -> bytes:
    """A typed test as programs get it: UTF-8, LF, no mark, a final newline."""
    if not data.isascii() or b"\r" in data or b"\0" in data:
        data = decode(data, path).encode()
    return data if not data or data.endswith(b"\n") else data + b"\n"


def has_loose_ends(data: bytes) -> bool:
    """Whether a line ends in a blank, or the last line is empty."""
    return b" \n" in data or b"\t\n" in data or data.endswith(b"\n\n") or data == b"\n"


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
