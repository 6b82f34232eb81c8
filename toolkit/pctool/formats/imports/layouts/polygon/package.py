"""problem.xml, and the files that it names."""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from pctool.base.errors import Location, UserError
from pctool.base.text import read_text
from pctool.formats.imports.limits import MAX_PROGRAM_BYTES, too_large
from pctool.formats.imports.model import ImportedProblem
from pctool.formats.imports.programs import PYTHON_2, import_program, leave_out
from pctool.formats.imports.source import Source

FULL_PACKAGE = "download the full Linux package from Polygon, and import that"


def load_xml(path: Path) -> Element:
    if path.stat().st_size > MAX_PROGRAM_BYTES:
        raise too_large(path, MAX_PROGRAM_BYTES)
    content = re.sub(r"^\s*<\?xml[^>]*\?>", "", read_text(path))  # it is decoded already
    if "<!ENTITY" in content:
        raise UserError(Location(path), "it defines entities", "delete them", "unsafe-source")
    try:
        return fromstring(content)
    except ParseError as error:
        location = Location(path, error.position[0])
        raise UserError(location, f"not valid XML: {error}", FULL_PACKAGE) from None


@dataclass(frozen=True)
class Package:
    problem: ImportedProblem
    source: Source
    root: Element

    @property
    def xml_path(self) -> Path:
        return self.source.path / "problem.xml"

    def path(self, name: str) -> Path:
        parts = name.replace("\\", "/").split("/")
        if name.startswith("/") or ".." in parts:
            message = f"the path '{name[:200]}' leads out of the package"
            raise UserError(Location(self.xml_path), message, FULL_PACKAGE, "unsafe-source")
        return self.source.path.joinpath(*parts)

    def file(self, name: str) -> Path | None:
        return path if self.source.holds(path := self.path(name)) else None

    def files_of(self, element: Element) -> list[Path]:
        """A program's source, and what Polygon made of it."""
        return [self.path(name) for part in element if (name := part.get("path"))]

    def program_path(self, element: Element, kind: str) -> Path | None:
        source = element.find("source")
        if source is None or not source.get("path"):
            leave_out(self.problem, self.xml_path, kind, "it has no source", FULL_PACKAGE)
            return None
        path = self.path(source.get("path", ""))
        self.problem.handled.update(self.files_of(element))
        if re.match(r"python\.(2|pypy-?2)", source.get("type", "")):
            leave_out(self.problem, path, kind, *PYTHON_2)
            return None
        return path

    def program(self, element: Element, kind: str, folder: str = "") -> str | None:
        path = self.program_path(element, kind)
        return import_program(self.problem, self.source, path, kind, folder) if path else None

    def differs(self, message: str, remedy: str) -> None:
        self.problem.fail("setting-left-out", message, remedy, self.xml_path)
