"""Making later values meet earlier ones: equal to them, next to them, or between them.

By chance alone, a query among 10**9 values never hits the data, and the cases that solutions get
wrong are just those: a key that is present, a point on an edge or level with a vertex.
"""

from math import gcd
from typing import Any

from pcgen import Stream
from pcgen.knobs import Knobs
from pctool.inputs.rows.steps import Number, Reuse, Source, Step
from pctool.inputs.rows.values import Values, in_units

Point = list[int]

_MOST_DERIVED = 20_000  # Beyond so many in one column, values are only copied, which is quicker.


def reuse(found: Reuse, drawn: dict[Step, list[Any]], values: Values, knobs: Knobs) -> bool:
    """Change a share of the rows of the columns in `drawn`. Returns whether there was a source."""
    sources = []
    for run in found.sources:
        pairs = zip(run, found.steps, strict=True)
        columns = [_column(each, step, drawn, values) for each, step in pairs]
        if all(columns):
            sources.append((run[0], columns))
    if not sources or not knobs.level("reuse"):
        return False
    stream, share, own = knobs.stream, knobs.level("reuse"), [drawn[s] for s in found.steps]
    real, size = stream.real, len(own[0])
    rows = [row for row in range(size) if real() < share]
    for turn, (source, columns) in enumerate(sources):
        mine, length = rows[turn :: len(sources)], len(columns[0])
        if source.in_round:
            places = mine
        elif source.listed:
            places = stream.integers(len(mine), 0, length - 1)
        else:  # Another branch of this loop: of its rounds, those that come before this one.
            places = [int(real() * (row + 1) * length / size) % length for row in mine]
        for target, column in zip(own, columns, strict=True):
            copies = [column[place] for place in places[_MOST_DERIVED:]]
            for row, value in zip(mine[_MOST_DERIVED:], copies, strict=True):
                target[row] = value
        for row, place in zip(mine[:_MOST_DERIVED], places, strict=False):
            point, free = [c[place] for c in columns], [c[row] for c in own]
            after, anywhere = (place + 1) % length, int(real() * length)
            others = [c[after] for c in columns], [c[anywhere] for c in columns]
            for target, value in zip(
                own, _derived(point, *others, free, source.in_round, stream), strict=True
            ):
                target[row] = value
    return True


def _column(
    source: Source, step: Number, drawn: dict[Step, list[Any]], values: Values
) -> list[int]:
    """An earlier column, in the units of the step that reuses it."""
    if source.listed is None:
        column, unit = drawn.get(source.step, []), source.step.scale
        return column if unit == step.scale else [v * step.scale // unit for v in column]
    column = values.get(source.listed) or []
    column = column if source.place is None else [item[source.place] for item in column]
    return [in_units(step, v) for v in column] if step.digits or source.step.digits else column


def _derived(
    point: Point, following: Point, other: Point, free: Point, is_twin: bool, stream: Stream
) -> Point:
    """From an earlier point, the one after it, any other, and the one that chance gave."""
    way, axis = stream.real(), stream.integer(0, len(point) - 1)
    if way < (0.2 if len(point) > 1 else 0.6):
        return point
    if way < (0.45 if len(point) > 1 else 0.85):
        point[axis] += stream.pick((-1, 1))
        return point
    if way < 0.7 and len(point) > 1:  # Level with it, and near the data or anywhere.
        level = (
            free
            if is_twin or way < 0.55
            else [_between(a, b, stream) for a, b in zip(following, other, strict=True)]
        )
        level[axis] = point[axis]
        return level
    if is_twin:
        return [value + stream.integer(-3, 3) for value in point]
    if way < 0.85:  # On the segment to the next point, or as near it as whole numbers get.
        steps = gcd(*(b - a for a, b in zip(point, following, strict=True)))
        steps = steps if steps > 1 else 16
        part = stream.integer(1, steps - 1)
        return [a + (b - a) * part // steps for a, b in zip(point, following, strict=True)]
    return [_between(a, b, stream) for a, b in zip(point, other, strict=True)]


def _between(a: int, b: int, stream: Stream) -> int:
    return stream.integer(min(a, b), max(a, b))


def reused_string(
    earlier: list[str], low: int, high: int, alphabet: str, knobs: Knobs
) -> str | None:
    """Often an earlier string, a part of it, or it with one letter changed."""
    stream = knobs.stream
    if stream.real() >= knobs.level("reuse"):
        return None
    text, way = stream.pick(earlier), stream.real()
    if len(text) > high or (way < 0.2 and len(text) > low):
        length = stream.integer(low, min(high, len(text)))
        start = stream.pick((0, stream.integer(0, len(text) - length)))
        text = text[start : start + length]
    if way > 0.8 and text:
        place = stream.pick((len(text) - 1, stream.integer(0, len(text) - 1)))
        text = text[:place] + stream.pick(alphabet) + text[place + 1 :]
    return text
