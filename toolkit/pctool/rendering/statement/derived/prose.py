"""Small pieces of English, as Markdown."""

import re
from collections.abc import Iterable
from fractions import Fraction

from pctool.rendering.statement.derived.formulas import NoFormula, Scope
from pctool.rendering.statement.derived.numbers import decimal, digits, power_text
from pctool.spec.syntax.expressions import Expr

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def code(text: object) -> str:
    shown = str(text).replace("\n", " ")
    fence = "`" * (max(map(len, re.findall("`+", shown)), default=0) + 1)
    padding = " " if shown.strip() and (shown != shown.strip("` ")) else ""
    return f"{fence}{padding}{shown}{padding}{fence}"


def escaped(text: str) -> str:
    """A setter's remark as Markdown that shows it as typed, its `$math$` and code aside."""
    text = re.sub(r"(?s)(`[^`]+`)|<!--.*?(?:-->|\Z)", lambda found: found[1] or "", text)
    parts = re.split(r"(\$[^$\s](?:[^$]*[^$\s])?\$|`[^`]+`)", " ".join(text.split()))
    # An escaped bracket could start a formula.
    signs = r"([!-'*-/:-@\\^-`{-~])"
    parts[::2] = [re.sub(signs, r"\\\1", part).replace("[", "&#91;") for part in parts[::2]]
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
        return decimal(value) or f"({_constant(value.numerator)}/{_constant(value.denominator)})"
    if type(value) is int:
        power = power_text(abs(value), " * ", "**%d") if abs(value) >= 10**30 else None
        return f"({'-' * (value < 0)}({power}))" if power else digits(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_constant, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_constant, value))}{',' * (len(value) == 1)})"
    if isinstance(value, set | frozenset) and value:
        # Sorted, as a set of strings has another order in each process.
        return f"{{{', '.join(map(_constant, sorted(value)))}}}"
    return repr(value)
