"""A document as the bytes of an input."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pctool.spec.syntax.tree import (
    Action,
    Array,
    Block,
    Cases,
    Field,
    Float,
    For,
    If,
    Let,
    Line,
    Match,
    Range,
    Scalar,
    Spec,
    State,
    Statement,
    field_names,
    own_expressions,
    value_type,
    walk,
)
from pctool.spec.validate.document import Document
from pctool.spec.validate.emit import variable
from pctool.spec.validate.evaluate import execute
from pctool.spec.validate.program import Program, declared
from pctool.spec.validate.runtime.meter import NO_VALUE, TooCostly
from pctool.spec.validate.runtime.reader import InvalidInput, Violation


def write_document(spec: Spec, document: Document) -> bytes:
    """Nothing is checked. InvalidInput is raised only if an `if` can't be decided."""
    try:
        text: str = _compiled(spec)(document)
    except (*NO_VALUE, TooCostly) as error:
        raise InvalidInput(Violation(1, 1, None, f"the values can't be written: {error}")) from None
    return text.encode()


@lru_cache(maxsize=128)
def _compiled(spec: Spec) -> Any:
    program = _WriterProgram(_steering_names(spec.body))
    program.add("meter, parts = Meter(), []", "put = parts.append")
    program.add(*(f"{variable(name)} = document[{name!a}]" for name in spec.types))
    program.block(spec.body)
    program.add("return ''.join(parts)")
    return execute(program.module("write(document)"))["write"]


def _steering_names(body: Block) -> set[str]:
    """The names that decide which lines are written."""
    names: set[str] = set()
    size = -1
    while len(names) > size:  # state may be changed after its use, for the next round
        size = len(names)
        for statement in reversed(list(walk(body))):
            if _steers(statement, names):
                names.update(*(expr.names for expr in own_expressions(statement)))
    return names


def _steers(statement: Statement, steering: set[str]) -> bool:
    match statement:
        case Let(name) | State(name) | Action(name):
            return name in steering
        case For(loop, body):
            return loop.index in steering or not field_names(body)
    return isinstance(statement, If)


def _to_text(scalar: Scalar) -> str:
    if isinstance(scalar, Float):
        return "decimal_text"
    kind = value_type(scalar)
    return "integer_text" if kind.is_number and not kind.span.bounded else "str"


def _field_text(field: Field) -> str:
    value = variable(field.name)
    if not isinstance(field.type, Array):
        return f"{_to_text(field.type)}({value})"
    if len(field.type.items) == 1:
        return f"' '.join(map({_to_text(field.type.items[0])}, {value}))"
    members = ", ".join(f"{_to_text(item)}(e[{i}])" for i, item in enumerate(field.type.items))
    return f"' '.join([token for e in {value} for token in ({members})])"


def _line_text(fields: Sequence[Field]) -> str:
    if len(fields) > 1 and any(isinstance(field.type, Array) for field in fields):
        parts = [
            f"*([{_field_text(f)}] if {variable(f.name)} else ())"
            if isinstance(f.type, Array)
            else _field_text(f)
            for f in fields
        ]
        return f"' '.join([{', '.join(parts)}]) + '\\n'"
    values = [
        variable(f.name) if _field_text(f).startswith("str(") else _field_text(f) for f in fields
    ]
    return f"'{' '.join(['%s'] * len(fields))}\\n' % ({''.join(v + ', ' for v in values)})"


class _WriterProgram(Program):
    def __init__(self, steering: set[str]) -> None:
        super().__init__()
        self.steering = steering

    def lets(self, block: Block) -> list[str]:
        fields = field_names(block)
        return [name for name in declared(block) if name in self.steering and name not in fields]

    def block(self, block: Block, *before: Field) -> None:
        """`before` begins the block's first line."""
        for statement in block:
            match statement:
                case Line(fields):
                    self.add(f"put({_line_text((*before, *fields))})")
                    before = ()
                case Let() if statement.name in self.steering:
                    self.add(f"{variable(statement.name)} = {self.emit(statement.value)}")
                case State(name) | Action(name) if name in self.steering:
                    self.add(self.emit.change(statement))
                case For():
                    self.loop(statement)
                case If():
                    self.set_unread(statement, self.lets((statement,)))
                    for branch in self.branches(statement):
                        self.block(branch)
                case Match(subject):
                    self.set_unread(statement, self.lets((statement,)))
                    for arm in self.branches(statement):
                        self.block(arm, subject)
                    self.add(f"else: put({_line_text([subject])})")

    def loop(self, statement: For) -> None:
        loop, body = statement.loop, statement.body
        columns = {name: self.fresh("column") for name in field_names(body)}
        self.add(*(f"{column} = {variable(name)}" for name, column in columns.items()))
        lists = self.start_lists(self.lets(body))
        targets, sources = list(map(variable, columns)), list(columns.values())
        if loop.index in self.steering or not columns:
            rounds = f"len({sources[0]})" if columns or not loop.count else self.emit(loop.count)
            start, step = "0", "1"
            if isinstance(loop, Range):
                start, step = self.emit(loop.start), self.emit(loop.step)
            targets.append(variable(loop.index) if loop.index else "_")
            sources.append(f"meter.each(range({start}, {start} + {step} * {rounds}, {step}))")
        with self.under(f"for {', '.join(targets)}, in zip({', '.join(sources)}):"):
            self.block(body)
            self.append_round(lists)
        self.finish_lists(lists | columns)
        if isinstance(loop, Cases) and loop.until is not None:
            self.add(f"put({loop.until + chr(10)!a})")
