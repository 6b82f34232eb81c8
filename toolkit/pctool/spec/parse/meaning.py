"""A digest of what a spec says. Stored locks hold it, so it must never change for a given spec."""

import ast
from collections.abc import Iterator, Sequence
from decimal import Decimal

from pctool.base.files import digest_values
from pctool.spec.parse.constraints import Conjunct
from pctool.spec.syntax.source import Source

_IGNORED = ("ctx", "kind", "msg", "simple", "type_comment")


def meaning_digest(source: Source, conjuncts: Sequence[Conjunct]) -> str:
    """Comments, messages, brackets, quotes and the layout of the text have no part in it."""
    constraints = [list(_outline(conjunct.source, conjunct.node)) for conjunct in conjuncts]
    return digest_values(list(_outline(source, source.statements)), constraints)


def _outline(source: Source, root: object) -> Iterator[object]:
    """The syntax tree, level by level."""
    waiting, lines = [root], set()
    for part in waiting:
        if isinstance(part, list):
            items = [item for item in part if not _is_docstring(item)]
            yield len(items)
            waiting += items
        elif isinstance(part, ast.Constant) and isinstance(part.value, float):
            text = source.segment(part).lower()  # the float itself is rounded
            yield ["e" in text, *map(hex, Decimal(text).as_integer_ratio())]
        elif isinstance(part, ast.AST):
            given = {
                k: v for k, v in ast.iter_fields(part) if v not in (None, []) and k not in _IGNORED
            }
            yield [type(part).__name__, *given]
            waiting += given.values()
            if isinstance(part, ast.AnnAssign):  # whether it shares a line of the input
                yield source.logical_line(part.lineno) in lines
                lines.add(source.logical_line(part.lineno))
        else:
            yield hex(part) if type(part) is int else repr(part)


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
