"""Picking a rule, and the size that the spec has room for."""

from collections.abc import Iterator
from itertools import pairwise

from pctool.inputs.mutate.dice import Dice
from pctool.inputs.mutate.inputs import read_valid
from pctool.inputs.mutate.layout import Graph, Layout, Path, layout_of
from pctool.inputs.mutate.repair import render
from pctool.inputs.mutate.row_edits import keep_rows
from pctool.inputs.shapes.graphs import graph_rules
from pctool.inputs.shapes.growth import Growth
from pctool.inputs.shapes.rows import ROW_RULES
from pctool.spec.syntax.tree import Int, Spec
from pctool.spec.validate.document import Document, copy_document

_MOST_VALUES, _MOST_ROWS = 1_000_000, 2_000_000
_TRIES = 3


def grow(spec: Spec, data: bytes, rule: int, size: int | None) -> bytes | None:
    """A valid input of about `size` values, or as many as the spec allows; None if it breaks."""
    layout, base = layout_of(spec), read_valid(spec, data)
    if base is None:
        return None

    def grown(factor: int) -> Document:
        growth = _chosen_part(spec, layout, copy_document(base), Dice(str(rule)))
        growth.dice.pick(graph_rules(growth) or ROW_RULES)(growth, factor)
        return growth.document

    part = _chosen_part(spec, layout, copy_document(base), Dice(str(rule)))
    # Vertices without edges take no room in the input, but a rule makes a row for each.
    room = _MOST_ROWS // max([1, *map(part.length, part.axes)])
    if not part.axes or room < 8:
        return None
    # Counts and shared vertices do not multiply, so rates are measured between two grown inputs.
    twice, eight_times = grown(2), grown(8)
    factor = min(room, _factor(size or _MOST_VALUES, _values(twice), _values(eight_times)))
    for axis in part.axes:
        strings = (c.field for c in layout.columns if c.is_string and layout.rows_of(c) == axis)
        lengths = [axis.length(document, part.path) for document in (twice, eight_times)]
        for field in filter(None, (axis.counter, *strings)) if lengths[1] > lengths[0] else ():
            factor = min(factor, _factor(field.value_type.span.high, *lengths))
    for _ in range(_TRIES):
        if factor > 1 and (made := render(spec, grown(factor))):
            return made
        factor //= 3
    return None


def _factor(most: int, twice: int, eight_times: int) -> int:
    """At which an amount reaches `most`, given what it is at two other factors."""
    if eight_times > 8 * twice:
        return int(8 * (most / eight_times) ** 0.5)
    return 2 + (most - twice) * 6 // max(eight_times - twice, 1)


def _values(value: object) -> int:
    if isinstance(value, dict):
        return sum(map(_values, value.values()))
    if isinstance(value, list | tuple):
        return sum(map(_values, value))
    return max(len(value), 1) if isinstance(value, str) else 1


def _chosen_part(spec: Spec, layout: Layout, document: Document, dice: Dice) -> Growth:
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
    likely = next(_likely_graphs(layout), None)
    graph = layout.graphs[0] if layout.graphs else likely if dice.chance(0.7) else None
    if axes and not graph and dice.chance(0.25):
        axes = [dice.pick(axes)]
    return Growth(layout, document, path, axes, dice, graph)


def _likely_graphs(layout: Layout) -> Iterator[Graph]:
    """Two labels side by side in a row are often an edge, though no assert says so."""
    for axis in layout.axes:
        for u, v in pairwise(axis.labels):
            is_row = u.field.loops and u.field.line == v.field.line and layout.rows_of(u)
            is_free = isinstance(v.scalar, Int) and v.scalar.low.is_literal  # unlike a range's end
            if is_row and is_free and u.bounds == v.bounds:
                yield Graph((u, v), is_tree=False)
