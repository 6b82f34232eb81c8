"""Typed expressions: the bounds, counts, conditions and asserts of a spec."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

# Spans saturate here: an end at ±UNBOUNDED means "this far, or farther".
UNBOUNDED: int = 10**300

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
ARITHMETIC = ("+", "-", "*", "/", "//", "%", "**")


@dataclass(frozen=True)
class Span:
    """Whole numbers that enclose a value in every valid input. They need not be reached."""

    low: int = -UNBOUNDED
    high: int = UNBOUNDED

    def __or__(self, other: "Span") -> "Span":
        return Span(min(self.low, other.low), max(self.high, other.high))

    def fits(self, bits: int) -> bool:
        """Whether a signed integer of this width holds every value."""
        return -(1 << bits - 1) <= self.low and self.high < 1 << bits - 1

    @property
    def bounded(self) -> bool:
        return self.low > -UNBOUNDED and self.high < UNBOUNDED


Kind = Literal["int", "float", "bool", "str", "list", "set", "tuple"]


@dataclass(frozen=True)
class Type:
    """`span` encloses a number's value, or the length of anything else.

    `items` has the one element type of a list or set, or each member's type of a tuple.
    """

    kind: Kind
    span: Span = Span()
    items: tuple["Type", ...] = ()

    @property
    def is_number(self) -> bool:
        return self.kind in ("int", "float", "bool")

    def __str__(self) -> str:
        return f"{self.kind}[{', '.join(map(str, self.items))}]" if self.items else self.kind


BOOL = Type("bool", Span(0, 1))


@dataclass(frozen=True)
class Expr:
    """One node. Whatever is constant has been folded into a literal.

    op                      args                      value
    "literal"               -                         int, Fraction, bool, str, or a list, tuple
                                                      or set of them; None for an absent argument
    "name"                  -                         a field, `Let`, index or comprehension name
    ARITHMETIC              left, right
    COMPARISONS             left, right               (`a < b < c` is the "and" of two)
    "in", "not in"          item, container
    "and", "or"             two or more
    "not", "neg"            operand
    "floor", "ceil"         operand                   (wraps a fractional bound of an `int`)
    "if"                    condition, then, otherwise
    "index"                 container, index
    "slice"                 container, start, stop, step
    "tuple", "list", "set"  members
    "call"                  every argument, in the    the function's name
                            documented order, with
                            defaults filled in
    "each"                  element, "for" clauses    (a comprehension; its type is a list)
    "for"                   iterable, conditions      the target: a name, or a tuple of targets
    "mark"                  condition                 a number to note when it holds; always true
    """

    op: str
    type: Type
    text: str  # as the setter wrote it, such as "MAX_N - 1"
    args: tuple["Expr", ...] = ()
    value: Any = None
    names: frozenset[str] = frozenset()  # the fields, `Let`s and indices used; never constants

    @property
    def is_literal(self) -> bool:
        return self.op == "literal"

    @property
    def span(self) -> Span:
        return self.type.span


def conjuncts(expr: Expr) -> Iterator[Expr]:
    """The parts of an expression that must all hold: it is split at `and`."""
    if expr.op == "and":
        for part in expr.args:
            yield from conjuncts(part)
    else:
        yield expr


def subexpressions(expr: Expr) -> Iterator[Expr]:
    """The expression and all below it, parents first."""
    yield expr
    for arg in expr.args:
        yield from subexpressions(arg)
