# Forgets that a moment before the start is reported as -1.
d, h, m = map(int, input().split())
print((d - 11) * 1440 + (h - 11) * 60 + m - 11)
