"""Looking for the one knob that sets the metric, with the others at their first, plain values.

A line that moves every knob is as jagged as its coarsest one, and never leaves its branch. But a
well-made generator has one knob for the property, often behind a choice, that hits any value.
"""

from pctool.search.aiming import Aiming
from pctool.search.proposal import Proposal
from pctool.search.record import Places, Record, Tactic
from pctool.search.space import position_of


class Scan:
    def __init__(self, record: Record, aiming: Aiming) -> None:
        self._record, self._aiming = record, aiming
        self._first = first = next(sample for sample in record.own if not sample.failed)
        # A choice with more options is likelier to hide the knob, so its turns come sooner.
        options = sorted(
            ((k + 1) / len(axis.choices), -order, name, position_of(axis, choice))
            for order, (name, axis) in enumerate(first.axes.items())
            if name in record.unordered
            for k, choice in enumerate(c for c in axis.choices if c != first.settings[name].value)
        )
        self._options = [(name, place) for *_, name, place in options]
        self._numbers = record.ordered_knobs(first)
        self._turns = 0

    def keenness(self) -> float:
        if self._options:
            return 1 if self._record.contender.loss > 0.03 else 0.3
        return 0.4 * self._may_swing()

    def step(self) -> Tactic:
        self._turns += 1
        if self._may_swing() and (not self._options or self._turns % 4 == 0):
            name = max(self._numbers, key=lambda name: self._record.relevance.get(name, 1))
            self._numbers.remove(name)
            swung = yield [self._from_first({name: end}) for end in (0.0, 1.0)]
            start, *ends = sorted(swung + [self._first] * (not self._sizes()), key=lambda s: s.loss)
            yield from self._aiming.line_from(start, ends)
        else:
            yield from self._other_option()

    def _may_swing(self) -> bool:
        return bool(self._numbers) and not self._aiming.open_lines

    def _other_option(self) -> Tactic:
        """Take one other option of a choice, and swing the knob that it reveals."""
        record, first = self._record, self._first
        name, place = self._options.pop(0)
        (base,) = yield [self._from_first({name: place})]
        revealed = [knob for knob in record.ordered_knobs(base) if knob not in first.axes]
        ends = []
        if revealed and not base.failed:
            ends = yield [record.moved(base, {revealed[0]: end}) for end in (0.0, 1.0)]
            yield from self._aiming.line_from(base, ends)
        if all(sample.residuals == first.residuals for sample in (base, *ends)):
            self._options = [option for option in self._options if option[0] != name]

    def _from_first(self, moves: Places) -> Proposal:
        return self._record.moved(self._first, {**self._sizes(), **moves})

    def _sizes(self) -> Places:
        """Whole numbers are mostly sizes, and the best trial has found how large they must be."""
        first, best = self._first, self._record.best
        return {
            name: at
            for name, at in best.places.items()
            if best.axes[name].kind == "int" and at > first.places.get(name, 1)
        }
