"""Statements and editorials as files, by name."""

from collections.abc import Sequence

from pctool.base.findings import Finding
from pctool.contest.contest import Contest
from pctool.rendering.statement.html import as_html
from pctool.rendering.statement.model import Statement
from pctool.rendering.statement.pdf import as_booklet, problem_pdf
from pctool.rendering.statement.vocabulary import in_language, vocabulary


def contest_name(contest: Contest) -> str | None:
    """A lone problem has none."""
    return contest.config.name if contest.file else None


def documents(
    contest: Contest, statements: Sequence[Statement], stem: str
) -> tuple[dict[str, bytes], list[Finding]]:
    files = {}
    findings: list[Finding] = []
    for statement in statements:
        name = in_language(stem, statement.language)
        files[f"{name}.html"] = as_html(statement, contest_name(contest)).encode()
        files[f"{name}.pdf"] = problem_pdf(statement, contest_name(contest))
        findings += statement.findings
    return files, findings


def booklets(contest: Contest, problems: Sequence[Sequence[Statement]]) -> dict[str, bytes]:
    """One for each language. A problem that lacks it appears in its first language."""
    name = contest_name(contest)
    if name is None:
        return {}
    files = {}
    for language in sorted({s.language for statements in problems for s in statements}):
        chosen = [next((s for s in own if s.language == language), own[0]) for own in problems]
        stem, title = "contest-booklet", name
        if chosen[0].is_editorial:
            stem, title = "contest-editorial", f"{name} · {vocabulary(language)['editorial']}"
        files[f"{in_language(stem, language)}.pdf"] = as_booklet(chosen, title)
    return files
