"""The parameters of the functions, and the types and spans that functions and operators give."""

from collections.abc import Sequence

from pctool.spec.analysis.spans import arithmetic_span, extreme_type, magnitude, number_type
from pctool.spec.syntax.expressions import ArithmeticOp
from pctool.spec.syntax.signature import Signature, meets
from pctool.spec.syntax.types import (
    ANY_LENGTH,
    BOOL,
    Span,
    Type,
    all_joined,
    element_of,
    enclosing,
    is_hashable,
    joined,
    list_of,
    number_kind,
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


def binary_type(op: ArithmeticOp, left: Type, right: Type, whole: bool) -> Type:
    fault = f"can't work out {left} {op} {right}"
    if left.is_number and right.is_number:
        if op == "**" and right.kind == "float":
            remedy = "an exponent must be whole: for a root, raise the other side to a power"
            raise Mistyped(fault, remedy)
        kind = number_type(op, left, right)
        return Type("float", kind.span) if op == "**" and right.span.low < 0 and not whole else kind
    if left.is_number:
        left, right = right, left
    both = joined(left, right)
    fits = both if op == "+" else op == "*" and meets(right, "int")
    if left.kind not in ("str", "list") or not fits:
        remedy = "use len(), sum() or a comprehension to get numbers from a list or a string"
        raise Mistyped(fault, remedy)
    length = arithmetic_span(op, left, right)
    return Type(left.kind, enclosing(max(length.low, 0), max(length.high, 0)), (both or left).items)


def range_type(start: Type, stop: Type, step: Type) -> Type:
    values, gap = start.span | stop.span, arithmetic_span("-", stop, start)
    if step.span.low > 0:
        values = Span(start.span.low, max(stop.span.high - stop.span.bounded, start.span.low))
    length = gap if step.span == Span(1, 1) else Span(0, magnitude(gap))
    return list_of(Type("int", values), length)


def result_type(function: str, args: Sequence[Type]) -> Type:  # noqa: C901
    """Of a function or a predicate, whose arguments already meet their needs."""
    first = args[0]
    match function:
        case "min" | "max" | "gcd":
            return _extreme_type(function, args)
        case "range":
            return range_type(*args)
        case "zip":
            shortest = extreme_type("min", args).span
            return list_of(tuple_of(map(_element, args)), shortest)
        case "sorted":
            return list_of(_element(first), first.span)
        case "set" if not is_hashable(_element(first)):
            raise Mistyped("can't hold lists; distinct() can compare them")
        case "set":
            return Type("set", Span(min(first.span.low, 1), first.span.high), (_element(first),))
        case "len" if first.is_number:
            raise Mistyped("takes a list or a string, not a number")
        case "len":
            return Type("int", first.span)
        case "abs":
            nearest = max(0, first.span.low, -first.span.high)
            return Type(number_kind(first), Span(nearest, magnitude(first.span)))
        case "sum":
            return Type(number_kind(_element(first)), arithmetic_span("*", _element(first), first))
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
    return extreme_type(function, args) if len(args) > 1 and result.is_number else result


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
