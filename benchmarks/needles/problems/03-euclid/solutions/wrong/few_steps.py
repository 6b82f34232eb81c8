# It has room for only 48 steps.
a, b = map(int, input().split())
for _ in range(48):
    if not b:
        break
    a, b = b, a % b
print(a)
