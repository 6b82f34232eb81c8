"""Conditions built from others."""

from pctool.spec.syntax.expressions import Expr, Logic, Not
from pctool.spec.syntax.types import BOOL


def any_of(*parts: Expr) -> Expr:
    return Logic("or", parts, type=BOOL) if len(parts) > 1 else parts[0]


def all_of(*parts: Expr) -> Expr:
    return Logic("and", parts, type=BOOL) if len(parts) > 1 else parts[0]


def negation(condition: Expr) -> Expr:
    return condition.operand if isinstance(condition, Not) else Not(condition, type=BOOL)
