"""What all three starters need to know about a spec before they read it."""

from collections.abc import Iterator
from dataclasses import dataclass

from pctool.base.errors import Location, UserError
from pctool.rendering.starters.shapes import Shape, computed_shape, field_shape, nested, widest
from pctool.spec.syntax.expressions import Expr
from pctool.spec.syntax.tree import (
    Array,
    Block,
    Cases,
    Char,
    Field,
    FieldType,
    For,
    If,
    Let,
    Line,
    Match,
    OneOf,
    Range,
    Scalar,
    Spec,
    Statement,
    Text,
    Word,
    blocks_of,
    field_names,
    fields_in,
    walk,
)


@dataclass(frozen=True)
class Layout:
    spec: Spec
    shapes: dict[str, Shape]  # of each field, and each `Let` that a count or a condition needs
    parameters: tuple[str, ...]
    by_lines: bool  # whether line ends matter, or the input is just tokens
    cases_start_with_token: bool  # if so, blank lines after the last case do no harm
    ascii: bool

    def matters(self, statement: Statement) -> bool:
        """Whether a starter, which trusts its input, has anything to do for this statement."""
        return any(
            isinstance(inner, Line | Match)
            or (isinstance(inner, For) and isinstance(inner.loop, Cases))
            or (isinstance(inner, Let) and inner.name in self.shapes)
            for inner in walk((statement,))
        )

    def variables(self, block: Block) -> tuple[str, ...]:
        """The names that a block gives a value to."""
        lets = (s.name for s in walk(block) if isinstance(s, Let) and s.name in self.shapes)
        return tuple(dict.fromkeys((*field_names(block), *lets)))


def layout_of(spec: Spec) -> Layout:
    names = field_names(spec.body)
    cases = spec.cases.loop if spec.cases and isinstance(spec.cases.loop, Cases) else None
    case_count = cases.count.value if cases and cases.count and cases.count.op == "name" else None
    starts_with_token = spec.cases is not None and _starts_with_token(spec.cases.body)
    open_ended = cases is not None and cases.count is None
    return Layout(
        spec=spec,
        shapes={name: widest(map(field_shape, spec.declarations(name))) for name in names}
        | _let_shapes(spec),
        parameters=tuple(name for name in names if name != case_count),
        by_lines=any(is_more_than_a_token(field.type) for field in spec.fields)
        or (cases is not None and cases.until is not None)
        or (open_ended and not starts_with_token),
        cases_start_with_token=starts_with_token,
        ascii=all(_alphabet(scalar).isascii() for field in spec.fields for scalar in scalars(field))
        and (cases is None or (cases.until or "").isascii()),
    )


def is_more_than_a_token(field_type: FieldType) -> bool:
    """Whether splitting at white space could lose the field: it may have spaces, or be empty."""
    return isinstance(field_type, Text) or (
        isinstance(field_type, Word) and field_type.span.low <= 0
    )


def scalars(field: Field) -> tuple[Scalar, ...]:
    return field.type.items if isinstance(field.type, Array) else (field.type,)


def names_that_steer(block: Block) -> frozenset[str]:
    """The names that decide how much of a block is read, or that a `Let` in it uses."""
    lets = (statement.value for statement in walk(block) if isinstance(statement, Let))
    return frozenset().union(*(expr.names for expr in (*_steering(block), *lets)))


def _steering(block: Block) -> Iterator[Expr]:
    for field in fields_in(block):
        if isinstance(field.type, Array):
            yield field.type.count
    for statement in walk(block):
        if not any(isinstance(inner, Line | Match) for inner in walk((statement,))):
            continue
        if isinstance(statement, If):
            yield from (branch.condition for branch in statement.branches if branch.condition)
        elif isinstance(statement, For):
            yield from _head_of(statement)


def _head_of(statement: For) -> tuple[Expr, ...]:
    loop = statement.loop
    if isinstance(loop, Cases):
        return (loop.count,) if loop.count else ()
    return (loop.count, loop.start, loop.step)


def _needed_names(block: Block) -> set[str]:
    needed = {name for expr in _steering(block) for name in expr.names}
    # A value depends only on what stands before it, so one pass from the end finds them all.
    for statement in reversed(list(walk(block))):
        if not any(isinstance(s, Let) and s.name in needed for s in walk((statement,))):
            continue
        if isinstance(statement, Let):
            needed |= statement.value.names
        elif isinstance(statement, If):
            needed.update(*(b.condition.names for b in statement.branches if b.condition))
        elif isinstance(statement, For):
            needed.update(*(expr.names for expr in _head_of(statement)))
    return needed


def _let_shapes(spec: Spec) -> dict[str, Shape]:
    needed = _needed_names(spec.body)
    shapes: dict[str, Shape] = {}
    for let, depth in _lets(spec.body, 0):
        if let.name not in needed:
            continue
        shape = nested(computed_shape(let.value.type), depth)
        earlier = shapes.get(let.name, shape)
        if earlier.depth != depth or spec.declarations(let.name):
            raise UserError(
                Location(spec.path, let.line),
                f"a starter program can't give '{let.name}' a second meaning",
                "give this one a name of its own",
                code="no-starter",
            )
        shapes[let.name] = widest((earlier, shape))
    return shapes


def _lets(block: Block, depth: int) -> Iterator[tuple[Let, int]]:
    """Each `Let`, with the number of `range` loops around it."""
    for statement in block:
        if isinstance(statement, Let):
            yield statement, depth
        repeats = isinstance(statement, For) and isinstance(statement.loop, Range)
        for inner in blocks_of(statement):
            yield from _lets(inner, depth + repeats)


def _starts_with_token(block: Block) -> bool:
    for statement in block:
        if isinstance(statement, Line):
            return bool(statement.fields) and _is_never_blank(statement.fields[0].type)
        if isinstance(statement, Match | For | If):
            return isinstance(statement, Match)
    return False


def _is_never_blank(field_type: FieldType) -> bool:
    if isinstance(field_type, Array):
        return field_type.count.span.low > 0
    return not is_more_than_a_token(field_type)


def _alphabet(scalar: Scalar) -> str:
    if isinstance(scalar, Char | Word | Text):
        return scalar.charset.chars
    if isinstance(scalar, OneOf):
        return "".join(value for value in scalar.values if isinstance(value, str))
    return ""
