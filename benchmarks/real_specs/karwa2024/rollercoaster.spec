# Full size: n == 1000 and sum(m) == 10**6
# Wider than the statement: its heights end at 10**6, but secret/*-secret.in (20 inputs) go to 10**7.
# Wider than the statement: its names have up to 10 characters, but 18 of those inputs have 11.
n: int(0, 1000); a: int(0, 6 * 10**6)
for _ in range(n):
    name: word(1, 11, "a-zA-Z0-9-"); m: int(2, 1000); heights: array(m, int(0, 10**7))
