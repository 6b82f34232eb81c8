"""Dropping, repeating and moving whole rows, with their count and the labels that name them."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

from pctool.inputs.mutate.layout import Axis, Column, Graph, Layout, Path, slots
from pctool.spec.validate.document import Document
from pctool.spec.validate.runtime.state import UnionFind


def keep_rows(document: Document, axis: Axis, path: Path, order: Sequence[int]) -> None:
    """Make the rows with these indices, in this order, the only ones."""
    length = axis.length(document, path)
    for holder, key in axis.lists(document, path):
        old = holder[key]
        missing = length - len(old)
        if missing == 0 or (missing > 0 and len(old) * 2 >= length - 1):  # n, or n - 1
            new = [old[index - missing] for index in order if index >= missing]
        else:  # 2 * n or n + 1; `refit` settles any other count
            width = max(len(old) // max(length, 1), 1)
            new = [item for index in order for item in old[index * width : (index + 1) * width]]
        holder[key] = _like(old, deepcopy(new) if new and isinstance(new[0], list) else new)
    set_count(document, axis, path, len(order))


def _like(old: Sequence[Any], items: list[Any]) -> Sequence[Any]:
    return "".join(items) if isinstance(old, str) else items


def set_count(document: Document, axis: Axis, path: Path, count: int) -> None:
    if axis.counter:
        for holder, key in slots(document, axis.counter.name, axis.depth, path):
            holder[key] = count


def first_label(axis: Axis) -> int:
    return 0 if any(column.bounds[0] == 0 for column in axis.labels) else 1


def map_values(
    document: Document, columns: Sequence[Column], path: Path, change: Callable[[int], int]
) -> None:
    # A field has a column for each branch that declares it, but is to be changed once.
    for column in {(c.field.name, c.member): c for c in columns}.values():
        for slot in column.runs(document, path):
            column.write(slot, list(map(change, column.read(slot))))


def relabel(document: Document, axis: Axis, path: Path, new_index: Callable[[int], int]) -> None:
    base = first_label(axis)
    map_values(document, axis.labels, path, lambda x: x if x < base else base + new_index(x - base))


def cut(document: Document, axis: Axis, path: Path, start: int, stop: int) -> None:
    """Drop a stretch of rows. Labels of those rows pass to the row before."""
    width = stop - start
    relabel(document, axis, path, lambda i: i - width if i >= stop else min(i, max(start - 1, 0)))
    if axis.members:
        keep_rows(document, axis, path, [*range(start), *range(stop, axis.length(document, path))])
    else:
        set_count(document, axis, path, axis.length(document, path) - width)


def drop_mentions(
    layout: Layout, document: Document, axis: Axis, path: Path, start: int, stop: int
) -> None:
    """Drop the rows of other axes (edges, queries) that name a row in this stretch."""
    first = first_label(axis)
    for column in axis.labels:
        rows = layout.rows_of(column)
        if rows and rows != axis and rows.depth == column.depth == axis.depth:
            labels = run_of(column, document, path)
            kept = [i for i, label in enumerate(labels) if not start <= label - first < stop]
            if len(labels) == rows.length(document, path):
                keep_rows(document, rows, path, kept)


def run_of(column: Column, document: Document, path: Path) -> list[int]:
    return [number for slot in column.runs(document, path) for number in column.read(slot)]


def contract(
    layout: Layout, document: Document, graph: Graph, path: Path, start: int, stop: int
) -> None:
    """Merge the ends of a stretch of edges, which keeps a tree a tree and a graph connected."""
    vertices, rows = layout.vertices_of(graph), layout.rows_of(graph.ends[0])
    if vertices is None or rows is None:
        return
    first, count = first_label(vertices), vertices.length(document, path)
    edges = list(zip(*(run_of(end, document, path) for end in graph.ends), strict=False))
    merged = UnionFind("", count + 1, 0)  # sparse, as there may be 10**9 vertices and one edge
    ends = [[max(0, min(label - first, count)) for label in edge] for edge in edges]
    for u, v in ends[start:stop]:
        merged.union(u, v)
    gone = sorted({x for edge in ends[start:stop] for x in edge if merged.find(x) != x} - {count})
    kept_edges = [i for i, (u, v) in enumerate(ends) if not merged.same(u, v)]

    def new_index(index: int) -> int:
        leader = min(merged.find(min(index, count)), count - 1)
        return leader - bisect_right(gone, leader)

    relabel(document, vertices, path, new_index)
    if rows != vertices:
        keep_rows(document, rows, path, kept_edges)
    for holder, key in vertices.lists(document, path):
        old = holder[key]
        if len(old) == count:
            holder[key] = _like(old, [item for i, item in enumerate(old) if merged.find(i) == i])
        elif len(old) == count - 1 and rows == vertices:
            holder[key] = _like(old, [old[index] for index in kept_edges])
    set_count(document, vertices, path, count - len(gone))
