"""One `pctool tune`: resume from the log, search within the budget, and name the best trial."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pctool.base.errors import Location, UserError
from pctool.base.findings import Finding, Severity
from pctool.base.parameters import Setting
from pctool.base.progress import Progress
from pctool.base.text import plural
from pctool.execution.engine.engine import Engine
from pctool.execution.jobs import Build
from pctool.search.goals import Goal
from pctool.search.loop import Search, run_search
from pctool.search.space import admitted
from pctool.search.trials import Budget, Trial
from pctool.workflows.tune.log import SavedTrial, open_trials
from pctool.workflows.tune.runner import SCORE, Runner, outcome_of
from pctool.workflows.tune.subject import Subject


@dataclass(frozen=True)
class Tuning:
    best: SavedTrial | None
    command: str  # that runs the best again
    trials: int  # resumed ones included
    resumed: int
    failed: int
    exhausted: bool
    interrupted: bool
    findings: tuple[Finding, ...]


def tune(
    subject: Subject, budget: Budget, log_path: Path, engine: Engine, progress: Progress
) -> Tuning:
    """`budget.trials` counts saved trials too, so that repeating a command only finishes it."""
    _build(subject, engine)
    request, setup, interrupted = subject.request, subject.setup, False
    with open_trials(log_path) as log:
        earlier = sorted(log.saved, key=lambda saved: saved.trial)
        resumed = [
            (saved, trial)
            for saved in earlier
            if saved.setup == setup and (trial := _as_trial(saved, subject))
        ]
        goal = Goal(SCORE, "min" if request.minimize else "max")
        resume = [trial for _, trial in resumed]
        search = Search([goal], {}, request.seed, resume=resume, vary_seed=False)
        if budget.trials is not None:
            budget = replace(budget, trials=max(0, budget.trials - len(resumed)))
        try:
            with progress.task("tune", budget.trials) as task:
                run_search(Runner(subject, engine, log, setup).evaluate, search, budget, task)
        except KeyboardInterrupt:
            interrupted = True
        trials = [saved for saved, _ in resumed] + log.saved[len(earlier) :]
    best = _best(trials, request.minimize)
    findings = _failures(trials, interrupted) + _oddities(
        trials, len(earlier) - len(resumed), log_path
    )
    return Tuning(
        best,
        subject.command(best.params) if best else "",
        len(trials),
        len(resumed),
        sum(saved.score is None for saved in trials),
        search.stop == "exhausted",
        interrupted,
        tuple(findings),
    )


def _build(subject: Subject, engine: Engine) -> None:
    built = engine.one(Build(subject.program))
    if not built.ok:
        place = Location(Path(subject.request.program))
        raise UserError(place, f"does not compile\n{built.message}", "fix it", "compile-error")


def _as_trial(saved: SavedTrial, subject: Subject) -> Trial[None] | None:
    """None if one of its values lies outside today's range."""
    settings = []
    for parameter in (*subject.parameters, *saved.asked):
        value = admitted(parameter, saved.params.get(parameter.name, ""))
        if value is None:
            return None
        settings.append(Setting(parameter, value))
    return Trial(subject.request.seed, outcome_of(saved, tuple(settings)))


def _best(trials: Sequence[SavedTrial], minimize: bool) -> SavedTrial | None:
    sign = 1 if minimize else -1
    scored = [saved for saved in trials if saved.score is not None]
    return min(scored, key=lambda saved: (sign * (saved.score or 0), saved.trial), default=None)


def _failures(trials: Sequence[SavedTrial], interrupted: bool) -> list[Finding]:
    failed = sorted((saved for saved in trials if saved.failure), key=lambda saved: saved.trial)
    if not failed:
        return []
    reasons = Counter((saved.failure or "").partition("\n")[0] for saved in failed)
    reason = reasons.most_common(1)[0][0]
    example = next(saved for saved in failed if (saved.failure or "").startswith(reason))
    values = " ".join(f"{name}={value}" for name, value in example.params.items())
    detail = f"trial {example.trial} {values}\n{example.failure}"
    if len(failed) < len(trials) or interrupted:
        message = f"{len(failed)} of {plural(len(trials), 'trial')} failed"
        remedy = "the log has each one's reason"
        return [Finding("trials-failed", message, remedy, Severity.WARNING, detail=detail)]
    remedy = "mend the program or the flags; to try the same again, delete the log"
    return [Finding("all-trials-failed", f"every trial failed: {reason}", remedy, detail=detail)]


def _oddities(trials: Sequence[SavedTrial], ignored: int, log_path: Path) -> list[Finding]:
    findings = []
    if ignored:
        findings.append(
            Finding(
                "trials-ignored",
                f"left aside {plural(ignored, 'trial')} of another program, input, flag or range",
                "they stay in the file, and count again if you change back",
                Severity.WARNING,
                location=Location(log_path),
            )
        )
    if trials and not any(saved.params for saved in trials):
        message = "there is nothing to tune: the program asked for no parameter"
        remedy = "declare one, as in --param k=1:100 --args '{k}'"
        findings.append(Finding("no-parameters", message, remedy, Severity.WARNING))
    elif len(trials) > 3 and len({saved.score for saved in trials}) == 1 and trials[0].scores:
        message = "every trial had the same score"
        remedy = "check that the program reads its arguments, and that this number is its score"
        findings.append(Finding("constant-score", message, remedy, Severity.WARNING))
    return findings
