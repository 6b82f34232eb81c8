"""Drawing columns of numbers and symbols in the shapes that their knobs ask for."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, cycle, islice
from typing import Any, Literal, TypeVar

from pcgen import Error, arrays, attacks, numbers, orders, trees
from pcgen.knobs import Knobs
from pctool.inputs.generate.draw.settings import Settings
from pctool.inputs.generate.draw.shapes import MOST_KINDS, SYMBOL_ORDERS, number_shapes
from pctool.inputs.rows.interpreter import Stuck
from pctool.inputs.rows.steps import Number, Symbol
from pctool.inputs.rows.values import Values, stored

T = TypeVar("T")


# How a value gets into a round's range: to the same place in it as in the column's; likewise
# unless it is there already; by the least move; or as a distance from the first round's top.
Fit = Literal["scale", "keep", "clamp", "parent"]


@dataclass
class Column:
    values: list[Any]
    low: int = 0
    high: int = 0
    fit: Fit = "clamp"
    shape: str = ""  # for a part of a structure, "asserted" or "guessed"; or "reused"
    span: int = 0  # how many values near zero a round may take, or 0 for all

    def edit(self, values: list[int], low: int, high: int) -> None:
        """Take values that were chosen for their own sake, so that rounds leave them be."""
        if min(values) < low or max(values) > high:
            values = [low if value < low else high if value > high else value for value in values]
        self.values, self.fit = values, "keep" if self.fit == "scale" else self.fit


def finished(step: Number, units: int, low: int, high: int) -> Any:
    """As a document holds it, and the nearest of the step's choices if it has any."""
    if not step.choices:
        return stored(step, units)
    allowed = [choice for choice in step.choices if low <= choice <= high]
    if not allowed:
        raise Stuck(step.origin)
    return stored(step, min(allowed, key=lambda choice: abs(choice - units)))


def few_symbols(step: Symbol, settings: Settings) -> tuple[Any, ...]:
    is_letter = settings.span and len(step.values) > max(settings.span, MOST_KINDS)
    return step.values[: settings.span] if is_letter else step.values


def number_column(
    step: Number, size: int, low: int, high: int, values: Values, settings: Settings
) -> tuple[list[int], str]:
    """The values, and the shape that they have. A parent is given as a distance from the root."""
    knobs, shape = settings.knobs(step.label), settings.shape(step.label, number_shapes(step))
    distinct = step.distinct and size <= high - low + 1
    if found := special(shape, size, low, high, knobs):
        column = found
    elif shape in ("tree", "balanced"):
        return _parents(shape, size, step.label, settings), shape
    elif shape == "echo" and step.echo:
        copied = _echoed(values.get(step.echo), size, low, high, knobs)
        column = [min(max(value, low), high) for value in copied]
    elif shape == "permutation" and distinct:
        pool = _sample(knobs, size, low, high)
        column = [pool[place] for place in orders.permutation(knobs, size, 0)]
    elif shape == "array":
        pins: dict[str, float | str] = {"layout": "random"} if step.order else {}
        if distinct and size == high - low + 1:  # Every value is used, so these would do nothing.
            pins |= {"width": 1, "level": 0.5, "skew": 0.5}
        pinned = Knobs(settings, step.label, " ".join(pins), pins) if pins else knobs
        column = arrays.array(pinned, size, low, high, distinct)
    elif distinct:
        column = _sample(knobs, size, low, high)
        knobs.stream.shuffle(column)
    else:
        column, shape = knobs.stream.integers(size, low, high), "uniform"
    return sorted(column, reverse=step.order < 0) if step.order else column, shape


def _sample(knobs: Knobs, size: int, low: int, high: int) -> list[int]:
    is_all = size == high - low + 1
    return list(range(low, high + 1)) if is_all else knobs.stream.sample(size, low, high)


def special(shape: str, size: int, low: int, high: int, knobs: Knobs) -> list[int] | None:
    """Numbers of a troublesome kind, if the shape is one and the range has any."""
    try:
        if shape == "numbers":
            return numbers.numbers(knobs, size, low, high)
        return attacks.colliding_keys(knobs, size, low, high) if shape == "colliding" else None
    except Error:
        return None


def _parents(shape: str, size: int, label: str, settings: Settings) -> list[int]:
    """Each row's parent among the rows before it."""
    pins: dict[str, float | str] = {
        "labels": "ordered",
        "listing": "ordered",
        "direction": "forward",
    }
    knobs = Knobs(settings, label, " ".join(pins), pins)
    build = trees.tree if shape == "tree" else trees.balanced_tree
    edges = sorted(build(knobs, size + 1, 0), key=lambda edge: edge[1])
    return [parent for parent, _ in edges]


def _echoed(source: object, size: int, low: int, high: int, knobs: Knobs) -> list[int]:
    """The values of an earlier list, of which a `share` is replaced by random ones."""
    stream = knobs.stream
    fresh = stream.integers(size, low, high)
    if not isinstance(source, list) or not source:
        return fresh
    copied = list(islice(cycle(orders.listed(knobs, source.copy())), size))
    share = knobs.level("share")
    return [new if stream.real() < share else old for old, new in zip(copied, fresh, strict=True)]


def symbol_column(label: str, values: Sequence[T], size: int, settings: Settings) -> list[T]:
    if len(values) == 1:
        return [values[0]] * size
    knobs = settings.knobs(label)
    stream = knobs.stream
    kinds = values if len(values) <= MOST_KINDS else ()
    weights = [settings.option(f"{label}/weight-{value}", "float", 0, 1) for value in kinds]
    if settings.attempt or not any(weights):
        places = stream.integers(size, 0, len(values) - 1)
    else:  # Those with no weight share what the others leave of 1.
        rest = max(0.0, 1 - sum(float(w or 0) for w in weights)) / max(1, weights.count(None))
        ends = list(accumulate(rest if weight is None else float(weight) for weight in weights))
        places = [bisect_right(ends, stream.real() * ends[-1]) for _ in range(size)]
    share = (
        0
        if any(weights) and f"{label}/share" not in settings.restrictions
        else knobs.level("share")
    )
    if share:
        names = [str(value) for value in values]
        favourite = names.index(knobs.choice("favourite", *names))
        places = [favourite if stream.real() < share else place for place in places]
    order = knobs.choice("order", *SYMBOL_ORDERS)
    if order == "alternating":
        places = list(islice(cycle(sorted(set(places))), size))
    elif order != "random":
        places.sort(reverse=order == "descending")
    return [values[place] for place in places]
