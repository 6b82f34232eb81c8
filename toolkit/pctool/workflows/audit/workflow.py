"""`audit`: each package in turn, in a work folder that is kept outside them."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pctool.base.errors import Location, MachineError, UserError, as_pctool_error
from pctool.base.files import digest, locked
from pctool.base.findings import Finding, Severity, finding_from
from pctool.base.progress import Progress
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Run
from pctool.execution.languages.definitions import PYTHON
from pctool.execution.languages.programs import program_from_source
from pctool.execution.process.sandbox import TRUST_REMEDY
from pctool.formats.imports.destination import workshop
from pctool.formats.imports.model import safe_name
from pctool.formats.imports.source import Scratch, is_zip
from pctool.formats.in_place.packages import Package, read_packages
from pctool.spec.parse.parser import load_spec
from pctool.spec.syntax.tree import Spec
from pctool.workflows.audit.omissions import NOT_AUDITED, refuse_unjudgeable
from pctool.workflows.audit.problem import audit_problem
from pctool.workflows.audit.results import Audited, Options
from pctool.workflows.audit.work_copy import make_copy

_REFUSALS = (NOT_AUDITED, "unsupported-problem")


def work_folder(path: Path) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute()
    real = path.resolve()
    return cache / "pctool/audit" / f"{safe_name(real.stem)}-{digest(bytes(real))[:8]}"


def audit(
    path: Path, only: str | None, options: Options, engine: Engine, progress: Progress
) -> Iterator[Audited | Finding]:
    """Each problem as soon as it is done. A Finding is a remark on the contest."""
    path, work = Path(os.path.normpath(path.absolute())), work_folder(path)
    if options.write and is_zip(path):
        raise UserError(
            Location(path), "tests cannot be added to a zip", "unpack it, and audit that"
        )
    if not options.trust:
        _require_sandbox(engine)
    with workshop(work / "unpacked") as unpacked:
        scratch, taken = Scratch(unpacked), set[str]()
        for package in _packages(path, scratch, only, options.trust):
            if isinstance(package, Package):
                name = package.imported.slug
                name += f"-{len(taken)}" * (name in taken)
                taken.add(name)
                spec = _spec(options.spec, package, only is not None or not package.is_in_contest)
                result = _one(package, work / "problems" / name, options, spec, engine, progress)
                yield _as_known(result, scratch)
            elif package.severity and package.problem:
                yield _as_known(_refused(package.problem, path, package), scratch)
            elif package.code == "problem-left-out":
                yield replace(package, remedy="correct the contest's list of problems")


def _packages(
    path: Path, scratch: Scratch, only: str | None, trust: bool
) -> Iterator[Package | Finding]:
    try:
        yield from read_packages(path, scratch, only, trust)
    except UserError as error:
        if error.code in _REFUSALS:
            yield finding_from(error, path.stem)
            return
        place = error.location and replace(error.location, path=scratch.shown(error.location.path))
        raise UserError(place, error.message, error.remedy, error.code) from None


def _require_sandbox(engine: Engine) -> None:
    """So that a refusal comes before any work."""
    try:
        engine.one(Run(program_from_source("", PYTHON), cache=False))
    except MachineError as error:
        remedy = error.remedy.replace(TRUST_REMEDY, "or pass --trust, if you trust its programs")
        raise MachineError(error.location, error.message, remedy, error.code) from None


def _spec(path: Path | None, package: Package, is_alone: bool) -> Spec | None:
    if path is None:
        return None
    if path.is_dir():
        own = path / f"{package.imported.slug}.spec"
        return load_spec(own) if own.exists() else None
    if not is_alone:
        remedy = "choose the problem with -p, or name a folder that holds PROBLEM.spec for each"
        raise UserError(Location(path), "one spec cannot serve a whole contest", remedy)
    return load_spec(path)


def _one(
    package: Package,
    folder: Path,
    options: Options,
    spec: Spec | None,
    engine: Engine,
    progress: Progress,
) -> Audited:
    """A problem that fails does not stop the others."""
    slug = package.imported.slug
    try:
        refuse_unjudgeable(package)
        # Not the folder itself, which is locked while its tests are edited.
        lock = folder.with_name(f".{folder.name}")
        lock.mkdir(parents=True, exist_ok=True)
        with locked(lock):
            copy = make_copy(package, folder, engine, progress, options.trust)
            return audit_problem(copy, options, spec)
    except OSError:  # the machine's fault, which the next problem would meet too
        raise
    except Exception as error:
        finding = finding_from(as_pctool_error(error), slug)
    if finding.location and finding.location.path.is_relative_to(folder):
        message = f"the problem is not audited: {finding.location.path.name}: {finding.message}"
        place = Location(package.path)
        finding = replace(finding, code=NOT_AUDITED, message=message, location=place, remedy="")
    return _refused(slug, package.path, finding)


def _refused(slug: str, path: Path, finding: Finding) -> Audited:
    """What pctool cannot judge is no fault of the package, and so only a warning."""
    message = finding.message.replace("the problem is left out", "the problem is not audited")
    finding = replace(finding, message=message, problem=slug)
    if finding.code in _REFUSALS:
        remedy = "check this problem with the package's own tools"
        finding = replace(finding, code=NOT_AUDITED, severity=Severity.WARNING, remedy=remedy)
    return Audited(slug, path, (finding,), is_refused=True)


def _as_known(result: Audited, scratch: Scratch) -> Audited:
    """With an unpacked file under the name of its zip."""
    findings = tuple(
        replace(each, location=replace(each.location, path=scratch.shown(each.location.path)))
        if each.location
        else each
        for each in result.findings
    )
    return replace(result, path=scratch.shown(result.path), findings=findings)
