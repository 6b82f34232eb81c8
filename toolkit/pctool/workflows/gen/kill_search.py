"""`kill:` entries: searching for an input that fails one solution."""

from dataclasses import replace

from pctool.base.errors import UserError
from pctool.contest.solutions import Solution
from pctool.contest.suite.lock import Tuning
from pctool.execution.jobs import Verdict
from pctool.fuzz.kill import find_kill
from pctool.jury.agreement import agree, compile_errors
from pctool.jury.generators import Generator
from pctool.jury.plan.planned import Planned, state_of
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace
from pctool.search.trials import Budget
from pctool.workflows.gen.results import (
    Result,
    failed,
    origin_of,
    repeats,
    save,
    unrepeatable,
    with_missed_goals,
)


def kill_test(
    workspace: Workspace, planned: Planned, generator: Generator, budget: Budget
) -> Result:
    solution = _victim(workspace, planned)
    if broken := compile_errors(workspace, [solution, *workspace.problem.writers]):
        return Result(planned, "failed", tuple(broken))
    origin = (
        workspace.suite.origin(planned.test) if state_of(workspace, planned) == "fresh" else None
    )
    if origin and invalidities(workspace, [workspace.input(planned.test)]) != [None]:
        origin = None  # a validator has come since
    if origin and origin.fails and _still_fails(workspace, planned, solution):
        return Result(planned, "kept")
    # A second search goes on with other seeds.
    before = origin.tuning.trials if origin and origin.tuning else 0
    with workspace.progress.task(
        f"{workspace.problem.slug}: {planned.test.stem}", budget.trials
    ) as task:
        kill = find_kill(workspace, solution, generator, planned.seed + before, budget, task)
    if kill.draft.failure:
        return failed(workspace, planned, kill.draft)
    if not repeats(workspace, [(planned, generator, kill.draft)])[0]:
        return unrepeatable(workspace, planned)
    killed = kill.verdict is not Verdict.AC
    missed = () if killed else (f"{solution.name} still passes it",)
    tuning = Tuning(trials=before + kill.trials, missed=missed)
    if origin and not killed:
        renewed = origin.model_copy(update={"tuning": tuning, "fails": ()})
        draft = replace(kill.draft, input=workspace.input(planned.test))
        return with_missed_goals(
            workspace, save(workspace, planned, draft, renewed, "kept"), tuning
        )
    fails = (solution.name,) if killed else ()
    found = origin_of(planned, kill.draft, tuning).model_copy(update={"fails": fails})
    return with_missed_goals(
        workspace, save(workspace, planned, kill.draft, found, "tuned"), tuning
    )


def _victim(workspace: Workspace, planned: Planned) -> Solution:
    location = planned.location(workspace, "kill")
    solution = workspace.problem.solution(planned.entry.kill or "", location)
    if solution.role == "writer":
        message = f"{solution.name} is a writer's, so it must pass every test"
        raise UserError(location, message, "move it to solutions/wrong/ or solutions/slow/")
    if not workspace.problem.writers:
        raise UserError(location, "kill needs a right solution too", "add one to solutions/")
    return solution


def _still_fails(workspace: Workspace, planned: Planned, solution: Solution) -> bool:
    given = workspace.input(planned.test)
    return not agree(workspace, [given], [workspace.problem.writers[0], solution])[0].agreed
