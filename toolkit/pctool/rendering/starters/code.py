"""Pieces of generated code, and the limits of what starters can work out."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from pctool.rendering.starters.shapes import Shape
from pctool.spec.syntax.expressions import Expr

LINE_WIDTH = 100

_FUNCTIONS = frozenset(
    (
        "abs",
        "all",
        "any",
        "count",
        "gcd",
        "len",
        "max",
        "min",
        "range",
        "set",
        "sorted",
        "sum",
        "zip",
    )
) | {"distinct", "increasing", "is_prime", "nondecreasing", "permutation"}
_LARGEST_PRIME_TEST = 10**15  # starters test by trial division

# How tightly code binds, loosest first. The three languages agree as far as starters need.
CHOICE, OR, AND, NOT, COMPARISON, SUM, PRODUCT, UNARY, POWER, ATOM = range(10)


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


def check_call(expr: Expr) -> None:
    """Refuses the predicates on graphs, points and patterns, which are for asserts."""
    too_large = expr.value == "is_prime" and expr.args[0].span.high > _LARGEST_PRIME_TEST
    if expr.value not in _FUNCTIONS or too_large:
        raise UntranslatableError(expr)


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
