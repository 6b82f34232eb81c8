"""What is taken out of a statement before Markdown is parsed: comments, formulas and some signs.

Markdown finds paragraphs and table cells first, so it would cut a comment at a blank line and a
formula at a bar.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from pctool.base.errors import UserError
from pctool.rendering.statement.reading.place import Typed

_SAME_PARAGRAPH = r"\n(?![ \t>]*(?:\n|\Z))"
_CODE = rf"""
    (?P<fence>^[ \t>]*+(?:(?:[-+*]|\d+[.)])[ \t]+)?(?P<marks>`{{3,}}+(?!.*`)|~{{3,}}+).*\n
        (?:(?![ \t>]*(?P=marks)).*\n)*+[ \t>]*(?P=marks)[`~]*[ \t]*$)
    | (?P<span>(?P<ticks>`++)
        (?:[^`\n] | (?!(?P=ticks)(?!`))`++ | {_SAME_PARAGRAPH}(?![ \t]*(?:<!|\||\#|[-+*]\ )))
        {{1,2000}}+(?P=ticks)(?!`))
    | `+
"""
# An editor may have turned the two hyphens into a dash.
_OPENING, _CLOSING = r"<!(?:--|[\u2013\u2014])", r"(?:--!?|[\u2013\u2014])>"
_COMMENTS = re.compile(
    rf"""{_CODE} | \\[!-~]
    | (?P<comment>{_OPENING})
    | (?P<idiom>^[ \t>]*+\[[^\[\]\n]*\]:[ \t]*(?:\#|<>)(?=\s|\Z)[ \t]*
        (?:\((?:[^()]|\([^()]*\))*+\) | "[^"]*+")?.*)
    """,
    re.VERBOSE | re.MULTILINE,
)
_WORDS = r"\\(?:text\w*|mbox)\{[^{}\n]*\}"  # which may hold a formula of their own
_INSIDE_DOLLARS = rf"(?:{_WORDS} | \\[\s\S] | [^$\\\n] | {_SAME_PARAGRAPH})++"
_INSIDE_BRACKETS = rf"(?:\\[^][()] | [^\\\n] | {_SAME_PARAGRAPH})++"
_PIECES = re.compile(
    rf"""{_CODE}
    | \$\$\$(?P<tripled>{_INSIDE_DOLLARS})\$\$\$
    | ^\$\$[ \t]*\n(?P<spaced>(?:[^$\n`]*\n){{1,60}}+)\$\$[ \t]*$
    | \$\$(?P<display>{_INSIDE_DOLLARS})\$\$
    | \$(?P<inline>{_INSIDE_DOLLARS})\$
    | \\\((?P<round>{_INSIDE_BRACKETS})\\\)
    | \\\[(?P<square>{_INSIDE_BRACKETS})\\\]
    | (?P<environment>\\begin\{{(?P<name>(?:align|gather|equation)\*?)\}}
        (?:(?!\\(?:begin|end)\{{(?P=name)\}})[\s\S])++\\end\{{(?P=name)\}})
    | (?P<autolink><(?:https?://|mailto:)[^\s<>]*> | <[\w.+-]+@[\w.-]+> | \]\(<[^<>\n]*>)
    | (?P<sign>(?P<quote>['"])(?:\*+|_+|\\)(?P=quote) | \u2018[*_]\u2019 | \u201c[*_]\u201d
        | < | \[(?=\^) | [\ue000\ue001])
    | \\[!-~]
    """,
    re.VERBOSE | re.MULTILINE,
)
_COMMAND = r"(?<!\\)\\[a-zA-Z]"


@dataclass(frozen=True)
class Formula:
    typed: str  # with its delimiters
    tex: str
    is_display: bool


def without_comments(typed: Typed) -> str:
    """Between backticks or fences, a comment's marks are ordinary text."""
    text, kept, done, position = typed.text, [], 0, 0
    while found := _COMMENTS.search(text, position):
        start, position = found.span()
        if found["comment"]:
            position = _comment_end(typed, found)
        elif not found["idiom"]:
            continue
        # Its line or its spaces would end a table, break a line or indent a paragraph.
        before = text[done:start].rstrip(" \t")
        edge = done + len(before)
        after = re.compile(r"[ \t]*(\n?)").match(text, position)
        if after and text[edge - 1 : edge] in ("", "\n"):
            start, position = (edge if after[1] else start), after.end()
        elif after and after[0]:
            start = edge
        kept.append(text[done:start])
        done = position
    return "".join([*kept, text[done:]])


def _comment_end(typed: Typed, opening: re.Match[str]) -> int:
    """Comments nest, as they do once a passage with a remark in it is commented out."""
    depth = 1
    for mark in re.compile(f"({_OPENING})|{_CLOSING}").finditer(typed.text, opening.end()):
        depth += 1 if mark[1] else -1
        if not depth:
            return mark.end()
    remedy = "end each <!-- with a -->, or put it between backticks to show it"
    raise UserError(typed.at(opening.start()), "this comment never ends", remedy, "open-comment")


def with_pieces_held(text: str, hold: Callable[[Formula | str], str]) -> str:
    """Replaces each formula, and each sign that Markdown would misread, by what `hold` gives."""
    kept, done, position = [], 0, 0
    while found := _PIECES.search(text, position):
        start, position = found.span()
        if formula := _formula(found):
            held = hold(formula)
        elif found["sign"]:
            held = hold(found[0])
        elif found["span"]:
            held = re.sub(r"(?<!\\)\||[\ue000\ue001]", lambda sign: hold(sign[0]), found[0])
        else:
            if found["inline"] or found["square"]:
                position = start + 1 + bool(found["square"])
            continue
        kept += [text[done:start], held]
        done = position
    return "".join([*kept, text[done:]])


def _formula(found: re.Match[str]) -> Formula | None:
    kinds = ("inline", "round", "tripled", "display", "spaced", "square", "environment")
    kind = next((kind for kind in kinds if found[kind]), None)
    if kind is None or not found[kind].strip():
        return None
    tex, text = found[kind], found.string
    before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
    after = text[found.end() : found.end() + 1]
    if kind == "inline" and _is_money(tex, after):
        return None
    if kind == "square" and _is_plain_brackets(tex, before, after):
        return None
    if before.lstrip().startswith(">"):
        tex = re.sub(r"\n[ \t>]*", "\n", tex)
    return Formula(found[0], tex, kind in kinds[3:])


def _is_money(tex: str, after: str) -> bool:
    """As in `$5 or $6` and `$5-$6`."""
    if tex != tex.strip():
        return not re.search(_COMMAND, tex) or (tex[0].isdigit() and after.isdigit())
    return tex[0].isdigit() and after.isdigit()


def _is_plain_brackets(tex: str, before: str, after: str) -> bool:
    r"""`\[` is also Markdown's escape for a bracket, as in `a\[i\]` and `\[1, n\]`."""
    if "$" in tex.replace(r"\$", ""):
        return True
    if (tex[0].isspace() and tex[-1].isspace()) or re.search(_COMMAND, tex):
        return False
    if re.search(r"(\w|\\\])\Z", before, re.ASCII) or "," in tex:
        return True
    stands_alone = not before.strip() and after in ("", "\n")
    return not (stands_alone or re.search(r"(?<!\\)[=^_+<>]", tex))
