"""What goes into a search, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from pctool.base.parameters import Setting, Value
from pctool.search.goals import Closeness, Number

Payload_co = TypeVar("Payload_co", covariant=True)
Stop = Literal["hit", "exhausted", "failures", "trials", "seconds"]


@dataclass(frozen=True)
class Outcome(Generic[Payload_co]):
    """What running a proposal gave. A failed one still lists the settings asked for so far."""

    settings: tuple[Setting, ...]
    metrics: Mapping[str, Number] = field(default_factory=dict)
    failure: str | None = None
    payload: Payload_co | None = None  # the caller's own, such as the input; keep it small


@dataclass(frozen=True)
class Trial(Generic[Payload_co]):
    seed: int
    outcome: Outcome[Payload_co]

    @property
    def values(self) -> dict[str, Value]:
        return {setting.parameter.name: setting.value for setting in self.outcome.settings}


@dataclass(frozen=True)
class Budget:
    """The search ends at whichever comes first. Seconds are looked at between batches."""

    trials: int | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class Improvement:
    """A step of the best-so-far curve."""

    trial: int  # how many new trials had run; 0 for a resumed one
    loss: float
    metrics: Mapping[str, Number]  # those that the goals name


@dataclass(frozen=True)
class SearchResult(Generic[Payload_co]):
    best: Trial[Payload_co] | None  # None when every trial failed; it may be a resumed trial
    closeness: tuple[Closeness, ...]  # of the best, goal by goal
    trials: tuple[Trial[Payload_co], ...]  # the new ones, in order
    curve: tuple[Improvement, ...]
    failures: tuple[tuple[str, int], ...]  # each reason and its count, the commonest first
    stop: Stop

    @property
    def why_all_failed(self) -> str:
        """The commonest reasons, a line each."""
        lines = [f"{count} of {len(self.trials)}: {why}" for why, count in self.failures[:3]]
        return "\n".join(lines) or "the budget allowed no trial"
