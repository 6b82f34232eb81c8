"""Typst, run in a folder that holds only a document and its images: it can read nothing else."""

import json
import re
import sys
import tempfile
import unicodedata
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from pctool.base.errors import Location, MachineError, UserError
from pctool.rendering.statement.limits import run_limited

PAGE_PPI = 150
_DRIVER = Path(__file__).with_name("driver.py")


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
    return _compile(source, files, location, system_fonts=system_fonts)


def as_png(data: bytes, suffix: str, location: Location, page: int = 1) -> bytes:
    """A picture, or a page of a PDF, for a reader that can't show it as it is."""
    source = (
        "#set page(width: auto, height: auto, margin: 0pt)\n"
        f"#image({literal('picture' + suffix)}, page: {page})"
    )
    return _compile(source, {f"picture{suffix}": data}, location, format="png", ppi=PAGE_PPI)


def unprintable(text: str, system_fonts: bool = True) -> str:
    """The characters that no font has."""
    shown = (c for c in set(text) if c.isprintable() or unicodedata.category(c) == "Co")
    characters = sorted(c for c in shown if not c.isascii())
    return _unprintable("".join(characters), system_fonts) if characters else ""


@cache
def _unprintable(characters: str, system_fonts: bool) -> str:
    # Typst prints an empty box in silence, except in a PDF/A.
    probe = "\n".join(f"#{literal(character)}" for character in characters)
    try:
        _compile(probe, {}, None, system_fonts=system_fonts, pdf_standards=["a-2b"], timestamp=0)
    except Unprintable as error:
        named = "".join(re.findall(r'the text `"(.+?)"` could not be displayed', error.diagnostic))
        named = re.sub(r"\\u\{(\w+)\}", lambda escape: chr(int(escape[1], 16)), named)
        return "".join(character for character in characters if character in named)
    return ""


class Unprintable(UserError):
    default_code = "statement-unprintable"
    diagnostic = ""  # Typst's own words, which quote the line that it refused


def _compile(
    source: str, files: Mapping[str, bytes], location: Location | None, **options: object
) -> bytes:
    with tempfile.TemporaryDirectory(prefix="pctool-typst-") as root:
        for name, data in {**files, "main.typ": source.encode()}.items():
            Path(root, name).write_bytes(data)
        options = {"input": f"{root}/main.typ", "root": root, "system_fonts": False, **options}
        command = [sys.executable, "-P", str(_DRIVER), json.dumps(options)]
        result = run_limited("Typst", command, b"", location)
    if result.returncode == 2:
        message, _, diagnostic = result.stdout.decode().partition("\n")
        remedy = "check that each image opens, and simplify any unusual formula"
        error = Unprintable(location, f"cannot be typeset: {message}", remedy)
        error.diagnostic = diagnostic
        raise error
    if result.returncode:
        message = f"Typst failed\n{result.stderr.decode(errors='replace')}"
        raise MachineError(location, message, "reinstall it: pip install -U typst")
    return result.stdout
