"""Works backwards through the steps, so that each value is drawn where the later ones have room.

This is Fourier-Motzkin elimination: a constraint becomes a bound on its last field, and each pair
of that field's bounds becomes a constraint on the fields before it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from pctool.inputs.constraints import loops, per_round, state, strings, sums
from pctool.inputs.constraints.logic import any_of, negation
from pctool.inputs.constraints.sizes import Costs
from pctool.inputs.constraints.structures import find_structures
from pctool.inputs.rows.steps import (
    Block,
    Bounds,
    Budget,
    Change,
    Choice,
    Compute,
    Declare,
    Fact,
    Number,
    Origin,
    Repeat,
    Require,
    Step,
    String,
    changed_by,
    names_of,
    walk_steps,
)
from pctool.spec.analysis import algebra
from pctool.spec.analysis.algebra import minus, substitute, whole
from pctool.spec.syntax.expressions import (
    Call,
    Compare,
    Expr,
    Name,
    compare,
    literal,
    structure,
    subexpressions,
)

_SIZE = Origin("the size budget")
# A size that only bounds labels, like a graph's vertices, must leave them room to recur: with as
# many vertices as values, every small graph would be a forest.
_VALUES_PER_LABEL = 5
# Each branch in a row, and each field with many bounds, multiplies the facts. Those beyond this
# many are not carried further; what they would have ruled out is then found by failing.
_MOST_FACTS = 64


@dataclass(frozen=True)
class Context:
    sizes: frozenset[str]
    costs: Costs
    # False to repair: then only the fields' types and the state bind, and nothing is built.
    draws: bool = True
    in_loop: bool = False


@dataclass
class _Pool:
    """What the steps that are still to be visited must see to."""

    conditions: list[Fact] = field(default_factory=list)
    slacks: list[Fact] = field(default_factory=list)
    built: list[Fact] = field(default_factory=list)  # every condition, wherever it is checked
    later: frozenset[str] = frozenset()

    def require(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if fact.strength == "hard":
                self.conditions.append(fact)
                self.built.append(fact)
            self.add(replace(fact, expr=slack) for slack in _slacks(fact.expr))

    def add(self, slacks: Iterable[Fact]) -> None:
        known = None
        for fact in slacks:
            for slack in (slack for slack in algebra.opened(fact.expr) if slack.span.low < 0):
                known = known or {(structure(each.expr), each.strength) for each in self.slacks}
                if (identity := (structure(slack), fact.strength)) not in known:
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

    def carry(
        self, checks: list[Fact], slacks: list[Fact], before: Callable[[Expr], Expr | None]
    ) -> tuple[Fact, ...]:
        """Put facts back as they read before a step. Returns the conditions that can't be."""
        moved = [(fact, before(fact.expr)) for fact in checks]
        self.require(replace(fact, expr=expr) for fact, expr in moved if expr)
        self.add(replace(fact, expr=expr) for fact in slacks if (expr := before(fact.expr)))
        return tuple(fact for fact, expr in moved if expr is None)


def _slacks(condition: Expr) -> list[Expr]:
    return [*algebra.slacks(sums.as_count(condition)), *state.needs_of(condition)]


def propagate_file(
    block: Block, allowance: Expr | None = None, counts_values: bool = False
) -> tuple[Block, list[Fact]]:
    """`allowance` limits the file's bytes, or with `counts_values` its values."""
    sizes = (
        step.name for step, _ in walk_steps(block) if isinstance(step, Number) and step.is_size
    )
    return propagate(block, Context(frozenset(sizes), Costs(counts_values)), allowance)


def propagate(
    block: Block, context: Context, allowance: Expr | None = None, slacks: Iterable[Fact] = ()
) -> tuple[Block, list[Fact]]:
    """The block with its bounds worked out, and the slacks that it needs of earlier values."""
    pool = _Pool()
    pool.require(block.facts if context.draws else ())
    pool.add(slacks)
    each, costless = None, frozenset[str]()
    if allowance is not None:
        plain, varying = context.costs.split(block)
        pool.add([Fact(minus(allowance, plain), _SIZE, "soft")])
        parts = context.costs.parts(block)
        fair = algebra.divided(allowance, literal(max(1, len(parts))))
        pool.add(Fact(minus(fair, part), _SIZE, "balancing") for part in parts if len(parts) > 1)
        each = algebra.divided(allowance, literal(max(1, len(varying))))
        lengths = {step.length.name for step in block.steps if isinstance(step, String)}
        costless = costless if varying else block.names - plain.names - lengths
    steps: list[Step] = []
    for step in reversed(block.steps):
        if isinstance(step, Require):
            pool.require([step.fact])
            continue
        checks, own = pool.take(names_of(step) | changed_by(step))
        step = replace(step, checks=tuple(checks))
        match step:
            case Number():
                if allowance is not None and step.is_size and context.costs.counts_values:
                    share = literal(_VALUES_PER_LABEL if step.name in costless else 1)
                    room = minus(algebra.divided(allowance, share), step.unknown)
                    own.append(Fact(room, _SIZE, "soft"))
                step = _number(step, own, pool, context)
            case String():
                step = _string(step, own, pool)
            case Repeat():
                step = _repeat(
                    step, own, pool, context, each if context.costs.varies(step) else None
                )
            case Choice():
                step = _choice(step, own, pool, context, each)
            case Compute(name=name, value=value):
                pool.carry(checks, own, partial(_assigned, name, value))
                needs = state.needs_of(value) if value.type.kind != "bool" else ()
                pool.add(Fact(slack, Origin(value.text)) for slack in needs)
                step = replace(step, checks=())
            case Declare() | Change():
                step = replace(
                    step, checks=pool.carry(checks, own, partial(state.before, step=step))
                )
        steps.append(step)
        pool.later |= names_of(step) | changed_by(step)
    return state.with_members(Block(tuple(reversed(steps)), tuple(pool.conditions))), pool.slacks


def _assigned(name: str, value: Expr, expr: Expr) -> Expr:
    return substitute(expr, {name: value})


def _choice(
    step: Choice, slacks: list[Fact], pool: _Pool, context: Context, allowance: Expr | None
) -> Choice:
    """A branch is only taken where it has room, and each sees to the facts that come after it."""
    on_state = [fact for fact in step.checks if fact.expr.names & changed_by(step)][:_MOST_FACTS]
    blocks: list[Block] = []
    passed: list[Expr] = []
    for condition, block in zip(step.conditions, step.blocks, strict=True):
        skipped = {name: value for name, value in step.unread.items() if name not in block.names}
        unread = {name: literal(value) for name, value in skipped.items() if value != []}

        def inside(facts: list[Fact], unread: Mapping[str, Expr] = unread) -> list[Fact]:
            return [replace(fact, expr=substitute(fact.expr, unread)) for fact in facts]

        block = replace(block, steps=(*block.steps, *(Require(fact=f) for f in inside(on_state))))
        block, needs = propagate(block, context, allowance, inside(slacks[:_MOST_FACTS]))
        elsewhere = any_of(*passed, *([negation(condition)] if condition else []))
        lifted = [fact for fact in block.facts if fact.expr.names.isdisjoint(skipped)]
        implied = {structure(slack) for fact in lifted for slack in algebra.slacks(fact.expr)}
        blocks.append(replace(block, facts=tuple(f for f in block.facts if f not in lifted)))
        lifted += [
            replace(need, expr=compare(need.expr, ">=", literal(0)))
            for need in needs
            if need.strength == "hard" and structure(need.expr) not in implied
            if need.expr.names.isdisjoint(skipped)
        ]
        pool.require(replace(fact, expr=any_of(elsewhere, fact.expr)) for fact in lifted)
        passed += [condition] if condition else []
    checks = tuple(fact for fact in step.checks if fact not in on_state)
    return replace(step, blocks=tuple(blocks), checks=checks)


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
    pool.add(islice(_implied(step), _MOST_FACTS))
    if step.is_size:
        pool.add(_balanced(step, slacks, context))
    elif context.in_loop:  # Bisecting in every round takes longer than moving the few that fail.
        checked = {check.origin for check in step.checks}
        step = replace(step, curves=tuple(curve for curve in curves if curve.origin not in checked))
    return replace(step, checks=tuple(c for c in step.checks if not _is_bound(c.expr, step)))


def _is_bound(condition: Expr, step: Number) -> bool:
    """Whether the step's bounds say all that a condition does, so that it needs no test."""
    if not isinstance(condition, Compare) or step.digits or condition.op == "!=":
        return False
    slacks = algebra.slacks(condition)
    return bool(slacks) and all(
        step.name in slack.names and algebra.isolate(slack, step.unknown) for slack in slacks
    )


def _tightest(bounds: list[Fact], sign: int) -> tuple[Fact, ...]:
    """Without those that differ from another only by being looser."""
    best: dict[object, Fact] = {}
    for fact in sorted(bounds, key=lambda fact: -sign * algebra.linear(fact.expr)[1]):
        shape = structure(algebra.combine(algebra.linear(fact.expr)[0]))
        best.setdefault((shape, fact.strength), fact)
    return tuple(best.values())


def _implied(step: Number) -> Iterator[Fact]:
    # A value that must differ from another one with the same bounds needs a second value.
    spare = any(
        isinstance(test := check.expr, Compare)
        and test.op == "!="
        and all(
            isinstance(a, Name) and a.span == step.unknown.span for a in (test.left, test.right)
        )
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
        return Origin(" with ".join(texts))
    return b if a == step.origin else a


def _balanced(step: Number, slacks: list[Fact], context: Context) -> Iterator[Fact]:
    """Each joint bound on this size and earlier ones, as if this one were as large as they are."""
    for fact in slacks:
        if algebra.trend(fact.expr, step.name) != -1:
            continue
        names = {part.name: part for part in subexpressions(fact.expr) if isinstance(part, Name)}
        for name, rival in names.items():
            if name != step.name and name in context.sizes and algebra.trend(fact.expr, name) == -1:
                equal = algebra.smaller(rival, literal(step.unknown.span.high))
                yield Fact(substitute(fact.expr, {step.name: equal}), fact.origin, "balancing")


def _string(step: String, slacks: list[Fact], pool: _Pool) -> String:
    def length(part: Expr) -> Expr | None:
        match part:
            case Call("len", (Name(step.name),)):
                return step.fixed_length or step.length
        return None

    def by_length(fact: Fact) -> Fact:
        return replace(fact, expr=algebra.rewrite(fact.expr, length))

    for fact in step.checks:
        step, implied = strings.with_rule(step, fact.expr)
        pool.require(Fact(condition, fact.origin) for condition in implied)
    pool.require(f for f in map(by_length, step.checks) if step.name not in f.expr.names)
    slacks = [by_length(fact) for fact in slacks]
    pool.add(fact for fact in slacks if step.name not in fact.expr.names)
    quotas = sums.string_quotas(slacks, step.name)
    pool.add(Fact(minus(step.length, need), slacks[0].origin) for need in sums.cells_needed(quotas))
    return replace(step, quotas=tuple(quotas), pins=strings.pins_of(step))


def _repeat(
    loop: Repeat, slacks: list[Fact], pool: _Pool, context: Context, allowance: Expr | None
) -> Repeat:
    fields, changed = frozenset(loop.fields), changed_by(loop)
    around = [fact for fact in pool.built if fact.expr.names & fields]
    early = [fact for fact in loop.checks if fact.expr.names.isdisjoint(changed)]
    slacks = [replace(fact, expr=per_round.with_lengths(fact.expr, loop)) for fact in slacks]
    pool.add(fact for fact in slacks if not fact.expr.names & (fields | changed))
    pool.add([Fact(loop.count, Origin(f"{loop.count.text} >= 0"))])
    if changed:
        on_state = [fact for fact in slacks if fact.expr.names.isdisjoint(fields)]
        loop = state.with_foresight(loop, on_state, paced=context.draws)
    for fact in early:
        loop = loops.with_condition(loop, fact)
    totals = [fact for fact in slacks if context.draws and fact.expr.names.isdisjoint(changed)]
    loop, inner = sums.with_totals(loop, totals)
    share = None
    if allowance is not None:
        share = whole(f"{loop.position.name}__room", 0)
        each = Bounds((literal(0),), (literal(context.costs.largest(loop.body)),))
        room = Budget(share.name, f"{share.name}_due", Bounds((), (allowance,)), each, _SIZE, True)
        loop = replace(loop, budgets=(*loop.budgets, room))
    body, needs = propagate(loop.body, replace(context, in_loop=True), share, inner)
    loop = loops.classified(replace(loop, body=body))
    loop = replace(loop, budgets=tuple(sums.measured(b, needs, loop) for b in loop.budgets))
    found = list(find_structures(loop, around, pool.later))
    body = replace(loop.body, structures=tuple(each for each, _ in found))
    loop = replace(loop, body=loops.guessed(body, loop))
    pool.add(slack for _, room_needed in found for slack in room_needed)
    pool.add(loops.exported(loop, needs, around[0].origin if around else _SIZE))
    return loop
