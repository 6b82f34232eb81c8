"""A knob moves its property one way, from one exact extreme to the other, and skips no value."""

from itertools import accumulate, groupby, pairwise, permutations

import pytest

import pcgen
from support.structures import (
    SWEEP,
    component_sizes,
    degrees,
    diameter,
    distances,
    floor_distances,
    inversions,
    leaf_count,
)

N = 200


def cycle_count(p):
    return len(component_sizes(len(p), enumerate(p, 1)))


def period(text):
    return next(d for d in range(1, len(text) + 1) if text[d:] == text[: len(text) - d])


def span(values):
    return max(values) - min(values)


def nesting(text):
    return max(accumulate(1 if c == "(" else -1 for c in text))


def graph_depth(g, t):
    edges = g.graph("x", N, N - 1, connected=True, depth=t, labels="anchored")
    return distances(N, edges)[N]


# name: (the property at a position of the knob, its value at 0, its value at 1)
EXACT = {
    "tree/depth": (lambda g, t: diameter(N, g.tree("x", N, depth=t)), 2, N - 1),
    "tree/leaves": (lambda g, t: leaf_count(g.tree("x", N, depth=0.2, leaves=t)), 66, 194),
    "graph/components": (
        lambda g, t: len(component_sizes(N, g.graph("x", N, 300, components=t))),
        1,
        N - 24,
    ),
    "graph/giant": (
        lambda g, t: component_sizes(N, g.graph("x", N, N - 2, components=0, giant=t))[-1],
        N // 2,
        N - 1,
    ),
    "graph/depth": (graph_depth, 1, N - 1),
    "grid_graph/density": (lambda g, t: len(g.grid_graph("x", 9, 9, density=t)), 80, 144),
    "permutation/order": (lambda g, t: inversions(g.permutation("x", N, order=t)), 0, 19900),
    "permutation/cycles": (lambda g, t: cycle_count(g.permutation("x", N, cycles=t)), 1, N),
    "permutation/runs": (
        lambda g, t: 1 + sum(a > b for a, b in pairwise(g.permutation("x", N, runs=t))),
        1,
        N,
    ),
    "array/variety": (
        lambda g, t: len(set(g.array("x", N, 1, 10**9, width=1, extremes=0, variety=t))),
        1,
        N,
    ),
    "array/width": (lambda g, t: span(g.array("x", N, -9, 990, extremes=1, width=t)), 0, 999),
    "array/level": (lambda g, t: g.array("x", 1, -500, 900, width=0, level=t)[0], -500, 900),
    "array/skew": (
        lambda g, t: sum(g.array("x", N, 0, 10**9, width=1, extremes=0, variety=0, skew=t)),
        0,
        N * 10**9,
    ),
    "partition/largest": (lambda g, t: max(g.partition("x", 1000, 10, largest=t)), 100, 991),
    "string/period": (
        lambda g, t: period(g.string("x", N, variety=0.3, defects=0, period=t)),
        1,
        N // 2,
    ),
    "string/runs": (lambda g, t: len(list(groupby(g.string("x", N, defects=0, runs=t)))), 1, N),
    "brackets/depth": (lambda g, t: nesting(g.brackets("x", N, depth=t)), 1, N // 2),
    "grid/density": (lambda g, t: "".join(g.grid("x", 9, 20, density=t)).count("#"), 0, 180),
}


@pytest.mark.parametrize("knob", EXACT)
def test_a_knob_alone_decides_its_property(knob):
    measure, first, last = EXACT[knob]
    sweeps = [[measure(pcgen.Generator(seed), t) for t in SWEEP] for seed in range(4)]
    for sweep in sweeps:
        assert (sweep[0], sweep[-1]) == (first, last)
        assert sweep == sorted(sweep) and len(set(sweep)) > 15
    assert knob == "array/skew" or all(sweep == sweeps[0] for sweep in sweeps)


@pytest.mark.parametrize("knob", [knob for knob in EXACT if knob != "array/skew"])
def test_bisecting_a_knob_hits_any_target(knob):
    measure, first, last = EXACT[knob]
    for target in (first + 1, (2 * first + last) // 3, last - 1):
        low, high = 0, 1
        for _ in range(30):
            middle = (low + high) / 2
            found = measure(pcgen.Generator(7), middle)
            if found == target:
                break
            low, high = (middle, high) if found < target else (low, middle)
        assert found == target


def test_inversions_are_exact_in_a_permutation_of_many_blocks():
    n = 20_000
    for jumps in (0, 1):
        p = pcgen.Generator(1).permutation("p", n, order=0.5, jumps=jumps)
        assert sorted(p) == list(range(1, n + 1)) and inversions(p) == n * (n - 1) // 4


def test_long_jumps_leave_most_neighbours_in_order():
    def descents(jumps):
        p = pcgen.Generator(1).permutation("p", 2000, order=0.18, jumps=jumps)
        return sum(a > b for a, b in pairwise(p))

    assert 0 < descents(1) < 20 < 200 < descents(0)


def test_spread_turns_a_broom_into_a_caterpillar():
    def hub(spread):
        edges = pcgen.Generator(1).tree("t", N, depth=0.5, leaves=1, spread=spread)
        return max(degrees(edges).values()), diameter(N, edges)

    degree, length = hub(0)
    assert degree == N - length + 1 and hub(1)[0] < 12


@pytest.mark.parametrize("directed", [False, True])
def test_the_deepest_ring_is_one_cycle(directed):
    pins = {"kind": "ring", "depth": 1, "direction": "forward"}
    edges = pcgen.Generator(1).graph("g", N, N, connected=True, directed=directed, **pins)
    assert set(degrees(edges).values()) == {2}
    assert len(distances(N, edges, directed=directed)) == N


def test_free_knobs_reach_every_small_graph():
    """There are 21 connected graphs on five vertices, up to their labels."""
    shapes = set()
    for seed in range(700):
        edges = pcgen.Generator(seed).graph("g", 5, 4 + seed % 7, connected=True)
        shapes.add(frozenset(map(frozenset, edges)))
    classes = 0
    while shapes:
        edges, classes = shapes.pop(), classes + 1
        for labels in permutations(range(1, 6)):
            shapes.discard(frozenset(frozenset(labels[v - 1] for v in edge) for edge in edges))
    assert classes == 21


def test_one_structure_does_not_reshuffle_another():
    first, second = pcgen.Generator(3), pcgen.Generator(3)
    first.tree("t", 50, depth=0.1)
    second.tree("t", 80, depth=0.9)
    assert first.permutation("p", 50, layout="random") == second.permutation(
        "p", 50, layout="random"
    )


def test_a_name_used_again_gives_new_values():
    g = pcgen.Generator(3)
    assert g.permutation("p", 50, layout="random") != g.permutation("p", 50, layout="random")


def test_named_strings():
    def text(kind):
        return pcgen.Generator(1).string("s", 8, "abcd", kind=kind, variety=1, defects=0)

    assert [text("fibonacci"), text("thue_morse"), text("ruler")] == [
        "abaababa",
        "abbabaab",
        "abacabad",
    ]
    assert text("palindrome") == text("palindrome")[::-1]


def test_a_constant_string_can_have_one_defect_at_its_end():
    texts = {
        pcgen.Generator(seed).string("s", 99, period=0, variety=0, level=0, defects=0.62)
        for seed in range(9)
    }
    assert "a" * 98 + "b" in texts and all(text.count("b") == 1 for text in texts)


def test_corridors_are_long_and_fractals_have_wide_fronts():
    def found(kind):
        grid = pcgen.Generator(1).grid("g", 125, 125, kind=kind, defects=0)
        return list(floor_distances(grid).values())

    assert max(found("snake")) > 125 * 62 and max(found("spiral")) > 125 * 62
    fractal = found("fractal")
    assert fractal.count(max(fractal)) > 4 * 125


def test_free_knobs_reach_the_arrays_that_break_solutions():
    arrays = [pcgen.Generator(seed).array("a", 50, -(10**9), 10**9) for seed in range(300)]
    wanted = {
        "constant": lambda a: len(set(a)) == 1,
        "all distinct": lambda a: len(set(a)) == 50,
        "ascending": lambda a: len(set(a)) > 9 and a == sorted(a),
        "descending": lambda a: len(set(a)) > 9 and a == sorted(a)[::-1],
        "near the top": lambda a: min(a) > 0.99 * 10**9,
        "near the bottom": lambda a: max(a) < -0.99 * 10**9,
        "around zero": lambda a: -(10**4) < min(a) < 0 < max(a) < 10**4,
        "both bounds": lambda a: span(a) == 2 * 10**9,
    }
    assert [name for name, holds in wanted.items() if not any(map(holds, arrays))] == []
