"""Pieces of generated code, and the limits of what starters can work out."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from pctool.rendering.starters.shapes import Shape
from pctool.spec.parse.parser import expanded
from pctool.spec.syntax.expressions import Call, Expr

LINE_WIDTH = 100

_FUNCTIONS = {"abs", "all", "any", "count", "gcd", "index", "int", "is_prime", "len", "max", "min"}
_FUNCTIONS |= {"range", "set", "sorted", "sum", "zip"}
_LARGEST_PRIME_TEST = 10**15  # starters test by trial division

# How tightly code binds, loosest first. The three languages agree as far as starters need.
CHOICE, OR, AND, NOT, COMPARISON, SUM, PRODUCT, UNARY, POWER, ATOM = range(10)

# The methods of the starters' own classes for state, where they have other names than the spec's.
METHODS = {"len": "size", "min": "least", "max": "greatest", "size": "size_of", "union": "join"}
METHODS["discard"] = "remove"


@dataclass(frozen=True)
class Code:
    text: str
    shape: Shape
    binding: int = ATOM

    def at_least(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


class UntranslatableError(Exception):
    def __init__(self, expr: Expr) -> None:
        super().__init__(expr.text)
        self.expr = expr


def without_predicate(call: Call) -> Expr:
    """The call itself, or what a predicate's record says that it is the same as."""
    plain = call if call.function in _FUNCTIONS else expanded(call)
    too_large = call.function == "is_prime" and call.args[0].span.high > _LARGEST_PRIME_TEST
    if plain is None or too_large:
        raise UntranslatableError(call)
    return plain


def short_decimal(value: object) -> str | None:
    """The number as a decimal of at most 15 digits: doubles keep all of those apart."""
    if not isinstance(value, int | Fraction) or not -(10**15) < value < 10**15:
        return None
    text = f"{float(value):.15g}"
    return text if Fraction(text) == value else None


def wrapped_call(opening: str, arguments: Sequence[str], closing: str, indent: int) -> str:
    """A call or a signature on one line if it fits, else with a line for each argument."""
    line = f"{opening}{', '.join(arguments)}{closing}"
    if indent + len(line) <= LINE_WIDTH:
        return line
    return f"{opening}\n        " + ",\n        ".join(arguments) + closing
