"""Writing statements as HTML and PDF."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pctool.base.files import write_atomically
from pctool.base.findings import Finding
from pctool.contest.contest import Contest
from pctool.contest.problem import Problem
from pctool.rendering.statement.documents import booklets, documents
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
    return Written(_write(contest, files, out), tuple(findings), tuple(statements))


def write_booklets(
    contest: Contest, problems: Sequence[Written], out: Path | None = None
) -> Written:
    """Of the accepted ones among these problems. A lone problem has no booklet."""
    shipped = [
        p.statements for p in problems if p.statements[0].problem.config.status == "accepted"
    ]
    return Written(_write(contest, booklets(contest, shipped), out))


def _write(contest: Contest, files: dict[str, bytes], out: Path | None) -> tuple[Path, ...]:
    folder = out or contest.build_path / "statements"
    for name, data in files.items():
        write_atomically(folder / name, data)
    return tuple(folder / name for name in files)
