"""Working out what state can hold.

That depends on actions further down, and they depend on it. So a spec with state is parsed several
times, each time assuming what the time before found, until nothing new is found.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from pctool.spec.analysis.spans import arithmetic_span
from pctool.spec.syntax.source import SpecError
from pctool.spec.syntax.types import UNBOUNDED, Span, Type, joined

Place = tuple[int, int]  # the line and column of a declaration
_CHANGES_BEFORE_WIDENING = 4
_NONE = Span(0, 0)


@dataclass
class Observed:
    """What one parse has seen of one piece of state."""

    start: Type  # what it starts as, or is set to: a counter's value, or a list of members
    depth: int  # the number of loops around its declaration
    growth: Span = _NONE  # of the value or of the size, over all the actions

    def grow(self, step: Span, times: int) -> None:
        each = Type("int", step | _NONE)
        total = Type("int", arithmetic_span("*", each, Type("int", Span(0, times))))
        self.growth = arithmetic_span("+", Type("int", self.growth), total)

    @property
    def type(self) -> Type:
        span = arithmetic_span("+", self.start, Type("int", self.growth))
        return replace(self.start, span=span)


@dataclass
class Inference:
    assumed: dict[Place, Type] = field(default_factory=dict)
    letters: frozenset[str] = frozenset()  # all that a string of the spec may hold
    digits: frozenset[int] = frozenset()  # the limits on decimal places that its floats have
    changes: dict[Place, int] = field(default_factory=dict)
    # Until nothing else is found, a member read from state of an unknown type teaches nothing.
    guessing: bool = False
    # Of this parse:
    found: dict[Place, Observed] = field(default_factory=dict)
    unknown: set[str] = field(default_factory=set)  # names whose types are guesses
    errors: list[SpecError] = field(default_factory=list)
    last_errors: list[SpecError] = field(default_factory=list)  # any other may have caused these

    @contextmanager
    def tolerant(self) -> Iterator[None]:
        """Once there is state, an error may only be due to what is not yet known of it."""
        try:
            yield
        except SpecError as error:
            if not self.found:
                raise
            self.errors.append(error)

    def improved(self, letters: frozenset[str], digits: frozenset[int]) -> "Inference | None":
        """What to parse with next. None if this parse assumed enough, and its errors are real."""
        assumed, changes = dict(self.assumed), dict(self.changes)
        for place, seen in self.found.items():
            old = assumed.get(place)
            new = (old and joined(old, seen.type)) or seen.type
            if new != old:
                changes[place] = changes.get(place, 0) + 1
                is_endless = changes[place] > _CHANGES_BEFORE_WIDENING
                assumed[place] = _widened(old, new) if old and is_endless else new
        is_settled = assumed == self.assumed and letters <= self.letters and digits <= self.digits
        if not self.found or (is_settled and (self.guessing or not self.unknown)):
            return None
        letters, digits = letters | self.letters, digits | self.digits
        return Inference(assumed, letters, digits, changes, self.guessing or is_settled)


def _widened(old: Type, new: Type) -> Type:
    """With no limit at each end that has moved."""
    least = -UNBOUNDED if new.is_number else 0
    low = least if new.span.low < old.span.low else new.span.low
    high = UNBOUNDED if new.span.high > old.span.high else new.span.high
    items = tuple(map(_widened, old.items, new.items))
    return replace(
        new, span=Span(low, high), items=items if len(items) == len(new.items) else new.items
    )
