"""A problem's checker as a program, for judges that lack its built-in comparison."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from pctool.contest.problem import Problem
from pctool.execution.jobs import Checker
from pctool.execution.judging.checkers import PYTHON_CHECKER
from pctool.execution.languages.definitions import CPP
from pctool.execution.languages.programs import Program, program_from_source
from pctool.formats.export.texts import rendered


class JuryProgram(NamedTuple):
    program: Program
    protocol: str
    args: Sequence[str]


def beyond_plain_text(problem: Problem) -> Iterator[str]:
    """What a judge can't represent if all it does is compare the output with the answer."""
    if problem.interactor is not None:
        yield "an interactor"
    elif problem.checker.program is not None:
        yield f"the checker program {problem.checker.program.name}"
    elif problem.checker.kind == "float":
        yield "a tolerance on numbers"
    elif problem.checker.kind == "nocase":
        yield "the checker nocase"


def follows_interaction(problem: Problem) -> bool:
    """Whether the checker reads the file that the interactor writes."""
    interactor = problem.interactor
    return (
        interactor is not None
        and interactor.protocol == "testlib"
        and bool(problem.checker.program)
    )


def as_program_checker(checker: Checker) -> Checker:
    """In testlib's convention or the ICPC one."""
    if checker.program is None:
        return _compiled("compare.cpp.j2", checker=checker)
    if checker.protocol != "python":
        return checker
    program, entry = checker.program, PurePosixPath(checker.program.entry)
    files = {
        **program.files,
        str(entry.with_name("setters_checker.py")): program.files[program.entry],
        str(entry.with_name("pctool_driver.py")): PYTHON_CHECKER.read_bytes(),
        program.entry: rendered("start_python_checker.py"),
    }
    return replace(checker, program=replace(program, files=files), protocol="icpc")


def jury_programs(problem: Problem) -> list[JuryProgram]:
    """The setter's own checker, interactor and validators."""
    own = [JuryProgram(v.program, v.config.protocol, v.config.args) for v in problem.validators]
    parts = (problem.checker, problem.interactor)
    return own + [JuryProgram(p.program, p.protocol, p.args) for p in parts if p and p.program]


def accepting_checker() -> Checker:
    """For a format that wants a checker even where the interactor has the last word."""
    return _compiled("accept.cpp")


def _compiled(template: str, **values: object) -> Checker:
    program = program_from_source(rendered(template, **values), CPP, "the comparison")
    return Checker("program", program=program, protocol="icpc")
