"""The reading code of the C++ and Java starters."""

from pctool.contest.stub import Returns
from pctool.rendering.starters.code import ATOM, SUM, Code, wrapped_call
from pctool.rendering.starters.layout import Layout
from pctool.rendering.starters.names import Names
from pctool.rendering.starters.reader import Choice, Reader
from pctool.rendering.starters.shapes import BOOL, INT, VALUE, Shape
from pctool.rendering.starters.typed.dialects import Dialect
from pctool.rendering.starters.typed.expressions import TypedTranslator
from pctool.spec.syntax.expressions import Expr
from pctool.spec.syntax.tree import Action, Array, Block, Cases, Field, Range, State, Text


class TypedReader(Reader):
    def __init__(
        self, layout: Layout, names: Names, function: str, returns: Returns, dialect: Dialect
    ) -> None:
        super().__init__(layout, names)
        self._function = function
        self._returns = returns
        self._dialect = dialect
        self._translator = TypedTranslator(
            dialect, names, self.reference, self._capture, layout.ascii
        )
        self._declared: set[str] = set()
        self._final: set[str] = set()  # declared with a value that never changes

    def translate(self, expr: Expr) -> Code:
        return self._translator.translate(expr)

    def _size(self, expr: Expr) -> Code:
        return self._dialect.narrowed(self._translator.integer(expr))

    def _capture(self, variable: Code) -> Code:
        if not self._dialect.lambdas_need_finals or variable.text in self._final:
            return variable
        copy = Code(self.names.fresh("copy"), variable.shape)
        self._assign(copy, variable.text)
        return copy

    def _is_new(self, target: Code) -> bool:
        """Whether the target is a variable that has yet to be declared; it is declared from now."""
        new = target.text.isidentifier() and target.text not in self._declared
        self._declared.add(target.text)
        (self._final.add if new else self._final.discard)(target.text)
        return new

    def _assign(self, target: Code, value: str) -> None:
        type_name = f"{self._dialect.type_name(target.shape)} " if self._is_new(target) else ""
        self.emit(f"{type_name}{target.text} = {value};")

    def _allocate(self, target: Code, count: Code, fill: bool) -> None:
        for line in self._dialect.allocate(target, count.text, self._is_new(target), fill):
            self.emit(line)

    def line(self, fields: tuple[Field, ...]) -> None:
        self.rest_of_line(fields)

    def first_token(self, field: Field) -> None:
        target = self.reference(field.name)
        if isinstance(field.type, Array):
            self._array(target, self._size(field.type.count))
        elif isinstance(field.type, Text):
            self._assign(target, self._dialect.call("read_text"))
        else:
            self._assign(target, self._read(target.shape))

    def rest_of_line(self, fields: tuple[Field, ...]) -> None:
        for field in fields:
            self.first_token(field)
        if self.layout.by_lines:
            self.emit(f"{self._dialect.call('finish_line')};")

    def _read(self, shape: Shape) -> str:
        if shape.kind == "tuple":
            return self._dialect.new_tuple(shape, [self._read(item) for item in shape.items])
        return f"{self._dialect.scalar_readers[shape.kind]}()"

    def _array(self, target: Code, count: Code) -> None:
        item = target.shape.items[0]
        if item.kind != "tuple":
            self._assign(target, self._dialect.read_list(item, count.text))
            return
        count = self._worked_out_once(count, "length")
        self._allocate(target, count, fill=False)
        counter = self.names.fresh(*"ijk")
        self.emit(_for(counter, count))
        self.emit(f"    {target.text}[{counter}] = {self._read(item)};\n}}")
        self.names.release(counter)

    def _worked_out_once(self, count: Code, wish: str) -> Code:
        if "(" not in count.text:
            return count
        variable = Code(self.names.fresh(wish), INT)
        self._assign(variable, count.text)
        return variable

    def assign(self, target: Code, value: Expr) -> None:
        if target.shape == BOOL:
            code = self._translator.condition(value)
        elif target.shape == VALUE:
            code = self._translator.value(self.translate(value))
        elif target.shape == INT:
            code = self._size(value)
        else:
            code = self._translator.integer(value)
        self._assign(target, code.text)

    def declare_counter(self, variable: Code, value: Expr) -> None:
        self.assign(variable, value)
        self._final.discard(variable.text)

    def declare_container(self, variable: Code, state: State) -> None:
        self._final.add(variable.text)
        if state.kind == "union_find":
            count = self._translator.integer(state.args[0]).text
            self.emit(self._dialect.construct("Components", variable.text, count))
            return
        name, kind = self._dialect.type_name(variable.shape), self._dialect.string(state.kind)
        self.emit(self._dialect.construct(name, variable.text, kind))
        for first in state.args:
            items, item = self._translator.items(first), Code(self.names.fresh("item"), VALUE)
            self.emit(f"for (Value {item.text} : {items.at_least(ATOM)}.items) {{")
            self.emit(f"    {self._translator.method(variable, 'add', [item])};\n}}")

    def act(self, action: Action) -> None:
        args = [self.translate(arg) for arg in action.args]
        self.emit(f"{self._translator.method(self.reference(action.state), action.op, args)};")

    def repeat(self, loop: Range, body: Block) -> None:
        count = self._worked_out_once(self._size(loop.count), "rounds")
        for name in self.layout.variables(body):
            fields = self.layout.spec.declarations(name)
            always_read = bool(fields) and not any(field.conditional for field in fields)
            self._allocate(self.reference(name), count, fill=not always_read)
        with self.counting(loop, body) as counter:
            self.emit(_for(counter, count))
            with self.indented():
                self.block(body)
            self.emit("}")

    def cases(self, loop: Cases, body: Block) -> None:
        count = self._worked_out_once(self._size(loop.count), "cases") if loop.count else None
        more = self._dialect.call("has_input")
        if loop.until is not None:
            more += f" && !{self._dialect.call('next_line_is', self._dialect.string(loop.until))}"
        with self.counting(loop, body) as counter:
            if count:
                self.emit(_for(counter, count))
            elif loop.index in self.layout.names_used(body):
                self.emit(f"for (int {counter} = 0; {more}; {counter}++) {{")
            else:
                self.emit(f"while ({more}) {{")
            with self.indented():
                self.block(body)
                self.call_stub()
            self.emit("}")

    def choose(self, choices: list[Choice]) -> None:
        names = (name for choice in choices for name in self.layout.variables(choice.statements))
        for target in map(self.reference, names):
            if target.text.isidentifier() and target.text not in self._declared:
                self._assign(target, self._dialect.empty(target.shape))
        # All conditions come first, as they may declare variables of their own.
        tests = [
            choice.condition and self._translator.condition(choice.condition) for choice in choices
        ]
        for index, (choice, test) in enumerate(zip(choices, tests, strict=True)):
            opening = f"if ({test.text}) {{" if test else "{"
            self.emit(f"}} else {opening}" if index else opening)
            self.branch(choice)
        self.emit("}")

    def call_stub(self) -> None:
        opening, closing = "", ""
        if self._returns.scalar:
            opening, closing = f"{self._dialect.helper('print_answer')}(", ")"
        indent = self._dialect.indent + 4
        self.emit(
            wrapped_call(f"{opening}{self._function}(", self.arguments(), f"){closing};", indent)
        )


def _for(counter: str, count: Code) -> str:
    return f"for (int {counter} = 0; {counter} < {count.at_least(SUM)}; {counter}++) {{"
