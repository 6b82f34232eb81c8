"""What a condition says, in a form that is the same however it was written."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import TypeGuard

from pctool.spec.analysis.algebra import linear, slacks
from pctool.spec.syntax.expressions import (
    Call,
    Clause,
    Compare,
    CompareOp,
    Comprehension,
    Constant,
    Expr,
    Index,
    Logic,
    Name,
    Not,
    Rational,
    children,
    conjuncts,
    named,
    structure,
    subexpressions,
    substitute,
    target_names,
    with_children,
)
from pctool.spec.syntax.tree import Array, Spec

# Each key is a sum of terms, and with its number added it is not negative. For a condition that
# is no such bound, the key is the condition and the number is 0.
Facts = Mapping[Hashable, Rational]

_OPPOSITES: dict[CompareOp, CompareOp] = {
    "<": ">=",
    "<=": ">",
    ">": "<=",
    ">=": "<",
    "==": "!=",
    "!=": "==",
}


def facts_of(spec: Spec, condition: Expr) -> Facts:
    """A fact about every element of a list is one about the list's name, as a field's bound is."""
    lists = {
        part.name: named(part.name + "[]" * depth, part.type)
        for part in subexpressions(condition)
        if isinstance(part, Name) and part.name in condition.names and (depth := _depth(part))
    }
    return _facts(spec, substitute(condition, lists))


def implies(known: Facts, facts: Facts) -> bool:
    return all(key in known and known[key] <= slack for key, slack in facts.items())


def merged(*many: Facts) -> Facts:
    result: dict[Hashable, Rational] = {}
    for key, slack in (item for facts in many for item in facts.items()):
        result[key] = min(slack, result.get(key, slack))
    return result


def _depth(name: Name) -> int:
    depth, kind = 0, name.type
    while kind.kind == "list" and kind.items:
        depth, kind = depth + 1, kind.items[0]
    return depth


def _element(items: Name) -> Name:
    return named(items.name.removesuffix("[]"), items.type.items[0])


def _level(spec: Spec, items: Name) -> tuple[Hashable, Expr | None]:
    """The loop or array that makes a list, and its length if the spec names that."""
    name = items.name.partition("[")[0]
    fields, depth = spec.declarations(name), _depth(items)
    if not fields or fields[1:]:
        return name, None
    levels: list[tuple[Hashable, Expr | None]] = [
        (loop.line, loop.count) for loop in fields[0].loops
    ]
    if isinstance(fields[0].type, Array):
        levels.append((name, fields[0].type.count))
    maker, count = levels[-depth]
    changes = count and any(state.name in count.names for state in spec.states)
    return maker, None if changes else count


def _is_length(spec: Spec, count: Expr, items: Name) -> bool:
    if isinstance(count, Call) and count.function == "len" and isinstance(count.args[0], Name):
        measured = count.args[0]
        return bool(_depth(measured)) and _level(spec, measured)[0] == _level(spec, items)[0]
    length = _level(spec, items)[1]
    return length is not None and structure(length) == structure(count)


def _facts(spec: Spec, expr: Expr, within: Sequence[Name] = ()) -> Facts:
    """`within` has the elements that an enclosing `all(...)` goes through."""
    match expr:
        case Logic("and"):
            return merged(*(_facts(spec, part, within) for part in conjuncts(expr)))
        case Not(Compare(op, left, right)) if left.type.is_number:
            return _facts(spec, Compare(_OPPOSITES[op], left, right, type=expr.type), within)
        case Call("all", [Comprehension(test, [first, *rest]) as each]):
            if rest:
                test = with_children(expr, [Comprehension(test, tuple(rest), type=each.type)])
            if found := _of_elements(spec, first, test, within):
                return _facts(spec, *found)
        case Compare("==", Call("len", [Call("set", [Name() as items])]), count) if _depth(
            items
        ) and _is_length(spec, count, items):
            return {structure(Call("distinct", (items,), type=expr.type)): 0}
        case Compare("!=" | "==" as op, left, right) if op == "!=" or not left.type.is_number:
            return {(op, frozenset(map(structure, (left, right)))): 0}
        case Compare(op, left, right) if not left.type.is_number and op[0] == ">":
            return _facts(spec, Compare("<" if op == ">" else "<=", right, left, type=expr.type))
        case Compare(_, left) if left.type.is_number:
            return merged(*(_bound(slack, within) for slack in slacks(expr)))
    return {structure(expr): 0}


def _of_elements(
    spec: Spec, clause: Clause, test: Expr, within: Sequence[Name]
) -> tuple[Expr, list[Name]] | None:
    """The test in terms of the elements that a clause goes through in step, and those elements."""
    targets = target_names(clause.target)
    walked: Sequence[Expr]
    count: Expr | None
    match clause.target, clause.items:
        case _ if clause.conditions:
            return None
        case str(index), Call("range", [Constant(0), count, Constant(1)]):
            walked = [part.container for part in subexpressions(test) if _is_at(part, index)]
        case str(), Name():
            count, walked = None, [clause.items]
        case tuple(names), Call("zip", walked) if list(names) == targets:
            count = None
        case _:
            return None
    lists = [items for items in walked if isinstance(items, Name) and items.name.endswith("[]")]
    elements = list(map(_element, lists))
    if (
        len(lists) < len(walked)
        or len({_level(spec, items)[0] for items in lists}) != 1
        or (count and not _is_length(spec, count, lists[0]))
        # Each element against each of another list, or against a second one of its own, says more.
        or (within and not {items.name for items in lists} <= {each.name for each in within})
        or {element.name for element in elements} & (test.names - set(targets))
    ):
        return None
    if count is None:
        return substitute(test, dict(zip(targets, elements, strict=True))), elements
    test = _without_index(test, targets[0])
    return None if targets[0] in test.names else (test, elements)


def _is_at(expr: Expr, index: str) -> TypeGuard[Index]:
    return isinstance(expr, Index) and isinstance(expr.index, Name) and expr.index.name == index


def _without_index(expr: Expr, index: str) -> Expr:
    if index not in expr.names:
        return expr
    if _is_at(expr, index) and isinstance(expr.container, Name):
        return _element(expr.container)
    return with_children(expr, [_without_index(child, index) for child in children(expr)])


def _bound(slack: Expr, within: Sequence[Name]) -> Facts:
    """`max(a) <= n` is a bound on each element, as is `min(a) >= n`."""
    terms, constant = linear(slack)
    of_lists = [term for term in terms if any(name.endswith("[]") for name in term[1].names)]
    match of_lists:
        case [(factor, Call(function, [Name() as items])) as term] if _depth(items) == 1:
            is_reached = not within or items.name in (each.name for each in within)
            if is_reached and function == ("max" if factor < 0 else "min"):
                terms = [(factor, _element(items)) if each is term else each for each in terms]
    scale = max((abs(Fraction(factor)) for factor, _ in terms), default=Fraction(1))
    return {
        frozenset((factor / scale, structure(part)) for factor, part in terms): constant / scale
    }
