"""Looking for the one knob that sets the metric, with everything else held still.

A line that moves every knob is as jagged as its coarsest one, and never leaves its branch. But a
well-made generator has one knob for the property, often behind a choice, that hits any value.
"""

from collections.abc import Generator

from pctool.search.aiming import Aiming
from pctool.search.proposal import Proposal
from pctool.search.record import Positions, Record, Sample, Tactic
from pctool.search.space import position_of
from pctool.search.steps import nudged

MOST_TRIMMED = 6


class Scan:
    def __init__(self, record: Record, aiming: Aiming) -> None:
        self._record, self._aiming = record, aiming
        self._opened: dict[str, int] = {}  # how many of each choice's options have been visited
        self._idle: set[str] = set()  # choices that changed nothing
        self._unswung = self._record.ordered_knobs(self._first())
        self._trims = 0

    def has_branches(self) -> bool:
        return bool(self._closed())

    def is_steerable(self) -> bool:
        """Among many knobs, one may be smooth although a line through all of them is not."""
        return len(self._record.ordered_knobs(self._record.best)) > (
            3 if self._aiming.is_rough else 1
        )

    def has_plain_knobs(self) -> bool:
        return len(self._record.ordered_knobs(self._first())) > 3 and bool(self._unswung)

    def next_plain_knob(self) -> Tactic:
        """Swing one knob of the first trial, where the others are least in its way."""
        name = self._unswung.pop()
        ends = yield [self._from_first({name: end}) for end in (0.0, 1.0)]
        working = [end for end in ends if not end.failed]
        if working:
            yield from self._aiming.line_from(working[0], working)

    def next_branch(self) -> Tactic:
        """Take one other option at the first trial's settings, and swing the knob it reveals."""
        first = self._first()
        name = min(reversed(self._closed()), key=self._turn)
        self._opened[name] = place = self._opened.get(name, 0) + 1
        axis = first.axes[name]
        options = [option for option in axis.choices if option != first.settings[name].value]
        (base,) = yield [self._from_first({name: position_of(axis, options[place - 1])})]
        revealed = [n for n in self._record.ordered_knobs(base) if n not in first.axes]
        if revealed and not base.failed:
            matters = yield from self._swing(base, revealed[0])
        else:
            matters = base.residuals != first.residuals
        if not matters:
            self._idle.add(name)

    def trim(self) -> Tactic:
        """Nudge each knob of the best trial alone, then follow the gentlest ones to the target."""
        record, base = self._record, self._record.contender
        goal = self._aiming.straddled_goal(base)
        if goal is None or not record.ordered_knobs(base):
            return
        error, self._trims = base.residuals[goal], self._trims + 1
        reach = min(max(abs(error), 0.03), 0.1) * (1, -3, 3, -1)[(self._trims - 1) % 4]
        names = sorted(record.ordered_knobs(base), key=lambda name: -record.relevance.get(name, 1))
        steps = {
            name: reach if 0 <= base.positions[name] + reach <= 1 else -reach
            for name in names[:MOST_TRIMMED]
        }
        probes = yield [nudged(record, base, name, step) for name, step in steps.items()]
        moved = {
            name: probe
            for name, probe in zip(steps, probes, strict=True)
            if not probe.failed and probe.residuals[goal] != error and name in probe.axes
        }
        for name in sorted(moved, key=lambda name: abs(moved[name].residuals[goal] - error))[:3]:
            if not self.is_steerable():
                return
            ends = [moved[name]]
            if ends[0].residuals[goal] * error > 0:
                step = ends[0].positions[name] - base.positions[name]
                step *= error / (error - ends[0].residuals[goal])
                if not -0.5 < base.positions[name] + step < 1.5:
                    continue
                ends = yield [nudged(record, base, name, step * k) for k in (1, 2)]
            yield from self._aiming.line_from(base, [end for end in ends if not end.failed])

    def _swing(self, base: Sample, name: str) -> Generator[list[Proposal], list[Sample], bool]:
        """Whether the knob changes anything."""
        ends = yield [self._record.moved(base, {name: end}) for end in (0.0, 1.0)]
        working = [end for end in ends if not end.failed]
        yield from self._aiming.line_from(base, working)
        return any(end.residuals != base.residuals for end in working)

    def _from_first(self, moves: Positions) -> Proposal:
        """Whole numbers are mostly sizes, and the best trial has found how large they must be."""
        first, best = self._first(), self._record.best
        sizes = {
            name: at
            for name, at in best.positions.items()
            if best.axes[name].kind == "int" and at > first.positions.get(name, 1)
        }
        return self._record.moved(first, {**sizes, **moves})

    def _first(self) -> Sample:
        return next(sample for sample in self._record.own if not sample.failed)

    def _closed(self) -> list[str]:
        return [
            name
            for name, axis in self._first().axes.items()
            if name in self._record.unordered
            and name not in self._idle
            and self._opened.get(name, 0) < len(axis.choices) - 1
        ]

    def _turn(self, name: str) -> float:
        """A choice with more options left is likelier to hide the knob."""
        return (self._opened.get(name, 0) + 1) / len(self._first().axes[name].choices)
