"""The order of `export`, and where its files go."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pctool.base.errors import Location, PctoolError, UserError
from pctool.base.findings import Finding, Severity, exit_status, finding_from
from pctool.base.progress import Progress
from pctool.contest.contest import Contest, ProblemFolder
from pctool.contest.problem import Problem
from pctool.execution.engine.engine import Engine
from pctool.formats.export import destination
from pctool.formats.export.attachments import leak_findings
from pctool.formats.export.content import Archive, Files
from pctool.formats.export.package import Format, Public, plain_id
from pctool.formats.export.registry import format_named
from pctool.jury.check.readiness import check
from pctool.jury.workspace import Workspace
from pctool.workflows.export.packaging import proved_package

_SOURCE_FOLDERS = ("tests", "solutions", "generators", "graders", "attachments")


@dataclass(frozen=True)
class Request:
    format: str
    out: Path | None
    folders: Sequence[ProblemFolder]
    one_problem: bool  # then the output is its package, not a folder of packages


@dataclass(frozen=True)
class Export:
    paths: tuple[Path, ...]  # none unless all went well
    problems: tuple[str, ...]
    findings: tuple[Finding, ...]
    public: tuple[Public, ...] = ()  # all that contestants get


def export(contest: Contest, request: Request, engine: Engine, progress: Progress) -> Export:
    target = format_named(request.format)
    problems, findings = _problems(contest, request, target)
    if not problems:
        return Export((), (), tuple(findings))
    places = _places(contest, request, target, problems[0])
    # The reports keep the tests' files in the engine's store until they are written.
    reports, packages, public = [], [], []
    for problem in problems:
        workspace = Workspace(contest, problem, engine, progress)
        try:
            engine.run_afresh(writer.program for writer in problem.writers)
            reports.append(report := check(workspace))
            findings += map(_as_export_sees, report.findings)
            if report.passed:
                checked, package = proved_package(workspace, report, target)
                packages.append((checked, package.files))
                findings += package.findings
                public += package.public
        except PctoolError as error:
            findings.append(finding_from(error, problem.slug))
    if exit_status(findings):
        return Export((), (), tuple(findings))
    if request.one_problem:
        outputs = _one_problem(target, places, packages[0][1], problems[0])
        findings += _name_warnings(target, places[0], problems[0])
        findings += _status_warnings(problems[0])
    else:
        whole = target.gather(contest, packages)
        outputs = [whole.files]
        findings += whole.findings
        public += whole.public
    with progress.task("Writing the package"):
        for files, place in zip(outputs, places, strict=True):
            destination.write(files, place)
    slugs = tuple(problem.slug for problem in problems)
    return Export(places, slugs, tuple(findings), tuple(dict.fromkeys(public)))


def _problems(
    contest: Contest, request: Request, target: Format
) -> tuple[list[Problem], list[Finding]]:
    """Those that are worth checking, and why the others can't be exported."""
    problems = []
    findings: list[Finding] = []
    for folder in request.folders:
        try:
            problem = contest.load(folder)
            if request.one_problem or problem.config.status == "accepted":
                beyond = target.cannot_represent(problem)
                refusals = [_refusal(target, problem, what) for what in beyond]
                refusals += leak_findings(problem)
                findings += refusals
                problems += [] if refusals else [problem]
        except PctoolError as error:
            findings.append(finding_from(error, folder.slug))
    if not problems and not findings:
        remedy = "set `status: accepted` in a problem.yaml, or name one with --problem"
        raise UserError(None, "no problem of the contest is accepted", remedy, "no-problems")
    return problems, findings


def _status_warnings(problem: Problem) -> list[Finding]:
    status = problem.config.status
    message = f"it is exported as asked, though its status is {status}"
    remedy = "set `status: accepted` before it goes into a contest"
    warning = Finding("not-accepted", message, remedy, Severity.WARNING, problem.slug)
    return [] if status == "accepted" else [warning]


def _refusal(target: Format, problem: Problem, what: str) -> Finding:
    remedy = "choose another format, or export the other problems with --problem"
    message = f"{target.name} cannot represent {what}"
    return Finding("not-representable", message, remedy, problem=problem.slug)


def _places(contest: Contest, request: Request, target: Format, first: Problem) -> tuple[Path, ...]:
    """The output, and a folder beside it where a zip can't hold everything."""
    default = (
        f"{target.name}/{plain_id(first)}" if request.one_problem else f"{target.name}-contest"
    )
    out = (request.out or contest.build_path / default).resolve()
    sources = [f.path / name for f in contest.folders for name in _SOURCE_FOLDERS]
    if out.parent == (contest.path / "problems").resolve() or any(
        out.is_relative_to(source.resolve()) for source in sources
    ):
        message = "an export there would be read as part of the contest"
        raise UserError(Location(out), message, "choose another --out", "occupied")
    has_extras = request.one_problem and target.upload and destination.is_zip(out)
    places = (out, out.with_name(f"{out.stem}-extras")) if has_extras else (out,)
    for place in places:
        destination.refuse_foreign(place)
    return places


def _as_export_sees(finding: Finding) -> Finding:
    """Samples alone will do while a problem is being set, but not in a package."""
    is_fatal = finding.code == "no-secret-test"
    return replace(finding, severity=Severity.FAILURE) if is_fatal else finding


def _one_problem(
    target: Format, places: Sequence[Path], files: Files, problem: Problem
) -> list[Files]:
    """The files for each place."""
    if not destination.is_zip(places[0]):
        return [files]
    if isinstance(upload := files.get(target.upload or ""), Archive):
        return [upload.files, {name: file for name, file in files.items() if file is not upload}]
    if target.named_folder:
        folder = places[0].stem if _is_plain(places[0].stem) else plain_id(problem)
        return [{f"{folder}/{name}": content for name, content in files.items()}]
    return [files]


def _is_plain(name: str) -> bool:
    return re.fullmatch("[a-z0-9]+", name) is not None


def _name_warnings(target: Format, out: Path, problem: Problem) -> list[Finding]:
    if not target.named_folder or destination.is_zip(out) or _is_plain(out.name):
        return []
    message = f"judges refuse a package whose folder is named '{out.name}'"
    remedy = f"use only lowercase letters and digits, as in --out {plain_id(problem)}"
    return [Finding("package-name", message, remedy, Severity.WARNING, problem.slug)]
