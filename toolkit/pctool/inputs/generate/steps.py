"""A spec as the steps that draw it. Arrays are loops here, and a string's length is a number."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from pctool.base.parameters import Value
from pctool.spec.syntax.expressions import Expr

# A soft fact keeps the file within its size budget, and yields to any hard one. A balancing
# one shares a joint bound, such as h * w <= 10**6, equally; it holds only on request.
Strength = Literal["hard", "soft", "balancing"]


@dataclass(frozen=True)
class Origin:
    """What to name when something cannot be met."""

    text: str
    line: int | None


@dataclass(frozen=True)
class Fact:
    """A condition, a slack or a bound, depending on where it is kept."""

    expr: Expr
    origin: Origin
    strength: Strength = "hard"


@dataclass(frozen=True)
class Step:
    name: str
    label: str  # the name that a plan uses
    checks: tuple[Fact, ...] = field(default=(), kw_only=True)  # whose last field this is


@dataclass(frozen=True)
class Number(Step):
    """An int, a float (drawn as a multiple of 10**-digits), or a `oneof` of integers."""

    unknown: Expr
    origin: Origin
    digits: tuple[int, int] | None = None
    choices: tuple[int, ...] = ()  # ascending; empty for any value
    is_size: bool = False
    declared: tuple[Fact, ...] = ()  # slacks
    lows: tuple[Fact, ...] = ()
    highs: tuple[Fact, ...] = ()
    curves: tuple[Fact, ...] = ()  # slacks that only bisection solves
    links: tuple[Fact, ...] = ()  # conditions on this round and the one before
    distinct: bool = False
    fewest_values: tuple[Expr, ...] = ()  # bounds on how many different ones the column has
    most_values: tuple[Expr, ...] = ()
    order: int = 0  # 1 ascending, -1 descending
    echo: str | None = None  # an earlier list whose values this one may reuse
    is_parent: bool = False  # bounded by its own position, as in p: int(1, i)

    @cached_property
    def reads(self) -> frozenset[str]:
        """The names in its bounds."""
        return frozenset[str]().union(*(fact.expr.names for fact in self.lows + self.highs))

    @cached_property
    def scale(self) -> int:
        return int(10 ** self.digits[1]) if self.digits else 1


@dataclass(frozen=True)
class Symbol(Step):
    """A `char`, a `oneof` of strings, or the token of a `match`."""

    values: tuple[Value, ...]


@dataclass(frozen=True)
class Quota:
    """How often an item occurs in a string, a grid or a list."""

    name: str
    item: Expr
    lows: tuple[Expr, ...] = ()
    highs: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Pin:
    """A letter that one place of a string, or every place, must or must not have."""

    unless: Expr | None
    place: Expr | None
    letter: str
    equal: bool


@dataclass(frozen=True)
class String(Step):
    length: Expr  # the variable of the `Number` before it
    fixed_length: Expr | None  # its bounds, if they are the same
    alphabet: str
    trim: bool
    bounds: tuple[Expr, Expr]  # of its length
    quotas: tuple[Quota, ...] = ()
    pins: tuple[Pin, ...] = ()
    regex: str | None = None
    balanced: bool = False
    in_grid: bool = False
    distinct: bool = False
    order: int = 0
    echo: str | None = None  # an earlier string or character that this one may repeat


@dataclass(frozen=True)
class Compute(Step):
    value: Expr


@dataclass(frozen=True)
class Block:
    steps: tuple[Step, ...]
    facts: tuple[Fact, ...] = ()  # conditions; once narrowed, only those that no step checks
    joints: tuple["Joint", ...] = ()

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset[str]().union(*map(names_of, self.steps))


@dataclass(frozen=True)
class Budget:
    """A bound on a sum over a loop. Each round owes `due` of it and may use `share`."""

    share: str
    due: str
    floors: tuple[Expr, ...]
    ceilings: tuple[Expr, ...]
    least: tuple[Expr, ...]  # what one round must add, and can add
    most: tuple[Expr, ...]
    origin: Origin
    soft: bool = False


@dataclass(frozen=True)
class Joint:
    """Columns of a loop that are drawn together, with values in `lows`..`highs`."""

    kind: Literal["tree", "parents", "graph", "ranges", "chain", "pairs", "convex", "polygon"]
    label: str
    names: tuple[str, ...]
    lows: tuple[Expr, ...]
    highs: tuple[Expr, ...]
    rules: frozenset[str] = frozenset()
    gaps: tuple[int, int] = (0, 0)  # of a chain: within a pair, and between pairs
    ends: tuple[Expr, ...] = ()  # the root, or the two vertices that a path must join
    members: tuple[str, ...] = ()  # the labels of its columns
    weight: Number | None = None
    scale: int = 1


@dataclass(frozen=True)
class Repeat(Step):
    """A loop, or an array of which `name` is the field."""

    count: Expr
    position: Expr  # the variable that counts rounds from 0
    body: Block
    fields: tuple[str, ...]  # what it adds to the block around it
    items: tuple[Expr, ...] = ()  # an array's element, as the variables of the body
    is_cases: bool = False
    computed: dict[str, Expr] = field(default_factory=dict)  # the value of each `Let` in a round
    budgets: tuple[Budget, ...] = ()
    quotas: tuple[Quota, ...] = ()
    unique: tuple[tuple[str, ...], ...] = ()
    sort: tuple[tuple[str, ...], int] | None = None
    symmetric: tuple[str, ...] = ()


@dataclass(frozen=True)
class Choice(Step):
    conditions: tuple[Expr | None, ...]
    blocks: tuple[Block, ...]
    unread: dict[str, Any]  # each name that it adds, and its value in the other branches


def names_of(step: Step) -> frozenset[str]:
    """What a step adds to the block that it is in."""
    if isinstance(step, Repeat):
        return frozenset(step.fields)
    return frozenset(step.unread if isinstance(step, Choice) else [step.name])


def walk_steps(
    block: Block, loops: tuple[Repeat, ...] = ()
) -> Iterator[tuple[Step, tuple[Repeat, ...]]]:
    """Every step at any depth, with the loops around it."""
    for step in block.steps:
        yield step, loops
        if isinstance(step, Repeat):
            yield from walk_steps(step.body, (*loops, step))
        elif isinstance(step, Choice):
            for inner in step.blocks:
                yield from walk_steps(inner, loops)


def previous(name: str) -> str:
    """The variable that holds a field's value in the round before."""
    return f"{name}__before"


def wish(name: str) -> str:
    """The column in which a joint proposes a field's values."""
    return f"{name}__wish"
