"""A statement as one HTML file that needs no network: MathML, and images inside it."""

import base64
from pathlib import PurePosixPath

from markupsafe import Markup

from pctool.rendering.jinja import templates_in
from pctool.rendering.statement import pandoc
from pctool.rendering.statement.model import Section, Statement
from pctool.rendering.statement.pandoc import NO_ATTRIBUTES, Node, node
from pctool.rendering.statement.reading.images import IMAGE_TYPES


def as_html(statement: Statement, contest_name: str | None) -> str:
    return (
        templates_in("statement")
        .get_template("page.html.j2")
        .render(
            statement=statement,
            contest_name=contest_name,
            sections=[(section, _body(statement, section)) for section in statement.sections],
        )
    )


def _body(statement: Statement, section: Section) -> Markup:
    def embedded(item: Node) -> list[Node] | None:
        if pandoc.is_lone_image(item):
            return [node("Div", ["", ["figure"], []], [item])]
        if item["t"] == "Math":
            return [node("RawInline", "html", item["mathml"])]
        if item["t"] != "Image":
            return None
        attributes, description, (name, _) = item["c"]
        data = base64.b64encode(statement.images[name]).decode()
        address = f"data:{IMAGE_TYPES[PurePosixPath(name).suffix]};base64,{data}"
        return [node("Image", attributes, description, [address, ""])]

    heading = [node("Header", 2, NO_ATTRIBUTES, section.heading)] if section.heading else []
    blocks = pandoc.rewritten([*heading, *section.blocks], embedded)
    return Markup(pandoc.write(blocks, "html"))
