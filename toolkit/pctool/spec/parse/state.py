"""Declarations of state, actions on it, and the field type `member(...)`."""

import ast
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pctool.spec.analysis.result_types import Mistyped
from pctool.spec.analysis.spans import arithmetic_span, negated
from pctool.spec.analysis.state_types import Inference, Observed, Place
from pctool.spec.parse import queries
from pctool.spec.parse.field_types import TYPES, callee, parse_count, tokens
from pctool.spec.parse.typecheck import TypeChecker
from pctool.spec.syntax.expressions import (
    Arithmetic,
    Call,
    Clause,
    Comprehension,
    Constant,
    Contains,
    Expr,
    Name,
    Query,
    StateKind,
    literal,
    named,
)
from pctool.spec.syntax.signature import Signature
from pctool.spec.syntax.source import excerpt
from pctool.spec.syntax.tree import (
    Action,
    Array,
    Assert,
    Char,
    CharSet,
    Field,
    FieldType,
    Float,
    Int,
    OneOf,
    Scalar,
    State,
    Text,
    Word,
)
from pctool.spec.syntax.types import BOOL, Span, Type, element_of, is_hashable, joined, list_of

_UNION_FIND = Signature("n:int start:int", {"start": 1})
_CONTAINER = Signature("items:items", {"items": None})
_CHANGING = {method for methods in queries.ACTIONS.values() for method in methods}
_DECLARE = "first declare it: held = set(), multiset(), stack(), queue() or union_find(n)"


def last_changes(block: Sequence[ast.stmt]) -> dict[str, Place]:
    """Where each name is last changed. A second `=` in the same block is no change, but a slip."""
    places: dict[str, Place] = {}
    for statement in block:
        for node in ast.walk(statement):
            match node:
                case ast.Assign([ast.Name() as name]) if node is not statement:
                    pass
                case ast.AugAssign(ast.Name() as name):
                    pass
                case ast.Attribute(ast.Name() as name, method) if method in _CHANGING:
                    pass
                case _:
                    continue
            places[name.id] = max(places.get(name.id, (0, 0)), (name.lineno, name.col_offset))
    return places


@dataclass(frozen=True)
class StateParser:
    """Parses one statement's part in the state."""

    check: TypeChecker
    inference: Inference
    states: dict[str, Observed]  # those in scope
    rounds: tuple[int, ...]  # the most that each loop around the statement has

    def declare(self, name: str, node: ast.Assign) -> tuple[State, Expr]:
        """The declaration, and what its name stands for."""
        kind, args, start = self._start(node.value)
        place = (node.lineno, node.col_offset)
        self.states[name] = self.inference.found[place] = Observed(start, len(self.rounds))
        whole = self.inference.assumed.get(place, start)
        state = State(name, kind, whole, args, self.check.source.comment(node.lineno), node.lineno)
        if kind == "counter":
            return state, named(name, whole)
        if not whole.items:
            self.inference.unknown.add(name)
        return state, Query(name, kind, "items", type=whole, text=name)

    def _start(self, node: ast.expr) -> tuple[StateKind, tuple[Expr, ...], Type]:
        kind = next((kind for kind in queries.ACTIONS if kind == callee(node)), None)
        if kind == "union_find" and isinstance(node, ast.Call):
            n, start = self.check.checked(node, kind, _UNION_FIND)
            last = arithmetic_span("+", start.type, n.type).high - 1
            vertex = Type("int", Span(start.span.low, max(last, start.span.low)))
            return kind, (n, start), list_of(vertex, Span(min(n.span.low, 1), n.span.high))
        if kind and isinstance(node, ast.Call):
            if not (node.args or node.keywords):
                return kind, (), Type("list", Span(0, 0))
            items = self.check.arguments(node, kind, _CONTAINER)["items"]
            value = self.check.expect(items, "items", f"what a {kind} starts from")
        else:
            value = self.check(node)
            if is_hashable(value.type):
                return "counter", (value,), value.type
            copied = queries.members(value)
            kind = copied.kind if copied else "set" if value.type.kind == "set" else "stack"
        member = element_of(value.type) if value.type.items or value.type.kind == "str" else None
        if member and not is_hashable(member):
            remedy = "use numbers, strings or tuples; zip(u, v) makes tuples of two lists"
            raise self.check.source.error(node, f"a {kind} can't hold a {member}", remedy)
        return kind, (value,), Type("list", Span(0, value.span.high), (member,) if member else ())

    def pops(self, node: ast.stmt) -> tuple[ast.Call, ...]:
        """The calls of pop() in a statement that can be read as the top, and carried out after it.

        So it is if the call is sure to be made, and nothing else in the statement sees its state.
        """
        nodes = list(ast.walk(node))
        if isinstance(node, ast.AnnAssign) or any(map(_may_skip_a_part, nodes)):
            return ()
        found = []
        for call in nodes:
            match call:
                case ast.Call(ast.Attribute(ast.Name(name), "pop" | "popleft")):
                    uses = sum(isinstance(n, ast.Name) and n.id == name for n in nodes)
                    if uses == 1 and not (isinstance(node, ast.Expr) and call is node.value):
                        found.append(call)
        return tuple(found)

    def call(self, node: ast.Call) -> Action:
        """`held.add(x)`"""
        assert isinstance(node.func, ast.Attribute)
        source, owner = self.check.source, node.func.value
        state = self.check.state(owner)
        if state is None:
            raise source.error(node, f"`{excerpt(source.segment(owner))}` has no methods", _DECLARE)
        op = queries.ACTIONS[state.kind].get(node.func.attr)
        if op is None or node.keywords:
            message = f"`{excerpt(source.segment(node))}` is not an action"
            raise source.error(node, message, queries.usage(state))
        args = tuple(map(self.check, node.args))
        if op == "add" and len(args) == 1 and is_hashable(args[0].type):
            self._add(self.states[state.state], args[0])
        try:
            queries.check_arguments(state, op, args)
        except Mistyped as error:
            raise source.error(node, *error.args) from None
        return Action(state.state, state.kind, op, args, source.segment(node), node.lineno)

    def _add(self, seen: Observed, member: Expr) -> None:
        seen.grow(Span(1, 1), math.prod(self.rounds[seen.depth :]))
        if self.inference.guessing or not member.names & self.inference.unknown:
            both = joined(seen.start, list_of(member.type, Span(0, 0)))
            seen.start = both or seen.start

    def assign(self, node: ast.Assign | ast.AugAssign, target: ast.expr) -> Action:
        """`total += x`, or `last = x`."""
        source, name = self.check.source, target.id if isinstance(target, ast.Name) else ""
        if name not in self.states or self.check.state(target):
            remedy = "only a counter can be assigned to; declare one before the loop: total = 0"
            raise source.error(
                target, f"`{excerpt(source.segment(target))}` is not a counter", remedy
            )
        if isinstance(node, ast.Assign):
            value = self.check(node.value)
        else:
            value = self.check(ast.copy_location(ast.BinOp(target, node.op, node.value), node))
            if isinstance(value, Arithmetic):
                step = value.right.text
                step = f"({step})" if isinstance(value.right, Arithmetic) else step
                value = replace(value, text=f"{name} {value.op} {step}")
        seen = self.states[name]
        both = joined(seen.start, value.type)
        if both is None:
            message = f"'{name}' is {seen.start}, but `{excerpt(value.text)}` is {value.type}"
            raise source.error(node, message, "keep one type of value in it")
        match value:
            case Arithmetic("+" | "-" as op, Name(same), change) if same == name:
                times = math.prod(self.rounds[seen.depth :])
                seen.grow(change.span if op == "+" else negated(change.span), times)
                both = replace(both, span=seen.start.span)
        seen.start = both
        return Action(name, "counter", "assign", (value,), source.segment(node), node.lineno)

    def member_type(self, node: ast.expr, fields: Iterable[Field]) -> tuple[FieldType, Expr] | None:
        """The type of `member(x)` or `array(k, member(x))`, and the x. None for any other type."""
        if not isinstance(node, ast.Call) or callee(node) not in ("member", "array"):
            return None
        given = self.check.arguments(node, callee(node), TYPES[callee(node)])
        if "items" in given:
            items = self.check.expect(given["items"], "items", "what member() picks from")
            return self._enclosing(node, items, fields), items
        inner = callee(given["type"]) == "member" and self.member_type(given["type"], fields)
        if not inner or isinstance(inner[0], Array):
            return None
        return Array(parse_count(self.check, given["count"]), (inner[0],)), inner[1]

    def _enclosing(self, at: ast.expr, items: Expr, fields: Iterable[Field]) -> Scalar:
        source, member = self.check.source, element_of(items.type) or BOOL
        data = items.data if isinstance(items, Constant) else None
        if data and isinstance(data, list | tuple | set | str):
            listed = sorted(data, key=repr) if isinstance(data, set) else list(dict.fromkeys(data))
            return OneOf(tokens(self.check, at, listed))
        if not items.type.items and items.type.kind != "str":
            message = f"nothing is ever added to `{excerpt(items.text)}`"
            self.inference.last_errors.append(source.error(at, message, "add members in an action"))
        if member.kind == "int" and member.span.bounded:
            return Int(literal(member.span.low), literal(member.span.high))
        if member.kind == "int":  # too large for a span
            ends = (
                Call(f, (items,), type=member, text=f"{f}({items.text})") for f in ("min", "max")
            )
            return Int(*map(queries.as_query, ends))
        digits = self.inference.digits | digits_of(fields)
        if member.kind == "float" and member.span.bounded and digits:
            return Float(
                literal(member.span.low), literal(member.span.high), min(digits), max(digits)
            )
        if member.kind == "str":
            letters = self.inference.letters | letters_of(fields)
            charset = CharSet.of(char for char in letters if not char.isspace())
            if charset.chars:
                low, high = (literal(max(end, 1)) for end in (member.span.low, member.span.high))
                return Word(low, high, charset)
        item = "(u, v)" if member.kind == "tuple" else "x"
        remedy = f"read {item} with plain types, then write assert {item} in {excerpt(items.text)}"
        raise source.error(at, f"member() can't read a {member}", remedy)


def _may_skip_a_part(node: ast.AST) -> bool:
    is_chain = isinstance(node, ast.Compare) and len(node.ops) > 1
    return is_chain or isinstance(node, ast.BoolOp | ast.IfExp | ast.comprehension)


def membership(field: Field) -> Assert:
    """What `member(...)` asks of a field, beyond its type."""
    assert field.member_of
    value, items = named(field.name, field.value_type), field.member_of
    token = named("_", value.type.items[0]) if isinstance(field.type, Array) else value
    test = queries.as_query(
        Contains(token, items, False, type=BOOL, text=f"{token.text} in {items.text}")
    )
    if token is not value:
        each = Comprehension(test, (Clause("_", value),), type=list_of(BOOL, value.span))
        test = Call("all", (each,), type=BOOL, text=f"all({test.text} for _ in {field.name})")
    message = f"{'each of ' * (token is not value)}{field.name} must be a member of {items.text}"
    return Assert(test, message, field.line)


def letters_of(fields: Iterable[Field]) -> frozenset[str]:
    """Every character that the fields can hold."""
    texts: list[str] = []
    for scalar in (scalar for field in fields for scalar in field.scalars):
        if isinstance(scalar, OneOf):
            texts += [value for value in scalar.values if isinstance(value, str)]
        elif isinstance(scalar, Char | Word | Text):
            texts.append(scalar.charset.chars)
    return frozenset("".join(texts))


def digits_of(fields: Iterable[Field]) -> frozenset[int]:
    """The fewest and the most decimal places of each float."""
    floats = (scalar for field in fields for scalar in field.scalars if isinstance(scalar, Float))
    return frozenset(count for each in floats for count in (each.min_digits, each.max_digits))
