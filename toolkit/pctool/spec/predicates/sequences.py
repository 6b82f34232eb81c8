"""The predicates on lists and strings."""

# ruff: noqa: B905

import operator
from collections.abc import Callable, Sequence
from typing import Any

from pctool.spec.predicates.record import Columns, Items, Letters, Phrases, predicate, same_length
from pctool.spec.syntax.expressions import number

_OPENER = {")": "(", "]": "[", "}": "{"}


def _hashable(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return tuple(map(_hashable, value))
    return frozenset(value) if isinstance(value, set) else value


def without_repeats(columns: Columns) -> Columns:
    rows = dict.fromkeys(zip(*columns))
    return [[row[place] for row in rows] for place in range(len(columns))]


@predicate(
    "a:items",
    lambda say: f"All {say.elements()} are different",
    Items(unique=True),
    repair=without_repeats,
    same_as="all(x != y for x, y in zip(sorted(a), sorted(a)[1:]))",
    cost=1,
)
def distinct(*lists: Sequence[Any]) -> bool:
    same_length(*lists)
    items = lists[0] if len(lists) == 1 else list(zip(*lists))
    try:
        return len(set(items)) == len(items)
    except TypeError:  # the items are lists themselves
        return len(set(map(_hashable, items))) == len(items)


def _spread_out(columns: Columns) -> Columns:
    result = sorted(columns[0])
    for index in range(1, len(result)):
        result[index] = max(result[index], result[index - 1] + 1)
    return [result]


@predicate(
    "a:items",
    lambda say: f"{say.formula('a')} is strictly increasing",
    Items(unique=True, ordered=True),
    repair=_spread_out,
    same_as="all(x < y for x, y in zip(a, a[1:]))",
)
def increasing(items: Sequence[Any]) -> bool:
    return all(map(operator.lt, items, items[1:]))


@predicate(
    "a:items",
    lambda say: f"{say.formula('a')} never decreases",
    Items(ordered=True),
    repair=lambda columns: [sorted(columns[0])],
    same_as="all(x <= y for x, y in zip(a, a[1:]))",
)
def nondecreasing(items: Sequence[Any]) -> bool:
    return all(map(operator.le, items, items[1:]))


def _permutation_wording(say: Phrases) -> str:
    whole, first = say.tex("a"), say.tex("start")
    start = number(say.claim.args["start"])
    offset = f" + {first} - 1" if start is None else f" {int(start) - 1:+}" * (start != 1)
    return rf"${whole}$ is a permutation of ${first}, \ldots, |{whole}|{offset}$"


def _ranks(columns: Columns, start: int) -> Columns:
    items = columns[0]
    result = [0] * len(items)
    for rank, index in enumerate(sorted(range(len(items)), key=items.__getitem__), start):
        result[index] = rank
    return [result]


@predicate(
    "a:ints start:int",
    _permutation_wording,
    Items(unique=True, consecutive=True),
    repair=_ranks,
    same_as="sorted(a) == range(start, start + len(a))",
)
def permutation(items: Sequence[int], start: int = 1) -> bool:
    if not items:
        return True
    return min(items) == start and max(items) == start + len(items) - 1 and distinct(items)


@predicate(
    "s:string regex:regex",
    lambda say: f"{say.formula('s')} matches the regular expression {say.code('regex')}",
    Letters(pattern=True),
    cost=0,  # the matcher charges for itself
)
def matches(text: Sequence[str], fits: Callable[[str], bool]) -> bool:
    return fits(text if isinstance(text, str) else "".join(text))


@predicate(
    "s:chars",
    lambda say: f"{say.formula('s')} is a balanced bracket sequence",
    Letters(brackets=True),
    cost=1,
)
def balanced(text: Sequence[str]) -> bool:
    """Characters other than brackets are skipped."""
    still_open = []
    for char in "".join(text):
        if char in "([{":
            still_open.append(char)
        elif char in _OPENER and (not still_open or still_open.pop() != _OPENER[char]):
            return False
    return not still_open
