"""A CMS task's checker or manager, its graders and its solutions."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from pctool.base.resources import TEMPLATES
from pctool.contest.graders import HEADER_SUFFIXES
from pctool.execution.languages.definitions import language_of
from pctool.formats.cms import SOLUTION_FOLDERS, caller
from pctool.formats.imports.graders import add_grader, report_ungraded
from pctool.formats.imports.limits import MAX_PROGRAM_BYTES, read_at_most
from pctool.formats.imports.model import Content, ImportedProblem
from pctool.formats.imports.programs import build_with, import_solution, leave_out, program_files
from pctool.formats.imports.source import Source, entries

_PLACES = {
    "manager": ("check/manager", "cor/manager"),
    "checker": ("check/checker", "cor/correttore"),
}
_COMPILERS = {".cpp": "g++ -std=gnu++20", ".c": "gcc -std=gnu17"}
_MAIN_SOLUTIONS = ("solution", "soluzione")


def add_programs(problem: ImportedProblem, source: Source, config: Mapping[str, object]) -> None:
    is_interactive = not config.get("output_only") and _add_judge(problem, source, "manager")
    if not is_interactive and not _add_judge(problem, source, "checker"):
        files = {"white_diff.py": (TEMPLATES / "imports/white_diff.py").read_bytes()}
        program = problem.add_program("", "white_diff", files)
        problem.settings["checker"] = {"program": program, "protocol": "icpc"}
    beside = [path for path in entries(source.path / "sol") if path.is_file()]
    graders = [path for path in beside if path.stem == ("stub" if is_interactive else "grader")]
    headers = [path for path in beside if path.suffix in HEADER_SUFFIXES]
    for path in graders:
        own = [path, *(headers if path.suffix in _COMPILERS else ())]
        if not add_grader(problem, source, {each.name: each for each in own}):
            leave_out(problem, path, "grader", "pctool has no graders in its language", "port it")
    by_files = config.get("user_io", "fifo_io" if graders else "std_io") == "fifo_io"
    if is_interactive and (by_files or config.get("num_processes", 1) != 1):
        message = "the manager talks to several processes, or by files that their arguments name"
        problem.fail("setting-left-out", message, "make it use stdin and stdout of one process")
    _add_solutions(problem, source, [p for p in beside if p not in (*graders, *headers)])
    report_ungraded(problem)
    for language in ("cpp", "c"):
        build_with(problem, language, ["-DEVAL"])


def _add_judge(problem: ImportedProblem, source: Source, role: str) -> bool:
    """Whether it has one. Its source is better than the executable, which suits one machine."""
    kind = "interactor" if role == "manager" else role
    paths = (source.path / f"{p}{end}" for p in _PLACES[role] for end in (*_COMPILERS, "", ".py"))
    found = [path for path in paths if source.holds(path)]
    if not found:
        return False
    path, files = found[0], dict[str, Content]()
    if path.suffix in _COMPILERS:
        files |= program_files(problem, source, path, kind) or {}
        if not files:
            return True
        main = next(name for name in files if Path(name).name == path.name)
        command = f"{_COMPILERS[path.suffix]} -O2 -o {role} ./{shlex.quote(main)} -lm"
        files["build"] = f'#!/bin/sh\ncd "$(dirname "$0")" && {command}\n'.encode()
    else:
        data = read_at_most(path, MAX_PROGRAM_BYTES)
        is_bare = path.suffix == ".py" and not data.startswith(b"#!")
        files[role] = b"#!/usr/bin/env python3\n" * is_bare + data
    problem.handled |= {*found, path.with_name("source")}
    program = problem.add_program("", kind, {"run": caller(role), **files})
    problem.settings[kind] = {"program": program, "protocol": "icpc"}
    if role == "checker":  # CMS never asks that an answer file be a right output.
        problem.settings["waive"] = ["answer-not-output"]
    return True


def _add_solutions(problem: ImportedProblem, source: Source, loose: list[Path]) -> None:
    for role, folder in SOLUTION_FOLDERS.items():
        for path in entries(source.path / "sol" / folder):
            import_solution(problem, source, path, role)
    programs = [p for p in loose if language_of(p) and not p.stem.startswith("template")]
    for path in programs:
        if path.stem in _MAIN_SOLUTIONS or len(programs) == 1:
            import_solution(problem, source, path, "writer")
        else:
            cause = "CMS does not say whether it must pass or fail"
            remedy = "copy it to solutions/, solutions/wrong/ or solutions/slow/"
            leave_out(problem, path, "solution", cause, remedy)
