# Full size: n * m >= 495_000
# Breaks the rules: secret/henri-3.in has a million cells.
n: int(0, 10**4); m: int(0, 10**4)
assert n * m <= 500_000
for _ in range(n):
    row: word(m, m, "a-zA-Z")
