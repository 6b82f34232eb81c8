"""The work that one input has taken, which bounds every retry. It is counted, never timed."""

from collections.abc import Iterator

from pctool.inputs.rows.state import Journal
from pctool.spec.validate.runtime.meter import Meter

# In units of about one value drawn or one condition tested.
_ALLOWED = 200_000  # for each outermost loop, besides what its values earn
_ALLOWED_PER_VALUE = 10
_ON_ONE_FAILURE = 40_000
_STEPS_PER_UNIT = 8  # of the meter, which counts the work inside expressions
_MOST_STEPS = 150_000_000
_TRIES, _FEWEST_TRIES = 60, 6


class Effort:
    def __init__(self) -> None:
        self.counted = 0
        self.meter = Meter(_MOST_STEPS)
        self.start_file()

    def start_file(self) -> None:
        self.counted, self.meter = self.spent, Meter(_MOST_STEPS)
        self.renew()
        self.bytes = 0  # at least, in the loops that were begun
        self.journal: Journal = []

    def renew(self) -> None:
        self.limit = self.spent + _ALLOWED

    @property
    def spent(self) -> int:
        return self.counted + (self.meter.limit - self.meter.left) // _STEPS_PER_UNIT

    @property
    def is_exhausted(self) -> bool:
        return self.spent > self.limit

    def draw(self, values: int, is_retry: bool) -> None:
        self.counted += values
        if not is_retry:
            self.limit += _ALLOWED_PER_VALUE * values

    def attempts(self, outer: int, patience: int = 1, sure: int = 1) -> Iterator[int]:
        """Numbers the retries of one thing, for as long as another is worth its cost.

        Retries nest, so they would multiply: the later the `outer` one, the fewer it gives.
        `patience` multiplies their number, and the first `sure` come at any cost.
        """
        since = self.spent
        for attempt in range(1, 1 + patience * max(_FEWEST_TRIES, _TRIES // (1 + outer // 2))):
            if attempt > sure and (self.spent - since >= _ON_ONE_FAILURE or self.is_exhausted):
                return
            self.counted += 10
            yield attempt
