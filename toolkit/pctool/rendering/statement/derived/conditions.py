"""A spec's conditions as sentences."""

from dataclasses import dataclass

from pctool.rendering.statement.derived.formulas import NoFormula, Scope, symbol
from pctool.rendering.statement.derived.prose import as_typed, code, formula
from pctool.rendering.statement.derived.state import state_name
from pctool.spec.predicates.record import Claim
from pctool.spec.predicates.registry import claim
from pctool.spec.syntax.expressions import (
    Call,
    Compare,
    Comprehension,
    Constant,
    Expr,
    Logic,
    Not,
    Query,
    subexpressions,
)
from pctool.spec.syntax.tree import Cases

_AMOUNTS = {"==": "exactly", "<=": "at most", ">=": "at least", "<": "less than", ">": "more than"}


def sentence(scope: Scope, expr: Expr) -> str:
    """Raises NoFormula if there are no words for it."""
    if found := claim(expr):
        return found.predicate.wording(_Phrases(scope, found))
    match expr:
        case Call("all" | "any" as function, [Comprehension() as each]):
            inner, element, ranges = scope.binding(each)
            said = sentence(inner, element)
            if function == "all":
                return f"{said} for all ${ranges}$" if ranges else said
            return f"{said} for some ${ranges}$" if ranges else f"{said} holds at least once"
        case Logic(joint, parts) if not any(isinstance(part, Logic) for part in parts) and any(
            _of_state(scope, part) for part in parts
        ):
            others = (condition(scope, part) for part in parts[1:])
            return f" {joint} ".join([sentence(scope, parts[0]), *others])
        case Call("is_prime", [value]):
            return f"${scope.term(value).tex}$ is prime"
        case Compare(op, Call("count", [whole, item]), amount) if op in _AMOUNTS:
            what = code(item.data) if isinstance(item, Constant) else formula(scope, item)
            times = f"The number of times that {what} occurs in ${scope.reference(whole).tex}$"
            return f"{times} is {_AMOUNTS[op]} {formula(scope, amount)}"
        case Compare(op, Call("len", [Call("set", [whole])]), amount) if op in _AMOUNTS:
            typical, ranges = scope.elements(whole)
            among = f"${typical.tex}$" + (f" with ${ranges}$" if ranges else "")
            return f"The number of different {among} is {_AMOUNTS[op]} {formula(scope, amount)}"
    return _of_state(scope, expr) or f"${scope.term(expr).tex}$"


def condition(scope: Scope, expr: Expr) -> str:
    """What follows "if"."""
    try:
        text = sentence(scope, expr)
    except NoFormula:
        return as_typed(scope, expr)
    return text[0].lower() + text[1:]


def _of_state(scope: Scope, expr: Expr, holds: bool = True) -> str | None:
    match expr:
        case Not(operand):
            return _of_state(scope, operand, not holds)
        case Query(state, kind, "has", [item]):
            return f"{formula(scope, item)} is {'not ' * (not holds)}in {state_name(state, kind)}"
        case Query(state, _, "same", [u, v]):
            where = "the same component" if holds else "different components"
            return (
                f"{formula(scope, u)} and {formula(scope, v)} are in {where} of ${symbol(state)}$"
            )
        case Compare(">" | "!=" | "==" as op, Query(state, kind, "len"), Constant(0)):
            is_empty = (op == "==") == holds
            text = f"{state_name(state, kind)} is {'not ' * (not is_empty)}empty"
            return text[0].upper() + text[1:]
    return None


def across_cases(scope: Scope, expr: Expr) -> str:
    if any(isinstance(loop, Cases) for loop in scope.loops):
        return ""
    fields = (field for name in expr.names for field in scope.spec.declarations(name))
    if not any(isinstance(loop, Cases) for field in fields for loop in field.loops):
        return ""
    summed = any(isinstance(e, Call) and e.function == "sum" for e in subexpressions(expr))
    return ", summed over all test cases" if summed else ", over all test cases"


@dataclass(frozen=True)
class _Phrases:
    """A predicate's arguments, for the wording in its record."""

    scope: Scope
    claim: Claim

    def formula(self, parameter: str, /) -> str:
        return formula(self.scope, self.claim.args[parameter])

    def tex(self, parameter: str, /) -> str:
        return self.scope.term(self.claim.args[parameter]).tex

    def code(self, parameter: str, /) -> str:
        given = self.claim.args[parameter]
        if not isinstance(given, Constant):
            raise NoFormula
        return code(given.data)

    def elements(self) -> str:
        elements = [self.scope.elements(whole) for whole in self.claim.lists]
        joined = ", ".join(element.tex for element, _ in elements)
        ranges = next((f" with ${ranges}$" for _, ranges in elements if ranges), "")
        return (f"$({joined})$" if elements[1:] else f"${joined}$") + ranges
