"""A spec as the steps that make its values. Arrays are loops here, and a length is a number."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Literal

from pctool.base.parameters import Value
from pctool.spec.predicates.record import Claim
from pctool.spec.syntax import tree
from pctool.spec.syntax.expressions import Expr, Name, literal

# A soft fact keeps the file within its size budget, and yields to any hard one. A balancing
# one shares a joint bound, such as h * w <= 10**6, equally; it holds only on request.
Strength = Literal["hard", "soft", "balancing"]


@dataclass(frozen=True)
class Origin:
    """What to name when something cannot be met."""

    text: str
    line: int | None = None


@dataclass(frozen=True)
class Fact:
    """A condition, a slack or a bound, depending on where it is kept."""

    expr: Expr
    origin: Origin
    strength: Strength = "hard"


@dataclass(frozen=True)
class Bounds:
    """The greatest of `lows` to the least of `highs`. A side with none is open."""

    lows: tuple[Expr, ...] = ()
    highs: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Member:
    """A field is picked from `pool`, or with `place` from that place of the pool's tuples."""

    pool: Expr
    place: int | None = None
    leads: bool = True  # whether it is the first of the fields that share one tuple


@dataclass(frozen=True, eq=False, kw_only=True)
class Step:
    name: str = ""
    label: str = ""  # the name that a plan uses
    checks: tuple[Fact, ...] = ()  # the conditions that can be tested once it is done
    unique: tuple[tuple[str, ...], ...] = ()  # fields, ending in this one, that no round repeats


@dataclass(frozen=True, eq=False, kw_only=True)
class Leaf(Step):
    """One token."""

    origin: Origin
    member: Member | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Leaf):
    """An int, a float (in units of its last digit), a `oneof` of integers, or a length."""

    unknown: Name
    digits: tuple[int, int] | None = None
    choices: tuple[int, ...] = ()  # ascending; empty for any value
    end: Literal["min", "max"] | None = None  # the end of its range that the plan asks for
    is_size: bool = False
    declared: tuple[Fact, ...] = ()  # slacks
    lows: tuple[Fact, ...] = ()
    highs: tuple[Fact, ...] = ()
    curves: tuple[Fact, ...] = ()  # slacks that only bisection solves
    distinct: bool = False
    order: int = 0  # 1 ascending, -1 descending
    echo: str | None = None  # an earlier list whose values this one may copy
    is_parent: bool = False  # bounded by its own position, as in p: int(1, i)

    @cached_property
    def scale(self) -> int:
        return int(10 ** self.digits[1]) if self.digits else 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Symbol(Leaf):
    """A `char`, a `oneof` of strings, or the token of a `match`."""

    values: tuple[Value, ...]


@dataclass(frozen=True)
class Quota:
    """How often an item occurs in a string, a grid or a list."""

    name: str
    item: Expr
    count: Bounds


@dataclass(frozen=True)
class Pin:
    """A letter that one place of a string, or every place, must or must not have."""

    unless: Expr | None
    place: Expr | None
    letter: str
    equal: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class String(Leaf):
    length: Name  # the variable of the `Number` before it
    fixed_length: Expr | None  # its bounds, if they are the same
    alphabet: str
    trim: bool
    ends: tuple[Expr, Expr]  # of its length
    quotas: tuple[Quota, ...] = ()
    pins: tuple[Pin, ...] = ()
    regex: str | None = None
    brackets: bool = False
    in_grid: bool = False
    floor: str | None = None  # the letter of the cells that later fields are to point at
    distinct: bool = False
    order: int = 0
    echo: str | None = None  # an earlier string or character that this one may repeat


@dataclass(frozen=True, eq=False, kw_only=True)
class Compute(Step):
    value: Expr


@dataclass(frozen=True, eq=False, kw_only=True)
class Require(Step):
    """A fact about state, which unlike any other has its own place among the steps."""

    fact: Fact


@dataclass(frozen=True, eq=False, kw_only=True)
class Declare(Step):
    state: tree.State


@dataclass(frozen=True, eq=False, kw_only=True)
class Change(Step):
    action: tree.Action


@dataclass(frozen=True)
class Structure:
    """Columns of a loop that are drawn together, with values in `bounds`."""

    kind: Literal["tree", "parents", "graph", "ranges", "chain", "pairs", "polygon", "custom"]
    label: str
    names: tuple[str, ...]
    bounds: Bounds
    rules: frozenset[str] = frozenset()
    gaps: tuple[int, int] = (0, 0)  # of a chain: within a pair, and between pairs
    ends: tuple[Expr, ...] = ()  # the root, or the two vertices that a path must join
    members: tuple[str, ...] = ()  # the labels of its columns
    weight: str | None = None  # the one other number of a round
    scale: int = 1
    claim: Claim | None = None  # of a predicate that draws its own columns


@dataclass(frozen=True)
class Source:
    """A column of earlier values: a list that is complete, or else a field of the same loop."""

    step: Number
    listed: str | None = None
    place: int | None = None  # in the list's tuples
    in_round: bool = False  # whether the value is that of the very same round


@dataclass(frozen=True)
class Reuse:
    """Columns that often take the values of earlier ones with like bounds."""

    steps: tuple[Number, ...]
    sources: tuple[tuple[Source, ...], ...]  # each with a column for each step


@dataclass(frozen=True, eq=False)
class Block:
    steps: tuple[Step, ...]
    facts: tuple[Fact, ...] = ()  # conditions; once propagated, only those that no step checks
    structures: tuple[Structure, ...] = ()
    reuses: tuple[Reuse, ...] = ()

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset[str]().union(*map(names_of, self.steps))

    def step(self, name: str) -> Step | None:
        return next((step for step in self.steps if step.name == name), None)


@dataclass(frozen=True)
class Budget:
    """A bound on a sum over a loop. Each round owes `due` of it and may use `share`."""

    share: str
    due: str
    total: Bounds
    each: Bounds  # what one round must add, and can add
    origin: Origin
    soft: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Repeat(Step):
    """A loop, or an array of which `name` is the field."""

    count: Expr
    position: Name  # the variable that counts rounds from 0
    body: Block
    fields: tuple[str, ...]  # what it adds to the block around it
    items: tuple[Name, ...] = ()  # an array's element, as the variables of the body
    is_cases: bool = False
    is_indexed: bool = False  # whether the spec names its index
    is_once: bool = False  # no loop at all, but the one round that is the whole file
    computed: dict[str, Expr] = field(default_factory=dict)  # the value of each `Let` in a round
    budgets: tuple[Budget, ...] = ()
    quotas: tuple[Quota, ...] = ()
    varieties: tuple[
        tuple[tuple[str, ...], Bounds], ...
    ] = ()  # columns, and their different values
    sort: tuple[tuple[str, ...], int] | None = None
    symmetric: tuple[str, ...] = ()

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        """The variables of a round that are kept."""
        return tuple(item.name for item in self.items) or self.fields

    def column(self, name: str) -> str:
        """The variable through which a round reads a field of the rounds before it."""
        return f"{name}__by_{self.position.name}"

    @cached_property
    def inner(self) -> frozenset[str]:
        """Every name whose value may differ between rounds."""
        names = {step.name for step, _ in walk_steps(self.body)} | changed_by(self)
        names |= {name for budget in self.budgets for name in (budget.share, budget.due)}
        return frozenset({*names, *map(self.column, self.outputs), self.position.name})

    @cached_property
    def selectors(self) -> frozenset[str]:
        """The names that alone decide a branch of a round."""
        steps = (step for step, loops in walk_steps(self.body) if not loops)
        return frozenset(s.selector for s in steps if isinstance(s, Choice) and s.selector)

    @cached_property
    def envelopes(self) -> dict[Step, Bounds]:
        """The bounds of each number in a round that are the same in every round."""

        def outer(facts: tuple[Fact, ...], otherwise: int) -> tuple[Expr, ...]:
            hard = (fact.expr for fact in facts if fact.strength == "hard")
            return tuple(e for e in hard if not e.names & self.inner) or (literal(otherwise),)

        return {
            step: Bounds(outer(step.lows, span.low), outer(step.highs, span.high))
            for step, loops in walk_steps(self.body)
            if isinstance(step, Number) and not loops and (span := step.unknown.span)
        }

    @cached_property
    def independent(self) -> frozenset[Step]:
        """The steps that no round's values bear on, so that their columns can be made whole."""

        def is_free(step: Step) -> bool:
            if not isinstance(step, Symbol | Number) or step.checks or step.unique or step.member:
                return False
            if step.name in self.selectors and changed_by(self):  # Its branch may prove impossible.
                return False
            if isinstance(step, Symbol):
                return True
            bounds = step.lows + step.highs
            varies = any(f.strength != "hard" or f.expr.names & self.inner for f in bounds)
            return not (varies or step.is_size or step.curves)

        return frozenset(() if self.is_once else filter(is_free, self.body.steps))


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Step):
    conditions: tuple[Expr | None, ...]
    blocks: tuple[Block, ...]
    unread: dict[str, Any]  # each name that it adds, and its value in the other branches

    @cached_property
    def selector(self) -> str | None:
        """The one name on which the branch depends."""
        names = {name for test in self.conditions if test for name in test.names}
        return names.pop() if len(names) == 1 else None


def names_of(step: Step) -> frozenset[str]:
    """What a step adds to the block that it is in."""
    if isinstance(step, Repeat):
        return frozenset(step.fields)
    if isinstance(step, Choice):
        return frozenset(step.unread)
    return frozenset([step.name] if isinstance(step, Leaf | Compute) else [])


@lru_cache(maxsize=4096)
def changed_by(step: Step) -> frozenset[str]:
    """The state that a step sets up or changes, at any depth."""
    steps = walk_steps(Block((step,)))
    return frozenset(each.name for each, _ in steps if isinstance(each, Declare | Change))


def containers_of(step: Step) -> list[str]:
    """The sets, multisets, stacks and queues that a step changes."""
    changes = (each for each, _ in walk_steps(Block((step,))) if isinstance(each, Change))
    kinds = {each.name: each.action.kind for each in changes}
    return [name for name, kind in kinds.items() if kind not in ("counter", "union_find")]


def blocks_of(step: Step) -> tuple[Block, ...]:
    if isinstance(step, Repeat):
        return (step.body,)
    return step.blocks if isinstance(step, Choice) else ()


def walk_steps(
    block: Block, loops: tuple[Repeat, ...] = ()
) -> Iterator[tuple[Step, tuple[Repeat, ...]]]:
    """Every step at any depth, with the loops around it."""
    for step in block.steps:
        yield step, loops
        for inner in blocks_of(step):
            yield from walk_steps(inner, (*loops, step) if isinstance(step, Repeat) else loops)
