"""A test for each bound of the spec, and of each group's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from pctool.contest.groups import load_groups
from pctool.jury.validation import over_inputs
from pctool.jury.workspace import Workspace
from pctool.spec.analysis.bounds import Bound, all_bounds, reached_bounds
from pctool.spec.syntax.tree import Spec
from pctool.workflows.harden.keeping import Keeper, Merit
from pctool.workflows.harden.making import Maker
from pctool.workflows.harden.recipes import Recipe
from pctool.workflows.harden.specimens import Specimen

_TRIES = 8  # for one bound

Aim = tuple[str | None, Bound]  # with the group whose bound it is


class Bounds:
    def __init__(self, workspace: Workspace, keeper: Keeper) -> None:
        self._workspace = workspace
        self._keeper = keeper
        specs = {None: workspace.problem.spec} | {
            g.name: g.spec for g in load_groups(workspace.problem)
        }
        self._specs: dict[str | None, Spec] = {name: spec for name, spec in specs.items() if spec}
        common = all_bounds(workspace.problem.spec) if workspace.problem.spec else ()
        self.unreached: list[Aim] = [
            (group, bound)
            for group, spec in self._specs.items()
            for bound in all_bounds(spec)
            if group is None or bound.label not in {each.label for each in common}
        ]
        self._tries: Counter[Aim] = Counter()

    @property
    def worth_trying(self) -> list[Aim]:
        return [aim for aim in self.unreached if self._tries[aim] < _TRIES]

    def survey(self, tests: Sequence[Specimen]) -> None:
        """A found test gets the credit for a bound only if no other reaches it."""
        for found in (False, True):
            own = [s for s in tests if found == (s.test is not None and s.test.kind == "found")]
            pending = sorted(own, key=lambda specimen: specimen.input.size)
            # The two ends reach most bounds, and a large input is slow to read.
            while pending and self.unreached:
                self.consider(list(dict.fromkeys([*pending[:4], *pending[-2:]])))
                pending = pending[4:-2]

    def consider(self, specimens: Sequence[Specimen]) -> None:
        for group in dict.fromkeys(group for group, _ in self.unreached):
            inputs = [specimen.input for specimen in specimens]
            reached = over_inputs(
                self._workspace, "bounds", reached_bounds, self._specs[group], inputs
            )
            for specimen, bounds in sorted(
                zip(specimens, reached, strict=True), key=lambda p: -len(p[1])
            ):
                self._claim(
                    specimen, [a for a in self.unreached if a[0] == group and a[1] in bounds]
                )

    def recipes(self, maker: Maker, rng: Random) -> list[Recipe]:
        """Two tries at one bound: its field at each end, with the other sizes small or large."""
        aim = min(self.worth_trying, key=self._tries.__getitem__)
        self._tries[aim] += 1
        group, bound = aim
        source = maker.pick_source(None, group)
        if source is None:
            return []
        name, _, value = bound.label.partition(" = ")
        recipes = []
        for end in (0.0, 1.0):
            pinned = (
                {name: int(value)}
                if source.is_derived and value.lstrip("-").isdecimal() and bound.field
                else {}
            )
            recipe = maker.recipe(source, None, pinned if self._tries[aim] % 2 else {})
            sizes = {
                size: rng.choice((end, end, 1 - end)) for size in sorted(recipe.proposal.sizes)
            }
            positions = sizes | {name: end, f"{name}/at": end}
            recipes.append(replace(recipe, proposal=replace(recipe.proposal, positions=positions)))
        return recipes

    def _claim(self, specimen: Specimen, aims: Sequence[Aim]) -> None:
        if not aims:
            return
        labels = ", ".join(describe(aim) for aim in aims)
        title = aims[0][1].label.replace("-", " minus ")
        if test := self._keeper.adopt(specimen, Merit.BOUND, title, f"reaches {labels}"):
            for aim in aims:
                self.unreached.remove(aim)
                self._keeper.credit(Merit.BOUND, aim, test)


def describe(aim: Aim) -> str:
    group, bound = aim
    return f"{bound.label} in group {group}" if group else bound.label
