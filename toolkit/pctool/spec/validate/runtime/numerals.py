"""Numbers of any size to and from text. Python's own conversions stop at 4,300 digits."""

from __future__ import annotations

import decimal
from decimal import Decimal
from fractions import Fraction
from typing import Any

_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
# The interpreter's limit can be lowered to 640 digits, and no further.
PLAIN_DIGITS = 600
_PLAIN_BITS = 1900


def parse_integer(text: str) -> int:
    if len(text) <= PLAIN_DIGITS:
        return int(text)
    if text[0] == "-":
        return -parse_integer(text[1:])
    half = len(text) // 2
    shift: int = 10**half
    return parse_integer(text[:-half]) * shift + parse_integer(text[-half:])


def integer_text(value: int) -> str:
    if value.bit_length() <= _PLAIN_BITS:
        return str(value)
    return format(_as_decimal(value), "f")


def _as_decimal(value: int) -> Decimal:
    half = value.bit_length() // 2
    if half <= _PLAIN_BITS:
        return Decimal(value)
    high, low = _as_decimal(value >> half), _as_decimal(value & ((1 << half) - 1))
    return _EXACT.fma(high, _EXACT.power(2, half), low)


def decimal_text(value: Decimal | int) -> str:
    """A `float` field's token: never an exponent, never a negative zero."""
    if isinstance(value, int):
        return integer_text(value)
    return format(value if value else value.copy_abs(), "f")


def brief(value: Any) -> str:
    """A value as a message shows it: short, and with nothing that a terminal would obey."""
    if isinstance(value, str):
        shown = repr(value[:40]).replace("\\udc", "\\x")
        return shown + ("..." if len(value) > 40 else "")
    if isinstance(value, tuple):
        return f"({', '.join(map(brief, value))})"
    if isinstance(value, Fraction):
        return _brief_fraction(value)
    if isinstance(value, int) and value.bit_length() > 20_000:
        digits = int(value.bit_length() * 0.30103)
        return f"a {'negative ' * (value < 0)}number of about {digits} digits"
    return shorten(decimal_text(value))


def _brief_fraction(value: Fraction) -> str:
    places = next((n for n in range(31) if 10**n % value.denominator == 0), None)
    if places is None or value.numerator.bit_length() > _PLAIN_BITS:
        return f"{brief(value.numerator)}/{brief(value.denominator)}"
    return shorten(decimal_text(_EXACT.scaleb(Decimal(int(value * 10**places)), -places)))


def shorten(number: str) -> str:
    if len(number) <= 40:
        return number
    return f"{number[:15]}...{number[-15:]} ({len(number)} characters)"
