# Full size: n == 10_000
n: int(1, 10_000)
