"""What a structure is built from: its hidden parameters and its own random stream."""

from __future__ import annotations

from pcgen.errors import Error
from pcgen.protocol import Parameters, Request, Value, typed


class Knobs:
    """The parameters named `<structure>/<knob>`, less those that the caller pinned."""

    def __init__(
        self, parameters: Parameters, name: str, known: str, pins: dict[str, float | str]
    ) -> None:
        self.name = name
        self.stream = parameters.stream(name + "/")
        self._parameters = parameters
        self._pins = pins
        for knob in pins:
            if knob not in known.split():
                raise self.error(f"there is no knob '{knob}'; there are: {known}")

    def level(self, knob: str) -> float:
        """A position in 0..1."""
        return float(self._get(knob, Request(f"{self.name}/{knob}", "float", 0, 1)))

    def choice(self, knob: str, *choices: str) -> str:
        return str(self._get(knob, Request(f"{self.name}/{knob}", "choice", choices=choices)))

    def branch(self, knob: str, branches: dict[str, str]) -> str:
        """A choice whose branches have knobs of their own. Setting one of those selects it."""
        if not self._is_set(knob):
            for branch, own in branches.items():
                if any(map(self._is_set, own.split())):
                    return branch
        return self.choice(knob, *branches)

    def step(self, purpose: str) -> Knobs:
        """The same knobs with another stream, for a step that earlier ones must not reshuffle."""
        other = Knobs(self._parameters, self.name, "", {})
        other._pins = self._pins
        other.stream = self._parameters.stream(f"{self.name}/{purpose}/")
        return other

    def require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            raise self.error(otherwise)

    def require_range(self, n: int, low: int, high: int) -> None:
        self.require(
            float not in (type(n), type(low), type(high)), "bounds are integers, like 10**9"
        )
        self.require(n >= 0, "the size is negative")
        if low > high:
            raise self.error(f"the range {low}..{high} is empty")

    def error(self, message: str) -> Error:
        return Error(f"{self.name}: {message}")

    def _is_set(self, knob: str) -> bool:
        return knob in self._pins or f"{self.name}/{knob}" in self._parameters.given

    def _get(self, knob: str, request: Request) -> Value:
        if knob in self._pins:
            return typed(request, self._pins[knob])
        return self._parameters.get(request)
