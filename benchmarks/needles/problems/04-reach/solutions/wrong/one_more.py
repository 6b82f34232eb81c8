# It allows one too many.
import math
x, y, r = map(int, input().split())
print(["IN", "OUT"][bool(max(math.isqrt(x * y) - r - 1, 0))])
