"""Numbers that arithmetic trips on: limits of machine types, powers, primes, many divisors."""

from __future__ import annotations

from bisect import bisect_right
from functools import cache
from math import isqrt

from pcgen.arrays import band
from pcgen.knobs import Knobs
from pcgen.scales import last_true, scale
from pcgen.stream import Stream

_KINDS = ("boundary", "power", "near_power", "prime", "semiprime", "highly_composite")
_LARGEST = (1 << 63) - 1
# Finding a large prime is slow, so a long list repeats this many values at most.
_MOST_VALUES = 1000
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53)
_WITNESSES = _PRIMES[:12]  # Enough for every number below 2**64.
_LIMITS = (
    0,
    *(1 << bits for bits in (7, 8, 15, 16, 24, 30, 31, 32, 53, 62, 63, 64)),
    *(isqrt(1 << bits) for bits in (31, 53, 63)),
    998_244_353,
    10**9 + 7,
)


def numbers(knobs: Knobs, n: int, low: int, high: int) -> list[int]:
    knobs.require_range(n, low, high)
    if n == 0:
        return []
    kind, stream = knobs.choice("kind", *_KINDS), knobs.stream
    variety = scale(knobs.level("variety"), 1, min(n, _MOST_VALUES))
    if kind == "boundary":
        pool = _boundaries(low, high)
        stream.shuffle(pool)
        del pool[variety:]
    else:
        pool = _pool(knobs, kind, variety, max(low, 1), min(high, _LARGEST))
    if not pool:
        raise knobs.error(f"found no number of the kind {kind} in {low}..{high}")
    values = pool + [pool[i] for i in stream.integers(n - len(pool), 0, len(pool) - 1)]
    stream.shuffle(values)
    return values


def _boundaries(low: int, high: int) -> list[int]:
    centres = [low, high, *_LIMITS, *(-limit for limit in _LIMITS)]
    return sorted({c + step for c in centres for step in (-1, 0, 1) if low <= c + step <= high})


def _pool(knobs: Knobs, kind: str, variety: int, low: int, high: int) -> list[int]:
    """Numbers of the kind at or just below places in the band, the first of them its top."""
    if low > high:
        return []
    stream = knobs.stream
    first, last = band(knobs, low, high, 1)
    places = [last, *stream.integers(variety - 1, first, last)]
    pool = [value for x in places if (value := _at_most(stream, kind, x)) >= low]
    if pool:
        return pool
    last_resort = isqrt(high) ** 2 if kind.endswith("power") else _at_most(stream, kind, high)
    return [last_resort] if last_resort >= low else []


def _at_most(stream: Stream, kind: str, x: int) -> int:
    """A number of the kind that is close below x, or 0."""
    if kind == "prime":
        return _prime_at_most(x)
    if kind == "semiprime":
        factor = _prime_at_most(isqrt(x))
        return factor and factor * _prime_at_most(x // factor)
    if kind == "highly_composite":
        records = _highly_composite(x.bit_length())
        return records[bisect_right(records, x) - 1]
    if kind == "power":
        return _power_at_most(stream, x)
    return min(x, _power_at_most(stream, x) + stream.integer(-1, 1))


def _power_at_most(stream: Stream, x: int) -> int:
    """A square, a cube, a higher power, or a power of 2, 3 or 10."""
    form = stream.integer(0, 5)
    if form < 3:
        exponent = form + 2 if form < 2 else stream.integer(4, 9)
        base = last_true(1, isqrt(x), lambda base: base**exponent <= x)
    else:
        base = (2, 3, 10)[form - 3]
        exponent = last_true(0, 63, lambda exponent: base**exponent <= x)
    return int(base**exponent) if exponent > 1 else 1


def _prime_at_most(x: int) -> int:
    while x > 1 and not _is_prime(x):
        x -= 1
    return x if x > 1 else 0


def _is_prime(x: int) -> bool:
    for prime in _PRIMES:
        if x % prime == 0:
            return x == prime
    twos = ((x - 1) & (1 - x)).bit_length() - 1
    for witness in _WITNESSES:
        value = pow(witness, (x - 1) >> twos, x)
        if value != 1 and all(pow(value, 1 << i, x) != x - 1 for i in range(twos)):
            return False
    return True


@cache
def _highly_composite(bits: int) -> list[int]:
    """Numbers below 2**bits with more divisors than any smaller one."""
    records = [(1, 1)]
    for prime in _PRIMES:
        # Taking a prime out of a record leaves a record over the smaller primes.
        candidates = []
        for value, divisors in records:
            exponent = 0
            while value.bit_length() <= bits:
                exponent += 1
                candidates.append((value, divisors * exponent))
                value *= prime
        records = []
        for value, divisors in sorted(candidates):
            if not records or divisors > records[-1][1]:
                records.append((value, divisors))
    return [value for value, _ in records]
