"""The report's HTML."""

from collections.abc import Sequence

from pctool.base.findings import Finding
from pctool.rendering.jinja import templates_in
from pctool.rendering.report import charts
from pctool.rendering.report.sheets import Sheet


def report_page(title: str, sheets: Sequence[Sheet], findings: Sequence[Finding] = ()) -> bytes:
    """`findings` are those of the contest itself."""
    template = templates_in("report").get_template("report.html.j2")
    page = template.render(title=title, sheets=sheets, findings=findings, charts=charts)
    return page.encode(errors="backslashreplace")
