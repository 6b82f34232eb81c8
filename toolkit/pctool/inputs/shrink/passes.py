"""The simpler neighbours of a Document, boldest first. Each is an edit that is not yet made."""

from collections.abc import Callable, Iterator
from functools import partial

from pctool.inputs.mutate.layout import Axis, Column, Layout, Path, paths
from pctool.inputs.mutate.row_edits import (
    contract,
    cut,
    drop_mentions,
    keep_rows,
    map_values,
    run_of,
    set_count,
)
from pctool.spec.syntax.tree import Int
from pctool.spec.validate.document import Document

Edit = Callable[[Document], None]

_MOST_PIECES = 32  # of a long list, at the finest cut
_SHORT = 100  # a list this short is cut row by row, and its values simplified one by one


def stretches(length: int) -> Iterator[tuple[int, int]]:
    """Halves, quarters and so on, the last first."""
    width = length
    while width > 1 and (length <= _SHORT or width * _MOST_PIECES > length):
        width = (width + 1) // 2
        yield from ((max(stop - width, 0), stop) for stop in range(length, 0, -width))
    if length > _SHORT:  # where only the length matters, this homes in on it
        while (width := width // 4) > 0:
            yield length - width, length
    elif length == 1:
        yield 0, 1


def drop_rows(layout: Layout, document: Document) -> Iterator[Edit]:
    for axis in layout.axes:
        for path in axis.paths(document)[:_SHORT]:
            length = axis.length(document, path)
            if axis.members and length > 3:
                for kept in ([length - 1], [0], [0, 1], [length - 2, length - 1]):
                    yield partial(keep_rows, axis=axis, path=path, order=kept)
            for start, stop in stretches(length):
                yield partial(cut, axis=axis, path=path, start=start, stop=stop)
                if axis.labels:
                    yield partial(_cut_with_mentions, layout, axis, path, start, stop)
            if axis.labels and length > 1:
                yield partial(set_count, axis=axis, path=path, count=length - 1)


def _cut_with_mentions(
    layout: Layout, axis: Axis, path: Path, start: int, stop: int, document: Document
) -> None:
    drop_mentions(layout, document, axis, path, start, stop)
    cut(document, axis, path, start, stop)


def contract_edges(layout: Layout, document: Document) -> Iterator[Edit]:
    for graph in layout.graphs:
        end = graph.ends[0]
        for path in paths(document, end.field.name, end.depth)[:_SHORT]:
            for start, stop in stretches(len(run_of(end, document, path))):
                yield partial(contract, layout, graph=graph, path=path, start=start, stop=stop)


def simplify_columns(layout: Layout, document: Document) -> Iterator[Edit]:
    """Change many values at once, keeping the order and the ties that a fault may rest on."""
    labels = {column for axis in layout.axes for column in axis.labels}
    numeric = tuple(c for c in layout.columns if isinstance(c.scalar, Int) and c not in labels)
    for columns in dict.fromkeys([numeric, *((column,) for column in layout.columns)]):
        present = sorted({n for column in columns for n in run_of(column, document, ())})
        if not present:
            continue
        floor = _simplest(columns[0])
        zero = sum(number < floor for number in present)
        mappings = [
            dict.fromkeys(present, floor),
            {number: floor + rank - zero for rank, number in enumerate(present)},
            {number: floor + rank - zero + 1 for rank, number in enumerate(present)},
            {number: number - present[0] + floor for number in present},
            *({n: _toward(floor, n, factor) for n in present} for factor in (1000, 10, 2)),
        ]
        for mapping in mappings:
            yield partial(map_values, columns=columns, path=(), change=mapping.__getitem__)


def simplify_values(layout: Layout, document: Document) -> Iterator[Edit]:
    for column in layout.columns:
        runs = [column.read(slot) for slot in column.runs(document)]
        if sum(map(len, runs)) > _SHORT:
            continue
        floor = _simplest(column)
        for run, numbers in enumerate(runs):
            for place, number in enumerate(numbers):
                for simpler in simpler_numbers(number, floor):
                    yield partial(_set_value, column, run, place, simpler)


def simpler_numbers(number: int, floor: int) -> list[int]:
    steps = [floor, floor + 1, *(_toward(floor, number, factor) for factor in (1000, 10, 2))]
    if abs(number - floor) < 10:
        steps.append(number - 1 if number > floor else number + 1)
    return [step for step in dict.fromkeys(steps) if abs(step - floor) < abs(number - floor)]


def _set_value(column: Column, run: int, place: int, number: int, document: Document) -> None:
    slot = column.runs(document)[run]
    numbers = column.read(slot)
    numbers[place] = number
    column.write(slot, numbers)


def _simplest(column: Column) -> int:
    low, high = column.bounds
    return max(low, min(0, high))


def _toward(floor: int, number: int, factor: int) -> int:
    distance = abs(number - floor) // factor
    return floor + distance if number > floor else floor - distance


PASSES = (drop_rows, contract_edges, simplify_columns, simplify_values)
