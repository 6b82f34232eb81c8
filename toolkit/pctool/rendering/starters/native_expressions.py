"""Counts and conditions in the built-in types of C++ and Java, wherever those are exact.

Each rule gives None for what it can't do exactly, which then goes to the starter's `Value` class.
"""

from fractions import Fraction
from typing import Any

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
from pctool.rendering.starters.dialects import Dialect
from pctool.rendering.starters.shapes import BOOL, CHAR, FLOAT, INT, LONG, STR, widest
from pctool.spec.syntax.expressions import COMPARISONS, Constant, Expr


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
    if expr.op in COMPARISONS:
        return _comparison(dialect, expr.op, args[0], args[1], expr.args[1])
    if expr.op in ("in", "not in"):
        return _membership(dialect, expr, args[0])
    # Beyond ASCII, the languages differ in what a string's length and indices count.
    indexable = ("list", "str") if ascii_only else ("list",)
    if args and args[0].shape.kind in indexable and not expr.args[0].is_literal:
        return _of_container(dialect, expr, args)
    if expr.op == "index" and args[0].shape.kind == "tuple" and expr.args[1].is_literal:
        return dialect.member(args[0], expr.args[1].value % len(args[0].shape.items))
    if args and all(arg.shape.is_machine_integer for arg in args) and expr.type.kind == "int":
        return _arithmetic(dialect, expr, args) if expr.span.fits(64) else None
    return None


def _comparison(
    dialect: Dialect, operator: str, left: Code, right: Code, right_source: Expr
) -> Code | None:
    letter = right_source.value if right_source.is_literal else None
    if left.shape == CHAR and isinstance(letter, str) and len(letter) == 1 and letter.isascii():
        right = Code(dialect.character(letter), CHAR)
    kinds = {left.shape.kind, right.shape.kind}
    if kinds == {"str"} and operator in ("==", "!="):
        if by_method := dialect.equal_strings(left, right, operator == "=="):
            return by_method
    elif not (kinds <= {"int", "long"} or kinds <= {"int", "float"} or kinds == {"char"}):
        return None
    return Code(f"{left.at_least(SUM)} {operator} {right.at_least(SUM)}", BOOL, COMPARISON)


def _membership(dialect: Dialect, expr: Expr, item: Code) -> Code | None:
    container = expr.args[1]
    if not container.is_literal or (container.type.kind == "str" and item.shape != CHAR):
        return None
    options = sorted(container.value)
    if container.type.kind == "str" and expr.args[0].span.low == 0:
        return None  # an unread character is "", which is in every string
    operator, joint, binding = ("==", " || ", OR) if expr.op == "in" else ("!=", " && ", AND)
    tests = []
    for option in options:
        source = Constant(option, type=container.type)
        code = constant(dialect, option)
        test = code and _comparison(dialect, operator, item, code, source)
        if test is None:
            return None
        tests.append(test)
    if len(tests) > 1:
        return Code(joint.join(test.text for test in tests), BOOL, binding)
    return tests[0] if tests else None


def _of_container(dialect: Dialect, expr: Expr, args: list[Code]) -> Code | None:
    container = args[0]
    length = dialect.length(container)
    if expr.op == "index" and args[1].shape.is_machine_integer:
        index = dialect.narrowed(args[1]).text
        source = expr.args[1]
        if source.is_literal and source.value < 0:
            index = f"{length} - {-source.value}"
        elif source.span.low < 0:
            index = f"{dialect.math('floor_mod', INT)}({index}, {length})"
        if container.shape == STR:
            return Code(dialect.letter(container, index), CHAR)
        return Code(f"{container.text}[{index}]", container.shape.items[0])
    function = expr.value if expr.op == "call" else None
    if function == "len":
        return Code(length, INT)
    if function == "sum" and len(args) == 1 and container.shape.depth == 1:
        exact = container.shape.core.is_machine_integer and expr.span.fits(64)
        return Code(dialect.total(container), LONG) if exact else None
    return None


def _arithmetic(dialect: Dialect, expr: Expr, args: list[Code]) -> Code | None:
    operator = expr.value if expr.op == "call" else expr.op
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
    if operator in ("//", "%") and any(arg.span.low < 0 for arg in expr.args):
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
