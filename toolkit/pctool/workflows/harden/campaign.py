"""The tactics of a search for tests, and how the time is shared among them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from pctool.contest.solutions import Solution
from pctool.execution.jobs import Verdict
from pctool.execution.programs import Program
from pctool.workflows.bench import Bench
from pctool.workflows.harden.climbing import MIDDLING, Climb, Peak, Scores
from pctool.workflows.harden.extremes import Extremes
from pctool.workflows.harden.keeping import Keeper, Merit
from pctool.workflows.harden.making import Maker
from pctool.workflows.harden.mutation import MutantBoard
from pctool.workflows.harden.reaching import Bounds
from pctool.workflows.harden.running import answer_all, judge_each, reference_of
from pctool.workflows.harden.schedule import Tactic
from pctool.workflows.harden.specimens import Clock, Specimen
from pctool.workflows.harden.splits import Splits
from pctool.workflows.harden.targets import Hunter, Target
from pctool.workflows.harden.work import TOTAL, work_of

_SMALL_BYTES = 1_500
_SMALL_BATCH = 24  # drawn, and as many mutated
_CORPUS = 300
_CLIMBED_WRITERS = 2
_CLIMBED_TARGETS = 6  # at a time
_GLANCE_SECONDS = 0.4  # for a side job within one step
_COMPILE_SECONDS = 3  # with less time left, no program is compiled for mutants or for counting
# Shares of the budget.
_SCALE_UP_FROM = 0.55
_SHRINK_LARGE_FROM = 0.3


@dataclass
class Campaign:
    bench: Bench
    clock: Clock
    rng: Random
    maker: Maker
    keeper: Keeper
    splits: Splits
    hunter: Hunter
    mutants: MutantBoard
    bounds: Bounds
    extremes: Extremes

    def __post_init__(self) -> None:
        self.tried = 0
        self._corpus = [s for s in self.keeper.tests.values() if s.input.size <= _SMALL_BYTES]
        self._seen = set(self.keeper.tests)
        self._climbs: list[Climb] = []
        self._presets: dict[str | None, list[Specimen]] = {}
        self._has_mutants = False

    def tactics(self) -> Iterator[Tactic]:
        yield Tactic("small inputs", self._small, lambda: 2 + 2 * self._any_alive("wrong"))
        yield Tactic("shrinking", self._shrink, lambda: 6 * bool(self._to_shrink()))
        yield Tactic("mutants", self._survey_mutants, self._mutants_weight)
        yield Tactic("bounds", self._reach, lambda: 2 * bool(self.bounds.worth_trying))
        yield Tactic("large inputs", self._large, lambda: 0.5 + 1.5 * bool(self.hunter.alive))
        answers = Climb(self.maker, self.rng, self._answer_scores, "largest answer")
        yield from self._climbing("extreme answers", answers, lambda: 1.5, None)
        writers = sorted(
            self.bench.problem.writers, key=lambda w: w.program != reference_of(self.bench)
        )
        for writer in writers[:_CLIMBED_WRITERS]:
            climb = Climb(self.maker, self.rng, partial(self._work, writer.program), TOTAL)
            yield from self._climbing(f"{writer.name}'s work", climb, lambda: 0.8, writer)
        for target in self.hunter.alive:
            yield from self._chasing(target)

    def try_out(self, made: Sequence[Specimen | None], slow_ones: bool = True) -> list[Specimen]:
        """Answer the new inputs, and keep those that fail a target or break a record."""
        new = list({s.input: s for s in made if s and s.input not in self._seen}.values())
        self._seen.update(s.input for s in new if s.input.inline is not None)
        self.tried += len(new)
        answered = self._answered(new)
        self.hunter.attack(answered, slow_ones)
        self.bounds.consider(answered)
        return answered

    def _answered(self, specimens: Sequence[Specimen]) -> list[Specimen]:
        failed = answer_all(self.bench, self.clock, [s for s in specimens if s.cpu is None])
        for specimen in sorted(failed, key=lambda s: s.input.size)[:1]:
            self.splits.examine(specimen)
        return [specimen for specimen in specimens if specimen.cpu is not None]

    def _any_alive(self, role: str) -> bool:
        return any(target.solution.role == role for target in self.hunter.alive)

    def _some_group(self) -> str | None:
        groups = [target.group.name for target in self.hunter.alive if target.group]
        return self.rng.choice([None, *groups, *groups])

    def _small(self) -> None:
        maker, rng = self.maker, self.rng
        sources = (maker.pick_source(MIDDLING, self._some_group()) for _ in range(_SMALL_BATCH))
        made = maker.make([maker.small_recipe(source) for source in sources if source])
        parents = self._corpus + [specimen for specimen in made if specimen]
        parents = parents or sorted(self.keeper.tests.values(), key=lambda s: s.input.size)[:2]
        orders = [
            (rng.choice(parents), maker.seeds(rng.choice((1, 1, 2, 3))))
            for _ in range(_SMALL_BATCH if parents else 0)
        ]
        answered = self.try_out([*made, *maker.mutate(orders, parents)], slow_ones=False)
        self._stress(answered)
        self.mutants.attack(self.clock.within(2 * _GLANCE_SECONDS), answered)
        self.extremes.consider(answered)
        self._corpus += [s for s in answered if s.input.size <= _SMALL_BYTES]
        self._corpus = rng.sample(self._corpus, min(len(self._corpus), _CORPUS))

    def _stress(self, specimens: Sequence[Specimen]) -> None:
        """Hold the other writers, and the slow solutions as oracles, to the reference's answers."""
        bench, limit = self.bench, self.bench.problem.limits.time
        by_size = sorted(specimens, key=lambda specimen: specimen.input.size)
        for solution in bench.problem.solutions:
            is_oracle = solution.role == "slow"
            if solution.role == "wrong" or solution.program is reference_of(bench):
                continue
            if self.splits.blames(solution):
                continue
            clock = self.clock.within(_GLANCE_SECONDS)
            time = min(limit, _GLANCE_SECONDS) if is_oracle else limit
            inputs = by_size if is_oracle else specimens
            for specimen, result in judge_each(bench, clock, solution.program, inputs, time):
                if is_oracle and result.verdict in (Verdict.TLE, Verdict.MLE):
                    self.hunter.attack([specimen])
                    break
                if result.verdict is not Verdict.AC:
                    self.splits.examine(specimen, solution if is_oracle else None)
                    break

    def _to_shrink(self) -> list[Target]:
        """A large failing input waits a while, as a small one may turn up by itself."""
        patient = self.clock.spent < _SHRINK_LARGE_FROM * self.clock.budget
        return [
            target
            for target in self.hunter.targets
            if target.wants_shrinking and target.killer
            if not (patient and target.killer.input.size > 10 * _SMALL_BYTES)
        ]

    def _shrink(self) -> None:
        self.hunter.shrink(
            min(self._to_shrink(), key=lambda t: t.killer.input.size if t.killer else 0)
        )

    def _mutants_weight(self) -> float:
        if not self._has_mutants:
            compiles = any(
                w.program.language.family != "python" for w in self.bench.problem.writers
            )
            return 2 * (self.clock.left > _COMPILE_SECONDS or not compiles)
        return 1.5 * self.mutants.has_pending

    def _survey_mutants(self) -> None:
        if not self._has_mutants:
            self._has_mutants = True
            self.mutants.build(self.clock)
            self.mutants.survey(self.clock, largest=_SMALL_BYTES)
        self.mutants.survey(self.clock.within(1))

    def _reach(self) -> None:
        self.try_out(self.maker.make(self.bounds.recipes(self.maker, self.rng)))

    def _large(self) -> None:
        maker, rng, cores = self.maker, self.rng, max(self.bench.engine.jobs, 2)
        tests = sorted(self.keeper.tests.values(), key=lambda specimen: -specimen.input.size)
        source = maker.pick_source(None, self._some_group())
        if source and (not tests or rng.random() < 0.6):
            made = maker.make([maker.recipe(source, None) for _ in range(cores)])
        else:
            larger = tests[: len(tests) // 2 + 1]
            made = maker.mutate(
                [(rng.choice(larger), maker.seeds(1)) for _ in range(cores) if tests]
            )
        self._weigh_large(self.try_out(made))

    def _weigh_large(self, answered: Sequence[Specimen]) -> None:
        self.extremes.consider(answered)
        self.mutants.attack(self.clock.within(_GLANCE_SECONDS), answered, only_compiled=True)

    def _answer_scores(self, specimens: Sequence[Specimen]) -> list[tuple[Specimen, Scores]]:
        return [(s, self.extremes.scores(s)) for s in self._answered(specimens)]

    def _work(
        self, program: Program, specimens: Sequence[Specimen]
    ) -> Iterator[tuple[Specimen, Scores]]:
        return work_of(self.bench, self.clock, program, self._answered(specimens))

    def _climbing(
        self, title: str, climb: Climb, weight: Callable[[], float], writer: Solution | None
    ) -> Iterator[Tactic]:
        def scale_up_weight() -> float:
            late = self.clock.spent > _SCALE_UP_FROM * self.clock.budget
            return 3 * bool(late and climb.peak())

        def climb_weight() -> float:
            return weight() * (climb in self._climbs or self.clock.left > _COMPILE_SECONDS)

        yield Tactic(title, partial(self._climb, climb), climb_weight)
        yield Tactic(title, partial(self._scale_up_record, climb, writer), scale_up_weight)

    def _chasing(self, target: Target) -> Iterator[Tactic]:
        solution, is_slow = target.solution, target.solution.role == "slow"

        def measure(specimens: Sequence[Specimen]) -> Iterator[tuple[Specimen, Scores]]:
            return self._work(solution.program, [s for s in specimens if target.counts(s)])

        def weight() -> float:
            rivals = sorted(self.hunter.alive, key=lambda t: t.solution.role != "slow")
            return (4 if is_slow else 1) * (target in rivals[:_CLIMBED_TARGETS])

        def scale_up() -> None:
            if peak := climb.peak(is_slow):
                self._weigh_large(self._scaled_up(climb, peak))

        climb = Climb(self.maker, self.rng, measure, TOTAL, target.group_name)
        yield Tactic(solution.name, partial(self._climb, climb), weight)
        yield Tactic(solution.name, scale_up, lambda: weight() * 0.7 * bool(climb.peak(is_slow)))

    def _climb(self, climb: Climb) -> None:
        if climb not in self._climbs:
            self._climbs.append(climb)
            self._start(climb)
            return
        guests = [s for other in self._climbs if other is not climb for s in other.leaders]
        answered = self.try_out(climb.step(guests), slow_ones=False)
        self.mutants.attack(self.clock.within(_GLANCE_SECONDS / 4), answered[:3])

    def _start(self, climb: Climb) -> None:
        if climb.group not in self._presets:
            made = self.maker.make(self.maker.presets(MIDDLING, climb.group))
            self._presets[climb.group] = self.try_out(made, slow_ones=False)
        origins = (s.test and self.bench.suite.origin(s.test) for s in self.keeper.tests.values())
        has_default_plan = any(origin and origin.kind == "default" for origin in origins)
        climb.learn(self._presets[climb.group], covered=has_default_plan and climb.group is None)
        if not self.maker.sources:
            climb.learn(sorted(self.keeper.tests.values(), key=lambda s: s.input.size)[:20])

    def _scaled_up(self, climb: Climb, peak: Peak) -> list[Specimen]:
        climb.mark_scaled(peak.specimen)
        recipe = peak.specimen.recipe
        if recipe is None:
            self.hunter.attack([peak.specimen])
            return [peak.specimen]
        versions = [recipe.at_full_size(False), recipe.at_full_size(True)]
        made = self.maker.make(versions[: 1 + (versions[0] != versions[1])])
        return self.try_out(made)

    def _scale_up_record(self, climb: Climb, writer: Solution | None) -> None:
        peak = climb.peak()
        assert peak is not None
        title = f"{writer.name} {peak.title}".removesuffix(f" {TOTAL}") if writer else peak.title
        earlier = self.keeper.named(Merit.WORK, title)
        if writer and earlier:
            climb.mark_scaled(peak.specimen)
            return
        answered = self._scaled_up(climb, peak)
        self._weigh_large(answered)
        if writer and answered:
            what = "work hardest" if peak.title == TOTAL else f"run {peak.title} most often"
            busiest = (
                max(answered, key=lambda s: s.cpu or 0) if peak.title == TOTAL else answered[0]
            )
            if test := self.keeper.adopt(busiest, Merit.WORK, title, f"makes {writer.name} {what}"):
                self.keeper.credit(Merit.WORK, title, test, alone=True)
