"""Graders, in the shapes that judges take."""

import posixpath
import re
from collections.abc import Container

from pctool.contest.graders import HEADER_SUFFIXES
from pctool.contest.problem import Problem
from pctool.execution.languages.graders import GRADER_NAMES
from pctool.execution.languages.programs import Program
from pctool.execution.languages.sources import java_main_class
from pctool.formats.export.package import Package
from pctool.formats.export.programs.bundling import one_file, without_public_classes

ICPC_CODES = {"cpp": "cpp", "c": "c", "python": "python3", "java": "java"}


def carried_graders(package: Package, problem: Problem, languages: Container[str]) -> list[str]:
    """The languages of those that the format can carry, with a warning for the others."""
    if left := [name for name in problem.graders if name not in languages]:
        package.warn(
            "grader-left-out",
            f"the format cannot carry the grader in {' or '.join(left)}",
            "on the judge, allow only the languages whose graders it has",
        )
    return [name for name in problem.graders if name in languages]


def source_suffix(language: str) -> str:
    return posixpath.splitext(GRADER_NAMES[language])[1]


def headers_of(grader: Program) -> dict[str, bytes]:
    named = (name for name in grader.files if name.endswith(HEADER_SUFFIXES))
    return {posixpath.basename(name): grader.files[name] for name in named}


def grader_files(grader: Program, stem: str) -> dict[str, bytes]:
    """One source of this name, in which the program starts, and any headers."""
    headers = headers_of(grader)
    source = one_file(grader, headers) or b""
    if grader.language.family == "java":
        source = started_from(stem, source)
    return {stem + posixpath.splitext(grader.entry)[1]: source, **headers}


def icpc_includes(problem: Problem, python_stem: str) -> dict[str, bytes]:
    """The files of include/. A judge starts from the one that has its language's main name."""
    stems = {"python": python_stem, "java": "Main"}
    files = {
        f"{ICPC_CODES[language]}/{name}": data
        for language, grader in problem.graders.items()
        for name, data in grader_files(grader, stems.get(language, "grader")).items()
    }
    if "python3/__main__.py" in files:
        files["python3/__init__.py"] = b"# The format wants this file beside __main__.py.\n"
    return files


def started_from(name: str, source: bytes) -> bytes:
    """Java in which a class of this name has the main."""
    main = java_main_class(source) or name
    if main == name:
        return source
    call = f"{main.replace('$', '.')}.main(args);"
    method = f"    public static void main(String[] args) throws Throwable {{ {call} }}"
    return without_public_classes(source) + f"\npublic class {name} {{\n{method}\n}}\n".encode()


def importing_as(source: bytes, module: str, other: str) -> bytes:
    """A Python grader for a judge that gives the solution's module another name."""
    old, new = re.escape(module).encode(), other.encode()
    source = re.sub(rb"\bfrom(\s+)%b(?=\s+import\b)" % old, rb"from\g<1>" + new, source)
    source = re.sub(rb"(?m)^([ \t]*import\s+)%b(?=\s+as\b)" % old, rb"\g<1>" + new, source)
    alias = b"%b as %b" % (new, module.encode())
    plain = rb"(?m)^([ \t]*import\s+(?:[\w.]+\s*,\s*)*)%b(?=[ \t]*(?:[,#;]|$))" % old
    return source if module == other else re.sub(plain, rb"\g<1>" + alias, source)
