"""Sharing a bound on a sum among the rounds of a loop, before they are drawn."""

from pcgen import Stream, arrays, orders
from pcgen.knobs import Knobs
from pctool.inputs.generate.draw.settings import Settings
from pctool.inputs.rows.interpreter import Rounds, Stuck
from pctool.inputs.rows.steps import Budget, Repeat, changed_by
from pctool.inputs.rows.values import Values, range_of
from pctool.spec.syntax.types import UNBOUNDED


def allotted(loop: Repeat, count: int, values: Values, settings: Settings) -> dict[str, list[int]]:
    """Each round's `share` and `due` of each budget. Large rounds are large in every budget."""
    columns: dict[str, list[int]] = {}
    order: list[int] = []
    for budget in loop.budgets:
        least, most = range_of(budget.each, values)
        if budget.soft:
            cap = settings.case_size if loop.is_cases and settings.case_size else most
            most = max(least, min(most, cap))
        columns |= {budget.share: [most] * count, budget.due: [least] * count}
        for name, parts in _parts(budget, least, most, count, values, loop.label, settings).items():
            if parts[0] == parts[-1]:
                columns[name] = parts
                continue
            order = order or orders.listed(settings.knobs(loop.label), list(range(count)))
            columns[name] = [parts[place] for place in order]
    return columns


def partner(loop: Repeat, row: int, count: int, stream: Stream) -> int | None:
    """A round to trade with: a later one, or else one that can be made again."""
    if count == 1 or all(budget.soft for budget in loop.budgets):
        return None
    if row + 1 < count:
        return stream.integer(row + 1, count - 1)
    has_memory = changed_by(loop) or any(step.unique for step in loop.body.steps)
    return None if has_memory else stream.integer(0, row - 1)


def trade(rounds: Rounds, row: int, other: int | None, attempt: int, stream: Stream) -> None:
    """Change a failed round's shares, which may be at fault, and keep each sum as it is."""
    for budget in rounds.loop.budgets:
        shares, dues = rounds.columns[budget.share], rounds.columns[budget.due]
        if budget.soft:
            shares[row] += attempt > 2
        elif other is not None:
            least, most = range_of(budget.each, rounds.values)
            sides = [(shares, budget.total.highs), (dues, budget.total.lows)]
            bounded = [column for column, ends in sides if ends]
            low = max(max(least - c[row], c[other] - most) for c in bounded)
            high = min(min(most - c[row], c[other] - least) for c in bounded)
            amount = stream.integer(low, high) if low <= high and least > -UNBOUNDED else 0
            for column in bounded:
                column[row] += amount
                column[other] -= amount


def _parts(
    budget: Budget,
    least: int,
    most: int,
    count: int,
    values: Values,
    label: str,
    settings: Settings,
) -> dict[str, list[int]]:
    """Ascending shares and dues, where the bounds of one round don't already see to them."""
    floor, ceiling = range_of(budget.total, values)
    floor = floor if budget.total.lows else count * least
    ceiling = ceiling if budget.total.highs else count * most
    if budget.soft:
        ceiling = max(ceiling, count * least)
    if max(floor, count * least) > min(ceiling, count * most):
        raise Stuck(budget.origin)
    if least <= -UNBOUNDED or (ceiling >= count * most and floor <= count * least):
        return {}
    if ceiling == count * least:
        return {budget.share: [least] * count}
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
