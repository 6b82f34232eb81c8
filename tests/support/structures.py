"""Plain measurements of what pcgen builds, written without its help."""

from bisect import bisect, insort
from collections import Counter

SWEEP = [step / 40 for step in range(41)]


def distances(n, edges, source=1, directed=False):
    around = {v: [] for v in range(1, n + 1)}
    for u, v in edges:
        around[u].append(v)
        if not directed:
            around[v].append(u)
    found, queue = {source: 0}, [source]
    for u in queue:
        for v in around[u]:
            if v not in found:
                found[v] = found[u] + 1
                queue.append(v)
    return found


def diameter(n, edges):
    first = distances(n, edges)
    return max(distances(n, edges, max(first, key=first.get)).values())


def degrees(edges):
    return Counter(v for edge in edges for v in edge)


def leaf_count(edges):
    return list(degrees(edges).values()).count(1)


def component_sizes(n, edges):
    leader = list(range(n + 1))

    def find(v):
        while leader[v] != v:
            leader[v] = leader[leader[v]]
            v = leader[v]
        return v

    for u, v in edges:
        leader[find(u)] = find(v)
    return sorted(Counter(map(find, range(1, n + 1))).values())


def inversions(values):
    seen, count = [], 0
    for value in values:
        count += len(seen) - bisect(seen, value)
        insort(seen, value)
    return count


def floor_distances(grid):
    found, queue = {(0, 0): 0}, [(0, 0)]
    for r, c in queue:
        for y, x in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
            inside = 0 <= y < len(grid) and 0 <= x < len(grid[0])
            if inside and grid[y][x] == "." and (y, x) not in found:
                found[y, x] = found[r, c] + 1
                queue.append((y, x))
    return found


def cross(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
