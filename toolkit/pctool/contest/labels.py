"""What contestants call each problem: its number, a letter, or its own `label`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product
from string import ascii_uppercase

from pctool.base.errors import Location, UserError


@dataclass(frozen=True)
class Labelled:
    number: int
    slug: str
    ships: bool
    own: str | None
    location: Location


def labels_of(problems: Sequence[Labelled], letters: bool) -> dict[int, str]:
    """By number. Only a problem that ships takes a letter, and C1 uses up C."""
    taken = {re.split("[^A-Z]", p.own.upper())[0] for p in problems if p.ships and p.own}
    free = (letter for letter in _letters() if letter not in taken)
    return {
        p.number: p.own or (next(free) if letters and p.ships else str(p.number)) for p in problems
    }


def unique_label(problems: Sequence[Labelled], letters: bool, number: int) -> str:
    labels = labels_of(problems, letters)
    twins = [p for p in problems if p.ships and labels[p.number].upper() == labels[number].upper()]
    if len(twins) > 1 and any(p.number == number for p in twins):
        location = [p for p in twins if p.own][-1].location
        names = " and ".join(p.slug for p in twins)
        message = f"{names} have the same label, {labels[number]}"
        raise UserError(location, message, "give each problem a `label` of its own")
    return labels[number]


def _letters() -> Iterator[str]:
    """A to Z, then AA, AB and so on."""
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))
