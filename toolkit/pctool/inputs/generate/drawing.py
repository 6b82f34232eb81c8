"""Runs the steps of a block over a table, and redraws what fails: a field, then its round."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from pctool.inputs.generate import counting
from pctool.inputs.generate.allotting import allot, traded
from pctool.inputs.generate.cells import mirrored
from pctool.inputs.generate.columns import draw_number, draw_symbol
from pctool.inputs.generate.settings import Settings
from pctool.inputs.generate.steps import (
    Block,
    Budget,
    Choice,
    Compute,
    Number,
    Origin,
    Repeat,
    Step,
    String,
    Symbol,
    names_of,
)
from pctool.inputs.generate.structures import propose
from pctool.inputs.generate.table import Failures, Stuck, Table
from pctool.inputs.generate.words import draw_string

# A redraw ends after this many tries in a row that mend little, or this much effort in them.
_TRIES = 60
_FEWEST_TRIES = 6
_EFFORT = 100_000
_OVERHEAD = 50  # the effort of a step, beside its rows
_HOPELESS_ROWS = 3


def _attempts(failed: Failures, settings: Settings) -> Iterator[int]:
    """Numbers the tries for as long as `failed`, which the caller keeps up, is worth another."""
    attempt, stalled, fewest, since = 0, 0, len(failed), settings.effort
    # Redraws nest, so their tries would multiply: the later the outer one, the fewer it gives.
    tries = max(_FEWEST_TRIES, _TRIES // (1 + settings.attempt // 2))
    while failed and stalled < tries:
        if stalled >= 2 and (settings.effort - since >= _EFFORT or settings.is_weary):
            return
        attempt, stalled = attempt + 1, stalled + 1
        yield attempt
        if len(failed) < fewest * 0.9:
            stalled, fewest, since = 0, len(failed), settings.effort


def fill(block: Block, table: Table, settings: Settings, budgets: tuple[Budget, ...] = ()) -> None:
    """Add the block's columns to the table, or raise Stuck."""
    failed = attempt_block(block, table, settings)
    if not failed:
        return
    own = block.names
    for attempt in _attempts(failed, settings):
        rows = traded(budgets, list(failed), table, settings)
        part = table.select(rows)
        part.columns = {name: column for name, column in part.columns.items() if name not in own}
        with settings.redrawing(attempt):
            still = attempt_block(block, part, settings, whole=False)
        table.place(rows, part, own)
        failed.clear()
        failed.update({rows[row]: origin for row, origin in still.items()})
    if failed:
        raise Stuck(next(iter(failed.values())))


def attempt_block(block: Block, table: Table, settings: Settings, whole: bool = True) -> Failures:
    """Draw each row once. A row that fails is left with holes. Joints need the `whole` loop."""
    unmet = table.failures(block.facts) if block.facts else {}
    if unmet:  # They are on earlier values alone.
        raise Stuck(next(iter(unmet.values())))
    given = set(table.columns)
    for joint in block.joints if whole else ():
        propose(joint, table, settings)
    failed: Failures = {}
    alive, rows = table, list(range(table.size))
    for step in block.steps:
        lost = _persist(step, alive, settings)
        if lost:
            failed.update({rows[row]: origin for row, origin in lost.items()})
            kept = [row for row in range(alive.size) if row not in lost]
            alive, rows = alive.select(kept), [rows[row] for row in kept]
            if not rows:
                break
    own = block.names
    if alive is not table:
        table.place(rows, alive, own)
    table.columns = {n: column for n, column in table.columns.items() if n in own or n in given}
    return failed


def _persist(step: Step, table: Table, settings: Settings) -> Failures:
    failed = _draw(step, table, settings)
    if not failed or isinstance(step, Number | Compute):  # Numbers have tried other values.
        return failed
    names = names_of(step)
    for attempt in _attempts(failed, settings):
        rows = list(failed)
        part = table.select(rows)
        part.columns = {name: column for name, column in part.columns.items() if name not in names}
        with settings.redrawing(attempt):
            still = _draw(step, part, settings)
        table.place(rows, part, names)
        failed.clear()
        failed.update({rows[row]: origin for row, origin in still.items()})
    return failed


def _draw(step: Step, table: Table, settings: Settings) -> Failures:
    settings.effort += table.size + _OVERHEAD
    if isinstance(step, Number):
        return draw_number(step, table, settings)
    if isinstance(step, Symbol):
        return draw_symbol(step, table, settings)
    if isinstance(step, String):
        return draw_string(step, table, settings)
    if isinstance(step, Compute):
        column = table.columns[step.name] = list(table.column(step.value))
        origin = Origin(f"{step.name} = {step.value.text}", None)
        failed = {row: origin for row, value in enumerate(column) if value is None}
    elif isinstance(step, Repeat):
        failed = _draw_loops(step, table, settings)
    else:
        assert isinstance(step, Choice)
        failed = _draw_branches(step, table, settings)
    if not failed or not step.checks:
        return failed or table.failures(step.checks)
    rows = [row for row in range(table.size) if row not in failed]
    return failed | {rows[row]: o for row, o in table.select(rows).failures(step.checks).items()}


def _draw_branches(step: Choice, table: Table, settings: Settings) -> Failures:
    failed: Failures = {}
    results = Table(table.evaluate, {}, table.size)
    results.columns = {name: [unread] * table.size for name, unread in step.unread.items()}
    left, waiting = table, list(range(table.size))
    for condition, block in zip(step.conditions, step.blocks, strict=True):
        taken = [True] * left.size if condition is None else left.column(condition)
        if condition is not None and None in taken:
            origin = Origin(f"if {condition.text}", None)
            failed.update({waiting[row]: origin for row, yes in enumerate(taken) if yes is None})
        here = [row for row, yes in enumerate(taken) if yes]
        if here:
            part, rows = left.select(here), [waiting[row] for row in here]
            try:
                fill(block, part, settings)
                results.place(rows, part, block.names & step.unread.keys())
            except Stuck as stuck:
                failed.update(dict.fromkeys(rows, stuck.origin))
        rest = [row for row, yes in enumerate(taken) if not yes]
        left, waiting = left.select(rest), [waiting[row] for row in rest]
    table.columns.update(results.columns)
    return failed


def _draw_loops(loop: Repeat, table: Table, settings: Settings) -> Failures:
    """One whole loop for each row."""
    failed: Failures = {}
    lists: dict[str, list[Any]] = {name: [[]] * table.size for name in loop.fields}
    counts = table.column(loop.count)
    for row in settings.each_case(table.size) if table.is_cases else range(table.size):
        if len(failed) >= _HOPELESS_ROWS and len(failed) == row:
            failed[row] = failed[0]
            continue
        try:
            for name, values in _rounds(loop, counts[row], table, row, settings).items():
                lists[name][row] = values
        except Stuck as stuck:
            failed[row] = stuck.origin
    table.columns.update(lists)
    return failed


def _rounds(
    loop: Repeat, count: int | None, outer: Table, row: int, settings: Settings
) -> dict[str, list[Any]]:
    if count is None or count < 0:
        raise Stuck(Origin(f"{loop.count.text} >= 0", None))
    if count == 0:
        return {}
    table = Table(outer.evaluate, outer.row(row), count, is_cases=loop.is_cases)
    table.columns[loop.position.value] = list(range(count))
    for quota in loop.quotas:
        counts = counting.resolved([quota], table.evaluate, table.around)
        table.counts.setdefault(quota.name, []).extend(counts)
    if loop.budgets:
        allot(loop, table, settings)
    fill(loop.body, table, settings, loop.budgets)
    table.columns.update({name: mirrored(table.columns[name]) for name in loop.symmetric})
    for names in loop.unique:
        _make_unique(loop, names, table, settings)
    if loop.sort:
        keys = list(zip(*(table.columns[name] for name in loop.sort[0]), strict=True))
        table = table.select(sorted(range(count), key=keys.__getitem__, reverse=loop.sort[1] < 0))
    return gathered(loop, table.columns)


def gathered(loop: Repeat, columns: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """The lists that a loop adds to the block around it."""
    if not loop.items:
        return {name: columns[name] for name in loop.fields}
    members = [columns[item.value] for item in loop.items]
    return {loop.name: members[0] if len(members) == 1 else list(zip(*members, strict=True))}


def _make_unique(loop: Repeat, names: tuple[str, ...], table: Table, settings: Settings) -> None:
    """Redraw the rounds that repeat an earlier one, many times over when few values are left."""

    def keys(source: Table) -> Iterator[tuple[Any, ...]]:
        columns = [source.columns[name] for name in names]
        return zip(
            *([repr(v) for v in c] if isinstance(c[0], list) else c for c in columns), strict=True
        )

    first = {key: row for row, key in reversed(list(enumerate(keys(table))))}
    if len(first) == table.size:
        return
    own, kept = loop.body.names, set(first.values())
    failed = {
        row: loop.checks[0].origin if loop.checks else Origin("distinct", None)
        for row in range(table.size)
        if row not in kept
    }
    for attempt in _attempts(failed, settings):
        copies = min(2**attempt, max(2, table.size // len(failed)))
        rows = list(islice((row for _ in range(copies) for row in failed), 2 * table.size))
        part = table.select(rows)
        part.columns = {name: column for name, column in part.columns.items() if name not in own}
        for share in (b.share for b in loop.budgets if b.soft and b.share in part.columns):
            part.columns[share] = [size + attempt // 2 for size in part.columns[share]]
        with settings.redrawing(2 * attempt - 1):  # always plain
            lost = attempt_block(loop.body, part, settings, whole=False)
        good = [place for place in range(part.size) if place not in lost]
        part, fresh = part.select(good), []
        for place, key in enumerate(keys(part) if good else ()):
            if key not in first and rows[good[place]] in failed:
                del failed[rows[good[place]]]
                first[key] = rows[good[place]]
                fresh.append(place)
        table.place([rows[good[place]] for place in fresh], part.select(fresh), own)
    if failed:
        raise Stuck(next(iter(failed.values())))
