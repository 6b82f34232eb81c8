"""What of a package cannot be run here, and whether the audit can do without it."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from pctool.base.errors import Location, MachineError, UserError
from pctool.base.findings import Finding
from pctool.base.text import plural
from pctool.execution.jobs import Build
from pctool.execution.languages.definitions import language_of
from pctool.execution.languages.programs import Program
from pctool.formats.imports.layouts.icpc.data import PLAN
from pctool.formats.in_place.packages import Package
from pctool.workflows.audit.work_copy import WorkCopy

NOT_AUDITED = "not-audited"

_LEAVES_VERDICTS = ("score-differs", "test-left-out")
_BY_PRODUCTS = (".pyc", ".class", ".o", ".orig", ".bak")
_IMPORTS_WORDS = re.compile(r"^(this \w+|it) was not carried over[:,] (as )?|; verdicts or .*")
_NAMES_SHOWN = 5


def refusal(path: Path, cause: str) -> UserError:
    remedy = "the package's own tools must do for this problem"
    return UserError(Location(path), f"the problem is not audited: {cause}", remedy, NOT_AUDITED)


def refuse_unjudgeable(package: Package) -> None:
    """Where pctool's verdicts may not be the judge's, any finding might be false."""
    if package.imported.settings.get("output_only"):
        raise refusal(package.path, "it is output-only, so its tests are the task itself")
    for finding in package.imported.findings:
        if finding.severity and finding.code not in _LEAVES_VERDICTS:
            kind, _, rest = finding.code.partition("-")
            is_program = rest == "left-out" and kind != "setting"
            cause = f"its {kind} cannot be run: " * is_program + _cause(finding)
            raise refusal(finding.location.path if finding.location else package.path, cause)


def _cause(finding: Finding) -> str:
    return _IMPORTS_WORDS.sub("", finding.message)


def left_out(package: Package, kind: str) -> dict[Path, str]:
    """Each solution, validator or test that the import could not take, with the cause."""
    causes = {
        finding.location.path: _cause(finding)
        for finding in package.imported.findings
        if finding.code == f"{kind}-left-out" and finding.location
    }
    return {path: cause for path, cause in causes.items() if not _is_passed_over(path)}


def _is_passed_over(path: Path) -> bool:
    """By the package's own tools: a by-product, or a program switched off, like `x.ctd.slow`."""
    if path.suffix in _BY_PRODUCTS or path.name == "__pycache__":
        return True
    inner = Path(path.stem)
    was_program = inner.suffix in (".ctd", ".viva") or language_of(inner) is not None
    return was_program and path.is_file() and language_of(path) is None


def build_faults(copy: WorkCopy, programs: list[Program]) -> list[str | None]:
    """For each, why it cannot be built on this machine."""
    try:
        builds = copy.workspace.run("compiling", [Build(program) for program in programs])
    except MachineError as error:  # a missing compiler, which some of them need
        if len(programs) == 1:
            return [error.message]
        return [fault for program in programs for fault in build_faults(copy, [program])]
    return [None if b.ok else f"it does not compile here: {_gist(b.message)}" for b in builds]


def _gist(words: str) -> str:
    lines = words.strip().splitlines() or [""]
    return next((line for line in lines if "error" in line.lower()), lines[-1]).strip()[:200]


def listing(copy: WorkCopy, causes: Mapping[Path, str]) -> list[str]:
    top = copy.package.path
    return [f"{path.relative_to(top)}: {cause}" for path, cause in causes.items()]


def unrun_submissions(copy: WorkCopy, causes: Mapping[Path, str]) -> Iterator[Finding]:
    if causes:
        yield copy.finding(
            "solution-left-out",
            f"{plural(len(causes), 'submission')} cannot be audited",
            "the audit went on with the others",
            detail=listing(copy, causes),
        )


def missing_tests(copy: WorkCopy) -> list[Finding]:
    """While there are any, a submission that passes the tests proves nothing."""
    package, findings = copy.package, []
    rest = "the audit went on with the other tests"
    if package.ungenerated:
        message = f"{plural(package.ungenerated, 'test')} that it lists never got into data/secret/"
        remedy = f"run `bt generate`, and audit it again; {rest}"
        findings.append(copy.finding("not-generated", message, remedy, package.path / PLAN))
    causes = left_out(package, "test")
    causes.pop(package.path / PLAN, None)
    has_no_file = causes.pop(package.path, "")
    if package.is_polygon and (has_no_file or copy.problem.config.generate):
        remedy = f"audit the full Linux package from Polygon; {rest}"
        findings.append(copy.finding("not-generated", "it lacks its generated tests", remedy))
    causes = {path: cause for path, cause in causes.items() if path.suffix != ".interaction"}
    for path in filter(None, map(package.test_path, copy.unreadable)):
        causes[path] = "it or its answer is not UTF-8 text, or is only a Git LFS pointer"
    if causes:
        lines = listing(copy, causes)
        shown = lines[:_NAMES_SHOWN] + ["..."] * (len(lines) > _NAMES_SHOWN)
        message = f"{plural(len(causes), 'test')} cannot be run"
        findings.append(copy.finding("test-left-out", message, rest, detail=shown))
    return findings
