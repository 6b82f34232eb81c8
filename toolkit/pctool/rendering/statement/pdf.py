"""Statements as PDF, one alone or a contest's in a booklet."""

import re
from collections.abc import Sequence
from dataclasses import asdict

from pctool.base.errors import Location, UserError
from pctool.base.resources import TEMPLATES
from pctool.rendering.statement import pandoc
from pctool.rendering.statement.model import Statement
from pctool.rendering.statement.pandoc import NO_ATTRIBUTES, Node, node
from pctool.rendering.statement.typst.compiler import literal, typeset, unprintable
from pctool.rendering.statement.typst.maths import as_typst


def problem_pdf(statement: Statement, contest_name: str | None) -> bytes:
    if statement.ready_pdf is not None:
        return statement.ready_pdf
    source = _preamble(statement.title, contest_name, cover=False) + _problem(statement)
    return typeset(source, statement.images, Location(statement.path))


def as_booklet(statements: Sequence[Statement], contest_name: str) -> bytes:
    rows = [[s.problem.label, s.title, *(value for _, value in s.limits)] for s in statements]
    words = statements[0].words
    header = ["", words["problem"], words["time"], words["memory"]]
    source = "\n".join(
        [
            _preamble(contest_name, contest_name, cover=True),
            f"#cover({literal(contest_name)}, {literal(header)}, {literal(rows)})",
            *map(_problem, statements),
        ]
    )
    images = {name: data for s in statements for name, data in s.images.items()}
    return typeset(source, images, Location(statements[0].problem.path.parent))


def _refuse_empty_boxes(statement: Statement, source: str) -> None:
    if missing := unprintable(unprintable(source, system_fonts=False)):
        shown = ", ".join(f"{character} (U+{ord(character):04X})" for character in missing[:5])
        raise UserError(
            statement.sections[0].typed.locate(missing[0]) if statement.sections else None,
            f"no font on this machine has {shown}{' and more' if missing[5:] else ''}, "
            "so the PDF would show empty boxes",
            "install one (on Debian or Ubuntu: apt install fonts-noto-core fonts-noto-cjk)",
            "missing-font",
        )


def _preamble(title: str, contest_name: str | None, cover: bool) -> str:
    layout = (TEMPLATES / "statement/layout.typ").read_text(encoding="utf-8")
    settings = {"title": title, "contest": contest_name, "has-cover": cover}
    return f"{layout}\n#show: pages.with(..{literal(settings)})\n"


def _problem(statement: Statement) -> str:
    blocks: list[Node] = []
    for section in statement.sections:
        if section.heading:
            blocks.append(node("Header", 2, NO_ATTRIBUTES, section.heading))
        blocks += section.blocks
        for number, sample in enumerate(section.samples, 1):
            arguments = literal([number, asdict(sample), statement.words])
            blocks.append(node("RawBlock", "typst", f"#sample(..{arguments})"))
    heading = {
        "label": statement.label,
        "title": statement.title,
        "limits": statement.limits,
        "language": statement.language.partition("-")[0],
        "ready-made": statement.ready_pdf is not None,
    }
    body = pandoc.write(pandoc.rewritten(blocks, _for_typst), "typst")
    source = f"#problem(..{literal(heading)})[\n{body}\n]\n"
    _refuse_empty_boxes(statement, source)
    return source


def _for_typst(item: Node) -> list[Node] | None:
    if pandoc.is_lone_image(item):
        return [node("RawBlock", "typst", "#align(center)["), item, node("RawBlock", "typst", "]")]
    if item["t"] == "HorizontalRule":
        return [node("RawBlock", "typst", "#line(length: 100%, stroke: rule)")]
    if item["t"] == "CodeBlock":
        return [node("RawBlock", "typst", f"#lines({literal(item['c'][1])})")]
    if item["t"] == "Code":
        return [node("RawInline", "typst", f"#raw({literal(item['c'][1])});")]
    if item["t"] == "Math":
        return [node("RawInline", "typst", as_typst(item["mathml"]))]
    if item["t"] == "Str":
        # Typst's shorthands would turn -1 into a minus sign, and ... into one character.
        text = re.sub(r"[!-/:-@\[-`{-~]", lambda sign: f"\\u{{{ord(sign[0]):x}}}", item["c"])
        return [node("RawInline", "typst", text)]
    return None
