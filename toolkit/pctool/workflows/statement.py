"""Writing statements and editorials as HTML and PDF."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location
from pctool.base.files import write_atomically
from pctool.base.findings import Finding, Severity
from pctool.contest.contest import Contest
from pctool.contest.problem import Problem
from pctool.rendering.statement.documents import booklets, documents
from pctool.rendering.statement.editorial import load_editorials
from pctool.rendering.statement.model import Statement, load_statements


@dataclass(frozen=True)
class Written:
    paths: tuple[Path, ...]
    findings: tuple[Finding, ...] = ()
    statements: tuple[Statement, ...] = ()


def write_statements(contest: Contest, problem: Problem, out: Path | None = None) -> Written:
    """In every language that the problem has."""
    statements = load_statements(problem)
    files, findings = documents(contest, statements, problem.slug)
    folder = out or contest.build_path / "statements"
    return Written(_write(files, folder), tuple(findings), tuple(statements))


def write_editorials(contest: Contest, problem: Problem, out: Path | None = None) -> Written:
    editorials = load_editorials(problem)
    files, findings = documents(contest, editorials, f"{problem.slug}.editorial")
    if not editorials:
        message, remedy = "the problem has no editorial", "write it in this file"
        location = Location(problem.path / "editorial.md")
        findings.append(
            Finding(
                "no-editorial", message, remedy, Severity.WARNING, problem.slug, location=location
            )
        )
    return Written(_write(files, out or editorials_path(contest)), tuple(findings), (*editorials,))


def editorials_path(contest: Contest) -> Path:
    """Apart from the statements, whose folder may be handed to contestants whole."""
    return contest.build_path / "editorials"


def write_booklets(
    contest: Contest, problems: Sequence[Written], out: Path | None = None
) -> Written:
    """Of the accepted ones among these problems. A lone problem has no booklet."""
    written = (each.statements for each in problems if each.statements)
    shipped = [own for own in written if own[0].problem.config.status == "accepted"]
    return Written(_write(booklets(contest, shipped), out or contest.build_path / "statements"))


def _write(files: dict[str, bytes], folder: Path) -> tuple[Path, ...]:
    for name, data in files.items():
        write_atomically(folder / name, data)
    return tuple(folder / name for name in files)
