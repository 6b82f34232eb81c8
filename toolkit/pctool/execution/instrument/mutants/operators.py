"""The mistakes that can be planted in a source, each one an edit within a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from pctool.execution.instrument.mutants.syntax import PYTHON, Dialect, ancestors, parse, text, walk


@dataclass(frozen=True)
class Edit:
    kind: str
    start: int
    end: int
    replacement: bytes

    def applied(self, source: bytes) -> bytes:
        return source[: self.start] + self.replacement + source[self.end :]

    def line(self, source: bytes) -> int:
        return source.count(b"\n", 0, self.start) + 1

    def diff(self, source: bytes) -> tuple[str, str]:
        """The line before and after the edit."""
        row = self.line(source) - 1
        before, after = (s.split(b"\n")[row] for s in (source, self.applied(source)))
        return before.decode(errors="replace").strip(), after.decode(errors="replace").strip()


NARROWED = "narrower type"
SHORT_ARRAY = "array one short"
DROPPED = "dropped statement"

_SWAPS = {
    b"<": (b"<=",),
    b"<=": (b"<", b"=="),
    b">": (b">=",),
    b">=": (b">", b"=="),
    b"==": (b"<=", b">="),
    b"!=": (b"<", b">"),
    b"+": (b"-",),
    b"-": (b"+",),
    b"*": (b"+",),
    b"&&": (b"||",),
    b"||": (b"&&",),
    b"and": (b"or",),
    b"or": (b"and",),
    b"+=": (b"=",),
    b"|=": (b"=",),
}
_NEGATIONS = {b"==": b"!=", b"!=": b"=="}
_TWINS = {
    b"min": b"max",
    b"max": b"min",
    b"lower_bound": b"upper_bound",
    b"upper_bound": b"lower_bound",
    b"bisect_left": b"bisect_right",
    b"bisect_right": b"bisect_left",
    b"sqrtl": b"sqrt",
    b"isqrt": b"(lambda x: int(x ** 0.5))",
}
_OPERATIONS = {
    "binary_expression",
    "assignment_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "augmented_assignment",
}
_INTEGERS = {"number_literal", "integer", "decimal_integer_literal"}
_STATEMENTS = {"expression_statement", "break_statement", "continue_statement"}
_BRANCHES = {"if_statement", "elif_clause"}
# Reading, tuning and debugging lines hold no mistake that a test should have to catch.
_PLUMBING = re.compile(
    rb"\b(cin|scanf|stdin|input|sync_with_stdio|setrecursionlimit|stack_size|gc|reserve|assert"
    rb"|cerr|stderr|System\.err|__name__|import|include|pragma)\b|\.tie\("
)


def find_edits(source: bytes, dialect: Dialect, lines: range) -> list[Edit]:
    """Every mistake that fits on the given lines, which count from 1."""
    root = parse(source, dialect)
    rows = source.split(b"\n")
    edits = [edit for node in walk(root) for edit in _edits_at(node, dialect)]
    edits += _narrowings(source, root, dialect)
    return [
        edit
        for edit in dict.fromkeys(edits)
        if (line := edit.line(source)) in lines
        and b"\n" not in source[edit.start : edit.end]
        and not _PLUMBING.search(rows[line - 1])
    ]


def _edits_at(node: Node, dialect: Dialect) -> Iterator[Edit]:
    if node.has_error:
        return
    if node.type in _OPERATIONS:
        yield from _operator_edits(node, dialect)
    elif node.type in _INTEGERS:
        yield from _literal_edits(node)
    elif node.type == "identifier" and text(node) in _TWINS:
        yield _replace("wrong function", node, _TWINS[text(node)])
    elif node.type in _STATEMENTS and _has_effect(node):
        yield _replace(DROPPED, node, b"pass" if dialect is PYTHON else b";")
    elif node.type in _BRANCHES and (condition := node.child_by_field_name("condition")):
        if dialect is PYTHON:
            yield _replace("dropped branch", condition, b"False")
        elif condition.named_child_count == 1:
            yield _replace("dropped branch", condition.named_children[0], b"false")
    elif node.type == "array_declarator" and (size := node.child_by_field_name("size")):
        yield _replace(SHORT_ARRAY, size, text(size) + b" - 1")


def _has_effect(statement: Node) -> bool:
    """False for docstrings, and for empty statements."""
    if statement.type != "expression_statement":
        return True
    return any(child.type not in ("string", "comment") for child in statement.named_children)


def _operator_edits(node: Node, dialect: Dialect) -> Iterator[Edit]:
    # `i == 0` and `i <= 0` are nearly always the same program.
    with_literal = any(re.fullmatch(rb"-?\d+|'.'", text(child)) for child in node.named_children)
    for sign in (child for child in node.children if not child.is_named):
        negation = _NEGATIONS.get(text(sign)) if with_literal else None
        for other in (negation,) if negation else _SWAPS.get(text(sign), ()):
            yield _replace("wrong operator", sign, other)
    left, sign_node, right = (node.child_by_field_name(f) for f in ("left", "operator", "right"))
    if left is None or sign_node is None or right is None:
        return
    symbol = text(sign_node)
    if symbol in (b"&&", b"||", b"and", b"or"):
        yield _replace("dropped condition", node, text(left))
        yield _replace("dropped condition", node, text(right))
    elif symbol == b"%":
        yield _replace("dropped remainder", node, text(left))
    elif symbol == b"//" and dialect is PYTHON:
        yield _replace("inexact division", node, b"int(%s / %s)" % (text(left), text(right)))


def _literal_edits(node: Node) -> Iterator[Edit]:
    digits = re.fullmatch(rb"(-?(?:0|[1-9][0-9_']{0,30}))([uUlL]*)", text(node))
    if digits is None:
        return
    value, suffix = int(re.sub(rb"[_']", b"", digits[1])), digits[2]
    if suffix:
        yield _replace("narrower literal", node, b"%d" % value)
    if abs(value) > 10**6:  # an infinity, as a rule: one off changes nothing
        yield _replace("smaller constant", node, b"%d%s" % (value // 1000, suffix))
        return
    for other in (value - 1, value + 1) if value else (1,):
        yield _replace("off by one", node, b"%d%s" % (other, suffix))


def _narrowings(source: bytes, root: Node, dialect: Dialect) -> Iterator[Edit]:
    """One edit for each line that names a wide type: it narrows all on that line."""
    start = 0
    for row in source.split(b"\n"):
        for pattern, narrow in dialect.narrower:
            found = re.search(pattern, row)
            if found and _is_code(root, start + found.start()):
                yield Edit(NARROWED, start, start + len(row), _narrowed(row, pattern, narrow))
                break
        start += len(row) + 1


def _narrowed(row: bytes, pattern: bytes, narrow: bytes) -> bytes:
    if re.match(rb"\s*(typedef|using|#\s*define)\b", row):  # the alias keeps its name
        return re.sub(rb"long long(?: int)?|long double|int64_t|__int128", narrow, row)
    return re.sub(pattern, narrow, row).replace(b"%lld", b"%d")


def _is_code(root: Node, offset: int) -> bool:
    node = root.descendant_for_byte_range(offset, offset + 1)
    return node is not None and not any(
        "comment" in outer.type or "string" in outer.type for outer in ancestors(node)
    )


def _replace(kind: str, node: Node, replacement: bytes) -> Edit:
    return Edit(kind, node.start_byte, node.end_byte, replacement)
