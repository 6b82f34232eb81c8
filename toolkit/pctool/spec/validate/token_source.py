"""Source for the runtime's token objects, and for testing a value against its type's bounds."""

from itertools import groupby

from pctool.spec.syntax.source import excerpt
from pctool.spec.syntax.tree import Char, Field, FieldType, Float, Int, OneOf, Ranged, Text, Word
from pctool.spec.validate.emit import Emitter, literal_source
from pctool.spec.validate.runtime.numerals import integer_text


def define_token(emit: Emitter, field: Field, position: int = 0, last: bool = False) -> str:
    """`position` is within an array's element. `last` is whether the token ends its line."""
    name, scalar = field.name, field.scalars[position]
    if isinstance(scalar, OneOf):
        entries = [
            f"{value if isinstance(value, str) else integer_text(value)!a}: {literal_source(value)}"
            for value in scalar.values
        ]
        return emit.define(f"ChoiceToken({name!a}, {{{', '.join(entries)}}})")
    sources = [] if isinstance(scalar, Char) else [scalar.low.text, scalar.high.text]
    head = f"{name!a}, {list(map(excerpt, sources))!a}"
    if isinstance(scalar, Int):
        return emit.define(f"IntegerToken({head})")
    if isinstance(scalar, Float):
        return emit.define(f"DecimalToken({head}, {scalar.min_digits}, {scalar.max_digits})")
    details = (
        type(scalar).__name__.lower(),
        _class_members(scalar.charset.chars),
        scalar.charset.text,
        last and not isinstance(scalar, Char) and scalar.span.low <= 0,
        isinstance(scalar, Text) and scalar.trim,
    )
    return emit.define(f"StringToken({head}, {', '.join(map(ascii, details))})")


def _class_members(chars: str) -> str:
    def spelt(char: str) -> str:
        return char if char.isalnum() or not char.isascii() else f"\\x{ord(char):02x}"

    runs = groupby(enumerate(chars), lambda pair: ord(pair[1]) - pair[0])
    ends = [[spelt(char) for _, char in run] for _, run in runs]
    return "".join(run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in ends)


def bounds_source(emit: Emitter, scalar: FieldType) -> str:
    return f"{emit(scalar.low)}, {emit(scalar.high)}" if isinstance(scalar, Ranged) else "0, 0"


def conversion(scalar: FieldType, token: str, text: str) -> str:
    """The value of text that matches the token's pattern."""
    if isinstance(scalar, OneOf):
        return f"{token}.values[{text}]"
    return {Int: "int({})", Float: "Decimal({})"}.get(type(scalar), "{}").format(text)


def bounds_test(emit: Emitter, scalar: FieldType, value: str) -> str:
    if not isinstance(scalar, Ranged):
        return f"{value} is not None"
    measure = f"len({value})" if isinstance(scalar, Word | Text) else value
    return f"{emit(scalar.low)} <= {measure} <= {emit(scalar.high)}"
