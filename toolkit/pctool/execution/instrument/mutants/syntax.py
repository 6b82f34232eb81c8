"""Syntax trees of the languages that can be mutated."""

import importlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from tree_sitter import Language, Node, Parser


@dataclass(frozen=True)
class Dialect:
    grammar: str
    narrower: tuple[tuple[bytes, bytes], ...] = ()  # a wide type's pattern, and its careless twin


_C_TYPES = (
    (rb"\b__int128(?:_t)?\b", b"long long"),
    (rb"\b(?:long long(?: int)?|(?:std::)?int64_t|ll|i64|LL)\b", b"int"),
    (rb"\blong double\b", b"double"),
    (rb"(?<!long )\bdouble\b", b"float"),
)
PYTHON = Dialect("tree_sitter_python")
C_FAMILY = Dialect("tree_sitter_cpp", _C_TYPES)
JAVA = Dialect("tree_sitter_java", ((rb"\blong\b", b"int"),))
DIALECTS = {"python": PYTHON, "c": C_FAMILY, "java": JAVA}  # by a language's family


def parse(source: bytes, dialect: Dialect) -> Node:
    return _parser(dialect.grammar).parse(source).root_node


@cache
def _parser(grammar: str) -> Parser:
    return Parser(Language(importlib.import_module(grammar).language()))


def walk(root: Node) -> Iterator[Node]:
    """Every node, in source order."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children))


def ancestors(node: Node) -> Iterator[Node]:
    """The node, then all that enclose it."""
    current: Node | None = node
    while current is not None:
        yield current
        current = current.parent


def text(node: Node) -> bytes:
    return node.text or b""
