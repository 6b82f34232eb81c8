"""Limits on the sum of a column, and on the sum of a size over all cases."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from pctool.spec.infer.form import HIGH, LOW, Case, Field, Row, value_of
from pctool.spec.infer.learn.edits import Pins, Style, TooLarge, spelled
from pctool.spec.infer.learn.probing import Prober
from pctool.spec.infer.learn.ranges import is_bounded
from pctool.spec.infer.learn.sizes import MOST_TOKENS, whole_case
from pctool.spec.infer.source import number_source

_MOST_ROWS = 5_000


def learn_total(prober: Prober, one: Field) -> None:
    form, block = prober.form, prober.form.blocks[one.block]
    if one.kind not in ("int", "word") or not is_bounded(one) or not prober.contexts(one, 1):
        return
    is_bulky = one.is_count or one.kind == "word"
    if form.is_single(one) and form.repeat != "once" and is_bulky:
        claims, most_parts, make = form.totals, form.cases.top, partial(_in_cases, prober, one)
    elif bool(one.count) != bool(block.count) and not (one.arm or one.ends[HIGH].relation):
        counts = _sizes_in(prober, one.count or block.count or "")
        rows = counts[0].top if counts else len(form.tokens(one, prober.cases[0]))
        claims, most_parts = block.after, min(rows, _MOST_ROWS)
        make = partial(_in_column, prober, one, counts)
    else:
        return
    if one.ends[HIGH].constant is None and one.ends[HIGH].relation:
        return
    room = min(one.top * most_parts, MOST_TOKENS) if is_bulky else one.top * most_parts
    if total := _total(prober, [n for n in prober.hints.numbers if 5 < one.top <= n < room], make):
        term = one.name if one.kind == "int" else f"len(each) for each in {one.name}"
        claims.append(f"sum({term}) <= {number_source(str(total))}")


def _total(prober: Prober, totals: list[int], make: Callable[[int], list[Case]]) -> int | None:
    """The one that the sum may reach and not pass."""

    def is_accepted(total: int) -> bool:
        with suppress(TooLarge):
            return prober.oracle.accepts([prober.form.write(make(total))])[0]
        return False

    total = next((total for total in sorted(totals) if not is_accepted(total + 1)), None)
    return total if total and is_accepted(total) else None


def _sizes_in(prober: Prober, expression: str) -> list[Field]:
    return [one for one in prober.form.sizes if one.name in re.findall(r"\w+", expression)]


def _shares(total: int, count: int) -> list[int]:
    return [total // count + (k < total % count) for k in range(count)]


def _in_cases(prober: Prober, one: Field, total: int) -> list[Case]:
    case, styles = prober.contexts(one, 1)[0], [Style.LEAST, Style.COPIED]
    sizes = _shares(total, max(-(-total // one.top), 2, prober.copies))
    made = {}
    for size in sorted(set(sizes)):
        if not (new := whole_case(prober, case, _with_room(prober, one, case, size), styles)):
            raise TooLarge
        made[size] = new
    return [made[size] for size in sizes]


def _with_room(prober: Prober, one: Field, case: Case, size: int) -> Pins:
    """The size, and the least of an earlier one that its bound depends on."""
    relation, values = one.ends[HIGH].relation, prober.form.values(case, len(case))
    for other in _sizes_in(prober, relation or "")[:1]:
        tried = (min(2**power, other.top) for power in range(2, 21))
        roomy = (n for n in tried if value_of(relation or "", values | {other.name: n}) >= size)
        return {other: next(roomy, other.top), one: size}
    return {one: size}


def _in_column(prober: Prober, one: Field, counts: list[Field], total: int) -> list[Case]:
    case = prober.contexts(one, 1)[0]
    for count in counts[:1]:
        rows = min(max(total // one.top + 2, count.ends[LOW].constant or 0), count.top)
        case = prober.editor.refitted(case, {count: rows}, Style.ORDERED, 10 * _MOST_ROWS)
    sizes = iter(_shares(total, len(prober.form.tokens(one, case)) or 1))
    filled = [_filled(one, row, sizes) for row in case[one.block]]
    return [[*case[: one.block], filled, *case[one.block + 1 :]]] * prober.copies


def _filled(one: Field, row: Row, sizes: Iterator[int]) -> Row:
    if one.count:
        return [*row[: one.index], *(spelled(one, next(sizes), t) for t in row[one.index :])]
    size, rest = next(sizes), row[one.index + 1 :]
    if one.is_count:
        start = rest.index("\n") + 1 if "\n" in rest else 0
        rest = rest[:start] + (rest[start:][-1:] or ["1"]) * size
    return [*row[: one.index], spelled(one, size, row[one.index]), *rest]
