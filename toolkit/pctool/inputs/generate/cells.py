"""Asserts on single cells: a letter at a place, a member of a list, a symmetric matrix."""

from typing import Any

from pcgen import Stream
from pctool.inputs.generate.algebra import called, key
from pctool.inputs.generate.steps import Fact, Pin, String
from pctool.inputs.generate.table import Table
from pctool.spec.syntax.expressions import Expr, conjuncts


def pins_of(step: String) -> tuple[Pin, ...]:
    """`s[k] == "x"`, `s[k] != "x"` and `all(c == "x" for c in s)`, perhaps in some rounds only."""
    found = []
    for check in step.checks:
        unless, condition = None, check.expr
        if condition.op == "or" and len(condition.args) == 2:
            unless, condition = condition.args
        if unless is None or step.name not in unless.names:
            found += [_pin(part, unless, step.name) for part in conjuncts(condition)]
    return tuple(pin for pin in found if pin)


def _pin(condition: Expr, unless: Expr | None, name: str) -> Pin | None:
    source, place = None, None
    if called(condition, "all") and condition.args[0].op == "each":
        condition, clause, *more = condition.args[0].args
        source = None if more or len(clause.args) > 1 else clause.args[0]
    if condition.op not in ("==", "!=") or not condition.args[1].is_literal:
        return None
    cell, letter = condition.args
    if cell.op == "index" and source is None:
        source, place = cell.args
    elif cell.op != "name":
        return None
    if source is None or source.op != "name" or source.value != name:
        return None
    if len(str(letter.value)) != 1:
        return None
    return Pin(unless, place, str(letter.value), condition.op == "==")


def apply_pins(step: String, letters: list[str], table: Table, row: int) -> set[int]:
    """Set the pinned letters of one row, and return their places."""
    values = table.row(row) | {step.name: "".join(letters)}
    pinned: set[int] = set()
    for pin in step.pins:
        if pin.unless is not None and table.evaluate(pin.unless, values):
            continue
        places = range(len(letters))
        if pin.place is not None:
            place = table.evaluate(pin.place, values)
            is_inside = place is not None and -len(letters) <= place < len(letters)
            places = range(places[place], places[place] + 1) if is_inside else range(0)
        allowed = [letter for letter in step.alphabet if (letter == pin.letter) == pin.equal]
        for place in places if allowed else ():
            letters[place] = letters[place] if letters[place] in allowed else allowed[0]
            pinned.add(place)
    return pinned


def source_of(name: str, checks: tuple[Fact, ...]) -> Expr | None:
    """The list in `name in list`."""
    for check in checks:
        if check.expr.op == "in":
            item, listed = check.expr.args
            is_it = item.op == "name" and item.value == name and name not in listed.names
            if is_it and listed.type.kind != "str" and not called(listed, "range"):
                return listed
    return None


def picked(source: Expr, table: Table, stream: Stream) -> list[Any]:
    """For each row, a member of the list, or None if it has none."""
    pools = table.column(source)
    ordered = {id(pool): sorted(pool) for pool in pools[:1] if isinstance(pool, set)}
    lists = (ordered.get(id(p)) or (sorted(p) if isinstance(p, set) else p) for p in pools)
    return [stream.pick(pool) if pool else None for pool in lists]


def symmetric_matrix(condition: Expr) -> str | None:
    """The `d` of `all(d[i][j] == d[j][i] ...)`."""
    if not called(condition, "all") or condition.args[0].op != "each":
        return None
    equal = condition.args[0].args[0]
    if equal.op != "==" or any(s.op != "index" or s.args[0].op != "index" for s in equal.args):
        return None
    (d, i, j), (e, k, m) = ((*side.args[0].args, side.args[1]) for side in equal.args)
    is_mirror = (key(d), key(i), key(j)) == (key(e), key(m), key(k))
    return str(d.value) if is_mirror and d.op == "name" else None


def mirrored(rows: list[Any]) -> list[Any]:
    """A square matrix of lists or strings with its upper half copied to the lower."""
    if any(len(row) != len(rows) for row in rows):
        return rows
    halves = [[rows[j][i] for j in range(i)] for i in range(len(rows))]
    joined = ["".join(half) for half in halves] if isinstance(rows[0], str) else halves
    return [left + row[len(left) :] for left, row in zip(joined, rows, strict=True)]
