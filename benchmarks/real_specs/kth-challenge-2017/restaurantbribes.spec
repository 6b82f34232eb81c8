# Full size: n == 10**5 and m == 10**5 and k == n
# The statement swaps the lower bounds of n and m; these are the validator's.
n: int(1, 10**5); m: int(0, 10**5); k: int(0, n)
for _ in range(m):
    u: int(1, n); v: int(1, n)  # two friends
assert simple(u, v)
for _ in range(k):
    person: int(1, n); a: int(1, 1000)
assert distinct(person)
