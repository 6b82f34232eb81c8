"""One input from one generator that fails one solution: a plan's `kill:`.

Nothing is mutated or shrunk, and no stored corpus is read, so the lock can replay the input.
"""

from dataclasses import dataclass
from itertools import count
from random import Random

from pctool.base.progress import Task
from pctool.contest.solutions import Solution
from pctool.execution.jobs import Verdict
from pctool.fuzz import stages
from pctool.fuzz.budget import Budget
from pctool.fuzz.corpus import WORK
from pctool.fuzz.entries import Entry, Scale, scale_of
from pctool.fuzz.feedback.targets import confirmed
from pctool.fuzz.loop import Loop
from pctool.fuzz.sources.maker import Maker
from pctool.jury.agreement import agree
from pctool.jury.generators import Draft, Generator
from pctool.jury.workspace import Workspace
from pctool.search import trials

_BATCH = 6


@dataclass(frozen=True)
class Kill:
    draft: Draft  # without a kill, the largest one tried, or a failure of the generator
    verdict: Verdict  # AC when nothing was found
    trials: int


def find_kill(
    workspace: Workspace,
    solution: Solution,
    generator: Generator,
    seed: int,
    allowed: trials.Budget,
    task: Task,
) -> Kill:
    """The same for the same seed, if the budget is in trials. The writers agree on a kill."""
    budget = Budget(allowed.seconds, allowed.trials and max(allowed.trials, 1))
    loop, maker, rng = Loop(workspace, Budget()), Maker(workspace, (), generator), Random(seed)
    runner, drafts = loop.runner(solution.program), list[Draft]()
    kills = {Verdict.TLE, Verdict.MLE}
    if solution.role != "slow":
        kills |= {Verdict.WA, Verdict.RTE, Verdict.OLE}
    for turn in count():
        if turn and (budget.trials_left == 0 or budget.seconds_left <= 0):
            break
        most = min(budget.trials_left or _BATCH, _BATCH)
        made, scale, asked = _proposed(loop, maker, rng, solution, turn, most)
        budget.tried += asked
        task.advance(asked)
        drafts = sorted([*drafts, *filter(None, (e.draft for e in made))], key=_size)[-1:]
        # An entry's params may leave no small inputs.
        scale = max([scale, *(scale_of(entry.input.size // 2) for entry in made)])
        for lead in loop.evaluate(made, scale, [runner]):
            if lead.runner is runner and lead.entry.draft:
                verdict = confirmed(workspace, solution, lead.entry).verdict
                if verdict in kills and agree(workspace, [lead.entry.input])[0].agreed:
                    return Kill(lead.entry.draft, verdict, budget.tried)
    last = drafts[0] if drafts else maker.failure
    assert last is not None
    return Kill(last, Verdict.AC, budget.tried)


def _size(draft: Draft) -> int:
    return draft.input.size


def _proposed(
    loop: Loop, maker: Maker, rng: Random, solution: Solution, turn: int, most: int
) -> tuple[list[Entry], Scale, int]:
    """By turns: small inputs, a climb on the solution's work, and its best at full size."""
    name, step = solution.program.name, turn % 4
    if step < 2 and solution.role != "slow":
        return stages.drawn(maker, rng, most, Scale.SMALL, None), Scale.SMALL, most
    if step < 3:
        near = stages.varied(loop, maker, rng, most // 2, Scale.MEDIUM, [name])
        fresh = stages.drawn(maker, rng, most - len(near), Scale.MEDIUM, None)
        return [*near, *fresh], Scale.MEDIUM, most
    _, best = loop.corpus.records(Scale.MEDIUM).get((WORK, name), (0, None))
    if best and not best.is_promoted:
        return stages.promoted(loop, maker, rng, best, Scale.FULL), Scale.FULL, 1
    return stages.drawn(maker, rng, min(most, 2), Scale.FULL, None), Scale.FULL, min(most, 2)
