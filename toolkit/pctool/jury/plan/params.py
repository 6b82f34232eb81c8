"""An entry's `params` as restrictions, with the spec's constants and `min` and `max` worked out."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from pctool.base.errors import Location, UserError, suggest
from pctool.base.parameters import Restriction, Value
from pctool.contest.config.plan import RANGE_OR_CHOICES, ParamConfig, PlanEntry
from pctool.spec.parse.parser import parse_spec
from pctool.spec.syntax.tree import Char, Float, Int, OneOf, Spec

_ENDS = ("min", "max")
# Such as 1-8 or 1-10**5: nobody means the difference.
_DASHED_RANGE = re.compile(r"(-?[\d_.]+) *- *(-?\d[\d_.e* ]*)")


def restrictions_of(
    entry: PlanEntry, spec: Spec | None, location: Location, words: Collection[str] = ()
) -> dict[str, Restriction]:
    """`words` names the parameters whose values are words, even if a constant is spelt alike."""
    restrictions = {}
    for name, config in entry.params.items():
        if config.choices:
            values = (
                choice if name in words else _choice(entry, name, choice, spec, location)
                for choice in config.choices
            )
            restrictions[name] = Restriction(choices=tuple(values), log=config.log)
        else:
            restrictions[name] = _range(name, config, spec, location)
    return restrictions


def with_spec_bounds(name: str, restriction: Restriction, spec: Spec | None) -> Restriction:
    """A generator that does not ask states no range, so its ends are those of the spec's field."""
    types = [field.type for field in spec.declarations(name)] if spec else []
    spans = [each.span for each in types if isinstance(each, Int | Float) and each.span.bounded]
    if not spans:
        return restriction
    low, high = min(span.low for span in spans), max(span.high for span in spans)
    if restriction.choices:
        ends: dict[Value, Value] = {"min": low, "max": high}
        return replace(restriction, choices=tuple(ends.get(c, c) for c in restriction.choices))
    return replace(
        restriction,
        low=low if restriction.low is None else restriction.low,
        high=high if restriction.high is None else restriction.high,
    )


def _choice(
    entry: PlanEntry, name: str, typed: Value, spec: Spec | None, location: Location
) -> Value:
    if _is_token(spec, name, typed):
        return typed
    types = [s for field in spec.declarations(name) for s in field.scalars] if spec else []
    is_number = name.startswith("len(") or (types and all(type(t) in (Int, Float) for t in types))
    if is_number and not entry.generator and typed not in _ENDS:
        return _number(name, typed, spec, location)
    # A setter's generator may well take a word such as 1-5.
    names_constant = not set(re.findall(r"\w+", str(typed))).isdisjoint(_numbers(spec))
    return _value(spec, typed) if names_constant else typed


def _range(name: str, config: ParamConfig, spec: Spec | None, location: Location) -> Restriction:
    if config.min in _ENDS and config.min == config.max:
        return Restriction(choices=(config.min,))
    low = _bound(name, config.min, "min", spec, location)
    high = _bound(name, config.max, "max", spec, location)
    if low is not None and high is not None and high < low:
        message = f"{name}: the range {low}..{high} is empty"
        remedy = f"put the smaller bound first: [{config.max}, {config.min}]"
        raise UserError(location, message, remedy)
    return Restriction(low, high, log=config.log)


def _bound(
    name: str, typed: Value | None, end: str, spec: Spec | None, location: Location
) -> int | float | None:
    if typed is None or typed == end:
        return None
    return _number(name, typed, spec, location)


def _number(name: str, typed: Value, spec: Spec | None, location: Location) -> int | float:
    if ends := _DASHED_RANGE.fullmatch(str(typed)):
        remedy = f"for a range, write [{ends[1]}, {ends[2]}]"
        raise UserError(location, f"{name}: '{typed}' is no number", remedy)
    value = _value(spec, typed)
    if not isinstance(value, str):
        return value
    if value in _ENDS:
        message = f"{name}: `{value}` is at the wrong end of the range"
        raise UserError(location, message, "write [min, 10] or [10, max]")
    message = f"{name}: '{value}' is no number, and no constant of the spec"
    remedy = f"{suggest(value, [*_numbers(spec), *_ENDS])} (or {RANGE_OR_CHOICES})"
    raise UserError(location, message, remedy)


def _numbers(spec: Spec | None) -> list[str]:
    constants = spec.constants if spec else {}
    return [name for name, value in constants.items() if type(value) in (int, Fraction)]


def _value(spec: Spec | None, typed: Value) -> Value:
    """The number that a constant or an expression of constants stands for; else what was typed."""
    if spec is None or not isinstance(typed, str) or typed in _ENDS:
        return typed
    with suppress(UserError, OverflowError):
        probe = parse_spec(f"{spec.source}\nPARAMETER_VALUE = {typed}\n", spec.path)
        number = probe.constants.get("PARAMETER_VALUE")
        if isinstance(number, int | Fraction):
            return int(number) if number == int(number) else float(number)
    return typed


def _is_token(spec: Spec | None, name: str, typed: Value) -> bool:
    types = [field.type for field in spec.declarations(name)] if spec else []
    return any(
        isinstance(each, Char) or (isinstance(each, OneOf) and typed in each.values)
        for each in types
    )
