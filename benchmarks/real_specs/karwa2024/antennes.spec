# Full size: n == 1000
# Wider than the statement: its values end at 1000, but secret/*-medium.in (50 inputs) and the validator go on.
n: int(2, 1000)
for _ in range(n):
    need: int(1, 10**6)
for _ in range(n):
    power: int(1, 10**6)
