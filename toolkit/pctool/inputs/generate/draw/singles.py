"""Drawing the fields outside all loops, each of which is a parameter itself."""

from dataclasses import dataclass
from typing import Any

from pcgen.scales import geometric, scale
from pctool.base.parameters import Parameter
from pctool.inputs.generate.draw.numbers import few_symbols, finished, special
from pctool.inputs.generate.draw.settings import Settings
from pctool.inputs.generate.draw.shapes import number_shapes
from pctool.inputs.rows.interpreter import Picker
from pctool.inputs.rows.steps import Number, Symbol
from pctool.inputs.rows.values import Values, as_number, near_zero

_LOG_SCALE_FROM = 1000


@dataclass(frozen=True)
class Setback:
    """What the failed tries at a file have shown about a field."""

    cap: int | None  # as a size, the most that its loop had room for
    is_cramped: bool  # whether some loop ran out of room
    is_blamed: bool
    is_costly: bool  # whether trying has taken so long that sizes should give way


def single_picker(step: Number | Symbol, settings: Settings, setback: Setback) -> Picker:
    def pick(_slot: int, low: int, high: int, _values: Values) -> Any:
        if isinstance(step, Symbol):
            return _single_symbol(step, settings)
        if step.end or low == high:
            return finished(step, high if step.end == "max" else low, low, high)
        if settings.span and not step.is_size and not step.choices:
            low, high = near_zero(low, high, settings.span * step.scale)
        value, attempt = _single(step, low, high, settings), settings.attempt
        if setback.cap is not None and (attempt < 3 or (attempt % 3 and not setback.is_costly)):
            value = max(low, min(value, setback.cap))
        elif (
            setback.is_cramped
            and step.is_size
            and attempt == 1
            and "input/peak" in settings.restrictions
        ):
            value = min(high, 2 * value)  # The size at its peak can't give way, so the others grow.
        elif attempt > 1 and (setback.is_blamed or not step.is_size):
            value = _moved(step, value, low, high, settings, setback.is_costly)
        return finished(step, value, low, high)

    return pick


def _single(step: Number, low: int, high: int, settings: Settings) -> int:
    label, restriction = step.label, settings.restrictions.get(step.label)
    choices = tuple(choice for choice in step.choices if low <= choice <= high)
    found = None
    if restriction is None and f"{label}/at" not in settings.restrictions:
        shape = settings.shape(label, number_shapes(step, is_top=True))
        found = special(shape, 1, low, high, settings.knobs(label))
    if found:
        value = found[0]
    elif f"{label}/at" in settings.restrictions:
        value = scale(float(settings.option(f"{label}/at", "float", 0, 1) or 0), low, high)
    elif settings.plain and restriction is None:
        value = settings.stream(label).integer(low, high)
    else:
        if label not in settings.values:
            settings.values[label] = settings.choose(_parameter(step, low, high, choices))
        value = round((as_number(settings.values[label]) or 0) * step.scale)
    return min(max(value, low), high)


def _parameter(step: Number, low: int, high: int, choices: tuple[int, ...]) -> Parameter:
    unit = step.scale
    if choices:
        listed = tuple(choice / unit if step.digits else choice for choice in choices)
        return Parameter(step.label, "choice", choices=listed)
    if step.digits:
        return Parameter(step.label, "float", low / unit, high / unit)
    return Parameter(step.label, "int", low, high, log=low >= 0 and high >= _LOG_SCALE_FROM)


def _moved(step: Number, value: int, low: int, high: int, settings: Settings, costly: bool) -> int:
    """After a failure: nearby at first, and for a size, smaller once trying has grown costly."""
    stream = settings.random
    if step.is_size and costly:
        return geometric(stream.real() / 2, low, value)
    if settings.attempt % 3:
        reach = settings.attempt**2
        return stream.integer(max(low, value - reach), min(high, value + reach))
    return geometric(stream.real(), low, high)


def _single_symbol(step: Symbol, settings: Settings) -> Any:
    values = few_symbols(step, settings)
    if len(values) == 1 or settings.plain or settings.attempt:
        return settings.knobs(step.label).stream.pick(values)
    if step.label not in settings.values:
        parameter = Parameter(step.label, "choice", choices=values)
        settings.values[step.label] = settings.choose(parameter)
    return settings.values[step.label] if settings.values[step.label] in values else values[0]
