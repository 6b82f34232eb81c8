"""The right-hand side of `name: type(...)`."""

import ast
import re
from collections.abc import Sequence
from typing import Any

from pctool.base.errors import suggest
from pctool.spec.parse.typecheck import TypeChecker
from pctool.spec.syntax.expressions import Constant, Expr, Name, Unary
from pctool.spec.syntax.signature import Signature
from pctool.spec.syntax.source import excerpt
from pctool.spec.syntax.tree import (
    Array,
    Char,
    CharSet,
    FieldType,
    Float,
    Int,
    OneOf,
    Ranged,
    Scalar,
    Text,
    Word,
)
from pctool.spec.syntax.types import Type
from pctool.spec.validate.runtime.numerals import brief, integer_text

MAX_DIGITS = 1000
TYPES = {
    "int": Signature("lo hi"),
    "float": Signature("lo hi digits", {"digits": 6}),
    "char": Signature("set"),
    "word": Signature("min max set"),
    "text": Signature("min max set trim", {"trim": False}),
    "oneof": Signature("value", variadic=True),
    "array": Signature("count type"),
    "member": Signature("items"),  # parsed with the state
}
_SET_MEMBER = re.compile(r"(\\.|[^\\])(?:-(\\.|[^\\]))?|\\", re.DOTALL)
_ESCAPES = {"t": "\t"}


def callee(node: ast.expr) -> str:
    """The name of the function, if the node is a plain call."""
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def parse_type(check: TypeChecker, node: ast.expr) -> FieldType:
    name = node.func if isinstance(node, ast.Call) else node
    if not isinstance(name, ast.Name) or name.id not in TYPES:
        text = excerpt(check.source.segment(name))
        remedy = "write blank() alone, with no name" if text == "blank" else suggest(text, TYPES)
        raise check.source.error(node, f"`{text}` is not a field's type", remedy)
    if not isinstance(node, ast.Call):
        remedy = f"write {TYPES[name.id].usage(name.id)}"
        raise check.source.error(node, f"{name.id} lacks its arguments", remedy)
    if name.id == "oneof":
        return _oneof(check, node)
    given = check.arguments(node, name.id, TYPES[name.id])
    if name.id == "array":
        return _array(check, given["count"], given["type"])
    if name.id == "char":
        return Char(_charset(check, given["set"], spaces=False))
    if name.id in ("int", "float"):
        return _number(check, node, given, name.id)
    low, high = (check.expect(given[end], "int", "a length") for end in ("min", "max"))
    check_range(check, node, low, high)
    if low.span.high < 0:
        raise check.source.error(node, "the length is negative", "use 0 or more")
    charset = _charset(check, given["set"], spaces=name.id == "text")
    if name.id == "word":
        return Word(low, high, charset)
    return Text(
        low, high, charset, "trim" in given and check.constant(given["trim"], "flag", "trim")
    )


def plainly_may_be_empty(field_type: FieldType) -> bool:
    """A computed length's span may include 0 only because spans are not exact."""
    if not isinstance(field_type, Word | Text):
        return False
    return field_type.low.span.low <= 0 and isinstance(field_type.low, Constant | Name)


def check_range(check: TypeChecker, at: ast.expr, low: Expr, high: Expr) -> None:
    if Ranged(low, high).is_empty:
        message = f"the range from {excerpt(low.text)} to {excerpt(high.text)} is empty"
        raise check.source.error(at, message, "put the smaller bound first")


def parse_count(check: TypeChecker, node: ast.expr) -> Expr:
    count = check.expect(node, "int", "a count")
    if count.span.high < 0:
        message = f"the count `{excerpt(count.text)}` is always negative"
        raise check.source.error(node, message, "use 0 or more")
    return count


def _number(
    check: TypeChecker, call: ast.Call, given: dict[str, ast.expr], kind: str
) -> Int | Float:
    low, high = (check.expect(given[end], "number", "a bound") for end in ("lo", "hi"))
    if kind == "int" and low.type.kind == "float":
        low = check.finished(given["lo"], Unary("ceil", low, type=Type("int", low.span)))
    if kind == "int" and high.type.kind == "float":
        high = check.finished(given["hi"], Unary("floor", high, type=Type("int", high.span)))
    check_range(check, call, low, high)
    if kind == "int":
        return Int(low, high)
    digits = given.get("digits")
    if digits is None:
        return Float(low, high, 0, TYPES["float"].defaults["digits"])
    value = check.constant(digits, "", "digits")
    places = value if isinstance(value, tuple | list) else (0, value)
    if list(map(type, places)) != [int, int] or not 0 <= places[0] <= places[1] <= MAX_DIGITS:
        message = f"digits must be a number or a pair (lo, hi), from 0 to {MAX_DIGITS}"
        raise check.source.error(digits, message, "write digits=6 or digits=(1, 6)")
    return Float(low, high, places[0], places[1])


def _array(check: TypeChecker, count: ast.expr, element: ast.expr) -> Array:
    items: list[Scalar] = []
    for node in (element.elts if isinstance(element, ast.Tuple) else []) or [element]:
        # Checked first, so that nested arrays can't recurse.
        kind = callee(node)
        if kind == "member":
            remedy = "read plain values, then write assert all(x[0] in held for x in a)"
            raise check.source.error(node, "member() can't be part of a tuple", remedy)
        item = None if kind in ("array", "text") else parse_type(check, node)
        if item is None or isinstance(item, Array):
            remedy = "repeat lines with `for _ in range(...)`"
            raise check.source.error(node, f"an array can't hold `{kind}`", remedy)
        if plainly_may_be_empty(item):
            message = "a word in an array can't be empty"
            raise check.source.error(node, message, "give it a length of at least 1")
        items.append(item)
    return Array(parse_count(check, count), tuple(items))


def _oneof(check: TypeChecker, call: ast.Call) -> OneOf:
    if call.keywords or not call.args:
        raise check.source.error(call, "oneof() takes its tokens", 'write oneof("L", "R")')
    return OneOf(tokens(check, call, [check.constant(arg, "", "a token") for arg in call.args]))


def tokens(check: TypeChecker, at: ast.expr | ast.stmt, values: Sequence[Any]) -> Any:
    """The choices of a `oneof` or a `match`. If any is a string, they all become strings."""
    texts: dict[str, None] = {}
    for value in values:
        if type(value) not in (int, str):
            remedy = 'put it in quotes, like "0.5"'
            raise check.source.error(at, "a token must be an integer or a string", remedy)
        text = value if isinstance(value, str) else integer_text(value)
        if not text or " " in text or not text.isprintable():
            message = f"{brief(text)} is not one token"
            raise check.source.error(at, message, "use visible characters, with no spaces")
        if text in texts:
            raise check.source.error(at, f"{brief(value)} is listed twice", "remove one")
        texts[text] = None
    return tuple(values if all(isinstance(value, int) for value in values) else texts)


def _charset(check: TypeChecker, node: ast.expr, spaces: bool) -> CharSet:
    text = check.constant(node, "str", "a set of characters")
    try:
        chars = _members(text)
    except ValueError as error:
        message, remedy = error.args
        raise check.source.error(node, f"the set {brief(text)} {message}", remedy) from None
    if not spaces:
        chars = [char for char in chars if not char.isspace()]
    if not chars:
        message = f"the set {brief(text)} has no character that this field can hold"
        raise check.source.error(node, message, 'list some, like "a-z"; only text() holds spaces')
    return CharSet(text, "".join(chars))


def _members(text: str) -> list[str]:
    if re.fullmatch(r"\[.*\w-\w.*\]", text):
        raise ValueError("has a regex's brackets", r"leave them out, or write \[ for the character")
    if re.match(r"\^.*\w-\w", text):
        raise ValueError("can't be negated with ^", r"list what is allowed, or write \^ for a ^")
    ranges = set()
    for member in _SET_MEMBER.finditer(text):
        if member[1] is None:
            raise ValueError("ends in a lone backslash", "double it, in a raw string: r'\\\\'")
        first, last = _character(member[1]), _character(member[2] or member[1])
        if first > last:
            raise ValueError(
                f"has the backward range {brief(member[0])}", "put - last to mean the character"
            )
        ranges.add((ord(first), ord(last)))
    if sum(last - first for first, last in ranges) > 100_000:
        raise ValueError("has more than 100,000 characters", "use narrower ranges")
    codes = {code for first, last in ranges for code in range(first, last + 1)}
    return [chr(c) for c in sorted(codes) if c not in (10, 13) and not 0xD800 <= c <= 0xDFFF]


def _character(member: str) -> str:
    if len(member) == 2 and member[1].isalnum() and member[1] not in _ESCAPES:
        raise ValueError(f"can't use {member}", 'list the characters, like "0-9" or "a-zA-Z"')
    return _ESCAPES.get(member[1], member[1]) if len(member) == 2 else member
