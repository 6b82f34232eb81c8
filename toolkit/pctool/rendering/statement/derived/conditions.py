"""A spec's asserts as sentences."""

from collections.abc import Iterator

from pctool.rendering.statement.derived.formulas import NoFormula, Scope
from pctool.rendering.statement.derived.prose import as_typed, code, escaped, formula
from pctool.spec.syntax.expressions import Expr, conjuncts, subexpressions
from pctool.spec.syntax.tree import Assert, Cases

_GRAPHS = {
    "tree": "a tree",
    "connected": "a connected graph",
    "dag": "a directed graph without cycles",
    "bipartite": "a bipartite graph",
}
_PROPERTIES = {
    "increasing": "is strictly increasing",
    "nondecreasing": "never decreases",
    "balanced": "is a balanced bracket sequence",
    "is_prime": "is prime",
}
_POLYGONS = {"convex": "strictly convex", "simple_polygon": "simple"}
_AMOUNTS = {"==": "exactly", "<=": "at most", ">=": "at least", "<": "less than", ">": "more than"}


def describe_assert(scope: Scope, statement: Assert) -> Iterator[str]:
    """The setter's message stands in for what has no wording here."""
    condition = statement.condition
    parts = [condition] if _is_formula(scope, condition) else list(conjuncts(condition))
    for part in parts:
        try:
            yield _sentence(scope, part) + _across_cases(scope, part)
        except NoFormula:
            yield escaped(statement.message) if statement.message else as_typed(scope, part)


def _is_formula(scope: Scope, expr: Expr) -> bool:
    return formula(scope, expr).startswith("$")


def _across_cases(scope: Scope, expr: Expr) -> str:
    if any(isinstance(loop, Cases) for loop in scope.loops):
        return ""
    fields = (field for name in expr.names for field in scope.spec.declarations(name))
    if not any(isinstance(loop, Cases) for field in fields for loop in field.loops):
        return ""
    summed = any(part.op == "call" and part.value == "sum" for part in subexpressions(expr))
    return ", summed over all test cases" if summed else ", over all test cases"


def _sentence(scope: Scope, expr: Expr) -> str:
    if expr.op == "call":
        return _predicate(scope, expr.value, expr.args)
    if expr.op in _AMOUNTS and expr.args[0].op == "call" and expr.args[0].value == "count":
        whole, item = expr.args[0].args
        what = code(item.value) if item.is_literal else formula(scope, item)
        amount = f"{_AMOUNTS[expr.op]} {formula(scope, expr.args[1])}"
        return (
            f"The number of times that {what} occurs in ${scope.reference(whole).tex}$ is {amount}"
        )
    return f"${scope.term(expr).tex}$"


def _predicate(scope: Scope, name: str, args: tuple[Expr, ...]) -> str:
    if name in ("all", "any") and args[0].op == "each":
        inner, ranges = scope.binding(args[0])
        claim = _sentence(inner, args[0].args[0])
        if name == "all":
            return f"{claim} for all ${ranges}$" if ranges else claim
        return f"{claim} for some ${ranges}$" if ranges else f"{claim} holds at least once"
    if name in _PROPERTIES:
        return f"${scope.term(args[0]).tex}$ {_PROPERTIES[name]}"
    if name == "distinct":
        return f"All {_together(scope, args)} are different"
    if name == "permutation":
        whole = scope.reference(args[0]).tex
        last = rf"|{whole}|{_minus_one_from(args[1])}"
        return rf"${whole}$ is a permutation of ${scope.term(args[1]).tex}, \ldots, {last}$"
    if name == "matches" and args[1].is_literal:
        return f"${scope.term(args[0]).tex}$ matches the regular expression {code(args[1].value)}"
    if name in _POLYGONS:
        points = _together(scope, args)
        return f"The points {points}, in this order, form a {_POLYGONS[name]} polygon"
    return _graph(scope, name, args)


def _minus_one_from(start: Expr) -> str:
    if not start.is_literal:
        raise NoFormula
    return f" {start.value - 1:+}" if start.value != 1 else ""


def _graph(scope: Scope, name: str, args: tuple[Expr, ...]) -> str:
    if name == "simple":
        repeat = "none is repeated" if args[2].value else "no two join the same pair"
        return f"No edge {_together(scope, args[:2])} joins a vertex to itself, and {repeat}"
    if name == "reachable":
        edges = f"{'directed ' if args[5].value else ''}edges {_together(scope, args[1:3])}"
        return f"The {edges} lead from {formula(scope, args[3])} to {formula(scope, args[4])}"
    if name not in _GRAPHS:
        raise NoFormula
    text = f"The edges {_together(scope, args[1:3])} form {_GRAPHS[name]}"
    text += f" on {formula(scope, args[0])} vertices"
    if name == "tree" and not (args[3].is_literal and args[3].value is None):
        text += f", each leading away from the root {formula(scope, args[3])}"
    return text


def _together(scope: Scope, lists: tuple[Expr, ...]) -> str:
    """The typical element of parallel lists, such as (u_i, v_i)."""
    elements = [scope.elements(whole) for whole in lists]
    joined = ", ".join(element.tex for element, _ in elements)
    ranges = next((f" with ${ranges}$" for _, ranges in elements if ranges), "")
    return (f"$({joined})$" if elements[1:] else f"${joined}$") + ranges
