"""Counts and conditions in the built-in types of C++ and Java, wherever those are exact.

Each rule gives None for what it can't do exactly, which then goes to the starter's `Value` class.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, cast

from pctool.rendering.starters.code import (
    AND,
    ATOM,
    COMPARISON,
    OR,
    PRODUCT,
    SUM,
    UNARY,
    Code,
    short_decimal,
)
from pctool.rendering.starters.shapes import BOOL, CHAR, FLOAT, INT, LONG, STR, widest
from pctool.rendering.starters.typed.dialects import Dialect
from pctool.spec.syntax.expressions import (
    Arithmetic,
    Call,
    Compare,
    Constant,
    Contains,
    Expr,
    Index,
    Unary,
    children,
    number,
)


def constant(dialect: Dialect, value: Any) -> Code | None:
    if isinstance(value, bool):
        return Code(str(value).lower(), BOOL)
    if isinstance(value, str):
        return Code(dialect.string(value), STR)
    if not isinstance(value, int | Fraction):
        return None
    binding = UNARY if value < 0 else ATOM
    if value.denominator != 1:
        decimal = short_decimal(value)
        return Code(decimal, FLOAT, binding) if decimal else None
    if abs(value.numerator) < 2**31:
        return Code(str(value), INT, binding)
    return (
        Code(f"{value}{dialect.long_suffix}", LONG, binding)
        if abs(value.numerator) < 2**63
        else None
    )


def operation(dialect: Dialect, expr: Expr, args: list[Code], ascii_only: bool) -> Code | None:
    # Beyond ASCII, the languages differ in what a string's length and indices count.
    indexable = ("list", "str") if ascii_only else ("list",)
    match expr:
        case Compare(op, _, right):
            letter = right.data if isinstance(right, Constant) else None
            return _comparison(dialect, op, args[0], args[1], letter)
        case Contains():
            return _membership(dialect, expr, args[0])
        case Index(_, Constant(int(place))) if args[0].shape.kind == "tuple":
            return dialect.member(args[0], place % len(args[0].shape.items))
        case Index(first) | Call(_, [first]) if args[0].shape.kind in indexable:
            return None if isinstance(first, Constant) else _of_container(dialect, expr, args)
        case Arithmetic(name) | Unary(name) | Call(name):
            is_small = expr.type.kind == "int" and expr.span.fits(64)
            if is_small and all(arg.shape.is_machine_integer for arg in args):
                return _arithmetic(dialect, name, expr, args)
    return None


def _comparison(
    dialect: Dialect, operator: str, left: Code, right: Code, letter: object
) -> Code | None:
    """`letter` is the value on the right, if that is constant."""
    if left.shape == CHAR and isinstance(letter, str) and len(letter) == 1 and letter.isascii():
        right = Code(dialect.character(letter), CHAR)
    kinds = {left.shape.kind, right.shape.kind}
    if kinds == {"str"} and operator in ("==", "!="):
        if by_method := dialect.equal_strings(left, right, operator == "=="):
            return by_method
    elif not (kinds <= {"int", "long"} or kinds <= {"int", "float"} or kinds == {"char"}):
        return None
    return Code(f"{left.at_least(SUM)} {operator} {right.at_least(SUM)}", BOOL, COMPARISON)


def _membership(dialect: Dialect, expr: Contains, item: Code) -> Code | None:
    container = expr.container
    if not isinstance(container, Constant) or (container.type.kind == "str" and item.shape != CHAR):
        return None
    options = sorted(cast(Iterable[Any], container.data))
    if container.type.kind == "str" and expr.item.span.low == 0:
        return None  # an unread character is "", which is in every string
    operator, joint, binding = ("!=", " && ", AND) if expr.negated else ("==", " || ", OR)
    tests = []
    for option in options:
        code = constant(dialect, option)
        test = code and _comparison(dialect, operator, item, code, option)
        if test is None:
            return None
        tests.append(test)
    if len(tests) > 1:
        return Code(joint.join(test.text for test in tests), BOOL, binding)
    return tests[0] if tests else None


def _of_container(dialect: Dialect, expr: Expr, args: list[Code]) -> Code | None:
    container = args[0]
    length = dialect.length(container)
    if isinstance(expr, Index):
        index = dialect.narrowed(args[1]).text
        if (place := number(expr.index)) is not None and place < 0:
            index = f"{length} - {-place}"
        elif expr.index.span.low < 0:
            index = f"{dialect.math('floor_mod', INT)}({index}, {length})"
        if container.shape == STR:
            return Code(dialect.letter(container, index), CHAR)
        return Code(f"{container.text}[{index}]", container.shape.items[0])
    function = expr.function if isinstance(expr, Call) else None
    if function == "len":
        return Code(length, INT)
    if function == "sum" and len(args) == 1 and container.shape.depth == 1:
        exact = container.shape.core.is_machine_integer and expr.span.fits(64)
        return Code(dialect.total(container), LONG) if exact else None
    return None


def _arithmetic(dialect: Dialect, operator: str, expr: Expr, args: list[Code]) -> Code | None:
    if operator == "**":
        return Code(dialect.call("power_of", args[0].text, args[1].text), LONG)
    shape = widest(arg.shape for arg in args)
    if shape == INT and not expr.span.fits(32):
        shape, args = LONG, [Code(dialect.widened(args[0]), LONG, UNARY), *args[1:]]
    left, right = args[0], args[-1]
    if operator == "neg":
        return Code(f"-{left.at_least(ATOM)}", shape, UNARY)
    if operator == "abs":
        return Code(f"{dialect.math('abs', shape)}({left.text})", shape)
    if operator in ("min", "max"):
        for arg in args[1:]:
            left = Code(f"{dialect.math(operator, shape)}({left.text}, {arg.text})", shape)
        return left
    if operator in ("//", "%") and any(arg.span.low < 0 for arg in children(expr)):
        function = "floor_div" if operator == "//" else "floor_mod"
        if operator == "%" and shape == LONG and right.shape == INT:
            # Java's floorMod(long, int) has given a long and, since version 9, an int.
            right = Code(dialect.widened(right), LONG)
        return Code(f"{dialect.math(function, shape)}({left.text}, {right.text})", shape)
    if operator not in ("+", "-", "*", "//", "%"):
        return None
    binding = SUM if operator in "+-" else PRODUCT
    text = f"{left.at_least(binding)} {operator[0]} {right.at_least(binding + 1)}"
    return Code(text, shape, binding)
