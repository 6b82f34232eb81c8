# Walks the whole tree from each village: quadratic time.
n = int(input())
roads = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v, w = map(int, input().split())
    roads[u].append((v, w))
    roads[v].append((u, w))

best = 0
for start in range(1, n + 1):
    queue = [(start, 0, 0)]
    for village, parent, distance in queue:
        best = max(best, distance)
        queue += [(to, village, distance + w) for to, w in roads[village] if to != parent]
print(best)
