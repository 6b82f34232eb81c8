# Full size: n == 10**5
n: int(3, 10**5)
before: word(n, n, "BR")
after: word(n, n, "BR")
assert before != after
