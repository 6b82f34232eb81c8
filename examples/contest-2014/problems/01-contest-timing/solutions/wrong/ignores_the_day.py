# Decides "too early" from the clock alone.
d, h, m = map(int, input().split())
print(-1 if (h, m) < (11, 11) else (d - 11) * 1440 + (h - 11) * 60 + m - 11)
