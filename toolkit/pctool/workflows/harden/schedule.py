"""Sharing a budget among tactics: by their weights, and more to those that have just paid."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from pctool.base.progress import Task
from pctool.workflows.harden.specimens import Clock

_REWARD, _FADING, _LEAST = 2.0, 0.95, 0.6


@dataclass(eq=False)
class Tactic:
    title: str
    step: Callable[[], None]
    weight: Callable[[], float]  # 0 while it has nothing to do
    due: float = 0.0  # the seconds that it has had, each divided by its weight at the time
    favour: float = 1.0
    last_seconds: float = 0.0


def run_tactics(
    tactics: Sequence[Tactic], clock: Clock, standing: Callable[[], Hashable], task: Task
) -> None:
    """Until the time is up. A step has paid if `standing` changes during it."""
    now = 0.0
    while not clock.is_up:
        weights = {tactic: tactic.weight() for tactic in tactics}
        # A step that would mostly run past the deadline is not begun.
        ready = [t for t in tactics if weights[t] and t.last_seconds * 0.7 < clock.left]
        if not ready:
            return
        tactic = min(ready, key=lambda t: max(t.due, now))
        now = max(tactic.due, now)
        before, started = standing(), clock.spent
        tactic.step()
        tactic.last_seconds = clock.spent - started
        tactic.favour = _REWARD if standing() != before else max(tactic.favour * _FADING, _LEAST)
        tactic.due = now + tactic.last_seconds / (weights[tactic] * tactic.favour)
        task.advance(tactic.last_seconds, tactic.title)
