"""Named shapes of each kind of structure, as knob settings. The default plan takes them in order.

`defects` is a count here, as the knob's position for a count depends on the length.
"""

from dataclasses import dataclass

from pctool.base.parameters import Value


@dataclass(frozen=True)
class Pattern:
    name: str
    about: str
    knobs: dict[str, Value]
    heavy: bool = False  # with every other value at its upper bound


def _pattern(name: str, about: str, shape: str, heavy: bool = False, /, **knobs: Value) -> Pattern:
    return Pattern(name, about, {"shape": shape, **knobs}, heavy)


_IN_ORDER: dict[str, Value] = {"labels": "ordered", "listing": "ordered", "direction": "forward"}

COLUMNS = (
    _pattern("ascending", "sorted values", "array", layout="mixed", order=0),
    _pattern("descending", "values in falling order", "array", layout="mixed", order=1),
    _pattern("near-zero", "a few values next to zero", "array", width=0.05, level=0.5),
    _pattern(
        "near-powers",
        "large perfect powers and their neighbours",
        "numbers",
        kind="near_power",
        width=0.95,
        level=1,
    ),
    _pattern("low-band", "a few values at the lower bound", "array", width=0.03, level=0),
    _pattern("high-band", "many ties near the upper bound", "array", width=0.15, level=1),
    _pattern(
        "nearly-sorted",
        "sorted but for a few neighbours",
        "array",
        layout="mixed",
        order=0.05,
        jumps=0,
    ),
    _pattern("both-bounds", "only the two bounds", "array", extremes=1),
    _pattern("powers", "perfect powers", "numbers", kind="power"),
    _pattern("boundaries", "the limits of machine types", "numbers", kind="boundary"),
    _pattern(
        "hash-map-collisions",
        "keys in one bucket of unordered_map",
        "colliding",
        table="unordered_map",
    ),
    _pattern("dict-collisions", "keys that collide in a Python dict", "colliding", table="dict"),
    _pattern("copied", "the values of an earlier list", "echo", listing="shuffled"),
    _pattern(
        "sorted-with-ties",
        "long sorted runs of equal values",
        "array",
        layout="mixed",
        order=0,
        variety=0.3,
    ),
    _pattern(
        "one-cycle", "a permutation that is one cycle", "permutation", layout="cycles", cycles=0
    ),
    _pattern("primes", "large primes", "numbers", kind="prime", width=0.8, level=1),
    _pattern("mountain", "rising, then falling", "array", layout="waves", waves=0),
    _pattern(
        "quicksort-killer", "against a middle pivot", "array", layout="quicksort", pivot="middle"
    ),
    _pattern(
        "highly-composite",
        "numbers with many divisors",
        "numbers",
        kind="highly_composite",
        level=1,
        width=0.9,
    ),
    _pattern("mostly-high", "mostly large values, some small", "array", skew=0.8),
    _pattern("sawtooth", "several sorted runs", "array", layout="runs", runs=0.3),
    _pattern("zigzag", "up and down by turns", "array", layout="waves", waves=1),
    _pattern(
        "median-killer", "against a median of three", "array", layout="quicksort", pivot="median"
    ),
    _pattern(
        "semiprimes",
        "products of two large primes",
        "numbers",
        kind="semiprime",
        width=0.8,
        level=1,
    ),
    _pattern("set-collisions", "keys that collide in a Python set", "colliding", table="set"),
    _pattern("mostly-low", "mostly small values, some large", "array", skew=0.2),
    _pattern(
        "many-cycles", "a permutation of short cycles", "permutation", layout="cycles", cycles=0.7
    ),
)

STRINGS = (
    _pattern("empty-grid", "all floor", "grid", kind="random", density=0, place="ends"),
    _pattern("full-grid", "all wall", "grid", kind="random", density=1),
    _pattern("snake", "one corridor through every other row", "grid", kind="snake", place="ends"),
    _pattern("checkerboard", "no two neighbours alike", "grid", kind="checkerboard"),
    _pattern(
        "upright-snake",
        "one corridor through every other column",
        "grid",
        kind="snake",
        axis="columns",
        place="ends",
    ),
    _pattern("maze", "a winding maze", "grid", kind="maze", winding=1, place="ends"),
    _pattern("spiral", "one corridor to the centre", "grid", kind="spiral"),
    _pattern("fractal", "corridors that give a search a wide front", "grid", kind="fractal"),
    _pattern("sparse-walls", "a few walls", "grid", kind="random", density=0.1, place="ends"),
    _pattern(
        "percolating",
        "the most walls that leave large regions",
        "grid",
        kind="random",
        density=0.39,
    ),
    _pattern("nested-brackets", "the deepest nesting", "brackets", depth=1),
    _pattern("flat-brackets", "no nesting", "brackets", depth=0),
    _pattern("mixed-brackets", "balanced, of middling depth", "brackets", depth=0.4),
    _pattern("broken-brackets", "balanced but for a few", "brackets", depth=0.4, defects=2),
    _pattern("repeated", "an earlier string or character, repeated", "echo", gaps=0, offset=0),
    _pattern(
        "thue-morse",
        "collides in hashes modulo 2**64",
        "string",
        kind="thue_morse",
        variety=0,
        level=0,
    ),
    _pattern(
        "one-defect",
        "one letter but for one place",
        "string",
        kind="random",
        variety=0,
        level=0,
        defects=1,
    ),
    _pattern(
        "two-letters",
        "random over two letters",
        "string",
        kind="runs",
        runs=0.76,
        variety=0,
        level=0,
    ),
    _pattern(
        "periodic", "a short period", "string", kind="periodic", period=0.06, variety=0.2, level=0
    ),
    _pattern(
        "fibonacci", "many borders and repeats", "string", kind="fibonacci", variety=0, level=0
    ),
    _pattern("almost-repeated", "an earlier string with a few changes", "echo", share=0.01, gaps=1),
    _pattern("palindrome", "the same both ways", "string", kind="palindrome"),
    _pattern(
        "few-defects",
        "one letter but for a few places",
        "string",
        kind="random",
        variety=0,
        level=0,
        defects=6,
    ),
    _pattern(
        "alternating", "two letters by turns", "string", kind="runs", runs=1, variety=0, level=0
    ),
    _pattern("subsequence", "letters picked from an earlier string", "echo", gaps=1),
    _pattern("long-runs", "a few long runs", "string", kind="runs", runs=0.1),
    _pattern(
        "broken-period",
        "periodic but for a few places",
        "string",
        kind="periodic",
        period=0.1,
        defects=2,
    ),
    _pattern("ruler", "abacaba...", "string", kind="ruler"),
    _pattern("long-period", "a long period", "string", kind="periodic", period=0.6),
)

CONTAINERS = (
    Pattern("fill-then-drain", "filled, then emptied", {"course": "waves", "peak": 1}),
    Pattern(
        "oldest-first", "large, and the oldest member goes", {"course": "steady", "pick": "oldest"}
    ),
    Pattern(
        "greatest-first", "large, and the greatest goes", {"course": "steady", "pick": "greatest"}
    ),
    Pattern("nearly-empty", "a few members, and often none", {"course": "waves", "peak": 0.05}),
    Pattern("least-first", "filled, then emptied in order", {"course": "waves", "pick": "least"}),
    Pattern(
        "newest-first", "large, and the newest member goes", {"course": "steady", "pick": "newest"}
    ),
    Pattern("waves", "filled and emptied many times", {"course": "waves", "peak": 0.4}),
)

STRUCTURES = (
    _pattern(
        "path",
        "a path from the first vertex to the last, heavy",
        "tree",
        True,
        depth=1,
        **_IN_ORDER,
    ),
    _pattern("star", "a star around the first vertex", "tree", depth=0, root=0.75, **_IN_ORDER),
    _pattern("shuffled-path", "a path with shuffled labels", "tree", depth=1),
    _pattern(
        "caterpillar", "a long spine with leaves all along", "tree", depth=0.75, labels="anchored"
    ),
    _pattern(
        "broom",
        "a long handle from the first vertex, then leaves",
        "tree",
        depth=0.75,
        spread=0,
        **_IN_ORDER,
    ),
    _pattern("binary-tree", "a complete binary tree", "balanced", arity=0, **_IN_ORDER),
    _pattern(
        "reversed-path",
        "a path from the last vertex",
        "tree",
        depth=1,
        labels="reversed",
        listing="ordered",
        direction="forward",
    ),
    _pattern("shuffled-star", "a star around any vertex", "tree", depth=0),
    _pattern(
        "reversed-broom",
        "a broom with its leaves at the first vertex",
        "tree",
        depth=0.75,
        spread=0,
        labels="reversed",
    ),
    _pattern("spider", "long legs from one vertex", "tree", depth=0.35, leaves=0, spread=0),
    _pattern("deep-tree", "a random deep tree", "tree", depth=0.5, leaves=0.6),
    _pattern(
        "middle-rooted-path",
        "a path with the first vertex in the middle",
        "tree",
        depth=1,
        root=0.5,
        labels="ordered",
    ),
    _pattern("bushy-tree", "a complete tree of high degree", "balanced", arity=0.7),
    _pattern("whole-ranges", "every range is everything", "ranges", True, kind="equal"),
    _pattern(
        "touching-ranges", "each range starts where one ends", "ranges", True, kind="touching"
    ),
    _pattern(
        "long-ranges", "ranges that cover nearly everything", "ranges", kind="random", length=0.95
    ),
    _pattern("short-ranges", "very short ranges", "ranges", kind="random", length=0.04),
    _pattern(
        "disjoint-ranges",
        "disjoint ranges in order",
        "ranges",
        True,
        kind="disjoint",
        listing="ordered",
    ),
    _pattern(
        "nested-ranges", "each range inside the last", "ranges", kind="nested", listing="ordered"
    ),
    _pattern(
        "crowded-ranges",
        "many equal and touching ranges on a few points",
        "ranges",
        kind="random",
        width=0.1,
        level=0,
    ),
    _pattern(
        "sliding-ranges",
        "overlapping ranges in falling order",
        "ranges",
        kind="sliding",
        listing="reversed",
    ),
    _pattern("point-ranges", "the shortest ranges", "ranges", kind="random", length=0),
    _pattern(
        "long-graph",
        "the longest way from the first vertex to the last, heavy",
        "graph",
        True,
        depth=1,
        **_IN_ORDER,
    ),
    _pattern("spfa-killer", "against SPFA", "trap", victim="spfa"),
    _pattern(
        "dijkstra-killer", "against a Dijkstra that revisits vertices", "trap", victim="dijkstra"
    ),
    _pattern(
        "bellman-ford-killer", "one vertex settles in each pass", "trap", victim="bellman_ford"
    ),
    _pattern("random-graph", "a random graph", "graph", kind="random"),
    _pattern("many-components", "as many components as fit", "graph", components=1, giant=0),
    _pattern(
        "ring",
        "one long cycle",
        "graph",
        kind="ring",
        depth=1,
        labels="anchored",
        direction="forward",
    ),
    _pattern("hub", "one vertex next to all others", "graph", depth=0, spread=0, labels="ordered"),
    _pattern(
        "shuffled-long-graph",
        "a long graph with shuffled labels",
        "graph",
        depth=1,
        labels="anchored",
    ),
    _pattern(
        "two-components",
        "a few components of equal size",
        "graph",
        components=0.25,
        giant=0,
        labels="ordered",
    ),
    _pattern(
        "layered-graph",
        "many layers, with many shortest paths",
        "graph",
        depth=0.5,
        labels="anchored",
        direction="forward",
    ),
    _pattern("collinear", "points on a line", "points", kind="line"),
    _pattern("nearly-collinear", "points that rounding puts on a line", "points", kind="near_line"),
    _pattern("circle", "points on a circle", "points", kind="circle"),
    _pattern("lattice", "points on a lattice", "points", kind="lattice"),
    _pattern("border", "points on the border of the square", "points", kind="border"),
    _pattern("clusters", "a few tight clusters", "points", kind="clusters", clusters=0.1),
    _pattern("smallest-polygon", "a polygon in the least room", "polygon", width=0, level=0),
    _pattern("far-polygon", "a small polygon far from the origin", "polygon", width=0, level=1),
    _pattern("flat-polygon", "a nearly flat polygon", "polygon", flatness=1, kind="near_line"),
    _pattern("round-polygon", "a nearly round polygon", "polygon", kind="circle"),
    _pattern("tight-chain", "ranges with no room between them", "chain", width=0, level=0),
)
