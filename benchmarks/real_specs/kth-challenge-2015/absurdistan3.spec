# Full size: n == 100_000
n: int(2, 100_000)
# Each city can have built one road if no component has two cycles. Those with one are joined to 0.
parts = union_find(n + 1, start=0)
for _ in range(n):
    a: int(1, n); b: int(1, n)  # the ends of a road
    assert a != b
    assert not (parts.same(a, 0) and parts.same(b, 0)), "no component has more roads than cities"
    parts.union(a, 0 if parts.same(a, b) else b)
