"""Which languages the judges have, and how they build a program that is given as files."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from pctool.contest.problem import Problem
from pctool.execution.languages.definitions import Language, language_of
from pctool.execution.languages.programs import Program
from pctool.formats.export.content import Content, bytes_of

# By suffix. pctool has no command for most of these, so a contest that uses one defines it.
ICPC_SUFFIXES = frozenset(
    (
        *(".c", ".cpp", ".java", ".py", ".py2", ".rs", ".go", ".kt", ".cs", ".fs", ".hs", ".js"),
        *(".ts", ".ml", ".pas", ".php", ".rb", ".scala", ".swift", ".d", ".lua", ".jl", ".nim"),
        *(".zig", ".dart", ".lisp", ".rkt", ".sh", ".adb", ".f90", ".cob", ".erl", ".ex", ".cr"),
    )
)
DMOJ_EXECUTORS = {
    **{".c": "C11", ".cpp": "CPP17", ".java": "JAVA", ".py": "PY3", ".py2": "PY2", ".rs": "RUST"},
    **{".go": "GO", ".kt": "KOTLIN", ".cs": "MONOCS", ".hs": "HASK", ".js": "NODEJS", ".d": "D"},
    **{".ml": "OCAML", ".pas": "PAS", ".php": "PHP", ".rb": "RUBY", ".scala": "SCALA"},
    **{".swift": "SWIFT", ".lua": "LUA", ".zig": "ZIG", ".dart": "DART", ".sh": "BASH"},
}
POLYGON_TYPES = {
    **{".c": "c.gcc", ".cpp": "cpp.gcc13-64-winlibs-g++20", ".java": "java21", ".py": "python.3"},
    **{".py2": "python.2", ".rs": "rust.2021", ".go": "go", ".kt": "kotlin19", ".ml": "ocaml"},
    **{".pas": "pas.fpc", ".php": "php.5", ".rb": "ruby.3", ".scala": "scala", ".d": "d"},
}
BUILT_IN_SUFFIXES = (".c", ".cpp", ".java", ".py")
_RUST = ("-O", "--edition", "2021", "-o", "{binary}", "{source}")


def suffix_of(program: Program) -> str:
    """The one by which judges know the language. To them a contest's own `pypy` is Python."""
    own = (program.language.suffixes or ("",))[0]
    built_in = language_of(PurePosixPath(f"main{own}"))
    return built_in.suffixes[0] if built_in else own


def is_scripted(program: Program) -> bool:
    """A folder that builds and runs itself, with scripts named `build` and `run`."""
    return not program.language.suffixes


def is_pypy(program: Program) -> bool:
    return posixpath.basename(program.language.run[0]).startswith("pypy")


@dataclass(frozen=True)
class Compilers:
    """Where a judge's commands differ from pctool's own."""

    cpp: Sequence[str] = ()
    c: Sequence[str] = ()
    java: Sequence[str] = ("-Xss64m",)  # for the virtual machine

    def language(self, name: str, problem: Problem) -> Language | None:
        """For a file of this name."""
        path, stock = PurePosixPath(name), problem.stock_languages
        built_in = language_of(path)
        # Python keeps the contest's interpreter: a contest that has PyPy expects it of the judge.
        is_fixed = built_in is not None and built_in.family != "python"
        language = stock[built_in.name] if built_in and is_fixed else language_of(path, stock)
        if language is None:
            return None
        if language.family == "c":
            language = replace(language, flags=tuple(self.c if language.name == "c" else self.cpp))
        elif language.family == "java":
            java, *options = (word for word in language.run if not word.startswith("-Xss"))
            language = replace(language, run=(java, *self.java, *options))
        elif path.suffix == ".rs" and language.compile and language.compile[0].endswith("rustc"):
            language = replace(language, compile=(language.compile[0], *_RUST), flags=())
        return replace(language, time_factor=1)

    def program(self, name: str, files: Mapping[str, Content], problem: Problem) -> Program:
        """Started by its `run` script, else from the file named main, else from the first."""
        data = {file: bytes_of(content) for file, content in files.items()}
        if "build" in data or "run" in data:
            scripts = replace(
                problem.stock_languages["c"],
                name="script",
                suffixes=(),
                family="other",
                compile=("./build",) if "build" in data else (),
                run=("{folder}/run",),
                time_factor=1,
            )
            return Program(name, scripts, data, "build" if "build" in data else "run")
        languages = {file: found for file in data if (found := self.language(file, problem))}
        entry = min(languages, key=lambda file: (_plain_stem(file) != "main", file))
        return Program(name, languages[entry], data, entry)


def _plain_stem(file: str) -> str:
    return PurePosixPath(file).stem.lower().strip("_")
