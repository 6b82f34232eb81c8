"""The rounds of one loop, held and computed a column at a time, which Python is fast at."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pctool.inputs.generate.steps import Fact, Origin
from pctool.spec.syntax.expressions import Expr
from pctool.spec.validate.evaluate import compile_expression
from pctool.spec.validate.runtime.meter import NO_VALUE, TooCostly

Failures = dict[int, Origin]  # by row
Counts = list[tuple[Any, int, int]]  # an item, and how few and how many of it there may be

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_FEW_ROWS = 8


class Stuck(Exception):
    """Something could not be met with the values drawn before it."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin


class Evaluator:
    """Compiles each expression once. Where one has no value, it gives None."""

    def __init__(self) -> None:
        self._compiled: dict[int, tuple[Expr, Callable[[Mapping[str, Any]], Any]]] = {}

    def __call__(self, expr: Expr, values: Mapping[str, Any]) -> Any:
        if expr.op == "literal":
            return expr.value
        if expr.op == "name":
            return values[expr.value]
        entry = self._compiled.get(id(expr))
        if entry is None:  # Keeping the expression keeps its id from being reused.
            entry = self._compiled[id(expr)] = expr, compile_expression(expr)
        try:
            return entry[1](values)
        except (*NO_VALUE, TooCostly):
            return None


@dataclass
class Table:
    evaluate: Evaluator
    around: dict[str, Any]  # the values that are the same in every row
    size: int
    columns: dict[str, list[Any]] = field(default_factory=dict)
    is_top: bool = False  # the one row outside all loops
    is_cases: bool = False
    counts: dict[str, Counts] = field(default_factory=dict)  # over a whole column

    def varies(self, expr: Expr) -> bool:
        return not expr.names.isdisjoint(self.columns)

    def constant(self, expr: Expr) -> Any:
        return self.evaluate(expr, self.around)

    def column(self, expr: Expr) -> list[Any]:
        if not self.varies(expr):
            return [self.constant(expr)] * self.size
        if expr.op == "name":
            return self.columns[expr.value]
        if self.size > _FEW_ROWS and _is_plain(expr):
            return list(map(_OPERATORS[expr.op], *map(self.column, expr.args)))
        names = [name for name in expr.names if name in self.columns]
        values, results = dict(self.around), []
        for row in zip(*(self.columns[name] for name in names), strict=True):
            values.update(zip(names, row, strict=True))
            results.append(self.evaluate(expr, values))
        return results

    def row(self, row: int) -> dict[str, Any]:
        return self.around | {name: column[row] for name, column in self.columns.items()}

    def failures(self, facts: Iterable[Fact]) -> Failures:
        failed: Failures = {}
        for fact in facts:
            holds = self.column(fact.expr)
            if not all(holds):
                failed = {row: fact.origin for row, ok in enumerate(holds) if not ok} | failed
        return failed

    def select(self, rows: Sequence[int]) -> "Table":
        columns = {name: [column[row] for row in rows] for name, column in self.columns.items()}
        return Table(self.evaluate, self.around, len(rows), columns, self.is_top, self.is_cases)

    def place(self, rows: Sequence[int], source: "Table", names: Iterable[str]) -> None:
        """Copy the rows of `source` into these rows, adding any column that is missing."""
        for name in names:
            if name in source.columns:
                if name not in self.columns:
                    self.columns[name] = [None] * self.size
                column = self.columns[name]
                for row, value in zip(rows, source.columns[name], strict=True):
                    column[row] = value


def _is_plain(expr: Expr) -> bool:
    """Whether it is integer arithmetic that always has a value."""
    if expr.op in ("name", "literal"):
        return expr.type.kind == "int"
    return expr.op in _OPERATORS and all(map(_is_plain, expr.args))
