"""About how long a test takes to draw, write and validate: estimated, so that plans repeat."""

from math import prod

from pctool.inputs.rows.steps import Block, Change, Choice, Leaf, Repeat, Step, String
from pctool.spec.syntax.expressions import Comprehension, Expr, children

# In microseconds, as measured on a slow core.
_VALUE = 1.2
_VALUE_BY_ROUND = 1.9  # where a round's own bounds or conditions bear on it
_CONDITION = 1.2
_STRUCTURE = 1.5  # for each edge, range or point
_CHANGE = 1.2
_STRING, _LETTER = 4.0, 0.2
_LOOP = 60.0
_ITEM = 0.8  # of a comprehension


def microseconds(loop: Repeat, one_case: bool) -> float:
    """With every size at its upper bound."""
    rounds = 1 if one_case and loop.is_cases else min(max(0, loop.count.span.high), 10**12)
    return _LOOP + rounds * _round(loop.body, loop, one_case)


def _round(block: Block, loop: Repeat, one_case: bool) -> float:
    steps = sum(_step(step, loop, one_case) for step in block.steps)
    tests = [check.expr for step in block.steps for check in step.checks]
    unique = sum(len(step.unique) for step in block.steps)
    conditions = _CONDITION * (len(tests) + 5 * unique) + _ITEM * sum(map(_items, tests))
    return steps + conditions + _STRUCTURE * sum(s.kind != "pairs" for s in block.structures)


def _step(step: Step, loop: Repeat, one_case: bool) -> float:
    match step:
        case Repeat():
            return microseconds(step, one_case)
        case Choice():
            return max(_round(block, loop, one_case) for block in step.blocks)
        case String():
            return _STRING + _LETTER * min(step.length.span.high, 10**12)
        case Leaf():
            return _VALUE if step in loop.independent else _VALUE_BY_ROUND
    return _CHANGE if isinstance(step, Change) else 0


def _items(expr: Expr) -> int:
    """How many items its comprehensions go through, of which an inner one sees half."""
    inner = sum(map(_items, children(expr)))
    if not isinstance(expr, Comprehension):
        return inner
    lengths = [min(clause.items.span.high, 10**7) for clause in expr.clauses]
    return inner + prod(lengths) // len(lengths)
