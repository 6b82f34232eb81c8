"""Generators and goals for the search benchmark. They run in-process, for speed."""

import math
import random
from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from pcgen.generator import Generator
from pctool.base.parameters import Parameter, Restriction, Setting
from pctool.search.goals import Goal


class Knobs:
    """What a generator sees of the protocol."""

    def __init__(self, choose, seed):
        self.choose, self.seed, self.settings = choose, seed, []
        self.rng = random.Random(seed)

    def ask(self, parameter):
        self.settings.append(Setting(parameter, self.choose(parameter)))
        return self.settings[-1].value

    def integer(self, name, low, high):
        return self.ask(Parameter(name, "int", low, high))

    def real(self, name, low=0.0, high=1.0):
        return self.ask(Parameter(name, "float", low, high))

    def choice(self, name, *choices):
        return self.ask(Parameter(name, "choice", choices=choices))

    def pcgen(self):
        def ask(r):
            return self.ask(Parameter(r.name, r.kind, r.low, r.high, r.choices, r.log))

        return Generator(self.seed, ask)

    def scrambled(self):
        """Seeded as testlib does it, from every value: the least change gives a new stream."""
        return random.Random(repr([self.seed, *(setting.value for setting in self.settings)]))


class BadTrial(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Task:
    name: str
    run: Callable[[Knobs], Mapping[str, float]]
    goals: tuple[Goal, ...]
    restrictions: Mapping[str, Restriction] = field(default_factory=dict)


def task(run, **targets):
    goals = tuple(Goal(metric, target) for metric, target in targets.items())
    return Task(run.__name__.replace("_", "-"), run, goals)


def tree_metrics(parents):
    """`parents[i]` is the parent of vertex i + 1, and is at most i."""
    height, degree, diameter = [0] * (len(parents) + 1), Counter(parents), 0
    for child in range(len(parents), 0, -1):
        parent = parents[child - 1]
        diameter = max(diameter, height[parent] + height[child] + 1)
        height[parent] = max(height[parent], height[child] + 1)
        degree[child] += 1
    return {"diameter": diameter, "leaves": sum(d == 1 for d in degree.values())}


def component_sizes(n, edges):
    leader = list(range(n))

    def find(v):
        while leader[v] != v:
            leader[v] = v = leader[leader[v]]
        return v

    for u, v in edges:
        leader[find(u)] = find(v)
    return list(Counter(find(v) for v in range(n)).values())


def random_edges(rng, n, m):
    return [(int(rng.random() * n), int(rng.random() * n)) for _ in range(m)]


def window_tree(k):
    window = k.integer("window", 1, 1000)
    parents = [i - int(k.rng.random() * min(window, i + 1)) for i in range(999)]
    return tree_metrics(parents)


def chain_tree(k):
    chain = k.real("chain")
    rng = k.rng
    return tree_metrics([i if rng.random() < chain else rng.randint(0, i) for i in range(999)])


def giant_component(k):
    n = k.integer("n", 2, 2000)
    m = k.integer("m", 0, 2 * n)
    return {"largest": max(component_sizes(n, random_edges(k.rng, n, m)))}


def triple_letters(k):
    length, letters = k.integer("length", 1, 3000), k.integer("letters", 1, 26)
    repeat, text = k.real("repeat"), [0]
    for _ in range(length - 1):
        text.append(text[-1] if k.rng.random() < repeat else k.rng.randrange(letters))
    return {"triples": sum(text[i] == text[i + 1] == text[i + 2] for i in range(length - 2))}


def scrambled_inversions(k):
    n, swaps = k.integer("n", 2, 1000), k.integer("swaps", 0, 500)
    reach, rng = k.integer("reach", 1, n), k.scrambled()
    values, seen, inversions = list(range(n)), [], 0
    for _ in range(swaps):
        i = rng.randrange(n)
        j = min(n - 1, i + rng.randint(1, reach))
        values[i], values[j] = values[j], values[i]
    for value in values:
        inversions += len(seen) - bisect_left(seen, value)
        insort(seen, value)
    return {"inversions": inversions}


def small_components(k):
    """The count rises with the edges and then falls, and the target is near the peak."""
    m = k.integer("m", 0, 4000)
    sizes = component_sizes(1000, random_edges(k.scrambled(), 1000, m))
    return {"pairs": sum(size > 1 for size in sizes)}


def thirty_knobs(k):
    x = [k.real(f"x{i}") for i in range(30)]
    chance = x[4] ** 3 * (1 - x[17]) * (0.2 + 0.8 * x[23])
    return {"marked": sum(k.rng.random() < chance for _ in range(2000))}


def branching_shapes(k):
    shape, rng, n = k.choice("shape", "star", "random", "broom", "comb"), k.rng, 800
    if shape == "broom":
        handle = k.integer("handle", 1, n // 4)
        parents = [min(i, handle) for i in range(n)]
    elif shape == "comb":
        spine = k.real("spine")
        parents, tip = [], 0
        for i in range(n):
            parents.append(tip)
            tip = i + 1 if rng.random() < spine else tip
    else:
        parents = [0 if shape == "star" else rng.randint(0, i) for i in range(n)]
    return tree_metrics(parents)


def two_targets(k):
    n, spine, hub = k.integer("n", 10, 1500), k.real("spine"), k.real("hub")
    length = max(1, int(n * spine))
    rest = [0 if k.rng.random() < hub else int(k.rng.random() * i) for i in range(length, n)]
    return tree_metrics([*range(length), *rest])


def picky_grid(k):
    rows, columns, walls = k.integer("rows", 1, 100), k.integer("columns", 1, 100), k.real("walls")
    if rows * columns > 1500:
        raise BadTrial("too many cells")
    free = [k.rng.random() >= walls for _ in range(rows * columns)]
    pairs = [(i, i + 1) for i in range(len(free)) if (i + 1) % columns]
    pairs += [(i, i + columns) for i in range(len(free) - columns)]
    edges = [(a, b) for a, b in pairs if free[a] and free[b]]
    return {"region": max(component_sizes(len(free), edges))}


def huge_root(k):
    n = k.integer("n", 1, 10**18)
    return {"answer": n // 3 + math.isqrt(n)}


def wavy_peaks(k):
    n, pitch, jitter = k.integer("n", 10, 2000), k.real("pitch", 0, 12), k.real("jitter", 0, 2)
    rng = k.scrambled()
    wave = [math.sin(i * pitch) + jitter * rng.random() for i in range(n)]
    rises = [a < b for a, b in pairwise(wave)]
    return {"peaks": sum(a and not b for a, b in pairwise(rises))}


PLAIN_TASKS = (
    task(window_tree, diameter=150),
    task(chain_tree, diameter=400),
    task(giant_component, largest=777),
    task(triple_letters, triples=1234),
    task(scrambled_inversions, inversions=5000),
    task(small_components, pairs=160),
    task(thirty_knobs, marked=1300),
    task(branching_shapes, diameter=555),
    task(two_targets, diameter=200, leaves=600),
    task(picky_grid, region=900),
    task(huge_root, answer=123_456_789_012_345_678),
    task(wavy_peaks, peaks=700),
)


def depths(edges, root):
    neighbours = defaultdict(list)
    for u, v in edges:
        neighbours[u].append(v)
        neighbours[v].append(u)
    depth, queue = {root: 0}, [root]
    for u in queue:
        for v in neighbours[u]:
            if v not in depth:
                depth[v] = depth[u] + 1
                queue.append(v)
    return depth


def shape_of(edges):
    degrees = list(Counter(v for edge in edges for v in edge).values())
    far = list(depths(edges, 1))[-1]
    diameter = max(depths(edges, far).values())
    return {"diameter": diameter, "leaves": degrees.count(1), "degree": max(degrees)}


def tree_diameter(k):
    return shape_of(k.pcgen().tree("tree", 2000))


def tree_leaves(k):
    g = k.pcgen()
    return shape_of(g.tree("tree", g.integer("n", 2, 2000)))


def diameter_and_leaves(k):
    return shape_of(k.pcgen().tree("tree", 1000))


def tree_degree(k):
    return shape_of(k.pcgen().tree("tree", 1000))


def largest_component(k):
    sizes = component_sizes(1000, k.pcgen().graph("graph", 1000, 1200, start=0))
    return {"largest": max(sizes), "components": len(sizes)}


def component_count(k):
    return largest_component(k)


def distinct_values(k):
    return {"distinct": len(set(k.pcgen().array("a", 1000, 1, 10**9)))}


def bracket_depth(k):
    text = k.pcgen().brackets("s", 2000)
    return {"depth": max(accumulate(1 if c == "(" else -1 for c in text))}


def longest_increasing(k):
    tails = []
    for value in k.pcgen().permutation("p", 1000):
        at = bisect_left(tails, value)
        tails[at : at + 1] = [value]
    return {"length": len(tails)}


def weighted_tree(k):
    """Two structures, and a metric that neither has a knob for."""
    g = k.pcgen()
    depth, weights = depths(g.tree("tree", 500), 1), g.array("weights", 500, 1, 20)
    deepest = max(depth.values())
    return {"weight": sum(weights[v - 1] for v in depth if 2 * depth[v] > deepest)}


PCGEN_TASKS = (
    task(tree_diameter, diameter=1112),
    task(tree_leaves, leaves=345),
    task(diameter_and_leaves, diameter=120, leaves=400),
    task(tree_degree, degree=77),
    task(largest_component, largest=613),
    task(component_count, components=42),
    task(distinct_values, distinct=271),
    task(bracket_depth, depth=314),
    task(longest_increasing, length=200),
    task(weighted_tree, weight=2500),
)
