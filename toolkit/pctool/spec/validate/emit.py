"""Expressions as Python source over the runtime.

Nothing that a setter wrote is copied: names get a prefix, and literals are spelt anew.
"""

from fractions import Fraction
from typing import assert_never

from pctool.spec.predicates.registry import PREDICATES
from pctool.spec.syntax.expressions import (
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
    Value,
)
from pctool.spec.syntax.tree import Action, State
from pctool.spec.syntax.types import Type, element_of, is_hashable
from pctool.spec.validate.regexes import matcher_source

_BRACKETS = {"tuple": "({})", "list": "[{}]", "set": "{{{}}}"}
_SHORT = 100  # a list of this length is searched or compared without a charge


def variable(name: str) -> str:
    return f"v_{name}"


def check_name(predicate: str) -> str:
    return f"p_{predicate}"


def literal_source(value: Value) -> str:
    if isinstance(value, Fraction):
        return f"Fraction({literal_source(value.numerator)}, {literal_source(value.denominator)})"
    if isinstance(value, int) and value.bit_length() > 256:
        return hex(value)  # a decimal literal may have only 4,300 digits
    if isinstance(value, list | tuple | set):
        members = [literal_source(member) + ", " for member in value]
        inside = "".join(sorted(members) if isinstance(value, set) else members)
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

    def __call__(self, expr: Expr) -> str:  # noqa: C901
        match expr:
            case Constant(value):
                source = literal_source(value)
                if len(source) > 20 or not isinstance(value, int | str | None):
                    return self.define(source)
                return f"({source})" if source.startswith("-") else source
            case Name(name):
                return variable(name)
            case Arithmetic():
                return self._arithmetic(expr)
            case Compare(op, left, right):
                return f"({self._scanned(left)} {op} {self._scanned(right)})"
            case Contains(item, container, negated):
                return f"({self(item)} {'not ' * negated}in {self._searched(item, container)})"
            case Logic(op, parts):
                mixed = expr.type.kind == "bool" and any(p.type.kind != "bool" for p in parts)
                return f"{'bool' * mixed}({f' {op} '.join(map(self, parts))})"
            case Not(operand):
                return f"(not {self(operand)})"
            case Unary(op, operand):
                source = self._exact(operand)
                return f"(-{source})" if op == "neg" else f"math.{op}({source})"
            case Conditional(condition, then, otherwise):
                return f"({self(then)} if {self(condition)} else {self(otherwise)})"
            case Index(container, index):
                return f"{self(container)}[{self(index)}]"
            case Slice(container, start, stop, step):
                return f"meter.scan({self(container)}[{self(start)}:{self(stop)}:{self(step)}])"
            case Collection(kind, members):
                return _BRACKETS[kind].format("".join(self(member) + ", " for member in members))
            case Call(function, args):
                return self._predicate(expr) if function in PREDICATES else self._call(expr)
            case Comprehension():
                return f"[{self._comprehension(expr)}]"
            case Query(state, _, op, args):
                if op == "len":
                    return f"len({variable(state)})"
                target = f"meter.each({variable(state)}, 3)" if op == "items" else variable(state)
                return f"{target}.{op}({self._listed(args)})"
        assert_never(expr)

    def change(self, statement: State | Action) -> str:
        """A statement that declares state or changes it."""
        name = statement.name if isinstance(statement, State) else statement.state
        args = statement.args
        if statement.kind == "counter":
            kind = args[0].type
            if kind.kind == "float" or (kind.is_number and not kind.span.bounded):
                return f"{variable(name)} = meter.kept({self._exact(args[0])})"
            return f"{variable(name)} = {self(args[0])}"
        if isinstance(statement, Action):
            return f"{variable(name)}.{statement.op}({self._listed(args)})"
        sources = [self(arg) if arg.type.is_number else self._visited(arg, 3) for arg in args]
        runtime_class = statement.kind.title().replace("_", "")
        return f"{variable(name)} = {runtime_class}({', '.join([ascii(name), *sources])})"

    def _listed(self, args: tuple[Expr, ...]) -> str:
        return ", ".join(map(self, args))

    def _exact(self, expr: Expr) -> str:
        """A `float` field holds a Decimal, whose own arithmetic would round."""
        if expr.type.kind == "float" and not isinstance(expr, Constant | Arithmetic):
            return f"Fraction({self(expr)})"
        return self(expr)

    def _scanned(self, expr: Expr) -> str:
        if _holds_lists(expr.type):
            return f"meter.scan_nested({self(expr)})"
        short = expr.type.is_number or expr.span.high <= _SHORT
        return self(expr) if short else f"meter.scan({self(expr)})"

    def _searched(self, item: Expr, container: Expr) -> str:
        kind = container.type
        match container:
            case Call("range", args) if item.type.kind == "int":
                return f"range({self._listed(args)})"
            case Name(name) if kind.kind == "list" and kind.span.high > _SHORT:
                if all(map(is_hashable, kind.items)):
                    return f"meter.members({name!a}, {variable(name)})"
        return self(container) if kind.kind == "set" else self._scanned(container)

    def _visited(self, expr: Expr, weight: int = 1) -> str:
        match expr:
            case Call("range", args):
                items = f"range({self._listed(args)})"
            case _:  # a set's own order changes from run to run
                items = f"sorted({self(expr)})" if expr.type.kind == "set" else self(expr)
        return f"meter.each({items}, {weight})"

    def _arithmetic(self, expr: Arithmetic) -> str:
        op, first, second = expr.op, expr.left, expr.right
        if not expr.type.is_number:
            if first.type.is_number:
                first, second = second, first
            return f"meter.{'join' if op == '+' else 'repeat'}({self(first)}, {self(second)})"
        left, right = self._exact(first), self._exact(second)
        small = all(e.span.bounded and e.type.kind != "float" for e in (expr, first, second))
        if op in ("+", "-") or (small and (op != "**" or second.span.low >= 0)):
            return f"({left} {op} {right})"
        if op == "**":
            base = f"Fraction({left})" if expr.type.kind == "float" else left
            return f"meter.power({base}, {right})"
        if op in ("//", "%"):
            return f"meter.divmod({left}, {right})[{int(op == '%')}]"
        return f"meter.{'times' if op == '*' else 'divide'}({left}, {right})"

    def _comprehension(self, expr: Comprehension) -> str:
        parts = [self(expr.element)]
        for clause in expr.clauses:
            parts.append(f"for {_target(clause.target)} in {self._visited(clause.items)}")
            parts += [f"if {self(condition)}" for condition in clause.conditions]
        return " ".join(parts)

    def _call(self, call: Call) -> str:
        args = call.args
        match call.function:
            case "len":
                return f"len({self(args[0])})"
            case "abs":
                return f"abs({self._exact(args[0])})"
            case "is_prime" | "int":
                method = "numeral" if call.function == "int" else "is_prime"
                return f"meter.{method}({self(args[0])})"
            case "index":
                return f"place_in({self._searched(args[1], args[0])}, {self(args[1])})"
            case "range":
                return f"list({self._visited(call, 5)})"
            case "set":
                return f"set({self._visited(args[0], 2)})"
            case "sorted":
                return f"sorted({self._visited(args[0])}, reverse={self(args[1])})"
            case "zip":
                return f"list(zip({', '.join(self._visited(arg, 2) for arg in args)}))"
            case "count":
                return f"count({self._scanned(args[0])}, {self(args[1])})"
            case "mark":  # always true; no spec can call it
                mark, reached = map(self, args)
                return f"({mark} in marks or not {reached} or not marks.add({mark}))"
        return self._reduction(call.function, args)

    def _reduction(self, name: str, args: tuple[Expr, ...]) -> str:
        if len(args) > 1:
            items = f"({self._listed(args)})"
        elif isinstance(args[0], Comprehension):
            items = f"({self._comprehension(args[0])})"
        else:
            items = self._visited(args[0]) if name == "gcd" else self._scanned(args[0])
        element = element_of(args[0].type)
        if name == "sum" and element and element.kind == "float":
            return f"meter.total({items})"
        return f"{'meter.' * (name == 'gcd')}{name}({items})"

    def _predicate(self, call: Call) -> str:
        predicate = PREDICATES[call.function]
        needs = predicate.signature.needs

        def source(arg: Expr, need: str) -> str:
            if need == "regex" and isinstance(arg, Constant):
                return f"lambda s: {self.define(matcher_source(str(arg.data)))}.matches(s, meter)"
            if arg.type.is_number or _holds_lists(arg.type):
                return self._scanned(arg)
            return self._visited(arg, predicate.cost or int(arg.type.kind != "str"))

        sources = map(source, call.args, needs * len(call.args))
        return f"{check_name(call.function)}({', '.join(sources)})"


def _holds_lists(kind: Type) -> bool:
    return any(item.kind == "list" or _holds_lists(item) for item in kind.items)


def _target(target: Target) -> str:
    if isinstance(target, str):
        return variable(target)
    return f"({''.join(_target(part) + ', ' for part in target)})"
