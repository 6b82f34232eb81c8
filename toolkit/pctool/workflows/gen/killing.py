"""`kill:` entries: searching for an input that fails one solution."""

from dataclasses import replace

from pctool.base.errors import UserError
from pctool.contest.lock import Tuning
from pctool.contest.solutions import Solution
from pctool.execution.jobs import Verdict
from pctool.search.trials import Budget
from pctool.workflows.agreement import agree, compile_errors
from pctool.workflows.bench import Bench
from pctool.workflows.gen.plan import Planned, state_of
from pctool.workflows.gen.steps import (
    Step,
    failed,
    origin_of,
    repeats,
    save,
    unrepeatable,
    with_missed_goals,
)
from pctool.workflows.generators import Generator
from pctool.workflows.harden.killing import find_kill
from pctool.workflows.inputs import invalidities


def kill_test(bench: Bench, planned: Planned, generator: Generator, budget: Budget) -> Step:
    solution = _victim(bench, planned)
    if broken := compile_errors(bench, [solution, *bench.problem.writers]):
        return Step(planned, "failed", tuple(broken))
    origin = bench.suite.origin(planned.test) if state_of(bench, planned) == "fresh" else None
    if origin and invalidities(bench, [bench.input(planned.test)]) != [None]:
        origin = None  # a validator has come since
    if origin and origin.fails and _still_fails(bench, planned, solution):
        return Step(planned, "kept")
    # A second search goes on with other seeds.
    before = origin.tuning.trials if origin and origin.tuning else 0
    with bench.progress.task(f"{bench.problem.slug}: {planned.test.stem}", budget.trials) as task:
        kill = find_kill(bench, solution, generator, planned.seed + before, budget, task)
    if kill.draft.failure:
        return failed(bench, planned, kill.draft)
    if not repeats(bench, [(planned, generator, kill.draft)])[0]:
        return unrepeatable(bench, planned)
    killed = kill.verdict is not Verdict.AC
    missed = () if killed else (f"{solution.name} still passes it",)
    tuning = Tuning(trials=before + kill.trials, missed=missed)
    if origin and not killed:
        renewed = origin.model_copy(update={"tuning": tuning, "fails": ()})
        draft = replace(kill.draft, input=bench.input(planned.test))
        return with_missed_goals(bench, save(bench, planned, draft, renewed, "kept"), tuning)
    fails = (solution.name,) if killed else ()
    found = origin_of(planned, kill.draft, tuning).model_copy(update={"fails": fails})
    return with_missed_goals(bench, save(bench, planned, kill.draft, found, "tuned"), tuning)


def _victim(bench: Bench, planned: Planned) -> Solution:
    location = planned.location(bench, "kill")
    solution = bench.problem.solution(planned.entry.kill or "", location)
    if solution.role == "writer":
        message = f"{solution.name} is a writer's, so it must pass every test"
        raise UserError(location, message, "move it to solutions/wrong/ or solutions/slow/")
    if not bench.problem.writers:
        raise UserError(location, "kill needs a right solution too", "add one to solutions/")
    return solution


def _still_fails(bench: Bench, planned: Planned, solution: Solution) -> bool:
    given = bench.input(planned.test)
    return not agree(bench, [given], [bench.problem.writers[0], solution])[0].agreed
