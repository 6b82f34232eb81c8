"""A spec's counts and conditions in Python, with floats and `/` as exact as the spec has them."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from pctool.rendering.starters.code import (
    AND,
    ATOM,
    CHOICE,
    COMPARISON,
    NOT,
    OR,
    POWER,
    PRODUCT,
    SUM,
    UNARY,
    Code,
    check_call,
    short_decimal,
)
from pctool.rendering.starters.names import Names
from pctool.rendering.starters.shapes import VALUE
from pctool.spec.syntax.expressions import COMPARISONS, Expr

_BINDINGS = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "//": PRODUCT, "%": PRODUCT}
_HELPERS = ("count", "distinct", "increasing", "is_prime", "nondecreasing", "permutation")


def _code(text: str, binding: int = ATOM) -> Code:
    return Code(text, VALUE, binding)


class PythonTranslator:
    def __init__(self, reference: Callable[[str], Code], names: Names) -> None:
        self._reference = reference
        self._names = names
        self._bound: dict[str, str] = {}  # the variables of the open comprehensions

    @classmethod
    def constant(cls, value: Any) -> str:
        if isinstance(value, str):
            return f'"{value}"' if repr(value) == f"'{value}'" and '"' not in value else repr(value)
        if isinstance(value, Fraction):
            return f"Fraction({value.numerator}, {value.denominator})"
        if isinstance(value, list | tuple):
            return _display(type(value).__name__, [cls.constant(item) for item in value])
        if isinstance(value, set | frozenset):
            return _display("set", [cls.constant(item) for item in sorted(value)])
        return repr(value)

    def translate(self, expr: Expr) -> Code:
        code = self._stored(expr)
        return _code(f"_exact({code.text})") if code.shape.holds("float") else code

    def _stored(self, expr: Expr) -> Code:
        """The expression, with a field's floats left as they were read."""
        if expr.op == "name":
            bound = self._bound.get(expr.value)
            return _code(bound) if bound else self._reference(expr.value)
        if expr.op == "index":
            container, index = self._stored(expr.args[0]), self.translate(expr.args[1])
            items = container.shape.items
            shape = items[0] if container.shape.kind == "list" else container.shape
            return Code(f"{container.at_least(ATOM)}[{index.text}]", shape)
        if expr.is_literal:
            text = self.constant(expr.value)
            return _code(text, UNARY if text.startswith("-") else ATOM)
        if expr.op in (*COMPARISONS, "in", "not in"):
            return self._comparison(expr)
        if expr.op == "call":
            return self._call(expr)
        if expr.op == "each":
            return self._comprehension(expr)
        return self._operation(expr, [self.translate(arg) for arg in expr.args])

    def _operation(self, expr: Expr, args: list[Code]) -> Code:
        match expr.op:
            case "and" | "or":
                binding = AND if expr.op == "and" else OR
                return _code(f" {expr.op} ".join(arg.at_least(binding) for arg in args), binding)
            case "not":
                return _code(f"not {args[0].at_least(NOT)}", NOT)
            case "neg":
                return _code(f"-{args[0].at_least(POWER)}", UNARY)
            case "floor" | "ceil":
                return _code(f"{expr.op}({args[0].text})")
            case "if":
                condition, then, otherwise = (arg.at_least(OR) for arg in args)
                return _code(f"{then} if {condition} else {otherwise}", CHOICE)
            case "slice":
                bounds = ":".join("" if arg.text == "None" else arg.text for arg in args[1:])
                return _code(f"{args[0].at_least(ATOM)}[{bounds.removesuffix(':')}]")
            case "tuple" | "list" | "set":
                return _code(_display(expr.op, [arg.text for arg in args]))
        return _arithmetic(expr, *args)

    def _comparison(self, expr: Expr) -> Code:
        left, right = expr.args
        operator = expr.op
        if operator == "in" and isinstance(right.value, tuple) and len(right.value) == 1:
            operator, second = "==", _code(self.constant(right.value[0]))
        else:
            second = self.translate(right)
        first, decimal = self._stored(left), right.is_literal and short_decimal(right.value)
        if first.shape.kind == "float" and decimal:
            second = _code(decimal)
        else:
            first = self.translate(left)
        return _code(f"{first.at_least(SUM)} {operator} {second.at_least(SUM)}", COMPARISON)

    def _call(self, expr: Expr) -> Code:
        check_call(expr)
        name = expr.value
        if name == "len":
            return _code(f"len({self._stored(expr.args[0]).text})")
        args = [self.translate(arg) for arg in expr.args]
        listed = ", ".join(arg.text for arg in args)
        if name == "count" and expr.args[0].type.kind == "str":
            return _code(f"{args[0].at_least(ATOM)}.count({args[1].text})")
        if name == "sorted":
            listed = args[0].text + ("" if args[1].text == "False" else f", reverse={args[1].text}")
        if name in ("range", "zip"):
            return _code(f"list({name}({listed}))")
        if name == "distinct" and len(args) > 1:
            listed = f"zip({listed})"
        if name == "gcd" and not expr.args[0].type.is_number:
            listed = f"*{listed}"
        return _code(f"{'_' if name in _HELPERS else ''}{name}({listed})")

    def _comprehension(self, expr: Expr) -> Code:
        outer = dict(self._bound)
        clauses = []
        for clause in expr.args[1:]:
            iterable = self.translate(clause.args[0]).at_least(OR)
            clauses.append(f"for {self._bind(clause.value)} in {iterable}")
            clauses += [f"if {self.translate(test).at_least(OR)}" for test in clause.args[1:]]
        element = self.translate(expr.args[0])
        for name in set(self._bound.values()) - set(outer.values()):
            self._names.release(name)
        self._bound = outer
        return _code(f"[{element.text} {' '.join(clauses)}]")

    def _bind(self, target: Any) -> str:
        if isinstance(target, tuple):
            return _display("tuple", [self._bind(member) for member in target])
        self._bound[target] = self._names.fresh(target)
        return self._bound[target]


def _arithmetic(expr: Expr, left: Code, right: Code) -> Code:
    if expr.op == "/" or (expr.op == "**" and expr.type.kind == "float"):
        left = _code(f"Fraction({left.text})")
    if expr.op == "**":
        return _code(f"{left.at_least(ATOM)} ** {right.at_least(ATOM)}", POWER)
    binding = _BINDINGS[expr.op]
    return _code(f"{left.at_least(binding)} {expr.op} {right.at_least(binding + 1)}", binding)


def _display(kind: str, members: list[str]) -> str:
    listed = ", ".join(members)
    if kind == "set":
        return f"{{{listed}}}" if members else "set()"
    if kind == "tuple":
        return f"({listed},)" if len(members) == 1 else f"({listed})"
    return f"[{listed}]"
