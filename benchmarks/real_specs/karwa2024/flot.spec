# Full size: n == 10**5 and m == 10**5
n: int(2, 10**5); m: int(0, 10**5)
for _ in range(m):
    u: int(1, n); v: int(1, n)  # a current from u to v
d: int(0, n)
starts: array(d, int(1, n))
a: int(0, n)
ends: array(a, int(1, n))
