"""Languages as records, and a contest's changes to them."""

import math
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any, Literal

from pctool.base.errors import Location, UserError, suggest

PLACEHOLDER = re.compile(r"\{(\w+)\}")
PLACEHOLDERS = ("source", "sources", "binary", "folder", "main", "memory", "stack", "python")

Family = Literal["c", "python", "java", "other"]
PROBE_INPUT, PROBE_OUTPUT = b"20 22\n", b"42\n"


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...]
    run: tuple[str, ...]
    compile: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # follow the compile command, which keeps its speed-ups
    time_factor: float = 1.0
    memory_overhead: int = 0  # MiB beyond the limit, for a runtime that limits its own heap
    out_of_memory: tuple[str, ...] = ()  # words on stderr that make a crash an MLE
    family: Family = "other"  # how includes and the entry point are found, and lines counted
    starter: str | None = None  # a template's name
    probe: str = ""  # a program that turns PROBE_INPUT into PROBE_OUTPUT
    install: str = ""  # the remedy when a tool is missing
    # The folder of an untrusted problem. Its programs are isolated, and get no file from elsewhere.
    untrusted_root: Path | None = None
    self_contained: bool = False  # a program that needs more than its own files fails


Languages = Mapping[str, Language]

# Importing py_compile takes longer than starting Python does.
_CHECK_SYNTAX = (
    "import sys; sys.tracebacklimit = 0; "
    "compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')"
)

PYTHON = Language(
    name="python",
    suffixes=(".py",),
    compile=("{python}", "-I", "-S", "-c", _CHECK_SYNTAX, "{source}"),
    run=("{python}", "{source}"),
    out_of_memory=("MemoryError",),
    family="python",
    starter="starters/python.j2",
    probe="print(sum(map(int, input().split())))\n",
)
CPP = Language(
    name="cpp",
    suffixes=(".cpp", ".cc", ".cxx", ".c++"),
    compile=("g++", "-std=gnu++20", "-O2", "-pipe", "-o", "{binary}", "{sources}"),
    run=("{binary}",),
    out_of_memory=("std::bad_alloc",),
    family="c",
    starter="starters/cpp.j2",
    probe=(
        "#include <cstdio>\n"
        'int main() { int a, b; if (std::scanf("%d %d", &a, &b) == 2) '
        'std::printf("%d\\n", a + b); }\n'
    ),
    install="install g++ (on Debian or Ubuntu: apt install g++)",
)
C = Language(
    name="c",
    suffixes=(".c",),
    compile=("gcc", "-std=gnu17", "-O2", "-pipe", "-o", "{binary}", "{sources}", "-lm"),
    run=("{binary}",),
    family="c",
    probe=(
        "#include <stdio.h>\n"
        'int main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\\n", a + b); }\n'
    ),
    install="install gcc (on Debian or Ubuntu: apt install gcc)",
)
JAVA = Language(
    name="java",
    suffixes=(".java",),
    compile=(
        *("javac", "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData"),
        *("-encoding", "UTF-8", "-proc:none", "-d", ".", "{sources}"),
    ),
    # NewRatio lets one array fill most of the heap.
    run=(
        *("java", "-Xmx{memory}m", "-Xss{stack}m", "-XX:+UseSerialGC", "-XX:NewRatio=7"),
        *("-XX:-UsePerfData", "-Dfile.encoding=UTF-8", "-cp", "{folder}", "{main}"),
    ),
    memory_overhead=128,
    out_of_memory=("java.lang.OutOfMemoryError",),
    family="java",
    starter="starters/java.j2",
    probe=(
        "public class Main { public static void main(String[] args) {\n"
        "    java.util.Scanner in = new java.util.Scanner(System.in);\n"
        "    System.out.println(in.nextInt() + in.nextInt());\n"
        "} }\n"
    ),
    install="install a JDK (on Debian or Ubuntu: apt install default-jdk-headless)",
)

LANGUAGES: Languages = {language.name: language for language in (PYTHON, CPP, C, JAVA)}


def language_of(path: PurePath, languages: Languages = LANGUAGES) -> Language | None:
    """The language that claims the file's suffix. A contest's own come before the built-in."""
    spellings = (".cpp",) if path.suffix == ".C" else (path.suffix, path.suffix.lower())
    claims = (
        language
        for suffix in spellings
        for language in reversed(list(languages.values()))
        if suffix in language.suffixes
    )
    return next(claims, None)


def with_overrides(
    overrides: Mapping[str, Mapping[str, object]], location: Location | None = None
) -> Languages:
    """The built-in table, changed and added to by the `languages` key of a YAML file."""
    languages = dict(LANGUAGES)
    for name, settings in overrides.items():
        changes = {key: _setting(name, key, value, location) for key, value in settings.items()}
        if name == PYTHON.name and "run" in changes:
            changes.setdefault("compile", _syntax_check_by(changes["run"][0]))
        if name in languages:
            languages[name] = replace(languages[name], **changes)
        elif "suffixes" in changes and "run" in changes:
            languages[name] = Language(name, family=_family(changes["suffixes"]), **changes)
        else:
            raise UserError(
                location,
                f"languages.{name}: a new language needs 'suffixes' and 'run'",
                f"add them, or {suggest(name, languages)}",
            )
    return languages


def untrusted(languages: Languages, root: Path) -> Languages:
    """The same, for programs that may only run in the sandbox."""
    return {name: replace(language, untrusted_root=root) for name, language in languages.items()}


def stock(language: Language) -> Language:
    """As on a machine that has the usual tools and a program's own files, but nothing else."""
    if built_in := LANGUAGES.get(language.name):
        language = replace(language, flags=())
        only_another_interpreter = language.family == "python" and not any(
            "/" in word for word in language.run[1:]
        )
        if not only_another_interpreter:
            language = replace(language, compile=built_in.compile, run=built_in.run)
    return replace(language, self_contained=True)


def _syntax_check_by(interpreter: str) -> tuple[str, ...]:
    """Another interpreter may know syntax that ours does not."""
    known = re.search(r"python|pypy", PurePath(interpreter).name)
    return (interpreter, *PYTHON.compile[1:]) if known else ()


def _family(suffixes: tuple[str, ...]) -> Family:
    known = (language_of(PurePath(f"main{suffix}")) for suffix in suffixes)
    return next((language.family for language in known if language), "other")


def _setting(name: str, key: str, value: object, location: Location | None) -> Any:
    if key not in _READERS:
        raise UserError(location, f"languages.{name}: unknown key '{key}'", suggest(key, _READERS))
    read, example = _READERS[key]
    try:
        return read(value)
    except ValueError as error:
        raise UserError(
            location, f"languages.{name}.{key}: {error}", f"write it like this: {key}: {example}"
        ) from None


def _words(value: object) -> tuple[str, ...]:
    if isinstance(value, str):
        return tuple(shlex.split(value))
    if isinstance(value, list | tuple) and all(isinstance(word, str | int) for word in value):
        return tuple(map(str, value))
    raise ValueError("expected a line of words, or a list of them")


def _command(value: object) -> tuple[str, ...]:
    words = _words(value)
    for name in PLACEHOLDER.findall(" ".join(words)):
        if name not in PLACEHOLDERS:
            raise ValueError(f"unknown placeholder {{{name}}}; {suggest(name, PLACEHOLDERS)}")
    if any("\0" in word for word in words):
        raise ValueError("a command cannot hold a NUL character")
    return words


def _run_command(value: object) -> tuple[str, ...]:
    if words := _command(value):
        return words
    raise ValueError("the command is empty")


def _suffixes(value: object) -> tuple[str, ...]:
    if words := _words(value):
        return tuple("." + word.removeprefix(".") for word in words)
    raise ValueError("expected at least one suffix")


def _factor(value: object) -> float:
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < math.inf:
        return float(value)
    raise ValueError("expected a number above 0")


def _mebibytes(value: object) -> int:
    if isinstance(value, int) and not isinstance(value, bool) and value >= 0:
        return value
    raise ValueError("expected a whole number of MiB")


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    raise ValueError("expected text")


_READERS: Mapping[str, tuple[Callable[[object], object], str]] = {
    "suffixes": (_suffixes, "[.rs]"),
    "compile": (_command, "rustc -O -o {binary} {source}"),
    "flags": (_command, "-DONLINE_JUDGE"),
    "run": (_run_command, "pypy3 {source}"),
    "time_factor": (_factor, "3"),
    "memory_overhead": (_mebibytes, "128"),
    "probe": (_text, "print(sum(map(int, input().split())))"),
}
