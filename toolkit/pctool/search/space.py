"""One parameter as an axis: narrowed by a restriction, with its values laid along 0..1."""

import math
import random
from dataclasses import replace
from fractions import Fraction

from pctool.base.errors import UserError
from pctool.base.parameters import Parameter, Restriction, Value
from pctool.search.goals import Number, log_of, shown


def narrow(parameter: Parameter, restriction: Restriction | None) -> Parameter:
    """What both the program and the restriction allow. A value is never moved to fit."""
    if restriction is None:
        axis = parameter
    elif restriction.choices:
        matches = (admitted(parameter, parameter.value_of(c)) for c in restriction.choices)
        choices = tuple(dict.fromkeys(match for match in matches if match is not None))
        axis = Parameter(parameter.name, "choice", choices=choices)
    else:
        axis = _within(parameter, restriction)
    if size(axis) > 0:
        return axis
    if restriction is None or size(parameter) == 0:
        message = f"{parameter.name}: the program asks for a value in an empty range"
        remedy = f"it asked for {_allowed(parameter)}; narrow what that range depends on"
    else:
        message = (
            f"{parameter.name}: {_allowed(restriction)} is outside what the program asks for, "
            f"{_allowed(parameter)}"
        )
        remedy = f"allow {parameter.name} a value in that range, or change what it depends on"
    raise UserError(None, message, remedy, "parameter-out-of-range")


def _within(parameter: Parameter, restriction: Restriction) -> Parameter:
    low = -math.inf if restriction.low is None else restriction.low
    high = math.inf if restriction.high is None else restriction.high
    if parameter.kind == "choice":
        if restriction.low is None and restriction.high is None:
            return parameter
        numbers = ((choice, as_number(choice)) for choice in parameter.choices)
        inside = tuple(choice for choice, n in numbers if n is not None and low <= n <= high)
        return replace(parameter, choices=inside)
    low, high = max(low, parameter.low), min(high, parameter.high)
    if parameter.kind == "int" and low <= high:
        low, high = math.ceil(low), math.floor(high)
    log = parameter.log if restriction.log is None else restriction.log
    return replace(parameter, low=low, high=high, log=log)


def _allowed(limits: Parameter | Restriction) -> str:
    if limits.choices:
        return ", ".join(str(choice) for choice in limits.choices)
    text = "..".join("" if end is None else shown(end) for end in (limits.low, limits.high))
    whole = isinstance(limits, Parameter) and limits.kind == "int"
    return f"an integer in {text}" if whole else text


def as_number(value: Value) -> Number | None:
    if not isinstance(value, str):
        return value
    for parse in (int, float):
        try:
            number: Number = parse(value)
        except ValueError:
            continue
        return number if abs(number) < math.inf else None
    return None


def admitted(axis: Parameter, value: Value) -> Value | None:
    """The value in the axis's own type (1e5 as 100000, 200 as the choice "200"), if it is on it."""
    number = as_number(value)
    if axis.kind == "choice":
        same = [choice for choice in axis.choices if str(choice) == str(value)]
        same = same or [c for c in axis.choices if number is not None and as_number(c) == number]
        return same[0] if same else None
    if number is None or not abs(number) < math.inf:
        return None
    if axis.kind == "float":
        inside = axis.low <= number <= axis.high or number in (float(axis.low), float(axis.high))
        return float(number) if inside else None
    return int(number) if axis.low <= number <= axis.high and number == int(number) else None


def size(axis: Parameter) -> Number:
    """How many values it has."""
    if axis.kind == "choice":
        return len(set(axis.choices))
    if axis.kind == "int":
        return max(0, int(axis.high) - int(axis.low) + 1)
    return math.inf if axis.low < axis.high else int(axis.low == axis.high)


def is_ordered(axis: Parameter) -> bool:
    """Whether going between two of its values means anything."""
    if axis.kind != "choice":
        return True
    numbers = [n for choice in axis.choices if (n := as_number(choice)) is not None]
    return len(numbers) == len(axis.choices) and sorted(numbers) in (numbers, numbers[::-1])


def value_at(axis: Parameter, position: float) -> Value:
    position = min(max(position, 0.0), 1.0)
    if axis.kind == "choice":
        return axis.choices[min(int(position * len(axis.choices)), len(axis.choices) - 1)]
    if axis.kind == "int":
        return min(max(_integer_at(axis, position), int(axis.low)), int(axis.high))
    if position in (0.0, 1.0):
        return float(axis.high if position else axis.low)
    if is_log(axis):
        value = math.exp(math.log(axis.low) * (1 - position) + math.log(axis.high) * position)
        step = value
    else:
        value = axis.low * (1 - position) + axis.high * position
        step = min(abs(value), axis.high - axis.low)
    # Nine digits are finer than any search resolves, and keep locks and command lines readable.
    value = round(value, 8 - math.floor(math.log10(step))) if step else value
    return float(min(max(value, axis.low), axis.high))


def _integer_at(axis: Parameter, position: float) -> int:
    low, count = int(axis.low), int(size(axis))
    if position in (0.0, 1.0) or not is_log(axis):
        return low + int(Fraction(position) * count)
    first = max(low, 1)
    bits = math.log2(first) * (1 - position) + math.log2(first + count) * position
    return low - first + int(Fraction(2 ** (bits % 1)) * 2 ** int(bits))


def position_of(axis: Parameter, value: Value) -> float:
    """Where `value_at` gives this value: for a whole one, the middle of its stretch."""
    if axis.kind == "choice":
        return (axis.choices.index(value) + 0.5) / len(axis.choices)
    if isinstance(value, str) or axis.low == axis.high:
        return 0.5
    low, at = Fraction(axis.low), Fraction(value)
    span = Fraction(axis.high) - low
    if axis.kind == "int":
        at, span = at + Fraction(1, 2), span + 1
    if not is_log(axis):
        return float((at - low) / span)
    first = max(low, Fraction(1)) if axis.kind == "int" else low
    return log_of((at - low) / first + 1) / log_of(span / first + 1)


def is_log(axis: Parameter) -> bool:
    return axis.log and (axis.low > 0 or (axis.kind == "int" and axis.low == 0))


def random_value(axis: Parameter, rng: random.Random) -> Value:
    if axis.kind == "int" and not is_log(axis):
        return rng.randint(int(axis.low), int(axis.high))  # a float would leave low bits unused
    return value_at(axis, rng.random())
