# Full size: n == 10**5
n: int(1, 10**5); r: int(1, 10**9)
for _ in range(n):
    sun: int(0, 10**9); water: int(0, 10**9)
