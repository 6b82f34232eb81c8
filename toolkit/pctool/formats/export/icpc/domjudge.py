"""DOMjudge: a legacy ICPC package for each problem, and the contest's YAML files."""

import colorsys
import re
from collections.abc import Iterator, Sequence

from pctool.contest.contest import Contest
from pctool.contest.problem import Problem
from pctool.execution.jobs import Verdict
from pctool.formats.export.content import Archive, Files, FolderEntry
from pctool.formats.export.icpc import common
from pctool.formats.export.icpc.kattis_legacy import legacy_package
from pctool.formats.export.icpc.reading import read_domjudge
from pctool.formats.export.package import Checked, Format, Package, distinct_ids, file_name
from pctool.formats.export.programs.languages import is_scripted
from pctool.formats.export.starters import starters
from pctool.formats.export.subtasks import share_refusals
from pctool.formats.export.texts import as_yaml
from pctool.rendering.statement.documents import booklets, contest_name
from pctool.rendering.statement.pdf import problem_pdf

# Far enough ahead that importing it can't start the contest and show the problems.
UNSET_START, UNSET_DURATION = "2099-01-01T10:00:00+00:00", "5:00:00"


def refusals(problem: Problem) -> Iterator[str]:
    yield from common.refusals(problem)
    yield from share_refusals(problem)
    for part in (problem.checker, problem.interactor):
        program = part.program if part else None
        if program and is_scripted(program) and any("/" in name for name in program.files):
            yield f"the subfolders of {program.name}, which DOMjudge would flatten"


def build(checked: Checked) -> Package:
    folders = common.FAILURE_FOLDERS | {Verdict.OLE: "output_limit"}
    problem, package = checked.problem, legacy_package(checked, folders)
    # DOMjudge finds a submission of several files by its folder's own entry in the zip.
    for place in package.solutions.values():
        if place and place not in package.files:
            package.files[f"{place}/"] = FolderEntry()
    settings = {
        "short-name": problem.label,
        "timelimit": f"{problem.config.time_limit:g}",
        "color": _colour(problem),
    }
    ini = "".join(f'{key} = "{value}"\n' for key, value in settings.items())
    package.files["domjudge-problem.ini"] = ini.encode()
    for position, statement in enumerate(checked.statements):
        # DOMjudge shows one statement, so translations are attachments.
        name = f"attachments/statement.{statement.language}.pdf" if position else "problem.pdf"
        pdf = problem_pdf(statement, contest_name(checked.contest))
        package.publish("statement", "", {name: pdf})
    package.publish(
        "starter", "attachments", {name: source for _, name, source in starters(problem)}
    )
    if problem.config.groups:
        package.warn(
            "subtasks-need-newer-judge",
            "the subtasks are written as DOMjudge's development version (10.0) reads them; "
            "older releases may ignore or reject them",
            "for a pass-or-fail contest, remove `groups`",
        )
    return package


def gather(contest: Contest, problems: Sequence[tuple[Checked, Files]]) -> Package:
    whole, config = Package(), contest.config
    whole.files["contest.yaml"] = as_yaml(
        {
            "id": re.sub("_+", "-", file_name(config.name).lower()),
            "name": config.name,
            "start_time": config.start or UNSET_START,
            "duration": config.duration or UNSET_DURATION,
            "penalty_time": 20,
        }
    )
    if not (config.start and config.duration):
        whole.warn(
            "no-contest-times",
            f"DOMjudge needs a start and a duration; it is given {config.start or UNSET_START} "
            f"and {config.duration or UNSET_DURATION}",
            "set `start` and `duration` in contest.yaml, or change them in DOMjudge",
        )
    entries = []
    for name, (checked, files) in zip(distinct_ids(problems), problems, strict=True):
        # DOMjudge takes a problem's id from the name of its zip.
        whole.files[f"{name}.zip"] = Archive(files)
        label, title = checked.problem.label, checked.statements[0].title
        entries.append({"id": name, "label": label, "name": title, "rgb": _colour(checked.problem)})
    whole.files["problems.yaml"] = as_yaml(entries)
    whole.publish("statement", "", booklets(contest, [each.statements for each, _ in problems]))
    return whole


def _colour(problem: Problem) -> str:
    """A balloon's. Steps of the golden ratio keep neighbours far apart in hue."""
    channels = colorsys.hsv_to_rgb(problem.number * 0.618 % 1, 0.75, 0.95)
    return "#" + "".join(f"{round(channel * 255):02X}" for channel in channels)


DOMJUDGE = Format(
    "domjudge",
    build,
    refusals,
    read_domjudge,
    common.shown_files,
    gather,
    one_time_limit=True,
    takes_passes=True,
)
