"""Text and formulas as LaTeX that needs only amsmath and amssymb, with pdfLaTeX or LuaLaTeX."""

import re
import unicodedata
from collections import Counter
from functools import cache

from pctool.base.resources import TEMPLATES
from pctool.rendering.statement.reading.tex import TEXT, as_mathml, outside_dollars, shown_signs

# What LaTeX's fonts have, in UTF-8: most of the Latin letters, and common punctuation.
_NATIVE = re.compile(
    "(?![ĦħĸĿŀŉŦŧ\u017f\xad\xd7\xf7\xb1\xb5])"
    "[\xa1-\u017e\u0218-\u021b\u2013\u2014\u2018-\u201a\u201c-\u201e\u2020-\u2022\u2026\u2030"
    "\u2039\u203a\u20ac\u2116\u2122]"
)
_ASCII = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    "[": "{[}",
    "]": "{]}",
    "\xa0": "~",
    "\u2010": "-",
    "\u2011": "-",
}
# Pairs that TeX would join into one sign.
_LIGATURE = re.compile("--|,,|<<|>>|[!?\u2018]\u2018|\u2019\u2019|[-\u2013]-|-\u2013")
_MATHS = {
    "\u2212": "-",
    "\u2032": "{}'",
    "\u2033": "{}''",
    "\u2044": "/",
    "\u2215": "/",
    "\u2217": "*",
    "\u2236": ":",
    "≔": ":=",
    "°": r"{}^\circ",
    "·": r"\cdot",
    "\xb5": r"\mu",
    "√": r"\surd",
    "⟦": r"[\![",
    "⟧": r"]\!]",
    "⇒": r"\Rightarrow",
    "⇔": r"\Leftrightarrow",
    "✓": r"\checkmark",
    "■": r"\blacksquare",
    "□": r"\square",
    "●": r"\bullet",
    "○": r"\bigcirc",
}
_STYLES = {"bm": "boldsymbol", "mathscr": "mathcal", "mathds": "mathbb", "mathbbm": "mathbb"}
_TEXT_COMMANDS = (
    r"text(backslash|asciicircum|asciitilde|less|greater|bar|rm|tt|bf|it|sf)|l?dots|q?quad"
    r"|[cdbuvrkHoOlLij]|ss|ae|AE|oe|OE|aa|AA"
)
_ENVIRONMENT = re.compile(r"[pbBvV]?matrix|smallmatrix|cases|array|aligned|gathered")


class NotInLatex(Exception):
    """Its argument is the character or command that LaTeX lacks."""


@cache
def known_commands() -> tuple[str, ...]:
    text = (TEMPLATES / "statement/latex-commands.txt").read_text(encoding="utf-8")
    return tuple(re.sub("#.*", "", text).split())


def script_of(text: str) -> str:
    """Such as CYRILLIC, for a text whose judge must be set up for its alphabet anyway."""
    letters = "".join(filter(str.isalpha, re.findall(r"[^\W\d_]{2,}", text)))
    others = Counter(_script(c) for c in letters if not c.isascii() and not _NATIVE.match(c))
    return others.most_common(1)[0][0] if others.total() > len(letters) / 10 else ""


def _script(letter: str) -> str:
    return unicodedata.name(letter, "UNNAMED").partition(" ")[0]


def text_latex(text: str, script: str) -> str:
    """`script` is the statement's own, as `script_of` gives it."""
    pieces = []
    for position, character in enumerate(text):
        pieces.append(_ASCII.get(character) or _character(character, script, False))
        if _LIGATURE.match(text, position):
            pieces.append(r"\/")
    # TeX skips the spaces after a command's name, so only there the braces can go.
    return re.sub(r"(\\textbackslash)\{\}(?=[a-zA-Z])", r"\1 ", "".join(pieces))


def formula_latex(tex: str, script: str) -> str:
    def in_text(words: str) -> str:
        for command in re.findall(r"\\([a-zA-Z]+)|\\.", words):
            if command and not re.fullmatch(_TEXT_COMMANDS, command):
                raise NotInLatex(f"\\{command}")
        return re.sub(r"\\.|[<>|]|[^\0-\x7f]", lambda m: plain(m[0]), words)

    def plain(sign: str) -> str:
        return sign if sign[0] == "\\" else text_latex(sign, script)

    def piece(found: re.Match[str]) -> str:
        if found[1]:
            words = re.sub(
                r"(?<!\\)\$([^$]*)\$", lambda m: f"${formula_latex(m[1], script)}$", found[2]
            )
            words = outside_dollars(words, in_text)
            if found[1] == r"\texttt":
                words = re.sub("-(?=-)|,(?=,)", r"\g<0>\\/", words)
            return f"{found[1]}{{{words}}}"
        if found[3] and not _ENVIRONMENT.fullmatch(found[3]):
            raise NotInLatex(found[0])
        if found[3] or re.fullmatch(r"\\[ !#$%&,:;>\\_{|}]", found[0]):
            return found[0]
        if found[0][0] == "\\":
            return _command(found[0][1:], script)
        return _character(found[0], script, True)

    pieces = rf"{TEXT}|\\(?:begin|end)\{{([^}}]*)\}}|\\[a-zA-Z]+|\\.|[^\0-\x7f]"
    return re.sub(pieces, piece, tex).strip()


def _command(name: str, script: str) -> str:
    if name in known_commands() or name in _STYLES:
        return f"\\{_STYLES.get(name, name)}"
    # Another package's name for a symbol, such as \lt.
    [sign] = _signs([f"\\{name}"])
    if len(sign) != 1 or not name.isalpha() or sign in "#$%&_{}\\^~":
        raise NotInLatex(f"\\{name}")
    try:
        return f" {_character(sign, script, True)}"
    except NotInLatex:
        raise NotInLatex(f"\\{name}") from None


def _character(character: str, script: str, in_formula: bool) -> str:
    kind = unicodedata.category(character)
    if character.isascii():
        return character
    if kind in ("Zs", "Zl", "Zp", "Cf"):  # spaces of other widths, and hints that show nothing
        return " " * (kind != "Cf")
    is_native = _NATIVE.match(character) or _script(character) == script
    if (in_formula or not is_native) and (maths := _as_maths(character)):
        return f"{maths} " if in_formula else f"${maths}$"
    if not is_native and not script:
        raise NotInLatex(character)
    return rf"\text{{{character}}}" if in_formula else character


def _as_maths(character: str) -> str | None:
    if known := _MATHS.get(character) or _commands_by_sign().get(character):
        return known
    form, plain = unicodedata.decomposition(character), unicodedata.normalize("NFKC", character)
    plain = "".join(_MATHS.get(part, part) for part in plain)
    if not re.fullmatch(r"[-+=()/A-Za-z0-9]+", plain):
        return None
    if form.startswith(("<super>", "<sub>")):
        return f"{{}}{'^' if form.startswith('<super>') else '_'}{{{plain}}}"
    return rf"\mathbb{{{plain}}}" if "DOUBLE-STRUCK" in unicodedata.name(character) else plain


@cache
def _commands_by_sign() -> dict[str, str]:
    """The shortest command for each symbol."""
    commands = [f"\\{name}" for name in sorted(known_commands(), key=len, reverse=True)]
    return dict(zip(_signs(commands), commands, strict=True))


def _signs(commands: list[str]) -> list[str]:
    """What each shows when it stands alone."""
    forms = as_mathml([(command, False) for command in commands])
    return [shown_signs(form or "") for form in forms]
