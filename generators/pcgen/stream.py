"""Random numbers that are the same on every platform, and in pcgen.h."""

from __future__ import annotations

from math import floor
from random import Random

from pcgen.errors import Error

TYPE_CHECKING = False  # Importing typing would double a generator's import time.
if TYPE_CHECKING:
    from collections.abc import MutableSequence, Sequence
    from typing import TypeVar

    T = TypeVar("T")

WORD = 1 << 32


class Stream:
    """MT19937, seeded by a label. Of `random`, only `random()` is promised never to change."""

    def __init__(self, label: str) -> None:
        key = 0xCBF29CE484222325  # FNV-1a
        for byte in label.encode(errors="surrogateescape"):
            key = (key ^ byte) * 0x100000001B3 % (1 << 64)
        # The top bit makes every key two words long, which is all that pcgen.h implements.
        self.real = Random(key | 1 << 63).random

    def integer(self, low: int, high: int) -> int:
        """A uniform integer in low..high."""
        count = high - low + 1
        if count <= 0:
            raise Error(f"the range {low}..{high} is empty")
        if count <= WORD:
            return low + floor(self.real() * count)
        value = 0
        for _ in range((count - 1).bit_length() // 32 + 2):
            value = value << 32 | floor(self.real() * WORD)
        return low + value % count

    def integers(self, n: int, low: int, high: int) -> list[int]:
        """n independent uniform integers."""
        count, real = high - low + 1, self.real
        if 0 < count <= WORD:
            return [low + floor(real() * count) for _ in range(n)]
        if WORD < count <= 1 << 63:  # `integer`, with its three words written out
            return [
                low
                + (floor(real() * WORD) << 64 | floor(real() * WORD) << 32 | floor(real() * WORD))
                % count
                for _ in range(n)
            ]
        return [self.integer(low, high) for _ in range(n)]

    def sample(self, n: int, low: int, high: int) -> list[int]:
        """n distinct integers, in increasing order."""
        if n > max(0, high - low + 1):
            raise Error(f"{low}..{high} does not hold {n} distinct integers")
        values = self.integers(n, low, high - n + 1)
        values.sort()
        return [value + i for i, value in enumerate(values)]

    def pick(self, items: Sequence[T]) -> T:
        """One of the items."""
        return items[self.integer(0, len(items) - 1)]

    def shuffle(self, items: MutableSequence[T]) -> None:
        """Shuffle in place."""
        real = self.real
        for i in range(1, len(items)):
            j = floor(real() * (i + 1))
            items[i], items[j] = items[j], items[i]
