"""Every small case of a spec with `cases`, packed into one file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

from pcgen.scales import last_true
from pctool.inputs.generate.drawing import attempt_block, gathered
from pctool.inputs.generate.ranges import ranges_of, stored, tightest
from pctool.inputs.generate.settings import Settings
from pctool.inputs.generate.steps import (
    Block,
    Choice,
    Compute,
    Number,
    Repeat,
    Step,
    String,
    Symbol,
)
from pctool.inputs.generate.table import Table
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.validator import validate
from pctool.spec.validate.writer import write_document

_MOST_CANDIDATES = 40_000
_FEW_VALUES = 3
_VERTICES = 6  # A range that another field bounds is taken whole up to this width.

Row = dict[str, Any]


class _TooMany(Exception):
    pass


@dataclass
class _Limits:
    largest: int  # of a size
    span: int  # how many values each other field takes
    left: int = _MOST_CANDIDATES

    def spend(self, count: int) -> None:
        self.left -= count
        if self.left < 0:
            raise _TooMany


def exhaustive(spec: Spec, block: Block, top: Table, settings: Settings) -> bytes | None:
    """The small cases, smallest first, as far as the file has room. None if there are none."""
    place, loop = next(
        (i, step)
        for i, step in enumerate(block.steps)
        if isinstance(step, Repeat) and step.is_cases
    )
    if attempt_block(replace(block, steps=block.steps[:place]), top, settings):
        return None
    header = top.row(0)
    room = top.evaluate(loop.count, header)
    cases = _small_cases(loop, Table(top.evaluate, header, 1), room)

    def written(count: int) -> bytes:
        document = header | {name: [case[name] for case in cases[:count]] for name in loop.fields}
        counter = {loop.count.value: count} if loop.count.op == "name" else {}
        return write_document(spec, document | counter)

    def fits(count: int) -> bool:
        return validate(spec, written(count)) is None

    count = min(room, len(cases))
    if not fits(count):
        count = last_true(0, count, fits)
    return written(count) if count and fits(count) else None


def _small_cases(loop: Repeat, around: Table, room: int) -> list[Row]:
    """Sizes grow first, over few values; when they can't, the values widen."""
    found: dict[str, Row] = {}
    limits = _Limits(1, 2)
    stalled = 0
    while len(found) < room and stalled < 8:
        before = len(found)
        try:
            rows = _rows(loop, around.around, 0, around, replace(limits))
        except _TooMany:
            break
        found.update({repr([row[name] for name in loop.fields]): row for row in rows})
        stalled = stalled + 1 if len(found) == before else 0
        limits.largest += 1 + limits.largest // 8
        if limits.span < _FEW_VALUES and limits.largest > 2:
            limits.span += 1
        elif stalled:
            limits.span += 1 + limits.span // 2
    return list(found.values())


def _rows(loop: Repeat, around: Row, position: int, like: Table, limits: _Limits) -> list[Row]:
    """Every round that the loop may have at this position."""
    table = Table(like.evaluate, around | {loop.position.value: position}, 1)
    for budget in loop.budgets:
        table.around[budget.share] = tightest(budget.most, table, False)
        table.around[budget.due] = tightest(budget.least, table, True)
    return _listed(loop.body, table, limits)


def _listed(block: Block, table: Table, limits: _Limits) -> list[Row]:
    if table.failures(block.facts):
        return []
    for step in block.steps:
        options = _options(step, table, limits)
        table = table.select([row for row, each in enumerate(options) for _ in each])
        added = [option for each in options for option in each]
        if not added:
            return []
        table.columns.update({name: [option[name] for option in added] for name in added[0]})
        failed = table.failures(step.checks)
        table = table.select([row for row in range(table.size) if row not in failed])
        if not table.size:
            return []
    own = block.names
    return [{name: table.columns[name][row] for name in own} for row in range(table.size)]


def _options(step: Step, table: Table, limits: _Limits) -> list[list[Row]]:
    """For each row, everything that the step may add to it."""
    rows = range(table.size)
    if isinstance(step, Repeat):
        return [_loops(step, table, row, limits) for row in rows]
    if isinstance(step, Choice):
        return [_branches(step, table, row, limits) for row in rows]
    values: list[Sequence[Any]]
    if isinstance(step, Number):
        values = _numbers(step, table, limits)
    elif isinstance(step, String):
        values = [_strings(step, length, limits) for length in table.columns[step.length.value]]
    elif isinstance(step, Symbol):
        values = [_letters(step.values, limits)] * table.size
    else:
        assert isinstance(step, Compute)
        values = [[value] * (value is not None) for value in table.column(step.value)]
    limits.spend(sum(map(len, values)))
    return [[{step.name: value} for value in each] for each in values]


def _numbers(step: Number, table: Table, limits: _Limits) -> list[Sequence[Any]]:
    ranges, failed = ranges_of(step, table, balance=False)
    near = ranges.near_zero(max(limits.span, limits.largest * step.distinct))
    is_bounded = any(high.expr.names for high in step.highs)
    found: list[Sequence[Any]] = []
    for row, (low, high) in enumerate(zip(ranges.lows, ranges.highs, strict=True)):
        if step.is_size:
            high = min(high, max(low, limits.largest))
        elif not step.choices and not (is_bounded and high - low < _VERTICES):
            low, high = near.lows[row], near.highs[row]
        values = (
            [c for c in step.choices if low <= c <= high] if step.choices else range(low, high + 1)
        )
        found.append([] if row in failed else [stored(step, value) for value in values])
    return found


def _letters(values: Sequence[Any], limits: _Limits) -> Sequence[Any]:
    """A few symbols each have a meaning; of many, the first ones stand for all."""
    solid = [value for value in values if value != " "] or values
    return values if len(values) <= _FEW_VALUES + 1 else solid[: limits.span]


def _strings(step: String, length: int, limits: _Limits) -> list[str]:
    letters = _letters(step.alphabet, limits)
    if length * len(letters) > limits.left or len(letters) ** length > limits.left:
        raise _TooMany
    return ["".join(each) for each in product(letters, repeat=length)]


def _branches(step: Choice, table: Table, row: int, limits: _Limits) -> list[Row]:
    values = table.row(row)
    for condition, block in zip(step.conditions, step.blocks, strict=True):
        if condition is None or table.evaluate(condition, values):
            rows = _listed(block, Table(table.evaluate, values, 1), limits)
            return [
                {name: each.get(name, unread) for name, unread in step.unread.items()}
                for each in rows
            ]
    return []


def _loops(loop: Repeat, table: Table, row: int, limits: _Limits) -> list[Row]:
    values = table.row(row)
    count = table.evaluate(loop.count, values)
    if count is None or count < 0:
        return []
    limits.spend(count)
    rounds = [_rows(loop, values, position, table, limits) for position in range(count)]
    limits.spend(prod(map(len, rounds)))
    own = loop.body.names
    return [
        gathered(loop, {name: [each[name] for each in chosen] for name in own})
        for chosen in product(*rounds)
    ]
