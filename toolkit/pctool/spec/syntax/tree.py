"""A parsed spec: frozen, picklable and already type-checked.

To interpret one, recurse over `Spec.body` with a `match` on the kinds of `Statement` that read or
branch (`Line`, `For`, `If`, `Match`) and those that don't (`Let`, `Assert`, `State`, `Action`).
To search one, use `walk`, which gives every statement in source order.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, assert_never

from pctool.spec.syntax.expressions import Expr, Query, StateKind, compare, literal, number
from pctool.spec.syntax.types import ANY_LENGTH, BOOL, Span, Type, enclosing, list_of, tuple_of


@dataclass(frozen=True)
class CharSet:
    text: str  # as written, such as "a-z"
    chars: str  # every member once, in order of code point; only a `Text` has white space

    @staticmethod
    def of(members: Iterable[str]) -> "CharSet":
        chars = "".join(sorted(members))
        return CharSet("".join("\\" * (char in "\\-^[") + char for char in chars), chars)


@dataclass(frozen=True)
class Ranged:
    """Inclusive bounds on a number's value, or on a string's length."""

    low: Expr
    high: Expr

    @property
    def span(self) -> Span:
        return Span(self.low.span.low, self.high.span.high)

    @property
    def is_empty(self) -> bool:
        """Whether plainly no value lies between the bounds."""
        low, high = number(self.low), number(self.high)
        return self.span.low > self.span.high if low is None or high is None else low > high


@dataclass(frozen=True)
class Int(Ranged):
    pass


@dataclass(frozen=True)
class Float(Ranged):
    min_digits: int
    max_digits: int


@dataclass(frozen=True)
class Word(Ranged):
    charset: CharSet


@dataclass(frozen=True)
class Text(Ranged):
    charset: CharSet
    trim: bool


@dataclass(frozen=True)
class Char:
    charset: CharSet


@dataclass(frozen=True)
class OneOf:
    values: tuple[int, ...] | tuple[str, ...]


Scalar = Int | Float | Word | Text | Char | OneOf


@dataclass(frozen=True)
class Array:
    """`count` elements. With several `items`, each element is a tuple of that many tokens."""

    count: Expr
    items: tuple[Scalar, ...]


FieldType = Scalar | Array


@dataclass(frozen=True)
class Range:
    """The head of `for index in range(...)`. `count` is its number of rounds."""

    index: str | None  # None for `_`
    start: Expr
    stop: Expr
    step: Expr
    count: Expr  # negative only in `range(n)` with n < 0, which makes the input invalid
    line: int


@dataclass(frozen=True)
class Cases:
    """The head of `for index in cases(...)`; the index counts from 0.

    Without a `count`, there are `low` to `high` cases, ended by the line `until` or by the file.
    With one, `low` and `high` are the count itself.
    """

    index: str | None
    count: Expr | None
    low: Expr
    high: Expr
    until: str | None
    line: int


Loop = Range | Cases


@dataclass(frozen=True)
class Field:
    """One declaration. Only the branches of an `if` or `match` can repeat a name."""

    name: str
    type: FieldType
    value_type: Type  # of one round's value, with its static span
    loops: tuple[Loop, ...]  # around it, outermost first
    conditional: bool  # inside a branch, so that a round may not read it
    about: str  # the comment at the end of its line, or ""
    line: int
    column: int
    # For `member(...)`. The type then only encloses the members, and an assert follows the line.
    member_of: Expr | None = None

    @property
    def scalars(self) -> tuple[Scalar, ...]:
        """The type of its one token, or of each token of an element."""
        return self.type.items if isinstance(self.type, Array) else (self.type,)


@dataclass(frozen=True)
class Line:
    """One input line. With no fields, it is `blank()`."""

    fields: tuple[Field, ...]
    line: int


@dataclass(frozen=True)
class Let:
    """`name = value`, where the value depends on the input. Others are in `Spec.constants`."""

    name: str
    value: Expr
    line: int


@dataclass(frozen=True)
class Assert:
    condition: Expr
    message: str | None
    line: int


@dataclass(frozen=True)
class State:
    """A value that actions change. It lasts to the end of its block, and is in no document.

    `args` is a counter's first value, a union-find's `n` and `start`, or the list that any other
    kind starts from, if there is one.
    """

    name: str
    kind: StateKind
    type: Type  # a counter's, or a list of the members; it encloses every value that is taken
    args: tuple[Expr, ...]
    about: str
    line: int


ActionOp = Literal["add", "remove", "discard", "clear", "pop", "union", "assign"]


@dataclass(frozen=True)
class Action:
    """A change of state. `total += x` is an "assign" of `total + x`."""

    state: str
    kind: StateKind
    op: ActionOp
    args: tuple[Expr, ...]
    text: str
    line: int


@dataclass(frozen=True)
class For:
    loop: Loop
    body: tuple["Statement", ...]


@dataclass(frozen=True)
class Branch:
    condition: Expr | None  # None for `else`
    body: tuple["Statement", ...]


@dataclass(frozen=True)
class If:
    """The last branch is always an `else`, with an empty body if none was written."""

    branches: tuple[Branch, ...]
    line: int


@dataclass(frozen=True)
class Arm:
    """One `case`: `fields` follow the matched token on its line, and `body` comes after it."""

    values: tuple[int, ...] | tuple[str, ...]
    fields: tuple[Field, ...]
    body: tuple["Statement", ...]
    line: int

    @property
    def block(self) -> "Block":
        """All that follows the matched token, with the rest of its line as a `Line`."""
        return (Line(self.fields, self.line), *self.body)


@dataclass(frozen=True)
class Match:
    field: Field  # a `OneOf` of every arm's values
    arms: tuple[Arm, ...]
    line: int


Statement = Line | Let | Assert | State | Action | For | If | Match
Block = tuple[Statement, ...]


@dataclass(frozen=True, eq=False)
class Spec:
    path: Path
    source: str
    digest: str  # of the text of the source and the constraints
    meaning: str  # a digest that comments, messages and layout have no part in
    constants: dict[str, Any]
    body: Block
    fields: tuple[Field, ...]  # every declaration, in order
    cases: For | None
    types: dict[str, Type]  # each field's type at the end of the file, over all its declarations
    constraints: tuple[str, ...] = ()  # of a subtask; they are already in `body`
    states: tuple[State, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spec) and (self.digest, self.path) == (other.digest, other.path)

    def __hash__(self) -> int:
        return hash(self.digest)

    def declarations(self, name: str) -> tuple[Field, ...]:
        return tuple(field for field in self.fields if field.name == name)


def blocks_of(statement: Statement) -> tuple[Block, ...]:
    """The blocks directly inside a statement."""
    match statement:
        case For():
            return (statement.body,)
        case If():
            return tuple(branch.body for branch in statement.branches)
        case Match():
            return tuple(arm.body for arm in statement.arms)
    return ()


def walk(block: Block) -> Iterator[Statement]:
    """Every statement of a block at any depth, in source order, parents first."""
    for statement in block:
        yield statement
        for inner in blocks_of(statement):
            yield from walk(inner)


def fields_in(block: Block) -> Iterator[Field]:
    """Every declaration in a block at any depth, in source order."""
    for statement in block:
        if isinstance(statement, Line):
            yield from statement.fields
        elif isinstance(statement, Match):
            yield statement.field
            for arm in statement.arms:
                yield from fields_in(arm.block)
        else:
            for inner in blocks_of(statement):
                yield from fields_in(inner)


def field_names(block: Block) -> tuple[str, ...]:
    """The names of a block's fields, each once, in order."""
    return tuple(dict.fromkeys(field.name for field in fields_in(block)))


def expressions_of(field_type: FieldType) -> tuple[Expr, ...]:
    """The bounds and counts in a field's type."""
    if isinstance(field_type, Array):
        return (field_type.count, *(e for item in field_type.items for e in expressions_of(item)))
    return (field_type.low, field_type.high) if isinstance(field_type, Ranged) else ()


def own_expressions(statement: Statement) -> list[Expr]:
    """Those of a statement and of the fields that it declares, without its inner blocks."""
    match statement:
        case Line(fields):
            return [expr for field in fields for expr in expressions_of(field.type)]
        case Let(_, expr) | Assert(expr):
            return [expr]
        case State() | Action():
            return list(statement.args)
        case For(loop):
            if isinstance(loop, Range):
                return [loop.start, loop.stop, loop.step]
            return [loop.low, loop.high]
        case If(branches):
            return [branch.condition for branch in branches if branch.condition]
        case Match(_, arms):
            return [expr for arm in arms for expr in own_expressions(arm.block[0])]
    assert_never(statement)


def expressions_in(block: Block) -> Iterator[Expr]:
    return (expr for statement in walk(block) for expr in own_expressions(statement))


def names_used(block: Block) -> set[str]:
    return {name for expr in expressions_in(block) for name in expr.names}


def precondition(action: Action) -> Expr | None:
    """What must hold before an action, or the input is invalid."""
    name, kind = action.state, action.kind
    if action.op == "remove":
        text = f"{action.args[0].text} in {name}"
        return Query(name, kind, "has", action.args, type=BOOL, text=text)
    size = Query(name, kind, "len", type=Type("int", ANY_LENGTH), text=f"len({name})")
    return compare(size, ">", literal(0)) if action.op == "pop" else None


def value_type(field_type: FieldType) -> Type:
    match field_type:
        case Int():
            return Type("int", field_type.span)
        case Float():
            return Type("float", field_type.span)
        case Word() | Text():
            return Type("str", Span(max(field_type.span.low, 0), field_type.span.high))
        case Char():
            return Type("str", Span(1, 1))
        case OneOf(values):
            sizes = [len(value) if isinstance(value, str) else value for value in values]
            return Type("str" if isinstance(values[0], str) else "int", enclosing(*sizes))
    items = tuple(map(value_type, field_type.items))
    return list_of(items[0] if len(items) == 1 else tuple_of(items), field_type.count.span)
