"""A statement as the plain LaTeX that judges' document classes take."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import Any

from pctool.base.errors import Location, UserError
from pctool.rendering.statement import pandoc
from pctool.rendering.statement.latex_signs import NotInLatex, formula_latex, script_of, text_latex
from pctool.rendering.statement.model import Section, Statement
from pctool.rendering.statement.pandoc import NO_ATTRIBUTES, Node, node
from pctool.rendering.statement.reading.place import Typed
from pctool.rendering.statement.typst.compiler import as_png

CODE_COLUMNS = 70
TABLE_COLUMNS = 75
MOST_LIST_LEVELS = 4
_LATEX_IMAGES = (".png", ".jpg")
_ALIGNMENTS = {"AlignRight": "r", "AlignCenter": "c"}


def latex_text(text: str) -> str:
    return _written([node("Plain", pandoc.words(text))], None, script_of(text)).strip()


def as_latex(sections: Iterable[Section], headings: bool = True) -> str:
    """Without the samples, which every judge appends by itself."""
    blocks: list[Node] = []
    typed = None
    for section in sections:
        if headings and section.heading and not section.samples:
            blocks.append(node("Header", 2, NO_ATTRIBUTES, section.heading))
        blocks += section.blocks
        typed = section.typed
    text = f"{typed.text if typed else ''} {pandoc.plain_text(blocks)}"
    headed = pandoc.plain_text([block for block in blocks if block["t"] == "Header"])
    return _written(blocks, typed, script_of(text) or script_of(headed))


def _written(blocks: list[Node], typed: Typed | None, script: str) -> str:
    blocks = pandoc.rewritten(blocks, _without_displays)
    try:
        blocks = pandoc.rewritten(blocks, lambda item: _signs(item, script))
    except NotInLatex as error:
        sign = error.args[0]
        named = f"{sign} (U+{ord(sign):04X})" if len(sign) == 1 else sign
        raise UserError(
            typed.locate(sign) if typed else None,
            f"a judge's LaTeX cannot show {named}",
            "write it another way, with amsmath and amssymb, or show it in an image",
            "statement-unprintable",
        ) from None
    if _list_depth(blocks) > MOST_LIST_LEVELS:
        message = f"LaTeX cannot nest more than {MOST_LIST_LEVELS} lists"
        remedy = "flatten the list; for a derived section, write your own"
        location = Location(typed.path) if typed else None
        raise UserError(location, message, remedy, "statement-unprintable")
    text = pandoc.write(pandoc.rewritten(blocks, _for_latex), "latex")
    return re.sub(r"(?m)^ *\\(tightlist|def\\labelenum\w+\{.*\})\n", "", text)


def _without_displays(block: Node) -> list[Node] | None:
    """A table's cell and a heading can hold no displayed formula."""

    def inline(item: Node) -> list[Node] | None:
        if item["t"] != "Math" or not pandoc.is_display(item):
            return None
        return [node("Math", pandoc.math_kind(False), rf"\displaystyle {item['c'][1]}")]

    return pandoc.rewritten([block], inline) if block["t"] in ("Table", "Header") else None


def _list_depth(tree: list[Any]) -> int:
    lists = (n for n in pandoc.nodes(tree) if n["t"] in ("BulletList", "OrderedList"))
    depths: dict[int, int] = {}
    for outer in lists:
        for inner in pandoc.nodes([outer]):
            depths[id(inner)] = depths.get(id(inner), 0) + (inner["t"] == outer["t"])
    return max(depths.values(), default=0)


def _signs(item: Node, script: str) -> list[Node] | None:
    """Each piece of text, with the `width` that it has in characters."""
    kind, content = item["t"], item.get("c", [])
    if kind == "Str":
        return [{**_raw(text_latex(content, script)), "width": len(content)}]
    if kind == "Code":
        return [{**_raw(_typewritten(content[1], script)), "width": len(content[1])}]
    if kind == "Math":
        # Polygon knows only dollars.
        mark = "$$" if pandoc.is_display(item) else "$"
        tex = formula_latex(content[1], script) or "{}"
        return [{**_raw(f"{mark}{tex}{mark}"), "width": len(re.sub(r"\\\w+|[{}^_ ]", "", tex))}]
    return [_code_block(content[1], script)] if kind == "CodeBlock" else None


def _typewritten(text: str, script: str) -> str:
    words = (text_latex(word, script) for word in text.expandtabs(4).split(" "))
    return "\\texttt{" + "\\ ".join(words) + "}"


def _code_block(text: str, script: str) -> Node:
    """Verbatim cannot show other characters than ASCII, nor break a line that is too long."""
    lines = text.expandtabs(4).split("\n")
    if text.isascii() and "\\end" not in text and max(map(len, lines)) <= CODE_COLUMNS:
        return node("CodeBlock", NO_ATTRIBUTES, "\n".join(lines))
    shown = []
    for line in lines:
        parts = textwrap.wrap(line, CODE_COLUMNS, drop_whitespace=False, break_on_hyphens=False)
        rows = (rf"\mbox{{{_typewritten(part, script)}}}" for part in parts or [""])
        shown.append("$\\hookleftarrow$\\\\\n".join(rows))
    body = "\\\\\n".join(shown)
    return node("RawBlock", "latex", f"\\begin{{flushleft}}\n{body}\n\\end{{flushleft}}")


def latex_images(statement: Statement) -> Mapping[str, bytes]:
    """The files that the LaTeX names."""
    return {
        _latex_name(name): data
        if name.endswith(_LATEX_IMAGES)
        else as_png(data, PurePosixPath(name).suffix, Location(statement.path))
        for name, data in statement.images.items()
    }


def _latex_name(name: str) -> str:
    return name if name.endswith(_LATEX_IMAGES) else f"{PurePosixPath(name).stem}.png"


def _raw(latex: str) -> Node:
    return node("RawInline", "latex", latex)


def _for_latex(item: Node) -> list[Node] | None:
    """Pandoc's own forms of these need more than judges' converters have."""
    kind, content = item["t"], item.get("c", [])
    if kind == "Header":
        command = "section" if content[0] <= 2 else "subsection"
        return [node("Para", [_raw(f"\\{command}*{{"), *content[2], _raw("}")])]
    if kind == "Image":
        width = pandoc.image_width(item)
        size = f"width={int(width[:-1]) / 100:g}\\textwidth" if width else "width=0.6\\textwidth"
        picture = f"\\includegraphics[{size}]{{{_latex_name(content[2][0])}}}"
        return [{**_raw(picture), "is_image": True}]
    if kind == "Para" and len(content) == 1 and content[0].get("is_image"):
        return [node("Para", [_raw("\\begin{center}\n"), *content, _raw("\n\\end{center}")])]
    if kind == "HorizontalRule":
        return [node("RawBlock", "latex", "\\bigskip")]
    return [_tabular(content)] if kind == "Table" else None


def _tabular(table: list[Any]) -> Node:
    _, _, columns, head, bodies, _ = table
    rows = [cells for _, cells in [*head[1], *(row for body in bodies for row in body[3])]]
    widths = [
        max(sum(item.get("width", 1) for item in pandoc.nodes(cell[4])) for cell in column)
        for column in zip(*rows, strict=True)
    ]
    kinds = [_ALIGNMENTS.get(alignment["t"], "l") for alignment, _ in columns]
    if sum(widths) + 2 * len(widths) > TABLE_COLUMNS:
        # A cell is one line unless its column has a width, so the table would run off the page.
        shares = [width**0.5 for width in widths]
        room = 1 - 0.03 * len(widths)
        kinds = [f"p{{{room * share / sum(shares):.2f}\\textwidth}}" for share in shares]
    layout = "|".join(kinds)
    inlines = [_raw(f"\\begin{{center}}\n\\begin{{tabular}}{{|{layout}|}}\n\\hline\n")]
    for cells in rows:
        for position, cell in enumerate(cells):
            inlines += [_raw(" & ")] * bool(position) + [i for b in cell[4] for i in b["c"]]
        inlines.append(_raw(" \\\\ \\hline\n"))
    return node("Para", [*inlines, _raw("\\end{tabular}\n\\end{center}")])
