"""Lists that must be sorted, distinct, or of so many different values, and the room they need."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from pctool.inputs.constraints import per_round
from pctool.inputs.rows.steps import (
    Bounds,
    Compute,
    Fact,
    Number,
    Origin,
    Repeat,
    Step,
    String,
    Symbol,
)
from pctool.spec.analysis import algebra
from pctool.spec.analysis.algebra import minus, plus, times
from pctool.spec.analysis.spans import arithmetic
from pctool.spec.predicates.record import Items
from pctool.spec.predicates.registry import claim
from pctool.spec.syntax.expressions import (
    Arithmetic,
    Call,
    Clause,
    Collection,
    Compare,
    Comprehension,
    Expr,
    Name,
    compare,
    literal,
    number,
    structure,
    subexpressions,
)
from pctool.spec.syntax.types import is_hashable

_SHORT_WORD = 12  # Longer words are too many to run out.
_VARIETY = algebra.whole("__variety")


@dataclass(frozen=True)
class Arrangement:
    lists: tuple[Expr, ...]
    distinct: bool
    order: int = 0
    start: Expr | None = None  # if the items are the numbers from this one on


def arrangement(condition: Expr, length: Expr) -> Arrangement | None:
    """What a condition says of the order and the repeats of lists of this length."""
    if (found := claim(condition)) and isinstance(items := found.shape, Items):
        start = found.args["start"] if items.consecutive else None
        return Arrangement(found.lists, items.unique, int(items.ordered), start)
    if isinstance(condition, Compare) and condition.op == "==":
        for sides in ((condition.left, condition.right), (condition.right, condition.left)):
            match sides:
                case Call("sorted", (listed, flag)), other if structure(listed) == structure(other):
                    return Arrangement((listed,), False, -1 if number(flag) else 1)
                case Call("len", (Call("set", (listed,)),)), other:
                    own = Call("len", (listed,), type=other.type)
                    if structure(other) in (structure(own), structure(length)):
                        return Arrangement((listed,), True)
    return None


def link_order(link: Expr, loop: Repeat) -> tuple[str, str, int, int] | None:
    """(a, b, order, gap) if a link says that b follows the last round's a, by 0 or 1 at least."""
    found = algebra.slacks(link)
    terms, constant = algebra.linear(found[0]) if len(found) == 1 else ([], 0)
    if sorted(factor for factor, _ in terms) != [-1, 1] or not -1 <= constant <= 0:
        return None
    numbers = [step for step in loop.body.steps if isinstance(step, Number)]
    befores = {structure(per_round.previous(step.unknown, loop)): step.name for step in numbers}
    for (factor, this), (_, last) in (terms, terms[::-1]):
        if isinstance(this, Name) and this.name in loop.outputs and structure(last) in befores:
            return befores[structure(last)], this.name, int(factor), int(constant < 0)
    return None


def with_step(loop: Repeat, changed: Step) -> Repeat:
    steps = tuple(changed if step.name == changed.name else step for step in loop.body.steps)
    return replace(loop, body=replace(loop.body, steps=steps))


def arranged(loop: Repeat, names: tuple[str, ...], distinct: bool, order: int) -> Repeat:
    steps = [step for step in loop.body.steps if step.name in names]
    if len(steps) < len(set(names)):  # Some are read in a branch or an inner loop.
        return loop
    step = steps[-1]
    if len(names) == 1 and isinstance(step, Number) and not step.is_size and not step.choices:
        changed = replace(step, distinct=distinct or step.distinct, order=order or step.order)
        return with_step(loop, changed)
    if distinct:
        loop = with_step(loop, replace(step, unique=(*step.unique, names)))
    return replace(loop, sort=(names, order)) if order else loop


def with_distinct_key(loop: Repeat, listed: Expr) -> Repeat:
    """The loop with no two rounds alike in a value that they work out, such as a sorted pair."""
    key = per_round.element(listed, loop) if listed.type.kind == "list" else None
    if key is None or key.guards_in(loop) or not is_hashable(key.value.type):
        return loop
    name = f"{loop.position.name}__key{len(loop.body.steps)}"
    step = Compute(name=name, value=key.value, unique=((name,),))
    return replace(loop, body=replace(loop.body, steps=(*loop.body.steps, step)))


def kept_in_line(loop: Repeat) -> Repeat:
    """A column that is drawn sorted or distinct must stay so where a round moves its value."""
    for step in loop.body.steps:
        if not isinstance(step, Number) or step in loop.independent:
            continue
        if step.order:
            gap = literal(
                Fraction(step.order * step.distinct, step.scale)
                if step.digits
                else step.order * step.distinct
            )
            free = literal(step.unknown.span.low if step.order > 0 else step.unknown.span.high)
            after = plus(per_round.previous(step.unknown, loop), gap)
            bound = algebra.either(compare(loop.position, "==", literal(0)), free, after)
            facts = (Fact(bound, loop.checks[0].origin if loop.checks else Origin("the order")),)
            lows, highs = (facts, ()) if step.order > 0 else ((), facts)
            loop = with_step(loop, replace(step, lows=step.lows + lows, highs=step.highs + highs))
        elif step.distinct:
            loop = with_step(loop, replace(step, unique=(*step.unique, (step.name,))))
    return loop


def with_variety(loop: Repeat, condition: Expr) -> Repeat:
    """The loop with the bounds that a condition like `len(set(u)) == n` puts on its columns."""
    for part in subexpressions(condition):
        match part:
            case Call("len", (Call("set", (listed,)),)):
                names, key = _pooled(listed, loop), structure(part)
                break
    else:
        return loop
    steps = [loop.body.step(name) for name in names]
    if not steps or not all(
        isinstance(s, Number) and not (s.distinct or s.digits or s.choices or s.is_size)
        for s in steps
    ):
        return loop
    plain = algebra.rewrite(condition, lambda each: _VARIETY if structure(each) == key else None)
    found = [
        algebra.isolate(s, _VARIETY) for s in algebra.slacks(per_round.with_lengths(plain, loop))
    ]
    ends = [end for end in found if end and end[1].names.isdisjoint(loop.fields)]
    lows, highs = (tuple(end for sign, end in ends if sign == side) for side in (1, -1))
    return replace(loop, varieties=(*loop.varieties, (names, Bounds(lows, highs))))


def _pooled(listed: Expr, loop: Repeat) -> tuple[str, ...]:
    """The columns whose values make up a list: `u`, `u + v`, or both by a comprehension."""
    match listed:
        case Arithmetic("+", left, right):
            first, second = _pooled(left, loop), _pooled(right, loop)
            return first + second if first and second else ()
        case Comprehension(Name(name), (outer, Clause(target, inner, ()))) if target == name:
            if isinstance(inner, Collection) or inner.type.kind == "tuple":
                return (
                    per_round.columns((replace(listed, element=inner, clauses=(outer,)),), loop)
                    or ()
                )
    names = per_round.columns((listed,), loop) or ()
    return names if len(names) == 1 else ()


def room_for_values(loop: Repeat) -> Iterator[Expr]:
    """Slacks: there are values enough for the distinct ones, and rounds enough for a variety."""
    for step in loop.body.steps:
        single = [(step.name,)] if isinstance(step, Number) and step.distinct else []
        for names in (*single, *step.unique):
            products: list[Expr] = [literal(1)]
            for name in names:
                products = [times(a, b) for a in products for b in _possible_values(name, loop)]
            yield from (minus(product, loop.count) for product in products)
    for names, bounds in loop.varieties:
        rooms = [times(literal(len(names)), loop.count)]
        rooms += _possible_values(names[0], loop) if len(names) == 1 else []
        yield from (minus(room, fewest) for fewest in bounds.lows for room in rooms)
        if loop.count.span.low > 0:
            yield from (plus(most, -1) for most in bounds.highs)


def _possible_values(name: str, loop: Repeat) -> list[Expr]:
    """Upper bounds on how many different values a column can have."""
    step = loop.body.step(name)
    if isinstance(step, Symbol):
        return [literal(len(step.values))]
    if isinstance(step, Number):
        if step.choices:
            return [literal(len(step.choices))]
        bounds = loop.envelopes[step]
        widths = [minus(high, low) for low in bounds.lows for high in bounds.highs]
        return [plus(times(literal(step.scale), width), 1) for width in widths]
    if isinstance(step, String):
        letters, span = len(step.alphabet), step.length.span
        if step.fixed_length is not None and not step.fixed_length.names & loop.inner:
            length = algebra.smaller(step.fixed_length, literal(64))
            return [arithmetic("**", literal(letters), length)]
        if span.high <= _SHORT_WORD:
            return [literal(sum(letters**length for length in range(span.low, span.high + 1)))]
    return []
