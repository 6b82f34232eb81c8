"""Pairs of inputs that differ by one in one number, and whose answers are far apart.

Mistakes by one, and of rounding, show only there. No trace is needed: along one number, the
search keeps to the stretch in which the answer jumps the most.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from random import Random

from pctool.execution.jobs import EMPTY
from pctool.fuzz.entries import Entry, Scale
from pctool.fuzz.feedback.answers import LONGEST, NUMBER
from pctool.fuzz.loop import Loop
from pctool.fuzz.sources.havoc import Tokens
from pctool.fuzz.sources.maker import Maker

_PARTS = 4  # into which a stretch is cut in each round
_SHARP = 4  # times any other jump of the round
_MOST_BLUNT_ROUNDS = 3  # in a row; then the answer changes evenly, or like a hash
_OTHER_WORD = 1e300
_MOST_TOKENS = 200  # of an answer
_PAIRS_OF_A_KIND = 3
_GOOD_YIELD = 0.2  # of the inputs that a round has room for

Point = tuple[int, Entry]


@dataclass(frozen=True)
class _Line:
    tokens: Tokens
    place: int
    points: Sequence[Point]  # at first the parent, then the two ends of the stretch
    blunt_rounds: int = 0

    @property
    def is_closed(self) -> bool:
        return self.points[-1][0] - self.points[0][0] == 1


class Boundaries:
    def __init__(self, loop: Loop, maker: Maker) -> None:
        self._loop, self._maker = loop, maker
        self._lines: list[_Line] = []
        self._kinds: dict[Hashable, list[tuple[Entry, Entry]]] = {}
        self._room = self._made = 1

    @property
    def promise(self) -> float:
        """From 0 to 1. It is low where the format has no number that can change alone."""
        return min(self._made / self._room / _GOOD_YIELD, 1)

    def sides(self) -> dict[Entry, Hashable]:
        """Each input at a boundary, with its kind and side."""
        pairs = [(kind, pair) for kind, pairs in list(self._kinds.items()) for pair in pairs]
        return {entry: (kind, side) for kind, pair in pairs for side, entry in enumerate(pair)}

    def narrow(
        self,
        rng: Random,
        count: int,
        hunted: Sequence[str],
        answer: Callable[[Sequence[Entry]], object],
    ) -> list[Entry]:
        """One round of about `count` inputs, on open and new lines. Returns the sides it found."""
        parents = self._loop.corpus.pick(
            rng, Scale.SMALL, max(count // _PARTS - len(self._lines), 0), hunted
        )
        lines = [*self._lines, *filter(None, (self._line(parent, rng) for parent in parents))]
        asked = [(line, value) for line in lines for value in _values(line, rng)]
        made = self._maker.given([line.tokens.written({line.place: v}) for line, v in asked])
        answer(valid := [entry for entry in made if entry])
        self._room, self._made = self._room + count, self._made + len(valid)
        points = {id(line): list(line.points) for line in lines}
        for (line, value), entry in zip(asked, made, strict=True):
            if entry and entry.answer:
                points[id(line)].append((value, entry))
        narrowed = [n for line in lines if (n := self._narrowed(line, points[id(line)], rng))]
        self._lines = [line for line in narrowed if not line.is_closed]
        closed = [line for line in narrowed if line.is_closed and not line.blunt_rounds]
        for line in closed:
            (_, low), (_, high) = line.points
            self._kinds.setdefault(self._kind(line), [])[_PAIRS_OF_A_KIND - 1 :] = [(low, high)]
        return [entry for line in closed for _, entry in line.points]

    def _line(self, parent: Entry, rng: Random) -> _Line | None:
        tokens = Tokens(self._loop.workspace.engine.read(parent.input))
        if not (tokens.places and parent.answer):
            return None
        place = rng.choice(tokens.places)
        return _Line(tokens, place, [(tokens.numbers[place], parent)])

    def _narrowed(self, line: _Line, points: list[Point], rng: Random) -> _Line | None:
        if len(points) == len(line.points):
            return None
        read = self._loop.workspace.engine.read
        pairs = list(pairwise(sorted(points, key=lambda point: point[0])))
        rng.shuffle(pairs)
        jumps = [_jump(*(read(entry.answer or EMPTY) for _, entry in pair)) for pair in pairs]
        best = max(range(len(pairs)), key=jumps.__getitem__)
        jump, (low, high) = jumps.pop(best), pairs[best]
        is_sharp = jump >= _OTHER_WORD or jump > _SHARP * max(jumps, default=jump)
        blunt_rounds = 0 if is_sharp else line.blunt_rounds + 1
        is_open = jump and blunt_rounds < _MOST_BLUNT_ROUNDS
        return _Line(line.tokens, line.place, (low, high), blunt_rounds) if is_open else None

    def _kind(self, line: _Line) -> Hashable:
        """Which number of its line it is, how large, and between what classes of answer."""
        before = b"".join(line.tokens.parts[: line.place])
        classes = (
            tuple(title for title in self._loop.scores_of(entry) if title.startswith(LONGEST))
            for _, entry in line.points
        )
        column = min(len(before.rpartition(b"\n")[2].split()), 3)
        return b"\n" in before, column, line.points[0][0].bit_length() // 13, *classes


def _values(line: _Line, rng: Random) -> list[int]:
    if len(line.points) == 2:
        (low, _), (high, _) = line.points
        return sorted({low + (high - low) * part // _PARTS for part in range(1, _PARTS)} - {low})
    [(value, _)] = line.points
    widest = max(number.bit_length() for number in line.tokens.numbers.values())
    bits = (rng.randint(1, rng.choice((value.bit_length(), widest)) + 3) for _ in range(_PARTS))
    return sorted({value + rng.choice((1, -1)) * (rng.getrandbits(n) + 1) for n in bits})


def _jump(first: bytes, second: bytes) -> float:
    columns = (answer.split(maxsplit=_MOST_TOKENS)[:_MOST_TOKENS] for answer in (first, second))
    return sum(
        abs(float(a) - float(b)) if NUMBER.fullmatch(a) and NUMBER.fullmatch(b) else _OTHER_WORD
        for a, b in zip_longest(*columns, fillvalue=b"")
        if a != b
    )
