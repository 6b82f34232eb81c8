"""The types of values, each with the span that encloses it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Literal

# Spans saturate here: an end at ±UNBOUNDED means "this far, or farther".
UNBOUNDED: int = 10**300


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
ANY_LENGTH = Span(0, UNBOUNDED)
_NUMBER_KINDS: tuple[Kind, ...] = ("bool", "int", "float")


def enclosing(*values: int | Fraction) -> Span:
    low, high = math.floor(min(values)), math.ceil(max(values))
    return Span(max(-UNBOUNDED, min(low, UNBOUNDED - 1)), min(UNBOUNDED, max(high, 1 - UNBOUNDED)))


def joined(a: Type, b: Type) -> Type | None:
    """The type that holds the values of both, if there is one."""
    if a.is_number and b.is_number:
        return Type(max(a.kind, b.kind, key=_NUMBER_KINDS.index), a.span | b.span)
    if a.kind != b.kind:
        return None
    if not a.items or not b.items:  # strings, or an empty literal
        return Type(a.kind, a.span | b.span, a.items or b.items)
    if len(a.items) != len(b.items):
        return None
    items = [joined(x, y) for x, y in zip(a.items, b.items, strict=True)]
    if None in items:
        return None
    return Type(a.kind, a.span | b.span, tuple(item for item in items if item))


def all_joined(types: Iterable[Type]) -> Type | None:
    first, *rest = types
    start: Type | None = first
    return reduce(lambda so_far, one: so_far and joined(so_far, one), rest, start)


def element_of(container: Type) -> Type | None:
    """What iterating gives, or None if it can't be iterated or its members differ in type."""
    if container.kind == "str":
        return Type("str", Span(1, 1))
    if container.is_number:
        return None
    return all_joined(container.items) if container.items else Type("int", Span(0, 0))


def number_kind(*numbers: Type) -> Kind:
    """Of a sum of them."""
    return "float" if any(number.kind == "float" for number in numbers) else "int"


def list_of(element: Type, length: Span) -> Type:
    return Type("list", Span(max(length.low, 0), max(length.high, 0)), (element,))


def or_unread(kind: Type) -> Type:
    """The type with 0, "" or [] added to its values."""
    return Type(kind.kind, kind.span | Span(0, 0), kind.items)


def is_hashable(kind: Type) -> bool:
    return kind.kind not in ("list", "set") and all(map(is_hashable, kind.items))


def tuple_of(members: Iterable[Type]) -> Type:
    items = tuple(members)
    return Type("tuple", Span(len(items), len(items)), items)
