"""How much searching is left, in seconds or in inputs."""

import math
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_MOST_FINISHING_SHARE = 0.25
_TRIALS_PER_SECOND = 200  # only to size what is not counted in inputs, such as compilations


class Stopped(Exception):
    """The time is up, or the user pressed Ctrl-C."""


def within(seconds: float, items: Iterable[T]) -> Iterator[T]:
    """The items, for as long as working on them has taken no more than this."""
    deadline = time.monotonic() + seconds
    for item in items:
        yield item
        if time.monotonic() > deadline:
            return


class Budget:
    """Without seconds, nothing that the fuzzer decides depends on the clock."""

    def __init__(self, seconds: float | None = None, trials: int | None = None) -> None:
        self.seconds, self.trials = seconds, trials
        self.tried = 0
        self.is_stopped = False
        self.defers_builds = False  # then a resident form is compiled only once that pays
        self.seconds_to_finish = 3.0
        self.stalls = 0  # how often the search has run out of new inputs
        self._started = time.monotonic()

    @property
    def is_timed(self) -> bool:
        return self.seconds is not None

    @property
    def nominal_seconds(self) -> float:
        return self.seconds or (self.trials or 0) / _TRIALS_PER_SECOND

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    @property
    def seconds_left(self) -> float:
        return math.inf if self.seconds is None else self.seconds - self.elapsed

    @property
    def trials_left(self) -> int | None:
        return None if self.trials is None else max(self.trials - self.tried, 0)

    @property
    def share_spent(self) -> float:
        by_time = self.elapsed / self.seconds if self.seconds else 0
        return max(by_time, self.tried / self.trials if self.trials else 0)

    @property
    def is_stalled(self) -> bool:
        """What was to wait for a later part of the budget need wait no longer."""
        return self.stalls > 0

    @property
    def is_finishing(self) -> bool:
        """No new input is tried now, so that there is time to save the best ones."""
        reserve = min(self.nominal_seconds * _MOST_FINISHING_SHARE, self.seconds_to_finish)
        return (
            self.is_stopped
            or self.stalls > 1
            or self.trials_left == 0
            or self.seconds_left <= reserve
        )

    def check(self) -> None:
        if self.is_stopped:
            raise Stopped
