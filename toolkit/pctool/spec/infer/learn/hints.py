"""The numbers that are worth trying as a bound, and those that look like one."""

from pctool.spec.infer.form import HIGH, LOW, Field
from pctool.spec.infer.learn.probing import Prober
from pctool.spec.validate.runtime.meter import Meter

ENDLESS = 10**1100
LONGEST = 2_000_001  # characters


def ceiling_of(one: Field) -> int:
    return ENDLESS if one.kind in ("int", "real") else LONGEST


def is_open(prober: Prober, one: Field, size: int) -> bool:
    """Whether the validator sets no bound, or only that of the type that it reads into."""
    is_type_limit = abs(size) + size % 2 in (2**31, 2**32, 2**63, 2**64)
    return abs(size) >= ceiling_of(one) or (is_type_limit and not is_named(prober, one, size))


def hints_for(prober: Prober, one: Field, side: int) -> set[int]:
    """Times the side, so that greater is further."""
    unit = 10 ** one.digits[1]
    numbers = {number * unit for number in prober.hints.numbers | {0, 1}}
    seen = (token for case in prober.cases for token in prober.form.tokens(one, case))
    if side == HIGH and one in prober.form.sizes and all(_is_prime(int(token)) for token in seen):
        below = (filter(_is_prime, range(number, 1, -1)) for number in numbers if number < 10**19)
        numbers |= {next(primes, 2) for primes in below}
    return numbers | {-number for number in numbers} if side == LOW else numbers


def _is_prime(number: int) -> bool:
    return number < 10**19 and Meter().is_prime(number)


def is_named(prober: Prober, one: Field, size: int) -> bool:
    """Whether a validator's source has about this number, or it is one that a setter would pick."""
    hints = {number * 10 ** one.digits[1] for number in prober.hints.numbers}
    is_round = len(str(abs(size)).rstrip("0")) == 1 and abs(size) >= 100 * 10 ** one.digits[1]
    return (
        is_round
        or any(abs(size) + gap in hints for gap in (-1, 0, 1))
        or abs(size) <= 2
        or abs(size) == 10 ** one.digits[1]
    )


def named_beyond(prober: Prober, one: Field, side: int, size: int) -> int:
    """A search that stops at an odd place has met some other rule, so the bound lies further."""
    if is_named(prober, one, size):
        return size
    further = (hint for hint in hints_for(prober, one, side) if hint > side * size)
    return side * min(further, default=side * size)
