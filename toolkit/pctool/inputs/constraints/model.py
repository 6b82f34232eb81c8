"""A spec analysed once for each set of restrictions on its fields."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from pctool.base.errors import Location, UserError
from pctool.base.parameters import Restriction
from pctool.inputs.constraints.lowering import lower, once
from pctool.inputs.constraints.propagation import Context, propagate, propagate_file
from pctool.inputs.constraints.reuse import with_reuses
from pctool.inputs.constraints.sizes import (
    MOST_BYTES,
    MOST_FORCED_BYTES,
    Costs,
    default_budget,
    least_bytes,
)
from pctool.inputs.rows.steps import Block, Fact, Origin, Repeat, String, walk_steps
from pctool.spec.analysis.algebra import whole
from pctool.spec.syntax.tree import Spec

ALLOWANCE = "input__size"


@dataclass(frozen=True)
class Model:
    file: Repeat
    allowance: int  # the default value of ALLOWANCE

    @property
    def block(self) -> Block:
        return self.file.body

    @cached_property
    def edits_columns(self) -> bool:
        """Whether some loop's columns are changed after its rounds have been tested."""
        loops = [step for step, _ in walk_steps(self.block) if isinstance(step, Repeat)]
        counted = (loop.body.step(quota.name) for loop in loops for quota in loop.quotas)
        is_moved = any(loop.symmetric or loop.sort for loop in loops)
        return is_moved or any(isinstance(step, String) for step in counted)


def model_of(spec: Spec, restrictions: Mapping[str, Restriction]) -> Model:
    """Raises a UserError if no input can meet the restrictions, or only a huge one."""
    on_fields = tuple(sorted(item for item in restrictions.items() if "/" not in item[0]))
    return _model(spec, on_fields, "input/size" in restrictions or "cases/size" in restrictions)


@lru_cache(maxsize=256)
def _model(
    spec: Spec, restrictions: tuple[tuple[str, Restriction], ...], counts_values: bool
) -> Model:
    lowered, costs = lower(spec, dict(restrictions)), Costs(counts_values)
    restricted = ", ".join(name for name, _ in restrictions)
    block, needs = propagate_file(lowered)
    if cause := unmet(needs):
        if restricted:
            remedy, code = f"loosen what `params` asks of {restricted}", "parameter-out-of-range"
        else:
            remedy, code = "check the bounds in the spec", "cannot-generate"
        message = f"no input can meet {cause.text}"
        raise UserError(Location(spec.path, cause.line), message, remedy, code)
    summed = any(
        isinstance(step, Repeat) and step.is_cases and any(b.total.highs for b in step.budgets)
        for step in block.steps
    )
    budget = MOST_BYTES if summed else default_budget(lowered)
    largest = Costs(False).largest(lowered)
    if largest > MOST_FORCED_BYTES and (least := least_bytes(block)) > MOST_FORCED_BYTES:
        what = f"the smallest input that {'`params`' if restricted else 'the spec'} allows"
        loosen = f"loosen what `params` asks of {restricted}" if restricted else None
        raise too_large(spec, Origin(what), least, MOST_FORCED_BYTES, loosen)
    if counts_values:
        budget = budget * costs.largest(lowered) // max(1, largest)
    if counts_values or largest > budget:
        block, _ = propagate_file(lowered, whole(ALLOWANCE, 0), counts_values)
    return Model(once(with_reuses(block)), budget)


@lru_cache(maxsize=128)
def repair_model(spec: Spec) -> Repeat:
    """The file with only its fields' types and its state to keep to."""
    return once(propagate(lower(spec, {}), Context(frozenset(), Costs(False), draws=False))[0])


def too_large(
    spec: Spec, what: Origin, size: int, limit: int, remedy: str | None = None
) -> UserError:
    units = [(unit, name) for unit, name in ((10**12, "TB"), (10**9, "GB")) if size >= unit]
    unit, name = units[0] if units else (10**6, "MB")
    amount = "over 1,000 TB" if size > 10**15 else f"about {size / unit:,.0f} {name}"
    return UserError(
        Location(spec.path, what.line),
        f"{what.text} takes {amount}; the limit on a derived input is {limit // 10**6} MB",
        remedy
        or "lower the bound in the spec, or plan smaller tests with `generate:` and `params`",
        "too-large",
    )


def unmet(needs: list[Fact]) -> Origin | None:
    return next((f.origin for f in needs if f.strength == "hard" and f.expr.span.high < 0), None)
