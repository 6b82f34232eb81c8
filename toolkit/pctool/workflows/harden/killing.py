"""One input from one generator that fails one solution: a plan's `kill:`.

Nothing is mutated or shrunk, so the input keeps to the entry's params and the lock can replay it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from pctool.base.progress import Task
from pctool.contest.solutions import Solution
from pctool.execution.jobs import Verdict
from pctool.jury.agreement import agree
from pctool.jury.generators import Draft, Generator, make
from pctool.jury.workspace import Workspace
from pctool.search.goals import Goal
from pctool.search.loop import Search
from pctool.search.trials import Budget, Outcome
from pctool.workflows.harden.recipes import SEEDS, Lean, Source
from pctool.workflows.harden.running import answer_all, judge_each
from pctool.workflows.harden.specimens import Clock, Specimen
from pctool.workflows.harden.targets import confirmed
from pctool.workflows.harden.work import TOTAL, can_count, lines_run, time_taken

# Each a cap on a generator's integers, and a ceiling on the derived generator's size knobs.
_TINY = ((2, 0.05), (3, 0.07), (5, 0.09), (8, 0.11), (12, 0.14), (30, 0.2))
_MIDDLING = (200, 0.28)


@dataclass(frozen=True)
class Kill:
    draft: Draft  # without a kill, the last one tried, which may be a failure of the generator
    verdict: Verdict  # AC when nothing was found
    trials: int


def find_kill(
    workspace: Workspace,
    solution: Solution,
    generator: Generator,
    seed: int,
    budget: Budget,
    task: Task,
) -> Kill:
    """The same for the same seed, if the budget is in trials. The writers agree on a kill."""
    clock = Clock(math.inf if budget.seconds is None else budget.seconds)
    proposer = _Proposer(workspace, solution, generator, Random(seed))
    trials, last = 0, None
    for turn in count():
        left = None if budget.trials is None else max(budget.trials, 1) - trials
        if last and (left == 0 or clock.is_up):
            break
        proposals = proposer.ask(turn)[:left]
        drafts = make(workspace, [(generator, proposal) for proposal in proposals])
        trials += len(drafts)
        task.advance(len(drafts))
        made = {Specimen(draft.input): draft for draft in drafts if not draft.failure}
        if found := _first_kill(workspace, solution, list(made)):
            return Kill(made[found[0]], found[1], trials)
        proposer.tell(proposals, drafts, made)
        usable = [draft for draft in (last, *drafts) if draft and not draft.failure]
        last = max(usable, key=lambda draft: draft.input.size, default=drafts[-1])
    assert last is not None
    return Kill(last, Verdict.AC, trials)


def _first_kill(
    workspace: Workspace, solution: Solution, specimens: Sequence[Specimen]
) -> tuple[Specimen, Verdict] | None:
    unhurried, time = Clock(math.inf), workspace.problem.limits.time
    answer_all(workspace, unhurried, specimens)
    answered = sorted((s for s in specimens if s.cpu is not None), key=lambda s: s.input.size)
    kills = {Verdict.TLE, Verdict.MLE}
    if solution.role != "slow":
        kills |= {Verdict.WA, Verdict.RTE, Verdict.OLE}
    for specimen, lead in judge_each(workspace, unhurried, solution.program, answered, time):
        verdict = confirmed(workspace, solution, specimen, lead).verdict
        if verdict in kills and agree(workspace, [specimen.input])[0].agreed:
            return specimen, verdict
    return None


class _Proposer:
    """Takes turns: tiny inputs, a climb on the solution's work, and inputs of full size."""

    def __init__(
        self, workspace: Workspace, solution: Solution, generator: Generator, rng: Random
    ) -> None:
        self._workspace = workspace
        self._solution = solution
        self._source = Source(generator)
        self._rng = rng
        goals = [Goal(TOTAL, "max")]
        self._search: Search[None] = Search(goals, generator.restrictions, rng.randrange(SEEDS))
        self._asked = 0
        self._best: tuple[float, Lean] | None = None
        self._scaled: Lean | None = None
        opening = self._climbing if solution.role == "slow" else self._tiny
        self._turns = (opening, opening, self._climbing, self._full)

    def ask(self, turn: int) -> list[Lean]:
        self._asked = 0
        return self._turns[turn % len(self._turns)]()

    def tell(
        self, proposals: Sequence[Lean], drafts: Sequence[Draft], made: dict[Specimen, Draft]
    ) -> None:
        if not self._asked or len(drafts) < self._asked:
            return
        answered = [specimen for specimen in made if specimen.cpu is not None]
        measure = lines_run if can_count(self._workspace, self._solution.program) else time_taken
        measured = measure(self._workspace, Clock(math.inf), self._solution.program, answered)
        work = {specimen.input: scores[TOTAL] for specimen, scores in measured}
        outcomes: list[Outcome[None]] = []
        for proposal, draft in zip(proposals, drafts, strict=True):
            score = None if draft.failure else work.get(draft.input)
            outcomes.append(Outcome(draft.settings, {} if score is None else {TOTAL: score}))
            if score is not None and (self._best is None or score > self._best[0]):
                self._best = (score, proposal.settled(draft.settings))
        self._search.tell(outcomes[: self._asked])

    def _draws(self, count: int) -> list[Lean]:
        return [self._source.draw(self._rng) for _ in range(count)]

    def _tiny(self) -> list[Lean]:
        draws = zip(self._draws(len(_TINY)), _TINY, strict=True)
        return [replace(each, cap=cap, ceiling=ceiling) for each, (cap, ceiling) in draws]

    def _climbing(self) -> list[Lean]:
        asked = [self._source.lean(proposal) for proposal in self._search.ask(2)]
        self._asked = len(asked)
        cap, ceiling = _MIDDLING
        drawn = [replace(each, cap=cap, ceiling=ceiling) for each in (*asked, *self._draws(3))]
        return drawn + [self._best[1].varied(self._rng) for _ in range(2) if self._best]

    def _full(self) -> list[Lean]:
        if self._best is None or self._best[1] is self._scaled:
            return self._draws(2)
        self._scaled = self._best[1]
        return self._scaled.at_full_size()
