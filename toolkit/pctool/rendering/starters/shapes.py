"""How a value is stored, in terms that every starter's language has a type for."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from pctool.spec.syntax.tree import Array, Char, Field, Float, Int, OneOf, Range, Scalar
from pctool.spec.syntax.types import Span, Type

# "value" is the starter's own class for exact fractions and sequences; no field is stored in it.
# "state" is its class for a set, stack, queue or union-find.
Kind = Literal[
    "int", "long", "big", "float", "char", "str", "bool", "value", "list", "tuple", "state"
]

# Each kind holds every value of the related kinds before it.
_WIDENING: tuple[Kind, ...] = ("bool", "int", "long", "big", "float", "char", "str", "value")


@dataclass(frozen=True)
class Shape:
    kind: Kind
    items: tuple["Shape", ...] = ()  # the element of a list or of state, or a tuple's members
    spec_kind: str = field(default="", compare=False)  # of a named "value", such as "list"

    @property
    def is_machine_integer(self) -> bool:
        return self.kind in ("int", "long")

    @property
    def core(self) -> "Shape":
        """What is left under every list level."""
        return self.items[0].core if self.kind == "list" else self

    @property
    def depth(self) -> int:
        return 1 + self.items[0].depth if self.kind == "list" else 0

    def holds(self, kind: Kind) -> bool:
        return self.kind == kind or any(item.holds(kind) for item in self.items)


INT, LONG, FLOAT, BOOL = Shape("int"), Shape("long"), Shape("float"), Shape("bool")
CHAR, STR, VALUE = Shape("char"), Shape("str"), Shape("value")


def nested(shape: Shape, depth: int) -> Shape:
    return Shape("list", (nested(shape, depth - 1),)) if depth else shape


def integer_shape(span: Span) -> Shape:
    return INT if span.fits(32) else LONG if span.fits(64) else Shape("big")


def widest(shapes: Iterable[Shape]) -> Shape:
    """The one shape for a name that several branches declare."""
    first, *others = shapes
    if first.items:
        columns = zip(first.items, *(other.items for other in others), strict=True)
        return Shape(first.kind, tuple(widest(column) for column in columns))
    return max(first, first, *others, key=lambda shape: _WIDENING.index(shape.kind))


def field_shape(declared: Field) -> Shape:
    """A field as the stub receives it: one list level for each `range` loop around it."""
    depth = sum(isinstance(loop, Range) for loop in declared.loops)
    if not isinstance(declared.type, Array):
        return nested(_scalar_shape(declared.type), depth)
    members = tuple(_scalar_shape(item) for item in declared.type.items)
    return nested(members[0] if len(members) == 1 else Shape("tuple", members), depth + 1)


def computed_shape(computed: Type) -> Shape:
    """One round's value of a `NAME = ...`."""
    if computed.kind == "int" and computed.span.fits(64):
        return integer_shape(computed.span)
    return BOOL if computed.kind == "bool" else Shape("value", spec_kind=computed.kind)


def _scalar_shape(scalar: Scalar) -> Shape:
    match scalar:
        case Int():
            return integer_shape(scalar.span)
        case Float():
            return FLOAT
        case Char() if scalar.charset.chars.isascii():
            return CHAR
        case OneOf() if isinstance(scalar.values[0], int):
            numbers = [int(value) for value in scalar.values]
            return integer_shape(Span(min(numbers), max(numbers)))
    return STR
