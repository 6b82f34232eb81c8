"""Looking predicates up."""

from pctool.spec.predicates import graphs, polygons, sequences
from pctool.spec.predicates.record import PREDICATES, Claim
from pctool.spec.syntax.expressions import ABSENT, Call, Expr
from pctool.spec.syntax.signature import LIST_NEEDS

# Importing a module registers its predicates.
__all__ = ["PREDICATES", "claim", "graphs", "polygons", "sequences"]


def claim(expr: Expr) -> Claim | None:
    """None unless the expression is a call of a predicate."""
    if not isinstance(expr, Call) or expr.function not in PREDICATES:
        return None
    predicate = PREDICATES[expr.function]
    names, needs = predicate.signature.names, predicate.signature.needs
    args = {name: arg for name, arg in zip(names, expr.args, strict=False) if arg != ABSENT}
    if predicate.signature.variadic:
        return Claim(predicate, args, expr.args)
    lists = (arg for arg, need in zip(expr.args, needs, strict=True) if need in LIST_NEEDS)
    return Claim(predicate, args, tuple(lists))
