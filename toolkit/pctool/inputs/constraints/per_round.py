"""Reading what an assert says about a whole loop as what it says about one round."""

from dataclasses import dataclass, replace
from typing import TypeGuard

from pctool.inputs.constraints.logic import all_of, any_of, negation
from pctool.inputs.rows.steps import Repeat
from pctool.spec.analysis.algebra import minus, plus, rewrite, substitute, whole
from pctool.spec.syntax.expressions import (
    Call,
    Clause,
    Collection,
    Compare,
    Comprehension,
    Contains,
    Expr,
    Index,
    Name,
    Slice,
    Target,
    compare,
    literal,
    named,
    number,
    structure,
    subexpressions,
)
from pctool.spec.syntax.types import BOOL, Span, Type

# Marks a loop's lists while an expression is rewritten: within a round, the name is one value.
_LIST = "__list"


@dataclass(frozen=True)
class Element:
    """A list's element in terms of one round. Rounds for which `guards` fail add none."""

    value: Expr
    guards: tuple[Expr, ...] = ()

    def guards_in(self, loop: Repeat) -> tuple[Expr, ...]:
        """Also the one against looking back from the first round."""
        looks_back = looks_back_in(all_of(self.value, *self.guards), loop)
        return (compare(loop.position, ">", literal(0)),) * looks_back + self.guards

    def condition(self, loop: Repeat) -> Expr:
        guards = self.guards_in(loop)
        return any_of(negation(all_of(*guards)), self.value) if guards else self.value


def looks_back_in(expr: Expr, loop: Repeat) -> bool:
    return not expr.names.isdisjoint(map(loop.column, loop.outputs))


def earlier(field: Name, place: Expr, loop: Repeat) -> Expr:
    """A field's value in an earlier round."""
    values = named(loop.column(field.name), Type("list", Span(0), (field.type,)))
    return Index(values, place, type=field.type)


def previous(field: Name, loop: Repeat) -> Expr:
    return earlier(field, plus(loop.position, -1), loop)


def element(listed: Expr, loop: Repeat) -> Element | None:
    """The element of a list that has one for each round, or for some of them."""
    found = _element(_marked(listed, loop), loop)
    return found if found and _is_local(found.value, *found.guards) else None


def columns(lists: tuple[Expr, ...], loop: Repeat) -> tuple[str, ...] | None:
    """The fields of a round that these lists hold, if they hold nothing else."""
    parts: list[Expr] = []
    for listed in lists:
        found = element(listed, loop) if listed.type.kind == "list" else None
        if found is None or found.guards:
            return None
        parts += found.value.members if isinstance(found.value, Collection) else [found.value]
    names = [part.name for part in parts if isinstance(part, Name) and part.name in loop.outputs]
    return tuple(names) if len(names) == len(parts) else None


def with_lengths(expr: Expr, loop: Repeat) -> Expr:
    """The expression with the loop's count for the length of any of its lists."""

    def change(part: Expr) -> Expr | None:
        match part:
            case Call("len", (Name(name),)) if name in loop.fields:
                return loop.count
        return None

    return rewrite(expr, change)


def each_round(condition: Expr, loop: Repeat) -> Element | None:
    """What must hold in every round for the condition to hold."""
    match condition:
        case Call("all", (listed,)) if listed.type.items[0].kind == "bool":
            if found := _pairwise(_marked(listed, loop), loop) or element(listed, loop):
                return found
        case Contains(item, listed, True) if item.names.isdisjoint(loop.fields):
            found = element(listed, loop)
            return found and replace(found, value=compare(found.value, "!=", item))
    return _extreme(condition, loop) or _one_place(condition, loop)


def range_of(expr: Expr) -> tuple[Expr, Expr] | None:
    """The start and stop of a `range` with a step of 1."""
    match expr:
        case Call("range", (start, stop, step)) if number(step) == 1:
            return start, stop
    return None


def _extreme(condition: Expr, loop: Repeat) -> Element | None:
    """`max(a) <= k` and `min(a) >= k`."""
    if not isinstance(condition, Compare):
        return None
    sides = (condition.left, condition.right)
    for flipped, (extreme, other) in enumerate((sides, sides[::-1])):
        match extreme:
            case Call("min" | "max" as function, (listed,)) if other.names.isdisjoint(loop.fields):
                rises = (function == "max") != bool(flipped)
                op = ("<=" if rises else ">=") if condition.op == "==" else condition.op
                if op[0] == "><"[rises] and (found := element(listed, loop)):
                    left, right = (other, found.value) if flipped else (found.value, other)
                    return replace(found, value=compare(left, op, right))
    return None


def _one_place(condition: Expr, loop: Repeat) -> Element | None:
    """A condition on one element, such as `a[0] == 1`."""
    marked = _marked(condition, loop)
    places = {structure(part.index): part.index for part in _lookups(marked)}
    if len(places) != 1:
        return None
    (place,) = places.values()
    if not place.names <= marked.names:  # It is a comprehension's variable.
        return None
    if place.span.high < 0:
        place = plus(loop.count, place)
    value = rewrite(marked, lambda part: _item(part.container, loop) if _is_lookup(part) else None)
    guard = compare(loop.position, "==", place)
    return Element(value, (guard,)) if _is_local(value, place) else None


def _pairwise(listed: Expr, loop: Repeat) -> Element | None:
    """`... a[i] ... a[j] ... for i in range(n) for j in range(i)`: against each earlier round."""
    match listed:
        case Comprehension(value, (Clause(str(i), outer, ()), Clause(str(j), inner, guards))):
            ends = range_of(outer) and range_of(inner)
        case _:
            return None
    value = any_of(negation(all_of(*guards)), value) if guards else value
    places = {structure(part.index) for part in _lookups(value)}
    if not ends or places != {structure(whole(i)), structure(whole(j))}:
        return None
    other = whole(f"other__{loop.position.name}", 0, loop.position.span.high)

    def with_this_round_as(this: str, that: str) -> Expr:
        def change(part: Expr) -> Expr | None:
            if not _is_lookup(part):
                return None
            return _item(part.container, loop, None if this in part.index.names else other)

        return substitute(rewrite(value, change), {this: loop.position, that: other})

    ways = [with_this_round_as(i, j)] * (i not in ends[0].names)
    ways += [with_this_round_as(j, i)] * (i not in ends[1].names)
    if not ways or not _is_local(*ways):
        return None
    rounds = Type("list", Span(0, loop.position.span.high), (other.type,))
    before = Call("range", (literal(0), loop.position, literal(1)), type=rounds)
    each = Comprehension(all_of(*ways), (Clause(other.name, before),), type=listed.type)
    return Element(Call("all", (each,), type=BOOL))


def _marked(expr: Expr, loop: Repeat) -> Expr:
    kinds = {part.name: part.type for part in subexpressions(expr) if isinstance(part, Name)}
    marks = {name: named(name + _LIST, kinds[name]) for name in loop.fields if name in kinds}
    return substitute(with_lengths(expr, loop), marks)


def _is_list(expr: Expr) -> bool:
    return isinstance(expr, Name) and expr.name.endswith(_LIST)


def _is_local(*exprs: Expr) -> bool:
    return not any(name.endswith(_LIST) for expr in exprs for name in expr.names)


def _is_lookup(expr: Expr) -> TypeGuard[Index]:
    return isinstance(expr, Index) and _is_list(expr.container)


def _lookups(*exprs: Expr) -> list[Index]:
    return [part for expr in exprs for part in subexpressions(expr) if _is_lookup(part)]


def _item(listed: Expr, loop: Repeat, place: Expr | None = None) -> Expr:
    """A marked list's element in this round, or in an earlier one."""
    (name,) = (name.removesuffix(_LIST) for name in listed.names)
    kind = listed.type.items[0]
    if name in loop.computed and place is None:
        return loop.computed[name]
    fields = loop.items or (named(name, kind),)
    parts = tuple(field if place is None else earlier(field, place, loop) for field in fields)
    return parts[0] if len(parts) == 1 else Collection("tuple", parts, type=kind)


def _element(listed: Expr, loop: Repeat) -> Element | None:
    match listed:
        case Name() if _is_list(listed):
            return Element(_item(listed, loop))
        case Call("zip"):
            return _zipped(listed, loop)
        case Comprehension(value, (clause, *inner)):
            if inner:
                value = _folded(replace(listed, clauses=tuple(inner)))
        case _:
            return None

    def first(part: Expr) -> Expr | None:
        is_first = _is_lookup(part) and number(part.index) == 0
        return _item(part.container, loop, literal(0)) if is_first and _is_lookup(part) else None

    parts = [rewrite(part, first) for part in (value, *clause.conditions)]
    if (ends := range_of(clause.items)) and isinstance(clause.target, str):
        return _indexed(parts, clause.target, ends, loop)
    found = _element(clause.items, loop)
    if found is None:
        return None
    value, *guards = (substitute(part, _bindings(clause.target, found.value)) for part in parts)
    return Element(value, (*found.guards, *guards))


def _folded(listed: Expr) -> Expr:
    """A round's several elements as one. Only `all` and `sum` are read through two `for`s."""
    item = listed.type.items[0]
    if item.kind == "bool":
        return Call("all", (listed,), type=BOOL)
    return Call("sum", (listed,), type=Type(item.kind, Span(0) if item.span.low >= 0 else Span()))


def _zipped(listed: Call, loop: Repeat) -> Element | None:
    """Also `zip(a, a[1:])`, whose first member is of the round before."""
    cuts = [_cut(arg) for arg in listed.args]
    parts = []
    for arg, cut in zip(listed.args, cuts, strict=True):
        if "1::" in cuts:
            source = arg.container if isinstance(arg, Slice) and cut in ("1::", ":-1:") else arg
            place = None if cut == "1::" else plus(loop.position, -1)
            found = Element(_item(source, loop, place)) if _is_list(source) else None
        else:
            found = _element(arg, loop)
        if found is None or found.guards:
            return None
        parts.append(found.value)
    return Element(Collection("tuple", tuple(parts), type=listed.type.items[0]))


def _cut(expr: Expr) -> str:
    ends = (expr.start, expr.stop, expr.step) if isinstance(expr, Slice) else ()
    return ":".join("?" if end.names else str(number(end) or "") for end in ends)


def _bindings(target: Target, value: Expr) -> dict[str, Expr]:
    if isinstance(target, str):
        return {target: value}
    parts = [
        value.members[i] if isinstance(value, Collection) else Index(value, literal(i), type=kind)
        for i, kind in enumerate(value.type.items)
    ]
    return {
        name: bound
        for inner, part in zip(target, parts, strict=False)
        for name, bound in _bindings(inner, part).items()
    }


def _indexed(
    parts: list[Expr], index: str, ends: tuple[Expr, Expr], loop: Repeat
) -> Element | None:
    """`... a[i] ... a[i + 1] ... for i in range(...)`, where the latest lookup is this round."""
    found = {structure(p.index): number(minus(p.index, whole(index))) for p in _lookups(*parts)}
    offsets = {key: offset for key, offset in found.items() if isinstance(offset, int)}
    if not found or len(offsets) < len(found):
        return None
    first, last = min(offsets.values()), max(offsets.values())

    def change(part: Expr) -> Expr | None:
        if not _is_lookup(part):
            return None
        back = offsets[structure(part.index)] - last
        return _item(part.container, loop, plus(loop.position, back) if back else None)

    here = plus(loop.position, -last)
    value, *guards = (substitute(rewrite(part, change), {index: here}) for part in parts)
    if last - first > 1:
        guards.insert(0, compare(loop.position, ">=", literal(last - first)))
    if number(plus(ends[0], first)) != 0:
        guards.append(compare(ends[0], "<=", here))
    if number(minus(plus(ends[1], last), loop.count)) != 0:
        guards.append(compare(here, "<", ends[1]))
    return Element(value, tuple(guards))
