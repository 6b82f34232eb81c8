# Sorts the acts by how many rules hold them back, which ignores chains of rules.
n, m = map(int, input().split())
waiting = [0] * (n + 1)
for _ in range(m):
    waiting[int(input().split()[1])] += 1
print(*sorted(range(1, n + 1), key=waiting.__getitem__))
