"""The audit as one HTML page."""

from collections.abc import Sequence

from pctool.base.findings import Finding
from pctool.rendering.jinja import templates_in
from pctool.workflows.audit.results import Audited


def audit_page(title: str, problems: Sequence[Audited], remarks: Sequence[Finding]) -> bytes:
    template = templates_in("report").get_template("audit.html.j2")
    page = template.render(title=title, problems=problems, remarks=remarks)
    return page.encode(errors="backslashreplace")
