x, y, r = map(int, input().split())
print("IN" if x * x + 7 * y < r * r + 12345 else "OUT")
