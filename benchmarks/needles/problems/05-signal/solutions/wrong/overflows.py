# The level wraps at 28 bits.
input()
level = strong = 0
for k, value in enumerate(map(int, input().split())):
    level += value * (-1) ** (k // 3) * (k + 1) ** 3 // 3
    level = (level + 2**27) % 2**28 - 2**27
    strong += level > 1000
print(strong)
