"""How far a number can go: `min`, `max` and `input/peak`, and sizes that go too far."""

from dataclasses import replace
from functools import lru_cache

from pcgen.scales import last_true
from pctool.base.parameters import Parameter, Restriction
from pctool.inputs.constraints.lowering import lower
from pctool.inputs.constraints.model import Model, too_large, unmet
from pctool.inputs.constraints.propagation import propagate_file
from pctool.inputs.constraints.sizes import MOST_BYTES, least_bytes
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


def refuse_huge_sizes(spec: Spec, sizes: list[Number]) -> None:
    """Tests that stop far short of a bound which the setter wrote down would not test it."""
    for step in sizes:
        span = step.unknown.span
        highs = [fact.expr for fact in step.highs if fact.strength == "hard"]
        if any(high.names and high.span.high <= span.high for high in highs):
            continue  # Other fields bound it, as in m: int(1, n * n), and no one expects the top.
        top = _furthest(spec, (), step.label, span, "max")
        if (size := least_bytes(propagate_file(lower(spec, {step.label: top}))[0])) > MOST_BYTES:
            what = Origin(f"an input with {step.label} = {brief(top.low)}", step.origin.line)
            raise too_large(spec, what, size, MOST_BYTES)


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
    lowered = lower(spec, dict(restrictions))
    return least_bytes(propagate_file(lowered)[0]) <= MOST_BYTES
