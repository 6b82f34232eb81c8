"""Climbing on inputs of middling size, where a try is cheap and work can be counted exactly.

Each measure (a program's work, one of its lines, an extreme answer) keeps its best input so far.
The best ones are then made again at full size.
"""

import math
import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random

from pctool.search.goals import Goal
from pctool.search.loop import Search
from pctool.search.trials import Outcome
from pctool.workflows.harden.making import Maker
from pctool.workflows.harden.recipes import SEEDS, Recipe, Source
from pctool.workflows.harden.specimens import Specimen
from pctool.workflows.harden.work import Scores

MIDDLING, TIMEABLE = 1000, 24_000  # values in an input: to count lines, and to see a time
_BATCH = 12
# Each mutation is paid for again at full size, so it must gain this share of the score.
_MOST_MUTATIONS, _MUTATION_COST = 4, 0.04
_GAIN_WORTH_SCALING = 0.15
_MOST_OUTLIERS = 8
_UNLIKE = 2  # some score differs by this many doublings

Measure = Callable[[Sequence[Specimen]], Iterable[tuple[Specimen, Scores]]]


@dataclass(frozen=True)
class Peak:
    title: str
    score: float
    specimen: Specimen
    gain: float  # over what is already there at full size, as a share of that


class Climb:
    """`main` is the title of the measure that gets the most tries."""

    def __init__(
        self,
        maker: Maker,
        rng: Random,
        measure: Measure,
        main: str,
        group: str | None = None,
        size: int = MIDDLING,
    ) -> None:
        self.group = group
        self.size = size
        self._maker = maker
        self._rng = rng
        self._measure = measure
        self._main = main
        self._best: dict[str, tuple[float, Specimen]] = {}
        self._covered: Scores = {}
        self._scaled: set[Specimen] = set()
        self._measured: dict[Specimen, Scores] = {}
        self._distances: dict[Specimen, float] = {}  # to the nearest of those at full size
        self._outliers = 0
        self._searches: dict[Source, Search[None]] = {}

    @property
    def leaders(self) -> list[Specimen]:
        return list(dict.fromkeys(specimen for _, specimen in self._best.values()))

    @property
    def height(self) -> float:
        return self._best[self._main][0] if self._main in self._best else 0

    def learn(self, specimens: Sequence[Specimen], covered: bool = False) -> dict[Specimen, Scores]:
        """With `covered`, the tests already hold inputs like these at full size."""
        measured = dict(self._measure(specimens))
        self._measured |= measured
        for specimen, scores in measured.items():
            for title, score in scores.items():
                best = self._best.get(title)
                if best is None or _net(score, specimen) >= _net(*best):
                    self._best[title] = (score, specimen)
            if self._main in scores:
                distances = (_distance(scores, self._measured[other]) for other in self._scaled)
                self._distances[specimen] = min(distances, default=math.inf)
            if covered:
                self._cover(specimen)
        return measured

    def step(self, guests: Sequence[Specimen]) -> list[Specimen]:
        """Try a batch, with one of the `guests` from other climbs. Returns the new inputs."""
        maker, rng = self._maker, self._rng
        parents = [self._parent() for _ in range(_BATCH if self._best else 0)]
        recipes: list[Recipe] = []
        to_mutate = []
        for parent in parents:
            recipe = parent.recipe
            if recipe is None or (rng.random() < 0.5 and len(recipe.mutations) < _MOST_MUTATIONS):
                to_mutate.append((parent, maker.seeds(rng.choice((1, 1, 2)))))
            else:
                kept = tuple(seed for seed in recipe.mutations if rng.random() < 0.8)
                recipes.append(
                    replace(recipe, proposal=recipe.proposal.varied(rng), mutations=kept)
                )
        source = maker.pick_source(self.size, self.group)
        recipes += [maker.recipe(source, self.size) for _ in range(3) if source]
        asked = self._ask(source) if source else []
        made = maker.make([*asked, *recipes])
        new = [specimen for specimen in (*made, *maker.mutate(to_mutate)) if specimen]
        measured = self.learn([*new, *rng.sample(guests, min(len(guests), 1))])
        if source and asked:
            outcomes = [self._outcome(specimen, measured) for specimen in made[: len(asked)]]
            self._searches[source].tell(outcomes)
        return new

    def peak(self, only_main: bool = False) -> Peak | None:
        """The input that would add the most at full size, if any would add enough."""
        peaks = [
            Peak(title, score, specimen, _gain(score, self._covered.get(title)))
            for title, (score, specimen) in self._best.items()
            if specimen not in self._scaled and (title == self._main or not only_main)
        ]
        worthy = (peak for peak in peaks if peak.gain > _GAIN_WORTH_SCALING)
        return max(worthy, key=lambda peak: (peak.title == self._main, peak.gain), default=None)

    def outlier(self) -> Peak | None:
        """The input whose scores are least like those of any that is there at full size."""
        if self._outliers >= _MOST_OUTLIERS or not self._distances:
            return None
        # Doing little is no news, as any small input does.
        floor = 0.3 * statistics.median(self._measured[s][self._main] for s in self._distances)
        busy = (s for s in self._distances if self._measured[s][self._main] >= floor)
        specimen = max(busy, key=self._distances.__getitem__, default=None)
        if specimen is None or self._distances[specimen] < _UNLIKE:
            return None
        return Peak(f"outlier {self._outliers + 1}", 0, specimen, 0)

    def mark_scaled(self, peak: Peak) -> None:
        self._outliers += peak.title not in self._best
        self._cover(peak.specimen)

    def _cover(self, specimen: Specimen) -> None:
        scores = self._measured[specimen]
        self._scaled.add(specimen)
        for title, score in scores.items():
            self._covered[title] = max(score, self._covered.get(title, score))
        for other, distance in self._distances.items():
            self._distances[other] = min(distance, _distance(scores, self._measured[other]))

    def _parent(self) -> Specimen:
        if self._main in self._best and self._rng.random() < 0.5:
            return self._best[self._main][1]
        return self._rng.choice(self.leaders)

    def _ask(self, source: Source) -> list[Recipe]:
        """The generator's own parameters are also climbed by the search that `gen` uses."""
        if source not in self._searches:
            goals, seed = [Goal(self._main, "max")], self._rng.randrange(SEEDS)
            self._searches[source] = Search(goals, source.generator.restrictions, seed)
        cap = self._maker.cap(source, self.size)
        return [
            Recipe(source, replace(source.lean(p), cap=cap), self.size)
            for p in self._searches[source].ask(2)
        ]

    def _outcome(
        self, specimen: Specimen | None, measured: dict[Specimen, Scores]
    ) -> Outcome[None]:
        if specimen is None or specimen not in measured:
            return Outcome((), failure="it could not be made or measured")
        return Outcome(specimen.settings, measured[specimen])


def _net(score: float, specimen: Specimen) -> float:
    mutations = len(specimen.recipe.mutations) if specimen.recipe else 0
    return score - abs(score) * _MUTATION_COST * mutations


def _distance(first: Scores, second: Scores) -> float:
    def level(scores: Scores, title: str) -> float:
        return math.log2(1 + abs(scores.get(title, 0)))

    return max((abs(level(first, t) - level(second, t)) for t in first | second), default=0)


def _gain(score: float, covered: float | None) -> float:
    return 1.0 if covered is None else (score - covered) / max(abs(covered), 1)
