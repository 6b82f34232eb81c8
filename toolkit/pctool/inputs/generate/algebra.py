"""TEMPORARY: the old generator's names for pctool.spec.analysis.algebra."""

from dataclasses import replace
from typing import Any

from pctool.spec.analysis import algebra
from pctool.spec.analysis.algebra import (
    Terms,
    called,
    combine,
    divided,
    either,
    is_smooth,
    linear,
    minus,
    opened,
    plus,
    rewrite,
    slacks,
    smaller,
    substitute,
    times,
    trend,
)
from pctool.spec.analysis.algebra import rational as literal
from pctool.spec.syntax import expressions as e
from pctool.spec.syntax.expressions import Expr, named
from pctool.spec.syntax.expressions import structure as key
from pctool.spec.syntax.types import BOOL, Type

__all__ = [
    "Terms",
    "called",
    "combine",
    "divided",
    "either",
    "is_smooth",
    "key",
    "linear",
    "literal",
    "minus",
    "opened",
    "plus",
    "rewrite",
    "slacks",
    "smaller",
    "substitute",
    "times",
    "trend",
]
isolate: Any = algebra.isolate
whole: Any = algebra.whole


def variable(name: str, kind: Type) -> Expr:
    return named(name, kind)


def node(op: Any, kind: Type, *args: Expr, value: Any = None) -> Expr:
    plain: dict[str, Any] = {"if": e.Conditional, "not": e.Not, "index": e.Index}
    made: Any
    if op in plain:
        made = plain[op](*args, type=kind)
    elif op in ("and", "or", "tuple", "call"):
        made = {"tuple": e.Collection, "call": e.Call}.get(op, e.Logic)(
            value or op, args, type=kind
        )
    else:
        made = (e.Arithmetic if op in e.ARITHMETIC else e.Compare)(op, args[0], args[1], type=kind)
    result: Expr = replace(made, text=op)
    return result


def test(op: str, *args: Expr) -> Expr:
    return node(op, BOOL, *args)
