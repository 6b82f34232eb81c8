"""The one search loop. The caller runs the trials; batches never depend on the core count."""

import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count, takewhile
from typing import Generic, TypeVar

from pctool.base.progress import Task
from pctool.search.goals import Closeness, Goal, closeness, reported
from pctool.search.opening import opening
from pctool.search.proposal import Proposal, Restrictions
from pctool.search.record import Record, Sample, next_batch
from pctool.search.trials import Budget, Improvement, Outcome, SearchResult, Stop, Trial
from pctool.search.visited import Answers, Visited

P = TypeVar("P")
# With nothing but failures for this long, the program is broken rather than picky.
MOST_FAILURES = 200
MOST_IDLE_BATCHES = 10

Evaluate = Callable[[Sequence[Proposal]], Sequence[Outcome[P]]]


class Search(Generic[P]):
    """What a search is for and what it has found. `run_search` runs it, once.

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
        self._idle_batches = 0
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

    def run(self, evaluate: Evaluate[P], budget: Budget, task: Task | None) -> SearchResult[P]:
        started = time.monotonic()

        def is_spent() -> bool:
            return budget.trials is not None and len(self.trials) >= budget.trials

        def goes_on() -> bool:
            late = budget.seconds is not None and time.monotonic() - started >= budget.seconds
            return not (self.done or is_spent() or (late and self.trials))

        def run_batch(batch: list[Proposal]) -> list[Sample]:
            before = len(self.trials)
            samples = self._run_batch(batch, evaluate, budget.trials)
            if task:
                task.advance(len(self.trials) - before, ", ".join(map(str, self.closeness)) or None)
            return samples

        tactic = opening(self._record)
        samples: list[Sample] = []
        while goes_on() and (batch := next_batch(tactic, samples)):
            samples = run_batch(batch)
        if goes_on():
            # hyperopt needs the space that the opening has revealed, and takes a second to import.
            from pctool.search.study import Study

            Study(self._record, run_batch, goes_on).run()
        return self._result("trials" if is_spent() else "seconds")

    def _result(self, stop: Stop) -> SearchResult[P]:
        reasons = Counter(t.outcome.failure for t in self.trials if t.outcome.failure is not None)
        return SearchResult(
            self.best,
            self.closeness,
            tuple(self.trials),
            tuple(self._curve),
            tuple(reasons.most_common()),
            self.stop or stop,
        )

    def _run_batch(
        self, batch: list[Proposal], evaluate: Evaluate[P], most_trials: int | None
    ) -> list[Sample]:
        """The batch's samples in order, as far as the search gets."""
        if self._idle_batches >= MOST_IDLE_BATCHES:
            batch = [self._unvisited(proposal) for proposal in batch]
        self._idle_batches += 1
        samples: dict[int, Sample] = {}
        while not self.done:
            left = None if most_trials is None else most_trials - len(self.trials)
            if not (indexes := self._worth_running(batch, samples)[:left]):
                break
            self._idle_batches = 0
            for index, outcome in zip(indexes, evaluate([batch[k] for k in indexes]), strict=True):
                trial = Trial(batch[index].seed, self._checked(outcome))
                self.trials.append(trial)
                samples[index] = self._record.place(trial)
                self._learn(trial, samples[index])
        return [samples[index] for index in takewhile(samples.__contains__, count())]

    def _worth_running(self, batch: list[Proposal], samples: dict[int, Sample]) -> list[int]:
        """Answer repeats from memory, and stop at a proposal that might repeat one before it."""
        firsts: dict[tuple[int, Answers], int] = {}
        for index, proposal in enumerate(batch):
            if index not in samples:
                answers, earlier = self._points(proposal.seed).follow(proposal)
                if earlier:
                    samples[index] = earlier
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
    evaluate: Evaluate[P],
    search: Search[P],
    budget: Budget,
    task: Task | None = None,
) -> SearchResult[P]:
    """Run batches until the search is done or the budget is spent. `task` counts the trials."""
    return search.run(evaluate, budget, task)
