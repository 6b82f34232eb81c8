"""`templates`: starter programs for contestants and for the writers."""

import re
from dataclasses import dataclass
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.files import write_atomically
from pctool.base.findings import Finding
from pctool.base.text import decode, read_bytes
from pctool.jury.starters import starters_of, why_no_starters
from pctool.jury.workspace import Workspace
from pctool.rendering.graders.handout import handout
from pctool.rendering.starters.divider import Starter, has_divider, holds_work, refresh


@dataclass(frozen=True)
class Templates:
    written: tuple[Path, ...]
    findings: tuple[Finding, ...] = ()


def write_templates(
    workspace: Workspace, out: Path | None, language: str | None = None
) -> Templates:
    problem, folder = workspace.problem, out or workspace.contest.build_path / "templates"
    if cause := why_no_starters(problem):
        return _no_starters(workspace, cause)
    if not (problem.config.starters or problem.graders):
        return _no_starters(workspace, "problem.yaml says `starters: false`")
    starters = starters_of(problem, language)
    written, findings = [], []
    if problem.graders:
        # Every problem's grader has the same name.
        folder /= problem.slug
        stubs = {starter.filename for _, starter in starters}
        for name, data in handout(problem, [each.name for each, _ in starters]).items():
            if name not in stubs:
                write_atomically(folder / name, data)
                written.append(folder / name)
    for _, starter in starters:
        path = folder / starter.filename
        present = read_bytes(path).decode(errors="replace") if path.exists() else starter.text
        if present != starter.text and holds_work(present):
            findings.append(_left_alone(workspace, path))
        else:
            write_atomically(path, starter.text.encode())
            written.append(path)
    return Templates(tuple(written), tuple(findings))


def start_writer(workspace: Workspace, writer: str, language: str) -> Templates:
    """Put a starter in solutions/. A file that is there already is never replaced."""
    if not re.fullmatch(r"[^\W_][\w-]{0,99}", writer) or writer in ("wrong", "slow"):
        remedy = "use letters, digits, '-' and '_', and neither 'wrong' nor 'slow'"
        raise UserError(None, f"'{writer}' cannot be a writer's name", remedy)
    if cause := why_no_starters(workspace.problem):
        return _no_starters(workspace, cause)
    [(record, starter)] = starters_of(workspace.problem, language)
    folder = workspace.problem.path / "solutions"
    # A Java file is named after its class, so the writer's name goes on its folder.
    in_folder = record.family == "java"
    path = (
        folder / writer / starter.filename
        if in_folder
        else folder / f"{writer}{record.suffixes[0]}"
    )
    own = (
        s for s in workspace.problem.writers if s.writer == writer and s.program.language == record
    )
    existing = next((solution.path for solution in own), path)
    if existing.exists():
        return Templates((), (_left_alone(workspace, existing),))
    write_atomically(path, starter.text.encode())
    return Templates((path,))


def refresh_solutions(workspace: Workspace, writer: str | None) -> Templates:
    """Rewrite what is below the do-not-edit line, in each solution that has one."""
    problem, written = workspace.problem, []
    if cause := why_no_starters(problem):
        return _no_starters(workspace, cause)
    if problem.graders:  # Its solutions hold no generated code.
        return Templates(())
    starters = {language.name: starter for language, starter in starters_of(problem)}
    for solution in problem.solutions:
        language = solution.program.language
        if language.name not in starters or writer not in (None, solution.writer):
            continue
        starter = starters[language.name]
        files = solution.path.rglob("*") if solution.path.is_dir() else [solution.path]
        written += [f for f in files if f.suffix in language.suffixes and _refresh(f, starter)]
    return Templates(tuple(written))


def _refresh(path: Path, starter: Starter) -> bool:
    data = read_bytes(path)
    # Decoded so that every byte above the line comes back as it was, whatever its encoding.
    text = decode(data, path) if b"\0" in data else data.decode(errors="surrogateescape")
    if not has_divider(text) or (renewed := refresh(text, starter, path)) == text:
        return False
    mode = path.stat().st_mode
    write_atomically(path.resolve(), renewed.encode(errors="surrogateescape"))
    path.chmod(mode)
    return True


def _left_alone(workspace: Workspace, path: Path) -> Finding:
    message = "it exists already, and is left alone"
    remedy = "`pctool templates --refresh` renews a solution's parsing; or delete the file first"
    return workspace.warning("file-exists", message, remedy, location=Location(path))


def _no_starters(workspace: Workspace, cause: str) -> Templates:
    remedy = "write its solutions from scratch"
    return Templates((), (workspace.warning("no-starter", f"it has no starters: {cause}", remedy),))
