"""Drawing a column of numbers or symbols in the shape that its knobs ask for."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import cycle, islice
from typing import TypeVar

from pcgen import Error, arrays, attacks, numbers, orders, trees
from pcgen.knobs import Knobs
from pcgen.scales import geometric, scale
from pctool.base.parameters import Parameter
from pctool.inputs.generate import counting
from pctool.inputs.generate.cells import picked, source_of
from pctool.inputs.generate.mending import mend
from pctool.inputs.generate.ranges import Ranges, ranges_of, stored
from pctool.inputs.generate.settings import Settings, as_number
from pctool.inputs.generate.shapes import MOST_KINDS, SYMBOL_ORDERS, number_shapes
from pctool.inputs.generate.steps import Number, Symbol, wish
from pctool.inputs.generate.table import Failures, Table
from pctool.inputs.generate.variety import varied

T = TypeVar("T")

_LOG_SCALE_FROM = 1000
_CHEAP = 300_000  # effort
_FILLERS = 50


def draw_number(step: Number, table: Table, settings: Settings) -> Failures:
    ranges, failed = ranges_of(step, table, settings.balance)
    wished = table.columns.get(wish(step.name))
    if not (step.is_size or step.is_parent or step.choices or wished):
        ranges = _drawn_from(step, ranges, table, settings)
    source = source_of(step.name, step.checks)
    if source is not None and not step.digits and not step.distinct:
        members = picked(source, table, settings.stream(step.label))
        values = ranges.clamped([int(member or 0) for member in members])
    elif wished is not None:
        values = ranges.clamped(wished)
    elif ranges.lows == ranges.highs:
        values = ranges.lows
    elif table.is_top:
        values = [_single(step, ranges.lows[0], ranges.highs[0], settings)]
    elif step.is_size:
        values = _sizes(ranges, settings.knobs(step.label))
    else:
        values = _column(step, ranges, table, settings)
    values = values.copy()
    if step.name in table.counts:
        low, high = ranges.envelope
        counts = table.counts[step.name]
        pool = [*range(low, min(high, low + _FILLERS) + 1), *(item for item, _, _ in counts)]
        counting.meet(values, counts, step.choices or pool, settings.knobs(step.label))
        values = ranges.clamped(values)
    if step.fewest_values or step.most_values:
        values = varied(step, values, ranges, table, settings.stream(step.label))
    if step.choices:
        values = _snapped(step, values, ranges, failed)
    table.columns[step.name] = [stored(step, v) for v in values] if step.digits else values
    if step.checks or step.links or step.distinct:
        failed = mend(step, values, ranges, table, settings) | failed
    return failed


def _drawn_from(step: Number, ranges: Ranges, table: Table, settings: Settings) -> Ranges:
    spare = table.size * step.distinct
    if settings.span:
        return ranges.near_zero((settings.span + spare) * step.scale)
    if settings.attempt % 4 == 3 and not table.is_top:  # An assert may admit only small values.
        low, high = ranges.envelope
        return ranges.near_zero(geometric(settings.random.real(), 1, max(1, high - low)) + spare)
    return ranges


def _single(step: Number, low: int, high: int, settings: Settings) -> int:
    """A number outside all loops is a parameter itself."""
    label, restriction = step.label, settings.restrictions.get(step.label)
    choices = tuple(choice for choice in step.choices if low <= choice <= high)
    stream = settings.stream(label)
    special = None
    if restriction is None and f"{label}/at" not in settings.restrictions:
        shape = settings.shape(label, number_shapes(step, is_top=True))
        special = _special(shape, 1, low, high, settings.knobs(label))
    if special:
        value = special[0]
    elif f"{label}/at" in settings.restrictions:
        value = scale(float(settings.option(f"{label}/at", "float", 0, 1) or 0), low, high)
    elif settings.plain and restriction is None:
        value = stream.integer(low, high)
    else:
        if label not in settings.values:
            settings.values[label] = settings.choose(_parameter(step, low, high, choices))
        value = round((as_number(settings.values[label]) or 0) * step.scale)
    value = min(max(value, low), high)
    return _moved(step, value, low, high, settings) if settings.attempt > 1 else value


def _parameter(step: Number, low: int, high: int, choices: tuple[int, ...]) -> Parameter:
    unit = step.scale
    if choices:
        listed = tuple(choice / unit if step.digits else choice for choice in choices)
        return Parameter(step.label, "choice", choices=listed)
    if step.digits:
        return Parameter(step.label, "float", low / unit, high / unit)
    return Parameter(step.label, "int", low, high, log=low >= 0 and high >= _LOG_SCALE_FROM)


def _moved(step: Number, value: int, low: int, high: int, settings: Settings) -> int:
    """After a failure: nearby at first, and for a size, smaller once trying has grown costly."""
    stream = settings.random
    if step.is_size and settings.effort > _CHEAP:
        return geometric(stream.real() / 2, low, value)
    if settings.attempt % 3:
        reach = settings.attempt**2
        return stream.integer(max(low, value - reach), min(high, value + reach))
    return geometric(stream.real(), low, high)


def _sizes(ranges: Ranges, knobs: Knobs) -> list[int]:
    at, spread, real = knobs.level("at"), knobs.level("spread"), knobs.stream.real
    pairs = list(zip(ranges.lows, ranges.highs, strict=True))
    tops = {pair: scale(at, *pair) for pair in set(pairs)}
    return [tops[pair] - int(spread * real() * (tops[pair] - pair[0] + 1)) for pair in pairs]


def _snapped(step: Number, values: list[int], ranges: Ranges, failed: Failures) -> list[int]:
    choices, snapped = step.choices, []
    for row, (value, low, high) in enumerate(zip(values, ranges.lows, ranges.highs, strict=True)):
        place = bisect_left(choices, value)
        near = [
            choice for choice in choices[max(0, place - 1) : place + 1] if low <= choice <= high
        ]
        if not near:
            failed[row] = step.origin
        snapped.append(near[-1] if near else value)
    return snapped


def _column(step: Number, ranges: Ranges, table: Table, settings: Settings) -> list[int]:
    knobs, size = settings.knobs(step.label), table.size
    if step.choices:
        return ranges.clamped(_symbols(step.choices, size, knobs))
    low, high = ranges.envelope
    shape = settings.shape(step.label, number_shapes(step))
    distinct = step.distinct and size <= high - low + 1
    special = _special(shape, size, low, high, knobs)
    if special:
        values = ranges.fitted(special, keep=True)
    elif shape in ("tree", "balanced"):
        return ranges.clamped(_parents(shape, ranges, step.label, settings))
    elif shape == "echo" and step.echo:
        values = ranges.clamped(_echoed(table.around.get(step.echo), size, low, high, knobs))
    elif shape == "permutation" and distinct:
        pool = knobs.stream.sample(size, low, high)
        values = [pool[place] for place in orders.permutation(knobs, size, 0)]
    elif shape == "array":
        pins: dict[str, float | str] = {"layout": "random"} if step.order else {}
        if distinct and size == high - low + 1:  # Every value is used, so these would do nothing.
            pins |= {"width": 1, "level": 0.5, "skew": 0.5}
        pinned = Knobs(settings, step.label, " ".join(pins), pins) if pins else knobs
        values = arrays.array(pinned, size, low, high, distinct)
    elif distinct:
        values = knobs.stream.sample(size, low, high)
        knobs.stream.shuffle(values)
    else:
        values = knobs.stream.integers(size, low, high)
    if not distinct and not special and shape != "echo":
        values = ranges.fitted(values)
    return _ordered(values, step, ranges)


def _ordered(values: list[int], step: Number, ranges: Ranges) -> list[int]:
    if step.order:
        return ranges.clamped(sorted(values, reverse=step.order < 0))
    return values


def _special(shape: str, size: int, low: int, high: int, knobs: Knobs) -> list[int] | None:
    """Numbers of a troublesome kind, if the shape is one and the range has any."""
    try:
        if shape == "numbers":
            return numbers.numbers(knobs, size, low, high)
        return attacks.colliding_keys(knobs, size, low, high) if shape == "colliding" else None
    except Error:
        return None


def _parents(shape: str, ranges: Ranges, label: str, settings: Settings) -> list[int]:
    """Each row's parent among the rows before it. The first row's range holds the root alone."""
    pins: dict[str, float | str] = {
        "labels": "ordered",
        "listing": "ordered",
        "direction": "forward",
    }
    knobs = Knobs(settings, label, " ".join(pins), pins)
    build = trees.tree if shape == "tree" else trees.balanced_tree
    edges = sorted(build(knobs, len(ranges.lows) + 1, 0), key=lambda edge: edge[1])
    root = ranges.highs[0]
    return [root + parent for parent, _ in edges]


def _echoed(source: object, size: int, low: int, high: int, knobs: Knobs) -> list[int]:
    """The values of an earlier list, of which a `share` is replaced by random ones."""
    stream = knobs.stream
    fresh = stream.integers(size, low, high)
    if not isinstance(source, list) or not source:
        return fresh
    copied = list(islice(cycle(orders.listed(knobs, source.copy())), size))
    share = knobs.level("share")
    return [new if stream.real() < share else old for old, new in zip(copied, fresh, strict=True)]


def draw_symbol(step: Symbol, table: Table, settings: Settings) -> Failures:
    knobs = settings.knobs(step.label)
    values = step.values
    if settings.span and len(values) > max(settings.span, MOST_KINDS):
        values = values[: settings.span]
    if len(values) == 1:
        column = [values[0]] * table.size
    elif table.is_top and (settings.plain or settings.attempt):
        column = [knobs.stream.pick(values)]
    elif table.is_top:
        if step.label not in settings.values:
            settings.values[step.label] = settings.choose(
                Parameter(step.label, "choice", choices=values)
            )
        chosen = settings.values[step.label]
        column = [chosen if chosen in values else values[0]]
    else:
        column = _symbols(values, table.size, knobs)
    if step.name in table.counts:
        counting.meet(column, table.counts[step.name], step.values, knobs)
    table.columns[step.name] = column
    return table.failures(step.checks)


def _symbols(values: Sequence[T], size: int, knobs: Knobs) -> list[T]:
    stream = knobs.stream
    places = stream.integers(size, 0, len(values) - 1)
    share = knobs.level("share")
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
