"""A problem's editorials, for the formats that keep them where contestants don't look."""

from collections.abc import Callable

from pctool.base.errors import UserError
from pctool.base.findings import Finding, Severity
from pctool.contest.problem import Problem
from pctool.formats.export.content import Files
from pctool.formats.export.package import Package
from pctool.rendering.statement.editorial import load_editorials
from pctool.rendering.statement.markdown import as_markdown
from pctool.rendering.statement.model import Statement
from pctool.rendering.statement.vocabulary import in_language

FOLDER = "editorial"


def add_editorials(
    package: Package, problem: Problem, files_of: Callable[[Statement], Files]
) -> list[Statement]:
    """Those that were added. No verdict depends on one, so a faulty one stops no export."""
    try:
        editorials = load_editorials(problem)
        files = {name: data for each in editorials for name, data in files_of(each).items()}
    except UserError as error:
        message, where = f"the editorial is left out: {error.message}", error.location
        warning = "editorial-left-out", message, error.remedy, Severity.WARNING, problem.slug
        package.findings.append(Finding(*warning, location=where))
        return []
    package.files |= files
    package.findings += (finding for each in editorials for finding in each.findings)
    return editorials


def markdown_files(editorial: Statement, path: str = "", math_mark: str = "$") -> Files:
    """With its images beside it. By default it is in a folder of its own, to paste from."""
    path = path or f"{FOLDER}/{in_language('editorial', editorial.language)}.md"
    images = {f"{path.rpartition('/')[0]}/{name}": data for name, data in editorial.images.items()}
    return {
        path: as_markdown(editorial, editorial.sections, math_mark=math_mark).encode(),
        **images,
    }
