"""Asking the validators about cases, and searching for the furthest value that they accept."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from pctool.spec.infer.form import HIGH, LOW, Case, Field, Form
from pctool.spec.infer.learn.edits import Editor, Pins, Style, TooLarge, token_count

T = TypeVar("T")

SMALL = 200  # tokens in a probe that costs next to nothing
_CONTEXT = 80


class OutOfTime(Exception):
    """From an Oracle, which should go on giving complaints for a while after its last verdict."""


class Oracle(Protocol):
    def accepts(self, inputs: Sequence[bytes]) -> list[bool]: ...

    def complaint(self, data: bytes) -> str:
        """What the validators say of an input that they reject."""


@dataclass(frozen=True)
class Hints:
    """The numbers and the words in the validators' sources."""

    numbers: frozenset[int] = frozenset()
    words: tuple[str, ...] = ()


@dataclass
class Prober:
    form: Form
    oracle: Oracle
    hints: Hints
    cases: list[Case]  # small and valid: the tests', and probes that showed something new
    copies: int = 1  # the fewest cases that a file may have
    editor: Editor = field(init=False)

    def __post_init__(self) -> None:
        self.editor = Editor(self.form, self.cases)

    def accepts(self, cases: Sequence[Case]) -> list[bool]:
        return self.oracle.accepts([self.form.write([case] * self.copies) for case in cases])

    def first_accepted(self, options: Sequence[Sequence[Case]]) -> list[Case | None]:
        """Of each list of cases. All lists are asked about at once."""
        verdicts = iter(self.accepts([case for cases in options for case in cases]))
        passed = [[case for case in cases if next(verdicts)] for cases in options]
        return [cases[0] if cases else None for cases in passed]

    def complaint(self, data: bytes) -> list[str]:
        """Its words only, as it may quote numbers of the input."""
        return re.findall("[A-Za-z]+", self.oracle.complaint(data))

    def gets_past(self, case: Case, one: Field, row: int, pins: Pins) -> bool:
        """Whether the validator reads on past these values, in an input that ends with their line.

        If so, it complains just as it does of the valid case that is cut off there.
        """
        cut = (self.editor.beginning(case, each, one, row) for each in (pins, {}))
        changed, usual = (self.complaint(self.form.write([c], is_whole=False)) for c in cut)
        return changed == usual

    def keep(self, case: Case) -> None:
        most = max(SMALL, 2 * token_count(self.cases[0]))
        if token_count(case) <= most and case not in self.cases:
            self.cases.append(case)

    def keep_accepted(self, options: Sequence[Sequence[Case]]) -> int:
        """The first of each list that is accepted. Returns how many lists have one."""
        accepted = list(filter(None, self.first_accepted(options)))
        for case in accepted:
            self.keep(case)
        return len(accepted)

    def refits(self, case: Case, pins: Pins, row: int | None = None) -> list[Case]:
        """In each style that gives a different case, if it is small."""
        found: list[Case] = []
        is_local = row is not None and not any(
            one.is_count or self.form.is_single(one) for one in pins
        )
        for style in (Style.COPIED,) if is_local else Style:
            with suppress(TooLarge):
                room = max(SMALL, 2 * token_count(case))
                if (new := self.editor.refitted(case, pins, style, room, row)) not in found:
                    found.append(new)
        return found

    def contexts(self, one: Field, most: int) -> list[Case]:
        """Short cases that have the field and differ in their sizes, the roomiest first."""
        having = [case for case in self.cases if self.form.tokens(one, case)]
        short = [case for case in having if token_count(case) <= _CONTEXT]
        by_sizes: dict[tuple[int, ...], Case] = {}
        for case in short or sorted(having, key=token_count)[:most]:
            by_sizes.setdefault(tuple(self.form.values(case, len(case)).values()), case)

        def roominess(sizes: tuple[int, ...]) -> tuple[int, int, int]:
            return -min(*sizes, 4, 4), -len(set(sizes)), abs(sum(sizes) - 9 * len(sizes))

        ranked = [by_sizes[sizes] for sizes in sorted(by_sizes, key=roominess)]
        return spaced(ranked, most, from_first=True)

    def note(self, one: Field, cases: Sequence[Case]) -> None:
        """Widen what has been seen of the field."""
        tokens = {token for case in cases for token in self.form.tokens(one, case)}
        if one.kind == "choice":
            one.choices |= tokens
        elif one.kind in ("word", "text"):
            one.chars.update("".join(tokens))
        sizes = [one.size(token) for token in tokens]
        for side, pick in ((LOW, min), (HIGH, max)):
            bound = one.ends[side]
            if sizes:
                bound.seen = pick(sizes if bound.seen is None else [*sizes, bound.seen])


def spaced(items: Sequence[T], most: int, from_first: bool = False) -> list[T]:
    """At most so many, evenly spread."""
    shift = 0 if from_first else 0.5
    places = (int((k + shift) * len(items) / most) for k in range(most))
    return [items[place] for place in dict.fromkeys(places)] if items else []


def furthest(
    passes: Callable[[list[int]], list[bool]],
    start: int,
    ceiling: int,
    hints: Collection[int],
    width: int,
    hints_only: bool = False,
) -> int:
    """The greatest number up to `ceiling` that passes, given that `start` does.

    It tries the hints, then ever less round numbers, `width` at a time. With a width over 1, it
    steps over a single number that fails, such as an odd one or one that is taken.
    """
    known, marks = {start: True}, set(hints)
    good, bad, step = start, ceiling + 1, 1
    near = (1, 2) if width > 1 else (1,)
    while True:
        inside = sorted(m for m in marks - known.keys() if good < m < bad)
        values = spaced(inside, width)
        if width > 1 or not values:
            values += [value + step for value in values] + [good + gap for gap in near]
            values += [bad - 1] * (bad in hints)
        values = sorted({v for v in values if good < v < bad} - known.keys())
        known |= zip(values, passes(values) if values else (), strict=True)
        good = max(value for value, is_good in known.items() if is_good)
        bad = min([bad, *(value for value in known if value > good + len(near) - 1)])
        gaps = near[:step] if good in hints and abs(good) > 20 else near
        if all(good + gap in known or good + gap >= bad for gap in gaps):
            return good
        if known.get(start + 2) and not known.get(start + 1, True):
            step = 2
        if good not in marks and not any(good < m < bad for m in marks - known.keys()):
            if hints_only:
                return good
            marks |= set(_round_numbers(good, bad))
        marks = {mark - (mark - good) % step for mark in marks}


def bisected(passes: Callable[[int], bool], start: int, ceiling: int, hints: set[int]) -> int:
    """As `furthest`, for a costly test."""
    return furthest(lambda values: list(map(passes, values)), start, ceiling, hints, 1)


def _round_numbers(low: int, high: int) -> Iterator[int]:
    """The roundest numbers between the two."""
    if low < 0:
        yield from (0, 1) if high > 0 else (-number for number in _round_numbers(-high, -low))
    elif high > 20 * max(low, 1):
        yield from (10**power for power in range(len(str(low)), len(str(high - 1))))
    else:
        units = (10**power for power in range(len(str(high)), -1, -1))
        unit = next((unit for unit in units if (high - 2) // unit > (low + 1) // unit), 1)
        yield from range((low // unit + 1) * unit, high, unit)
