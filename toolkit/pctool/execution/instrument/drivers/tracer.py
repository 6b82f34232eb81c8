"""Rewrites a Python program to count its blocks and measure its comparisons, as fork_server.c does.

resident.py describes the slots.
"""

import ast
import builtins
import operator
from array import array
from typing import Any

EDGES, SITES, MEASURES = 8192, 1024, 3
BELOW, EQUAL, ABOVE = range(MEASURES)
WIDEST = 2**63 - 1
OPERATORS = {
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
    ast.Eq: "eq",
    ast.NotEq: "ne",
}
# A comparison in a hot loop is measured only so often, then now and then.
FIRST_VISITS, EVERY = 200, 16

counts: "list[int]" = []
visits: "list[int]" = []
measures: "dict[int, int]" = {}
operands: "dict[int, tuple[int, int, int]]" = {}


def measure(site: int, left: Any, right: Any) -> None:
    kind, slot = type(left), EDGES + site % SITES * MEASURES
    if kind is int and type(right) is int:
        gap = abs(left - right)
    elif kind in (int, float) and type(right) in (int, float) and abs(left) + abs(right) < 1e300:
        gap, left, right = int(abs(left - right) * 1e9) | (left != right), float(left), float(right)
    elif kind is str and type(right) is str:
        gap = (left != right) << sum(map(operator.ne, left[:40], right[:40]))
    else:
        return
    side = EQUAL if not gap else BELOW if left < right else ABOVE
    closeness = max(65 - gap.bit_length(), 1) if gap else 1
    if closeness > measures.get(slot + side, 0):
        measures[slot + side] = closeness
        is_whole = gap and type(left) is int and max(abs(left), abs(right)) <= WIDEST
        if is_whole and closeness > operands.get(site, (0,))[0]:
            operands[site] = (closeness, left, right)


def comparer(compare: Any) -> Any:
    def compared(site: int, left: Any, right: Any) -> Any:
        seen = visits[site] = visits[site] + 1
        if seen < FIRST_VISITS or not seen % EVERY:
            measure(site, left, right)
        return compare(left, right)

    return compared


def hit(block: int) -> bool:
    counts[block] += 1
    return True


class Instrumenter(ast.NodeTransformer):
    def counter(self, form: str) -> Any:
        counts.append(0)
        return ast.parse(form.format(len(counts) - 1)).body[0]

    def counted(self, value: ast.expr) -> ast.expr:
        return ast.BoolOp(ast.And(), [self.counter("pctool_hit({})").value, value])

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        sides = [node.left, *node.comparators]
        # The middle of a chain is worked out twice, so it must have no effect.
        is_plain = all(isinstance(side, (ast.Name, ast.Constant)) for side in sides[1:-1])
        if not is_plain or any(type(op) not in OPERATORS for op in node.ops):
            return node
        calls: list[ast.expr] = []
        for at, op in enumerate(node.ops):
            visits.append(0)
            name = ast.Name(f"pctool_{OPERATORS[type(op)]}", ast.Load())
            calls.append(ast.Call(name, [ast.Constant(len(visits) - 1), *sides[at : at + 2]], []))
        return calls[0] if len(calls) == 1 else ast.BoolOp(ast.And(), calls)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, self.counter("pctool_hit({})").value)
        elif isinstance(node, ast.BoolOp):
            node.values[1:] = map(self.counted, node.values[1:])
        elif isinstance(node, ast.IfExp):
            node.body, node.orelse = self.counted(node.body), self.counted(node.orelse)
        elif isinstance(node, ast.Lambda):
            node.body = self.counted(node.body)
        elif not isinstance(node, (ast.Module, ast.ClassDef)):
            for field in ("body", "orelse"):
                block = getattr(node, field, None)
                if block or (field == "orelse" and isinstance(node, ast.If)):
                    getattr(node, field).insert(0, self.counter("pctool_counts[{}] += 1"))
        return node


def instrumented(source: bytes) -> Any:
    names = {f"pctool_{name}": comparer(getattr(operator, name)) for name in OPERATORS.values()}
    vars(builtins).update(names, pctool_hit=hit, pctool_counts=counts)
    return ast.fix_missing_locations(Instrumenter().visit(ast.parse(source)))


def collected() -> "tuple[bytes, bytes]":
    edges = [(block, min(count, 2**32 - 1)) for block, count in enumerate(counts[:EDGES]) if count]
    slots = array("I", [number for pair in (*edges, *measures.items()) for number in pair])
    unmet = [
        pair
        for site, (_, *pair) in operands.items()
        if EDGES + site % SITES * MEASURES + EQUAL not in measures
    ]
    pairs = array("q", [number for pair in unmet[:SITES] for number in pair])
    return slots.tobytes(), pairs.tobytes()
