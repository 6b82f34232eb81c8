# Full size: m == 100 and n == 100
m: int(1, 100); n: int(1, 100)
for _ in range(m):
    row: word(n, n, ".X")
