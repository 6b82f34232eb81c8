"""One trial's answers to whatever a program asks, including what it has never asked before."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pctool.base.parameters import Parameter, Restriction, Setting, Value
from pctool.search.neutral import neutral_value, start_of
from pctool.search.space import admitted, narrow, random_value, value_at

Restrictions = Mapping[str, Restriction]
_PATTERNED_SHARE = 0.25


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
            return value_at(axis, start_of(axis))
        return random_value(axis, random.Random(f"{self.draw_seed} {name}"))


@dataclass(frozen=True)
class _Ordinary(Proposal):
    """Numbers are uniform over their whole ranges, and pcgen's knobs add no pattern."""

    def choose(self, parameter: Parameter) -> Value:
        if parameter.name not in self.restrictions and parameter.name not in self.kept:
            neutral = neutral_value(parameter)
            if neutral is not None:
                return neutral
        return super().choose(replace(parameter, log=False))


def draw(seed: int, restrictions: Restrictions) -> Proposal:
    """A test with no goal: mostly an ordinary random one, now and then any shape at all.

    Each parameter has its own stream, so adding one moves no other.
    """
    # A plan that names `input/plain` has said for itself what its free knobs do.
    is_free = "input/plain" in restrictions or random.Random(seed).random() < _PATTERNED_SHARE
    return (Proposal if is_free else _Ordinary)(seed, dict(restrictions), draw_seed=seed)
