# Full size: n == 10_000 and m == 10_000
n: int(2, 10_000); m: int(2, 10_000)
assert n % 2 == 0 or m % 2 == 0
