"""Choosing a safe way to run the regular expression of a `matches`."""

import importlib
import math
import re
import warnings
from functools import lru_cache
from typing import Any

# The standard library's own parser, so that the syntax is exactly that of `re`.
_parser: Any = importlib.import_module("re._parser")

MAX_NODES = 2000
_MANY = 1 << 40
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT")
_CATEGORIES = {"DIGIT": "d", "SPACE": "s", "WORD": "w"}


class _Irregular(Exception):
    """The pattern has no small automaton."""


@lru_cache(maxsize=64)
def matcher_source(regex: str) -> str:
    """Python source for a matcher of `runtime.matchers`. A ValueError says why there is none."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            re.compile(regex)
            parsed = _parser.parse(regex)
        return _best_matcher(regex, parsed)
    except (re.error, OverflowError) as error:
        raise ValueError(f"it is not a regular expression: {error}") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _best_matcher(regex: str, parsed: Any) -> str:
    choices = _choice_points(parsed)
    is_linear = choices is not None and math.prod(sorted(choices)[:-1]) <= 64
    if not is_linear:
        nodes: list[tuple[str, list[int]]] = [("", [])]
        flags = "".join(f for f in "ais" if parsed.state.flags & getattr(re, f.upper()))
        try:
            start = _build(_without_anchors(list(parsed)), 0, nodes)
        except _Irregular:
            pass
        else:
            prefix = f"(?{flags})" if flags else ""
            return f"Automaton({[(t and prefix + t, after) for t, after in nodes]!a}, {start})"
    if choices is None:
        raise ValueError(
            "it could take exponential time: it nests repeats, and also has a look-around, "
            "a back-reference or a large count"
        )
    return f"Backtracker({regex!a}, {choices})"


def _choice_points(items: Any) -> list[int] | None:
    """How many ways each point of backtracking can go; None if the points are unbounded."""
    points: list[int] = []
    for op, argument in items:
        if op.name in ("POSSESSIVE_REPEAT", "ATOMIC_GROUP"):
            raise ValueError("possessive repeats and atomic groups need Python 3.11 on the judge")
        parts = [_choice_points(part) for part in _parts(op.name, argument)]
        if None in parts:
            return None
        inner = [point for part in parts for point in part or ()]
        if op.name in _REPEATS:
            low, high, body = argument
            if (inner and high > 8) or (low > 1000 and body.getwidth()[0] == 0):
                return None
            inner = inner * min(high, 8) + [min(high - low + 1, _MANY)] * (high > low)
        elif op.name == "BRANCH":
            inner.append(len(parts))
        points += inner
    return points if len(points) <= 200 else None


def _parts(op: str, argument: Any) -> list[Any]:
    if op == "BRANCH":
        return list(argument[1])
    if op == "GROUPREF_EXISTS":
        return [part for part in argument[1:] if part]
    return [argument[-1]] if op in (*_REPEATS, "SUBPATTERN", "ASSERT", "ASSERT_NOT") else []


def _without_anchors(items: list[Any]) -> list[Any]:
    if items and items[0] == (_parser.AT, _parser.AT_BEGINNING):
        items = items[1:]
    return items[:-1] if items and items[-1] == (_parser.AT, _parser.AT_END) else items


def _build(items: Any, after: int, nodes: list[tuple[str, list[int]]]) -> int:
    """Add nodes that match `items` and go on to `after`; return the first."""
    for op, argument in reversed(list(items)):
        if op.name == "BRANCH":
            after = _add("", [_build(part, after, nodes) for part in argument[1]], nodes)
        elif op.name == "SUBPATTERN" and not (argument[1] or argument[2]):  # no flags of its own
            after = _build(argument[3], after, nodes)
        elif op.name in _REPEATS:
            after = _build_repeat(argument, after, nodes)
        else:
            after = _add(_one_character(op.name, argument), [after], nodes)
    return after


def _build_repeat(repeat: Any, after: int, nodes: list[tuple[str, list[int]]]) -> int:
    low, high, body = repeat
    start = after
    if high == _parser.MAXREPEAT:
        start = _add("", [after], nodes)
        nodes[start][1].append(_build(body, start, nodes))
    else:
        for _ in range(high - low):
            start = _add("", [_build(body, start, nodes), after], nodes)
    for _ in range(low):
        start = _add("", [_build(body, start, nodes)], nodes)
    return start


def _add(test: str, after: list[int], nodes: list[tuple[str, list[int]]]) -> int:
    if len(nodes) >= MAX_NODES:
        raise _Irregular
    nodes.append((test, after))
    return len(nodes) - 1


def _one_character(op: str, argument: Any) -> str:
    match op:
        case "ANY":
            return "."
        case "LITERAL":
            return f"\\U{argument:08x}"
        case "NOT_LITERAL":
            return f"[^\\U{argument:08x}]"
        case "NEGATE":
            return "^"
        case "RANGE":
            return "\\U{:08x}-\\U{:08x}".format(*argument)
        case "CATEGORY":
            letter = _CATEGORIES[argument.name.rpartition("_")[2]]
            return "\\" + (letter.upper() if "NOT" in argument.name else letter)
        case "IN":
            return f"[{''.join(_one_character(kind.name, value) for kind, value in argument)}]"
    raise _Irregular
