"""The functions of the expression language: their parameters and their result types."""

from collections.abc import Sequence

from pctool.spec.analysis.spans import arithmetic_span, extreme_type, magnitude
from pctool.spec.syntax.signature import Signature, meets
from pctool.spec.syntax.types import (
    ANY_LENGTH,
    BOOL,
    Kind,
    Span,
    Type,
    all_joined,
    element_of,
    enclosing,
    is_hashable,
    joined,
    list_of,
    tuple_of,
)


class Mistyped(Exception):
    """An operation does not suit its operands. The type checker adds the place."""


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
    "count": Signature("s:items x"),
    "index": Signature("a:items x"),
    "int": Signature("s:str"),
}


def range_length(start: Type, stop: Type, step: Type) -> Span:
    gap = arithmetic_span("-", stop, start)
    return gap if step.span == Span(1, 1) else Span(0, magnitude(gap))


def result_type(function: str, args: Sequence[Type]) -> Type:
    """Of a function or a predicate, whose arguments already meet their needs."""
    first = args[0]
    match function:
        case "min" | "max" | "gcd":
            return _extreme_type(function, args)
        case "zip" | "set" | "sorted" | "range":
            return _collection_type(function, args)
        case "len" if first.is_number:
            raise Mistyped("takes a list or a string, not a number")
        case "len":
            return Type("int", first.span)
        case "abs":
            nearest = max(0, first.span.low, -first.span.high)
            return Type(_number_kind(first), Span(nearest, magnitude(first.span)))
        case "sum":
            return Type(_number_kind(_element(first)), arithmetic_span("*", _element(first), first))
        case "count":
            return Type("int", _count_span(first, args[1]))
        case "index" if first.kind == "set" or not joined(_element(first), args[1]):
            raise Mistyped(f"can't find the place of a {args[1]} in a {first}")
        case "index":
            return Type("int", Span(0, first.span.high))
        case "int":
            most = 10 ** min(first.span.high, 301) - 1
            return Type("int", enclosing(-(most // 10), most))
    return BOOL


def _number_kind(number: Type) -> Kind:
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
    return extreme_type(function, list(args))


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
        row = tuple_of(map(_element, args))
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
