MAX_Q = 10_000
MAX_LENGTH = 300_000
MAX_TOTAL = 400_000
q: int(1, MAX_Q)  # the number of cases
for _ in cases(q):
    s: word(1, MAX_LENGTH, "a-z")  # the letters to be typed, in order
    t: word(1, MAX_LENGTH, "a-z")  # the text that should be left
assert sum(len(x) for x in s) + sum(len(x) for x in t) <= MAX_TOTAL
