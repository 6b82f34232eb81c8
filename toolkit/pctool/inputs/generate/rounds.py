"""Reading what an assert says about a whole loop as what it says about one round."""

from dataclasses import dataclass, replace
from typing import Any

from pctool.inputs.generate import algebra
from pctool.inputs.generate.algebra import called, literal, minus, node, plus, test, variable
from pctool.inputs.generate.steps import Repeat, previous
from pctool.spec.syntax.expressions import (
    BOOL,
    Comprehension,
    Expr,
    Span,
    Type,
    subexpressions,
    target_names,
)

# Marks a loop's lists while an expression is rewritten: within a round, the name is one value.
_LIST = "__list"


@dataclass(frozen=True)
class Element:
    """A list's element in terms of one round. Rounds for which `guards` fail add none."""

    value: Expr
    guards: tuple[Expr, ...] = ()


def element(listed: Expr, loop: Repeat) -> Element | None:
    """The element of a list that has one for each round, or for some of them."""
    found = _element(_marked(listed, loop), loop)
    return found if found and _is_local(found.value, *found.guards) else None


def columns(lists: tuple[Expr, ...], loop: Repeat) -> tuple[str, ...] | None:
    """The fields of a round that these lists hold, if they hold nothing else."""
    names: list[str] = []
    for listed in lists:
        found = element(listed, loop) if listed.type.kind == "list" else None
        if found is None or found.guards:
            return None
        parts = found.value.args if found.value.op == "tuple" else (found.value,)
        if any(part.op != "name" for part in parts):
            return None
        names += [part.value for part in parts]
    return tuple(names)


def with_lengths(expr: Expr, loop: Repeat) -> Expr:
    """The expression with the loop's count for the length of any of its lists."""

    def change(part: Expr) -> Expr | None:
        if called(part, "len") and part.args[0].op == "name" and part.args[0].value in loop.fields:
            return loop.count
        return None

    return algebra.rewrite(expr, change)


def each_round(condition: Expr, loop: Repeat) -> Expr | None:
    """What must hold in every round for the condition to hold."""
    op, args = condition.op, condition.args
    if called(condition, "all"):
        found = element(args[0], loop)
        if found and found.value.type.kind == "bool":
            return _guarded(found)
    if op == "not in" and not args[0].names & set(loop.fields):
        found = element(args[1], loop)
        return _guarded(replace(found, value=test("!=", found.value, args[0]))) if found else None
    return _extreme(condition, loop) or _one_place(condition, loop)


def _guarded(found: Element) -> Expr:
    if not found.guards:
        return found.value
    guard = test("and", *found.guards) if len(found.guards) > 1 else found.guards[0]
    return test("or", test("not", guard), found.value)


def _extreme(condition: Expr, loop: Repeat) -> Expr | None:
    """`max(a) <= k` and `min(a) >= k`."""
    if condition.op not in ("<", "<=", ">", ">=", "=="):
        return None
    for side, (extreme, other) in enumerate((condition.args, condition.args[::-1])):
        if not called(extreme, "min", "max") or len(extreme.args) > 1:
            continue
        op = ("<=", ">=")[(extreme.value == "max") == bool(side)]
        found = element(extreme.args[0], loop)
        if found and condition.op[0] in (op[0], "=") and not other.names & set(loop.fields):
            pair = (other, found.value) if side else (found.value, other)
            bounded = test(op if condition.op == "==" else condition.op, *pair)
            return _guarded(replace(found, value=bounded))
    return None


def _one_place(condition: Expr, loop: Repeat) -> Expr | None:
    """A condition on one element, such as `a[0] == 1`."""
    marked = _marked(condition, loop)
    places = {algebra.key(part.args[1]): part.args[1] for part in _lookups(marked)}
    if len(places) != 1:
        return None
    (place,) = places.values()
    if place.span.high < 0:
        place = plus(loop.count, place)
    value = algebra.rewrite(
        marked, lambda part: _item(part.args[0], loop) if _is_lookup(part) else None
    )
    found = Element(value, (test("==", loop.position, place),))
    bound = {
        n
        for part in subexpressions(marked)
        if isinstance(part, Comprehension)
        for clause in part.clauses
        for n in target_names(clause.target)
    }
    return _guarded(found) if _is_local(value, place) and not bound & place.names else None


def _marked(expr: Expr, loop: Repeat) -> Expr:
    kinds = {part.value: part.type for part in subexpressions(expr) if part.op == "name"}
    marks = {name: variable(name + _LIST, kinds[name]) for name in loop.fields if name in kinds}
    return algebra.substitute(with_lengths(expr, loop), marks)


def _is_list(expr: Expr) -> bool:
    return expr.op == "name" and str(expr.value).endswith(_LIST)


def _is_local(*exprs: Expr) -> bool:
    return not any(_is_list(part) for expr in exprs for part in subexpressions(expr))


def _is_lookup(expr: Expr) -> bool:
    return expr.op == "index" and _is_list(expr.args[0])


def _lookups(expr: Expr) -> list[Expr]:
    return [part for part in subexpressions(expr) if _is_lookup(part)]


def _item(listed: Expr, loop: Repeat, before: bool = False) -> Expr:
    kind, name = listed.type.items[0], listed.value.removesuffix(_LIST)
    if name in loop.computed and not before:
        return loop.computed[name]
    parts = loop.items or (variable(name, kind),)
    if before:
        parts = tuple(variable(previous(part.value), part.type) for part in parts)
    return parts[0] if len(parts) == 1 else node("tuple", kind, *parts)


def _element(listed: Expr, loop: Repeat) -> Element | None:
    if _is_list(listed):
        return Element(_item(listed, loop))
    if called(listed, "zip"):
        return _zipped(listed, loop)
    if listed.op != "each":
        return None
    value, clause, *inner = listed.args
    source, *conditions = clause.args
    if inner:
        value = Comprehension(value, vars(listed)["clauses"][1:], type=listed.type)
        value = _folded(value, listed.type.items[0])
    parts = (value, *conditions)
    if called(source, "range") and isinstance(clause.value, str):
        return _indexed(parts, clause.value, source, loop)
    found = _element(source, loop)
    if found is None:
        return None
    bindings = _bindings(clause.value, found.value)
    value, *guards = (algebra.substitute(part, bindings) for part in parts)
    return Element(value, (*found.guards, *guards))


def _folded(listed: Expr, item: Type) -> Expr:
    """A round's several elements as one. Only `all` and `sum` are read through two `for`s."""
    if item.kind == "bool":
        return node("call", BOOL, listed, value="all")
    span = Span(0) if item.span.low >= 0 else Span()
    return node("call", Type(item.kind, span), listed, value="sum")


def _zipped(listed: Expr, loop: Repeat) -> Element | None:
    shifted = [_is_tail(arg) for arg in listed.args]
    parts = []
    for arg, is_tail in zip(listed.args, shifted, strict=True):
        if any(shifted):
            source = arg.args[0] if arg.op == "slice" and (is_tail or _is_head(arg)) else arg
            found = Element(_item(source, loop, not is_tail)) if _is_list(source) else None
        else:
            found = _element(arg, loop)
        if found is None or found.guards:
            return None
        parts.append(found.value)
    return Element(node("tuple", listed.type.items[0], *parts))


def _slice_is(expr: Expr, start: int | None, stop: int | None) -> bool:
    if expr.op != "slice" or not all(arg.is_literal for arg in expr.args[1:]):
        return False
    return [arg.value for arg in expr.args[1:]] == [start, stop, None]


def _is_tail(expr: Expr) -> bool:
    return _slice_is(expr, 1, None)


def _is_head(expr: Expr) -> bool:
    return _slice_is(expr, None, -1)


def _bindings(target: Any, value: Expr) -> dict[str, Expr]:
    if isinstance(target, str):
        return {target: value}
    parts = [
        value.args[i] if value.op == "tuple" else node("index", kind, value, literal(i))
        for i, kind in enumerate(value.type.items)
    ]
    return {
        name: bound
        for inner, part in zip(target, parts, strict=False)
        for name, bound in _bindings(inner, part).items()
    }


def range_of(call: Expr) -> tuple[Expr, Expr] | None:
    """The start and stop of a `range` with a step of 1."""
    args = [arg for arg in call.args if not (arg.is_literal and arg.value is None)]
    if len(args) == 3 and not (args[2].is_literal and args[2].value == 1):
        return None
    return (literal(0), args[0]) if len(args) == 1 else (args[0], args[1])


def _indexed(parts: tuple[Expr, ...], index: str, source: Expr, loop: Repeat) -> Element | None:
    """`... a[i] ... a[i + 1] ... for i in range(...)`, where the latest lookup is this round."""
    counter = algebra.whole(index)
    ends = range_of(source)
    offsets = [minus(lookup.args[1], counter) for part in parts for lookup in _lookups(part)]
    if ends is None or not offsets or not all(offset.is_literal for offset in offsets):
        return None
    first, last = min(o.value for o in offsets), max(o.value for o in offsets)
    if last - first > 1:
        return None

    def change(part: Expr) -> Expr | None:
        if not _is_lookup(part):
            return None
        return _item(part.args[0], loop, minus(part.args[1], counter).value < last)

    here = plus(loop.position, -last)
    value, *guards = (algebra.substitute(algebra.rewrite(p, change), {index: here}) for p in parts)
    if not _is_zero(plus(ends[0], first)):
        guards.append(test("<=", ends[0], here))
    if not _is_zero(minus(plus(ends[1], last), loop.count)):
        guards.append(test("<", here, ends[1]))
    return Element(value, tuple(guards))


def _is_zero(expr: Expr) -> bool:
    return expr.is_literal and expr.value == 0
