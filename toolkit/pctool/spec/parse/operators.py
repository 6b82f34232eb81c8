"""The operators of the expression language, and what to say about those that Python adds."""

import ast
from typing import NoReturn

from pctool.spec.analysis.result_types import Mistyped
from pctool.spec.parse import queries
from pctool.spec.syntax.expressions import ArithmeticOp, Compare, CompareOp, Contains, Expr
from pctool.spec.syntax.types import BOOL, element_of, is_hashable, joined

SYMBOLS: dict[type, ArithmeticOp] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
}
_COMPARISONS: dict[type, CompareOp] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_REFUSALS: dict[type, tuple[str, str]] = {
    ast.BitXor: ("`^` is not a power", "write ** for a power: 10**9"),
    ast.LShift: ("`<<` is not part of the language", "write 2**k for 1 << k"),
    ast.RShift: ("`>>` is not part of the language", "write x // 2**k for x >> k"),
    ast.BitAnd: ("`&` is not part of the language", "write `and`, or x % 2 for x & 1"),
    ast.BitOr: ("`|` is not part of the language", "write `or`"),
    ast.Attribute: (
        "only state has methods, and nothing has attributes",
        'use a function, like count(s, "x")',
    ),
    ast.SetComp: ("a spec has no set comprehensions", "write set(... for x in a)"),
}


def refuse(node: ast.expr) -> NoReturn:
    """For syntax that the language lacks."""
    kind = type(node.op if isinstance(node, ast.BinOp) else node)
    general = "use arithmetic, comparisons, indexing, comprehensions and the built-in functions"
    message = "this kind of expression is not part of the language"
    raise Mistyped(*_REFUSALS.get(kind, (message, general)))


def comparison(symbol: ast.cmpop, left: Expr, right: Expr) -> Expr:
    """One comparison of a chain."""
    if isinstance(symbol, ast.Is | ast.IsNot):
        raise Mistyped("`is` is not part of the language", "use == or !=")
    op, negated = _COMPARISONS.get(type(symbol)), isinstance(symbol, ast.NotIn)
    word = op or f"{'not ' * negated}in"
    text = f"{left.text} {word} {right.text}"
    other = right.type if op else element_of(right.type)
    hashed = not op and (right.type.kind == "set" or queries.members(right))
    if hashed and not right.type.items:  # state that nothing is added to
        other = left.type
    if not (other and joined(left.type, other)) or (hashed and not is_hashable(left.type)):
        remedy = "compare like with like; for each item of a list, use all(... for x in a)"
        raise Mistyped(f"can't work out {left.type} {word} {right.type}", remedy)
    if op:
        return Compare(op, left, right, type=BOOL, text=text)
    return Contains(left, right, negated, type=BOOL, text=text)
