MAX_N = 20_000
MAX_W = 10**6
n: int(2, MAX_N)  # the number of villages
for _ in range(n - 1):
    u: int(1, n); v: int(1, n); w: int(1, MAX_W)  # a road between villages u and v, w metres long
assert tree(n, u, v)
