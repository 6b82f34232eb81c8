"""Bounds on how many different values a column has, as in `len(set(u)) == n`."""

from collections.abc import Iterator
from dataclasses import replace

from pcgen import Stream
from pctool.inputs.generate import algebra, predicates, rounds
from pctool.inputs.generate.algebra import called, minus, plus
from pctool.inputs.generate.ranges import Ranges, tightest
from pctool.inputs.generate.steps import Number, Repeat
from pctool.inputs.generate.table import Table
from pctool.spec.syntax.expressions import Expr, subexpressions

_VARIETY = algebra.whole("__variety")


def with_variety(loop: Repeat, condition: Expr) -> Repeat:
    """The loop with the condition given to the column whose different values it counts."""
    counted = next((part for part in subexpressions(condition) if _is_variety(part)), None)
    names = counted and rounds.columns(counted.args[0].args, loop)
    step = predicates.step_named(loop.body, names[0]) if names and len(names) == 1 else None
    if not counted or not isinstance(step, Number) or step.distinct or step.digits or step.choices:
        return loop
    key = algebra.key(counted)
    plain = algebra.rewrite(condition, lambda part: _VARIETY if algebra.key(part) == key else None)
    for slack in algebra.slacks(rounds.with_lengths(plain, loop)):
        found = algebra.isolate(slack, _VARIETY)
        if found is None or found[1].names & set(loop.fields):
            continue
        if found[0] > 0:
            step = replace(step, fewest_values=(*step.fewest_values, found[1]))
        else:
            step = replace(step, most_values=(*step.most_values, found[1]))
    return predicates.with_step(loop, step)


def _is_variety(part: Expr) -> bool:
    return called(part, "len") and called(part.args[0], "set")


def room_for_variety(loop: Repeat) -> Iterator[Expr]:
    """Slacks: there are rounds enough, and values enough, for so many different ones."""
    for step in (step for step in loop.body.steps if isinstance(step, Number)):
        lows, highs = predicates.envelope(step, loop)
        widths = [plus(minus(high, low), 1) for low in lows for high in highs]
        for fewest in step.fewest_values:
            yield from (minus(room, fewest) for room in (loop.count, *widths))


def varied(
    step: Number, values: list[int], ranges: Ranges, table: Table, stream: Stream
) -> list[int]:
    """The column with as few rows changed as it takes, so that its shape survives."""
    firsts = {value: row for row, value in reversed(list(enumerate(values)))}
    most = tightest(step.most_values, table, False) if step.most_values else len(firsts)
    fewest = tightest(step.fewest_values, table, True) if step.fewest_values else 0
    if 0 < most < len(firsts):
        ascending = sorted(firsts)
        size = len(ascending)
        kept = [ascending[place] for place in stream.sample(most, 0, size - 1)]
        merged = {value: kept[place * most // size] for place, value in enumerate(ascending)}
        values = [merged[value] for value in values]
    elif len(firsts) < fewest:
        low, high = ranges.envelope
        drawn = stream.sample(min(fewest, high - low + 1), low, high)
        unused = [value for value in drawn if value not in firsts]
        repeats = [row for row, value in enumerate(values) if firsts[value] != row]
        stream.shuffle(unused)
        stream.shuffle(repeats)
        values = values.copy()
        for row, value in zip(repeats[: fewest - len(firsts)], unused, strict=False):
            values[row] = value
    if step.order:
        values = sorted(values, reverse=step.order < 0)
    return ranges.clamped(values)
