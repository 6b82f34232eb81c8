"""From Python's syntax tree to typed expressions. What is not listed here is refused."""

import ast
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any

from pctool.base.errors import suggest
from pctool.base.text import escape
from pctool.spec.analysis.spans import (
    all_joined,
    arithmetic_span,
    element_of,
    joined,
    list_of,
    negated,
    scalar_type,
)
from pctool.spec.syntax.expressions import BOOL, Expr, Kind, Span, Type
from pctool.spec.syntax.functions import (
    FUNCTIONS,
    NEEDS,
    Mistyped,
    Signature,
    is_hashable,
    meets,
    result_type,
)
from pctool.spec.syntax.operators import COMPARISON_OPS, SYMBOLS, binary_type, refusal
from pctool.spec.syntax.regexes import matcher_source
from pctool.spec.syntax.source import MAX_SPEC_CHARACTERS, Source, SpecError, excerpt
from pctool.spec.validate.evaluate import constant_value
from pctool.spec.validate.runtime.meter import NO_VALUE, Meter, TooCostly

MAX_DEPTH = 40
MAX_NODES = 5000
MAX_CLAUSES = 8
_MAX_FOLDED_ITEMS = 2000
_NAME_PARTS = "name its parts on lines of their own: PART = ..."
ABSENT = Expr("literal", Type("int", Span(0, 0)), "None")

# A name stands for a "name" node, or for the literal or expression that replaces it.
Scope = Mapping[str, Expr]


def literal(value: Any, text: str | None = None) -> Expr:
    return Expr("literal", scalar_type(value), repr(value) if text is None else text, value=value)


def named(name: str, kind: Type) -> Expr:
    return Expr("name", kind, name, value=name, names=frozenset([name]))


def combined(op: str, kind: Type, text: str, args: Sequence[Expr], value: Any = None) -> Expr:
    names = frozenset[str]().union(*(arg.names for arg in args))
    return Expr(op, kind, text, tuple(args), value, names)


@dataclass(frozen=True)
class Checker:
    source: Source
    scope: Scope
    budget: Meter
    whole: bool = False  # a whole number is needed, so a power is taken to be one
    depth: int = 0

    def __call__(self, node: ast.expr) -> Expr:
        if self.depth > MAX_DEPTH:
            raise self._too_large(node)
        build = getattr(replace(self, depth=self.depth + 1), f"_on_{type(node).__name__}", None)
        if build is None:
            raise self.source.error(node, *refusal(node))
        expr: Expr = build(node)
        return expr

    def expect(self, node: ast.expr, need: str, what: str) -> Expr:
        expr = replace(self, whole=need == "int")(node)
        if not meets(expr.type, need):
            remedy = "change the expression"
            if expr.type.kind == "float" and need == "int":
                remedy = "divide with // rather than /, and leave out decimal points"
            elif expr.type.kind == "list":
                remedy = "after its loop a field is the list of all rounds: use all(... for x in a)"
            elif need in ("items", "ints", "numbers"):
                remedy = "inside its loop a field is one round's value: move this after the loop"
            message = f"{what} must be {NEEDS[need]}, but `{excerpt(expr.text)}` is {expr.type}"
            raise self.source.error(node, message, remedy)
        return expr

    def constant(self, node: ast.expr, need: str, what: str) -> Any:
        expr = self.expect(node, need, what)
        if not expr.is_literal:
            raise self.source.error(node, f"{what} must be a constant", "write it out")
        return expr.value

    def condition(self, node: ast.expr) -> Expr:
        expr = self(node)
        if expr.type.kind == "tuple" or isinstance(node, ast.GeneratorExp | ast.ListComp):
            remedy = 'write all(...) around a comprehension, and no brackets around `test, "text"`'
            raise self.source.error(node, f"a {expr.type} is not a condition", remedy)
        return expr

    def arguments(self, call: ast.Call, name: str, signature: Signature) -> dict[str, ast.expr]:
        """The arguments that were given, by parameter."""
        remedy = f"write {signature.usage(name)}"
        if len(call.args) > len(signature.names):
            raise self.source.error(call, f"{name}() has too many arguments", remedy)
        given = dict(zip(signature.names, call.args, strict=False))
        for keyword in call.keywords:
            if keyword.arg not in signature.names or keyword.arg in given:
                message = f"{name}() has an unknown or repeated argument '{keyword.arg or '**'}'"
                raise self.source.error(keyword.value, message, remedy)
            given[keyword.arg] = keyword.value
        for parameter in signature.names:
            if parameter not in given and parameter not in signature.defaults:
                raise self.source.error(call, f"{name}() lacks its argument '{parameter}'", remedy)
        return given

    def node(
        self, at: ast.expr, op: str, kind: Type, args: Sequence[Expr], value: Any = None
    ) -> Expr:
        return self._folded(at, combined(op, kind, self.source.segment(at), args, value))

    def _folded(self, at: ast.expr, expr: Expr) -> Expr:
        # Chained comparisons and inlined names share nodes, which the emitted source can't.
        level, nodes = [expr], 0
        for _ in range(MAX_DEPTH + 1):
            nodes += len(level)
            level = [arg for one in level for arg in one.args] if nodes <= MAX_NODES else level[:1]
        if level or len(str(expr.type)) > 300:
            raise self._too_large(at)
        if expr.names or (expr.op, expr.value) == ("call", "range"):
            return expr
        try:
            value = constant_value(expr, self.budget)
        except TooCostly as error:
            message = f"`{excerpt(expr.text)}` {error}"
            raise self.source.error(at, message, "use smaller numbers") from None
        except NO_VALUE as error:
            cause = "division by zero" if isinstance(error, ZeroDivisionError) else error
            message = f"`{excerpt(expr.text)}` has no value: {cause}"
            raise self.source.error(at, message, "correct the expression") from None
        if not _is_small(value):
            return expr
        if isinstance(value, list | tuple | set):
            kind = replace(expr.type, span=Span(len(value), len(value)))
            return Expr("literal", kind, expr.text, value=value)
        return literal(Fraction(value) if expr.type.kind == "float" else value, expr.text)

    def _too_large(self, at: ast.expr) -> SpecError:
        limits = f"{MAX_DEPTH} levels or {MAX_NODES:,} terms"
        return self.source.error(at, f"the expression has more than {limits}", _NAME_PARTS)

    def _on_Constant(self, node: ast.Constant) -> Expr:
        text = self.source.segment(node)
        if isinstance(node.value, float):
            if len(text.lower().partition("e")[2]) > 5 or len(text) > 4000:
                raise self.source.error(node, "the number is too long", "use a power, like 10**50")
            exact = Fraction(Decimal(text))
            whole = exact.denominator == 1 and "e" in text.lower()
            return literal(int(exact) if whole else exact, text)
        if not isinstance(node.value, int | str):
            message = f"`{excerpt(text)}` is not a value here"
            raise self.source.error(node, message, "use a number or a string")
        return literal(node.value, text)

    def _on_Name(self, node: ast.Name) -> Expr:
        if node.id not in self.scope:
            remedy = suggest(node.id, self.scope)
            if not remedy.startswith("did"):
                remedy = "a name can be used only after its field or `NAME = ...`"
            raise self.source.error(node, f"unknown name '{excerpt(node.id)}'", remedy)
        meaning = self.scope[node.id]
        return replace(meaning, text=node.id) if meaning.is_literal else meaning

    def _on_BinOp(self, node: ast.BinOp) -> Expr:
        op = SYMBOLS.get(type(node.op))
        if op is None:
            raise self.source.error(node, *refusal(node))
        left, right = self(node.left), self(node.right)
        try:
            kind = binary_type(op, left.type, right.type, self.whole)
        except Mistyped as error:
            message = f"can't work out {left.type} {op} {right.type}"
            raise self.source.error(node, message, str(error)) from None
        return self.node(node, op, kind, (left, right))

    def _on_UnaryOp(self, node: ast.UnaryOp) -> Expr:
        if isinstance(node.op, ast.Not):
            return self.node(node, "not", BOOL, [self.condition(node.operand)])
        operand = self(node.operand)
        if isinstance(node.op, ast.Invert) or not operand.type.is_number:
            raise self.source.error(node, f"this sign can't go before {operand.type}", "remove it")
        if isinstance(node.op, ast.UAdd):
            return operand
        kind = Type("float" if operand.type.kind == "float" else "int", negated(operand.span))
        return self.node(node, "neg", kind, [operand])

    def _on_BoolOp(self, node: ast.BoolOp) -> Expr:
        args = [self.condition(value) for value in node.values]
        kind = all_joined(arg.type for arg in args) or BOOL
        return self.node(node, "and" if isinstance(node.op, ast.And) else "or", kind, args)

    def _on_Compare(self, node: ast.Compare) -> Expr:
        operands = [self(operand) for operand in (node.left, *node.comparators)]
        links = []
        for symbol, (left, right) in zip(node.ops, pairwise(operands), strict=True):
            op = COMPARISON_OPS.get(type(symbol))
            if op is None:
                raise self.source.error(node, "`is` is not part of the language", "use == or !=")
            other = element_of(right.type) if op.endswith("in") else right.type
            unhashable = (
                op.endswith("in") and right.type.kind == "set" and not is_hashable(left.type)
            )
            if other is None or unhashable or joined(left.type, other) is None:
                message = f"can't work out {left.type} {op} {right.type}"
                remedy = "compare like with like; for each item of a list, use all(... for x in a)"
                raise self.source.error(node, message, remedy)
            link = combined(op, BOOL, f"{left.text} {op} {right.text}", (left, right))
            links.append(self._folded(node, link))
        if len(links) == 1:
            return replace(links[0], text=self.source.segment(node))
        return self.node(node, "and", BOOL, links)

    def _on_IfExp(self, node: ast.IfExp) -> Expr:
        args = (self.condition(node.test), self(node.body), self(node.orelse))
        return self.node(node, "if", self._common(node, args[1:]), args)

    def _common(self, at: ast.expr, values: Sequence[Expr]) -> Type:
        kind = all_joined(value.type for value in values)
        if kind is None:
            kinds = " and ".join(dict.fromkeys(str(value.type) for value in values))
            raise self.source.error(at, f"the values differ in type: {kinds}", "use one type")
        return kind

    def _on_Tuple(self, node: ast.Tuple) -> Expr:
        args = [self(member) for member in node.elts]
        if len(args) > 20 or not args:  # a long one is a collection, not a record
            return self._on_List(node)
        kind = Type("tuple", Span(len(args), len(args)), tuple(arg.type for arg in args))
        return self.node(node, "tuple", kind, args)

    def _on_List(self, node: ast.List | ast.Set | ast.Tuple) -> Expr:
        args = [self(member) for member in node.elts]
        items = (self._common(node, args),) if args else ()
        op: Kind = "set" if isinstance(node, ast.Set) else "list"
        if op == "set" and not all(map(is_hashable, items)):
            raise self.source.error(node, "a set can't hold lists", "use tuples")
        length = Span(1 if op == "set" else len(args), len(args))
        return self.node(node, op, Type(op, length, items), args)

    _on_Set = _on_List

    def _on_Subscript(self, node: ast.Subscript) -> Expr:
        container = self(node.value)
        kind = container.type
        if kind.is_number or kind.kind == "set":
            message = f"`{excerpt(container.text)}` is {kind}, which can't be indexed"
            raise self.source.error(node, message, "a field is a list only after its loop")
        if isinstance(node.slice, ast.Slice):
            if kind.kind == "tuple":
                raise self.source.error(node, "a tuple can't be sliced", "index its members")
            ends = (node.slice.lower, node.slice.upper, node.slice.step)
            args = [self.expect(end, "int", "an index") if end else ABSENT for end in ends]
            shorter = replace(kind, span=Span(0, kind.span.high))
            return self.node(node, "slice", shorter, [container, *args])
        index = self.expect(node.slice, "int", "an index")
        element = element_of(kind)
        if kind.kind == "tuple" and index.is_literal:
            element = dict(enumerate(kind.items * 2, -len(kind.items))).get(index.value)
        if element is None:
            message = f"a {kind} has no member `{excerpt(index.text)}`"
            raise self.source.error(node, message, "use a constant index, counted from 0")
        return self.node(node, "index", element, (container, index))

    def _on_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Expr:
        if len(node.generators) > MAX_CLAUSES:
            message = f"a comprehension has more than {MAX_CLAUSES} `for` clauses"
            raise self.source.error(node, message, _NAME_PARTS)
        scope = dict(self.scope)
        inner = replace(self, scope=scope)
        clauses: list[Expr] = []
        own: set[str] = set()
        free: set[str] = set()
        length = Type("int", Span(1, 1))
        for clause in node.generators:
            items = inner.expect(clause.iter, "items", "what `for` goes over")
            free |= items.names - own
            target = self._bind(clause.target, element_of(items.type) or BOOL, scope, own)
            tests = [inner.condition(test) for test in clause.ifs]
            free.update(*(test.names - own for test in tests))
            clauses.append(combined("for", items.type, items.text, (items, *tests), target))
            rounds = Type("int", Span(0 if tests else items.span.low, items.span.high))
            length = Type("int", arithmetic_span("*", length, rounds))
        if clash := own & (free - clauses[0].args[0].names):
            message = f"'{min(clash)}' is used before the `for` that gives it a new meaning"
            raise self.source.error(node, message, "rename the comprehension's variable")
        element = inner(node.elt)
        names = frozenset(free | (element.names - own))
        kind = list_of(element.type, length.span)
        text = self.source.segment(node)
        return self._folded(node, Expr("each", kind, text, (element, *clauses), names=names))

    _on_GeneratorExp = _on_ListComp

    def _bind(self, target: ast.expr, kind: Type, scope: dict[str, Expr], own: set[str]) -> Any:
        if isinstance(target, ast.Name):
            scope[target.id] = named(target.id, kind)
            own.add(target.id)
            return target.id
        if isinstance(target, ast.Tuple | ast.List) and kind.kind in ("tuple", "list"):
            members = kind.items * (len(target.elts) if kind.kind == "list" else 1)
            if len(members) == len(target.elts):
                pairs = zip(target.elts, members, strict=True)
                return tuple(self._bind(name, member, scope, own) for name, member in pairs)
        message = f"a {kind} can't be unpacked into `{excerpt(self.source.segment(target))}`"
        raise self.source.error(target, message, "give one name for each member")

    def _on_Call(self, node: ast.Call) -> Expr:
        if not isinstance(node.func, ast.Name):
            raise self.source.error(node, *refusal(node.func))
        name = node.func.id
        if name not in FUNCTIONS:
            message = f"unknown function '{excerpt(name)}'"
            raise self.source.error(node, message, suggest(name, FUNCTIONS))
        args = self.range_arguments(node) if name == "range" else self._checked(node, name)
        try:
            kind = result_type(name, [arg.type for arg in args])
        except Mistyped as error:
            remedy = f"write {FUNCTIONS[name].usage(name)}"
            raise self.source.error(node, f"{name}() {error}", remedy) from None
        if name == "matches":
            self._check_regex(node, args[1])
        return self.node(node, "call", kind, args, name)

    def _checked(self, call: ast.Call, name: str) -> list[Expr]:
        signature = FUNCTIONS[name]
        if signature.variadic and call.args and not call.keywords:
            what = f"an argument of {name}()"
            need = signature.needs[0]
            return [self.expect(arg, need, what) if need else self(arg) for arg in call.args]
        given = self.arguments(call, name, signature)
        args = []
        for parameter, need in zip(signature.names, signature.needs, strict=True):
            node, default = given.get(parameter), signature.defaults.get(parameter, 0)
            if node is None or (isinstance(node, ast.Constant) and node.value is default):
                args.append(ABSENT if default is None else literal(default))
            else:
                args.append(self.expect(node, need, f"`{parameter}` of {name}()"))
        return args

    def range_arguments(self, call: ast.Call) -> list[Expr]:
        """Start, stop and step."""
        if call.keywords or not 1 <= len(call.args) <= 3:
            remedy = "write range(stop) or range(start, stop, step)"
            raise self.source.error(call, "range() takes one to three plain arguments", remedy)
        args = [self.expect(arg, "int", "an argument of range()") for arg in call.args]
        if len(args) == 3 and args[2].span == Span(0, 0):
            raise self.source.error(call, "the step of range() is zero", "use another step")
        return [*[literal(0)] * (len(args) == 1), *args, literal(1)][:3]

    def _check_regex(self, call: ast.Call, regex: Expr) -> None:
        try:
            if not regex.is_literal:
                raise ValueError("it must be a constant")
            matcher_source(regex.value)
        except ValueError as error:
            message = f"the pattern of matches() is refused, as {escape(str(error))}"
            remedy = "simplify it, or check this in a validator program"
            raise self.source.error(call, message, remedy) from None


def _is_small(value: Any) -> bool:
    """Whether a constant is small enough to spell out."""
    waiting = [value]
    for item in waiting:
        if isinstance(item, list | tuple | set):
            if len(waiting) + len(item) > _MAX_FOLDED_ITEMS:
                return False
            waiting += item
        elif len(waiting) > 1 and sys.getsizeof(item) > 1000:
            return False
    return not isinstance(value, str) or len(value) <= MAX_SPEC_CHARACTERS
