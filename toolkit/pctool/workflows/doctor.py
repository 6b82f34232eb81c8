"""`doctor`: proving each toolchain with a small program."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pctool.base.errors import MachineError, UserError
from pctool.base.findings import Finding, Severity
from pctool.contest.contest import find_contest
from pctool.contest.problem import languages_of
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import CountHits, Limits, Run
from pctool.execution.languages.definitions import (
    LANGUAGES,
    PROBE_INPUT,
    PROBE_OUTPUT,
    Language,
    Languages,
    untrusted,
)
from pctool.execution.languages.programs import program_from_source

_LIMITS = Limits(time=10, memory=256)


@dataclass(frozen=True)
class Tool:
    name: str
    works: bool | None  # None: a language with no probe
    used_for: str


@dataclass(frozen=True)
class Diagnosis:
    tools: tuple[Tool, ...]
    findings: tuple[Finding, ...]


def diagnose(here: Path) -> Diagnosis:
    """A language that fails is the machine's failure; an optional tool only draws a warning."""
    languages = _languages_at(here)
    tools: list[Tool] = []
    findings: list[Finding] = []

    def examine(name: str, used_for: str, severity: Severity, trial: Callable[[], None]) -> None:
        try:
            trial()
        except MachineError as error:
            first, _, rest = error.message.partition("\n")
            findings.append(
                Finding(error.code, f"{name}: {first}", error.remedy, severity, detail=rest)
            )
            tools.append(Tool(name, False, used_for))
        else:
            tools.append(Tool(name, True, used_for))

    for name, language in languages.items():
        used_for = f"{' '.join(language.suffixes)} files"
        if language.probe:
            examine(name, used_for, Severity.MACHINE, partial(_prove, language))
        else:
            tools.append(Tool(name, None, used_for))
    counting = partial(_prove, languages["cpp"], counting=True)
    examine("gcov", "hits(...) goals in C and C++", Severity.WARNING, counting)
    isolated = partial(_prove, languages["python"], sandbox=True)
    examine(
        "bubblewrap",
        "imported problems, --sandbox, judge, select and solve",
        Severity.WARNING,
        isolated,
    )
    return Diagnosis(tuple(tools), tuple(findings))


def _languages_at(here: Path) -> Languages:
    try:
        contest = find_contest(here)
    except UserError as error:
        if error.code == "no-contest":
            return LANGUAGES
        raise
    if contest.file is None:
        return contest.load(contest.folders[0]).languages
    languages = languages_of(contest.config.languages, contest.file.locate)
    return untrusted(languages, contest.path) if contest.config.sandbox else languages


def _prove(language: Language, counting: bool = False, sandbox: bool = False) -> None:
    program = program_from_source(language.probe, language)
    # A fresh cache, as a remembered run would prove nothing.
    with tempfile.TemporaryDirectory() as cache, Engine(Path(cache), 1, sandbox=sandbox) as engine:
        given = engine.store(PROBE_INPUT)
        if counting:
            run = engine.run([CountHits(program, given, _LIMITS)])[0].run
        else:
            [run] = engine.run([Run(program, given, _LIMITS)])
        if not run.ok or engine.read(run.stdout).split() != PROBE_OUTPUT.split():
            raise MachineError(
                None,
                f"a small program gets {run.status if not run.ok else 'WA'}: {run.message}",
                language.install or "check its commands under `languages`",
                code="broken-toolchain",
            )
