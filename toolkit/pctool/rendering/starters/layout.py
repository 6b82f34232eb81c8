"""What all three starters need to know about a spec before they read it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import assert_never

from pctool.base.errors import Location, UserError
from pctool.rendering.starters.shapes import (
    LONG,
    VALUE,
    Shape,
    computed_shape,
    field_shape,
    nested,
    widest,
)
from pctool.spec.syntax.expressions import Expr, Name, Query, subexpressions
from pctool.spec.syntax.tree import (
    Action,
    Array,
    Assert,
    Block,
    Cases,
    Char,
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
    State,
    Statement,
    Text,
    Word,
    blocks_of,
    field_names,
    own_expressions,
    walk,
)


@dataclass(frozen=True)
class Layout:
    spec: Spec
    shapes: dict[str, Shape]  # of each field, and each `Let` that a count or a condition needs
    needed: frozenset[str]  # the names whose values decide what is read
    parameters: tuple[str, ...]
    by_lines: bool  # whether line ends matter, or the input is just tokens
    cases_start_with_token: bool  # if so, blank lines after the last case do no harm
    ascii: bool

    def matters(self, statement: Statement) -> bool:
        """Whether a starter, which trusts its input, has anything to do for this statement."""
        return _matters(statement, self.needed)

    def names_used(self, block: Block) -> frozenset[str]:
        """By the code that a starter has for this block."""
        return _names_used(block, self.needed)

    def changes(self, expr: Expr) -> bool:
        """Whether its value may be another after an action."""
        return any(state.name in expr.names for state in self.spec.states)

    def member_shape(self, state: State) -> Shape:
        """What holds each member of a container, and each value that is looked up in it."""
        steps = list(walk(self.spec.body))
        parts = (part for s in steps for e in own_expressions(s) for part in subexpressions(e))
        uses = (u for u in (*steps, *parts) if isinstance(u, Action | Query))
        kinds = [
            *state.type.items,
            *(a.type for u in uses if u.state == state.name for a in u.args),
        ]
        is_small = all(kind.kind == "int" and kind.span.fits(64) for kind in kinds)
        return LONG if is_small or state.kind == "union_find" else VALUE

    def variables(self, block: Block) -> tuple[str, ...]:
        """The names that a block gives a value to."""
        lets = (s.name for s in walk(block) if isinstance(s, Let) and s.name in self.shapes)
        return tuple(dict.fromkeys((*field_names(block), *lets)))


def layout_of(spec: Spec) -> Layout:
    names = field_names(spec.body)
    cases = spec.cases.loop if spec.cases and isinstance(spec.cases.loop, Cases) else None
    case_count = cases.count.name if cases and isinstance(cases.count, Name) else None
    needed = _needed_names(spec.body)
    starts_with_token = spec.cases is not None and _starts_with_token(spec.cases.body)
    open_ended = cases is not None and cases.count is None
    return Layout(
        spec=spec,
        shapes={name: widest(map(field_shape, spec.declarations(name))) for name in names}
        | _let_shapes(spec, needed),
        needed=needed,
        parameters=tuple(name for name in names if name != case_count),
        by_lines=any(is_more_than_a_token(field.type) for field in spec.fields)
        or (cases is not None and cases.until is not None)
        or (open_ended and not starts_with_token),
        cases_start_with_token=starts_with_token,
        ascii=all(_alphabet(scalar).isascii() for field in spec.fields for scalar in field.scalars)
        and (cases is None or (cases.until or "").isascii()),
    )


def is_more_than_a_token(field_type: FieldType) -> bool:
    """Whether splitting at white space could lose the field: it may have spaces, or be empty."""
    return isinstance(field_type, Text) or (
        isinstance(field_type, Word) and field_type.span.low <= 0
    )


def _matters(statement: Statement, needed: frozenset[str]) -> bool:
    match statement:
        case Line() | Match() | For(Cases()):
            return True
        case Let(name) | State(name) | Action(name):
            return name in needed
        case For() | If():
            return any(_matters(inner, needed) for body in blocks_of(statement) for inner in body)
        case Assert():
            return False
    assert_never(statement)


def _worked_out(statement: Statement, needed: frozenset[str]) -> list[Expr]:
    """What a starter evaluates for a statement that matters, without its inner blocks."""
    match statement:
        case Line(fields):
            return [field.type.count for field in fields if isinstance(field.type, Array)]
        case Match(_, arms):
            return [e for arm in arms for e in _worked_out(Line(arm.fields, arm.line), needed)]
        case For(Cases(count=count)):
            return [count] if count else []
        case If(branches):
            last = max(i for i, b in enumerate(branches) if _matters(If((b,), 0), needed))
            return [branch.condition for branch in branches[: last + 1] if branch.condition]
    return own_expressions(statement)


def _names_used(block: Block, needed: frozenset[str]) -> frozenset[str]:
    steps = (statement for statement in walk(block) if _matters(statement, needed))
    return frozenset(name for s in steps for expr in _worked_out(s, needed) for name in expr.names)


def _needed_names(block: Block) -> frozenset[str]:
    """Those that decide how much is read, then those that their values rest on, and so on."""
    needed: frozenset[str] = frozenset()
    while (found := _names_used(block, needed)) != needed:
        needed = found
    return needed


def _let_shapes(spec: Spec, needed: frozenset[str]) -> dict[str, Shape]:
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
