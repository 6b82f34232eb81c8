# Full size: n == 10**5
n: int(2, 10**5)
for _ in range(2 * (n - 1)):
    u: int(1, n); v: int(u + 1, n)
