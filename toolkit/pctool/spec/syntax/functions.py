"""The functions of the expression language: their parameters and their result types."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pctool.spec.analysis.spans import (
    ANY_LENGTH,
    all_joined,
    arithmetic_span,
    element_of,
    enclosing,
    joined,
    list_of,
    magnitude,
)
from pctool.spec.syntax.expressions import BOOL, Span, Type


class Mistyped(Exception):
    """The arguments do not suit the function; the text says what would."""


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
    "chars": "a string",
}
_EDGES = "n:int u:ints v:ints"
_FROM_ONE = {"start": 1}
FUNCTIONS = {
    "len": Signature("a"),
    "sum": Signature("a:numbers"),
    "min": Signature("a", variadic=True),
    "max": Signature("a", variadic=True),
    "abs": Signature("x:number"),
    "all": Signature("a:numbers"),
    "any": Signature("a:numbers"),
    "zip": Signature("a:items", variadic=True),
    "range": Signature("stop:int", variadic=True),
    "set": Signature("a:items"),
    "sorted": Signature("a:items reverse:flag", {"reverse": False}),
    "gcd": Signature("a", variadic=True),
    "is_prime": Signature("x:int"),
    "distinct": Signature("a:items", variadic=True),
    "increasing": Signature("a:items"),
    "nondecreasing": Signature("a:items"),
    "permutation": Signature("a:ints start:int", _FROM_ONE),
    "count": Signature("s:items x"),
    "matches": Signature("s:chars regex:str"),
    "balanced": Signature("s:chars"),
    "tree": Signature(f"{_EDGES} root:int start:int", {"root": None, **_FROM_ONE}),
    "connected": Signature(f"{_EDGES} start:int", _FROM_ONE),
    "simple": Signature("u:ints v:ints directed:flag start:int", {"directed": False, **_FROM_ONE}),
    "dag": Signature(f"{_EDGES} start:int", _FROM_ONE),
    "bipartite": Signature(f"{_EDGES} start:int", _FROM_ONE),
    "reachable": Signature(
        f"{_EDGES} s:int t:int directed:flag start:int", {"directed": False, **_FROM_ONE}
    ),
    "convex": Signature("x:numbers y:numbers"),
    "simple_polygon": Signature("x:numbers y:numbers"),
}


def meets(given: Type, need: str) -> bool:
    if need in ("items", "ints", "numbers", "chars"):
        element = element_of(given)
        inner = {"items": "", "ints": "int", "numbers": "number", "chars": "str"}[need]
        return element is not None and meets(element, inner)
    kinds = {"int": ("int", "bool"), "number": ("int", "bool", "float"), "flag": ("bool",)}
    return not need or given.kind in kinds.get(need, (need,))


def is_hashable(kind: Type) -> bool:
    return kind.kind not in ("list", "set") and all(map(is_hashable, kind.items))


def range_length(start: Type, stop: Type, step: Type) -> Span:
    gap = arithmetic_span("-", stop, start)
    return gap if step.span == Span(1, 1) else Span(0, magnitude(gap))


def result_type(function: str, args: Sequence[Type]) -> Type:
    """The arguments already meet their needs."""
    first = args[0]
    if function in ("min", "max", "gcd"):
        return _extreme_type(function, args)
    if function in ("zip", "set", "sorted", "range"):
        return _collection_type(function, args)
    if function == "len":
        if first.is_number:
            raise Mistyped("takes a list or a string, not a number")
        return Type("int", first.span)
    if function == "abs":
        nearest = max(0, first.span.low, -first.span.high)
        return Type(_number_kind(first), Span(nearest, magnitude(first.span)))
    if function == "sum":
        element = _element(first)
        return Type(_number_kind(element), arithmetic_span("*", element, first))
    if function == "matches" and _element(first).span.high > 1:
        raise Mistyped("takes one string: for each of several, use all(... for x in a)")
    if function == "count":
        return Type("int", _count_span(first, args[1]))
    return BOOL


def _number_kind(number: Type) -> Any:
    return "float" if number.kind == "float" else "int"


def _element(container: Type) -> Type:
    element = element_of(container)
    if element is None:
        raise Mistyped(f"takes one list or several values, not one {container}")
    return element


def _extreme_type(function: str, args: Sequence[Type]) -> Type:
    result = _element(args[0]) if len(args) == 1 else all_joined(args)
    if result is None:
        raise Mistyped(f"can't compare {' with '.join(map(str, args))}")
    if function == "gcd":
        if not meets(result, "int"):
            raise Mistyped(f"takes whole numbers, not {result}")
        return Type("int", Span(0, magnitude(result.span)))
    if len(args) == 1 or not result.is_number:
        return result
    pick = min if function == "min" else max
    return Type(result.kind, Span(pick(a.span.low for a in args), pick(a.span.high for a in args)))


def _collection_type(function: str, args: Sequence[Type]) -> Type:
    if function == "range":
        start, stop, step = args
        top = stop.span.high - (step.span.low > 0 and stop.span.bounded)
        values = start.span | (Span(start.span.low, top) if step.span.low > 0 else stop.span)
        if step.span.low > 0:
            values = Span(values.low, max(top, values.low))
        return list_of(Type("int", values), range_length(start, stop, step))
    element = _element(args[0])
    if function == "zip":
        row = Type("tuple", Span(len(args), len(args)), tuple(map(_element, args)))
        return list_of(row, Span(min(a.span.low for a in args), min(a.span.high for a in args)))
    if function == "sorted":
        return list_of(element, args[0].span)
    if not is_hashable(element):
        raise Mistyped("can't hold lists; distinct() can compare them")
    return Type("set", Span(min(args[0].span.low, 1), args[0].span.high), (element,))


def _count_span(container: Type, wanted: Type) -> Span:
    element = element_of(container)
    if element is None or (not wanted.is_number and wanted.kind != "str"):
        if element is None or joined(element, wanted) is None:
            raise Mistyped(f"can't find a {wanted} in a {container}")
        return Span(0, container.span.high)
    if container.kind == "str" and wanted.kind == "str":
        return enclosing(0, container.span.high + (wanted.span.low == 0))
    each = 1 if element.is_number and wanted.is_number else None
    if container.kind == "str" and each is None:
        raise Mistyped(f"can't find a {wanted} in a string")
    each = each or max(_count_span(element, wanted).high, 1)
    return enclosing(0, each * container.span.high) if container.span.bounded else ANY_LENGTH
