# Full size: n == 10 and m == 10**5
n: int(2, 10); m: int(1, 10**5)
for _ in range(m):
    scores: array(n - 1, int(0, 101))
