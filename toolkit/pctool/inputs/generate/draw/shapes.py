"""The shapes that each kind of step can take, and the knobs of each shape.

The first shape is the one with the smoothest knobs, where a search starts.
"""

from pctool.inputs.rows.state import PICKS
from pctool.inputs.rows.steps import Number, String, Structure

_LAYOUT = "layout order jumps runs waves pivot"
_EDGES = "labels listing direction"
_TREE = "depth leaves spread root"
_GRAPH = f"components giant kind depth spread {_EDGES}"
_BAND = "width level"
_MANY_VALUES = 1000

MOST_KINDS = 8  # Symbols with more values are letters, not kinds that each have a meaning.
SIZE_KNOBS = "at spread"
SYMBOL_KNOBS = "favourite share order"
STATE_KNOBS = "course peak pick"
PARTITION_KNOBS = "largest scatter listing"


def number_shapes(step: Number, is_top: bool = False) -> dict[str, str]:
    span = step.unknown.span
    is_wide = span.high - span.low >= _MANY_VALUES and step.digits is None and not step.choices
    special = {"numbers": f"kind {_BAND} variety"} if is_wide and not step.is_size else {}
    if is_top:
        return {"uniform": ""} | special
    shapes = {"array": f"{_BAND} skew variety extremes {_LAYOUT}", "uniform": ""}
    if step.order:
        shapes["array"] = f"{_BAND} skew variety extremes"
    if step.is_parent:
        return {"tree": _TREE, "balanced": "arity"} | shapes
    if step.distinct:
        return shapes | ({} if step.order else {"permutation": f"{_LAYOUT} cycles"})
    shapes |= special
    if special and not step.order:
        shapes["colliding"] = "table"
    return shapes | ({"echo": "share listing"} if step.echo else {})


def string_shapes(step: String) -> dict[str, str]:
    shapes = {"echo": "share gaps offset"} if step.echo and not step.in_grid else {}
    if step.brackets:
        return {"brackets": "depth climb", "uniform": ""}
    if step.in_grid and len(step.alphabet) > 1:
        shapes["grid"] = "kind density winding axis defects floor"
    shapes["string"] = "variety level kind skew period runs defects"
    if {"(", ")"} <= set(step.alphabet) <= set("()[]{}?"):
        shapes["brackets"] = "depth climb defects"
    return shapes | {"uniform": ""}


def structure_shapes(found: Structure) -> dict[str, str]:
    trap = {"trap": "victim"} if found.weight and "two_sided" not in found.rules else {}
    points = f"{_BAND} kind clusters"
    match found.kind:
        case "tree" | "parents":
            return {"tree": f"{_TREE} {_EDGES}", "balanced": f"arity {_EDGES}"}
        case "graph":
            return {"graph": _GRAPH} | trap
        case "polygon":
            return {"polygon": f"{_BAND} flatness" if "bulging" in found.rules else points}
        case "chain":
            return {"chain": f"{_BAND} skew"}
        case "custom":
            return {"custom": ""}
    shapes = {"columns": ""}
    if found.kind == "ranges":
        shapes["ranges"] = f"{_BAND} kind length overlap listing"
    if is_on_vertices(found):
        return shapes | {"graph": _GRAPH} | trap
    return shapes | ({"points": f"{points} listing"} if found.kind == "pairs" else {})


def is_on_vertices(found: Structure) -> bool:
    """Whether two columns with no assert on them may well be edges."""
    lows, highs = (any(e.names for e in ends) for ends in (found.bounds.lows, found.bounds.highs))
    return highs and not lows and (found.kind == "pairs" or "strict" in found.rules)


# The options of each knob that is a choice. Those of `shape` and `favourite` depend on the step.
OPTIONS = {
    "layout": "random mixed runs waves quicksort cycles",
    "pivot": "middle median first last",
    "listing": "shuffled ordered reversed",
    "labels": "shuffled anchored ordered reversed",
    "direction": "random forward backward",
    "axis": "rows columns",
    "floor": "first second",
    "table": "unordered_map dict set",
    "victim": "spfa dijkstra bellman_ford",
    "place": "random ends together",
    "course": "steady waves free",
    "pick": " ".join(PICKS),
}
SYMBOL_ORDERS = ("random", "ascending", "descending", "alternating")
KINDS = {
    "graph": "layers ring random",
    "numbers": "boundary power near_power prime semiprime highly_composite",
    "string": "random periodic runs palindrome fibonacci thue_morse ruler",
    "grid": "random maze checkerboard snake spiral comb fractal",
    "ranges": "random nested disjoint touching sliding equal",
    "points": "random clusters lattice border circle line near_line",
    "polygon": "random clusters lattice border circle line near_line",
}
