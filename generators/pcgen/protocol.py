"""Where a parameter's value comes from: the command line, whoever runs us, or the seed."""

from __future__ import annotations

import sys

from pcgen.errors import Error
from pcgen.scales import geometric, power
from pcgen.stream import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Literal

Value = int | float | str

# Bugs live at the ends of a range, so a free draw lands on each of them this often.
_END_SHARE = 0.125


class Request:
    """A parameter that a generator needs. Bounds are inclusive."""

    def __init__(
        self,
        name: str,
        kind: Literal["int", "float", "choice"],
        low: int | float = 0,
        high: int | float = 0,
        choices: tuple[Value, ...] = (),
        log: bool = False,
    ) -> None:
        self.name = name
        self.kind = kind
        self.low = low
        self.high = high
        self.choices = choices
        self.log = log


class Parameters:
    """One run's parameters and streams. A name is asked for once, and then keeps its value."""

    def __init__(
        self, seed: int, given: dict[str, Value], ask: Callable[[Request], Value] | None
    ) -> None:
        self.seed = seed
        self.given = given
        self.values: dict[str, Value] = {}
        self._ask = ask or self._draw
        self._streams: dict[str, Stream] = {}

    def stream(self, name: str) -> Stream:
        if name not in self._streams:
            self._streams[name] = Stream(f"{self.seed} {name}")
        return self._streams[name]

    def get(self, request: Request) -> Value:
        name = request.name
        _check_request(request)
        if name not in self.values:
            reply = self.given[name] if name in self.given else self._ask(request)
            self.values[name] = typed(request, reply)
        value = self.values[name]
        if request.kind == "choice" or isinstance(value, str):
            return typed(request, value)
        # In a loop, the bounds may have moved since the name was first asked for.
        return min(max(value, request.low), request.high)

    def _draw(self, request: Request) -> Value:
        stream = Stream(f"{self.seed}?{request.name}")
        if request.kind == "choice":
            return stream.pick(request.choices)
        low, high, end = request.low, request.high, stream.real()
        if end < 2 * _END_SHARE:
            return low if end < _END_SHARE else high
        if request.kind == "int":
            if request.log:
                return geometric(stream.real(), int(low), int(high))
            return stream.integer(int(low), int(high))
        if request.log:
            return min(high, low * power(high / low, stream.real()))
        return min(high, low + (high - low) * stream.real())


def typed(request: Request, reply: Value) -> Value:
    """The reply as a value of the request's type, within its bounds."""
    if request.kind == "choice":
        return _typed_choice(request, reply)
    number = _number(reply)
    if number is not None and request.low <= number <= request.high:
        if request.kind == "float":
            return float(number)
        if number == int(number):
            return int(number)
    wanted = "an integer" if request.kind == "int" else "a number"
    raise Error(f"{request.name}: {reply} is not {wanted} in {request.low}..{request.high}")


def _typed_choice(request: Request, reply: Value) -> Value:
    for choice in request.choices:
        if str(choice) == str(reply):
            return choice
    for choice in request.choices:
        if not isinstance(choice, str) and choice == _number(reply):
            return choice
    listed = ", ".join(map(str, request.choices))
    raise Error(f"{request.name}: {reply} is not one of {listed}")


def _number(reply: Value) -> int | float | None:
    if not isinstance(reply, str):
        return reply
    for parse in (int, float):
        try:
            return parse(reply)
        except ValueError:
            continue
    return None


def _check_request(request: Request) -> None:
    name = request.name
    if name == "seed":
        raise Error("seed: this name is taken by the generator's seed; choose another")
    if request.kind == "choice":
        if not request.choices:
            raise Error(f"{name}: there is nothing to choose from")
    elif not request.low <= request.high:
        raise Error(f"{name}: the range {request.low}..{request.high} is empty")
    elif request.log and request.kind == "float" and request.low <= 0:
        raise Error(f"{name}: a log scale needs a range above 0")


def read_arguments(arguments: Sequence[str]) -> Parameters:
    """Parameters from `-P<name> <value>` and `--interactive`. Other words are the program's."""
    given: dict[str, Value] = {}
    words = iter(arguments)
    for word in words:
        if word.startswith("-P"):
            value = next(words, None)
            if value is None:
                raise Error(f"{word} needs a value after it, as in -Pn 10")
            given[word[2:]] = value
    seed = given.pop("seed", 0)
    number = _number(seed)
    if not isinstance(number, int):
        raise Error(f"seed: {seed} is not an integer")
    return Parameters(number, given, _ask_on_stdout if "--interactive" in arguments else None)


def _ask_on_stdout(request: Request) -> Value:
    name, choices = request.name, [str(choice) for choice in request.choices]
    if name.split() != [name]:
        raise Error(f"'{name}': a parameter's name must be one word")
    for choice in choices:
        if choice.split() != [choice] or "(" in choice or ")" in choice:
            raise Error(f"{name}: the choice '{choice}' must be one word without parentheses")
    if request.kind == "choice":
        details = f"(choices ({' '.join(choices)}))"
    else:
        details = f"(min {request.low}) (max {request.high})" + " (log true)" * request.log
    print(f"TU_PARAM_REQ {name} ((type {request.kind}) {details})", flush=True)
    reply = sys.stdin.readline().strip()
    if not reply:
        raise Error(f"{name}: no value came on stdin; run without --interactive to draw one")
    return reply
