"""A solution that is only a function, joined with the grader that calls it into one program."""

import ast
import posixpath
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from importlib.util import find_spec
from pathlib import PurePosixPath

from pctool.execution.languages.definitions import Language, language_of
from pctool.execution.languages.outside import Surroundings
from pctool.execution.languages.programs import Program
from pctool.execution.languages.sources import defines_main, third_party_modules

Graders = Mapping[str, Program]  # by the name of a built-in language

GRADER_NAMES = {"cpp": "grader.cpp", "c": "grader.c", "python": "grader.py", "java": "Grader.java"}
DEFAULT_MODULE = "solution"
OWN_MAIN = (
    "it has a `main` of its own, but in this problem the grader has `main` and reads the input: "
    "a solution is only the function that the grader calls"
)

_C_MAIN = re.compile(rb"^[ \t]*(?:\w+\s+)?main\s*\(", re.MULTILINE)
_TWO_MAINS = re.compile(r"multiple definition of .main\W|duplicate symbol\W+_?main\b")
_UNDEFINED = re.compile(r"undefined reference to|Undefined symbols")
_READS = re.compile(r"(input|raw_input)\(|(sys\.)?stdin\.(buffer\.)?read|(open|os\.read)\(0\b")
_DEFERRED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


def grader_language(language: Language) -> str:
    """Whose grader it takes. A contest's own `pypy` takes Python's."""
    built_in = language_of(PurePosixPath(f"main{''.join(language.suffixes[:1])}"))
    return (built_in or language).name


def with_grader(program: Program, graders: Graders) -> Program:
    """Its `entry` is still the solution's own file. One that no grader can call won't compile."""
    grader = graders.get(grader_language(program.language))
    if grader is None:
        refusal = f"this problem has no grader in {program.language.name}"
        return replace(program, refusal=f"{refusal}; it takes {', '.join(graders) or 'nothing'}")
    old = _own_entry(program, grader)
    home, entry = posixpath.dirname(old), old
    theirs = {posixpath.join(home, name): data for name, data in grader.files.items()}
    if program.language.family == "python":
        entry = posixpath.join(home, f"{solution_module(grader)}.py")
    elif old in theirs:
        entry = posixpath.join(home, f"own_{posixpath.basename(old)}")
    own = {name: data for name, data in program.files.items() if name != old}
    included = program.included.difference(theirs, [entry])
    return replace(
        program,
        files={**own, entry: program.files[old], **theirs},
        entry=entry,
        included=included.union(posixpath.join(home, name) for name in grader.included),
        surroundings=_joined(program.surroundings, grader.surroundings),
        grader=grader,
        refusal=OWN_MAIN if _is_whole_python_program(program.files[old], grader) else "",
    )


def without_grader(program: Program) -> Program:
    """What a contestant would submit."""
    if program.grader is None:
        return program
    theirs = {posixpath.join(posixpath.dirname(program.entry), n) for n in program.grader.files}
    own = {name: data for name, data in program.files.items() if name not in theirs}
    return replace(program, files=own, included=program.included - theirs, grader=None)


def solution_module(grader: Program) -> str:
    """The module that a Python grader imports, and that is neither its own nor a library."""
    names = third_party_modules(grader.files)
    if DEFAULT_MODULE in names or not names:
        return DEFAULT_MODULE
    return names[0] if len(names) == 1 else min(names, key=lambda name: bool(find_spec(name)))


def has_idle_main(program: Program) -> bool:
    """In Python and Java a second main does no harm, and is never run."""
    family = program.language.family
    is_possible = program.grader is not None and family in ("python", "java")
    return is_possible and defines_main(program.files[program.entry], family)


def explained(program: Program, message: str) -> str:
    """A compiler's complaint, after its cause in plain words if that lies in the grader's use."""
    if program.grader is None:
        return message
    # An idle main is blamed only where the grader is what fails.
    in_grader = re.search(r"(?m)^\S*\b[Gg]rader\.java:\d+: error|duplicate class", message)
    if _TWO_MAINS.search(message) and (others := _other_graders(program.grader)):
        cause = f"graders/{others[0]} has a `main` beside {program.grader.entry}'s"
        return f"{cause}, and both are built with each solution: move it away\n{message}"
    if _TWO_MAINS.search(message) or (in_grader and has_idle_main(program)):
        return f"{OWN_MAIN}\n{message}"
    if _UNDEFINED.search(message):
        cause = "a function is missing, or its parameters' types are not those in the header"
        return f"{cause}\n{message}"
    return message


def _other_graders(grader: Program) -> list[str]:
    """Sources that are compiled with it, and have a main too."""
    return [
        name
        for name, source in grader.files.items()
        if name.endswith(grader.language.suffixes)
        and name not in (grader.entry, *grader.included)
        and _C_MAIN.search(source)
    ]


def _own_entry(program: Program, grader: Program) -> str:
    """A folder may hold a copy of the sample grader, which then looks like its main file."""
    if posixpath.basename(program.entry) != grader.entry:
        return program.entry
    sources = (name for name in program.files if name.endswith(program.language.suffixes))
    return next((n for n in sources if posixpath.basename(n) not in grader.files), program.entry)


def _joined(own: Surroundings, theirs: Surroundings) -> Surroundings:
    files = tuple(dict.fromkeys((*own.files, *theirs.files)))
    return Surroundings(files, own.written | theirs.written, own.machine + theirs.machine)


def _is_whole_python_program(source: bytes, grader: Program) -> bool:
    """It reads the input when it is imported, or has a main in place of the function."""
    if grader.language.family != "python":
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            if _reads_on_import(ast.parse(source)):
                return True
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False  # The check of its syntax will say so, or its run.
    module = re.escape(solution_module(grader))
    wanted = re.findall(rf"from {module} import (\w+)|\b{module}\.(\w+)\(", grader.source)
    found = (re.search(rb"\b%b\b|import \*" % "".join(name).encode(), source) for name in wanted)
    return defines_main(source, "python") and bool(wanted) and not any(found)


def _reads_on_import(module: ast.Module) -> bool:
    functions = {each.name: each for each in module.body if isinstance(each, ast.FunctionDef)}
    pending = list(_evaluated(module.body))
    while pending:
        match pending.pop():
            case ast.Call(func=ast.Name(id=name)) if name in functions:
                pending += _evaluated(functions.pop(name).body)
            case ast.Call() as call if _READS.match(ast.unparse(call)):
                return True
            case ast.For(iter=lines) if ast.unparse(lines) in ("sys.stdin", "stdin"):
                return True
    return False


def _evaluated(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """What is sure to run. A branch may be meant for the setter's own trials."""
    for node in nodes:
        if isinstance(node, ast.If | ast.IfExp):
            yield from _evaluated([node.test])
        elif not isinstance(node, _DEFERRED):
            yield node
            yield from _evaluated(ast.iter_child_nodes(node))
