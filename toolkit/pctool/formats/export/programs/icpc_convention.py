"""Checkers, interactors and validators as folders in the ICPC convention: exit 42 or 43."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from pctool.contest.problem import Problem
from pctool.execution.jobs import Checker
from pctool.execution.languages.definitions import PLACEHOLDER, Language, language_of
from pctool.execution.languages.sources import java_file_name, java_main_class
from pctool.formats.export.content import Files, Script
from pctool.formats.export.package import Checked, Package
from pctool.formats.export.programs.bundling import TESTLIB, data_files, one_file, testlib_of
from pctool.formats.export.programs.jury import (
    Call,
    JuryProgram,
    checker_of,
    follows_interaction,
    interactor_of,
    validators_of,
)
from pctool.formats.export.programs.languages import is_scripted, suffix_of
from pctool.formats.export.texts import rendered
from pctool.spec.validate.standalone import standalone_validator

# The flags by which a group tells the `run` script how its tests score.
SHARES_FLAG, WORTH_FLAG = "shares", "worth="

_DEFAULT_VALIDATOR_FLAGS = {
    "tokens": ["case_sensitive"],
    "nocase": [],
    "exact": ["case_sensitive", "space_change_sensitive"],
    "float": ["case_sensitive"],
}
# Words to pctool, and numbers to the default validator, which reads with the C library.
_ODD_NUMBER = re.compile(rb"(?<!\S)[+-]?(?:nan|inf|infinity|0x[0-9a-f.p+-]+)(?!\S)", re.IGNORECASE)
_OWN_SCRIPTS = ("build", "run")


@dataclass(frozen=True)
class _Launch:
    """A program inside a folder that has `build` and `run` scripts."""

    jury: JuryProgram
    files: Files
    build: str
    run: str

    def words(self, call: Call) -> str:
        """Its arguments, for the shell. A file that one names travels in the folder."""
        names = {f.path.name for f in self.jury.program.outside if f.kind == "argument"}
        words = []
        for arg in call.args:
            option, equals, path = arg.rpartition("=")
            if (name := PurePosixPath(path).name) in names:
                words.append(f'{shlex.quote(option + equals)}"$here"/{shlex.quote(name)}')
            else:
                words.append(shlex.quote(arg))
        return " ".join(words)


def refusals(problem: Problem) -> Iterator[str]:
    parts = (problem.checker, problem.interactor, *problem.validators)
    for program in (part.program for part in parts if part and part.program):
        if not is_scripted(program) and one_file(program) is None:
            yield f"{program.name}, which is compiled from several files (give it a `build` script)"


def output_validator(checked: Checked) -> tuple[Files, list[str]]:
    """Its files, none if the judge's default one will do, and that one's flags."""
    problem = checked.problem
    interactor = interactor_of(problem)
    if interactor is None and _default_will_do(checked):
        return {}, default_flags(problem.checker)
    has_checker = interactor is None or follows_interaction(checked)
    parts = [part for part in (interactor, has_checker and checker_of(problem)) if part]
    if len(parts) == 1 and _runs_as_it_is(parts[0]):
        return _as_it_is(parts[0]), []
    return wrapped("run-output-validator.sh.j2", parts), []


def add_input_validators(package: Package, checked: Checked) -> None:
    problem = checked.problem
    if problem.spec is not None:
        package.files["input_validators/spec.py"] = standalone_validator(problem.spec).encode()
    for number, validator in enumerate(validators_of(checked), 1):
        package.add(
            f"input_validators/validator{number}",
            _as_it_is(validator)
            if _runs_as_it_is(validator)
            else wrapped("run-input-validator.sh.j2", [validator]),
        )
    if problem.spec is None and not problem.validators:
        package.files["input_validators/is_text.py"] = rendered("is_text.py")
        package.warn(
            "no-validator",
            "the format needs an input validator, so the package has one that takes any text",
            "write input.spec, or name a program under `validator`",
        )


def shell_commands(language: Language, stem: str, name: str, source: bytes) -> tuple[str, str]:
    """The commands that build and run a source file in the folder `$here`."""
    paths = {"source": name, "sources": name, "binary": stem, "folder": "."}
    values = {key: f'"$here"/{shlex.quote(path)}' for key, path in paths.items()}
    values |= {"python": "python3", "memory": "512", "stack": "64"}
    values["main"] = shlex.quote(java_main_class(source) or stem)

    def filled(word: str) -> str:
        pieces = enumerate(PLACEHOLDER.split(word))  # text and placeholders, in turn
        return "".join(values[p] if index % 2 else p and shlex.quote(p) for index, p in pieces)

    build = () if language.family == "python" else (*language.compile, *language.flags)
    return " ".join(map(filled, build)), " ".join(map(filled, language.run))


def _default_will_do(checked: Checked) -> bool:
    kind = checked.problem.checker.kind
    if kind == "float":
        return not any(_ODD_NUMBER.search(test.answer.read_bytes()) for test in checked.tests)
    return kind in _DEFAULT_VALIDATOR_FLAGS


def default_flags(checker: Checker) -> list[str]:
    flags = [] if checker.ignore_case else list(_DEFAULT_VALIDATOR_FLAGS[checker.kind])
    if checker.absolute is not None and checker.absolute == checker.relative:
        return [*flags, "float_tolerance", repr(checker.absolute)]
    for kind, tolerance in (("absolute", checker.absolute), ("relative", checker.relative)):
        if tolerance is not None:
            flags += [f"float_{kind}_tolerance", repr(tolerance)]
    return flags


def _runs_as_it_is(jury: JuryProgram) -> bool:
    """Arguments always travel in a script: DOMjudge and BAPCtools leave flags out at times."""
    program = jury.program
    has_args = jury.call.args or jury.by_input or jury.variants
    if jury.protocol != "icpc" or has_args or jury.gives_shares:
        return False
    # BAPCtools gives the feedback folder no last slash, so nextpass.in could land beside it.
    if jury.passes > 1:
        return False
    if is_scripted(program):
        return True
    # BAPCtools refuses a bare validator that includes GCC's own header.
    portable = b"bits/stdc++.h" not in (one_file(program) or b"")
    return suffix_of(program) in (".c", ".cpp", ".py") and portable


def _as_it_is(jury: JuryProgram) -> Files:
    program = jury.program
    if is_scripted(program):
        # verifyproblem knows such a folder only by its `build`.
        return {"build": Script(b"#!/bin/sh\n"), **_with_execute_bits(jury)}
    return _source_files(jury, jury.role + suffix_of(program))


def _with_execute_bits(jury: JuryProgram) -> Files:
    return {
        name: Script(data) if name in _OWN_SCRIPTS or data.startswith((b"#!", b"\x7fELF")) else data
        for name, data in jury.program.files.items()
    }


def _source_files(jury: JuryProgram, name: str) -> Files:
    program = jury.program
    return {**data_files(program), name: one_file(program, [TESTLIB]) or b"", **testlib_of(program)}


def _launch(jury: JuryProgram) -> _Launch:
    program, role = jury.program, jury.role
    files: Files = {f.path.name: f.read() for f in program.outside if f.kind == "argument"}
    if is_scripted(program):
        for name, content in _with_execute_bits(jury).items():
            files[f"{role}-{name}" if name in _OWN_SCRIPTS else name] = content
        build = rendered("build-scripted.sh.j2", role=role, own=program.files).decode().strip()
        return _Launch(jury, files, build, f'"$here"/{role}-run')
    source, name = one_file(program, [TESTLIB]) or b"", role + suffix_of(program)
    if program.language.family == "java":
        name = java_file_name(name, source)
    language = language_of(PurePosixPath(name)) or program.language
    files |= _source_files(jury, name)
    return _Launch(jury, files, *shell_commands(language, role, name, source))


def wrapped(run_template: str, programs: Sequence[JuryProgram]) -> Files:
    launches = [_launch(program) for program in programs]
    flags = {"shares_flag": SHARES_FLAG, "worth_flag": WORTH_FLAG}
    return {
        **{name: data for launch in launches for name, data in launch.files.items()},
        "build": Script(rendered("build.sh.j2", commands=[launch.build for launch in launches])),
        "run": Script(rendered(run_template, launches=launches, **flags)),
    }
