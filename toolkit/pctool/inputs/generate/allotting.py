"""Sharing a bound on a sum among the rounds of a loop, before they are drawn."""

from pcgen import arrays, orders
from pcgen.knobs import Knobs
from pctool.inputs.generate.ranges import tightest
from pctool.inputs.generate.settings import Settings
from pctool.inputs.generate.steps import Budget, Repeat
from pctool.inputs.generate.table import Stuck, Table
from pctool.spec.syntax.expressions import UNBOUNDED


def allot(loop: Repeat, table: Table, settings: Settings) -> None:
    """Give the table each budget's `share` and `due`. Large rounds are large in every budget."""
    order: list[int] = []
    for budget in loop.budgets:
        least, most = tightest(budget.least, table, True), tightest(budget.most, table, False)
        if budget.soft:
            cap = settings.case_size if loop.is_cases and settings.case_size else most
            most = max(least, min(most, cap))
        table.around[budget.share], table.around[budget.due] = most, least
        for name, parts in _parts(budget, least, most, table, loop.label, settings).items():
            order = order or orders.listed(settings.knobs(loop.label), list(range(table.size)))
            table.columns[name] = [parts[place] for place in order]


def traded(
    budgets: tuple[Budget, ...], rows: list[int], table: Table, settings: Settings
) -> list[int]:
    """Move part of an exact sum between pairs of failed rounds, whose shares may be the fault.

    Returns the rounds to draw again, among which is a partner for the odd one out.
    """
    exact = [budget for budget in budgets if {budget.share, budget.due} <= table.columns.keys()]
    if not exact or table.size == 1:
        return rows
    stream, rows = settings.random, rows.copy()
    if len(rows) % 2 and len(rows) < table.size:
        failed = set(rows)
        while (partner := stream.integer(0, table.size - 1)) in failed:
            pass
        rows.append(partner)
    stream.shuffle(rows)
    for budget in exact:
        shares, dues = table.columns[budget.share], table.columns[budget.due]
        least, most = table.around[budget.due], table.around[budget.share]
        for giver, taker in zip(rows[::2], rows[1::2], strict=False):
            amount = stream.integer(
                -min(dues[taker] - least, most - shares[giver]),
                min(dues[giver] - least, most - shares[taker]),
            )
            for column in (shares, dues):
                column[giver] -= amount
                column[taker] += amount
    return sorted(rows)


def _parts(
    budget: Budget, least: int, most: int, table: Table, label: str, settings: Settings
) -> dict[str, list[int]]:
    """Ascending shares and dues, where the bounds of one round don't already see to them."""
    count = table.size
    ceiling = tightest(budget.ceilings, table, False) if budget.ceilings else count * most
    floor = tightest(budget.floors, table, True) if budget.floors else count * least
    if budget.soft:
        ceiling = max(ceiling, count * least)
    if max(floor, count * least) > min(ceiling, count * most):
        raise Stuck(budget.origin)
    if least <= -UNBOUNDED or (ceiling >= count * most and floor <= count * least):
        return {}
    knobs = Knobs(settings, label, "listing", {"listing": "ordered"})
    if ceiling >= count * most:
        return {budget.due: arrays.partition(knobs, floor, count, least, most)}
    shares = arrays.partition(knobs, ceiling, count, least, most)
    if floor <= count * least:
        return {budget.share: shares}
    owed, spare, dues = floor - count * least, ceiling - count * least, []
    for share in shares:
        extra = -(-owed * (share - least) // spare) if spare else 0
        owed, spare = owed - extra, spare - (share - least)
        dues.append(least + extra)
    return {budget.share: shares, budget.due: dues}
