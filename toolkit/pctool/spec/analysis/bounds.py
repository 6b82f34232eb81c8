"""The edges of a spec that a good set of tests reaches, and which of them an input does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from pctool.spec.analysis.algebra import called
from pctool.spec.analysis.reachability import Pin, Reachability
from pctool.spec.syntax.expressions import (
    Call,
    Clause,
    Compare,
    Comprehension,
    Constant,
    Contains,
    Expr,
    Index,
    Logic,
    Name,
    Query,
    compare,
    conjuncts,
    literal,
    named,
    number,
    subexpressions,
)
from pctool.spec.syntax.source import excerpt
from pctool.spec.syntax.tree import (
    Array,
    Assert,
    Block,
    Cases,
    Field,
    Float,
    For,
    If,
    Line,
    Match,
    OneOf,
    Ranged,
    Scalar,
    Spec,
    Statement,
    Text,
    Word,
    fields_in,
    value_type,
)
from pctool.spec.syntax.types import BOOL, Type, list_of
from pctool.spec.validate.compiler import Mode
from pctool.spec.validate.runtime.numerals import brief
from pctool.spec.validate.runtime.reader import InvalidInput, Reader
from pctool.spec.validate.validator import run_reader


@dataclass(frozen=True)
class Bound:
    label: str  # such as "n = 200000", "r = l", "len(s) = 1" or "kind = 2"
    field: str | None  # None for a sum, and for the number of cases
    line: int  # in the spec

    def __str__(self) -> str:
        return self.label


def all_bounds(spec: Spec) -> tuple[Bound, ...]:
    """In the spec's order, without those that plainly can't be reached or can't be missed."""
    return _marked(spec)[1]


def reached_bounds(spec: Spec, data: bytes) -> frozenset[Bound]:
    """An invalid input reaches none."""
    marked, bounds = _marked(spec)
    try:
        reader = Reader(data)
        run_reader(marked, reader, Mode())
    except InvalidInput:
        return frozenset()
    return frozenset(bounds[mark] for mark in reader.marks)


@lru_cache(maxsize=128)
def _marked(spec: Spec) -> tuple[Spec, tuple[Bound, ...]]:
    """The spec with an assert for each bound, which always passes but notes if it is reached."""
    marker = _Marker(spec, Reachability(spec), {})
    body = marker.block(spec.body, [])
    return replace(spec, body=body, digest=f"{spec.digest} marked"), tuple(marker.numbers)


@dataclass
class _Marker:
    spec: Spec
    solver: Reachability
    numbers: dict[Bound, int]

    def mark(self, label: str, field: str | None, line: int, reached: Expr) -> Assert:
        mark = self.numbers.setdefault(Bound(label, field, line), len(self.numbers))
        return Assert(Call("mark", (literal(mark), reached), type=BOOL, text=label), None, line)

    def block(self, block: Block, outer: Sequence[Expr]) -> Block:
        facts = [*outer, *_facts(block)]
        return tuple(new for statement in block for new in self.statement(statement, facts))

    def statement(self, statement: Statement, facts: Sequence[Expr]) -> Iterator[Statement]:
        match statement:
            case Line():
                yield statement
                yield from self.fields(statement.fields, facts)
            case Assert():
                yield statement
                yield from self.sums(statement, facts)
            case For():
                yield replace(statement, body=self.block(statement.body, facts))
                yield from self.case_counts(statement)
            case If():
                branches = [
                    replace(b, body=self.block(b.body, [*facts, *conjuncts(b.condition or _TRUE)]))
                    for b in statement.branches
                ]
                yield replace(statement, branches=tuple(branches))
            case Match():
                yield self.arms(statement, facts)
            case _:
                yield statement

    def arms(self, statement: Match, facts: Sequence[Expr]) -> Match:
        name = statement.field.name
        arms = []
        for arm in statement.arms:
            if arm.values:
                label = f"{name} = {' | '.join(map(brief, arm.values))}"
                own = [*facts, *_facts(arm.block)]
                marks = (self.mark(label, name, arm.line, _TRUE), *self.fields(arm.fields, own))
                arm = replace(arm, body=(*marks, *self.block(arm.body, own)))
            arms.append(arm)
        return replace(statement, arms=tuple(arms))

    def fields(self, fields: Sequence[Field], facts: Sequence[Expr]) -> Iterator[Assert]:
        for field in fields:
            items = () if field.member_of else field.scalars
            for position, scalar in enumerate(items):
                shown = field.name if len(items) == 1 else f"{field.name}[i][{position}]"
                if isinstance(scalar, Word | Text):
                    shown = f"len({shown})"
                for value in self.reachable(field, scalar, facts):
                    reached = _reaches(field, position, scalar, value)
                    yield self.mark(f"{shown} = {_shown(value)}", field.name, field.line, reached)

    def reachable(self, field: Field, scalar: Scalar, facts: Sequence[Expr]) -> list[Expr]:
        if isinstance(scalar, OneOf):
            return [literal(value, "") for value in scalar.values if len(scalar.values) > 1]
        if not isinstance(scalar, Ranged) or scalar.low.text == scalar.high.text:
            return []
        lows, highs = _parts(scalar.low, "max"), _parts(scalar.high, "min")
        token = named(field.name, Type("float"))
        own = [compare(token, ">=", e) for e in lows] + [compare(token, "<=", e) for e in highs]
        return [
            value
            for value in (*lows, *highs)
            if _can_be_written(scalar, value)
            and self.solver.can_hold([*own, *facts], Pin(field, scalar, value))
        ]

    def sums(self, statement: Assert, facts: Sequence[Expr]) -> Iterator[Assert]:
        for part in conjuncts(statement.condition):
            if not isinstance(part, Compare) or part.op in ("==", "!="):
                continue
            total, limit = part.left, part.right
            step = {"<": -1, ">": 1}.get(part.op, 0)
            if not self.is_total(total):
                total, limit, step = limit, total, -step
            are_whole = total.type.kind == limit.type.kind == "int"
            if not (self.is_total(total) and are_whole) or (step and limit.names):
                continue
            limit = limit if (value := number(limit)) is None else literal(value + step, "")
            reached = compare(total, "==", limit)
            if self.solver.can_hold([reached], None):
                label = f"{excerpt(total.text)} = {_shown(limit)}"
                yield self.mark(label, None, statement.line, reached)

    def is_total(self, expr: Expr) -> bool:
        """Whether it has a sum, a counter or the size of some state."""
        counters = {state.name for state in self.spec.states}
        return any(
            called(part, "sum")
            or (isinstance(part, Query) and part.op == "len")
            or (isinstance(part, Name) and part.name in counters)
            for part in subexpressions(expr)
        )

    def case_counts(self, statement: For) -> Iterator[Assert]:
        loop = statement.loop
        if isinstance(loop, Cases) and loop.count is None and loop.low.text != loop.high.text:
            column = named(next(fields_in(statement.body)).name, Type("list"))
            for end in (loop.low, loop.high):
                reached = compare(_call("len", column), "==", end)
                yield self.mark(f"cases = {_shown(end)}", None, loop.line, reached)


_TRUE = literal(True)


def _facts(block: Block) -> Iterator[Expr]:
    """What holds whenever the block is read."""
    for statement in block:
        if isinstance(statement, Assert):
            yield from conjuncts(statement.condition)
        elif isinstance(statement, For) and (count := statement.loop.count):
            yield compare(count, ">=", literal(0))
            if count.span.low > 0:
                yield from _facts(statement.body)
        elif isinstance(statement, Line):
            for kind in (field.type for field in statement.fields):
                if isinstance(kind, Array):
                    yield compare(kind.count, ">=", literal(0))
                elif isinstance(kind, Ranged) and kind.low.span.high > kind.high.span.low:
                    yield compare(kind.low, "<=", kind.high)


def _parts(bound: Expr, function: str) -> list[Expr]:
    """`m <= min(a, b)` is two bounds."""
    if isinstance(bound, Call) and bound.function == function and len(bound.args) > 1:
        return [part for arg in bound.args for part in _parts(arg, function)]
    return [bound]


def _can_be_written(scalar: Ranged, value: Expr) -> bool:
    digits = scalar.max_digits if isinstance(scalar, Float) else 0
    return bool((number(value) or 0) * 10**digits % 1 == 0)


def _shown(value: Expr) -> str:
    return brief(value.data) if isinstance(value, Constant) else excerpt(value.text)


def _call(function: str, argument: Expr) -> Expr:
    return Call(function, (argument,), type=Type("int"))


def _reaches(field: Field, position: int, scalar: Scalar, value: Expr) -> Expr:
    whole = named(field.name, field.value_type)
    is_length = isinstance(scalar, Word | Text)
    if not isinstance(field.type, Array):
        return compare(_call("len", whole) if is_length else whole, "==", value)
    if len(field.type.items) == 1 and not is_length:
        return Logic("and", (whole, Contains(value, whole, False, type=BOOL)), type=BOOL)
    token: Expr = named("_", field.value_type.items[0])  # no field has this name
    if len(field.type.items) > 1:
        token = Index(token, literal(position), type=value_type(scalar))
    test = compare(_call("len", token) if is_length else token, "==", value)
    return _call("any", Comprehension(test, (Clause("_", whole),), type=list_of(BOOL, whole.span)))
