"""Random choices that mean the same on a small input and a large one.

Each takes one number from the stream and scales it, so a mutation that helped on a small input
can be replayed by its seed on a large one.
"""

import math
from collections.abc import Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    def __init__(self, seed: str, constants: Sequence[int] = ()) -> None:
        self.constants = constants
        self._plan = Random(seed)
        self.bulk = Random(f"{seed}/bulk")  # for choices made once an element

    def chance(self, share: float) -> bool:
        return self._plan.random() < share

    def between(self, low: int, high: int) -> int:
        return low + (self._plan.getrandbits(128) * (high - low + 1) >> 128)

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def scale(self, most: int) -> int:
        """From 1 to `most`, each order of magnitude as likely as another."""
        bits = self.between(1, max(most, 1).bit_length())
        return min(self.between(1 << bits - 1, (1 << bits) - 1), max(most, 1))

    def stretch(self, length: int) -> tuple[int, int]:
        """All of a list, or one end of it, or a part, or one item."""
        a, b = sorted((self.between(0, length - 1), self.between(0, length - 1)))
        half, last = length // 2, length - 1
        whole = [(0, length)] * 6
        parts = [(0, a + 1), (b, length), (0, half or 1), (half, length), (a, b + 1)]
        seam = self.notable(0, last)  # where a block of some solution may end
        items = [(index, index + 1) for index in (a, 0, last, seam, seam)]
        return self.pick([*whole, *parts, *items, (seam, length)])

    def notable(self, low: int, high: int) -> int:
        """A number at which programs tend to go wrong, within bounds."""
        top = max(abs(low), abs(high), 2)
        size = self.pick((top, self.between(top // 2, top), self.scale(top)))
        exponent = self.pick((2, 2, 3, self.between(2, 6)))
        constant = self.pick([c for c in self.constants if c <= top] or [top])
        centres = (
            0,
            low,
            high,
            (low + high) // 2,
            1 << self.between(1, top.bit_length() - 1),
            10 ** self.between(0, int(math.log10(top))),
            integer_root(size, exponent) ** exponent,
            constant,
            constant * self.scale(top // constant),
        )
        number = self.pick(centres) + self.pick((-1, 0, 0, 1))
        if self.chance(0.5) and low <= -abs(number):
            number = -number
        return max(low, min(number, high))


def integer_root(number: int, exponent: int) -> int:
    root = 1 << -(-number.bit_length() // exponent)
    while root**exponent > number:
        root = ((exponent - 1) * root + number // root ** (exponent - 1)) // exponent
    return int(root)
