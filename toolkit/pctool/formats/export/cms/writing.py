"""A task's folder for CMS, and a contest of them."""

import keyword
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from shutil import copyfileobj
from typing import IO

from pctool.contest.contest import Contest
from pctool.contest.problem import Problem
from pctool.contest.scoring import POINTS_WITHOUT_GROUPS
from pctool.execution.languages.graders import GRADER_NAMES, solution_module
from pctool.formats.cms import SOLUTION_FOLDERS
from pctool.formats.export.attachments import attachments
from pctool.formats.export.cms import programs
from pctool.formats.export.cms.reading import LANGUAGES, read, shown_files
from pctool.formats.export.content import Archive, Content, Files, Streamed, below
from pctool.formats.export.package import (
    Checked,
    CheckedTest,
    Format,
    Package,
    file_name,
    plain_id,
    plain_name,
)
from pctool.formats.export.programs import jury
from pctool.formats.export.programs.bundling import without_public_classes
from pctool.formats.export.programs.graders import grader_files, importing_as, started_from
from pctool.formats.export.programs.solutions import lone_solutions
from pctool.formats.export.starters import starters
from pctool.formats.export.subtasks import least_group_refusals, subtasks
from pctool.formats.export.texts import as_yaml, whole_if_possible
from pctool.rendering.starters.names import is_java_class_name
from pctool.rendering.statement.documents import contest_name
from pctool.rendering.statement.pdf import problem_pdf

_DURATION = re.compile(r"(\d+):(\d\d)(?::(\d\d))?")


@dataclass(frozen=True)
class _Case:
    """A test, and whether anything short of its whole points counts as none."""

    test: CheckedTest
    is_whole: bool


_Subtask = tuple[float, list[_Case]]


def refusals(problem: Problem) -> Iterator[str]:
    yield from least_group_refusals(problem)
    if problem.interactor and problem.interactor.protocol == "testlib" and problem.checker.program:
        yield "a checker program that runs after the interactor"
    yield from programs.refusals(jury.interactor_of(problem) or jury.checker_of(problem))


def build(checked: Checked) -> Package:
    problem, package, name = checked.problem, Package(checked.problem), task_name(checked)
    judge = jury.interactor_of(problem) or jury.checker_of(problem)
    if jury.follows_interaction(checked) and judge.writes_for_checker:
        what = "a comparison after the interactor, as a manager gets no answer"
        package.refuse(what, "let the interactor decide")
    takes_shares = any(group.takes_shares for group in subtasks(checked))
    groups = _subtasks(checked, takes_shares)
    if problem.config.output_only:
        groups = _without_samples(package, groups)
    codenames = _add_tests(package, checked, groups, judge)
    role = "manager" if problem.interactor else "checker"
    package.add("check", programs.executable(judge, role, problem, takes_shares))
    _add_graders(package, problem, name)
    _add_solutions(package, checked, name)
    _add_public_files(package, checked, name)
    has_means = any(group.scoring == "sum" for group in problem.config.groups)
    is_whole = not takes_shares and all(points == int(points) for points, _ in groups)
    settings = {
        "name": name,
        "title": checked.statements[0].title,
        "primary_language": checked.statements[0].language,
        "time_limit": problem.config.time_limit,
        "memory_limit": problem.config.memory_limit,
        "output_only": problem.config.output_only or None,
        "user_io": "std_io" if problem.interactor else None,
        "n_input": len(codenames),
        "public_testcases": "all",
        "token_mode": "disabled",
        # A mean's tests are subtasks here, whose best results must not be put together.
        "score_mode": "max" if has_means and not problem.config.output_only else "max_subtask",
        "score_precision": 0 if is_whole else 4,
        "score_type": "GroupMin",
        "score_type_parameters": [
            [whole_if_possible(points), f"({'|'.join(sorted({codenames[c] for c in cases}))})$"]
            for points, cases in groups
        ],
    }
    package.files["task.yaml"] = as_yaml(settings) + b"infile: ''\noutfile: ''\n"
    return package


def task_name(checked: Checked) -> str:
    """It also names a submission's file, so it must do for a Java class and a Python module."""
    problem, name = checked.problem, plain_id(checked.problem)
    is_imported = "python" in problem.graders
    is_module = name in sys.stdlib_module_names or keyword.iskeyword(name)
    if not is_java_class_name(name) or name in ("grader", "stub") or (is_imported and is_module):
        name = f"task{name}"
    namesakes = [f for f in checked.contest.folders if plain_name(f.slug) == plain_id(problem)]
    return f"{name}_{problem.number}" if len(namesakes) > 1 else name


def _subtasks(checked: Checked, takes_shares: bool) -> list[_Subtask]:
    """Each scores the least of its tests, and holds those of the groups that it depends on."""
    samples, groups = checked.samples, subtasks(checked)
    result: list[_Subtask] = [(0, [_Case(test, False) for test in samples])] * bool(samples)
    if not groups:
        return [*result, (POINTS_WITHOUT_GROUPS, [_Case(test, False) for test in checked.tests])]
    for group in groups:
        can_differ = takes_shares and group.points > 0
        needed = [_Case(test, can_differ) for test in group.needed]
        own = [_Case(test, can_differ and not group.takes_shares) for test in group.own]
        if group.scoring == "sum":
            result += ((group.points / len(own), [*needed, case]) for case in own)
        else:
            result.append((group.points, needed + own))
    return result


def _without_samples(package: Package, groups: Sequence[_Subtask]) -> list[_Subtask]:
    """Contestants hand in no output for a sample, and CMS would give nothing for a missing one."""
    secret = [(points, [c for c in cases if not c.test.is_sample]) for points, cases in groups]
    if any(points and not cases for points, cases in secret):
        package.refuse("points for the samples of an output-only task", "give them no points")
    return [(points, cases) for points, cases in secret if cases]


def _add_tests(
    package: Package, checked: Checked, groups: Sequence[_Subtask], judge: jury.JuryProgram
) -> dict[_Case, str]:
    """Each one's codename. Subtasks share a test, unless only some of them take its shares."""
    used = {case for _, cases in groups for case in cases}
    every = (_Case(test, is_whole) for test in checked.tests for is_whole in (False, True))
    cases = [case for case in every if case in used]
    for number, case in enumerate(cases):
        files: dict[str, Content] = {"input": case.test.input, "output": case.test.answer}
        if note := programs.note_for(judge, case.test, case.is_whole):
            side, path = ("output", case.test.answer)
            if judge.role == "interactor":
                side, path = "input", case.test.input
            files[side] = Streamed(partial(_write_with_note, note, path))
        package.files |= {f"{side}/{side}{number}.txt": file for side, file in files.items()}
        package.origins[f"input/input{number}.txt"] = case.test.test.name
        if checked.problem.config.output_only:
            package.publish("attachment", "input", {f"input{number}.txt": case.test.input})
    if checked.problem.config.output_only and len({case.test for case in cases}) < len(cases):
        what = "an output that earns shares in one group, and must be wholly right in another"
        package.refuse(what, "give each test of an output-only task one group")
    return {case: f"{number:03}" for number, case in enumerate(cases)}


def _write_with_note(note: bytes, path: Path, stream: IO[bytes]) -> None:
    stream.write(note)
    with path.open("rb") as source:
        copyfileobj(source, stream)


def _add_graders(package: Package, problem: Problem, name: str) -> None:
    for language, grader in problem.graders.items():
        if language == "python":
            module = solution_module(grader)
            files = {file: importing_as(data, module, name) for file, data in grader.files.items()}
            grader = replace(grader, files=files)
        package.add("sol", grader_files(grader, "stub" if problem.interactor else "grader"))


def _add_solutions(package: Package, checked: Checked, name: str) -> None:
    """CMS imports none of them, but each can be submitted as it is."""
    for judged, file, source in lone_solutions(package, checked, LANGUAGES):
        solution = judged.solution
        if solution.program.language.family == "java":
            file = f"{file.partition('/')[0]}.java"
            is_graded = solution.program.grader is not None
            source = without_public_classes(source) if is_graded else started_from(name, source)
        path = f"sol/{SOLUTION_FOLDERS[solution.role]}/{file}"
        package.files[path], package.solutions[solution.name] = source, path
    if checked.problem.interactor and not below(package.files, "sol"):
        package.files["sol/README"] = b"CMS needs this folder in a task with a manager.\n"


def _add_public_files(package: Package, checked: Checked, name: str) -> None:
    problem = checked.problem
    for position, statement in enumerate(checked.statements):
        file = f"att/statement.{statement.language}.pdf" if position else "statement/statement.pdf"
        package.publish(
            "statement", "", {file: problem_pdf(statement, contest_name(checked.contest))}
        )
        package.findings += statement.findings
    for number, test in enumerate(checked.samples if problem.interactor is None else (), 1):
        files = {f"sample-{number}.in": test.input, f"sample-{number}.ans": test.answer}
        package.publish("sample", "att", files, test.test)
    named = replace(problem, config=problem.config.model_copy(update={"java_class": name}))
    own = () if problem.graders else starters(named)
    package.publish("starter", "att", {file: source for _, file, source in own})
    attached = attachments(problem)
    if (kit := problem.kits.get("java")) and kit.stub and attached[kit.stub_name] == kit.stub:
        attached[kit.stub_name] = without_public_classes(kit.stub)  # CMS renames the file.
    for file, content in attached.items():
        top, is_folder, _ = file.partition("/")
        if not is_folder:
            package.publish("attachment", "att", {file: content})
        elif f"att/{top}.zip" not in package.files or f"{top}.zip" in attached:
            package.publish("attachment", "att", {f"{top}.zip": Archive(below(attached, top))})


def gather(contest: Contest, problems: Sequence[tuple[Checked, Files]]) -> Package:
    whole, config = Package(), contest.config
    for checked, files in problems:
        whole.add(task_name(checked), files)
    times = _times(config.start, config.duration)
    whole.files["contest.yaml"] = (
        as_yaml(
            {
                "name": file_name(config.name).lower(),
                "description": config.name,
                "languages": list(LANGUAGES.values()),
                "token_mode": "disabled",
                **times,
                "tasks": [task_name(checked) for checked, _ in problems],
            }
        )
        + b"users: []\n"
    )
    if not times:
        whole.warn(
            "no-contest-times",
            "the contest has no start and duration that CMS can take",
            "set `start` and `duration` in contest.yaml, or set the times in CMS before it opens",
        )
    return whole


def _times(start: str | None, duration: str | None) -> dict[str, int]:
    length = _DURATION.fullmatch(duration or "")
    try:
        moment = datetime.fromisoformat(start or "")
    except ValueError:
        return {}
    if length is None:
        return {}
    first = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    hours, minutes, seconds = (int(part or 0) for part in length.groups())
    return {"start": first, "stop": first + 3600 * hours + 60 * minutes + seconds}


CMS = Format(
    "cms",
    build,
    refusals,
    read,
    shown_files,
    gather,
    one_time_limit=True,
    takes_output_only=True,
    graders=tuple(GRADER_NAMES),
)
