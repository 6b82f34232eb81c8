"""Specs of the kinds that real contests have, for the derived generator's tests."""

_TEXT = r"""
## array
n: int(1, 200_000)
a: array(n, int(-10**9, 10**9))
## scalars
d: int(11, 14); h: int(0, 23); m: int(0, 59)
## one-huge-number
x: int(1, 10**100)
## tree
n: int(1, 200_000)
for _ in range(n - 1):
    u: int(1, n); v: int(1, n)
assert tree(n, u, v)
## weighted-ordered-tree
n: int(2, 10**5)
for _ in range(n - 1):
    u: int(1, n); v: int(1, n); w: int(-10**6, 10**6)
    assert u < v
assert tree(n, u, v)
## rooted-tree
n: int(2, 10**5); r: int(0, n - 1)
for _ in range(n - 1):
    u: int(0, n - 1); v: int(0, n - 1)
assert tree(n, u, v, root=r, start=0)
## parents
n: int(1, 10**5)
for i in range(1, n):
    p: int(1, i); w: int(1, 100)
## parent-array
n: int(2, 10**5)
p: array(n - 1, int(1, n))
assert all(p[i] <= i + 1 for i in range(n - 1))
## any-parent-array
n: int(2, 10**5)
p: array(n - 1, int(1, n))
assert tree(n, p, range(2, n + 1))
## edges-on-a-line
n: int(2, 1000); m: int(0, 5000)
e: array(m, (int(1, n), int(1, n)))
assert simple([x[0] for x in e], [y for x, y in e])
assert connected(n, [x[0] for x in e], [x[1] for x in e])
## connected-simple
n: int(1, 10**5); m: int(0, 2 * 10**5)
for _ in range(m):
    u: int(1, n); v: int(1, n); w: int(1, 10**9)
assert connected(n, u, v) and simple(u, v)
## edges-first
m: int(1, 10**5); n: int(1, 10**5)
for _ in range(m):
    u: int(1, n - 1); v: int(u + 1, n)
assert distinct(u, v)
## dag
n: int(1, 10**5); m: int(0, 10**5)
for _ in range(m):
    u: int(1, n); v: int(1, n)
assert dag(n, u, v) and simple(u, v, directed=True)
## no-dead-ends
n: int(1, 1000); m: int(1, 2000)
for _ in range(m):
    u: int(1, n); v: int(1, n)
assert len(set(u)) == n
## so-many-colours
n: int(1, 1000); k: int(1, 1000)
a: array(n, int(1, 10**9))
assert len(set(a)) == k
## multi-dag
n: int(1, 50); m: int(0, 500)
for _ in range(m):
    u: int(1, n); v: int(1, n)
assert dag(n, u, v)
## bipartite
n: int(1, 500); m: int(0, 10**5)
for _ in range(m):
    u: int(1, n); v: int(1, n)
assert bipartite(n, u, v) and simple(u, v) and connected(n, u, v)
## matching
a: int(1, 300); b: int(1, 200); m: int(0, 20000)
for _ in range(m):
    x: int(1, a); y: int(1, b)
assert distinct(x, y)
## reachable
n: int(2, 10**4); m: int(0, 10**5); s: int(1, n); t: int(1, n)
assert s != t
for _ in range(m):
    u: int(1, n); v: int(1, n); c: int(0, 10**4)
    assert u != v
assert reachable(n, u, v, s, t, directed=True)
## reachable-afterwards
n: int(2, 1000); m: int(1, 3000)
for _ in range(m):
    u: int(1, n); v: int(1, n)
s: int(1, n); t: int(1, n)
assert s != t and reachable(n, u, v, s, t) and simple(u, v)
## graphs-in-cases
t: int(1, 10**4)
for _ in cases(t):
    n: int(2, 10**5); m: int(1, 2 * 10**5)
    for _ in range(m):
        u: int(1, n); v: int(1, n)
    assert connected(n, u, v) and simple(u, v)
assert sum(n) <= 10**5 and sum(m) <= 2 * 10**5
## arrays-in-cases
t: int(1, 10**4)
for _ in cases(t):
    n: int(1, 2 * 10**5); k: int(1, n)
    a: array(n, int(1, n))
assert sum(n) <= 2 * 10**5
## absurd-product
t: int(1, 1000)
for _ in cases(t):
    n: int(1, 10**5)
    a: array(n, int(1, 10**9))
## matrices-in-cases
t: int(1, 1000)
for _ in cases(t):
    n: int(1, 10**5); m: int(1, 10**5)
    for _ in range(n):
        row: array(m, int(0, 1))
assert sum(a * b for a, b in zip(n, m)) <= 2 * 10**5
## backspace
q: int(1, 10**5)
for _ in cases(q):
    s: word(1, 10**5, "a-z")
    t: word(1, 10**5, "a-z")
assert sum(len(x) for x in s) + sum(len(x) for x in t) <= 2 * 10**5
## triplets
for _ in cases(max=1000):
    ch: char("!-~"); phrase: text(1, 1000, " -~")
## maze
h: int(1, 1000); w: int(1, 1000)
assert h * w <= 250_000
for _ in range(h):
    row: word(w, w, ".#SG")
assert count(row, "S") == 1 and count(row, "G") == 1
## grids-until
for _ in cases(max=20, until="0 0"):
    h: int(0, 30); w: int(0, 30)
    for _ in range(h):
        row: word(w, w, ".*@")
    assert sum(count(r, "@") for r in row) <= 2
## numbers-until
for _ in cases(max=100, until="0"):
    x: int(-2, 2)
## queries
n: int(1, 10**5); q: int(1, 10**5)
a: array(n, int(0, 10**9))
for _ in range(q):
    match kind:
        case "set": i: int(1, n); x: int(0, 10**9)
        case "swap":
            i: int(1, n); j: int(1, n)
            assert i < j
        case "sum" | "max": l: int(1, n); r: int(l, n)
assert "sum" in kind
## branches
n: int(1, 1000)
for _ in range(n):
    kind: oneof(1, 2, 5)
    if kind == 1:
        k: int(0, 5); xs: array(k, word(1, 3, "ab"))
    elif kind == 2:
        blank()
        y: float(0, 1, digits=2)
assert any(x == 5 for x in kind)
## floats
n: int(1, 1000); r: float(0.001, 1e3, digits=3)
for _ in range(n):
    x: float(-r, r, digits=(1, 4)); y: float(-100, 100, digits=2)
    assert x < y
## probabilities
n: int(1, 100)
p: array(n, float(0.01, 1, digits=2))
assert sum(p) == 1
## sentences
n: int(1, 100)
for _ in range(n):
    line: text(1, 80, "a-z ", trim=True)
    assert matches(line, "[a-z]+( [a-z]+)*")
## big-number
s: word(1, 10**5, "0-9")
assert matches(s, "0|[1-9][0-9]*")
## clock
for _ in cases(max=50):
    time: word(1, 9, "0-9:")
    assert matches(time, r"([01]\d|2[0-3]):[0-5]\d")
## brackets
n: int(1, 10**5)
s: word(n, n, "()[]")
assert balanced(s)
## binary-string
n: int(1, 10**5); k: int(0, 10**5)
s: word(n, n, "01")
assert count(s, "1") == k
## dictionary
n: int(1, 10**4)
for _ in range(n):
    name: word(1, 10, "a-c"); score: int(0, 100)
assert increasing(name)
## pattern
s: word(1, 10**5, "A-Z")
t: word(1, 10**5, "A-Z")
assert len(t) <= len(s) and s != t
## distinct-points
n: int(1, 10**4)
for _ in range(n):
    x: int(-50, 50); y: int(-50, 50)
assert distinct(x, y)
## convex
n: int(3, 10**4)
for _ in range(n):
    x: int(-10**9, 10**9); y: int(-10**9, 10**9)
assert convex(x, y)
## polygon
n: int(3, 300)
for _ in range(n):
    x: int(0, 1000); y: int(0, 500)
assert simple_polygon(x, y)
## increasing
n: int(1, 10**5); top: int(1, 10**9)
a: array(n, int(1, top))
b: array(n, int(0, 9))
assert increasing(a) and nondecreasing(b)
## falling-from-a-pin
n: int(2, 1000)
a: array(n, int(0, 2000))
assert all(a[i] > a[i + 1] for i in range(n - 1)) and a[-1] == 0
## derangement
n: int(2, 10**5)
p: array(n, int(1, n))
assert permutation(p) and all(p[i] != i + 1 for i in range(n))
## neighbours
n: int(1, 10**4)
a: array(n, int(1, 10**6))
assert all(abs(x - y) <= 3 and x != y for x, y in zip(a, a[1:]))
## intervals
n: int(1, 10**5)
for _ in range(n):
    l: int(1, 10**9); r: int(1, 10**9)
    assert l <= r
## disjoint-intervals
n: int(1, 10**4); m: int(1, 10**6)
for _ in range(n):
    l: int(1, m); r: int(l, m)
assert all(r[i] < l[i + 1] for i in range(n - 1))
## partition
n: int(1, 10**5); total: int(1, 10**9)
a: array(n, int(1, 10**5))
assert sum(a) == total
## adjacency-lists
n: int(1, 10**5)
for i in range(1, n + 1):
    k: int(0, n - 1); to: array(k, int(1, n))
    assert distinct(to) and i not in to
assert sum(k) <= 2 * 10**5
## arithmetic
t: int(1, 100)
for _ in cases(t):
    p: int(2, 10**18); a: int(1, 10**9); b: int(1, 10**9); n: int(1, 999)
    assert is_prime(p) and gcd(a, b) == 1 and a * b <= 10**12 and n % 2 == 1
## even-total
n: int(1, 1000)
a: array(2 * n, int(1, 100))
k: int(1, 10**6)
total = sum(a)
assert total % 2 == 0 and k <= total and max(a) <= 50
## triangle
a: int(1, 10**9); b: int(1, 10**9); c: int(1, 10**9)
assert a + b > c and a + c > b and b + c > a and a != b
## power-of-two
k: int(0, 16)
a: array(2**k, int(0, 2**k - 1))
assert len(set(a)) == len(a)
## triangular-matrix
n: int(1, 300)
for i in range(n):
    row: array(i + 1, int(0, 99))
## words-in-cases
t: int(1, 100)
for _ in cases(t):
    n: int(1, 10**4)
    for _ in range(n):
        s: word(1, 10**4, "a-z")
assert sum(len(x) for case in s for x in case) <= 10**5
## letters
n: int(1, 1000)
for _ in range(n):
    a: char("a-e"); b: char("a-e"); move: oneof("L", "R")
    assert a != b
## computed-areas
t: int(1, 100)
for _ in cases(t):
    n: int(1, 1000); m: int(1, 1000)
    area = n * m
    for _ in range(n):
        s: word(m, m, "01")
assert sum(area) <= 10**4
## symmetric-matrix
n: int(1, 100)
for i in range(n):
    d: array(n, int(0, 1000))
assert all(d[i][j] == d[j][i] for i in range(n) for j in range(n))
assert all(d[i][i] == 0 for i in range(n))
## walled-grid
h: int(3, 100); w: int(3, 100)
for i in range(h):
    g: word(w, w, ".#S")
assert count(g, "S") == 1
assert all(g[i][0] == "#" and g[i][w - 1] == "#" for i in range(h))
assert all(c == "#" for c in g[0]) and all(c == "#" for c in g[-1])
## open-corners
h: int(1, 100); w: int(1, 100)
for i in range(h):
    g: word(w, w, ".#")
assert g[0][0] == "." and g[h - 1][w - 1] == "."
## known-names
n: int(1, 1000); q: int(1, 1000)
for _ in range(n):
    name: word(1, 10, "a-z")
assert distinct(name)
for _ in range(q):
    who: word(1, 10, "a-z"); x: int(1, 10**9)
    assert who in name
## segments
n: int(1, 1000)
for _ in range(n):
    x1: int(0, 5); y1: int(0, 5); x2: int(0, 5); y2: int(0, 5)
    assert (x1, y1) != (x2, y2) and (x1 == x2 or y1 == y2)
## disc
n: int(1, 1000); R: int(1, 10**6)
for _ in range(n):
    x: int(-R, R); y: int(-R, R)
    assert x * x + y * y <= R * R
## two-trees
n: int(2, 1000); k: int(1, n)
c: array(k, int(1, n))
for _ in range(n - 1):
    u: int(1, n); v: int(1, n)
for _ in range(n - 1):
    a: int(1, n); b: int(1, n)
assert tree(n, u, v) and tree(n, a, b) and distinct(c)
## parents-with-a-root
n: int(1, 1000)
p: array(n, int(0, n))
assert count(p, 0) == 1 and all(p[i] <= i for i in range(n))
## zero-sum
n: int(1, 1000)
a: array(n, int(-1000, 1000))
assert sum(a) == 0 and all(x != 0 for x in a)
## stack
q: int(1, 1000)
for i in range(q):
    match op:
        case "push": x: int(1, 100)
        case "pop": pass
assert op[0] == "push"
## words-until
for _ in cases(max=100, until="END"):
    s: word(1, 3, "END")
"""

SPECS = dict(part.split("\n", 1) for part in _TEXT.split("\n## ")[1:])
