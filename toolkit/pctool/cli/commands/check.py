from collections import Counter
from typing import TYPE_CHECKING

from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.options import JobsOption, JsonOption, ProblemOption, SandboxOption

if TYPE_CHECKING:
    from pctool.jury.check.results import CheckReport, Judged, TimeAdvice


def check_command(
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Check that a problem is ready to export.

    \b
    Example:
      pctool check --problem spying-on-triplets
    """
    from pctool.cli.session import open_session
    from pctool.jury.check.readiness import check, checked_programs

    with open_session(problem, as_json, jobs, sandbox) as session:
        session.prepare(checked_programs)
        reports = session.each(check, show_check)
        session.finish(problems=[check_json(report) for report in reports])


def show_check(report: "CheckReport") -> None:
    rows = [_row(judged) for judged in report.solutions]
    if rows and report.tests:
        output.table(("solution", "verdicts", "CPU s", "MiB", "first failure"), rows, right=(2, 3))
    if report.tests and report.scores:
        groups = list(next(iter(report.scores.values())).groups)
        points = [
            (name, *(f"{each:g}" for each in (*score.groups.values(), score.total)))
            for name, score in report.scores.items()
        ]
        output.say()
        output.table(("solution", *groups, "score"), points, right=range(1, len(groups) + 2))
    if report.time and report.time.suggested:
        factors = {each.solution.program.language.time_factor for each in report.solutions}
        output.say("  ", _advice(report.time), ", before time factors" if factors != {1} else "")
    for finding in report.waived:
        place = f"{finding.test}: " if finding.test else ""
        label = output.Styled(f"waived {finding.code}", output.DOUBTFUL)
        output.say("  ", label, f": {place}{finding.message}")
    if report.pretests:
        _show_pretests(report)
    if report.unit_tests:
        output.say(f"  {plural(len(report.unit_tests), 'unit test')} of the jury's programs passed")
    state = ("ready", output.GOOD) if report.passed else ("not ready", output.BAD)
    output.say("  ", output.Styled(*state), f": {plural(len(report.tests), 'test')} with answers")


def _show_pretests(report: "CheckReport") -> None:
    faulty = (each for each in report.solutions if each.solution.role != "writer" and each.results)
    passing = [each.solution.name for each in faulty if report.pretests.isdisjoint(each.failures)]
    who = f"{', '.join(passing)} would pass them" if passing else "no faulty solution passes them"
    output.say(f"  {plural(len(report.pretests), 'pretest')}: {who}")


def check_json(report: "CheckReport") -> dict[str, object]:
    return {
        "problem": report.problem,
        "passed": report.passed,
        "suggested_time_limit": report.time and report.time.suggested,
        "timed_under_load": bool(report.time and report.time.was_loaded),
        "tests": [
            {"test": e.test.name, "groups": e.groups, "pretest": e.test.name in report.pretests}
            for e in report.tests
        ],
        "scores": [
            {"solution": name, "score": score.total, "groups": score.groups}
            for name, score in report.scores.items()
        ],
        "waived": [
            {"code": f.code, "message": f.message, "test": f.test, "solution": f.solution}
            for f in report.waived
        ],
    }


def _row(judged: "Judged") -> list[output.Cell]:
    results = judged.results.values()
    counts = Counter(str(result.verdict) for result in results)
    as_meant = bool(results) and bool(judged.failures) != (judged.solution.role == "writer")
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items())) or "CE"
    return [
        judged.solution.name,
        output.Styled(verdicts, output.GOOD if as_meant else output.BAD),
        f"{max((result.run.cpu for result in results), default=0):.2f}",
        f"{max((result.run.memory for result in results), default=0):.0f}",
        next(iter(judged.failures), ""),
    ]


def _advice(time: "TimeAdvice") -> str:
    basis = f"slowest writer {time.slowest_writer:.2f} s"
    if time.fastest_slow is not None:
        basis += (
            f", fastest slow solution {'over ' * time.slow_was_stopped}{time.fastest_slow:.2f} s"
        )
    if time.was_loaded:
        basis += "; the machine is busy, so check again when it is not"
    return f"suggested time limit: {time.suggested:g} s ({basis})"
