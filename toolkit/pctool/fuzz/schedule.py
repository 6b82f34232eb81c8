"""Sharing a budget among the stages of the loop, and keeping to it."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from random import Random

from pctool.execution.engine.engine import Engine
from pctool.fuzz.budget import Budget

_STEP_SECONDS = 2.0  # what a batch is sized for
_FEW = 16  # inputs in a step; a stage with no more than that has dear ones
_GRACE_SECONDS = 0.5  # past the deadline, before running programs are ended
_TICK_SECONDS = 0.1
_BATCHES_PER_BUDGET = 12  # at least, when it is in trials
_BARREN_STEPS = 6  # once each stage has had so many with no new input, none are left to find
_IDLE_SECONDS = 0.005  # a step this short had nothing to do, and is charged a second


@dataclass(eq=False)
class Stage:
    step: Callable[[Random, int], object]  # given how many inputs to try
    weight: Callable[[], float]  # 0 while it has nothing to do
    batch: int = 1  # the most inputs in a step
    is_search: bool = True  # the others go on when no new input may be tried any more
    is_exclusive: bool = False  # only one of its steps runs at a time
    is_long: bool = False  # its inputs may be of full size, and a step cannot be cut short
    first_seconds: float = 1.0  # a guess at a step's cost, until one has been taken
    virtual_time: float = 0.0  # the seconds that it has had, over its weight
    is_waiting: bool = False  # it has had work since the last turn
    seconds_per_input: float | None = None
    running: int = 0
    barren_steps: int = 0


class Scheduler:
    """By weighted fair queueing: the step that would end first in virtual time is taken.

    So each stage gets its weight's share, and a dear one waits until that share pays for a step.
    """

    def __init__(self, stages: Sequence[Stage], budget: Budget, seed: str, cores: int = 1) -> None:
        self._stages, self._budget, self._seed, self._cores = stages, budget, seed, cores
        self._change = threading.Condition()
        self._now = 0.0
        self._steps = 0
        self._longest = 0.0  # of the long steps

    def work(self) -> None:
        """Take steps until no stage has any left. Several threads may do this at once."""
        budget = self._budget
        while turn := self._next():
            stage, weight, rng, count, estimate = turn
            started, tried = budget.elapsed, budget.tried
            try:
                stage.step(rng, count)
            finally:
                with self._change:
                    stage.running -= 1
                    stage.barren_steps = 0 if budget.tried > tried else stage.barren_steps + 1
                    seconds = budget.elapsed - started
                    self._longest = max(self._longest, seconds * stage.is_long)
                    if budget.is_timed and seconds <= _IDLE_SECONDS:
                        stage.virtual_time += max(1 - estimate, 0) / weight
                    elif budget.is_timed:
                        stage.virtual_time += (seconds - estimate) / weight
                        known = stage.seconds_per_input or seconds / count
                        stage.seconds_per_input = (known * seconds / count) ** 0.5
                    self._change.notify_all()

    def _next(self) -> tuple[Stage, float, Random, int, float] | None:
        with self._change:
            while not (weights := self._weights()):
                if self._budget.is_stopped or not any(stage.running for stage in self._stages):
                    return None
                self._change.wait(_TICK_SECONDS)
            stage = min(weights, key=lambda s: s.virtual_time + self._estimate(s) / weights[s])
            count, estimate = self._count(stage), self._estimate(stage)
            self._now = max(stage.virtual_time, self._now)
            stage.virtual_time += estimate / weights[stage]
            stage.running += 1
            self._steps += 1
            rng = Random(f"{self._seed} {self._steps}")
            return stage, weights[stage], rng, count, estimate

    def _weights(self) -> dict[Stage, float]:
        if self._budget.is_stopped or self._budget.seconds_left <= 0:
            return {}
        weights = {stage: weight for stage in self._stages if (weight := stage.weight())}
        searching = [stage for stage in weights if stage.is_search]
        if searching and all(stage.barren_steps >= _BARREN_STEPS for stage in searching):
            self._budget.stalls += 1
            for stage in searching:
                stage.barren_steps = 0
            weights = {stage: weight for stage in self._stages if (weight := stage.weight())}
        for stage in self._stages:
            # A stage saves nothing up while it has no work.
            if stage in weights and not stage.is_waiting:
                stage.virtual_time = max(stage.virtual_time, self._now)
            stage.is_waiting = stage in weights
        return {
            stage: weight
            for stage, weight in weights.items()
            if not (stage.is_exclusive and stage.running)
            if not (stage.is_search and self._budget.is_finishing)
            if not stage.is_long or self._has_room()
        }

    def _has_room(self) -> bool:
        """For a long step. They must leave a core to the short ones, and time to save the tests."""
        running = sum(stage.running for stage in self._stages if stage.is_long)
        return running < max(self._cores - 1, 1) and self._longest < self._budget.seconds_left

    def _estimate(self, stage: Stage) -> float:
        if not self._budget.is_timed:
            return 1
        if stage.seconds_per_input is None:
            return stage.first_seconds
        return max(self._count(stage) * stage.seconds_per_input, _STEP_SECONDS / 8)

    def _count(self, stage: Stage) -> int:
        budget = self._budget
        most = stage.batch
        if budget.trials is not None:
            most = min(most, max(budget.trials * stage.batch // 512 // _BATCHES_PER_BUDGET, 4))
        if not budget.is_timed:
            return most
        seconds = min(_STEP_SECONDS, budget.nominal_seconds / 20)
        wanted = seconds / stage.seconds_per_input if stage.seconds_per_input else most / 16
        # Starting the programs costs the same for any batch, so a small one is no saving.
        return max(1, most // 4 * (most > _FEW), min(most, int(wanted)))


def run_within(
    budget: Budget, engine: Engine, works: Sequence[Callable[[], None]], tick: Callable[[], None]
) -> bool:
    """Do the works side by side, and end them at the deadline. True if Ctrl-C ended them.

    Ctrl-C reaches only this thread, so it never cuts the saving of a test short.
    """
    interrupted = False
    with ThreadPoolExecutor(len(works), "fuzz") as threads:
        futures: list[Future[None]] = []
        try:
            futures += [threads.submit(work) for work in works]
            while budget.seconds_left > -_GRACE_SECONDS:
                done, running = wait(futures, _TICK_SECONDS, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                if not running:
                    break
                tick()
        except KeyboardInterrupt:
            interrupted = True
        finally:
            budget.is_stopped = True
            while wait(futures, 0).not_done:
                engine.abort()
                wait(futures, _TICK_SECONDS)
    return interrupted
