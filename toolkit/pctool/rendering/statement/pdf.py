"""Statements as PDF, one alone or a contest's in a booklet."""

from collections.abc import Sequence
from dataclasses import asdict

from pctool.base.errors import Location
from pctool.base.findings import Finding, Severity
from pctool.base.resources import TEMPLATES
from pctool.rendering.statement import pandoc
from pctool.rendering.statement.model import Statement
from pctool.rendering.statement.pandoc import NO_ATTRIBUTES, Node, node
from pctool.rendering.statement.typesetter import literal, typeset, unprintable


def as_pdf(statement: Statement, contest_name: str | None) -> tuple[bytes, list[Finding]]:
    if statement.ready_pdf is not None:
        return statement.ready_pdf, []
    source = _preamble(statement.title, contest_name, cover=False) + _problem(statement)
    pdf = typeset(source, statement.images, Location(statement.path))
    return pdf, _font_warnings(statement, source)


def as_booklet(statements: Sequence[Statement], contest_name: str) -> bytes:
    rows = [[s.problem.number, s.title, *(value for _, value in s.limits)] for s in statements]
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


def _font_warnings(statement: Statement, source: str) -> list[Finding]:
    missing = unprintable(unprintable(source, system_fonts=False))
    if not missing:
        return []
    shown = ", ".join(f"{character} (U+{ord(character):04X})" for character in missing[:5])
    return [
        Finding(
            "missing-font",
            f"no font on this machine has {shown}{' and more' if missing[5:] else ''}, "
            "so the PDF shows empty boxes",
            "install one (on Debian or Ubuntu: apt install fonts-noto-core fonts-noto-cjk)",
            Severity.WARNING,
            statement.problem.slug,
            location=Location(statement.path),
        )
    ]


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
    return f"#problem(..{literal(heading)})[\n{body}\n]\n"


def _for_typst(item: Node) -> list[Node] | None:
    if pandoc.is_lone_image(item):
        return [node("RawBlock", "typst", "#align(center)["), item, node("RawBlock", "typst", "]")]
    if item["t"] == "HorizontalRule":
        return [node("RawBlock", "typst", "#line(length: 100%, stroke: rule)")]
    if item["t"] == "CodeBlock":
        return [node("RawBlock", "typst", f"#raw(block: true, {literal(item['c'][1])})")]
    return None
