"""Reading a setter's Markdown into a tree that holds only text, safe formulas and local images."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from pctool.base.errors import Location, UserError, suggest
from pctool.base.files import digest
from pctool.base.findings import Finding, Severity
from pctool.contest.problem import Problem
from pctool.rendering.statement import pandoc
from pctool.rendering.statement.derived.numbers import constant_text
from pctool.rendering.statement.pandoc import NO_ATTRIBUTES, Node, node
from pctool.rendering.statement.reading.images import load_image
from pctool.rendering.statement.reading.place import Typed
from pctool.rendering.statement.reading.scanner import Formula, with_pieces_held, without_comments
from pctool.rendering.statement.reading.tex import as_mathml, normalised

MAX_CHARACTERS = 1 << 20
EDITORIAL_IMAGE = "editorial-"  # starts such a name, so that a package can keep it apart
_CONSTANT = re.compile(r"\{\{([ \t]*)([^\W\d]\w*)[ \t]*\}\}")
# While pandoc parses the text, private-use characters hold the place of what it must not read.
_HELD = re.compile("\ue000([0-9]+)\ue001")
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f]")
_WIDTH = re.compile(r"\{width=([1-9][0-9]?%|100%)\}")
_TABLE_RULE = re.compile(r"(?=.*\|)[ \t>]*\|?(\s*:?-+:?\s*(\||$))+\s*")
_FENCED = re.compile(r"(?ms)^[ \t>]*(```|~~~).*?^[ \t>]*\1")
_LINK_DEFINITION = re.compile(r"(?:\A|\n\n) {0,3}(\[[^][\n^]+\]): *\S+ *$", re.MULTILINE)
_STARS = {"Emph": "*", "Strong": "**"}


@dataclass
class Reader:
    """Gathers the images and the warnings of the text that it reads."""

    problem: Problem
    typed: Typed
    is_editorial: bool = False  # then it may show the jury's pictures
    images: dict[str, bytes] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    _held: list[Formula | str] = field(default_factory=list)

    @property
    def path(self) -> Path:
        return self.typed.path

    def read(self) -> list[Node]:
        """A Math node also has its `mathml`, and what was `typed` for it."""
        whole = Location(self.path)
        if len(self.typed.text) > MAX_CHARACTERS:
            raise UserError(whole, "it is over 1 MiB", "keep images in their own files")
        text = unicodedata.normalize("NFC", without_comments(self.typed))
        self._warn_of_slips(text)
        text = with_pieces_held(_CONTROL.sub("", text), self._hold)
        text = _CONSTANT.sub(lambda found: self._hold(found[0]), text)
        self._refuse_long_rows(text)
        try:
            blocks = pandoc.rewritten(pandoc.read(text), self._unescaped_bars)
            return self._with_known_formulas(pandoc.rewritten(blocks, self._clean))
        except RecursionError:
            raise UserError(whole, "it is nested too deeply", "flatten it") from None
        except UserError as error:
            error.location = error.location or whole
            raise

    def warn(self, code: str, message: str, remedy: str, near: str = "") -> None:
        location = self.typed.locate(near)
        self.findings.append(
            Finding(code, message, remedy, Severity.WARNING, self.problem.slug, location=location)
        )

    def add_image(self, data: bytes, suffix: str) -> str:
        """Named by content, so that the problems of a booklet can share a folder."""
        name = f"{EDITORIAL_IMAGE if self.is_editorial else 'image-'}{digest(data)[:12]}{suffix}"
        self.images[name] = data
        return name

    def _warn_of_slips(self, text: str) -> None:
        prose = _FENCED.sub("", text)
        if control := _CONTROL.search(text):
            message = f"the control character U+{ord(control[0]):04X} is left out"
            self.warn("statement-character", message, "delete it", control[0])
        arrow = re.search(".{0,20}-->", re.sub("`.*?`", "", prose))
        if arrow and text.count("-->") < self.typed.text.count("-->"):
            remedy = "a comment ends at its first -->; check that no part of one is shown"
            self.warn("statement-comment", "this --> ends no comment", remedy, arrow[0])
        labels = Counter(re.findall(r"\[[^][\n]+\]", prose.casefold()))
        for found in _LINK_DEFINITION.finditer(prose):
            if labels[found[1].casefold()] == 1:
                message = f"Markdown takes this for the address of a link {found[1]}, and hides it"
                self.warn("statement-link", message, r"to show it, write \: for the :", found[1])

    def _hold(self, piece: Formula | str) -> str:
        self._held.append(piece)
        return f"\ue000{len(self._held) - 1}\ue001"

    def _as_typed(self, text: str) -> str:
        def typed(found: re.Match[str]) -> str:
            piece = self._held[int(found[1])] if int(found[1]) < len(self._held) else found[0]
            return piece.typed if isinstance(piece, Formula) else piece

        return _HELD.sub(typed, text)

    def _refuse_long_rows(self, text: str) -> None:
        """Markdown drops the cells that a table's heading has no column for."""

        def cells(row: str) -> int:
            return re.sub(r"\\.", "x", row).strip("> \t|").count("|") + 1

        lines = _FENCED.sub("", text).split("\n")
        for number, rule in enumerate(lines):
            if not _TABLE_RULE.fullmatch(rule):
                continue
            rows = (lines[later] for later in range(number + 1, len(lines)))
            for row in takewhile(lambda row: "|" in row and not _TABLE_RULE.fullmatch(row), rows):
                if cells(row) > cells(rule):
                    message = f"this row has {cells(row)} cells, and its table {cells(rule)}"
                    remedy = r"add a column, or write \| for a bar that is text"
                    location = self.typed.locate(self._as_typed(row).strip())
                    raise UserError(location, message, remedy, "statement-table")

    def _unescaped_bars(self, item: Node) -> list[Node] | None:
        r"""In a table, Markdown's way to write the formula |s| is \|s\|."""
        if item["t"] == "Table":
            for index in map(int, _HELD.findall(pandoc.plain_text(item["c"]))):
                old = self._held[index]
                if isinstance(old, Formula) and "|" not in old.tex.replace(r"\|", ""):
                    tex = old.tex.replace(r"\|", "|")
                    self._held[index] = Formula(old.typed, tex, old.is_display)
        return None

    def _filled(self, text: str, context: str) -> str:
        constants = self.problem.spec.constants if self.problem.spec else {}

        def value(found: re.Match[str]) -> str:
            if found[2] in constants:
                return constant_text(constants[found[2]], context == "math")
            # Double braces are also ordinary TeX, as in x^{{n}}, and ordinary code.
            if context == "text" or (context == "math" and (found[1] or "_" in found[2][2:])):
                missing = f"add `{found[2]} = ...` to input.spec"
                raise UserError(
                    self.typed.locate(found[0]),
                    f"input.spec has no constant '{found[2]}'",
                    suggest(found[2], constants) if constants else missing,
                    "unknown-constant",
                )
            return found[0]

        return _CONSTANT.sub(value, text)

    def _clean(self, item: Node) -> list[Node] | None:
        kind, content = item["t"], item.get("c", [])
        if kind == "Str":
            return list(self._inlines(content))
        if kind in ("Code", "CodeBlock"):
            return [node(kind, NO_ATTRIBUTES, self._filled(self._as_typed(content[1]), "code"))]
        if kind == "Math":  # one that only pandoc takes for a formula, such as $5-$6
            marks = "$$" if content[0]["t"] == "DisplayMath" else "$"
            return list(self._inlines(f"{marks}{content[1]}{marks}"))
        if kind == "RawInline":
            return list(self._inlines(content[1]))
        if kind == "Link":
            return self._link(content[1], self._as_typed(unquote(content[2][0])))
        if kind == "Image":
            name = self._as_typed(unquote(content[2][0]))
            image = load_image(self.problem.path, name, self.typed.locate(name), self.is_editorial)
            return [node(kind, NO_ATTRIBUTES, content[1], [self.add_image(*image), ""])]
        if kind == "Header":
            return [node(kind, content[0], NO_ATTRIBUTES, _with_stars(content[2]))]
        if kind in ("Para", "Plain", *_STARS):
            return [node(kind, _with_stars(_with_widths(content)))]
        return None

    def _inlines(self, text: str) -> Iterator[Node]:
        if "{{" in text:
            remedy = "only a constant's name can stand there; define one in input.spec"
            self.warn("statement-braces", "'{{' is shown as it is typed", remedy, "{{")
        words = ""
        for position, part in enumerate(_HELD.split(text)):
            piece = self._held[int(part)] if position % 2 else part
            if isinstance(piece, str):
                words += self._filled(piece, "text") if position % 2 else piece
                continue
            yield from [node("Str", words)] * bool(words)
            yield self._math(piece)
            words = ""
        yield from [node("Str", words)] * bool(words)

    def _math(self, formula: Formula) -> Node:
        tex = normalised(self._filled(formula.tex, "math"), lambda: self.typed.locate(formula.tex))
        return {**node("Math", pandoc.math_kind(formula.is_display), tex), "typed": formula.typed}

    def _link(self, text: list[Node], address: str) -> list[Node]:
        if re.match(r"https?://|mailto:", address):
            return [node("Link", NO_ATTRIBUTES, text, [quote(address, "/:?=&+~@#,;"), ""])]
        if not re.search(r"[:/#]|\.[a-zA-Z]", address):  # such as f[i](x), which is no link
            return [node("Str", "["), *text, node("Str", f"]({address})")]
        if address.startswith("#"):
            return text
        message = f"contestants could not follow a link to '{address[:80]}', so only its text shows"
        self.warn("statement-link", message, "link to an https:// address, or name it", address)
        return text

    def _with_known_formulas(self, blocks: list[Node]) -> list[Node]:
        """A formula that pandoc can't parse becomes text, so that TeX never runs it."""

        def key(item: Node) -> tuple[str, bool]:
            return item["c"][1], pandoc.is_display(item)

        formulas = list({key(item) for item in pandoc.nodes(blocks) if item["t"] == "Math"})
        forms = dict(zip(formulas, as_mathml(formulas), strict=True))

        def known(item: Node) -> list[Node] | None:
            if item["t"] != "Math":
                return None
            if mathml := forms[key(item)]:
                return [{**item, "mathml": mathml}]
            shown = f"${item['c'][1]}$"
            message = f"the formula {shown} is not understood, so it is shown as text"
            remedy = r"use plain TeX mathematics, with no macros; write \$ for a dollar sign"
            self.warn("statement-formula", message, remedy, item["typed"])
            return [node("Code", NO_ATTRIBUTES, shown)]

        return pandoc.rewritten(blocks, known)


def _with_stars(inlines: list[Node]) -> list[Node]:
    """Stars that open inside a word are signs, as in 2*3*4, and no emphasis."""
    result: list[Node] = []
    for item in inlines:
        last: Any = result[-1] if result else {"t": None}
        in_word = last["t"] == "Str" and re.search(r"[A-Za-z0-9)\]]\Z", last["c"])
        if in_word and item["t"] in _STARS:
            stars = node("Str", _STARS[item["t"]])
            result += [stars, *item["c"], stars]
        else:
            result.append(item)
    return result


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
