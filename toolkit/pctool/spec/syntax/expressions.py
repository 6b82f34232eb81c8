"""Typed expressions: the bounds, counts, conditions and asserts of a spec.

To interpret one, `match` on its class and end with `assert_never`. Whatever is constant has been
folded into a `Constant`.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, TypeAlias, assert_never

from pctool.spec.syntax.types import BOOL, UNBOUNDED, Span, Type, enclosing

Rational = int | Fraction
Value: TypeAlias = "Rational | str | list[Value] | tuple[Value, ...] | set[Value] | None"
Target: TypeAlias = "str | tuple[Target, ...]"
ArithmeticOp = Literal["+", "-", "*", "/", "//", "%", "**"]
CompareOp = Literal["<", "<=", ">", ">=", "==", "!="]
StateKind = Literal["set", "multiset", "stack", "queue", "union_find", "counter"]
QueryOp = Literal["len", "has", "top", "min", "max", "count", "items", "find", "same", "size"]


@dataclass(frozen=True, kw_only=True)
class Node:
    type: Type
    text: str = ""  # as the setter wrote it, such as "MAX_N - 1"
    # The fields, `Let`s, indices and state that it uses; never constants.
    names: frozenset[str] = field(init=False, compare=False, repr=False)

    def __post_init__(self: Any) -> None:
        object.__setattr__(self, "names", _free_names(self))

    @property
    def span(self) -> Span:
        return self.type.span

    @property
    def is_literal(self) -> bool:
        return isinstance(self, Constant)


@dataclass(frozen=True)
class Constant(Node):
    data: Value = field(hash=False)  # None for an absent argument


@dataclass(frozen=True)
class Name(Node):
    """A field, a `Let`, a counter, a loop's index or a comprehension's variable."""

    name: str


@dataclass(frozen=True)
class Arithmetic(Node):
    """On numbers; `+` also joins lists and strings, and `*` repeats them."""

    op: ArithmeticOp
    left: "Expr"
    right: "Expr"


@dataclass(frozen=True)
class Compare(Node):
    """`a < b < c` is the `Logic` of two."""

    op: CompareOp
    left: "Expr"
    right: "Expr"


@dataclass(frozen=True)
class Contains(Node):
    item: "Expr"
    container: "Expr"
    negated: bool


@dataclass(frozen=True)
class Logic(Node):
    op: Literal["and", "or"]
    parts: tuple["Expr", ...]


@dataclass(frozen=True)
class Not(Node):
    operand: "Expr"


@dataclass(frozen=True)
class Unary(Node):
    """`floor` and `ceil` wrap a fractional bound of an `int`."""

    op: Literal["neg", "floor", "ceil"]
    operand: "Expr"


@dataclass(frozen=True)
class Conditional(Node):
    condition: "Expr"
    then: "Expr"
    otherwise: "Expr"


@dataclass(frozen=True)
class Index(Node):
    container: "Expr"
    index: "Expr"


@dataclass(frozen=True)
class Slice(Node):
    """An end or a step that is not written is `ABSENT`."""

    container: "Expr"
    start: "Expr"
    stop: "Expr"
    step: "Expr"


@dataclass(frozen=True)
class Collection(Node):
    kind: Literal["tuple", "list", "set"]
    members: tuple["Expr", ...]


@dataclass(frozen=True)
class Call(Node):
    """A function or a predicate, with every argument in the documented order."""

    function: str
    args: tuple["Expr", ...]


@dataclass(frozen=True)
class Clause:
    """`for target in items if condition ...`"""

    target: Target
    items: "Expr"
    conditions: tuple["Expr", ...] = ()


@dataclass(frozen=True)
class Comprehension(Node):
    """Its value is a list."""

    element: "Expr"
    clauses: tuple[Clause, ...]


@dataclass(frozen=True)
class Query(Node):
    """The only way in which a set, multiset, stack, queue or union-find is read.

    `top` is what `pop` would take, and `items` is a list: sorted, or for a stack or a queue oldest
    first. On a union-find, `len` counts the components, and `find` gives the least vertex of one.
    """

    state: str
    kind: StateKind
    op: QueryOp
    args: tuple["Expr", ...] = ()


Expr = (
    Constant
    | Name
    | Arithmetic
    | Compare
    | Contains
    | Logic
    | Not
    | Unary
    | Conditional
    | Index
    | Slice
    | Collection
    | Call
    | Comprehension
    | Query
)


def children(expr: Expr) -> tuple[Expr, ...]:
    match expr:
        case Constant() | Name():
            return ()
        case Arithmetic(_, a, b) | Compare(_, a, b) | Contains(a, b) | Index(a, b):
            return a, b
        case Logic(_, parts) | Collection(_, parts) | Call(_, parts) | Query(args=parts):
            return parts
        case Not(operand) | Unary(_, operand):
            return (operand,)
        case Conditional(condition, then, otherwise):
            return condition, then, otherwise
        case Slice(container, start, stop, step):
            return container, start, stop, step
        case Comprehension(element, clauses):
            return element, *(e for clause in clauses for e in (clause.items, *clause.conditions))
    assert_never(expr)


def with_children(expr: Expr, new: Sequence[Expr]) -> Expr:
    """The same node, type and text over other `children`."""
    rest = iter(new)

    def renewed(part: Any) -> Any:
        if isinstance(part, Clause):
            return Clause(part.target, next(rest), renewed(part.conditions))
        if isinstance(part, tuple):
            return tuple(map(renewed, part))
        return next(rest) if isinstance(part, Node) else part

    parts = {name: renewed(getattr(expr, name)) for name in expr.__match_args__}
    return replace(expr, **parts)


def target_names(target: Target) -> list[str]:
    return [target] if isinstance(target, str) else [n for t in target for n in target_names(t)]


def _free_names(expr: Expr) -> frozenset[str]:
    if isinstance(expr, Name):
        return frozenset([expr.name])
    if isinstance(expr, Comprehension):
        names = expr.element.names
        for clause in reversed(expr.clauses):
            names = names.union(*(test.names for test in clause.conditions))
            names = names.difference(target_names(clause.target)) | clause.items.names
        return names
    own = [expr.state] if isinstance(expr, Query) else []
    return frozenset(own).union(*(child.names for child in children(expr)))


ABSENT = Constant(None, type=Type("int", Span(0, 0)), text="None")


def literal(value: Rational | str, text: str | None = None) -> Constant:
    if isinstance(value, str):
        kind = Type("str", Span(len(value), len(value)))
        return Constant(value, type=kind, text=repr(value) if text is None else text)
    kind = Type("int" if isinstance(value, int) else "float", enclosing(value))
    if text is None:
        spelt = max(abs(value.numerator), value.denominator) < UNBOUNDED
        text = str(value) if spelt else "..."
    return Constant(value, type=BOOL if isinstance(value, bool) else kind, text=text)


def named(name: str, kind: Type) -> Name:
    return Name(name, type=kind, text=name)


def compare(left: Expr, op: CompareOp, right: Expr) -> Compare:
    return Compare(op, left, right, type=BOOL, text=f"{left.text} {op} {right.text}")


def number(expr: Expr) -> Rational | None:
    """The value of a constant number."""
    return expr.data if isinstance(expr, Constant) and isinstance(expr.data, Rational) else None


def conjuncts(expr: Expr) -> Iterator[Expr]:
    """The parts of an expression that must all hold: it is split at `and`."""
    if isinstance(expr, Logic) and expr.op == "and":
        for part in expr.parts:
            yield from conjuncts(part)
    else:
        yield expr


def subexpressions(expr: Expr) -> Iterator[Expr]:
    """The expression and all below it, parents first."""
    yield expr
    for child in children(expr):
        yield from subexpressions(child)


def structure(part: object) -> Hashable:
    """Equal for expressions that are built alike, however they were written."""
    if isinstance(part, Node | Clause):
        return type(part).__name__, *(
            structure(getattr(part, name)) for name in part.__match_args__
        )
    if isinstance(part, list | tuple):
        return type(part), *map(structure, part)
    return frozenset(part) if isinstance(part, set) else part


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """With names replaced. The types and texts of the nodes above them stay as they are."""
    if expr.names.isdisjoint(values):
        return expr
    if isinstance(expr, Name):
        return values[expr.name]
    if not isinstance(expr, Comprehension):
        return with_children(expr, [substitute(child, values) for child in children(expr)])
    parts = []
    for clause in expr.clauses:
        parts.append(substitute(clause.items, values))
        values = {n: value for n, value in values.items() if n not in target_names(clause.target)}
        parts += [substitute(test, values) for test in clause.conditions]
    return with_children(expr, [substitute(expr.element, values), *parts])
