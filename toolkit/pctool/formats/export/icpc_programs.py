"""Checkers, interactors and validators in the ICPC convention: exit 42 or 43."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pctool.contest.problem import Problem
from pctool.execution.jobs import Checker
from pctool.execution.languages.definitions import PLACEHOLDER
from pctool.execution.languages.programs import Program
from pctool.execution.languages.sources import java_file_name, java_main_class
from pctool.formats.export.bundling import (
    TESTLIB,
    is_scripted,
    language_name,
    one_file,
    suffix_of,
    testlib_of,
)
from pctool.formats.export.checkers import as_program_checker, follows_interaction, jury_programs
from pctool.formats.export.package import Files, Package, Script
from pctool.formats.export.texts import rendered
from pctool.spec.validate.standalone import standalone_validator

_DEFAULT_VALIDATOR_FLAGS = {
    "tokens": ["case_sensitive"],
    "nocase": [],
    "exact": ["case_sensitive", "space_change_sensitive"],
    "float": ["case_sensitive"],
}


@dataclass(frozen=True)
class Launch:
    """A program inside a folder that has `build` and `run` scripts."""

    files: dict[str, bytes]
    build: str
    run: str
    protocol: str
    args: tuple[str, ...]


def refusals(problem: Problem) -> Iterator[str]:
    for program, protocol, args in jury_programs(problem):
        if is_scripted(program) and (protocol != "icpc" or not _are_flags(args)):
            yield f"{program.name}, which has its own scripts and would need wrapping in others"
        elif not is_scripted(program) and one_file(program) is None:
            yield f"{program.name}, which is compiled from several files (give it a `build` script)"


def output_validator(problem: Problem) -> tuple[Files, list[str]]:
    """Its files, none if the judge's default one will do, and its flags."""
    checker, interactor = problem.checker, problem.interactor
    if interactor is not None:
        if interactor.protocol == "icpc" and _runs_as_it_is(interactor.program, interactor.args):
            return _as_it_is("interactor", interactor.program), list(interactor.args)
        launch = _launch("interactor", interactor.program, interactor.protocol, interactor.args)
        after = _checker_launch(checker) if follows_interaction(problem) else None
        return _wrapped("run-output-validator.sh.j2", interactor=launch, checker=after), []
    if checker.kind in _DEFAULT_VALIDATOR_FLAGS:
        return {}, _default_flags(checker)
    checker = as_program_checker(checker)
    assert checker.program is not None
    # BAPCtools probes a checker without the groups' flags, so a script carries its arguments.
    bare = is_scripted(checker.program) or not checker.args
    if checker.protocol == "icpc" and bare and _runs_as_it_is(checker.program, checker.args):
        return _as_it_is("checker", checker.program), list(checker.args)
    launch = _checker_launch(checker)
    return _wrapped("run-output-validator.sh.j2", interactor=None, checker=launch), []


def add_input_validators(package: Package, problem: Problem) -> None:
    if problem.spec is not None:
        package.files["input_validators/spec.py"] = standalone_validator(problem.spec).encode()
    for number, validator in enumerate(problem.validators, 1):
        program, protocol, args = (
            validator.program,
            validator.config.protocol,
            validator.config.args,
        )
        if is_scripted(program) or (
            protocol == "icpc" and not args and _runs_as_it_is(program, ())
        ):
            files = _as_it_is("validator", program)
        else:
            launch = _launch("validator", program, protocol, args)
            files = _wrapped("run-input-validator.sh.j2", validator=launch)
        package.add(f"input_validators/validator{number}", files)
        if is_scripted(program) and args:
            package.warn(
                "setting-left-out",
                f"the package runs {program.name} without its arguments",
                "write them into its `run` script, and remove `args`",
            )
    if problem.spec is None and not problem.validators:
        package.files["input_validators/is_text.py"] = rendered("is_text.py")
        package.warn(
            "no-validator",
            "the format needs an input validator, so the package has one that takes any text",
            "write input.spec, or name a program under `validator`",
        )


def _default_flags(checker: Checker) -> list[str]:
    flags = list(_DEFAULT_VALIDATOR_FLAGS[checker.kind])
    if checker.absolute is not None and checker.absolute == checker.relative:
        return [*flags, "float_tolerance", repr(checker.absolute)]
    for kind, tolerance in (("absolute", checker.absolute), ("relative", checker.relative)):
        if tolerance is not None:
            flags += [f"float_{kind}_tolerance", repr(tolerance)]
    return flags


def _are_flags(args: Sequence[str]) -> bool:
    """Judges split flags at spaces, and some pass them through a shell."""
    return all(re.fullmatch(r"[\w.,:=+/-]+", arg) for arg in args)


def _runs_as_it_is(program: Program, args: Sequence[str]) -> bool:
    if is_scripted(program):
        return True
    # BAPCtools refuses a bare validator that includes GCC's own header.
    portable = not any(b"bits/stdc++.h" in data for data in program.files.values())
    return language_name(program) in ("c", "cpp", "python") and portable and _are_flags(args)


def _as_it_is(stem: str, program: Program) -> Files:
    if is_scripted(program):
        scripts = {
            name: Script(data) for name, data in program.files.items() if name in ("build", "run")
        }
        # verifyproblem knows such a folder only by its `build`.
        return {"build": Script(b"#!/bin/sh\n"), **program.files, **scripts}
    return {stem + suffix_of(program): one_file(program, [TESTLIB]) or b"", **testlib_of(program)}


def _checker_launch(checker: Checker) -> Launch:
    checker = as_program_checker(checker)
    assert checker.program is not None
    return _launch("checker", checker.program, checker.protocol, checker.args)


def _launch(stem: str, program: Program, protocol: str, args: Sequence[str]) -> Launch:
    source = one_file(program, [TESTLIB]) or b""
    language, name = program.language, stem + suffix_of(program)
    if language.family == "java":
        name = java_file_name(name, source)
    values = {"source": name, "sources": name, "binary": stem, "folder": "."}
    values = {key: f"$here/{value}" for key, value in values.items()}
    values |= {"python": "python3", "memory": "512", "stack": "64"}
    values["main"] = (java_main_class(source) or stem).replace("$", r"\$")

    def command(words: Sequence[str]) -> str:
        filled = (
            '"' + PLACEHOLDER.sub(lambda p: values[p[1]], word) + '"'
            if PLACEHOLDER.search(word)
            else shlex.quote(word)
            for word in words
        )
        return " ".join(filled)

    build = "" if language.family == "python" else command(language.compile)
    return Launch(
        {name: source, **testlib_of(program)}, build, command(language.run), protocol, tuple(args)
    )


def _wrapped(run_template: str, **launches: Launch | None) -> Files:
    present = [launch for launch in launches.values() if launch]
    return {
        "build": Script(rendered("build.sh.j2", launches=present)),
        "run": Script(rendered(run_template, **launches)),
        **{name: data for launch in present for name, data in launch.files.items()},
    }
