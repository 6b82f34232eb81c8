"""Turning an edited Document back into a valid input, where that can be done."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import cycle, islice
from typing import Any

from pctool.inputs.mutate.layout import Layout, Path, decimal, layout_of, paths
from pctool.inputs.mutate.rows import keep_rows, run_of
from pctool.spec.predicates.record import Columns
from pctool.spec.syntax.expressions import Expr, number
from pctool.spec.syntax.tree import (
    Arm,
    Array,
    Block,
    Branch,
    Cases,
    Char,
    Field,
    Float,
    For,
    If,
    Int,
    Let,
    Line,
    Match,
    OneOf,
    Scalar,
    Spec,
    Text,
    Word,
    field_names,
    fields_in,
)
from pctool.spec.validate.document import Document, unread
from pctool.spec.validate.evaluate import compile_expression
from pctool.spec.validate.runtime.meter import NO_VALUE, TooCostly
from pctool.spec.validate.validator import InvalidInput, validate
from pctool.spec.validate.writer import write_document

Names = dict[str, Any]
_LONGEST_LIST = 10**7
_QUICK_BYTES = 2000


def render(spec: Spec, document: Document) -> bytes | None:
    """The nearest valid input to a document, which is changed to match; None if there is none."""
    if len(data := _as_it_is(spec, document)) > _QUICK_BYTES and not validate(spec, data):
        return data
    try:
        fitter = _Fitter()
        fitter.block(spec.body, document, {}, 0)
        if _restore_predicates(layout_of(spec), document):
            fitter.block(spec.body, document, {}, 0)
    except (*NO_VALUE, TooCostly, ValueError):  # a bound that has no value on this input
        return None
    data = write_document(spec, document)
    return None if validate(spec, data) else data


def _as_it_is(spec: Spec, document: Document) -> bytes:
    """Many edits need no repair, and on a long input that is far quicker to check than to do."""
    try:
        return write_document(spec, document)
    except (InvalidInput, TypeError, AttributeError, KeyError):
        return b""


class _Fitter:
    """Walks the spec, moving each value within its bounds and each list to its count."""

    def __init__(self) -> None:
        self._compiled: dict[int, Callable[[Names], Any]] = {}
        self._skipped: dict[int, list[Field]] = {}  # by the branch that is taken

    def value(self, expr: Expr, names: Names) -> Any:
        if expr.is_literal:
            return expr.value
        if id(expr) not in self._compiled:
            self._compiled[id(expr)] = compile_expression(expr)
        return self._compiled[id(expr)](names)

    def block(self, block: Block, values: Names, names: Names, depth: int) -> None:
        for statement in block:
            if isinstance(statement, Line):
                self.fields(statement.fields, values, names)
            elif isinstance(statement, Let):
                names[statement.name] = self.value(statement.value, names)
            elif isinstance(statement, For):
                self.loop(statement, values, names, depth)
            elif isinstance(statement, If | Match):
                self.branch(statement, values, names, depth)

    def fields(self, fields: tuple[Field, ...], values: Names, names: Names) -> None:
        for field in fields:
            kind, old = field.type, values.get(field.name)
            if isinstance(kind, Array):
                new = self.array(kind, old if isinstance(old, list) else [], names)
            else:
                new = self.scalars(kind, [old], names)[0]
            values[field.name] = names[field.name] = new

    def array(self, kind: Array, items: list[Any], names: Names) -> list[Any]:
        items = _resized(items, self.value(kind.count, names))
        if len(kind.items) == 1:
            return self.scalars(kind.items[0], items, names)
        members = (
            self.scalars(scalar, [item and item[k] for item in items], names)
            for k, scalar in enumerate(kind.items)
        )
        return list(zip(*members, strict=True))

    def scalars(self, kind: Scalar, items: list[Any], names: Names) -> list[Any]:
        if isinstance(kind, Int):
            low, high = self.value(kind.low, names), self.value(kind.high, names)
            return [
                item if type(item) is int and low <= item <= high else _within(item, low, high)
                for item in items
            ]
        if isinstance(kind, OneOf | Char):
            options = kind.values if isinstance(kind, OneOf) else tuple(kind.charset.chars)
            return [item if item in options else options[0] for item in items]
        low, high = self.value(kind.low, names), self.value(kind.high, names)
        if isinstance(kind, Float):
            return [_float(item, low, high, kind) for item in items]
        return [_string(item, low, high, kind) for item in items]

    def loop(self, statement: For, values: Names, names: Names, depth: int) -> None:
        head, inner = statement.loop, field_names(statement.body)
        lists = {name: values.get(name) or [] for name in inner}
        if isinstance(head, Cases):
            present = max(map(len, lists.values()), default=0)
            low, high = self.value(head.low, names), self.value(head.high, names)
            rounds = range(max(low, min(present, high)))
        else:
            rounds = range(*(self.value(e, names) for e in (head.start, head.stop, head.step)))
        lists = {name: _resized(items, len(rounds)) for name, items in lists.items()}
        if fields := _independent_scalars(statement):
            lists = {name: self.scalars(kind, lists[name], names) for name, kind in fields.items()}
        else:
            for place, index in enumerate(rounds):
                if head.index:
                    names[head.index] = index
                row = {name: items[place] for name, items in lists.items()}
                self.block(statement.body, row, names, depth + 1)
                for name, items in lists.items():
                    items[place] = row[name]
        values.update(lists)
        names.update(lists)

    def branch(self, statement: If | Match, values: Names, names: Names, depth: int) -> None:
        taken: Branch | Arm
        own: tuple[Field, ...] = ()
        if isinstance(statement, If):
            taken = next(
                branch
                for branch in statement.branches
                if branch.condition is None or self.value(branch.condition, names)
            )
        else:
            token = values.get(statement.field.name)
            arms = [arm for arm in statement.arms if arm.values]
            taken = next((arm for arm in arms if token in arm.values), arms[0])
            token = token if token in taken.values else taken.values[0]
            values[statement.field.name] = names[statement.field.name] = token
            self.fields(taken.fields, values, names)
            own = (statement.field, *taken.fields)
        self.block(taken.body, values, names, depth)
        if id(taken) not in self._skipped:
            read = {*(field.name for field in own), *field_names(taken.body)}
            self._skipped[id(taken)] = [f for f in fields_in((statement,)) if f.name not in read]
        for field in self._skipped[id(taken)]:
            values[field.name] = names[field.name] = unread(field, depth)


def _independent_scalars(loop: For) -> dict[str, Scalar]:
    """A loop's fields, if no round's bounds differ from another's: they fit a column at a time."""
    own = {*field_names(loop.body), loop.loop.index}
    kinds: dict[str, Scalar] = {}
    for statement in loop.body:
        if isinstance(statement, For | If | Match | Let):
            return {}
        for field in statement.fields if isinstance(statement, Line) else ():
            kind = field.type
            if isinstance(kind, Array) or (
                not isinstance(kind, OneOf | Char) and own & (kind.low.names | kind.high.names)
            ):
                return {}
            kinds[field.name] = kind
    return kinds


def _resized(items: list[Any], count: int) -> list[Any]:
    if not 0 <= count <= _LONGEST_LIST:
        raise ValueError("no list has this length")
    more = islice(cycle(items or [None]), max(count - len(items), 0))
    return items[:count] + [item.copy() if isinstance(item, list) else item for item in more]


def _within(item: Any, low: int, high: int) -> int:
    number = item(low, high) if callable(item) else item if isinstance(item, int) else 0
    return int(max(low, min(number, high)))


def _float(item: Any, low: Any, high: Any, kind: Float) -> Decimal:
    low, high = Fraction(low), Fraction(high)
    if isinstance(item, Decimal) and low <= Fraction(item) <= high:
        return item
    scale = 10**kind.max_digits
    units = int(Fraction(item) * scale) if isinstance(item, Decimal) else item
    return decimal(_within(units, math.ceil(low * scale), math.floor(high * scale)), kind)


def _string(item: Any, low: int, high: int, kind: Word | Text) -> str:
    letters = item if isinstance(item, str) else ""
    if len(letters) < low:
        letters = (letters or kind.charset.chars[-1]) * (low // max(len(letters), 1) + 1)
        return letters[:low]
    return letters[:high]


def _restore_predicates(layout: Layout, document: Document) -> bool:
    """Apply the `repair` of each predicate that has one. Returns whether anything changed."""
    changed = False
    for claim, columns in layout.predicates:
        first, repair = columns[0], claim.predicate.repair
        if repair is None or any(column.depth != first.depth for column in columns):
            continue
        for path in paths(document, first.field.name, first.depth):
            old = [run_of(column, document, path) for column in columns]
            scalars = {name: _value_at(arg, document, path) for name, arg in claim.scalars.items()}
            if None not in scalars.values() and (new := repair(old, **scalars)) != old:
                changed = True
                if len(new[0]) == len(old[0]):
                    for column, numbers in zip(columns, new, strict=True):
                        column.write(column.runs(document, path)[0], numbers)
                elif (axis := layout.rows_of(first)) and axis.depth == first.depth:
                    keep_rows(document, axis, path, _kept_rows(old, new))
    return changed


def _value_at(expr: Expr, document: Document, path: Path) -> Any:
    """In one round of the loops. None unless it uses only single fields."""
    values = {}
    for name in expr.names:
        value = document.get(name, [])
        for index in path:
            value = value[index] if isinstance(value, list) and index < len(value) else value
        if isinstance(value, list):
            return None
        values[name] = value
    return compile_expression(expr)(values) if values else number(expr)


def _kept_rows(old: Columns, new: Columns) -> list[int]:
    """Where the new rows were among the old."""
    rest = enumerate(zip(*old, strict=False))
    found = (next((i for i, row in rest if row == kept), None) for kept in zip(*new, strict=True))
    return [index for index in found if index is not None]
