"""A problem's starters, and whether they compile."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from pctool.base.errors import MachineError, UserError, suggest
from pctool.base.files import digest_values
from pctool.base.findings import Finding
from pctool.base.text import read_text
from pctool.contest.graders import SAMPLE_FOLDER
from pctool.contest.problem import SPEC_NAME, Problem
from pctool.execution.jobs import Build
from pctool.execution.languages.definitions import Language
from pctool.execution.languages.graders import with_grader
from pctool.execution.languages.programs import Program, program_from_source
from pctool.jury.workspace import Workspace
from pctool.rendering.starters.divider import Starter


def why_no_starters(problem: Problem) -> str | None:
    if problem.config.grader:
        return None if problem.kits else f"{SAMPLE_FOLDER}/ holds no sample grader"
    if problem.config.interactor:
        return "it is interactive"
    if problem.has_interaction:
        return "it has several passes"
    if problem.spec is None:
        return "it has no input.spec"
    try:
        starters_of(problem)
    except UserError as error:
        if error.code != "no-starter":
            raise
        return error.message
    return None


def starter_programs(workspace: Workspace) -> list[Program]:
    """Cached, as compiling their templates would be a third of a `check` with nothing to run."""
    problem = workspace.problem
    if problem.config.grader:
        return list(_graded_stubs(problem))
    if not problem.config.starters or problem.spec is None or problem.has_interaction:
        return []

    def render() -> dict[str, Starter]:
        starters = [] if why_no_starters(problem) else starters_of(problem)
        return {language.name: starter for language, starter in starters}

    templates = {name: language.starter for name, language in problem.languages.items()}
    key = digest_values(read_text(problem.path / SPEC_NAME), repr(problem.stub), templates)
    return [
        program_from_source(starter.text, problem.languages[name], starter.filename)
        for name, starter in workspace.engine.recall(key, render).items()
    ]


def _graded_stubs(problem: Problem) -> Iterator[Program]:
    """Each with the sample grader, and with the real one, which no solution may have tried."""
    for name, kit in problem.kits.items():
        if kit.stub is not None:
            stub = program_from_source(kit.stub, kit.grader.language, kit.stub_name)
            joined = (with_grader(stub, {name: kit.grader}), problem.graded(stub))
            yield from {program.digest: program for program in joined}.values()


def starter_findings(workspace: Workspace, starters: Sequence[Program]) -> Iterator[Finding]:
    for program in starters:
        try:
            [build] = workspace.run(program.name, [Build(program)])
        except MachineError as error:
            message = f"{program.name} was not compiled: {error.message}"
            yield workspace.warning("template-unchecked", message, error.remedy)
            continue
        if not build.ok:
            message = f"the starter {program.name} does not compile\n{build.message}"
            remedy = "rename the field or the function that the compiler names"
            if workspace.problem.config.grader == "files":
                remedy = "make the stub, the sample grader and the real one fit each other"
            yield workspace.finding("template-broken", message, remedy)


def starters_of(problem: Problem, only: str | None = None) -> list[tuple[Language, Starter]]:
    languages = [language for language in problem.languages.values() if language.starter]
    if problem.config.grader:
        languages = [kit.grader.language for kit in problem.kits.values()]
    wanted = [
        language
        for language in languages
        if only is None or only.lower() == language.name or f".{only.lower()}" in language.suffixes
    ]
    if only and not wanted:
        names = (language.name for language in languages)
        raise UserError(None, f"there is no starter for '{only}'", suggest(only, names))
    return [(each, _rendered(problem, each)) for each in wanted]


@lru_cache(maxsize=8)
def _rendered(problem: Problem, language: Language) -> Starter:
    from pctool.rendering.starters.render import render_starter

    if kit := problem.kits.get(language.name):
        return Starter(kit.stub_name, (kit.stub or b"").decode(errors="replace"))
    assert problem.spec is not None
    return render_starter(problem.spec, problem.stub, language)
