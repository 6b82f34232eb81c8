"""What a fact about state asks of the steps before it, and the members that fields are to be."""

import math
from collections.abc import Iterator
from dataclasses import astuple, replace

from pctool.inputs.rows.steps import (
    Block,
    Change,
    Choice,
    Declare,
    Fact,
    Leaf,
    Member,
    Number,
    Repeat,
    Require,
    Step,
    changed_by,
    walk_steps,
)
from pctool.spec.analysis import algebra
from pctool.spec.analysis.algebra import either, minus, plus, times
from pctool.spec.analysis.spans import extreme
from pctool.spec.syntax.expressions import (
    Arithmetic,
    Call,
    Collection,
    Compare,
    Contains,
    Expr,
    Name,
    Not,
    Query,
    compare,
    literal,
    subexpressions,
)
from pctool.spec.syntax.types import ANY_LENGTH, BOOL, UNBOUNDED, Span, Type

_SIZE = Type("int", ANY_LENGTH)


def before(expr: Expr, step: Declare | Change) -> Expr | None:
    """An expression after a step, in terms of the values before it. None if it can't be told."""
    if isinstance(step, Change) and step.action.kind == "counter":
        return algebra.substitute(expr, {step.name: step.action.args[0]})
    if isinstance(step, Declare) and step.state.kind == "counter":
        return algebra.substitute(expr, {step.name: step.state.args[0]})
    queries = [p for p in subexpressions(expr) if isinstance(p, Query) and p.state == step.name]
    size = _size_after(step, queries[0]) if all(q.op == "len" for q in queries) else None
    return size and algebra.rewrite(expr, lambda part: size if part in queries else None)


def _size_after(step: Declare | Change, size: Query) -> Expr | None:
    if isinstance(step, Declare):
        kind, args = step.state.kind, step.state.args
        if kind == "union_find" or not args:
            return args[0] if args else literal(0)
        return None if kind == "set" else Call("len", args, type=Type("int", args[0].span))
    action = step.action
    has = replace(size, op="same" if action.op == "union" else "has", args=action.args, type=BOOL)
    match action.op:
        case "add":
            return plus(size, either(has, literal(0), literal(1)) if action.kind == "set" else 1)
        case "discard":
            return minus(size, either(has, literal(1), literal(0)))
        case "union":
            return minus(size, either(has, literal(0), literal(1)))
    return literal(0) if action.op == "clear" else plus(size, -1)


def needs_of(expr: Expr) -> Iterator[Expr]:
    """Slacks on sizes, without which a value is undefined or a condition is false."""
    least, query = 2, _apart(expr)
    if isinstance(expr, Query) and expr.op in ("has", "top", "min", "max"):
        least, query = 1, expr
    if query:
        yield plus(replace(query, op="len", args=(), type=_SIZE), -least)
    elif isinstance(expr, Compare | Arithmetic):
        sides = (side for side in (expr.left, expr.right) if side.type.kind != "bool")
        yield from (slack for side in sides for slack in needs_of(side))


def _apart(condition: Expr) -> Query | None:
    """The union-find in which a condition wants two vertices in different components."""
    match condition:
        case Not(Query(op="same") as query):
            return query
        case Compare("!=", Query(op="find") as query, Query(op="find") as other):
            return replace(query, op="same", args=query.args + other.args)
    return None


def joins_components(first: Number, second: Number, block: Block) -> bool:
    """Whether two fields are an edge that a union-find is asked about, and then given."""
    names = {first.name, second.name}
    asked = [part for check in second.checks for part in subexpressions(check.expr)]
    states = {p.state for p in asked if isinstance(p, Query) and p.op in ("same", "find")}
    actions = [step.action for step in block.steps if isinstance(step, Change)]
    unions = [action.args for action in actions if action.state in states]
    return any(names <= u.names | v.names for u, v in unions) or any(
        names == query.names - {query.state} for c in second.checks if (query := _apart(c.expr))
    )


def with_members(block: Block) -> Block:
    """The block with a pool for each field that a check wants in a list or a container."""
    members: dict[str, Member] = {}
    order = [step.name for step in block.steps if isinstance(step, Leaf)]
    for step in (step for step in block.steps if isinstance(step, Leaf)):
        for item, pool in filter(None, (_membership(c.expr, step.name) for c in step.checks)):
            parts = item.members if isinstance(item, Collection) else (item,)
            own = {
                p.name: i for i, p in enumerate(parts) if isinstance(p, Name) and p.name in order
            }
            if (
                len(own) == len(parts)
                and pool.names.isdisjoint(own)
                and not own.keys() & members.keys()
            ):
                first, is_tuple = min(own, key=order.index), isinstance(item, Collection)
                members |= {
                    n: Member(pool, i if is_tuple else None, n == first) for n, i in own.items()
                }
    steps = (
        replace(s, member=members[s.name]) if isinstance(s, Leaf) and s.name in members else s
        for s in block.steps
    )
    return replace(block, steps=tuple(steps))


def _membership(condition: Expr, name: str) -> tuple[Expr, Expr] | None:
    """An item, and the list or the query that gives what it may be."""
    match condition:
        case Contains(_, Call("range")):
            return None
        case Contains(item, pool, False) if pool.type.kind != "str":
            return item, pool
        case Query(op="has", args=(item,)):
            return item, replace(condition, op="items", args=())
        case Query(op="same", args=(u, v)):
            item, other = (u, v) if name in u.names else (v, u)
            return item, replace(condition, args=(other,))
    return None


def growth(steps: tuple[Step, ...], state: str) -> Span:
    """By how much the steps change a counter, or the size of a container."""
    low = high = 0
    for step in (step for step in steps if state in changed_by(step)):
        change = Span()
        if isinstance(step, Choice):
            spans = [growth(block.steps, state) for block in step.blocks]
            change = Span(min(s.low for s in spans), max(s.high for s in spans))
        elif isinstance(step, Repeat):
            each = algebra.whole("", *astuple(growth(step.body.steps, state)))
            change = times(step.count, each).span
        elif isinstance(step, Change):
            kind = step.action.kind
            size = (
                algebra.whole(state) if kind == "counter" else Query(state, kind, "len", type=_SIZE)
            )
            change = minus(before(size, step) or size, size).span
        low, high = low + change.low, high + change.high
    return Span(max(low, -UNBOUNDED), min(high, UNBOUNDED))


def with_foresight(loop: Repeat, after: list[Fact], paced: bool) -> Repeat:
    """The loop with each round made to leave room for those that follow.

    A slack on the state at its end, such as `len(stack) == 0`, must stay within reach. With
    `paced`, a total that only grows uses up its limit evenly and not in the first rounds.
    """
    steps, left = loop.body.steps, plus(minus(loop.count, loop.position), -1)
    last = max((i for i, step in enumerate(steps) if changed_by(step)), default=len(steps))
    final = _slacks_of(steps[last:]) if loop.count.span.high > 1 else []
    added: list[Fact] = []
    for fact in (*after, *final):
        if (
            (found := _gain(fact, loop))
            and found[1] < UNBOUNDED
            and (fact in after or found[1] < 0)
        ):
            slack = plus(fact.expr, times(literal(found[1]), left))
            added.append(replace(fact, expr=compare(slack, ">=", literal(0))))
    anywhere = _slacks_of(tuple(step for step, inner in walk_steps(loop.body) if not inner))
    for fact in (*after, *anywhere) if paced else ():
        if (found := _gain(fact, loop)) and isinstance(total := found[0], Name) and found[1] <= 0:
            limit = algebra.substitute(fact.expr, {total.name: literal(0)})
            kept = algebra.divided(times(limit, left), extreme("max", loop.count, literal(1)))
            added.append(Fact(compare(fact.expr, ">=", kept), fact.origin, "soft"))
    body = replace(loop.body, steps=(*steps, *(Require(fact=fact) for fact in added)))
    return replace(loop, body=body)


def _slacks_of(steps: tuple[Step, ...]) -> list[Fact]:
    facts = [step.fact for step in steps if isinstance(step, Require)]
    return [replace(fact, expr=slack) for fact in facts for slack in algebra.slacks(fact.expr)]


def _gain(slack: Fact, loop: Repeat) -> tuple[Expr, int] | None:
    """The one counter or size by which a slack varies, and the most that a round adds to it."""
    varying = [term for term in algebra.linear(slack.expr)[0] if term[1].names & loop.inner]
    match varying:
        case [(factor, Name(state) | Query(state, _, "len") as measure)] if (
            slack.strength == "hard"
        ):
            span = growth(loop.body.steps, state)
            if state in changed_by(loop):
                return measure, math.ceil(max(factor * span.low, factor * span.high))
    return None
