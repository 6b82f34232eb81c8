"""Where things are in a Document: its columns of values, its axes and its graphs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from pctool.spec.predicates.record import Claim, Edges
from pctool.spec.predicates.registry import claim
from pctool.spec.syntax.expressions import Expr, Name, conjuncts
from pctool.spec.syntax.tree import (
    Array,
    Assert,
    Char,
    Field,
    Float,
    Int,
    Let,
    OneOf,
    Scalar,
    Spec,
    Text,
    Word,
    walk,
)
from pctool.spec.validate.document import Document
from pctool.spec.validate.runtime.numerals import integer_text

Path = tuple[int, ...]  # the round of each loop, outermost first
Slot = tuple[Any, Any]  # a dict or a list, and a key in it
Relative = Callable[[int, int], int]  # a value that `refit` works out from its round's bounds


def slots(document: Document, name: str, depth: int, path: Path = ()) -> list[Slot]:
    """The places `depth` list levels into a field, within the rounds that `path` names."""
    found: list[Slot] = [(document, name)]
    for level in range(depth):
        lists = [holder[key] for holder, key in found if isinstance(holder[key], list)]
        if level < len(path):
            found = [(items, path[level]) for items in lists if path[level] < len(items)]
        else:
            found = [(items, index) for items in lists for index in range(len(items))]
    return found


def paths(document: Document, name: str, depth: int) -> list[Path]:
    found: list[tuple[Path, Any]] = [((), document[name])]
    for _ in range(depth):
        found = [((*path, i), item) for path, items in found for i, item in enumerate(items)]
    return [path for path, _ in found]


@dataclass(frozen=True, eq=False)  # a hash by value would walk the spec
class Column:
    """Runs of like values, seen as whole numbers: an array, a field over its loop, or a string.

    A float counts in its last digit, and a letter or an option by its place among the others.
    """

    field: Field
    scalar: Scalar
    depth: int  # list levels above each run
    member: int | None = None  # of a tuple

    @property
    def options(self) -> Sequence[Any] | None:
        if isinstance(self.scalar, OneOf):
            return self.scalar.values
        return self.scalar.charset.chars if isinstance(self.scalar, Char | Word | Text) else None

    @property
    def is_string(self) -> bool:
        return isinstance(self.scalar, Word | Text)

    @property
    def bounds(self) -> tuple[int, int]:
        if isinstance(self.scalar, Int | Float):
            scale = 10**self.scalar.max_digits if isinstance(self.scalar, Float) else 1
            return self.scalar.span.low * scale, self.scalar.span.high * scale
        return 0, len(self.options or ()) - 1

    def runs(self, document: Document, path: Path = ()) -> list[Slot]:
        return slots(document, self.field.name, self.depth, path)

    def read(self, slot: Slot) -> list[int]:
        values = self._items(slot)
        if self.member is not None:
            values = [item[self.member] for item in values]
        if (options := self.options) is not None:
            places = {option: place for place, option in enumerate(options)}
            return [places.get(value, 0) for value in values]
        if isinstance(self.scalar, Float):
            return [int(Fraction(value or 0) * 10**self.scalar.max_digits) for value in values]
        return [value if isinstance(value, int) else 0 for value in values]

    def write(self, slot: Slot, numbers: Sequence[int | Relative]) -> None:
        values: list[Any] = list(numbers)
        if (options := self.options) is not None:
            last = len(options) - 1
            values = [options[max(0, min(n(0, last) if callable(n) else n, last))] for n in numbers]
        elif isinstance(self.scalar, Float):
            values = [n if callable(n) else decimal(n, self.scalar) for n in numbers]
        if (member := self.member) is not None:
            pairs = zip(self._items(slot), values, strict=True)
            values = [(*item[:member], value, *item[member + 1 :]) for item, value in pairs]
        holder, key = slot
        if self.is_string:
            holder[key] = "".join(values)
        else:
            holder[key] = values if isinstance(holder[key], list) else values[0]

    def _items(self, slot: Slot) -> Any:
        value = slot[0][slot[1]]
        return value if isinstance(value, list) or self.is_string else [value]


def decimal(units: int, kind: Float) -> Decimal:
    """A count of last digits as a decimal, as short as its type allows."""
    digits = kind.max_digits
    while digits > kind.min_digits and units % 10 == 0:
        units, digits = units // 10, digits - 1
    return Decimal(f"{integer_text(units)}e-{digits}")


@dataclass(frozen=True, eq=False)
class Axis:
    """Lists that grow and shrink together, with the field that counts them, if one does."""

    counter: Field | None
    depth: int  # there is one such axis for each path of this length
    members: tuple[tuple[str, int], ...]  # a field, and the list levels above the counted list
    labels: tuple[Column, ...] = ()  # values that point into the axis, such as `int(1, n)`

    def paths(self, document: Document) -> list[Path]:
        name = self.counter.name if self.counter else self.members[0][0]
        return paths(document, name, self.depth)

    def lists(self, document: Document, path: Path) -> list[Slot]:
        found = (slot for name, d in self.members for slot in slots(document, name, d, path))
        return [(holder, key) for holder, key in found if isinstance(holder[key], list | str)]

    def length(self, document: Document, path: Path) -> int:
        longest = max((len(holder[key]) for holder, key in self.lists(document, path)), default=0)
        if self.counter is None:
            return longest
        found = slots(document, self.counter.name, self.depth, path)
        count = int(found[0][0][found[0][1]]) if found else 0
        # A list may have only `n % 4` items, for a huge n.
        return min(count, 2 * longest + 1000) if self.members else count


@dataclass(frozen=True)
class Graph:
    """Two columns that an assert calls edges."""

    ends: tuple[Column, Column]
    is_tree: bool


@dataclass(frozen=True)
class Layout:
    columns: tuple[Column, ...]  # without the counters
    axes: tuple[Axis, ...]
    graphs: tuple[Graph, ...]
    predicates: tuple[tuple[Claim, tuple[Column, ...]], ...]  # asserted outright, on bare fields

    def rows_of(self, column: Column) -> Axis | None:
        """The axis along which a column's runs lie."""
        place = (column.field.name, column.depth)
        return next((axis for axis in self.axes if place in axis.members), None)

    def vertices_of(self, graph: Graph) -> Axis | None:
        return next((axis for axis in self.axes if graph.ends[0] in axis.labels), None)


@lru_cache(maxsize=128)
def layout_of(spec: Spec) -> Layout:
    columns = [column for field in spec.fields for column in _columns(field)]
    axes = _axes(spec, columns)
    counters = {axis.counter.name for axis in axes if axis.counter and axis.members}
    by_name = {column.field.name: column for column in columns if column.member is None}
    asserts = (statement for statement in walk(spec.body) if isinstance(statement, Assert))
    claims = filter(None, (claim(part) for one in asserts for part in conjuncts(one.condition)))
    predicates = []
    edges: dict[tuple[Column, Column], bool] = {}
    for found in claims:
        lists = [column for arg in found.lists if (column := _whole_run(arg, by_name))]
        if lists and len(lists) == len(found.lists):
            predicates.append((found, tuple(lists)))
            if isinstance(found.shape, Edges) and all(column.field.loops for column in lists):
                ends = (lists[0], lists[1])
                edges[ends] = edges.get(ends, False) or found.shape.fewest
    graphs = tuple(Graph(ends, is_tree) for ends, is_tree in edges.items())
    values = tuple(column for column in columns if column.field.name not in counters)
    return Layout(values, axes, graphs, tuple(predicates))


def _whole_run(expr: Expr, by_name: dict[str, Column]) -> Column | None:
    """The column, if the expression is one run of it."""
    column = by_name.get(expr.name) if isinstance(expr, Name) else None
    if column is None or any(item.kind == "list" for item in expr.type.items):
        return None
    return None if column.is_string and expr.type.kind != "str" else column


def _columns(field: Field) -> Iterator[Column]:
    items, levels = field.scalars, len(field.loops) + isinstance(field.type, Array)
    for member, scalar in enumerate(items):
        if not isinstance(scalar, Word | Text):
            yield Column(field, scalar, max(levels - 1, 0), member if len(items) > 1 else None)
        elif len(items) == 1:
            yield Column(field, scalar, levels)


def _axes(spec: Spec, columns: list[Column]) -> tuple[Axis, ...]:
    counted: dict[Field, list[tuple[str, int]]] = {}
    free: dict[object, list[tuple[str, int]]] = {}
    for field in spec.fields:
        for depth, (owner, count) in enumerate(_counts(field)):
            counter = _counter(spec, count)
            if counter:
                counted.setdefault(counter, []).append((field.name, depth))
            elif count is None or not count.is_literal:
                free.setdefault(owner, []).append((field.name, depth))
    labels: dict[Field, list[Column]] = {}
    for column in columns:
        counter = _counter(spec, column.scalar.high) if isinstance(column.scalar, Int) else None
        if counter and column.field not in counted and len(counter.loops) <= column.depth:
            labels.setdefault(counter, []).append(column)
    axes = [
        Axis(c, len(c.loops), tuple(dict.fromkeys(counted.get(c, ()))), tuple(labels.get(c, ())))
        for c in dict.fromkeys([*counted, *labels])
    ]
    axes += [Axis(None, members[0][1], tuple(dict.fromkeys(members))) for members in free.values()]
    return tuple(sorted(axes, key=lambda axis: axis.depth))


def _counts(field: Field) -> Iterator[tuple[object, Expr | None]]:
    """For each list level of a field: what makes it, and its length unless that is free."""
    yield from ((loop, loop.count) for loop in field.loops)
    if isinstance(field.type, Array):
        yield field.type, field.type.count
    if len(field.scalars) == 1 and isinstance(string := field.scalars[0], Word | Text):
        yield field, string.low if string.low.text == string.high.text else None


def _counter(spec: Spec, count: Expr | None) -> Field | None:
    """The one integer field that an expression depends on, if it is not far larger."""
    if count is None:
        return None
    names = set(count.names)
    for let in reversed([s for s in walk(spec.body) if isinstance(s, Let)]):
        if let.name in names:
            names = (names - {let.name}) | let.value.names
    fields = [field for field in spec.fields if field.name in names]
    if len(names) == 1 and fields and isinstance(fields[0].type, Int):
        return fields[0] if fields[0].type.span.high <= 2 * count.span.high + 2 else None
    return None
