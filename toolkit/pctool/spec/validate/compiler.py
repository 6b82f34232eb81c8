"""A spec as the source of `read(r)`, a function over a `runtime.reader.Reader`.

It reads at three speeds: thousands of a plain loop's rounds at once, a line at once, and a token
at a time. The first two only ever accept. Where they don't, the next takes over from the same
place, so the last alone decides what is invalid, and says why.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_never

from pctool.spec.syntax.expressions import (
    Compare,
    Comprehension,
    Expr,
    Name,
    children,
    conjuncts,
    subexpressions,
)
from pctool.spec.syntax.source import excerpt
from pctool.spec.syntax.tree import (
    Action,
    Array,
    Assert,
    Block,
    Cases,
    Field,
    For,
    If,
    Let,
    Line,
    Loop,
    Match,
    Range,
    State,
    field_names,
    names_used,
)
from pctool.spec.validate.batching import add_batches
from pctool.spec.validate.emit import variable
from pctool.spec.validate.program import Program, declared
from pctool.spec.validate.token_source import bounds_source, bounds_test, conversion, define_token


@dataclass(frozen=True)
class Mode:
    document: bool = False  # return every field's values, rather than keep only what is needed
    quick: bool = True  # False leaves only reading by token
    boundaries: bool = False  # note where cases begin, in the reader's `boundaries`


def reader_source(body: Block, mode: Mode) -> str:
    """Source that defines `read`, and the `SITES` to run it with."""
    program = _ReaderProgram(mode)
    wanted = field_names(body) if mode.document else ()
    program.add("text, meter, marks = r.text, r.meter, r.marks")
    program.block(body, set(wanted))
    program.add("r.end_file()")
    program.add(f"return {{{', '.join(f'{name!a}: {variable(name)}' for name in wanted)}}}")
    return f"{program.module('read(r)')}\n\nSITES = {program.sites!a}\n"


class _ReaderProgram(Program):
    def __init__(self, mode: Mode) -> None:
        super().__init__()
        self.mode = mode

    def block(self, block: Block, needed: set[str], after: str | None = None) -> None:
        """`needed` are the names that are used after the block. `after` is for its first line."""
        later = [needed]
        for statement in reversed(block[1:]):
            later.append(later[-1] | names_used((statement,)))
        for statement, wanted in zip(block, reversed(later), strict=False):
            match statement:
                case Line():
                    self.line(statement.fields, wanted, after if statement is block[0] else None)
                case Let(name, value, line):
                    self.site(line, None, f"`{excerpt(value.text)}`")
                    self.add(f"{variable(name)} = {self.emit(value)}")
                case Assert():
                    self.assertion(statement)
                case State() | Action():
                    self.change(statement)
                case For():
                    self.loop(statement, wanted)
                case If():
                    self.set_unread(statement, wanted)
                    for branch in self.branches(statement):
                        self.block(branch, wanted)
                case Match():
                    self.arms(statement, wanted)
                case _:
                    assert_never(statement)

    def change(self, statement: State | Action) -> None:
        text = statement.text if isinstance(statement, Action) else f"{statement.name} = ..."
        self.site(statement.line, _first_name(*statement.args), f"`{excerpt(text)}`")
        self.add(self.emit.change(statement))

    def assertion(self, statement: Assert) -> None:
        for part in conjuncts(statement.condition):
            field = _first_name(part)
            self.site(statement.line, field, f"`{excerpt(part.text)}`")
            message = excerpt(statement.message or "") or f"assert `{excerpt(part.text)}` fails"
            pieces = [ascii(message)]
            for i, term in enumerate(_telling_terms(part)):
                label = f"{', ' if i else ': '}{excerpt(term.text)} = "
                pieces.append(f"{label!a} + brief({self.emit(term)})")
            pieces.append(ascii(f" (spec line {statement.line})"))
            self.add(f"if not {self.emit(part)}: r.refuse({field!a}, {' + '.join(pieces)})")

    def line(self, fields: Sequence[Field], needed: set[str], after: str | None) -> None:
        """`after` names the token before these fields, if there is one on their line."""
        is_plain = all(f.loops and not isinstance(f.type, Array) for f in fields)
        if not (self.mode.quick and fields and is_plain):
            self.line_by_token(fields, needed, after)
            return
        tokens = [define_token(self.emit, field, last=field is fields[-1]) for field in fields]
        lead = " " if after else ""
        matcher = self.emit.define(f"line_matcher([{', '.join(tokens)}], {lead!r})")
        tests = [f"(m := {matcher}(text, r.pos))"]
        for i, (field, token) in enumerate(zip(fields, tokens, strict=True), 1):
            value = conversion(field.type, token, f"m[{i}]")
            tests.append(bounds_test(self.emit, field.type, f"({variable(field.name)} := {value})"))
        with self.under("try:"):
            self.add(f"ok = {' and '.join(tests)}")
        self.add("except (*NO_VALUE, TooCostly): ok = False", "if ok: r.pos = m.end()")
        with self.under("else:"):
            self.line_by_token(fields, needed, after)

    def line_by_token(self, fields: Sequence[Field], needed: set[str], after: str | None) -> None:
        needed = needed | names_used((Line(tuple(fields), 0),))
        for field in fields:
            self.site(field.line, field.name, f"a bound or count of {field.name}")
            kind = field.type
            if isinstance(kind, Array):
                tokens = ", ".join(
                    define_token(self.emit, field, i) for i in range(len(kind.items))
                )
                shape = self.emit.define(f"Elements([{tokens}], {excerpt(kind.count.text)!a})")
                bounds = "".join(f"({bounds_source(self.emit, item)}), " for item in kind.items)
                # With no elements, their bounds need have no value.
                self.add(f"size = {self.emit(kind.count)}")
                call = f"r.array({shape}, size, ({bounds}), {field.name in needed}) if size else []"
            else:
                token = define_token(self.emit, field, last=field is fields[-1])
                call = f"r.field({token}, {bounds_source(self.emit, kind)})"
            self.add(f"{variable(field.name)} = {call}")
        self.add(f"r.end_line({fields[-1].name if fields else after!a})")

    def arms(self, statement: Match, needed: set[str]) -> None:
        subject = statement.field
        self.set_unread(statement, needed - {subject.name})
        token, value = define_token(self.emit, subject), variable(subject.name)
        if self.mode.quick:
            first = self.emit.define(f"re.compile({token}.pattern + '(?=[ \\n])').match")
            self.add(
                f"if m := {first}(text, r.pos): {value} = {token}.values[m[0]]; r.pos = m.end()"
            )
        self.add(f"{'else: ' * self.mode.quick}{value} = r.field({token})")
        for arm in self.branches(statement):
            self.block(arm, needed, subject.name)

    def loop(self, statement: For, needed: set[str]) -> None:
        loop, body = statement.loop, statement.body
        lists = self.start_lists(name for name in declared(body) if name in needed)
        done, indices = self.fresh("done"), self.fresh("indices")
        self.site(loop.line, None, "the loop")
        self.add(f"{indices} = {self.indices(loop)}", f"{done} = 0")
        tells = self.mode.boundaries and isinstance(loop, Cases)
        if self.mode.quick and not tells:
            add_batches(self, statement, lists, done, indices)
        self.site(loop.line, None, "the loop")
        index = variable(loop.index) if loop.index else "_"
        if loop.count is None:
            assert isinstance(loop, Cases)
            limits = f"{self.emit(loop.low)}, {self.emit(loop.high)}, {loop.until!a}"
            head = f"while r.another_case({done}, {limits}):"
        else:
            if not any(isinstance(inner, Line | Match) for inner in body):
                # No line is sure to be read, so the input's size does not end this loop.
                self.add(f"meter.each({indices}, {1 + len(body) + 3 * len(lists)})")
            head = f"for {index} in {indices}[{done}:]:"
        with self.under(head):
            self.add(*[f"{index} = {done}", f"{done} += 1"] * (loop.count is None))
            self.add(*["r.boundaries.append(r.pos)"] * tells)
            self.block(body, set(lists))
            self.append_round(lists)
        self.finish_lists(lists)
        self.add(*["r.boundaries.append(r.pos)"] * tells)
        if isinstance(loop, Cases) and loop.until is not None:
            self.add(f"r.last_line({loop.until!a})")

    def indices(self, loop: Loop) -> str:
        if isinstance(loop, Range) and loop.count != loop.stop:
            return f"range({self.emit(loop.start)}, {self.emit(loop.stop)}, {self.emit(loop.step)})"
        if loop.count is None:
            assert isinstance(loop, Cases)
            return f"range({self.emit(loop.high)})"
        return f"r.rounds({self.emit(loop.count)}, {excerpt(loop.count.text)!a})"


def _first_name(*exprs: Expr) -> str | None:
    """The one to blame when an expression fails."""
    nodes = ((expr, node) for expr in exprs for node in subexpressions(expr))
    return next((n.name for e, n in nodes if isinstance(n, Name) and n.name in e.names), None)


def _telling_terms(condition: Expr) -> list[Expr]:
    """The values worth showing when a condition fails. None can fail to have a value by then."""
    terms = children(condition) if isinstance(condition, Compare) else _names_in(condition)
    shown = {t.text: t for t in terms if t.names and t.type.kind in ("int", "float", "str")}
    return list(shown.values())[:4]


def _names_in(expr: Expr) -> list[Expr]:
    """Outside comprehensions, where a name may mean something else."""
    inside = () if isinstance(expr, Comprehension) else children(expr)
    return [expr] if isinstance(expr, Name) else [n for child in inside for n in _names_in(child)]
