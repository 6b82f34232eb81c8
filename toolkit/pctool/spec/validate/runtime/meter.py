"""The operations whose cost a spec could make unbounded, each charged before it is done."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import Any

from pctool.spec.validate.runtime.numerals import brief, parse_integer

# A step is about one round of a comprehension: a tenth of a microsecond.
BASE_STEPS = 50_000_000
STEPS_PER_BYTE = 20
MAX_BITS = 1 << 22
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)

# What an expression raises when it has no value for an input, which makes that input invalid.
NO_VALUE = (ArithmeticError, IndexError, ValueError)


class TooCostly(Exception):
    """An expression asks for more work than is allowed."""


def _bits(number: int | Fraction) -> int:
    return number.numerator.bit_length() + number.denominator.bit_length() - 1


def _length(items: Any) -> int:
    if isinstance(items, range):  # whose len() overflows
        return max(0, -((items.start - items.stop) // items.step))
    return len(items)


def count(items: Any, wanted: Any) -> int:
    """A character is counted inside the strings of a list; anything else, as a whole item."""
    if isinstance(items, str):
        return items.count(wanted)
    first = next(iter(items), None)
    if isinstance(first, (list, tuple)) and not isinstance(wanted, (list, tuple)):
        return sum(count(row, wanted) for row in items)
    if isinstance(wanted, str) and len(wanted) == 1:
        return "".join(items).count(wanted)
    return operator.countOf(items, wanted)


def place_in(items: Any, wanted: Any) -> Any:
    if wanted not in items:
        raise ValueError("the item is not there")
    return items[wanted] if isinstance(items, dict) else items.index(wanted)


class Meter:
    def __init__(self, steps: int = BASE_STEPS) -> None:
        self.limit = self.left = steps
        self.searched: dict[str, list[Any]] = {}

    def charge(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise TooCostly(f"takes more than {self.limit:,} steps")

    def each(self, items: Any, weight: int = 1) -> Any:
        """Items that interpreted code is about to visit."""
        self.charge(weight * _length(items))
        return items

    def scan(self, items: Any) -> Any:
        """Items that a built-in is about to visit."""
        self.charge(len(items) >> (6 if isinstance(items, str) else 2))
        return items

    def scan_nested(self, items: Any) -> Any:
        """Lists of lists, which may hold one long list many times over."""
        for item in self.each(items, 4):
            if isinstance(item, (list, tuple)) and item:
                is_flat = isinstance(item, list) and not isinstance(item[0], (list, tuple))
                (self.scan if is_flat else self.scan_nested)(item)
        return items

    def members(self, name: str, items: list[Any]) -> Any:
        """What to search in place of a named list: from its second search on, its places."""
        known = self.searched.get(name)
        if known is None or known[0] is not items:
            self.searched[name] = [items, None]
            return self.scan(items)
        if known[1] is None:
            known[1] = dict(zip(self.each(items)[::-1], reversed(range(len(items)))))
        return known[1]

    def numeral(self, text: str) -> int:
        if not re.fullmatch("-?[0-9]+", text):
            raise ValueError(f"{brief(text)} is not a number")
        self._allow(3 * len(text), len(text) ** 2 >> 16)
        return parse_integer(text)

    def kept(self, number: Any) -> Any:
        """The new value of a counter, which may grow in every round."""
        bits = _bits(number)
        self._allow(bits, bits >> 10 if isinstance(number, int) else bits * bits >> 17)
        return number

    def join(self, left: Any, right: Any) -> Any:
        return self.each(left) + self.each(right)

    def repeat(self, items: Any, times: int) -> Any:
        self.charge(len(items) * max(times, 0))
        return items * max(times, 0)

    def _allow(self, bits: int, steps: int) -> None:
        if bits > MAX_BITS:
            raise TooCostly(f"makes a number of more than {int(MAX_BITS * 0.30103):,} digits")
        self.charge(steps)

    def times(self, a: Any, b: Any) -> Any:
        quick = isinstance(a, int) and isinstance(b, int)  # fractions need a gcd
        self._allow(_bits(a) + _bits(b), _bits(a) * _bits(b) >> (20 if quick else 15))
        return a * b

    def dividing(self, a: Any, b: Any) -> tuple[Any, Any]:
        self._allow(max(_bits(a), _bits(b)), _bits(a) * _bits(b) >> 16)
        return a, b

    def divide(self, a: Any, b: Any) -> Fraction:
        return Fraction(*self.dividing(a, b))

    def divmod(self, a: Any, b: Any) -> Any:
        a, b = self.dividing(a, b)
        return divmod(a, b)

    def power(self, base: Any, exponent: int) -> Any:
        if exponent < 0 and isinstance(base, int):
            raise ValueError("a negative power is not a whole number")
        if base in (0, 1, -1) and abs(exponent) > 2:
            return base ** ((2 - exponent % 2) * (1 if exponent > 0 else -1))
        size = math.log2(max(abs(base.numerator) * base.denominator, 1))
        bits = int(size * min(abs(exponent), MAX_BITS + 1))
        self._allow(bits, bits * bits >> 22)
        return base**exponent

    def total(self, numbers: Iterable[Any]) -> Fraction:
        """An exact sum, whose denominator may grow with every term."""
        result = Fraction(0)
        for number in map(Fraction, numbers):
            self.charge(10 + (_bits(result) * (_bits(number) + 256) >> 15))
            result += number
        return result

    def gcd(self, numbers: Iterable[int]) -> int:
        return reduce(lambda a, b: math.gcd(*self.dividing(a, b)), numbers, 0)

    def is_prime(self, n: int) -> bool:
        """Miller-Rabin: exact below 3.3e24, and a strong probable-prime test above."""
        if n < 2:
            return False
        for witness in _WITNESSES:
            if n % witness == 0:
                return n == witness
        witnesses = _WITNESSES[:4] if n < 3_215_031_751 else _WITNESSES
        self.charge(len(witnesses) * (n.bit_length() ** 3 >> 16))
        twos = ((n - 1) & (1 - n)).bit_length() - 1
        return all(_passes_round(n, twos, witness) for witness in witnesses)


def _passes_round(n: int, twos: int, witness: int) -> bool:
    x = pow(witness, (n - 1) >> twos, n)
    if x == 1:
        return True
    for _ in range(twos):
        if x == n - 1:
            return True
        x = x * x % n
    return False
