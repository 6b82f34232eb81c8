# Mends each broken rule with a swap, which can break an earlier one.
n, m = map(int, input().split())
place = list(range(n + 1))
for _ in range(m):
    u, v = map(int, input().split())
    if place[u] > place[v]:
        place[u], place[v] = place[v], place[u]
print(*sorted(range(1, n + 1), key=place.__getitem__))
