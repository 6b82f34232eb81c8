"""New inputs, from the derived generator, the setter's own, and mutation."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from pctool.base.errors import UserError
from pctool.base.parameters import Restriction, Setting, Value
from pctool.contest.folders import visible_entries
from pctool.contest.groups import load_groups
from pctool.contest.plan import PlanEntry
from pctool.contest.solutions import Solution
from pctool.execution.engine.calls import read_blob, store_blob
from pctool.execution.instrument.mutants.constants import constants_in
from pctool.execution.jobs import Blob, Call
from pctool.execution.languages.programs import is_program
from pctool.inputs.generate import default_plan, parameter_names
from pctool.inputs.mutate.inputs import mutate_input
from pctool.jury.generators import Generator, generator_for, make
from pctool.jury.validation import invalidities
from pctool.jury.workspace import Workspace
from pctool.search.proposal import Proposal
from pctool.spec.infer.draft import draft_spec
from pctool.spec.parse.parser import parse_spec
from pctool.spec.syntax.tree import Spec
from pctool.workflows.harden.recipes import SEEDS, Lean, Recipe, Source
from pctool.workflows.harden.specimens import Specimen, grouped

_SIZE, _CASE_SIZE, _SPAN, _VARIETY = "input/size", "cases/size", "input/span", "cases/variety"
_PLAIN, _BALANCE = "input/plain", "input/balance"
_OPTIONS = (_CASE_SIZE, _SPAN, _VARIETY, _BALANCE)  # knobs that work only as restrictions
_UNSCALED = {_SPAN, _CASE_SIZE, "input/peak", "cases/exhaustive"}
_CASES_PER_INPUT = 25  # of tiny ones
_BYTES_PER_CALL = 4_000  # small inputs are mutated many to a call
_MOST_BYTES_TO_DRAFT_FROM = 2_000_000
_VALUE = re.compile(rb"-?[\d.]{1,25}|\S")

Order = tuple[Spec | None, Blob, tuple[int, ...], tuple[Blob, ...]]


class Maker:
    def __init__(self, workspace: Workspace, rng: Random, tests: Sequence[Specimen]) -> None:
        self._workspace = workspace
        self._rng = rng
        problem = workspace.problem
        self._guide = problem.spec or _drafted_spec(workspace, tests)
        self.sources = [*_derived_sources(workspace, self._guide), *_own_sources(workspace)]
        self.can_mutate = bool(problem.spec or problem.validators)
        self._constants = _constants_of(problem.solutions)
        self._tried: Counter[tuple[Source, bool]] = Counter()
        self._worked: Counter[tuple[Source, bool]] = Counter()
        self._oversized: Counter[Source] = Counter()

    def pick_source(self, size: int | None, group: str | None = None) -> Source | None:
        """Those that fail at this size, or give nothing but large inputs, are seldom picked."""
        sources = [s for s in self.sources if group is None or s.group in (group, None)]
        weights = [
            ((self._worked[s, size is None] + 1) / (self._tried[s, size is None] + 1)) ** 2
            * (1 if s.group == group else 0.3)
            for s in sources
        ]
        return self._rng.choices(sources, weights)[0] if sources else None

    def recipe(
        self, source: Source, size: int | None, fixed: Mapping[str, Value] | None = None
    ) -> Recipe:
        # Under a limit, a first size at its top would leave the others no room.
        proposal = source.draw(self._rng, 0.4) if size else source.draw(self._rng)
        fixed = {_BALANCE: 1, **(fixed or {})} if source.is_derived else {}
        restrictions = {**proposal.restrictions, **_fixing(fixed)}
        proposal = replace(proposal, restrictions=restrictions, cap=self.cap(source, size))
        return Recipe(source, proposal, size)

    def cap(self, source: Source, size: int | None) -> int | None:
        """A setter's generator may multiply its sizes, so its cap falls until its inputs fit."""
        if size is None or source.is_derived:
            return None
        return max(2, round(size ** (1 / min(1 + self._oversized[source] / 4, 3))))

    def small_recipe(self, source: Source) -> Recipe:
        """Few values from a narrow range, and many cases to a file where the format has them."""
        rng, spec = self._rng, source.generator.spec
        size = round(2 ** rng.uniform(2, 7.5))
        fixed: dict[str, Value] = {}
        if source.is_derived and rng.random() < 0.6:
            fixed[_SPAN] = rng.choice((1, 2, 3, 5, 10, 30, 100))
        if source.is_derived and spec and spec.cases and rng.random() < 0.8:
            fixed |= {_CASE_SIZE: size // 2, _VARIETY: 1}
            size *= _CASES_PER_INPUT // 2
        recipe = self.recipe(source, size, fixed)
        return (
            replace(
                recipe,
                proposal=replace(
                    recipe.proposal, positions=dict.fromkeys(recipe.proposal.sizes, 1.0)
                ),
            )
            if _CASE_SIZE in fixed
            else recipe
        )

    def presets(self, size: int, group: str | None) -> list[Recipe]:
        """The default plan's large tests, scaled down."""
        recipes = []
        for source in (s for s in self.sources if s.is_derived and s.group == group):
            assert source.generator.spec is not None
            for test in default_plan(source.generator.spec):
                if not _UNSCALED & test.restrictions.keys():
                    recipes.append(self._preset(source, test.restrictions, size))
        return recipes

    def _preset(self, source: Source, restrictions: Mapping[str, Restriction], size: int) -> Recipe:
        seed = self._rng.randrange(SEEDS)
        # The proposal answers for plain knobs itself, so that they can be varied later.
        knobs = {name: knob for name, knob in restrictions.items() if name != _PLAIN}
        proposal = source.lean(Proposal(seed, knobs, draw_seed=seed))
        return Recipe(source, replace(proposal, plainness=float(_PLAIN in restrictions)), size)

    def make(self, recipes: Sequence[Recipe]) -> list[Specimen | None]:
        """Each specimen's recipe has its parameters pinned to the values that they got."""
        drafts = make(self._workspace, [_order(recipe) for recipe in recipes])
        made: list[Specimen | None] = []
        for recipe, draft in zip(recipes, drafts, strict=True):
            source = recipe.source
            fits = not draft.failure and self._fits(draft.input, recipe.size, 6)
            self._tried[source, recipe.size is None] += 1
            self._worked[source, recipe.size is None] += fits
            self._oversized[source] += not (fits or draft.failure)
            pinned = _pinned(recipe, draft.settings)
            made.append(Specimen(draft.input, pinned, settings=draft.settings) if fits else None)
        pending = [(i, s) for i, s in enumerate(made) if s and recipes[i].mutations]
        mutated = self.mutate([(specimen, recipes[i].mutations) for i, specimen in pending])
        for (index, _), specimen in zip(pending, mutated, strict=True):
            made[index] = specimen
        grouped(self._workspace, [specimen for specimen in made if specimen])
        return made

    def seeds(self, count: int) -> tuple[int, ...]:
        return tuple(self._rng.randrange(SEEDS) for _ in range(count))

    def mutate(
        self,
        parents: Sequence[tuple[Specimen, tuple[int, ...]]],
        others: Sequence[Specimen] = (),
        aimed_at: Sequence[Solution] = (),
    ) -> list[Specimen | None]:
        """Each parent after the mutations with these seeds.

        They splice from `others`, and use the numbers in the sources that they are `aimed_at`.
        With either, a child has no recipe.
        """
        if not self.can_mutate:
            return [None] * len(parents)
        workspace, rng = self._workspace, self._rng
        orders: list[Order] = [
            (
                self._spec_for(parent, seeds),
                parent.input,
                seeds,
                (rng.choice(others).input,) if others else (),
            )
            for parent, seeds in parents
        ]
        constants = _constants_of(aimed_at) or self._constants
        calls = [Call(_mutate, (chunk, constants)) for chunk in _chunks(orders)]
        blobs = [blob for results in workspace.engine.run(calls) for blob in results]
        made = [blob for blob in blobs if blob]
        faults = (
            invalidities(workspace, made) if workspace.problem.validators else [None] * len(made)
        )
        valid = {blob for blob, fault in zip(made, faults, strict=True) if not fault}
        children: list[Specimen | None] = []
        for (parent, seeds), blob in zip(parents, blobs, strict=True):
            recipe = None if others or aimed_at else parent.recipe
            recipe = recipe and replace(recipe, mutations=recipe.mutations + seeds)
            fits = blob in valid and self._fits(blob, recipe.size if recipe else None, 1.3)
            children.append(Specimen(blob, recipe) if blob and fits else None)
        grouped(workspace, [child for child in children if child])
        return children

    def _spec_for(self, parent: Specimen, seeds: tuple[int, ...]) -> Spec | None:
        if self._workspace.problem.spec is None and seeds[0] % 2:
            return None  # a drafted spec may be too narrow, so tokens get their turn
        return (parent.recipe and parent.recipe.source.generator.spec) or self._guide

    def _fits(self, blob: Blob, size: int | None, slack: float) -> bool:
        if size is None or blob.size <= size * slack:
            return True
        most = size * slack + 50
        return (
            blob.size < 30 * most and len(_VALUE.findall(self._workspace.engine.read(blob))) <= most
        )


def _constants_of(solutions: Sequence[Solution]) -> tuple[int, ...]:
    found = (constants_in(solution.program.source.encode()) for solution in solutions)
    return tuple(sorted(set[int]().union(*found)))


def _fixing(values: Mapping[str, Value]) -> dict[str, Restriction]:
    return {name: Restriction(choices=(value,)) for name, value in values.items()}


def _pinned(recipe: Recipe, settings: tuple[Setting, ...]) -> Recipe:
    """Before its mutations, with each knob as a value that can be varied, not as a restriction."""
    given = recipe.proposal.restrictions
    options = {name: given[name] for name in _OPTIONS if name in given}
    restrictions = {**recipe.source.generator.restrictions, **options}
    knobs = tuple(s for s in settings if s.parameter.name not in (*_OPTIONS, _SIZE))
    proposal = replace(recipe.proposal.settled(knobs), restrictions=restrictions)
    return replace(recipe, proposal=proposal, mutations=())


def _order(recipe: Recipe) -> tuple[Generator, Lean]:
    generator, proposal = recipe.source.generator, recipe.proposal
    if not recipe.source.is_derived:
        return generator, proposal
    restrictions = {**proposal.restrictions, **_fixing({_SIZE: recipe.size} if recipe.size else {})}
    return replace(generator, restrictions=restrictions), replace(
        proposal, restrictions=restrictions
    )


def _chunks(orders: Sequence[Order]) -> Iterator[list[Order]]:
    chunk: list[Order] = []
    for order in orders:
        chunk.append(order)
        if sum(blob.size + 300 for _, blob, _, _ in chunk) >= _BYTES_PER_CALL:
            yield chunk
            chunk = []
    if chunk:
        yield chunk


def _mutate(orders: Sequence[Order], constants: Sequence[int]) -> list[Blob | None]:
    results: list[Blob | None] = []
    for spec, blob, seeds, others in orders:
        data = original = read_blob(blob)
        donors = [read_blob(other) for other in others]
        for seed in seeds:
            data = mutate_input(spec, data, seed, constants=constants, others=donors) or data
        results.append(None if data == original else store_blob(data))
    return results


def _drafted_spec(workspace: Workspace, tests: Sequence[Specimen]) -> Spec | None:
    """A guess at the format, as a guide only: the validator programs still judge every input."""
    if not workspace.problem.validators:
        return None
    inputs, room = [], _MOST_BYTES_TO_DRAFT_FROM
    for test in sorted(tests, key=lambda specimen: specimen.input.size):
        if (room := room - test.input.size) > 0:
            inputs.append(workspace.engine.read(test.input))
    source = draft_spec(inputs) if inputs else None
    return parse_spec(source, workspace.problem.path / "input.spec.draft") if source else None


def _derived_sources(workspace: Workspace, spec: Spec | None) -> Iterator[Source]:
    specs = {None: spec} | {group.name: group.spec for group in load_groups(workspace.problem)}
    for group, narrowed in specs.items():
        if narrowed:
            with suppress(UserError):  # a spec that it cannot draw from can still guide mutation
                parameter_names(narrowed)
                yield Source(Generator({}, narrowed), group)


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
    seen = set()
    for entry in (*planned, *free):
        key = repr((entry.generator, entry.args, entry.params, entry.group))
        if key not in seen:
            seen.add(key)
            with suppress(UserError):  # `gen` reports a broken entry; a stray file is no fault
                yield Source(
                    generator_for(workspace, entry, problem.locate("generate")), entry.group
                )
