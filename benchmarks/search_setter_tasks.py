"""Model-written generators in the manner of setters, in C++ and Python, without pcgen.

A target is the median of nine draws at a setting that the search is not told, so it can be met.
These are the tasks to develop the search on; search_set_aside_tasks.py has those to judge it by.
"""

import ctypes
import subprocess
import tempfile
from bisect import bisect_left
from collections import Counter
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from statistics import median_low

from search_tasks import Knobs, Task, tree_metrics

from pctool.search.goals import Goal

TEXT, REAL = ctypes.c_char_p, ctypes.c_double
ASK = ctypes.CFUNCTYPE(REAL, TEXT, TEXT, REAL, REAL)
REPORT = ctypes.CFUNCTYPE(None, TEXT, REAL)


@cache
def library(source):
    with tempfile.TemporaryDirectory() as folder:
        built = f"{folder}/tasks.so"
        flags = ["-std=c++17", "-O2", "-shared", "-fPIC"]
        subprocess.run(["g++", *flags, "-o", built, source], check=True, timeout=300)
        return ctypes.CDLL(built)


def run_cpp(source, name, redraws, k):
    metrics = {}

    def ask(knob, kind, low, high):
        if kind == b"int":
            return k.integer(knob.decode(), int(low), int(high))
        if kind == b"float":
            return k.real(knob.decode(), low, high)
        options = kind.decode().split()
        return options.index(k.choice(knob.decode(), *options))

    def report(metric, value):
        metrics[metric.decode()] = int(value)

    seed = ctypes.c_ulonglong(k.seed)
    library(source).run(name.encode(), seed, redraws, ASK(ask), REPORT(report))
    return metrics


def stack_operations(k):
    q, push, clear = k.integer("q", 1, 3000), k.real("push"), k.real("clear", 0, 0.1)
    k.integer("max_value", 1, 10**9)
    rng, size, deepest = k.scrambled(), 0, 0
    for _ in range(q):
        size = 0 if rng.random() < clear else size + 1 if rng.random() < push else max(size - 1, 0)
        deepest = max(deepest, size)
    return {"depth": deepest}


def meeting_rooms(k):
    n, day = k.integer("n", 1, 1000), k.integer("day", 1, 10**9)
    longest = k.integer("longest", 1, day)
    k.choice("order", "random", "by_start", "by_end")
    starts = [int(k.rng.random() * day) for _ in range(n)]
    meetings = sorted((start + 1 + int(k.rng.random() * longest), start) for start in starts)
    free, held = 0, 0
    for end, start in meetings:
        if start >= free:
            free, held = end, held + 1
    return {"held": held}


def equal_pairs(k):
    n, kind = k.integer("n", 2, 1000), k.choice("kind", "uniform", "squares", "few")
    top = k.integer("pool", 1, 10) if kind == "few" else k.integer("top", 1, 10**6)
    rng, power = k.scrambled(), 2 if kind == "squares" else 1
    counts = Counter(int(top * rng.random() ** power) for _ in range(n))
    return {"pairs": sum(c * (c - 1) // 2 for c in counts.values())}


def teleporters(k):
    n, onward, jump = k.integer("n", 2, 2000), k.real("onward"), k.integer("jump", 1, 50)
    draws = [(k.rng.random(), k.rng.random()) for _ in range(n)]
    seen, at = set(), 0
    while at not in seen:
        seen.add(at)
        coin, where = draws[at]
        at = (at + 1 + int(where * jump)) % n if coin < onward else int(where * n)
    return {"visited": len(seen)}


def hairy_caterpillar(k):
    n, spine, hubs = 600, k.integer("spine", 1, 599), k.integer("hubs", 1, 50)
    hair, rng = k.real("hair"), k.scrambled()
    centres = [rng.randrange(spine) for _ in range(hubs)]
    legs = [i if rng.random() < hair else rng.choice(centres) for i in range(spine, n - 1)]
    return tree_metrics([*range(spine), *legs])


def shuffled_blocks(k):
    n, block = 1000, k.integer("block", 1, 1000)
    mode, share = k.choice("mode", "reverse", "shuffle", "rotate"), k.real("share")
    tails = []
    for start in range(0, n, block):
        part = list(range(start, min(n, start + block)))
        if k.rng.random() < share:
            if mode == "shuffle":
                part.sort(key=lambda _: k.rng.random())
            else:
                part = part[::-1] if mode == "reverse" else part[block // 2 :] + part[: block // 2]
        for value in part:
            at = bisect_left(tails, value)
            tails[at : at + 1] = [value]
    return {"increasing": len(tails)}


def search_tree(k):
    n, drift, noise = k.integer("n", 1, 600), k.real("drift", -10, 10), k.real("noise", 0, 1000)
    rng, keys, depths = k.scrambled(), [], []
    for i in range(n):
        key = drift * i + noise * rng.random()
        at = bisect_left(keys, key)
        depths.insert(at, 1 + max(depths[max(at - 1, 0) : at + 1], default=0))
        keys.insert(at, key)
    return {"height": max(depths)}


def union_queries(k):
    n, unions, local = k.integer("n", 2, 1000), k.real("unions"), k.real("local")
    leader, yes, draw = list(range(n)), 0, k.rng.random

    def find(v):
        while leader[v] != v:
            leader[v] = v = leader[leader[v]]
        return v

    for _ in range(1000):
        u, far, near = int(draw() * n), int(draw() * n), draw() < local
        if draw() < unions:
            leader[find(u)] = find((u + 1) % n if near else far)
        else:
            yes += find(u) == find(far)
    return {"yes": yes}


def shared_prefixes(k):
    words, length = k.integer("words", 1, 100), k.integer("length", 1, 30)
    letters, copy = k.integer("letters", 1, 26), k.real("copy")
    k.choice("case", "lower", "upper")
    rng, word, nodes = k.scrambled(), "", set()
    for _ in range(words):
        kept = 0
        while kept < len(word) and rng.random() < copy:
            kept += 1
        word = word[:kept]
        while len(word) < length:
            word += chr(97 + int(rng.random() * letters))
            nodes.add(word)
    return {"nodes": len(nodes)}


def zero_sums(k):
    low, high, zeros = k.integer("low", -100, 0), k.integer("high", 0, 100), k.real("zeros", 0, 0.5)
    draws = [(k.rng.random(), k.rng.random()) for _ in range(1200)]
    values = (0 if coin < zeros else low + int(x * (high - low + 1)) for coin, x in draws)
    counts = Counter(accumulate(values, initial=0))
    return {"subarrays": sum(c * (c - 1) // 2 for c in counts.values())}


def clustered_points(k):
    clusters, spread = k.integer("clusters", 1, 100), k.real("spread", -10, 10)
    stray = k.real("stray")
    for name in ("angle", "shift_x", "shift_y"):
        k.real(name)
    rng, width = k.scrambled(), 2.0**spread
    centres = [1000 * rng.random() for _ in range(clusters)]
    points = sorted(
        1000 * rng.random()
        if rng.random() < stray
        else centres[i % clusters] + width * rng.random()
        for i in range(600)
    )
    return {"close": sum(bisect_left(points, x + 1) - i - 1 for i, x in enumerate(points))}


def skewed_votes(k):
    n, candidates = k.integer("n", 1, 2000), k.integer("candidates", 1, 5000)
    skew = k.real("skew", 1, 20)
    votes = Counter(int(candidates * k.rng.random() ** skew) for _ in range(n))
    return {"named": len(votes), "winner": max(votes.values())}


def cpp_beside(module, name, redraws, **setting):
    return name, partial(run_cpp, Path(module).with_suffix(".cpp"), name, redraws), setting


def python(run, **setting):
    return run.__name__, run, setting


cpp = partial(cpp_beside, __file__)
DEVELOPMENT = (
    cpp("flooded_cave", True, rows=64, columns=60, walls=0.4),
    cpp("weighted_parents", True, n=2500, weight=25),
    cpp("three_core", False, n=900, m=1560, skew=0),
    cpp("back_edges", True, m=1800, span=300, back=0.06),
    cpp("layered_dag", False, layers=200, m=2600, costs="small"),
    cpp("knapsack", True, n=80, heaviest=90, kind="independent", capacity=700),
    cpp("queue_relaxations", False, rows=6, along=90000, across=3000, shortcuts=0),
    cpp("palindromes", True, n=1300, letters=4, common=0.96),
    cpp("convex_hull", False, n=1500, shape="ring", radius=500000, hole=0.995),
    cpp("popular_matching", True, n=300, m=900, skew=9),
    cpp("bank_queue", True, gap=300, service=890, tellers=3),
    cpp("mutated_period", False, period=20, letters=10, mutation=0.008),
    python(stack_operations, q=2500, push=0.58, clear=0.001),
    python(meeting_rooms, n=900, day=10**8, longest=400_000),
    python(equal_pairs, n=800, kind="uniform", top=150),
    python(teleporters, n=1800, onward=0.99, jump=2),
    python(hairy_caterpillar, spine=120, hubs=10, hair=0.6),
    python(shuffled_blocks, block=40, mode="shuffle", share=0.85),
    python(search_tree, n=500, drift=4, noise=30),
    python(union_queries, n=400, unions=0.5, local=0.2),
    python(shared_prefixes, words=90, length=28, letters=5, copy=0.9),
    python(zero_sums, low=-6, high=6, zeros=0.1),
    python(clustered_points, clusters=7, spread=2, stray=0.1),
    python(skewed_votes, n=1500, candidates=900, skew=4),
)


def setter_tasks(entries):
    """This runs their generators, to find the targets."""
    return tuple(_task(*entry) for entry in entries)


def _task(name, run, setting):
    def choose(knob):
        return setting.get(knob.name, knob.choices[0] if knob.choices else knob.low)

    draws = [run(Knobs(choose, seed)) for seed in range(9)]
    goals = tuple(Goal(metric, median_low(draw[metric] for draw in draws)) for metric in draws[0])
    return Task(name.replace("_", "-"), run, goals)
