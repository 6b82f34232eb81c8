"""What a plan's `params` ask of the spec's fields."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NoReturn

from pctool.base.errors import UserError
from pctool.base.parameters import Restriction, Value
from pctool.inputs.rows.steps import Fact, Number, Origin
from pctool.inputs.rows.values import as_number
from pctool.spec.analysis.algebra import slacks
from pctool.spec.syntax.expressions import Expr, compare, literal

Restrictions = Mapping[str, Restriction]


def described(restriction: Restriction | None) -> str:
    if restriction is None:
        return "anything"
    if restriction.choices:
        return " or ".join(map(str, restriction.choices))
    return "..".join("" if end is None else str(end) for end in (restriction.low, restriction.high))


def restriction_on(label: str, restrictions: Restrictions) -> Restriction | None:
    """A restriction on an array of tuples holds for each member."""
    return restrictions.get(label) or restrictions.get(label.partition(".")[0])


def refuse(label: str, restrictions: Restrictions, values: tuple[Value, ...]) -> NoReturn:
    message = f"{label}: the spec does not allow {described(restriction_on(label, restrictions))}"
    remedy = f"use one of: {' '.join(map(str, values))}"
    raise UserError(None, message, remedy, "parameter-out-of-range")


def symbols(label: str, restrictions: Restrictions, values: tuple[Value, ...]) -> tuple[Value, ...]:
    restriction = restriction_on(label, restrictions)
    if restriction is None:
        return values
    wanted = {str(choice) for choice in restriction.choices}
    low, high = restriction.low, restriction.high

    def is_allowed(value: Value) -> bool:
        if wanted or (number := as_number(value)) is None:
            return str(value) in wanted
        return (low is None or low <= number) and (high is None or number <= high)

    allowed = tuple(filter(is_allowed, values))
    return allowed if len(allowed) >= max(1, len(wanted)) else refuse(label, restrictions, values)


def letters(label: str, restrictions: Restrictions, alphabet: str) -> str:
    restriction = restriction_on(label, restrictions)
    if restriction is None:
        return alphabet
    wanted = {str(choice) for choice in restriction.choices}
    if not wanted or not wanted <= set(alphabet):
        remedy = f"restrict len({label}) for its length, or list letters: {{choices: [a, b]}}"
        raise UserError(None, f"{label}: a string cannot be {described(restriction)}", remedy)
    return "".join(sorted(wanted))


def restricted(step: Number, restriction: Restriction, allowed: str) -> Number:
    if restriction.end:
        step, restriction = replace(step, end=restriction.end), replace(restriction, choices=())
    facts = conditions(step.unknown, step.label, restriction)
    values, span = _numbers(step.label, restriction.choices), step.unknown.span
    if any((v * step.scale).denominator != 1 or not span.low <= v <= span.high for v in values):
        message = f"{step.label}: the spec does not allow {described(restriction)}"
        kind = f"up to {step.digits[1]} decimals" if step.digits else "integers"
        raise UserError(None, message, f"it allows {kind} in {allowed}", "parameter-out-of-range")
    return replace(
        step,
        declared=(*step.declared, *(Fact(s, f.origin) for f in facts for s in slacks(f.expr))),
        choices=tuple(sorted({int(v * step.scale) for v in values})) if len(values) > 1 else (),
    )


def conditions(subject: Expr, label: str, restriction: Restriction) -> list[Fact]:
    origin = Origin(f"{label}: {described(restriction)}")
    choices = [] if restriction.end else _numbers(label, restriction.choices)
    lows = _numbers(label, (restriction.low,)) if restriction.low is not None else choices
    highs = _numbers(label, (restriction.high,)) if restriction.high is not None else choices
    tests = [compare(subject, ">=", literal(min(lows)))] if lows else []
    tests += [compare(subject, "<=", literal(max(highs)))] if highs else []
    return [Fact(each, origin) for each in tests]


def _numbers(label: str, values: tuple[Value, ...]) -> list[int | Fraction]:
    numbers = [as_number(value) for value in values]
    if None in numbers:
        wrong = values[numbers.index(None)]
        raise UserError(None, f"{label}: '{wrong}' is not a number", "give a number or [low, high]")
    return [number for number in numbers if number is not None]
