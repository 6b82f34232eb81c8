"""Growing a small input into a large one of the same shape.

A shape is an input and a rule, which a seed picks. The same shape can be built at any size, so one
that proves slow or rare at a thousand values can be made again at a million.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pctool.inputs.mutate.dice import Dice
from pctool.inputs.mutate.inputs import read_valid
from pctool.inputs.mutate.layout import Axis, Column, Layout, Path, layout_of
from pctool.inputs.mutate.repair import render
from pctool.inputs.mutate.row_edits import first_label, keep_rows, relabel, run_of, set_count
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.document import Document, copy_document

_MOST_VALUES = 1_000_000
_TRIES = 3


@dataclass(frozen=True)
class _Growth:
    layout: Layout
    document: Document
    path: Path  # of the one case that grows, if the format has cases
    axes: Sequence[Axis]
    dice: Dice

    def length(self, axis: Axis) -> int:
        return axis.length(self.document, self.path)

    def rows(self, axis: Axis, order: Sequence[int]) -> None:
        if axis.members:
            keep_rows(self.document, axis, self.path, order)
        else:
            set_count(self.document, axis, self.path, len(order))

    def read(self, column: Column) -> list[int]:
        return run_of(column, self.document, self.path)

    def write(self, column: Column, numbers: Sequence[int]) -> None:
        runs = column.runs(self.document, self.path)
        if len(runs) == 1 and len(column.read(runs[0])) == len(numbers):
            column.write(runs[0], numbers)

    def labels(self) -> list[tuple[Axis, Column]]:
        return [(axis, column) for axis in self.axes for column in axis.labels]

    def numbers(self) -> list[Column]:
        """The columns of this case that are neither labels nor letters."""
        labels = {column for _, column in self.labels()}
        plain = (c for c in self.layout.columns if c.options is None and c not in labels)
        return [column for column in plain if column.depth == len(self.path)]


def grow(spec: Spec, data: bytes, rule: int, size: int | None) -> bytes | None:
    """A valid input of about `size` values, or as many as the spec allows; None if it breaks."""
    layout, base = layout_of(spec), read_valid(spec, data)
    if base is None:
        return None

    def grown(factor: int) -> Document:
        growth = _chosen_part(spec, layout, copy_document(base), Dice(str(rule)))
        if growth.axes:
            growth.dice.pick(_GRAPH_RULES if layout.graphs else _ROW_RULES)(growth, factor)
        return growth.document

    part = _chosen_part(spec, layout, copy_document(base), Dice(str(rule)))
    if not part.axes:
        return None
    once, twice = _values(part.document), _values(grown(3))
    dimensions = 2 if twice > 4 * once else 1
    factor = int(((size or _MOST_VALUES) / once) ** (1 / dimensions))
    for axis in part.axes:
        if axis.counter:
            factor = min(factor, axis.counter.value_type.span.high // part.length(axis))
        for column in layout.columns:
            if column.is_string and layout.rows_of(column) == axis:
                factor = min(factor, column.field.value_type.span.high // part.length(axis))
    for _ in range(_TRIES):
        if factor > 1 and (made := render(spec, grown(factor))):
            return made
        factor //= 3
    return None


def _values(value: object) -> int:
    if isinstance(value, dict):
        return sum(map(_values, value.values()))
    if isinstance(value, list | tuple):
        return sum(map(_values, value))
    return max(len(value), 1) if isinstance(value, str) else 1


def _chosen_part(spec: Spec, layout: Layout, document: Document, dice: Dice) -> _Growth:
    """All the axes of one case, as a rule; now and then only one, or the cases themselves."""
    path: Path = ()
    inner = [axis for axis in layout.axes if axis.depth == 1]
    if spec.cases and inner and dice.chance(0.85):
        path = (0,)
        for axis in layout.axes:
            if axis.depth == 0 and any(name in dict(inner[0].members) for name, _ in axis.members):
                last = axis.length(document, ()) - 1
                keep_rows(document, axis, (), [dice.between(0, last)] if last >= 0 else [])
    axes = [a for a in layout.axes if a.depth == len(path) and a.length(document, path) > 0]
    if axes and not layout.graphs and dice.chance(0.25):
        axes = [dice.pick(axes)]
    return _Growth(layout, document, path, axes, dice)


def _copies(growth: _Growth, count: int) -> None:
    """Copies one after another. A graph's are apart, or share a vertex with an earlier one."""
    dice = growth.dice
    arity = dice.pick((1, 1, 2, count))  # a chain of copies, a binary tree of them, or a star
    is_tree = any(graph.is_tree for graph in growth.layout.graphs)
    is_glued = bool(growth.layout.graphs) and (dice.chance(0.8) or is_tree)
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
        copies = range(count) if is_repeated else [dice.pick((0, count - 1))]
        growth.write(column, [label(axis, c, x - first) + first for c in copies for x in old])
    way = dice.pick((0, 0, 1, 1, -1))
    for column, old in numbers.items():
        if growth.layout.rows_of(column) in lengths:
            alike = [
                x for other, xs in numbers.items() if other.bounds == column.bounds for x in xs
            ]
            way = way if dice.chance(0.8) else dice.pick((0, 1, -1))
            growth.write(column, _drifting(old, alike, column, count, way))
        elif dice.chance(0.5):
            growth.write(column, [min(x * count, column.bounds[1]) for x in old])


def _drifting(old: list[int], alike: list[int], column: Column, count: int, way: int) -> list[int]:
    """Each copy lies just beyond the one before, as far as the bounds allow."""
    low, high = column.bounds
    least, width = min(alike, default=0), max(alike, default=0) - min(alike, default=0) + 1
    step = min(width, (high - low + 1 - width) // max(count - 1, 1)) * abs(way)
    start = min(least, high + 1 - width - step * (count - 1)) - least
    return [x + start + step * copy for copy in range(count)[:: way or 1] for x in old]


def _stretch(growth: _Growth, count: int) -> None:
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


def _pump(growth: _Growth, count: int) -> None:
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


def _subdivide(growth: _Growth, count: int) -> None:
    """Each edge becomes a path, or as many paths of two edges side by side."""
    layout, graph = growth.layout, growth.layout.graphs[0]
    vertices, rows = layout.vertices_of(graph), layout.rows_of(graph.ends[0])
    if vertices not in growth.axes or rows not in growth.axes or not (vertices and rows):
        return
    first, last = first_label(vertices), growth.length(vertices) - 1
    edges = list(zip(*map(growth.read, graph.ends), strict=True))
    is_fan = not graph.is_tree and growth.dice.chance(0.3)
    room = vertices.counter.value_type.span.high - last - 1 if vertices.counter else math.inf
    each = int(min(count // 2 if is_fan else count - 1, room // max(len(edges), 1)))
    added = each * len(edges)
    # The last vertex stays the last, as it is often the goal.
    relabel(growth.document, vertices, growth.path, lambda i: i + added * (i == last))
    new: list[tuple[int, int]] = []
    for index, (u, v) in enumerate(zip(*map(growth.read, graph.ends), strict=True)):
        inner = range(first + last + index * each, first + last + (index + 1) * each)
        fan = [edge for middle in inner for edge in ((u, middle), (middle, v))]
        new += fan if is_fan and fan else zip((u, *inner), (*inner, v), strict=True)
    if rows != vertices:
        growth.rows(rows, [at * len(edges) // len(new) for at in range(len(new))])
    growth.rows(vertices, [*range(last), *[last] * (added + 1)])
    for end, column in enumerate(graph.ends):
        growth.write(column, [edge[end] for edge in new])


_Rule = Callable[[_Growth, int], None]
_ROW_RULES: tuple[_Rule, ...] = (_copies, _copies, _stretch, _pump, _pump, _pump)
_GRAPH_RULES: tuple[_Rule, ...] = (_copies, _copies, _copies, _subdivide)
