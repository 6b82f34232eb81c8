"""Where pcgen's knobs, named `<structure>/<knob>`, neither narrow values nor add a pattern.

Knobs that any random structure has some value of, such as a tree's depth, have no such place.
"""

from pctool.base.parameters import Parameter, Value
from pctool.search.space import is_ordered

_LEVELS = {
    **dict.fromkeys(("width", "variety", "at", "spread", "giant"), 1.0),
    **dict.fromkeys(("extremes", "defects", "share"), 0.0),
    "skew": 0.5,
}
_CHOICES = ("shape", "kind", "layout", "order", "labels", "listing", "direction", "place")
_OPTIONS = ("uniform", "columns", "random", "shuffled", "tree", "graph")


def neutral_value(parameter: Parameter) -> Value | None:
    knob = _knob(parameter)
    if knob in _CHOICES and parameter.choices:
        return next((option for option in _OPTIONS if option in parameter.choices), None)
    is_level = (parameter.kind, parameter.low, parameter.high) == ("float", 0, 1)
    return _LEVELS.get(knob) if is_level else None


def start_of(axis: Parameter) -> float:
    """The position at which a search first tries a parameter."""
    if _knob(axis) in ("width", "variety"):
        return 1.0  # Halfway, they leave out most values, and so blunt all the other knobs.
    return 0.5 if is_ordered(axis) else 0.0  # People list the plainest choice first.


def _knob(parameter: Parameter) -> str:
    structure, _, knob = parameter.name.rpartition("/")
    return knob if structure else ""
