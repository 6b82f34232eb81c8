"""All that a search has seen, in the terms that its tactics work in."""

import math
import random
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from pctool.base.errors import UserError
from pctool.base.parameters import Parameter, Setting, Value
from pctool.search.goals import Goal, Metrics, closeness, rank, residual
from pctool.search.proposal import Proposal, Restrictions
from pctool.search.scale import Scale, scale_of
from pctool.search.space import admitted, is_ordered, narrow, position_of, size, value_at
from pctool.search.trials import Trial

Places = Mapping[str, float]  # by knob, from 0 to 1 along its scale


@dataclass(frozen=True, eq=False)
class Sample:
    """A trial, placed in the unit cube and scored."""

    seed: int
    settings: Mapping[str, Setting]
    axes: Mapping[str, Parameter]  # only those with a choice to make
    positions: Mapping[str, float]  # along their ranges
    places: Places
    allowed: bool  # by the restrictions; another search's trial may not be
    metrics: Metrics = field(default_factory=dict)
    residuals: tuple[float, ...] = ()  # goal by goal; empty when it failed
    rank: tuple[bool, float] = (True, math.inf)

    @property
    def loss(self) -> float:
        return self.rank[1]

    @property
    def failed(self) -> bool:
        return self.loss == math.inf

    def straddles(self, other: "Sample", goal: int) -> bool:
        """Whether that goal's target lies between the two."""
        if self.failed or other.failed:
            return False
        return self.residuals[goal] * other.residuals[goal] < 0


# A tactic yields a batch of proposals, and is sent their samples in the same order.
Tactic = Generator[list[Proposal], list[Sample], None]


def next_batch(tactic: Tactic, samples: list[Sample]) -> list[Proposal]:
    """`samples` are those of its last batch, if it has had one. Empty when the tactic has ended."""
    try:
        return tactic.send(samples) if samples else next(tactic)
    except StopIteration:
        return []


@dataclass
class Record:
    goals: Sequence[Goal]
    restrictions: Restrictions
    seed: int
    rng: random.Random
    vary_seed: bool
    pull: float
    own: list[Sample] = field(default_factory=list)
    borrowed: list[Sample] = field(default_factory=list)  # from other searches
    axes: dict[str, Parameter] = field(default_factory=dict)  # each as it was last asked for
    unordered: set[str] = field(default_factory=set)
    leader: Sample | None = None
    relevance: dict[str, float] = field(default_factory=dict)  # as the last model saw it, 0..1
    scales: dict[str, Scale] = field(default_factory=dict)
    _first_at: dict[tuple[Value, ...], Sample] = field(default_factory=dict)
    _seed_effects: list[float] = field(default_factory=list)  # at each point run again

    @property
    def best(self) -> Sample:
        """For tactics, which run only once some trial has worked."""
        assert self.leader is not None
        return self.leader

    @property
    def contender(self) -> Sample:
        """The lowest loss. It is not the best if it misses a target that another trial meets."""
        return min(self.own, key=lambda sample: sample.loss)

    @property
    def seed_matters(self) -> bool:
        return len(self._seed_effects) < 2 or any(self._seed_effects)

    @property
    def is_down_to_luck(self) -> bool:
        """Whether a new seed alone has lately moved the metrics by half the gap that is left."""
        gap = max(map(abs, self.contender.residuals))
        return 2 * fmean(self._seed_effects[-6:] or [0.0]) > gap

    @property
    def working(self) -> list[Sample]:
        return [s for s in (*self.borrowed, *self.own) if s.allowed and not s.failed]

    @property
    def width(self) -> int:
        """The batch size. Early trials teach the most, so they go in the smallest batches."""
        return min(2 + 2 * (len(self.own) // 50), 16)

    def ordered_knobs(self, sample: Sample) -> list[str]:
        """Those of its axes along which a step means something."""
        return [name for name in sample.axes if name not in self.unordered]

    def straddled_goal(self, sample: Sample) -> int | None:
        """Of the targets that the sample misses and another trial overshoots, the farthest."""
        if sample.failed:
            return None
        working = self.working
        straddled = [
            index
            for index, goal in enumerate(self.goals)
            if not closeness(goal, sample.metrics).met
            and any(sample.straddles(other, index) for other in working)
        ]
        return max(straddled, key=lambda index: abs(sample.residuals[index]), default=None)

    def place(self, trial: Trial[object]) -> Sample:
        settings: dict[str, Setting] = {}
        for setting in trial.outcome.settings:
            settings.setdefault(setting.parameter.name, setting)
        axes, positions, allowed = {}, {}, True
        for name, setting in settings.items():
            axis, value = self._on_axis(setting)
            if value is None:
                allowed = False
            elif size(axis) > 1:
                axes[name], positions[name] = axis, position_of(axis, value)
                if name not in self.scales:
                    self.scales[name] = scale_of(axis, any(goal.band for goal in self.goals))
        places = {name: self.scales[name].place(at) for name, at in positions.items()}
        sample = Sample(trial.seed, settings, axes, positions, places, allowed)
        metrics = trial.outcome.metrics
        misses, loss = rank(self.goals, metrics)
        if trial.outcome.failure is not None or loss == math.inf:
            return sample
        residuals = tuple(residual(goal, metrics[goal.metric]) for goal in self.goals)
        loss += self.pull * sum(
            (at - 0.5) ** 2 for name, at in positions.items() if is_ordered(axes[name])
        )
        return replace(sample, metrics=metrics, residuals=residuals, rank=(misses, loss))

    def _on_axis(self, setting: Setting) -> tuple[Parameter, Value | None]:
        try:
            axis = narrow(setting.parameter, self.restrictions.get(setting.parameter.name))
        except UserError:
            return setting.parameter, None
        return axis, admitted(axis, setting.value)

    def add(self, sample: Sample) -> None:
        self.own.append(sample)
        first = self._first_at.setdefault(tuple(s.value for s in sample.settings.values()), sample)
        if first.seed != sample.seed:
            alike = first.failed == sample.failed
            self._seed_effects.append(math.dist(first.residuals, sample.residuals) if alike else 1)
        self.axes.update(sample.axes)
        self.unordered.update(name for name, axis in sample.axes.items() if not is_ordered(axis))
        if not sample.failed and (self.leader is None or sample.rank < self.leader.rank):
            self.leader = sample

    def new_seed(self) -> int:
        return self.rng.randrange(2**31) if self.vary_seed else self.seed

    def at(self, places: Places) -> Proposal:
        """A new start, with a new seed and random values wherever `places` is silent."""
        positions = self._positions(places)
        return Proposal(self.new_seed(), self.restrictions, {}, positions, self.rng.getrandbits(32))

    def moved(self, base: Sample, moves: Places, seed: int | None = None) -> Proposal:
        """The base with some knobs moved. Keeping its seed shows the move's effect alone."""
        kept = {name: setting for name, setting in base.settings.items() if name not in moves}
        positions = {**base.positions, **self._positions(moves)}
        return Proposal(base.seed if seed is None else seed, self.restrictions, kept, positions)

    def nudged(self, base: Sample, name: str, step: float) -> Proposal:
        """The base with one knob moved along its scale; a whole one moves by at least a unit."""
        axis, value = base.axes[name], base.settings[name].value
        proposal, way = self.moved(base, {name: base.places[name] + step}), 1 if step > 0 else -1
        if value_at(axis, proposal.positions[name]) != value or axis.kind == "float":
            return proposal
        if axis.kind == "choice":
            return self.moved(base, {name: base.places[name] + way / len(axis.choices)})
        return self.with_values(base, {name: int(min(max(int(value) + way, axis.low), axis.high))})

    def with_values(
        self, base: Sample, values: Mapping[str, Value], seed: int | None = None
    ) -> Proposal:
        proposal = self.moved(base, {}, seed)
        changed = {name: replace(base.settings[name], value=values[name]) for name in values}
        return replace(proposal, kept={**proposal.kept, **changed})

    def _positions(self, places: Places) -> dict[str, float]:
        return {name: self.scales[name].position(at) for name, at in places.items()}
