"""A statement as Markdown, with nothing left to derive."""

from collections.abc import Iterable, Iterator

from pctool.rendering.statement import pandoc
from pctool.rendering.statement.model import Section, Statement
from pctool.rendering.statement.pandoc import NO_ATTRIBUTES, Node, node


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
        if item["t"] == "CodeBlock":
            return [node("CodeBlock", ["", ["text"], []], item["c"][1])]
        if item["t"] == "Math" and item["c"][0]["t"] == "InlineMath":
            tex = item["c"][1].replace("~", r"\ ").strip()
            return [node("RawInline", "commonmark", f"{math_mark}{tex}{math_mark}")]
        return None

    return pandoc.write(pandoc.rewritten(blocks, portable), f"{pandoc.MARKDOWN}-raw_html")


def _samples(section: Section, words: dict[str, str]) -> Iterator[Node]:
    for number, sample in enumerate(section.samples, 1):
        boxes = {"input": sample.input, "output": sample.output}
        if sample.turns:
            boxes = {"interaction": sample.interaction(" ").rstrip("\n")}
        for name, text in boxes.items():
            yield node("Header", 3, NO_ATTRIBUTES, pandoc.words(f"{words[name]} {number}"))
            yield node("CodeBlock", NO_ATTRIBUTES, text)
