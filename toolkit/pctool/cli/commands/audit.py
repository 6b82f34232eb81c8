"""pctool audit"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pctool.base.errors import Location, UserError, shown_path
from pctool.base.findings import Finding, Severity
from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.options import JobsOption, JsonOption

if TYPE_CHECKING:
    from pctool.workflows.audit.results import Audited

_SECONDS = 60


def audit_command(
    package: Annotated[
        Path, typer.Argument(metavar="[PACKAGE]", help="A problem or a contest; a folder or a zip.")
    ] = Path(),
    problem: Annotated[
        str | None,
        typer.Option("--problem", "-p", metavar="NAME", help="One problem, by its folder's name."),
    ] = None,
    seconds: Annotated[
        float | None,
        typer.Option(metavar="S", help="How long to search, for each problem. Default: 60."),
    ] = None,
    trials: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="A budget in inputs, not in seconds.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed tries other inputs.")] = 0,
    spec: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The input's spec, or a folder of PROBLEM.spec files."),
    ] = None,
    save_spec: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the inferred spec; for a contest, name a folder."),
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="S", help="Use this time limit, in seconds.")
    ] = None,
    write: Annotated[
        bool, typer.Option("--write", help="Add the new tests to the package.")
    ] = False,
    trust: Annotated[
        bool, typer.Option("--trust", help="Let its programs run outside the sandbox.")
    ] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write an HTML page.")
    ] = None,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find faults in an ICPC, Kattis, BAPCtools, Polygon or CMS package.

    It changes nothing in the package unless given --write.

    \b
    Example:
      pctool audit last-year --report audit.html
      pctool audit last-year -p triplets --seconds 300 --write
    """
    from pctool.base.files import write_atomically
    from pctool.cli.bars import progress_bars
    from pctool.cli.session import open_engine
    from pctool.fuzz.session import Request
    from pctool.workflows.audit.page import audit_page
    from pctool.workflows.audit.results import Options
    from pctool.workflows.audit.workflow import audit, work_folder

    _refuse_bad_options(package, seconds, time_limit, spec, save_spec, report)
    search = Request(seconds or (None if trials else _SECONDS), trials, seed)
    options = Options(search, spec, save_spec is not None, time_limit, write, trust)
    results: list[Audited] = []
    remarks: list[Finding] = []
    interrupted = False
    with open_engine(work_folder(package) / ".pctool", jobs, not trust) as engine:
        try:
            for result in audit(package, problem, options, engine, progress_bars()):
                if isinstance(result, Finding):
                    remarks.append(result)
                    continue
                results.append(result)
                if not as_json:
                    _show(result, write)
                if interrupted := result.interrupted:
                    break
        except KeyboardInterrupt:
            interrupted = True
    remarks += _save_specs(save_spec, results) if save_spec else ()
    if report:
        write_atomically(report, audit_page(package.resolve().name, results, remarks))
    findings = [*remarks, *(finding for result in results for finding in result.findings)]
    if all(result.is_refused for result in results) and not interrupted:
        findings = [replace(f, severity=max(f.severity, Severity.BAD_INPUT)) for f in findings]
    output.finish(findings, as_json, interrupted=interrupted, problems=list(map(_as_json, results)))


def _refuse_bad_options(
    package: Path,
    seconds: float | None,
    time_limit: float | None,
    spec: Path | None,
    save_spec: Path | None,
    report: Path | None,
) -> None:
    """Before the search, whose results would else be lost."""
    if seconds is not None and not 0 < seconds < math.inf:
        raise UserError(None, f"--seconds {seconds} is no time to search in", "try --seconds 60")
    if time_limit is not None and not 0 < time_limit <= 3600:
        raise UserError(None, f"--time-limit {time_limit} is out of range", "give 0.1 to 3600")
    for path in (package, spec):
        if path and not path.exists():
            raise UserError(Location(path), "it does not exist", "check the path")
    if save_spec and save_spec.is_file():
        raise UserError(Location(save_spec), "it exists already", "name a new file, or delete it")
    if report and report.is_dir():
        raise UserError(Location(report), "it is a folder", "name a file, like audit.html")


def _save_specs(target: Path, results: Sequence["Audited"]) -> list[Finding]:
    """A spec that is there may have been corrected by hand, so it stays."""
    from pctool.base.files import write_atomically

    is_folder, findings = target.is_dir() or len(results) > 1, []
    for result in (each for each in results if not each.is_refused):
        path = target / f"{result.problem}.spec" if is_folder else target
        if result.spec is None:
            message = f"no spec could be inferred for {result.problem}"
            remedy, place = "write one by hand", Location(path)
            findings.append(Finding("no-spec", message, remedy, Severity.WARNING, location=place))
        elif not path.exists():
            write_atomically(path, result.spec.encode())
    return findings


def _show(result: "Audited", write: bool) -> None:
    output.heading(result.problem)
    if result.is_refused:
        output.say("  not audited")
        return
    faulty = [each for each in result.submissions if each.must_fail]
    failed = sum(bool(each.failed_tests) for each in faulty)
    output.say(
        f"  {plural(result.tests, 'test')}, ",
        f"{'derived ' * result.is_limit_derived}time limit {result.time_limit:g} s, ",
        f"{len(result.submissions) - len(faulty)} accepted",
        f", {failed} of {len(faulty)} must-fail submissions fail" * bool(faulty),
    )
    kept = [test for test in result.new_tests if not test.withheld]
    written = [test.written for test in kept if test.written]
    news = "no new test"
    if written:
        news = f"added {plural(len(written), 'test')} to {shown_path(written[0].parent)}"
        news += "; now run `bt generate`" * result.needs_generating
    elif kept:
        news = plural(len(kept), "new test")
        if not write and all(finding.code != "not-written" for finding in result.findings):
            news += ", which --write adds unless a submission gets a forbidden verdict on one"
    if withheld := Counter(t.withheld.partition(": ")[0] for t in result.new_tests if t.withheld):
        [(why, _), *others] = withheld.most_common()
        news += f"; {withheld.total()} withheld{', most often' * bool(others)} because {why}"
    if result.inputs_tried or kept:
        mutants = f" and {plural(result.mutants, 'mutant')}" * bool(result.mutants)
        output.say(f"  tried {plural(result.inputs_tried, 'input')}{mutants}; {news}")


def _as_json(result: "Audited") -> dict[str, object]:
    return {
        "problem": result.problem,
        "path": shown_path(result.path),
        "audited": not result.is_refused,
        "tests": result.tests,
        "time_limit": result.time_limit,
        "time_limit_derived": result.is_limit_derived,
        "submissions": [asdict(each) for each in result.submissions],
        "new_tests": [
            {key: shown_path(v) if isinstance(v, Path) else v for key, v in asdict(each).items()}
            for each in result.new_tests
        ],
        "mutants": result.mutants,
        "passing_mutants": [asdict(each) for each in result.passing_mutants],
        "inputs_tried": result.inputs_tried,
    }
