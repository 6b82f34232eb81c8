"""Reading a setter's Markdown into a tree that holds only text, safe formulas and local images."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pctool.base.errors import Location, UserError, suggest
from pctool.base.files import digest
from pctool.base.findings import Finding, Severity
from pctool.base.text import read_bytes
from pctool.contest.problem import Problem
from pctool.rendering.statement import pandoc
from pctool.rendering.statement.formulas import grouped
from pctool.rendering.statement.pandoc import NO_ATTRIBUTES, Node, node
from pctool.rendering.statement.typesetter import as_png

IMAGE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
MAX_CHARACTERS = 1 << 20
_CONSTANT = re.compile(r"\{\{([ \t]*)([^\W\d]\w*)[ \t]*\}\}")
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
# A constant's place is held by private-use characters until it is known whether it is in a formula.
_HELD = re.compile("\ue000([0-9]+)\ue001")
_WIDTH = re.compile(r"\{width=([1-9][0-9]?%|100%)\}")
# What pandoc's maths parser passes over unread, and TeX would run.
_UNREAD_TEX = re.compile(r"\^\^|@\{|\\(label|tag|hyperref|color|textcolor|phantom)(?![a-zA-Z])")


@dataclass
class Reader:
    """Gathers the images and the warnings of the texts that it reads."""

    problem: Problem
    path: Path
    images: dict[str, bytes] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    _text: str = ""
    _values: list[Any] = field(default_factory=list)

    def read(self, text: str) -> list[Node]:
        if len(text) > MAX_CHARACTERS:
            raise UserError(
                Location(self.path), "it is over 1 MiB", "keep images in their own files"
            )
        self._text = text
        text = re.sub("[\0-\x08\x0b-\x1f\ue000\ue001]", "", text)
        try:
            blocks = pandoc.read(_CONSTANT.sub(self._hold, text))
            return self._with_known_formulas(pandoc.rewritten(blocks, self._clean))
        except RecursionError:
            raise UserError(Location(self.path), "it is nested too deeply", "flatten it") from None

    def warn(self, code: str, message: str, remedy: str, near: str | None = None) -> None:
        location = self._locate(near) if near else Location(self.path)
        self.findings.append(
            Finding(code, message, remedy, Severity.WARNING, self.problem.slug, location=location)
        )

    def add_image(self, data: bytes, suffix: str) -> str:
        """Named by content, so that the problems of a booklet can share a folder."""
        name = f"image-{digest(data)[:12]}{suffix}"
        self.images[name] = data
        return name

    def _locate(self, text: str) -> Location:
        position = self._text.find(text)
        return Location(
            self.path, self._text.count("\n", 0, position) + 1 if position >= 0 else None
        )

    def _hold(self, match: re.Match[str]) -> str:
        constants = self.problem.spec.constants if self.problem.spec else {}
        self._values.append((match, constants.get(match[2])))
        return f"\ue000{len(self._values) - 1}\ue001"

    def _filled(self, text: str, context: str = "text") -> str:
        def value(held: re.Match[str]) -> str:
            match, constant = self._values[int(held[1])]
            if constant is not None:
                return _shown(constant, context == "math")
            # Double braces are also ordinary TeX, as in x^{{n}}, and ordinary code.
            if context == "text" or (context == "math" and (match[1] or "_" in match[2][2:])):
                known = self.problem.spec.constants if self.problem.spec else {}
                raise UserError(
                    self._locate(match[0]),
                    f"input.spec has no constant '{match[2]}'",
                    suggest(match[2], known) if known else f"add `{match[2]} = ...` to input.spec",
                    "unknown-constant",
                )
            return str(match[0])

        return _HELD.sub(value, text)

    def _clean(self, item: Node) -> list[Node] | None:
        kind, content = item["t"], item.get("c", [])
        if kind == "Str":
            if "{{" in content:
                remedy = "only a constant's name can stand there; define one in input.spec"
                self.warn("statement-braces", "'{{' is shown as it is typed", remedy, "{{")
            return [node("Str", self._filled(content))]
        if kind in ("Code", "CodeBlock"):
            return [node(kind, NO_ATTRIBUTES, self._filled(content[1], "code"))]
        if kind == "Math":
            return [node(kind, content[0], self._filled(content[1], "math"))]
        if kind in ("RawInline", "RawBlock"):
            return self._as_text(kind, self._filled(_COMMENT.sub("", content[1])))
        if kind == "Link":
            is_safe = re.fullmatch(
                r"(https?://|mailto:)[\w./:?=&%+~@#,;-]+", content[2][0], re.ASCII
            )
            return (
                [node(kind, NO_ATTRIBUTES, content[1], [is_safe[0], ""])] if is_safe else content[1]
            )
        if kind == "Image":
            return [node(kind, ["", [], []], content[1], [self._image(unquote(content[2][0])), ""])]
        return [node(kind, _with_widths(content))] if kind in ("Para", "Plain") else None

    @staticmethod
    def _as_text(kind: str, html: str) -> list[Node]:
        text = pandoc.words(html)
        return [node("Para", text)] if text and kind == "RawBlock" else text

    def _image(self, name: str) -> str:
        location, folder = self._locate(name), self.problem.path.resolve()
        path = (folder / name.replace("\0", "")).resolve()
        if "://" in name or name.startswith("data:") or not path.is_relative_to(folder):
            message = f"the image '{name[:80]}' is outside the problem's folder"
            raise UserError(location, message, "copy it there, and name the copy", "outside-image")
        suffix = path.suffix.lower().replace(".jpeg", ".jpg")
        if suffix not in (*IMAGE_TYPES, ".pdf"):
            remedy = f"use one of {' '.join(IMAGE_TYPES)} .pdf"
            raise UserError(location, f"'{name}' is not an image", remedy, "bad-image")
        if not path.is_file():
            known = [file.name for file in path.parent.glob(f"*{path.suffix}")]
            remedy = suggest(path.name, known) if known else "add it to the problem's folder"
            raise UserError(location, f"the image '{name}' does not exist", remedy, "bad-image")
        if suffix == ".pdf":
            return self.add_image(as_png(read_bytes(path), suffix, location), ".png")
        return self.add_image(read_bytes(path), suffix)

    def _with_known_formulas(self, blocks: list[Node]) -> list[Node]:
        """A formula that pandoc can't parse becomes text, so that TeX never runs it."""
        formulas = [item for item in pandoc.nodes(blocks) if item["t"] == "Math"]
        html = pandoc.write([node("Para", [item]) for item in formulas], "html", "--mathml")
        forms = re.findall(r'<math |<span class="math ', html)
        unknown = {
            item["c"][1]
            for item, form in zip(formulas, forms, strict=True)
            if form != "<math " or _UNREAD_TEX.search(item["c"][1])
        }
        for tex in sorted(unknown):
            message = (
                f"the formula ${' '.join(tex.split())}$ is not understood, so it is shown as text"
            )
            remedy = r"use plain TeX mathematics, with no macros; write \$ for a dollar sign"
            self.warn("statement-formula", message, remedy, tex)

        def as_code(item: Node) -> list[Node] | None:
            if item["t"] != "Math" or item["c"][1] not in unknown:
                return None
            return [node("Code", NO_ATTRIBUTES, f"${' '.join(item['c'][1].split())}$")]

        return pandoc.rewritten(blocks, as_code)


def _shown(value: object, in_formula: bool) -> str:
    if isinstance(value, Fraction):
        return f"{Decimal(value.numerator) / value.denominator:f}"
    if isinstance(value, list | tuple | set | frozenset):
        items = value if isinstance(value, list | tuple) else sorted(value)
        return ", ".join(_shown(item, in_formula) for item in items)
    return grouped(value) if in_formula and type(value) is int else str(value)


def _with_widths(inlines: list[Node]) -> list[Node]:
    """Moves each `{width=50%}` onto the image before it."""
    result: list[Node] = []
    for item in inlines:
        after_image = bool(result) and result[-1]["t"] == "Image" and item["t"] == "Str"
        if after_image and (width := _WIDTH.match(item["c"])):
            result[-1] = node("Image", ["", [], [["width", width[1]]]], *result[-1]["c"][1:])
            result += pandoc.words(item["c"][width.end() :])
        else:
            result.append(item)
    return result
