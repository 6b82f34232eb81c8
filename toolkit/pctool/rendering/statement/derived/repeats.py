"""What a condition says, in a form that is the same however it was written."""

from collections.abc import Hashable, Mapping
from fractions import Fraction

from pctool.spec.analysis.algebra import linear, slacks
from pctool.spec.syntax.expressions import (
    Call,
    Clause,
    Compare,
    CompareOp,
    Comprehension,
    Expr,
    Logic,
    Name,
    Not,
    Rational,
    conjuncts,
    named,
    structure,
    subexpressions,
    substitute,
)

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


def facts_of(condition: Expr) -> Facts:
    """A fact about every element of a list is one about the list's name, as a field's bound is."""
    lists = {
        part.name: named(part.name + "[]" * depth, part.type)
        for part in subexpressions(condition)
        if isinstance(part, Name) and part.name in condition.names and (depth := _depth(part))
    }
    return _facts(substitute(condition, lists))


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


def _facts(expr: Expr) -> Facts:
    match expr:
        case Logic("and"):
            return merged(*map(_facts, conjuncts(expr)))
        case Not(Compare(op, left, right)) if left.type.is_number:
            return _facts(Compare(_OPPOSITES[op], left, right, type=expr.type))
        case Call("all", [Comprehension(test, [Clause(str(each), Name() as items, ())])]) if (
            # With a second list or element beside it, the name would stand for two things.
            _depth(items) and not {items.name, _element(items).name} & (test.names - {each})
        ):
            return _facts(substitute(test, {each: _element(items)}))
        case Compare("!=" | "==" as op, left, right) if op == "!=" or not left.type.is_number:
            return {(op, frozenset(map(structure, (left, right)))): 0}
        case Compare(op, left, right) if not left.type.is_number and op[0] == ">":
            return _facts(Compare("<" if op == ">" else "<=", right, left, type=expr.type))
        case Compare(_, left) if left.type.is_number:
            return merged(*map(_bound, slacks(expr)))
    return {structure(expr): 0}


def _bound(slack: Expr) -> Facts:
    terms, constant = linear(slack)
    match terms:
        case [(factor, Call(function, [Name() as items]))] if _depth(items) == 1:
            if function == ("max" if factor < 0 else "min"):
                terms = [(factor, _element(items))]
    scale = max((abs(Fraction(factor)) for factor, _ in terms), default=Fraction(1))
    return {
        frozenset((factor / scale, structure(part)) for factor, part in terms): constant / scale
    }
