"""A spec analysed once for each set of restrictions on its fields."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from pctool.base.errors import Location, UserError
from pctool.base.parameters import Restriction
from pctool.inputs.generate.algebra import whole
from pctool.inputs.generate.costs import MOST_BYTES, Costs, default_budget
from pctool.inputs.generate.lowering import lower
from pctool.inputs.generate.narrowing import Context, narrow
from pctool.inputs.generate.steps import Block, Fact, Number, Origin, Repeat, walk_steps
from pctool.inputs.generate.table import Evaluator
from pctool.spec.syntax.tree import Spec

ALLOWANCE = "input__size"
_ABSURD = 4 * MOST_BYTES


@dataclass(frozen=True)
class Blueprint:
    block: Block
    allowance: int  # the default value of ALLOWANCE
    evaluate: Evaluator


def blueprint(spec: Spec, restrictions: Mapping[str, Restriction]) -> Blueprint:
    on_fields = tuple(sorted(item for item in restrictions.items() if "/" not in item[0]))
    return _analysed(spec, on_fields, "input/size" in restrictions or "cases/size" in restrictions)


@lru_cache(maxsize=256)
def _analysed(
    spec: Spec, restrictions: tuple[tuple[str, Restriction], ...], counts_values: bool
) -> Blueprint:
    restricted = ", ".join(name for name, _ in restrictions)
    lowered = lower(spec, dict(restrictions))
    steps = [step for step, _ in walk_steps(lowered)]
    sizes = frozenset(step.name for step in steps if isinstance(step, Number) and step.is_size)
    context = Context(sizes, Costs(counts_values))
    block, needs = narrow(lowered, context, None)
    for fact in needs:
        if fact.strength == "hard" and fact.expr.span.high < 0:
            raise _impossible(spec, fact.origin, restricted)
    summed = any(isinstance(s, Repeat) and s.is_cases and _is_bounded(s) for s in block.steps)
    budget, largest = (
        MOST_BYTES if summed else default_budget(lowered),
        Costs(False).largest(lowered),
    )
    if counts_values:
        budget = budget * context.costs.largest(lowered) // max(1, largest)
    if counts_values or largest > budget:
        block, needs = narrow(lowered, context, whole(ALLOWANCE, 0))
        _check_least_size(spec, needs, restricted)
    return Blueprint(block, budget, Evaluator())


def _check_least_size(spec: Spec, needs: list[Fact], restricted: str) -> None:
    for fact in needs:
        is_on_size = fact.strength == "soft" and fact.expr.names == {ALLOWANCE}
        if is_on_size and (Evaluator()(fact.expr, {ALLOWANCE: _ABSURD}) or 0) < 0:
            limit = Origin(f"the limit of {_ABSURD // 10**6} MB on a derived input", None)
            raise _impossible(spec, limit, restricted)


def _is_bounded(loop: Repeat) -> bool:
    return any(budget.ceilings for budget in loop.budgets)


def _impossible(spec: Spec, origin: Origin, restricted: str) -> UserError:
    remedy = (
        f"loosen what `params` asks of {restricted}"
        if restricted
        else "check the bounds in the spec"
    )
    code = "parameter-out-of-range" if restricted else "cannot-generate"
    return UserError(
        Location(spec.path, origin.line), f"no input can meet {origin.text}", remedy, code
    )
