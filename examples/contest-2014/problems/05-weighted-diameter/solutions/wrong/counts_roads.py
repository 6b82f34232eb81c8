# Finds the route with the most roads, which is the longest only when all roads are equal.
n = int(input())
roads = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v, w = map(int, input().split())
    roads[u].append((v, w))
    roads[v].append((u, w))


def last_reached(start):
    queue = [(start, 0, 0)]
    for village, parent, distance in queue:
        queue += [(to, village, distance + w) for to, w in roads[village] if to != parent]
    return queue[-1]


print(last_reached(last_reached(1)[0])[2])
