"""The tactics of a search for tests, and how the time is shared among them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

from pctool.contest.solutions import Solution
from pctool.execution.jobs import Verdict
from pctool.execution.languages.programs import Program
from pctool.jury.workspace import Workspace
from pctool.workflows.harden.climbing import MIDDLING, TIMEABLE, Climb, Peak
from pctool.workflows.harden.extremes import Extremes
from pctool.workflows.harden.keeping import Keeper, Merit
from pctool.workflows.harden.making import Maker
from pctool.workflows.harden.mutation import SHORT_BYTES, MutantBoard
from pctool.workflows.harden.reaching import Bounds
from pctool.workflows.harden.running import answer_all, judge_each, reference_of
from pctool.workflows.harden.schedule import Tactic
from pctool.workflows.harden.specimens import Clock, Specimen
from pctool.workflows.harden.splits import Splits
from pctool.workflows.harden.targets import Hunter, Target
from pctool.workflows.harden.work import TOTAL, Scores, can_count, lines_run, time_taken

_SMALL_BYTES = 1_500
_SMALL_BATCH = 24  # drawn, and as many mutated
_CORPUS = 300
_ROOMY = 5_000  # values
_CLIMBED_WRITERS = 2
_CLIMBED_TARGETS = 6  # at a time
_SUPERLINEAR = 20  # lines run for each value of the input
_GLANCE_SECONDS = 0.4  # for a side job within one step
_COMPILE_SECONDS = 3  # with less time left, no program is compiled for mutants or for counting
# Shares of the budget.
_SCALE_UP_FROM = 0.5
_TARGETS_ALONE_UNTIL = 0.3
_SHRINK_LARGE_FROM = 0.3


@dataclass
class Campaign:
    workspace: Workspace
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
        self._presets: dict[tuple[int, str | None], list[Specimen]] = {}
        self._has_mutants = False
        self._for_mutants: list[Specimen] = []  # answered, and not yet put to them

    def tactics(self) -> Iterator[Tactic]:
        yield Tactic("small inputs", self._small, lambda: 0.8 + 3 * self._any_alive("wrong"))
        yield Tactic(
            "mutated shapes", self._mutate_shapes, lambda: 0.4 + 3 * self._any_alive("wrong")
        )
        yield Tactic(
            "present tests", self.hunter.survey_more, lambda: 8 * (not self.hunter.has_surveyed)
        )
        yield Tactic("shrinking", self._shrink, lambda: 6 * bool(self._to_shrink()))
        yield Tactic("mutants", self._survey_mutants, self._mutants_weight)
        yield Tactic(
            "mutants",
            self._hunt_mutants,
            self._hunt_weight,
        )
        yield Tactic("bounds", self._reach, lambda: 2 * bool(self.bounds.worth_trying))
        yield Tactic("large inputs", self._large, lambda: 0.5 + 1.5 * bool(self.hunter.alive))
        answers = Climb(self.maker, self.rng, self._answer_scores, "largest answer")
        yield from self._climbing("extreme answers", answers, lambda: 1.5, None)
        writers = sorted(
            self.workspace.problem.writers, key=lambda w: w.program != reference_of(self.workspace)
        )
        for writer in writers[:_CLIMBED_WRITERS]:
            climb = self._work_climb(writer.program, can_count(self.workspace, writer.program))
            yield from self._climbing(
                f"{writer.name}'s work",
                climb,
                lambda: 0.8 * (not self._targets_come_first()),
                writer,
            )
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
        failed = answer_all(self.workspace, self.clock, [s for s in specimens if s.cpu is None])
        for specimen in sorted(failed, key=lambda s: s.input.size)[:1]:
            self.splits.examine(specimen)
        return [specimen for specimen in specimens if specimen.cpu is not None]

    def _any_alive(self, role: str) -> bool:
        return any(target.solution.role == role for target in self.hunter.alive)

    def _targets_come_first(self) -> bool:
        """What needs a compilation waits a while, so that a short budget goes to the survivors."""
        early = self.clock.spent < _TARGETS_ALONE_UNTIL * self.clock.budget
        return early and any(not target.is_candidate for target in self.hunter.alive)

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
        self._for_mutants += answered
        self.extremes.consider(answered)
        self._corpus += [s for s in answered if s.input.size <= _SMALL_BYTES]
        self._corpus = rng.sample(self._corpus, min(len(self._corpus), _CORPUS))

    def _mutate_shapes(self) -> None:
        """Pure shapes with a blemish, long enough to outgrow a solution's blocks and buffers."""
        shapes = self._shapes(_ROOMY, self._some_group())
        shapes = shapes or [s for s in self.keeper.tests.values() if s.input.size < 10 * _ROOMY]
        orders = [
            (self.rng.choice(shapes), self.maker.seeds(self.rng.choice((1, 1, 2))))
            for _ in range(_SMALL_BATCH if shapes else 0)
        ]
        wrong = [t.solution for t in self.hunter.alive if t.solution.role == "wrong"]
        made = self.maker.mutate(orders, aimed_at=self.rng.sample(wrong, min(len(wrong), 1)))
        self._for_mutants += self.try_out(made, slow_ones=False)[:8]

    def _shapes(self, size: int, group: str | None) -> list[Specimen]:
        if (size, group) not in self._presets:
            made = self.maker.make(self.maker.presets(size, group))
            self._presets[size, group] = self.try_out(made, slow_ones=False)
        return self._presets[size, group]

    def _stress(self, specimens: Sequence[Specimen]) -> None:
        """Hold the other writers, and the slow solutions as oracles, to the reference's answers."""
        workspace, limit = self.workspace, self.workspace.problem.limits.time
        by_size = sorted(specimens, key=lambda specimen: specimen.input.size)
        for solution in workspace.problem.solutions:
            is_oracle = solution.role == "slow"
            if solution.role == "wrong" or solution.program is reference_of(workspace):
                continue
            if self.splits.blames(solution):
                continue
            clock = self.clock.within(_GLANCE_SECONDS)
            time = min(limit, _GLANCE_SECONDS) if is_oracle else limit
            inputs = by_size if is_oracle else specimens
            for specimen, result in judge_each(workspace, clock, solution.program, inputs, time):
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
        if self._targets_come_first():
            return 0
        if not self._has_mutants:
            compiles = any(
                w.program.language.family != "python" for w in self.workspace.problem.writers
            )
            return 2 * (self.clock.left > _COMPILE_SECONDS or not compiles)
        return 1.2 * self.mutants.has_pending() + 3 * self.mutants.has_pending(SHORT_BYTES)

    def _survey_mutants(self) -> None:
        if not self._has_mutants:
            self._has_mutants = True
            self.mutants.build(self.clock)
        self.mutants.survey(self.clock.within(1))

    def _hunt_weight(self) -> float:
        """Not before the short tests have failed the easy ones."""
        ready = self._for_mutants and not self.mutants.has_pending(SHORT_BYTES)
        return 1.5 * bool(ready and self.mutants.survivors)

    def _hunt_mutants(self) -> None:
        self.rng.shuffle(self._for_mutants)
        batch, self._for_mutants = (
            self._for_mutants[:_SMALL_BATCH],
            self._for_mutants[_SMALL_BATCH:_CORPUS],
        )
        self.mutants.attack(self.clock.within(2 * _GLANCE_SECONDS), batch)

    def _reach(self) -> None:
        self.try_out(self.maker.make(self.bounds.recipes(self.maker, self.rng)))

    def _large(self) -> None:
        maker, rng, cores = self.maker, self.rng, max(self.workspace.engine.jobs, 2)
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
        self.mutants.attack(self.clock.within(_GLANCE_SECONDS), answered, only_narrowed=True)

    def _answer_scores(self, specimens: Sequence[Specimen]) -> list[tuple[Specimen, Scores]]:
        return [(s, self.extremes.scores(s)) for s in self._answered(specimens)]

    def _work_climb(self, program: Program, counted: bool, target: Target | None = None) -> Climb:
        def measure(specimens: Sequence[Specimen]) -> Iterator[tuple[Specimen, Scores]]:
            answered = self._answered([s for s in specimens if not target or target.counts(s)])
            return (lines_run if counted else time_taken)(
                self.workspace, self.clock, program, answered
            )

        group = target.group_name if target else None
        return Climb(self.maker, self.rng, measure, TOTAL, group, MIDDLING if counted else TIMEABLE)

    def _climbing(
        self, title: str, climb: Climb, weight: Callable[[], float], writer: Solution | None
    ) -> Iterator[Tactic]:
        def scale_up_weight() -> float:
            late = self.clock.spent > _SCALE_UP_FROM * self.clock.budget
            return 3 * bool(late and (climb.peak() or (writer and climb.outlier())))

        def climb_weight() -> float:
            return weight() * (climb in self._climbs or self.clock.left > _COMPILE_SECONDS)

        yield Tactic(title, partial(self._climb, climb), climb_weight)
        yield Tactic(title, partial(self._scale_up_record, climb, writer), scale_up_weight)

    def _chasing(self, target: Target) -> Iterator[Tactic]:
        """Climb on its lines; and on its time, all the more while its lines show no slow part."""
        program, is_slow = target.solution.program, target.solution.role == "slow"
        by_lines, by_time = (self._work_climb(program, each, target) for each in (True, False))

        def weight(climb: Climb) -> float:
            rivals = sorted(self.hunter.alive, key=lambda t: t.solution.role != "slow")
            if target not in rivals[:_CLIMBED_TARGETS]:
                return 0
            if climb is by_lines:
                return (2.5 if is_slow else 1.5) * can_count(self.workspace, program)
            return 0.3 if not is_slow else 1.5 if by_lines.height > _SUPERLINEAR * MIDDLING else 6

        def scale_up_weight(climb: Climb) -> float:
            return weight(climb) * 0.7 * bool(climb.peak(is_slow))

        def scale_up(climb: Climb) -> None:
            if peak := climb.peak(is_slow):
                self._weigh_large(self._scaled_up(climb, peak))

        for climb in (by_lines, by_time):
            yield Tactic(program.name, partial(self._climb, climb), partial(weight, climb))
            yield Tactic(program.name, partial(scale_up, climb), partial(scale_up_weight, climb))

    def _climb(self, climb: Climb) -> None:
        if climb not in self._climbs:
            self._climbs.append(climb)
            self._start(climb)
            return
        guests = [
            s
            for other in self._climbs
            if other is not climb and other.size == climb.size
            for s in other.leaders
        ]
        self._for_mutants += self.try_out(climb.step(guests), slow_ones=False)[
            : 4 * (climb.size == MIDDLING)
        ]

    def _start(self, climb: Climb) -> None:
        origins = (
            s.test and self.workspace.suite.origin(s.test) for s in self.keeper.tests.values()
        )
        has_default_plan = any(origin and origin.kind == "default" for origin in origins)
        climb.learn(
            self._shapes(climb.size, climb.group), covered=has_default_plan and climb.group is None
        )
        if not self.maker.sources:
            climb.learn(sorted(self.keeper.tests.values(), key=lambda s: s.input.size)[:20])

    def _scaled_up(self, climb: Climb, peak: Peak) -> list[Specimen]:
        climb.mark_scaled(peak)
        recipe = peak.specimen.recipe
        if recipe is None:
            self.hunter.attack([peak.specimen])
            return [peak.specimen]
        return self.try_out(self.maker.make(recipe.at_full_size()))

    def _scale_up_record(self, climb: Climb, writer: Solution | None) -> None:
        peak = climb.peak() or climb.outlier()
        assert peak is not None
        title = f"{writer.name} {peak.title}".removesuffix(f" {TOTAL}") if writer else peak.title
        if writer and self.keeper.named(Merit.WORK, title):
            climb.mark_scaled(peak)
            return
        answered = self._scaled_up(climb, peak)
        self._weigh_large(answered)
        if writer and answered:
            what = {TOTAL: "work hardest", "line": f"run {peak.title} most often"}
            kind = peak.title.split()[0]
            reason = f"makes {writer.name} {what.get(kind, 'run its lines in new proportions')}"
            largest = max(answered, key=lambda s: s.cpu or 0 if kind == TOTAL else s.input.size)
            if test := self.keeper.adopt(largest, Merit.WORK, title, reason):
                self.keeper.credit(Merit.WORK, title, test, alone=True)
