"""Where a knob's value comes from: the search, the plan, or chance when something is redrawn."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from pcgen.knobs import Knobs
from pcgen.protocol import Parameters, Request
from pctool.base.errors import UserError
from pctool.base.parameters import Chooser, Parameter, Restriction, Value
from pctool.inputs.constraints.params import described
from pctool.inputs.generate.draw.shapes import KINDS
from pctool.inputs.rows.values import as_number

# Under `input/plain`, a knob takes one of these, or else its first option or 0.5.
_PLAIN_CHOICES = ("uniform", "columns", "random")
PLAIN_LEVELS = {
    **dict.fromkeys(("width", "variety", "at", "spread", "giant", "jumps"), 1.0),
    **dict.fromkeys(("extremes", "defects", "components", "share", "flatness", "root"), 0.0),
    "largest": 0.2,
    "depth": 0.3,
    "leaves": 0.7,
    "density": 0.3,
    "peak": 1.0,
}
# What chance draws from: bugs live at the ends, and pcgen caches the scales of a few levels.
_LEVELS = (0.0, 0.0, 0.5, 1.0, 1.0, *(step / 16 for step in range(17)))


def restricted(parameter: Parameter, restriction: Restriction) -> Parameter:
    """What is left of a knob's range, else a UserError."""
    name, kind, low, high = parameter.name, parameter.kind, parameter.low, parameter.high
    restriction = replace(restriction, choices=tuple(map(parameter.value_of, restriction.choices)))
    if kind == "choice":
        wanted = [str(choice) for choice in restriction.choices]
        choices = tuple(choice for choice in parameter.choices if str(choice) in wanted)
        if choices and len(choices) == len(set(wanted)):
            return Parameter(name, kind, choices=choices)
        allowed = ", ".join(map(str, parameter.choices))
    else:
        numbers = [as_number(choice) for choice in restriction.choices]
        inside = [n for n in numbers if n is not None and low <= n <= high]
        values = tuple(float(n) if kind == "float" else int(n) for n in inside)
        if values and len(values) == len(numbers) and (kind == "float" or [*values] == inside):
            return Parameter(name, "choice", choices=values)
        first = low if restriction.low is None else max(low, restriction.low)
        last = high if restriction.high is None else min(high, restriction.high)
        if kind == "int" and first <= last:
            first, last = -int(-first // 1), int(last // 1)
        if not numbers and first <= last:
            return Parameter(name, kind, first, last, log=bool(restriction.log))
        allowed = f"{'an integer' if kind == 'int' else 'a number'} in {low}..{high}"
    message = f"{name} cannot be {described(restriction)}"
    raise UserError(None, message, f"it takes {allowed}", "parameter-out-of-range")


class Settings(Parameters):
    """One run's knobs and random streams, in the form that pcgen's structures ask for them."""

    def __init__(self, seed: int, restrictions: Mapping[str, Restriction], choose: Chooser) -> None:
        super().__init__(seed, dict.fromkeys(restrictions, ""), None)
        self.restrictions = restrictions
        self.tuned = {name.rpartition("/")[0] for name in restrictions}
        self.choose = choose
        self.random = self.stream("")
        self.attempt = 0  # how often the innermost thing that is being drawn has failed
        self._drawn: dict[str, Value] | None = None  # set while knobs are left to chance
        self._knobs: dict[str, Knobs] = {}
        self._shapes: dict[str, str] = {}
        self.plain = bool(self.option("input/plain", "int", 0, 1))
        self.balance = bool(self.option("input/balance", "int", 0, 1))
        self._span = int(self.option("input/span", "int", 1, 10**18) or 0)
        self.case_size = int(self.option("cases/size", "int", 1, 10**18) or 0)
        self.variety = float(self.option("cases/variety", "float", 0, 1) or 0)

    @property
    def span(self) -> int:
        """`input/span`, or 0. It gives way to an assert that it keeps from being met."""
        return 0 if self.attempt > 2 else self._span

    def option(self, name: str, kind: str, low: int, high: int) -> Value | None:
        """A knob that is only asked for when a plan names it."""
        if name not in self.restrictions:
            return None
        return self.asked(Parameter(name, "int" if kind == "int" else "float", low, high))

    def asked(self, parameter: Parameter) -> Value:
        """The chooser's answer, within the restriction. Each name is asked for once."""
        name = parameter.name
        if name not in self.values:
            if name in self.restrictions:
                parameter = restricted(parameter, self.restrictions[name])
            self.values[name] = self.choose(parameter)
        return self.values[name]

    def knobs(self, label: str) -> Knobs:
        if label not in self._knobs:
            self._knobs[label] = Knobs(self, label, "", {})
        return self._knobs[label]

    def is_plain(self, name: str) -> bool:
        """Whether a knob is to be neutral now."""
        if self.attempt:
            return self.attempt % 2 == 1
        return self.plain and self._drawn is None and name not in self.restrictions

    def shape(self, label: str, shapes: dict[str, str]) -> str:
        """`<label>/shape`. Restricting a knob that only some shapes have selects the first."""
        if len(shapes) == 1:
            return next(iter(shapes))
        if self._drawn is not None:
            return self.knobs(label).choice("shape", *shapes)
        if self._shapes.get(label) not in shapes:
            kind = self.restrictions.get(f"{label}/kind")
            having = {s: own for s, own in shapes.items() if kind and _has_kind(s, kind)}
            offered = having if having and f"{label}/shape" not in self.restrictions else shapes
            self._shapes[label] = self.knobs(label).branch("shape", offered)
        return self._shapes[label]

    def get(self, request: Request) -> Value:
        name = request.name
        if self._drawn is not None and (self.attempt or name not in self.restrictions):
            if name not in self._drawn:
                plain = self.attempt % 2 == 1
                self._drawn[name] = _plain(request) if plain else self._by_chance(request)
            value = self._drawn[name]
        elif name in self.values:
            value = self.values[name]
        elif self.plain and name not in self.restrictions:
            value = self.values[name] = _plain(request)
        else:
            value = self.asked(self._parameter(request))
        # Two structures may share a knob's name but not all of its options.
        return _plain(request) if request.choices and value not in request.choices else value

    def _parameter(self, request: Request) -> Parameter:
        choices = request.choices
        if choices and request.name in self.restrictions:  # They were checked against every shape.
            wanted = map(str, self.restrictions[request.name].choices)
            choices = tuple(dict.fromkeys((*choices, *wanted)))
        return Parameter(request.name, request.kind, request.low, request.high, choices)

    def _by_chance(self, request: Request) -> Value:
        if request.choices:
            return self.random.pick(request.choices)
        return self.random.pick(_LEVELS)

    @contextmanager
    def redrawing(self, attempt: int) -> Iterator[None]:
        """Knobs are wishes: after a failure they are plain and random by turns."""
        before = self.attempt, self._drawn
        self.attempt, self._drawn = attempt, {}
        try:
            yield
        finally:
            self.attempt, self._drawn = before

    def each_case(self, count: int) -> Iterator[int]:
        """The cases' numbers. Under `cases/variety`, some get knobs of their own meanwhile."""
        before = self._drawn
        try:
            for row in range(count):
                if self.variety and not self.attempt:
                    self._drawn = {} if self.random.real() < self.variety else before
                yield row
        finally:
            self._drawn = before


def _has_kind(shape: str, kind: Restriction) -> bool:
    return set(kind.choices) <= set(KINDS.get(shape, "").split())


def _plain(request: Request) -> Value:
    if request.choices:
        return next((c for c in _PLAIN_CHOICES if c in request.choices), request.choices[0])
    return PLAIN_LEVELS.get(request.name.rpartition("/")[2], 0.5)
