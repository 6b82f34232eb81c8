"""Reading the values of another tool's settings, which may be of any type."""

import math
from collections.abc import Mapping
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.contest.config.yaml_file import load_yaml
from pctool.formats.imports.source import Source


def yaml_values(source: Source, path: Path) -> dict[str, object]:
    return load_yaml(path).values if source.holds(path) else {}


def mapping(value: object) -> Mapping[str, object]:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def words(value: object) -> list[str]:
    """A list of words, or a line of them."""
    return value.split() if isinstance(value, str) else [str(item) for item in items(value)]


def text(value: object) -> str | None:
    """A name, a mapping with a name, or a list of either, on one line."""
    names = (mapping(item).get("name") if isinstance(item, dict) else item for item in items(value))
    return ", ".join(" ".join(str(name).split()) for name in names if name is not None) or None


def number(value: object, what: str, path: Path) -> int | float:
    try:
        parsed = float(str(value))
    except ValueError:
        parsed = math.nan
    if not math.isfinite(parsed):
        message = f"{what} is {value!r:.60}, which is not a number"
        raise UserError(Location(path), message, "correct it in a copy, and import that")
    return int(parsed) if parsed.is_integer() else parsed
