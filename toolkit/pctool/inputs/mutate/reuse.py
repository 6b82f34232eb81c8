"""Making later fields meet earlier ones: queries that hit the data, neighbour it or span it."""

from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import Any

from pctool.inputs.mutate.dice import Dice
from pctool.inputs.mutate.layout import Column, Layout, Path, Slot, paths
from pctool.inputs.mutate.row_edits import run_of
from pctool.spec.syntax.tree import Array, Field, Float, Int
from pctool.spec.validate.document import Document

Row = tuple[Column, ...]  # columns of one kind that share a line of the input
_MOST_PATHS = 3000  # that one mutator changes


def pairings(layout: Layout) -> list[tuple[Row, Row]]:
    """Each row with every one, itself or an earlier one, whose values it could take."""
    usable = (c for c in layout.columns if c.is_string or isinstance(c.scalar, Int | Float))
    rows = [tuple(row) for _, row in groupby(usable, lambda c: (c.field.line, c.depth, _kind(c)))]
    return [
        (source, target)
        for place, target in enumerate(rows)
        for source in rows[: place + 1]
        if _overlap(source[0], target[0]) and (source != target or _repeats(target[0].field))
    ]


def _repeats(field: Field) -> bool:
    return bool(field.loops) or isinstance(field.type, Array)


def _kind(column: Column) -> tuple[bool, int]:
    return column.is_string, column.scalar.max_digits if isinstance(column.scalar, Float) else 0


def _overlap(source: Column, target: Column) -> bool:
    if _kind(source) != _kind(target):
        return False
    if source.is_string:
        return set(source.options or ()) <= set(target.options or ())
    return max(source.bounds[0], target.bounds[0]) <= min(source.bounds[1], target.bounds[1])


def reuse(document: Document, source: Row, target: Row, dice: Dice) -> None:
    """Give some of the target's rows the values of the source's rows.

    A target wider than its source takes several rows, in order: so `l r` spans two values of a
    list, and `x1 y1 x2 y2` is the box around two points.
    """
    pairs = zip(source[0].field.loops, target[0].field.loops, strict=False)
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    depth = max(0, min(shared, *(row[0].depth - row[0].is_string for row in (source, target))))
    steps = dice.pick(((0,), (0,), (0,), (1,), (-1,), (-1, 0, 1)))
    share = dice.pick((1, 1, 0.5, 0.1))
    for path in paths(document, target[0].field.name, depth)[:_MOST_PATHS]:
        known = list(zip(*(_values(column, document, path) for column in source), strict=False))
        known = [row for row in known if any(row) or not source[0].field.conditional]  # not read
        columns = [_values(column, document, path) for column in target]
        for place in range(min(map(len, columns)) if known else 0):
            if dice.bulk.random() < share:
                # Within one loop, only the rounds so far are earlier.
                reach = min(place, len(known)) if source == target else len(known)
                picks = [known[dice.bulk.randrange(reach or 1)] for _ in target[:: len(source)]]
                ordered = [sorted(values) for values in zip(*picks, strict=True)]
                for at, values in enumerate(columns):
                    value = ordered[at % len(source)][at // len(source)]
                    values[place] = _near(value, dice.bulk.choice(steps))
        for column, values in zip(target, columns, strict=True):
            _store(column, column.runs(document, path), values)


def _near(value: Any, step: int) -> Any:
    """A word's neighbours are a letter shorter and a letter longer."""
    if isinstance(value, str):
        return value[:-1] if step < 0 else value + value[-1:] * step
    return value + step


def _values(column: Column, document: Document, path: Path) -> list[Any]:
    if column.is_string:
        return [holder[key] for holder, key in column.runs(document, path)]
    return run_of(column, document, path)


def _store(column: Column, runs: Sequence[Slot], values: list[Any]) -> None:
    rest = iter(values)
    for holder, key in runs:
        if column.is_string:
            holder[key] = next(rest)
        else:
            column.write((holder, key), [next(rest) for _ in column.read((holder, key))])
