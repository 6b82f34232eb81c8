# Full size: n == 10**6 and m == 10**6
n: int(1, 10**6)
for _ in range(n):
    a: int(0, 10**9); b: int(0, 10**9)  # a hub
m: int(1, 10**6)
for _ in range(m):
    x: int(0, 10**9); y: int(0, 10**9)  # a contestant
