"""Inputs that hold two different sequences with the same polynomial hash."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from operator import eq
from random import Random

from pctool.inputs.mutate.inputs import read_valid
from pctool.inputs.mutate.layout import Column, Layout, layout_of
from pctool.inputs.mutate.repair import render
from pctool.inputs.mutate.row_edits import first_label, keep_rows
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.document import Document, copy_document

Hash = tuple[int, int]  # a base and a modulus
Word = tuple[int, ...]

_BIRTHDAY_BITS = 36
_MOST_TREE_LEVELS = 14
_LEAST_MODULUS = 9_000
_MOST_GUESSES = 40
_WRAPS = {rb"unsigned\s+long\s+long|uint64_t|\bull\b|\blong\b": 2**64, rb"unsigned|uint32_t": 2**32}


def guessed_hashes(source: bytes, numbers: Iterable[int]) -> list[tuple[Hash, ...]]:
    """Single and double hashes that a source may use, given the numbers in it."""
    numbers = sorted(numbers)
    moduli = [n for n in numbers if n > _LEAST_MODULUS and pow(2, n - 1, n) == 1][::-1][:4]
    if not re.search(
        rb"hash|base|\*\s*\w+(?:\[\w+\])?\s*\+|\bpow\w*\[|\bpw\b", source, re.IGNORECASE
    ):
        return []
    wraps = [modulus for pattern, modulus in _WRAPS.items() if re.search(pattern, source)]
    bases = [n for n in numbers if n > 9 and (n % 2 or n in (10, 26, 128, 256))][:5]
    singles = [
        (b, m)
        for m in (*moduli, *wraps)
        for b in bases
        if b < m and (b not in moduli or b < max(moduli) // 100)
    ]
    doubles = [pair for pair in combinations(singles, 2) if pair[0][1] in moduli]
    doubles.sort(key=lambda two: (two[1][1] in wraps, sum(map(eq, *two))))
    return [*((single,) for single in singles), *doubles][:_MOST_GUESSES]


def collision(
    hashes: Sequence[Hash], symbols: Sequence[int], rng: Random
) -> tuple[Word, Word] | None:
    """Two words that all the hashes take for one. Each pair found is the alphabet for the next."""
    blocks: Sequence[Word] = [(symbol,) for symbol in symbols]
    for base, modulus in sorted(hashes, key=lambda each: each[1]):
        values = [_hash(block, base, modulus) for block in blocks]
        step = pow(base, len(blocks[0]), modulus)
        if modulus.bit_length() <= _BIRTHDAY_BITS:
            found = _birthday(values, step, modulus, rng)
        else:
            found = _tree_attack(step, modulus)
        if found is None:
            return None
        blocks = [tuple(symbol for pick in picks for symbol in blocks[pick]) for picks in found]
    return blocks[0], blocks[1]


def _hash(word: Sequence[int], base: int, modulus: int) -> int:
    value = 0
    for symbol in word:
        value = (value * base + symbol) % modulus
    return value


def _birthday(
    values: Sequence[int], step: int, modulus: int, rng: Random
) -> tuple[Word, Word] | None:
    """Words are pairs of halves, so that each costs one multiplication."""
    half = -(-(modulus.bit_length() + 4) // (2 * (len(values).bit_length() - 1)))
    words = {tuple(rng.choices(range(len(values)), k=half)) for _ in range(2000)}
    halves = [
        (word, _hash([values[pick] for pick in word], step, modulus)) for word in sorted(words)
    ]
    shift, seen = pow(step, half, modulus), dict[int, tuple[Word, Word]]()
    for (left, high), (right, low) in product(halves, repeat=2):
        earlier = seen.setdefault((high * shift + low) % modulus, (left, right))
        if earlier != (left, right):
            return earlier[0] + earlier[1], left + right
    return None


def _tree_attack(step: int, modulus: int) -> tuple[Word, Word] | None:
    """Neighbours among the sorted powers are subtracted, level by level, until 0 appears."""
    for levels in range(8, _MOST_TREE_LEVELS + 1):
        length = 1 << levels
        # A value, the places that add to it, and those that subtract.
        nodes = [(pow(step, length - 1 - at, modulus), [at], list[int]()) for at in range(length)]
        while len(nodes) > 1:
            nodes.sort(key=lambda node: node[0])
            pairs = zip(nodes[::2], nodes[1::2], strict=True)
            nodes = [(b[0] - a[0], b[1] + a[2], b[2] + a[1]) for a, b in pairs]
            for value, *sides in nodes:
                if value == 0:
                    plus, minus = (set(side) for side in sides)
                    places = range(length)
                    return tuple(int(at in plus) for at in places), tuple(
                        int(at in minus) for at in places
                    )
    return None


def planted(spec: Spec, inputs: Sequence[bytes], hashes: Sequence[Hash], seed: int) -> list[bytes]:
    """Valid inputs like these that hold a collision: in two rows, or twice in one."""
    layout, rng = layout_of(spec), Random(seed)
    columns = [c for c in layout.columns if c.is_string] or [
        column for column in layout.columns if column.options is None and layout.rows_of(column)
    ]
    if not columns:
        return []
    column = rng.choice(columns)
    low, high = column.bounds
    places = range(low, min(high, low + 60) + 1)
    codes = {ord(str(column.options[at])) if column.options else at: at for at in places}
    if len(codes) < 2 or (pair := collision(hashes, list(codes), rng)) is None:
        return []
    alike, made = [other for other in columns if other.bounds == column.bounds], []
    for base in filter(None, (read_valid(spec, data) for data in inputs)):
        for way in (1, -1, 1, -1):  # the hash may run from either end
            first, second = ([codes[code] for code in word[::way]] for word in pair)
            document = copy_document(base)
            _plant(layout, document, alike, first, second, rng)
            made.append(render(spec, document))
    return list(filter(None, made))


def _plant(
    layout: Layout,
    document: Document,
    columns: Sequence[Column],
    first: list[int],
    second: list[int],
    rng: Random,
) -> None:
    gap = rng.choice(([], first[:1]))
    rows = rng.choice(
        ([first, second], [first, second], [first + gap + second], [first + gap + second[::-1]])
    )
    turn = 0
    for column in columns:
        axis = layout.rows_of(column)
        for path in axis.paths(document) if axis else ():
            assert axis is not None
            keep_rows(document, axis, path, [0] * len(rows[0]) * bool(axis.length(document, path)))
            ends = (0, len(first) - 1, len(first + gap), len(rows[0]) - 1)
            for label in axis.labels:
                for slot in label.runs(document, path):
                    chosen = rng.choices(ends, k=len(label.read(slot)))
                    label.write(slot, [end + first_label(axis) for end in chosen])
    for column in columns:
        for slot in column.runs(document):
            column.write(slot, rows[turn % len(rows)])
            turn += 1
