"""The one search loop. The caller runs the trials; batches never depend on the core count."""

import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from pctool.base.progress import Task
from pctool.search.goals import Closeness, Goal, closeness, reported
from pctool.search.proposal import Proposal, Restrictions
from pctool.search.record import Record, Sample
from pctool.search.strategy import strategy
from pctool.search.trials import Budget, Improvement, Outcome, SearchResult, Stop, Trial
from pctool.search.visited import Answers, Visited

P = TypeVar("P")
# With nothing but failures for this long, the program is broken rather than picky.
MOST_FAILURES = 200
MOST_IDLE_BATCHES = 20


class Search(Generic[P]):
    """Call `ask`, run the batch, `tell` its outcomes in order, and repeat until `done`.

    `history` holds trials of the same program from other searches: they guide this one, but
    never win it. `resume` holds trials that count as this search's own, such as the present best.
    Without `vary_seed`, every proposal has the given seed and no point is proposed twice.
    `pull` weighs the squared distance from the middle of each range into the loss.
    """

    def __init__(
        self,
        goals: Sequence[Goal],
        restrictions: Restrictions,
        seed: int,
        history: Sequence[Trial[object]] = (),
        *,
        resume: Sequence[Trial[P]] = (),
        vary_seed: bool = True,
        pull: float = 0.0,
    ) -> None:
        self.goals = tuple(goals)
        self.trials: list[Trial[P]] = []
        self.best: Trial[P] | None = None
        # What is resumed goes into the stream, so that a second search tries new things.
        rng = random.Random(f"{seed} {[trial.seed for trial in resume]}")
        self._record = Record(self.goals, dict(restrictions), seed, rng, vary_seed, pull)
        self._record.borrowed.extend(self._record.place(trial) for trial in history)
        self._visited: dict[int, Visited[Sample]] = {}
        self._curve: list[Improvement] = []
        self._strategy = strategy(self._record)
        self._batch: list[Proposal] = []
        self._samples: dict[int, Sample] = {}
        self._asked: list[int] = []
        for trial in resume:
            sample = self._record.place(trial)
            if sample.allowed:
                self._learn(trial, sample)
            else:
                self._record.borrowed.append(sample)

    @property
    def stop(self) -> Stop | None:
        """Why no further trial is worth running, if that is so."""
        record = self._record
        can_finish = not record.pull and all(goal.band for goal in self.goals)
        if record.leader and can_finish and not record.leader.rank[0]:
            return "hit"
        if not record.vary_seed and self._points(record.seed).exhausted:
            return "exhausted"
        return "failures" if not record.leader and len(self.trials) >= MOST_FAILURES else None

    @property
    def done(self) -> bool:
        return self.stop is not None

    @property
    def closeness(self) -> tuple[Closeness, ...]:
        best = self.best
        return tuple(closeness(goal, best.outcome.metrics) for goal in self.goals) if best else ()

    def ask(self, limit: int | None = None) -> list[Proposal]:
        """The next batch, of at most `limit` proposals; empty only when the search is done."""
        self._asked, idle = [], 0
        while not self.done and not self._asked:
            if len(self._samples) == len(self._batch):
                self._next_batch()
                idle += 1
            if idle > MOST_IDLE_BATCHES:
                self._batch = [self._unvisited(proposal) for proposal in self._batch]
            self._asked = self._worth_running()[:limit]
        return [self._batch[index] for index in self._asked]

    def tell(self, outcomes: Sequence[Outcome[P]]) -> None:
        for index, outcome in zip(self._asked, outcomes, strict=True):
            trial = Trial(self._batch[index].seed, self._checked(outcome))
            self.trials.append(trial)
            self._samples[index] = self._record.place(trial)
            self._learn(trial, self._samples[index])
        self._asked = []

    def result(self, stop: Stop = "trials") -> SearchResult[P]:
        reasons = Counter(t.outcome.failure for t in self.trials if t.outcome.failure is not None)
        return SearchResult(
            self.best,
            self.closeness,
            tuple(self.trials),
            tuple(self._curve),
            tuple(reasons.most_common()),
            self.stop or stop,
        )

    def _next_batch(self) -> None:
        samples = [self._samples[index] for index in range(len(self._batch))]
        self._batch = self._strategy.send(samples) if samples else next(self._strategy)
        self._samples = {}

    def _worth_running(self) -> list[int]:
        """Answer repeats from memory, and stop at a proposal that might repeat one before it."""
        firsts: dict[tuple[int, Answers], int] = {}
        for index, proposal in enumerate(self._batch):
            if index not in self._samples:
                answers, earlier = self._points(proposal.seed).follow(proposal)
                if earlier:
                    self._samples[index] = earlier
                elif firsts.setdefault((proposal.seed, answers), index) != index:
                    break
        return list(firsts.values())

    def _unvisited(self, proposal: Proposal) -> Proposal:
        if self._record.vary_seed:
            return replace(proposal, seed=self._record.new_seed())
        return self._points(proposal.seed).divert(proposal, self._record.rng)

    def _points(self, seed: int) -> Visited[Sample]:
        return self._visited.setdefault(seed, Visited(self._record.restrictions))

    def _checked(self, outcome: Outcome[P]) -> Outcome[P]:
        absent = [goal.metric for goal in self.goals if not reported(goal, outcome.metrics)]
        if outcome.failure is None and absent:
            return replace(outcome, failure=f"no number was reported for {', '.join(absent)}")
        return outcome

    def _learn(self, trial: Trial[P], sample: Sample) -> None:
        self._record.add(sample)
        if sample.allowed:
            self._points(trial.seed).add(trial.outcome.settings, sample)
        if self._record.leader is sample:
            self.best = trial
            metrics = {goal.metric: sample.metrics[goal.metric] for goal in self.goals}
            self._curve.append(Improvement(len(self.trials), sample.loss, metrics))


def run_search(
    evaluate: Callable[[Sequence[Proposal]], Sequence[Outcome[P]]],
    search: Search[P],
    budget: Budget,
    task: Task | None = None,
) -> SearchResult[P]:
    """Run batches until the search is done or the budget is spent. `task` counts the trials."""
    started = time.monotonic()
    while not search.done:
        left = None if budget.trials is None else budget.trials - len(search.trials)
        if left is not None and left <= 0:
            break
        late = budget.seconds is not None and time.monotonic() - started >= budget.seconds
        if late and search.trials:
            return search.result("seconds")
        proposals = search.ask(left)
        search.tell(evaluate(proposals))
        if task:
            task.advance(len(proposals), ", ".join(map(str, search.closeness)) or None)
    return search.result()
