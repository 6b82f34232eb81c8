"""A problem's checker, interactor and validators, each as a program and the ways to call it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Literal

from pctool.base.files import digest
from pctool.contest.per_test import is_named, validator_arguments
from pctool.contest.problem import Problem
from pctool.execution.jobs import Checker, Convention, Interactor
from pctool.execution.judging.checkers import PYTHON_CHECKER
from pctool.execution.judging.interaction import writes_for_checker
from pctool.execution.judging.shares import reader_source
from pctool.execution.languages.definitions import CPP
from pctool.execution.languages.programs import Program, program_from_source
from pctool.formats.export.package import Checked
from pctool.formats.export.programs.bundling import TESTLIB
from pctool.formats.export.programs.python_shares import may_return_number
from pctool.formats.export.texts import rendered

Role = Literal["checker", "interactor", "validator"]

# What the source of a program that gives shares must hold, by its protocol.
_SIGNS_OF_SHARES = {
    "testlib": re.compile(rb"""\b_pc\s*\(|\bquitp\s*\(|["']points[ "']|partially correct"""),
    "icpc": re.compile(rb"""score\.txt|score_multiplier|["'/]score\b"""),
}


@dataclass(frozen=True)
class Call:
    args: tuple[str, ...] = ()
    max_score: float = 1.0


@dataclass(frozen=True)
class Variant:
    """A test that repeats an input, with a call of its own."""

    test: str
    digest: str
    call: Call
    flag: str  # by which its folder asks for that call


@dataclass(frozen=True)
class JuryProgram:
    role: Role
    program: Program
    protocol: Convention
    call: Call = Call()
    # In place of `call`, by an input's SHA-256. Only a validator has several for one input.
    by_input: Mapping[str, tuple[Call, ...]] = field(default_factory=dict)
    gives_shares: bool = False
    passes: int = 1
    variants: tuple[Variant, ...] = ()

    @property
    def title(self) -> str:
        """As a judge error names it."""
        return f"the {self.role} {self.program.name}"

    @property
    def share_reader(self) -> str:
        return reader_source(self.protocol)

    @property
    def writes_for_checker(self) -> bool:
        return writes_for_checker(self.program)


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


def follows_interaction(checked: Checked) -> bool:
    """Whether the checker reads the file that the interactor writes."""
    problem = checked.problem
    if problem.interactor is None or problem.interactor.protocol != "testlib":
        return False
    return bool(problem.checker.program) or any(t.answer.stat().st_size for t in checked.tests)


def gives_shares(problem: Problem) -> bool:
    parts = (part for part in (problem.checker, problem.interactor) if part)
    return any(_gives_shares(part) and _is_read(part) for part in parts)


def _is_read(part: Checker | Interactor) -> bool:
    """With `max_score: 0`, only testlib's _pc still counts."""
    has_scale = part.max_score or any(each.max_score for each in part.per_input)
    return bool(has_scale) or part.protocol == "testlib"


def _gives_shares(part: Checker | Interactor) -> bool:
    """By its source, since a contestant may earn a share where no jury's solution does."""
    if part.program is None:
        return False
    if part.protocol == "python":
        return may_return_number(part.program.source)
    own = (data for name, data in part.program.files.items() if not name.endswith(TESTLIB))
    return any(map(_SIGNS_OF_SHARES[part.protocol].search, own))


def checker_of(problem: Problem) -> JuryProgram:
    checker = problem.checker
    if checker.program is None:
        return comparison(checker, interactor_of(problem))
    if checker.protocol != "python":
        return _called("checker", checker, checker.protocol)
    program, entry = checker.program, PurePosixPath(checker.program.entry)
    files = {
        **program.files,
        str(entry.with_name("setters_checker.py")): program.files[program.entry],
        str(entry.with_name("pctool_driver.py")): PYTHON_CHECKER.read_bytes(),
        program.entry: rendered("start_python_checker.py"),
    }
    return replace(_called("checker", checker, "icpc"), program=replace(program, files=files))


def interactor_of(problem: Problem) -> JuryProgram | None:
    interactor = problem.interactor
    return _called("interactor", interactor, interactor.protocol) if interactor else None


def _called(role: Role, part: Checker | Interactor, protocol: Convention) -> JuryProgram:
    assert part.program is not None
    calls = {each: Call(each.args, each.max_score) for each in part.per_input}
    by_input = {each.digest: (own,) for each, own in calls.items() if not each.variant}
    distinct = list(dict.fromkeys(calls.values()))
    variants = tuple(
        Variant(each.variant, each.digest, own, f"{role}={distinct.index(own)}")
        for each, own in calls.items()
        if each.variant
    )
    call = Call(part.args, part.max_score)
    return JuryProgram(
        role, part.program, protocol, call, by_input, _gives_shares(part), part.passes, variants
    )


def validators_of(checked: Checked) -> Iterator[JuryProgram]:
    for validator in checked.problem.validators:
        config = validator.config
        by_input: dict[str, tuple[Call, ...]] = {}
        for test in checked.tests:
            calls = [Call(tuple(e.args)) for e in config.per_test if is_named(test.test, e.tests)]
            if calls:
                earlier = by_input.get(test.digests[0], ())
                by_input[test.digests[0]] = tuple(dict.fromkeys((*earlier, *calls)))
        call = Call(tuple(config.args))
        for unit in (each.test for each in checked.unit_tests):
            own = tuple(map(Call, validator_arguments(config, unit.name)))
            if own != (call,):
                by_input.setdefault(digest(unit.input), own)
        yield JuryProgram("validator", validator.program, config.protocol, call, by_input)


def comparison(checker: Checker, interactor: JuryProgram | None = None) -> JuryProgram:
    """A built-in checker as a program, for judges that lack it."""
    return _compiled("compare.cpp.j2", checker=checker, interactor=interactor)


def accepting_checker() -> JuryProgram:
    """For a format that wants a checker even where the interactor has the last word."""
    return _compiled("accept.cpp")


def _compiled(template: str, **values: object) -> JuryProgram:
    program = program_from_source(rendered(template, **values), CPP, "the comparison")
    return JuryProgram("checker", program, "icpc")
