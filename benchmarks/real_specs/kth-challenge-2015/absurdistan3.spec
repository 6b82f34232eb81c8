# Full size: n == 100_000
# Not stated: each connected component has as many roads as cities.
n: int(2, 100_000)
for _ in range(n):
    a: int(1, n); b: int(1, n)  # the ends of a road
    assert a != b
assert len(set([x for u, v in zip(a, b) for x in [u, v]])) == n, "every city has a road"
