"""Numbers as a statement writes them: exactly, however large."""

import re
from decimal import Decimal
from fractions import Fraction


def digits(value: int) -> str:
    # str() refuses more than 4300 digits.
    return f"{Decimal(value):f}"


def grouped(value: int) -> str:
    return f"{Decimal(value):,f}".replace(",", r"\,") if abs(value) >= 10_000 else str(value)


def decimal(value: Fraction) -> str | None:
    """None if its digits never end."""
    places = value.denominator.bit_length()
    scaled = abs(value) * 10**places
    if scaled.denominator != 1:
        return None
    text = digits(scaled.numerator).rjust(places + 1, "0")
    return f"{'-' * (value < 0)}{text[:-places]}.{text[-places:]}".rstrip("0").rstrip(".")


def as_power(value: int) -> tuple[int, int, int, int] | None:
    """Its factor, base, exponent and remainder, where that is easier to read than its digits."""
    # A number too long to read is better shown as a power even when it is a little off one.
    for rest in (0, -1, *(range(-99, 100) if value >= 10**30 else ())):
        near = value - rest
        if near % 10**5 == 0 and (short := re.fullmatch(r"([1-9]\d{0,5}?)(0+)", digits(near))):
            factor, exponent = int(short[1]), len(short[2])
            if value >= 10**30 or (factor < 10 and not rest) or (factor == 1 and exponent > 7):
                return factor, 10, exponent, rest
        if value >= 2**20 and near.bit_count() == 1:
            return 1, 2, near.bit_length() - 1, rest
    return None


def power_text(value: int, times: str, raised: str) -> str | None:
    """Such as 2 * 10**5, with these signs; `raised` has a place for the exponent."""
    if (power := as_power(value)) is None:
        return None
    factor, base, exponent, rest = power
    text = f"{factor}{times}" * (factor != 1) + f"{base}{raised % exponent}"
    return text + f" {'+' if rest > 0 else '-'} {abs(rest)}" * bool(rest)


def constant_text(value: object, in_formula: bool) -> str:
    """What stands for `{{ NAME }}`."""
    if isinstance(value, Fraction):
        return decimal(value) or f"{digits(value.numerator)}/{digits(value.denominator)}"
    if isinstance(value, list | tuple | set | frozenset):
        items = value if isinstance(value, list | tuple) else sorted(value)
        return ", ".join(constant_text(item, in_formula) for item in items)
    if type(value) is not int:
        return str(value)
    signs = (r" \cdot ", "^{%d}") if in_formula else (" * ", "^%d")
    if abs(value) >= 10**30 and (power := power_text(abs(value), *signs)):
        power = f"({power})" if " " in power else power
        return "-" * (value < 0) + (f"{{{power}}}" if in_formula else power)
    return grouped(value) if in_formula else digits(value)
