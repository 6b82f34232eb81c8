"""How an input was made, in a form that can be varied, and made again at another size."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from random import Random

from pctool.base.parameters import Parameter, Restriction, Setting, Value
from pctool.inputs.generate import size_parameters
from pctool.inputs.generate.draw.settings import PLAIN_LEVELS
from pctool.jury.generators import Generator
from pctool.search.proposal import Proposal
from pctool.search.space import narrow, position_of

SEEDS = 2**31


@dataclass(frozen=True)
class Knobs(Proposal):
    """A proposal that can keep any generator's input small, and whose draws are seldom muddy.

    Faults show on pure structures, so a free parameter often goes to an end of its range.
    """

    cap: int | None = None  # integers stay this near their smallest
    ceiling: float = 1.0  # on the derived generator's size knobs, which run from 0 to 1
    sizes: frozenset[str] = frozenset()  # those knobs, and the size fields themselves
    plainness: float = 0.0  # the share of the derived generator's free knobs that stay plain

    def axis(self, parameter: Parameter) -> Parameter:
        axis = narrow(parameter, self.restrictions.get(parameter.name))
        if axis.kind == "float" and axis.name in self.sizes:
            return replace(axis, high=max(axis.low, min(axis.high, self.ceiling)))
        if axis.kind == "int" and self.cap is not None:
            least = max(axis.low, min(0, axis.high))
            low, high = max(axis.low, least - self.cap), min(axis.high, least + self.cap)
            return replace(axis, low=low, high=high)
        return axis

    def choose(self, parameter: Parameter) -> Value:
        name, axis = parameter.name, self.axis(parameter)
        within = Restriction(axis.low, axis.high, axis.choices, axis.log)
        kept, positions = dict(self.kept), dict(self.positions)
        if name not in kept and name not in positions and self.draw_seed is not None:
            rng = Random(f"{self.draw_seed} {name} lean")
            if rng.random() < self.plainness:
                level = PLAIN_LEVELS.get(name.rpartition("/")[2], 0.5)
                positions[name] = 0.0 if axis.choices else level
            elif not axis.choices and rng.random() < 0.4:
                positions[name] = rng.choice((0.0, 1.0))
        return Proposal(self.seed, {name: within}, kept, positions, self.draw_seed).choose(
            parameter
        )

    def settled(self, settings: tuple[Setting, ...]) -> "Knobs":
        """With all its answers pinned: sizes by their place in the range, so that they scale."""
        kept, positions = {}, {}
        for setting in settings:
            parameter, axis = setting.parameter, self.axis(setting.parameter)
            was_capped = axis != narrow(parameter, self.restrictions.get(parameter.name))
            if not axis.choices and (was_capped or parameter.name in self.sizes):
                positions[parameter.name] = position_of(axis, setting.value)
            else:
                kept[parameter.name] = setting
            # A field outside all loops obeys its `at` only as a restriction; else it is asked for.
            if parameter.name.endswith("/at"):
                positions[parameter.name.removesuffix("/at")] = float(setting.value)
        return replace(self, kept=kept, positions=positions)

    def varied(self, rng: Random) -> "Knobs":
        """With a few parameters drawn again."""
        names = [*self.kept, *self.positions]
        freed = rng.sample(names, min(len(names), rng.choice((1, 1, 2, 3, 5))))
        return replace(
            self,
            kept={name: setting for name, setting in self.kept.items() if name not in freed},
            positions={name: at for name, at in self.positions.items() if name not in freed},
            draw_seed=rng.randrange(SEEDS),
            plainness=min(self.plainness, 0.2),
        )

    def enlarged(self, large: float) -> "Knobs":
        """Sizes that were at least this far along their ranges go to their tops."""
        sizes = self.sizes or self.positions
        tops = {name: 1.0 for name, at in self.positions.items() if name in sizes and at >= large}
        # These keep an input small.
        free = {name: r for name, r in self.restrictions.items() if name != "cases/size"}
        return replace(self, restrictions=free, positions={**self.positions, **tops})


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    generator: Generator
    group: str | None = None

    @property
    def is_derived(self) -> bool:
        return self.generator.program is None

    def knobs(self, seed: int, restrictions: Mapping[str, Restriction]) -> Knobs:
        spec = self.generator.spec
        labels = size_parameters(spec) if spec and self.is_derived else frozenset()
        sizes = frozenset(name + knob for name in labels if "/" not in name for knob in ("", "/at"))
        return Knobs(seed, restrictions, draw_seed=seed, sizes=sizes)

    def draw(self, rng: Random, at_top: float = 0.85) -> Knobs:
        """A random proposal that leans to few cases, and has that share of sizes at their tops."""
        seed, spec = rng.randrange(SEEDS), self.generator.spec
        knobs = self.knobs(seed, self.generator.restrictions)
        count = spec.cases.loop.count if spec and spec.cases else None
        positions = {}
        for name in sorted(knobs.sizes):
            if name in (count.names if count else {"cases"}):
                positions[name] = rng.choice((0.0, 0.0, 0.2, 0.5, 1.0))
            else:
                positions[name] = 1.0 if rng.random() < at_top else rng.uniform(0.3, 1)
        plainness = rng.choice((0.0, 0.3, 0.6)) if self.is_derived else 0.0
        return replace(knobs, positions=positions, plainness=plainness)


@dataclass(frozen=True)
class Shape:
    """A small input, and the rule by which `inputs.shapes` grows it."""

    text: str
    rule: int
    size: int | None
    edits: tuple[int, ...] = ()

    def resized(self, size: int | None, _: Random) -> "Shape":
        return replace(self, size=size)


@dataclass(frozen=True)
class Recipe:
    source: str
    knobs: Knobs
    size: int | None  # about the most values in the input; None for no limit but the spec's
    edits: tuple[int, ...] = ()  # the seeds of mutations, which mean the same at any size

    def resized(self, size: int | None, rng: Random) -> "Recipe":
        return replace(self, knobs=self.knobs.enlarged(rng.choice((0.25, 0.25, 0.9))), size=size)
