"""The pictures that a statement may show: real ones, from the problem's own public files."""

import re
from pathlib import Path

from pctool.base.errors import Location, UserError, suggest
from pctool.base.text import read_bytes
from pctool.rendering.statement.typst.compiler import as_png

IMAGE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
_SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|%PDF|.{0,65536}?<svg", re.DOTALL)
# Paths from the problem's folder.
_JURY_ONLY = re.compile(
    r"(tests(?!/sample/)|solutions|generators|disagreements|build|\.[^/]*)/.*"
    r"|(.*/)?(editorial.*|(solution|statement\.|tutorial)[^/]*pdf)",
    re.IGNORECASE,
)


def load_image(folder: Path, name: str, location: Location, for_jury: bool) -> tuple[bytes, str]:
    """The picture and its suffix. A PDF's first page becomes a PNG."""
    path = (folder / name.replace("\0", "")).resolve()
    if "://" in name or name.startswith("data:") or not path.is_relative_to(folder.resolve()):
        message = f"the image '{name[:80]}' is outside the problem's folder"
        raise UserError(location, message, "copy it there, and name the copy", "outside-image")
    if not for_jury:
        refuse_jury_file(folder, path, location)
    suffix = path.suffix.lower().replace(".jpeg", ".jpg")
    formats = f"use one of {' '.join(IMAGE_TYPES)} .pdf"
    if suffix not in (*IMAGE_TYPES, ".pdf"):
        raise UserError(location, f"'{name}' is not an image", formats, "bad-image")
    if not path.is_file():
        known = [file.name for file in path.parent.glob(f"*{path.suffix}")]
        remedy = suggest(path.name, known) if known else "add it to the problem's folder"
        raise UserError(location, f"the image '{name}' does not exist", remedy, "bad-image")
    data = read_bytes(path)
    if not _SIGNATURE.match(data):
        raise UserError(location, f"'{name}' holds no picture", formats, "statement-unprintable")
    if suffix == ".pdf":
        return as_png(data, suffix, location), ".png"
    return re.sub(rb"(?s)<!--.*?(-->|\Z)", b"", data) if suffix == ".svg" else data, suffix


def refuse_jury_file(folder: Path, path: Path, location: Location) -> None:
    """Contestants get whatever a statement shows, also through a symbolic link."""
    folder, path = folder.resolve(), path.resolve()
    inner = path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name
    if _JURY_ONLY.fullmatch(inner):
        remedy = "if contestants may see it, copy it to a name such as images/figure" + path.suffix
        raise UserError(location, f"{inner} is for the jury only", remedy, "secret-in-statement")
