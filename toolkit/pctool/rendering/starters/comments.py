"""The stub's documentation, and keeping a setter's text inside the comment that holds it."""

import re
import textwrap
import unicodedata
from itertools import groupby

from pctool.contest.stub import Returns
from pctool.rendering.starters.code import short_decimal
from pctool.rendering.starters.layout import Layout
from pctool.spec.syntax.expressions import Expr
from pctool.spec.syntax.tree import Char, Field, Float, Int, OneOf, Scalar, Spec

_WIDTH = 88
_ASCII_SPELLINGS = str.maketrans(
    {
        "\N{LESS-THAN OR EQUAL TO}": "<=",
        "\N{GREATER-THAN OR EQUAL TO}": ">=",
        "\N{NOT EQUAL TO}": "!=",
        "\N{MULTIPLICATION SIGN}": "x",
        "\N{MINUS SIGN}": "-",
        "\N{EN DASH}": "-",
        "\N{EM DASH}": "-",
        "\N{LEFT SINGLE QUOTATION MARK}": "'",
        "\N{RIGHT SINGLE QUOTATION MARK}": "'",
        "\N{LEFT DOUBLE QUOTATION MARK}": '"',
        "\N{RIGHT DOUBLE QUOTATION MARK}": '"',
    }
)


def documentation(layout: Layout, identifiers: dict[str, str], returns: Returns) -> list[str]:
    """The lines below the title, with an empty one before each paragraph."""
    parameters = [
        line
        for about, group in groupby(layout.parameters, lambda name: _about(layout, name))
        for line in _wrap(f"{', '.join(identifiers[name] for name in group)}: {about}", "    ")
    ]
    notes = ["Called once for each case."] if layout.spec.cases else []
    if any(field.conditional for field in layout.spec.fields):
        notes.append("A value that the input leaves out is zero or empty.")
    paragraphs = (parameters, _wrap(" ".join([*notes, _result(returns)])))
    return [line for paragraph in paragraphs if paragraph for line in ("", *paragraph)]


def one_line(text: str) -> str:
    """Printable characters only, and nothing that could pass for the dividing line."""
    words = "".join(c if c.isprintable() else " " for c in text).split()
    return " ".join(words).replace("DO NOT EDIT", "do not edit")


def in_docstring(line: str) -> str:
    return re.sub(r'"(?=")', r'\\"', line.replace("\\", "\\\\"))


def in_cpp_comment(line: str) -> str:
    # A backslash at the end, or its trigraph, would take the next line into the comment.
    return f"{line} ." if line.endswith(("\\", "??/")) else line


def in_java_comment(line: str) -> str:
    # javac obeys \u even in a comment, and before version 18 it reads files in the locale's
    # encoding, which may be ASCII.
    spelt = unicodedata.normalize("NFKD", line.translate(_ASCII_SPELLINGS))
    spelt = "".join(c for c in spelt if not unicodedata.combining(c))
    spelt = re.sub(r"\\(?=u|[^\0-\x7f])", r"\\ ", spelt)
    return unicode_escaped(spelt).replace("DO NOT EDIT", "do not edit")


def unicode_escaped(text: str) -> str:
    """The text with Java's \\u escapes for all that is not ASCII."""
    return re.sub(
        r"[^\0-\x7f]",
        lambda found: "\\u" + found[0].encode("utf-16-be").hex(" ", 2).replace(" ", "\\u"),
        text,
    )


def _wrap(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(one_line(text), _WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _about(layout: Layout, name: str) -> str:
    """The setter's comment; failing that, what the field's type says."""
    fields = layout.spec.declarations(name)
    if comments := dict.fromkeys(field.about for field in fields if field.about):
        return "; or ".join(comments)
    meanings = dict.fromkeys(_meaning(field, layout.spec) for field in fields)
    depth = layout.shapes[name].depth
    lists = f"a list{' of lists' * (depth - 1)}; each item is " if depth else ""
    return lists + "; or ".join(meanings)


def _meaning(field: Field, spec: Spec) -> str:
    if field.member_of and field.member_of.names:  # its type only encloses the members
        return f"a member of {_bound(field.member_of, spec)}"
    return ", then ".join(_describe(scalar, spec) for scalar in field.scalars)


def _describe(scalar: Scalar, spec: Spec) -> str:
    if isinstance(scalar, OneOf):
        return " or ".join(map(str, scalar.values))
    if isinstance(scalar, Char):
        return f"a character in [{scalar.charset.text}]"
    low, high = _bound(scalar.low, spec), _bound(scalar.high, spec)
    if isinstance(scalar, Int | Float):
        return f"{'an integer' if isinstance(scalar, Int) else 'a number'} from {low} to {high}"
    length = low if low == high else f"{low} to {high}"
    return f"a string of {length} characters in [{scalar.charset.text}]"


def _bound(bound: Expr, spec: Spec) -> str:
    """The bound as written, with numbers for the constants, which contestants never see."""

    def spelt(found: re.Match[str]) -> str:
        value = spec.constants.get(found[0])
        return short_decimal(value) or (
            str(value) if isinstance(value, int) and abs(value) < 10**30 else found[0]
        )

    return re.sub(r"\w+", spelt, bound.text)


def _result(returns: Returns) -> str:
    if returns.scalar is None:
        return f"Prints {returns.about.rstrip('.') or 'the answer'}."
    result = f"Returns {returns.about.rstrip('.') or 'the answer'}."
    return f"{result} True prints as YES, and false as NO." if returns.scalar == "bool" else result
