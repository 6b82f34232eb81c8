# Full size: n == 17 and k == 136
n: int(1, 17); k: int(0, n * (n - 1) // 2); c: int(1, n)
for _ in range(n):
    name: word(1, 10, "A-Za-z")
assert distinct(name)
for _ in range(k):
    a: member(name); b: member(name)  # two enemies
    assert a != b
assert distinct([(min(x, y), max(x, y)) for x, y in zip(a, b)])
