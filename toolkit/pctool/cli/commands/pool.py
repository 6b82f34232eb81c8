from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from pctool.base.errors import PctoolError
from pctool.cli import output
from pctool.cli.options import JobsOption, JsonOption, ProblemOption, SandboxOption

if TYPE_CHECKING:
    from pctool.jury.standing import Standing
    from pctool.workflows.pool import Share


def pool_command(
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show each problem's status, and what it needs next.

    \b
    Example:
      pctool pool
    """
    from pctool.cli.session import open_session
    from pctool.jury.standing import broken_standing, standing
    from pctool.workflows.pool import mix

    with open_session(problem, as_json, jobs, sandbox) as session:
        standings = []
        for folder in session.folders:
            try:
                standings.append(standing(session.workspace(folder)))
            except PctoolError as error:
                standings.append(broken_standing(folder, error))
            session.findings += standings[-1].findings
        shares = [] if session.named else mix(session.contest, standings)
        if not as_json:
            _show(standings, shares)
        session.finish(problems=list(map(_as_json, standings)), mix=list(map(asdict, shares)))


def _show(standings: Sequence["Standing"], shares: Sequence["Share"]) -> None:
    writers = sorted({name for each in standings for name in (*each.solved, *each.attempted)})
    rows = [
        [
            str(each.number),
            each.slug,
            each.status or output.Styled("broken", output.BAD),
            each.difficulty or "-",
            *(_solved_cell(each, writer) for writer in writers),
            _next_cell(each),
        ]
        for each in standings
    ]
    output.table(("#", "problem", "status", "difficulty", *writers, "next"), rows, right=(0,))
    if shares:
        output.say()
        output.table(
            ("difficulty", "accepted", "target", ""), map(_share_row, shares), right=(1, 2)
        )


def _solved_cell(standing: "Standing", writer: str) -> output.Cell:
    if writer in standing.solved:
        return output.Styled("solved", output.GOOD)
    return output.Styled("fails", output.BAD) if writer in standing.attempted else "-"


def _next_cell(standing: "Standing") -> output.Cell:
    if standing.revoke:
        return output.Styled(
            f"{standing.next_step or 'find another writer'} (or revoke)", output.BAD
        )
    return standing.next_step or (output.Styled("ready", output.GOOD) if standing.ready else "-")


def _share_row(share: "Share") -> list[output.Cell]:
    gap = 0 if share.target is None else share.target - share.accepted
    note = f"{abs(gap)} too {'few' if gap > 0 else 'many'}" if gap else ""
    target = "-" if share.target is None else str(share.target)
    return [share.difficulty, str(share.accepted), target, output.Styled(note, output.DOUBTFUL)]


def _as_json(standing: "Standing") -> dict[str, object]:
    return {
        "problem": standing.slug,
        "number": standing.number,
        "status": standing.status,
        "difficulty": standing.difficulty,
        "solved": standing.solved,
        "attempted": standing.attempted,
        "ready": standing.ready,
        "next": standing.next_step,
        "revoke": standing.revoke,
    }
