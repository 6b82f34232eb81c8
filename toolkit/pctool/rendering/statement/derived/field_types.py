"""What a field's type allows, in words."""

from itertools import groupby

from pctool.rendering.statement.derived.formulas import SUM, NoFormula, Scope
from pctool.rendering.statement.derived.prose import code, formula, listed
from pctool.spec.syntax.expressions import Expr
from pctool.spec.syntax.tree import Char, CharSet, Float, OneOf, Scalar, Text, Word

_CLASSES = (
    ("printable ASCII characters and spaces", " ", "~"),
    ("printable ASCII characters other than the space", "!", "~"),
    ("lowercase letters `a` to `z`", "a", "z"),
    ("uppercase letters `A` to `Z`", "A", "Z"),
    ("digits", "0", "9"),
    ("spaces", " ", " "),
)


def describe_values(scope: Scope, names: list[str], scalar: Scalar) -> str:
    subject = listed(f"${name}$" for name in names)
    verb = "are each" if names[1:] else "is"
    if isinstance(scalar, OneOf):
        return f"{subject} {verb} {listed(map(code, scalar.values), 'or')}"
    if isinstance(scalar, Char):
        return f"{subject} {verb} one of the {_alphabet(scalar.charset)}"
    if isinstance(scalar, Word | Text):
        lengths = _between(scope, scalar.low, ", ".join(f"|{n}|" for n in names), scalar.high)
        trimmed = (
            ", with no space at either end" if isinstance(scalar, Text) and scalar.trim else ""
        )
        consist = "consist" if names[1:] else "consists"
        return f"{lengths}, and {subject} {consist} of {_alphabet(scalar.charset)}{trimmed}"
    bounds = _between(scope, scalar.low, ", ".join(names), scalar.high)
    if not isinstance(scalar, Float):
        return bounds
    fewest, most = scalar.min_digits, scalar.max_digits
    digits = f"exactly {most}" if fewest == most else f"{fewest} to {most}"
    return f"{bounds}, with {digits if fewest else f'at most {most}'} digits after the point"


def _between(scope: Scope, low: Expr, middle: str, high: Expr) -> str:
    try:
        least, most = scope.term(low).within(SUM), scope.term(high).within(SUM)
    except NoFormula:
        return f"${middle}$ is between {formula(scope, low)} and {formula(scope, high)}"
    return f"${middle} = {least}$" if least == most else rf"${least} \le {middle} \le {most}$"


def _alphabet(charset: CharSet) -> str:
    rest, names = set(charset.chars), []
    for name, first, last in _CLASSES:
        members = set(map(chr, range(ord(first), ord(last) + 1)))
        if members <= rest:
            names.append(name)
            rest -= members
    others = []
    for _, run in groupby(enumerate(sorted(rest)), lambda pair: ord(pair[1]) - pair[0]):
        shown = [code(c if c.isprintable() else ascii(c)[1:-1]) for _, c in run]
        others += [f"{shown[0]} to {shown[-1]}"] if len(shown) > 3 else shown
    if others:
        names.append(f"{'the ' if names else ''}characters {listed(others)}")
    return listed(names)
