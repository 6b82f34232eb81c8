from typing import TYPE_CHECKING, Annotated

import typer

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

_MOST_AGREED_ROWS = 40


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
    """Cross-check the writers, and write their agreed answers.

    \b
    Example:
      pctool compare alice bob carol
    """
    from pctool.cli.session import open_session
    from pctool.jury.compare import compare

    with open_session(problem, as_json, jobs, sandbox, scheduler) as session:
        lenient = session.require_solutions(writers or ())
        results = session.each(lambda workspace: compare(workspace, writers or (), lenient), _show)
        session.finish(tests=[_as_json(r.problem, row) for r in results for row in r.rows])


def _show(result: "Comparison") -> None:
    agreed = [row for row in result.rows if row.consensus.agreed]
    hidden = {row.test for row in agreed[_MOST_AGREED_ROWS:]}
    rows: list[list[output.Cell]] = [
        [row.test.name, *(_cell(row, writer) for writer in result.writers), _outcome(row)]
        for row in result.rows
        if row.test not in hidden
    ]
    if rows:
        output.table(("test", *result.writers, "answer"), rows)
    unlisted = f" ({len(hidden)} of those are not listed)" if hidden else ""
    output.say(f"  agreed on {len(agreed)} of {plural(len(result.rows), 'test')}{unlisted}")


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
