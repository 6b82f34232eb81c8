"""Letting only as many runs go at once as the free memory holds."""

import threading
from collections.abc import Callable
from typing import Any

from pctool.base.machine import free_memory_mib
from pctool.execution.jobs import CountHits, Job, Judge, JudgeAll, Limits, Run

_GROWTH = 2  # A program's next run may take this many times its greatest memory so far.
_ALWAYS_FREE_MIB = 512
_JURY_LIMITS = Limits()  # only a last resort, which says nothing of what a program needs


class MemoryBudget:
    def __init__(self, free_mib: Callable[[], int] = free_memory_mib) -> None:
        self._free_mib = free_mib
        self._change = threading.Condition()
        self._claimed = 0
        self._total: int | None = None  # read again after each pause in the runs
        self._peaks: dict[str, float] = {}  # by a program's digest

    def within(self, job: Job[Any], perform: Callable[[], Any]) -> Any:
        """Do the job once there is room for it, or once no other claims any."""
        if not isinstance(job, Run | Judge | JudgeAll | CountHits) or job.limits == _JURY_LIMITS:
            return perform()
        claim = job.limits.memory + job.program.language.memory_overhead
        if (peak := self._peaks.get(job.program.digest)) is not None:
            claim = min(claim, int(_GROWTH * peak) + 1)
        with self._change:
            self._change.wait_for(lambda: self._has_room(claim))
            self._claimed += claim
        try:
            result = perform()
            used = getattr(result, "run", result).memory
            self._peaks[job.program.digest] = max(used, self._peaks.get(job.program.digest, 0))
            return result
        finally:
            with self._change:
                self._claimed -= claim
                if not self._claimed:
                    self._total = None
                self._change.notify_all()

    def _has_room(self, claim: int) -> bool:
        if not self._claimed or self._claimed + claim <= _ALWAYS_FREE_MIB:
            return True
        if self._total is None:
            self._total = self._free_mib()
        return self._claimed + claim <= self._total
