"""The grammar of a generator's request: `NAME ((type int) (min 1) (max 9))`."""

import math
import re
from contextlib import suppress
from decimal import Decimal

from pctool.base.parameters import Parameter, Value

MARKER = b"TU_PARAM_REQ"

_REQUEST = re.compile(r"\s++([^\s()]++)\s*+\((.*)\)\s*", re.DOTALL)
_ENTRY = re.compile(r"\s*+\(\s*+(\w++)\s*+(?:\(([^()]*+)\)\s*+|([^()]*+))\)\s*+")
_NUMBER = re.compile(r"[+-]?(?:\d{1,400}\.?\d{0,400}|\.\d{1,400})(?:[eE][+-]?\d{1,3})?", re.ASCII)
_KEYS = {"int": {"min", "max", "log"}, "float": {"min", "max", "log"}, "choice": {"choices"}}


class BadRequest(Exception):
    """Its text completes a sentence that begins with the generator's name."""


def parse_request(line: bytes) -> Parameter:
    """`line` is what follows the marker."""
    request = _REQUEST.fullmatch(line.decode(errors="replace"))
    if not request or not request[1].isprintable():
        raise _malformed("expected a name, then a list like ((type int) (min 1) (max 9))")
    name, entries = request[1], _entries(request[2])
    kind = entries.pop("type", "")
    if kind not in _KEYS:
        raise _malformed("its type must be int, float or choice")
    if unknown := sorted(entries.keys() - _KEYS[kind]):
        raise _malformed(f"type {kind} takes no '{unknown[0][:40]}'")
    if kind == "choice":
        choices = tuple(map(_typed, dict.fromkeys(entries.get("choices", "").split())))
        if not choices:
            raise _malformed("it has no choices")
        return Parameter(name, "choice", choices=choices)
    low, high = (_bound(entries, key, kind) for key in ("min", "max"))
    if high < low:
        raise _malformed(f"the range {low}..{high} is empty")
    if entries.get("log", "false") not in ("true", "false"):
        raise _malformed("log must be true or false")
    log = entries.get("log") == "true"
    return Parameter(name, "int" if kind == "int" else "float", low, high, log=log)


def read_reply(parameter: Parameter, reply: str) -> Value:
    """The value of a recorded reply, which must still suit what is asked."""
    with suppress(ValueError):
        if parameter.kind == "choice":
            return parameter.choices[[str(choice) for choice in parameter.choices].index(reply)]
        value = int(reply) if parameter.kind == "int" else float(reply)
        if parameter.low <= value <= parameter.high:
            return value
    raise BadRequest(f"asked for '{parameter.name}', which the recorded {reply!r} does not suit")


def _entries(text: str) -> dict[str, str]:
    entries: dict[str, str] = {}
    position = 0
    while position < len(text):
        entry = _ENTRY.match(text, position)
        if not entry:
            raise _malformed("expected entries like (min 1), with balanced brackets")
        if entry[1] in entries:
            raise _malformed(f"'{entry[1][:40]}' is given twice")
        entries[entry[1]] = (entry[2] or entry[3] or "").strip()
        position = entry.end()
    return entries


def _bound(entries: dict[str, str], key: str, kind: str) -> int | float:
    text = entries.get(key, "")
    if _NUMBER.fullmatch(text) and math.isfinite(float(text)):
        if kind == "float":
            return float(text)
        if (number := Decimal(text)) == int(number):
            return int(number)
    raise _malformed(f"{key} must be {'an integer' if kind == 'int' else 'a finite number'}")


def _typed(word: str) -> Value:
    """A number, if it would be written back just as it came."""
    if _NUMBER.fullmatch(word):
        for kind in (int, float):
            with suppress(ValueError):
                if str(number := kind(word)) == word:
                    return number
    return word


def _malformed(cause: str) -> BadRequest:
    return BadRequest(f"printed a malformed request: {cause}")
