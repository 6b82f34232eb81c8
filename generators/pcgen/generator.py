"""The public face of pcgen: parameters, and structures with hidden parameters."""

from __future__ import annotations

import sys
from itertools import chain

from pcgen import arrays, attacks, geometry, graphs, grids, numbers, orders, strings, trees
from pcgen.errors import Error
from pcgen.knobs import Knobs
from pcgen.protocol import Parameters, Request, Value, read_arguments, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TypeVar

    from pcgen.stream import Stream

    V = TypeVar("V", bound=Value)

Pairs = list[tuple[int, int]]
Pin = float | str

_LAYOUT = "layout order jumps runs waves pivot"
_EDGES = "labels listing direction"


class Generator:
    """One run of a generator.

    With no arguments it reads the command line. Otherwise `ask` answers each parameter once, or
    with only a seed they are drawn from it. A structure's knobs are parameters named
    `<name>/<knob>`, each a float in 0..1 or a choice; a keyword argument pins one. Using a name
    again keeps its parameters and continues its random stream.
    """

    def __init__(
        self, seed: int | None = None, ask: Callable[[Request], Value] | None = None
    ) -> None:
        if seed is None and ask is None:
            self._parameters = read_arguments(sys.argv[1:])
        else:
            self._parameters = Parameters(seed or 0, {}, ask)

    def integer(self, name: str, low: int, high: int, *, log: bool = False) -> int:
        """A parameter in low..high. `log` says that its order of magnitude is what matters."""
        if low != int(low) or high != int(high):
            raise Error(f"{name}: the bounds {low} and {high} must be integers")
        return int(self._parameters.get(Request(name, "int", int(low), int(high), log=log)))

    def real(self, name: str, low: float, high: float, *, log: bool = False) -> float:
        """A parameter in low..high."""
        return float(self._parameters.get(Request(name, "float", low, high, log=log)))

    def choice(self, name: str, choices: Iterable[V]) -> V:
        """A parameter that is one of these words or numbers."""
        listed = tuple(choices)
        request = Request(name, "choice", choices=listed)
        return listed[listed.index(typed(request, self._parameters.get(request)))]

    def stream(self, name: str) -> Stream:
        """Plain random numbers, which depend only on the seed and this name."""
        return self._parameters.stream(name)

    def array(
        self, name: str, n: int, low: int, high: int, *, distinct: bool = False, **pins: Pin
    ) -> list[int]:
        """Knobs: width, level, skew, variety, extremes, and a permutation's but for cycles."""
        knobs = self._knobs(name, f"width level skew variety extremes {_LAYOUT}", pins)
        return arrays.array(knobs, n, low, high, distinct)

    def permutation(self, name: str, n: int, *, start: int = 1, **pins: Pin) -> list[int]:
        """Knob layout: random, mixed (order, jumps), runs, waves, quicksort (pivot), cycles."""
        return orders.permutation(self._knobs(name, f"{_LAYOUT} cycles", pins), n, start)

    def partition(
        self, name: str, total: int, n: int, low: int = 1, high: int | None = None, **pins: Pin
    ) -> list[int]:
        """n parts in low..high that sum to `total`. Knobs: largest, scatter, listing."""
        knobs = self._knobs(name, "largest scatter listing", pins)
        return arrays.partition(knobs, total, n, low, high)

    def intervals(self, name: str, n: int, low: int, high: int, **pins: Pin) -> Pairs:
        """Pairs l <= r. Knobs: width, level, listing, and kind: random (length), nested,
        disjoint, touching, sliding (overlap), equal."""
        knobs = self._knobs(name, "width level kind length overlap listing", pins)
        return arrays.intervals(knobs, n, low, high)

    def numbers(self, name: str, n: int, low: int, high: int, **pins: Pin) -> list[int]:
        """Knobs: width, level, variety, and kind: boundary, power, near_power, prime, semiprime,
        highly_composite. Raises Error if the range has no number of the kind."""
        return numbers.numbers(self._knobs(name, "kind width level variety", pins), n, low, high)

    def string(
        self, name: str, n: int, alphabet: str = "abcdefghijklmnopqrstuvwxyz", **pins: Pin
    ) -> str:
        """Knobs: variety, level, defects, and kind: random (skew), periodic (period), runs,
        palindrome, fibonacci, thue_morse, ruler."""
        knobs = self._knobs(name, "variety level kind skew period runs defects", pins)
        return strings.string(knobs, n, alphabet)

    def brackets(self, name: str, n: int, pairs: str = "()", **pins: Pin) -> str:
        """n balanced characters from pairs like "()[]". Knobs: depth, climb."""
        return strings.brackets(self._knobs(name, "depth climb", pins), n, pairs)

    def tree(self, name: str, n: int, *, start: int = 1, **pins: Pin) -> Pairs:
        """n - 1 edges. Knobs: depth (star to path), leaves, spread, root, and those of any edge
        list: labels (shuffled, anchored, ordered, reversed), listing (shuffled, ordered,
        reversed) and direction (random, forward, backward; forward is parent to child)."""
        knobs = self._knobs(name, f"depth leaves spread root {_EDGES}", pins)
        return trees.tree(knobs, n, start)

    def balanced_tree(self, name: str, n: int, *, start: int = 1, **pins: Pin) -> Pairs:
        """A complete k-ary tree. Knobs: arity (binary to star), labels, listing, direction."""
        return trees.balanced_tree(self._knobs(name, f"arity {_EDGES}", pins), n, start)

    def graph(
        self,
        name: str,
        n: int,
        m: int,
        *,
        connected: bool = False,
        simple: bool = True,
        directed: bool = False,
        acyclic: bool = False,
        bipartite: bool = False,
        start: int = 1,
        **pins: Pin,
    ) -> Pairs:
        """m edges. Knobs: components, giant, labels, listing, direction, and kind: layers or
        ring (depth, spread), random.

        `acyclic` makes a DAG. Unless `simple`, edges may repeat, and be loops where allowed.
        """
        knobs = self._knobs(name, f"components giant kind depth spread {_EDGES}", pins)
        rules = graphs.Rules(connected, simple, directed, acyclic, bipartite)
        return graphs.graph(knobs, n, m, rules, start)

    def grid_graph(
        self, name: str, rows: int, columns: int, *, start: int = 1, **pins: Pin
    ) -> Pairs:
        """A connected part of a lattice. Knobs: density, winding, labels, listing, direction."""
        knobs = self._knobs(name, f"density winding {_EDGES}", pins)
        return grids.grid_graph(knobs, rows, columns, start)

    def grid(self, name: str, rows: int, columns: int, cells: str = ".#", **pins: Pin) -> list[str]:
        """Rows of floor and wall. Knob kind: random (density), or with axis and defects: maze
        (winding), checkerboard, snake, spiral, comb, fractal."""
        knobs = self._knobs(name, "kind density winding axis defects", pins)
        return grids.grid(knobs, rows, columns, cells)

    def points(
        self, name: str, n: int, low: int, high: int, *, distinct: bool = False, **pins: Pin
    ) -> Pairs:
        """Knobs: width, level, listing, and kind: random, clusters, lattice, border, circle,
        line, near_line."""
        knobs = self._knobs(name, "width level kind clusters listing", pins)
        return geometry.points(knobs, n, low, high, distinct)

    def convex_polygon(self, name: str, n: int, low: int, high: int, **pins: Pin) -> Pairs:
        """Strictly convex, counterclockwise. Knobs: width, level, flatness."""
        return geometry.convex_polygon(
            self._knobs(name, "width level flatness", pins), n, low, high
        )

    def simple_polygon(self, name: str, n: int, low: int, high: int, **pins: Pin) -> Pairs:
        """Counterclockwise; neighbouring edges may be collinear. Knobs: those of points."""
        knobs = self._knobs(name, "width level kind clusters", pins)
        return geometry.simple_polygon(knobs, n, low, high)

    def colliding_keys(self, name: str, n: int, low: int, high: int, **pins: Pin) -> list[int]:
        """Keys to insert in order. Knob table: unordered_map, dict, set. They may repeat."""
        return attacks.colliding_keys(self._knobs(name, "table", pins), n, low, high)

    def shortest_path_trap(
        self, name: str, n: int, m: int, low: int, high: int, *, start: int = 1, **pins: Pin
    ) -> list[tuple[int, int, int]]:
        """Edges (u, v, weight) with u < v, simple, all reachable from the first vertex.
        Knob victim: spfa, dijkstra, bellman_ford."""
        knobs = self._knobs(name, "victim", pins)
        return attacks.shortest_path_trap(knobs, n, m, low, high, start)

    def _knobs(self, name: str, known: str, pins: dict[str, Pin]) -> Knobs:
        return Knobs(self._parameters, name, known, pins)


def print_rows(rows: Iterable[str | Iterable[object]]) -> None:
    """Print a line for each row: a string as it is, anything else with spaces between items."""
    listed = list(rows)
    tuples = [row for row in listed if type(row) is tuple]
    if len(tuples) == len(listed) and len(set(map(len, tuples))) == 1:
        # Edge lists are the bulk of most tests, and one template prints them twice as fast.
        line = " ".join(["%s"] * len(tuples[0])) + "\n"
        sys.stdout.write(line * len(tuples) % tuple(chain.from_iterable(tuples)))
    else:
        lines = (row if isinstance(row, str) else " ".join(map(str, row)) for row in listed)
        sys.stdout.write("".join([line + "\n" for line in lines]))
