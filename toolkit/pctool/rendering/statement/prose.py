"""Small pieces of English, as Markdown."""

import re
from collections.abc import Iterable

from pctool.rendering.statement.formulas import NoFormula, Scope
from pctool.spec.expressions import Expr

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def code(text: object) -> str:
    shown = str(text).replace("\n", " ")
    fence = "`" * (max(map(len, re.findall("`+", shown)), default=0) + 1)
    padding = " " if shown.strip() and (shown != shown.strip("` ")) else ""
    return f"{fence}{padding}{shown}{padding}{fence}"


def escaped(text: str) -> str:
    """A setter's remark as Markdown that shows it as typed, its `$math$` and code aside."""
    parts = re.split(r"(\$[^$\s](?:[^$]*[^$\s])?\$|`[^`]+`)", " ".join(text.split()))
    parts[::2] = [re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", part) for part in parts[::2]]
    return "".join(parts)


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def spelt(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def formula(scope: Scope, expr: Expr) -> str:
    try:
        return f"${scope.term(expr).tex}$"
    except NoFormula:
        return as_typed(scope, expr)


def as_typed(scope: Scope, expr: Expr) -> str:
    """The spec's own text, with values for the constants, whose names contestants never see."""
    constants = scope.spec.constants

    def value(word: re.Match[str]) -> str:
        found = constants.get(word[0], word[0])
        return repr(found) if word[0] in constants and isinstance(found, str) else str(found)

    return code(re.sub(r"\"[^\"]*\"|'[^']*'|\w+", value, " ".join(expr.text.split())))
