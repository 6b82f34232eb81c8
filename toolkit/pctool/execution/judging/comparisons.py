"""The built-in checkers. They read both sides in pieces, so a file's size costs no memory."""

import math
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from pctool.base.text import escape
from pctool.execution.jobs import Checker, CheckResult, Verdict

_CHUNK = 1 << 16
_SHOWN = 40
_NUMBER = re.compile(rb"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
_TOKEN = re.compile(rb"\S+")
_ACCEPTED = CheckResult(Verdict.AC)


def compare(checker: Checker, output: BinaryIO, answer: BinaryIO) -> CheckResult:
    if checker.kind in ("exact", "trimmed"):
        return _compare_bytes(output, answer, trim=checker.kind == "trimmed")
    offset, skipped_lines = _skip_equal_start(output, answer)
    difference = _first_different_token(_token_rule(checker), output, answer)
    if difference is None:
        return _ACCEPTED
    index, got, expected = difference
    line, answer_line = (
        skipped_lines + _line_of_token(side, offset, index) for side in (output, answer)
    )
    start = 0
    if got and expected and max(len(got), len(expected)) > _SHOWN:
        start = max(0, _common_length(got, expected) - _SHOWN // 2)
    message = f"line {line}: expected {_show(expected, start)}, got {_show(got, start)}"
    return CheckResult(Verdict.WA, message, line, answer_line)


def _skip_equal_start(output: BinaryIO, answer: BinaryIO) -> tuple[int, int]:
    """Seek both to the start of a token that they share, and return its offset and lines above.

    Comparing bytes is twenty times quicker than comparing tokens.
    """
    offset = lines = read = breaks = 0
    while (chunk := output.read(_CHUNK)) and chunk == answer.read(_CHUNK):
        cut = _after_last_space(chunk.rstrip())
        if cut:
            offset, lines = read + cut, breaks + chunk.count(b"\n", 0, cut)
        read += len(chunk)
        breaks = lines + chunk.count(b"\n", cut) if cut else breaks + chunk.count(b"\n")
    output.seek(offset)
    answer.seek(offset)
    return offset, lines


def _after_last_space(data: bytes) -> int:
    return max(map(data.rfind, b" \n\t\r\v\f")) + 1


def _token_rule(checker: Checker) -> Callable[[bytes, bytes], bool]:
    """When tokens that differ still match."""

    def close(got: bytes, expected: bytes) -> bool:
        if not (_NUMBER.fullmatch(got) and _NUMBER.fullmatch(expected)):
            return checker.ignore_case and got.lower() == expected.lower()
        wanted = float(expected)
        error = abs(float(got) - wanted)
        allowed = max(checker.absolute or 0.0, (checker.relative or 0.0) * abs(wanted))
        return math.isfinite(error) and error <= allowed

    if checker.kind == "float":
        return close
    if checker.kind == "nocase":
        return lambda got, expected: got.lower() == expected.lower()
    return lambda got, expected: False


def _first_different_token(
    match: Callable[[bytes, bytes], bool], output: BinaryIO, answer: BinaryIO
) -> tuple[int, bytes, bytes] | None:
    """Its index and both tokens, of which one is empty if its side has ended."""
    outputs, answers = (
        chain.from_iterable(map(bytes.split, _whole_token_pieces(side)))
        for side in (output, answer)
    )
    passed = 0
    while True:
        got, expected = list(islice(outputs, 4096)), list(islice(answers, 4096))
        if got != expected:
            for index, pair in enumerate(zip([*got, b""], [*expected, b""], strict=False)):
                if pair[0] != pair[1] and not match(*pair):
                    return passed + index, *pair
        if not got:
            return None
        passed += len(got)


def _whole_token_pieces(stream: BinaryIO) -> Iterator[bytes]:
    unfinished: list[bytes] = []
    while chunk := stream.read(_CHUNK):
        cut = _after_last_space(chunk)
        if cut:
            yield b"".join([*unfinished, chunk[:cut]])
            unfinished = []
        unfinished.append(chunk[cut:])
    yield b"".join(unfinished)


def _line_of_token(stream: BinaryIO, offset: int, index: int) -> int:
    """For a token past the end, the line after the last token."""
    stream.seek(offset)
    line, last_used = 1, 0
    for piece in _whole_token_pieces(stream):
        count = len(piece.split())
        if index < count:
            token = next(islice(_TOKEN.finditer(piece), index, None))
            return line + piece.count(b"\n", 0, token.start())
        if count:
            last_used = line + piece.rstrip().count(b"\n")
        index -= count
        line += piece.count(b"\n")
    return last_used + 1


def _compare_bytes(output: BinaryIO, answer: BinaryIO, trim: bool) -> CheckResult:
    (line, left), (answer_line, answer_left) = _extent(output, trim), _extent(answer, trim)
    before = b""
    while left or answer_left:
        got, expected = output.read(min(left, _CHUNK)), answer.read(min(answer_left, _CHUNK))
        same = len(got) if got == expected else _common_length(got, expected)
        breaks = got.count(b"\n", 0, same)
        line, answer_line = line + breaks, answer_line + breaks
        before = (before + got[:same])[-_SHOWN // 2 :].rpartition(b"\n")[2]
        if got != expected:
            wanted, found = (_show(before + _first_line(side[same:])) for side in (expected, got))
            message = f"line {line}: expected {wanted}, got {found}"
            return CheckResult(Verdict.WA, message, line, answer_line)
        left, answer_left = left - same, answer_left - same
    return _ACCEPTED


def _extent(stream: BinaryIO, trim: bool) -> tuple[int, int]:
    """Seek to where the content starts, and return its first line and its length."""
    start, end, line = 0, stream.seek(0, 2), 1
    while trim and end:
        stream.seek(back := max(0, end - _CHUNK))
        kept = len(stream.read(end - back).rstrip())
        end = back + kept
        if kept:
            break
    stream.seek(0)
    while trim and start < end:
        chunk = stream.read(_CHUNK)
        blank = len(chunk) - len(chunk.lstrip())
        start, line = start + blank, line + chunk.count(b"\n", 0, blank)
        if blank < len(chunk):
            break
    stream.seek(start)
    return line, end - start


def _first_line(data: bytes) -> bytes:
    return data[: data.find(b"\n") + 1 or None]


def _common_length(first: bytes, second: bytes) -> int:
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if first[low:middle] == second[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def _show(data: bytes, start: int = 0) -> str:
    if not data:
        return "the end of the output"
    text = escape(data[start : start + _SHOWN].decode(errors="backslashreplace"))
    return f"'{'...' * (start > 0)}{text}{'...' * (len(data) > start + _SHOWN)}'"
