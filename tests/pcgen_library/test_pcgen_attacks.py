"""Each classic attack against a real victim, by counting its steps or showing its mistake."""

import heapq
import subprocess
from collections import deque
from itertools import combinations

import pytest

import pcgen
from support.structures import cross, distances

N = 1000


@pytest.mark.parametrize("base", [31, 131, 10**9 + 7])
def test_thue_morse_halves_collide_modulo_two_to_the_64(base):
    text = pcgen.Generator(1).string("s", 2048, kind="thue_morse", defects=0)

    def digest(part):
        value = 0
        for letter in part:
            value = (value * base + ord(letter)) % 2**64
        return value

    assert text[:1024] != text[1024:] and digest(text[:1024]) == digest(text[1024:])


COUNTING_MAP = """
#include <iostream>
#include <unordered_map>
long long comparisons;
struct Equal { bool operator()(long long a, long long b) const { return ++comparisons, a == b; } };
int main() {
  std::unordered_map<long long, int, std::hash<long long>, Equal> counts;
  for (long long key; std::cin >> key;) ++counts[key];
  std::cout << comparisons;
}
"""


def test_keys_make_unordered_map_quadratic(tmp_path):
    (tmp_path / "map.cpp").write_text(COUNTING_MAP)
    subprocess.run(["g++", "map.cpp", "-o", "map"], cwd=tmp_path, check=True)

    def comparisons(keys):
        text = " ".join(map(str, keys))
        return int(subprocess.check_output([tmp_path / "map"], input=text, text=True))

    g = pcgen.Generator(1)
    for n, high in [(1000, 10**9), (6000, 10**9), (6000, 10**18), (6000, 10**7)]:
        assert comparisons(g.colliding_keys("k", n, 1, high, table="unordered_map")) > n * n // 12
        assert comparisons(g.stream("r").integers(n, 1, high)) < 3 * n


def probes(key, size, table):
    """The slots that CPython tries for an integer, from its documented recurrence."""
    slot, rest = key % size, key
    while True:
        yield from range(slot, slot + (10 if table == "set" and slot + 9 < size else 1))
        rest >>= 5
        slot = (slot * 5 + rest + 1) % size


@pytest.mark.parametrize("table", ["dict", "set"])
@pytest.mark.parametrize("n", [1000, 5000, 200_000])
def test_the_last_key_walks_past_all_others_in_a_python_table(table, n):
    keys = pcgen.Generator(1).colliding_keys("k", n, 1, 10**9, table=table)
    real = {} if table == "dict" else set()
    for key in keys[: keys.index(keys[-1]) + 1]:
        real.update({key: 0} if table == "dict" else [key])
    # CPython compares no keys whose hashes differ, so its steps are counted on the real table's
    # size, which its memory gives away.
    memory = real.__sizeof__() - type(real)().__sizeof__()
    if table == "set":
        size = memory // 16
    else:
        size = min(
            (2**k for k in range(8, 22)),
            key=lambda s: abs(s * (2 if s < 2**16 else 4) + s * 2 // 3 * 24 - memory),
        )
    homes = {key % size for key in keys if key != keys[-1]}
    steps = next(i for i, slot in enumerate(probes(keys[-1], size, table)) if slot not in homes)
    assert len(homes) == len(real) - 1
    assert steps >= n // 2 and keys.count(keys[-1]) >= n // 2


def test_colliding_keys_fit_any_range():
    for seed in range(600):
        g = pcgen.Generator(seed)
        r = g.stream("sizes")
        n, low = r.integer(0, 80), r.integer(-200, 50)
        high = low + r.pick([0, 1, 20, 300, 10**9])
        keys = g.colliding_keys("k", n, low, high)
        assert len(keys) == n and all(low <= key <= high for key in keys)


def quicksort_steps(values, pivot):
    a, steps, ranges = list(values), 0, [(0, len(values) - 1)]
    while ranges:
        low, high = ranges.pop()
        if low >= high:
            continue
        ends = {"first": a[low], "middle": a[(low + high) // 2], "last": a[high]}
        value = sorted(ends.values())[1] if pivot == "median" else ends[pivot]
        i, j = low, high
        while i <= j:
            while a[i] < value:
                i += 1
            while a[j] > value:
                j -= 1
            if i <= j:
                a[i], a[j] = a[j], a[i]
                i, j = i + 1, j - 1
        steps += high - low
        ranges += [(low, j), (i, high)]
    assert a == sorted(values)
    return steps


@pytest.mark.parametrize("pivot", ["first", "last", "middle", "median"])
@pytest.mark.parametrize("n", [N, N + 1])
def test_quicksort_killers(pivot, n):
    g = pcgen.Generator(1)
    assert quicksort_steps(g.permutation("p", n, pivot=pivot), pivot) > n * n // 5
    assert quicksort_steps(g.permutation("q", n, layout="random"), pivot) < 20 * n


def arcs(edges, directed):
    around = [[] for _ in range(N + 1)]
    for u, v, weight in edges:
        around[u].append((v, weight))
        if not directed:
            around[v].append((u, weight))
    return around


def spfa(edges, directed):
    around, best, queue, queued, steps = arcs(edges, directed), {1: 0}, deque([1]), {1}, 0
    while queue:
        u = queue.popleft()
        queued.remove(u)
        for v, weight in around[u]:
            steps += 1
            if v not in best or best[u] + weight < best[v]:
                best[v] = best[u] + weight
                if v not in queued:
                    queued.add(v)
                    queue.append(v)
    return steps


def dijkstra(edges, directed):
    """It never skips an entry that has gone stale."""
    around, best, heap, steps = arcs(edges, directed), {1: 0}, [(0, 1)], 0
    while heap:
        _, u = heapq.heappop(heap)
        for v, weight in around[u]:
            steps += 1
            if v not in best or best[u] + weight < best[v]:
                best[v] = best[u] + weight
                heapq.heappush(heap, (best[v], v))
    return steps


def bellman_ford(edges, directed):
    """It stops after a pass that changes nothing."""
    if not directed:
        edges = [arc for u, v, weight in edges for arc in ((u, v, weight), (v, u, weight))]
    best, steps, changed = {1: 0}, 0, True
    while changed:
        changed = False
        steps += len(edges)
        for u, v, weight in edges:
            if u in best and (v not in best or best[u] + weight < best[v]):
                best[v], changed = best[u] + weight, True
    return steps


@pytest.mark.parametrize("victim", [spfa, dijkstra, bellman_ford])
@pytest.mark.parametrize("directed", [False, True])
def test_shortest_path_traps(victim, directed):
    g = pcgen.Generator(1)
    trap = g.shortest_path_trap("t", N, 2 * N, 1, 10**9, victim=victim.__name__)
    pairs = g.graph("g", N, 2 * N, connected=True, depth=0.2, spread=0.9, labels="ordered")
    plain = [(*sorted(pair), g.stream("w").integer(1, 10**9)) for pair in pairs]
    assert victim(trap, directed) > N * N // 10
    assert victim(plain, directed) < N * N // 20


def test_traps_are_simple_and_reachable_at_any_size():
    for seed in range(300):
        g = pcgen.Generator(seed)
        r = g.stream("sizes")
        n, low = r.integer(1, 12), r.integer(-5, 3)
        m, high = r.integer(n - 1, n * (n - 1) // 2), low + r.pick([0, 3, 1000])
        edges = g.shortest_path_trap("t", n, m, low, high)
        pairs = {(u, v) for u, v, weight in edges if u < v and low <= weight <= high}
        assert len(edges) == len(pairs) == m and len(distances(n, pairs, directed=True)) == n


def test_nearly_collinear_points_fool_doubles():
    points = pcgen.Generator(1).points("p", 3, 0, 10**9, kind="near_line", width=1)
    wrong = [
        cross(a, b, c) != 0 and cross(*[(float(x), float(y)) for x, y in (a, b, c)]) == 0
        for a, b, c in combinations(sorted(points), 3)
    ]
    assert wrong == [True]


def test_boundary_values_overflow_an_int_and_a_double():
    values = pcgen.Generator(1).numbers("x", 200, 0, 10**18, kind="boundary", variety=1)
    assert {2**31 - 1, 2**31, 46341, 2**53 + 1, 10**18} <= set(values)


def test_near_powers_fool_a_floating_square_root():
    values = pcgen.Generator(1).numbers("x", 200, 1, 10**18, kind="near_power", width=1, variety=1)
    assert any(int(x**0.5) ** 2 > x for x in values)
