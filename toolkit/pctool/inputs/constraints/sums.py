"""Bounds on sums and counts, as quotas and as budgets that a loop's rounds share."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from pctool.inputs.constraints import per_round
from pctool.inputs.constraints.logic import any_of, negation
from pctool.inputs.rows.steps import (
    Bounds,
    Budget,
    Fact,
    Leaf,
    Number,
    Origin,
    Quota,
    Repeat,
    String,
    walk_steps,
)
from pctool.spec.analysis import algebra
from pctool.spec.analysis.algebra import combine, minus, times, whole
from pctool.spec.syntax.expressions import (
    Call,
    Compare,
    Contains,
    Expr,
    Name,
    compare,
    literal,
    number,
    structure,
)
from pctool.spec.syntax.types import UNBOUNDED, Span, Type

_COUNT = Type("int", Span(0))


@dataclass(frozen=True)
class Total:
    """The sum of `weight` over a loop's rounds, and its bounds."""

    weight: Expr
    origin: Origin
    bounds: Bounds


def as_count(condition: Expr) -> Expr:
    """`x in a`, `x not in s` and `any(...)` as bounds on a count or a sum."""
    match condition:
        case Contains(item, Name() as listed, negated) if listed.type.kind != "set":
            count = Call("count", (listed, item), type=_COUNT)
            return compare(count, "<=", literal(0)) if negated else compare(count, ">", literal(0))
        case Call("any", (listed,)) if listed.type.items[0].kind == "bool":
            return compare(Call("sum", (listed,), type=_COUNT), ">", literal(0))
    return condition


def string_quotas(slacks: list[Fact], name: str) -> list[Quota]:
    """Bounds on `count(name, x)`."""
    own = frozenset([name])
    totals = _gathered(slacks, own, lambda part: part if isinstance(part, Call) else None)
    return [quota for total in totals if (quota := _as_quota(total, own))]


def cells_needed(quotas: list[Quota]) -> list[Expr]:
    """Lower bounds on the number of cells that hold all of these."""
    lows = [low for quota in quotas for low in quota.count.lows]
    firsts = [(1, q.count.lows[0]) for q in quotas if q.count.lows and not q.item.names]
    return [*lows, combine(firsts)] if lows else []


def with_totals(loop: Repeat, slacks: list[Fact]) -> tuple[Repeat, list[Fact]]:
    """The loop with a quota or a budget for each total, and the slacks of a round under these."""
    leaves = frozenset(step.name for step in loop.body.steps if isinstance(step, Leaf))
    scales = [step.scale for step, _ in walk_steps(loop.body) if isinstance(step, Number)]
    inner: list[Fact] = []
    for total in _gathered(slacks, frozenset(loop.fields), partial(_weight, loop=loop)):
        if quota := _as_quota(total, leaves, loop.inner):
            loop = replace(loop, quotas=(*loop.quotas, quota))
            continue
        is_test = total.weight.type.kind == "bool"
        unit = literal(max(scales, default=1) if total.weight.type.kind == "float" else 1)
        weight = times(unit, total.weight)
        name = f"{loop.position.name}__share{len(loop.budgets)}"
        floors, ceilings = (
            tuple(times(unit, end) for end in ends)
            for ends in (total.bounds.lows, total.bounds.highs)
        )
        each = Bounds((literal(weight.span.low),), (literal(weight.span.high),))
        budget = Budget(name, f"{name}_due", Bounds(floors, ceilings), each, total.origin)
        share, due, facts = whole(budget.share), whole(budget.due), loop.body.facts
        if is_test:  # A round that is due one must pass the test, and one with no share fail it.
            passes = any_of(compare(due, "<=", literal(0)), weight)
            fails = any_of(compare(share, ">=", literal(1)), negation(weight))
            facts += (Fact(passes, total.origin), Fact(fails, total.origin))
        else:
            inner += [Fact(s, total.origin) for s in (minus(share, weight), minus(weight, due))]
        loop = replace(loop, budgets=(*loop.budgets, budget), body=replace(loop.body, facts=facts))
    return loop, inner


def measured(budget: Budget, needs: list[Fact], loop: Repeat) -> Budget:
    """The budget with what one round needs of it and can use of it."""
    middle = {loop.position.name: algebra.divided(loop.count, literal(2))}

    def bounds(name: str, sign: int) -> Iterator[Expr]:
        for fact in needs:
            slack = algebra.substitute(fact.expr, middle if budget.soft else {})
            if slack.names & loop.inner == {name} and fact.strength != "balancing":
                found = algebra.isolate(slack, whole(name))
                if found and found[0] == sign:
                    yield found[1]

    least, most = bounds(budget.share, 1), bounds(budget.due, -1)
    return replace(budget, each=Bounds((*budget.each.lows, *least), (*budget.each.highs, *most)))


def room_for_sums(loop: Repeat, origin: Origin) -> Iterator[Fact]:
    count = loop.count
    for budget in loop.budgets:
        for least in budget.each.lows:
            for ceiling in budget.total.highs if least.span.low > -UNBOUNDED else ():
                slack = minus(ceiling, times(count, least))
                yield Fact(slack, budget.origin, "soft" if budget.soft else "hard")
                if not (budget.soft or loop.is_cases or ceiling.names & count.names):
                    # With the most rounds that a sum has room for, all of them would be alike.
                    yield Fact(minus(slack, times(count, least)), budget.origin, "balancing")
        for most in budget.each.highs:
            for floor in budget.total.lows if most.span.high < UNBOUNDED else ():
                yield Fact(minus(times(count, most), floor), budget.origin)
    for name in dict.fromkeys(quota.name for quota in loop.quotas):
        step = loop.body.step(name)
        width: Expr = literal(1)
        if isinstance(step, String):
            width = (step.in_grid and step.fixed_length) or literal(step.length.span.high)
        for need in cells_needed([quota for quota in loop.quotas if quota.name == name]):
            yield Fact(minus(times(count, width), need), origin)


def _gathered(
    slacks: list[Fact], names: frozenset[str], weigh: Callable[[Expr], Expr | None]
) -> list[Total]:
    found: dict[Hashable, Total] = {}
    for fact in (fact for fact in slacks if fact.strength == "hard"):
        terms, constant = algebra.linear(fact.expr)
        summed = [(factor, weigh(part)) for factor, part in terms if part.names & names]
        weights = [(factor, weight) for factor, weight in summed if weight is not None]
        if not weights or len(weights) < len(summed):
            continue
        rest = combine([term for term in terms if not term[1].names & names], constant)
        sign = 1 if weights[0][0] > 0 else -1
        weight = combine([(sign * factor, part) for factor, part in weights])
        total = found.get(structure(weight), Total(weight, fact.origin, Bounds()))
        lows, highs = total.bounds.lows, total.bounds.highs
        bounds = Bounds((*lows, combine([(-1, rest)])), highs)
        found[structure(weight)] = replace(
            total, bounds=bounds if sign > 0 else Bounds(lows, (*highs, rest))
        )
    return list(found.values())


def _weight(part: Expr, loop: Repeat) -> Expr | None:
    if not isinstance(part, Call) or part.function not in ("sum", "count"):
        return None
    found = per_round.element(part.args[0], loop)
    if found is None or any(arg.names.intersection(loop.fields) for arg in part.args[1:]):
        return None
    value, guards = found.value, list(found.guards_in(loop))
    if part.function == "count":
        if value.type.kind in ("str", "list"):
            value = Call("count", (value, part.args[1]), type=_COUNT)
        else:
            value = compare(value, "==", part.args[1])
    if guards and number(value) == 1:
        value = guards.pop()
    for guard in reversed(guards):
        value = algebra.either(guard, value, literal(0))
    return value


def _as_quota(
    total: Total, own: frozenset[str], varying: frozenset[str] = frozenset()
) -> Quota | None:
    """The total as a count of one item in one of the fields `own`."""
    match total.weight:
        case Compare("==", Name(name), item) | Call("count", (Name(name), item)) if name in own:
            pass
        case Compare("==", item, Name(name)) if name in own:
            pass
        case _:
            return None
    return None if item.names & (own | varying) else Quota(name, item, total.bounds)
