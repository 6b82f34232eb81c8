"""A statement as Markdown, with nothing left to derive."""

import html
import re
from collections.abc import Iterable, Iterator

from pctool.rendering.statement import pandoc
from pctool.rendering.statement.model import Section, Statement
from pctool.rendering.statement.pandoc import NO_ATTRIBUTES, Node, node
from pctool.rendering.statement.reading.tex import TEXT


def as_markdown(
    statement: Statement,
    sections: Iterable[Section] | None = None,
    headings: bool = True,
    math_mark: str = "$",
) -> str:
    """The whole statement with its title and limits, or just these sections of it."""
    blocks: list[Node] = []
    if sections is None:
        limits = "; ".join(f"{name}: {value}" for name, value in statement.limits)
        blocks.append(node("Header", 1, NO_ATTRIBUTES, pandoc.words(statement.title)))
        blocks.append(node("Para", pandoc.words(limits)))
    for section in statement.sections if sections is None else sections:
        if headings and section.heading:
            blocks.append(node("Header", 2, NO_ATTRIBUTES, section.heading))
        blocks += [*section.blocks, *_samples(section, statement.words)]

    def portable(item: Node) -> list[Node] | None:
        if item["t"] == "Image":
            return [node("Image", NO_ATTRIBUTES, *item["c"][1:])]
        if item["t"] == "LineBreak" and math_mark == "~":
            return [_raw("<br>")]  # DMOJ would show the backslash that ends the line
        if item["t"] == "CodeBlock":
            return [node("CodeBlock", ["", ["text"], []], item["c"][1])]
        if item["t"] == "Math":
            mark = "$$" if pandoc.is_display(item) else math_mark
            tex = re.sub(r"\\.|~", lambda m: r"\ {}" if m[0] == "~" else m[0], item["c"][1])
            return [_raw(f"{mark}{tex}{mark}")]
        return None

    def escaped(item: Node) -> list[Node] | None:
        if item["t"] in ("Para", "Plain"):
            return [node(item["t"], list(_line_starts(item["c"])))]
        return [_raw(_escaped(item["c"], math_mark))] if item["t"] == "Str" else None

    for rewrite in (_without_bars, escaped, portable):
        blocks = pandoc.rewritten(blocks, rewrite)
    return pandoc.write(blocks, f"{pandoc.MARKDOWN}-raw_html")


def _raw(markdown: str) -> Node:
    return node("RawInline", "commonmark", markdown)


def _escaped(text: str, math_mark: str) -> str:
    """Pandoc's own escaping loses the sign after a backslash, and leaves `~` and `&lt;` alone."""

    def escape(found: re.Match[str]) -> str:
        sign = found[0]
        if math_mark == "~" and sign in "~$\\":
            # DMOJ's MathJax reads the page once the escapes are gone, but not across an element.
            return "<span>&#36;</span>" if sign == "$" else f"<span>\\{sign}</span>"
        # DMOJ's Markdown takes no backslash before these.
        return html.escape(sign) if math_mark == "~" and sign in "<&" else f"\\{sign}"

    signs = r"[\\`*\[\]$|~]|<(?=[\w/!?])|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|\A#(?=#*\Z)"
    return re.sub(signs, escape, text)


def _line_starts(inlines: list[Node]) -> Iterator[Node]:
    """Escapes what would start a list or a quotation at the start of a line."""
    for before, item in zip([{"t": "LineBreak"}, *inlines], inlines, strict=False):
        if item["t"] == "Link" and before["t"] == "RawInline" and before["c"][1].endswith("!"):
            yield from (_raw("&#8203;"), item)  # or it would be an image
        elif before["t"] == "LineBreak" and item["t"] == "RawInline":
            yield _raw(re.sub(r"\A(>|[-+](?=-*\Z))|(\A\d+)([.)])\Z", r"\2\\\1\3", item["c"][1]))
        else:
            yield item


def _without_bars(table: Node) -> list[Node] | None:
    """A bar would end the cell, even inside a formula or code."""

    def in_cell(item: Node) -> list[Node] | None:
        if item["t"] == "Code":
            return [node("Code", NO_ATTRIBUTES, item["c"][1].replace("|", r"\|"))]
        if item["t"] != "Math":
            return None
        tex = re.sub(TEXT, lambda m: m[0].replace("|", f"}}|{m[1]}{{"), item["c"][1])
        bars = {"|": r"\vert ", r"\|": r"\Vert "}
        tex = re.sub(r"\\.|\|", lambda found: bars.get(found[0], found[0]), tex)
        return [node("Math", item["c"][0], tex.strip())]

    return pandoc.rewritten([table], in_cell) if table["t"] == "Table" else None


def _samples(section: Section, words: dict[str, str]) -> Iterator[Node]:
    for number, sample in enumerate(section.samples, 1):
        boxes = {"input": sample.input, "output": sample.output}
        if sample.turns:
            boxes = {"interaction": sample.interaction(" ").rstrip("\n")}
        for name, text in boxes.items():
            yield node("Header", 3, NO_ATTRIBUTES, pandoc.words(f"{words[name]} {number}"))
            yield node("CodeBlock", NO_ATTRIBUTES, text)
