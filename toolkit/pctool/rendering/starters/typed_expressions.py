"""A spec's counts and conditions in C++ or Java: natively where exact, else through `Value`."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from pctool.rendering.starters import native_expressions as native
from pctool.rendering.starters.code import (
    AND,
    ATOM,
    CHOICE,
    COMPARISON,
    NOT,
    OR,
    UNARY,
    Code,
    UntranslatableError,
    check_call,
)
from pctool.rendering.starters.dialects import Dialect
from pctool.rendering.starters.names import Names
from pctool.rendering.starters.shapes import BOOL, INT, LONG, VALUE, Shape, widest
from pctool.spec.syntax.expressions import COMPARISONS, Expr, Type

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
    "is_prime": ("{0}.is_prime()", BOOL),
}
# These take the items of their first argument, which for a string are its letters.
_ITEM_FORMS: dict[str, tuple[str, Shape]] = {
    "index": ("{0}.at({1})", VALUE),
    "sum": ("{0}.total()", VALUE),
    "min": ("{0}.least()", VALUE),
    "max": ("{0}.greatest()", VALUE),
    "gcd": ("{0}.common_divisor()", VALUE),
    "all": ("{0}.all_true()", BOOL),
    "any": ("{0}.any_true()", BOOL),
    "sorted": ("{0}.ordered()", VALUE),
    "set": ("{0}.as_set()", VALUE),
    "zip": ("{0}", VALUE),
    "distinct": ("({0}.as_set().size() == {0}.size())", BOOL),
    "increasing": ("({0}.as_set().compare_to({0}) == 0)", BOOL),
    "nondecreasing": ("({0}.ordered().compare_to({0}) == 0)", BOOL),
    "permutation": (
        "({0}.ordered().compare_to("
        "Value::range({1}, {1}.plus(Value::of({0}.size())), Value::of(1))) == 0)",
        BOOL,
    ),
}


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
        if expr.op == "name":
            if expr.value in self._bound:
                return self._bound[expr.value]
            code = self._reference(expr.value)
            return self._capture(code) if self._bound else code
        if expr.is_literal:
            return self._constant(expr.value)
        if expr.op in ("and", "or", "not", "if"):
            return self._logic(expr)
        if expr.op == "each":
            return self._comprehension(expr.args[0], expr.args[1:])
        if expr.op == "call":
            check_call(expr)
        args = [self.translate(arg) for arg in expr.args]
        if expr.op == "index":
            args[1] = self._as_integer(args[1])
        return native.operation(self._dialect, expr, args, self._ascii_only) or self._general(
            expr, args
        )

    def integer(self, expr: Expr) -> Code:
        """An expression whose value fits in 64 bits, as a machine integer."""
        return self._as_integer(self.translate(expr))

    def condition(self, expr: Expr) -> Code:
        if expr.op in ("and", "or"):
            # Compilers warn of an && inside an || without parentheses.
            tests = [self.condition(arg).at_least(NOT) for arg in expr.args]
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

    def _logic(self, expr: Expr) -> Code:
        if expr.op == "not":
            return Code(f"!{self.condition(expr.args[0]).at_least(ATOM)}", BOOL, UNARY)
        if expr.op == "if":
            return self._choice(self.condition(expr.args[0]), *map(self.translate, expr.args[1:]))
        if expr.type.kind == "bool":
            return self.condition(expr)
        # As in Python, `n or 1` is one of its operands.
        *earlier, result = map(self.translate, expr.args)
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

    def _general(self, expr: Expr, args: list[Code]) -> Code:
        operator = expr.value if expr.op == "call" else expr.op
        values = [self.value(arg) for arg in args]
        if expr.op in ("list", "tuple", "set"):
            members = self._list(values)
            return self._form("{0}.as_set()", VALUE, members) if expr.op == "set" else members
        if operator in COMPARISONS:
            if expr.args[0].type.kind == "set" and operator not in ("==", "!="):
                raise UntranslatableError(expr)
            order = self._form("{0}.compare_to({1})", INT, *values)
            return Code(f"{order.text} {operator} 0", BOOL, COMPARISON)
        if operator in ("in", "not in"):
            found = self._occurrences(expr.args[1].type, values[1], values[0])
            return Code(f"{found.text} {'>' if operator == 'in' else '=='} 0", BOOL, COMPARISON)
        if operator == "count":
            return self._count(expr, *values)
        if operator in _ITEM_FORMS:
            return self._over_items(operator, expr, values)
        if operator == "+" and not expr.type.is_number:
            return self._form("{0}.joined()", VALUE, self._list(values))
        if operator == "*" and not expr.type.is_number:
            first_is_count = expr.args[0].type.is_number
            return self._form("{0}.repeated({1})", VALUE, *values[:: -1 if first_is_count else 1])
        return self._form(*_FORMS[operator], *values)

    def _over_items(self, function: str, expr: Expr, values: list[Code]) -> Code:
        items = list(map(self._items, expr.args, values))
        if function == "zip" or (function == "distinct" and len(values) > 1):
            items = [self._form("{0}.zipped()", VALUE, self._list(items))]
        elif function in ("min", "max", "gcd") and (len(values) > 1 or expr.args[0].type.is_number):
            items = [self._list(values)]
        result = self._form(*_ITEM_FORMS[function], *items)
        if function == "sorted" and expr.args[1].value is not False:
            steps = (self._list([]), self._list([]), self.value(self._constant(-1)))
            backward = self._form(*_FORMS["slice"], result, *steps)
            return self._choice(self.condition(expr.args[1]), backward, result)
        return result

    def _items(self, source: Expr, value: Code) -> Code:
        return self._form("{0}.letters()", VALUE, value) if source.type.kind == "str" else value

    def _occurrences(self, held: Type, container: Code, wanted: Code) -> Code:
        method = "count_part" if held.kind == "str" else "count_item"
        return self._form(f"{{0}}.{method}({{1}})", INT, container, wanted)

    def _count(self, expr: Expr, container: Code, wanted: Code) -> Code:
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

    def _comprehension(self, element: Expr, clauses: tuple[Expr, ...]) -> Code:
        if not clauses:
            return self._list([self.translate(element)])
        target, (iterable, *tests) = clauses[0].value, clauses[0].args

        def expand(item: Code) -> Code:
            outer = dict(self._bound)
            self._bind(target, item)
            result = self._comprehension(element, clauses[1:])
            for test in reversed(tests):
                result = self._choice(self.condition(test), result, self._list([]))
            self._bound = outer
            return result

        items = self._items(iterable, self.value(self.translate(iterable)))
        return self._flat_map(items, target if isinstance(target, str) else "row", expand)

    def _bind(self, target: Any, item: Code) -> None:
        if isinstance(target, str):
            self._bound[target] = item
            return
        for index, member in enumerate(target):
            self._bind(member, self._member(item, index))
