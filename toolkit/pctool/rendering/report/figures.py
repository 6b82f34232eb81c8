"""Finding the graph, grid or points in a small input, by what its spec says."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pctool.spec.predicates.record import Edges, Polygon
from pctool.spec.predicates.registry import claim
from pctool.spec.syntax.expressions import Expr, subexpressions
from pctool.spec.syntax.tree import Assert, Spec, Word, field_names, walk
from pctool.spec.validate.document import Document
from pctool.spec.validate.evaluate import compile_expression
from pctool.spec.validate.runtime.meter import NO_VALUE

MOST_EDGES = 60
MOST_POINTS = 200
MOST_SIDE = 40


@dataclass(frozen=True)
class Graph:
    edges: tuple[tuple[int, int], ...]
    directed: bool

    @property
    def size(self) -> int:
        return len(self.edges)


@dataclass(frozen=True)
class Grid:
    rows: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.rows[0])


@dataclass(frozen=True)
class Points:
    points: tuple[tuple[float, float], ...]
    is_polygon: bool

    @property
    def size(self) -> int:
        return len(self.points)


Figure = Graph | Grid | Points


def figure_in(spec: Spec, document: Document) -> Figure | None:
    """Of the first case, where there are several. None if there is none, or it is too large."""
    values = dict(document)
    if spec.cases:
        values |= {name: next(iter(document[name]), []) for name in field_names(spec.cases.body)}
    return next(_figures(spec, values), None)


def _figures(spec: Spec, values: Mapping[str, Any]) -> Iterator[Figure]:
    asserts = (statement for statement in walk(spec.body) if isinstance(statement, Assert))
    parts = (part for each in asserts for part in subexpressions(each.condition))
    claims = [found for found in map(claim, parts) if found]
    directed = any(found.directed for found in claims)
    edges = [_evaluated(c.lists, values) for c in claims if isinstance(c.shape, Edges)]
    for pairs in [*edges, _paired(values.get("u"), values.get("v"))]:
        if 0 < len(pairs) <= MOST_EDGES:
            yield Graph(tuple(pairs), directed)
    outlines = [(_evaluated(c.lists, values), True) for c in claims if isinstance(c.shape, Polygon)]
    for pairs, is_polygon in [*outlines, (_paired(values.get("x"), values.get("y")), False)]:
        if 0 < len(pairs) <= MOST_POINTS:
            yield Points(tuple((float(x), float(y)) for x, y in pairs), is_polygon)
    for field in spec.fields:
        rows = values[field.name]
        fixed_width = isinstance(field.type, Word) and field.type.low.text == field.type.high.text
        if fixed_width and isinstance(rows, list) and _is_small_grid(rows):
            yield Grid(tuple(rows))


def _is_small_grid(rows: list[Any]) -> bool:
    widths = {len(row) if isinstance(row, str) else 0 for row in rows}
    return len(widths) == 1 and 0 < min(widths) <= MOST_SIDE and len(rows) <= MOST_SIDE


def _evaluated(arguments: tuple[Expr, ...], values: Mapping[str, Any]) -> list[tuple[Any, Any]]:
    # A KeyError is a name that the document does not hold, such as a loop's index.
    with suppress(KeyError, TypeError, *NO_VALUE):
        return _paired(*(compile_expression(argument)(values) for argument in arguments[:2]))
    return []


def _paired(first: object, second: object) -> list[tuple[Any, Any]]:
    if not isinstance(first, list) or not isinstance(second, list):
        return []
    plain = not any(isinstance(item, list | tuple | str) for item in (*first, *second))
    return list(zip(first, second, strict=False)) if plain else []
