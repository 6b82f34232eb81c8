"""How far a number can go: `min`, `max` and `input/peak`, and sizes that go too far."""

from dataclasses import replace
from functools import lru_cache

from pcgen.scales import last_true
from pctool.base.parameters import Parameter, Restriction
from pctool.inputs.constraints.lowering import lower
from pctool.inputs.constraints.model import Model, too_large, unmet
from pctool.inputs.constraints.propagation import propagate_file
from pctool.inputs.constraints.sizes import MOST_BYTES, MOST_FORCED_BYTES, least_bytes
from pctool.inputs.generate.draw.settings import Settings
from pctool.inputs.rows.steps import Number, Origin, walk_steps
from pctool.spec.syntax.tree import Spec
from pctool.spec.syntax.types import Span
from pctool.spec.validate.runtime.numerals import brief


def held_to_ends(spec: Spec, model: Model, settings: Settings) -> dict[str, Restriction]:
    """Restrictions that make earlier fields leave room for `min`, `max` and `input/peak`."""
    steps = [(step, loops) for step, loops in walk_steps(model.block) if isinstance(step, Number)]
    fields = {name: each for name, each in settings.restrictions.items() if "/" not in name}
    ends: dict[str, Restriction] = {}
    if "input/peak" in settings.restrictions:
        sizes = tuple(dict.fromkeys(step.label for step, _ in steps if step.is_size))
        label = str(settings.asked(Parameter("input/peak", "choice", choices=sizes)))
        top = max(step.unknown.span.high for step, _ in steps if step.label == label)
        peak = {label: Restriction(choices=(top,))}
        if label not in fields and _fits(spec, tuple((fields | peak).items())):
            ends = peak
    for step, loops in steps:
        # A bound that moves with the round, as in p: int(1, i), has no one end.
        moves = any(loop.position.name in f.expr.names for loop in loops for f in step.declared)
        if step.end and not moves and not step.digits and step.unknown.span.bounded:
            ends[step.label] = _furthest(
                spec, tuple((fields | ends).items()), step.label, step.unknown.span, step.end
            )
    return ends


def tops_beyond_budget(spec: Spec, sizes: list[Number]) -> dict[str, int]:
    """The constant bounds of sizes that only an input of over `MOST_BYTES` reaches, if any.

    Raises if one is out of all reach: tests that stop far short of it would not test it.
    """
    tops: dict[str, Restriction] = {}
    alone: dict[str, Restriction] = {}
    for step in sizes:
        span = step.unknown.span
        highs = [fact.expr for fact in step.highs if fact.strength == "hard"]
        if any(high.names and high.span.high <= span.high for high in highs):
            continue  # Other fields bound it, as in m: int(1, n * n), and no one expects the top.
        top = tops[step.label] = _furthest(spec, (), step.label, span, "max")
        if (size := _least(spec, {step.label: top})) > MOST_FORCED_BYTES:
            what = Origin(f"an input with {step.label} = {brief(top.low)}", step.origin.line)
            raise too_large(spec, what, size, MOST_FORCED_BYTES)
        if size > MOST_BYTES:
            alone = alone or {step.label: top}
    chosen = tops if MOST_BYTES < _least(spec, tops) <= MOST_FORCED_BYTES else alone
    return {label: int(top.low or 0) for label, top in chosen.items()}


def _least(spec: Spec, restrictions: dict[str, Restriction]) -> int:
    """The bytes of the smallest input under these restrictions; 0 if there is none."""
    block, needs = propagate_file(lower(spec, restrictions))
    return 0 if unmet(needs) else least_bytes(block)


@lru_cache(maxsize=256)
def _furthest(
    spec: Spec, others: tuple[tuple[str, Restriction], ...], label: str, span: Span, end: str
) -> Restriction:
    """A number held to the greatest or least value that the analysis finds nothing against."""

    def beyond(distance: int) -> Restriction:
        low, high = (span.low + distance, None) if end == "max" else (None, span.high - distance)
        return replace(dict(others).get(label, Restriction()), low=low, high=high)

    def is_possible(distance: int) -> bool:
        lowered = lower(spec, dict(others) | {label: beyond(distance)})
        return not unmet(propagate_file(lowered)[1])

    width = span.high - span.low
    return beyond(width if is_possible(width) else last_true(0, width, is_possible))


@lru_cache(maxsize=256)
def _fits(spec: Spec, restrictions: tuple[tuple[str, Restriction], ...]) -> bool:
    """Whether these restrictions on fields leave an input of a size that needs no forcing."""
    return _least(spec, dict(restrictions)) <= MOST_BYTES
