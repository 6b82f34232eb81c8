"""Checkers, interactors and validators as single files in testlib's convention."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pctool.contest.problem import Problem
from pctool.execution.languages.programs import Program
from pctool.formats.export.bundling import TESTLIB, one_file
from pctool.formats.export.checkers import jury_programs
from pctool.formats.export.texts import rendered

Role = Literal["checker", "interactor", "validator"]
_ADAPTERS = {"python": "adapter.py.j2", "c": "adapter.c.j2"}


def refusals(problem: Problem) -> Iterator[str]:
    for program, protocol, args in jury_programs(problem):
        if one_file(program) is None:
            yield f"{program.name}, which can't be made into one file"
        elif (protocol != "testlib" or args) and program.language.family not in _ADAPTERS:
            yield f"{program.name}: only C, C++ and Python can be adapted to testlib's convention"
        elif protocol == "testlib" and args and program.language.family != "python":
            yield f"the arguments of {program.name}"


def in_testlib_convention(
    program: Program, role: Role, protocol: str, args: Sequence[str]
) -> bytes:
    """An adapted program also answers a caller in the ICPC convention, as p2d's packages need."""
    if protocol == "testlib" and program.language.family != "python":
        return one_file(program, [TESTLIB]) or b""
    source = one_file(program) or b""
    return rendered(
        _ADAPTERS[program.language.family],
        source=source,
        text=source.decode(errors="surrogateescape"),
        role=role,
        protocol=protocol,
        args=list(args),
    )
