"""The values that are proposed for a loop's rounds, drawn a column at a time before the first.

A column is drawn in the widest range that any round has. Each round then fits it into its own.
"""

from collections import Counter
from typing import Any

from pcgen.scales import geometric, scale
from pctool.inputs.generate.draw import counts, numbers, totals
from pctool.inputs.generate.draw.numbers import Column, Fit
from pctool.inputs.generate.draw.operations import branch_of, steer
from pctool.inputs.generate.draw.reuse import reuse
from pctool.inputs.generate.draw.settings import Settings
from pctool.inputs.generate.draw.structures import Ranges, structure_columns
from pctool.inputs.rows.interpreter import Picker, Stuck
from pctool.inputs.rows.steps import Block, Choice, Leaf, Number, Repeat, Reuse, Step, Symbol
from pctool.inputs.rows.values import Values, in_units, near_zero, range_of, stored

_FITS: dict[str, Fit] = {"tree": "parent", "balanced": "parent", "echo": "clamp"}
_FITS |= {"numbers": "keep", "colliding": "keep"}
_MOST_SELECTED = 100  # values of a field that picks a branch, for their branches to be counted
_NEARBY = 30  # how far a copy of a round moves where none may repeat
_FEW_ROUNDS = 10
_KEEP_STRUCTURE = 3  # retries of a round before it gives up its edge or corner


class Columns:
    def __init__(
        self, loop: Repeat, count: int, values: Values, settings: Settings, crowded: set[Leaf]
    ) -> None:
        self.crowded = crowded
        self.stand_in: dict[str, Any] = {}  # an earlier round, whose reused values this one tries
        self.loop, self.count, self.values, self.settings = loop, count, values, settings
        self.attempt = 0  # of the present round; only the first takes what was proposed
        self.drawn: dict[Step, Column] = {}
        self.wholes: dict[Leaf, list[Any]] = {}
        if count and not loop.is_once:
            self._block(loop.body, count)

    def whole(self, step: Leaf) -> list[Any]:
        values = self.drawn[step].values if self.count else []
        if isinstance(step, Number) and step.digits:
            values = [stored(step, units) for units in values]
        self.wholes[step] = values
        return values

    def redraw(self, row: int, attempt: int, made: dict[str, list[Any]]) -> None:
        self.attempt = attempt
        self.stand_in = {}
        if attempt % 2:  # A round that passed, or for the first one, any that was proposed.
            reach = _NEARBY * any(step.unique for step in self.loop.body.steps)
            other = self.settings.random.integer(0, (row or self.count) - 1)
            for step in self.loop.body.steps:
                column = self.drawn.get(step)
                if column and column.shape == "reused" and isinstance(step, Number):
                    units = in_units(step, made[step.name][other]) if row else column.values[other]
                    low, high = self._range(step)
                    units += self.settings.random.integer(-reach, reach)
                    self.stand_in[step.name] = stored(step, min(max(units, low), high))
        for step, values in self.wholes.items():
            column = self.drawn[step]
            is_counted = any(quota.name == step.name for quota in self.loop.quotas)
            is_arranged = isinstance(step, Number) and (step.distinct or step.order)
            if not (is_counted or is_arranged or self._is_kept(column)):
                low, high = self._range(step) if isinstance(step, Number) else (0, 0)
                values[row] = self._fresh(step, low, high, column.span)
                values[row] = self.stand_in.get(step.name, values[row])

    def picker(self, step: Leaf) -> Picker:
        if isinstance(step, Number) and step.is_size:
            return self._size_picker(step)
        column = self.drawn.get(step) or Column([])
        proposed, size = column.values, len(column.values)
        first, last, fit, span = column.low, column.high, column.fit, column.span
        width, number = last - first + 1, step if isinstance(step, Number) else None
        is_raw = not number or not (number.digits or number.choices)

        def pick(slot: int, low: int, high: int, _values: Values) -> Any:
            if not size or (self.attempt and not self._is_kept(column)):
                if number and step.name in self.stand_in:
                    units = min(max(in_units(number, self.stand_in[step.name]), low), high)
                    return numbers.finished(number, units, low, high)
                return self._fresh(step, low, high, span)
            value = proposed[slot % size]
            if not number:
                return value
            if fit == "parent":
                value += high - slot
            elif fit != "clamp" and (low != first or high != last):
                least, most = near_zero(low, high, span) if span else (low, high)
                if fit == "scale" or not low <= value <= high:
                    value = least + (value - first) * (most - least + 1) // width
            value = low if value < low else high if value > high else value
            return value if is_raw else numbers.finished(number, value, low, high)

        if number and number.end:
            return lambda _slot, low, high, _values: numbers.finished(
                number, high if number.end == "max" else low, low, high
            )
        own = counts.resolved(self.loop.quotas, step.name, self.values)
        return _within_quotas(pick, own) if own and number and is_raw else pick

    def _size_picker(self, step: Number) -> Picker:
        knobs = self.settings.knobs(step.label)
        real = knobs.stream.real
        at, spread = (
            (float(step.end == "max"), 0.0) if step.end else map(knobs.level, ("at", "spread"))
        )

        def pick(_slot: int, low: int, high: int, _values: Values) -> Any:
            if self.attempt and not step.end:
                return self._fresh(step, low, high, 0)
            top = scale(at, low, high) if low < high else low
            return numbers.finished(step, top - int(spread * real() * (top - low + 1)), low, high)

        return pick

    def _is_kept(self, column: Column) -> bool:
        return column.shape == "asserted" and self.attempt <= _KEEP_STRUCTURE

    def _fresh(self, step: Leaf, low: int, high: int, span: int) -> Any:
        stream = self.settings.random
        if isinstance(step, Symbol):
            return stream.pick(step.values)
        assert isinstance(step, Number)
        if step.choices:
            return numbers.finished(step, stream.pick(step.choices), low, high)
        if self.attempt % 4 == 3:  # An assert may admit only small values.
            low, high = near_zero(low, high, geometric(stream.real(), 1, high - low + 1))
        elif span and (self.attempt <= 2 or step in self.crowded):
            low, high = near_zero(low, high, span)
        return stored(step, stream.integer(low, high))

    def _range(self, step: Number) -> tuple[int, int]:
        return range_of(self.loop.envelopes[step], self.values, step.scale)

    def _block(self, block: Block, size: int) -> None:
        own = {s.name: s for s in block.steps if isinstance(s, Number) and not s.is_size}
        ranges = {name: self._range(step) for name, step in own.items()}
        if empty := [own[name] for name, (low, high) in ranges.items() if low > high]:
            if block is self.loop.body:
                raise Stuck(empty[0].origin)
            return
        self._structures(block, size, own, ranges)
        for step in block.steps:
            if step not in self.drawn and (step.name in own or isinstance(step, Symbol)):
                self.drawn[step] = self._column(step, size, *ranges.get(step.name, (0, 0)))
        for each in block.reuses:
            self._reuse(each)
        if block is self.loop.body:
            totals.meet_all(self.loop, self.drawn, self.values, self.settings)
        for step in block.steps:
            if isinstance(step, Choice):
                for inner, rows in zip(
                    step.blocks, self._branch_sizes(step, block, size), strict=True
                ):
                    if rows:
                        self._block(inner, rows)

    def _structures(self, block: Block, size: int, own: dict[str, Number], ranges: Ranges) -> None:
        for found in (found for found in block.structures if own.keys() >= set(found.names)):
            shape = "guessed" if found.kind in ("pairs", "ranges") else "asserted"
            built = structure_columns(found, size, ranges, self.values, self.settings)
            for step in (own[name] for name in built if name in own):
                if not (step.choices or step.end or step.order):
                    self.drawn[step] = Column([], *ranges[step.name], shape=shape)
                    self.drawn[step].edit(built[step.name], *ranges[step.name])

    def _column(self, step: Step, size: int, low: int, high: int) -> Column:
        settings = self.settings
        if isinstance(step, Symbol):
            symbols = numbers.few_symbols(step, settings)
            return Column(numbers.symbol_column(step.label, symbols, size, settings))
        assert isinstance(step, Number)
        if step.end or low == high:
            value = numbers.finished(step, high if step.end == "max" else low, low, high)
            return Column([in_units(step, value)] * size, low, high)
        if step.choices:
            numbers.finished(step, low, low, high)  # It raises if no choice is in the range.
            allowed = [choice for choice in step.choices if low <= choice <= high]
            return Column(numbers.symbol_column(step.label, allowed, size, settings), low, high)
        span, spare = 0, size * step.distinct
        if settings.span and not step.is_parent:
            span = (settings.span + spare) * step.scale
        elif step in self.crowded and size > _FEW_ROUNDS:  # Large values left later ones no room.
            span = max(2, (high - low) // size) + spare
        elif settings.attempt % 4 == 3 and not step.is_parent:
            span = geometric(settings.random.real(), 1, high - low) + spare
        low, high = near_zero(low, high, span) if span else (low, high)
        values, shape = numbers.number_column(step, size, low, high, self.values, settings)
        fit = "clamp" if step.distinct or step.order else _FITS.get(shape, "scale")
        return Column(values, low, high, fit, shape, span)

    def _reuse(self, found: Reuse) -> None:
        columns = [self.drawn[step] for step in found.steps]
        label = found.steps[0].label
        is_asked = f"{label}/reuse" in self.settings.restrictions
        if not is_asked and any(column.shape != "uniform" for column in columns):
            return
        drawn = {step: each.values for step, each in self.drawn.items() if each.fit != "parent"}
        if reuse(found, drawn, self.values, self.settings.knobs(label)):
            for step, column in zip(found.steps, columns, strict=True):
                column.edit(column.values, *self._range(step))
                column.shape = "reused"

    def _branch_sizes(self, choice: Choice, block: Block, size: int) -> list[int]:
        """About how many rounds take each branch, once the mix of operations is settled."""
        selector = block.step(choice.selector or "")
        column = self.drawn.get(selector) if selector else None
        if not isinstance(selector, Symbol | Number) or not column:
            return [size] * len(choice.blocks)
        options = selector.values if isinstance(selector, Symbol) else selector.choices
        if not options and column.high - column.low >= _MOST_SELECTED:
            return [size] * len(choice.blocks)
        kinds = options or range(column.low, column.high + 1)
        steer(column.values, kinds, selector, choice, self.values, self.settings)
        sizes = [0] * len(choice.blocks)
        for kind, rounds in Counter(column.values).items():
            if (branch := branch_of(choice, kind)) is not None:
                sizes[branch] += rounds
        return sizes


def _within_quotas(pick: Picker, quotas: counts.Counts) -> Picker:
    """A round's bounds may force a counted value, and then later rounds must avoid it."""
    left = {item: most for item, _, most in quotas}

    def counted(slot: int, low: int, high: int, values: Values) -> Any:
        value = pick(slot, low, high, values)
        if left.get(value, 1) <= 0 and low < high:
            value += 1 if value < high else -1
        if value in left:
            left[value] -= 1
        return value

    return counted
