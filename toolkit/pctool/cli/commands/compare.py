from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from pctool.base.findings import Finding
from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.options import (
    JobsOption,
    JsonOption,
    ProblemOption,
    SandboxOption,
    SchedulerOption,
)

if TYPE_CHECKING:
    from pctool.jury.compare import Comparison, Row

_MOST_NAMES = 5


def compare_command(
    writers: Annotated[
        list[str] | None, typer.Argument(metavar="[WRITER]...", help="Default: every writer.")
    ] = None,
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = False,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare the correct solutions, and save the answers that they agree on.

    \b
    Example:
      pctool compare alice bob carol
    """
    from pctool.cli.session import open_session

    with open_session(problem, as_json, jobs, sandbox, scheduler) as session:
        if not writers and not scheduler:
            session.prepare(lambda workspace: (each.program for each in workspace.problem.writers))
        from pctool.jury.compare import compare  # while the compilers work

        lenient = session.require_solutions(writers or ())
        results = session.each(lambda workspace: compare(workspace, writers or (), lenient), _show)
        if not as_json:
            session.findings = _merged(session.findings, [row for r in results for row in r.rows])
        session.finish(tests=[_as_json(r.problem, row) for r in results for row in r.rows])


def _show(result: "Comparison") -> None:
    """One line for each way in which the tests came out."""
    alike: dict[tuple[output.Cell, ...], list[str]] = {}
    for row in result.rows:
        cells = (*(_cell(row, writer) for writer in result.writers), _outcome(row))
        alike.setdefault(cells, []).append(row.test.name)
    if alike:
        rows = [(_listed(names, 1), *cells) for cells, names in alike.items()]
        output.table(("tests", *result.writers, "answer"), rows)
    agreed = sum(row.consensus.agreed for row in result.rows)
    output.say(f"  agreed on {agreed} of {plural(len(result.rows), 'test')}")


def _listed(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def _merged(findings: Sequence[Finding], rows: Sequence["Row"]) -> list[Finding]:
    """Each split, and each way in which a writer fails, once: on its smallest test."""
    from pctool.jury.disputes import BEFORE_SHRINKING

    causes = {f: cause for row in rows for f in row.findings if (cause := _cause(row, f))}
    alike: dict[Hashable, list[Finding]] = {}
    for finding in findings:
        alike.setdefault(causes.get(finding, finding), []).append(finding)
    merged = []
    for first, *others in alike.values():
        detail = first.detail.partition(f"\n{BEFORE_SHRINKING}\n")[0]
        if others and first in causes:
            detail += f"\nalso on {_listed([str(each.test) for each in others], _MOST_NAMES)}"
        merged.append(replace(first, detail=detail.lstrip("\n")))
    return merged


def _cause(row: "Row", finding: Finding) -> Hashable:
    if finding.code in ("disagreement", "wrong-answer") and row.split:
        return finding.problem, row.split
    if finding.code in ("solution-failed", "checker-failed"):
        verdicts = {vote.solution.name: vote.verdict for vote in row.consensus.votes}
        return finding.problem, finding.solution, verdicts.get(finding.solution or "")
    return None


def _cell(row: "Row", writer: str) -> output.Cell:
    """In a dispute nobody is known to be right, so a letter shows only who agrees with whom."""
    for index, camp in enumerate(row.camps):
        if writer in camp:
            return output.Styled(f"says {chr(ord('A') + index)}", output.DOUBTFUL)
    return output.verdict_cell(
        next(v.verdict for v in row.consensus.votes if v.solution.name == writer)
    )


def _outcome(row: "Row") -> output.Cell:
    if row.test.ans_path.is_file():
        return output.Styled("typed, disputed", output.BAD) if row.consensus.disputed else "typed"
    if row.consensus.agreed:
        return "agreed"
    return output.Styled("disputed" if row.consensus.disputed else "not agreed", output.BAD)


def _as_json(problem: str, row: "Row") -> dict[str, object]:
    return {
        "problem": problem,
        "test": row.test.name,
        "agreed": row.consensus.agreed,
        "camps": row.camps,
    }
