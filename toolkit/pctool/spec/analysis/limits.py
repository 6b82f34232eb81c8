"""The plain limits that a condition puts on single fields, such as `n <= 1000`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pctool.spec.syntax.expressions import Expr, conjuncts
from pctool.spec.syntax.typecheck import literal

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
Aspect = Literal["value", "length", "count"]


@dataclass(frozen=True)
class Limit:
    """`op bound` holds for each of a field's tokens, characters or string lengths.

    With the aspect "count", it holds for the number of items `levels` lists down.
    """

    name: str
    aspect: Aspect
    levels: int  # how many lists or strings lie between the name and what is limited
    op: str  # a comparison, "in" or "not in"
    bound: Expr


def limits_in(condition: Expr, items: dict[str, tuple[str, int]] | None = None) -> Iterator[Limit]:
    """`items` maps the variables of enclosing `all(...)`s to a field and a number of levels."""
    items = items or {}
    for part in conjuncts(condition):
        if part.op == "call" and part.value == "all" and part.args[0].op == "each":
            yield from _limits_on_items(part.args[0], items)
        elif part.op in MIRRORED or part.op in ("in", "not in"):
            left, right = part.args
            yield from _limit(left, part.op, right, items)
            if part.op in MIRRORED:
                yield from _limit(right, MIRRORED[part.op], left, items)


def _limits_on_items(each: Expr, outer: dict[str, tuple[str, int]]) -> Iterator[Limit]:
    items = dict(outer)
    for clause in each.args[1:]:
        source = clause.args[0]
        plain = source.op == "name" and source.type.kind != "tuple" and len(clause.args) == 1
        if not plain or not isinstance(clause.value, str):
            return
        name, levels = items.get(source.value, (source.value, 0))
        items[clause.value] = (name, levels + 1)
    # What doesn't mention the items holds only if there are any.
    roots = {name for name, _ in items.values()}
    deepest = max(levels for _, levels in items.values())
    if len(roots) == 1:
        yield from (
            limit
            for limit in limits_in(each.args[0], items)
            if limit.name in roots and limit.levels >= deepest
        )


def _limit(
    subject: Expr, op: str, bound: Expr, items: dict[str, tuple[str, int]]
) -> Iterator[Limit]:
    if bound.names & items.keys():
        return
    aspect: Aspect = "value"
    extra = 0
    if subject.op == "call" and len(subject.args) == 1:
        inner = subject.args[0]
        if subject.value == "len":
            aspect = "length" if inner.type.kind == "str" else "count"
        elif (subject.value, op[0]) in (("max", "<"), ("min", ">")):
            extra = 1
        elif subject.value == "abs" and op[0] == "<" and bound.is_literal:
            below = literal(-bound.value, f"-({bound.text})")
            yield from _limit(inner, MIRRORED[op], below, items)
        else:
            return
        subject = inner
    if subject.op == "name":
        name, levels = items.get(subject.value, (subject.value, 0))
        yield Limit(name, aspect, levels + extra, op, bound)
