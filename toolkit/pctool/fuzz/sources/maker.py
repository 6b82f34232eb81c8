"""New inputs, from the derived generator, the setter's own, and mutation."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from pctool.base.errors import UserError
from pctool.base.parameters import Restriction, Setting, Value
from pctool.contest.config.plan import PlanEntry
from pctool.contest.folders import visible_entries
from pctool.contest.groups import load_groups
from pctool.execution.engine.calls import read_blob, store_blob
from pctool.execution.jobs import Blob, Call
from pctool.execution.languages.programs import is_program
from pctool.fuzz.budget import within
from pctool.fuzz.entries import Entry, Scale
from pctool.fuzz.inference import inferred_spec
from pctool.fuzz.sources.dictionary import Dictionary, dictionary_of
from pctool.fuzz.sources.mutation import Brood, accepted, hatch, solve
from pctool.fuzz.sources.recipes import SEEDS, Knobs, Recipe, Shape, Source
from pctool.inputs.collisions import Hash, planted
from pctool.inputs.generate import default_plan, parameter_names
from pctool.inputs.generate.plan.default import DefaultTest
from pctool.inputs.mutate.inputs import mutate_input
from pctool.inputs.seams import broken_at_seams
from pctool.inputs.shapes.grow import grow
from pctool.jury.generators import Draft, Generator, derive, generator_for, make
from pctool.jury.workspace import Workspace
from pctool.spec.parse.parser import parse_spec
from pctool.spec.syntax.tree import Spec
from pctool.spec.validate.validator import validate

_SIZE, _CASE_SIZE, _SPAN, _VARIETY = "input/size", "cases/size", "input/span", "cases/variety"
_PLAIN, _BALANCE = "input/plain", "input/balance"
_OPTIONS = (_CASE_SIZE, _SPAN, _VARIETY, _BALANCE)  # knobs that work only as restrictions
_UNSCALED = {_SPAN, _CASE_SIZE, "input/peak", "cases/exhaustive"}
_CASES_PER_INPUT = 4  # of tiny ones
_BACKING_OFF = 6
_VALUE = re.compile(rb"-?[\d.]{1,25}|\S")

Order = tuple[Recipe, Generator, Knobs]


class Maker:
    """Given a `planned` generator, it makes only what the lock can replay with that."""

    def __init__(
        self,
        workspace: Workspace,
        tests: Sequence[Entry],
        planned: Generator | None = None,
        seconds_to_infer: float = 10,
    ) -> None:
        self._workspace = workspace
        problem = workspace.problem
        self.is_planned = planned is not None
        self.can_mutate = bool(problem.spec or problem.validators) and planned is None
        self.guide = problem.spec or (
            _inferred_guide(workspace, tests, seconds_to_infer) if self.can_mutate else None
        )
        sources = (
            [Source("plan", planned)]
            if planned
            else [*_derived_sources(workspace, self.guide), *_own_sources(workspace)]
        )
        self.sources = {source.name: source for source in sources}
        self.dictionary = _dictionary(workspace, tests)
        self.failure: Draft | None = None  # the last draft of a planned generator that failed
        self.seconds_per_batch = math.inf  # after which no further input of it is made
        self._ceiling: int | None = None  # the most values in an input of full size
        self._tried: Counter[tuple[str, bool]] = Counter()
        self._worked: Counter[tuple[str, bool]] = Counter()
        self._oversized: Counter[str] = Counter()

    def pick_source(self, rng: Random, size: int | None, group: str | None = None) -> Source | None:
        """Those that fail at this size, or give nothing but large inputs, are seldom picked."""
        sources = [s for s in self.sources.values() if group is None or s.group in (group, None)]
        weights = [
            ((self._worked[s.name, not size] + 1) / (self._tried[s.name, not size] + 1)) ** 2
            * (1 if s.group == group else 0.3)
            for s in sources
        ]
        return rng.choices(sources, weights)[0] if sources else None

    def recipe(
        self, rng: Random, source: Source, size: int | None, fixed: Mapping[str, Value] = {}
    ) -> Recipe:
        # Under a limit, a first size at its top would leave the others no room.
        knobs = source.draw(rng, 0.4) if size else source.draw(rng)
        options = _fixing({_BALANCE: 1, **fixed}) if self._takes_options(source) else {}
        knobs = replace(knobs, restrictions={**knobs.restrictions, **options})
        return Recipe(source.name, knobs, size)

    def small_recipe(self, rng: Random, source: Source) -> Recipe:
        """Few values from a narrow range, and several cases to a file where the format has them."""
        spec, size = source.generator.spec, round(2 ** rng.uniform(2, 7))
        fixed: dict[str, Value] = {}
        if rng.random() < 0.6:
            fixed[_SPAN] = rng.choice((1, 2, 3, 5, 10, 30, 100))
        if not (self._takes_options(source) and spec and spec.cases and rng.random() < 0.7):
            return self.recipe(rng, source, size, fixed)
        fixed |= {_CASE_SIZE: size // 2, _VARIETY: 1}
        recipe = self.recipe(rng, source, size * _CASES_PER_INPUT // 2, fixed)
        tops = dict.fromkeys(sorted(recipe.knobs.sizes), 1.0)
        return replace(recipe, knobs=replace(recipe.knobs, positions=tops))

    def presets(self, rng: Random, size: int | None) -> list[Recipe]:
        """The default plan's tests, or its large ones scaled down to a size."""
        recipes = []
        for source in filter(self._takes_options, self.sources.values()):
            assert source.generator.spec is not None
            for test in _plan_of(source.generator.spec):
                if size is None or not _UNSCALED & test.restrictions.keys():
                    # The knobs answer for plain ones themselves, so that those can be varied later.
                    named = {name: r for name, r in test.restrictions.items() if name != _PLAIN}
                    knobs = source.knobs(rng.randrange(SEEDS), named)
                    plain = replace(knobs, plainness=float(_PLAIN in test.restrictions))
                    recipes.append(Recipe(source.name, plain, size))
        return recipes

    def stay_below(self, given: Blob) -> None:
        """A writer is too slow for this input, so others of its size could be no tests either."""
        size = _values_in(self._workspace.engine.read(given)) // _BACKING_OFF
        if size >= Scale.LARGE:
            self._ceiling = min(size, self._ceiling or size)

    def make(self, recipes: Sequence[Recipe | Shape]) -> list[Entry]:
        recipes = [each if each.size else replace(each, size=self._ceiling) for each in recipes]
        shapes = [each for each in recipes if isinstance(each, Shape)]
        call = Call(
            _grow_all, (self.guide, shapes, self.dictionary.numbers, self.seconds_per_batch)
        )
        blobs = self._workspace.engine.one(call) if shapes and self.guide else []
        grown = [Entry(blob, shape) for blob, shape in zip(blobs, shapes, strict=False) if blob]
        return grown + self._drawn([each for each in recipes if isinstance(each, Recipe)])

    def _drawn(self, recipes: Sequence[Recipe]) -> list[Entry]:
        """Each entry's recipe has its knobs pinned to the values that they got."""
        orders = [(recipe, *self._order(recipe)) for recipe in recipes]
        quick = [o for o in orders if self._takes_options(self.sources[o[0].source])]
        others = [o for o in orders if not self._takes_options(self.sources[o[0].source])]
        made = []
        for (recipe, _, knobs), draft in (*self._derived(quick), *self._generated(others)):
            fits = not draft.failure and (self.is_planned or self._fits(draft.input, recipe.size))
            self._tried[recipe.source, not recipe.size] += 1
            self._worked[recipe.source, not recipe.size] += fits
            self._oversized[recipe.source] += not (fits or draft.failure)
            if fits:
                pinned = self._pinned(recipe, knobs, draft.settings)
                made.append(Entry(draft.input, pinned, draft if self.is_planned else None))
            elif self.is_planned:
                self.failure = draft
        return made

    def _derived(self, orders: Sequence[Order]) -> Iterable[tuple[Order, Draft]]:
        call = Call(_derive_all, (orders, self.dictionary.numbers, self.seconds_per_batch))
        return zip(orders, self._workspace.engine.one(call) if orders else (), strict=False)

    def _generated(self, orders: Sequence[Order]) -> Iterator[tuple[Order, Draft]]:
        drafts = make(self._workspace, [order[1:] for order in orders])
        for order, draft in zip(orders, drafts, strict=True):
            if (edits := order[0].edits) and not draft.failure:
                edited = Call(_edit, (self.guide, draft.input, edits, self.dictionary.numbers))
                draft = replace(draft, input=self._workspace.engine.one(edited))
            yield order, draft

    def usable(self, stored: Sequence[Entry]) -> list[Entry]:
        """Those that the spec still accepts, without recipes whose generator has gone."""
        spec, read = self._workspace.problem.spec, self._workspace.engine.read
        for entry in stored:
            if isinstance(entry.recipe, Recipe) and entry.recipe.source not in self.sources:
                entry.recipe = None
        return [entry for entry in stored if not (spec and validate(spec, read(entry.input)))]

    def mutate(
        self, rng: Random, parents: Sequence[Entry], count: int, scale: Scale
    ) -> list[Entry]:
        """About `count` children, which have no recipe."""
        if not (self.can_mutate and parents):
            return []
        broods = [
            Brood(
                parent.input,
                math.ceil(count / len(parents)),
                rng.randrange(SEEDS),
                rng.choice(parents).input,
                rng.choice(list(parent.operands.values()) or [b""]),
                self._spec_of(parent, rng),
            )
            for parent in parents
        ]
        is_draft = self._workspace.problem.spec is None
        call = Call(
            hatch, (broods, is_draft, self.dictionary, scale.most_bytes, self.seconds_per_batch)
        )
        return [Entry(blob) for blob in self._workspace.engine.one(call)]

    def given(self, inputs: Sequence[bytes]) -> list[Entry | None]:
        """None for each that the spec refuses."""
        blobs = self._workspace.engine.one(Call(accepted, (self._workspace.problem.spec, inputs)))
        return [Entry(blob) if blob else None for blob in blobs]

    def solved(self, rng: Random, parent: Entry, operands: bytes) -> list[Entry]:
        arguments = (self._workspace.problem.spec, parent.input, operands, rng.randrange(SEEDS))
        return [Entry(blob) for blob in self._workspace.engine.one(Call(solve, arguments))]

    def at_seams(self, rng: Random, parents: Sequence[Entry], block: int, each: int) -> list[Entry]:
        engine = self._workspace.engine
        calls = [
            Call(broken_at_seams, (self.guide, engine.read(p.input), block, rng.random(), each))
            for p in parents
        ]
        return [Entry(engine.store(data)) for made in engine.run(calls) for data in made]

    def with_collision(
        self, rng: Random, parents: Sequence[Entry], hashes: Sequence[Hash]
    ) -> list[Entry]:
        engine = self._workspace.engine
        inputs = [engine.read(parent.input) for parent in parents]
        made = engine.one(Call(planted, (self.guide, inputs, hashes, rng.randrange(SEEDS))))
        return [Entry(engine.store(data)) for data in made]

    def _spec_of(self, parent: Entry, rng: Random) -> Spec | None:
        """Often that of one of its groups, so that its children stay there."""
        groups = [source for source in self.sources.values() if source.group in parent.groups]
        return rng.choice([self.guide, *(source.generator.spec for source in groups)])

    def _takes_options(self, source: Source) -> bool:
        return source.is_derived and not self.is_planned

    def _order(self, recipe: Recipe) -> tuple[Generator, Knobs]:
        source, size = self.sources[recipe.source], recipe.size
        if self._takes_options(source):
            restrictions = {**recipe.knobs.restrictions, **_fixing({_SIZE: size} if size else {})}
            generator = replace(source.generator, restrictions=restrictions)
            return generator, replace(recipe.knobs, restrictions=restrictions)
        if size is None:
            return source.generator, recipe.knobs
        # A generator may multiply its sizes, so its cap falls until its inputs fit.
        power = 0.75 if self.is_planned else 1 / min(1 + self._oversized[source.name] / 4, 3)
        cap = max(2, round(size**power))
        return source.generator, replace(recipe.knobs, cap=cap, ceiling=0.04 + math.log2(cap) / 32)

    def _pinned(self, recipe: Recipe, knobs: Knobs, settings: tuple[Setting, ...]) -> Recipe:
        """With each knob as a value that can be varied, not as a restriction."""
        source = self.sources[recipe.source]
        options = {
            name: knobs.restrictions[name] for name in _OPTIONS if name in knobs.restrictions
        }
        free = tuple(s for s in settings if s.parameter.name not in (*_OPTIONS, _SIZE))
        restrictions = {**source.generator.restrictions, **options}
        settled = replace(knobs.settled(free), restrictions=restrictions, cap=None, ceiling=1.0)
        return replace(recipe, knobs=settled)

    def _fits(self, blob: Blob, size: int | None) -> bool:
        most = math.inf if size is None else size * 6 + 50
        if blob.size <= most:
            return True
        return (
            blob.size < 30 * most and len(_VALUE.findall(self._workspace.engine.read(blob))) <= most
        )


def _values_in(data: bytes) -> int:
    """Roughly, and quickly. A long word's letters count too."""
    return max(data.count(b" ") + data.count(b"\n"), len(data) // 20)


def _plan_of(spec: Spec) -> Sequence[DefaultTest]:
    with suppress(UserError):  # its bounds are too large, but smaller inputs can still be drawn
        return default_plan(spec)
    return ()


def _fixing(values: Mapping[str, Value]) -> dict[str, Restriction]:
    return {name: Restriction(choices=(value,)) for name, value in values.items()}


def _derive_all(orders: Sequence[Order], numbers: Sequence[int], seconds: float) -> list[Draft]:
    """For a worker, which makes many small inputs in one call."""
    drafts = []
    for recipe, generator, knobs in within(seconds, orders):
        draft = derive(generator, knobs.choose, knobs.seed)
        if recipe.edits and not draft.failure:
            draft = replace(draft, input=_edit(generator.spec, draft.input, recipe.edits, numbers))
        drafts.append(draft)
    return drafts


def _grow_all(
    spec: Spec, shapes: Sequence[Shape], numbers: Sequence[int], seconds: float
) -> list[Blob | None]:
    grown = (
        (each, grow(spec, each.text.encode(), each.rule, each.size))
        for each in within(seconds, shapes)
    )
    return [
        store_blob(_edited(spec, data, s.edits, numbers)) if data else None for s, data in grown
    ]


def _edit(spec: Spec | None, blob: Blob, seeds: Sequence[int], numbers: Sequence[int]) -> Blob:
    return store_blob(_edited(spec, read_blob(blob), seeds, numbers))


def _edited(spec: Spec | None, data: bytes, seeds: Sequence[int], numbers: Sequence[int]) -> bytes:
    for seed in seeds:
        data = mutate_input(spec, data, seed, constants=numbers) or data
    return data


def _dictionary(workspace: Workspace, tests: Sequence[Entry]) -> Dictionary:
    problem = workspace.problem
    programs = [s.program for s in problem.solutions] + [v.program for v in problem.validators]
    texts = [path.read_bytes() for path in sorted(problem.path.glob("statement*.md"))]
    samples = [entry.input for entry in tests if entry.test and entry.test.kind == "sample"]
    sources = [*(program.files[program.entry] for program in programs), *texts]
    return dictionary_of(sources, [workspace.engine.read(blob) for blob in samples])


def _inferred_guide(workspace: Workspace, tests: Sequence[Entry], seconds: float) -> Spec | None:
    """A guess at the format, as a guide only: the validator programs still judge every input."""
    # Found tests came from the guide, and would only keep it from being recalled.
    given = [e.input for e in tests if not (e.test and e.test.kind == "found")]
    source = inferred_spec(workspace, given or [entry.input for entry in tests], seconds)
    return parse_spec(source, workspace.problem.path / "input.spec.draft") if source else None


def _derived_sources(workspace: Workspace, spec: Spec | None) -> Iterator[Source]:
    specs = {None: spec} | {group.name: group.spec for group in load_groups(workspace.problem)}
    for group, narrowed in specs.items():
        if narrowed:
            with suppress(UserError):  # a spec that it cannot draw from can still guide mutation
                parameter_names(narrowed)
                yield Source(f"derived {group}", Generator({}, narrowed), group)


def _own_sources(workspace: Workspace) -> Iterator[Source]:
    """Each generator as the plan uses it, and with all its parameters free."""
    problem = workspace.problem
    planned = [entry for entry in problem.config.generate or () if entry.generator]
    templated = {entry.generator for entry in planned if entry.args is not None}
    free = [
        PlanEntry(name="harden", generator=path.name, normalize=True)
        for path in visible_entries(problem.path / "generators")
        if is_program(path, problem.languages) and path.name not in templated
    ]
    named = {repr((e.generator, e.args, e.params, e.group)): e for e in (*planned, *free)}
    for name, entry in named.items():
        with suppress(UserError):  # `gen` reports a broken entry; a stray file is no fault
            generator = generator_for(workspace, entry, problem.locate("generate"))
            yield Source(name, generator, entry.group)
