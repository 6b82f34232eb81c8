"""A generator's parameters: the words that the spec, the search and the runner share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Value = int | float | str


@dataclass(frozen=True)
class Parameter:
    """What a generator asks for. Bounds are inclusive, and may differ from run to run."""

    name: str
    kind: Literal["int", "float", "choice"]
    low: int | float = 0
    high: int | float = 0
    choices: tuple[Value, ...] = ()
    log: bool = False

    def value_of(self, word: Value) -> Value:
        """`min` and `max` stand for its ends, unless it has a choice that is spelt so."""
        if word not in ("min", "max") or word in self.choices:
            return word
        if self.kind != "choice":
            return self.high if word == "max" else self.low
        try:
            return (max if word == "max" else min)(self.choices, key=float)
        except ValueError:  # choices that are words have no ends
            return word


@dataclass(frozen=True)
class Restriction:
    """What a plan allows of a parameter: some choices (one fixes it), or a range."""

    low: int | float | None = None
    high: int | float | None = None
    choices: tuple[Value, ...] = ()
    log: bool | None = None

    @property
    def fixed(self) -> Value | None:
        return self.choices[0] if len(self.choices) == 1 else None

    @property
    def end(self) -> Literal["min", "max"] | None:
        """The end of its range that a number is fixed at. To a choice, it is only a word."""
        return "min" if self.fixed == "min" else "max" if self.fixed == "max" else None


@dataclass(frozen=True)
class Setting:
    """A parameter as it was asked for, and the value that it got."""

    parameter: Parameter
    value: Value


Chooser = Callable[[Parameter], Value]
