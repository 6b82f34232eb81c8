"""The names that a plan may restrict for a spec."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from pctool.base.errors import UserError, suggest
from pctool.base.parameters import Parameter, Restriction
from pctool.inputs.constraints.model import model_of
from pctool.inputs.generate.draw import shapes
from pctool.inputs.generate.draw.settings import restricted
from pctool.inputs.rows.steps import (
    Declare,
    Leaf,
    Number,
    Repeat,
    Step,
    String,
    Symbol,
    blocks_of,
    walk_steps,
)
from pctool.spec.syntax.tree import Spec

_HUGE = 10**18
_ANY_SIZE = {"input/size": Restriction(choices=(_HUGE,))}


def parameter_names(spec: Spec) -> tuple[str, ...]:
    """Every field and knob that `params` may name."""
    return tuple(_catalogue(spec))


def size_parameters(spec: Spec) -> frozenset[str]:
    """The fields, and the knobs of those in loops, that decide how long an input is."""
    names = {"cases"} if spec.cases else set()
    for step, loops in walk_steps(model_of(spec, {}).block):
        if isinstance(step, Number) and step.is_size:
            knobs = shapes.SIZE_KNOBS.split() if loops else []
            names |= {step.label, *(f"{step.label}/{knob}" for knob in knobs)}
    return frozenset(names)


def check_restrictions(spec: Spec, restrictions: Mapping[str, Restriction]) -> None:
    """Raise a UserError for an unknown name, or for a knob that can't have such a value."""
    known = _catalogue(spec)
    for name, restriction in restrictions.items():
        if name not in known:
            related = [each for each in known if each.partition("/")[0] == name.partition("/")[0]]
            fields = [each for each in known if "/" not in each]
            near = suggest(name, known)
            remedy = near if near.startswith("did") else suggest(name, related or fields)
            message = f"the generator derived from the spec has no parameter '{name}'"
            raise UserError(None, message, remedy, "unknown-parameter")
        if knob := known[name]:
            restricted(knob, restriction)


@lru_cache(maxsize=128)
def _catalogue(spec: Spec) -> dict[str, Parameter | None]:
    """Each knob as it may be asked for; None for a field, whose restriction the analysis checks."""
    found: dict[str, Parameter | None] = {}
    block = model_of(spec, _ANY_SIZE).block
    sizes = []
    for step, loops in walk_steps(block):
        if isinstance(step, Leaf) or (isinstance(step, Repeat) and step.items):
            found[step.label] = None
        if isinstance(step, Number) and step.is_size:
            sizes.append(step.label)
        for knob in _knobs(step, bool(loops)):
            before = found.get(knob.name)
            options = tuple(dict.fromkeys((*(before.choices if before else ()), *knob.choices)))
            found[knob.name] = Parameter(knob.name, knob.kind, knob.low, knob.high, options)
    whole = [
        Parameter("input/size", "int", 1, _HUGE),
        Parameter("input/span", "int", 1, _HUGE),
        Parameter("input/plain", "int", 0, 1),
        Parameter("input/balance", "int", 0, 1),
    ]
    if sizes:
        whole.append(Parameter("input/peak", "choice", choices=tuple(dict.fromkeys(sizes))))
    if spec.cases:
        found["cases"] = None
        whole += [Parameter("cases/size", "int", 1, _HUGE), _level("cases", "variety")]
        whole.append(Parameter("cases/exhaustive", "int", 0, 1))
    return found | {parameter.name: parameter for parameter in whole}


def _level(label: str, knob: str) -> Parameter:
    return Parameter(f"{label}/{knob}", "float", 0, 1)


def _options(label: str, knob: str, options: tuple[str, ...] | list[str]) -> Parameter:
    return Parameter(f"{label}/{knob}", "choice", choices=tuple(options))


def _named(label: str, knobs: str, shape: str = "") -> Iterator[Parameter]:
    for knob in knobs.split():
        options = shapes.KINDS[shape] if knob == "kind" else shapes.OPTIONS.get(knob)
        yield _options(label, knob, options.split()) if options else _level(label, knob)


def _shaped(label: str, choices: dict[str, str]) -> Iterator[Parameter]:
    yield _options(label, "shape", list(choices))
    for shape, knobs in choices.items():
        yield from _named(label, knobs, shape)


def _symbolic(label: str, values: tuple[object, ...]) -> Iterator[Parameter]:
    yield _options(label, "favourite", [str(value) for value in values])
    yield from (_level(label, "share"), _options(label, "order", shapes.SYMBOL_ORDERS))
    if len(values) <= shapes.MOST_KINDS:
        yield from (_level(label, f"weight-{value}") for value in values)


def _knobs(step: Step, in_loop: bool) -> Iterator[Parameter]:
    label = step.label
    if isinstance(step, Number):
        if not in_loop:
            yield from (_level(label, "at"), *_shaped(label, shapes.number_shapes(step, True)))
        elif step.is_size:
            yield from _named(label, shapes.SIZE_KNOBS)
        else:
            yield from (
                _symbolic(label, step.choices)
                if step.choices
                else _shaped(label, shapes.number_shapes(step))
            )
    elif isinstance(step, Symbol) and in_loop:
        yield from _symbolic(label, step.values)
    elif isinstance(step, String):
        yield from _shaped(label, shapes.string_shapes(step))
        yield from _named(label, "place" if step.quotas else "")
        yield from _named(label, "reuse" if in_loop else "")
    elif isinstance(step, Repeat):
        yield from _named(label, shapes.PARTITION_KNOBS if step.budgets else "")
        counted = {quota.name for quota in step.quotas}
        yield from (
            k for s in step.body.steps if s.name in counted for k in _named(s.label, "place")
        )
    elif isinstance(step, Declare) and step.state.kind not in ("counter", "union_find"):
        yield from _named(step.name, shapes.STATE_KNOBS)
    for block in blocks_of(step):
        for found in block.structures:
            yield from _shaped(found.label, shapes.structure_shapes(found))
        yield from (_level(reuse.steps[0].label, "reuse") for reuse in block.reuses)
