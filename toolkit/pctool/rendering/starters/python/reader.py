"""The reading code of the Python starter, which takes whole lists in bulk."""

from pctool.contest.stub import Returns
from pctool.rendering.starters.code import METHODS, PRODUCT, Code, wrapped_call
from pctool.rendering.starters.layout import Layout, is_more_than_a_token
from pctool.rendering.starters.names import Names
from pctool.rendering.starters.python.expressions import PythonTranslator
from pctool.rendering.starters.reader import Choice, Reader
from pctool.rendering.starters.shapes import Shape
from pctool.spec.syntax.expressions import Expr
from pctool.spec.syntax.tree import (
    Action,
    Array,
    Block,
    Cases,
    Field,
    Line,
    Range,
    State,
    Text,
    field_names,
    fields_in,
)

_TYPES = {"float": "float", "char": "str", "str": "str", "bool": "bool"}
_EMPTY = {"int": "0", "float": "0.0", "str": '""', "bool": "False"}


def python_type(shape: Shape) -> str:
    if shape.items:
        return f"{shape.kind}[{', '.join(map(python_type, shape.items))}]"
    return _TYPES.get(shape.kind, "int")


def python_empty(shape: Shape) -> str:
    return "[]" if shape.depth else _EMPTY.get(shape.spec_kind or python_type(shape), "[]")


class PythonReader(Reader):
    def __init__(self, layout: Layout, names: Names, function: str, returns: Returns) -> None:
        super().__init__(layout, names)
        self._function = function
        self._returns = returns
        self._tokens = names.fresh("tokens")
        self._queue = names.fresh("lines")
        self._preset: set[str] = set()  # fields that hold their empty value until they are read

    def write(self) -> str:
        cases = self.layout.spec.cases
        if self.layout.by_lines:
            self.emit(f'{self._queue} = deque(line.rstrip("\\r\\n") for line in sys.stdin)')
        elif cases and cases.loop.count is None:
            self.emit(f"{self._tokens} = iter(sys.stdin.read().split())")
        else:
            self.emit(f"{self._tokens} = chain.from_iterable(_token_blocks())")
        return super().write()

    def translate(self, expr: Expr) -> Code:
        return PythonTranslator(self.reference, self.names).translate(expr)

    def line(self, fields: tuple[Field, ...]) -> None:
        if not self.layout.by_lines:
            self.rest_of_line(fields)
        elif not fields:
            self.emit(f"{self._queue}.popleft()")
        elif len(fields) == 1 and not isinstance(fields[0].type, Array):
            self._assign(fields[0], f"{self._queue}.popleft()")
        else:
            self.first_token(fields[0])
            self.rest_of_line(fields[1:])

    def first_token(self, field: Field) -> None:
        if self.layout.by_lines:
            self.emit(f'{self._tokens} = iter({self._queue}.popleft().split(" "))')
        self.rest_of_line((field,))

    def rest_of_line(self, fields: tuple[Field, ...]) -> None:
        for field in fields:
            if isinstance(field.type, Array):
                self._array(self.reference(field.name), self.translate(field.type.count))
            elif isinstance(field.type, Text):
                self._assign(field, f'" ".join({self._tokens})')
            elif is_more_than_a_token(field.type):
                self._assign(field, f'next({self._tokens}, "")')
            else:
                self._assign(field, f"next({self._tokens})")

    def _assign(self, field: Field, string: str) -> None:
        target = self.reference(field.name)
        convert = python_type(target.shape)
        self.emit(f"{target.text} = {string if convert == 'str' else f'{convert}({string})'}")

    def _array(self, target: Code, count: Code) -> None:
        item = target.shape.items[0]
        if item.kind == "tuple":
            self.emit(f"{target.text} = list(zip(*{self._columns(count, item.items)}))")
            return
        strings, convert = f"islice({self._tokens}, {count.text})", python_type(item)
        items = strings if convert == "str" else f"map({convert}, {strings})"
        self.emit(f"{target.text} = list({items})")

    def _columns(self, rows: Code, columns: tuple[Shape, ...]) -> str:
        types = [python_type(column) for column in columns]
        if set(types) == {"int"}:
            return f"_int_columns({self._tokens}, {rows.text}, {len(types)})"
        return f"_columns({self._tokens}, {rows.text}, {', '.join(types)})"

    def assign(self, target: Code, value: Expr) -> None:
        self.emit(f"{target.text} = {self.translate(value).text}")

    def declare_container(self, variable: Code, state: State) -> None:
        args = [self.translate(arg).text for arg in state.args]
        if state.kind == "union_find":
            self.emit(f"{variable.text} = _Components({args[0]})")
        else:
            listed = ", ".join([PythonTranslator.constant(state.kind), *args])
            self.emit(f"{variable.text} = _Members({listed})")

    def act(self, action: Action) -> None:
        args = ", ".join(self.translate(arg).text for arg in action.args)
        self.emit(
            f"{self.reference(action.state).text}.{METHODS.get(action.op, action.op)}({args})"
        )

    def repeat(self, loop: Range, body: Block) -> None:
        count = self.translate(loop.count)
        if "(" in count.text:
            rounds = self.names.fresh("rounds")
            self.emit(f"{rounds} = {count.text}")
            count = Code(rounds, count.shape)
        steps = tuple(filter(self.layout.matters, body))
        if _is_table(steps):
            self._table(count, steps)
            return
        for name in self.layout.variables(body):
            target = self.reference(name)
            if target.shape.depth > 1:
                self.emit(f"{target.text} = [[] for _ in range({count.text})]")
            else:
                empty = python_empty(target.shape.items[0])
                self.emit(f"{target.text} = [{empty}] * {count.at_least(PRODUCT + 1)}")
        with self.counting(loop, body) as counter:
            self.emit(f"for {counter} in range({count.text}):")
            with self.indented():
                self.block(body)

    def _table(self, rows: Code, lines: Block) -> None:
        if self.layout.by_lines:
            count = rows.text if len(lines) == 1 else f"{len(lines)} * {rows.at_least(PRODUCT + 1)}"
            self.emit(f"{self._tokens} = _split_lines({self._queue}, {count})")
        targets = [self.reference(name) for name in field_names(lines)]
        if len(targets) == 1:
            self._array(targets[0], rows)
        else:
            columns = self._columns(rows, tuple(target.shape.items[0] for target in targets))
            self.emit(f"{', '.join(target.text for target in targets)} = {columns}")

    def cases(self, loop: Cases, body: Block) -> None:
        count = self.translate(loop.count) if loop.count else None
        indexed = loop.index in self.layout.names_used(body)
        with self.counting(loop, body) as counter:
            if count:
                self.emit(f"for {counter if indexed else '_'} in range({count.text}):")
            else:
                if indexed:
                    self.emit(f"{counter} = 0")
                self.emit(f"while {self._has_case(loop)}:")
            with self.indented():
                self.block(body)
                self.call_stub()
                if indexed and not count:
                    self.emit(f"{counter} += 1")

    def _has_case(self, loop: Cases) -> str:
        queue = self._queue
        if not self.layout.by_lines:
            return f"length_hint({self._tokens})"
        if loop.until is not None:
            return f"{queue} and {queue}[0] != {PythonTranslator.constant(loop.until)}"
        return f"{queue} and {queue}[0]" if self.layout.cases_start_with_token else queue

    def choose(self, choices: list[Choice]) -> None:
        if not self.rounds:
            for name in (n for c in choices for n in self.layout.variables(c.statements)):
                if name not in self._preset:
                    self._preset.add(name)
                    target = self.reference(name)
                    self.emit(f"{target.text} = {python_empty(target.shape)}")
        for index, choice in enumerate(choices):
            if choice.condition:
                self.emit(f"{'elif' if index else 'if'} {self.translate(choice.condition).text}:")
            else:
                self.emit("else:")
            if any(map(self.layout.matters, choice.statements)):
                self.branch(choice)
            else:
                self.emit("    pass")

    def call_stub(self) -> None:
        opening, closing = ("_print_answer(", ")") if self._returns.scalar else ("", "")
        self.emit(wrapped_call(f"{opening}{self._function}(", self.arguments(), f"){closing}", 8))


def _is_table(body: Block) -> bool:
    """Whether every round has the same number of tokens, so that all can be read at once."""
    fields = list(fields_in(body))
    return (
        bool(fields)
        and all(isinstance(statement, Line) for statement in body)
        and not any(isinstance(f.type, Array) or is_more_than_a_token(f.type) for f in fields)
    )
