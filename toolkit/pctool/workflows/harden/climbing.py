"""Climbing on inputs of middling size, where a try is cheap and work can be counted exactly.

Each measure (a program's work, one of its lines, an extreme answer) keeps its best input so far.
The best ones are then made again at full size.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random

from pctool.search.goals import Goal
from pctool.search.loop import Search
from pctool.search.trials import Outcome
from pctool.workflows.harden.making import Maker
from pctool.workflows.harden.recipes import SEEDS, Recipe, Source
from pctool.workflows.harden.specimens import Specimen

MIDDLING = 1000  # values in an input
_BATCH = 12
_MOST_MUTATIONS = 4  # each is paid for again at full size
_GAIN_WORTH_SCALING = 0.15

Scores = dict[str, float]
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
        self, maker: Maker, rng: Random, measure: Measure, main: str, group: str | None = None
    ) -> None:
        self.group = group
        self._maker = maker
        self._rng = rng
        self._measure = measure
        self._main = main
        self._best: dict[str, tuple[float, Specimen]] = {}
        self._covered: Scores = {}
        self._scaled: set[Specimen] = set()
        self._searches: dict[Source, Search[None]] = {}

    @property
    def leaders(self) -> list[Specimen]:
        return list(dict.fromkeys(specimen for _, specimen in self._best.values()))

    def learn(self, specimens: Sequence[Specimen], covered: bool = False) -> dict[Specimen, Scores]:
        """With `covered`, the tests already hold inputs like these at full size."""
        measured = dict(self._measure(specimens))
        for specimen, scores in measured.items():
            for title, score in scores.items():
                best = self._best.get(title)
                if best is None or (score, -_cost(specimen)) >= (best[0], -_cost(best[1])):
                    self._best[title] = (score, specimen)
                if covered:
                    self._covered[title] = max(score, self._covered.get(title, score))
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
        source = maker.pick_source(MIDDLING, self.group)
        recipes += [maker.recipe(source, MIDDLING) for _ in range(3) if source]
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

    def mark_scaled(self, specimen: Specimen) -> None:
        self._scaled.add(specimen)
        for title, (score, leader) in self._best.items():
            if leader is specimen:
                self._covered[title] = max(score, self._covered.get(title, score))

    def _parent(self) -> Specimen:
        if self._main in self._best and self._rng.random() < 0.5:
            return self._best[self._main][1]
        return self._rng.choice(self.leaders)

    def _ask(self, source: Source) -> list[Recipe]:
        """The generator's own parameters are also climbed by the search that `gen` uses."""
        if source not in self._searches:
            goals, seed = [Goal(self._main, "max")], self._rng.randrange(SEEDS)
            self._searches[source] = Search(goals, source.generator.restrictions, seed)
        cap = self._maker.cap(source, MIDDLING)
        return [
            Recipe(source, replace(source.lean(p), cap=cap), MIDDLING)
            for p in self._searches[source].ask(2)
        ]

    def _outcome(
        self, specimen: Specimen | None, measured: dict[Specimen, Scores]
    ) -> Outcome[None]:
        if specimen is None or specimen not in measured:
            return Outcome((), failure="it could not be made or measured")
        return Outcome(specimen.settings, measured[specimen])


def _cost(specimen: Specimen) -> int:
    return len(specimen.recipe.mutations) if specimen.recipe else _MOST_MUTATIONS


def _gain(score: float, covered: float | None) -> float:
    return 1.0 if covered is None else (score - covered) / max(abs(covered), 1)
