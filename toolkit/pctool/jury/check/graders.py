"""Whether contestants can work with what they get of a grader."""

from collections.abc import Iterator, Sequence

from pctool.base.errors import Location
from pctool.base.findings import Finding
from pctool.contest.folders import files_below
from pctool.contest.graders import SAMPLE_FOLDER
from pctool.execution.jobs import Verdict
from pctool.execution.languages.graders import (
    GRADER_NAMES,
    OWN_MAIN,
    has_idle_main,
    with_grader,
    without_grader,
)
from pctool.jury.check.results import CheckedTest, Judged
from pctool.jury.workspace import Workspace


def grader_findings(
    workspace: Workspace, tests: Sequence[CheckedTest], solutions: Sequence[Judged]
) -> Iterator[Finding]:
    for judged in solutions:
        if judged.results and has_idle_main(judged.solution.program):
            name = judged.solution.name
            remedy = "its own `main` is never run, so you may take it out"
            yield workspace.warning("own-main", f"{name}: {OWN_MAIN}", remedy, solution=name)
    if workspace.problem.config.grader == "files":
        yield from _missing_samples(workspace)
        yield from _differences(workspace, tests, solutions)


def _missing_samples(workspace: Workspace) -> Iterator[Finding]:
    problem = workspace.problem
    attached = {path.name.lower() for path in files_below(problem.path / "attachments")}
    for language in problem.graders:
        name = GRADER_NAMES[language]
        # An archive may hold anything, and imported problems often have theirs in one.
        is_attached = name.lower() in attached or any(each.endswith(".zip") for each in attached)
        if language not in problem.kits and not is_attached:
            message = f"contestants get no sample grader in {language}, so can't run their code"
            remedy = f"write {SAMPLE_FOLDER}/{name}, which may be a copy if yours holds no secret"
            yield workspace.warning("no-sample-grader", message, remedy)


def _differences(
    workspace: Workspace, tests: Sequence[CheckedTest], solutions: Sequence[Judged]
) -> Iterator[Finding]:
    """A right solution is tried on the samples as a contestant would try it."""
    problem = workspace.problem
    samples = [each for each in tests if each.test.kind == "sample"]
    for language, kit in problem.kits.items():
        right = (
            judged.solution
            for judged in solutions
            if judged.solution.program.grader is problem.graders[language]
            and judged.results
            and all(result.verdict is Verdict.AC for result in judged.results.values())
        )
        # In an interaction, a sample grader plays the judge's part too.
        if problem.has_interaction or (solution := next(right, None)) is None:
            continue
        program = with_grader(without_grader(solution.program), {language: kit.grader})
        jobs = [workspace.judge_job(program, each.input, each.answer) for each in samples]
        for each, result in zip(samples, workspace.run("the sample grader", jobs), strict=True):
            if result.verdict is not Verdict.AC:
                yield workspace.warning(
                    "sample-grader-differs",
                    f"with the sample grader, {solution.name} gets {result.verdict} on "
                    f"{each.test.name}\n{result.message}",
                    "make it print the sample's answer, and see that the answer shows no secret",
                    each.test,
                    location=Location(problem.path / SAMPLE_FOLDER / kit.grader.entry),
                )
                break
