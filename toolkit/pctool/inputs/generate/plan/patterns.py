"""Named shapes of each kind of structure, as knob settings. The default plan takes them in order.

A line has a name, what the test is, and the knobs; a bare word is the `shape`. `in-order` leaves
edges as they were built, and `heavy` puts every other value at its upper bound. `defects` is a
count here, as the knob's position for a count depends on the length.
"""

from dataclasses import dataclass

from pctool.base.parameters import Value

_IN_ORDER = "labels=ordered listing=ordered direction=forward"


@dataclass(frozen=True)
class Pattern:
    name: str
    about: str
    knobs: dict[str, Value]
    heavy: bool = False


def _table(text: str) -> tuple[Pattern, ...]:
    patterns = []
    for line in text.strip().replace("\n    ", " ").splitlines():
        name, about, settings = line.split(": ")
        words = settings.replace("in-order", _IN_ORDER).split()
        pairs = [word.rpartition("=") for word in words if word != "heavy"]
        knobs = {knob or "shape": float(v) if v[0].isdigit() else v for knob, _, v in pairs}
        patterns.append(Pattern(name, about, dict(knobs), "heavy" in words))
    return tuple(patterns)


COLUMNS = _table("""
ascending: sorted values: array layout=mixed order=0
descending: values in falling order: array layout=mixed order=1
near-zero: a few values next to zero: array width=0.05 level=0.5
near-powers: large perfect powers and their neighbours: numbers kind=near_power width=0.95 level=1
low-band: a few values at the lower bound: array width=0.03 level=0
high-band: many ties near the upper bound: array width=0.15 level=1
nearly-sorted: sorted but for a few neighbours: array layout=mixed order=0.05 jumps=0
both-bounds: only the two bounds: array extremes=1
powers: perfect powers: numbers kind=power
boundaries: the limits of machine types: numbers kind=boundary
hash-map-collisions: keys in one bucket of unordered_map: colliding table=unordered_map
dict-collisions: keys that collide in a Python dict: colliding table=dict
copied: the values of an earlier list: echo listing=shuffled
sorted-with-ties: long sorted runs of equal values: array layout=mixed order=0 variety=0.3
one-cycle: a permutation that is one cycle: permutation layout=cycles cycles=0
primes: large primes: numbers kind=prime width=0.8 level=1
mountain: rising, then falling: array layout=waves waves=0
quicksort-killer: against a middle pivot: array layout=quicksort pivot=middle
highly-composite: numbers with many divisors: numbers kind=highly_composite level=1 width=0.9
mostly-high: mostly large values, some small: array skew=0.8
sawtooth: several sorted runs: array layout=runs runs=0.3
zigzag: up and down by turns: array layout=waves waves=1
median-killer: against a median of three: array layout=quicksort pivot=median
semiprimes: products of two large primes: numbers kind=semiprime width=0.8 level=1
set-collisions: keys that collide in a Python set: colliding table=set
mostly-low: mostly small values, some large: array skew=0.2
many-cycles: a permutation of short cycles: permutation layout=cycles cycles=0.7
""")

STRINGS = _table("""
empty-grid: all floor: grid kind=random density=0 place=ends
full-grid: all wall: grid kind=random density=1
snake: one corridor through every other row: grid kind=snake place=ends
checkerboard: no two neighbours alike: grid kind=checkerboard
upright-snake: one corridor through every other column: grid kind=snake axis=columns place=ends
maze: a winding maze: grid kind=maze winding=1 place=ends
spiral: one corridor to the centre: grid kind=spiral
fractal: corridors that give a search a wide front: grid kind=fractal
sparse-walls: a few walls: grid kind=random density=0.1 place=ends
percolating: the most walls that leave large regions: grid kind=random density=0.39
nested-brackets: the deepest nesting: brackets depth=1
flat-brackets: no nesting: brackets depth=0
mixed-brackets: balanced, of middling depth: brackets depth=0.4
broken-brackets: balanced but for a few: brackets depth=0.4 defects=2
repeated: an earlier string or character, repeated: echo gaps=0 offset=0
thue-morse: collides in hashes modulo 2**64: string kind=thue_morse variety=0 level=0
one-defect: one letter but for one place: string kind=random variety=0 level=0 defects=1
two-letters: random over two letters: string kind=runs runs=0.76 variety=0 level=0
periodic: a short period: string kind=periodic period=0.06 variety=0.2 level=0
fibonacci: many borders and repeats: string kind=fibonacci variety=0 level=0
almost-repeated: an earlier string with a few changes: echo share=0.01 gaps=1
palindrome: the same both ways: string kind=palindrome
few-defects: one letter but for a few places: string kind=random variety=0 level=0 defects=6
alternating: two letters by turns: string kind=runs runs=1 variety=0 level=0
subsequence: letters picked from an earlier string: echo gaps=1
long-runs: a few long runs: string kind=runs runs=0.1
broken-period: periodic but for a few places: string kind=periodic period=0.1 defects=2
ruler: abacaba...: string kind=ruler
long-period: a long period: string kind=periodic period=0.6
""")

CONTAINERS = _table("""
fill-then-drain: filled, then emptied: course=waves peak=1
oldest-first: large, and the oldest member goes: course=steady pick=oldest
greatest-first: large, and the greatest goes: course=steady pick=greatest
nearly-empty: a few members, and often none: course=waves peak=0.05
least-first: filled, then emptied in order: course=waves pick=least
newest-first: large, and the newest member goes: course=steady pick=newest
waves: filled and emptied many times: course=waves peak=0.4
""")

STRUCTURES = _table("""
path: a path from the first vertex to the last, heavy: tree depth=1 in-order heavy
star: a star around the first vertex: tree depth=0 root=0.75 in-order
shuffled-path: a path with shuffled labels: tree depth=1
caterpillar: a long spine with leaves all along: tree depth=0.75 leaves=1 labels=anchored
broom: a long handle from the first vertex, then leaves: tree depth=0.75 leaves=1 spread=0 in-order
binary-tree: a complete binary tree: balanced arity=0 in-order
reversed-path: a path from the last vertex:
    tree depth=1 labels=reversed listing=ordered direction=forward
shuffled-star: a star around any vertex: tree depth=0
reversed-broom: a broom with its leaves at the first vertex:
    tree depth=0.75 leaves=1 spread=0 labels=reversed
spider: long legs from one vertex: tree depth=0.35 leaves=0 spread=0
deep-tree: a random deep tree: tree depth=0.5 leaves=0.6
middle-rooted-path: a path with the first vertex in the middle: tree depth=1 root=0.5 labels=ordered
bushy-tree: a complete tree of high degree: balanced arity=0.7
whole-ranges: every range is everything: ranges kind=equal heavy
touching-ranges: each range starts where one ends: ranges kind=touching heavy
long-ranges: ranges that cover nearly everything: ranges kind=random length=0.95
short-ranges: very short ranges: ranges kind=random length=0.04
disjoint-ranges: disjoint ranges in order: ranges kind=disjoint listing=ordered heavy
nested-ranges: each range inside the last: ranges kind=nested listing=ordered
crowded-ranges: many equal and touching ranges on a few points: ranges kind=random width=0.1 level=0
sliding-ranges: overlapping ranges in falling order: ranges kind=sliding listing=reversed
point-ranges: the shortest ranges: ranges kind=random length=0
long-graph: the longest way from the first vertex to the last, heavy: graph depth=1 in-order heavy
spfa-killer: against SPFA: trap victim=spfa
dijkstra-killer: against a Dijkstra that revisits vertices: trap victim=dijkstra
bellman-ford-killer: one vertex settles in each pass: trap victim=bellman_ford
random-graph: a random graph: graph kind=random
many-components: as many components as fit: graph components=1 giant=0
ring: one long cycle: graph kind=ring depth=1 labels=anchored direction=forward
hub: one vertex next to all others: graph depth=0 spread=0 labels=ordered
shuffled-long-graph: a long graph with shuffled labels: graph depth=1 labels=anchored
two-components: a few components of equal size: graph components=0.25 giant=0 labels=ordered
layered-graph: many layers, with many shortest paths:
    graph depth=0.5 labels=anchored direction=forward
collinear: points on a line: points kind=line
nearly-collinear: points that rounding puts on a line: points kind=near_line
circle: points on a circle: points kind=circle
lattice: points on a lattice: points kind=lattice
border: points on the border of the square: points kind=border
clusters: a few tight clusters: points kind=clusters clusters=0.1
smallest-polygon: a polygon in the least room: polygon width=0 level=0
far-polygon: a small polygon far from the origin: polygon width=0 level=1
flat-polygon: a nearly flat polygon: polygon flatness=1 kind=near_line
round-polygon: a nearly round polygon: polygon kind=circle
tight-chain: ranges with no room between them: chain width=0 level=0
""")
