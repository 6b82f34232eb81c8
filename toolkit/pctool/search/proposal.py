"""One trial's answers to whatever a program asks, including what it has never asked before."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

from pctool.base.parameters import Parameter, Restriction, Setting, Value
from pctool.search.space import admitted, is_ordered, narrow, random_value, value_at

Restrictions = Mapping[str, Restriction]


@dataclass(frozen=True)
class Proposal:
    seed: int
    restrictions: Restrictions = field(default_factory=dict)
    kept: Mapping[str, Setting] = field(default_factory=dict)  # exact values
    positions: Mapping[str, float] = field(default_factory=dict)  # along the range, 0..1
    draw_seed: int | None = None  # for all other parameters; None takes their middles

    def choose(self, parameter: Parameter) -> Value:
        """A value within the parameter's bounds and its restriction, else a UserError."""
        name = parameter.name
        axis = narrow(parameter, self.restrictions.get(name))
        kept = self.kept.get(name)
        # When the bounds have moved, the position says more than the old value does.
        if kept and (
            kept.parameter == parameter or parameter.choices or name not in self.positions
        ):
            value = admitted(axis, kept.value)
            if value is not None:
                return value
        if name in self.positions:
            return value_at(axis, self.positions[name])
        if self.draw_seed is None:
            # Named choices have no middle, and people list the plainest first.
            return value_at(axis, 0.5 if is_ordered(axis) else 0.0)
        return random_value(axis, random.Random(f"{self.draw_seed} {name}"))


def draw(seed: int, restrictions: Restrictions) -> Proposal:
    """A plain random draw. Each parameter has its own stream, so adding one moves no other."""
    return Proposal(seed, dict(restrictions), draw_seed=seed)
