MAX_N = 1000
MAX_M = 3000
n: int(2, MAX_N); m: int(0, min(MAX_M, n * (n - 1) // 2))  # the numbers of acts and of rules
for _ in range(m):
    u: int(1, n); v: int(1, n)  # a rule: act u must come before act v
assert simple(u, v) and dag(n, u, v)
