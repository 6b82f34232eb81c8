"""The head of a `for`: `range(...)` or `cases(...)`."""

import ast

from pctool.spec.analysis.result_types import range_type
from pctool.spec.analysis.spans import arithmetic, extreme
from pctool.spec.parse.field_types import callee, check_range, parse_count
from pctool.spec.parse.typecheck import TypeChecker
from pctool.spec.syntax.expressions import ArithmeticOp, Expr, literal, number
from pctool.spec.syntax.signature import Signature
from pctool.spec.syntax.tree import Cases, Loop, Range
from pctool.spec.syntax.types import Span, Type

_CASES = Signature("count max min until", {"count": None, "max": None, "min": 1, "until": None})
_CASES_USAGE = 'write cases(q), cases(max=1000) or cases(max=100, until="0 0")'


def parse_loop(check: TypeChecker, node: ast.For, index: str | None) -> tuple[Loop, Type, Span]:
    """The loop, the type of its index, and the span of its number of rounds."""
    call = node.iter
    name = callee(call)
    if not isinstance(call, ast.Call) or name not in ("range", "cases"):
        remedy = "to go over a list, write assert all(... for x in a)"
        raise check.source.error(call, "a loop goes over range(...) or cases(...)", remedy)
    if node.orelse:
        raise check.source.error(node.orelse[0], "a loop has no `else`", "remove it")
    if name == "cases":
        cases = _cases(check, call, index)
        rounds = Span(cases.low.span.low, cases.high.span.high)
        return cases, Type("int", Span(0, max(rounds.high - 1, 0))), rounds
    start, stop, step = check.range_arguments(call)
    if len(call.args) == 1:
        count = parse_count(check, call.args[0])
    else:
        count = _rounds(check, call, start, stop, step)
    values = range_type(start.type, stop.type, step.type).items[0]
    return Range(index, start, stop, step, count, call.lineno), values, count.span


def _rounds(check: TypeChecker, call: ast.Call, start: Expr, stop: Expr, step: Expr) -> Expr:
    def apply(op: ArithmeticOp, left: Expr, right: Expr) -> Expr:
        return check.finished(call, arithmetic(op, left, right))

    if number(step) == 1:
        count = apply("-", stop, start)
    else:  # rounded up, for a step of either sign
        count = apply("-", literal(0), apply("//", apply("-", start, stop), step))
    return count if count.span.low >= 0 else check.finished(call, extreme("max", literal(0), count))


def _cases(check: TypeChecker, call: ast.Call, index: str | None) -> Cases:
    given = check.arguments(call, "cases", _CASES)
    if set(given) == {"count"}:
        count = parse_count(check, given["count"])
        return Cases(index, count, count, count, None, call.lineno)
    if "count" in given or "max" not in given:
        raise check.source.error(call, "cases() takes either a count or max=", _CASES_USAGE)
    low = parse_count(check, given["min"]) if "min" in given else literal(1)
    high = parse_count(check, given["max"])
    check_range(check, call, low, high)
    until = check.constant(given["until"], "str", "until") if "until" in given else None
    if until is not None and not until.isprintable():
        message = "until must be one line, without its newline"
        raise check.source.error(given["until"], message, _CASES_USAGE)
    return Cases(index, None, low, high, until, call.lineno)
