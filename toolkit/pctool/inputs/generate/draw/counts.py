"""Making an item occur as often as an assert says, such as one `S` in a grid."""

from collections.abc import Sequence
from typing import Any, TypeVar

from pcgen.knobs import Knobs
from pctool.inputs.rows.steps import Quota
from pctool.inputs.rows.values import Values, evaluate, range_of

T = TypeVar("T")
Counts = list[tuple[Any, int, int]]  # an item, and how few and how many of it there may be


def resolved(quotas: Sequence[Quota], name: str, values: Values) -> Counts:
    ranges = [(quota, *range_of(quota.count, values)) for quota in quotas if quota.name == name]
    return [(evaluate(quota.item, values), max(0, low), high) for quota, low, high in ranges]


def common(values: Sequence[T], counts: Counts, cells: int) -> Sequence[T]:
    """The values without those that must be rare, so that a shape is made of the others."""
    rare = [item for item, _, most in counts if most * len(values) < cells or most <= 1]
    return [value for value in values if value not in rare] or values


def meet(cells: list[T], counts: Counts, values: Sequence[T], knobs: Knobs) -> None:
    """Change as few cells as it takes. `values` are those that a cell may have."""
    stream = knobs.stream
    counted = [item for item, _, _ in counts]
    limited = [item for item, _, most in counts if most < len(cells)]
    fillers = [v for v in values if v not in limited] or values
    for item, _, most in counts:
        others = [value for value in fillers if value != item]
        if others and cells.count(item) > most:
            places = [place for place, cell in enumerate(cells) if cell == item]
            stream.shuffle(places)
            for place in places[max(0, most) :]:
                cells[place] = stream.pick(others)
    for turn, (item, fewest, _) in enumerate(counts):
        missing = fewest - cells.count(item)
        if missing > 0 and item in values:
            places = [place for place, cell in enumerate(cells) if cell not in counted]
            if len(places) < missing:
                places += _surplus(cells, counts, item)
            for place in _chosen(places, min(missing, len(places)), turn, knobs):
                cells[place] = item


def _surplus(cells: list[T], counts: Counts, wanted: T) -> list[int]:
    """The places of counted items beyond those that are needed."""
    return [
        place
        for item, fewest, _ in counts
        if item != wanted
        for place in [place for place, cell in enumerate(cells) if cell == item][fewest:]
    ]


def _chosen(places: list[int], count: int, turn: int, knobs: Knobs) -> list[int]:
    where = knobs.choice("place", "random", "ends", "together")
    if where == "random":
        return [places[i] for i in knobs.stream.sample(count, 0, len(places) - 1)]
    return places[len(places) - count :] if where == "ends" and turn % 2 else places[:count]
