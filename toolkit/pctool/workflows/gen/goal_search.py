"""Searching for the input that best meets a planned test's goals."""

from collections.abc import Sequence
from dataclasses import replace

from pctool.contest.suite.lock import Tuning
from pctool.jury.generators import Draft, Generator, make, replay
from pctool.jury.plan.planned import Planned, state_of
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace
from pctool.search.loop import Search, run_search
from pctool.search.proposal import Proposal
from pctool.search.trials import Budget, Outcome, SearchResult, Trial
from pctool.workflows.gen.metrics import Meter
from pctool.workflows.gen.results import (
    MOST_TIMEOUTS,
    Action,
    Result,
    failed,
    origin_of,
    repeats,
    save,
    unrepeatable,
    with_missed_goals,
)


def tune_test(
    workspace: Workspace,
    planned: Planned,
    generator: Generator,
    budget: Budget,
    history: list[Trial[object]],
) -> Result:
    """`history` holds the same generator's trials for other tests, and gains this test's."""
    entry = planned.entry
    goals = entry.search_goals()
    meter = Meter(workspace, planned)
    present = _present_best(workspace, planned, generator, meter)
    search = Search(
        goals, generator.restrictions, planned.seed, history, resume=present, pull=entry.pull
    )

    taken = _taken_inputs(workspace, planned)
    tried: list[Draft] = []

    def evaluate(proposals: Sequence[Proposal]) -> list[Outcome[Draft]]:
        if len(tried) >= 2 * MOST_TIMEOUTS and all(draft.timed_out for draft in tried):
            return _outcomes(meter, tried[:1] * len(proposals))  # the generator never ends
        drafts = [
            replace(draft, failure=f"it repeats {taken[draft.input.digest]}")
            if draft.input.digest in taken and not draft.failure
            else draft
            for draft in make(workspace, [(generator, proposal) for proposal in proposals])
        ]
        tried.extend(drafts)
        return _outcomes(meter, drafts)

    with workspace.progress.task(
        f"{workspace.problem.slug}: {planned.test.stem}", budget.trials
    ) as task:
        result = run_search(evaluate, search, budget, task)
    history += [Trial(t.seed, replace(t.outcome, payload=None)) for t in result.trials]
    if result.best is None or result.best.outcome.payload is None:
        return _all_failed(workspace, planned, result)
    draft = result.best.outcome.payload
    improved = result.best not in present
    if improved and not repeats(workspace, [(planned, generator, draft)])[0]:
        return unrepeatable(workspace, planned)
    earlier = workspace.suite.origin(planned.test) if present else None
    tuning = _tuning(result, earlier.tuning if earlier else None, improved)
    action: Action = "tuned" if improved or not (earlier and earlier.tuning) else "kept"
    origin = origin_of(planned, draft, tuning)
    if earlier and action == "kept":
        origin = origin.model_copy(update={"recipe": earlier.recipe})
    return with_missed_goals(workspace, save(workspace, planned, draft, origin, action), tuning)


def _taken_inputs(workspace: Workspace, planned: Planned) -> dict[str, str]:
    """The entry's earlier tests by hash. A search for an output is drawn to one smallest input."""
    if all(goal.output is None for goal in planned.entry.goals.values()):
        return {}
    stems = planned.entry.stems()
    names = (f"generated/{stem}" for stem in stems[: stems.index(planned.test.stem)])
    records = workspace.suite.records
    return {records[name].input: name for name in names if name in records}


def _outcomes(meter: Meter, drafts: Sequence[Draft]) -> list[Outcome[Draft]]:
    measurements = iter(meter.measure([draft.input for draft in drafts if not draft.failure]))
    outcomes = []
    for draft in drafts:
        if draft.failure:
            outcomes.append(Outcome(draft.settings, failure=draft.failure, payload=draft))
        else:
            measured = next(measurements)
            outcomes.append(Outcome(draft.settings, measured.metrics, measured.failure, draft))
    return outcomes


def _present_best(
    workspace: Workspace, planned: Planned, generator: Generator, meter: Meter
) -> list[Trial[Draft]]:
    origin = workspace.suite.origin(planned.test)
    if origin is None or state_of(workspace, planned) != "fresh":
        return []
    given = workspace.input(planned.test)
    if invalidities(workspace, [given]) != [None]:  # a validator has come since
        return []
    [again] = replay(workspace, [(generator, origin)])
    # The committed file is what must be beaten, whatever the generator gives today.
    draft = replace(again, input=given, replies=origin.replies, failure=None)
    [outcome] = _outcomes(meter, [draft])
    return [] if outcome.failure else [Trial(origin.seed, outcome)]


def _tuning(result: SearchResult[Draft], earlier: Tuning | None, improved: bool) -> Tuning:
    """A search that finds nothing better leaves the lock as it was."""
    before = earlier or Tuning()
    steps = [(before.trials + step.trial, round(step.loss, 6)) for step in result.curve]
    news = improved or earlier is None
    return Tuning(
        trials=before.trials + len(result.trials) if news else before.trials,
        metrics={
            c.goal.metric: c.value
            for c in result.closeness
            if c.value is not None and c.goal.output is None
        },
        missed=tuple(str(closeness) for closeness in result.closeness if not closeness.met),
        curve=(*before.curve, *steps) if news else before.curve,
    )


def _all_failed(workspace: Workspace, planned: Planned, result: SearchResult[Draft]) -> Result:
    drafts = [trial.outcome.payload for trial in result.trials]
    if drafts and drafts[0] and all(draft and draft.error for draft in drafts):
        return failed(workspace, planned, drafts[0])
    finding = workspace.finding(
        "all-trials-failed",
        f"every trial failed\n{result.why_all_failed}",
        "correct the generator or the measured solution, or narrow the params",
        planned.test,
    )
    return Result(planned, "failed", (finding,))
