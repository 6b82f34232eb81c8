"""A spec's counts and conditions in C++ or Java: natively where exact, else through `Value`."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, assert_never

from pctool.rendering.starters.code import (
    AND,
    ATOM,
    CHOICE,
    COMPARISON,
    METHODS,
    NOT,
    OR,
    UNARY,
    Code,
    UntranslatableError,
    without_predicate,
)
from pctool.rendering.starters.names import Names
from pctool.rendering.starters.shapes import BOOL, INT, LONG, VALUE, Shape, widest
from pctool.rendering.starters.typed import native
from pctool.rendering.starters.typed.dialects import Dialect
from pctool.spec.syntax.expressions import (
    Arithmetic,
    Call,
    Clause,
    Collection,
    Compare,
    Comprehension,
    Conditional,
    Constant,
    Contains,
    Expr,
    Index,
    Logic,
    Name,
    Not,
    Query,
    Slice,
    Target,
    Unary,
    children,
    number,
)
from pctool.spec.syntax.types import Type

# Operators and functions on `Value`s, with the methods spelt as in C++.
_FORMS: dict[str, tuple[str, Shape]] = {
    "+": ("{0}.plus({1})", VALUE),
    "-": ("{0}.minus({1})", VALUE),
    "*": ("{0}.times({1})", VALUE),
    "/": ("{0}.over({1})", VALUE),
    "//": ("{0}.over({1}).floored()", VALUE),
    "%": ("{0}.modulo({1})", VALUE),
    "**": ("{0}.power({1})", VALUE),
    "neg": ("{0}.negated()", VALUE),
    "floor": ("{0}.floored()", VALUE),
    "ceil": ("{0}.negated().floored().negated()", VALUE),
    "abs": ("{0}.absolute()", VALUE),
    "len": ("{0}.size()", INT),
    "slice": ("{0}.slice({1}, {2}, {3})", VALUE),
    "range": ("Value::range({0}, {1}, {2})", VALUE),
    "int": ("{0}.parsed()", VALUE),
    "is_prime": ("{0}.is_prime()", BOOL),
}
# These take the items of their first argument, which for a string are its letters.
_ITEM_FORMS: dict[str, tuple[str, Shape]] = {
    "sum": ("{0}.total()", VALUE),
    "min": ("{0}.least()", VALUE),
    "max": ("{0}.greatest()", VALUE),
    "gcd": ("{0}.common_divisor()", VALUE),
    "all": ("{0}.all_true()", BOOL),
    "any": ("{0}.any_true()", BOOL),
    "sorted": ("{0}.ordered()", VALUE),
    "set": ("{0}.as_set()", VALUE),
    "zip": ("{0}.zipped()", VALUE),
}
_Operation = Arithmetic | Unary | Compare | Contains | Index | Slice | Collection | Call


class TypedTranslator:
    def __init__(
        self,
        dialect: Dialect,
        names: Names,
        reference: Callable[[str], Code],
        capture: Callable[[Code], Code],
        ascii_only: bool,
    ) -> None:
        self._dialect = dialect
        self._names = names
        self._reference = reference
        self._capture = capture  # makes a variable fit for use inside a lambda
        self._ascii_only = ascii_only
        self._bound: dict[str, Code] = {}  # the variables of the open comprehensions

    def translate(self, expr: Expr) -> Code:
        match expr:
            case Name(name):
                code = self._bound.get(name) or self._reference(name)
                return self._capture(code) if self._bound and name not in self._bound else code
            case Constant(data):
                return self._constant(data)
            case Logic():
                return self.condition(expr) if expr.type.kind == "bool" else self._operand(expr)
            case Not(operand):
                return Code(f"!{self.condition(operand).at_least(ATOM)}", BOOL, UNARY)
            case Conditional(condition, then, otherwise):
                test = self.condition(condition)
                return self._choice(test, self.translate(then), self.translate(otherwise))
            case Comprehension(element, clauses):
                return self._comprehension(element, clauses)
            case Query():
                return self._query(expr)
            case Call() if (plain := without_predicate(expr)) is not expr:
                return self.translate(plain)
            case Index(container, index):
                return self._operation(expr, [self.translate(container), self.integer(index)])
            case Arithmetic() | Unary() | Compare() | Contains() | Slice() | Collection() | Call():
                return self._operation(expr, [self.translate(part) for part in children(expr)])
        assert_never(expr)

    def _operation(self, expr: _Operation, args: list[Code]) -> Code:
        exact = native.operation(self._dialect, expr, args, self._ascii_only)
        return exact or self._general(expr, [self.value(arg) for arg in args])

    def method(self, state: Code, op: str, args: list[Code]) -> str:
        """The call that carries out an action or a query."""
        if state.shape.items[0] == LONG:
            numbers = map(self._as_integer, args)
            args = [n if n.shape == LONG else self._dialect.plain_long(n) for n in numbers]
        else:
            args = [self.value(arg) for arg in args]
        name = self._dialect.helper(METHODS.get(op, op))
        return f"{state.text}.{name}({', '.join(arg.text for arg in args)})"

    def _query(self, query: Query) -> Code:
        state = self._reference(query.state)
        call = self.method(state, query.op, [self.translate(arg) for arg in query.args])
        if query.op == "items":
            return self._form("Value::of({0})", VALUE, Code(call, VALUE))
        if query.op not in ("top", "min", "max"):
            return Code(call, BOOL if query.type.kind == "bool" else LONG)
        member = Code(call, state.shape.items[0])
        return self._dialect.plain_long(member) if member.shape == LONG else member

    def items(self, expr: Expr) -> Code:
        """What a loop over the expression goes through, as a `Value`."""
        return self._items(expr, self.value(self.translate(expr)))

    def integer(self, expr: Expr) -> Code:
        """An expression whose value fits in 64 bits, as a machine integer."""
        return self._as_integer(self.translate(expr))

    def condition(self, expr: Expr) -> Code:
        if isinstance(expr, Logic):
            # Compilers warn of an && inside an || without parentheses.
            tests = [self.condition(part).at_least(NOT) for part in expr.parts]
            joint, binding = (" && ", AND) if expr.op == "and" else (" || ", OR)
            return Code(joint.join(tests), BOOL, binding)
        return self._truth(self.translate(expr))

    def _truth(self, code: Code) -> Code:
        if code.shape.is_machine_integer:
            return Code(f"{code.at_least(COMPARISON + 1)} != 0", BOOL, COMPARISON)
        return code if code.shape == BOOL else self._form("{0}.is_true()", BOOL, self.value(code))

    def value(self, code: Code) -> Code:
        if code.shape == VALUE:
            return code
        lifted = self._form("Value::of({0})", VALUE, Code(code.text, code.shape))
        if self._dialect.scalar_types["big"] != self._dialect.scalar_types["str"]:
            return lifted
        return self._parse_big_integers(lifted, code.shape)

    def _parse_big_integers(self, lifted: Code, shape: Shape) -> Code:
        """Where a big integer is stored as a string, only its shape tells it from a word."""
        if not shape.holds("big"):
            return lifted
        if shape.kind == "big":
            return self._form("{0}.parsed()", VALUE, lifted)
        if shape.kind == "tuple":
            members = (self._member(lifted, index) for index in range(len(shape.items)))
            return self._list(list(map(self._parse_big_integers, members, shape.items)))
        return self._flat_map(
            lifted,
            "item",
            lambda item: self._list([self._parse_big_integers(item, shape.items[0])]),
        )

    def _as_integer(self, code: Code) -> Code:
        if code.shape.is_machine_integer:
            return code
        return self._form("{0}.to_long()", LONG, self.value(code))

    def _form(self, form: str, shape: Shape, *args: Code) -> Code:
        spelt = re.sub(r"\w+(?=\()", lambda found: self._dialect.helper(found[0]), form)
        texts = (arg.at_least(ATOM) for arg in args)
        return Code(spelt.replace("::", self._dialect.scope).format(*texts), shape)

    def _list(self, members: list[Code]) -> Code:
        return Code(self._dialect.value_list([self.value(m).text for m in members]), VALUE)

    def _member(self, row: Code, index: int) -> Code:
        return self._form(f"{{0}}.at(Value::of({index}))", VALUE, row)

    def _constant(self, value: Any) -> Code:
        if code := native.constant(self._dialect, value):
            return code
        if isinstance(value, int | Fraction):
            parts = f'"{value.numerator}", "{value.denominator}"'
            return self._form(f"Value::fraction({parts})", VALUE)
        members = sorted(value) if isinstance(value, set | frozenset) else value or ()
        return self._list([self._constant(member) for member in members])

    def _operand(self, expr: Logic) -> Code:
        """As in Python, `n or 1` is one of its operands."""
        *earlier, result = map(self.translate, expr.parts)
        for operand in reversed(earlier):
            outcomes = (operand, result) if expr.op == "or" else (result, operand)
            result = self._choice(self._truth(operand), *outcomes)
        return result

    def _choice(self, condition: Code, then: Code, otherwise: Code) -> Code:
        if not {then.shape, otherwise.shape} <= {INT, LONG} and {then.shape, otherwise.shape} != {
            BOOL
        }:
            then, otherwise = self.value(then), self.value(otherwise)
        text = f"{condition.at_least(OR)} ? {then.at_least(OR)} : {otherwise.at_least(OR)}"
        return Code(text, widest((then.shape, otherwise.shape)), CHOICE)

    def _general(self, expr: _Operation, values: list[Code]) -> Code:  # noqa: C901 (many kinds)
        match expr:
            case Collection(kind):
                members = self._list(values)
                return self._form("{0}.as_set()", VALUE, members) if kind == "set" else members
            case Compare(op, left):
                if left.type.kind == "set" and op not in ("==", "!="):
                    raise UntranslatableError(expr)
                order = self._form("{0}.compare_to({1})", INT, *values)
                return Code(f"{order.text} {op} 0", BOOL, COMPARISON)
            case Contains(_, container, negated):
                found = self._occurrences(container.type, values[1], values[0])
                return Code(f"{found.text} {'==' if negated else '>'} 0", BOOL, COMPARISON)
            case Index(container):
                return self._form(
                    "{0}.at({1})", VALUE, self._items(container, values[0]), values[1]
                )
            case Slice():
                return self._form(*_FORMS["slice"], *values)
            case Call("index", [container, _]):
                method = "find_part" if container.type.kind == "str" else "find_item"
                return self._form(f"{{0}}.{method}({{1}})", INT, *values)
            case Call("count"):
                return self._count(expr, *values)
            case Call(function) if function in _ITEM_FORMS:
                return self._over_items(function, expr, values)
            case Arithmetic("+") if not expr.type.is_number:
                return self._form("{0}.joined()", VALUE, self._list(values))
            case Arithmetic("*", left) if not expr.type.is_number:
                items_first = values[:: -1 if left.type.is_number else 1]
                return self._form("{0}.repeated({1})", VALUE, *items_first)
            case Arithmetic(name) | Unary(name) | Call(name):
                return self._form(*_FORMS[name], *values)
        assert_never(expr)

    def _over_items(self, function: str, expr: Call, values: list[Code]) -> Code:
        items = list(map(self._items, expr.args, values))
        if function == "zip":
            items = [self._list(items)]
        elif function in ("min", "max", "gcd") and (len(values) > 1 or expr.args[0].type.is_number):
            items = [self._list(values)]
        result = self._form(*_ITEM_FORMS[function], *items)
        if function == "sorted" and number(expr.args[1]) != 0:
            steps = (self._list([]), self._list([]), self.value(self._constant(-1)))
            backward = self._form(*_FORMS["slice"], result, *steps)
            return self._choice(self.condition(expr.args[1]), backward, result)
        return result

    def _items(self, source: Expr, value: Code) -> Code:
        return self._form("{0}.letters()", VALUE, value) if source.type.kind == "str" else value

    def _occurrences(self, held: Type, container: Code, wanted: Code) -> Code:
        method = "count_part" if held.kind == "str" else "count_item"
        return self._form(f"{{0}}.{method}({{1}})", INT, container, wanted)

    def _count(self, expr: Call, container: Code, wanted: Code) -> Code:
        held, sought = (arg.type for arg in expr.args)
        while held.items and held.items[0].items and sought.kind not in ("list", "tuple"):
            held, container = held.items[0], self._form("{0}.joined()", VALUE, container)
        whole = self._occurrences(held, container, wanted)
        if held.kind == "str" or sought.kind != "str":
            return whole
        # One character is counted inside the strings of a list.
        inside = self._form("{0}.joined().count_part({1})", INT, container, wanted)
        if sought.span.low == sought.span.high:
            return inside if sought.span.low == 1 else whole
        return self._choice(self._form("{0}.size() == 1", BOOL, wanted), inside, whole)

    def _flat_map(self, items: Code, wish: str, expand: Callable[[Code], Code]) -> Code:
        parameter = self._names.fresh(wish)
        function = self._dialect.function_of(parameter, expand(Code(parameter, VALUE)).text)
        return self._form("{0}.flat_map({1})", VALUE, items, Code(function, VALUE))

    def _comprehension(self, element: Expr, clauses: tuple[Clause, ...]) -> Code:
        if not clauses:
            return self._list([self.translate(element)])
        target, tests = clauses[0].target, clauses[0].conditions

        def expand(item: Code) -> Code:
            outer = dict(self._bound)
            self._bind(target, item)
            result = self._comprehension(element, clauses[1:])
            for test in reversed(tests):
                result = self._choice(self.condition(test), result, self._list([]))
            self._bound = outer
            return result

        items = self.items(clauses[0].items)
        return self._flat_map(items, target if isinstance(target, str) else "row", expand)

    def _bind(self, target: Target, item: Code) -> None:
        if isinstance(target, str):
            self._bound[target] = item
            return
        for index, member in enumerate(target):
            self._bind(member, self._member(item, index))
