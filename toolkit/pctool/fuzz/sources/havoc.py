"""Quick edits of an input's tokens, which know nothing of its format. Many are invalid."""

import re
from array import array
from collections.abc import Callable
from random import Random

from pctool.fuzz.sources.dictionary import Dictionary

_NUMBER = re.compile(rb"(-?\d{1,40})(?:\.(\d{1,40}))?")
_NEARBY, _LONG = 6, 100  # tokens
_PIECE = 3  # letters; a longer word of a source is seldom a part of a token


class Tokens:
    """An input, split once for many edits."""

    def __init__(self, data: bytes, operands: bytes = b"") -> None:
        self.parts = re.split(rb"(\s+)", data)  # tokens at even places
        self.numbers: dict[int, int] = {}  # by place, in units of the last digit
        self.digits: dict[int, int] = {}
        self.words: list[int] = []
        for place in range(0, len(self.parts), 2):
            if found := _NUMBER.fullmatch(self.parts[place]):
                self.numbers[place] = int(found[1] + (found[2] or b""))
                self.digits[place] = len(found[2] or b"")
                if len(found[1]) > 3 and not found[1].strip(b"01"):  # may well be bits
                    self.words.append(place)
            elif self.parts[place]:
                self.words.append(place)
        self.places = list(self.numbers)
        pairs = array("q", operands)
        self.misses = list(zip(pairs[::2], pairs[1::2], strict=True))

    def written(self, changes: dict[int, int | bytes]) -> bytes:
        parts = self.parts.copy()
        for place, value in changes.items():
            if isinstance(value, bytes):
                parts[place] = value
            elif digits := self.digits[place]:
                whole, rest = divmod(abs(value), 10**digits)
                parts[place] = b"%s%d.%0*d" % (b"-" * (value < 0), whole, digits, rest)
            else:
                parts[place] = b"%d" % value
        return b"".join(parts)


Changes = dict[int, int | bytes]
Edit = Callable[[Tokens, Random, Dictionary], Changes]


def _pair(tokens: Tokens, rng: Random) -> tuple[int, int]:
    """Two numbers' places, often near each other."""
    places = tokens.places
    first = rng.randrange(len(places))
    near = (first + rng.randint(-_NEARBY, _NEARBY)) % len(places)
    return places[first], places[near] if rng.random() < 0.5 else rng.choice(places)


def change_number(tokens: Tokens, rng: Random, _: Dictionary) -> Changes:
    place, other = _pair(tokens, rng)
    value, known = tokens.numbers[place], tokens.numbers[other]
    step = rng.choice((1, -1, 1, -1, 2, -2, rng.randint(-9, 9)))
    news = (
        *(value + step, value + step, known, known, known + step, rng.randint(0, 3), -value),
        *(value * 2, value // 2, value * 10, value + known, value - known, value * known),
        *(value ^ 1 << rng.randint(0, value.bit_length()), rng.randint(0, 2 * abs(value) + 2)),
        value + step * (1 << rng.randint(0, value.bit_length())),
    )
    return {place: rng.choice(news)}


def move_between(tokens: Tokens, rng: Random, _: Dictionary) -> Changes:
    """A swap, or a change that keeps their sum or their difference."""
    first, second = _pair(tokens, rng)
    a, b = tokens.numbers[first], tokens.numbers[second]
    step = rng.choice((1, 1, 2, rng.randint(0, abs(a))))
    new = rng.choice(((b, a), (a - step, b + step), (a + step, b + step), (a - step, b - step)))
    return dict(zip((first, second), new, strict=True))


def replace_everywhere(tokens: Tokens, rng: Random, words: Dictionary) -> Changes:
    [(place, new)] = rng.choice((change_number, plant_number))(tokens, rng, words).items()
    spared = rng.choice((0, 0, 2, 4))  # the first tokens are counts, as a rule
    old = tokens.numbers[place]
    return {at: new for at, value in tokens.numbers.items() if value == old and at >= spared}


def plant_number(tokens: Tokens, rng: Random, words: Dictionary) -> Changes:
    place, other = _pair(tokens, rng)
    return {place: words.number(rng, tokens.numbers[other]) * 10 ** tokens.digits[place]}


def solve_comparison(tokens: Tokens, rng: Random, words: Dictionary) -> Changes:
    """Makes a comparison's sides meet: by putting one for the other, or adding their gap."""
    if not tokens.misses:
        return plant_number(tokens, rng, words)
    left, right = rng.sample(rng.choice(tokens.misses), 2)
    off, factor = rng.choice((0, 0, 0, 1, -1)), rng.choice((1, 1, 1, 1, 2, 3))
    return closing(tokens, rng, left, right + off, factor)


def closing(tokens: Tokens, rng: Random, left: int, right: int, factor: int = 1) -> Changes:
    """A guess at what takes one side to the other, if it is `factor` times a sum of numbers.

    A gap that is too wide for one number is shared by many.
    """
    places = [place for place, value in tokens.numbers.items() if value == left]
    # In a long input, some number has the value of a sum by chance.
    if places and rng.random() < (0.8 if len(tokens.places) < _LONG else 0.3):
        return dict.fromkeys(rng.choice((places, [rng.choice(places)])), right)
    gap = (right - left) // factor
    if len(tokens.places) < 2 * _NEARBY or rng.random() < 0.4:
        place = rng.choice(tokens.places)
        return {place: tokens.numbers[place] + gap}
    body = tokens.places[_NEARBY // 2 :]  # the first tokens are counts, as a rule
    edge = (max if gap > 0 else min)(tokens.numbers[place] for place in body)
    changes: Changes = {}
    for place in rng.sample(body, len(body)):
        if not gap:
            break
        step = min(gap, edge - tokens.numbers[place], key=abs)
        changes[place], gap = tokens.numbers[place] + step, gap - step
    return changes


def change_letters(tokens: Tokens, rng: Random, _: Dictionary) -> Changes:
    place = rng.choice(tokens.words)
    word, other = tokens.parts[place], tokens.parts[rng.choice(tokens.words)]
    at, start = rng.randrange(len(word)), rng.randrange(len(other))
    pieces = (
        other[start : start + 1],
        other[start : start + 1] * rng.randint(1, len(word)),
        other[start : rng.randint(start + 1, len(other))],
        bytes([word[at] + rng.choice((1, -1)) & 0x7F]),
        word[at : rng.randint(at + 1, len(word))][::-1],
    )
    return _with_piece(tokens, rng, place, at, rng.choice(pieces))


def plant_word(tokens: Tokens, rng: Random, words: Dictionary) -> Changes:
    place = rng.choice(tokens.words)
    old = tokens.parts[place]
    word = words.word(rng, old[:20])
    if rng.random() < 0.3:
        return _resized(tokens, place, word)
    at = rng.choice((0, max(len(old) - len(word), 0), rng.randint(0, len(old))))
    return _with_piece(tokens, rng, place, at, word)


def compose_word(tokens: Tokens, rng: Random, words: Dictionary) -> Changes:
    """From a few of the dictionary's words, as the rest of an alphabet often means nothing."""
    place = rng.choice(tokens.words)
    old = tokens.parts[place]
    letters = set(old)
    pieces = [word for word in words.words if len(word) <= _PIECE or letters.issuperset(word)]
    pieces = [*rng.sample(pieces, min(len(pieces), rng.randint(2, 6))), old[:1]]
    word = b"".join(rng.choices(pieces, k=rng.choice((rng.randint(2, 12), len(old)))))
    if rng.random() < 0.5:
        return _resized(tokens, place, word[: max(len(old), rng.choice((0, 12)))])
    return _with_piece(tokens, rng, place, rng.randint(0, len(old)), word[: len(old) // 2 + 1])


def _with_piece(tokens: Tokens, rng: Random, place: int, at: int, piece: bytes) -> Changes:
    word = tokens.parts[place]
    over = word[:at] + piece + word[at + len(piece) :]
    news = (over[: len(word)], over[: len(word)], over, word[:at] + piece + word[at:])
    return _resized(tokens, place, rng.choice((*news, word[:at] + word[at + 1 :] or word)))


def _resized(tokens: Tokens, place: int, word: bytes) -> Changes:
    """With the nearest earlier number that may be its length."""
    before = range(place - 2, max(place - 2 * _NEARBY, -1), -2)
    lengths = [at for at in before if tokens.numbers.get(at) == len(tokens.parts[place])]
    return {place: word, **dict.fromkeys(lengths[:1], len(word))}


_ON_NUMBERS: tuple[Edit, ...] = (
    *[change_number] * 4,
    *[solve_comparison] * 3,
    *(move_between, move_between, replace_everywhere, plant_number),
)
_ON_WORDS: tuple[Edit, ...] = (*[change_letters] * 5, *[plant_word] * 4, *[compose_word] * 3)


def havoc(tokens: Tokens, rng: Random, words: Dictionary) -> bytes:
    few_numbers = len(tokens.places) <= 2 and bool(tokens.words)
    edits = _ON_NUMBERS[:: 1 + 3 * few_numbers] * bool(tokens.places)
    edits += _ON_WORDS * bool(tokens.words)
    changes: Changes = {}
    for _ in range(rng.choice((1, 1, 1, 2, 2, 4)) * bool(edits)):
        changes |= rng.choice(edits)(tokens, rng, words)
    return tokens.written(changes)
