"""The numbers that a source mentions: its block sizes, thresholds and moduli."""

import re

_COMMENT = re.compile(rb"/\*.*?\*/|^\s*(?://|#(?!\s*define))[^\n]*", re.DOTALL | re.MULTILINE)
_NUMBER = re.compile(
    rb"(?<![\w.])(?:(?P<base>\d{1,4})[uUlL]*\s*(?P<sign><<|\*\*)\s*(?P<power>\d{1,2})\b"
    rb"|(?P<mantissa>\d{1,4})[eE]\+?(?P<exponent>\d{1,2})\b(?:\s*\+\s*(?P<plus>\d{1,4})\b)?"
    rb"|0[xX](?P<hex>[0-9a-fA-F]{1,32})"
    rb"|(?P<plain>\d(?:[_']?\d){0,38})(?![.\d]))"
)
_SHIFT = re.compile(rb"(?:>>|<<)=?\s*(\d{1,2})\b")


def constants_in(source: bytes) -> set[int]:
    code = _COMMENT.sub(b"", source)
    written = {_value(found) for found in _NUMBER.finditer(code)}
    return {n for n in written | {1 << int(bits) for bits in _SHIFT.findall(code)} if n > 2}


def _value(found: re.Match[bytes]) -> int:
    if found["base"]:
        base, power = int(found["base"]), int(found["power"])
        return base << power if found["sign"] == b"<<" else int(base**power)
    if found["mantissa"]:
        return int(int(found["mantissa"]) * 10 ** int(found["exponent"])) + int(found["plus"] or 0)
    if found["hex"]:
        return int(found["hex"], 16)
    return int(re.sub(rb"[_']", b"", found["plain"]))
