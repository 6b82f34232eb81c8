# Full size: n == 10**4
# Inputs at the bound on m would take a gigabyte, so full size asks for n alone.
n: int(2, 10**4); m: int(1, n * n)
unruly: array(n, int(0, 1))
for _ in range(m):
    u: int(0, n - 1); v: int(0, n - 1)  # a track from u to v
assert len(set(u)) == n, "a track leaves every station"
