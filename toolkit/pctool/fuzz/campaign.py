"""The stages of a search for tests, and the share of the budget that each gets."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from pctool.execution.instrument.mutants.constants import constants_in
from pctool.execution.jobs import Verdict
from pctool.fuzz import stages
from pctool.fuzz.entries import Entry, Scale, scale_of
from pctool.fuzz.feedback.bounds import Bounds
from pctool.fuzz.feedback.mutants import SHORT_BYTES, Mutants
from pctool.fuzz.feedback.targets import Hunter
from pctool.fuzz.loop import ANSWER, Lead, Loop
from pctool.fuzz.runners import Runner
from pctool.fuzz.schedule import Stage
from pctool.fuzz.sources.maker import Maker
from pctool.fuzz.sources.recipes import Recipe
from pctool.fuzz.storage import StoredCorpus
from pctool.fuzz.suite.disagreements import Disagreements, is_oracle
from pctool.fuzz.suite.extremes import Extremes
from pctool.fuzz.suite.found import FoundTests, Merit
from pctool.fuzz.suite.selection import save_cover
from pctool.inputs.collisions import Hash, guessed_hashes

_HUNTED_AT_ONCE = 5
_TARGETS_ALONE_UNTIL = 0.25  # of the budget: what needs a compilation waits while one survives
_PROMOTE_FROM = 0.12
_COMPILE_SECONDS = 8  # with less time left, no mutants are compiled
_MOST_WORK_TESTS = 12
_FOR_MUTANTS = 400
_REPLAYED_AT_ONCE = 200
_COLLISION_PARENTS = 12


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
        self.mutants = Mutants(loop.workspace, loop.budget, found)
        self.mutants.verdicts = stored.mutants
        self.bounds = Bounds(loop.workspace, found)
        self._extremes = Extremes(loop, found)
        self._solutions = {s.program.name: s for s in loop.workspace.problem.solutions}
        self._oracles = [
            s for s in self._solutions.values() if is_oracle(loop.workspace.problem, s)
        ]
        self._for_mutants: list[Entry] = []
        self._shown_to_mutants: set[Entry] = set()
        self._presets: list[Recipe] | None = None
        self._work_tests = 0
        self._guesses: dict[str, list[tuple[Hash, ...]]] = {}
        self._largest = max((entry.input.size for entry in found.entries()), default=0)
        self._is_seeded = self._is_covered = False

    def stages(self) -> list[Stage]:
        hunter, mutants, has_sources = self.hunter, self.mutants, bool(self.maker.sources)

        def search(
            step: Callable[[Random, int], object], batch: int, weight: Callable[[], float]
        ) -> Stage:
            return Stage(step, lambda: weight() if self._is_seeded else 0, batch)

        def chore(step: Callable[[], object], weight: Callable[[], float]) -> Stage:
            return Stage(lambda *_: step(), weight, is_search=False, is_exclusive=True)

        def aimed(idle: float, wrong: float, slow: float) -> Callable[[], float]:
            return lambda: idle + wrong * bool(self._wrong()) + slow * bool(self._slow())

        can_grow = bool(self.maker.guide)
        small, medium, large, full = Scale
        return [
            Stage(lambda *_: hunter.survey(), lambda: hunter.survey_weight, is_search=False),
            chore(self._seed, lambda: 20 * (not self._is_seeded and hunter.has_begun)),
            chore(self.bounds.survey, lambda: 2 * (not self.bounds.is_surveyed)),
            chore(hunter.shrink_one, lambda: 6 * hunter.can_shrink),
            search(self._replay, 1, lambda: 10 * bool(self.stored.entries)),
            search(partial(self._draw, small), 128, aimed(0.7 * has_sources, has_sources, 0)),
            search(partial(self._mutate, small), 512, aimed(1.5, 3, 0.3)),
            search(partial(self._draw, medium), 32, aimed(0.5 * has_sources, 0.5, 0.7)),
            search(partial(self._vary, medium), 32, aimed(1, 1, 2.5)),
            search(partial(self._mutate, medium), 64, aimed(0.4, 1, 1)),
            search(self._grow, 32, aimed(0.8 * can_grow, can_grow, 1.5 * can_grow)),
            search(self._collide, 4, lambda: 3 * bool(can_grow and self._hashes())),
            search(partial(self._vary, large), 6, aimed(0.2, 0.3, 1.5)),
            search(
                partial(self._promote, small, medium), 16, self._promoting(aimed(0.4, 0.6, 0.8))
            ),
            search(partial(self._promote, medium, large), 4, self._promoting(aimed(0.3, 0.4, 1))),
            search(partial(self._promote, medium, full), 1, self._promoting(aimed(1.2, 1, 0.7))),
            search(partial(self._promote, large, full), 1, self._promoting(aimed(0.8, 0.3, 2))),
            search(self._full_size, 1, self._promoting(aimed(0.4, 0.7, 0.7))),
            search(self._reach, 1, lambda: 1.5 * bool(self.bounds.worth_trying)),
            chore(mutants.build, self._build_weight),
            chore(mutants.survey, self._survey_weight),
            search(self._hunt_mutants, 64, self._hunt_weight),
            chore(self._cover, lambda: 50 * (self._budget.is_finishing and not self._is_covered)),
        ]

    def _wrong(self) -> list[str]:
        return [t.solution.program.name for t in self.hunter.hunted if t.solution.role != "slow"]

    def _slow(self) -> list[str]:
        return [t.solution.program.name for t in self.hunter.hunted if t.solution.role == "slow"]

    def _promoting(self, weight: Callable[[], float]) -> Callable[[], float]:
        return lambda: weight() * (self._budget.share_spent > _PROMOTE_FROM)

    def _others(self, scale: Scale) -> list[Runner]:
        """The hunted programs that have had the least time, and now and then one to cross-check."""
        loop = self.loop
        wanted = self.hunter.wanting(scale)
        hunted = list(dict.fromkeys(loop.runner(target.solution.program) for target in wanted))
        hunted = sorted(hunted, key=lambda runner: runner.seconds)[:_HUNTED_AT_ONCE]
        oracles = self._oracles if scale is Scale.SMALL else []
        checking = [
            runner
            for runner in (*loop.writers, *(loop.runner(oracle.program) for oracle in oracles))
            if runner is not loop.reference and runner not in hunted
            if not self.disagreements.involves(runner.name)
            if runner.is_built or runner.program.language.family == "python" or not self._is_early()
        ]
        own = sum(runner.seconds for runner in (loop.reference, *hunted))
        is_due = sum(runner.seconds for runner in checking) <= own * (0.4 if hunted else 2)
        if checking and is_due and scale < Scale.LARGE:
            hunted.append(min(checking, key=lambda runner: runner.seconds))
        return hunted

    def _is_early(self) -> bool:
        is_busy = any(not target.is_candidate for target in self.hunter.alive)
        return is_busy and self._budget.share_spent < _TARGETS_ALONE_UNTIL

    def _try(self, made: Sequence[Entry], scale: Scale, is_new: bool = True) -> list[Entry]:
        """Returns those that got an answer."""
        others = self._others(scale)
        self._follow((self.loop.evaluate if is_new else self.loop.observe)(made, scale, others))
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

    def _follow(self, leads: Sequence[Lead]) -> None:
        for runner in dict.fromkeys(lead.runner for lead in leads):
            own = [lead for lead in leads if lead.runner is runner]
            failures = [lead for lead in own if lead.verdict is not Verdict.TLE]
            solution = self._solutions.get(runner.name)
            if solution is None or solution.role == "wrong":
                self.hunter.follow(failures or own)
            elif solution.role == "slow" and not (failures and solution in self._oracles):
                self.hunter.follow([lead for lead in own if lead not in failures] or own)
            elif lead := next(
                iter(failures or [each for each in own if not each.is_resident]), None
            ):
                oracle = solution if solution.role == "slow" else None
                is_real = self.disagreements.examine(lead.entry, oracle)
                runner.false_leads += lead.is_resident and not is_real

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

    def _mutate(self, scale: Scale, rng: Random, count: int) -> None:
        hunted = [*self._wrong(), *self._slow()]
        self._try(stages.mutated(self.loop, self.maker, rng, count, scale, hunted), scale)

    def _vary(self, scale: Scale, rng: Random, count: int) -> None:
        hunted = [*self._wrong(), *self._slow()]
        self._try(stages.varied(self.loop, self.maker, rng, count, scale, hunted), scale)

    def _grow(self, rng: Random, count: int) -> None:
        hunted, scale = [*self._wrong(), *self._slow()], Scale.MEDIUM
        self._try(stages.grown(self.loop, self.maker, rng, count, scale, hunted), scale)

    def _hashes(self) -> list[list[tuple[Hash, ...]]]:
        """For each hunted program that may hash, the guesses that are yet to be tried."""
        for target in self.hunter.hunted:
            program = target.solution.program
            if program.name not in self._guesses:
                source = program.files[program.entry]
                self._guesses[program.name] = guessed_hashes(source, constants_in(source))
        return [guesses for name in self._wrong() if (guesses := self._guesses.get(name))]

    def _collide(self, rng: Random, count: int) -> None:
        parents = self.loop.corpus.pick(rng, Scale.SMALL, _COLLISION_PARENTS, self._wrong())
        for guesses in self._hashes():
            turn, guesses[:] = guesses[:count], guesses[count:]
            made = [self.maker.with_collision(rng, parents, hashes) for hashes in turn]
            self._try([entry for entries in made for entry in entries], Scale.MEDIUM)

    def _promote(self, scale: Scale, to: Scale, rng: Random, count: int) -> None:
        slow = self._slow()
        waiting = stages.promotions(self.loop, scale, [*self._wrong(), *slow], slow)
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
        hunted, full = [*self._wrong(), *self._slow()], Scale.FULL
        made: list[Entry] = []
        if rng.random() < 0.6 or not self.maker.sources:
            parents = self.loop.corpus.pick(rng, full, 1, hunted)
            made = (
                stages.varied(self.loop, self.maker, rng, 1, full, hunted)
                if rng.random() < 0.5
                else []
            )
            made = made or self.maker.mutate(rng, parents, 1, full)
        self._try(made or stages.drawn(self.maker, rng, 1, full, None), full)

    def _reach(self, rng: Random, _: int) -> None:
        self._try(self.maker.make(self.bounds.recipes(self.maker, rng)), Scale.FULL)

    def _build_weight(self) -> float:
        compiles = any(w.program.language.family != "python" for w in self.loop.writers)
        has_time = self._budget.seconds_left > _COMPILE_SECONDS * compiles
        is_due = self._is_seeded and not (self.mutants.is_built or self._is_early())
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
