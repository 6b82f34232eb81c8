"""A typed formula as TeX that LaTeX, MathJax and pandoc all read alike, and as MathML."""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence

from pctool.base.errors import Location, UserError
from pctool.rendering.statement import pandoc
from pctool.rendering.statement.pandoc import node

# A command whose argument is words, then that argument.
TEXT = r"(\\(?:text(?:rm|tt|bf|it|sf|normal)?|mbox))\s*\{((?:\\.|[^\\{}]|\{[^{}]*\})*+)\}"
# What pandoc's maths parser passes over unread, and TeX would run or refuse.
_UNREAD = re.compile(
    r"\^\^|@\{|\\(label|tag|hyperref|color|textcolor|phantom|(re)?newcommand|providecommand"
    r"|DeclareMathOperator|(re)?newenvironment)(?![a-zA-Z])"
)
_INNER_ENVIRONMENTS = {"align": "aligned", "split": "aligned", "gather": "gathered"}
_SIGNS_IN_TEXT = {"^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
_PRIVATE = 0xF0000  # pandoc leaves characters from here on alone


def normalised(tex: str, location: Callable[[], Location]) -> str:
    """On one line and without comments. A sign that can only be meant as itself is escaped."""
    tex = re.sub(r"\\(begin|end)\{equation\*?\}|\\(nonumber|notag)(?![a-zA-Z])", "", tex)
    tex = re.sub(
        r"\\(begin|end)\{(align|split|gather)\*?\}",
        lambda found: f"\\{found[1]}{{{_INNER_ENVIRONMENTS[found[2]]}}}",
        tex,
    )
    if r"\\" in re.sub(TEXT, "", tex) and not re.search(r"\\begin|\\substack|%", tex):
        # MathJax takes lines without an environment.
        rows = "aligned" if re.search(r"(?<!\\)&", tex) else "gathered"
        tex = rf"\begin{{{rows}}} {tex} \end{{{rows}}}"

    def piece(found: re.Match[str]) -> str:
        if found[1]:
            return f"{found[1]}{{{outside_dollars(found[2], _escaped_text)}}}"
        if found[0] == "#" or (found[0] == "&" and r"\begin" not in tex):
            return f"\\{found[0]}"
        if found[0] in (r"\^{}", r"\~{}"):
            return rf"\text{{{_SIGNS_IN_TEXT[found[0][1]]}}}"
        return r"\nmid " if found[0].startswith(r"\not") else found[0]

    tex = _without_comments(tex, location)
    tex = re.sub(rf"{TEXT}|\\not\s*(?:\\mid\b|\|)|\\[~^]\{{\}}|\\.|[#&]", piece, tex)
    tex = " ".join(tex.split())
    # A control space at the end has lost its space.
    return re.sub(r"(?<!\\)((?:\\\\)*)\\\Z", r"\1\\ {}", tex)


def outside_dollars(text: str, change: Callable[[str], str]) -> str:
    r"""Changes the words of a `\text`, and leaves the formulas among them."""
    parts = re.split(r"((?<!\\)\$[^$]*(?<!\\)\$)", text)
    parts[::2] = map(change, parts[::2])
    return "".join(parts)


def _escaped_text(text: str) -> str:
    def escaped(found: re.Match[str]) -> str:
        if found[1] or found[0] == "^":
            return _SIGNS_IN_TEXT[found[1] or "^"]
        return found[0] if found[0][0] == "\\" else f"\\{found[0]}"

    return re.sub(r"\\([~^])\{\}|\\.|[%_&#$^]", escaped, text)


def _without_comments(tex: str, location: Callable[[], Location]) -> str:
    """TeX drops the rest of a line at `%`, but a setter often means percent or a remainder."""
    kept, position = [], 0
    for found in re.finditer(rf"{TEXT}|\\.|%", tex):
        if found[0] != "%" or found.start() < position:
            continue
        before = tex[: found.start()].rpartition("\n")[2]
        rest, newline, _ = tex[found.end() :].partition("\n")
        is_words = re.match(r"[\s%]*[^\W\d_]{2,}[:,]?\s+[^\W\d_]{2,}", rest)
        kept.append(tex[position : found.start()])
        position = found.end()
        if not is_words and (not newline or before[-1:].isdigit()):
            kept.append(r"\%")
        elif newline and not before[-1:].isdigit() and (is_words or not before.strip()):
            position += len(rest)
        elif rest.strip():
            message = "a % in this formula may be a sign or start a comment"
            remedy = r"write \% for the sign, and <!-- ... --> for a comment"
            raise UserError(location(), message, remedy, "statement-formula")
    return "".join([*kept, tex[position:]])


def as_mathml(formulas: Sequence[tuple[str, bool]]) -> list[str | None]:
    """Of each normalised formula and whether it is displayed. None if it is not understood."""
    paragraphs = [
        node("Para", [node("Math", pandoc.math_kind(is_display), _protected(tex))])
        for tex, is_display in formulas
    ]
    written = re.findall(r"<p>(.*?)</p>", pandoc.write(paragraphs, "html", "--mathml"), re.DOTALL)
    return [
        _restored(form, tex) if form.startswith("<math ") and _is_sound(tex) else None
        for (tex, _), form in zip(formulas, written, strict=True)
    ]


def shown_signs(mathml: str) -> str:
    return html.unescape(re.sub(r"<annotation.*</annotation>|<[^>]*>", "", mathml))


def _is_sound(tex: str) -> bool:
    """Pandoc also takes a^b^c, which TeX refuses."""
    if _UNREAD.search(tex):
        return False
    rest, groups = re.sub(r"\\[a-zA-Z]+|\\.", "x", tex).replace(" ", ""), 1
    while groups:
        if re.search(r"\^[^{}](_[^{}])?[\^']|_[^{}](\^[^{}])?_", rest):
            return False
        rest, groups = re.subn(r"\{[^{}]*\}", "x", rest)
    return True


def _protected(tex: str) -> str:
    """Pandoc drops some signs in words, and the space after others. These pass as stand-ins."""

    def stand_in(found: re.Match[str]) -> str:
        names = {"asciicircum": "^", "asciitilde": "~", "backslash": "\\"}
        sign = names[found[1]] if found[1] else found[2] or found[0]
        return chr(_PRIVATE + ord(sign)) if len(sign) == 1 else sign

    def words(found: re.Match[str]) -> str:
        signs = r"\\text(asciicircum|asciitilde|backslash)(?:\{\}| )?|\\([%_&#${}])|\\."
        signs += r"|[-'`]" * (found[1] == r"\texttt")
        text = outside_dollars(found[2], lambda part: re.sub(signs, stand_in, part))
        return f"{found[1]}{{{text}}}"

    return re.sub(TEXT, words, tex)


def _restored(mathml: str, tex: str) -> str:
    def typewritten(found: re.Match[str]) -> str:
        # Pandoc's look-alike letters would not be YES when a contestant copies them.
        plain = (c if c < "\U0001d400" else unicodedata.normalize("NFKC", c) for c in found[1])
        return f'<mtext class="code">{"".join(plain)}'

    def typed(entity: re.Match[str]) -> str:
        code = int(entity[1]) - _PRIVATE
        return html.escape(chr(code)) if 0 <= code < 128 else entity[0]

    mathml = re.sub(r'<mtext mathvariant="monospace">([^<]*)', typewritten, mathml)
    mathml = re.sub(r"(<annotation [^>]*>)[^<]*", lambda m: m[1] + html.escape(tex), mathml)
    return re.sub(r"&#(\d+);", typed, mathml)
