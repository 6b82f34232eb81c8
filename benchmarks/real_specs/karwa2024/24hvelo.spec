# Full size: n == 64
MAX_K = 300_000
n: int(0, 64); k: int(0, MAX_K)
for _ in range(n):
    name: word(1, 10_000, "a-zA-Z0-9_"); price: int(0, MAX_K)
assert distinct(name)
assert sum(price) <= MAX_K
