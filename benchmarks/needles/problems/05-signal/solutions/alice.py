input()
level = strong = 0
for k, value in enumerate(map(int, input().split())):
    level += value * (-1) ** (k // 3) * (k + 1) ** 3 // 3
    strong += level > 1000
print(strong)
