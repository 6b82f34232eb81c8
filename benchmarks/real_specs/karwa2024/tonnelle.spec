# Full size: n == 10**4
n: int(4, 10**4)
for _ in range(n):
    x: int(-500, 500); y: int(-500, 500)
