"""Holding an input to its spec."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pctool.base.errors import Location
from pctool.base.text import has_loose_ends
from pctool.spec.syntax.source import SpecError
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.compiler import Mode, reader_source
from pctool.spec.validate.document import Document
from pctool.spec.validate.evaluate import execute
from pctool.spec.validate.runtime.reader import CostlySpec, InvalidInput, Reader, Violation
from pctool.spec.validate.runtime.tokens import StringToken, Token

__all__ = ["InvalidInput", "Violation", "read_document", "run_reader", "tidy", "validate"]

_BLANKS = re.compile(r"[ \t]*")
_BLANK_TO_THE_END = re.compile(r"[ \t\n]*\Z")


def validate(spec: Spec, data: bytes) -> Violation | None:
    """The first place where the input breaks the spec. Only a too costly spec raises."""
    try:
        run_reader(spec, Reader(data), Mode())
    except InvalidInput as invalid:
        return invalid.violation
    return None


def read_document(spec: Spec, data: bytes) -> Document:
    """The values of a valid input. Any other raises InvalidInput."""
    return run_reader(spec, Reader(data), Mode(document=True))


def run_reader(spec: Spec, reader: Reader, mode: Mode) -> Document:
    program = _compiled(spec, mode)
    try:
        document: Document = reader.run(program["read"], program["SITES"])
    except CostlySpec as costly:
        raise SpecError(
            Location(spec.path, costly.spec_line),
            f"on this input, {costly.message}",
            "work out what repeats only once (NAME = ...), or check this in a validator program",
        ) from None
    return document


@lru_cache(maxsize=128)
def _compiled(spec: Spec, mode: Mode) -> dict[str, Any]:
    return execute(reader_source(spec.body, mode))


def tidy(spec: Spec, data: bytes) -> bytes:
    """A typed test without the trailing spaces and blank last lines that can't be part of it.

    Tidying stops at any other fault, which `validate` then reports at its true line and column.
    """
    if not has_loose_ends(data) or validate(spec, data) is None:
        return data
    try:
        reader = _ForgivingReader(data)
    except InvalidInput:
        return data
    with suppress(InvalidInput):
        run_reader(spec, reader, Mode())
    kept = zip([0, *reader.cuts[1::2]], [*reader.cuts[::2], len(reader.text)], strict=True)
    return "".join(reader.text[a:b] for a, b in kept).encode("utf-8", "surrogateescape")


class _ForgivingReader(Reader):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.cuts: list[int] = []  # start, end, start, end, ...

    def _cut_to(self, end: int) -> None:
        if end > self.pos:
            self.cuts += [self.pos, end]
            self.pos = end

    def next_token(self, token: Token) -> str:
        word = super().next_token(token)
        if not (isinstance(token, StringToken) and token.takes_line):
            return word
        return word.rstrip(
            "".join(c for c in " \t" if token.stranger(c) or (token.trim and c == " "))
        )

    def end_line(self, last: str | None) -> None:
        end = self.pos + len(self.peek(_BLANKS, self.pos))
        if self.text.startswith("\n", end):
            self._cut_to(end)
        super().end_line(last)

    def end_file(self) -> None:
        if self.at_last_line(None):
            self._cut_to(len(self.text))
        super().end_file()

    def at_last_line(self, until: str | None) -> bool:
        if until is None:
            return _BLANK_TO_THE_END.match(self.text, self.pos) is not None
        end = self.pos + len(until)
        return self.text.startswith(until, self.pos) and self.text.startswith(
            "\n", end + len(self.peek(_BLANKS, end))
        )
