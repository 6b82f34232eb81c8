"""A spec's counts and conditions in Python, with floats and `/` as exact as the spec has them."""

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
    POWER,
    PRODUCT,
    SUM,
    UNARY,
    Code,
    short_decimal,
    without_predicate,
)
from pctool.rendering.starters.names import Names
from pctool.rendering.starters.shapes import VALUE
from pctool.spec.syntax.expressions import (
    ABSENT,
    Arithmetic,
    Call,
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
    number,
)

_BINDINGS = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "//": PRODUCT, "%": PRODUCT}
_HELPERS = ("count", "is_prime")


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

    def _stored(self, expr: Expr) -> Code:  # noqa: C901 (a case for each kind of node)
        """The expression, with a field's floats left as they were read."""
        match expr:
            case Name(name):
                return _code(self._bound[name]) if name in self._bound else self._reference(name)
            case Constant(data):
                text = self.constant(data)
                return _code(text, UNARY if text.startswith("-") else ATOM)
            case Index(container, index):
                whole = self._stored(container)
                shape = whole.shape.items[0] if whole.shape.kind == "list" else whole.shape
                return Code(f"{whole.at_least(ATOM)}[{self._text(index)}]", shape)
            case Slice(container, start, stop, step):
                ends = ":".join("" if e == ABSENT else self._text(e) for e in (start, stop, step))
                return _code(f"{self._text(container, ATOM)}[{ends.removesuffix(':')}]")
            case Compare(op, left, right):
                return self._comparison(left, op, right)
            case Contains(item, Constant(tuple([only])), False):
                return self._comparison(item, "==", Constant(only, type=item.type))
            case Contains(item, container, negated):
                return self._comparison(item, "not in" if negated else "in", container)
            case Arithmetic(_, left, right):
                return _arithmetic(expr, self.translate(left), self.translate(right))
            case Logic(joint, parts):
                binding = AND if joint == "and" else OR
                return _code(f" {joint} ".join(self._text(p, binding) for p in parts), binding)
            case Not(operand):
                return _code(f"not {self._text(operand, NOT)}", NOT)
            case Unary("neg", operand):
                return _code(f"-{self._text(operand, POWER)}", UNARY)
            case Unary(function, operand):
                return _code(f"{function}({self._text(operand)})")
            case Conditional(condition, then, otherwise):
                test, first, second = (self._text(e, OR) for e in (condition, then, otherwise))
                return _code(f"{first} if {test} else {second}", CHOICE)
            case Collection(kind, members):
                return _code(_display(kind, list(map(self._text, members))))
            case Call():
                plain = without_predicate(expr)
                return self._call(expr) if plain is expr else self._stored(plain)
            case Comprehension():
                return self._comprehension(expr)
            case Query(state, _, asked, args):
                method = f"{self._reference(state).text}.{METHODS.get(asked, asked)}"
                return _code(f"{method}({', '.join(map(self._text, args))})")
        assert_never(expr)

    def _text(self, expr: Expr, binding: int = CHOICE) -> str:
        return self.translate(expr).at_least(binding)

    def _comparison(self, left: Expr, operator: str, right: Expr) -> Code:
        stored, decimal = self._stored(left), short_decimal(number(right))
        if stored.shape.kind == "float" and decimal:
            return _code(f"{stored.at_least(SUM)} {operator} {decimal}", COMPARISON)
        return _code(f"{self._text(left, SUM)} {operator} {self._text(right, SUM)}", COMPARISON)

    def _call(self, expr: Call) -> Code:
        name = expr.function
        if name == "len":
            return _code(f"len({self._stored(expr.args[0]).text})")
        args = [self.translate(arg) for arg in expr.args]
        listed = ", ".join(arg.text for arg in args)
        if name == "index" or (name == "count" and expr.args[0].type.kind == "str"):
            return _code(f"{args[0].at_least(ATOM)}.{name}({args[1].text})")
        if name == "sorted":
            listed = args[0].text + ("" if args[1].text == "False" else f", reverse={args[1].text}")
        if name in ("range", "zip"):
            return _code(f"list({name}({listed}))")
        if name == "gcd" and not expr.args[0].type.is_number:
            listed = f"*{listed}"
        return _code(f"{'_' if name in _HELPERS else ''}{name}({listed})")

    def _comprehension(self, expr: Comprehension) -> Code:
        outer = dict(self._bound)
        clauses = []
        for clause in expr.clauses:
            iterable = self._text(clause.items, OR)
            clauses.append(f"for {self._bind(clause.target)} in {iterable}")
            clauses += [f"if {self._text(test, OR)}" for test in clause.conditions]
        element = self.translate(expr.element)
        for name in set(self._bound.values()) - set(outer.values()):
            self._names.release(name)
        self._bound = outer
        return _code(f"[{element.text} {' '.join(clauses)}]")

    def _bind(self, target: Target) -> str:
        if isinstance(target, tuple):
            return _display("tuple", [self._bind(member) for member in target])
        self._bound[target] = self._names.fresh(target)
        return self._bound[target]


def _arithmetic(expr: Arithmetic, left: Code, right: Code) -> Code:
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
