"""pctool judge"""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from pctool.base.errors import UserError, shown_path, suggest
from pctool.base.text import plural
from pctool.cli import output
from pctool.cli.isolation import CandidatesArgument, IsolationOption, open_isolated_session, percent
from pctool.cli.options import JobsOption, JsonOption, ProblemOption, SchedulerOption

if TYPE_CHECKING:
    from pctool.execution.jobs import Checker
    from pctool.workflows.bulk.judging import Judgement
    from pctool.workflows.bulk.scores import Score

_LONGEST_SECONDS = 3600


def judge_command(
    candidates: CandidatesArgument,
    k: Annotated[str, typer.Option("--k", metavar="K,...", help="Estimate these pass@k.")] = "1",
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A line for each candidate. Default: under build/."),
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="S", help="CPU seconds, for every language alike.")
    ] = None,
    memory_limit: Annotated[
        int | None, typer.Option(min=1, max=1 << 20, metavar="MIB", help="For every problem.")
    ] = None,
    checker: Annotated[
        str | None,
        typer.Option(metavar="C", help="tokens, exact, nocase, trimmed, or a tolerance."),
    ] = None,
    problem: ProblemOption = None,
    jobs: JobsOption = None,
    sandbox: IsolationOption = True,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score many programs in isolation: pass@k, and points by subtask.

    Run it again to resume.

    \b
    Example:
      pctool judge candidates.jsonl --k 1,10 --out results.jsonl
      pctool judge candidates/ --checker trimmed --time-limit 30 --memory-limit 512
    """
    from pctool.jury.candidates.exams import Overrides
    from pctool.workflows.bulk.judging import Request, judge

    ks = _ks(k)
    if time_limit is not None and not 0 < time_limit <= _LONGEST_SECONDS:
        remedy = f"give a number of seconds above 0, and up to {_LONGEST_SECONDS}"
        raise UserError(None, f"--time-limit {time_limit:g} is out of range", remedy, "usage")
    overrides = Overrides(time_limit, memory_limit, None if checker is None else _checker(checker))
    with open_isolated_session(problem, as_json, jobs, sandbox, scheduler) as session:
        out = out or session.contest.build_path / f"{candidates.absolute().stem}-results.jsonl"
        request = Request(candidates, out, session.folders, ks, overrides)
        result = judge(session.contest, request, session.engine, session.progress)
    if not as_json and result.scores:
        _show(result, ks, out)
    output.finish(
        result.findings,
        as_json,
        interrupted=False,
        **_summary(result.scores, ks),
        by_difficulty={tier: _summary(own, ks) for tier, own in _tiers(result.scores).items()},
        problems=[{"problem": s.problem, **_summary([s], ks), **_points(s)} for s in result.scores],
        verdicts={verdict: count for verdict, count in result.verdicts.items() if count},
        programs_run=result.programs_run,
        file=shown_path(out),
    )


def _ks(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    if not words or not all(re.fullmatch(r"[1-9][0-9]{0,8}", word) for word in words):
        message = f"--k '{text}' is not a list of whole numbers above 0"
        raise UserError(None, message, "write it like --k 1,10", "usage")
    return sorted(set(map(int, words)))


def _checker(text: str) -> "Checker":
    from pctool.contest.config.keys import Comparison
    from pctool.execution.jobs import Checker

    for kind in get_args(Comparison):
        if text == kind:
            return Checker(kind)
    try:
        tolerance = float(text)
    except ValueError:
        tolerance = math.nan
    if not 0 <= tolerance < math.inf:
        remedy = f"{suggest(text, get_args(Comparison))} (or a tolerance, like 1e-6)"
        raise UserError(None, f"there is no checker '{text}'", remedy, "usage")
    return Checker("float", tolerance, tolerance)


def _tiers(scores: Sequence["Score"]) -> dict[str, list["Score"]]:
    from pctool.contest.config.keys import Difficulty

    tiers = {tier: [s for s in scores if s.difficulty == tier] for tier in get_args(Difficulty)}
    tiers["unrated"] = [score for score in scores if score.difficulty is None]
    return {tier: own for tier, own in tiers.items() if own}


def _summary(scores: Sequence["Score"], ks: Sequence[int]) -> dict[str, object]:
    from pctool.workflows.bulk.scores import pass_at

    return {
        "candidates": sum(score.candidates for score in scores),
        "passed": sum(score.passed for score in scores),
        "pass_at": {str(k): pass_at(scores, k) for k in ks},
    }


def _points(score: "Score") -> dict[str, object]:
    if not score.points:
        return {}
    *groups, total = ({"points": p.most, "mean": p.mean, "best": p.best} for p in score.points)
    return {
        "score": total,
        "groups": dict(zip((p.group for p in score.points), groups, strict=False)),
    }


def _show(result: "Judgement", ks: Sequence[int], out: Path) -> None:
    from pctool.workflows.bulk.scores import pass_at

    def table(title: str, groups: dict[str, list["Score"]]) -> None:
        header = (title, "candidates", "passed", *(f"pass@{k}" for k in ks))
        rows = (
            (
                name,
                f"{sum(score.candidates for score in own):,}",
                f"{sum(score.passed for score in own):,}",
                *(percent(pass_at(own, k)) for k in ks),
            )
            for name, own in groups.items()
        )
        output.table(header, rows, right=range(1, len(header)))
        output.say()

    table("problem", {score.problem: [score] for score in result.scores})
    if points := [
        (s.problem, p.group or "(total)", *(f"{round(x, 2):g}" for x in (p.most, p.mean, p.best)))
        for s in result.scores
        for p in s.points
    ]:
        output.table(("problem", "subtask", "points", "mean", "best"), points, right=(2, 3, 4))
        output.say()
    if len(result.scores) > 1:
        table("difficulty", _tiers(result.scores) | {"all": list(result.scores)})
    output.say(", ".join(f"{n:,} {verdict}" for verdict, n in result.verdicts.items() if n))
    output.say(f"Ran {plural(result.programs_run, 'program')}; results are in {shown_path(out)}")
