"""The stages of a search for tests, and the share of the budget that each gets."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from pctool.fuzz import stages
from pctool.fuzz.attacks import Attacks
from pctool.fuzz.corpus import ANSWER
from pctool.fuzz.entries import Entry, Scale, scale_of
from pctool.fuzz.feedback.boundaries import Boundaries
from pctool.fuzz.feedback.bounds import Bounds
from pctool.fuzz.feedback.mutants import SHORT_BYTES, Mutants
from pctool.fuzz.feedback.targets import Hunter
from pctool.fuzz.lineup import Lineup
from pctool.fuzz.loop import Loop
from pctool.fuzz.runners import Runner
from pctool.fuzz.schedule import Stage
from pctool.fuzz.sources.maker import Maker
from pctool.fuzz.sources.recipes import Recipe
from pctool.fuzz.stages import Breeding
from pctool.fuzz.storage import StoredCorpus
from pctool.fuzz.suite.disagreements import Disagreements
from pctool.fuzz.suite.extremes import Extremes
from pctool.fuzz.suite.found import FoundTests, Merit
from pctool.fuzz.suite.selection import Samples, save_cover, seconds_to_save

_FULL_SIZE_FROM = 0.12  # of the budget; until then there is little that is worth enlarging
_COMPILE_SECONDS = 8  # about what the mutants take to compile
_MOST_WORK_TESTS = 12
_FOR_MUTANTS = 400
_MAKING_SECONDS = 1.5
_ROUNDS = 3  # of bisection in one step
_BESIDE_A_HUNT = 0.4  # of its weight, for what is not aimed at the survivors
_WHERE_ALL_ARE_SMALL = 0.3  # of its weight, for a stage at a greater scale
_CHEAP_AT_FULL_SIZE = 16  # inputs in a step, where the spec allows only short ones
_REPLAYED_AT_ONCE = 200
_BYTES_PER_SECOND = 500_000

Step = Callable[[Random, int], object]
Weight = Callable[[], float]


class Campaign:
    def __init__(
        self,
        loop: Loop,
        maker: Maker,
        found: FoundTests,
        disagreements: Disagreements,
        hunter: Hunter,
        stored: StoredCorpus,
    ) -> None:
        self.loop, self.maker, self.found, self.hunter = loop, maker, found, hunter
        self.disagreements, self.stored = disagreements, stored
        self._workspace, self._budget = loop.workspace, loop.budget
        self._budget.defers_builds = self._budget.is_timed
        maker.seconds_per_batch = _MAKING_SECONDS if self._budget.is_timed else math.inf
        self.mutants = Mutants(loop, found)
        self.mutants.verdicts = stored.mutants
        self.bounds = Bounds(loop.workspace, found)
        self._extremes = Extremes(loop, found)
        self._boundaries = Boundaries(loop, maker)
        self._samples = Samples(loop)
        self._attacks = Attacks(loop, maker, hunter, found, self._try)
        self._lineup = Lineup(loop, hunter, disagreements)
        self._for_mutants: list[Entry] = []
        self._shown_to_mutants: set[Entry] = set()
        self._presets: list[Recipe] | None = None
        # With no spec, `gen` has not made the default plan's tests.
        self._unplanned = [] if self._workspace.problem.spec else maker.presets(Random(0), None)
        self._work_tests = 0
        self._largest = max((entry.input.size for entry in found.entries()), default=0)
        self._is_seeded = self._has_covered = False

    def stages(self) -> list[Stage]:
        hunter, mutants, bounds = self.hunter, self.mutants, self.bounds
        small, medium, large, full = Scale
        dear = min(1 + self._largest / _BYTES_PER_SECOND, 4)  # seconds for an input of full size

        def search(step: Step, batch: int, weight: Weight) -> Stage:
            is_long = batch in (1, _CHEAP_AT_FULL_SIZE)
            stage = Stage(step, lambda: self._is_seeded and weight(), batch, is_long=is_long)
            return replace(stage, first_seconds=dear) if is_long else stage

        def chore(step: Callable[[], object], weight: Weight, seconds: float = 1) -> Stage:
            return Stage(
                lambda *_: step(), weight, is_search=False, is_exclusive=True, first_seconds=seconds
            )

        def by_survivors(*weights: float, when: Callable[[], object] = lambda: True) -> Weight:
            return lambda: self._weight(*weights) if when() else 0

        def above_small(*weights: float, when: Callable[[], object] = lambda: True) -> Weight:
            weight = by_survivors(*weights, when=when)
            return lambda: weight() * (_WHERE_ALL_ARE_SMALL if self._is_all_small else 1)

        def enlarging(*weights: float) -> Weight:
            return above_small(*weights, when=self._may_enlarge)

        # The three weights count always, with a wrong survivor, and with a slow one.
        return [
            Stage(lambda *_: hunter.survey(), lambda: hunter.survey_weight, is_search=False),
            chore(self._seed, lambda: 20 * (not self._is_seeded and hunter.has_begun)),
            chore(bounds.survey, lambda: 1.5 * (self._is_seeded and not bounds.is_surveyed), dear),
            chore(hunter.shrink_one, lambda: hunter.can_shrink * (1 if hunter.comes_first else 6)),
            chore(self._make_resident, lambda: 4 * bool(self._worth_building())),
            search(self._replay, 2, lambda: 10 * bool(self.stored.entries)),
            search(partial(self._draw, small), 256, by_survivors(1, 2.5, 0)),
            search(partial(self._breed, stages.mutated, small), 512, by_survivors(1.5, 4, 1.2)),
            search(partial(self._draw, medium), 96, above_small(0.6, 1, 0.7)),
            search(partial(self._breed, stages.varied, medium), 96, above_small(0.7, 0.7, 1.5)),
            search(partial(self._breed, stages.mutated, medium), 128, by_survivors(0.4, 1, 0.7)),
            search(partial(self._breed, stages.grown, medium), 96, above_small(1, 2, 4)),
            search(partial(self._breed, stages.varied, large), 8, above_small(0.1, 0.3, 1)),
            replace(search(self._bisect, 768, self._bisect_weight), is_exclusive=True),
            search(self._follow_plan, 1, by_survivors(2, 3, 6, when=lambda: self._unplanned)),
            search(self._attacks.seams, 8, lambda: 1.2 * bool(self._attacks.blocks())),
            search(self._attacks.collisions, 4, lambda: 3 * bool(self._attacks.hashes())),
            search(self._attacks.rare_answer, 1, by_survivors(0.6, 0.4, 1, when=self._lacks)),
            search(partial(self._promote, small, medium), 48, enlarging(0.4, 0.6, 0.6)),
            search(partial(self._promote, medium, large), 8, enlarging(0.3, 0.4, 2)),
            search(partial(self._promote, medium, full), 1, enlarging(1.8, 1, 1)),
            search(partial(self._promote, large, full), 1, enlarging(0.5, 0.3, 2)),
            search(self._full_size, _CHEAP_AT_FULL_SIZE, enlarging(0.4, 0.7, 1.2)),
            search(self._reach, 1, lambda: 0.8 * bool(bounds.worth_trying)),
            chore(mutants.build, self._build_weight, _COMPILE_SECONDS),
            chore(mutants.survey, self._survey_weight),
            search(self._hunt_mutants, 64, self._hunt_weight),
            chore(
                self._cover, lambda: 1000 * (self._budget.is_finishing and not self._has_covered)
            ),
        ]

    def _weight(self, always: float, wrong: float, slow: float) -> float:
        roles = {target.solution.role for target in self.hunter.hunted}
        always *= _BESIDE_A_HUNT if roles and self.hunter.comes_first else 1
        return always + wrong * ("wrong" in roles) + slow * ("slow" in roles)

    def _may_enlarge(self) -> bool:
        return self._budget.share_spent >= _FULL_SIZE_FROM or self._budget.is_stalled

    def _bisect_weight(self) -> float:
        can_bisect = self.maker.can_mutate and not self._workspace.problem.interactor
        return can_bisect * self._boundaries.promise * self._weight(1.2, 2, 0)

    @property
    def _is_all_small(self) -> bool:
        """No input so far is larger than the smallest scale, so the others add little."""
        return self._may_enlarge() and scale_of(self._largest) is Scale.SMALL

    def _lacks(self) -> bool:
        return self._may_enlarge() and self._attacks.lacks_large_answers()

    def _hunted(self, role: str | None = None) -> list[str]:
        solutions = (target.solution for target in self.hunter.hunted)
        return [solution.program.name for solution in solutions if role in (None, solution.role)]

    def _try(self, made: Sequence[Entry], scale: Scale, is_new: bool = True) -> list[Entry]:
        """Returns those that got an answer."""
        if scale is Scale.FULL:  # also if the writers are too slow for them, as smaller ones may do
            self._largest = max([self._largest, *(entry.input.size for entry in made)])
        run = self.loop.evaluate if is_new else self.loop.observe
        self._lineup.follow(run(made, scale, self._lineup.runners(scale)))
        answered = [entry for entry in made if entry.answer]
        if scale <= Scale.MEDIUM:
            self._for_mutants = [*self._for_mutants, *answered[::8]][-_FOR_MUTANTS:]
        elif scale is Scale.FULL:
            self._extremes.consider(answered)
            self.bounds.consider(answered)
            if answered and self.mutants.is_built:
                self.mutants.attack(answered, only_narrowed=True)
        return answered

    def _seed(self) -> None:
        """The present tests are the first corpus."""
        tests = self.found.entries()
        self._extremes.survey(tests)
        if not self._workspace.problem.has_interaction:
            self.loop.reference.build(self._workspace)
        self.loop.note_answers(tests, Scale.FULL)
        for scale in (Scale.SMALL, Scale.MEDIUM):
            self._try([t for t in tests if scale_of(t.input.size) is scale], scale, is_new=False)
        if tests and self._budget.is_timed:
            self._budget.seconds_to_finish = seconds_to_save(self.loop, tests)
        self._is_seeded = True

    def _replay(self, _: Random, __: int) -> None:
        """The solutions or the spec may have changed, so stored entries are measured again."""
        waiting = self.stored.entries
        scale = waiting[0].scale if waiting else Scale.SMALL
        most = max(_REPLAYED_AT_ONCE * Scale.SMALL // scale, 4)
        batch = [each for each in waiting[:most] if each.scale is scale]
        del waiting[: len(batch)]
        entries = self.maker.usable([each.entry(self._workspace) for each in batch])
        self._try(self.loop.valid(entries, scale), scale, is_new=False)

    def _draw(self, scale: Scale, rng: Random, count: int) -> None:
        if scale is Scale.MEDIUM and self._presets is None:
            self._presets = self.maker.presets(rng, Scale.MEDIUM)
        if scale is Scale.MEDIUM and self._presets:
            recipes, self._presets = self._presets[: 2 * count], self._presets[2 * count :]
            self._try(self.maker.make(recipes), scale)
            return
        groups = [target.group.name for target in self.hunter.hunted if target.group]
        group = rng.choice([None, *groups, *groups])
        self._samples.add(self._try(stages.drawn(self.maker, rng, count, scale, group), scale), rng)

    def _breed(self, way: Breeding, scale: Scale, rng: Random, count: int) -> None:
        answered = self._try(way(self.loop, self.maker, rng, count, scale, self._hunted()), scale)
        self._samples.add(answered if scale <= Scale.MEDIUM else [], rng)

    def _follow_plan(self, _: Random, count: int) -> None:
        recipes, self._unplanned = self._unplanned[:count], self._unplanned[count:]
        for entry in self.maker.make(recipes):
            scale = scale_of(entry.input.size)
            self._try([entry], scale if scale < Scale.LARGE else Scale.FULL)

    def _bisect(self, rng: Random, count: int) -> None:
        """Only the reference is needed on the way, so the others meet just the boundaries."""

        def answer(made: Sequence[Entry]) -> None:
            self._lineup.follow(self.loop.evaluate(made, Scale.SMALL, []))

        hunted, each = self._hunted(), count // _ROUNDS
        rounds = [self._boundaries.narrow(rng, each, hunted, answer) for _ in range(_ROUNDS)]
        self._try([entry for sides in rounds for entry in sides], Scale.SMALL, is_new=False)

    def _promote(self, scale: Scale, to: Scale, rng: Random, count: int) -> None:
        waiting = stages.promotions(self.loop, scale, self._hunted(), self._hunted("slow"))
        if not waiting or (to is Scale.LARGE and 0 < self._largest < to.value):
            return
        picks = rng.choices(waiting, [promotion.weight for promotion in waiting], k=count)
        chosen = list({promotion.entry: promotion for promotion in picks}.values())
        made = [
            e
            for each in chosen
            for e in stages.promoted(self.loop, self.maker, rng, each.entry, to)
        ]
        answered, first = self._try(made, to), chosen[0]
        is_own = first.kind != ANSWER and first.title in (w.name for w in self.loop.writers)
        if to is Scale.FULL and answered and is_own and self._work_tests < _MOST_WORK_TESTS:
            self._work_tests += 1
            reason = f"makes {first.title} work hard, or in proportions of its own"
            if test := self.found.adopt(answered[0], Merit.WORK, first.title, reason):
                self.found.credit(Merit.WORK, test, test)

    def _full_size(self, rng: Random, count: int) -> None:
        """A fresh draw, or a neighbour of a record holder."""
        count = count if self._largest < Scale.MEDIUM.most_bytes else 1
        ways = (stages.varied, stages.varied, stages.mutated, stages.mutated, None, None)
        way = rng.choice(ways) if self.maker.sources else stages.mutated
        made = way(self.loop, self.maker, rng, count, Scale.FULL, self._hunted()) if way else []
        self._try(made or stages.drawn(self.maker, rng, count, Scale.FULL, None), Scale.FULL)

    def _reach(self, rng: Random, _: int) -> None:
        self._try(self.maker.make(self.bounds.recipes(self.maker, rng)), Scale.FULL)

    def _worth_building(self) -> Runner | None:
        has_time = self._budget.seconds_left > min(
            2 * _COMPILE_SECONDS, self._budget.nominal_seconds / 2
        )
        is_due = has_time and self._is_seeded and not self._workspace.problem.has_interaction
        return self._lineup.worth_building() if is_due else None

    def _make_resident(self) -> None:
        if runner := self._worth_building():
            runner.build(self._workspace)

    def _build_weight(self) -> float:
        compiles = any(w.program.language.family != "python" for w in self.loop.writers)
        has_time = self._budget.seconds_left > _COMPILE_SECONDS * compiles
        is_due = self._is_seeded and not (self.mutants.is_built or self.hunter.comes_first)
        return 3 * (is_due and has_time and not self._budget.is_finishing)

    def _survey_weight(self) -> float:
        if self.mutants.has_pending(SHORT_BYTES) and not self._workspace.problem.has_interaction:
            is_covering = self._budget.is_finishing and not self._has_covered
            return 0 if is_covering else 1.5 if self.hunter.hunted else 2
        return 0.7 * (not self._budget.is_finishing and self.mutants.has_pending())

    def _hunt_weight(self) -> float:
        """Not before the short tests have failed the easy ones."""
        is_ready = self.mutants.is_built and not self.mutants.has_pending(SHORT_BYTES)
        return 2 * bool(is_ready and self.mutants.standings and self._for_mutants)

    def _hunt_mutants(self, rng: Random, count: int) -> None:
        """The corpus goes first, as its inputs differ the most."""
        corpus = self.loop.corpus
        kept = (*corpus.entries(Scale.SMALL), *corpus.entries(Scale.MEDIUM))
        unshown = [
            entry
            for entry in (*kept, *self._boundaries.sides())
            if entry not in self._shown_to_mutants and entry.test is None
        ]
        batch = rng.sample(unshown, min(len(unshown), count * 3 // 4 + 1))
        self._shown_to_mutants.update(batch)
        rest = count - len(batch)
        batch, self._for_mutants = batch + self._for_mutants[:rest], self._for_mutants[rest:]
        if batch:
            self.mutants.attack(sorted(dict.fromkeys(batch), key=lambda entry: entry.input.size))

    def _cover(self) -> None:
        kept = [*self.loop.corpus.entries(Scale.SMALL), *self.loop.corpus.entries(Scale.MEDIUM)]
        self._extremes.consider(kept)
        if self.bounds.is_surveyed:
            self.bounds.consider(kept)
        save_cover(
            self.loop, self.found, self.mutants, kept, self._boundaries.sides(), self._samples
        )
        self._has_covered = True
