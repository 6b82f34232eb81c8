"""The words and numbers that a problem's programs, samples and statement mention."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

from pctool.execution.instrument.mutants.constants import constants_in

_MOST_WORDS = 300
_QUOTED = re.compile(
    rb"""(["'`])([!-~]{1,40}?(?: [!-~]{1,20}?){0,5}?)\1|\\texttt\{([^{}]{1,40})\}"""
)
_NOT_DATA = re.compile(rb"%[\d.]*l*[a-z]|\\[a-z]|__\w+__|^[,;()]+$")


@dataclass(frozen=True)
class Dictionary:
    numbers: tuple[int, ...] = ()
    words: tuple[bytes, ...] = ()

    def number(self, rng: Random, other: int) -> int:
        """One of its numbers or a near miss. `other` is a number of the input, to complete."""
        number = rng.choice(self.numbers or (2**31,))
        multiple = number * rng.choice((2, 3, max(abs(other) // number, 1)))
        choices = (number, number, multiple, number - other, -other % number, other + number)
        return rng.choice(choices) + rng.choice((0, 0, 0, 1, -1))

    def word(self, rng: Random, letters: bytes) -> bytes:
        """One of its words or a near miss. `letters` are some that the input may hold."""
        word = rng.choice(self.words or (letters,))
        at, letter = rng.randrange(len(word)), bytes([rng.choice(word + letters)])
        misses = (
            word[:at] + word[at + 1 :],
            word[:at] + letter + word[at:],
            word[:at] + letter + word[at + 1 :],
            word[:at] + word[at + 1 : at + 2] + word[at : at + 1] + word[at + 2 :],
            word[: at + 1],
            word[at:],
            word[:at] + word,
            word + letter,
            word * 2,
            word[::-1],
            word.swapcase(),
        )
        return word if rng.random() < 0.5 else rng.choice(misses) or word


def dictionary_of(sources: Iterable[bytes], samples: Sequence[bytes]) -> Dictionary:
    numbers: set[int] = set()
    words: dict[bytes, None] = {}
    for source in sources:
        numbers |= constants_in(source)
        quoted = (found[2] or found[3] for found in _QUOTED.finditer(source))
        words |= dict.fromkeys(word for word in quoted if not _NOT_DATA.search(word))
    tokens = (token for sample in samples for token in sample.split()[:200])
    words |= dict.fromkeys(t for t in tokens if len(t) <= 40 and re.search(rb"[^-.\d]", t))
    return Dictionary(tuple(sorted(numbers)), tuple(words)[:_MOST_WORDS])
