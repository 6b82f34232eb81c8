"""The parameters of a function, a predicate or a field's type, and what each must be."""

from dataclasses import dataclass, field
from typing import Any

from pctool.spec.syntax.types import Type, element_of


@dataclass(frozen=True)
class Signature:
    """Each parameter is `name` or `name:need`, where the need is a key of `NEEDS`."""

    parameters: str
    defaults: dict[str, Any] = field(default_factory=dict)
    variadic: bool = False

    @property
    def names(self) -> list[str]:
        return [parameter.partition(":")[0] for parameter in self.parameters.split()]

    @property
    def needs(self) -> list[str]:
        return [parameter.partition(":")[2] for parameter in self.parameters.split()]

    def usage(self, function: str) -> str:
        shown = [f"{n}={self.defaults[n]!r}" if n in self.defaults else n for n in self.names]
        return f"{function}({', '.join(shown + ['...'] * self.variadic)})"


NEEDS = {
    "int": "a whole number",
    "number": "a number",
    "flag": "True or False",
    "str": "a string",
    "items": "a list or a string",
    "ints": "a list of whole numbers",
    "numbers": "a list of numbers",
    "chars": "a string or a list of strings",
    "string": "a string",  # or a list of its characters
    "regex": "a string",  # a constant one, which a predicate gets as a function of a text
}
_KINDS = {
    "int": ("int", "bool"),
    "number": ("int", "bool", "float"),
    "flag": ("bool",),
    "regex": ("str",),
}
# The needs that take a list, and what they need of its items.
LIST_NEEDS = {"items": "", "ints": "int", "numbers": "number", "chars": "str", "string": "str"}


def meets(given: Type, need: str) -> bool:
    if need in LIST_NEEDS:
        element = element_of(given)
        return element is not None and meets(element, LIST_NEEDS[need])
    return not need or given.kind in _KINDS.get(need, (need,))
