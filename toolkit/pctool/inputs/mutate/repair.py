"""Turning an edited Document back into a valid input, where that can be done."""

from contextlib import suppress
from typing import Any

from pctool.inputs.mutate.layout import Layout, Path, layout_of, paths
from pctool.inputs.mutate.row_edits import keep_rows, run_of
from pctool.inputs.refit import refit
from pctool.spec.predicates.record import Columns
from pctool.spec.syntax.expressions import Expr, number
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.document import Document
from pctool.spec.validate.evaluate import compile_expression
from pctool.spec.validate.runtime.meter import NO_VALUE, TooCostly
from pctool.spec.validate.validator import InvalidInput, validate
from pctool.spec.validate.writer import write_document

_QUICK_BYTES = 2000


def render(spec: Spec, document: Document) -> bytes | None:
    """The nearest valid input to a document, or None if there is none."""
    # Many edits need no repair, and on a long input that is far quicker to check than to do.
    with suppress(InvalidInput, TypeError, AttributeError, KeyError):
        data = write_document(spec, document)
        if len(data) > _QUICK_BYTES and not validate(spec, data):
            return data
    with suppress(InvalidInput, *NO_VALUE, TooCostly):  # a bound that has no value on this input
        fitted = refit(spec, document)
        if fitted and _restore_predicates(layout_of(spec), fitted):
            fitted = refit(spec, fitted)
        if fitted and not validate(spec, data := write_document(spec, fitted)):
            return data
    return None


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
