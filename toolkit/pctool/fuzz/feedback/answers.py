"""How far an answer goes, and what class it is of: the largest, 0, a word such as NO."""

import math
import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from pctool.execution.languages.programs import Program

LONGEST = "longest input answered "
NUMBER = re.compile(rb"-?\d{1,200}(?:\.\d+)?")

_MARGIN = 0.1  # by which a record must be beaten
_MOST_BYTES = 300_000  # of an answer that are looked at
_SHORT_BYTES = 200
_SAMPLE_BYTES = 2_000
_COLUMNS = ("", "second ", "third ")
_WORD = re.compile(rb"""["']([A-Za-z]{2,20})(?:[ !.][^"'\n]*|\\n)?["']""")
_SPECIAL_NUMBERS = (b"0", b"1", b"-1")


def beats(score: float, record: float | None) -> bool:
    return record is None or score > record + _MARGIN * abs(record)


def class_words(writers: Sequence[Program]) -> frozenset[bytes]:
    """Answers like IMPOSSIBLE stand in the writers' sources."""
    sources = "\n".join(program.source for program in writers).encode()
    return frozenset((*_SPECIAL_NUMBERS, *_WORD.findall(sources)))


def varied_length(data: bytes) -> float:
    """Its length, less if it repeats itself: equal values give a rare answer all too easily."""
    if len(data) < _SAMPLE_BYTES // 4:
        return len(data)
    middle = len(data) // 2
    sample = data[max(middle - _SAMPLE_BYTES, 0) : middle + _SAMPLE_BYTES]
    return max(
        len(data) * math.sqrt(len(zlib.compress(sample, 1)) / len(sample)), _SAMPLE_BYTES / 4
    )


def answer_scores(answer: bytes, input_size: float, words: frozenset[bytes]) -> dict[str, float]:
    """By a description such as "largest answer"; higher is further."""
    measure = _remembered if len(answer) <= _SHORT_BYTES else _measured
    scores, shares = measure(answer[:_MOST_BYTES], words)
    return scores | {title: math.sqrt(input_size * share) for title, share in shares.items()}


def _measured(answer: bytes, words: frozenset[bytes]) -> tuple[dict[str, float], dict[str, float]]:
    tokens, scores = answer.split(), {}
    width = len(answer.partition(b"\n")[0].split())
    columns = [tokens[k::width] for k in range(width)] if width <= len(_COLUMNS) else [tokens]
    for ordinal, column in zip(_COLUMNS, columns, strict=False):
        if numbers := [float(token) for token in set(column) if NUMBER.fullmatch(token)]:
            scores[f"largest {ordinal}answer"] = max(numbers)
            scores[f"smallest {ordinal}answer"] = -min(numbers)
    if len(tokens) > len(_COLUMNS):
        scores["most changing answers"] = sum(a != b for a, b in pairwise(tokens))
    # A word is followed by its witness, if any, which must not thin out its share.
    lettered = [token for token in tokens if token[:1].isalpha()]
    shares = {}
    for word in sorted(words.intersection(tokens)):
        among = lettered if word[:1].isalpha() else tokens
        shares[LONGEST + word.decode()] = among.count(word) / len(among)
    if tokens and not lettered and sum(shares.values()) < 1:
        shares[f"{LONGEST}by other numbers"] = 1 - sum(shares.values())
    return scores, shares


_remembered = lru_cache(maxsize=4096)(_measured)
