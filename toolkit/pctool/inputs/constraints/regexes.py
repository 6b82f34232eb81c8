"""Strings of a wanted length that match a regular expression, where it is plain enough."""

import importlib
import re
from functools import lru_cache
from typing import Any

from pcgen import Stream

_parser: Any = importlib.import_module("re._parser")
_compiler: Any = importlib.import_module("re._compiler")

_ENDLESS = 10**18
_CHARACTERS = ("LITERAL", "NOT_LITERAL", "ANY", "IN")
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")


def length_range(regex: str) -> tuple[int, int]:
    return _width(_parser.parse(regex))


def _width(pattern: Any) -> tuple[int, int]:
    low, high = pattern.getwidth()
    return low, _ENDLESS if high >= _parser.MAXREPEAT - 1 else high


class _Part:
    """One node of a pattern, with the characters of the alphabet that it takes, or its parts."""

    def __init__(self, pattern: Any, alphabet: str) -> None:
        self.low, self.high = _width(pattern)
        self.kind, self.letters, self.counts = "sequence", "", (1, 1)
        self.parts: list[_Part] = []
        if len(pattern) != 1:
            pieces = [pattern[i : i + 1] for i in range(len(pattern))]
        else:
            op, value = str(pattern[0][0]), pattern[0][1]
            pieces = []
            if op in _CHARACTERS:
                self.kind = "letter"
                compiled: re.Pattern[str] = _compiler.compile(pattern)
                self.letters = "".join(filter(compiled.fullmatch, alphabet))
            elif op in _REPEATS:
                self.kind, self.counts, pieces = "repeat", value[:2], [value[2]]
            elif op == "BRANCH":
                self.kind, pieces = "branch", value[1]
            elif op in ("SUBPATTERN", "ATOMIC_GROUP"):
                pieces = [value[3] if op == "SUBPATTERN" else value]
        self.parts = [_Part(piece, alphabet) for piece in pieces]


@lru_cache(maxsize=64)
def _parsed(regex: str, alphabet: str) -> _Part:
    return _Part(_parser.parse(regex), alphabet)


def matching(regex: str, guide: str, alphabet: str, stream: Stream) -> str:
    """A string that keeps the guide's length and letters where it can. The caller checks it."""
    out: list[str] = []
    _write(_parsed(regex, alphabet), len(guide), guide, out, stream)
    return "".join(out)


def _write(part: _Part, length: int, guide: str, out: list[str], stream: Stream) -> None:
    if part.kind == "letter":
        wanted = guide[len(out) : len(out) + 1]
        out.append(
            wanted if wanted and wanted in part.letters else stream.pick(part.letters or "?")
        )
    elif part.kind == "branch":
        fitting = [option for option in part.parts if option.low <= length <= option.high]
        _write(stream.pick(fitting or part.parts), length, guide, out, stream)
    else:
        parts = part.parts * _repeats(part, length, stream) if part.kind == "repeat" else part.parts
        end = len(out) + length
        least, most = sum(p.low for p in parts), sum(p.high for p in parts)
        for done, piece in enumerate(parts):
            least, most, left = least - piece.low, most - piece.high, end - len(out)
            shortest = max(piece.low, left - most)
            fair = piece.low + 2 * (left - least - piece.low) // (len(parts) - done)
            longest = max(shortest, min(piece.high, left - least, fair))
            _write(piece, stream.integer(shortest, longest), guide, out, stream)


def _repeats(part: _Part, length: int, stream: Stream) -> int:
    (inner,) = part.parts
    fewest = max(part.counts[0], -(-length // max(1, inner.high)))
    most = min(part.counts[1], length // max(1, inner.low))
    return stream.integer(fewest, most) if fewest < most else min(fewest, part.counts[1])
