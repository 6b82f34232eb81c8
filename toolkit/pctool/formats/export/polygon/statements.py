"""A Polygon package's statements: LaTeX by section, and ready as PDF and HTML."""

from xml.etree.ElementTree import Element, SubElement

from pctool.formats.export.content import Files
from pctool.formats.export.editorials import add_editorials
from pctool.formats.export.package import Checked, Package
from pctool.formats.export.texts import one_line
from pctool.formats.polygon import LANGUAGE_NAMES, TUTORIAL
from pctool.rendering.statement.documents import contest_name
from pctool.rendering.statement.html import as_html
from pctool.rendering.statement.latex import as_latex, latex_images, latex_text
from pctool.rendering.statement.model import Statement
from pctool.rendering.statement.pdf import problem_pdf

_PARTS: dict[str | None, str] = {
    "input": "input",
    "constraints": "input",
    "output": "output",
    "interaction": "interaction",
    "subtasks": "scoring",
    "notes": "notes",
    "samples": "notes",
}


def add_statements(package: Package, checked: Checked, root: Element) -> None:
    names, statements = SubElement(root, "names"), SubElement(root, "statements")
    for statement in checked.statements:
        language = LANGUAGE_NAMES.get(statement.language, statement.language)
        SubElement(names, "name", language=language, value=statement.title)
        package.publish("statement", f"statement-sections/{language}", _sections(statement))
        pdf = problem_pdf(statement, contest_name(checked.contest))
        html = as_html(statement, contest_name(checked.contest)).encode()
        for kind, suffix, data in (("application/pdf", "pdf", pdf), ("text/html", "html", html)):
            path = f"statements/{language}/problem.{suffix}"
            package.publish("statement", "", {path: data})
            SubElement(statements, "statement", language=language, path=path, type=kind)
        package.findings += statement.findings


def add_tutorials(package: Package, checked: Checked, root: Element) -> None:
    """Polygon's name for editorials."""

    def language(editorial: Statement) -> str:
        return LANGUAGE_NAMES.get(editorial.language, editorial.language)

    def pdf_path(editorial: Statement) -> str:
        return f"tutorials/{language(editorial)}/tutorial.pdf"

    def files(editorial: Statement) -> Files:
        parts = {TUTORIAL: as_latex(editorial.sections).encode(), **latex_images(editorial)}
        folder = f"statement-sections/{language(editorial)}"
        pdf = problem_pdf(editorial, contest_name(checked.contest))
        return {pdf_path(editorial): pdf, **{f"{folder}/{n}": data for n, data in parts.items()}}

    if editorials := add_editorials(package, checked.problem, files):
        listing = SubElement(root, "tutorials")
        for each in editorials:
            place = {"language": language(each), "path": pdf_path(each), "type": "application/pdf"}
            SubElement(listing, "tutorial", place)


def _sections(statement: Statement) -> Files:
    texts = {"name": latex_text(one_line(statement.title))}
    for section in statement.sections:
        part = _PARTS.get(section.kind, "legend")
        # Polygon heads each part itself, and has no parts for these.
        headed = section.kind in (None, "constraints", "samples")
        texts[part] = f"{texts.get(part, '')}\n\n{as_latex([section], headed)}".strip()
    files = {f"{part}.tex": f"{text}\n".encode() for part, text in texts.items() if text}
    return {**files, **latex_images(statement)}
