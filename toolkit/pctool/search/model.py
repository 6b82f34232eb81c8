"""Steps chosen on a model of each goal's residual around the best trial."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pctool.search.goals import Goal, residual
from pctool.search.proposal import Proposal
from pctool.search.record import Record, Sample, Tactic
from pctool.search.scale import EVEN
from pctool.search.space import size
from pctool.search.surrogate import Array, Surrogate, fit

MOST_POINTS = 48
CANDIDATES = 80


@dataclass(frozen=True)
class _Forecast:
    """One goal's model. It is fitted to asinh of the residual, so wild trials count for less."""

    goal: Goal
    surrogate: Surrogate
    spread: float
    at_best: float

    def distances(self, places: Array, draws: Array) -> Array:
        mean, deviation = self.surrogate.predict(places)
        residuals = self.spread * np.sinh(
            np.clip(mean[:, None] + deviation[:, None] * draws, -9, 9)
        )
        return self.distance(residuals)

    def distance(self, residuals: Array) -> Array:
        if self.goal.band is None:
            return self.goal.weight * residuals
        low, high = (
            residual(self.goal, end) if abs(end) < math.inf else end for end in self.goal.band
        )
        beyond: Array = np.maximum(np.maximum(low - residuals, residuals - high), 0)
        return self.goal.weight * beyond


class Model:
    def __init__(self, record: Record) -> None:
        self._record, self._best = record, record.best
        self._names = list(record.axes)
        self._unordered = np.array([name in record.unordered for name in self._names])
        self._sizes = np.array([min(size(record.axes[name]), 1e15) for name in self._names])
        self._even = np.array(
            [record.scales[n] is EVEN and not record.axes[n].log for n in self._names]
        )
        self._rng = np.random.default_rng(record.rng.getrandbits(64))
        self._centre = self._places([self._best])[0]
        samples = self._select(record.working)
        self._forecasts = [self._forecast(k, samples) for k in range(len(record.goals))]
        self._works = self._feasibility(samples)
        shares = [f.surrogate.relevance**0.5 for f in self._forecasts]
        self._matters = np.max([share / share.max() for share in shares], axis=0)

    @property
    def relevance(self) -> dict[str, float]:
        """How much each knob matters, from 0 to 1."""
        return dict(zip(self._names, self._matters.tolist(), strict=True))

    def propose(self, count: int) -> list[Proposal]:
        """Cautious and bold steps in turn: the lowest expected loss, and the likeliest gain."""
        chosen: list[Array] = []
        for slot in range(count):
            chosen.append(self._maximize(self._promise(bold=slot > 0, taken=chosen), slot > 0))
        # Moving knobs that seem idle costs nothing if they are, and corrects the model if not.
        if self._rng.random() < 0.5:
            idle = (self._matters < 0.08) & (self._rng.random(len(self._names)) < 0.5)
            chosen[-1] = np.where(idle, self._rng.random(len(self._names)), chosen[-1])
        # A maximum often lies against a limit, and halving finds a limit sooner than a model does.
        failed = [sample for sample in self._record.own if sample.failed]
        if failed and self._rng.random() < 0.4:
            ways = (self._places(failed) - self._centre) * ~self._unordered
            chosen[-1] = self._centre + ways[(ways**2).sum(1).argmin()] / 2
        return [self._proposal(place) for place in chosen]

    def _proposal(self, place: Array) -> Proposal:
        changed = np.flatnonzero(place != self._centre)
        return self._record.moved(self._best, {self._names[k]: float(place[k]) for k in changed})

    def _places(self, samples: Sequence[Sample]) -> Array:
        return np.array([[s.places.get(name, 0.5) for name in self._names] for s in samples])

    def _select(self, samples: list[Sample]) -> list[Sample]:
        """The best, the newest, and a spread of the others."""
        if len(samples) <= MOST_POINTS:
            return samples
        ranked = sorted(samples, key=lambda sample: sample.rank)
        spread = ranked[:: max(1, len(ranked) // 14)]
        return list(dict.fromkeys([*samples[-14:], *spread, *ranked]))[:MOST_POINTS]

    def _forecast(self, index: int, samples: list[Sample]) -> _Forecast:
        goal = self._record.goals[index]
        values = np.array([sample.residuals[index] for sample in samples])
        at_best = self._best.residuals[index]
        if goal.band is None:
            values, at_best = self._shortfalls(goal, samples, values - at_best), 0.0
        sizes = np.abs(values[values != 0])
        spread = float(np.median(sizes)) if len(sizes) else 1.0
        surrogate = fit(self._places(samples), self._unordered, np.arcsinh(values / spread))
        return _Forecast(goal, surrogate, spread, at_best)

    def _shortfalls(self, goal: Goal, samples: list[Sample], in_logs: Array) -> Array:
        """Near zero a logarithm sharpens an optimum into a spike, so a lone goal stays raw."""
        scores = [sample.metrics[goal.metric] for sample in samples]
        shares_loss = len(self._record.goals) > 1 or self._record.pull
        if (
            shares_loss
            or max(map(abs, scores)) > 1e100
            or (goal.target == "max" and min(scores) >= 0)
        ):
            return in_logs
        gaps = np.array([float(score - self._best.metrics[goal.metric]) for score in scores])
        return -gaps if goal.target == "max" else gaps

    def _feasibility(self, working: list[Sample]) -> Surrogate | None:
        failed = [sample for sample in self._record.own if sample.failed][-MOST_POINTS // 2 :]
        if not failed:
            return None
        samples = [*failed, *working[: MOST_POINTS - len(failed)]]
        labels = np.array([float(not sample.failed) for sample in samples])
        return fit(self._places(samples), self._unordered, labels)

    def _pull(self, places: Array) -> Array:
        pull: Array = self._record.pull * ((places - 0.5) ** 2 * ~self._unordered).sum(-1)
        return pull

    def _promise(self, bold: bool, taken: list[Array]) -> Callable[[Array], Array]:
        draws = self._rng.standard_normal((len(self._forecasts), 12)) * (1.0 if bold else 0.25)
        draws = np.hstack([draws, -draws])
        to_beat = self._pull(self._centre) + sum(
            f.distance(np.array(f.at_best)) for f in self._forecasts
        )

        def promise(places: Array) -> Array:
            losses = self._pull(places)[:, None] + sum(
                f.distances(places, row) for f, row in zip(self._forecasts, draws, strict=True)
            )
            gains = to_beat - losses
            # Where nothing promises a gain, the second term still prefers the smallest loss.
            value: Array = np.maximum(gains, 0).mean(1) + 1e-6 * gains.max(1)
            if self._works:
                chance = np.clip(self._works.predict(places)[0], 0.01, 1) ** 4
                value = np.where(value > 0, value * chance, value / chance)
            for place in (self._centre, *taken):
                value[(places == place).all(1)] = -np.inf
            return value

        return promise

    def _maximize(self, promise: Callable[[Array], Array], anywhere: bool) -> Array:
        """Breed from the best trial; a bold step also weighs points all over the space."""
        parents = self._centre[None, :]
        spread = self._rng.uniform(-0.25, 1.25, (CANDIDATES * anywhere, len(self._names)))
        strangers = np.where(self._unordered, self._centre, np.clip(spread, 0, 1))
        for widest in (1.0, 0.5, 0.1):
            places = np.vstack([parents, strangers, self._children(parents, widest)])
            parents = places[np.argsort(-promise(places), kind="stable")[:4]]
            strangers = strangers[:0]
        best: Array = parents[0]
        return best

    def _children(self, parents: Array, widest: float) -> Array:
        """Steps of every size, mostly on the knobs that matter."""
        rng, shape = self._rng, (CANDIDATES, len(self._names))
        starts = parents[rng.integers(len(parents), size=CANDIDATES)]
        moving = rng.random(shape) < (0.05 + self._matters) * rng.uniform(0.3, 2, (CANDIDATES, 1))
        reach = widest * 10 ** (-2.5 * rng.random((CANDIDATES, 1)) ** 2)
        places = starts + rng.standard_normal(shape) * np.maximum(reach, 0.7 / self._sizes)
        places = np.where(self._unordered, rng.random(shape), np.clip(places, 0, 1))
        cells = (np.minimum(np.floor(places * self._sizes), self._sizes - 1) + 0.5) / self._sizes
        places = np.where(self._even & (self._sizes <= 1000), cells, places)
        moving &= ~self._unordered | (rng.random(shape) < 0.3)
        return np.where(moving, places, starts)


def model_step(record: Record) -> Tactic:
    if record.axes:
        model = Model(record)
        record.relevance = model.relevance
        *proposals, last = model.propose(record.width)
        # One seed's luck can pass for a peak, and hold the search at the wrong place.
        if record.is_down_to_luck:
            last = replace(last, seed=record.new_seed())
        yield [*proposals, last]
