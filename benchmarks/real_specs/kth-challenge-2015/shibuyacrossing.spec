# Full size: n == 800 and m == 10_000
n: int(1, 800); m: int(0, 10_000)
for _ in range(m):
    a: int(1, n); b: int(a + 1, n)  # two people whose paths cross
assert distinct(a, b)
# The pairs are the inversions of a permutation exactly when everyone ends in a place of their own.
assert permutation([i + count(a, i) - count(b, i) for i in range(1, n + 1)])
