"""A strict cursor over one input."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

from pctool.spec.validate.runtime.meter import (
    BASE_STEPS,
    NO_VALUE,
    STEPS_PER_BYTE,
    Meter,
    TooCostly,
)
from pctool.spec.validate.runtime.numerals import brief
from pctool.spec.validate.runtime.state import Impossible
from pctool.spec.validate.runtime.tokens import Mismatch, Token, bound_text, name_of_character

MAX_INPUT_BYTES = 1 << 30
# Bulk reading takes this much at a time, so that memory does not grow with the input.
_ARRAY_CHUNK = 1 << 15
_TABLE_CHUNK = 1 << 20
_BATCH_SIZES = (2048, 256, 32, 8)
_WITHOUT_NUMERALS = str.maketrans("", "", "-0123456789")
_TOKEN = re.compile(r"[^ \t\r\n]*")
_REST_OF_LINE = re.compile(r"[^\n]*")


class Violation(NamedTuple):
    """Where an input breaks its spec. The message names the field and the bound."""

    line: int
    column: int
    field: str | None
    message: str

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.message}"


class InvalidInput(Exception):
    def __init__(self, violation: Violation) -> None:
        super().__init__(violation)
        self.violation = violation


class CostlySpec(Exception):
    def __init__(self, spec_line: int, message: str) -> None:
        super().__init__(spec_line, message)
        self.spec_line = spec_line
        self.message = message


def line_matcher(tokens: Sequence[Token], lead: str) -> Any:
    """Matches the rest of a line, with a group for each token."""
    return re.compile(lead + " ".join(f"({token.pattern})" for token in tokens) + "\n").match


class Columns:
    """A group of tokens that repeats: an array's element, or a loop's round."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.all_integers = all(token.is_integer for token in tokens)

    def split(self, chunk: str) -> list[list[Any]]:
        """The values by column, from whole groups that are known to match their patterns."""
        width = len(self.tokens)
        if self.all_integers and len(chunk) > 100:  # twice as quick as int() on each
            values = json.loads("[" + chunk.replace(" ", ",") + "]")
            return [values[i::width] for i in range(width)]
        words = chunk.split(" ")
        return [token.convert(words[i::width]) for i, token in enumerate(self.tokens)]


class Elements(Columns):
    def __init__(self, tokens: Sequence[Token], count_source: str) -> None:
        super().__init__(tokens)
        self.count_source = count_source
        element = " ".join(token.pattern for token in tokens)
        self.run: Any = re.compile(f"(?:{element} )*(?:{element}\n)?").match


class Table(Columns):
    def __init__(self, lines: Sequence[Sequence[Token]], until: str | None) -> None:
        super().__init__([token for line in lines for token in line])
        self.round = "" if until is None else f"(?!{re.escape(until)}\n)"
        self.round += "".join(" ".join(t.pattern for t in line) + "\n" for line in lines)
        self.runs: dict[int, Any] = {}
        is_plain = self.all_integers and len(lines) == 1 and until is None
        self.skeleton = " " * (len(self.tokens) - 1) + "\n" if is_plain else ""

    def integers(self, lines: str, count: int) -> list[Any] | None:
        """With no pattern, which takes as long again: JSON spells integers as we do, but for -0."""
        if lines.translate(_WITHOUT_NUMERALS) != self.skeleton * count or "-0" in lines:
            return None
        try:
            values = json.loads("[" + lines[:-1].replace("\n", ",").replace(" ", ",") + "]")
        except ValueError:
            return None
        width = len(self.tokens)
        return [values[i::width] for i in range(width)] if values else None

    def run(self, rounds: int) -> Any:
        if rounds not in self.runs:
            self.runs[rounds] = re.compile(f"(?:{self.round}){{{rounds}}}").match
        return self.runs[rounds]

    def batch(self, lines: str) -> list[Any]:
        return self.split(lines[:-1].replace("\n", " "))


class SortedTable(Table):
    """Lines whose first token says what follows. A batch has the columns of each kind of line."""

    def __init__(self, kinds: Sequence[tuple[list[str], list[Token]]], until: str | None) -> None:
        super().__init__([], until)
        self.kinds = []
        lines = []
        for words, tokens in kinds:
            first = f"(?:{'|'.join(map(re.escape, words))})"
            lines.append(" ".join([first, *(token.pattern for token in tokens[1:])]))
            rest = " .*" if tokens[1:] else "(?=\n)"
            self.kinds.append((re.compile(f"\n{first}{rest}").findall, Columns(tokens)))
        self.round += f"(?:{'|'.join(lines)})\n"

    def batch(self, lines: str) -> list[Any]:
        chunks = [("".join(find("\n" + lines))[1:], columns) for find, columns in self.kinds]
        return [chunk and columns.split(chunk.replace("\n", " ")) for chunk, columns in chunks]


class Reader:
    """Between tokens, `pos` is at the space or newline after the last one."""

    def __init__(self, data: bytes) -> None:
        if len(data) > MAX_INPUT_BYTES:
            raise InvalidInput(Violation(1, 1, None, "the input is larger than the limit of 1 GiB"))
        self.text = data.decode("utf-8", "surrogateescape")
        self.pos = 0
        self.case_start = -1
        self.meter = Meter(BASE_STEPS + STEPS_PER_BYTE * len(data))
        self.marks: set[int] = set()

    def run(self, read: Callable[[Reader], Any], sites: dict[int, Any]) -> Any:
        """Call a compiled spec. `sites` says which statement each of its lines came from."""
        try:
            return read(self)
        except (*NO_VALUE, TooCostly) as error:
            frame: Any = error.__traceback__
            line = frame.tb_next.tb_lineno - read.__code__.co_firstlineno
            spec_line, field, what = sites[max(site for site in sites if site <= line)]
            if isinstance(error, TooCostly):
                raise CostlySpec(spec_line, f"{what} {error}") from None
            cause = "division by zero" if isinstance(error, ZeroDivisionError) else str(error)
            verdict = "is impossible" if isinstance(error, Impossible) else "has no value"
            self.refuse(field, f"{what} {verdict}: {cause} (spec line {spec_line})")

    def fail(self, field: str | None, message: str, offset: int = 0) -> NoReturn:
        at = self.pos + offset
        line, column = self.text.count("\n", 0, at) + 1, at - self.text.rfind("\n", 0, at)
        raise InvalidInput(Violation(line, column, field, message))

    def refuse(self, field: str | None, message: str) -> NoReturn:
        """Blame the line that was read last."""
        self.pos = self.text.rfind("\n", 0, max(self.pos - 1, 0)) + 1
        self.fail(field, message)

    def found(self, offset: int = 0) -> str:
        at = self.pos + offset
        token = self.peek(_TOKEN, at)
        if token and token[0].isprintable():
            return brief(token)
        return name_of_character(self.text[at : at + 1])

    def peek(self, pattern: Any, at: int) -> str:
        return str(pattern.match(self.text, at)[0])

    def next_token(self, token: Token) -> str:
        return self.peek(_REST_OF_LINE if token.takes_line else _TOKEN, self.pos)

    def field(self, token: Token, low: Any = None, high: Any = None, label: str = "") -> Any:
        label = label or token.name
        if self.pos and self.text[self.pos - 1] != "\n":
            if not self.text.startswith(" ", self.pos):
                message = f"{label}: expected a space and {token.expected}, found {self.found()}"
                self.fail(token.name, message)
            self.pos += 1
        word = self.next_token(token)
        if not word and not (token.may_be_empty and self.pos < len(self.text)):
            self.fail(token.name, f"{label}: expected {token.expected}, found {self.found()}")
        if word[:1] == "\ufeff" and self.pos == 0:
            self.fail(token.name, f"{label}: expected {token.expected}, found a byte-order mark")
        try:
            value = token.parse(word, low, high)
        except Mismatch as mismatch:
            self.fail(token.name, f"{label}: {mismatch.message}", mismatch.offset)
        self.pos += len(word)
        return value

    def end_line(self, last: str | None) -> None:
        if self.text.startswith("\n", self.pos):
            self.pos += 1
            return
        if self.pos == len(self.text) and self.text[-1:] not in ("", "\n"):
            self.fail(last, "the last line has no newline at its end")
        found = self.found()
        if found == "a space":
            more = self.peek(_REST_OF_LINE, self.pos).strip(" \r")
            found = f"more: {brief(more)}" if more else "a trailing space"
        is_begun = self.pos and self.text[self.pos - 1] != "\n"
        expected = f"the end of the line after {last}" if is_begun else "an empty line"
        self.fail(last, f"expected {expected}, found {found}")

    def end_file(self) -> None:
        if self.pos < len(self.text):
            found = "an empty line" if self.text[self.pos] == "\n" else self.found()
            self.fail(None, f"expected the end of the file, found {found}")

    def array(self, shape: Elements, count: int, bounds: Sequence[Any], keep: bool) -> list[Any]:
        """`bounds` has a (low, high) for each token of an element."""
        if count < 0:
            name = shape.tokens[0].name
            self.fail(
                name, f"{name}: the count {bound_text(shape.count_source, count)} is negative"
            )
        values: list[Any] = []
        done = 0
        while done < count:
            columns = self.elements(shape, count - done, bounds)
            if columns is None:
                columns = self.elements_one_by_one(shape, done, count, bounds)
            done += len(columns[0])
            if keep:
                values += columns[0] if len(columns) == 1 else zip(*columns)
        return values

    def elements(self, shape: Elements, most: int, bounds: Sequence[Any]) -> list[Any] | None:
        start = self.pos
        if start and self.text[start - 1] != "\n":
            if not self.text.startswith(" ", start):
                return None
            start += 1
        chunk = shape.run(self.text, start, start + _ARRAY_CHUNK)[0][:-1]
        if not chunk:
            return None
        wanted = most * len(shape.tokens)
        if chunk.count(" ") >= wanted:
            chunk = " ".join(chunk.split(" ")[:wanted])
        columns = shape.split(chunk)
        for token, column, (low, high) in zip(shape.tokens, columns, bounds):
            if not token.within(column, low, high):
                return None
        self.pos = start + len(chunk)
        return columns

    def elements_one_by_one(
        self, shape: Elements, done: int, count: int, bounds: Sequence[Any]
    ) -> list[Any]:
        name = shape.tokens[0].name
        columns: list[Any] = [[] for _ in shape.tokens]
        for index in range(done, min(count, done + _ARRAY_CHUNK)):
            if self.text[self.pos : self.pos + 2].lstrip(" ")[:1] == "\n":
                expected = bound_text(shape.count_source, count)
                self.fail(name, f"{name}: the line has {index} of its {expected} elements")
            for token, column, (low, high) in zip(shape.tokens, columns, bounds):
                column.append(self.field(token, low, high, f"{name}[{index}]"))
        return columns

    def batches(self, table: Table, most: int) -> Iterator[tuple[int, list[Any]]]:
        """So many rounds, by column. A batch is consumed only when the next is asked for."""
        while table.skeleton:
            end = self.text.rfind("\n", self.pos, self.pos + _ARRAY_CHUNK) + 1
            size = self.text.count("\n", self.pos, end)
            columns = table.integers(self.text[self.pos : end], size) if 0 < size <= most else None
            if columns is None:
                break
            yield size, columns
            self.pos = end
            most -= size
        for size in _BATCH_SIZES:
            while size <= most:
                run = table.run(size)(self.text, self.pos, self.pos + _TABLE_CHUNK)
                if not run:
                    break
                yield size, table.batch(run[0])
                self.pos = run.end()
                most -= size

    def rounds(self, count: int, source: str) -> range:
        if count < 0:
            self.refuse(None, f"the count {bound_text(source, count)} is negative")
        return range(count)

    def at_last_line(self, until: str | None) -> bool:
        if until is None:
            return self.pos == len(self.text)
        return self.text.startswith(until + "\n", self.pos)

    def another_case(self, done: int, low: int, high: int, until: str | None) -> bool:
        ending = "the end of the file" if until is None else f"the line {until!r}"
        if self.at_last_line(until):
            if not low <= done <= high:
                self.fail(None, f"there are {done} cases, not {brief(low)} to {brief(high)}")
            return False
        if done >= high or self.pos in (self.case_start, len(self.text)):
            after = f"{done} cases, the most allowed" if done >= high else f"case {done}"
            self.fail(None, f"expected {ending} after {after}, found {self.found()}")
        self.case_start = self.pos
        return True

    def last_line(self, until: str) -> None:
        self.pos += len(until)
        self.end_line(None)
