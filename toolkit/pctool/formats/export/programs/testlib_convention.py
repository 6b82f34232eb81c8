"""Checkers, interactors and validators as single files in testlib's convention, without shares."""

import re
from collections.abc import Iterator

from pctool.execution.jobs import Checker
from pctool.formats.export.programs.bundling import TESTLIB, one_file, testlib_of
from pctool.formats.export.programs.jury import JuryProgram
from pctool.formats.export.texts import rendered

_ADAPTERS = {"python": "adapter.py.j2", "c": "adapter.c.j2"}
_INCLUDES_TESTLIB = re.compile(rb'^#include "testlib\.h"', re.MULTILINE)


def refusals(jury: JuryProgram) -> Iterator[str]:
    program, family = jury.program, jury.program.language.family
    if one_file(program) is None:
        yield f"{program.name}, which can't be made into one file"
    elif family == "python":
        return
    elif jury.protocol != "testlib" and family not in _ADAPTERS:
        yield f"{program.name}: only C, C++ and Python can be adapted to testlib's convention"
    elif jury.by_input or (jury.protocol == "testlib" and jury.call.args):
        yield f"the arguments of {program.name}"
    elif jury.protocol == "testlib" and jury.gives_shares and not testlib_of(program):
        yield f"the points that {program.name} gives"


def in_testlib_convention(jury: JuryProgram, comparison: Checker | None = None) -> bytes:
    """An adapted program also answers a caller in the ICPC convention, as p2d's packages need.

    Those have no checker after an interactor, so a Python one then makes the `comparison` itself.
    """
    program = jury.program
    if jury.protocol == "testlib" and program.language.family != "python":
        source = one_file(program, [TESTLIB]) or b""
        macros = rendered("whole_points.h.j2", jury=jury) if jury.gives_shares else b""
        return _INCLUDES_TESTLIB.sub(lambda line: line[0] + macros, source, count=1)
    source = one_file(program) or b""
    return rendered(
        _ADAPTERS[program.language.family],
        source=source,
        text=source.decode(errors="surrogateescape"),
        jury=jury,
        checker=comparison,
    )
