"""Many mutants in one C, C++ or Java source, so that one compilation serves them all.

Each statement or expression that holds an edit becomes a choice among its versions, made at run
time by the variable `pctool_mutant`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

from pctool.execution.instrument.mutants.operators import Edit
from pctool.execution.instrument.mutants.syntax import JAVA, Dialect, ancestors, parse, text

_STATEMENTS = {"expression_statement", "return_statement", "break_statement", "continue_statement"}
_CONDITIONED = {"if_statement", "while_statement", "do_statement"}
_DECLARATORS = {"init_declarator", "variable_declarator"}
_LISTS = {"argument_list", "initializer_list"}
_COMPILE_TIME = {"template_argument_list", "array_declarator", "static_assert_declaration"}
_FUNCTIONS = {"function_definition", "method_declaration", "constructor_declaration"}
_MARK = re.compile(rb"/\*mutant (\d+)\*/")
_JAVA_SWITCH = b"""
class PctoolMutant {
    static final int ID = Integer.getInteger("pctool.mutant", 0);
}
"""
# With the library's assertions, an index past the end is a crash and not a matter of luck.
_C_SWITCH = b"""#define _GLIBCXX_ASSERTIONS 1
#ifdef __cplusplus
extern "C" int pctool_mutant;
#else
#include <stdbool.h>
extern int pctool_mutant;
#endif
"""


@dataclass(frozen=True)
class Site:
    start: int
    end: int
    role: Literal["statement", "condition", "effect", "value"]


def sites_of(source: bytes, dialect: Dialect, edits: list[Edit]) -> dict[Edit, Site]:
    """The place of the run-time choice, for each edit that can have one."""
    root = parse(source, dialect)
    nodes = ((edit, root.descendant_for_byte_range(edit.start, edit.end)) for edit in edits)
    return {edit: site for edit, node in nodes if node and (site := _site(node, dialect))}


def _site(node: Node, dialect: Dialect) -> Site | None:
    if not any(n.type in _FUNCTIONS and not _is_constant(n) for n in ancestors(node)):
        return None
    for inner in ancestors(node):
        outer = inner.parent
        if outer is None or inner.has_error or inner.type in _COMPILE_TIME:
            return None
        if inner.type in _STATEMENTS:
            return Site(inner.start_byte, inner.end_byte, "statement")
        if _is_condition(inner, outer):
            return Site(inner.start_byte, inner.end_byte, "condition")
        if outer.type == "for_statement" and inner == outer.child_by_field_name("update"):
            return None if dialect is JAVA else Site(inner.start_byte, inner.end_byte, "effect")
        if inner.type not in _LISTS and _is_initial_value(inner):
            return Site(inner.start_byte, inner.end_byte, "value")
        if inner.type.endswith(("_statement", "declaration")):
            return None
    return None


def _is_constant(declaration: Node) -> bool:
    return any(text(child) in (b"constexpr", b"consteval") for child in declaration.children)


def _is_condition(inner: Node, outer: Node) -> bool:
    if outer.type == "for_statement":
        return inner == outer.child_by_field_name("condition")
    statement = outer.parent
    return (
        statement is not None
        and statement.type in _CONDITIONED
        and outer == statement.child_by_field_name("condition")
        and not _is_constant(statement)
        and inner.is_named
        and "declaration" not in inner.type
    )


def _is_initial_value(node: Node) -> bool:
    while node.parent is not None and node.parent.type in _LISTS:
        node = node.parent
    declarator = node.parent
    if declarator is None or declarator.type not in _DECLARATORS or declarator.parent is None:
        return False
    # A constant made of literals may size an array or label a case.
    fixed = re.match(rb"(static\s+)?(const|final)\b", text(declarator.parent)) and not re.search(
        rb"\b[a-z]", text(node)
    )
    return node == declarator.child_by_field_name("value") and not (
        fixed or _is_constant(declarator.parent)
    )


def weave(source: bytes, dialect: Dialect, edits: Mapping[int, Edit]) -> bytes:
    """The source with each numbered edit built in. Every edit must have a site."""
    sites = sites_of(source, dialect, list(edits.values()))
    choices: dict[Site, list[tuple[int, Edit]]] = {}
    for number, edit in edits.items():
        choices.setdefault(sites[edit], []).append((number, edit))
    pending = sorted(choices, key=lambda site: (site.start, -site.end), reverse=True)

    def span(start: int, end: int) -> bytes:
        parts = []
        while pending and pending[-1].start < end:
            site = pending.pop()
            versions = [
                (n, source[site.start : e.start] + e.replacement + source[e.end : site.end])
                for n, e in choices[site]
            ]
            parts += [source[start : site.start]]
            parts += [_choice(site, dialect, versions, span(site.start, site.end))]
            start = site.end
        return b"".join(parts) + source[start:end]

    woven = span(0, len(source))
    return woven + _JAVA_SWITCH if dialect is JAVA else _C_SWITCH + woven


def _choice(
    site: Site, dialect: Dialect, versions: list[tuple[int, bytes]], original: bytes
) -> bytes:
    switch = b"PctoolMutant.ID" if dialect is JAVA else b"pctool_mutant"
    if site.role == "statement":
        branch, whole = b"if (%s == %d) { %s } else", b"{%s\n/*mutant 0*/ { %s } }"
    else:
        casts = {"condition": b"" if dialect is JAVA else b"!!", "effect": b"(void)"}
        cast = casts.get(site.role, b"")
        branch, whole = b"%s == %d ? " + cast + b"(%s) :", b"(%s\n/*mutant 0*/ " + cast + b"(%s))"
    branches = (b"\n/*mutant %d*/ " % n + branch % (switch, n, code) for n, code in versions)
    return whole % (b"".join(branches), original)


def blamed(woven: bytes, filename: str, compiler_output: str) -> set[int]:
    """The mutants on whose lines the compiler found an error."""
    owners, owner = [0], 0
    for row in woven.split(b"\n"):
        if mark := _MARK.search(row):
            owner = int(mark[1])
        owners.append(owner)
    pattern = re.escape(filename) + r":(\d+):(?:\d+:)?\s*(?:error|required from|note: in expan)"
    lines = (int(line) for line in re.findall(pattern, compiler_output))
    return {owners[line] for line in lines if line < len(owners)} - {0}
