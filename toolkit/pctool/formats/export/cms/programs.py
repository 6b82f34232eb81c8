"""A checker or an interactor as the one executable that CMS runs."""

from collections.abc import Iterator
from dataclasses import replace

from pctool.contest.problem import Problem
from pctool.execution.languages.programs import Program
from pctool.formats.cms import NOTE
from pctool.formats.export.content import Compiled, Files, Script
from pctool.formats.export.package import CheckedTest
from pctool.formats.export.programs.bundling import one_file
from pctool.formats.export.programs.jury import Call, JuryProgram
from pctool.formats.export.programs.languages import suffix_of
from pctool.formats.export.texts import rendered

# The adapter stands in for these. A manager may start no process, and write to no file.
_WRAPPED = "-Wl,--wrap=main,--wrap=fopen,--wrap=fopen64,--wrap=open"
_COMPILERS = {".cpp": ("g++", "-std=gnu++20"), ".c": ("gcc", "-std=gnu17")}


def refusals(jury: JuryProgram) -> Iterator[str]:
    if suffix_of(jury.program) not in (*_COMPILERS, ".py"):
        yield f"{jury.program.name}, which is not in C, C++ or Python"


def calls_of(jury: JuryProgram) -> list[Call]:
    """The usual one first."""
    return list(dict.fromkeys((jury.call, *(call for (call,) in jury.by_input.values()))))


def note_for(jury: JuryProgram, test: CheckedTest, is_whole: bool) -> bytes:
    """Empty for a usual test. CMS tells a checker nothing of a test but its files."""
    [call] = jury.by_input.get(test.digests[0], (jury.call,))
    number = calls_of(jury).index(call)
    return f"{NOTE} call {number}, whole {is_whole:d}\n".encode() if number or is_whole else b""


def executable(jury: JuryProgram, name: str, problem: Problem, takes_shares: bool) -> Files:
    """The files of check/. A compiled one comes with its sources, for another kind of machine."""
    source, suffix = one_file(jury.program) or b"", suffix_of(jury.program)
    values = {"jury": jury, "calls": calls_of(jury), "note": NOTE, "takes_shares": takes_shares}
    if suffix == ".py":
        return {name: Script(rendered("cms_adapter.py.j2", source=source, **values))}
    sources = {
        f"adapter{suffix}": rendered("cms_adapter.c.j2", **values),
        f"{jury.role}{suffix}": source,
    }
    command = (*_COMPILERS[suffix], "-O2", "-static", "-s", _WRAPPED, *sources, "-lm", "-o")
    stock = problem.stock_languages["c" if suffix == ".c" else "cpp"]
    language = replace(stock, compile=(*command, "{binary}"))
    build = rendered("build.sh.j2", commands=[" ".join((*command, f"../{name}"))])
    return {
        name: Compiled(Program(jury.program.name, language, sources, f"{jury.role}{suffix}")),
        **{f"source/{file}": data for file, data in sources.items()},
        "source/build": Script(build),
    }
