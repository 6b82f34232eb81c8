"""Sharing a bound on a sum among the rounds of a loop, before they are drawn."""

from pcgen import arrays, orders
from pcgen.knobs import Knobs
from pctool.spec.expressions import UNBOUNDED
from pctool.spec.generate.ranges import tightest
from pctool.spec.generate.settings import Settings
from pctool.spec.generate.steps import Budget, Repeat
from pctool.spec.generate.table import Stuck, Table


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
