"""The line that parts a contestant's code from the generated code below it."""

import re
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location, UserError

MARKER = "---------- DO NOT EDIT BELOW THIS LINE ----------"
_DIVIDER = re.compile(r"^[ \t]*(?:#|//)[- \t]*DO NOT EDIT BELOW THIS LINE", re.MULTILINE)
_EMPTY_STUB = re.compile(
    r"Write your solution here\.\s*"
    r'(return (0|0\.0|""|[Ff]alse|\[\]|\{\}|new \w+\[0\](\[\])*);?)?\s*(\}\s*){0,2}\Z'
)


@dataclass(frozen=True)
class Starter:
    filename: str
    text: str


def has_divider(source: str) -> bool:
    return _DIVIDER.search(source) is not None


def holds_work(source: str) -> bool:
    """False for a starter, of any spec, whose stub nobody has filled in."""
    return _EMPTY_STUB.search(source[: _divider_offset(source)]) is None


def editable_lines(source: str) -> range:
    """The numbers, from 1, of the lines above the divider; all lines of a file without one."""
    above = source[: _divider_offset(source)]
    return range(1, above.removesuffix("\n").count("\n") + 2 if above else 1)


def refresh(existing_text: str, starter: Starter, path: Path | None = None) -> str:
    """`existing_text` with the starter's generated part in place of its own."""
    if not has_divider(existing_text):
        raise UserError(
            Location(path or Path(starter.filename)),
            "has no DO NOT EDIT line, so its generated part can't be told from the solution",
            "write a new starter with `pctool templates`, and move the solution into it",
        )
    generated = starter.text[_divider_offset(starter.text) :]
    if "\r\n" in existing_text:
        generated = generated.replace("\n", "\r\n")
    return existing_text[: _divider_offset(existing_text)] + generated


def _divider_offset(source: str) -> int:
    # The last one, so that a copy in the contestant's part never costs them their code.
    return max((found.start() for found in _DIVIDER.finditer(source)), default=len(source))
