"""Carrying a program over with the files that it needs, or saying why it can't be."""

import ast
import os
import re
import shlex
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast

from pctool.base.errors import UserError
from pctool.contest.solutions import Role
from pctool.execution.languages.definitions import JAVA, language_of
from pctool.execution.languages.programs import load_program
from pctool.execution.languages.sources import clean_source, with_dependencies
from pctool.formats.imports.limits import MAX_PROGRAM_BYTES, parsing, read_at_most
from pctool.formats.imports.model import Files, ImportedProblem
from pctool.formats.imports.source import Source, files_under

PYTHON_2 = "it is in Python 2", "port it to Python 3, and copy it in"
_HEADERS = (".h", ".hh", ".hpp", ".hxx")
_PYTHON_2_NAMES = {"raw_input", "xrange", "unichr", "basestring"}
_PYTHON_2_SYNTAX = re.compile(
    rb"(?m)(^|[:;])[ \t]*(print|exec)[ \t]*[^\s(=.,)]|^\s*except [\w.]+ *, *\w+ *:|<>|\b\d+L\b"
)


class _Unusable(Exception):
    """With the cause and the remedy."""


def import_solution(
    problem: ImportedProblem, source: Source, path: Path, role: Role, name: str | None = None
) -> str | None:
    files = program_files(problem, source, path, "solution")
    if not files:
        return None
    added = problem.add_solution(role, name or program_name(path), files)
    problem.origins[f"solutions/{added}"] = path
    return added


def import_program(
    problem: ImportedProblem, source: Source, path: Path, kind: str, folder: str = ""
) -> str | None:
    """A checker, interactor, validator or generator. Returns its path in the problem."""
    files = program_files(problem, source, path, kind)
    if not files:
        return None
    added = problem.add_program(folder, program_name(path) if folder else kind, files)
    problem.origins[added] = path
    return added


def program_name(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def leave_out(problem: ImportedProblem, path: Path, kind: str, cause: str, remedy: str) -> None:
    note = problem.fail if kind in ("checker", "interactor") else problem.warn
    note(f"{kind}-left-out", f"this {kind} was not carried over: {cause}", remedy, path)


def mentions(problem: ImportedProblem, program: str, pattern: bytes) -> bool:
    """Whether an imported program's own code does. The libraries mention everything."""
    return any(
        re.search(pattern, content)
        for name, content in problem.files.items()
        if f"{name}/".startswith(f"{program}/")
        and isinstance(content, bytes)
        and not name.endswith("/testlib.h")
    )


def build_with(problem: ImportedProblem, name: str, flags: Sequence[str]) -> None:
    """Sets a judge's flags for a language, if the problem has a program in it."""
    used = {language.name for file in problem.files if (language := language_of(Path(file)))}
    if name in used or any(candidate["language"] == name for candidate in problem.candidates):
        # Java's -D belongs to the run.
        java = {"run": shlex.join((JAVA.run[0], *flags, *JAVA.run[1:]))}
        languages = cast(dict[str, object], problem.settings.setdefault("languages", {}))
        languages[name] = java if name == "java" else {"flags": shlex.join(flags)}


def program_files(problem: ImportedProblem, source: Source, path: Path, kind: str) -> Files | None:
    """None, with a finding, for a program that pctool could not run."""
    try:
        with parsing(path):
            files = _with_needs(source, path)
        # Only a generator is trusted with headers from around the folder: autotest's are there.
        roams = kind == "generator" and not source.is_unpacked
        for file in files:
            if not source.holds(file) and not (roams and file.resolve().suffix in _HEADERS):
                cause = f"it needs {file}, which is outside the source"
                raise _Unusable(cause, "copy both in by hand, if you trust them")
        with parsing(path):
            _refuse_unrunnable(path, files)
    except _Unusable as unusable:
        leave_out(problem, path, kind, *unusable.args)
        return None
    except UserError as error:
        leave_out(problem, path, kind, error.message, error.remedy)
        return None
    problem.handled |= {path, *files}
    root = Path(os.path.commonpath([file.parent for file in files]))
    return {_known_name(file.relative_to(root)).as_posix(): data for file, data in files.items()}


def _with_needs(source: Source, path: Path) -> dict[Path, bytes]:
    own = list(files_under(path)) if path.is_dir() else [path]
    for file in own:
        if not source.holds(file):
            raise _Unusable(f"{file.name} is missing from the source", "find it, and copy it in")
    files = {file: read_at_most(file, MAX_PROGRAM_BYTES) for file in own}
    if not any(path / script in files for script in ("build", "run")):
        for file in own:
            if language := language_of(_known_name(file)):
                needs, _ = with_dependencies(
                    {file: clean_source(files[file])}, file, language.family
                )
                files |= {
                    need: read_at_most(need, MAX_PROGRAM_BYTES)
                    for need in needs
                    if need not in files
                }
    return files


def _known_name(path: Path) -> Path:
    return path.with_suffix(".py") if path.suffix == ".py3" else path


def _refuse_unrunnable(path: Path, files: Mapping[Path, bytes]) -> None:
    if any(path / script in files for script in ("build", "run")):
        return
    for file, data in files.items():
        if file.suffix == ".py2" or (file.suffix == ".py" and is_python2(data)):
            raise _Unusable(*PYTHON_2)
    if not any(language_of(_known_name(file)) for file in files):
        suffixes = " ".join(sorted({file.suffix or file.name for file in files})) or "no file"
        remedy = "if it is a program, add its language under `languages`, and copy it in"
        raise _Unusable(f"pctool has no language for {suffixes}", remedy)
    if path.is_dir() and not any(file.suffix == ".py3" for file in files):
        load_program(path)


def is_python2(source: bytes) -> bool:
    source = clean_source(source)
    if version := re.match(rb"#!.*(?:python|pypy)([23])", source):
        return version[1] == b"2"
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _PYTHON_2_SYNTAX.search(source) is not None
    # A program for both versions defines the old names, or tries them.
    nodes = list(ast.walk(tree))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    defined = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    defined |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    used = {node.id for node in names} - defined
    adapts = "NameError" in used or b"version_info" in source
    return bool(used & _PYTHON_2_NAMES) and not adapts
