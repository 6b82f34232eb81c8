"""Typst, run in a folder that holds only a document and its images: it can read nothing else."""

import re
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pctool.base.errors import Location, UserError

if TYPE_CHECKING:
    import typst

PAGE_PPI = 150


def literal(value: object) -> str:
    """A Typst expression for text, a number, None, or a list or dict of them."""
    if isinstance(value, str):
        return '"' + re.sub(r'["\\\x00-\x1f]', lambda c: f"\\u{{{ord(c[0]):x}}}", value) + '"'
    if isinstance(value, dict):
        return "(" + ", ".join(f"{key}: {literal(item)}" for key, item in value.items()) + ")"
    if isinstance(value, list | tuple):
        return "(" + "".join(f"{literal(item)}, " for item in value) + ")"
    return str(value).lower()


def typeset(source: str, files: Mapping[str, bytes], location: Location) -> bytes:
    """A PDF. It is the same on every machine unless its text needs one of the machine's fonts."""
    system_fonts = bool(unprintable(source, system_fonts=False))
    return _compile(source, files, location, font_paths=_fonts(system_fonts))


def as_png(data: bytes, suffix: str, location: Location, page: int = 1) -> bytes:
    """A picture, or a page of a PDF, for a reader that can't show it as it is."""
    source = (
        "#set page(width: auto, height: auto, margin: 0pt)\n"
        f"#image({literal('picture' + suffix)}, page: {page})"
    )
    files = {f"picture{suffix}": data}
    return _compile(source, files, location, font_paths=_fonts(False), format="png", ppi=PAGE_PPI)


def unprintable(text: str, system_fonts: bool = True) -> str:
    """The characters that no font has."""
    import typst

    characters = sorted(c for c in set(text) if not c.isascii() and c.isprintable())
    if not characters:
        return ""
    # Typst prints an empty box in silence, except in a PDF/A.
    probe = "\n".join(f"#{literal(character)}" for character in characters)
    try:
        typst.compile(
            probe.encode(), font_paths=_fonts(system_fonts), pdf_standards=["a-2b"], timestamp=0
        )
    except typst.TypstError as error:
        named = "".join(re.findall(r'the text `"(.+?)"` could not be displayed', error.diagnostic))
        return "".join(character for character in characters if character in named)
    return ""


@cache
def _fonts(system_fonts: bool) -> "typst.Fonts":
    import typst

    return typst.Fonts(include_system_fonts=system_fonts)


def _compile(source: str, files: Mapping[str, bytes], location: Location, **options: Any) -> bytes:
    import typst

    try:
        with tempfile.TemporaryDirectory(prefix="pctool-typst-") as root:
            for name, data in {**files, "main.typ": source.encode()}.items():
                Path(root, name).write_bytes(data)
            result: bytes = typst.compile(f"{root}/main.typ", root=root, **options)
    except typst.TypstError as error:
        raise UserError(
            location,
            f"cannot be typeset: {error.message}",
            "check that each image opens, and simplify any unusual formula",
            "statement-unprintable",
        ) from None
    return result
