"""Running compiled source over the runtime, and evaluating single expressions."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from pctool.spec.predicates.registry import PREDICATES
from pctool.spec.syntax.expressions import Expr
from pctool.spec.validate.emit import Emitter, check_name, variable
from pctool.spec.validate.runtime import matchers, meter, numerals, reader, state, tokens
from pctool.spec.validate.runtime.meter import Meter

Evaluator = Callable[[Mapping[str, Any]], Any]

# Each comes after those that it imports.
RUNTIME = (numerals, meter, state, matchers, tokens, reader)


def execute(source: str) -> dict[str, Any]:
    """The names that generated source defines. It is never given a setter's own text."""
    names = {k: v for module in RUNTIME for k, v in vars(module).items() if k[0] != "_"}
    names |= {check_name(name): record.check for name, record in PREDICATES.items()}
    exec(compile(source, "<compiled spec>", "exec"), names)
    return names


@lru_cache(maxsize=1024)
def _function(source: str) -> Evaluator:
    function: Evaluator = execute(source)["evaluate"]
    return function


def compile_expression(expr: Expr) -> Evaluator:
    """A function from the values of `expr.names` to the expression's value.

    Floats may be given as Decimal or Fraction, and come back as either. The function raises one
    of `runtime.meter.NO_VALUE` when there is no value, and `TooCostly` beyond the limits.
    """
    emit = Emitter()
    result = emit(expr)
    lines = [f"{variable(name)} = values[{name!r}]" for name in sorted(expr.names)]
    lines += ["meter = Meter()"] * ("meter" in result)
    body = "".join(f"    {line}\n" for line in [*lines, f"return {result}"])
    return _function(f"{emit.definitions()}def evaluate(values):\n{body}")


def constant_value(expr: Expr, budget: Meter) -> Any:
    """The value of an expression that uses no names."""
    emit = Emitter()
    result = emit(expr)
    budget.charge(500 + len(result) + len(emit.definitions()))  # compiling is work too
    return execute(f"{emit.definitions()}def evaluate(meter): return {result}")["evaluate"](budget)
