"""Small pieces of English, as Markdown."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from pctool.rendering.statement.formulas import NoFormula, Scope
from pctool.spec.syntax.expressions import Expr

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
        if word[0] not in constants:
            return word[0]
        text = _constant(constants[word[0]])
        is_base = word.string[word.end() :].lstrip().startswith("**")
        return f"({text})" if is_base and text.startswith("-") else text

    return code(re.sub(r"\"[^\"]*\"|'[^']*'|\w+", value, " ".join(expr.text.split())))


def _constant(value: object) -> str:
    if isinstance(value, Fraction):
        decimal = Decimal(value.numerator) / value.denominator
        return f"{decimal:f}" if decimal == value else f"({value})"
    if isinstance(value, list):
        return f"[{', '.join(map(_constant, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_constant, value))}{',' * (len(value) == 1)})"
    if isinstance(value, set | frozenset) and value:
        # Sorted, as a set of strings has another order in each process.
        return f"{{{', '.join(map(_constant, sorted(value)))}}}"
    return repr(value)
