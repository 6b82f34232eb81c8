"""A test for each bound of the spec, and of each group's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from pctool.contest.groups import load_groups
from pctool.fuzz.entries import Entry
from pctool.fuzz.sources.maker import Maker
from pctool.fuzz.sources.recipes import Recipe
from pctool.fuzz.suite.found import FoundTests, Merit
from pctool.jury.validation import over_inputs
from pctool.jury.workspace import Workspace
from pctool.spec.analysis.bounds import Bound, all_bounds, reached_bounds
from pctool.spec.syntax.tree import Spec

_TRIES = 8  # for one bound

Aim = tuple[str | None, Bound]  # with the group whose bound it is


class Bounds:
    def __init__(self, workspace: Workspace, found: FoundTests) -> None:
        self._workspace = workspace
        self._found = found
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
        # A found test gets the credit for a bound only if no other reaches it.
        by_size = sorted(found.entries(), key=lambda test: test.input.size)
        self._unsurveyed = [
            [test for test in by_size if is_found == (test.test and test.test.kind == "found")]
            for is_found in (False, True)
        ]

    @property
    def is_surveyed(self) -> bool:
        return not (self.unreached and any(self._unsurveyed))

    @property
    def worth_trying(self) -> list[Aim]:
        return [aim for aim in self.unreached if self._tries[aim] < _TRIES and self.is_surveyed]

    def survey(self) -> None:
        """Look at a few tests. The two ends reach most bounds, and a large one is slow to read."""
        pending = next(filter(None, self._unsurveyed), [])
        self.consider(list(dict.fromkeys([*pending[:4], *pending[-1:]])))
        pending[:] = pending[4:-1]

    def consider(self, entries: Sequence[Entry]) -> None:
        for group in dict.fromkeys(group for group, _ in self.unreached):
            inputs = [entry.input for entry in entries]
            reached = over_inputs(
                self._workspace, "bounds", reached_bounds, self._specs[group], inputs
            )
            for entry, bounds in sorted(
                zip(entries, reached, strict=True), key=lambda p: -len(p[1])
            ):
                self._claim(entry, [a for a in self.unreached if a[0] == group and a[1] in bounds])

    def recipes(self, maker: Maker, rng: Random) -> list[Recipe]:
        """Two tries at one bound: its field at each end, with the other sizes small or large."""
        aim = min(self.worth_trying or self._tries, key=self._tries.__getitem__)
        self._tries[aim] += 1
        group, bound = aim
        source = maker.pick_source(rng, None, group)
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
            recipe = maker.recipe(rng, source, None, pinned if self._tries[aim] % 2 else {})
            sizes = {size: rng.choice((end, end, 1 - end)) for size in sorted(recipe.knobs.sizes)}
            positions = sizes | {name: end, f"{name}/at": end}
            recipes.append(replace(recipe, knobs=replace(recipe.knobs, positions=positions)))
        return recipes

    def _claim(self, entry: Entry, aims: Sequence[Aim]) -> None:
        if not aims:
            return
        labels = ", ".join(describe(aim) for aim in aims)
        title = aims[0][1].label.replace("-", " minus ")
        if test := self._found.adopt(entry, Merit.BOUND, title, f"reaches {labels}"):
            self.unreached = [aim for aim in self.unreached if aim not in aims]
            for aim in aims:
                self._found.credit(Merit.BOUND, aim, test)


def describe(aim: Aim) -> str:
    group, bound = aim
    return f"{bound.label} in group {group}" if group else bound.label
