# Full size: n == 20 and m == 190 and l == 100
n: int(2, 20); m: int(n - 1, n * (n - 1) // 2); l: int(1, 100)
for _ in range(m):
    a: int(0, n - 1); b: int(0, n - 1)  # adjacent rooms
assert simple(a, b)
assert connected(n, a, b, start=0)
for _ in range(l):
    room: int(0, n - 1); p: int(1, n); lamps: array(p, int(0, n - 1))  # a switch
    assert distinct(lamps)
