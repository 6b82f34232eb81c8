"""Every small case of a spec with `cases`, packed into one file."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pcgen.scales import last_true
from pctool.inputs.constraints.lowering import once
from pctool.inputs.generate.draw.rounds import Draw, RandomRounds
from pctool.inputs.rows.interpreter import Picker, Rounds, Stuck, interpret
from pctool.inputs.rows.steps import Block, Declare, Leaf, Number, Repeat, String, Symbol
from pctool.inputs.rows.values import Values, evaluate, near_zero, range_of, stored
from pctool.spec.syntax.expressions import Name
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.runtime.meter import Meter
from pctool.spec.validate.validator import validate
from pctool.spec.validate.writer import write_document

_MOST_CHOICES = 250_000  # for one size and span
_FEW_VALUES = 3
_VERTICES = 6  # A range that another field bounds is taken whole up to this width.

Row = dict[str, Any]


class _TooMany(Exception):
    pass


def exhaustive(spec: Spec, block: Block, given: Values, draw: Draw) -> bytes | None:
    """The small cases, smallest first, as far as the file has room. None if there are none."""
    place, loop = next(
        (i, s) for i, s in enumerate(block.steps) if isinstance(s, Repeat) and s.is_cases
    )
    if any(isinstance(step, Declare) for step in block.steps):  # Then the cases share state.
        return None
    head = RandomRounds(once(replace(block, steps=block.steps[:place])), 1, given, draw)
    header = {**given, **interpret(head, draw.effort.meter, draw.effort.journal)}
    room = evaluate(loop.count, header)
    cases = _small_cases(loop, header, room)

    def written(count: int) -> bytes:
        document = header | {name: [case[name] for case in cases[:count]] for name in loop.fields}
        counter = {loop.count.name: count} if isinstance(loop.count, Name) else {}
        return write_document(spec, document | counter)

    def fits(count: int) -> bool:
        return validate(spec, written(count)) is None

    count = min(room, len(cases))
    if not fits(count):
        count = last_true(0, count, fits)
    return written(count) if count and fits(count) else None


@dataclass
class _Odometer:
    """Goes through all sequences of choices, where each choice may decide what the next are."""

    largest: int  # of a size
    span: int  # how many values each other field takes
    wheels: list[list[int]] = field(default_factory=list)  # each one's place, and its last place
    used: int = 0
    left: int = _MOST_CHOICES

    def choose(self, options: Sequence[Any], step: Leaf) -> Any:
        if not options:
            raise Stuck(step.origin)
        self.spend(1)
        if self.used == len(self.wheels):
            self.wheels.append([0, len(options) - 1])
        self.used += 1
        return options[self.wheels[self.used - 1][0]]

    def spend(self, choices: int) -> None:
        self.left -= choices
        if self.left < 0:
            raise _TooMany

    def advance(self) -> bool:
        while self.wheels and self.wheels[-1][0] == self.wheels[-1][1]:
            self.wheels.pop()
        if self.wheels:
            self.wheels[-1][0] += 1
        self.used = 0
        return bool(self.wheels)


def _small_cases(loop: Repeat, header: Values, room: int) -> list[Row]:
    """Sizes grow first, over few values; when they can't, the values widen."""
    case = replace(once(loop.body), position=loop.position, budgets=loop.budgets)
    found: dict[str, Row] = {}
    largest, span, stalled = 1, 2, 0
    while len(found) < room and stalled < 8:
        before = len(found)
        try:
            found |= {repr(row): row for row in _all(case, header, _Odometer(largest, span))}
        except _TooMany:
            break
        stalled = stalled + 1 if len(found) == before else 0
        largest += 1 + largest // 8
        if span < _FEW_VALUES and largest > 2:
            span += 1
        elif stalled:
            span += 1 + span // 2
    return list(found.values())


def _all(case: Repeat, header: Values, odometer: _Odometer) -> Iterator[Row]:
    meter, more = Meter(), True
    while more:
        with suppress(Stuck):
            yield interpret(_EveryWay(case, 1, header, odometer), meter, [])
        more = odometer.advance()


class _EveryWay(Rounds):
    def __init__(self, loop: Repeat, count: int, values: Values, odometer: _Odometer) -> None:
        odometer.spend(2 + count)
        super().__init__(loop, count, values)
        self.odometer = odometer
        for budget in loop.budgets:
            least, most = range_of(budget.each, values)
            self.columns |= {budget.share: [most] * count, budget.due: [least] * count}

    def open(self, loop: Repeat, count: int, values: Values) -> Rounds:
        return _EveryWay(loop, count, values, self.odometer)

    def column(self, step: Leaf) -> list[Any]:
        ends = (0, 0)
        if isinstance(step, Number):
            ends = range_of(self.loop.envelopes[step], self.values, step.scale)
        pick = self.picker(step)
        return [pick(row, *ends, {}) for row in range(self.count)]

    def picker(self, step: Leaf) -> Picker:
        odometer = self.odometer

        def pick(_slot: int, low: int, high: int, values: Values) -> Any:
            if isinstance(step, Number):
                return stored(step, odometer.choose(_numbers(step, low, high, odometer), step))
            if isinstance(step, String):
                letters, length = _letters(step.alphabet, odometer), values[step.length.name]
                text = "".join(odometer.choose(letters, step) for _ in range(length))
                if step.trim and text != text.strip(" "):
                    raise Stuck(step.origin)
                return text
            assert isinstance(step, Symbol)
            return odometer.choose(_letters(step.values, odometer), step)

        return pick


def _numbers(step: Number, low: int, high: int, limits: _Odometer) -> Sequence[int]:
    is_vertex = high - low < _VERTICES and any(fact.expr.names for fact in step.highs)
    if step.is_size:
        high = min(high, max(low, limits.largest))
    elif not step.choices and not is_vertex:
        low, high = near_zero(low, high, max(limits.span, limits.largest * step.distinct))
    return [c for c in step.choices if low <= c <= high] if step.choices else range(low, high + 1)


def _letters(values: Sequence[Any], limits: _Odometer) -> Sequence[Any]:
    """A few symbols each have a meaning; of many, the first ones stand for all."""
    solid = [value for value in values if value != " "] or values
    return values if len(values) <= _FEW_VALUES + 1 else solid[: limits.span]
