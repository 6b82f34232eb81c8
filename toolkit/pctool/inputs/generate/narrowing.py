"""Works backwards through the steps, so that each value is drawn where the later ones have room.

This is Fourier-Motzkin elimination: a constraint becomes a bound on its last field, and each pair
of that field's bounds becomes a constraint on the fields before it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from pctool.inputs.generate import algebra, cells, loops, predicates, rounds, sums
from pctool.inputs.generate.algebra import literal, minus, substitute, whole
from pctool.inputs.generate.costs import Costs
from pctool.inputs.generate.joints import find_joints
from pctool.inputs.generate.steps import (
    Block,
    Budget,
    Choice,
    Fact,
    Number,
    Origin,
    Repeat,
    Step,
    String,
    names_of,
)
from pctool.spec.syntax.expressions import Expr, subexpressions

_SIZE = Origin("the size budget", None)
# A size that only bounds labels, like a graph's vertices, must leave them room to recur: with as
# many vertices as values, every small graph would be a forest.
_VALUES_PER_LABEL = 5


@dataclass(frozen=True)
class Context:
    sizes: frozenset[str]
    costs: Costs


@dataclass
class _Pool:
    """What the steps that are still to be visited must see to."""

    conditions: list[Fact]
    slacks: list[Fact] = field(default_factory=list)
    built: list[Fact] = field(default_factory=list)  # every condition, wherever it is checked
    later: frozenset[str] = frozenset()

    def require(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            self.conditions.append(fact)
            self.built.append(fact)
            self.add(Fact(slack, fact.origin) for slack in algebra.slacks(sums.as_count(fact.expr)))

    def add(self, slacks: Iterable[Fact]) -> None:
        known = {(algebra.key(fact.expr), fact.strength) for fact in self.slacks}
        for fact in slacks:
            for slack in algebra.opened(fact.expr):
                identity = (algebra.key(slack), fact.strength)
                if slack.span.low < 0 and identity not in known:
                    known.add(identity)
                    self.slacks.append(replace(fact, expr=slack))

    def take(self, names: frozenset[str]) -> tuple[list[Fact], list[Fact]]:
        """Remove and return the conditions and the slacks on these names."""
        taken = [
            [f for f in facts if f.expr.names & names] for facts in (self.conditions, self.slacks)
        ]
        self.conditions = [fact for fact in self.conditions if not fact.expr.names & names]
        self.slacks = [fact for fact in self.slacks if not fact.expr.names & names]
        return taken[0], taken[1]


def narrow(
    block: Block, context: Context, allowance: Expr | None, slacks: Iterable[Fact] = ()
) -> tuple[Block, list[Fact]]:
    """The block with its bounds worked out, and the slacks that it needs of earlier values."""
    pool = _Pool([])
    pool.require(block.facts)
    pool.add(slacks)
    each, costless = None, frozenset[str]()
    if allowance is not None:
        plain, varying = context.costs.split(block)
        pool.add([Fact(minus(allowance, plain), _SIZE, "soft")])
        each = algebra.divided(allowance, literal(max(1, len(varying))))
        lengths = {step.length.value for step in block.steps if isinstance(step, String)}
        costless = costless if varying else block.names - plain.names - lengths
    steps: list[Step] = []
    for step in reversed(block.steps):
        checks, own = pool.take(names_of(step))
        step = replace(step, checks=tuple(checks))
        if isinstance(step, Number):
            if allowance is not None and step.is_size and context.costs.counts_values:
                share = literal(_VALUES_PER_LABEL if step.name in costless else 1)
                room = minus(algebra.divided(allowance, share), step.unknown)
                own.append(Fact(room, _SIZE, "soft"))
            step = _number(step, own, pool, context)
        elif isinstance(step, String):
            step = _string(step, own, pool)
        elif isinstance(step, Repeat):
            step = _repeat(step, own, pool, context, each if context.costs.varies(step) else None)
        elif isinstance(step, Choice):
            step = _choice(step, pool, context, each)
        steps.append(step)
        pool.later |= names_of(step)
    return Block(tuple(reversed(steps)), tuple(pool.conditions)), pool.slacks


def _choice(step: Choice, pool: _Pool, context: Context, allowance: Expr | None) -> Choice:
    """A branch is only taken where it has room."""
    blocks: list[Block] = []
    passed: list[Expr] = []
    for condition, block in zip(step.conditions, step.blocks, strict=True):
        block, needs = narrow(block, context, allowance)
        blocks.append(block)
        ways_out = [*passed, algebra.test("not", condition)] if condition else passed
        elsewhere = algebra.test("or", *ways_out) if len(ways_out) > 1 else ways_out[0]
        for need in needs:
            if need.strength == "hard":
                has_room = algebra.test(">=", need.expr, literal(0))
                pool.require([Fact(algebra.test("or", elsewhere, has_room), need.origin)])
        passed += [condition] if condition else []
    return replace(step, blocks=tuple(blocks))


def _number(step: Number, slacks: list[Fact], pool: _Pool, context: Context) -> Number:
    lows, highs, curves = [], [], []
    for fact in (*step.declared, *slacks):
        found = algebra.isolate(fact.expr, step.unknown)
        if found is None:
            if algebra.is_smooth(fact.expr, step.name):
                curves.append(fact)
        elif found[0] < 0:
            highs.append(replace(fact, expr=found[1]))
        elif fact.strength == "hard":
            lows.append(replace(fact, expr=found[1]))
    step = replace(step, lows=_tightest(lows, 1), highs=_tightest(highs, -1), curves=tuple(curves))
    pool.add(_implied(step))
    if step.is_size:
        pool.add(_balanced(step, slacks, context))
    return step


def _tightest(bounds: list[Fact], sign: int) -> tuple[Fact, ...]:
    """Without those that differ from another only by being looser."""
    best: dict[object, Fact] = {}
    for fact in sorted(bounds, key=lambda fact: -sign * algebra.linear(fact.expr)[1]):
        shape = algebra.key(algebra.combine(algebra.linear(fact.expr)[0]))
        best.setdefault((shape, fact.strength), fact)
    return tuple(best.values())


def _implied(step: Number) -> Iterator[Fact]:
    # A value that must differ from another one with the same bounds needs a second value.
    spare = any(
        check.expr.op == "!="
        and all(a.op == "name" and a.span == step.unknown.span for a in check.expr.args)
        for check in step.checks
    )
    for low in step.lows:
        for high in step.highs:
            if high.strength != "balancing":
                origin = _blamed(step, low, high)
                declared = origin == step.origin and not step.digits
                gap = algebra.plus(minus(high.expr, low.expr), -(spare and declared))
                yield Fact(gap, origin, high.strength)
    for curve in step.curves:
        direction = algebra.trend(curve.expr, step.name)
        if direction and curve.strength != "balancing":
            for end in step.highs if direction > 0 else step.lows:
                if end.strength == "hard":
                    best = substitute(curve.expr, {step.name: end.expr})
                    yield Fact(best, _blamed(step, end, curve), curve.strength)


def _blamed(step: Number, one: Fact, other: Fact) -> Origin:
    a, b = one.origin, other.origin
    if a.line is None or b.line is None:
        texts = dict.fromkeys([*a.text.split(" with "), *b.text.split(" with ")])
        return Origin(" with ".join(texts), None)
    return b if a == step.origin else a


def _balanced(step: Number, slacks: list[Fact], context: Context) -> Iterator[Fact]:
    """Each joint bound on this size and earlier ones, as if this one were as large as they are."""
    for fact in slacks:
        if algebra.trend(fact.expr, step.name) != -1:
            continue
        rivals = [
            part
            for part in subexpressions(fact.expr)
            if part.op == "name" and part.value != step.name and part.value in context.sizes
            if algebra.trend(fact.expr, part.value) == -1
        ]
        for rival in {part.value: part for part in rivals}.values():
            equal = algebra.smaller(rival, literal(step.unknown.span.high))
            yield Fact(substitute(fact.expr, {step.name: equal}), fact.origin, "balancing")


def _string(step: String, slacks: list[Fact], pool: _Pool) -> String:
    def by_length(fact: Fact) -> Fact:
        def change(part: Expr) -> Expr | None:
            is_length = algebra.called(part, "len") and part.args[0].value == step.name
            return (step.fixed_length or step.length) if is_length else None

        return replace(fact, expr=algebra.rewrite(fact.expr, change))

    for fact in list(pool.built):
        if step.name in fact.expr.names:
            step, implied = predicates.with_string_rule(step, fact.expr)
            pool.require(Fact(condition, fact.origin) for condition in implied)
    pool.require(f for f in map(by_length, step.checks) if step.name not in f.expr.names)
    slacks = [by_length(fact) for fact in slacks]
    pool.add(fact for fact in slacks if step.name not in fact.expr.names)
    totals = sums.string_totals(slacks, step.name)
    quotas = [quota for total in totals if (quota := sums.as_quota(total, names_of(step)))]
    pool.add(Fact(minus(step.length, need), totals[0].origin) for need in sums.cells_needed(quotas))
    return replace(step, quotas=tuple(quotas), pins=cells.pins_of(step))


def _repeat(
    loop: Repeat, slacks: list[Fact], pool: _Pool, context: Context, allowance: Expr | None
) -> Repeat:
    fields = frozenset(loop.fields)
    around = [fact for fact in pool.built if fact.expr.names & fields]
    slacks = [replace(fact, expr=rounds.with_lengths(fact.expr, loop)) for fact in slacks]
    pool.add(fact for fact in slacks if not fact.expr.names & fields)
    pool.add([Fact(loop.count, Origin(f"{loop.count.text} >= 0", None))])
    for fact in around:
        loop = loops.with_condition(loop, fact, pool.later)
    hard = [fact for fact in slacks if fact.strength == "hard"]
    loop, inner = loops.with_totals(loop, sums.totals(hard, loop))
    share = None
    if allowance is not None:
        share = whole(f"{loop.position.value}__room", 0)
        most = (literal(context.costs.largest(loop.body)),)
        room = Budget(
            share.value, f"{share.value}_due", (), (allowance,), (literal(0),), most, _SIZE, True
        )
        loop = replace(loop, budgets=(*loop.budgets, room))
    body, needs = narrow(loop.body, context, share, inner)
    loop = loops.classified(replace(loop, body=body))
    loop = replace(loop, budgets=tuple(loops.measured(b, needs, loop) for b in loop.budgets))
    found = list(find_joints(loop, around, pool.later))
    loop = replace(loop, body=replace(loop.body, joints=tuple(joint for joint, _ in found)))
    pool.add(slack for _, room_needed in found for slack in room_needed)
    pool.add(loops.exported(loop, needs, around[0].origin if around else _SIZE))
    return loop
