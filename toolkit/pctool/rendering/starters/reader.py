"""The walk over a spec that writes a starter's reading code. Subclasses supply the syntax."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import assert_never

from pctool.base.errors import Location, UserError
from pctool.rendering.starters.code import Code, UntranslatableError
from pctool.rendering.starters.layout import Layout
from pctool.rendering.starters.names import Names
from pctool.rendering.starters.shapes import INT, Shape, computed_shape
from pctool.spec.syntax.expressions import (
    Arithmetic,
    Call,
    Constant,
    Contains,
    Expr,
    literal,
    named,
    number,
    with_children,
)
from pctool.spec.syntax.tree import (
    Action,
    Assert,
    Block,
    Cases,
    Field,
    For,
    If,
    Let,
    Line,
    Match,
    Range,
    State,
    Statement,
)
from pctool.spec.syntax.types import BOOL, Span, Type


@dataclass(frozen=True)
class Choice:
    """One branch of an `if` or `match`. An arm goes on with the matched token's line."""

    condition: Expr | None
    rest_of_line: tuple[Field, ...] | None
    body: Block

    @property
    def statements(self) -> Block:
        return (Line(self.rest_of_line, 0), *self.body) if self.rest_of_line else self.body


class Reader(ABC):
    def __init__(self, layout: Layout, names: Names) -> None:
        self.layout = layout
        self.names = names
        self.locals: dict[str, Code] = {}  # loop indices and state
        self.rounds: list[tuple[tuple[str, ...], str]] = []  # each open loop's fields and counter
        self._lines: list[str] = []
        self._depth = 0

    def write(self) -> str:
        self.block(self.layout.spec.body)
        if self.layout.spec.cases is None:
            self.call_stub()
        return "\n".join(self._lines)

    def emit(self, text: str) -> None:
        self._lines += ["    " * self._depth + line for line in text.split("\n")]

    @contextmanager
    def indented(self) -> Iterator[None]:
        self._depth += 1
        yield
        self._depth -= 1

    def reference(self, name: str) -> Code:
        """What a name means here: inside a loop, a field is this round's element of its list."""
        if name in self.locals:
            return self.locals[name]
        text, shape = self.names.of_field[name], self.layout.shapes[name]
        for fields, counter in self.rounds:
            if name in fields:
                text, shape = f"{text}[{counter}]", shape.items[0]
        return Code(text, shape)

    def arguments(self) -> list[str]:
        return [self.names.of_field[name] for name in self.layout.parameters]

    def block(self, block: Block) -> None:
        outer = dict(self.locals)
        for statement in filter(self.layout.matters, block):
            try:
                self._statement(statement)
            except UntranslatableError as error:
                line = statement.loop.line if isinstance(statement, For) else statement.line
                raise UserError(
                    Location(self.layout.spec.path, line),
                    f"a starter program can't work out '{error.expr.text}' to read the input",
                    "put the count or the choice in the input as a field, and assert its value",
                    code="no-starter",
                ) from None
        self.locals = outer

    def _statement(self, statement: Statement) -> None:
        match statement:
            case Line():
                self.line(statement.fields)
            case Let(name, value) | Action(name, "counter", _, [value]):
                self.assign(self.reference(name), value)
            case State():
                self._declare(statement)
            case Action():
                self.act(statement)
            case For():
                self._loop(statement)
            case If(branches):
                self._choose([Choice(branch.condition, None, branch.body) for branch in branches])
            case Match():
                self.first_token(statement.field)
                self._choose(self._arms(statement))
            case Assert():
                pass
            case _:
                assert_never(statement)

    def _declare(self, state: State) -> None:
        if state.kind == "counter":
            variable = Code(self.names.fresh(state.name), computed_shape(state.type))
            self.declare_counter(variable, state.args[0])
        else:
            shape = Shape("state", (self.layout.member_shape(state),))
            variable = Code(self.names.fresh(state.name), shape)
            self.declare_container(variable, state)
        self.locals[state.name] = variable

    def _loop(self, statement: For) -> None:
        loop, body = statement.loop, statement.body
        if isinstance(loop, Cases):
            self.cases(replace(loop, count=loop.count and self._fixed(loop.count, "cases")), body)
            return
        loop = replace(loop, count=self._fixed(_simplified(loop.count), "rounds"))
        if loop.index in self.layout.names_used(body):
            start, step = self._fixed(loop.start, "start"), self._fixed(loop.step, "step")
            loop = replace(loop, start=start, step=step)
        self.repeat(loop, body)

    def _fixed(self, expr: Expr, wish: str) -> Expr:
        """A loop's head keeps the values that the state had before the first round."""
        if not self.layout.changes(expr):
            return expr
        variable = Code(self.names.fresh(wish), computed_shape(expr.type))
        self.assign(variable, expr)
        hidden = f"<{variable.text}>"  # no name of the spec's
        self.locals[hidden] = variable
        return named(hidden, expr.type)

    def _choose(self, choices: list[Choice]) -> None:
        while choices and not self.does_something(choices[-1]):
            choices.pop()
        if choices:
            self.choose(choices)

    def _arms(self, statement: Match) -> list[Choice]:
        field = statement.field
        token = named(field.name, field.value_type)
        choices = []
        for arm in statement.arms:
            values = Constant(arm.values, type=Type("tuple"))
            choices.append(Choice(Contains(token, values, False, type=BOOL), arm.fields, arm.body))
        if len(choices) > 1:
            choices[-1] = replace(choices[-1], condition=None)
        return choices

    def does_something(self, choice: Choice) -> bool:
        ends_line = choice.rest_of_line is not None and self.layout.by_lines
        return ends_line or any(map(self.layout.matters, choice.statements))

    def branch(self, choice: Choice) -> None:
        with self.indented():
            if choice.rest_of_line is not None:
                self.rest_of_line(choice.rest_of_line)
            self.block(choice.body)

    @contextmanager
    def counting(self, loop: Range | Cases, body: Block) -> Iterator[str]:
        """A counter from 0 for the loop, which its index and its fields then go by."""
        plain = isinstance(loop, Cases) or (number(loop.start), number(loop.step)) == (0, 1)
        wishes = [loop.index] if plain and loop.index else []
        counter = self.names.fresh(*wishes, *("t" if isinstance(loop, Cases) else ""), *"ijk")
        outer = dict(self.locals)
        if loop.index:
            self.locals[loop.index] = Code(counter, INT)
        if isinstance(loop, Range):
            if loop.index and not plain and loop.index in self.layout.names_used(body):
                self.locals[loop.index] = self.translate(_index_value(loop))
            self.rounds.append((self.layout.variables(body), counter))
        yield counter
        if isinstance(loop, Range):
            self.rounds.pop()
        self.locals = outer
        self.names.release(counter)

    @abstractmethod
    def translate(self, expr: Expr) -> Code: ...

    @abstractmethod
    def line(self, fields: tuple[Field, ...]) -> None: ...

    @abstractmethod
    def first_token(self, field: Field) -> None: ...

    @abstractmethod
    def rest_of_line(self, fields: tuple[Field, ...]) -> None: ...

    @abstractmethod
    def assign(self, target: Code, value: Expr) -> None: ...

    def declare_counter(self, variable: Code, value: Expr) -> None:
        self.assign(variable, value)

    @abstractmethod
    def declare_container(self, variable: Code, state: State) -> None: ...

    @abstractmethod
    def act(self, action: Action) -> None: ...

    @abstractmethod
    def repeat(self, loop: Range, body: Block) -> None: ...

    @abstractmethod
    def cases(self, loop: Cases, body: Block) -> None: ...

    @abstractmethod
    def choose(self, choices: list[Choice]) -> None: ...

    @abstractmethod
    def call_stub(self) -> None: ...


def _simplified(count: Expr) -> Expr:
    """`range(1, n + 1)` has `n` rounds, not `n + 1 - 1`."""
    match count:
        case Call(_, args):
            return with_children(count, [_simplified(arg) for arg in args])
        case Arithmetic("-", Arithmetic("+" | "-" as op, base, Constant(int(a))), Constant(int(b))):
            offset = (a if op == "+" else -a) - b
        case Arithmetic("-", base, Constant(int(b))):
            offset = -b
        case _:
            return count
    if offset == 0:
        return base
    return Arithmetic("+" if offset > 0 else "-", base, literal(abs(offset)), type=count.type)


def _index_value(loop: Range) -> Expr:
    """`start + counter * step`, where the index's name still stands for the counter."""
    ends = loop.start.span | loop.stop.span
    reach = ends.high - ends.low
    offset: Expr = named(loop.index or "", Type("int", Span(0, reach)))
    if number(loop.step) != 1:
        offset = Arithmetic("*", offset, loop.step, type=Type("int", Span(-reach, reach)))
    if number(loop.start) == 0:
        return offset
    return Arithmetic("+", loop.start, offset, type=Type("int", ends))
