"""The interpreter's values by chance. What fails is redrawn: a field, then its round or loop."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

from pctool.inputs.constraints.per_round import looks_back_in
from pctool.inputs.constraints.sizes import MOST_FORCED_BYTES, loop_bytes
from pctool.inputs.generate.draw import budgets
from pctool.inputs.generate.draw.adjust import Adjuster
from pctool.inputs.generate.draw.columns import Columns
from pctool.inputs.generate.draw.effort import Effort
from pctool.inputs.generate.draw.settings import Settings
from pctool.inputs.generate.draw.singles import Setback, single_picker
from pctool.inputs.generate.draw.strings import Strings, is_string_of, mirrored
from pctool.inputs.rows.interpreter import Picker, Rounds, Stuck, Test
from pctool.inputs.rows.state import PICKS, member_of, roll_back, whole_member
from pctool.inputs.rows.steps import (
    Declare,
    Leaf,
    Member,
    Number,
    Origin,
    Repeat,
    Step,
    String,
    Symbol,
    changed_by,
)
from pctool.inputs.rows.values import Values, in_units, stored
from pctool.spec.syntax.expressions import Query
from pctool.spec.validate.runtime.numerals import brief

T = TypeVar("T")

_SETUP = 100  # the effort of beginning a loop
_MEMBER_TRIES = 20
_ROUND_TRIES = 7  # for a round of one line, however much the loop has cost so far
_STRING_TRIES = 8
_MOST_LOOPS = 3000  # Each is slow to begin, so later cases are copies of earlier ones.
_CHEAP = 120_000  # effort
_TRIES_ON_BLAMED = 3
_FEW_CASES = 10
_FEW_FAILURES = 100


class TooLarge(Exception):
    """The counts that were drawn ask for more bytes than any input may have."""

    def __init__(self, origin: Origin, size: int) -> None:
        self.origin, self.size = origin, size


@dataclass
class Draw:
    """What all the loops of one input share."""

    settings: Settings
    effort: Effort
    file_attempt: int = 0
    loops: int = 0  # how many were begun
    caps: dict[str, int] = field(default_factory=dict)  # on sizes, by how far their loops got
    blamed: set[str] = field(default_factory=set)  # the sizes of the loops that failed
    crowded: set[Leaf] = field(default_factory=set)  # numbers that earlier rounds left no room

    def setback(self, name: str) -> Setback:
        # The sizes of a loop that failed shrink first, as the others may be innocent.
        is_blamed = name in self.blamed or not self.blamed or self.file_attempt > _TRIES_ON_BLAMED
        return Setback(self.caps.get(name), bool(self.caps), is_blamed, self.effort.spent > _CHEAP)

    def make_room(self, size: int, times: int, step: Step, length: int) -> None:
        """For bytes that are about to be drawn, and that will be drawn so many times in all."""
        self.effort.bytes += size
        if (total := max(self.effort.bytes, size * times)) > MOST_FORCED_BYTES:
            raise TooLarge(
                Origin(f"an input where {step.label} has the length {brief(length)}"), total
            )


class RandomRounds(Rounds):
    def __init__(
        self,
        loop: Repeat,
        count: int,
        values: Values,
        draw: Draw,
        outer: "RandomRounds | None" = None,
    ) -> None:
        self.outer = outer
        self.draw, self.settings, self.effort = draw, draw.settings, draw.effort
        self.is_retry = self.settings.attempt != draw.file_attempt
        width = max(1, len(loop.body.steps))
        if not self.is_retry:
            times = outer.times(loop, loop.count.names) if outer else 1
            draw.make_room(count * loop_bytes(loop), times, loop, count)
        self.effort.draw(_SETUP + count * width, self.is_retry)
        super().__init__(loop, count, values)
        self.columns |= budgets.allotted(loop, count, values, self.settings)
        self.proposed = Columns(loop, count, values, self.settings, draw.crowded)
        self.strings: dict[Leaf, Strings] = {}
        self.adjusters: dict[Leaf, Adjuster] = {}
        self.tuples: dict[int, Any] = {}  # by pool, the member that this round's fields are from

    def open(self, loop: Repeat, count: int, values: Values) -> Rounds:
        self.draw.loops += 1
        return RandomRounds(loop, count, values, self.draw, self)

    def column(self, step: Leaf) -> list[Any]:
        return self.proposed.whole(step)

    def picker(self, step: Leaf) -> Picker:
        pick: Picker
        if isinstance(step, String):
            self.strings[step] = Strings(step, self.proposed, self.strings, self.draw_letters)
            pick = self.strings[step].pick
        elif self.loop.is_once:
            assert isinstance(step, Number | Symbol)
            pick = single_picker(step, self.settings, self.draw.setback(step.name))
        else:
            pick = self.proposed.picker(step)
        return self.member_picker(step, step.member, pick) if step.member else pick

    def times(self, step: Step, names: frozenset[str]) -> int:
        """How often a step of this round is sure to be drawn at the size that these names give."""
        if step not in self.loop.body.steps or names & self.loop.inner:
            return 1
        return self.count * (
            self.outer.times(self.loop, names | self.loop.count.names) if self.outer else 1
        )

    def draw_letters(self, step: String, length: int) -> None:
        is_retry = self.settings.attempt != self.draw.file_attempt
        self.effort.draw(4 + length // 2, is_retry)
        if not is_retry:
            is_first = step.fixed_length and not self.strings[step].drawn
            times = self.times(step, step.ends[0].names) if is_first else 1
            self.draw.make_room(length, times, step, length)

    def member_picker(self, step: Leaf, member: Member, otherwise: Picker) -> Picker:
        pool, real, which = member.pool, self.settings.stream(step.label).real, "random"
        if isinstance(pool, Query) and pool.op == "items":
            which = self.settings.knobs(pool.state).choice("pick", *PICKS)

        def pick(slot: int, low: int, high: int, values: Values) -> Any:
            if member.leads:
                chosen = "random" if self.proposed.attempt else which
                self.tuples[id(pool)] = whole_member(pool, values, chosen, real)
            value = self.tuples[id(pool)]
            value = value if member.place is None or value is None else value[member.place]
            value = _typed(step, value, low, high)
            return otherwise(slot, low, high, values) if value is None else value

        return pick

    def fix(self, step: Leaf, value: Any, low: int, high: int, test: Test, values: Values) -> Any:
        if isinstance(step, Number) and not step.member:
            if step not in self.adjusters:
                self.adjusters[step] = Adjuster(step, self.settings.random, self.effort)
            found = self.adjusters[step].adjusted(value, low, high, test, values)
            if found is None and any(looks_back_in(c.expr, self.loop) for c in step.checks):
                self.draw.crowded.add(step)
        else:
            others = self.others(step, low, high, values)
            found = next((o for o in others if o is not None and test(o) is None), None)
        return super().fix(step, value, low, high, test, values) if found is None else found

    def others(self, step: Leaf, low: int, high: int, values: Values) -> Iterator[Any]:
        stream, outer = self.settings.random, self.settings.attempt
        if step.member:
            for _ in range(_MEMBER_TRIES if step.member.place is None else 0):
                self.effort.counted += 2
                yield _typed(step, member_of(step.member, values, "random", stream.real), low, high)
        elif isinstance(step, Symbol):
            start = stream.integer(0, len(step.values) - 1)
            yield from step.values[start:] + step.values[:start]
        else:
            for attempt in islice(self.effort.attempts(outer), _STRING_TRIES):
                with self.settings.redrawing(attempt + outer):
                    text = self.strings[step].again(low, high)
                yield text

    def run(self, make_round: Callable[[int], None]) -> None:
        if self.loop.is_once:
            make_round(0)
            return
        journal, failures = self.effort.journal, 0
        rows = self.settings.each_case(self.count) if self.loop.is_cases else range(self.count)
        for row in self.unless_copied(rows) if self.may_copy() else rows:
            mark = len(journal)
            try:
                make_round(row)
            except Stuck as stuck:
                failures += 1
                self.retry(make_round, row, mark, stuck)
                # A shape that mostly fails only doubles the work.
                self.proposed.attempt = int(failures > _FEW_FAILURES + row // 2)
                self.proposed.stand_in = {}
        for name in self.loop.count.names:  # It had room after all.
            self.draw.caps.pop(name, None)
        self.finish()

    def may_copy(self) -> bool:
        """Whether a case may stand in for any other that has the same shares of the budgets."""
        loop = self.loop
        is_free = not (loop.is_indexed or loop.quotas or loop.varieties or self.settings.attempt)
        own = {step.name for step in loop.body.steps if isinstance(step, Declare)}
        return loop.is_cases and is_free and changed_by(loop) <= own

    def unless_copied(self, rows: Iterable[int]) -> Iterator[int]:
        shares = [self.columns[name] for b in self.loop.budgets for name in (b.share, b.due)]
        outputs = [self.columns[name] for name in self.loop.outputs]
        drawn: dict[tuple[int, ...], list[int]] = {}
        for row in rows:
            alike = drawn.setdefault(tuple(column[row] for column in shares), [])
            if self.draw.loops > _MOST_LOOPS and len(alike) > _FEW_CASES:
                earlier = self.settings.random.pick(alike)
                for column in outputs:
                    column[row] = column[earlier]
            else:
                alike.append(row)
                yield row

    def retry(self, make_round: Callable[[int], None], row: int, mark: int, stuck: Stuck) -> None:
        patience = 10 if any(step.unique for step in self.loop.body.steps) else 1
        sure = _ROUND_TRIES if all(isinstance(s, Leaf) for s in self.loop.body.steps) else 1
        partner = budgets.partner(self.loop, row, self.count, self.settings.random)
        for attempt in self.effort.attempts(self.settings.attempt, patience, sure):
            roll_back(self.effort.journal, mark)
            self.proposed.redraw(row, attempt, self.columns)
            budgets.trade(self, row, partner, attempt, self.settings.random)
            try:
                with self.settings.redrawing(attempt + self.draw.file_attempt):
                    make_round(row)
                    if partner is not None and partner < row:
                        make_round(partner)
                return
            except Stuck as again:
                stuck = again
        for name in self.loop.count.names:
            if row and isinstance(size := self.values[name], int):
                self.draw.caps[name] = size * row // self.count
        raise stuck

    def insist(self, loop: Repeat, make_loop: Callable[[], T]) -> T:
        if self.loop.is_once:  # What earlier loops took is no reason to give this one less.
            self.effort.renew()
        mark = len(self.effort.journal)
        try:
            return make_loop()
        except Stuck as stuck:
            failure = stuck
        for attempt in self.effort.attempts(self.settings.attempt):
            roll_back(self.effort.journal, mark)
            try:
                with self.settings.redrawing(attempt + 4 * self.settings.attempt):
                    return make_loop()
            except Stuck as stuck:
                failure = stuck
        self.draw.blamed |= loop.count.names
        raise failure

    def finish(self) -> None:
        """What can only be done to complete columns. The file is validated afterwards."""
        for step, strings in self.strings.items():
            if strings.overall:
                self.columns[step.name] = strings.counted(self.columns[step.name])
        for name in self.loop.symmetric:
            self.columns[name] = mirrored(self.columns[name])
        if self.loop.sort:
            keys = list(zip(*(self.columns[name] for name in self.loop.sort[0]), strict=True))
            order = sorted(range(self.count), key=keys.__getitem__, reverse=self.loop.sort[1] < 0)
            self.columns |= {n: [self.columns[n][row] for row in order] for n in self.loop.outputs}


def _typed(step: Leaf, member: Any, low: int, high: int) -> Any:
    """A member as a value of the field's type, or None if it is none."""
    if member is None:
        return None
    if isinstance(step, Number):
        units = in_units(step, member)
        is_allowed = low <= units <= high and (not step.choices or units in step.choices)
        return stored(step, units) if is_allowed else None
    if isinstance(step, String):
        return member if is_string_of(step, member, low, high) else None
    return member if isinstance(step, Symbol) and member in step.values else None
