"""The walk over a spec that writes a starter's reading code. Subclasses supply the syntax."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from pctool.base.errors import Location, UserError
from pctool.rendering.starters.code import Code, UntranslatableError
from pctool.rendering.starters.layout import Layout, names_that_steer
from pctool.rendering.starters.names import Names
from pctool.rendering.starters.shapes import INT
from pctool.spec.syntax.expressions import (
    BOOL,
    Arithmetic,
    Constant,
    Contains,
    Expr,
    Span,
    Type,
    literal,
    named,
    with_children,
)
from pctool.spec.syntax.tree import (
    Block,
    Cases,
    Field,
    For,
    If,
    Let,
    Line,
    Match,
    Range,
    Statement,
)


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
        self.locals: dict[str, Code] = {}  # loop indices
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

    def _statement(self, statement: Statement) -> None:
        match statement:
            case Line():
                self.line(statement.fields)
            case Let():
                self.let(statement)
            case For(loop=Range() as loop):
                self.repeat(replace(loop, count=_simplified(loop.count)), statement.body)
            case For(loop=Cases() as cases):
                self.cases(cases, statement.body)
            case If():
                choices = [Choice(b.condition, None, b.body) for b in statement.branches]
                while not any(map(self.layout.matters, choices[-1].body)):
                    choices.pop()
                self.choose(choices)
            case Match():
                self.first_token(statement.field)
                if arms := self._arms(statement):
                    self.choose(arms)

    def _arms(self, statement: Match) -> list[Choice]:
        field = statement.field
        token = named(field.name, field.value_type)
        choices = []
        for arm in statement.arms:
            values = Constant(arm.values, type=Type("tuple"))
            choices.append(Choice(Contains(token, values, False, type=BOOL), arm.fields, arm.body))
        if len(choices) > 1:
            choices[-1] = replace(choices[-1], condition=None)
        while choices and not self.does_something(choices[-1]):
            choices.pop()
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
        plain = isinstance(loop, Cases) or (loop.start.value, loop.step.value) == (0, 1)
        wishes = [loop.index] if plain and loop.index else []
        counter = self.names.fresh(*wishes, *("t" if isinstance(loop, Cases) else ""), *"ijk")
        outer = dict(self.locals)
        if loop.index:
            self.locals[loop.index] = Code(counter, INT)
        if isinstance(loop, Range):
            if loop.index and not plain and loop.index in names_that_steer(body):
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
    def let(self, statement: Let) -> None: ...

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
    if count.op == "call":
        return with_children(count, [_simplified(arg) for arg in count.args])
    if count.op != "-" or not count.args[1].is_literal:
        return count
    base, offset = count.args[0], -count.args[1].value
    if base.op in ("+", "-") and base.args[1].is_literal:
        offset += base.args[1].value if base.op == "+" else -base.args[1].value
        base = base.args[0]
    if offset == 0:
        return base
    return Arithmetic("+" if offset > 0 else "-", base, literal(abs(offset)), type=count.type)


def _index_value(loop: Range) -> Expr:
    """`start + counter * step`, where the index's name still stands for the counter."""
    ends = loop.start.span | loop.stop.span
    reach = ends.high - ends.low
    offset: Expr = named(loop.index or "", Type("int", Span(0, reach)))
    if loop.step.value != 1:
        offset = Arithmetic("*", offset, loop.step, type=Type("int", Span(-reach, reach)))
    if loop.start.value == 0:
        return offset
    return Arithmetic("+", loop.start, offset, type=Type("int", ends))
