"""Moving an edited document's values back within their types, their counts and the state."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cached_property
from itertools import chain, cycle, islice
from random import Random
from typing import Any

from pctool.inputs.constraints.lowering import CASES, LENGTH
from pctool.inputs.constraints.model import repair_model
from pctool.inputs.rows.interpreter import Picker, Rounds, Stuck, Test, interpret
from pctool.inputs.rows.state import Journal, member_of, roll_back
from pctool.inputs.rows.steps import Leaf, Number, Origin, Repeat, String, Symbol
from pctool.inputs.rows.values import Values, in_units, range_of, stored
from pctool.spec.syntax.tree import Spec, field_names
from pctool.spec.validate.document import Document
from pctool.spec.validate.runtime.meter import Meter

_LONGEST_LIST = 10**7
_TRIES = 16


def refit(spec: Spec, document: Document) -> Document | None:
    """A new document that keeps each value that is allowed, and has the nearest for the others.

    Lists are cut or repeated to their counts. An old value may be missing, or a function from a
    number's bounds to the number. Asserts that do not read state are not seen to.
    """
    old = {name: [value] for name, value in document.items()}
    if spec.cases:
        lists = (document.get(name) or [] for name in field_names(spec.cases.body))
        old[CASES] = [max(map(len, lists), default=0)]
    journal: Journal = []
    try:
        values = interpret(_Refit(repair_model(spec), 1, {}, old, journal), Meter(), journal)
    except Stuck:
        return None
    return {name: values[name] for name in spec.types}


class _Refit(Rounds):
    def __init__(
        self, loop: Repeat, count: int, values: Values, old: dict[str, Any], journal: Journal
    ) -> None:
        if count > _LONGEST_LIST:
            raise Stuck(Origin(f"{loop.count.text} <= {_LONGEST_LIST}"))
        super().__init__(loop, count, values)
        self.old = {
            name: list(islice(cycle(items or [None]), count)) for name, items in old.items()
        }
        self.journal, self.row, self.attempt = journal, 0, 0

    @cached_property
    def real(self) -> Callable[[], float]:
        return Random(self.count).random

    def old_value(self, name: str) -> Any:
        return self.old[name][self.row] if name in self.old else None

    def open(self, loop: Repeat, count: int, values: Values) -> Rounds:
        old = {
            name: v if isinstance(v := self.old_value(name), list) else [] for name in loop.fields
        }
        if len(loop.items) == 1:
            old = {loop.outputs[0]: old[loop.name]}
        elif loop.items:
            old = {n: [e and e[i] for e in old[loop.name]] for i, n in enumerate(loop.outputs)}
        return _Refit(loop, count, values, old, self.journal)

    def column(self, step: Leaf) -> list[Any]:
        low = high = 0
        if isinstance(step, Number):
            low, high = range_of(self.loop.envelopes[step], self.values, step.scale)
        if low > high and self.count:
            raise Stuck(step.origin)
        old = self.old[step.name]
        if isinstance(step, Number) and not step.digits and not step.choices:
            return [
                v if type(v) is int and low <= v <= high else _number(step, v, low, high)
                for v in old
            ]
        return [_nearest(step, value, low, high) for value in old]

    def picker(self, step: Leaf) -> Picker:
        def pick(_slot: int, low: int, high: int, _values: Values) -> Any:
            old = self.old_value(step.name.removesuffix(LENGTH))
            if step.name.endswith(LENGTH):
                if low > _LONGEST_LIST:
                    raise Stuck(step.origin)
                old = len(old) if isinstance(old, str) else 0
            if self.attempt and step.name in self.loop.selectors:  # Its branch failed.
                options = list(islice(_options(step, low, high), _TRIES))
                old = options[self.attempt % len(options)] if options else old
            return _nearest(step, old, low, high)

        return pick

    def fix(self, step: Leaf, value: Any, low: int, high: int, test: Test, values: Values) -> Any:
        """Some member of its pool, or else a value nearby."""
        others = _options(step, low, high, value)
        if step.member:
            members = (member_of(step.member, values, "random", self.real) for _ in range(_TRIES))
            others = (m for m in members if m is not None and _nearest(step, m, low, high) == m)
        for other in others:
            if test(other) is None:
                return other
        return super().fix(step, value, low, high, test, values)

    def run(self, make_round: Callable[[int], None]) -> None:
        for row in range(self.count):
            mark = len(self.journal)
            for attempt in range(_TRIES):
                self.row, self.attempt = row, attempt
                try:
                    make_round(row)
                    break
                except Stuck:
                    if not self.loop.selectors or self.attempt == _TRIES - 1:
                        raise
                    roll_back(self.journal, mark)


def _options(step: Leaf, low: int, high: int, near: Any = None) -> Iterator[Any]:
    if isinstance(step, Symbol):
        yield from step.values
    elif isinstance(step, Number):
        middle = low if near is None else in_units(step, near)
        around = (middle + (turn + 1) // 2 * (-1) ** turn for turn in range(8 * _TRIES))
        for units in step.choices or chain(around, (low, high) if near is not None else ()):
            if low <= units <= high:
                yield stored(step, units)


def _nearest(step: Leaf, old: Any, low: int, high: int) -> Any:
    if isinstance(step, Number):
        if step.choices:
            return old if old in step.choices else step.choices[0]
        return _number(step, old, low, high)
    if isinstance(step, String):
        letters = old if isinstance(old, str) else ""
        if len(letters) < low:
            return "".join(islice(cycle(letters or step.alphabet[-1]), low))
        return letters[:high]
    assert isinstance(step, Symbol)
    return old if old in step.values else step.values[0]


def _number(step: Number, old: Any, low: int, high: int) -> int | Decimal:
    if isinstance(old, Decimal):
        if low <= (units := in_units(step, old)) <= high and step.digits:
            return old
    else:
        units = old(low, high) if callable(old) else old if isinstance(old, int) else 0
    return stored(step, int(max(low, min(units, high))))
