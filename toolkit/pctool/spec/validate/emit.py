"""Expressions as Python source over the runtime.

Nothing that a setter wrote is copied: names get a prefix, and literals are spelt anew.
"""

from fractions import Fraction
from typing import Any

from pctool.spec.analysis.spans import element_of
from pctool.spec.syntax.expressions import ARITHMETIC, COMPARISONS, Expr, Type
from pctool.spec.syntax.regexes import matcher_source

_LAZY_BUILT_INS = ("sum", "min", "max", "all", "any")
# In steps an item, roughly as measured.
_WEIGHTS = {"simple_polygon": 30, "convex": 5, "distinct": 1, "balanced": 1}


def variable(name: str) -> str:
    return f"v_{name}"


def literal_source(value: Any) -> str:
    if isinstance(value, Fraction):
        return f"Fraction({literal_source(value.numerator)}, {literal_source(value.denominator)})"
    if isinstance(value, int) and value.bit_length() > 256:
        return hex(value)  # a decimal literal may have only 4,300 digits
    if isinstance(value, list | tuple | set):
        members = sorted(value) if isinstance(value, set) else value
        inside = "".join(literal_source(member) + ", " for member in members)
        return f"{type(value).__name__}([{inside}])"
    return ascii(value)


class Emitter:
    """Collects the module-level definitions that the source it hands out refers to.

    That source also needs `meter`, and a variable for each name.
    """

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def define(self, source: str) -> str:
        return self._names.setdefault(source, f"K{len(self._names)}")

    def definitions(self) -> str:
        return "".join(f"{name} = {source}\n" for source, name in self._names.items())

    def __call__(self, expr: Expr) -> str:
        if expr.op in ARITHMETIC:
            return self._arithmetic(expr)
        if expr.op in COMPARISONS:
            left, right = (self._scanned(arg) for arg in expr.args)
            return f"({left} {expr.op} {right})"
        if expr.op == "literal":
            source = literal_source(expr.value)
            if len(source) > 20 or not isinstance(expr.value, int | str | None):
                return self.define(source)
            return f"({source})" if source.startswith("-") else source
        if expr.op == "name":
            return variable(expr.value)
        if expr.op == "call":
            return self._call(expr)
        if expr.op == "each":
            return f"[{self._comprehension(expr)}]"
        if expr.op in ("in", "not in"):
            return f"({self(expr.args[0])} {expr.op} {self._searched(*expr.args)})"
        if expr.op in ("neg", "floor", "ceil"):
            operand = self._exact(expr.args[0])
            return f"(-{operand})" if expr.op == "neg" else f"math.{expr.op}({operand})"
        return self._plain(expr, [self(arg) for arg in expr.args])

    def _plain(self, expr: Expr, args: list[str]) -> str:
        match expr.op:
            case "and" | "or":
                mixed = expr.type.kind == "bool" and any(a.type.kind != "bool" for a in expr.args)
                return f"{'bool' * mixed}({f' {expr.op} '.join(args)})"
            case "not":
                return f"(not {args[0]})"
            case "if":
                return f"({args[1]} if {args[0]} else {args[2]})"
            case "index":
                return f"{args[0]}[{args[1]}]"
            case "slice":
                return f"meter.scan({args[0]}[{':'.join(args[1:])}])"
            case "mark":
                return f"({expr.value} in marks or not {args[0]} or not marks.add({expr.value}))"
        inside = "".join(arg + ", " for arg in args)
        return {"tuple": "({})", "list": "[{}]", "set": "{{{}}}"}[expr.op].format(inside)

    def _exact(self, expr: Expr) -> str:
        """A `float` field holds a Decimal, whose own arithmetic would round."""
        if expr.type.kind == "float" and expr.op not in ("literal", *ARITHMETIC):
            return f"Fraction({self(expr)})"
        return self(expr)

    def _scanned(self, expr: Expr) -> str:
        if _holds_lists(expr.type):
            return f"meter.scan_nested({self(expr)})"
        short = expr.type.is_number or expr.span.high <= 100
        return self(expr) if short else f"meter.scan({self(expr)})"

    def _searched(self, item: Expr, container: Expr) -> str:
        if _is_range(container) and item.type.kind == "int":
            return self._range(container)
        return self(container) if container.type.kind == "set" else self._scanned(container)

    def _range(self, call: Expr) -> str:
        return f"range({', '.join(map(self, call.args))})"

    def _visited(self, expr: Expr, weight: int = 1) -> str:
        items = self._range(expr) if _is_range(expr) else self(expr)
        if expr.type.kind == "set":  # whose own order changes from run to run
            items = f"sorted({items})"
        return f"meter.each({items}, {weight})"

    def _arithmetic(self, expr: Expr) -> str:
        first, second = expr.args
        if not expr.type.is_number:
            if first.type.is_number:
                first, second = second, first
            return f"meter.{'join' if expr.op == '+' else 'repeat'}({self(first)}, {self(second)})"
        left, right = self._exact(first), self._exact(second)
        small = all(e.span.bounded and e.type.kind != "float" for e in (expr, first, second))
        if expr.op in "+-" or (small and (expr.op != "**" or second.span.low >= 0)):
            return f"({left} {expr.op} {right})"
        if expr.op == "**":
            base = f"Fraction({left})" if expr.type.kind == "float" else left
            return f"meter.power({base}, {right})"
        if expr.op in ("//", "%"):
            return f"meter.divmod({left}, {right})[{int(expr.op == '%')}]"
        return f"meter.{'times' if expr.op == '*' else 'divide'}({left}, {right})"

    def _comprehension(self, expr: Expr) -> str:
        element, *clauses = expr.args
        parts = [self(element)]
        for clause in clauses:
            parts.append(f"for {_target(clause.value)} in {self._visited(clause.args[0])}")
            parts += [f"if {self(condition)}" for condition in clause.args[1:]]
        return " ".join(parts)

    def _call(self, expr: Expr) -> str:
        name, args = expr.value, expr.args
        if name in (*_LAZY_BUILT_INS, "gcd"):
            return self._reduction(name, args)
        match name:
            case "len":
                return f"len({self(args[0])})"
            case "abs":
                return f"abs({self._exact(args[0])})"
            case "is_prime":
                return f"meter.is_prime({self(args[0])})"
            case "range":
                return f"list({self._visited(expr, 5)})"
            case "matches":
                matcher = self.define(matcher_source(args[1].value))
                is_string = args[0].type.kind == "str"
                text = self(args[0]) if is_string else f"''.join({self._visited(args[0])})"
                return f"{matcher}.matches({text}, meter)"
            case "sorted":
                return f"sorted({self._visited(args[0])}, reverse={self(args[1])})"
            case "zip":
                return f"list(zip({', '.join(self._visited(arg, 2) for arg in args)}))"
            case "distinct" if any(_holds_lists(arg.type) for arg in args):
                return f"distinct({', '.join(map(self._scanned, args))})"
            case "count":
                return f"count({self._scanned(args[0])}, {self(args[1])})"
        weight = _WEIGHTS.get(name, 2)
        sources = [
            self(arg) if arg.type.is_number else self._visited(arg, weight)
            for arg in (args[:3] if name == "simple" else args)  # it has no use for `start`
        ]
        return f"{name}({', '.join(sources)})"

    def _reduction(self, name: str, args: tuple[Expr, ...]) -> str:
        if len(args) > 1:
            items = f"({', '.join(map(self, args))})"
        elif args[0].op == "each":
            items = f"({self._comprehension(args[0])})"
        else:
            items = self._visited(args[0]) if name == "gcd" else self._scanned(args[0])
        element = element_of(args[0].type)
        if name == "sum" and element and element.kind == "float":
            return f"meter.total({items})"
        return f"{'meter.' * (name == 'gcd')}{name}({items})"


def _holds_lists(kind: Type) -> bool:
    return any(item.kind == "list" or _holds_lists(item) for item in kind.items)


def _is_range(expr: Expr) -> bool:
    return expr.op == "call" and expr.value == "range"


def _target(target: Any) -> str:
    if isinstance(target, str):
        return variable(target)
    return f"({''.join(_target(part) + ', ' for part in target)})"
