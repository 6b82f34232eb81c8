"""A statement as the plain LaTeX that judges' document classes take."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import Any

from pctool.base.errors import Location
from pctool.rendering.statement import pandoc
from pctool.rendering.statement.model import Section, Statement
from pctool.rendering.statement.pandoc import NO_ATTRIBUTES, Node, node
from pctool.rendering.statement.typesetter import as_png

_LATEX_IMAGES = (".png", ".jpg")
_ALIGNMENTS = {"AlignRight": "r", "AlignCenter": "c"}


def latex_text(text: str) -> str:
    return pandoc.write([node("Plain", pandoc.words(text))], "latex").strip()


def as_latex(sections: Iterable[Section], headings: bool = True) -> str:
    """Without the samples, which every judge appends by itself."""
    blocks: list[Node] = []
    for section in sections:
        if headings and section.heading and not section.samples:
            blocks.append(node("Header", 2, NO_ATTRIBUTES, section.heading))
        blocks += section.blocks
    text = pandoc.write(pandoc.rewritten(blocks, _for_latex), "latex")
    return re.sub(r"(?m)^ *\\(tightlist|def\\labelenum\w+\{.*\})\n", "", text)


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
        return [_raw(f"\\includegraphics[{size}]{{{_latex_name(content[2][0])}}}")]
    if kind == "Para" and len(content) == 1 and content[0]["t"] == "RawInline":
        return [node("Para", [_raw("\\begin{center}\n"), *content, _raw("\n\\end{center}")])]
    if kind == "HorizontalRule":
        return [node("RawBlock", "latex", "\\bigskip")]
    if kind == "CodeBlock":
        text = re.sub(r"\\end(?=\s*\{verbatim\})", r"\\end ", content[1])
        return [node("CodeBlock", NO_ATTRIBUTES, text)]
    return [_tabular(content)] if kind == "Table" else None


def _tabular(table: list[Any]) -> Node:
    _, _, columns, head, bodies, _ = table
    layout = "|".join(_ALIGNMENTS.get(alignment["t"], "l") for alignment, _ in columns)
    inlines = [_raw(f"\\begin{{center}}\n\\begin{{tabular}}{{|{layout}|}}\n\\hline\n")]
    for _, cells in [*head[1], *(row for body in bodies for row in body[3])]:
        for position, cell in enumerate(cells):
            inlines += [_raw(" & ")] * bool(position) + [i for b in cell[4] for i in b["c"]]
        inlines.append(_raw(" \\\\ \\hline\n"))
    return node("Para", [*inlines, _raw("\\end{tabular}\n\\end{center}")])
