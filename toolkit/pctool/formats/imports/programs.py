"""Carrying a program over with the files that it needs, or saying why it can't be."""

import ast
import os
import re
import warnings
from collections.abc import Mapping
from pathlib import Path

from pctool.base.errors import UserError
from pctool.base.text import read_bytes
from pctool.contest.solutions import Role
from pctool.execution.languages.definitions import language_of
from pctool.execution.languages.programs import load_program
from pctool.execution.languages.sources import clean_source, with_dependencies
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
) -> None:
    if files := program_files(problem, source, path, "solution"):
        problem.add_solution(role, name or program_name(path), files)


def import_program(
    problem: ImportedProblem, source: Source, path: Path, kind: str, folder: str = ""
) -> str | None:
    """A checker, interactor, validator or generator. Returns its path in the problem."""
    files = program_files(problem, source, path, kind)
    if not files:
        return None
    return problem.add_program(folder, program_name(path) if folder else kind, files)


def program_name(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def leave_out(problem: ImportedProblem, path: Path, kind: str, cause: str, remedy: str) -> None:
    problem.warn(f"{kind}-left-out", f"this {kind} was not carried over: {cause}", remedy, path)


def program_files(problem: ImportedProblem, source: Source, path: Path, kind: str) -> Files | None:
    """None, with a warning, for a program that pctool could not run."""
    try:
        files = _with_needs(source, path)
        # Only a generator is trusted with headers from around the folder: autotest's are there.
        roams = kind == "generator" and not source.is_unpacked
        for file in files:
            if not source.holds(file) and not (roams and file.resolve().suffix in _HEADERS):
                cause = f"it needs {file}, which is outside the source"
                raise _Unusable(cause, "copy both in by hand, if you trust them")
        _refuse_unrunnable(path, files)
    except _Unusable as unusable:
        leave_out(problem, path, kind, *unusable.args)
        return None
    problem.handled |= {path, *files}
    root = Path(os.path.commonpath([file.parent for file in files]))
    return {_known_name(file.relative_to(root)).as_posix(): data for file, data in files.items()}


def _with_needs(source: Source, path: Path) -> dict[Path, bytes]:
    own = list(files_under(path)) if path.is_dir() else [path]
    for file in own:
        if not source.holds(file):
            raise _Unusable(f"{file.name} is missing from the source", "find it, and copy it in")
    files = {file: read_bytes(file) for file in own}
    if not any(path / script in files for script in ("build", "run")):
        for file in own:
            if language := language_of(_known_name(file)):
                needs, _ = with_dependencies(
                    {file: clean_source(files[file])}, file, language.family
                )
                files |= {need: read_bytes(need) for need in needs if need not in files}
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
        try:
            load_program(path)
        except UserError as error:
            raise _Unusable(error.message, error.remedy) from None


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
