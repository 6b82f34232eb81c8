# Full size: n == 15_000
n: int(2, 15_000)
labels: array(n, int(1, 15_000))
