"""Guessing how a problem's tests are laid out: which lines repeat, how often, and what they hold.

A layout is a list of steps. Layouts are grown a step at a time against the start of every test at
once, and those that account for every line are ranked by how little they need to say.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

MAX_STEPS = 9
MAX_COST = 13.5  # what "any lines of numbers" costs; such a draft helps nobody
_MAX_TRIES = 1000
_MAX_WIDTH = 8
_SAMPLED_ROWS = 12
_COUNT = re.compile(r"0|[1-9][0-9]{0,8}").fullmatch
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?").fullmatch
_LAST_LINE = re.compile(r"(0|-1)( (0|-1))*|[#*.$-]+|[A-Z]{3,}").fullmatch

Test = Sequence[list[str]]  # its lines' tokens
Place = tuple[int, int]  # a step, and a token on its line
Numbers = dict[Place, int]
Row = tuple[list[str], Numbers]  # with the numbers that were read before it
Repeat = Literal["once", "counted", "until", "to the end"]
_OWN_LINE = -1
BREAK = "\n"


@dataclass(frozen=True)
class Count:
    """`scale` times the number at `place` plus `offset`; with no place, just the offset."""

    place: Place | None
    scale: int = 1
    offset: int = 0
    lines: int = 1  # in each round; they are taken as one line, with BREAK between

    def of(self, numbers: Numbers) -> int:
        if self.place is None:
            return self.offset
        return numbers[self.place] * self.scale + self.offset if self.place in numbers else -1

    @property
    def cost(self) -> float:
        changes = 0.3 * (self.scale != 1) + 0.2 * abs(self.offset) + 0.7 * (self.lines - 1)
        return 1 if self.place is None else changes


@dataclass(frozen=True)
class LineFormat:
    """`width` tokens, and then an array if there is a `count`; or else `arms`, or free text."""

    cost: float
    width: int = 0
    count: Count | None = None
    arms: tuple[tuple[str, int], ...] = ()  # a first token, and how many follow it
    is_text: bool = False
    sizes: tuple[int, ...] = ()  # the tokens that could be counts
    breaks: tuple[int, ...] = ()  # the tokens that are BREAK
    usual_width: int = 0  # of a short array's lines, if the tests show no other

    @property
    def own_count(self) -> int | None:
        """Which of the line's own tokens counts its array."""
        place = self.count.place if self.count else None
        return place[1] if place and place[0] == _OWN_LINE else None


@dataclass(frozen=True)
class Layout:
    repeat: Repeat
    steps: tuple[Count | None, ...]  # None is a single line; a count, so many like lines
    shapes: tuple[LineFormat, ...]
    last_line: str

    @property
    def cost(self) -> float:
        overhead = {"once": 0, "until": 0.5, "counted": 2.2, "to the end": 4.5}[self.repeat]
        counts = sum(step.cost for step in self.steps if step)
        return overhead + len(self.steps) + counts + sum(shape.cost for shape in self.shapes)


def with_alternatives(layout: Layout) -> list[Layout]:
    """An array whose length never varies may be so many fields."""
    shapes = tuple(LineFormat(s.cost, s.usual_width) if s.usual_width else s for s in layout.shapes)
    return list(dict.fromkeys([layout, replace(layout, shapes=shapes)]))


def split_lines(data: bytes) -> Test:
    return [line.split(" ") if line else [] for line in data.decode().split("\n")[:-1]]


def layouts(tests: Sequence[Test], slack: float = 0) -> list[Layout]:
    """The layouts that fit, likeliest first. All within `slack` of the cheapest are among them."""
    searches = [_Search("once", tests), _Search("to the end", tests)]
    if all(test and len(test[0]) == 1 and _COUNT(test[0][0]) for test in tests):
        searches.append(_Search("counted", tests))
    endings = {" ".join(test[-1]) if test else "" for test in tests}
    if len(endings) == 1 and _LAST_LINE(ending := endings.pop()):
        searches.append(_Search("until", [test[:-1] for test in tests], ending))
    found = [
        layout for search in searches for layout in search.run(slack) if layout.cost < MAX_COST
    ]
    return sorted(found, key=lambda layout: layout.cost)


@dataclass
class _Search:
    repeat: Repeat
    tests: Sequence[Test]
    last_line: str = ""

    def run(self, slack: float) -> Iterator[Layout]:
        start = int(self.repeat == "counted")
        tests = [test for test in self.tests if len(test) > start]
        waiting: list[tuple[tuple[Count | None, ...], float]] = [((None,), 0)] if tests else []
        if self.repeat == "once" and len(lengths := {len(test) for test in tests}) == 1:
            waiting += [((Count(None, offset=length),), 0) for length in lengths if length > 2]
        best = MAX_COST
        for steps, cost in waiting:  # breadth first, so the simplest are tried within the budget
            rows: list[list[Row]] = [[] for _ in steps]
            ends = [_follow(steps, test, start, rows) for test in tests]
            states = [end for end in ends if end is not None]
            if len(states) < len(tests) or not rows[-1]:
                continue
            cost += 1 + _line_format(rows[-1]).cost
            if cost > best:
                continue
            if layout := self.finished(steps):
                best = min(best, layout.cost + slack)
                yield layout
            if len(steps) < MAX_STEPS and len(waiting) < _MAX_TRIES:
                waiting += [((*steps, step), cost) for step in _next_steps(tests, states)]

    def finished(self, steps: tuple[Count | None, ...]) -> Layout | None:
        last = steps[-1]
        if last and last.lines * last.scale > 1 and len(steps) == 2 and len(self.tests[0][0]) == 1:
            return None  # those are counted cases, or two lists
        rows: list[list[Row]] = [[] for _ in steps]
        for test in self.tests:
            at, done = int(self.repeat == "counted"), 0
            wanted = 1 if self.repeat == "once" else int(test[0][0]) if at else None
            while at < len(test) and done != wanted:
                end = _follow(steps, test, at, rows if done < _SAMPLED_ROWS else None)
                if end is None:
                    return None
                at, done = end[0], done + 1
            if at < len(test) or wanted not in (None, done):
                return None
        return Layout(self.repeat, steps, tuple(map(_line_format, rows)), self.last_line)


def _follow(
    steps: Sequence[Count | None], test: Test, at: int, rows: list[list[Row]] | None
) -> tuple[int, Numbers] | None:
    """Where the steps end and the numbers that they read. Some of their lines go to `rows`."""
    numbers: Numbers = {}
    for i, step in enumerate(steps):
        count = step.of(numbers) if step else 1
        each = step.lines if step else 1
        if not 0 <= count * each <= len(test) - at:
            return None
        if rows is not None and count:
            sample = sorted({*range(0, count, count // _SAMPLED_ROWS + 1), count - 1})
            rows[i] += [
                (joined(test[at + k * each : at + (k + 1) * each]), numbers) for k in sample
            ]
        if step is None and len(test[at]) <= _MAX_WIDTH:
            numbers = numbers | {(i, j): int(t) for j, t in enumerate(test[at]) if _COUNT(t)}
        at += count * each
    return at, numbers


def joined(lines: Test) -> list[str]:
    return lines[0] if len(lines) == 1 else [t for line in lines for t in (BREAK, *line)][1:]


def _counts(known: Sequence[Numbers]) -> Iterator[Count]:
    places = [place for place in known[0] if all(place in numbers for numbers in known)]
    for scale, offset in ((1, 0), (1, -1), (1, 1), (2, 0)):
        yield from (Count(place, scale, offset) for place in places)


def _next_steps(tests: Sequence[Test], states: list[tuple[int, Numbers]]) -> Iterator[Count | None]:
    left = [len(test) - at for test, (at, _) in zip(tests, states, strict=True)]
    if min(left):
        yield None
    if len(set(left)) == 1 and left[0] > 2:
        yield Count(None, offset=left[0])
    known = [numbers for _, numbers in states]
    for count in _counts(known):
        if all(0 <= count.of(numbers) <= most for numbers, most in zip(known, left, strict=True)):
            yield count
    for count, lines in product(_counts(known), (2, 3)):
        fits = (count.of(n) * lines <= most for n, most in zip(known, left, strict=True))
        if count == Count(count.place) and all(fits):
            yield replace(count, lines=lines)


def _line_format(rows: Sequence[Row]) -> LineFormat:
    shape = _tokens_format(rows)
    breaks = {tuple(j for j, t in enumerate(tokens) if t == BREAK) for tokens, _ in rows} or {()}
    if breaks == {()}:
        return shape
    if len(breaks) > 1 or max(max(breaks)) >= shape.width:
        return LineFormat(MAX_COST)
    return replace(shape, breaks=max(breaks))


def _tokens_format(rows: Sequence[Row]) -> LineFormat:
    lines = [tokens for tokens, _ in rows]
    widths = set(map(len, lines))
    if not any("" in tokens for tokens in lines):
        width = max(widths, default=0)
        array = _array_format(rows) if len(widths) > 1 or width > 2 else None
        # Where all lines are equally wide, any but a plain count fits only by chance.
        if array and (len(widths) > 1 or not array.cost or (width > 4 and not array.width)):
            return replace(array, usual_width=width * (len(widths) == 1 and width <= _MAX_WIDTH))
        if len(widths) <= 1 and width > _MAX_WIDTH:
            return LineFormat(1, count=Count(None, offset=width))
        if len(widths) <= 1:
            columns = list(zip(*lines, strict=True))
            sizes = tuple(j for j, column in enumerate(columns) if all(map(_COUNT, column)))
            return LineFormat(sum(map(_mixing_cost, columns)), width, sizes=sizes)
        arms = sorted({(tokens[0], len(tokens) - 1) for tokens in lines if tokens})
        few = len(arms) == len(dict(arms)) <= min(10, len(lines) // 3)
        is_alike = len({bool(_NUMBER(tag)) for tag, _ in arms}) == 1
        if few and is_alike and min(widths) > 0 and width <= _MAX_WIDTH:
            return LineFormat(1.5, arms=tuple(arms))
    has_numbers_only = any(tokens and all(map(_NUMBER, tokens)) for tokens in lines)
    return LineFormat(8 if has_numbers_only else 1.5, is_text=True)


def _mixing_cost(column: Sequence[str]) -> float:
    numbers = sum(1 for token in column if _NUMBER(token))
    return 2.5 if 0 < numbers < len(column) else 0


def _array_format(rows: Sequence[Row]) -> LineFormat | None:
    for count in _counts([numbers for _, numbers in rows]):
        if all(count.of(numbers) == len(tokens) for tokens, numbers in rows):
            return LineFormat(count.cost, count=count)
    for width in range(1, min(5, *(len(tokens) for tokens, _ in rows)) + 1):
        for place, scale in ((place, scale) for place in range(width) for scale in (1, 2)):
            if all(
                _COUNT(tokens[place]) and int(tokens[place]) * scale == len(tokens) - width
                for tokens, _ in rows
            ):
                return LineFormat(0.5, width, Count((_OWN_LINE, place), scale))
    return None
