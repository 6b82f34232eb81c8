"""What the asserts around a loop ask of its rounds, and what its rounds ask of earlier values."""

from collections.abc import Iterator
from dataclasses import replace

from pctool.inputs.generate import algebra, cells, predicates, rounds, sums, variety
from pctool.inputs.generate.algebra import literal, minus, substitute, times, whole
from pctool.inputs.generate.joints import with_guesses
from pctool.inputs.generate.steps import (
    Budget,
    Choice,
    Fact,
    Number,
    Origin,
    Repeat,
    String,
    names_of,
    previous,
)
from pctool.spec.syntax.expressions import UNBOUNDED, Expr, conjuncts


def with_condition(loop: Repeat, fact: Fact, later: frozenset[str]) -> Repeat:
    if fact.expr.names & later:
        return loop
    if (matrix := cells.symmetric_matrix(fact.expr)) and matrix in loop.body.names:
        return replace(loop, symmetric=(*loop.symmetric, matrix))
    rule = predicates.sequence_rule(fact.expr, loop.count)
    names = rule and rounds.columns(rule[0], loop)
    if rule and names:
        loop = predicates.with_sequence(loop, names, rule[1], rule[2])
    loop = variety.with_variety(loop, fact.expr)
    pushed = predicates.permutation_bounds(fact.expr, loop)
    if algebra.called(fact.expr, "simple") and (edge := rounds.columns(fact.expr.args[:2], loop)):
        steps = [predicates.step_named(loop.body, name) for name in edge]
        ends = [step.unknown for step in steps if isinstance(step, Number)]
        if len(ends) == 2 and ends[0].span != ends[1].span:
            pushed.append(algebra.test("!=", *ends))
            loop = replace(loop, unique=(*loop.unique, edge))
    each = rounds.each_round(fact.expr, loop)
    earlier = {previous(name) for name in loop.body.names}
    for part in [*pushed, *(conjuncts(each) if each else ())]:
        if part.names & earlier:
            loop = predicates.with_link(loop, Fact(part, fact.origin))
        else:
            facts = (*loop.body.facts, Fact(part, fact.origin))
            loop = replace(loop, body=replace(loop.body, facts=facts))
    return loop


def with_totals(loop: Repeat, totals: list[sums.Total]) -> tuple[Repeat, list[Fact]]:
    """The loop with a quota or a budget for each total, and the slacks of a round under these."""
    own = loop.body.names
    loops = {
        name for s in loop.body.steps if isinstance(s, Repeat | Choice) for name in names_of(s)
    }
    scale = literal(max([1, *(s.scale for s in loop.body.steps if isinstance(s, Number))]))
    inner: list[Fact] = []
    for total in totals:
        quota = sums.as_quota(total, own - loops | loop.position.names)
        if quota:
            loop = replace(loop, quotas=(*loop.quotas, quota))
            continue
        if total.weight.type.kind == "bool" and total.weight.op not in ("<", "<=", ">", ">="):
            continue
        unit = scale if total.weight.type.kind == "float" else literal(1)
        weight = times(unit, total.weight)
        name = f"{loop.position.value}__share{len(loop.budgets)}"
        floors, ceilings = (
            tuple(times(unit, e) for e in s) for s in (total.floors, total.ceilings)
        )
        least, most = (literal(weight.span.low),), (literal(weight.span.high),)
        budget = Budget(name, f"{name}_due", floors, ceilings, least, most, total.origin)
        loop = replace(loop, budgets=(*loop.budgets, budget))
        share, due = whole(budget.share), whole(budget.due)
        if weight.type.kind == "bool":  # A round that is due one must hold the comparison.
            holds = algebra.test("or", algebra.test("<=", due, literal(0)), weight)
            fails = algebra.test(
                "or", algebra.test(">=", share, literal(1)), algebra.test("not", weight)
            )
            facts = (*loop.body.facts, Fact(holds, total.origin), Fact(fails, total.origin))
            loop = replace(loop, body=replace(loop.body, facts=facts))
        else:
            inner += [
                Fact(minus(share, weight), total.origin),
                Fact(minus(weight, due), total.origin),
            ]
    return loop, inner


def measured(budget: Budget, needs: list[Fact], loop: Repeat) -> Budget:
    """The budget with what one round needs of it and can use of it."""
    inner = predicates.inner_names(loop)
    middle = {loop.position.value: algebra.divided(loop.count, literal(2))}

    def bounds(name: str, sign: int) -> Iterator[Expr]:
        for fact in needs:
            slack = substitute(fact.expr, middle if budget.soft else {})
            if slack.names & inner == {name} and fact.strength != "balancing":
                found = algebra.isolate(slack, whole(name))
                if found and found[0] == sign:
                    yield found[1]

    least, most = bounds(budget.share, 1), bounds(budget.due, -1)
    return replace(budget, least=(*budget.least, *least), most=(*budget.most, *most))


def classified(loop: Repeat) -> Repeat:
    """The loop with its parent columns and its grid marked."""
    steps = tuple(
        replace(step, is_parent=any(_is_position(high.expr, loop) for high in step.highs))
        if isinstance(step, Number)
        else replace(step, blocks=tuple(with_guesses(block, loop) for block in step.blocks))
        if isinstance(step, Choice)
        else step
        for step in loop.body.steps
    )
    loop = replace(loop, body=replace(loop.body, steps=steps))
    last = steps[-1] if len(steps) == 2 and not loop.is_cases else None
    if (
        isinstance(last, String)
        and last.fixed_length
        and not last.fixed_length.names & predicates.inner_names(loop)
    ):
        return predicates.with_step(loop, replace(last, in_grid=True))
    return loop


def _is_position(bound: Expr, loop: Repeat) -> bool:
    return minus(bound, loop.position).is_literal


def exported(loop: Repeat, needs: list[Fact], origin: Origin) -> Iterator[Fact]:
    """The slacks that a loop needs of the values before it."""
    count, inner = loop.count, predicates.inner_names(loop) - loop.position.names
    for fact in needs:
        if fact.strength != "hard" or fact.expr.names & inner:
            continue
        for end in (literal(0), algebra.plus(count, -1)):
            slack = substitute(fact.expr, {loop.position.value: end})
            if slack.span.low >= 0:
                continue
            if count.span.low <= 0:  # With no rounds, nothing is needed.
                slack = _unless_empty(slack, count)
            yield Fact(slack, fact.origin)
    yield from (Fact(slack, origin) for slack in predicates.room_for_distinct(loop))
    yield from (Fact(slack, origin) for slack in variety.room_for_variety(loop))
    yield from _room_for_sums(loop, origin)


def _room_for_sums(loop: Repeat, origin: Origin) -> Iterator[Fact]:
    count = loop.count
    for budget in loop.budgets:
        for least in budget.least:
            for ceiling in budget.ceilings if least.span.low > -UNBOUNDED else ():
                slack = minus(ceiling, times(count, least))
                yield Fact(slack, budget.origin, "soft" if budget.soft else "hard")
        for most in budget.most:
            for floor in budget.floors if most.span.high < UNBOUNDED else ():
                yield Fact(minus(times(count, most), floor), budget.origin)
    for name in dict.fromkeys(quota.name for quota in loop.quotas):
        step = predicates.step_named(loop.body, name)
        width = literal(1)
        if isinstance(step, String):
            width = (
                step.fixed_length
                if step.in_grid and step.fixed_length
                else literal(step.length.span.high)
            )
        for need in sums.cells_needed([quota for quota in loop.quotas if quota.name == name]):
            yield Fact(minus(times(count, width), need), origin)


def _unless_empty(slack: Expr, count: Expr) -> Expr:
    """A slack that says `count <= 0 or slack >= 0`, and that bisection can solve."""
    met = algebra.smaller(algebra.plus(slack, 1), literal(1))
    room = algebra.node("call", whole("", 0, 1).type, met, literal(0), value="max")
    return minus(times(literal(count.span.high), room), count)
