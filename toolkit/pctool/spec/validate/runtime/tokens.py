"""The kinds of token. Each can be read two ways.

`parse` takes one token, is the definition, and words the error. `pattern`, `convert` and `within`
take thousands at once. They may turn down a valid token, which then goes to `parse`, but they
never accept an invalid one.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from pctool.spec.validate.runtime.numerals import PLAIN_DIGITS, brief, parse_integer, shorten

_NUMERAL = re.compile(r"([-+]?)([0-9]+)(?:\.([0-9]+))?").fullmatch
_MORE_DIGITS = f"[0-9]{{0,{PLAIN_DIGITS - 2}}}"
_CHARACTER_NAMES = {
    "": "the end of the file",
    "\n": "the end of the line",
    " ": "a space",
    "\t": "a tab",
    "\r": "a carriage return (lines must end with LF, not CRLF)",
    "\ufeff": "a byte-order mark",
    "\xa0": "a no-break space",
}


def name_of_character(char: str) -> str:
    if "\udc80" <= char <= "\udcff":
        return f"the byte 0x{ord(char) - 0xDC00:02X}, which is not UTF-8"
    return _CHARACTER_NAMES.get(char) or repr(char)


def bound_text(source: str, value: Any) -> str:
    """Such as `MAX_N = 200000`, or `5` where that is all that the spec says."""
    shown = brief(value)
    return shown if source.replace("_", "") == shown else f"{source} = {shown}"


class Mismatch(Exception):
    def __init__(self, message: str, offset: int = 0) -> None:
        self.message = message
        self.offset = offset


class Token:
    pattern: str
    expected: str
    is_integer = False
    may_be_empty = False
    takes_line = False

    def __init__(self, name: str, sources: Sequence[str] = ()) -> None:
        self.name = name
        self.sources = sources  # of the two bounds

    def parse(self, token: str, low: Any, high: Any) -> Any:
        raise NotImplementedError

    def convert(self, tokens: list[str]) -> list[Any]:
        return tokens

    def within(self, values: list[Any], low: Any, high: Any) -> bool:
        return bool(low <= min(values) and max(values) <= high)

    def hold(self, value: Any, low: Any, high: Any, shown: str) -> None:
        if low <= value <= high:
            return
        lower, upper = bound_text(self.sources[0], low), bound_text(self.sources[1], high)
        if low > high:
            raise Mismatch(f"no value can be valid: the range from {lower} to {upper} is empty")
        if value < low:
            raise Mismatch(f"{shown} is below the lower bound {lower}")
        raise Mismatch(f"{shown} is above the upper bound {upper}")


class IntegerToken(Token):
    pattern = f"(?:-?[1-9]{_MORE_DIGITS}|0)"
    expected = "an integer"
    is_integer = True

    def convert(self, tokens: list[str]) -> list[Any]:
        return list(map(int, tokens))

    def parse(self, token: str, low: Any, high: Any) -> Any:
        if self.decimals(token, low, high):
            raise Mismatch(f"expected an integer, found {brief(token)}")
        value = parse_integer(token)
        self.hold(value, low, high, shorten(token))
        return value

    def decimals(self, token: str, low: Any, high: Any) -> int:
        """Check how a number is spelt, and count the digits after its point."""
        numeral = _NUMERAL(token)
        if not numeral:
            raise Mismatch(f"expected {self.expected}, found {brief(token)}")
        sign, whole, fraction = numeral.groups("")
        if sign == "+":
            raise Mismatch(f"{brief(token)} has a plus sign")
        if whole[0] == "0" and len(whole) > 1:
            raise Mismatch(f"{brief(token)} has a leading zero")
        if sign and whole == "0" and not fraction.strip("0"):
            raise Mismatch(f"{brief(token)} is a negative zero")
        # Converting a numeral far longer than both bounds would only waste time.
        beyond = int(max(abs(low), abs(high))) + 1
        if len(whole) > beyond.bit_length() // 3 + 2:
            self.hold(-beyond if sign else beyond, low, high, shorten(token))
        return len(fraction)


class DecimalToken(IntegerToken):
    expected = "a decimal number"
    is_integer = False

    def __init__(self, name: str, sources: Sequence[str], fewest: int, most: int) -> None:
        super().__init__(name, sources)
        self.fewest, self.most = fewest, most
        fraction = rf"(?:\.[0-9]{{{max(fewest, 1)},{most}}}){'' if fewest else '?'}" if most else ""
        self.pattern = rf"(?:-(?=[0.]*[1-9]))?(?:[1-9]{_MORE_DIGITS}|0){fraction}"

    def convert(self, tokens: list[str]) -> list[Any]:
        return list(map(Decimal, tokens))

    def parse(self, token: str, low: Any, high: Any) -> Any:
        places = self.decimals(token, low, high)
        if not self.fewest <= places <= self.most:
            rule = f"at most {self.most}" if places > self.most else f"at least {self.fewest}"
            raise Mismatch(
                f"{shorten(token)} must have {rule} digits after the point, not {places}"
            )
        value = Decimal(token)
        self.hold(value, low, high, shorten(token))
        return value


class StringToken(Token):
    """A `char`, `word` or `text`. `members` is the inside of a regex's character class."""

    def __init__(
        self,
        name: str,
        sources: Sequence[str],
        kind: str,
        members: str,
        written: str,
        may_be_empty: bool,
        trim: bool,
    ) -> None:
        super().__init__(name, sources)
        self.kind, self.written, self.trim = kind, written, trim
        self.expected = {"char": "a character", "word": "a word", "text": "text"}[kind]
        self.may_be_empty = may_be_empty
        self.takes_line = kind == "text"
        self.stranger = re.compile(f"[^{members}]").search
        self.pattern = f"[{members}]" + ("" if kind == "char" else "*" if may_be_empty else "+")
        if trim:
            self.pattern = f"(?! ){self.pattern}(?<! )"

    def within(self, values: list[Any], low: Any, high: Any) -> bool:
        return self.kind == "char" or super().within(list(map(len, values)), low, high)

    def parse(self, token: str, low: Any, high: Any) -> Any:
        stranger = self.stranger(token)
        if stranger:
            message = f"{name_of_character(stranger[0])} is not in the set {self.written!r}"
            raise Mismatch(message, stranger.start())
        if self.trim and token[:1] == " ":
            raise Mismatch("the text begins with a space")
        if self.trim and token[-1:] == " ":
            raise Mismatch("the text ends with a space", len(token.rstrip(" ")))
        if self.kind != "char":
            self.hold(len(token), low, high, f"the length {len(token)}")
        elif len(token) > 1:
            raise Mismatch(f"expected one character, found {brief(token)}", 1)
        return token


class ChoiceToken(Token):
    def __init__(self, name: str, values: dict[str, Any]) -> None:
        super().__init__(name)
        self.values = values
        self.is_integer = all(isinstance(v, int) and abs(v) < 1 << 64 for v in values.values())
        shown = [brief(value) for value in list(values.values())[:12]]
        self.expected = "one of " + ", ".join(shown) + (", ..." if len(values) > 12 else "")
        self.pattern = f"(?:{'|'.join(map(re.escape, values))})"

    def convert(self, tokens: list[str]) -> list[Any]:
        return list(map(self.values.__getitem__, tokens))

    def within(self, values: list[Any], low: Any, high: Any) -> bool:
        return True

    def parse(self, token: str, low: Any, high: Any) -> Any:
        if token not in self.values:
            raise Mismatch(f"expected {self.expected}, found {brief(token)}")
        return self.values[token]
