"""The stages of a search for tests, and the share of the budget that each gets."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from pctool.execution.instrument.mutants.constants import constants_in
from pctool.fuzz import stages
from pctool.fuzz.entries import Entry, Scale, scale_of
from pctool.fuzz.feedback.bounds import Bounds
from pctool.fuzz.feedback.mutants import SHORT_BYTES, Mutants
from pctool.fuzz.feedback.targets import Hunter
from pctool.fuzz.lineup import Lineup
from pctool.fuzz.loop import ANSWER, Loop
from pctool.fuzz.schedule import Stage
from pctool.fuzz.sources.maker import Maker
from pctool.fuzz.sources.recipes import Recipe
from pctool.fuzz.stages import Breeding
from pctool.fuzz.storage import StoredCorpus
from pctool.fuzz.suite.disagreements import Disagreements
from pctool.fuzz.suite.extremes import Extremes
from pctool.fuzz.suite.found import FoundTests, Merit
from pctool.fuzz.suite.selection import save_cover
from pctool.inputs.collisions import Hash, guessed_hashes

_FULL_SIZE_FROM = 0.12  # of the budget; until then there is little that is worth enlarging
_COMPILE_SECONDS = 8  # with less time left, no mutants are compiled
_MOST_WORK_TESTS = 12
_FOR_MUTANTS = 400
_REPLAYED_AT_ONCE = 200
_COLLISION_PARENTS = 12

Step = Callable[[Random, int], object]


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
        self.mutants = Mutants(loop, found)
        self.mutants.verdicts = stored.mutants
        self.bounds = Bounds(loop.workspace, found)
        self._extremes = Extremes(loop, found)
        self._lineup = Lineup(loop, hunter, disagreements)
        self._for_mutants: list[Entry] = []
        self._shown_to_mutants: set[Entry] = set()
        self._presets: list[Recipe] | None = None
        self._work_tests = 0
        self._guesses: dict[str, list[tuple[Hash, ...]]] = {}
        self._largest = max((entry.input.size for entry in found.entries()), default=0)
        self._is_seeded = self._is_covered = False

    def stages(self) -> list[Stage]:
        hunter, mutants, bounds = self.hunter, self.mutants, self.bounds
        small, medium, large, full = Scale
        # Each with its batch, and its weight: always, with a wrong survivor, and with a slow one.
        searches: list[tuple[Step, int, tuple[float, float, float]]] = [
            (partial(self._draw, small), 128, (0.7, 1, 0)),
            (partial(self._breed, stages.mutated, small), 512, (1.5, 3, 0.3)),
            (partial(self._draw, medium), 96, (0.5, 0.5, 0.7)),
            (partial(self._breed, stages.varied, medium), 96, (1, 1, 2.5)),
            (partial(self._breed, stages.mutated, medium), 128, (0.4, 1, 1)),
            (partial(self._breed, stages.grown, medium), 96, (0.8, 1, 1.5)),
            (partial(self._breed, stages.varied, large), 8, (0.2, 0.3, 1.5)),
        ]
        enlargements: list[tuple[Step, int, tuple[float, float, float]]] = [
            (partial(self._promote, small, medium), 48, (0.4, 0.6, 0.8)),
            (partial(self._promote, medium, large), 8, (0.3, 0.4, 1)),
            (partial(self._promote, medium, full), 1, (1.2, 1, 0.7)),
            (partial(self._promote, large, full), 1, (0.8, 0.3, 2)),
            (self._full_size, 1, (0.4, 0.7, 0.7)),
        ]

        def search(step: Step, batch: int, weight: Callable[[], float]) -> Stage:
            return Stage(step, lambda: weight() if self._is_seeded else 0, batch)

        def chore(step: Callable[[], object], weight: Callable[[], float]) -> Stage:
            return Stage(lambda *_: step(), weight, is_search=False, is_exclusive=True)

        return [
            Stage(lambda *_: hunter.survey(), lambda: hunter.survey_weight, is_search=False),
            chore(self._seed, lambda: 20 * (not self._is_seeded and hunter.has_begun)),
            chore(bounds.survey, lambda: 2 * (not bounds.is_surveyed)),
            chore(hunter.shrink_one, lambda: 6 * hunter.can_shrink),
            search(self._replay, 1, lambda: 10 * bool(self.stored.entries)),
            *(search(step, n, partial(self._weight, 0, *w)) for step, n, w in searches),
            search(self._collide, 4, lambda: 3 * bool(self.maker.guide and self._hashes())),
            *(search(s, n, partial(self._weight, _FULL_SIZE_FROM, *w)) for s, n, w in enlargements),
            search(self._reach, 1, lambda: 1.5 * bool(bounds.worth_trying)),
            chore(mutants.build, self._build_weight),
            chore(mutants.survey, self._survey_weight),
            search(self._hunt_mutants, 64, self._hunt_weight),
            chore(self._cover, lambda: 50 * (self._budget.is_finishing and not self._is_covered)),
        ]

    def _weight(self, start: float, always: float, wrong: float, slow: float) -> float:
        roles = {target.solution.role for target in self.hunter.hunted}
        weight = always + wrong * ("wrong" in roles) + slow * ("slow" in roles)
        return weight * (self._budget.share_spent >= start or self._budget.is_stalled)

    def _hunted(self, role: str | None = None) -> list[str]:
        solutions = (target.solution for target in self.hunter.hunted)
        return [solution.program.name for solution in solutions if role in (None, solution.role)]

    def _try(self, made: Sequence[Entry], scale: Scale, is_new: bool = True) -> list[Entry]:
        """Returns those that got an answer."""
        run = self.loop.evaluate if is_new else self.loop.observe
        self._lineup.follow(run(made, scale, self._lineup.runners(scale)))
        answered = [entry for entry in made if entry.answer]
        if scale <= Scale.MEDIUM:
            self._for_mutants = [*self._for_mutants, *answered[::8]][-_FOR_MUTANTS:]
        elif scale is Scale.FULL:
            self._largest = max([self._largest, *(entry.input.size for entry in answered)])
            self._extremes.consider(answered)
            self.bounds.consider(answered)
            if answered and self.mutants.is_built:
                self.mutants.attack(answered, only_narrowed=True)
        return answered

    def _seed(self) -> None:
        """The present tests are the first corpus."""
        tests = self.found.entries()
        self._extremes.survey(tests)
        self.loop.note_answers(tests, Scale.FULL)
        for scale in (Scale.SMALL, Scale.MEDIUM):
            self._try([t for t in tests if scale_of(t.input.size) is scale], scale, is_new=False)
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
        self._try(stages.drawn(self.maker, rng, count, scale, group), scale)

    def _breed(self, way: Breeding, scale: Scale, rng: Random, count: int) -> None:
        self._try(way(self.loop, self.maker, rng, count, scale, self._hunted()), scale)

    def _hashes(self) -> list[list[tuple[Hash, ...]]]:
        """For each hunted program that may hash, the guesses that are yet to be tried."""
        for target in self.hunter.hunted:
            program = target.solution.program
            if program.name not in self._guesses:
                source = program.files[program.entry]
                self._guesses[program.name] = guessed_hashes(source, constants_in(source))
        return [guesses for name in self._hunted("wrong") if (guesses := self._guesses.get(name))]

    def _collide(self, rng: Random, count: int) -> None:
        parents = self.loop.corpus.pick(rng, Scale.SMALL, _COLLISION_PARENTS, self._hunted("wrong"))
        for guesses in self._hashes():
            turn, guesses[:] = guesses[:count], guesses[count:]
            made = [self.maker.with_collision(rng, parents, hashes) for hashes in turn]
            self._try([entry for entries in made for entry in entries], Scale.MEDIUM)

    def _promote(self, scale: Scale, to: Scale, rng: Random, count: int) -> None:
        waiting = stages.promotions(self.loop, scale, self._hunted(), self._hunted("slow"))
        if not waiting or (to is Scale.LARGE and 0 < self._largest < to.value):
            return
        chosen = rng.choices(waiting, [promotion.weight for promotion in waiting], k=count)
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

    def _full_size(self, rng: Random, _: int) -> None:
        """A fresh draw, or a neighbour of a record holder."""
        ways = (stages.varied, stages.varied, stages.mutated, None, None)
        way = rng.choice(ways) if self.maker.sources else stages.mutated
        made = way(self.loop, self.maker, rng, 1, Scale.FULL, self._hunted()) if way else []
        self._try(made or stages.drawn(self.maker, rng, 1, Scale.FULL, None), Scale.FULL)

    def _reach(self, rng: Random, _: int) -> None:
        self._try(self.maker.make(self.bounds.recipes(self.maker, rng)), Scale.FULL)

    def _build_weight(self) -> float:
        compiles = any(w.program.language.family != "python" for w in self.loop.writers)
        has_time = self._budget.seconds_left > _COMPILE_SECONDS * compiles
        is_due = self._is_seeded and not (self.mutants.is_built or self.hunter.comes_first)
        return 3 * (is_due and has_time and not self._budget.is_finishing)

    def _survey_weight(self) -> float:
        if self.mutants.has_pending(SHORT_BYTES) and not self._workspace.problem.interactor:
            return 3
        return 0.7 * (not self._budget.is_finishing and self.mutants.has_pending())

    def _hunt_weight(self) -> float:
        """Not before the short tests have failed the easy ones."""
        is_ready = self.mutants.is_built and not self.mutants.has_pending(SHORT_BYTES)
        return 2 * bool(is_ready and self.mutants.standings and self._for_mutants)

    def _hunt_mutants(self, rng: Random, count: int) -> None:
        """The corpus goes first, as its inputs differ the most."""
        corpus = self.loop.corpus
        unshown = [
            entry
            for entry in (*corpus.entries(Scale.SMALL), *corpus.entries(Scale.MEDIUM))
            if entry not in self._shown_to_mutants and entry.test is None
        ]
        batch = rng.sample(unshown, min(len(unshown), count * 3 // 4 + 1))
        self._shown_to_mutants.update(batch)
        rest = count - len(batch)
        batch, self._for_mutants = batch + self._for_mutants[:rest], self._for_mutants[rest:]
        if batch:
            self.mutants.attack(sorted(dict.fromkeys(batch), key=lambda entry: entry.input.size))

    def _cover(self) -> None:
        self._is_covered = True
        kept = [*self.loop.corpus.entries(Scale.SMALL), *self.loop.corpus.entries(Scale.MEDIUM)]
        self._extremes.consider(kept)
        if self.bounds.is_surveyed:
            self.bounds.consider(kept)
        save_cover(self.loop, self.found, self.mutants, kept)
