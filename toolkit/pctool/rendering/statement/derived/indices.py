"""A spec counts from 0 and a statement from 1, so `a[i] for i in range(n)` is a_i for i in 1..n."""

from collections.abc import Callable
from dataclasses import replace

from pctool.spec.syntax.expressions import (
    Arithmetic,
    Call,
    Clause,
    Comprehension,
    Expr,
    Index,
    Name,
    children,
    literal,
    named,
    substitute,
)


def counted_from_one(each: Comprehension, starts_at_one: Callable[[Expr], bool]) -> Comprehension:
    """The same list, with 1 added to each counter that serves only as a subscript."""

    def is_subscript(expr: Expr, counter: str) -> bool:
        if counter not in expr.names:
            return True
        if isinstance(expr, Index) and starts_at_one(expr.container):
            return is_subscript(expr.container, counter)
        return not isinstance(expr, Name) and all(is_subscript(c, counter) for c in children(expr))

    for place in range(len(each.clauses)):
        match each.clauses[place]:
            case Clause(str(counter), Call("range", [start, stop, step]) as items, ()) if (
                counter in each.element.names and is_subscript(each.element, counter)
            ):
                moved = (_plus(start, 1), _plus(stop, 1), step)
                earlier = _plus(named(counter, items.type.items[0]), -1)
                inner = replace(each, clauses=each.clauses[place + 1 :])
                shifted = substitute(inner, {counter: earlier})
                assert isinstance(shifted, Comprehension)
                clause = Clause(counter, replace(items, args=moved))
                each = replace(shifted, clauses=(*each.clauses[:place], clause, *shifted.clauses))
    return each


def _plus(expr: Expr, by: int) -> Expr:
    return Arithmetic("+", expr, literal(by), type=expr.type)
