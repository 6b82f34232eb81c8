"""What the asserts around a loop ask of its rounds, and what its rounds ask of earlier values."""

from collections.abc import Iterator
from dataclasses import replace

from pctool.inputs.constraints import per_round, sequences, strings, sums
from pctool.inputs.constraints.structures import with_guesses
from pctool.inputs.rows.steps import (
    Block,
    Change,
    Choice,
    Fact,
    Number,
    Origin,
    Repeat,
    Step,
    String,
    changed_by,
)
from pctool.spec.analysis.algebra import minus, plus, smaller, substitute, times
from pctool.spec.analysis.spans import extreme
from pctool.spec.predicates.record import Edges
from pctool.spec.predicates.registry import claim
from pctool.spec.syntax.expressions import (
    Expr,
    compare,
    conjuncts,
    literal,
    named,
    number,
    structure,
)


def with_condition(loop: Repeat, fact: Fact) -> Repeat:
    """The loop with as much of a condition on its lists built in as can be."""
    if (matrix := strings.symmetric_matrix(fact.expr)) and matrix in loop.body.names:
        return replace(loop, symmetric=(*loop.symmetric, matrix))
    pushed: list[Expr] = []
    if rule := sequences.arrangement(fact.expr, loop.count):
        if names := per_round.columns(rule.lists, loop):
            loop = sequences.arranged(loop, names, rule.distinct, rule.order)
        elif rule.distinct and len(rule.lists) == 1:
            loop = sequences.with_distinct_key(loop, rule.lists[0])
        if rule.start and (item := per_round.element(rule.lists[0], loop)) and not item.guards:
            end = plus(rule.start, loop.count)
            tests = compare(rule.start, "<=", item.value), compare(item.value, "<", end)
            pushed += [replace(item, value=test).condition(loop) for test in tests]
    loop = sequences.with_variety(loop, fact.expr)
    found = claim(fact.expr)
    if found and isinstance(found.shape, Edges) and found.shape.plain:
        edge = per_round.columns(found.lists, loop) or ()
        ends = [step.unknown for name in edge if isinstance(step := loop.body.step(name), Number)]
        if len(ends) == 2 and ends[0].span != ends[1].span:  # No graph is drawn on such columns.
            pushed.append(compare(ends[0], "!=", ends[1]))
            loop = sequences.arranged(loop, edge, True, 0)
    each = per_round.each_round(fact.expr, loop)
    for part in conjuncts(each.value) if each else ():
        assert each is not None
        link = None if each.guards else sequences.link_order(part, loop)
        if link and link[0] == link[1]:
            loop = sequences.arranged(loop, link[:1], bool(link[3]), link[2])
        else:
            pushed.append(replace(each, value=part).condition(loop))
    facts = (*loop.body.facts, *(Fact(part, fact.origin) for part in pushed))
    return replace(loop, body=replace(loop.body, facts=facts))


def classified(loop: Repeat) -> Repeat:
    """The loop with its parent columns and its grid marked."""
    steps = [
        replace(step, is_parent=any(_is_position(high.expr, loop) for high in step.highs))
        if isinstance(step, Number)
        else step
        for step in loop.body.steps
    ]
    steps = [_as_ordered(step, loop) for step in steps]
    row = steps[-1] if len(steps) == 2 and not loop.is_cases else None
    if isinstance(row, String) and row.fixed_length and not row.fixed_length.names & loop.inner:
        steps[-1] = replace(row, in_grid=True)
    return sequences.kept_in_line(replace(loop, body=replace(loop.body, steps=tuple(steps))))


def _as_ordered(step: Step, loop: Repeat) -> Step:
    """`t: int(last + 1, T); last = t` is a sorted column. Drawn freely, it would soon be at T."""
    if not isinstance(step, Number) or step.is_size or step.choices:
        return step
    for action in (each.action for each in loop.body.steps if isinstance(each, Change)):
        if action.kind == "counter" and structure(action.args[0]) == structure(step.unknown):
            last = named(action.state, step.unknown.type)
            for order, bounds in ((1, step.lows), (-1, step.highs)):
                gaps = [number(minus(bound.expr, last)) for bound in bounds]
                if steps := [order * gap for gap in gaps if gap is not None and order * gap >= 0]:
                    return replace(step, order=order, distinct=max(steps) > 0)
    return step


def guessed(block: Block, loop: Repeat) -> Block:
    """A round, or a branch of one, with the structures that no assert names."""
    steps: list[Step] = [
        replace(step, blocks=tuple(guessed(inner, loop) for inner in step.blocks))
        if isinstance(step, Choice)
        else step
        for step in block.steps
    ]
    return replace(with_guesses(block, loop), steps=tuple(steps))


def _is_position(bound: Expr, loop: Repeat) -> bool:
    return number(minus(bound, loop.position)) is not None


def exported(loop: Repeat, needs: list[Fact], origin: Origin) -> Iterator[Fact]:
    """The slacks that a loop needs of the values before it."""
    count, state = loop.count, changed_by(loop)
    for fact in needs:
        names = fact.expr.names - loop.position.names
        if fact.strength != "hard" or names & loop.inner - state:
            continue
        # Of the state, only that before the first round is known.
        for end in [literal(0)] if names & state else [literal(0), plus(count, -1)]:
            slack = substitute(fact.expr, {loop.position.name: end})
            if slack.span.low < 0:
                yield Fact(
                    _unless_empty(slack, count) if count.span.low <= 0 else slack, fact.origin
                )
    yield from (Fact(slack, origin) for slack in sequences.room_for_values(loop))
    yield from sums.room_for_sums(loop, origin)


def _unless_empty(slack: Expr, count: Expr) -> Expr:
    """A slack that says `count <= 0 or slack >= 0`, and that bisection can solve."""
    room = extreme("max", smaller(plus(slack, 1), literal(1)), literal(0))
    return minus(times(literal(count.span.high), room), count)
