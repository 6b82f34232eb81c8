"""Recognizes the asserts that are built directly, and works out the room that they need."""

from collections.abc import Iterator
from dataclasses import replace

from pctool.inputs.generate import algebra, rounds
from pctool.inputs.generate.algebra import called, literal, minus, plus, times
from pctool.inputs.generate.regexes import length_range
from pctool.inputs.generate.steps import (
    Block,
    Fact,
    Number,
    Repeat,
    Step,
    String,
    Symbol,
    previous,
)
from pctool.spec.syntax.expressions import Expr

_SHORT_WORD = 12  # Longer words are too many to run out.


def sequence_rule(condition: Expr, length: Expr) -> tuple[tuple[Expr, ...], bool, int] | None:
    """The lists of this length that a condition is on, if it makes them distinct, their order."""
    args = condition.args
    if called(condition, "distinct"):
        return args, True, 0
    if called(condition, "permutation"):
        return args[:1], True, 0
    if called(condition, "increasing", "nondecreasing"):
        return args, condition.value == "increasing", 1
    if condition.op == "==":
        for one, other in (args, args[::-1]):
            if called(one, "sorted") and algebra.key(one.args[0]) == algebra.key(other):
                return (other,), False, -1 if one.args[1].value else 1
            if called(one, "len") and called(one.args[0], "set"):
                listed = one.args[0].args[0]
                if called(other, "len") or algebra.key(other) == algebra.key(length):
                    return (listed,), True, 0
    return None


def neighbour_order(link: Expr) -> tuple[str, str, int] | None:
    """(a, b, gap) if the link says that a + gap <= b, for variables a and b."""
    found = algebra.slacks(link)
    if len(found) != 1:
        return None
    terms, constant = algebra.linear(found[0])
    signs = {factor: part.value for factor, part in terms if part.op == "name"}
    if len(terms) != 2 or set(signs) != {1, -1} or not -1 <= constant <= 0:
        return None
    return signs[-1], signs[1], int(constant < 0)


def step_named(block: Block, name: str) -> Step | None:
    return next((step for step in block.steps if step.name == name), None)


def with_step(loop: Repeat, changed: Step) -> Repeat:
    steps = tuple(changed if step.name == changed.name else step for step in loop.body.steps)
    return replace(loop, body=replace(loop.body, steps=steps))


def with_sequence(loop: Repeat, names: tuple[str, ...], distinct: bool, order: int) -> Repeat:
    step = step_named(loop.body, names[0])
    if len(names) == 1 and isinstance(step, Number) and not step.is_size and not step.choices:
        changed = replace(step, distinct=distinct or step.distinct, order=order or step.order)
        return with_step(loop, changed)
    unique = (*loop.unique, names) if distinct else loop.unique
    return replace(loop, unique=unique, sort=(names, order) if order else loop.sort)


def with_link(loop: Repeat, link: Fact) -> Repeat:
    """The loop with a condition between neighbouring rounds given to the step that can meet it."""
    found = neighbour_order(link.expr)
    if found and found[0] == previous(found[1]):
        return with_sequence(loop, (found[1],), bool(found[2]), 1)
    if found and found[1] == previous(found[0]):
        return with_sequence(loop, (found[0],), bool(found[2]), -1)
    for step in reversed(loop.body.steps):
        if step.name in link.expr.names and isinstance(step, Number):
            return with_step(loop, replace(step, links=(*step.links, link)))
        if {step.name, previous(step.name)} & link.expr.names:
            break
    return loop


def inner_names(loop: Repeat) -> frozenset[str]:
    shares = {name for budget in loop.budgets for name in (budget.share, budget.due)}
    return loop.body.names | shares | loop.position.names


def envelope(step: Number, loop: Repeat) -> tuple[tuple[Expr, ...], tuple[Expr, ...]]:
    """The bounds of a column that are the same in every round."""
    inner, span = inner_names(loop), step.unknown.span

    def outer(bounds: tuple[Fact, ...]) -> Iterator[Expr]:
        return (b.expr for b in bounds if b.strength == "hard" and not b.expr.names & inner)

    lows, highs = tuple(outer(step.lows)), tuple(outer(step.highs))
    return lows or (literal(span.low),), highs or (literal(span.high),)


def _variety(name: str, loop: Repeat) -> list[Expr]:
    """Upper bounds on how many different values a column can have."""
    step = step_named(loop.body, name)
    if isinstance(step, Symbol):
        return [literal(len(step.values))]
    if isinstance(step, Number):
        if step.choices:
            return [literal(len(step.choices))]
        lows, highs = envelope(step, loop)
        widths = [minus(high, low) for low in lows for high in highs]
        return [plus(times(literal(step.scale), width), 1) for width in widths]
    if isinstance(step, String):
        letters, span = len(step.alphabet), step.length.span
        if step.fixed_length is not None and not step.fixed_length.names & inner_names(loop):
            length = algebra.smaller(step.fixed_length, literal(64))
            return [algebra.node("**", literal(letters**64).type, literal(letters), length)]
        if span.high <= _SHORT_WORD:
            return [literal(sum(letters**length for length in range(span.low, span.high + 1)))]
    return []


def room_for_distinct(loop: Repeat) -> Iterator[Expr]:
    """Slacks: a loop has no more rounds than there are different values."""
    singles = [
        (step.name,) for step in loop.body.steps if isinstance(step, Number) and step.distinct
    ]
    for names in (*singles, *loop.unique):
        products = [literal(1)]
        for name in names:
            products = [
                times(product, more) for product in products for more in _variety(name, loop)
            ]
        for product in products:
            # An empty list needs no room, even in a range that is empty.
            wide = replace(product, type=algebra.whole("", 0, product.span.high).type)
            yield minus(wide if product.op == "**" else product, loop.count)


def with_string_rule(step: String, condition: Expr) -> tuple[String, list[Expr]]:
    """The step with a condition built into it, and what that implies for its length."""

    def is_it(exprs: tuple[Expr, ...]) -> bool:
        return len(exprs) == 1 and exprs[0].op == "name" and exprs[0].value == step.name

    length, args = step.fixed_length or step.length, condition.args
    if called(condition, "balanced") and is_it(args):
        odd = algebra.node("%", algebra.whole("", 0, 1).type, length, literal(2))
        only_brackets = set(step.alphabet) <= set("()[]{}")
        return replace(step, balanced=True), [algebra.test("!=", odd, literal(1))] * only_brackets
    if called(condition, "matches") and is_it(args[:1]) and args[1].is_literal:
        low, high = map(literal, length_range(args[1].value))
        implied = [algebra.test("<=", low, length), algebra.test("<=", length, high)]
        return replace(step, regex=step.regex or args[1].value), implied
    rule = sequence_rule(condition, length)
    if rule and is_it(rule[0]):
        implied = [algebra.test("<=", length, literal(len(step.alphabet)))] * rule[1]
        return replace(
            step, distinct=rule[1] or step.distinct, order=rule[2] or step.order
        ), implied
    return step, []


def permutation_bounds(condition: Expr, loop: Repeat) -> list[Expr]:
    """What `permutation(a, start)` says of one element."""
    found = rounds.element(condition.args[0], loop) if called(condition, "permutation") else None
    if found is None or found.guards:
        return []
    start = condition.args[1]
    end = plus(start, loop.count)
    return [algebra.test("<=", start, found.value), algebra.test("<", found.value, end)]
