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
from pctool.spec.analysis.result_types import FUNCTIONS, Mistyped, binary_type, result_type
from pctool.spec.analysis.spans import arithmetic_span, negated
from pctool.spec.parse import queries
from pctool.spec.parse.operators import SYMBOLS, comparison, refuse
from pctool.spec.predicates.registry import PREDICATES
from pctool.spec.syntax.expressions import (
    ABSENT,
    Arithmetic,
    Call,
    Clause,
    Collection,
    Comprehension,
    Conditional,
    Constant,
    Expr,
    Index,
    Logic,
    Not,
    Query,
    Slice,
    Target,
    Unary,
    children,
    literal,
    named,
    target_names,
)
from pctool.spec.syntax.signature import NEEDS, Signature, meets
from pctool.spec.syntax.source import MAX_SPEC_CHARACTERS, Source, SpecError, excerpt
from pctool.spec.syntax.types import (
    BOOL,
    Span,
    Type,
    all_joined,
    element_of,
    is_hashable,
    list_of,
    number_kind,
    tuple_of,
)
from pctool.spec.validate.evaluate import constant_value
from pctool.spec.validate.regexes import matcher_source
from pctool.spec.validate.runtime.meter import NO_VALUE, Meter, TooCostly

MAX_DEPTH = 40
MAX_NODES = 5000
MAX_CLAUSES = 8
_MAX_FOLDED_ITEMS = 2000
_NAME_PARTS = "name its parts on lines of their own: PART = ..."

# A name stands for its own node, for the expression that replaces it, or for a state's members.
Scope = Mapping[str, Expr]


@dataclass(frozen=True)
class TypeChecker:
    source: Source
    scope: Scope
    budget: Meter
    whole: bool = False  # a whole number is needed, so a power is taken to be one
    depth: int = 0
    pops: tuple[ast.Call, ...] = ()  # calls of pop() that may give a value, as an action follows

    def __call__(self, node: ast.expr) -> Expr:
        if self.depth > MAX_DEPTH:
            raise self._too_large(node)
        inner = replace(self, depth=self.depth + 1)
        try:
            expr: Expr = getattr(inner, f"_on_{type(node).__name__}", refuse)(node)
            if not isinstance(node, ast.Name | ast.Constant):
                expr = self.finished(node, expr)
        except Mistyped as error:
            raise self.source.error(node, *error.args) from None
        if isinstance(expr, Query) and (expr.kind, expr.op) == ("union_find", "items"):
            message = f"the union-find '{expr.state}' has no value of its own"
            raise self.source.error(node, message, queries.usage(expr))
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
        if not isinstance(expr, Constant):
            raise self.source.error(node, f"{what} must be a constant", "write it out")
        return expr.data

    def condition(self, node: ast.expr) -> Expr:
        expr = self(node)
        if expr.type.kind == "tuple" or isinstance(node, ast.GeneratorExp | ast.ListComp):
            remedy = 'write all(...) around a comprehension, and no brackets around `test, "text"`'
            raise self.source.error(node, f"a {expr.type} is not a condition", remedy)
        return queries.truth(expr)

    def state(self, node: ast.expr) -> Query | None:
        """Its members, if the node is the name of a container or a union-find."""
        return queries.members(self.scope.get(node.id)) if isinstance(node, ast.Name) else None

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

    def finished(self, at: ast.expr, expr: Expr, text: str | None = None) -> Expr:
        """With its text, as a query if state can answer it, and folded if it is constant."""
        expr = replace(queries.as_query(expr), text=text or self.source.segment(at))
        # Chained comparisons and inlined names share nodes, which the emitted source can't.
        level, nodes = [expr], 0
        for _ in range(MAX_DEPTH + 1):
            nodes += len(level)
            level = [c for one in level for c in children(one)] if nodes <= MAX_NODES else level[:1]
        if level or len(str(expr.type)) > 300:
            raise self._too_large(at)
        if expr.names or expr.is_literal or (isinstance(expr, Call) and expr.function == "range"):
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
            return Constant(value, type=kind, text=expr.text)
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
        return replace(meaning, text=node.id) if isinstance(meaning, Constant) else meaning

    def _on_BinOp(self, node: ast.BinOp) -> Expr:
        op = SYMBOLS.get(type(node.op)) or refuse(node)
        left, right = self(node.left), self(node.right)
        return Arithmetic(op, left, right, type=binary_type(op, left.type, right.type, self.whole))

    def _on_UnaryOp(self, node: ast.UnaryOp) -> Expr:
        if isinstance(node.op, ast.Not):
            return Not(self.condition(node.operand), type=BOOL)
        operand = self(node.operand)
        if isinstance(node.op, ast.Invert) or not operand.type.is_number:
            raise Mistyped(f"this sign can't go before {operand.type}", "remove it")
        kind = Type(number_kind(operand.type), negated(operand.span))
        return operand if isinstance(node.op, ast.UAdd) else Unary("neg", operand, type=kind)

    def _on_BoolOp(self, node: ast.BoolOp) -> Expr:
        parts = tuple(map(self.condition, node.values))
        kind = all_joined(part.type for part in parts) or BOOL
        return Logic("and" if isinstance(node.op, ast.And) else "or", parts, type=kind)

    def _on_Compare(self, node: ast.Compare) -> Expr:
        operands = pairwise(map(self, (node.left, *node.comparators)))
        links = [comparison(op, *pair) for op, pair in zip(node.ops, operands, strict=True)]
        if len(links) == 1:
            return links[0]
        return Logic("and", tuple(self.finished(node, one, one.text) for one in links), type=BOOL)

    def _on_IfExp(self, node: ast.IfExp) -> Expr:
        condition, values = self.condition(node.test), (self(node.body), self(node.orelse))
        return Conditional(condition, *values, type=_common(values))

    def _on_Tuple(self, node: ast.Tuple) -> Expr:
        if not 0 < len(node.elts) <= 20:  # a long one is a collection, not a record
            return self._on_List(node)
        members = tuple(map(self, node.elts))
        return Collection("tuple", members, type=tuple_of(member.type for member in members))

    def _on_List(self, node: ast.List | ast.Tuple) -> Expr:
        members = tuple(map(self, node.elts))
        items = (_common(members),) if members else ()
        return Collection(
            "list", members, type=Type("list", Span(len(members), len(members)), items)
        )

    def _on_Set(self, node: ast.Set) -> Expr:
        members = tuple(map(self, node.elts))
        if not is_hashable(item := _common(members)):
            raise Mistyped("a set can't hold lists", "use tuples")
        return Collection("set", members, type=Type("set", Span(1, len(members)), (item,)))

    def _on_Subscript(self, node: ast.Subscript) -> Expr:
        container = self(node.value)
        kind = container.type
        if kind.is_number or kind.kind == "set":
            message = f"`{excerpt(container.text)}` is {kind}, which can't be indexed"
            raise Mistyped(message, "a field is a list only after its loop")
        if isinstance(node.slice, ast.Slice):
            if kind.kind == "tuple":
                raise Mistyped("a tuple can't be sliced", "index its members")
            ends = (node.slice.lower, node.slice.upper, node.slice.step)
            start, stop, step = (self.expect(e, "int", "an index") if e else ABSENT for e in ends)
            shorter = replace(kind, span=Span(0, kind.span.high))
            return Slice(container, start, stop, step, type=shorter)
        index = self.expect(node.slice, "int", "an index")
        element = element_of(kind)
        if kind.kind == "tuple" and index.is_literal:
            element = dict(enumerate(kind.items * 2, -len(kind.items))).get(index.span.low)
        if element is None:
            message = f"a {kind} has no member `{excerpt(index.text)}`"
            raise Mistyped(message, "use a constant index, counted from 0")
        return Index(container, index, type=element)

    def _on_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Expr:
        if len(node.generators) > MAX_CLAUSES:
            raise Mistyped(
                f"a comprehension has more than {MAX_CLAUSES} `for` clauses", _NAME_PARTS
            )
        scope = dict(self.scope)
        inner = replace(self, scope=scope)
        clauses: list[Clause] = []
        length = Type("int", Span(1, 1))
        for clause in node.generators:
            items = inner.expect(clause.iter, "items", "what `for` goes over")
            target = self._bind(clause.target, element_of(items.type) or BOOL, scope)
            clauses.append(Clause(target, items, tuple(map(inner.condition, clause.ifs))))
            rounds = Type("int", Span(0 if clause.ifs else items.span.low, items.span.high))
            length = Type("int", arithmetic_span("*", length, rounds))
        element = inner(node.elt)
        whole = Comprehension(element, tuple(clauses), type=list_of(element.type, length.span))
        own = {name for clause in clauses for name in target_names(clause.target)}
        if clash := own & (whole.names - clauses[0].items.names):
            message = f"'{min(clash)}' is used before the `for` that gives it a new meaning"
            raise Mistyped(message, "rename the comprehension's variable")
        return whole

    _on_GeneratorExp = _on_ListComp

    def _bind(self, target: ast.expr, kind: Type, scope: dict[str, Expr]) -> Target:
        if isinstance(target, ast.Name):
            scope[target.id] = named(target.id, kind)
            return target.id
        if isinstance(target, ast.Tuple | ast.List) and kind.kind in ("tuple", "list"):
            members = kind.items * (len(target.elts) if kind.kind == "list" else 1)
            if len(members) == len(target.elts):
                pairs = zip(target.elts, members, strict=True)
                return tuple(self._bind(name, member, scope) for name, member in pairs)
        message = f"a {kind} can't be unpacked into `{excerpt(self.source.segment(target))}`"
        raise self.source.error(target, message, "give one name for each member")

    def _on_Call(self, node: ast.Call) -> Expr:
        match node:
            case ast.Call(ast.Attribute(owner, method), args, []) if state := self.state(owner):
                return queries.method(state, method, tuple(map(self, args)), node in self.pops)
            case ast.Call(ast.Name("len"), [owner], []) if state := self.state(owner):
                return queries.length(state)
            case ast.Call(ast.Name(name)):
                return self._function(node, name)
        return refuse(node.func)

    def _function(self, node: ast.Call, name: str) -> Expr:
        signature = PREDICATES[name].signature if name in PREDICATES else FUNCTIONS.get(name)
        if signature is None:
            remedy = queries.MISPLACED.get(name) or suggest(name, [*FUNCTIONS, *PREDICATES])
            raise Mistyped(f"unknown function '{excerpt(name)}'", remedy)
        args = (
            self.range_arguments(node) if name == "range" else self.checked(node, name, signature)
        )
        try:
            return Call(name, tuple(args), type=result_type(name, [arg.type for arg in args]))
        except Mistyped as error:
            raise Mistyped(f"{name}() {error}", f"write {signature.usage(name)}") from None

    def checked(self, call: ast.Call, name: str, signature: Signature) -> list[Expr]:
        """Every argument in order, with defaults filled in."""
        if signature.variadic and call.args and not call.keywords:
            what = f"an argument of {name}()"
            need = signature.needs[0]
            return [self.expect(arg, need, what) if need else self(arg) for arg in call.args]
        given = self.arguments(call, name, signature)
        args: list[Expr] = []
        for parameter, need in zip(signature.names, signature.needs, strict=True):
            node, default = given.get(parameter), signature.defaults.get(parameter, 0)
            if node is None or (isinstance(node, ast.Constant) and node.value is default):
                args.append(ABSENT if default is None else literal(default))
                continue
            args.append(self.expect(node, need, f"`{parameter}` of {name}()"))
            if need == "regex":
                _check_regex(name, args[-1])
            if need == "string" and any(item.span.high > 1 for item in args[-1].type.items):
                message = f"{name}() takes one string: for each of several, use all(... for x in a)"
                raise Mistyped(message, f"write {signature.usage(name)}")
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


def _common(values: Sequence[Expr]) -> Type:
    kind = all_joined(value.type for value in values)
    if kind is None:
        kinds = " and ".join(dict.fromkeys(str(value.type) for value in values))
        raise Mistyped(f"the values differ in type: {kinds}", "use one type")
    return kind


def _check_regex(function: str, regex: Expr) -> None:
    try:
        if not isinstance(regex, Constant):
            raise ValueError("it must be a constant")
        matcher_source(str(regex.data))
    except ValueError as error:
        message = f"the pattern of {function}() is refused, as {escape(str(error))}"
        raise Mistyped(message, "simplify it, or check this in a validator program") from None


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
