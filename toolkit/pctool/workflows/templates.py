"""`templates`: starter programs for contestants and for the writers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pctool.base.errors import Location, MachineError, UserError, suggest
from pctool.base.files import digest_values, write_atomically
from pctool.base.findings import Finding
from pctool.base.text import decode, read_bytes, read_text
from pctool.contest.problem import SPEC_NAME, Problem
from pctool.execution.jobs import Build
from pctool.execution.languages import Language
from pctool.execution.programs import Program, program_from_source
from pctool.rendering.starters.divider import Starter, has_divider, holds_work, refresh
from pctool.workflows.bench import Bench


@dataclass(frozen=True)
class Templates:
    written: tuple[Path, ...]
    findings: tuple[Finding, ...] = ()


def why_no_starters(problem: Problem) -> str | None:
    if problem.config.interactor:
        return "it is interactive"
    if problem.spec is None:
        return "it has no input.spec"
    try:
        _starters(problem)
    except UserError as error:
        if error.code != "no-starter":
            raise
        return error.message
    return None


def write_templates(bench: Bench, out: Path | None, language: str | None = None) -> Templates:
    if cause := why_no_starters(bench.problem):
        return _no_starters(bench, cause)
    folder = out or bench.contest.build_path / "templates"
    written, findings = [], []
    for _, starter in _starters(bench.problem, language):
        path = folder / starter.filename
        if path.exists() and holds_work(read_bytes(path).decode(errors="replace")):
            findings.append(_left_alone(bench, path))
        else:
            write_atomically(path, starter.text.encode())
            written.append(path)
    return Templates(tuple(written), tuple(findings))


def start_writer(bench: Bench, writer: str, language: str) -> Templates:
    """Put a starter in solutions/. A file that is there already is never replaced."""
    if not re.fullmatch(r"[^\W_][\w-]{0,99}", writer) or writer in ("wrong", "slow"):
        remedy = "use letters, digits, '-' and '_', and neither 'wrong' nor 'slow'"
        raise UserError(None, f"'{writer}' cannot be a writer's name", remedy)
    if cause := why_no_starters(bench.problem):
        return _no_starters(bench, cause)
    [(record, starter)] = _starters(bench.problem, language)
    folder = bench.problem.path / "solutions"
    # A Java file is named after its class, so the writer's name goes on its folder.
    in_folder = record.family == "java"
    path = (
        folder / writer / starter.filename
        if in_folder
        else folder / f"{writer}{record.suffixes[0]}"
    )
    own = (s for s in bench.problem.writers if s.writer == writer and s.program.language == record)
    existing = next((solution.path for solution in own), path)
    if existing.exists():
        return Templates((), (_left_alone(bench, existing),))
    write_atomically(path, starter.text.encode())
    return Templates((path,))


def refresh_solutions(bench: Bench, writer: str | None) -> Templates:
    """Rewrite what is below the do-not-edit line, in each solution that has one."""
    problem, written = bench.problem, []
    if cause := why_no_starters(problem):
        return _no_starters(bench, cause)
    starters = {language.name: starter for language, starter in _starters(problem)}
    for solution in problem.solutions:
        language = solution.program.language
        if language.name not in starters or writer not in (None, solution.writer):
            continue
        starter = starters[language.name]
        files = solution.path.rglob("*") if solution.path.is_dir() else [solution.path]
        written += [f for f in files if f.suffix in language.suffixes and _refresh(f, starter)]
    return Templates(tuple(written))


def starter_programs(bench: Bench) -> list[Program]:
    """Cached, as compiling their templates would be a third of a `check` with nothing to run."""
    problem = bench.problem
    if problem.spec is None or problem.config.interactor:
        return []

    def render() -> dict[str, Starter]:
        starters = [] if why_no_starters(problem) else _starters(problem)
        return {language.name: starter for language, starter in starters}

    templates = {name: language.starter for name, language in problem.languages.items()}
    key = digest_values(read_text(problem.path / SPEC_NAME), repr(problem.stub), templates)
    return [
        program_from_source(starter.text, problem.languages[name], starter.filename)
        for name, starter in bench.engine.recall(key, render).items()
    ]


def starter_findings(bench: Bench, starters: Sequence[Program]) -> Iterator[Finding]:
    for program in starters:
        try:
            [build] = bench.run(program.name, [Build(program)])
        except MachineError as error:
            message = f"{program.name} was not compiled: {error.message}"
            yield bench.warning("template-unchecked", message, error.remedy)
            continue
        if not build.ok:
            message = f"the starter {program.name} does not compile\n{build.message}"
            remedy = "rename the field or the function that the compiler names"
            yield bench.finding("template-broken", message, remedy)


def _starters(problem: Problem, only: str | None = None) -> list[tuple[Language, Starter]]:
    languages = [language for language in problem.languages.values() if language.starter]
    wanted = [
        language
        for language in languages
        if only is None or only.lower() == language.name or f".{only.lower()}" in language.suffixes
    ]
    if only and not wanted:
        names = (language.name for language in languages)
        raise UserError(None, f"there is no starter for '{only}'", suggest(only, names))
    return [(each, _rendered(problem, each)) for each in wanted]


@lru_cache(maxsize=8)
def _rendered(problem: Problem, language: Language) -> Starter:
    from pctool.rendering.starters.render import render_starter

    assert problem.spec is not None
    return render_starter(problem.spec, problem.stub, language)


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


def _left_alone(bench: Bench, path: Path) -> Finding:
    message = "it exists already, and is left alone"
    remedy = "`pctool templates --refresh` renews a solution's parsing; or delete the file first"
    return bench.warning("file-exists", message, remedy, location=Location(path))


def _no_starters(bench: Bench, cause: str) -> Templates:
    remedy = "write its solutions from scratch"
    return Templates((), (bench.warning("no-starter", f"it has no starters: {cause}", remedy),))
