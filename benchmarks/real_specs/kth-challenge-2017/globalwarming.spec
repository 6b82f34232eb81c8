# Full size: n == 200 and m == 250
n: int(1, 200); m: int(0, 250)
for _ in range(m):
    p: int(1, n); q: int(1, n); c: int(0, 10**6)  # two friends, and the cost of pairing them
assert simple(p, q)
FRIENDS = set(zip(p + q, q + p))
assert all(
    (x, z) in FRIENDS for x, y in FRIENDS for w, z in FRIENDS if w == y and x != z
), "friendship is transitive"
