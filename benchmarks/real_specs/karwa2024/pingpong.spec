# Full size: n == 10**6
LIMIT = 10**6
n: int(1, LIMIT)
for _ in range(n):
    gap: int(1, LIMIT)
assert sum(gap) <= LIMIT
