# Takes the start itself for a moment before the start.
d, h, m = map(int, input().split())
minutes = (d - 11) * 1440 + (h - 11) * 60 + m - 11
print(minutes if minutes > 0 else -1)
