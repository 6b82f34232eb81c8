"""Rules that repeat the rows of any input."""

from collections.abc import Sequence
from functools import partial

from pctool.inputs.mutate.layout import Axis, Column
from pctool.inputs.mutate.row_edits import first_label, relabel
from pctool.inputs.shapes.growth import Growth, Rule

SLOPES = (0, 0, 0, 1, -1, 2, -2)


def copies(growth: Growth, count: int) -> None:
    """Copies one after another. A graph's are apart, or share a vertex with an earlier one."""
    dice = growth.dice
    arity = dice.pick((1, 1, 2, count))  # a chain of copies, a binary tree of them, or a star
    is_glued = growth.graph is not None and (dice.chance(0.7) or growth.graph.is_tree)
    lengths = {axis: growth.length(axis) for axis in growth.axes}
    glued = {axis for axis in growth.axes if is_glued and axis.labels}
    joints = {a: dice.pick((n - 1, dice.between(0, n - 1))) for a, n in lengths.items()}

    def label(axis: Axis, copy: int, index: int) -> int:
        if axis not in glued:
            return copy * lengths[axis] + index
        if index == 0 and copy:
            copy, index = (copy - 1) // arity, joints[axis]
        return index and copy * (lengths[axis] - 1) + index

    labels = {column: (axis, growth.read(column)) for axis, column in growth.labels()}
    numbers = {column: growth.read(column) for column in growth.numbers()}
    for axis, length in lengths.items():
        growth.rows(axis, [*range(length), *list(range(axis in glued, length)) * (count - 1)])
    for column, (axis, old) in labels.items():
        first = first_label(axis)
        is_repeated = growth.layout.rows_of(column) in lengths
        which = range(count) if is_repeated else [dice.pick((0, count - 1))]
        growth.write(column, [label(axis, c, x - first) + first for c in which for x in old])
    # Columns with the same bounds, such as coordinates, move together as a rule.
    ways = {column.bounds: dice.pick((0, 0, 1, 1, -1)) for column in numbers}
    gap, is_per_row = dice.pick((1, 1, 4, count)), dice.chance(0.15)
    for column, old in numbers.items():
        if growth.layout.rows_of(column) not in lengths:
            if dice.chance(0.5):
                growth.write(column, [min(x * count, column.bounds[1]) for x in old])
        elif is_per_row:
            rows = [sloped(x, column, dice.pick(SLOPES), count) for x in old]
            growth.write(column, [row[copy] for copy in range(count) for row in rows])
        else:
            alike = [x for c, xs in numbers.items() if c.bounds == column.bounds for x in xs]
            way = ways[column.bounds] if dice.chance(0.9) else dice.pick((0, 1, -1))
            growth.write(column, _drifting(old, alike, column, count, way * gap))


def sloped(value: int, column: Column, slope: int, count: int) -> list[int]:
    """One for each copy, rising or falling evenly, as far as the bounds allow."""
    low, high = column.bounds
    least = max(low, min(value, high - abs(slope) * (count - 1)))
    return [min(least + abs(slope) * copy, high) for copy in range(count)][
        :: -1 if slope < 0 else 1
    ]


def _drifting(old: list[int], alike: list[int], column: Column, count: int, way: int) -> list[int]:
    """Each copy lies `way` widths beyond the one before, as far as the bounds allow."""
    low, high = column.bounds
    least, width = min(alike, default=0), max(alike, default=0) - min(alike, default=0) + 1
    step = min(width * abs(way), (high - low + 1 - width) // max(count - 1, 1))
    start = min(least, high + 1 - width - step * (count - 1)) - least
    return [x + start + step * copy for copy in range(count)[:: -1 if way < 0 else 1] for x in old]


def _stretch(growth: Growth, count: int) -> None:
    """Each row many times over, as a picture is enlarged."""
    ramp = growth.dice.pick((0, 0, 1, -1))
    labels = {column: (axis, growth.read(column)) for axis, column in growth.labels()}
    numbers = {column: growth.read(column) for column in growth.numbers()}
    for axis in growth.axes:
        growth.rows(axis, [row for row in range(growth.length(axis)) for _ in range(count)])
    for column, (axis, old) in labels.items():
        first, is_repeated = first_label(axis), growth.layout.rows_of(column) in growth.axes
        steps = range(count)[:: ramp or 1] if is_repeated else [count - 1]
        growth.write(column, [(x - first) * count + step + first for x in old for step in steps])
    for column, old in numbers.items():
        low, high = column.bounds
        if ramp and all(low <= x * count - count + 1 and x * count <= high for x in old):
            is_repeated = growth.layout.rows_of(column) in growth.axes
            steps = range(count)[::-ramp] if is_repeated else [0]
            growth.write(column, [x * count - step for x in old for step in steps])


def _pump(growth: Growth, count: int) -> None:
    """One or two stretches repeated in place, so the rest is planted in them; or a run of zeros."""
    dice = growth.dice
    for axis in growth.axes:
        length = growth.length(axis)
        starts = sorted({dice.between(0, length - 1) for _ in range(dice.pick((1, 1, 2)))})
        width = dice.pick((1, 1, 1, 2, 3))
        order, places, filler = list[int](), list[int](), set[int]()
        for row in range(length):
            if row in starts:
                piece = list(range(row, min(row + width, length)))
                times = length * (count - 1) // len(starts) // len(piece)
                filler.update(range(len(order), len(order) + times * len(piece)))
                order += piece * times
            places.append(len(order))
            order.append(row)
        relabel(growth.document, axis, growth.path, partial(_place, places))
        growth.rows(axis, order)
        if dice.chance(0.5):
            for column in growth.numbers():
                zero = max(column.bounds[0], min(0, column.bounds[1]))
                if growth.layout.rows_of(column) == axis:
                    old = enumerate(growth.read(column))
                    growth.write(column, [zero if at in filler else x for at, x in old])


def _place(places: Sequence[int], row: int) -> int:
    return places[min(row, len(places) - 1)]


ROW_RULES: tuple[Rule, ...] = (copies, copies, copies, _stretch, _pump, _pump, _pump)
