"""Bounds on sums and counts, read from slacks."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from pctool.inputs.generate import algebra, rounds
from pctool.inputs.generate.algebra import Terms, called, combine, literal, node, test
from pctool.inputs.generate.steps import Fact, Origin, Quota, Repeat
from pctool.spec.syntax.expressions import Expr, Span, Type

_COUNT = Type("int", Span(0))


@dataclass(frozen=True)
class Total:
    """The sum of `weight` over a loop's rounds, and its bounds."""

    weight: Expr
    origin: Origin
    floors: tuple[Expr, ...] = ()
    ceilings: tuple[Expr, ...] = ()


def as_count(condition: Expr) -> Expr:
    """`x in a`, `x not in s` and `any(...)` as bounds on a count or a sum."""
    op, args = condition.op, condition.args
    if op in ("in", "not in") and args[1].op == "name":
        count = node("call", _COUNT, args[1], args[0], value="count")
        return test(">=", count, literal(1)) if op == "in" else test("<=", count, literal(0))
    if called(condition, "any") and args[0].type.items[0].kind == "bool":
        return test(">=", node("call", _COUNT, args[0], value="sum"), literal(1))
    return condition


def totals(slacks: list[Fact], loop: Repeat) -> list[Total]:
    return _gathered(slacks, frozenset(loop.fields), lambda part: _weight(part, loop))


def string_totals(slacks: list[Fact], name: str) -> list[Total]:
    """Bounds on `count(name, x)`, which is their weight."""
    return _gathered(
        slacks, frozenset([name]), lambda part: part if called(part, "count") else None
    )


def _gathered(
    slacks: list[Fact], names: frozenset[str], weigh: Callable[[Expr], Expr | None]
) -> list[Total]:
    found: dict[Hashable, Total] = {}
    for fact in slacks:
        terms, constant = algebra.linear(fact.expr)
        summed = [(factor, weigh(part)) for factor, part in terms if part.names & names]
        weights: Terms = [(factor, weight) for factor, weight in summed if weight is not None]
        if not weights or len(weights) < len(summed):
            continue
        rest = combine([term for term in terms if not term[1].names & names], constant)
        sign = 1 if weights[0][0] > 0 else -1
        weight = combine([(sign * factor, part) for factor, part in weights])
        total = found.get(algebra.key(weight), Total(weight, fact.origin))
        if sign > 0:
            total = replace(total, floors=(*total.floors, combine([(-1, rest)])))
        else:
            total = replace(total, ceilings=(*total.ceilings, rest))
        found[algebra.key(weight)] = total
    return list(found.values())


def _weight(part: Expr, loop: Repeat) -> Expr | None:
    if not called(part, "sum", "count"):
        return None
    found = rounds.element(part.args[0], loop)
    if found is None:
        return None
    value, guards = found.value, list(found.guards)
    if part.value == "count":
        if value.type.kind in ("str", "list"):
            value = node("call", _COUNT, value, part.args[1], value="count")
        else:
            value = test("==", value, part.args[1])
    if len(guards) == 1 and value.is_literal and value.value == 1:
        value = guards.pop()
    for guard in guards:
        value = algebra.either(guard, value, literal(0))
    return value


def as_quota(total: Total, own: frozenset[str]) -> Quota | None:
    """The total as a count of one item in one of the fields `own`."""
    weight = total.weight
    if weight.op != "==" and not called(weight, "count"):
        return None
    holder, item = sorted(weight.args, key=lambda arg: not arg.names & own)
    if holder.op != "name" or holder.value not in own or item.names & own:
        return None
    return Quota(holder.value, item, total.floors, total.ceilings)


def cells_needed(quotas: list[Quota]) -> list[Expr]:
    """Lower bounds on the number of cells that hold all of these."""
    lows = [low for quota in quotas for low in quota.lows]
    firsts = [(1, quota.lows[0]) for quota in quotas if quota.lows and quota.item.is_literal]
    return [*lows, algebra.combine(firsts)] if lows else []
